//! Leaves a flag in its register from the instruction that sets it to those that read it.
//!
//! A value is *held* if all its users want it in the register where it arises. It is copied out only
//! if something is about to overwrite that register before the last of them.

use super::{Block, RegisterModel};
use crate::{InstDesc, InstFlags, Opcode, PhysReg, Refusal, Register, Value};
use smallvec::SmallVec;

#[derive(Clone, Copy)]
pub(super) struct Held {
    pub register: PhysReg,
    pub value: Value,
    /// How many instructions are still to read it.
    pub readers: u32,
}

impl<M: RegisterModel> Block<'_, M> {
    /// For an `in_reg` node: its value, if that is an implicit result in that very register.
    #[inline(always)]
    pub(super) fn input_in_place(&self, node: Value) -> Option<Value> {
        if self.dag.opcode(node) != Opcode::IN_REG {
            return None;
        }
        let source = self.operand(node, 0);
        let desc = self.description.instruction(self.dag.opcode(source).instruction()?);
        let position = self.dag.result_number(source).checked_sub(desc.results.into())?;
        let register = *desc.implicit_defs.get(position)?;
        (self.dag.as_register(node) == Some(register.into())).then_some(source)
    }

    pub(super) fn is_held(&self, value: Value) -> bool {
        self.held.iter().any(|held| held.value == value)
    }

    /// Copies a held value out, for the readers that come after its register is overwritten.
    fn save(&mut self, Held { register, value, .. }: Held) -> Result<(), Refusal> {
        self.progress[value.index()].register = Some(self.copy_out(register, value)?.into());
        Ok(())
    }

    /// Saves and lets go of the values in the registers that are about to be overwritten.
    #[inline]
    pub(super) fn release(
        &mut self,
        is_overwritten: impl Fn(PhysReg) -> bool,
    ) -> Result<(), Refusal> {
        while let Some(at) = self.held.iter().position(|held| is_overwritten(held.register)) {
            let held = self.held.remove(at);
            self.save(held)?;
        }
        Ok(())
    }

    /// Saves the held values that an instruction overwrites, or the copies before it do. Those that it
    /// can still read are left with no further readers.
    #[cold]
    pub(super) fn make_room_for(
        &mut self,
        node: Value,
        desc: &InstDesc<'_>,
    ) -> Result<(), Refusal> {
        let (dag, description) = (self.dag, self.description);
        let (mut read, mut written) = (SmallVec::<[Value; 2]>::new(), SmallVec::<[_; 4]>::new());
        for operand in dag.operands(node).iter().map(|&operand| dag.resolve(operand)) {
            if let (Opcode::IN_REG, Some(Register::Physical(register))) =
                (dag.opcode(operand), dag.as_register(operand))
            {
                match self.operand(operand, 0) {
                    source if self.is_held(source) => read.push(source),
                    _ => written.push(register),
                }
            }
        }
        let overlaps = |all: &[PhysReg], held| all.iter().any(|&it| description.overlap(it, held));
        // A post-select hook may emit anything before its instruction.
        self.release(|held| desc.post_select.is_some() || overlaps(&written, held))?;
        for at in 0..self.held.len() {
            let held = &mut self.held[at];
            held.readers -= read.iter().filter(|&&it| it == held.value).count() as u32;
            let is_call = desc.flags.contains(InstFlags::CALL);
            if held.readers > 0 && (is_call || overlaps(desc.implicit_defs, held.register)) {
                held.readers = 0;
                self.save(self.held[at])?;
            }
        }
        Ok(())
    }
}
