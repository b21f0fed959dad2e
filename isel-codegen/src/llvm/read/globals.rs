//! Reads variables, aliases and the headers of functions.

use super::attributes::Holder;
use super::lexer::Token;
use super::{Mistake, Reader, Result, is_number, unquoted};
use crate::ir::{Function, Global, GlobalId, GlobalKind, Linkage, Name, Signature, Visibility};
use crate::llvm::keywords;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// A symbol holds a global's number in 24 bits.
const GLOBAL_LIMIT: usize = 1 << 24;

const SANITIZER_KEYWORDS: [&str; 4] =
    ["no_sanitize_address", "no_sanitize_hwaddress", "sanitize_address_dyninit", "sanitize_memtag"];

/// The globals that the text has named.
#[derive(Default)]
pub(super) struct Names {
    numbered: FxHashMap<u32, GlobalId>,
    /// For each global that is not defined yet: where it was first named.
    pending: Vec<Option<Range<usize>>>,
}

/// A global whose name and kind are still to come.
fn blank() -> Global {
    Global::new(Name::Number(0), GlobalKind::Intrinsic)
}

impl Reader<'_> {
    /// The global that the current token names, defined or not.
    pub(super) fn global_id(&mut self) -> Result<GlobalId> {
        let span = self.at.span();
        let written = &self.at.expect(Token::Global, "a global's name")?[1..];
        let name = if is_number(written) {
            let number = written
                .parse()
                .map_err(|_| Mistake::at(span.clone(), "this number is out of range"))?;
            if let Some(&id) = self.globals.numbered.get(&number) {
                return Ok(id);
            }
            self.globals.numbered.insert(number, GlobalId::new(self.module.global_count()));
            Name::Number(number)
        } else {
            let bytes = unquoted(written);
            let text = match written.starts_with('"') {
                true => {
                    str::from_utf8(&bytes).ok().filter(|it| !it.is_empty() && !it.contains('\0'))
                }
                false => Some(written),
            };
            let text =
                text.ok_or_else(|| Mistake::at(span.clone(), "a name is UTF-8 text with no NUL"))?;
            if let Some(id) = self.module.find_global(text) {
                return Ok(id);
            }
            Name::Text(text.into())
        };
        if self.module.global_count() >= GLOBAL_LIMIT {
            return Err(Mistake::at(
                span,
                format!("the module has more than {GLOBAL_LIMIT} globals"),
            ));
        }
        self.globals.pending.push(Some(span));
        Ok(self.module.reserve_global(Global::new(name, GlobalKind::Intrinsic)))
    }

    /// An intrinsic needs no declaration. Any other global does.
    pub(super) fn finish_globals(&mut self) -> Result<()> {
        for (index, span) in std::mem::take(&mut self.globals.pending).into_iter().enumerate() {
            let (Some(span), id) = (span, GlobalId::new(index)) else { continue };
            if self.module.global(id).as_intrinsic().is_none() {
                return Err(Mistake::at(
                    span,
                    format!("`@{}` is not defined", self.module.global(id).name),
                ));
            }
            self.module.place_global(id);
        }
        Ok(())
    }

    /// Reads the name in a global's definition, and gives it to `global`.
    fn defined_name(&mut self, global: &mut Global) -> Result<GlobalId> {
        let (name, span) = (self.at.text(), self.at.span());
        global.location = self.location();
        let id = self.global_id()?;
        let twice = || Mistake::at(span, format!("`{name}` is defined twice"));
        self.globals.pending[id.index()].take().ok_or_else(twice)?;
        global.name = self.module.global(id).name.clone();
        self.module.place_global(id);
        Ok(id)
    }

    pub(super) fn comdat_name(&mut self) -> Result<String> {
        match self.at.expect(Token::Word, "a comdat's name")? {
            "$" => self.string(),
            name => Ok(name.strip_prefix('$').unwrap_or(name).to_owned()),
        }
    }

    /// Reads the keywords that may come before or after a global's contents, in any order. Tells
    /// whether they state a linkage.
    fn properties(&mut self, global: &mut Global) -> Result<bool> {
        let mut has_linkage = false;
        loop {
            let word = self.at.word();
            if word.is_empty() && self.at.token != Token::MetadataName {
                return Ok(has_linkage);
            }
            if let Some(linkage) = Linkage::from_keyword(word) {
                (global.linkage, has_linkage) = (linkage, true);
            } else if let Some(visibility) = Visibility::from_keyword(word) {
                global.visibility = visibility;
            } else if let Some(keyword) =
                ["unnamed_addr", "local_unnamed_addr"].into_iter().find(|&it| it == word)
            {
                global.unnamed_addr = Some(keyword);
            } else if let Some(keyword) =
                ["dllimport", "dllexport"].into_iter().find(|&it| it == word)
            {
                global.properties_mut().dll_storage = Some(keyword);
            } else if let Some(keyword) = SANITIZER_KEYWORDS.into_iter().find(|&it| it == word) {
                global.properties_mut().sanitizers.push(keyword);
            } else if matches!(word, "dso_local" | "dso_preemptable") {
                global.dso_local = word == "dso_local";
            } else if word == "externally_initialized" {
                global.properties_mut().externally_initialized = true;
            } else if self.property_with_value(global)? {
                continue;
            } else {
                return Ok(has_linkage);
            }
            self.at.advance();
        }
    }

    fn property_with_value(&mut self, global: &mut Global) -> Result<bool> {
        match self.at.word() {
            word @ ("section" | "partition" | "gc" | "code_model") => {
                self.at.advance();
                let (text, properties) = (Some(self.string()?), global.properties_mut());
                match word {
                    "section" => properties.section = text,
                    "partition" => properties.partition = text,
                    "gc" => properties.gc = text,
                    _ => properties.code_model = text,
                }
            }
            word @ ("prefix" | "prologue" | "personality") => {
                self.at.advance();
                let (value, properties) =
                    (Some(self.nested(Self::typed_value)?), global.properties_mut());
                match word {
                    "prefix" => properties.prefix = value,
                    "prologue" => properties.prologue = value,
                    _ => properties.personality = value,
                }
            }
            "thread_local" => {
                self.at.advance();
                global.properties_mut().thread_local = Some(self.at.parenthesized_words()?);
            }
            "comdat" => {
                self.at.advance();
                let mut name = global.name.as_text().unwrap_or_default().to_owned();
                if self.at.eat(Token::Open) {
                    name = self.comdat_name()?;
                    self.at.expect(Token::Close, "`)`")?;
                }
                global.properties_mut().comdat = Some(name);
            }
            "addrspace" => global.address_space = self.address_space()?.unwrap_or(0),
            "align" => {
                self.at.advance();
                global.align = Some(self.alignment()?);
            }
            // `!name = ` starts the next item.
            _ if self.at.token == Token::MetadataName && self.at.peek() != Token::Equals => {
                self.attachment(&mut global.attachments)?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub(super) fn variable(&mut self) -> Result<()> {
        let mut global = blank();
        let id = self.defined_name(&mut global)?;
        self.at.expect(Token::Equals, "`=`")?;
        let has_linkage = self.properties(&mut global)?;
        let keyword = self.at.word();
        if !matches!(keyword, "global" | "constant" | "alias" | "ifunc") {
            return Err(self.at.expected("`global`, `constant` or `alias`"));
        }
        self.at.advance();
        let is_declared =
            has_linkage && matches!(global.linkage, Linkage::External | Linkage::ExternWeak);
        self.in_declaration = is_declared;
        let ty = self.any_type()?;
        self.in_declaration = false;
        global.kind = if matches!(keyword, "alias" | "ifunc") {
            self.at.comma()?;
            let target = match self.at.word() {
                "getelementptr" | "addrspacecast" | "bitcast" | "inttoptr" => self.expression()?,
                _ => self.nested(Self::typed_value)?,
            };
            global.address_space = self.module.types.address_space(target.ty).unwrap_or(0);
            GlobalKind::Alias { ty, target, is_resolved_by_loader: keyword == "ifunc" }
        } else {
            let initializer =
                if is_declared { None } else { Some(self.nested(|reader| reader.value(ty))?) };
            GlobalKind::Variable { ty, constant: keyword == "constant", initializer }
        };
        while self.at.eat(Token::Comma) {
            self.properties(&mut global)?;
        }
        let attributes = self.attributes(Holder::Function)?;
        if !attributes.is_empty() {
            global.properties_mut().attributes = attributes;
        }
        self.module.detach(&mut global.attachments, "dbg");
        *self.module.global_mut(id) = global;
        Ok(())
    }

    /// Reads what comes before the result type in a function or a call.
    pub(super) fn signature_start(&mut self) -> Result<Signature> {
        let (word, span) = (self.at.word(), self.at.span());
        let convention = match word.strip_prefix("cc").filter(|digits| is_number(digits)) {
            Some(digits) => {
                self.at.advance();
                let number =
                    if digits.is_empty() { Some(self.at.number()?) } else { digits.parse().ok() };
                let unknown = || Mistake::at(span, "this calling convention is not supported");
                number.and_then(keywords::convention_numbered).ok_or_else(unknown)?
            }
            None => keywords::convention_named(word)
                .inspect(|_| _ = self.at.advance())
                .unwrap_or_default(),
        };
        Ok(Signature {
            convention,
            result: self.attributes(Holder::Value)?,
            ..Signature::default()
        })
    }

    /// Reads the attributes of the parameter or the argument with this number.
    #[inline]
    pub(super) fn parameter_attributes(
        &mut self,
        signature: &mut Signature,
        index: usize,
    ) -> Result<()> {
        let attributes = self.attributes(Holder::Value)?;
        if !attributes.is_empty() {
            *signature.parameter_mut(index) = attributes;
        }
        Ok(())
    }

    pub(super) fn function(&mut self) -> Result<()> {
        let has_body = self.at.advance() == "define";
        self.in_declaration = !has_body;
        let mut global = blank();
        self.properties(&mut global)?;
        let signature = self.signature_start()?;
        let mut function = Function { signature, ..Function::new(self.ty()?, Vec::new()) };
        let id = self.defined_name(&mut global)?;
        self.at.expect(Token::Open, "`(`")?;
        self.scope.clear();
        self.scope.function = Some(id);
        self.list(Token::Close, |reader| {
            if reader.at.eat_word("...") {
                function.signature.variadic = true;
                return Ok(());
            }
            let ty = reader.ty()?;
            reader.parameter_attributes(&mut function.signature, function.parameters.len())?;
            function.parameters.push(ty);
            if has_body { reader.argument(ty) } else { Ok(_ = reader.at.eat(Token::Local)) }
        })?;
        // An alignment may stand among the attributes.
        for _ in 0..2 {
            self.function_properties(&mut global)?;
            let attributes = self.attributes(Holder::Function)?;
            function.signature.attributes = function.signature.attributes.merged(&attributes);
        }
        self.function_properties(&mut global)?;
        self.in_declaration = false;
        if has_body {
            function.body = self.body()?;
        } else {
            self.module.detach(&mut global.attachments, "dbg");
        }
        global.kind = GlobalKind::Function(Box::new(function));
        *self.module.global_mut(id) = global;
        Ok(())
    }

    /// The keywords of sanitizers are attributes on a function.
    fn function_properties(&mut self, global: &mut Global) -> Result<()> {
        if !SANITIZER_KEYWORDS.contains(&self.at.word()) {
            self.properties(global)?;
        }
        Ok(())
    }
}
