//! Checks that a function is in SSA form. Its blocks and operands are known to be well formed.

use crate::analysis::Flow;
use crate::ir::{BlockId, Body, Instruction, LocalNames, Location, Op, Operand};
use smallvec::SmallVec;

type Outcome = Result<(), (Location, String)>;

pub(super) fn check(body: &Body) -> Outcome {
    let flow = Flow::new(body);
    if let Some(&from) = flow.predecessors(body.entry()).first() {
        return Err((body.terminator(from).location, "nothing may jump to the entry block".into()));
    }
    // Within a block, a value is available once the walk has passed it.
    let mut passed = vec![false; body.value_count()];
    for block in body.blocks() {
        for instruction in body.instructions(block) {
            if matches!(instruction.op, Op::Phi) {
                check_phi(body, &flow, instruction, block)?;
            } else {
                for &operand in body.operands(instruction) {
                    check_use(body, &flow, instruction, operand, block, |source| {
                        passed[source.id.index()]
                    })?;
                }
            }
            passed[instruction.id.index()] = true;
        }
    }
    Ok(())
}

fn check_phi(body: &Body, flow: &Flow, phi: &Instruction, block: BlockId) -> Outcome {
    let mut sources = SmallVec::<[BlockId; 8]>::new();
    for (value, from) in body.incoming(phi) {
        check_use(body, flow, phi, value, from, |_| true)?;
        sources.push(from);
    }
    let mut edges = SmallVec::<[BlockId; 8]>::from_slice(flow.predecessors(block));
    sources.sort_unstable();
    edges.sort_unstable();
    if sources != edges {
        return Err((phi.location, "a `phi` has one value for each edge into its block".into()));
    }
    if sources.windows(2).any(|pair| pair[0] == pair[1]) {
        let mut inputs: Vec<_> = body.incoming(phi).collect();
        inputs.sort_by_key(|input| input.1);
        if inputs
            .windows(2)
            .any(|pair| pair[0].1 == pair[1].1 && surely_differ(pair[0].0, pair[1].0))
        {
            return Err((
                phi.location,
                "a `phi` has the same value for all edges from one block".into(),
            ));
        }
    }
    Ok(())
}

/// Equal compound constants need not be one operand.
fn surely_differ(a: Operand, b: Operand) -> bool {
    match (a.bits(), b.bits()) {
        (Some(a), Some(b)) => a != b,
        _ => a != b && (a.value().is_some() || b.value().is_some()),
    }
}

/// Checks a use in `block`. `comes_first` tells whether a definition in that block is before the use.
#[inline(always)]
fn check_use(
    body: &Body,
    flow: &Flow,
    user: &Instruction,
    operand: Operand,
    block: BlockId,
    comes_first: impl FnOnce(&Instruction) -> bool,
) -> Outcome {
    let Some((source, home)) = body.definition(operand).and_then(|it| Some((it, it.block()?)))
    else {
        return Ok(());
    };
    let available = if home == block { comes_first(source) } else { flow.dominates(home, block) };
    if available || !flow.is_reachable(block) {
        return Ok(());
    }
    let name = LocalNames::new(body).value(source.id);
    Err((user.location, format!("`%{name}` is not defined on every path to this use")))
}
