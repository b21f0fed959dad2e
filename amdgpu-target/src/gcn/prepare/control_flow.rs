//! Brings control flow into the form that selection takes: no `switch`, and intrinsics that say where
//! lanes part and meet. A function that has those intrinsics already is left as it is.

use super::masks::Masks;
use crate::gcn::{Bound, Gcn, TABLES, mask_use};
use isel_codegen::Intrinsics;
use isel_codegen::analysis::{Flow, PartlyUndefined, Uniformity, Uses};
use isel_codegen::ir::{
    BlockId, Body, Builder, GlobalId, Instruction, Module, Op, Operand, TypeId,
};
use isel_codegen::prepare::{Construct, lower_switches, make_reducible, structurize};

pub(super) const UNIFORM: &str = "amdgpu.uniform";

pub(super) fn run(target: &Bound<Gcn>, module: &mut Module) {
    let mut functions = module.definitions();
    functions.retain(|&id| {
        let body = body_of(module, id);
        body.blocks().any(|block| is_undecided(module, body, body.terminator(block)))
    });
    if functions.is_empty() {
        return;
    }
    // Annotation declares more intrinsics, but no function that is yet to be analysed calls them.
    let intrinsics = Intrinsics::new(module, &TABLES.description);
    let has_masks = intrinsics.target_opcodes().any(|it| mask_use(it).is_some());
    for id in functions {
        module.edit_body(id, |module, body| {
            lower_switches(module, body, TypeId::I32, false);
            body.pack();
        });
        let body = body_of(module, id);
        let uses_mask = |it| intrinsics.target_opcode(body, it).and_then(mask_use).is_some();
        if has_masks && body.all_instructions().any(uses_mask) {
            continue;
        }
        let mut flow = Flow::new(body);
        if flow.irreducible {
            module.edit_body(id, |module, body| {
                make_reducible(module, body);
                body.pack();
            });
            flow = Flow::new(body_of(module, id));
        }
        let divergent = divergent_branches(target, module, &intrinsics, id, &flow);
        if !divergent.contains(&true) {
            continue;
        }
        let function = module.global(id).as_definition().expect("it has blocks");
        // Selection reports the attribute that is wrong.
        let Ok(subtarget) = target.0.subtarget_of(function) else { continue };
        let (result, masks) = (function.result, Masks::of(&subtarget));
        module.edit_body(id, |module, body| {
            let constructs =
                structurize(module, body, result, &|it| divergent.get(it.index()) == Some(&true));
            annotate(module, body, masks, &constructs);
            body.pack();
        });
    }
}

fn body_of(module: &Module, id: GlobalId) -> &Body {
    &module.global(id).as_definition().expect("it is a definition").body
}

/// Whether a terminator chooses a way, and nothing says yet whether lanes agree on it.
fn is_undecided(module: &Module, body: &Body, end: &Instruction) -> bool {
    let is_marked = || module.attached(end.attachments, UNIFORM).is_some();
    end.op == Op::Switch || end.op == Op::Branch && body.operands(end).len() == 3 && !is_marked()
}

/// For each value: whether it is a branch on which lanes can disagree.
fn divergent_branches(
    target: &Bound<Gcn>,
    module: &Module,
    intrinsics: &Intrinsics,
    id: GlobalId,
    flow: &Flow,
) -> Vec<bool> {
    let function = module.global(id).as_definition().expect("it has blocks");
    let body = &function.body;
    let (uses, undefined) = (Uses::new(body), PartlyUndefined::Divergent);
    let uniformity =
        Uniformity::for_target(target, module, intrinsics, function, flow, &uses, undefined)
            .expect("the target has lanes");
    let mut divergent = vec![false; body.value_count()];
    for end in flow.order.iter().map(|&block| body.terminator(block)) {
        divergent[end.id.index()] =
            uniformity.is_divergent(end.id) && is_undecided(module, body, end);
    }
    divergent
}

fn annotate(module: &mut Module, body: &mut Body, masks: Masks, constructs: &[Construct]) {
    let blocks: Vec<_> = body.blocks().collect();
    // The blocks that lead to the header of each loop that lanes leave one by one.
    let mut entries = vec![None::<Vec<BlockId>>; body.block_count()];
    for construct in constructs {
        if let Construct::Loop { header, .. } = construct {
            entries[header.index()] = Some(Vec::new());
        }
    }
    for &from in &blocks {
        body.successors(from)
            .for_each(|to| entries[to.index()].iter_mut().for_each(|it| it.push(from)));
    }
    // The lanes to turn on again at each block where lanes meet.
    let mut waiting = vec![None; body.block_count()];
    let mut is_annotated = vec![false; body.block_count()];
    for &construct in constructs {
        let (Construct::If { branch: block, .. } | Construct::Loop { latch: block, .. }) =
            construct;
        let end = body.terminator(block).id;
        let condition = body.operands(&body[end])[0];
        let mut builder = Builder::before(module, body, end);
        let test = match construct {
            Construct::If { join, is_else, .. } => {
                let (test, others) = match is_else.then(|| waiting[block.index()].take()).flatten()
                {
                    Some(skipped) => masks.switch_sides(&mut builder, skipped),
                    None => masks.part(&mut builder, condition),
                };
                waiting[join.index()] = Some(others);
                test
            }
            Construct::Loop { header, latch, exit } => {
                let first =
                    builder.body.instructions(header).next().expect("a block has an end").id;
                builder.move_before(first);
                let left_before = builder.phi(masks.ty);
                builder.move_before(end);
                let (all_done, left) = masks.leave_loop(&mut builder, condition, left_before);
                for from in entries[header.index()].take().unwrap_or_default() {
                    let lanes = if from == latch { left } else { Operand::from_bits(masks.ty, 0) };
                    builder.add_incoming(left_before, lanes, from);
                }
                waiting[exit.index()] = Some(left);
                all_done
            }
        };
        body.operands_mut(end)[0] = test;
        is_annotated[block.index()] = true;
    }
    for block in blocks {
        if let Some(lanes) = waiting[block.index()] {
            let first = body.instructions(block).find(|it| it.op != Op::Phi);
            let first = first.expect("a block has an end").id;
            masks.meet(&mut Builder::before(module, body, first), lanes);
        }
        // The `phi`s of the new blocks can hide from a later analysis that lanes agree on a branch.
        if !is_annotated[block.index()] && is_undecided(module, body, body.terminator(block)) {
            let (end, empty) = (body.terminator(block).id, module.empty_tuple());
            module.attach(&mut body[end].attachments, UNIFORM, empty);
        }
    }
}
