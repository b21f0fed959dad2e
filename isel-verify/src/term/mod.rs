//! Terms over bit vectors: what meanings and code blocks become, and what z3 is asked about.
//!
//! A truth value is a vector of one bit, and a float is its bits. Equal terms are one term, and each
//! comes after its operands.

mod evaluate;
mod float;
mod simplify;
pub mod smt;

use std::cell::RefCell;

use indexmap::IndexSet;
use num_bigint::{BigInt, BigUint, Sign};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

pub use evaluate::{evaluate, signed};
pub use float::{Float, FloatOp, Format, Rounding};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(u32);

impl Term {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Who picks a variable's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// The pattern must be right for every value.
    Given,
    /// The source leaves it open, so one value that suits the result is enough.
    Choice,
    /// It stands for something that could not be translated. A proof covers every value, but a
    /// counterexample may rest on one that never occurs.
    Guess,
}

/// As in SMT-LIB, which also says what a division by zero and a long shift give.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    And,
    Or,
    Xor,
    Add,
    Sub,
    Mul,
    Udiv,
    Urem,
    Sdiv,
    Srem,
    Shl,
    Lshr,
    Ashr,
    Eq,
    Ult,
    Slt,
}

impl Binary {
    /// SMT-LIB's, without the `bv`.
    pub fn name(self) -> &'static str {
        match self {
            Self::And => "and",
            Self::Or => "or",
            Self::Xor => "xor",
            Self::Add => "add",
            Self::Sub => "sub",
            Self::Mul => "mul",
            Self::Udiv => "udiv",
            Self::Urem => "urem",
            Self::Sdiv => "sdiv",
            Self::Srem => "srem",
            Self::Shl => "shl",
            Self::Lshr => "lshr",
            Self::Ashr => "ashr",
            Self::Eq => "eq",
            Self::Ult => "ult",
            Self::Slt => "slt",
        }
    }

    pub fn compares(self) -> bool {
        matches!(self, Self::Eq | Self::Ult | Self::Slt)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Constant(BigUint),
    Variable(u32, Role),
    Not,
    Binary(Binary),
    /// The high part, then the low one.
    Concat,
    /// From this bit up.
    Slice(u32),
    SignExtend,
    If,
    Float(Float),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub op: Op,
    /// Never 0.
    pub width: u32,
    pub operands: SmallVec<[Term; 3]>,
}

/// The number whose lowest `width` bits are set.
pub fn ones(width: u32) -> BigUint {
    (BigUint::from(1u8) << width) - 1u8
}

/// A number modulo 2^`width`.
pub fn wrap(number: &BigInt, width: u32) -> BigUint {
    (number & BigInt::from_biguint(Sign::Plus, ones(width))).into_parts().1
}

#[derive(Debug, Default)]
pub struct Terms(RefCell<IndexSet<Node, FxBuildHasher>>);

impl Terms {
    /// Takes over what [`Terms::extract`] gave. Its terms stay valid.
    pub fn from_nodes(nodes: &[Node]) -> Self {
        Self(RefCell::new(nodes.iter().cloned().collect()))
    }

    pub fn node(&self, term: Term) -> Node {
        self.0.borrow()[term.index()].clone()
    }

    pub fn width(&self, term: Term) -> u32 {
        self.0.borrow()[term.index()].width
    }

    pub fn as_constant(&self, term: Term) -> Option<BigUint> {
        match &self.0.borrow()[term.index()].op {
            Op::Constant(bits) => Some(bits.clone()),
            _ => None,
        }
    }

    pub fn as_bool(&self, term: Term) -> Option<bool> {
        self.as_constant(term).map(|bits| bits.bit(0))
    }

    fn intern(&self, op: Op, width: u32, operands: &[Term]) -> Term {
        let node = Node { op, width, operands: operands.into() };
        Term(self.0.borrow_mut().insert_full(node).0 as u32)
    }

    pub fn variable(&self, number: u32, role: Role, width: u32) -> Term {
        self.intern(Op::Variable(number, role), width, &[])
    }

    /// Wraps around.
    pub fn number(&self, number: impl Into<BigInt>, width: u32) -> Term {
        self.intern(Op::Constant(wrap(&number.into(), width)), width, &[])
    }

    pub fn truth(&self, holds: bool) -> Term {
        self.intern(Op::Constant(u8::from(holds).into()), 1, &[])
    }

    pub fn not(&self, a: Term) -> Term {
        self.make(Op::Not, self.width(a), &[a])
    }

    pub fn binary(&self, op: Binary, a: Term, b: Term) -> Term {
        debug_assert_eq!(self.width(a), self.width(b));
        self.make(Op::Binary(op), if op.compares() { 1 } else { self.width(a) }, &[a, b])
    }

    pub fn and(&self, a: Term, b: Term) -> Term {
        self.binary(Binary::And, a, b)
    }

    pub fn or(&self, a: Term, b: Term) -> Term {
        self.binary(Binary::Or, a, b)
    }

    pub fn eq(&self, a: Term, b: Term) -> Term {
        self.binary(Binary::Eq, a, b)
    }

    pub fn differs(&self, a: Term, b: Term) -> Term {
        self.not(self.eq(a, b))
    }

    pub fn is(&self, a: Term, number: impl Into<BigInt>) -> Term {
        self.eq(a, self.number(number, self.width(a)))
    }

