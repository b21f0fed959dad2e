//! Reads LLVM 19 IR text in one pass, and checks names and types as it goes.

mod attributes;
mod body;
mod check;
mod globals;
mod instruction;
mod lexer;
mod types;
mod values;

use super::{
    DataLayout, Function, Global, GlobalId, GlobalKind, Metadata, Module, Name, TypeId, Types,
};
use crate::Error;
use lexer::{Cursor, Token};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// How deep types, constants and metadata may nest.
const NESTING_LIMIT: u32 = 200;
/// Offsets into the text are 32 bits wide.
const SIZE_LIMIT: usize = 1 << 31;
/// A symbol holds a global's number in 24 bits.
const GLOBAL_LIMIT: usize = 1 << 24;

type Result<T> = std::result::Result<T, Error>;

struct Reader<'s> {
    source: &'s str,
    at: Cursor<'s>,
    module: Module<'s>,
    global_ids: FxHashMap<&'s str, GlobalId>,
    unnamed_globals: u32,
    named_types: types::NamedTypes<'s>,
    /// Vector and pointer types by their text, which is several tokens and often recurs.
    spelled_types: FxHashMap<&'s str, TypeId>,
    scope: body::Scope<'s>,
    /// The first use of each metadata node that was not defined by then.
    wanted_nodes: FxHashMap<u32, Range<usize>>,
    depth: u32,
}

/// Reads a module for a target with this layout.
pub(crate) fn read(source: &str, layout: DataLayout) -> Result<Module<'_>> {
    if source.len() > SIZE_LIMIT {
        return Err(Error::new("the module is larger than the limit of 2 GiB"));
    }
    // Such a file would be read as one line, and everything after a comment lost.
    let mut returns = memchr::memchr_iter(b'\r', source.as_bytes());
    if let Some(at) = returns.find(|&at| !source[at + 1..].starts_with('\n')) {
        return Err(Error::at(
            at..at,
            "a line ends in a lone carriage return: save it with LF or CRLF",
        ));
    }
    let module = Module {
        triple: None,
        types: Types::new(layout),
        globals: Vec::new(),
        definitions: Vec::new(),
        scopes: vec![""],
        constants: Vec::new(),
        triple_offset: 0,
        attribute_groups: FxHashMap::default(),
        metadata: Vec::new(),
        nodes: FxHashMap::default(),
        attachments: Vec::new(),
        flags: Metadata::Other,
    };
    let mut reader = Reader {
        source,
        at: Cursor::new(source),
        module,
        global_ids: FxHashMap::default(),
        unnamed_globals: 0,
        named_types: types::NamedTypes::default(),
        spelled_types: FxHashMap::default(),
        scope: body::Scope::default(),
        wanted_nodes: FxHashMap::default(),
        depth: 0,
    };
    while reader.at.token != Token::End {
        reader.top_level()?;
    }
    reader.finish()
}

/// The key of a name: `%"x"` and `%x` are the same.
#[inline]
fn unquoted(name: &str) -> &str {
    let inner = name.strip_prefix('"').and_then(|name| name.strip_suffix('"'));
    inner.filter(|inner| !is_number(inner)).unwrap_or(name)
}

#[inline]
fn is_number(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_digit())
}

impl<'s> Reader<'s> {
    fn top_level(&mut self) -> Result<()> {
        match (self.at.token, self.at.word()) {
            (Token::Global, _) => self.variable(),
            (Token::Local, _) => self.type_definition(),
            (Token::MetadataName | Token::MetadataNumber, _) => self.metadata_definition(),
            (_, "define" | "declare") => self.function(),
            (_, "attributes") => self.attribute_group(),
            (_, "source_filename" | "target") => {
                let offset = self.at.span().start as u32;
                let is_target = self.at.advance() == "target";
                let is_triple = is_target && self.at.eat_word("triple");
                if is_target && !is_triple {
                    self.at.expect_word("datalayout")?;
                }
                self.at.expect(Token::Equals, "`=`")?;
                let text = self.at.string()?;
                if is_triple {
                    (self.module.triple, self.module.triple_offset) = (Some(text), offset);
                }
                Ok(())
            }
            (_, "module") => {
                self.at.advance();
                self.at.expect_word("asm")?;
                self.at.string().map(drop)
            }
            (_, comdat) if comdat.starts_with('$') => {
                self.at.advance();
                self.at.eat(Token::String);
                self.at.expect(Token::Equals, "`=`")?;
                self.at.expect_word("comdat")?;
                self.at.expect(Token::Word, "a selection kind").map(drop)
            }
            (Token::Summary, _) => {
                self.at.advance();
                self.at.expect(Token::Equals, "`=`")?;
                self.at.expect(Token::Label, "a summary entry")?;
                self.at.eat(Token::Integer);
                self.at.skip_parentheses().map(drop)
            }
            _ => Err(self.at.expected("a function, a global or another top-level item")),
        }
    }

    fn finish(self) -> Result<Module<'s>> {
        let mut module = self.module;
        // An intrinsic needs no declaration. Selection takes its types from each call.
        for global in module.globals.iter_mut().filter(|x| matches!(x.kind, GlobalKind::Pending)) {
            if matches!(global.name, Name::Text(name) if name.starts_with("llvm.")) {
                let (signature, body) = Default::default();
                let function = Function {
                    result: TypeId::VOID,
                    parameters: Vec::new(),
                    signature,
                    body,
                    attributes_end: 0,
                };
                global.kind = GlobalKind::Function(Box::new(function));
            }
        }

        if let Some(global) = module.globals.iter().find(|x| matches!(x.kind, GlobalKind::Pending))
        {
            let (start, name) = (global.offset as usize, global.name.to_string());
            return Err(Error::at(
                start..start + 1 + name.len(),
                format!("`@{name}` is not defined"),
            ));
        }
        let missing =
            self.wanted_nodes.into_iter().filter(|(number, _)| !module.nodes.contains_key(number));
        match missing.min_by_key(|(_, span)| span.start) {
            Some((number, span)) => Err(Error::at(span, format!("`!{number}` is not defined"))),
            None => Ok(module),
        }
    }

    /// Runs a reader that may call itself, within the nesting limit.
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= NESTING_LIMIT {
            return Err(self.too_deep());
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    fn too_deep(&self) -> Error {
        self.at.error(format!("this nests deeper than the limit of {NESTING_LIMIT} levels"))
    }

    /// Reads items with commas between them, up to and including `close`.
    fn list(&mut self, close: Token, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        if self.at.eat(close) {
            return Ok(());
        }
        loop {
            item(self)?;
            if self.at.eat(close) {
                return Ok(());
            }
            self.at.expect(Token::Comma, "`,` or the end of the list")?;
        }
    }

    /// The global that the current token names, defined or not.
    fn global_id(&mut self) -> Result<GlobalId> {
        let span = self.at.span();
        let name = &self.at.expect(Token::Global, "a global's name")?[1..];
        let globals = &mut self.module.globals;
        if globals.len() >= GLOBAL_LIMIT {
            return Err(Error::at(
                span,
                format!("the module has more than {GLOBAL_LIMIT} globals"),
            ));
        }
        Ok(*self.global_ids.entry(unquoted(name)).or_insert_with(|| {
            globals.push(Global {
                name: Name::Text(name),
                kind: GlobalKind::Pending,
                address_space: 0,
                linkage: "",
                is_local: false,
                align: None,
                attachments: Default::default(),
                offset: span.start as u32,
            });
            GlobalId(globals.len() as u32 - 1)
        }))
    }

    fn type_name(&self, ty: TypeId) -> String {
        format!("`{}`", self.module.types.name(ty))
    }
}
