//! Builds calls. LLVM's generic intrinsics become generic nodes, and a target's become its own.

use super::{Builder, Leaves, Result, leaf_types};
use crate::ir::{Body, Instruction, Module, Op, Operand, Signature, Source};
use crate::legalize::funnel_amount;
use crate::nodes::WORD;
use crate::{Call, Target};
use isel_runtime::{
    Description, MemFlags, NodeFlags, NodeProperties, NodeSpec, Opcode, Refusal, ValueType,
};
use smallvec::smallvec;

/// What a call of an intrinsic becomes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Intrinsic {
    /// A generic node of this many operands, all of the result's type.
    Plain(Opcode, usize),
    /// A generic node of one operand, or another if the flag after it is set.
    Flagged(Opcode, Opcode),
    /// A generic node of two operands that also tells whether it overflowed.
    Overflowing(Opcode),
    /// A generic node with no operands, and a chain.
    Effect(Opcode),
    /// A node that takes a float and an integer.
    Scaling(Opcode),
    MultiplyAdd,
    Frexp,
    IsClass,
    /// Its first operand.
    Identity,
    /// Nothing: it only informs the optimizer or the debugger.
    Hint,
    Target(Opcode),
    Unknown,
}

fn generic(name: &str) -> Option<Intrinsic> {
    use Intrinsic::{Effect, Flagged, Overflowing, Plain, Scaling};
    Some(match name.strip_prefix("llvm.")? {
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
        "ptrmask" => Plain(Opcode::AND, 2),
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
        "trap" => Effect(Opcode::TRAP),
        "debugtrap" => Effect(Opcode::DEBUGTRAP),
        "readcyclecounter" => Effect(Opcode::READCYCLECOUNTER),
        "readsteadycounter" => Effect(Opcode::READSTEADYCOUNTER),
        "fmuladd" => Intrinsic::MultiplyAdd,
        "frexp" => Intrinsic::Frexp,
        "is.fpclass" => Intrinsic::IsClass,
        "expect"
        | "expect.with.probability"
        | "launder.invariant.group"
        | "strip.invariant.group"
        | "ssa.copy"
        | "annotation"
        | "ptr.annotation" => Intrinsic::Identity,
        "assume"
        | "donothing"
        | "sideeffect"
        | "lifetime.start"
        | "lifetime.end"
        | "invariant.start"
        | "invariant.end"
        | "dbg.value"
        | "dbg.declare"
        | "dbg.label"
        | "dbg.assign"
        | "var.annotation"
        | "experimental.noalias.scope.decl"
        | "prefetch" => Intrinsic::Hint,
        _ => return None,
    })
}