    pub fn less(&self, a: Term, b: Term, is_signed: bool) -> Term {
        self.binary(if is_signed { Binary::Slt } else { Binary::Ult }, a, b)
    }

    pub fn all(&self, conditions: impl IntoIterator<Item = Term>) -> Term {
        conditions.into_iter().fold(self.truth(true), |all, next| self.and(all, next))
    }

    pub fn any(&self, conditions: impl IntoIterator<Item = Term>) -> Term {
        conditions.into_iter().fold(self.truth(false), |any, next| self.or(any, next))
    }

    pub fn choose(&self, condition: Term, yes: Term, no: Term) -> Term {
        debug_assert_eq!((self.width(condition), self.width(yes)), (1, self.width(no)));
        self.make(Op::If, self.width(yes), &[condition, yes, no])
    }

    pub fn concat(&self, high: Term, low: Term) -> Term {
        self.make(Op::Concat, self.width(high) + self.width(low), &[high, low])
    }

    pub fn slice(&self, a: Term, first: u32, width: u32) -> Term {
        debug_assert!(width > 0 && first + width <= self.width(a));
        self.make(Op::Slice(first), width, &[a])
    }

    pub fn sign(&self, a: Term) -> Term {
        self.slice(a, self.width(a) - 1, 1)
    }

    /// Extends or truncates.
    pub fn resize(&self, a: Term, width: u32, is_signed: bool) -> Term {
        match width.saturating_sub(self.width(a)) {
            0 => self.slice(a, 0, width),
            _ if is_signed => self.make(Op::SignExtend, width, &[a]),
            more => self.concat(self.number(0, more), a),
        }
    }

    /// By an unsigned amount of any width.
    pub fn shift(&self, op: Binary, a: Term, amount: Term) -> Term {
        let (width, wide) = (self.width(a), self.width(amount));
        if wide <= width {
            return self.binary(op, a, self.resize(amount, width, false));
        }
        let fits = self.is(self.slice(amount, width, wide - width), 0);
        self.binary(op, a, self.choose(fits, self.slice(amount, 0, width), self.number(-1, width)))
    }

    pub fn count_ones(&self, a: Term) -> Term {
        let width = self.width(a);
        if width == 1 {
            return a;
        }
        let (half, needed) = (width / 2, width.ilog2() + 1);
        let [low, high] = [self.slice(a, 0, half), self.slice(a, half, width - half)]
            .map(|part| self.resize(self.count_ones(part), needed, false));
        self.resize(self.binary(Binary::Add, low, high), width, false)
    }

    pub fn trailing_zeros(&self, a: Term) -> Term {
        let width = self.width(a);
        (0..width).rev().fold(self.number(width, width), |rest, bit| {
            self.choose(self.slice(a, bit, 1), self.number(bit, width), rest)
        })
    }

    /// The groups of `group` bits in the opposite order. They must fill `a`.
    pub fn reverse(&self, a: Term, group: u32) -> Term {
        let groups = (0..self.width(a) / group).map(|index| self.slice(a, index * group, group));
        groups.reduce(|high, low| self.concat(high, low)).unwrap_or(a)
    }

    /// The terms that `roots` are made of, operands first.
    pub fn reachable(&self, roots: &[Term]) -> Vec<Term> {
        let nodes = self.0.borrow();
        let mut is_used = vec![false; nodes.len()];
        roots.iter().for_each(|root| is_used[root.index()] = true);
        for index in (0..nodes.len()).rev() {
            if is_used[index] {
                nodes[index].operands.iter().for_each(|operand| is_used[operand.index()] = true);
            }
        }
        (0..nodes.len() as u32).map(Term).filter(|term| is_used[term.index()]).collect()
    }

    /// `root` with other terms in place of some variables.
    pub fn substitute(&self, root: Term, replace: impl Fn(u32, Role, u32) -> Option<Term>) -> Term {
        let mut new = vec![root; root.index() + 1];
        for term in self.reachable(&[root]) {
            let Node { op, width, operands } = self.node(term);
            new[term.index()] = match op {
                Op::Variable(number, role) => replace(number, role, width).unwrap_or(term),
                Op::Constant(_) => term,
                _ => {
                    let operands = operands.iter().map(|operand| new[operand.index()]);
                    self.make(op, width, &operands.collect::<SmallVec<[_; 3]>>())
                }
            };
        }
        new[root.index()]
    }

    /// Copies out what `roots` need, and points them at the copy. Its variables are numbered from 0,
    /// so that two questions that differ in nothing else are equal. Also gives their old numbers.
    pub fn extract(&self, roots: &mut [Term]) -> (Vec<Node>, Vec<u32>) {
        let (mut nodes, mut numbers) = (Vec::new(), Vec::new());
        let mut new = vec![Term(0); self.0.borrow().len()];
        for term in self.reachable(roots) {
            let mut node = self.node(term);
            node.operands.iter_mut().for_each(|operand| *operand = new[operand.index()]);
            if let Op::Variable(number, _) = &mut node.op {
                numbers.push(std::mem::replace(number, numbers.len() as u32));
            }
            new[term.index()] = Term(nodes.len() as u32);
            nodes.push(node);
        }
        roots.iter_mut().for_each(|root| *root = new[root.index()]);
        (nodes, numbers)
    }
}
