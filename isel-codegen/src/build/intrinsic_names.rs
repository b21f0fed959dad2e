//! Tells what an intrinsic is by its name.

use super::vector_intrinsics::Vector;
use crate::analysis::Effect;
use crate::ir::{Body, GlobalId, Instruction, Module, Op, is_type_suffix, stem};
use index_vec::{IndexVec, index_vec};
use isel_runtime::{CondCode, Description, NodeDesc, NodeProperties, Opcode};

/// What a call of an intrinsic becomes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Intrinsic {
    /// A generic node of this many operands, all of the result's type.
    Plain(Opcode, usize),
    /// A generic node of one operand, or another if the flag after it is set.
    Flagged(Opcode, Opcode),
    /// A generic node of two operands that also tells whether it overflowed.
    Overflowing(Opcode),
    /// A generic node with a chain.
    Effect(Opcode),
    /// A node that takes a float and an integer.
    Scaling(Opcode),
    /// A conversion to an integer that stops at the limits.
    Saturating(Opcode),

    /// A node from one kind of number to another.
    Conversion(Opcode),
    /// -1, 0 or 1, by whether the first operand is less.
    Order(Opcode),
    /// A comparison of floats.
    Compare(CondCode),
    /// A node of two fixed-point numbers and their scale.
    Fixed {
        opcode: Opcode,
        signed: bool,
    },
    Vector(Vector),
    /// `ptrmask`.
    Mask,
    /// From the bits of an `f16` to a float, and back.
    FromHalf,
    ToHalf,
    MultiplyAdd,
    Frexp,
    IsClass,
    /// `memcpy`, or `memmove` if the two may overlap.
    Copy {
        overlaps: bool,
    },
    Fill,
    /// Another generic intrinsic, under the function's floating-point environment.
    Constrained,
    /// Its operand, hidden from all simplifications.
    Fence,
    /// The constant 0.
    Zero,
    /// Its first operand.
    Identity,
    /// Nothing: it only informs the optimizer.
    Hint,
    /// Nothing, not even where it stands: it only informs the debugger.
    Debug,
    Target(Opcode),
    Unknown,
}

