//! Reads the blocks of a function, and keeps track of its local names.

use super::lexer::Token;
use super::{Reader, Result, unquoted};
use crate::Error;
use crate::ir::{
    Attachments, Block, Body, Definition, Instruction, Local, LocalId, Name, Op, TypeId,
};
use rustc_hash::FxHashMap;
use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key<'s> {
    Text(&'s str),
    Number(u32),
}

const LISTED_NUMBERS: u32 = 1 << 12;

/// The function being read.
#[derive(Default)]
pub(super) struct Scope<'s> {
    pub body: Body<'s>,
    ids: FxHashMap<Key<'s>, LocalId>,
    /// The locals with numbers below [`LISTED_NUMBERS`], which need no hashing.
    numbered: Vec<Option<LocalId>>,
    /// Where each local was first named.
    first_spans: Vec<Range<usize>>,
    /// The text may skip numbers; slots do not.
    next_number: u32,
    next_slot: u32,
}

impl Scope<'_> {
    pub fn clear(&mut self) {
        // Clearing costs as much as the table is large: after one huge function, start small again.
        if self.ids.capacity() > 1024 {
            self.ids = FxHashMap::default();
        }
        self.ids.clear();
        self.numbered.clear();
        self.first_spans.clear();
        (self.next_number, self.next_slot) = (0, 0);
    }
}

/// Moves a short list into one of its exact size, so that its room serves the next function.
fn take_items<T>(list: &mut Vec<T>) -> Vec<T> {
    if list.len() > 1024 {
        return std::mem::take(list);
    }
    let mut items = Vec::with_capacity(list.len());
    items.append(list);
    items
}

#[inline]
fn key(name: &str) -> Key<'_> {
    let add_digit =
        |number: u32, byte: u8| number.checked_mul(10)?.checked_add(char::from(byte).to_digit(10)?);
    let number = name.bytes().try_fold(0, add_digit);
    number.map_or_else(|| Key::Text(unquoted(name)), Key::Number)
}

impl<'s> Reader<'s> {
    #[inline]
    fn local(
        &mut self,
        key: Key<'s>,
        name: &'s str,
        ty: TypeId,
        span: Range<usize>,
    ) -> Result<LocalId> {
        let scope = &mut self.scope;
        let declare = || {
            let definition = Definition::Pending;
            scope.body.locals.push(Local { name: Name::Text(name), ty, definition, uses: 0 });
            scope.first_spans.push(span.clone());
            LocalId(scope.body.locals.len() as u32 - 1)
        };
        let id = match key {
            Key::Number(number @ ..LISTED_NUMBERS) => {
                if scope.numbered.len() <= number as usize {
                    scope.numbered.resize(2 * number as usize + 16, None);
                }
                *scope.numbered[number as usize].get_or_insert_with(declare)
            }
            _ => *scope.ids.entry(key).or_insert_with(declare),
        };
        let known = scope.body.locals[id.index()].ty;
        if known != ty {
            let (here, there) = (self.type_name(ty), self.type_name(known));
            return Err(Error::at(
                span,
                format!("`%{name}` has type {here} here, but {there} earlier"),
            ));
        }
        Ok(id)
    }

    pub(super) fn local_use(&mut self, ty: TypeId) -> Result<LocalId> {
        if self.scope.body.blocks.is_empty() {
            return Err(self.at.expected("a constant"));
        }
        let span = self.at.span();
        let name = &self.at.advance()[1..];
        let id = self.local(key(name), name, ty, span)?;
        self.scope.body.locals[id.index()].uses += 1;
        Ok(id)
    }

