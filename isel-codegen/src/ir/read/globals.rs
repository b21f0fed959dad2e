//! Reads variables, aliases and the headers of functions.

use super::lexer::Token;
use super::{Reader, Result, is_number};
use crate::Error;
use crate::ir::{
    Attachments, Body, Function, GlobalId, GlobalKind, Name, Signature, TypeId, ValueAttributes,
};

/// What a global states apart from its contents.
#[derive(Default)]
struct Properties<'s> {
    linkage: &'s str,
    is_local: bool,
    address_space: u32,
    align: Option<u32>,
    attachments: Attachments,
}

impl<'s> Reader<'s> {
    /// Reads the keywords that may come before or after a global's contents, in any order.
    fn properties(&mut self, into: &mut Properties<'s>) -> Result<()> {
        loop {
            match self.at.word() {
                "private" | "internal" => (into.linkage, into.is_local) = (self.at.advance(), true),
                "available_externally"
                | "linkonce"
                | "weak"
                | "common"
                | "appending"
                | "extern_weak"
                | "linkonce_odr"
                | "weak_odr"
                | "external" => into.linkage = self.at.advance(),
                word @ ("dso_local" | "hidden" | "protected") => {
                    into.is_local |= word == "dso_local" || into.linkage != "extern_weak";
                    self.at.advance();
                }
                "dso_preemptable"
                | "default"
                | "dllimport"
                | "dllexport"
                | "unnamed_addr"
                | "local_unnamed_addr"
                | "externally_initialized"
                | "thread_local"
                | "comdat"
                | "no_sanitize_address"
                | "no_sanitize_hwaddress"
                | "sanitize_address_dyninit"
                | "sanitize_memtag" => {
                    self.at.advance();
                    self.at.skip_parentheses()?;
                }
                "section" | "partition" | "gc" | "code_model" => {
                    self.at.advance();
                    self.at.string()?;
                }
                "prefix" | "prologue" | "personality" => {
                    self.at.advance();
                    self.typed_value()?;
                }
                "addrspace" => into.address_space = self.address_space()?.unwrap_or(0),
                "align" => {
                    self.at.advance();
                    into.align = Some(self.alignment()?);
                }
                // `!name = ` starts the next item.
                _ if self.at.token == Token::MetadataName && self.at.peek() != Token::Equals => {
                    self.attachment(&mut into.attachments)?;
                }
                _ => return Ok(()),
            }
        }
    }

    fn defined_global(&mut self) -> Result<GlobalId> {
        let (name, span) = (self.at.text(), self.at.span());
        let id = self.global_id()?;
        let global = &mut self.module.globals[id.0 as usize];
        if !matches!(global.kind, GlobalKind::Pending) {
            return Err(Error::at(span, format!("`{name}` is defined twice")));
        }
        global.offset = span.start as u32;
        if is_number(&name[1..]) {
            global.name = Name::Slot(self.unnamed_globals);
            self.unnamed_globals += 1;
        }
        Ok(id)
    }

    fn define_global(&mut self, id: GlobalId, kind: GlobalKind<'s>, properties: Properties<'s>) {
        let global = &mut self.module.globals[id.0 as usize];
        global.kind = kind;
        global.linkage = properties.linkage;
        global.is_local = properties.is_local;
        global.address_space = properties.address_space;
        global.align = properties.align;
        global.attachments = properties.attachments;
    }

