//! Makes an address a constant away from that of an earlier access, if both add up the same terms. Every
//! block must be reachable.
//!
//! No index is computed in a new order, which could wrap where the old one did not. Both accesses run, so
//! neither address is poison, and each is the sum that its flags promise.

use super::linear::{Multiple, Sums, Widening};
use crate::analysis::{Flow, base_and_offset, pointer_position, scalar_space};
use crate::ir::{BlockId, Body, Builder, Flags, Module, Op, Operand, TypeId, ValueId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// How many instructions of one address are taken apart.
const BUDGET: u32 = 24;
/// How far the search for an index's low zeros goes.
const DEPTH: u32 = 5;

type Terms = SmallVec<[Multiple; 4]>;

/// A sum that may wrap before it is widened, less the part of its constant that causes no carry.
#[derive(PartialEq, Eq, Hash)]
struct Wrapping {
    ty: TypeId,
    widening: Widening,
    factor: i64,
    terms: Terms,
    constant: i64,
}

/// An address less its constant.
#[derive(PartialEq, Eq, Hash)]
struct Shape {
    base: Operand,
    terms: Terms,
    wrapping: Option<Box<Wrapping>>,
}

#[derive(Default)]
struct Total {
    terms: Terms,
    wrapping: Option<Box<Wrapping>>,
    constant: i64,
    spent: u32,
}

pub(super) fn relate_addresses(
    module: &mut Module,
    body: &mut Body,
    flow: &Flow,
    may_reorder: impl Fn(u32) -> bool,
) {
    let mut known = FxHashMap::<Shape, (Operand, i64, BlockId)>::default();
    let mut found = Vec::new();
    for block in flow.dominator_order() {
        for access in body.instructions(block) {
            let Some(position) = pointer_position(access.op) else { continue };
            let pointer = body.operands(access)[position];
            let space = scalar_space(module, pointer.ty).filter(|&it| may_reorder(it));
            let bits = space.map(|it| module.types.layout().pointer_bits(it));
            let Some(bits) = bits.filter(|&it| it <= 64) else { continue };
            let Some((shape, constant)) = shape_of(Sums { module, body, bits }, pointer) else {
                continue;
            };
            let own = (pointer, constant, block);
            let first = known.entry(shape).or_insert(own);
            let (anchor, start, home) = *first;
            let base = |it| base_and_offset(module, body, it).0;
            if !flow.is_at_hand(home, block) {
                *first = own;
            } else if anchor != pointer && base(anchor) != base(pointer) {
                found.push((access.id, position, anchor, constant.wrapping_sub(start), bits));
            }
        }
    }
    for (access, position, anchor, distance, bits) in found {
        let builder = &mut Builder::before(module, body, access);
        let integer = builder.module.types.int(bits);
        let distance = builder.int(integer, distance);
        let pointer = builder.with_flags(Flags::empty()).gep(TypeId::I8, anchor, &[distance]);
        body.operands_mut(access)[position] = pointer;
    }
}

fn shape_of(sums: Sums<'_>, mut base: Operand) -> Option<(Shape, i64)> {
    let mut total = Total::default();
    while total.spent < BUDGET
        && let Some((pointer, constant, terms)) = sums.of_gep_at(base)
    {
        (base, total.spent) = (pointer, total.spent + 1);
        total.constant = total.constant.wrapping_add(constant);
        terms.into_iter().for_each(|term| total.add(sums, term, true));
    }
    let Total { terms, wrapping, constant, .. } = total.sorted();
    (!terms.is_empty() || wrapping.is_some()).then_some((Shape { base, terms, wrapping }, constant))
}

impl Total {
    fn sorted(mut self) -> Self {
        self.terms.sort_unstable_by_key(|it| (it.value.value(), it.widening));
        self
    }

    fn add(&mut self, sums: Sums<'_>, term: Multiple, may_wrap: bool) {
        if let Some(constant) = sums.constant(term) {
            return self.constant = self.constant.wrapping_add(constant);
        }
        self.spent += 1;
        if self.spent < BUDGET {
            if let Some(parts) = sums.parts(term) {
                return parts.into_iter().for_each(|part| self.add(sums, part, may_wrap));
            }
            if may_wrap && self.add_wrapping(sums, term).is_some() {
                return;
            }
        }
        let is_alike = |it: &&mut Multiple| (it.value, it.widening) == (term.value, term.widening);
        match self.terms.iter_mut().find(is_alike) {
            Some(same) => same.factor = same.factor.wrapping_add(term.factor),
            None => self.terms.push(term),
        }
    }

    fn add_wrapping(&mut self, sums: Sums<'_>, term: Multiple) -> Option<()> {
        let Multiple { value, widening, factor } = term;
        sums.body.definition(value).filter(|it| it.op == Op::Add && self.wrapping.is_none())?;
        let (bits, mut inner) = (sums.width(value)?, Self { spent: self.spent, ..Self::default() });
        let whole = Multiple { value, widening: Widening::None, factor: 1 };
        inner.add(Sums { bits, ..sums }, whole, false);
        let Self { terms, constant, spent, .. } = inner.sorted();
        let zeros = terms
            .iter()
            .map(|it| it.factor.trailing_zeros() + low_zeros(sums, it.value, None, DEPTH))
            .fold(bits.min(63) - 1, u32::min);
        let low = constant & ((1 << zeros) - 1);
        (self.spent, self.constant) = (spent, self.constant.wrapping_add(low.wrapping_mul(factor)));
        let (ty, constant) = (value.ty, constant - low);
        self.wrapping = Some(Box::new(Wrapping { ty, widening, factor, terms, constant }));
        Some(())
    }
}

/// How many low bits of a value are zero. By induction, `phi` has as many as its other inputs leave.
fn low_zeros(sums: Sums<'_>, value: Operand, phi: Option<ValueId>, depth: u32) -> u32 {
    let Some(source) = sums.body.definition(value).filter(|_| depth > 0) else {
        return value.bits().map_or(0, u64::trailing_zeros);
    };
    let operands = sums.body.operands(source);
    let of = |at: usize| low_zeros(sums, operands[at], phi, depth - 1);
    match source.op {
        Op::Phi if phi == Some(source.id) => 64,
        Op::Phi if operands.len() == 4 => {
            let inputs = sums.body.incoming(source);
            inputs.map(|it| low_zeros(sums, it.0, Some(source.id), depth - 1)).fold(64, u32::min)
        }
        Op::Add | Op::Sub | Op::Or => of(0).min(of(1)),
        Op::And => of(0).max(of(1)),
        Op::Mul => (of(0) + of(1)).min(64),
        Op::Shl => (of(0) + operands[1].bits().map_or(0, |it| it.min(64) as u32)).min(64),
        _ => 0,
    }
}
