//! Gives a loop a pointer of its own for each address that moves by the same bytes in every turn. Every block
//! must be reachable, and each address must be a base and a constant. What it leaves behind may be dead.
//!
//! The pointer starts as the address of the first turn. An access that each turn runs vouches for the flags
//! of its indices there, and any later access for its own, so the two addresses are whole steps apart.

use super::linear::{Multiple, Sums, Widening};
use crate::analysis::{Flow, base_and_offset, pointer_position, scalar_space};
use crate::ir::{BlockId, Body, Builder, Flags, Module, Op, Operand, TypeId, ValueId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Each pointer takes registers all through its loop.
const MOST_POINTERS: usize = 8;
/// How many instructions of one address are taken apart.
const BUDGET: u32 = 16;

/// A loop with one way in and one way back.
#[derive(Clone, Copy)]
struct Loop {
    header: BlockId,
    before: BlockId,
    latch: BlockId,
}

/// What a turn adds to an address.
#[derive(Default)]
struct Stride {
    constant: i64,
    /// A term that the loop does not change.
    variable: Option<Multiple>,
    /// Whether an index is multiplied or has its sign extended, which no addressing mode does.
    saves_work: bool,
    spent: u32,
}

struct Search<'a> {
    sums: Sums<'a>,
    flow: &'a Flow,
    around: Loop,
    stride: Stride,
}

/// Only changes addresses in the spaces that `is_wanted` accepts.
pub fn reduce_strength(module: &mut Module, body: &mut Body, is_wanted: impl Fn(u32) -> bool) {
    if body.block_count() == 1 {
        return;
    }
    let flow = Flow::new(body);
    let mut accesses = Vec::new();
    for &block in flow.order.iter().filter(|&&it| flow.loops_around(it).next().is_some()) {
        for access in body.instructions(block) {
            let Some(position) = pointer_position(access.op) else { continue };
            let pointer = body.operands(access)[position];
            if scalar_space(module, pointer.ty).is_some_and(&is_wanted) {
                accesses.push((access.id, block, position, base_and_offset(module, body, pointer)));
            }
        }
    }
    let (mut pointers, mut counts) = (FxHashMap::default(), FxHashMap::<_, usize>::default());
    for &(_, block, _, (base, _)) in accesses.iter().filter(|_| !flow.irreducible) {
        let Some(around) = loop_of(body, &flow, base) else { continue };
        let count = counts.entry(around.header).or_default();
        if *count < MOST_POINTERS
            && flow.is_in_loop(block, around.header)
            && flow.dominates(block, around.latch)
        {
            pointers.entry(base).or_insert_with(|| {
                let bits = module.types.value_type(base.ty)?.bits();
                let (sums, stride) = (Sums { module, body, bits }, Stride::default());
                let stride = Search { sums, flow: &flow, around, stride }.of_address(base)?;
                *count += 1;
                let builder = &mut Builder::before(module, body, body.terminator(around.before).id);
                Some((new_pointer(builder, &flow, around, base, &stride, bits), around, bits))
            });
        }
    }
    for (access, block, position, (base, offset)) in accesses {
        let Some(&Some((mut pointer, around, bits))) = pointers.get(&base) else { continue };
        if flow.is_in_loop(block, around.header) {
            if offset != 0 {
                let builder = &mut Builder::before(module, body, access);
                let integer = builder.module.types.int(bits);
                let offset = builder.int(integer, offset);
                pointer = builder.gep(TypeId::I8, pointer, &[offset]);
            }
            body.operands_mut(access)[position] = pointer;
        }
    }
}

/// The innermost loop that computes a value.
fn loop_of(body: &Body, flow: &Flow, value: Operand) -> Option<Loop> {
    let header = flow.loops_around(body.definition(value)?.block()?).next()?;
    let &[first, second] = flow.predecessors(header) else { return None };
    let (before, latch) =
        if flow.is_in_loop(first, header) { (second, first) } else { (first, second) };
    // A latch in an inner loop would take the step in each of that one's turns.
    (flow.loops_around(latch).next() == Some(header)).then_some(Loop { header, before, latch })
}

impl Loop {
    fn computes(self, body: &Body, flow: &Flow, value: Operand) -> Option<ValueId> {
        let source = body.definition(value)?;
        flow.is_in_loop(source.block()?, self.header).then_some(source.id)
    }

    fn input(body: &Body, phi: ValueId, from: BlockId) -> Option<Operand> {
        body.incoming(&body[phi]).find(|it| it.1 == from).map(|it| it.0)
    }
}

