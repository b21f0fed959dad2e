//! The native back end: from selected code to a code object, for gfx942, gfx11 and gfx12.

mod accumulators;
mod allocate;
mod constants;
mod copies;
mod dead_code;
mod dual_issue;
mod exec_masks;
mod finish;
mod frame;
mod lower;
mod merge;
pub(super) mod object;
mod optimize;
mod pairs;
mod phis;
mod pieces;
mod schedule;
mod shape;
mod shrink;
mod skips;
pub(super) mod supported;
pub(super) mod syntax;
mod tuples;
mod whole_wave;

pub(super) use finish::liveness::mark as mark_liveness;
pub(super) use finish::memory_model::Scopes;
pub(super) use finish::resources::Usage;
pub use object::Kernel;
pub(super) use supported::check_subtarget;
pub(crate) use supported::no_native_cpu;

use super::facts::Facts;
use super::occupancy::max_vgprs;
use super::{Native, Subtarget, reg};
use crate::attributes::number;
use isel_codegen::analysis::Flow;
use isel_codegen::ir::Attributes;
use isel_machine::Pass;
use isel_runtime::{BlockId, MachineFunction, MachineInst, PhysReg};
use std::sync::Arc;

type Result<T> = std::result::Result<T, isel_machine::Error>;

/// The positions of the conventions in `machine.td`.
mod convention {
    pub const OF_CALLS: usize = 0;
    pub const OF_LEAF_KERNELS: usize = 2;
    pub const OF_PROLOGUES: usize = 3;
}

impl Subtarget {
    /// How many SGPRs an instruction can name.
    fn sgprs(&self) -> u32 {
        if self.is_cdna() { 102 } else { 106 }
    }

    /// Some SGPRs that start so many before the end of those.
    fn last_sgprs(&self, distance: u32, count: u8) -> PhysReg {
        reg::SGPR0.offset((self.sgprs() - distance) as u16).run(count)
    }

    /// What a launch counts among the SGPRs besides those. gfx942 keeps two more pairs there.
    fn extra_sgprs(&self, uses_vcc: bool) -> u32 {
        if self.is_cdna() { 6 } else { 2 * u32::from(uses_vcc) }
    }
}

/// What the passes before `frame` settle for each other.
#[derive(Default)]
pub(super) struct Plan {
    /// Until `lower-pseudos`, it counts the accumulation registers too.
    max_vgprs: u32,
    max_agprs: u32,
    /// Its callers may give it no accumulation registers, and what it calls needs none.
    waives_agprs: bool,
    /// Without VCC.
    max_sgprs: u32,
    /// The flow of the blocks, which stays the same from `lower` to `allocate`, and from `waits` to `hazards`.
    flow: Option<Arc<Flow<BlockId>>>,
    has_whole_wave: bool,
    /// It has so many blocks that `far-branches` may need registers.
    may_jump_far: bool,
    /// About the most SGPRs that are in use at once.
    scalar_pressure: u32,
    vector_pressure: u32,
    /// The blocks from this number on are the allocator's.
    selected_blocks: usize,
}

impl Plan {
    pub fn new(subtarget: &Subtarget, attributes: &Attributes) -> Self {
        let max_vgprs = if subtarget.llc_finishes { 0 } else { max_vgprs(subtarget, attributes) };
        // Like llc's, the request counts VCC. It is raised to what one instruction may need.
        let (all, extra) = (subtarget.sgprs(), subtarget.extra_sgprs(true));
        let asked = number(attributes, "amdgpu-num-sgpr").filter(|&it| it > extra);
        let max_sgprs = asked.map_or(all, |it| (it - extra).clamp(24, all));
        let waives_agprs = attributes.has("amdgpu-no-agpr");
        Self { max_vgprs, max_sgprs, waives_agprs, ..Self::default() }
    }
}

fn left_to_llc(
    function: &MachineFunction,
    instruction: &MachineInst,
    why: &str,
) -> isel_machine::Error {
    let cause = format!("the native back end {why}; `--backend llc` has llc-19 finish the code");
    isel_machine::Error::at(function, instruction, cause)
}

