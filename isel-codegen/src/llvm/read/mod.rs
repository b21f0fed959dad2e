//! Reads the text of LLVM 15 to 22 in one pass. It checks names, and leaves the rules of types to the
//! verifier. What only has another spelling in LLVM 19 is respelled here, and the rest by `upgrade`.

mod attribute_versions;
mod attributes;
mod body;
mod debug_info;
mod globals;
mod instruction;
mod lexer;
mod metadata;
mod names;
mod printed;
mod types;
mod values;

use super::spelling::{unescape, unquoted};
use super::upgrade::{self, NewerUpdate};
use crate::ir::{DataLayout, GlobalId, Location, Module, Operand, TypeId};
use crate::{Error, ErrorKind};
use lexer::{Cursor, Token};
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::ops::Range;

/// How deep types, constants and metadata may nest.
const NESTING_LIMIT: u32 = 200;
/// The module's tables count in 32 bits.
const SIZE_LIMIT: usize = 1 << 31;

/// What is wrong at some bytes of the text.
struct Mistake(Box<(Range<usize>, String)>);

impl Mistake {
    #[cold]
    fn at(span: Range<usize>, message: impl Into<String>) -> Self {
        Self(Box::new((span, message.into())))
    }
}

type Result<T> = std::result::Result<T, Mistake>;

/// Turns offsets into lines and columns. Offsets that rise take linear time in all.
#[derive(Default)]
struct Lines {
    /// The line ends before the current line.
    newlines: u32,
    line_start: usize,
    /// The text before this offset has been searched for line ends.
    searched: usize,
}

impl Lines {
    /// Notes that no line ends between the last offset and this one.
    #[inline]
    fn pass_within_line(&mut self, offset: usize) {
        self.searched = offset;
    }

    #[inline]
    fn locate(&mut self, source: &str, offset: usize) -> Location {
        if offset < self.line_start {
            *self = Self::default();
        }
        let start = self.searched.min(offset);
        let mut pass = |at| (self.newlines, self.line_start) = (self.newlines + 1, start + at + 1);
        match &source.as_bytes()[start..offset] {
            b"\n  " => pass(0),
            gap => memchr::memchr_iter(b'\n', gap).for_each(pass),
        }
        self.searched = self.searched.max(offset);
        Location {
            line: self.newlines + 1,
            column: (offset - self.line_start) as u32 + 1,
            ..Location::default()
        }
    }
}

