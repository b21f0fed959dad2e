//! Tells the allocator which registers a function may use, and runs it.
//!
//! Each lane's way through the code is one that the wave could take too, and a vector instruction leaves the
//! lanes that are off alone. So both banks are allocated along the same edges. `exec-masks` then has the
//! vector moves of each edge run in the lanes that take it.

use super::frame::{OFFSET_REGISTER, spare_vgprs};
use super::shape::shape;
use super::{Result, SGPRS, whole_wave};
use crate::gcn::facts::Facts;
use crate::gcn::{RegClass, Role, reg};
use isel_machine::Backend;
use isel_runtime::{InstId, MachineFunction};

/// The position of the convention with no callee-saved register.
const SAVES_NOTHING: u32 = 1;

/// A fused sum has a short form if it overwrites its addend.
fn reused_input(opcode: InstId) -> Option<usize> {
    let shape = shape(opcode);
    (shape.role == Role::FusedSum).then(|| shape.sources[2].position)
}

pub(super) fn run(backend: &mut Backend<'_>, function: &mut MachineFunction) -> Result<()> {
    let (block_count, has_calls) = (function.blocks().len(), function.frame.has_calls);
    let spare: Vec<_> = spare_vgprs(backend, function);
    let Facts { plan, abi, subtarget, .. } = Facts::of_mut(function);
    backend.alternating_class = (subtarget.masks().lanes == 32).then_some(RegClass::VGPR_32.id());
    plan.selected_blocks = block_count;
    backend.reused_input = reused_input;
    backend.withheld.clear();
    backend
        .withheld
        .extend((plan.max_vgprs as u16..256).map(|it| reg::VGPR0.offset(it)).chain(spare));
    let is_leaf_kernel = abi.convention.is_entry() && !has_calls;
    // Calls and returns have their own uses for the first 34.
    let sgprs = if is_leaf_kernel { plan.max_sgprs } else { plan.max_sgprs.max(34) };
    backend.withheld.extend((sgprs..SGPRS - 1).map(|it| reg::SGPR0.offset(it as u16)));
    backend.withheld.push(OFFSET_REGISTER);
    backend.withheld.extend(plan.has_whole_wave.then_some(whole_wave::SAVED_LANES));
    function.frame.convention = if is_leaf_kernel { SAVES_NOTHING } else { 0 };
    isel_machine::allocate_registers(backend, function)?;
    function.lane_edges.clear();
    Ok(())
}
