//! Counts what a function itself needs of a launch. Its code is final.

use super::{Outcome, describe, slots};
use crate::gcn::facts::Facts;
use crate::gcn::{Native, traits};
use isel_machine::Backend;
use isel_runtime::{InstFlags, MachineFunction, Operand};

/// The registers and the stack of a function, without those of the functions that it calls.
#[derive(Clone, Default)]
pub(in crate::gcn) struct Usage {
    /// The bytes of each lane's frame. The pass that lays it out sets this.
    pub frame_bytes: u32,
    pub has_dynamic_stack: bool,
    /// One more than the highest numbers.
    pub vgprs: u32,
    pub agprs: u32,
    pub sgprs: u32,
    pub uses_vcc: bool,
    /// The symbols that it calls by name.
    pub callees: Vec<u32>,
    pub calls_indirectly: bool,
}

pub(in crate::gcn::native) fn run(
    _: &mut Native,
    _: &mut Backend<'_>,
    function: &mut MachineFunction,
) -> Outcome {
    let mut usage = std::mem::take(&mut Facts::of_mut(function).usage);
    let is_entry = Facts::of(function).subtarget.is_entry;
    usage.has_dynamic_stack = function.frame.is_dynamic;
    for instruction in function.layout.iter().flat_map(|&it| &function.visit(it).instructions) {
        let desc = describe(instruction);
        slots::for_each(function, instruction, &desc, false, |access| match access.slots.start {
            ..slots::VCC => usage.sgprs = usage.sgprs.max(access.slots.end as u32),
            slots::VCC..slots::SCALAR_END => usage.uses_vcc = true,
            slots::AGPR0.. => {
                usage.agprs = usage.agprs.max((access.slots.end - slots::AGPR0) as u32)
            }
            slots::VGPR0.. => {
                usage.vgprs = usage.vgprs.max((access.slots.end - slots::VGPR0) as u32)
            }
            _ => {}
        });
        // An address that points to no object must still find private memory set up.
        if is_entry && desc.target_flags & traits::SCRATCH != 0 {
            usage.frame_bytes = usage.frame_bytes.max(4);
        }
        if desc.flags.contains(InstFlags::CALL) {
            match desc.operand_named("callee").map(|it| instruction.operands(function)[it]) {
                Some(Operand::Symbol(callee)) => usage.callees.push(callee.id),
                _ => usage.calls_indirectly = true,
            }
        }
    }
    usage.callees.sort_unstable();
    usage.callees.dedup();
    Facts::of_mut(function).usage = usage;
    Ok(())
}