struct Reader<'s> {
    source: &'s str,
    at: Cursor<'s>,
    lines: Lines,
    module: Module,
    globals: globals::Names,
    named_types: types::NamedTypes<'s>,
    /// Vector, array and pointer types by their text, which is several tokens and often recurs.
    spelled_types: FxHashMap<&'s str, TypeId>,
    /// The last two that were looked up there.
    recent_types: [(&'s str, TypeId); 2],
    /// How each type of a constant's member was last spelled. A table repeats that for each row.
    member_spellings: FxHashMap<TypeId, &'s str>,
    attributes: attributes::Sets<'s>,
    nodes: metadata::Numbers,
    scope: body::Scope<'s>,
    /// The operands of the instruction and the constant expressions that are being read.
    operands: Vec<Operand>,
    depth: u32,
    /// Whether a function or a variable is being declared, and so may have any machine's types.
    in_declaration: bool,
    /// The layout's names for address spaces.
    space_names: Vec<(String, u32)>,
    /// The operation of the `atomicrmw` that is being read, if LLVM 19 lacks it.
    newer_update: Option<NewerUpdate>,
    upgrades: upgrade::Needs,
}

/// The error for IR that is not UTF-8, at its first bad byte.
pub fn not_text(bytes: &[u8], error: std::str::Utf8Error) -> Error {
    let valid = String::from_utf8_lossy(&bytes[..error.valid_up_to()]);
    let valid = valid.strip_prefix('\u{feff}').unwrap_or(&valid);
    let column = valid.rsplit('\n').next().unwrap_or_default().len() as u32 + 1;
    let location =
        Location { line: valid.split('\n').count() as u32, column, ..Location::default() };
    Error::of(ErrorKind::Syntax, "this is not UTF-8 text").on(location).quoting(valid)
}

/// Reads a module from the text of LLVM 15 to 22, for a target with this layout.
///
/// The module is not [verified](Module::verify) yet.
///
/// # Errors
/// The first mistake in the text, of the kind [`ErrorKind::Syntax`].
pub fn read(source: &str, layout: DataLayout) -> std::result::Result<Module, Error> {
    let source = source.strip_prefix('\u{feff}').unwrap_or(source);
    if source.len() > SIZE_LIMIT {
        return Err(Error::of(
            ErrorKind::Unsupported,
            "the module is larger than the limit of 2 GiB",
        ));
    }
    let mut reader = Reader {
        source,
        at: Cursor::new(source),
        lines: Lines::default(),
        module: Module::new(layout),
        globals: Default::default(),
        named_types: Default::default(),
        spelled_types: Default::default(),
        member_spellings: Default::default(),
        recent_types: [("", TypeId::VOID); 2],
        attributes: Default::default(),
        nodes: Default::default(),
        scope: Default::default(),
        operands: Vec::new(),
        depth: 0,
        in_declaration: false,
        space_names: Vec::new(),
        newer_update: None,
        upgrades: Default::default(),
    };
    if let Err(Mistake(mistake)) = reader.module() {
        let (span, message) = *mistake;
        let location = reader.lines.locate(source, span.start);
        let error = Error::of(ErrorKind::Syntax, message).at(&reader.module, location);
        let error = error.spanning(span.len()).quoting(source);
        return Err(if is_unknown_word(&source[span]) {
            error.with_note(MAY_BE_NEWER)
        } else {
            error
        });
    }
    upgrade::run(&mut reader.module, reader.upgrades).map_err(|error| error.quoting(source))?;
    Ok(reader.module)
}

/// The note on a word that no version which we read has.
pub(crate) const MAY_BE_NEWER: &str = "the IR may be newer than LLVM 22, the newest that is read";

/// Whether text that is out of place may be a keyword of a later version.
fn is_unknown_word(text: &str) -> bool {
    const KNOWN: &str = "define declare attributes call tail ret br switch unreachable phi alloca \
        load store atomicrmw cmpxchg fence freeze extractvalue insertvalue va_arg invoke callbr \
        indirectbr resume landingpad catchswitch catchret cleanupret catchpad cleanuppad blockaddress \
        void label metadata token to x true false null none undef poison zeroinitializer global \
        constant addrspace inalloca";
    let cursor = Cursor::new(text);
    matches!(cursor.token, Token::Word | Token::DebugRecord)
        && cursor.text() == text
        && !(KNOWN.split(' ').any(|known| known == text)
            || types::is_type(text)
            || attributes::is_attribute(text)
            || instruction::starts_expression(text))
}

#[inline]
fn is_number(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_digit())
}

impl<'s> Reader<'s> {
    fn module(&mut self) -> Result<()> {
        // Such a file would be read as one line, and everything after a comment lost.
        let mut returns = memchr::memchr_iter(b'\r', self.source.as_bytes());
        if let Some(at) = returns.find(|&at| !self.source[at + 1..].starts_with('\n')) {
            return Err(Mistake::at(
                at..at,
                "a line ends in a lone carriage return: save it with LF or CRLF",
            ));
        }
        while self.at.token != Token::End {
            self.top_level()?;
        }
        self.finish_globals()?;
        self.finish_metadata()?;
        self.expand_attribute_groups();
        Ok(())
    }

    /// Where the current token is.
    #[inline]
    fn location(&mut self) -> Location {
        self.lines.locate(self.source, self.at.span().start)
    }

