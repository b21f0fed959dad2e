//! Builds calls. LLVM's generic intrinsics become generic nodes, and a target's become its own.

use super::intrinsic_names::{Intrinsic, named_by};
use super::{Builder, Leaves, Result, leaf_types, vector_intrinsics};
use crate::analysis::used_lanes;
use crate::ir::{CallSite, Instruction, Operand, Source};
use crate::legalize::funnel_amount;
use crate::nodes::{WIDEST_INTEGER, saturate};
use crate::{Build, Target};
use isel_runtime::{
    Dag, MemFlags, NodeDesc, NodeFlags, NodeProperties, NodeSpec, Opcode, Refusal, TypeKind, Value,
    ValueType,
};
use smallvec::smallvec;

pub(super) fn mistyped() -> Refusal {
    Refusal::new("the call's types do not fit the intrinsic")
}

pub(super) fn lanes_agree(a: ValueType, b: ValueType) -> bool {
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

pub(super) fn unsupported() -> Refusal {
    Refusal::new("this intrinsic is not supported")
}

fn unknown() -> Refusal {
    Refusal::new(format!("this intrinsic is not supported, or {}", crate::llvm::MAY_BE_NEWER))
}

/// The exponent of `ldexp` or `powi` in a type that rewrites take, with the same effect.
fn exponent_for(dag: &mut Dag, opcode: Opcode, exponent: Value) -> Value {
    let from = dag.ty(exponent);
    match (opcode, from.element_bits()) {
        (Opcode::FLDEXP, 16) | (Opcode::FPOWI, 33..) => exponent,
        // Beyond this type's limits, any float becomes 0 or infinite.
        _ => saturate(dag, exponent, from.with_element(ValueType::I32), true),
    }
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
                let (text, values) = self
                    .last_string(arguments)
                    .or_else(|| Some((self.string(*arguments.first()?)?, &arguments[1..])))
                    .ok_or_else(unknown)?;
                let opcode = named_by(&self.target.tables().description, self.name(callee), text);
                self.target_intrinsic(opcode.ok_or_else(unsupported)?, instruction, values)
            }
            Some(Intrinsic::Constrained) => self.constrained(callee, instruction, arguments),
            Some(Intrinsic::Copy { overlaps }) => self.copy(instruction, signature, overlaps),
            Some(Intrinsic::Fill) => self.fill(instruction, signature),
            Some(Intrinsic::Hint | Intrinsic::Debug) => {
                self.constant(Operand::poison(instruction.ty))
            }
            Some(Intrinsic::Zero) => self.constant(Operand::zero(instruction.ty)),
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
            None => match self.cx.module.inline_asm(body, instruction) {
                Some(assembly) => self.assembly(instruction, site, assembly),
                None => self.function_call(instruction, site, None),
            },
        }
    }

    pub(super) fn values(&mut self, arguments: &[Operand]) -> Result<Leaves> {
        arguments.iter().map(|&argument| self.value(argument)).collect()
    }

    pub(super) fn name(&self, callee: Operand) -> &'c str {
        let Source::Global(id) = callee.source else { return "" };
        self.cx.module.global(id).as_intrinsic().unwrap_or_default()
    }

    /// The metadata string that an argument is, alone or in a tuple.
    fn string(&self, argument: Operand) -> Option<&'c str> {
        let (module, Source::Metadata(index)) = (self.cx.module, argument.source) else {
            return None;
        };
        let metadata = module.metadata(index);
        module.string(if let &[item] = module.items(metadata) { item } else { metadata })
    }

    /// The metadata string that ends some arguments, and those before it.
    pub(super) fn last_string<'a>(
        &self,
        arguments: &'a [Operand],
    ) -> Option<(&'c str, &'a [Operand])> {
        let (last, others) = arguments.split_last()?;
        Some((self.string(*last)?, others))
    }

    pub(super) fn generic_intrinsic(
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
        let is_ieee = |ty: ValueType| ty.kind() == TypeKind::Float && !ty.is_vector();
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
            (Intrinsic::Effect(Opcode::TRAP), [], [ValueType::I8]) => {
                values.clear();
                Opcode::TRAP
            }
            (Intrinsic::Effect(opcode), [] | [ValueType::I64], []) => opcode,
            (Intrinsic::Conversion(opcode), &[ty], &[from]) if converts(opcode, from, ty) => opcode,
            (Intrinsic::Saturating(opcode), &[ty], &[from])
                if converts(Opcode::FP_TO_SINT, from, ty) =>
            {
                values.push(dag.value_type(ty.element()));
                opcode
            }
            (Intrinsic::Order(opcode), &[ty], &[from, _])
                if all_like(from, 2) && ty.is_int() && from.is_int() && lanes_agree(from, ty) =>
            {
                opcode
            }
            (Intrinsic::Compare(code), &[ty], &[from, _])
                if all_like(from, 2) && from.is_float() && ty == flags_of(from) =>
            {
                values.push(dag.cond_code(code));
                Opcode::SETCC
            }
            (Intrinsic::FromHalf, &[ty], [ValueType::I16]) if is_ieee(ty) => {
                let half = dag.bitcast(values[0], ValueType::F16);
                return Ok(smallvec![dag.resize(Opcode::FP_EXTEND, half, ty)]);
            }
            (Intrinsic::ToHalf, [ValueType::I16], &[from]) if is_ieee(from) => {
                if from != ValueType::F16 {
                    values[0] = dag.node(Opcode::FP_ROUND, ValueType::F16, &values);
                }
                Opcode::BITCAST
            }
            (Intrinsic::Fence, &[ty], _) if all_like(ty, 1) => {
                let mut start = dag.entry();
                return Ok(smallvec![self.pin(values[0], &mut start)]);
            }
            (Intrinsic::Mask, &[ty], &[pointer, mask])
                if pointer == ty && mask.is_int() && lanes_agree(mask, ty) =>
            {
                if mask == ty {
                    Opcode::AND
                } else {
                    Opcode::PTRMASK
                }
            }
            (Intrinsic::Vector(operation), ..) => {
                return vector_intrinsics::build(dag, operation, &types, &values, flags)
                    .ok_or_else(mistyped);
            }
            (Intrinsic::Fixed { opcode, signed }, &[ty], &[left, right, ValueType::I32])
                if ty.is_int() && left == ty && right == ty =>
            {
                let (width, scale) = (ty.element_bits(), dag.as_unsigned(values[2]));
                if scale.is_none_or(|scale| scale + u64::from(signed) > width.into()) {
                    return Err(mistyped());
                }
                if 2 * width > WIDEST_INTEGER {
                    let why = format!("the exact result has more than {WIDEST_INTEGER} bits");
                    return Err(Refusal::new(why));
                }
                opcode
            }
            (Intrinsic::Scaling(opcode), &[ty], &[float, int])
                if float == ty && int.is_int() && (!int.is_vector() || lanes_agree(int, ty)) =>
            {
                values[1] = exponent_for(dag, opcode, values[1]);
                opcode
            }
            (Intrinsic::Frexp, &[ty, int], _)
                if all_like(ty, 1) && int.is_int() && lanes_agree(ty, int) =>
            {
                let types = [ty, ty.with_element(ValueType::I32)];
                let node = dag.build(NodeSpec::new(Opcode::FFREXP, &types, &values).flags(flags));
                return Ok(smallvec![
                    node,
                    dag.resize(Opcode::SIGN_EXTEND, dag.result(node, 1), int)
                ]);
            }
            (Intrinsic::IsClass, &[flag], &[ty, ValueType::I32]) if flag == flags_of(ty) => {
                values[1] = dag.target_constant(
                    ValueType::I32,
                    dag.as_unsigned(values[1]).ok_or_else(mistyped)?,
                );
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
        let used_lanes = used_lanes(self.cx.module, self.state.body, self.cx.uses(), call.id);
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