    fn define(
        &mut self,
        name: Option<&'s str>,
        ty: TypeId,
        definition: Definition,
        span: Range<usize>,
    ) -> Result<LocalId> {
        let key = name.map_or(Key::Number(self.scope.next_number), key);
        let name = name.unwrap_or_default();
        let id = self.local(key, name, ty, span.clone())?;
        let scope = &mut self.scope;
        let local = &mut scope.body.locals[id.index()];
        if local.definition != Definition::Pending {
            return Err(Error::at(span, format!("`%{name}` is defined twice")));
        }
        local.definition = definition;
        if let Key::Number(number) = key {
            if number < scope.next_number {
                return Err(Error::at(
                    span,
                    format!("expected the number {} or higher", scope.next_number),
                ));
            }
            local.name = Name::Slot(scope.next_slot);
            (scope.next_number, scope.next_slot) = (number.saturating_add(1), scope.next_slot + 1);
        }
        Ok(id)
    }

    pub(super) fn argument(&mut self, ty: TypeId, number: usize) -> Result<()> {
        let span = self.at.span();
        let name = (self.at.token == Token::Local).then(|| &self.at.advance()[1..]);
        self.define(name, ty, Definition::Argument(number as u32), span).map(drop)
    }

    pub(super) fn body(&mut self, result: TypeId) -> Result<Body<'s>> {
        self.at.expect(Token::OpenBrace, "`{`")?;
        self.block(result)?;
        while !self.at.eat(Token::CloseBrace) {
            self.block(result)?;
        }
        let Body { locals, blocks, instructions, calls, operands } = &mut self.scope.body;
        let body = Body {
            locals: take_items(locals),
            blocks: take_items(blocks),
            instructions: take_items(instructions),
            calls: take_items(calls),
            operands: take_items(operands),
        };
        match body.locals.iter().position(|local| local.definition == Definition::Pending) {
            Some(index) => {
                let message = format!("`%{}` is not defined", body.locals[index].name);
                Err(Error::at(self.scope.first_spans[index].clone(), message))
            }
            None => Ok(body),
        }
    }

    fn block(&mut self, result: TypeId) -> Result<()> {
        let (span, number) = (self.at.span(), self.scope.body.blocks.len());
        let name = (self.at.token == Token::Label).then(|| self.at.advance().trim_end_matches(':'));
        let label = self.define(name, TypeId::LABEL, Definition::Block(number as u32), span)?;
        let start = self.scope.body.instructions.len();
        self.scope.body.blocks.push(Block { label, instructions: start..start });
        let mut in_phis = true;
        loop {
            while self.at.eat(Token::DebugRecord) {
                self.at.skip_parentheses()?;
            }
            let instruction = self.statement(number as u32, result)?;
            let op = instruction.op;
            if matches!(op, Op::Phi) && !in_phis {
                return Err(Error::at_line(instruction.offset, "a `phi` comes first in its block"));
            }
            in_phis = matches!(op, Op::Phi);
            self.scope.body.instructions.push(instruction);
            if op.is_terminator() {
                self.scope.body.blocks[number].instructions.end =
                    self.scope.body.instructions.len();
                return Ok(());
            }
        }
    }

    fn statement(&mut self, block: u32, function_result: TypeId) -> Result<Instruction> {
        let span = self.at.span();
        let name = (self.at.token == Token::Local).then(|| &self.at.advance()[1..]);
        if name.is_some() {
            self.at.expect(Token::Equals, "`=`")?;
        }
        let first = self.scope.body.operands.len() as u32;
        let (op, ty, flags) = self.instruction(function_result)?;
        let mut attachments = Attachments::default();
        while self.at.eat(Token::Comma) || self.at.token == Token::MetadataName {
            self.attachment(&mut attachments)?;
        }
        let (offset, number) = (span.start as u32, self.scope.body.instructions.len() as u32);
        let result = match (ty, name) {
            (TypeId::VOID, Some(_)) => {
                return Err(Error::at(span, "this instruction has no result to name"));
            }
            (TypeId::VOID, None) => None,
            _ => Some(self.define(name, ty, Definition::Instruction(number), span)?),
        };
        let operands = first..self.scope.body.operands.len() as u32;
        Ok(Instruction { op, ty, result, flags, attachments, block, operands, offset })
    }
}
