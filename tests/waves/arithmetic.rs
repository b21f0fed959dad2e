//! Runs an instruction of either ALU by its `Meaning`. The bits that this leaves open become noise.

use crate::code::{Instruction, Operand};
use crate::registers::Registers;
use isel_dsl::model::{InstructionId, OperandKind};
use isel_verify::trial::{Lane, Trial};
use std::collections::HashMap;

/// An instruction, its inputs, and SCC.
type Question = (InstructionId, Vec<u128>, u32);

pub struct Arithmetic<'a> {
    trial: &'a Trial<'a>,
    /// By their names in MIR.
    records: HashMap<&'a str, InstructionId>,
    answers: HashMap<Question, Vec<Lane>>,
}

/// A value for a register, or a bit for a mask, in one lane.
type Outcome = (Operand, usize, u128);

impl<'a> Arithmetic<'a> {
    pub fn new(trial: &'a Trial<'a>) -> Self {
        let mut records = HashMap::new();
        for (id, record) in trial.analysis().model.instructions.iter_enumerated() {
            // The meaning of an instruction on masks is that of one lane. Its twin has all bits.
            if !record.name.contains("_MASK") || !record.name.starts_with("S_") {
                records.entry(&**record.mir_name.as_ref().unwrap_or(&record.name)).or_insert(id);
            }
        }
        Self { trial, records, answers: HashMap::new() }
    }

    pub fn input_names(&self, name: &str) -> Vec<String> {
        self.records
            .get(name)
            .into_iter()
            .flat_map(|&id| self.trial.inputs(id))
            .map(|it| it.0)
            .collect()
    }

    pub fn run(&mut self, registers: &mut Registers, instruction: &Instruction) {
        let name = &instruction.name;
        let outcomes = if let Some((first, second)) =
            name.strip_prefix("V_DUAL_").and_then(|it| it.split_once("_X_"))
        {
            let names = [first, second.rsplit_once('_').unwrap().0].map(|it| format!("V_{it}"));
            let inputs = instruction.inputs.split_at(self.input_names(&names[0]).len());
            let halves = names.iter().zip(instruction.results.chunks(1)).zip([inputs.0, inputs.1]);
            halves
                .flat_map(|((name, result), inputs)| self.compute(registers, name, result, inputs))
                .collect()
        } else if name.starts_with("V_CMPX") {
            let name = name.replace("CMPX", "CMP").replace("_nosdst", "");
            self.compute(registers, &name, &[registers.mask("exec")], &instruction.inputs)
        } else {
            self.compute(registers, name, &instruction.results, &instruction.inputs)
        };
        outcomes
            .iter()
            .for_each(|(register, lane, value)| registers.write(register, *lane, *value));
    }

    /// A short form is its long one with no modifiers, and with VCC for each mask.
    fn compute(
        &mut self,
        registers: &mut Registers,
        name: &str,
        results: &[Operand],
        inputs: &[Operand],
    ) -> Vec<Outcome> {
        let id = *self.records.get(&*name.replace("_e32", "_e64")).expect("it has a record");
        let (model, is_vector, vcc) =
            (&self.trial.analysis().model, name.starts_with("V_"), registers.mask("vcc"));
        let (record, mut given) = (&model.instructions[id], inputs.iter());
        let input = |(own, width): (String, Option<u32>)| match name.ends_with("_e32") {
            true if !matches!(&*own, "src0" | "src1" | "src2") => (Operand::Number(0), width),
            _ => (given.next().unwrap_or(&vcc).clone(), width),
        };
        let inputs: Vec<_> = self.trial.inputs(id).into_iter().map(input).collect();
        let result = |position: usize| {
            let register = results.get(position).unwrap_or(&vcc).clone();
            let is_mask = matches!(model.operand_types[record.operands[position].ty].kind,
                OperandKind::Class(class) | OperandKind::RegisterOperand(class) if model.classes[class].name == "LaneMask");
            let width = if is_mask { 1 } else { 32 * register.dwords().len() as u32 };
            (register, width)
        };
        let mut results: Vec<_> = (0..record.defs).map(result).collect();
        let sets_scc = record.implicit_defs.iter().any(|&it| model.registers[it].name == "SCC");
        results.extend(sets_scc.then(|| (Operand::register("scc"), 1)));
        let widths: Vec<_> = results.iter().map(|it| it.1).collect();
        let (mut outcomes, mut masks) = (Vec::new(), vec![0; results.len()]);
        for lane in if is_vector { registers.active_lanes() } else { vec![0] } {
            let value =
                |(operand, width): &(Operand, Option<u32>)| match registers.read(operand, lane) {
                    bits if *width == Some(1) && !operand.dwords().is_empty() => bits >> lane & 1,
                    bits => bits & u128::MAX >> (128 - width.unwrap_or(128)),
                };
            let question = (
                id,
                inputs.iter().map(value).collect(),
                *registers.dword("scc", 0) & u32::from(!is_vector),
            );
            let answer = self.answers.entry(question).or_insert_with_key(|(_, values, scc)| {
                self.trial
                    .instruction(id, values, &[("SCC", 1, (*scc).into())], &widths)
                    .expect("it has a meaning")
            });
            for ((meant, (register, width)), mask) in answer.iter().zip(&results).zip(&mut masks) {
                let value = meant.bits & meant.fixed | registers.noise.u128(..) & !meant.fixed;
                *mask |= (value & 1) << lane;
                outcomes.extend((*width > 1).then(|| (register.clone(), lane, value)));
            }
        }
        // A mask is clear in the lanes that are off.
        outcomes.extend(
            results
                .into_iter()
                .zip(masks)
                .filter(|it| it.0.1 == 1)
                .map(|(it, mask)| (it.0, 0, mask)),
        );
        outcomes
    }
}
