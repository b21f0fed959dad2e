//! Combines the values of a wave's active lanes in a loop over those lanes. All lanes take the same way through it.

use isel_codegen::ir::{Builder, Op, Operand, TypeId, ValueId};
use isel_runtime::{CondCode, ValueType};

/// How a reduction takes in one more lane.
#[derive(Clone, Copy)]
pub(super) enum Step {
    Instruction(Op),
    Intrinsic(&'static str),
}

impl Step {
    /// The step of `wave.reduce.NAME`.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "add" => Self::Instruction(Op::Add),
            "sub" => Self::Instruction(Op::Sub),
            "and" => Self::Instruction(Op::And),
            "or" => Self::Instruction(Op::Or),
            "xor" => Self::Instruction(Op::Xor),
            "fadd" => Self::Instruction(Op::FAdd),
            "fsub" => Self::Instruction(Op::FSub),
            "min" => Self::Intrinsic("llvm.smin"),
            "max" => Self::Intrinsic("llvm.smax"),
            "umin" => Self::Intrinsic("llvm.umin"),
            "umax" => Self::Intrinsic("llvm.umax"),
            "fmin" => Self::Intrinsic("llvm.minnum"),
            "fmax" => Self::Intrinsic("llvm.maxnum"),
            _ => return None,
        })
    }

    /// The bits that a reduction of this type starts from, if it takes that type.
    fn start(self, ty: ValueType) -> Option<u64> {
        let (ones, sign) = (ty.mask(), ty.mask() ^ ty.mask() >> 1);
        let (on_floats, bits) = match self {
            Self::Instruction(Op::And) | Self::Intrinsic("llvm.umin") => (false, ones),
            Self::Intrinsic("llvm.smin") => (false, ones ^ sign),
            Self::Intrinsic("llvm.smax") => (false, sign),
            Self::Instruction(Op::FAdd) => (true, sign),
            Self::Instruction(Op::FSub) => (true, 0),
            // These bits are a quiet NaN.
            Self::Intrinsic("llvm.minnum" | "llvm.maxnum") => (true, ones ^ sign),
            _ => (false, 0),
        };
        (ty.is_float() == on_floats && !ty.is_vector() && matches!(ty.bits(), 32 | 64))
            .then_some(bits)
    }
}

/// Builds the loop before `call`, and gives its result.
pub(super) fn build(
    builder: &mut Builder<'_>,
    call: ValueId,
    step: Step,
    value: Operand,
) -> Option<Operand> {
    let (ty, types) = (value.ty, &builder.module.types);
    let start = step.start(types.value_type(ty).filter(|_| types.address_space(ty).is_none())?)?;
    let (mask, yes) = (TypeId::I64, Operand::from_bits(TypeId::I1, 1));
    let active = builder.call_overloaded("llvm.amdgcn.ballot", &[mask], mask, &[yes]);
    let preheader = builder.current_block();
    let header = builder.body.split_block(call);
    let exit = builder.body.split_block(call);
    builder.body.remove(builder.body.terminator(header).id);
    builder.switch_to(header);

    let (left, sum) = (builder.phi(mask), builder.phi(ty));
    let lane = builder.call_overloaded("llvm.cttz", &[mask], mask, &[left, yes]);
    let lane = builder.cast(Op::Trunc, lane, TypeId::I32);
    let term = builder.call_overloaded("llvm.amdgcn.readlane", &[ty], ty, &[value, lane]);
    let next = match step {
        Step::Instruction(op) => builder.binary(op, sum, term),
        Step::Intrinsic(name) => builder.call_overloaded(name, &[ty], ty, &[sum, term]),
    };
    let below = builder.binary(Op::Sub, left, Operand::from_bits(mask, 1));
    let rest = builder.binary(Op::And, left, below);
    for (phi, first, later) in [(left, active, rest), (sum, Operand::from_bits(ty, start), next)] {
        builder.add_incoming(phi, first, preheader);
        builder.add_incoming(phi, later, header);
    }
    let goes_on = builder.compare(CondCode::NE, rest, Operand::zero(mask));
    builder.branch(goes_on, header, exit);
    Some(next)
}
