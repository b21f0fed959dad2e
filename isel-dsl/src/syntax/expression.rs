//! Builds expressions from what the grammar matched.

use std::borrow::Cow;

use pest::iterators::Pair;

use super::ast::{
    Argument, ClassRef, DagPart, Expr, ExprKind, Name, Operation, Range, Suffix, TypeKind, TypeName,
};
use super::mistake::is_keyword;
use super::parser::{Parsed, Rule};
use crate::diagnostics::Diagnostic;
use crate::records::op::Op;
use crate::source::Span;

/// The parts of one matched rule, to be taken from the left.
pub(super) struct Pairs<'s> {
    next: Option<Pair<'s, Rule>>,
    rest: pest::iterators::Pairs<'s, Rule>,
    /// Where the text that pest was given starts.
    base: usize,
}

impl Name<'_> {
    pub(super) fn error(self, message: impl Into<String>) -> Box<Diagnostic> {
        Diagnostic::error(self.span, message).into()
    }
}

impl<'s> Pairs<'s> {
    pub fn within(pair: Pair<'s, Rule>, base: usize) -> Self {
        let mut rest = pair.into_inner();
        Self { next: rest.next(), rest, base }
    }

    pub fn rule(&self) -> Option<Rule> {
        self.next.as_ref().map(Pair::as_rule)
    }

    pub fn is_at(&self, rule: Rule) -> bool {
        self.rule() == Some(rule)
    }

