//! Builds inline assembly: finds a place for each operand, and makes one node for the emitter.

use super::registers::by_words;
use super::{Builder, Leaves, Result, leaf_types};
use crate::ir::{
    self, AsmConstraint, AsmRole, Body, CallSite, Constant, InlineAsm, Instruction, Module, Op,
};
use crate::{AsmConstraints, AsmRegisters, Build, Target, base_and_offset};
use isel_runtime::{
    AsmFlags, AsmOperand, AsmPlace, Assembly, InstId, NodeFlags, NodeSpec, Opcode, Operand,
    Refusal, Symbol, Value, ValueType,
};

/// The most operands of one piece of assembly. A node has at most 250 results, and MIR ties by a byte.
const OPERAND_LIMIT: usize = 120;

fn unfit(constraint: &AsmConstraint<'_>, ty: ValueType) -> Refusal {
    Refusal::new(format!("the constraint `{}` cannot take this {ty}", constraint.text))
}

/// The registers of the first code that names any, or that has room for each lane's value if they differ.
fn registers(
    meanings: &dyn AsmConstraints,
    constraint: &AsmConstraint<'_>,
    ty: ValueType,
    is_divergent: bool,
) -> Result<AsmRegisters> {
    let all = || {
        constraint
            .codes
            .iter()
            .filter_map(|code| meanings.registers(code, ty, is_divergent).transpose())
    };
    let with_lanes = all().find(|it| is_divergent && it.as_ref().is_ok_and(|it| it.has_lanes));
    with_lanes.or_else(|| all().next()).unwrap_or_else(|| Err(unfit(constraint, ty)))
}

/// Whether an instruction gives only outputs of assembly that are in registers which the lanes share.
pub(super) fn gives_uniform_outputs(
    target: &impl Target,
    module: &Module,
    body: &Body,
    instruction: &Instruction,
) -> Option<bool> {
    let (call, only) = match (instruction.op, body.operands(instruction)) {
        (Op::ExtractValue, &[all, index]) => (body.definition(all)?, index.bits()),
        _ => (instruction, None),
    };
    let (constraints, meanings) =
        (module.inline_asm(body, call)?.operands().ok()?, target.constraints()?);
    let is_uniform = |(number, output): (u64, &AsmConstraint<'_>)| {
        let ty = module
            .types
            .value_type(call.ty)
            .or_else(|| module.types.value_type(module.types.member(call.ty, number)?.0));
        only.is_some_and(|only| only != number)
            || ty.is_some_and(|ty| {
                registers(meanings, output, ty, false).is_ok_and(|it| !it.has_lanes)
            })
    };
    Some((0..).zip(constraints.iter().filter(|it| it.has_result())).all(is_uniform))
}

