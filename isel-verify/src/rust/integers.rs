//! Rust's integers: their operators, casts and methods.

use syn::BinOp;

use super::{Translator, Val};
use crate::term::{Binary, Term};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IntType {
    pub width: u32,
    pub is_signed: bool,
}

impl IntType {
    /// That of a literal which nothing else decides.
    pub const I32: Self = Self { width: 32, is_signed: true };
    pub const U32: Self = Self { width: 32, is_signed: false };
    pub const I64: Self = Self { width: 64, is_signed: true };
    pub const U64: Self = Self { width: 64, is_signed: false };
    pub const U128: Self = Self { width: 128, is_signed: false };

    pub fn named(name: &str) -> Option<Self> {
        let (sign, size) = name.split_at_checked(1)?;
        let width = if size == "size" { 64 } else { size.parse().ok()? };
        let is_known = matches!(sign, "i" | "u") && matches!(width, 8 | 16 | 32 | 64 | 128);
        is_known.then_some(Self { width, is_signed: sign == "i" })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Int {
    pub term: Term,
    pub ty: IntType,
}

/// A method that the standard library lacks for a type comes from a trait, and may do anything.
fn has_method(ty: IntType, name: &str) -> bool {
    match name {
        "is_power_of_two" | "is_multiple_of" | "cast_signed" => !ty.is_signed,
        "is_negative" | "is_positive" | "abs" | "wrapping_abs" | "unsigned_abs"
        | "cast_unsigned" => ty.is_signed,
        "saturating_shl" | "saturating_shr" => false,
        _ => true,
    }
}

impl Translator<'_> {
    pub(super) fn int(&self, number: impl Into<num_bigint::BigInt>, ty: IntType) -> Int {
        Int { term: self.terms.number(number, ty.width), ty }
    }

    /// `MIN`, `MAX` or `BITS`.
    pub(super) fn limit(&self, ty: IntType, name: &str) -> Option<Int> {
        let max = crate::term::ones(ty.width - u32::from(ty.is_signed));
        match name {
            "MIN" => Some(self.int(max + 1u8, ty)),
            "MAX" => Some(self.int(max, ty)),
            "BITS" => Some(self.int(ty.width, IntType::U32)),
            _ => None,
        }
    }

    /// As `as` does.
    pub(super) fn cast(&self, value: Val, ty: IntType) -> Option<Int> {
        let term = match value {
            Val::Int(int) => self.terms.resize(int.term, ty.width, int.ty.is_signed),
            Val::Bool(holds) => self.terms.resize(holds, ty.width, false),
            Val::Variant(variant) => self.terms.number(variant.position, ty.width),
            Val::Subtarget(question) => self.integer_answer(&question, ty).term,
            _ => return None,
        };
        Some(Int { term, ty })
    }

    /// As `from` and `into` do. For a type of the author's own they need not agree with `as`.
    pub(super) fn convert(&self, value: Val, ty: IntType) -> Option<Int> {
        match value {
            Val::Int(_) | Val::Bool(_) => self.cast(value, ty),
            Val::Subtarget(question) => Some(self.integer_answer(&question.and("", ".into()"), ty)),
            _ => None,
        }
    }

    pub(super) fn panic_if(&mut self, condition: Term) {
        self.panics = self.terms.or(self.panics, self.terms.and(self.path, condition));
    }

    /// The wrapped result, and whether it is not the true one.
    pub(super) fn overflowing(&self, op: Binary, a: Int, b: Int) -> (Int, Term) {
        let (terms, ty) = (self.terms, a.ty);
        let with = |term| Int { term, ty };
        match op {
            Binary::Shl | Binary::Lshr => {
                let op = if op == Binary::Lshr && ty.is_signed { Binary::Ashr } else { op };
                let fits = terms.less(b.term, terms.number(ty.width, b.ty.width), false);
                (
                    with(terms.shift(op, a.term, terms.slice(b.term, 0, ty.width.ilog2()))),
                    terms.not(fits),
                )
            }
            Binary::Udiv | Binary::Urem if ty.is_signed => {
                let op = if op == Binary::Udiv { Binary::Sdiv } else { Binary::Srem };
                let is_least = terms.is(a.term, num_bigint::BigInt::from(1) << (ty.width - 1));
                (with(terms.binary(op, a.term, b.term)), terms.and(is_least, terms.is(b.term, -1)))
            }
            Binary::Add | Binary::Sub | Binary::Mul => {
                let width = if op == Binary::Mul { 2 * ty.width } else { ty.width + 1 };
                let wide = |term| terms.resize(term, width, ty.is_signed);
                let result = terms.binary(op, a.term, b.term);
                (
                    with(result),
                    terms.differs(wide(result), terms.binary(op, wide(a.term), wide(b.term))),
                )
            }
            _ => (with(terms.binary(op, a.term, b.term)), terms.truth(false)),
        }
    }

    pub(super) fn operator(&mut self, op: BinOp, a: Int, b: Int) -> Option<Val> {
        let terms = self.terms;
        let op = match op {
            BinOp::Shl(_) => Binary::Shl,
            BinOp::Shr(_) => Binary::Lshr,
            _ if a.ty != b.ty => return None,
            BinOp::Add(_) => Binary::Add,
            BinOp::Sub(_) => Binary::Sub,
            BinOp::Mul(_) => Binary::Mul,
            BinOp::Div(_) => Binary::Udiv,
            BinOp::Rem(_) => Binary::Urem,
            BinOp::BitAnd(_) => Binary::And,
            BinOp::BitOr(_) => Binary::Or,
            BinOp::BitXor(_) => Binary::Xor,
            _ => {
                return self.order(
                    op,
                    terms.less(a.term, b.term, a.ty.is_signed),
                    terms.eq(a.term, b.term),
                );
            }
        };
        if matches!(op, Binary::Udiv | Binary::Urem) {
            self.panic_if(terms.is(b.term, 0));
        }
        let (result, overflows) = self.overflowing(op, a, b);
        self.panic_if(overflows);
        Some(Val::Int(result))
    }

    /// A comparison, given whether the left side is less and whether both are equal.
    pub(super) fn order(&self, op: BinOp, is_less: Term, is_equal: Term) -> Option<Val> {
        let terms = self.terms;
        Some(Val::Bool(match op {
            BinOp::Eq(_) => is_equal,
            BinOp::Ne(_) => terms.not(is_equal),
            BinOp::Lt(_) => is_less,
            BinOp::Ge(_) => terms.not(is_less),
            BinOp::Le(_) => terms.or(is_less, is_equal),
            BinOp::Gt(_) => terms.not(terms.or(is_less, is_equal)),
            _ => return None,
        }))
    }

    pub(super) fn unary_method(&mut self, name: &str, a: Int) -> Option<Val> {
        let (terms, ty) = (self.terms, a.ty);
        let with = |term| Val::Int(Int { term, ty });
        let count = |term| Val::Int(Int { term: terms.resize(term, 32, false), ty: IntType::U32 });
        let leading_zeros = |term| terms.trailing_zeros(terms.reverse(term, 1));
        let (zero, one) = (terms.number(0, ty.width), terms.number(1, ty.width));
        let negated = terms.binary(Binary::Sub, zero, a.term);
        let magnitude = terms.choose(terms.sign(a.term), negated, a.term);
        let with_sign = |term, is_signed| Val::Int(Int { term, ty: IntType { is_signed, ..ty } });
        Some(match name {
            _ if !has_method(ty, name) => return None,
            "count_ones" => count(terms.count_ones(a.term)),
            "count_zeros" => count(terms.count_ones(terms.not(a.term))),
            "trailing_zeros" => count(terms.trailing_zeros(a.term)),
            "trailing_ones" => count(terms.trailing_zeros(terms.not(a.term))),
            "leading_zeros" => count(leading_zeros(a.term)),
            "leading_ones" => count(leading_zeros(terms.not(a.term))),
            "ilog2" => {
                self.panic_if(terms.less(a.term, one, ty.is_signed));
                let top = terms.number(ty.width - 1, ty.width);
                count(terms.binary(Binary::Sub, top, leading_zeros(a.term)))
            }
            "is_power_of_two" => {
                let rest = terms.and(a.term, terms.binary(Binary::Sub, a.term, one));
                Val::Bool(terms.and(terms.differs(a.term, zero), terms.eq(rest, zero)))
            }
            "is_negative" => Val::Bool(terms.sign(a.term)),
            "is_positive" => Val::Bool(terms.less(zero, a.term, true)),
            "reverse_bits" => with(terms.reverse(a.term, 1)),
            "swap_bytes" => with(terms.reverse(a.term, 8)),
            "wrapping_neg" => with(negated),
            "wrapping_abs" => with(magnitude),
            "abs" => {
                self.panic_if(terms.sign(magnitude));
                with(magnitude)
            }
            "unsigned_abs" => with_sign(magnitude, false),
            "cast_signed" => with_sign(a.term, true),
            "cast_unsigned" => with_sign(a.term, false),
            _ => return None,
        })
    }

    pub(super) fn binary_method(&mut self, name: &str, a: Int, b: Int) -> Option<Val> {
        let (terms, ty) = (self.terms, a.ty);
        let with = |term| Val::Int(Int { term, ty });
        let (manner, operation) = name.split_once('_').unwrap_or((name, ""));
        let op = match operation {
            "shl" => Some(Binary::Shl),
            "shr" => Some(Binary::Lshr),
            _ if a.ty != b.ty => return None,
            "add" => Some(Binary::Add),
            "sub" => Some(Binary::Sub),
            "mul" => Some(Binary::Mul),
            _ => None,
        };
        let result = op.map(|op| self.overflowing(op, a, b));
        Some(match (manner, result) {
            _ if !has_method(ty, name) => return None,
            ("wrapping", Some((result, _))) => Val::Int(result),
            ("checked", Some((result, overflows))) => {
                Val::Maybe(terms.not(overflows), Some(Val::Int(result).into()))
            }
            ("saturating", Some((result, overflows))) => {
                let is_below = match (ty.is_signed, operation) {
                    (true, "mul") => terms.differs(terms.sign(a.term), terms.sign(b.term)),
                    (true, _) => terms.sign(a.term),
                    (false, _) => terms.truth(operation == "sub"),
                };
                let limit = terms.choose(
                    is_below,
                    self.limit(ty, "MIN")?.term,
                    self.limit(ty, "MAX")?.term,
                );
                with(terms.choose(overflows, limit, result.term))
            }
            _ => match name {
                "min" => {
                    with(terms.choose(terms.less(a.term, b.term, ty.is_signed), a.term, b.term))
                }
                "max" => {
                    with(terms.choose(terms.less(a.term, b.term, ty.is_signed), b.term, a.term))
                }
                // The remainder of a division by zero is the dividend, as this needs it.
                "is_multiple_of" => {
                    Val::Bool(terms.is(terms.binary(Binary::Urem, a.term, b.term), 0))
                }
                _ => return None,
            },
        })
    }
}
