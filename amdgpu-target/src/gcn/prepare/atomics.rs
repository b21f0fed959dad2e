//! Makes a loop of compare-and-swap for each `atomicrmw` that no instruction may perform.

use super::find_all;
use super::lane_loop::LaneLoop;
use crate::gcn::{Bound, Features, Gcn, Generation, Subtarget, space};
use isel_codegen::Error;
use isel_codegen::analysis::Uses;
use isel_codegen::ir::{Access, Builder, Module, Op, Operand, ValueId};
use isel_runtime::{AtomicOrdering, CondCode, Opcode as O, ValueType};

/// What decides whether an instruction may perform an `atomicrmw`.
struct Update {
    operation: O,
    ty: ValueType,
    space: u32,
    /// Whether it must be atomic for the host too, which only some operations are over PCIe.
    reaches_host: bool,
    /// Whether the function accepts flushed denormals, and has no fine-grained memory.
    is_unsafe: bool,
    is_read: bool,
}

impl Update {
    fn has_instruction(&self, subtarget: &Subtarget) -> bool {
        let is_shared = self.space == space::LOCAL;
        match self.operation {
            O::ATOMIC_LOAD_MIN | O::ATOMIC_LOAD_MAX | O::ATOMIC_LOAD_UMIN | O::ATOMIC_LOAD_UMAX => {
                is_shared || !self.reaches_host
            }
            O::ATOMIC_LOAD_NAND | O::ATOMIC_LOAD_FSUB => false,
            O::ATOMIC_LOAD_FADD if is_shared && self.ty == ValueType::F32 => {
                subtarget.generation >= Generation::Gfx8
            }
            O::ATOMIC_LOAD_FADD | O::ATOMIC_LOAD_FMIN | O::ATOMIC_LOAD_FMAX => {
                let has = |features: Option<Features>| features.is_some_and(|it| subtarget.has(it));
                let is_always_right = self.operation == O::ATOMIC_LOAD_FADD
                    && (subtarget.has(Features::GFX940_INSTS) || self.ty.is_vector());
                let is_allowed = self.is_unsafe && !self.reaches_host;
                has(self.float_feature()) && (is_shared || is_always_right || is_allowed)
                    || has(self.unread_feature()) && is_allowed
            }
            _ => true,
        }
    }

    /// The feature with the instruction for an update of floats.
    fn float_feature(&self) -> Option<Features> {
        let (adds, halves) = (self.operation == O::ATOMIC_LOAD_FADD, self.ty.is_vector());
        Some(match (self.space, self.ty) {
            _ if halves && (!adds || self.ty.element_bits() != 16 || self.ty.lanes() != 2) => {
                return None;
            }
            (space::LOCAL, _) if halves => Features::DS_ATOMIC_PK_ADD_16,
            (space::FLAT, _) if halves => Features::FLAT_ATOMIC_PK_ADD_16,
            (_, ValueType::V2F16) => Features::ATOMIC_PK_ADD_F16,
            _ if halves => Features::GLOBAL_ATOMIC_PK_ADD_BF16,
            (_, ValueType::F64) if adds => Features::ATOMIC_FADD_F64,
            (space::FLAT, _) if adds => Features::FLAT_ATOMIC_FADD_F32,
            _ if adds => Features::ATOMIC_FADD_RTN,
            (space::LOCAL, _) => Features::empty(),
            (space::FLAT, ValueType::F32) => Features::FLAT_ATOMIC_FMIN_FMAX_F32,
            (space::FLAT, _) => Features::FLAT_ATOMIC_FMIN_FMAX_F64,
            (_, ValueType::F32) => Features::ATOMIC_FMIN_FMAX_F32,
            _ => Features::ATOMIC_FMIN_FMAX_F64,
        })
    }

    /// The feature with a sum in global memory that gives no result.
    fn unread_feature(&self) -> Option<Features> {
        let applies =
            self.operation == O::ATOMIC_LOAD_FADD && self.space == space::GLOBAL && !self.is_read;
        match self.ty {
            ValueType::F32 if applies => Some(Features::ATOMIC_FADD_NO_RTN),
            ValueType::V2F16 if applies => Some(Features::ATOMIC_PK_ADD_F16_NO_RTN),
            _ => None,
        }
    }
}