    fn top_level(&mut self) -> Result<()> {
        match (self.at.token, self.at.word()) {
            (Token::Global, _) => self.variable(),
            (Token::Local, _) => self.type_definition(),
            (Token::MetadataName, _) => self.named_metadata(),
            (Token::MetadataNumber, _) => self.numbered_metadata(),
            (_, "define" | "declare") => self.function(),
            (_, "attributes") => self.attribute_group(),
            (_, "target") => self.target_fact(),
            (_, "source_filename") => {
                self.at.advance();
                self.at.expect(Token::Equals, "`=`")?;
                self.bytes().map(|name| self.module.source_filename = Some(name.into()))
            }
            (_, "module") => {
                self.at.advance();
                self.at.expect_word("asm")?;
                self.bytes().map(|line| self.module.assembly.push(line.into()))
            }
            (_, comdat) if comdat.starts_with('$') => {
                let name = self.comdat_name()?;
                self.at.expect(Token::Equals, "`=`")?;
                self.at.expect_word("comdat")?;
                let kind = self.at.expect(Token::Word, "a selection kind")?;
                self.module.comdats.insert(name, kind.to_owned());
                Ok(())
            }
            (_, "uselistorder" | "uselistorder_bb") => self.skip_use_list_order(),
            // A summary serves the linker's optimizer, and does not change this module's code.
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

    fn target_fact(&mut self) -> Result<()> {
        let location = self.location();
        self.at.advance();
        let is_triple = self.at.eat_word("triple");
        if !is_triple {
            self.at.expect_word("datalayout")?;
        }
        self.at.expect(Token::Equals, "`=`")?;
        let text = Some(self.string()?).filter(|text| !text.is_empty());
        if is_triple {
            (self.module.triple, self.module.triple_location) = (text, location);
        } else {
            self.module.stated_layout = text.map(|text| self.adopt_layout(text));
        }
        Ok(())
    }

    /// Notes the names that a layout gives to address spaces, and gives it without those and without
    /// the flags of pointers, as LLVM 19 has neither.
    fn adopt_layout(&mut self, layout: String) -> String {
        if !layout.as_bytes().windows(2).any(|it| matches!(it, [b'p', b'a'..=b'z'] | [_, b'('])) {
            return layout;
        }
        let respell = |item: &str| {
            let (start, rest) = item.split_at(item.find(':').unwrap_or(item.len()));
            if !start.starts_with('p') {
                return item.to_owned();
            }
            let (start, name) = start.split_once('(').unwrap_or((start, ""));
            let number = start.trim_start_matches(|it: char| it.is_ascii_alphabetic());
            let space = number.parse().unwrap_or(0);
            self.space_names.extend(name.strip_suffix(')').map(|name| (name.to_owned(), space)));
            format!("p{number}{rest}")
        };
        layout.split('-').map(respell).collect::<Vec<_>>().join("-")
    }

    /// The order of a value's users in LLVM's memory has no meaning. Its indices end the directive.
    fn skip_use_list_order(&mut self) -> Result<()> {
        while !(self.at.token == Token::Comma && self.at.peek() == Token::OpenBrace) {
            if self.at.token == Token::End {
                return Err(self.at.expected("a list of indices"));
            }
            self.at.advance();
        }
        self.at.advance();
        self.at.advance();
        self.list(Token::CloseBrace, |reader| reader.at.number::<u32>().map(drop))
    }

    /// The bytes of the string that comes next.
    fn bytes(&mut self) -> Result<Cow<'s, [u8]>> {
        self.at.string().map(unescape)
    }

    /// The string that comes next, which must be text.
    fn string(&mut self) -> Result<String> {
        let span = self.at.span();
        String::from_utf8(self.bytes()?.into())
            .map_err(|_| Mistake::at(span, "this string is not UTF-8"))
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

    fn too_deep(&self) -> Mistake {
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

    fn type_name(&self, ty: TypeId) -> String {
        format!("`{}`", self.module.types.name(ty))
    }

    /// The functions that the text declares or defines.
    fn functions(&self) -> Vec<GlobalId> {
        self.module
            .globals()
            .filter(|(_, global)| global.as_function().is_some())
            .map(|(id, _)| id)
            .collect()
    }
}