    fn take(&mut self) -> Pair<'s, Rule> {
        std::mem::replace(&mut self.next, self.rest.next()).expect("the grammar has a part here")
    }

    /// The parts of the next pair.
    pub fn inner(&mut self) -> Self {
        Self::within(self.take(), self.base)
    }

    pub fn enter(&mut self, rule: Rule) -> Option<Self> {
        self.is_at(rule).then(|| self.inner())
    }

    /// The text of the next pair, without the blanks after it.
    fn peek(&self) -> Name<'s> {
        let span = self.next.as_ref().expect("the grammar has a part here").as_span();
        let (text, start) = (span.as_str().trim_ascii_end(), self.base + span.start());
        Name { text, span: Span::new(start, start + text.len()) }
    }

    fn token(&mut self) -> Name<'s> {
        let token = self.peek();
        self.take();
        token
    }

    pub fn name(&mut self) -> Parsed<Name<'s>> {
        let name = self.token();
        if is_keyword(name.text) {
            return Err(name.error(format!("'{}' is a keyword, and cannot be a name", name.text)));
        }
        Ok(name)
    }

    pub fn type_name(&mut self) -> Parsed<TypeName<'s>> {
        let (span, mut parts) = (self.peek().span, self.inner());
        let kind = match parts.rule() {
            Some(Rule::type_name) => TypeKind::List(parts.type_name()?.into()),
            Some(Rule::number) => match number(parts.token())? {
                ExprKind::Int(width) => TypeKind::Bits(width),
                _ => {
                    return Err(Diagnostic::error(span, "a width cannot be a binary number").into());
                }
            },
            _ => match parts.peek().text {
                text @ ("bit" | "int" | "string" | "code" | "dag") => TypeKind::Named(text),
                _ => TypeKind::Named(parts.name()?.text),
            },
        };
        Ok(TypeName { span, kind })
    }

    pub fn value(&mut self) -> Parsed<Expr<'s>> {
        let first = self.operand()?;
        if !self.is_at(Rule::paste) {
            return Ok(first);
        }
        let (mut span, mut operands, mut dangles) = (first.span, vec![first], false);
        while self.enter(Rule::paste).is_some() {
            dangles = self.enter(Rule::nothing).is_some();
            if !dangles {
                let operand = self.operand()?;
                span = span.to(operand.span);
                operands.push(operand);
            }
        }
        Ok(Expr { span, kind: ExprKind::Paste(operands, dangles) })
    }

    fn values(&mut self) -> Parsed<Vec<Expr<'s>>> {
        let mut values = vec![];
        while !matches!(self.rule(), None | Some(Rule::type_name)) {
            values.push(self.value()?);
        }
        Ok(values)
    }

    fn operand(&mut self) -> Parsed<Expr<'s>> {
        let base = self.primary()?;
        let (mut whole, mut suffixes) = (base.span, vec![]);
        while let Some(rule @ (Rule::field | Rule::bit_slice | Rule::list_slice)) = self.rule() {
            let span = self.peek().span;
            whole = whole.to(span);
            suffixes.push(match rule {
                Rule::field => Suffix::Field(self.name()?),
                Rule::bit_slice => Suffix::Bits(self.inner().ranges()?, span),
                _ => {
                    let mut parts = self.inner();
                    let ranges = parts.ranges()?;
                    let is_list = ranges.len() > 1 || parts.is_at(Rule::trailing_comma);
                    Suffix::Elements { ranges, is_list, span }
                }
            });
        }
        if suffixes.is_empty() {
            return Ok(base);
        }
        Ok(Expr { span: whole, kind: ExprKind::Suffixed(base.into(), suffixes) })
    }

    fn primary(&mut self) -> Parsed<Expr<'s>> {
        let (token, rule) = (self.peek(), self.rule());
        let mut span = token.span;
        let kind = match rule {
            Some(Rule::name) if matches!(token.text, "true" | "false") => {
                self.take();
                if self.is_at(Rule::arguments) {
                    return Err(token.error("expected the name of a class before '<'"));
                }
                ExprKind::Int((token.text == "true").into())
            }
            Some(Rule::name) => {
                let name = self.name()?;
                if self.is_at(Rule::arguments) {
                    span = span.to(self.peek().span);
                    ExprKind::Instance(ClassRef { name, args: self.inner().arguments()? }.into())
                } else {
                    ExprKind::Name(name.text)
                }
            }
            Some(Rule::number) => number(self.token())?,
            Some(Rule::string) => ExprKind::String(unescape(self.token().text, span)?),
            Some(Rule::code) => {
                let code = self.take().as_str();
                span.end = span.start + code.len() as u32;
                ExprKind::Code(code)
            }
            Some(Rule::unset) => {
                self.take();
                ExprKind::Unset
            }
            Some(Rule::dag) => ExprKind::Dag(self.inner().dag(token)?),
            Some(Rule::bits) => ExprKind::Bits(self.inner().values()?),
            Some(Rule::list) => {
                let mut parts = self.inner();
                let elements = parts.values()?;
                ExprKind::List(
                    elements,
                    parts.rule().map(|_| parts.type_name().map(Box::new)).transpose()?,
                )
            }
            Some(Rule::cond) => {
                let span = Span { end: span.start + "!cond".len() as u32, ..span };
                let args = self.inner().values()?;
                ExprKind::Operation(Operation { op: Op::Cond, span, ty: None, args }.into())
            }
            _ => ExprKind::Operation(self.inner().operation()?.into()),
        };
        if matches!(rule, Some(Rule::dag | Rule::bits | Rule::list)) {
            span.start -= 1;
        }
        Ok(Expr { span, kind })
    }

    fn operation(mut self) -> Parsed<Operation<'s>> {
        let name = self.token();
        let op = Op::from_bang(name.text).ok_or_else(|| {
            let error = name.error(format!("unknown operator '{}'", name.text));
            error.with_suggestion(name.text, Op::BANG_NAMES.iter().copied())
        })?;
        let ty = self.is_at(Rule::type_name).then(|| self.type_name()).transpose()?;
        Ok(Operation { op, span: name.span, ty, args: self.values()? })
    }

    fn dag(mut self, whole: Name<'s>) -> Parsed<Vec<DagPart<'s>>> {
        let can_be_operator = match self.rule() {
            Some(Rule::name) => !matches!(self.peek().text, "true" | "false"),
            Some(Rule::unset | Rule::list) => true,
            Some(Rule::operation) => {
                let name = super::mistake::token_at(whole.text);
                matches!(Op::from_bang(name), Some(Op::Cast | Op::GetDagOperator))
            }
            _ => false,
        };
        if !can_be_operator {
            let error =
                self.peek().error("a dag starts with a name, '?', a list, !cast or !getdagop");
            return Err(error);
        }
        let mut parts = vec![];
        while let Some(rule) = self.rule() {
            parts.push(if rule == Rule::variable {
                let label = self.token();
                let span = Span { start: label.span.start - 1, ..label.span };
                DagPart { value: Expr { span, kind: ExprKind::Unset }, label: Some(label) }
            } else {
                DagPart {
                    value: self.value()?,
                    label: self.is_at(Rule::label).then(|| self.token()),
                }
            });
        }
        Ok(parts)
    }

    pub fn arguments(mut self) -> Parsed<Vec<Argument<'s>>> {
        let mut args = vec![];
        while self.rule().is_some() {
            let value = self.value()?;
            args.push(match (self.enter(Rule::assigned), &value.kind) {
                (None, _) => Argument { name: None, value },
                (
                    Some(mut assigned),
                    &(ExprKind::Name(text) | ExprKind::String(Cow::Borrowed(text))),
                ) => Argument {
                    name: Some(Name { text, span: value.span }),
                    value: assigned.value()?,
                },
                _ => {
                    let message = "expected the name of an argument before '='";
                    return Err(Diagnostic::error(value.span, message).into());
                }
            });
        }
        Ok(args)
    }

    pub fn ranges(&mut self) -> Parsed<Vec<Range<'s>>> {
        let mut ranges = vec![];
        while !matches!(self.rule(), None | Some(Rule::trailing_comma)) {
            ranges.push(self.range()?);
        }
        Ok(ranges)
    }

    pub fn range(&mut self) -> Parsed<Range<'s>> {
        let first = self.value()?;
        let last = match self.rule() {
            Some(Rule::range_end) => Some(self.inner().value()?),
            Some(Rule::negated_end) => {
                let Name { text, span } = self.token();
                Some(Expr { span, kind: number(Name { text: &text[1..], span })? })
            }
            _ => None,
        };
        Ok(Range { first, last })
    }
}

