//! Counts what a function itself needs of a launch. Its code is final.

use crate::gcn::facts::Facts;
use crate::gcn::{Native, reg};
use isel_machine::{Backend, Error};
use isel_runtime::{InstFlags, MachineFunction, Operand, PhysReg, Register};

/// The registers and the stack of a function, without those of the functions that it calls.
#[derive(Clone, Default)]
pub(in crate::gcn) struct Usage {
    /// The bytes of each lane's frame. The pass that lays it out sets this.
    pub frame_bytes: u32,
    pub has_dynamic_stack: bool,
    /// One more than the highest numbers.
    pub vgprs: u32,
    pub sgprs: u32,
    pub uses_vcc: bool,
    /// The symbols that it calls by name.
    pub callees: Vec<u32>,
    pub calls_indirectly: bool,
}

impl Usage {
    fn note(&mut self, register: PhysReg) {
        let end = |first: PhysReg, count: u16| {
            let number = register.number().wrapping_sub(first.number());
            if number < count { u32::from(number) + u32::from(register.count()) } else { 0 }
        };
        self.vgprs = self.vgprs.max(end(reg::VGPR0, 256));
        self.sgprs = self.sgprs.max(end(reg::SGPR0, 106));
        self.uses_vcc |= matches!(register, reg::VCC | reg::VCC_LO | reg::VCC_HI)
            || register == reg::VCC_LO.run(2);
    }
}

pub(in crate::gcn::native) fn run(
    _: &mut Native,
    _: &mut Backend<'_>,
    function: &mut MachineFunction,
) -> Result<(), Error> {
    let mut usage = std::mem::take(&mut Facts::of_mut(function).usage);
    usage.has_dynamic_stack = function.frame.is_dynamic;
    for instruction in function.layout.iter().flat_map(|&it| &function.block(it).instructions) {
        let desc = crate::gcn::TABLES.description.instruction(instruction.opcode);
        let mut callee = None;
        for operand in instruction.operands(function) {
            match *operand {
                Operand::Register { register: Register::Physical(it), .. } => usage.note(it),
                Operand::Symbol(symbol) => callee = Some(symbol.id),
                _ => {}
            }
        }
        usage.uses_vcc |=
            desc.implicit_defs.contains(&reg::VCC) || desc.implicit_uses.contains(&reg::VCC);
        if desc.flags.contains(InstFlags::CALL) {
            usage.callees.extend(callee);
            usage.calls_indirectly |= callee.is_none();
        }
    }
    usage.callees.sort_unstable();
    usage.callees.dedup();
    Facts::of_mut(function).usage = usage;
    Ok(())
}
