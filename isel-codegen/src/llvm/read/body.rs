//! Reads the blocks of a function, and keeps track of its local names.

use super::lexer::Token;
use super::names::{Key, Names};
use super::{Mistake, Reader, Result, unquoted};
use crate::ir::{Attachments, BlockId, Body, GlobalId, Op, Operand, Source, TypeId};
use crate::llvm::spelling::spell;
use std::ops::Range;

/// Room is made ahead for a function with more bytes of text.
const LONG_TEXT: usize = 1 << 14;
/// An instruction has about so many bytes or more. That keeps empty lines from taking much room.
const SHORT_LINE: usize = 16;

/// The function being read.
#[derive(Default)]
pub(super) struct Scope<'s> {
    pub body: Body,
    pub function: Option<GlobalId>,
    names: Names<'s>,
    /// Where the next line that starts with `}` is, once that has been looked for.
    next_end: usize,
    /// What was used before it was defined, and where.
    forward: Vec<(Source, Range<usize>)>,
    /// The number of the next value or block that has no name. The text may skip some.
    next_number: u32,
}

impl<'s> Scope<'s> {
    pub fn clear(&mut self) {
        self.names.clear();
        self.forward.clear();
        self.next_number = 0;
    }

    /// What a name stands for, and the body in which to make it if it stands for nothing yet.
    #[inline(always)]
    fn entry(&mut self, key: Key<'s>) -> (&mut Option<Operand>, &mut Body) {
        (self.names.entry(key), &mut self.body)
    }

    /// What a name stands for so far. Outside a body, that is nothing.
    #[inline(always)]
    pub fn known(&mut self, key: Key<'s>) -> Option<Operand> {
        if self.body.is_empty() { None } else { *self.names.entry(key) }
    }

    /// Makes room for the function that starts at `start`, since lists that grow are copied again and again.
    /// No text is searched twice.
    fn make_room(&mut self, source: &[u8], start: usize) {
        if start < self.next_end {
            return;
        }
        let mut closing = memchr::memchr_iter(b'}', &source[start..]).map(|at| start + at);
        self.next_end = closing.find(|&at| source[at - 1] == b'\n').unwrap_or(source.len());
        let text = &source[start..self.next_end];
        if text.len() > LONG_TEXT && self.next_end < source.len() {
            let lines = memchr::memchr_iter(b'\n', text).count().min(text.len() / SHORT_LINE);
            self.body.reserve(lines);
            self.names.expect(lines);
        }
    }

    fn is_defined(&self, source: Source) -> bool {
        match source {
            Source::Block(block) => self.body.has_block(block),
            Source::Value(value) => {
                self.body[value].block().is_some() || matches!(self.body[value].op, Op::Argument(_))
            }
            _ => true,
        }
    }
}

/// A block or an instruction that its definition will fill in.
#[inline]
fn placeholder(body: &mut Body, ty: TypeId) -> Operand {
    match ty {
        TypeId::LABEL => body.new_block().into(),
        _ => Operand { ty, source: Source::Value(body.new_instruction(Op::Unreachable, ty, &[])) },
    }
}

impl<'s> Reader<'s> {
    #[cold]
    fn other_type(&self, name: &str, here: TypeId, earlier: TypeId, span: Range<usize>) -> Mistake {
        let (here, earlier) = (self.type_name(here), self.type_name(earlier));
        Mistake::at(span, format!("`%{name}` has type {here} here, but {earlier} earlier"))
    }

    #[inline]
    pub(super) fn local_use(&mut self, ty: TypeId) -> Result<Source> {
        if self.scope.body.is_empty() {
            return Err(self.at.expected("a constant"));
        }
        let span = self.at.span();
        let name = &self.at.advance()[1..];
        match self.scope.entry(Key::of(name)) {
            (&mut Some(known), _) if known.ty == ty => Ok(known.source),
            (&mut Some(known), _) => Err(self.other_type(name, ty, known.ty, span)),
            (entry, body) => {
                let source = entry.insert(placeholder(body, ty)).source;
                self.scope.forward.push((source, span));
                Ok(source)
            }
        }
    }