fn number(token: Name<'_>) -> Parsed<ExprKind<'_>> {
    let unsigned = |digits, radix| u64::from_str_radix(digits, radix).map(|value| value as i64);
    let kind = match token.text.as_bytes() {
        [b'0', b'x', ..] => unsigned(&token.text[2..], 16).map(ExprKind::Int),
        [b'0', b'b', digits @ ..] => unsigned(&token.text[2..], 2)
            .map(|value| ExprKind::Binary { value, width: digits.len() }),
        [b'-', ..] => token.text.parse().map(ExprKind::Int),
        _ => unsigned(token.text, 10).map(ExprKind::Int),
    };
    kind.map_err(|_| token.error("this number does not fit in 64 bits"))
}

/// The text of one or more string literals in a row.
pub(super) fn unescape(quoted: &str, span: Span) -> Parsed<Cow<'_, str>> {
    let inside = &quoted[1..quoted.len() - 1];
    if !inside.contains(['\\', '"']) {
        return Ok(inside.into());
    }
    let mut text = String::new();
    let mut chars = inside.char_indices();
    while let Some((at, char)) = chars.next() {
        match char {
            '"' => drop(chars.find(|&(_, char)| char == '"')),
            '\\' => text.push(match chars.next() {
                Some((_, 't')) => '\t',
                Some((_, 'n')) => '\n',
                Some((_, char @ ('\\' | '\'' | '"'))) => char,
                _ => {
                    let at = span.start as usize + 1 + at;
                    let error =
                        Diagnostic::error(Span::new(at, at + 2), "unknown escape in a string");
                    return Err(error.with_note(r#"the escapes are \\, \', \", \t and \n"#).into());
                }
            }),
            _ => text.push(char),
        }
    }
    Ok(text.into())
}
