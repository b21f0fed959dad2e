//! Starts each load as early in its block as the registers allow. The function is in SSA form.
//!
//! Where many registers are in use, instructions first move down to their users.
//!
//! A load takes along what computes its address. Loads that arrive at one place come in a row, after all
//! their addresses, and so make a clause. On RDNA, chains of arithmetic then take turns.

mod aliases;
mod graph;
mod interleave;
mod pressure;
mod sink;

use super::shape::shape;
use crate::gcn::facts::Facts;
use crate::gcn::traits;
use graph::{Graph, Kind};
use isel_codegen::analysis::Flow;
use isel_runtime::{BlockId, InstFlags, MachineFunction, MachineInst};
use pressure::{Lives, Pressure};

/// The scalar and the vector registers that cost no wave its place. Tuples waste a few more.
const FREE: Pressure = [80, 56];
/// How many instructions a load passes at most.
const REACH: usize = 512;
/// The most registers that chains of arithmetic may add by taking turns, and the fewest instructions that are worth it.
const INTERLEAVING_ROOM: Pressure = [4, 8];
const INTERLEAVED_INSTRUCTIONS: usize = 4;

pub(super) fn run(function: &mut MachineFunction, flow: &Flow<BlockId>) {
    let mut lives = Lives::new(function, flow);
    let (mut profile, mut most) = (Vec::new(), [0; 2]);
    let mut peaks = Vec::with_capacity(flow.order.len());
    let (mut graph, mut new, mut readers) = (Graph::new(function), Vec::new(), Vec::new());
    for &block in &flow.order {
        let code = &function.visit(block).instructions;
        let mut peak = lives.profile(function, block, code, &mut profile);
        if pressure::max(peak, FREE) != FREE {
            graph.build(function, code);
            sink::sink(function, block, (&graph, &lives), &mut readers, &mut new);
            let reached = lives.profile(function, block, &new, &mut profile);
            let excess = |it: Pressure| {
                4 * u32::from(it[1].saturating_sub(FREE[1]))
                    + u32::from(it[0].saturating_sub(FREE[0]))
            };
            if excess(reached) < excess(peak) {
                std::mem::swap(&mut function.block_mut(block).instructions, &mut new);
                peak = reached;
            }
        }
        peaks.push(peak);
        most = pressure::max(most, peak);
    }
    let is_cdna = Facts::of(function).subtarget.is_cdna();
    let plan = &mut Facts::of_mut(function).plan;
    let scalars = FREE[0].min(plan.max_sgprs as u16 * 4 / 5);
    (plan.scalar_pressure, plan.vector_pressure) = (most[0].max(scalars).into(), most[1].into());
    // What the function needs somewhere, it has everywhere.
    let budget = [scalars, vector_budget(most[1], plan.max_vgprs as u16)];
    let (max_vgprs, mut aliases) = (plan.max_vgprs as u16, aliases::Aliases::default());
    for (&block, peak) in flow.order.iter().zip(&mut peaks) {
        let code = &function.visit(block).instructions;
        if !code.iter().skip(1).any(|it| shape(it.opcode).flags.contains(InstFlags::MAY_LOAD)) {
            continue;
        }
        graph.build(function, code);
        let floors = aliases.floors(function, &graph, code);
        let allowed = pressure::max(*peak, [budget[0] + 12, budget[1] + 4]);
        // The addresses that move up may live longer than was reckoned.
        let lower = budget.map(|it| it * 3 / 4);
        for (budget, batch) in [(budget, u32::MAX), (lower, u32::MAX), (budget, 8), (lower, 1)] {
            lives.profile(function, block, code, &mut profile);
            hoist_loads((&graph, floors), code, &mut profile, budget, batch, &mut new);
            let reached = lives.profile(function, block, &new, &mut profile);
            if pressure::max(reached, allowed) == allowed {
                std::mem::swap(&mut function.block_mut(block).instructions, &mut new);
                *peak = reached;
                break;
            }
        }
    }
    let mut interleaver = interleave::Interleaver::default();
    for (&block, peak) in flow.order.iter().zip(peaks).filter(|_| !is_cdna) {
        let code = &function.visit(block).instructions;
        let vectors = most[1].max(FREE[1]).max(peak[1] + INTERLEAVING_ROOM[1] / 2);
        let limit = [scalars, vectors.min(max_vgprs - max_vgprs / 8)];
        let room = [0, 1].map(|it| limit[it].saturating_sub(peak[it]).min(INTERLEAVING_ROOM[it]));
        let mut arithmetic = code.iter().filter(|it| shape(it.opcode).has(traits::VALU));
        if room[1] > 0 && arithmetic.nth(INTERLEAVED_INSTRUCTIONS - 1).is_some() {
            graph.build(function, code);
            interleaver.run((function, &graph, &lives), code, room, &mut new);
            std::mem::swap(&mut function.block_mut(block).instructions, &mut new);
        }
    }
}

/// The VGPRs that loads may fill, in a function that needs some anyway.
fn vector_budget(needed: u16, limit: u16) -> u16 {
    (needed + needed / 5).max(FREE[1]).min(limit.saturating_sub(limit / 8))
}

/// The addresses of `batch` loads that move to one place come before the first of those.
fn hoist_loads(
    (graph, floors): (&Graph, &[u32]),
    code: &[MachineInst],
    profile: &mut [Pressure],
    budget: Pressure,
    batch: u32,
    new: &mut Vec<MachineInst>,
) {
    // For each node: the first position that its users can move to, and how many loads it waits for in turn.
    let mut ready = Vec::<(u32, u32)>::with_capacity(graph.nodes.len());
    // For each node: where it goes, its turn among those that go there, and its number.
    let mut keys = Vec::<(u32, u64, u32)>::with_capacity(graph.nodes.len());
    let (mut floor, mut loads) = (0, 0);
    for (number, node) in (0..).zip(&graph.nodes) {
        let inputs = graph.inputs(node).iter().map(|&it| ready[it as usize]);
        let (earliest, level) =
            inputs.fold((floor, 0), |all, it| (all.0.max(it.0), all.1.max(it.1)));
        let mut key = (node.start, u64::MAX, number);
        ready.push(match node.kind {
            Kind::Movable => (earliest, level),
            Kind::Load { bank, size, .. } => {
                let lowest = (earliest.max(floors[number as usize]) as usize)
                    .max((node.start as usize).saturating_sub(REACH));
                let passed = profile[lowest..node.start as usize].iter().rev();
                let count = passed.take_while(|it| it[bank] + size <= budget[bank]).count() as u32;
                let target = graph.boundary_from(node.start - count);
                profile[target as usize..node.start as usize]
                    .iter_mut()
                    .for_each(|it| it[bank] += size);
                key = (target, u64::from(level) << 32 | u64::from(2 * (loads / batch) + 1), number);
                loads += 1;
                (target, level + 1)
            }
            Kind::Fixed { .. } => (node.end, 0),
            Kind::Barrier => {
                floor = node.end;
                (node.end, 0)
            }
        });
        keys.push(key);
    }
    for (number, node) in graph.nodes.iter().enumerate().rev() {
        let (target, turn, _) = keys[number];
        for &input in graph.inputs(node).iter().filter(|_| turn != u64::MAX) {
            if graph.nodes[input as usize].kind == Kind::Movable {
                keys[input as usize] = keys[input as usize].min((target, turn & !1, input));
            }
        }
    }
    keys.sort_unstable();
    new.clear();
    for node in keys.iter().map(|it| &graph.nodes[it.2 as usize]) {
        new.extend_from_slice(&code[node.start as usize..node.end as usize]);
    }
}
