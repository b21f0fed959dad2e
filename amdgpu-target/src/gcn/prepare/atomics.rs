//! Finds the atomic updates that no instruction may or need perform, and has them made by other means.

use super::{atomic_loops, find_all};
use crate::gcn::{Bound, Features, Gcn, Generation, Subtarget, space};
use isel_codegen::analysis::Uses;
use isel_codegen::ir::{Access, Body, Builder, Instruction, Module, Op, Operand, ValueId};
use isel_runtime::{AtomicOrdering, Opcode as O, ValueType};

/// The metadata of an access that stays on its device, and of one to memory that the host does not share meanwhile.
const DEVICE_MEMORY: &str = "amdgpu.no.remote.memory";
pub(super) const COARSE_GRAINED: &str = "amdgpu.no.fine.grained.memory";

/// What decides whether an instruction may perform an `atomicrmw`.
struct Update {
    operation: O,
    ty: ValueType,
    space: u32,
    /// Whether it must be atomic for the host too, which only some operations are over PCIe.
    reaches_host: bool,
    /// Whether llc has prepared the module. It takes more operations than PCIe has to reach the host.
    is_prepared: bool,
    /// Whether the function accepts flushed denormals, and has no fine-grained memory.
    is_unsafe: bool,
    is_read: bool,
}

impl Update {
    fn has_instruction(&self, subtarget: &Subtarget) -> bool {
        let is_shared = self.space == space::LOCAL;
        match self.operation {
            O::ATOMIC_LOAD_ADD | O::ATOMIC_SWAP => true,
            _ if self.reaches_host && !is_shared && !self.is_prepared => false,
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
            (space::BUFFER_FAT, _) if halves => Features::BUFFER_ATOMIC_PK_ADD_BF16,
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
        let applies = self.operation == O::ATOMIC_LOAD_FADD
            && matches!(self.space, space::GLOBAL | space::BUFFER_FAT)
            && !self.is_read;
        match self.ty {
            ValueType::F32 if applies => Some(Features::ATOMIC_FADD_NO_RTN),
            ValueType::V2F16 if applies => Some(Features::ATOMIC_PK_ADD_F16_NO_RTN),
            _ => None,
        }
    }
}

/// Whether an update changes nothing, and releases nothing. A load in its scope reads the cache that would perform it.
fn only_reads(operation: O, value: Operand, ty: ValueType, access: Access) -> bool {
    let neutral = match operation {
        O::ATOMIC_LOAD_ADD | O::ATOMIC_LOAD_SUB | O::ATOMIC_LOAD_OR | O::ATOMIC_LOAD_XOR => 0,
        O::ATOMIC_LOAD_AND => u64::MAX >> (64 - ty.bits()),
        _ => return false,
    };
    value.bits() == Some(neutral)
        && !access.volatile
        && matches!(access.ordering, AtomicOrdering::Monotonic | AtomicOrdering::Acquire)
}

fn as_load(builder: &mut Builder<'_>, _: &Subtarget, at: ValueId) {
    let access = builder.body[at].op.access().expect("it accesses memory");
    let address = builder.body.operands(&builder.body[at])[0];
    let size = builder.module.types.size(builder.body[at].ty) as u32;
    builder.body[at].op = Op::Load(Access { align: access.align.or(Some(size)), ..access });
    builder.body.set_operands(at, &[address]);
}

type Expansion = fn(&mut Builder<'_>, &Subtarget, ValueId);

pub(super) fn run(target: &Bound<Gcn>, module: &mut Module) {
    let is_update = |_: &Body, it: &Instruction| {
        matches!(it.op, Op::ReadModifyWrite(..) | Op::CompareExchange(_))
    };
    for (id, updates) in find_all(module, is_update) {
        let function = module.global(id).as_definition().expect("it has instructions");
        // Selection reports a CPU or a feature that is unknown.
        let Ok(subtarget) = target.0.subtarget_of(function) else { continue };
        let (body, uses) = (&function.body, Uses::new(&function.body));
        let expansion = |value: ValueId| -> Option<Expansion> {
            let (operands, access) = (body.operands(&body[value]), body[value].op.access()?);
            let space = module.types.address_space(operands[0].ty)?;
            let ty = module.types.value_type(operands[1].ty)?;
            if space == space::PRIVATE {
                return Some(atomic_loops::without_other_lanes);
            }
            let is_aligned = access.align.is_none_or(|align| align >= ty.bytes());
            let can_swap = matches!(ty.bits(), 8 | 16 | 32 | 64)
                && matches!(space, space::FLAT | space::GLOBAL | space::LOCAL | space::BUFFER_FAT);
            let is_narrow = ty.bits() < 32;
            if !can_swap || is_narrow && !is_aligned {
                return None;
            }
            let Op::ReadModifyWrite(operation, _) = body[value].op else {
                return is_narrow.then_some(atomic_loops::narrow_exchange);
            };
            if only_reads(operation, operands[1], ty, access)
                && is_aligned
                && space != space::BUFFER_FAT
            {
                return Some(as_load);
            }
            let is_stated = |name| module.attachment(body[value].attachments, name).is_some();
            let update = Update {
                operation,
                ty,
                space,
                reaches_host: matches!(
                    module.scopes()[usize::from(access.scope.0)].as_str(),
                    "" | "one-as"
                ) && !(is_stated(DEVICE_MEMORY) || is_stated(COARSE_GRAINED)),
                is_prepared: target.0.is_prepared,
                is_unsafe: function.signature.attributes.text("amdgpu-unsafe-fp-atomics")
                    == Some("true"),
                is_read: uses.is_used(value),
            };
            (is_narrow || !update.has_instruction(&subtarget)).then_some(atomic_loops::update)
        };
        let work: Vec<_> =
            updates.into_iter().filter_map(|it| Some((it, expansion(it)?))).collect();
        // From the last to the first, each split moves only the instructions up to the next loop.
        module.edit_body(id, |module, body| {
            for (value, expand) in work.into_iter().rev() {
                expand(&mut Builder::before(module, body, value), &subtarget, value);
            }
        });
    }
}
