//! Emits inline assembly. Its node has a result for each output, and an operand for each input in a register.

use super::{Block, Operands, RegisterModel, no_class};
use crate::{
    AsmOperand, AsmPlace, AssemblyId, Constraint, InstId, Operand, Refusal, RegFlags, Register,
    Value,
};

impl<M: RegisterModel> Block<'_, M> {
    pub(super) fn emit_assembly(&mut self, node: Value) -> Result<(), Refusal> {
        self.release(|_| true)?;
        let id = AssemblyId(self.dag.payload(node) as u32);
        let assembly = self.function.assemblies.get(id.0 as usize).cloned();
        let assembly = assembly.ok_or_else(|| Refusal::new("the function has no such assembly"))?;
        let (mut operands, mut fixed_inputs, mut inputs) = (Operands::new(), Vec::new(), 0..);
        for (number, &listed) in assembly.operands.iter().enumerate() {
            operands.push(match (listed, assembly.place(number)) {
                (AsmOperand::Constant(constant), _) => constant,
                (_, None) => return Err(Refusal::new("an input is tied to what is no output")),
                (AsmOperand::Output { is_early_clobber, .. }, Some(place)) => {
                    let output = match place {
                        AsmPlace::Class(class) => Operand::def(self.function.new_register(class)),
                        AsmPlace::Register(register) => Operand::def(register),
                    };
                    if is_early_clobber {
                        output.constrained(Constraint::EarlyClobber)
                    } else {
                        output
                    }
                }
                // The output must stay apart from the other inputs, which it could not if it were one itself.
                (AsmOperand::Tied(output), Some(AsmPlace::Register(_)))
                    if matches!(
                        assembly.operands[usize::from(output)],
                        AsmOperand::Output { is_early_clobber: true, .. }
                    ) =>
                {
                    let value = self.operand(node, inputs.next().unwrap_or_default());
                    let has_lanes = matches!(
                        assembly.operands[usize::from(output)],
                        AsmOperand::Output { is_divergent: true, .. }
                    );
                    let (ty, from) = (self.dag.ty(value), self.register_of(value)?);
                    let class = self
                        .model
                        .class_for(self.description, ty, has_lanes)
                        .ok_or_else(|| no_class(ty))?;
                    Operand::input(self.copy_to_class(from, class))
                        .constrained(Constraint::Tied(output))
                }
                (_, Some(AsmPlace::Register(register))) => {
                    let value = self.operand(node, inputs.next().unwrap_or_default());
                    fixed_inputs.push((register, self.register_of(value)?));
                    Operand::input(register)
                }
                (_, Some(AsmPlace::Class(class))) => {
                    let value = self.operand(node, inputs.next().unwrap_or_default());
                    let register = self.register_in(value, class)?;
                    let input = Operand::input(self.copy_to_class(register, class));
                    match listed {
                        AsmOperand::Tied(output) => input.constrained(Constraint::Tied(output)),
                        _ => input,
                    }
                }
            });
        }
        operands.push(Operand::Assembly(id));
        operands.extend(assembly.clobbers.iter().map(|&register| {
            Operand::register(register, RegFlags::DEF | RegFlags::IMPLICIT)
                .constrained(Constraint::EarlyClobber)
        }));
        // A register that is an input cannot be kept apart from the inputs.
        for operand in &mut operands {
            if let Operand::Register { register: Register::Physical(written), constraint, .. } =
                operand
                && fixed_inputs.iter().any(|&(read, _)| written.overlaps(read))
            {
                *constraint = Constraint::None;
            }
        }
        fixed_inputs.into_iter().for_each(|(to, from)| self.function.emit_copy(to, from));
        self.function.emit(InstId::INLINEASM, &operands);
        for (number, value) in
            self.dag.results(node).enumerate().filter(|it| self.dag.use_count(it.1) > 0)
        {
            if let (
                Some(&AsmOperand::Output { is_divergent, .. }),
                Operand::Register { register, .. },
            ) = (assembly.operands.get(number), operands[number])
            {
                // The output may be in a bank that patterns know nothing of.
                let ty = self.dag.ty(value);
                let class = self
                    .model
                    .class_for(self.description, ty, is_divergent)
                    .ok_or_else(|| no_class(ty))?;
                self.progress[value.index()].register = Some(self.copy_to_class(register, class));
            }
        }
        Ok(())
    }
}