impl Search<'_> {
    fn varies(&self, value: Operand) -> bool {
        self.around.computes(self.sums.body, self.flow, value).is_some()
    }

    fn spend(&mut self) -> Option<()> {
        self.stride.spent += 1;
        (self.stride.spent <= BUDGET && self.sums.bits <= 64).then_some(())
    }

    fn of_address(mut self, mut address: Operand) -> Option<Stride> {
        while self.varies(address) {
            self.spend()?;
            let (pointer, _, terms) = self.sums.of_gep_at(address)?;
            terms.into_iter().try_for_each(|term| self.add(term, None))?;
            address = pointer;
        }
        self.stride.saves_work.then_some(self.stride)
    }

    /// Adds what a turn adds to a term, which `scale` multiplies.
    fn add(&mut self, term: Multiple, scale: Option<Multiple>) -> Option<()> {
        if !self.varies(term.value) {
            return Some(());
        }
        self.spend()?;
        if let Some(parts) = self.sums.parts(term) {
            return parts.into_iter().try_for_each(|part| self.add(part, scale));
        }
        let (body, source) = (self.sums.body, self.sums.body.definition(term.value)?);
        self.sums.width(term.value)?;
        if source.op == Op::Mul && scale.is_none() && term.widening.passes(source) {
            let &[left, right] = body.operands(source) else { return None };
            let (value, fixed) = if self.varies(left) { (left, right) } else { (right, left) };
            let scale = Multiple { value: fixed, factor: 1, ..term };
            return self
                .add(Multiple { value, ..term }, Some((!self.varies(fixed)).then_some(scale)?));
        }
        if source.op != Op::Phi || source.block() != Some(self.around.header) {
            return None;
        }
        self.stride.saves_work |=
            term.factor != 1 || scale.is_some() || term.widening == Widening::Signed;
        let next = body.definition(Loop::input(body, source.id, self.around.latch)?)?;
        let step = match *body.operands(next) {
            _ if next.op != Op::Add || !term.widening.passes(next) => return None,
            [own, step] | [step, own] if own == term.value && !self.varies(step) => step,
            _ => return None,
        };
        let step = Multiple { value: step, ..term };
        let variable = match (self.sums.constant(step), scale) {
            (Some(bytes), None) => {
                self.stride.constant = self.stride.constant.wrapping_add(bytes);
                return Some(());
            }
            (Some(factor), Some(scale)) => Multiple { factor, ..scale },
            (None, None) => step,
            (None, Some(_)) => return None,
        };
        self.stride.variable.replace(variable).is_none().then_some(())
    }
}

/// The builder is at the end of the block before the loop.
fn new_pointer(
    builder: &mut Builder<'_>,
    flow: &Flow,
    around: Loop,
    base: Operand,
    stride: &Stride,
    bits: u32,
) -> Operand {
    let first = in_first_turn(builder, flow, around, base);
    let integer = builder.module.types.int(bits);
    let mut step = builder.int(integer, stride.constant);
    if let Some(Multiple { value, widening, factor }) = stride.variable {
        let cast = match widening {
            Widening::None => Op::Trunc,
            Widening::Signed => Op::SExt,
            Widening::Unsigned => Op::ZExt,
        };
        let (value, factor) = (builder.cast(cast, value, integer), builder.int(integer, factor));
        let product = builder.binary(Op::Mul, value, factor);
        step = if stride.constant == 0 { product } else { builder.binary(Op::Add, product, step) };
    }
    let phi = builder.body.new_instruction(Op::Phi, base.ty, &[first, around.before.into()]);
    builder.body.prepend(around.header, phi);
    let pointer = builder.body[phi].result();
    builder.move_before(builder.body.terminator(around.latch).id);
    let next = builder.gep(TypeId::I8, pointer, &[step]);
    builder.add_incoming(pointer, next, around.latch);
    pointer
}

/// Repeats the instructions of a value before the loop.
fn in_first_turn(builder: &mut Builder<'_>, flow: &Flow, around: Loop, value: Operand) -> Operand {
    let Some(id) = around.computes(builder.body, flow, value) else { return value };
    let (op, body) = (builder.body[id].op, &*builder.body);
    if op == Op::Phi {
        return Loop::input(body, id, around.before).expect("a `phi` has an input for each edge");
    }
    let mut operands = SmallVec::<[Operand; 3]>::from_slice(body.operands(&body[id]));
    operands.iter_mut().for_each(|it| *it = in_first_turn(builder, flow, around, *it));
    builder.with_flags(Flags::empty()).insert(op, value.ty, &operands)
}