pub(super) fn generic(name: &str) -> Option<Intrinsic> {
    use Intrinsic::{Conversion, Effect, Flagged, Overflowing, Plain, Saturating, Scaling};
    let fixed = |opcode| Intrinsic::Fixed { opcode, signed: name.starts_with('s') };
    Some(match name {
        "fabs" => Plain(Opcode::FABS, 1),
        "sqrt" => Plain(Opcode::FSQRT, 1),
        "sin" => Plain(Opcode::FSIN, 1),
        "cos" => Plain(Opcode::FCOS, 1),
        "exp" => Plain(Opcode::FEXP, 1),
        "exp2" => Plain(Opcode::FEXP2, 1),
        "exp10" => Plain(Opcode::FEXP10, 1),
        "log" => Plain(Opcode::FLOG, 1),
        "log2" => Plain(Opcode::FLOG2, 1),
        "log10" => Plain(Opcode::FLOG10, 1),
        "ceil" => Plain(Opcode::FCEIL, 1),
        "floor" => Plain(Opcode::FFLOOR, 1),
        "trunc" => Plain(Opcode::FTRUNC, 1),
        "rint" => Plain(Opcode::FRINT, 1),
        "nearbyint" => Plain(Opcode::FNEARBYINT, 1),
        "round" => Plain(Opcode::FROUND, 1),
        "roundeven" => Plain(Opcode::FROUNDEVEN, 1),
        "canonicalize" => Plain(Opcode::FCANONICALIZE, 1),
        "bswap" => Plain(Opcode::BSWAP, 1),
        "bitreverse" => Plain(Opcode::BITREVERSE, 1),
        "ctpop" => Plain(Opcode::CTPOP, 1),
        "pow" => Plain(Opcode::FPOW, 2),
        "copysign" => Plain(Opcode::FCOPYSIGN, 2),
        "minnum" => Plain(Opcode::FMINNUM, 2),
        "maxnum" => Plain(Opcode::FMAXNUM, 2),
        "minimum" => Plain(Opcode::FMINIMUM, 2),
        "maximum" => Plain(Opcode::FMAXIMUM, 2),
        "smin" => Plain(Opcode::SMIN, 2),
        "smax" => Plain(Opcode::SMAX, 2),
        "umin" => Plain(Opcode::UMIN, 2),
        "umax" => Plain(Opcode::UMAX, 2),
        "sadd.sat" => Plain(Opcode::SADDSAT, 2),
        "uadd.sat" => Plain(Opcode::UADDSAT, 2),
        "ssub.sat" => Plain(Opcode::SSUBSAT, 2),
        "usub.sat" => Plain(Opcode::USUBSAT, 2),
        "sshl.sat" => Plain(Opcode::SSHLSAT, 2),
        "ushl.sat" => Plain(Opcode::USHLSAT, 2),
        "ptrmask" => Intrinsic::Mask,
        "fma" => Plain(Opcode::FMA, 3),
        "fshl" => Plain(Opcode::FSHL, 3),
        "fshr" => Plain(Opcode::FSHR, 3),
        "abs" => Flagged(Opcode::ABS, Opcode::ABS),
        "ctlz" => Flagged(Opcode::CTLZ, Opcode::CTLZ_ZERO_UNDEF),
        "cttz" => Flagged(Opcode::CTTZ, Opcode::CTTZ_ZERO_UNDEF),
        "sadd.with.overflow" => Overflowing(Opcode::SADDO),
        "uadd.with.overflow" => Overflowing(Opcode::UADDO),
        "ssub.with.overflow" => Overflowing(Opcode::SSUBO),
        "usub.with.overflow" => Overflowing(Opcode::USUBO),
        "smul.with.overflow" => Overflowing(Opcode::SMULO),
        "umul.with.overflow" => Overflowing(Opcode::UMULO),
        "ldexp" => Scaling(Opcode::FLDEXP),
        "powi" => Scaling(Opcode::FPOWI),
        "trap" | "ubsantrap" => Effect(Opcode::TRAP),
        "debugtrap" => Effect(Opcode::DEBUGTRAP),
        "readcyclecounter" => Effect(Opcode::READCYCLECOUNTER),
        "readsteadycounter" => Effect(Opcode::READSTEADYCOUNTER),
        "stacksave" => Effect(Opcode::STACKSAVE),
        "stackrestore" => Effect(Opcode::STACKRESTORE),
        "fptosi.sat" => Saturating(Opcode::FP_TO_SINT_SAT),
        "fptoui.sat" => Saturating(Opcode::FP_TO_UINT_SAT),
        "lround" | "llround" => Conversion(Opcode::LROUND),
        "lrint" | "llrint" => Conversion(Opcode::LRINT),
        "scmp" => Intrinsic::Order(Opcode::SCMP),
        "ucmp" => Intrinsic::Order(Opcode::UCMP),
        "smul.fix" => fixed(Opcode::SMULFIX),
        "umul.fix" => fixed(Opcode::UMULFIX),
        "sdiv.fix" => fixed(Opcode::SDIVFIX),
        "udiv.fix" => fixed(Opcode::UDIVFIX),
        "smul.fix.sat" => fixed(Opcode::SMULFIXSAT),
        "umul.fix.sat" => fixed(Opcode::UMULFIXSAT),
        "sdiv.fix.sat" => fixed(Opcode::SDIVFIXSAT),
        "udiv.fix.sat" => fixed(Opcode::UDIVFIXSAT),
        "get.dynamic.area.offset" => Intrinsic::Zero,
        "convert.from.fp16" => Intrinsic::FromHalf,
        "convert.to.fp16" => Intrinsic::ToHalf,
        "memcpy" | "memcpy.inline" => Intrinsic::Copy { overlaps: false },
        "memmove" => Intrinsic::Copy { overlaps: true },
        "memset" | "memset.inline" => Intrinsic::Fill,
        "arithmetic.fence" => Intrinsic::Fence,
        "fmuladd" => Intrinsic::MultiplyAdd,
        "frexp" => Intrinsic::Frexp,
        "is.fpclass" => Intrinsic::IsClass,
        "expect"
        | "expect.with.probability"
        | "launder.invariant.group"
        | "strip.invariant.group"
        | "ssa.copy"
        | "threadlocal.address"
        | "annotation"
        | "ptr.annotation" => Intrinsic::Identity,
        "dbg.value" | "dbg.declare" | "dbg.label" | "dbg.assign" => Intrinsic::Debug,
        "assume"
        | "donothing"
        | "sideeffect"
        | "lifetime.start"
        | "lifetime.end"
        | "invariant.start"
        | "invariant.end"
        | "var.annotation"
        | "codeview.annotation"
        | "pseudoprobe"
        | "experimental.noalias.scope.decl"
        | "experimental.convergence.entry"
        | "experimental.convergence.anchor"
        | "experimental.convergence.loop"
        | "prefetch" => Intrinsic::Hint,
        _ if name.starts_with(CONSTRAINED) => Intrinsic::Constrained,
        _ => Intrinsic::Vector(Vector::named(name)?),
    })
}

