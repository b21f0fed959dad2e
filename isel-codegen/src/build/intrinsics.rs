//! Builds calls. LLVM's generic intrinsics become generic nodes, and a target's become its own.

use super::intrinsic_names::{Intrinsic, constrained, named_by};
use super::{Builder, Leaves, Result, leaf_types};
use crate::analysis::used_lanes;
use crate::ir::{CallSite, Instruction, Operand, Source};
use crate::legalize::funnel_amount;
use crate::nodes::{Values, WORD};
use crate::{Build, Target};
use isel_runtime::{
    Dag, MemFlags, NodeDesc, NodeFlags, NodeProperties, NodeSpec, Opcode, Refusal, Value, ValueType,
};
use smallvec::smallvec;
use std::ops::Range;

pub(super) fn mistyped() -> Refusal {
    Refusal::new("the call's types do not fit the intrinsic")
}

fn lanes_agree(a: ValueType, b: ValueType) -> bool {
    a.with_element(b.element()) == b
}

fn converts(opcode: Opcode, from: ValueType, to: ValueType) -> bool {
    let floats = from.is_float() && to.is_float();
    lanes_agree(from, to)
        && match opcode {
            Opcode::FP_EXTEND => floats && from.bits() < to.bits(),
            Opcode::FP_ROUND => floats && from.bits() > to.bits(),
            Opcode::SINT_TO_FP | Opcode::UINT_TO_FP => from.is_int() && to.is_float(),
            _ => from.is_float() && to.is_int(),
        }
}

/// The lanes of `whole` that a `part` takes up from `first` on.
fn lane_range(dag: &Dag, first: Value, whole: ValueType, part: ValueType) -> Result<Range<u32>> {
    let last_start = whole.lanes().checked_sub(part.lanes());
    let fits = |&first: &u64| last_start.is_some_and(|last| first <= last.into());
    let first = dag.as_unsigned(first).filter(fits).filter(|_| whole.element() == part.element());
    first.map(|first| first as u32..first as u32 + part.lanes()).ok_or_else(mistyped)
}

fn unsupported() -> Refusal {
    Refusal::new("this intrinsic is not supported")
}

/// A value that no rule looks into. Equal values are one node only within the same `era`.
fn hidden(dag: &mut Dag, value: Value, era: Value) -> Value {
    let ty = dag.ty(value);
    match *dag.operands(value) {
        // A change of sign is exact, and free in the instruction that takes it.
        [inner] if matches!(dag.opcode(value), Opcode::FNEG | Opcode::FABS) => {
            let operands = [opaque(dag, inner, era)];
            dag.node(dag.opcode(value), ty, &operands)
        }
        _ => opaque(dag, value, era),
    }
}

fn opaque(dag: &mut Dag, value: Value, era: Value) -> Value {
    let era = era.index() as u64 + 1;
    dag.build(NodeSpec::new(Opcode::FREEZE, &[dag.ty(value)], &[value]).payload(era))
}

impl<'c, T: Target> Builder<'_, 'c, '_, T> {
    pub(super) fn call(&mut self, instruction: &Instruction, site: &CallSite) -> Result<Leaves> {
        let (body, signature) = (self.state.body, &site.signature);
        let (callee, arguments) = (body.operands(instruction)[0], body.arguments(instruction));
        let intrinsic = self.state.intrinsics.called(body, instruction);
        // Lanes meet again where the flow graph joins, which is all that a convergence token can ask for.
        let bundle = site.bundles.iter().find(|(tag, _)| tag != "convergencectrl");
        if let Some((tag, _)) = bundle.filter(|_| intrinsic != Some(Intrinsic::Hint)) {
            return Err(Refusal::new(format!("the operand bundle `{tag}` is not supported")));
        }
        match intrinsic {
            Some(Intrinsic::Target(opcode)) if signature.variadic => {
                self.function_call(instruction, site, Some(opcode))
            }
            Some(Intrinsic::Target(opcode)) => {
                self.target_intrinsic(opcode, instruction, arguments)
            }
            Some(Intrinsic::Unknown) => {
                let (text, values) = self.last_string(arguments).ok_or_else(unsupported)?;
                let opcode = named_by(&self.target.tables().description, self.name(callee), text);
                self.target_intrinsic(opcode.ok_or_else(unsupported)?, instruction, values)
            }
            Some(Intrinsic::Constrained) => self.constrained(callee, instruction, arguments),
            Some(Intrinsic::Copy { overlaps }) => self.copy(instruction, signature, overlaps),
            Some(Intrinsic::Fill) => self.fill(instruction, signature),
            Some(Intrinsic::Hint | Intrinsic::Debug) => {
                self.constant(Operand::poison(instruction.ty))
            }
            Some(Intrinsic::Identity) => self.leaves(
                *arguments
                    .first()
                    .filter(|first| first.ty == instruction.ty)
                    .ok_or_else(mistyped)?,
            ),
            Some(intrinsic) => {
                let values = self.values(arguments)?;
                self.generic_intrinsic(intrinsic, instruction, values, self.flags(instruction))
            }
            None => self.function_call(instruction, site, None),
        }
    }