/// Runs a pass that cannot fail.
fn always(function: &mut MachineFunction, pass: fn(&mut MachineFunction)) -> Result<()> {
    pass(function);
    Ok(())
}

fn flow_of(function: &mut MachineFunction) -> Arc<Flow<BlockId>> {
    let known = Facts::of(function).plan.flow.clone();
    let flow = known.unwrap_or_else(|| Flow::of_machine(function).into());
    Facts::of_mut(function).plan.flow.insert(flow).clone()
}

/// Runs a pass that cannot fail, and that keeps the flow and SSA form.
fn in_flow(
    function: &mut MachineFunction,
    pass: fn(&mut MachineFunction, &Flow<BlockId>),
) -> Result<()> {
    let flow = flow_of(function);
    pass(function, &flow);
    Ok(())
}

/// The passes over a selected function, in order.
pub(super) fn passes(subtarget: &Subtarget) -> Vec<Pass<Native>> {
    let others: &[&str] = match subtarget.is_cdna() {
        true => &["dual-issue", "hazards", "clauses", "delays"],
        false => &["accumulators", "wait-states"],
    };
    let mut passes: Vec<Pass<Native>> = vec![
        Pass { name: "split-phis", run: |_, _, it| always(it, phis::split) },
        Pass { name: "lower-pseudos", run: |_, _, it| lower::run(it) },
        Pass { name: "optimize", run: |_, _, it| in_flow(it, optimize::run) },
        Pass { name: "renumber", run: |_, _, it| always(it, MachineFunction::pack_with_registers) },
        Pass {
            name: "join-phis",
            run: |_, _, it| if phis::join(it) { in_flow(it, optimize::run) } else { Ok(()) },
        },
        Pass { name: "dead-code", run: |_, _, it| always(it, dead_code::run) },
        Pass { name: "pairs", run: |_, _, it| always(it, pairs::run) },
        Pass { name: "whole-wave", run: |_, _, it| whole_wave::mark(it) },
        Pass { name: "schedule", run: |_, _, it| in_flow(it, schedule::run) },
        Pass {
            name: "accumulators",
            run: |_, _, it| if accumulators::run(it) { in_flow(it, schedule::run) } else { Ok(()) },
        },
        Pass { name: "tuples", run: |_, _, it| in_flow(it, tuples::run) },
        Pass {
            name: "constrain",
            run: |_, backend, it| isel_machine::constrain_operands(backend, it),
        },
        Pass { name: "allocate", run: |_, backend, it| allocate::run(backend, it) },
        Pass { name: "exec-masks", run: |_, _, it| exec_masks::run(it) },
        Pass { name: "all-lanes", run: |_, _, it| always(it, whole_wave::switch_lanes) },
        Pass { name: "frame", run: |_, backend, it| frame::run(backend, it) },
        Pass { name: "copies", run: |_, _, it| copies::run(it) },
        Pass { name: "layout", run: |_, backend, it| isel_machine::lay_out_blocks(backend, it) },
        Pass { name: "skips", run: |_, _, it| always(it, skips::run) },
        Pass { name: "merge-blocks", run: |_, _, it| always(it, merge::run) },
        Pass { name: "shrink", run: |_, _, it| always(it, shrink::run) },
        Pass { name: "dual-issue", run: |_, _, it| always(it, dual_issue::run) },
        Pass { name: "memory-model", run: finish::memory_model::run },
        Pass { name: "waits", run: finish::waits::run },
        Pass { name: "expand", run: finish::expand },
        Pass { name: "hazards", run: finish::hazards::run },
        Pass { name: "wait-states", run: finish::wait_states::run },
        Pass { name: "clauses", run: finish::clauses::run },
        Pass { name: "delays", run: finish::delays::run },
        Pass { name: "addresses", run: finish::addresses::run },
        Pass { name: "far-branches", run: finish::far_branches::run },
        Pass { name: "resources", run: finish::resources::run },
    ];
    passes.retain(|it| !others.contains(&it.name));
    passes
}