pub(super) const CONSTRAINED: &str = "experimental.constrained.";

/// The target's intrinsic for a name with one metadata string. The string ends the name, in place
/// of the types: `llvm.read_register.i32` of `!"sp"` is `llvm.read_register.sp`.
pub(super) fn named_by(description: &Description<'_>, name: &str, text: &str) -> Option<Opcode> {
    description.intrinsic(&format!("{}.{text}", stem(name)))
}

/// What each global of a module is as an intrinsic.
pub struct Intrinsics(IndexVec<GlobalId, Option<Intrinsic>>);

impl Intrinsics {
    /// Looks up each of the module's intrinsics in a target's description.
    pub fn new(module: &Module, description: &Description<'_>) -> Self {
        let resolve = |mut name: &str| loop {
            let (own, generic) =
                (description.intrinsic(name), name.strip_prefix("llvm.").and_then(generic));
            // LLVM's prelude declares every generic intrinsic, but its patterns match the generic nodes.
            let is_chosen = |&opcode: &Opcode| {
                let is_generic = |node: NodeDesc<'_>| {
                    node.properties.contains(NodeProperties::GENERIC_INTRINSIC)
                };
                generic.is_none() || !description.node(opcode).is_some_and(is_generic)
            };
            if let Some(found) = own.filter(is_chosen).map(Intrinsic::Target).or(generic) {
                return found;
            }
            match name.rsplit_once('.') {
                Some((stem, suffix)) if is_type_suffix(suffix) => name = stem,
                _ => return Intrinsic::Unknown,
            }
        };
        let mut all = index_vec![None; module.global_count()];
        module.globals().for_each(|(id, global)| all[id] = global.as_intrinsic().map(resolve));
        Self(all)
    }

    pub(super) fn called(&self, body: &Body, instruction: &Instruction) -> Option<Intrinsic> {
        let Op::Call(_) = instruction.op else { return None };
        *self.0.get(body.operands(instruction)[0].global()?)?
    }

    /// The effect of a call. Any intrinsic of the target may depend on the lanes that run it.
    pub(crate) fn effect(
        &self,
        description: &Description<'_>,
        body: &Body,
        call: &Instruction,
    ) -> Effect {
        use Intrinsic as I;
        match self.called(body, call) {
            None | Some(I::Unknown | I::Effect(_) | I::Constrained | I::Copy { .. } | I::Fill) => {
                Effect::Any
            }
            Some(I::Hint | I::Debug) => Effect::Hint,
            Some(I::Fence | I::Identity | I::Fixed { .. }) => Effect::Placed,
            Some(I::Target(opcode)) => match description.node(opcode).map(|it| it.properties) {
                Some(it) if !it.contains(NodeProperties::CHAIN) => Effect::Placed,
                Some(it)
                    if it.contains(NodeProperties::MAY_LOAD)
                        && !it.intersects(
                            NodeProperties::MAY_STORE | NodeProperties::SIDE_EFFECT,
                        ) =>
                {
                    Effect::Reads
                }
                _ => Effect::Any,
            },
            Some(_) => Effect::None,
        }
    }

    /// The node of the target's own intrinsic, if an instruction calls one.
    pub fn target_opcode(&self, body: &Body, instruction: &Instruction) -> Option<Opcode> {
        if let Intrinsic::Target(opcode) = self.called(body, instruction)? {
            Some(opcode)
        } else {
            None
        }
    }

    /// The nodes of all the target's intrinsics that the module names.
    pub fn target_opcodes(&self) -> impl Iterator<Item = Opcode> {
        self.0.iter().filter_map(|it| {
            if let Some(Intrinsic::Target(opcode)) = it { Some(*opcode) } else { None }
        })
    }
}