    fn values(&mut self, arguments: &[Operand]) -> Result<Leaves> {
        arguments.iter().map(|&argument| self.value(argument)).collect()
    }

    fn name(&self, callee: Operand) -> &'c str {
        let Source::Global(id) = callee.source else { return "" };
        self.cx.module.global(id).as_intrinsic().unwrap_or_default()
    }

    /// The metadata string, alone or in a tuple, that ends some arguments; and those before it.
    fn last_string<'a>(&self, arguments: &'a [Operand]) -> Option<(&'c str, &'a [Operand])> {
        let (module, (last, others)) = (self.cx.module, arguments.split_last()?);
        let Source::Metadata(index) = last.source else { return None };
        let metadata = module.metadata(index);
        let text = if let &[item] = module.items(metadata) { item } else { metadata };
        Some((module.string(text)?, others))
    }

    /// The operation stays between the effects around it, since code keeps the source's order, and
    /// is not shared with one on the other side of an effect that may change the mode.
    fn constrained(
        &mut self,
        callee: Operand,
        call: &Instruction,
        arguments: &[Operand],
    ) -> Result<Leaves> {
        let (operation, rounds_right) = constrained(self.name(callee)).ok_or_else(unsupported)?;
        let (exceptions, arguments) = self.last_string(arguments).ok_or_else(mistyped)?;
        let (rounding, arguments) =
            self.last_string(arguments).unwrap_or(("round.tonearest", arguments));
        let result = self.value_type(call.ty)?;
        if rounding != "round.tonearest" && (!rounds_right || result.element() == ValueType::BF16) {
            return Err(Refusal::new("this operation can only round to the nearest"));
        }
        let mut values = self.values(arguments)?;
        let (first, dag) = (values.first_mut().ok_or_else(mistyped)?, &mut *self.cx.dag);
        *first = hidden(dag, *first, self.cx.chain);
        let mut flags = NodeFlags::from(call.flags);
        flags.set(NodeFlags::STRICT, exceptions != "fpexcept.ignore");
        let leaves = self.generic_intrinsic(operation, call, values, flags)?;
        if exceptions == "fpexcept.strict" && !self.cx.uses.is_used(call.id) {
            self.export(call.id, &leaves)?;
        }
        Ok(leaves)
    }

    fn generic_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        call: &Instruction,
        mut values: Leaves,
        flags: NodeFlags,
    ) -> Result<Leaves> {
        let types = leaf_types(self.cx, call.ty);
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
            (Intrinsic::Effect(Opcode::STACKSAVE), [_], []) => Opcode::STACKSAVE,
            (Intrinsic::Effect(Opcode::STACKRESTORE), [], [_]) => Opcode::STACKRESTORE,
            (Intrinsic::Effect(Opcode::STACKSAVE | Opcode::STACKRESTORE), ..) => {
                return Err(mistyped());
            }
            (Intrinsic::Effect(opcode), [] | [ValueType::I64], []) => opcode,
            (Intrinsic::Conversion(opcode), &[ty], &[from]) if converts(opcode, from, ty) => opcode,
            (Intrinsic::Saturating(opcode), &[ty], &[from])
                if converts(Opcode::FP_TO_SINT, from, ty) =>
            {
                values.push(dag.value_type(ty.element()));
                opcode
            }
            (Intrinsic::Rounding(round), &[ty], &[from])
                if converts(Opcode::FP_TO_SINT, from, ty) =>
            {
                values[0] = dag.node(round, from, &values);
                Opcode::FP_TO_SINT
            }
            (Intrinsic::Order(less), &[ty], &[from, _])
                if all_like(from, 2) && ty.is_int() && from.is_int() && lanes_agree(from, ty) =>
            {
                let tests = [less.swapped(), less].map(|x| dag.compare(values[0], values[1], x));
                values = tests.iter().map(|&x| dag.resize(Opcode::ZERO_EXTEND, x, ty)).collect();
                Opcode::SUB
            }
            (Intrinsic::Opaque, &[ty], _) if all_like(ty, 1) => {
                return Ok(smallvec![opaque(dag, values[0], dag.entry())]);
            }
            (Intrinsic::InsertLanes, &[ty], &[whole, part, _]) if whole == ty => {
                let replaced = lane_range(dag, values[2], whole, part)?;
                let lane = |at| match replaced.contains(&at) {
                    true => dag.lane(values[1], at - replaced.start),
                    false => dag.lane(values[0], at),
                };
                let lanes: Values = (0..ty.lanes()).map(lane).collect();
                return Ok(smallvec![dag.join(&lanes, ty)]);
            }
            (Intrinsic::ExtractLanes, &[ty], &[whole, _]) => {
                let taken = lane_range(dag, values[1], whole, ty)?;
                let lanes: Values = taken.map(|at| dag.lane(values[0], at)).collect();
                return Ok(smallvec![dag.join(&lanes, ty)]);
            }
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
                let flags = flags | NodeFlags::CONTRACT;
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
        let node = dag.build(NodeSpec::new(opcode, &types, &values).flags(flags).chain(chain));
        self.cx.chain = dag.chain_result(node).unwrap_or(self.cx.chain);
        Ok(dag.results(node).take(types.len()).collect())
    }

    /// The matcher and the target's hooks take the declared types for granted.
    fn check_signature(
        &self,
        intrinsic: &NodeDesc<'_>,
        results: &[ValueType],
        arguments: &[Operand],
        operands: &[Value],
    ) -> Result<()> {
        let count = usize::from(intrinsic.results);
        let operand = |index: usize| Some(self.cx.dag.ty(*operands.get(index)?));
        let type_at = |position: usize| match position.checked_sub(count) {
            Some(index) => operand(index),
            None => results.get(position).copied(),
        };
        for (position, needed) in intrinsic.misfits(type_at) {
            let Some(index) = position.checked_sub(count) else {
                return Err(Refusal::new(format!("the intrinsic yields {needed}")));
            };
            // A pointer is only bits, which the target may declare as any type that holds them.
            let is_pointer = self.cx.module.types.address_space(arguments[index].ty).is_some();
            if !is_pointer || operand(index).map(ValueType::bits) != Some(needed.bits()) {
                let number = index + 1;
                return Err(Refusal::new(format!(
                    "argument {number} of the intrinsic must be {needed}"
                )));
            }
        }
        Ok(())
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
        self.check_signature(&description, &types, arguments, &operands)?;
        if types.is_empty() && !has_chain {
            return Ok(Leaves::new());
        }
        let (memory, flags) =
            (self.target.intrinsic_memory(self.cx, opcode, call), self.flags(call));
        let only_reads = properties.contains(NodeProperties::MAY_LOAD)
            && !properties.intersects(NodeProperties::MAY_STORE | NodeProperties::SIDE_EFFECT)
            && !memory.is_some_and(|memory| memory.flags.contains(MemFlags::VOLATILE));
        let chain = has_chain.then(|| if only_reads { self.cx.chain } else { self.after_loads() });
        let dag = &mut *self.cx.dag;
        let node = dag.build(
            NodeSpec::new(opcode, &types, &operands).flags(flags).chain(chain).memory(memory),
        );
        let used_lanes = used_lanes(self.cx.module, self.state.body, self.cx.uses, call.id);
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