pub(super) fn run(target: &mut Bound<Gcn>, module: &mut Module) -> Result<(), Error> {
    for (id, mut updates) in find_all(module, |_, it| matches!(it.op, Op::ReadModifyWrite(..))) {
        let function = module.global(id).as_definition().expect("it has instructions");
        // Selection reports a CPU or a feature that is unknown.
        let Ok(subtarget) = target.0.subtarget_of(function) else { continue };
        let (body, uses) = (&function.body, Uses::new(&function.body));
        let describe = |value: ValueId| {
            let Op::ReadModifyWrite(operation, access) = body[value].op else { return None };
            let space = module.types.address_space(body.operands(&body[value])[0].ty)?;
            let update = Update {
                operation,
                ty: module.types.value_type(body[value].ty)?,
                space,
                reaches_host: matches!(
                    module.scopes()[usize::from(access.scope.0)].as_str(),
                    "" | "one-as"
                ),
                is_unsafe: function.signature.attributes.text("amdgpu-unsafe-fp-atomics")
                    == Some("true"),
                is_read: uses.is_used(value),
            };
            let can_swap = matches!(update.ty.bits(), 32 | 64)
                && matches!(space, space::FLAT | space::GLOBAL | space::LOCAL);
            can_swap.then_some(update)
        };
        updates.retain(|&value| describe(value).is_some_and(|it| !it.has_instruction(&subtarget)));
        // From the last to the first, each split moves only the instructions up to the next loop.
        module.edit_body(id, |module, body| {
            for value in updates.into_iter().rev() {
                expand(&mut Builder::before(module, body, value), &subtarget, value);
            }
        });
    }
    Ok(())
}

fn expand(builder: &mut Builder<'_>, subtarget: &Subtarget, update: ValueId) {
    let instruction = builder.body[update].clone();
    let (Op::ReadModifyWrite(operation, access), &[address, operand]) =
        (instruction.op, builder.body.operands(&instruction))
    else {
        unreachable!("the verifier has checked the `atomicrmw`")
    };
    let size = builder.module.types.size(operand.ty) as u32;
    let (bits, align) = (builder.module.types.int(8 * size), access.align.unwrap_or(size));
    let first = builder.load(bits, address, Access::aligned(align));

    let lanes = LaneLoop::open(builder, subtarget, update);
    let expected = builder.phi(bits);
    builder.add_incoming(expected, first, lanes.preheader);
    let old = builder.cast(Op::Bitcast, expected, operand.ty);
    let new = compute(builder, operation, old, operand);
    let new = builder.cast(Op::Bitcast, new, bits);
    let failure_ordering = match access.ordering {
        AtomicOrdering::Release => AtomicOrdering::Monotonic,
        AtomicOrdering::AcquireRelease => AtomicOrdering::Acquire,
        ordering => ordering,
    };
    let access = Access { align: Some(align), failure_ordering, ..access };
    let outcome = builder.compare_exchange(address, expected, new, access);
    let (seen, swapped) = (builder.extract_value(outcome, 0), builder.extract_value(outcome, 1));
    builder.add_incoming(expected, seen, lanes.header);
    let result = builder.cast(Op::Bitcast, seen, operand.ty);
    lanes.close(builder, swapped, result);
}

/// The value that an update leaves in memory.
fn compute(builder: &mut Builder<'_>, operation: O, old: Operand, operand: Operand) -> Operand {
    let keeps_old = match operation {
        O::ATOMIC_LOAD_FADD => return builder.binary(Op::FAdd, old, operand),
        O::ATOMIC_LOAD_FSUB => return builder.binary(Op::FSub, old, operand),
        O::ATOMIC_LOAD_FMIN | O::ATOMIC_LOAD_FMAX => {
            let name = if operation == O::ATOMIC_LOAD_FMIN { "minnum" } else { "maxnum" };
            let ty = builder.module.types.value_type(old.ty).expect("it is a float");
            return builder.call_intrinsic(&format!("llvm.{name}.{ty}"), old.ty, &[old, operand]);
        }
        O::ATOMIC_LOAD_NAND => {
            let (both, ones) = (builder.binary(Op::And, old, operand), builder.int(old.ty, -1));
            return builder.binary(Op::Xor, both, ones);
        }
        O::ATOMIC_LOAD_MIN => CondCode::LT,
        O::ATOMIC_LOAD_MAX => CondCode::GT,
        O::ATOMIC_LOAD_UMIN => CondCode::ULT,
        _ => CondCode::UGT,
    };
    let keeps_old = builder.compare(keeps_old, old, operand);
    builder.select(keeps_old, old, operand)
}
