//! The atomic accesses that came after LLVM 19.

use crate::ir::{Access, Builder, GlobalId, Module, Op, Operand, TypeId, ValueId};
use crate::{Error, ErrorKind};
use isel_runtime::{AtomicOrdering, CondCode, Opcode};

/// An operation of `atomicrmw` that LLVM 19 lacks.
#[derive(Clone, Copy)]
pub(in crate::llvm) enum NewerUpdate {
    SubtractIfAtLeast,
    SubtractToZero,
    Minimum,
    Maximum,
}

impl NewerUpdate {
    pub fn named(word: &str) -> Option<Self> {
        Some(match word {
            "usub_cond" => Self::SubtractIfAtLeast,
            "usub_sat" => Self::SubtractToZero,
            "fminimum" => Self::Minimum,
            "fmaximum" => Self::Maximum,
            _ => return None,
        })
    }

    /// An operation on the same types, which the instruction has until its loop is made.
    pub fn stand_in(self) -> Opcode {
        match self {
            Self::SubtractIfAtLeast | Self::SubtractToZero => Opcode::ATOMIC_LOAD_SUB,
            Self::Minimum | Self::Maximum => Opcode::ATOMIC_LOAD_FMIN,
        }
    }

    /// The value that it leaves in memory.
    fn compute(self, builder: &mut Builder<'_>, old: Operand, operand: Operand) -> Operand {
        let name = match self {
            Self::SubtractIfAtLeast => {
                let fits = builder.compare(CondCode::UGE, old, operand);
                let difference = builder.binary(Op::Sub, old, operand);
                return builder.select(fits, difference, old);
            }
            Self::SubtractToZero => "llvm.usub.sat",
            Self::Minimum => "llvm.minimum",
            Self::Maximum => "llvm.maximum",
        };
        builder.call_overloaded(name, &[old.ty], old.ty, &[old, operand])
    }
}

/// The integer type as wide as a scalar or a vector of numbers, if there is one.
fn bits_of(module: &mut Module, ty: TypeId) -> Option<TypeId> {
    let bits = module.types.value_type(ty)?.bits();
    (bits <= crate::nodes::WIDEST_INTEGER && module.types.address_space(ty).is_none())
        .then(|| module.types.int(bits))
}

/// Makes each update a loop of `cmpxchg`. The module is valid.
pub(super) fn make_loops(
    module: &mut Module,
    updates: Vec<(GlobalId, ValueId, NewerUpdate)>,
) -> Result<(), Error> {
    // From the last to the first, each split moves only the instructions up to the next loop.
    updates.into_iter().rev().try_for_each(|(function, value, update)| {
        module.edit_body(function, |module, body| {
            let too_wide =
                Error::of(ErrorKind::Unsupported, "this is too wide to update atomically");
            let bits = bits_of(module, body[value].ty)
                .ok_or_else(|| too_wide.at(module, body[value].location))?;
            make_loop(&mut Builder::before(module, body, value), value, update, bits);
            Ok(())
        })
    })
}

fn make_loop(builder: &mut Builder<'_>, value: ValueId, update: NewerUpdate, bits: TypeId) {
    let instruction = builder.body[value].clone();
    let (Some(access), &[address, operand]) =
        (instruction.op.access(), builder.body.operands(&instruction))
    else {
        unreachable!("the verifier has checked the `atomicrmw`")
    };
    let align =
        Some(access.align.unwrap_or(builder.module.types.size(bits).next_power_of_two() as u32));
    let guess = Access { align, ordering: AtomicOrdering::Monotonic, ..access };
    let (first, preheader) = (builder.load(bits, address, guess), builder.current_block());

    let header = builder.body.split_block(value);
    let exit = builder.body.split_block(value);
    builder.body.remove(builder.body.terminator(header).id);
    builder.switch_to(header);
    let expected = builder.phi(bits);
    let old = builder.cast(Op::Bitcast, expected, operand.ty);
    let new = update.compute(builder, old, operand);
    let new = builder.cast(Op::Bitcast, new, bits);
    let failure_ordering = match access.ordering {
        AtomicOrdering::Release => AtomicOrdering::Monotonic,
        AtomicOrdering::AcquireRelease => AtomicOrdering::Acquire,
        ordering => ordering,
    };
    let outcome = builder.compare_exchange(
        address,
        expected,
        new,
        Access { align, failure_ordering, ..access },
    );
    let (seen, swapped) = (builder.extract_value(outcome, 0), builder.extract_value(outcome, 1));
    builder.add_incoming(expected, first, preheader);
    builder.add_incoming(expected, seen, header);
    builder.branch(swapped, exit, header);
    become_cast(builder, value, seen);
}

/// Turns an instruction into a `bitcast`, which keeps its name and its users.
fn become_cast(builder: &mut Builder<'_>, value: ValueId, bits: Operand) {
    (builder.body[value].op, builder.body[value].attachments) = (Op::Bitcast, builder.attachments);
    builder.body.set_operands(value, &[bits]);
}

/// Has atomic loads and stores of vectors move their bits as one integer.
pub(super) fn move_vectors_as_integers(module: &mut Module) {
    for id in module.definitions() {
        module.edit_body(id, |module, body| {
            let is_atomic = |op| matches!(op, Op::Load(it) | Op::Store(it) if it.ordering != AtomicOrdering::NotAtomic);
            let accesses: Vec<_> = body.all_instructions().filter(|it| is_atomic(it.op)).map(|it| it.id).collect();
            for value in accesses {
                let (is_load, first) = (matches!(body[value].op, Op::Load(_)), body.operands(&body[value])[0]);
                let ty = if is_load { body[value].ty } else { first.ty };
                let is_vector = module.types.element(ty) != ty;
                let Some(bits) = is_vector.then(|| bits_of(module, ty)).flatten() else { continue };
                let builder = &mut Builder::before(module, body, value);
                if is_load {
                    let loaded = builder.insert(builder.body[value].op, bits, &[first]);
                    become_cast(builder, value, loaded);
                } else {
                    builder.body.operands_mut(value)[0] = builder.cast(Op::Bitcast, first, bits);
                }
            }
        });
    }
}
