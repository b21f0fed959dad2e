//! The tokens of one file, for a formatter. They are read off what the grammar matched: a token is
//! a rule's leaf, or lies between the parts of a rule, which tells its role.

use std::ops::Range;

use pest::iterators::Pair;

use super::mistake::token_at;
use super::parser::{Parser, Rule};
use super::preprocess::preprocess_alone;
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::source::{Input, Sources, Span};

/// What a token does where it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A keyword, a name, a literal, a code block or a bang operator.
    Word,
    /// The `[` of a list or the `{` of bits.
    Open,
    /// The `(` of a dag.
    OpenDag,
    /// A bracket that belongs to what precedes it: that of arguments, operands or a slice.
    OpenSuffix,
    /// The end of any of those.
    Close,
    /// The `{` before statements or fields.
    OpenBody,
    /// The `}` after them.
    CloseBody,
    /// `,`, `;`, the `:` in a `!cond`, and the `-3` of a range `0-3`.
    Trailer,
    /// `=`, the `#` in a value, and the `-` of a range `a - b`.
    Infix,
    /// The `:` before parents.
    Parents,
    /// `.`, `...`, the `:` before a `$name`, and the `#` in a record's name.
    Joint,
    /// Of either kind, without the newline.
    Comment,
    /// `#ifdef` and the like.
    Directive,
    /// The word `include`.
    Include,
    /// A directive's macro, or an include's file.
    Argument,
}

/// One token of a file.
#[derive(Clone, Debug)]
pub struct Token {
    /// Its bytes in the file's text.
    pub range: Range<usize>,
    /// What it does.
    pub role: Role,
    /// How many statements it lies in, with a record's members as statements; 0 if the parser never sees it.
    pub level: usize,
    /// It starts a statement or a member.
    pub is_first: bool,
}

impl Token {
    pub(super) fn new(range: Range<usize>, role: Role, level: usize) -> Self {
        Self { range, role, level, is_first: false }
    }
}

/// All tokens of a file in order, or `None` after an error.
pub(crate) fn read(
    input: &Input,
    sources: &mut Sources,
    diagnostics: &mut Diagnostics,
) -> Option<Vec<Token>> {
    let (text, asides) = preprocess_alone(input, sources, diagnostics)?;
    // Such a byte may stand in a comment, but could not be written back.
    if let Some(at) = sources.files[0].next_undecodable(0).filter(|_| !diagnostics.has_errors()) {
        let error = Diagnostic::error(Span::new(at, at + 1), "this byte is not UTF-8");
        diagnostics.push(error.with_help("save the file as UTF-8"));
    }
    if diagnostics.has_errors() {
        return None;
    }
    let mut parser = Parser::new(&text);
    parser.tape = Some(Tape { tokens: asides, errors: vec![] });
    parser.by_ref().for_each(drop);
    let Tape { mut tokens, errors } = parser.tape?;
    diagnostics.extend(errors);
    tokens.sort_by_key(|token| token.range.start);
    (!diagnostics.has_errors()).then_some(tokens)
}

/// What the parser has taken so far.
pub(super) struct Tape {
    tokens: Vec<Token>,
    pub errors: Vec<Diagnostic>,
}

impl Tape {
    /// Adds a brace of a body, or an `else`.
    pub fn add_between_heads(&mut self, token: &str, start: usize, level: usize) {
        let role = match token {
            "{" => Role::OpenBody,
            "}" => Role::CloseBody,
            _ => Role::Word,
        };
        self.tokens.push(Token::new(start..start + token.len(), role, level));
    }

    /// Adds a statement up to its body. The grammar has matched it from `base` on.
    pub fn add_head(&mut self, text: &str, base: usize, pair: Pair<'_, Rule>, level: usize) {
        let first = self.tokens.len();
        Head { text, base, at: base, level, tokens: &mut self.tokens }.add(pair, Rule::statement);
        self.tokens[first].is_first = true;
    }
}

struct Head<'a> {
    text: &'a str,
    base: usize,
    /// The tokens before this offset have been added.
    at: usize,
    level: usize,
    tokens: &'a mut Vec<Token>,
}

impl Head<'_> {
    fn add(&mut self, pair: Pair<'_, Rule>, outer: Rule) {
        let (rule, span) = (pair.as_rule(), pair.as_span());
        let (start, end) = (self.base + span.start(), self.base + span.end());
        let (range, role) = match rule {
            Rule::name | Rule::field | Rule::number | Rule::unset | Rule::operator => {
                (start..end, Role::Word)
            }
            Rule::variable | Rule::label => (start - 1..end, Role::Word),
            Rule::characters => (start - 1..end + 1, Role::Word),
            Rule::code => (start - 2..end + 2, Role::Word),
            Rule::negated_end => (start..end, Role::Trailer),
            Rule::block => (start..end, Role::OpenBody),
            Rule::paste if matches!(outer, Rule::def | Rule::defm) => (start..end, Role::Joint),
            Rule::paste => (start..end, Role::Infix),
            _ => {
                self.add_until(start, outer, Some(rule));
                pair.into_inner().for_each(|part| self.add(part, rule));
                return self.add_until(end, rule, None);
            }
        };
        self.add_until(range.start, outer, None);
        self.push(range, role);
    }

    /// Adds the keywords and punctuation of `outer` up to `end`, where the rule `next` starts.
    fn add_until(&mut self, end: usize, outer: Rule, next: Option<Rule>) {
        loop {
            let rest = self.text[self.at..end].trim_ascii_start();
            let token = if rest.starts_with("...") { "..." } else { token_at(rest) };
            let opened = || next.filter(|_| rest[token.len()..].trim_ascii().is_empty());
            let role = match token {
                "" => return,
                "(" | "[" | "{" | "<" => match opened() {
                    Some(Rule::dag) => Role::OpenDag,
                    Some(Rule::list | Rule::bits) => Role::Open,
                    _ => Role::OpenSuffix,
                },
                ")" | "]" | "}" | ">" => Role::Close,
                "," | ";" => Role::Trailer,
                "=" | "-" => Role::Infix,
                "." | "..." => Role::Joint,
                ":" if outer == Rule::dag => Role::Joint,
                ":" if outer == Rule::cond => Role::Trailer,
                ":" => Role::Parents,
                _ => Role::Word,
            };
            let start = end - rest.len();
            self.push(start..start + token.len(), role);
        }
    }

    fn push(&mut self, range: Range<usize>, role: Role) {
        self.at = range.end;
        self.tokens.push(Token::new(range, role, self.level));
    }
}
