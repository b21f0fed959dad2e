//! Runs the grammar one statement at a time, follows blocks, and goes on after a mistake.

use pest::Parser as _;
use pest::iterators::Pair;

use super::ast::{Block, Common, Member, Statement, StatementKind};
use super::expression::Pairs;
use super::mistake;
use super::tokens::Tape;
use crate::diagnostics::Diagnostic;
use crate::limits;
use crate::source::Span;

#[derive(pest_derive::Parser)]
#[grammar = "syntax/grammar.pest"]
struct Grammar;

pub(super) type Parsed<T> = Result<T, Box<Diagnostic>>;

/// Yields the statements at the top of a preprocessed text.
pub(crate) struct Parser<'s> {
    text: &'s str,
    at: usize,
    depth: usize,
    mistakes: usize,
    /// Where the tokens go, if they are wanted.
    pub(super) tape: Option<Tape>,
}

impl<'s> Iterator for Parser<'s> {
    type Item = Statement<'s>;

    fn next(&mut self) -> Option<Statement<'s>> {
        (!self.rest().is_empty()).then(|| self.statement())
    }
}

impl<'s> Parser<'s> {
    pub fn new(text: &'s str) -> Self {
        Self { text, at: 0, depth: 0, mistakes: 0, tape: None }
    }

    /// The text from the next token on.
    fn rest(&mut self) -> &'s str {
        let rest = self.text[self.at..].trim_start_matches([' ', '\n']);
        self.at = self.text.len() - rest.len();
        rest
    }

    /// Takes `token` if it comes next.
    pub(super) fn accept(&mut self, token: &str) -> bool {
        let before = self.at;
        let found = mistake::token_at(self.rest()) == token;
        if let (true, Some(tape)) = (found, &mut self.tape) {
            tape.add_between_heads(token, self.at, self.depth);
        }
        self.at = if found { self.at + token.len() } else { before };
        found
    }

    /// Matches `rule` at the next token, and gives the one rule within it and that one's parts.
    fn run(&mut self, rule: Rule) -> Parsed<(Rule, Pairs<'s>)> {
        let (text, base) = (self.rest(), self.at);
        let mut pairs = Grammar::parse(rule, text)
            .map_err(|error| Box::new(mistake::explain(&error, self.text, base)))?;
        let pair: Pair<'s, Rule> = pairs.next().expect("each alternative is a named rule");
        self.at += pair.as_span().end();
        if let Some(tape) = &mut self.tape {
            tape.add_head(
                self.text,
                base,
                pair.clone(),
                self.depth + usize::from(rule == Rule::member),
            );
        }
        Ok((pair.as_rule(), Pairs::within(pair, base)))
    }

    fn statement(&mut self) -> Statement<'s> {
        self.rest();
        let start = self.at;
        self.depth += 1;
        let kind = if self.depth > limits::NESTING {
            let message = format!("nesting is too deep: the limit is {} levels", limits::NESTING);
            self.mistakes = limits::ERRORS;
            Err(Diagnostic::error(Span::new(start, start + 1), message).into())
        } else {
            self.run(Rule::statement).and_then(|(rule, pairs)| self.build_statement(rule, pairs))
        };
        self.depth -= 1;
        let kind =
            kind.unwrap_or_else(|error| StatementKind::Common(self.recover(start, error, false)));
        Statement { span: Span::new(start, self.at), kind }
    }

    fn recover(&mut self, start: usize, error: Box<Diagnostic>, in_body: bool) -> Common<'s> {
        self.mistakes += 1;
        self.tape.iter_mut().for_each(|tape| tape.errors.push((*error).clone()));
        let fault = error.span.map_or(start, |span| span.start as usize);
        self.at = match self.mistakes {
            ..limits::ERRORS => mistake::resume_at(self.text, start, fault, in_body),
            _ => self.text.len(),
        };
        Common::Mistake { error, names: mistake::names_in(&self.text[start..self.at]) }
    }

    /// The statements up to the `}` that matches the `{` just taken.
    pub(super) fn statements(&mut self) -> Vec<Statement<'s>> {
        let (open, mistakes) = (Span::new(self.at - 1, self.at), self.mistakes);
        let mut statements = vec![];
        while !self.accept("}") {
            if self.rest().is_empty() {
                // After a mistake in the block, the `}` may have been passed over.
                if self.mistakes == mistakes {
                    let kind = StatementKind::Common(self.never_closed(open));
                    statements.push(Statement { span: open, kind });
                }
                break;
            }
            statements.push(self.statement());
        }
        statements
    }

    fn never_closed(&mut self, open: Span) -> Common<'s> {
        self.mistakes += 1;
        let error = Diagnostic::error(open, "this '{' is never closed");
        self.tape.iter_mut().for_each(|tape| tape.errors.push(error.clone()));
        Common::Mistake { error: error.into(), names: vec![] }
    }

    /// One statement, or several in braces.
    pub(super) fn block(&mut self) -> Block<'s> {
        let has_braces = self.accept("{");
        Block {
            statements: if has_braces { self.statements() } else { vec![self.statement()] },
            has_braces,
        }
    }

    /// As [`Parser::statements`], for a record's body.
    pub(super) fn members(&mut self) -> Vec<Member<'s>> {
        let open = Span::new(self.at - 1, self.at);
        let mut members = vec![];
        while !self.accept("}") {
            let next = mistake::token_at(self.rest());
            if next.is_empty() || mistake::starts_definition(next) {
                if !matches!(members.last(), Some(Member::Common(Common::Mistake { .. }))) {
                    members.push(Member::Common(self.never_closed(open)));
                }
                break;
            }
            let start = self.at;
            let member = self.run(Rule::member).and_then(|(rule, pairs)| pairs.member(rule));
            members.push(
                member.unwrap_or_else(|error| Member::Common(self.recover(start, error, true))),
            );
        }
        members
    }
}