    pub(super) fn variable(&mut self) -> Result<()> {
        let id = self.defined_global()?;
        self.at.expect(Token::Equals, "`=`")?;
        let mut properties = Properties::default();
        self.properties(&mut properties)?;
        let keyword = self.at.word();
        if !matches!(keyword, "global" | "constant" | "alias" | "ifunc") {
            return Err(self.at.expected("`global`, `constant` or `alias`"));
        }
        self.at.advance();
        let ty = self.ty()?;
        let kind = if matches!(keyword, "alias" | "ifunc") {
            self.at.skip_parentheses()?;
            self.at.comma()?;
            let target = match self.at.word() {
                "getelementptr" | "addrspacecast" | "bitcast" | "inttoptr" => self.expression()?,
                _ => self.typed_value()?,
            };
            properties.address_space = self.module.types.address_space(target.ty).unwrap_or(0);
            GlobalKind::Alias(target)
        } else {
            let declared = matches!(properties.linkage, "external" | "extern_weak");
            let initializer = if declared { None } else { Some(self.value(ty)?) };
            GlobalKind::Variable { ty, constant: keyword == "constant", initializer }
        };
        while self.at.eat(Token::Comma) {
            self.properties(&mut properties)?;
        }
        self.function_attributes(&mut Default::default())?;
        self.define_global(id, kind, properties);
        Ok(())
    }

    /// Reads what comes before the result type in a function or a call.
    pub(super) fn signature_start(&mut self) -> Result<Signature<'s>> {
        let mut signature = Signature::default();
        let word = self.at.word();
        let prefixes = ["amdgpu_", "spir_", "ptx_", "msp430_", "avr_", "intel_"];
        if word == "cc" {
            self.at.advance();
            signature.convention = self.at.expect(Token::Integer, "a number")?;
        } else if word.starts_with("cc") && is_number(&word[2..]) {
            signature.convention = &self.at.advance()[2..];
        } else if word.ends_with("cc") || prefixes.iter().any(|prefix| word.starts_with(prefix)) {
            signature.convention = self.at.advance();
        }
        if matches!(signature.convention, "ccc" | "0") {
            signature.convention = "";
        }
        signature.result = self.value_attributes()?.unwrap_or_default();
        Ok(signature)
    }

    /// Reads the attributes of the parameter or argument with this number.
    pub(super) fn parameter_attributes(
        &mut self,
        into: &mut Signature<'s>,
        index: usize,
    ) -> Result<()> {
        if let Some(attributes) = self.value_attributes()? {
            into.parameters.resize(index, ValueAttributes::default());
            into.parameters.push(attributes);
        }
        Ok(())
    }

    pub(super) fn function(&mut self) -> Result<()> {
        let has_body = self.at.advance() == "define";
        let mut properties = Properties::default();
        self.properties(&mut properties)?;
        let mut signature = self.signature_start()?;
        let result = self.ty()?;
        let id = self.defined_global()?;
        self.at.expect(Token::Open, "`(`")?;
        self.scope.clear();
        let mut parameters = Vec::new();
        self.list(Token::Close, |reader| {
            if reader.at.eat_word("...") {
                signature.variadic = true;
                return Ok(());
            }
            let span = reader.at.span();
            let ty = reader.ty()?;
            if ty == TypeId::VOID || ty == TypeId::LABEL {
                return Err(Error::at(
                    span,
                    format!("a parameter cannot be {}", reader.type_name(ty)),
                ));
            }
            reader.parameter_attributes(&mut signature, parameters.len())?;
            if has_body {
                reader.argument(ty, parameters.len())?;
            } else {
                reader.at.eat(Token::Local);
            }
            parameters.push(ty);
            Ok(())
        })?;
        let _ = self.at.eat_word("unnamed_addr") || self.at.eat_word("local_unnamed_addr");
        properties.address_space = self.address_space()?.unwrap_or(properties.address_space);
        self.function_attributes(&mut signature.attributes)?;
        let attributes_end = self.at.span().start as u32;
        self.properties(&mut properties)?;
        self.function_attributes(&mut signature.attributes)?;
        let body = if has_body { self.body(result)? } else { Body::default() };
        let function = Function { result, parameters, signature, body, attributes_end };
        self.define_global(id, GlobalKind::Function(Box::new(function)), properties);
        if has_body {
            self.module.definitions.push(id);
        }
        Ok(())
    }
}
