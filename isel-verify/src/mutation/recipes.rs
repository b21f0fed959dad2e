//! Results with one mistake each.

use isel_dsl::model::{InstructionId, Model, Rule};
use isel_dsl::patterns::{Recipe, Step, Use};
use isel_runtime::Opcode;

use super::Kind;
use crate::Description;
use crate::meaning::Subject;

/// The recipe with one step changed or passed over, in each way that it can be.
pub fn recipes(description: &Description<'_>, recipe: &Recipe) -> Vec<(Kind, Recipe)> {
    let (model, mut all) = (&description.analysis.model, Vec::new());
    for (index, step) in recipe.steps.iter().enumerate() {
        let changes = [
            (Kind::Operands, swapped(model, recipe, step)),
            (Kind::Constant, with_next_constant(step)),
            (Kind::Signedness, with_other_sign(model, step)),
            (Kind::Operation, with_other_operation(description, step)),
            (Kind::Transform, without_transform(step)),
            (Kind::Subregister, with_other_subregister(model, step)),
        ];
        for (kind, step) in changes {
            let Some(step) = step else { continue };
            let mut changed = recipe.clone();
            changed.steps[index] = step;
            all.push((kind, changed));
        }
        if let Step::Node { operator, operands, .. } = step
            && description.opcode(*operator) == Some(Opcode::FREEZE)
        {
            all.push((Kind::Freeze, passing_over(recipe, index, operands[0])));
        }
    }
    for flag in recipe.dropped_flags {
        all.push((
            Kind::Flags,
            Recipe { dropped_flags: recipe.dropped_flags - flag, ..recipe.clone() },
        ));
    }
    all
}

/// With `operand` wherever a rewrite uses the node that one step makes.
fn passing_over(recipe: &Recipe, index: usize, operand: Use) -> Recipe {
    let mut recipe = recipe.clone();
    let operands = recipe.steps.iter_mut().flat_map(|step| match step {
        Step::Node { operands, .. } => &mut operands[..],
        _ => &mut [],
    });
    let uses = operands.chain(&mut recipe.results);
    uses.filter(|at| usize::from(at.step) == index).for_each(|at| *at = operand);
    recipe
}

fn with_next_constant(step: &Step) -> Option<Step> {
    let Step::Constant { value, ty, immediate } = *step else { return None };
    Some(Step::Constant { value: value.wrapping_add(1), ty, immediate })
}

fn without_transform(step: &Step) -> Option<Step> {
    let Step::Transform { inputs, immediate, .. } = step else { return None };
    // In a rewrite, the input may have another type than its place.
    immediate.then_some(Step::Convert { input: *inputs.first()?, immediate: true })
}

fn with_other_subregister(model: &Model, step: &Step) -> Option<Step> {
    let Step::SubReg(index) = *step else { return None };
    let old = &model.subreg_indices[index];
    let other =
        model.subreg_indices.position(|new| new.bits == old.bits && new.offset != old.offset);
    other.map(Step::SubReg)
}

/// With the next node or instruction that has a meaning and takes the same operands.
fn with_other_operation(description: &Description<'_>, step: &Step) -> Option<Step> {
    let (analysis, mut step) = (description.analysis, step.clone());
    let (operators, instructions) = (&analysis.model.operators, &analysis.model.instructions);
    match &mut step {
        Step::Node { operator, .. } => {
            let old = &operators[*operator];
            *operator = operators.indices().skip(operator.index() + 1).find(|&id| {
                let new = &operators[id];
                (new.results, new.operands, &new.constraints)
                    == (old.results, old.operands, &old.constraints)
                    && description.meanings.has(&Subject::operator(analysis, id))
            })?;
        }
        Step::Instruction(step) => {
            let types =
                |id: InstructionId| instructions[id].operands.iter().map(|operand| operand.ty);
            let old = step.instruction;
            step.instruction = instructions.indices().skip(old.index() + 1).find(|&id| {
                types(id).eq(types(old))
                    && description.meanings.has(&Subject::Record(instructions[id].record))
            })?;
        }
        _ => return None,
    }
    Some(step)
}

/// With its first two operands of one type exchanged.
fn swapped(model: &Model, recipe: &Recipe, step: &Step) -> Option<Step> {
    let mut step = step.clone();
    let (operands, first, second) = match &mut step {
        Step::Transform { inputs, .. } => (inputs, 0, 1),
        Step::Node { operator, operands, .. } => {
            let operator = &model.operators[*operator];
            let kind = |at: usize| {
                let at = operator.results + at;
                let earlier = operator.constraints.iter().find(|x| x.rule == Rule::SameAs(at));
                earlier.map_or(at, |constraint| constraint.position)
            };
            let first = (0..operands.len()).find(|&at| kind(at) == kind(at + 1))?;
            (operands, first, first + 1)
        }
        Step::Instruction(step) => {
            let is_fixed = |at: &usize| {
                matches!(
                    recipe.steps[usize::from(step.operands[*at].step)],
                    Step::Constant { .. }
                        | Step::Class(_)
                        | Step::SubReg(_)
                        | Step::Register { .. }
                )
            };
            let mut free = (0..step.operands.len()).filter(|at| !is_fixed(at));
            let (first, second) = (free.next()?, free.next()?);
            (&mut step.operands, first, second)
        }
        _ => return None,
    };
    (second < operands.len()).then(|| operands.swap(first, second))?;
    Some(step)
}

/// With the node, condition or instruction whose name differs only in how it treats the sign.
fn with_other_sign(model: &Model, step: &Step) -> Option<Step> {
    const PAIRS: [(&str, &str); 9] = [
        ("s", "u"),
        ("sext", "zext"),
        ("sra", "srl"),
        ("SET", "SETU"),
        ("_I", "_U"),
        ("SRA", "SRL"),
        ("ASHR", "LSHR"),
        ("SLT", "SLTU"),
        ("_INT", "_UINT"),
    ];
    let others = |name: &str| -> Vec<String> {
        let pairs = PAIRS.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
        let places =
            pairs.flat_map(|(old, new)| name.match_indices(old).map(move |(at, _)| (at, old, new)));
        places
            .map(|(at, old, new)| format!("{}{new}{}", &name[..at], &name[at + old.len()..]))
            .collect()
    };
    let mut step = step.clone();
    match &mut step {
        Step::Node { operator, .. } => {
            let (old, names) =
                (&model.operators[*operator], others(&model.operators[*operator].name));
            *operator = model
                .operators
                .position(|new| names.contains(&new.name) && new.constraints == old.constraints)?;
        }
        Step::CondCode(code) => {
            let names = others(&model.cond_codes[*code]);
            *code = model.cond_codes.position(|new| names.contains(new))?;
        }
        Step::Instruction(step) => {
            let (old, names) = (
                &model.instructions[step.instruction],
                others(&model.instructions[step.instruction].name),
            );
            step.instruction = model.instructions.position(|new| {
                names.contains(&new.name) && new.operands.len() == old.operands.len()
            })?;
        }
        _ => return None,
    }
    Some(step)
}