/// Refuses what no target could run.
fn check(assembly: &InlineAsm, constraints: &[AsmConstraint<'_>]) -> Result<()> {
    let count = constraints.iter().filter(|it| it.role != AsmRole::Clobber).count();
    Err(Refusal::new(if let Some(indirect) = constraints.iter().find(|it| it.is_indirect) {
        format!("an operand in memory, as `{}` is, is not supported", indirect.text)
    } else if count > OPERAND_LIMIT {
        format!("the assembly has more than {OPERAND_LIMIT} operands")
    } else if let Some(number) = assembly.references().find(|&number| number >= count) {
        format!("the text names operand {number}, but the assembly has {count}")
    } else if assembly.text.contains(&0) {
        "the assembly's text has a NUL".to_owned()
    } else {
        return Ok(());
    }))
}

/// Refuses two outputs, or two inputs, that name one register.
fn check_overlaps(assembly: &Assembly, outputs: usize) -> Result<()> {
    let named = |number| match assembly.place(number)? {
        AsmPlace::Register(register) => Some((number, register)),
        AsmPlace::Class(_) => None,
    };
    let named: Vec<_> = (0..assembly.operands.len()).filter_map(named).collect();
    for (position, &(later, register)) in named.iter().enumerate() {
        let mut earlier =
            named[..position].iter().filter(|it| (it.0 < outputs) == (later < outputs));
        if let Some((earlier, _)) = earlier.find(|it| it.1.overlaps(register)) {
            return Err(Refusal::new(format!(
                "operands {earlier} and {later} name the same register"
            )));
        }
    }
    Ok(())
}

impl<T: Target> Builder<'_, '_, '_, T> {
    fn meanings(&self) -> Result<&dyn AsmConstraints> {
        self.target.constraints().ok_or_else(|| Refusal::new("inline assembly is not supported"))
    }

    pub(super) fn assembly(
        &mut self,
        call: &Instruction,
        site: &CallSite,
        source: &InlineAsm,
    ) -> Result<Leaves> {
        self.meanings()?;
        let constraints = source.operands().map_err(Refusal::new)?;
        check(source, &constraints)?;
        let of_role = |role| constraints.iter().filter(move |it| it.role == role);
        let mut assembly = Assembly { text: source.text.clone(), ..Assembly::default() };
        assembly.flags.set(AsmFlags::SIDE_EFFECTS, source.has_side_effects);
        assembly.flags.set(AsmFlags::ALIGNS_STACK, source.aligns_stack);
        assembly.flags.set(AsmFlags::OTHER_DIALECT, source.is_intel);
        assembly.flags.set(AsmFlags::CONVERGENT, site.signature.attributes.has("convergent"));
        for clobber in of_role(AsmRole::Clobber) {
            match clobber.codes[0].trim_matches(['{', '}']) {
                "memory" => assembly.flags |= AsmFlags::MAY_LOAD | AsmFlags::MAY_STORE,
                name => assembly.clobbers.extend(self.meanings()?.clobbered(name)?),
            }
        }

        let (types, mut outputs) = (leaf_types(self.cx, call.ty), Vec::new());
        if types.len() != of_role(AsmRole::Output).count() {
            return Err(Refusal::new("an output of assembly is a scalar or a vector"));
        }
        for (constraint, &ty) in constraints.iter().zip(&types) {
            let found = registers(self.meanings()?, constraint, ty, false)?;
            let is_early_clobber = constraint.is_early_clobber;
            assembly.operands.push(AsmOperand::Output {
                place: found.place,
                is_early_clobber,
                is_divergent: found.has_lanes,
            });
            outputs.push((constraint, found));
        }
        let mut inputs = Leaves::new();
        for (constraint, &argument) in of_role(AsmRole::Input).zip(self.state.body.arguments(call))
        {
            let (operand, value) = self.input(constraint, argument, &outputs)?;
            assembly.operands.push(operand);
            inputs.extend(value);
        }
        check_overlaps(&assembly, outputs.len())?;

        let has_effects = assembly.flags.intersects(AsmFlags::SIDE_EFFECTS | AsmFlags::MAY_STORE);
        if !has_effects && !outputs.is_empty() && !self.state.values[call.id].is_read {
            return self.constant(ir::Operand::poison(call.ty));
        }
        let id = self.cx.machine.assemblies.len() as u64;
        self.cx.machine.assemblies.push(assembly);

        let held: Vec<_> = outputs.iter().map(|it| it.1.ty).collect();
        let chain = self.after_loads();
        let dag = &mut *self.cx.dag;
        let node = dag.build(
            NodeSpec::new(InstId::INLINEASM, &held, &inputs)
                .chain(chain)
                .flags(NodeFlags::UNIFORM)
                .payload(id),
        );
        self.cx.chain = dag.result(node, held.len());
        let output = |number: usize| {
            let mut value = dag.result(node, number);
            // A node is divergent as a whole, so each such output gets one of its own.
            if outputs[number].1.has_lanes {
                value = dag.build(
                    NodeSpec::new(InstId::COPY, &[held[number]], &[value])
                        .flags(NodeFlags::DIVERGENT),
                );
            }
            dag.reinterpret(value, types[number])
        };
        Ok((0..held.len()).map(output).collect())
    }

    /// The operand for an input, and the value to put into its register if it has one.
    fn input(
        &mut self,
        constraint: &AsmConstraint<'_>,
        argument: ir::Operand,
        outputs: &[(&AsmConstraint<'_>, AsmRegisters)],
    ) -> Result<(AsmOperand, Option<Value>)> {
        let mut value = self.value(argument)?;
        let ty = self.cx.dag.ty(value);
        if let Some(constant) = self.asm_constant(constraint, argument, value)? {
            return Ok((AsmOperand::Constant(constant), None));
        }
        let is_divergent = argument.value().is_some_and(|id| self.state.is_divergent(id));
        let (operand, found) = match constraint.tied_to {
            None => {
                let found = registers(self.meanings()?, constraint, ty, is_divergent)?;
                (AsmOperand::Input(found.place), found)
            }
            Some(number) => {
                let (output, found) = outputs[number];
                let wanted = registers(self.meanings()?, output, ty, is_divergent)?;
                if wanted != found {
                    let cause = if wanted.ty == found.ty {
                        "differs between lanes"
                    } else {
                        "has another size"
                    };
                    return Err(Refusal::new(format!(
                        "the input that is tied to `{}` {cause}",
                        output.text
                    )));
                }
                (AsmOperand::Tied(number as u8), found)
            }
        };
        let dag = &mut *self.cx.dag;
        if ty == ValueType::I1 && found.ty != ty {
            value = dag.node(Opcode::ZERO_EXTEND, ValueType::I32, &[value]);
        }
        value = dag.reinterpret(value, found.ty);
        // Even a uniform value may have been computed in the lanes' own registers.
        let is_constant = argument.value().is_none();
        if let Some(lanes) = self.target.lanes().filter(|_| !found.has_lanes && !is_constant) {
            value = by_words(dag, lanes.first_lane(), value);
            if is_divergent {
                let message = format!(
                    "the input for `{}` may differ between lanes, and the assembly gets the first active lane's",
                    constraint.text
                );
                self.cx.warnings.push((self.place, message));
            }
        }
        Ok((operand, Some(value)))
    }

    /// The operand for an input that is a constant, if one of its codes takes that.
    fn asm_constant(
        &self,
        constraint: &AsmConstraint<'_>,
        argument: ir::Operand,
        value: Value,
    ) -> Result<Option<Operand>> {
        let (dag, module, meanings) = (&*self.cx.dag, self.cx.module, self.meanings()?);
        let (ty, takes) = (dag.ty(value), |code| constraint.codes.contains(&code));
        let is_wide = ty.element_bits() > 64
            || matches!(module.constant_of(argument), Some(Constant::Wide(_)));
        if let Some(bits) = module.splat_bits(argument).filter(|_| !is_wide) {
            let number =
                if ty == ValueType::I1 { bits as i64 } else { ty.element().sign_extend(bits) };
            let plain = (!ty.is_vector() && (takes("i") || takes("n"))).then_some(number);
            let coded =
                || constraint.codes.iter().find_map(|code| meanings.immediate(code, ty, number));
            return Ok(plain.or_else(coded).map(Operand::Immediate));
        }
        let (base, offset) = base_and_offset(dag, value).unwrap_or((value, 0));
        let symbol = dag.as_symbol(base).filter(|_| takes("i"));
        let moved = |symbol: Symbol| {
            Some(Symbol { offset: symbol.offset.checked_add(offset.try_into().ok()?)?, ..symbol })
        };
        Ok(symbol.and_then(moved).map(Operand::Symbol))
    }
}
