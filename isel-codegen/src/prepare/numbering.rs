//! Removes what is computed or loaded twice: value numbering over the dominator tree. Every block must be
//! reachable.

use super::Replacements;
use crate::analysis::{AddressSpaces, Effect, Effects, Flow};
use crate::ir::{BlockId, Body, Instruction, Module, Op, Operand, TypeId, ValueId};
use hashbrown::hash_table::{Entry, HashTable};
use index_vec::index_vec;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;

/// How many dominators up an address may move.
const SHARING_DEPTH: usize = 4;

/// What memory is known to hold.
#[derive(Clone, Copy)]
struct Contents {
    value: Operand,
    block: BlockId,
    /// Each write starts a generation, and so does a block with several ways in.
    generation: u32,
}

/// Also removes each `phi` that has only one value.
pub fn number_values(
    module: &Module,
    body: &mut Body,
    effects: &Effects,
    spaces: &dyn AddressSpaces,
) {
    let flow = Flow::new(body);
    let mut computed = HashTable::<ValueId>::with_capacity(body.value_count());
    let mut memory = FxHashMap::<(Operand, TypeId), Contents>::default();
    let (mut replacements, mut latest) = (Replacements::default(), 0);
    let (mut at_end, mut code) = (index_vec![0; body.block_count()], Vec::new());
    for block in flow.dominator_order() {
        latest += 1;
        let mut generation =
            if let &[only] = flow.predecessors(block) { at_end[only] } else { latest };
        code.extend(body.instructions(block).map(|it| it.id));
        for id in code.drain(..) {
            replacements.update(body, id);
            let (instruction, operands) = (&body[id], body.operands(&body[id]));
            let earlier = match (effects.of(body, instruction), instruction.op) {
                (_, Op::Phi) => only_value(body, &flow, instruction),
                (Effect::None, _) | (_, Op::UDiv | Op::URem | Op::SDiv | Op::SRem) => {
                    let is_same = |&other: &ValueId| {
                        key(body, other) == key(body, id)
                            && promises_no_more(module, body, other, id)
                    };
                    let hash = |&it: &ValueId| FxBuildHasher.hash_one(key(body, it));
                    match computed.entry(hash(&id), is_same, hash) {
                        Entry::Occupied(mut entry) => {
                            let place = shared_place(body, &flow, *entry.get(), id);
                            if let Some(place) = place {
                                body.remove(*entry.get());
                                body.insert_before(body.terminator(place).id, *entry.get());
                            }
                            let first = &body[*entry.get()];
                            let usable = first.block().is_some_and(|it| flow.is_at_hand(it, block));
                            *entry.get_mut() = if usable { first.id } else { id };
                            usable.then(|| first.result())
                        }
                        Entry::Vacant(entry) => {
                            entry.insert(id);
                            None
                        }
                    }
                }
                (Effect::Reads, Op::Load(_)) => {
                    let space = module.types.address_space(operands[0].ty).unwrap_or(0);
                    let own = Contents { value: instruction.result(), block, generation };
                    let known = memory.entry((operands[0], instruction.ty)).or_insert(own);
                    let is_fresh = known.generation == generation || spaces.is_constant(space);
                    let load =
                        body.definition(known.value).filter(|it| matches!(it.op, Op::Load(_)));
                    let is_as_good =
                        load.is_none_or(|it| promises_no_more(module, body, it.id, id));
                    if !(is_fresh && is_as_good && flow.is_at_hand(known.block, block)) {
                        *known = own;
                    }
                    Some(known.value).filter(|&it| it != own.value)
                }
                (effect @ (Effect::Writes | Effect::Any), op) if !op.is_terminator() => {
                    latest += 1;
                    generation = latest;
                    if let (Effect::Writes, &[value, pointer]) = (effect, operands) {
                        memory.insert((pointer, value.ty), Contents { value, block, generation });
                    }
                    None
                }
                _ => None,
            };
            let Some(earlier) = earlier else { continue };
            if let Some(first) = earlier.value().filter(|&it| key(body, it).0 == key(body, id).0) {
                let flags = body[id].flags;
                body[first].flags &= flags;
            }
            replacements.replace(body, id, earlier);
        }
        at_end[block] = generation;
    }
    replacements.apply(body);
}

/// The block to move `first` to, if it is part of an address that two blocks compute, of which neither dominates the
/// other. Guarded loads often share one. Only a signed index costs enough to be worth its registers.
fn shared_place(body: &Body, flow: &Flow, first: ValueId, second: ValueId) -> Option<BlockId> {
    let has_signed_index = |it: &Instruction| {
        let index = || body.definition(*body.operands(it).last()?);
        matches!(it.op, Op::Gep(_)) && index().is_some_and(|it| it.op == Op::SExt)
    };
    let address = match body[second].op {
        Op::SExt => body.following(second).next()?,
        _ => &body[second],
    };
    let (home, block) =
        (body[first].block()?, has_signed_index(address).then(|| address.block())??);
    let dominators = std::iter::successors(Some(home), |&it| Some(flow.immediate_dominator(it)));
    let place = dominators.take(SHARING_DEPTH).find(|&it| flow.dominates(it, block))?;
    let loop_of = |block| flow.loops_around(block).next();
    (place != home && [home, block].iter().all(|&it| loop_of(it) == loop_of(place)))
        .then_some(place)
}

/// What two instructions have in common if they compute the same. A call's callee is an operand.
fn key(body: &Body, id: ValueId) -> (Option<Op>, TypeId, &[Operand]) {
    let instruction = &body[id];
    let op = Some(instruction.op).filter(|it| !matches!(it, Op::Call(_)));
    (op, instruction.ty, body.operands(instruction))
}

/// Whether `first` states nothing that `second` does not, which could make its result poison or rougher.
fn promises_no_more(module: &Module, body: &Body, first: ValueId, second: ValueId) -> bool {
    let stated = |id: ValueId| match body[id].op {
        Op::Call(site) => body.call_site(site).signature.result.as_slice(),
        _ => &[],
    };
    let is_shared = |name| {
        let own = module.attached(body[first].attachments, name);
        own.is_none() || own == module.attached(body[second].attachments, name)
    };
    stated(first).iter().all(|it| stated(second).contains(it))
        && (body[first].attachments.is_empty()
            || ["range", "nonnull", "align", "fpmath"].into_iter().all(is_shared))
}

/// The value of a `phi` whose inputs are that or the `phi` itself. One that leaves a loop stays.
fn only_value(body: &Body, flow: &Flow, phi: &Instruction) -> Option<Operand> {
    let mut inputs = body.incoming(phi).map(|it| it.0).filter(|&it| it != phi.result());
    let (first, block) = (inputs.next()?, phi.block()?);
    let home = body.definition(first).and_then(Instruction::block);
    let innermost = home.and_then(|it| flow.loops_around(it).next());
    (inputs.all(|it| it == first) && innermost.is_none_or(|it| flow.is_in_loop(block, it)))
        .then_some(first)
}
