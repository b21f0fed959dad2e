//! Puts variables into SSA form, as Cytron and others do: `phi`s on the dominance frontiers of the stores,
//! and then one walk down the dominator tree.

use super::{Plan, Variable};
use crate::analysis::{Flow, gep_offset, pointer_position};
use crate::ir::{BlockId, Body, Builder, Module, Op, Operand, Source, TypeId, ValueId};
use crate::prepare::Replacements;
use crate::prepare::runs::Lane;
use index_vec::{IndexVec, index_vec};
use smallvec::SmallVec;

/// Frontiers and `phi`s can grow with the square of a function. One that needs more than so many steps for
/// each of its values keeps its objects.
const STEPS_PER_VALUE: usize = 64;

/// For each block: the variables that need a `phi` there.
type Joins = IndexVec<BlockId, SmallVec<[u32; 4]>>;

pub(super) fn run(module: &mut Module, body: &mut Body, plan: &Plan) {
    if plan.variables.is_empty() {
        return;
    }
    let (flow, mut variable_of) = (Flow::new(body), index_vec![None; body.value_count()]);
    plan.accesses.iter().for_each(|&(access, variable)| variable_of[access] = Some(variable));
    let Some(joins) = find_joins(body, &flow, plan, &variable_of) else { return };
    let mut first_phis = index_vec![0; body.block_count()];
    for &block in &flow.order {
        first_phis[block] = body.value_count();
        for &variable in &joins[block] {
            let phi = body.new_instruction(Op::Phi, plan.variables[variable as usize].ty, &[]);
            body[phi].location = body.terminator(block).location;
            body.prepend(block, phi);
        }
    }
    let phis = |block: BlockId| joins[block].iter().zip((first_phis[block]..).map(ValueId::new));

    let undefined = |it: &Variable| Operand { ty: it.ty, source: Source::Undef };
    let mut current: Vec<_> = plan.variables.iter().map(undefined).collect();
    // Each write with the value before it, and each block on the way here with the writes before it.
    let (mut log, mut path) = (Vec::<(u32, Operand)>::new(), Vec::<(BlockId, usize)>::new());
    let (mut replacements, mut code) = (Replacements::default(), Vec::new());
    for block in flow.dominator_order() {
        while let Some((_, start)) = path.pop_if(|it| !flow.dominates(it.0, block)) {
            log.drain(start..).rev().for_each(|(variable, old)| current[variable as usize] = old);
        }
        path.push((block, log.len()));
        for (&variable, phi) in phis(block) {
            log.push((
                variable,
                std::mem::replace(&mut current[variable as usize], body[phi].result()),
            ));
        }
        code.extend(
            body.instructions(block).filter_map(|it| Some((it.id, (*variable_of.get(it.id)?)?))),
        );
        for (access, number) in code.drain(..) {
            let (variable, old) = (&plan.variables[number as usize], current[number as usize]);
            let stored = matches!(body[access].op, Op::Store(_))
                .then(|| replacements.resolve(body.operands(&body[access])[0]));
            let value = match variable.lane {
                None => stored.unwrap_or(old),
                Some(lane) => {
                    let builder = &mut Builder::before(module, body, access);
                    let first = first_lane(builder, access, variable.start, lane);
                    match stored {
                        Some(part) => lane.write(builder, old, first, part),
                        None => lane.read(builder, old, first, builder.body[access].ty),
                    }
                }
            };
            if stored.is_some() {
                log.push((number, std::mem::replace(&mut current[number as usize], value)));
                body.remove(access);
            } else {
                replacements.replace(body, access, value);
            }
        }
        for next in body.successors(block).collect::<SmallVec<[_; 2]>>() {
            phis(next).for_each(|(&variable, phi)| {
                body.add_incoming(phi, current[variable as usize], block)
            });
        }
    }
    replacements.apply(body);
}

/// The number of the first lane that an access reaches, in a variable that starts at `start`.
fn first_lane(builder: &mut Builder<'_>, access: ValueId, start: u64, lane: Lane) -> Operand {
    let (body, mut terms) = (&*builder.body, SmallVec::<[_; 2]>::new());
    let position = pointer_position(body[access].op).expect("it is an access");
    let (mut pointer, mut offset) = (body.operands(&body[access])[position], -(start as i64));
    while let Some(step) = body.definition(pointer).filter(|it| !matches!(it.op, Op::Alloca(..))) {
        let operands = body.operands(step);
        if let Op::Gep(ty) = step.op {
            let note = |index, factor, _| terms.push((index, factor / lane.bytes));
            offset += gep_offset(builder.module, ty, &operands[1..], note);
        }
        pointer = operands[0];
    }
    let constant = builder.int(TypeId::I32, offset / lane.bytes as i64);
    terms.into_iter().fold(constant, |sum, (index, factor)| {
        let is_wide = builder.module.types.value_type(index.ty).is_some_and(|it| it.bits() > 32);
        let mut term = builder.cast(if is_wide { Op::Trunc } else { Op::SExt }, index, TypeId::I32);
        if factor != 1 {
            let factor = builder.int(TypeId::I32, factor as i64);
            term = builder.binary(Op::Mul, term, factor);
        }
        if sum.bits() == Some(0) { term } else { builder.binary(Op::Add, term, sum) }
    })
}

fn find_joins(
    body: &Body,
    flow: &Flow,
    plan: &Plan,
    variable_of: &IndexVec<ValueId, Option<u32>>,
) -> Option<Joins> {
    let count = plan.variables.len();
    let mut writers = vec![SmallVec::<[BlockId; 4]>::new(); count];
    // A variable needs no `phi` if each block that reads it has written all of it first.
    let mut crosses_blocks = vec![false; count];
    for &block in &flow.order {
        for access in body.instructions(block) {
            let Some(number) = variable_of[access.id].map(|it| it as usize) else { continue };
            let is_store = matches!(access.op, Op::Store(_));
            if writers[number].last() != Some(&block) {
                crosses_blocks[number] |= !is_store || plan.variables[number].lane.is_some();
                writers[number].extend(is_store.then_some(block));
            }
        }
    }
    let mut budget = STEPS_PER_VALUE * body.value_count();
    let mut frontiers = index_vec![SmallVec::<[BlockId; 4]>::new(); body.block_count()];
    for &join in flow.order.iter().filter(|&&it| flow.predecessors(it).len() > 1) {
        for mut block in flow.predecessors(join).iter().copied() {
            while block != flow.immediate_dominator(join) && frontiers[block].last() != Some(&join)
            {
                budget = budget.checked_sub(1)?;
                frontiers[block].push(join);
                block = flow.immediate_dominator(block);
            }
        }
    }
    let mut joins: Joins = index_vec![SmallVec::new(); body.block_count()];
    for (variable, mut pending) in (0..).zip(writers).filter(|it| crosses_blocks[it.0 as usize]) {
        while let Some(block) = pending.pop() {
            budget = budget.checked_sub(frontiers[block].len())?;
            for &join in &frontiers[block] {
                if joins[join].last() != Some(&variable) {
                    budget = budget.checked_sub(flow.predecessors(join).len())?;
                    joins[join].push(variable);
                    pending.push(join);
                }
            }
        }
    }
    Some(joins)
}