    /// Binds a name, or else the next number, to what an earlier use has made for it or `make` makes.
    #[inline]
    fn define(
        &mut self,
        name: Option<&'s str>,
        ty: TypeId,
        span: Range<usize>,
        make: impl FnOnce(&mut Body) -> Operand,
    ) -> Result<Source> {
        let key = name.map_or(Key::Number(self.scope.next_number), Key::of);
        let (name, number) = (
            name.unwrap_or_default(),
            if let Key::Number(number) = key { Some(number) } else { None },
        );
        let (entry, body) = self.scope.entry(key);
        let (is_known, known) = (entry.is_some(), *entry.get_or_insert_with(|| make(body)));
        if is_known && self.scope.is_defined(known.source) {
            return Err(Mistake::at(span, format!("`%{name}` is defined twice")));
        }
        if known.ty != ty {
            return Err(self.other_type(name, ty, known.ty, span));
        }
        let defined = known.source;
        let scope = &mut self.scope;
        match number {
            Some(number) if number < scope.next_number => {
                return Err(Mistake::at(
                    span,
                    format!("expected the number {} or higher", scope.next_number),
                ));
            }
            Some(number) => scope.next_number = number.saturating_add(1),
            None => {
                let mut respelled = String::new();
                if name.starts_with(|first: char| first == '"' || first.is_ascii_digit()) {
                    spell(&mut respelled, &unquoted(name));
                }
                let spelling = match &*respelled {
                    "" => name,
                    "\"\"" => "",
                    respelled => respelled,
                };
                match defined {
                    Source::Block(block) => scope.body.set_spelled_block_name(block, spelling),
                    Source::Value(value) => scope.body.set_spelled_name(value, spelling),
                    _ => {}
                }
            }
        }
        Ok(defined)
    }

    pub(super) fn argument(&mut self, ty: TypeId) -> Result<()> {
        let span = self.at.span();
        let name = (self.at.token == Token::Local).then(|| &self.at.advance()[1..]);
        self.define(name, ty, span, |body| Operand {
            ty,
            source: Source::Value(body.add_argument(ty)),
        })
        .map(drop)
    }

    pub(super) fn body(&mut self) -> Result<Body> {
        self.at.expect(Token::OpenBrace, "`{`")?;
        self.scope.make_room(self.source.as_bytes(), self.at.span().start);
        loop {
            self.block()?;
            while self.at.word() == "uselistorder" {
                self.skip_use_list_order()?;
            }
            if self.at.eat(Token::CloseBrace) {
                break;
            }
        }
        match self.scope.forward.iter().find(|(source, _)| !self.scope.is_defined(*source)) {
            Some((_, span)) => Err(Mistake::at(
                span.clone(),
                format!("`{}` is not defined", &self.source[span.clone()]),
            )),
            None => Ok(self.scope.body.take_compact()),
        }
    }

    fn block(&mut self) -> Result<()> {
        let span = self.at.span();
        let name =
            (self.at.token == Token::Label).then(|| self.at.advance().strip_suffix(':')).flatten();
        let Source::Block(block) =
            self.define(name, TypeId::LABEL, span, |body| body.new_block().into())?
        else {
            unreachable!("only blocks have the type `label`")
        };
        self.scope.body.append_block(block);
        loop {
            while self.at.token == Token::DebugRecord {
                self.skip_debug_record()?;
            }
            if self.statement(block)?.is_terminator() {
                return Ok(());
            }
        }
    }

    /// A record such as `#dbg_value` is about a variable, and only lines are kept.
    fn skip_debug_record(&mut self) -> Result<()> {
        if !self.at.text().starts_with("#dbg_") || self.at.peek() != Token::Open {
            return Err(self.at.expected("an instruction"));
        }
        self.at.advance();
        self.at.skip_parentheses().map(drop)
    }

    fn statement(&mut self, block: BlockId) -> Result<Op> {
        let (span, location) = (self.at.span(), self.location());
        let name = (self.at.token == Token::Local).then(|| &self.at.text()[1..]);
        self.operands.clear();
        let (op, ty, flags) = match self.printed_statement(name.is_some()) {
            Some(instruction) => instruction,
            None => {
                if name.is_some() && !self.printed_assignment() {
                    self.at.advance();
                    self.at.expect(Token::Equals, "`=`")?;
                }
                self.instruction()?
            }
        };
        let mut attachments = Attachments::default();
        while self.at.eat(Token::Comma) || self.at.token == Token::MetadataName {
            self.attachment(&mut attachments)?;
        }
        let result = match (ty, name) {
            (TypeId::VOID, Some(_)) => {
                return Err(Mistake::at(span, "this instruction has no result to name"));
            }
            (TypeId::VOID, None) => placeholder(&mut self.scope.body, ty).source,
            _ => self.define(name, ty, span.clone(), |body| placeholder(body, ty))?,
        };
        let Source::Value(value) = result else {
            return Err(Mistake::at(span, "no instruction gives a `label`"));
        };
        if let Some((update, function)) = self.newer_update.take().zip(self.scope.function) {
            self.upgrades.updates.push((function, value, update));
        }
        let body = &mut self.scope.body;
        body.set_operands(value, &self.operands);
        let instruction = &mut body[value];
        (instruction.op, instruction.flags) = (op, flags);
        (instruction.attachments, instruction.location) = (attachments, location);
        body.append(block, value);
        Ok(op)
    }
}