/// Whether a part of an intrinsic's name spells a type that it is overloaded on.
fn is_type_suffix(part: &str) -> bool {
    let digits_after = |prefix| {
        part.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    ["i", "f", "bf", "v", "p", "a"].into_iter().any(digits_after)
        || part.starts_with("sl_")
        || part.starts_with("s_")
}

/// What each global of a module is as an intrinsic.
pub(crate) struct Intrinsics(Vec<Option<Intrinsic>>);

impl Intrinsics {
    pub fn new(module: &Module<'_>, description: &Description<'_>) -> Self {
        let resolve = |mut name: &str| loop {
            if let Some(found) =
                description.intrinsic(name).map(Intrinsic::Target).or_else(|| generic(name))
            {
                return found;
            }
            match name.rsplit_once('.') {
                Some((stem, suffix)) if is_type_suffix(suffix) => name = stem,
                _ => return Intrinsic::Unknown,
            }
        };
        Self(module.globals.iter().map(|global| global.as_intrinsic().map(resolve)).collect())
    }

    pub(super) fn called(&self, body: &Body<'_>, instruction: &Instruction) -> Option<Intrinsic> {
        match (instruction.op, body.operands(instruction).first()?.source) {
            (Op::Call(_), Source::Global(callee)) => self.0[callee.0 as usize],
            _ => None,
        }
    }

    pub(super) fn target_opcode(
        &self,
        body: &Body<'_>,
        instruction: &Instruction,
    ) -> Option<Opcode> {
        if let Intrinsic::Target(opcode) = self.called(body, instruction)? {
            Some(opcode)
        } else {
            None
        }
    }
}

fn mistyped() -> Refusal {
    Refusal::new("the call's types do not fit the intrinsic")
}

impl<T: Target> Builder<'_, '_, '_, T> {
    pub(super) fn call(
        &mut self,
        instruction: &Instruction,
        signature: &Signature<'_>,
    ) -> Result<Leaves> {
        let body = self.state.body;
        let (callee, arguments) = (body.operands(instruction)[0], &body.operands(instruction)[1..]);
        match self.state.intrinsics.called(body, instruction) {
            Some(Intrinsic::Target(opcode)) => {
                self.target_intrinsic(opcode, instruction, arguments)
            }
            Some(Intrinsic::Unknown) => Err(Refusal::new("this intrinsic is not supported")),
            Some(Intrinsic::Hint) => {
                self.constant(Operand { ty: instruction.ty, source: Source::Undefined })
            }
            Some(Intrinsic::Identity) => self.leaves(
                *arguments
                    .first()
                    .filter(|first| first.ty == instruction.ty)
                    .ok_or_else(mistyped)?,
            ),
            Some(intrinsic) => self.generic_intrinsic(intrinsic, instruction, arguments),
            None => {
                let callee = self.value(callee)?;
                let argument =
                    |&argument: &Operand| Ok((argument.ty, self.leaves(argument)?.into_vec()));
                let arguments = arguments.iter().map(argument).collect::<Result<Vec<_>>>()?;
                self.after_loads();
                let call = Call { instruction, signature, callee, arguments: &arguments };
                self.target.lower_call(self.cx, &call).map(Leaves::from_vec)
            }
        }
    }

    fn generic_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        call: &Instruction,
        arguments: &[Operand],
    ) -> Result<Leaves> {
        let types = leaf_types(self.cx, call.ty);
        let mut values =
            arguments.iter().map(|&argument| self.value(argument)).collect::<Result<Leaves>>()?;
        let chain = matches!(intrinsic, Intrinsic::Effect(_)).then(|| self.after_loads());
        let dag = &mut *self.cx.dag;
        let given: smallvec::SmallVec<[ValueType; 4]> =
            values.iter().map(|&value| dag.ty(value)).collect();
        let all_like = |ty, count| given.len() == count && given.iter().all(|&other| other == ty);
        let flags_of = |ty: ValueType| ty.with_element(ValueType::I1);
        let opcode = match (intrinsic, &types[..], &given[..]) {
            (Intrinsic::Plain(opcode, count), &[ty], _) if all_like(ty, count) => opcode,
            (Intrinsic::Flagged(plain, flagged), &[ty], &[operand, _])
                if operand == ty && ty.is_int() =>
            {
                if values.pop().and_then(|flag| dag.as_unsigned(flag)) == Some(1) {
                    flagged
                } else {
                    plain
                }
            }
            (Intrinsic::Overflowing(opcode), &[ty, flag], _)
                if all_like(ty, 2) && flag == flags_of(ty) =>
            {
                opcode
            }
            (Intrinsic::Effect(opcode), [] | [ValueType::I64], []) => opcode,
            (Intrinsic::Scaling(opcode), &[ty], &[float, int]) if float == ty && int.is_int() => {
                opcode
            }
            (Intrinsic::Frexp, &[ty, int], _) if all_like(ty, 1) && ty.with_element(int) == int => {
                Opcode::FFREXP
            }
            (Intrinsic::IsClass, &[flag], &[ty, WORD]) if flag == flags_of(ty) => {
                values[1] =
                    dag.target_constant(WORD, dag.as_unsigned(values[1]).ok_or_else(mistyped)?);
                Opcode::IS_FPCLASS
            }
            (Intrinsic::MultiplyAdd, &[ty], _) if all_like(ty, 3) => {
                let flags = call.flags | NodeFlags::CONTRACT;
                let product =
                    dag.build(NodeSpec::new(Opcode::FMUL, &[ty], &values[..2]).flags(flags));
                return Ok(smallvec![dag.build(
                    NodeSpec::new(Opcode::FADD, &[ty], &[product, values[2]]).flags(flags)
                )]);
            }
            _ => return Err(mistyped()),
        };
        if matches!(opcode, Opcode::FSHL | Opcode::FSHR) && !types[0].is_vector() {
            values[2] = funnel_amount(dag, values[2]);
        }
        let node = dag.build(NodeSpec::new(opcode, &types, &values).flags(call.flags).chain(chain));
        self.cx.chain = dag.chain_result(node).unwrap_or(self.cx.chain);
        Ok(dag.results(node).take(types.len()).collect())
    }

    fn target_intrinsic(
        &mut self,
        opcode: Opcode,
        call: &Instruction,
        arguments: &[Operand],
    ) -> Result<Leaves> {
        let description = self.target.tables().description.node(opcode).ok_or_else(mistyped)?;
        if description.operands.is_some_and(|count| usize::from(count) != arguments.len()) {
            return Err(mistyped());
        }
        let mut operands = smallvec::SmallVec::<[_; 16]>::new();
        for (index, &argument) in arguments.iter().enumerate() {
            if index < 64 && description.immediate_operands >> index & 1 == 1 {
                let not_constant =
                    || Refusal::new(format!("argument {} must be a constant", index + 1));
                let (ty, bits) =
                    (self.value_type(argument.ty)?, argument.bits().ok_or_else(not_constant)?);
                operands.push(self.cx.dag.target_constant(ty, bits));
            } else {
                operands.push(self.value(argument)?);
            }
        }
        let types = leaf_types(self.cx, call.ty);
        let properties = description.properties;
        let has_chain = properties.contains(NodeProperties::CHAIN);
        // A struct counts as one result where the intrinsic is overloaded on it.
        if types.len() > 250 || types.is_empty() != (description.results == 0) {
            return Err(mistyped());
        }
        if types.is_empty() && !has_chain {
            return Ok(Leaves::new());
        }
        let memory = self.target.intrinsic_memory(self.cx, opcode, call);
        let only_reads = properties.contains(NodeProperties::MAY_LOAD)
            && !properties.intersects(NodeProperties::MAY_STORE | NodeProperties::SIDE_EFFECT)
            && !memory.is_some_and(|memory| memory.flags.contains(MemFlags::VOLATILE));
        let chain = has_chain.then(|| if only_reads { self.cx.chain } else { self.after_loads() });
        let dag = &mut *self.cx.dag;
        let node = dag.build(
            NodeSpec::new(opcode, &types, &operands).flags(call.flags).chain(chain).memory(memory),
        );
        let used_lanes = call.result.map_or(0, |result| self.state.used_lanes[result.index()]);
        let lowered = self.target.lower_intrinsic(self.cx, node, used_lanes)?;
        let mut results = lowered.unwrap_or_else(|| self.cx.dag.results(node).collect());
        match chain.and_then(|_| results.pop()) {
            Some(chain) if only_reads => self.state.pending_loads.push(chain),
            Some(chain) => self.cx.chain = chain,
            None => {}
        }
        Ok(results)
    }
}
