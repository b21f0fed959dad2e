//! What code blocks ask of `subtarget`. Each question is a variable, and equal questions are one.

use quote::ToTokens;
use syn::{BinOp, Expr, Lit};

use super::integers::{Int, IntType};
use super::modules::Namespace;
use super::paths::segments;
use super::tokens::text_of;
use super::{Translator, Val};
use crate::term::Term;

/// Holds any 64-bit literal, signed or not, and numbers beyond it on both sides.
pub const ANY_INTEGER_WIDTH: u32 = 66;
const NUMBER: IntType = IntType { width: ANY_INTEGER_WIDTH, is_signed: true };

/// An expression that depends on the subtarget alone. Its use tells its type.
#[derive(Clone)]
pub struct Question {
    /// As written.
    text: String,
    /// With what its names stand for. Questions with one key have one answer.
    key: String,
    is_negated: bool,
}

impl Question {
    pub fn new(text: &str) -> Self {
        Self { text: text.into(), key: text.into(), is_negated: false }
    }

    /// With more text at its end.
    pub fn and(&self, text: &str, key: &str) -> Self {
        let whole = |own: &str| if self.is_negated { format!("(!{own})") } else { own.into() };
        Self { text: whole(&self.text) + text, key: whole(&self.key) + key, is_negated: false }
    }

    pub fn negated(self) -> Self {
        let own = if self.is_negated { self.and("", "") } else { self };
        Self { is_negated: true, ..own }
    }
}

impl Translator<'_> {
    pub(super) fn answer(&self, question: &Question) -> Term {
        let holds = self.state.context(&question.key, &question.text, 1);
        if question.is_negated { self.terms.not(holds) } else { holds }
    }

    pub(super) fn integer_answer(&self, question: &Question, ty: IntType) -> Int {
        // A float becomes different bits as a signed and as an unsigned integer.
        let Question { text, key, .. } = question.and("", &format!(" {}", ty.is_signed));
        Int { term: self.state.context(&key, &text, ty.width), ty }
    }

    /// The key of an expression that has the same value wherever it is evaluated.
    fn fixed(&mut self, code: &Expr) -> Option<String> {
        let path = match code {
            Expr::Lit(literal) => return Some(literal.to_token_stream().to_string()),
            Expr::Path(path) => segments(path)?,
            _ => return None,
        };
        match self.local(&path) {
            Some(Val::Literal(number)) => Some(number.to_string()),
            Some(_) => None,
            None => {
                let found = self.items.find(&path, Namespace::Value, self.home);
                Some(format!("{:?}::{}", found.home, found.rest.join("::")))
            }
        }
    }

    pub(super) fn ask(&mut self, question: &Question, call: &syn::ExprMethodCall) -> Option<Val> {
        let keys = call.args.iter().map(|argument| self.fixed(argument));
        let (keys, name) = (keys.collect::<Option<Vec<_>>>()?.join(", "), &call.method);
        let text = format!(".{name}({})", text_of(&call.args));
        Some(Val::Subtarget(question.and(&text, &format!(".{name}({keys})"))))
    }

    /// A comparison with something that does not tell the question's type. `None` for anything else.
    pub(super) fn compare(&mut self, question: &Question, op: BinOp, code: &Expr) -> Option<Val> {
        if let Some(number) = self.untyped_number(code) {
            let answer = self.integer_answer(question, NUMBER);
            return (number.bits() <= 64)
                .then(|| self.operator(op, answer, self.int(number, NUMBER)))?;
        }
        if !matches!(code, Expr::Lit(syn::ExprLit { lit: Lit::Float(_), .. }))
            && self.expression(code, None).is_ok()
        {
            return None;
        }
        let (terms, key, text) = (self.terms, self.fixed(code)?, text_of(code));
        let holds = |op: &str| {
            self.answer(&question.and(&format!(" {op} {text}"), &format!(" {op} {key}")))
        };
        // Of a partial order, as floats have, neither `<` nor `>=` may hold.
        let is_ordered = || {
            let why = format!("`{text}` is not known to be of a type with a total order");
            self.state.shared_guess(&format!("{} <=> {key}", question.key), why)
        };
        Some(Val::Bool(match op {
            BinOp::Ne(_) => terms.not(holds("==")),
            BinOp::Ge(_) => terms.and(terms.not(holds("<")), is_ordered()),
            BinOp::Gt(_) => terms.and(terms.not(holds("<=")), is_ordered()),
            _ => holds(&text_of(&op)),
        }))
    }

    fn untyped_number(&self, code: &Expr) -> Option<num_bigint::BigInt> {
        match code {
            Expr::Lit(syn::ExprLit { lit: Lit::Int(number), .. }) if number.suffix().is_empty() => {
                number.base10_parse().ok()
            }
            Expr::Unary(inner) if matches!(inner.op, syn::UnOp::Neg(_)) => {
                self.untyped_number(&inner.expr).map(|number| -number)
            }
            Expr::Path(path) => match self.local(&segments(path)?)? {
                Val::Literal(number) => Some(number),
                _ => None,
            },
            _ => None,
        }
    }

    /// A comparison with a variant of an enum that has `count` of them.
    pub(super) fn variant_answer(&self, question: &Question, count: usize) -> Int {
        let (terms, answer) = (self.terms, self.integer_answer(question, IntType::U32));
        let is_variant = terms.less(answer.term, terms.number(count, 32), false);
        Int { term: terms.choose(is_variant, answer.term, terms.number(0, 32)), ..answer }
    }
}
