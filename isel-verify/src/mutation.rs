//! Shows that the prover can fail: it spoils proved patterns, and z3 alone must notice.

use std::fmt::{self, Display, Formatter};

use isel_dsl::Output;
use isel_dsl::model::{Model, Rule};
use isel_dsl::patterns::{Recipe, Step};
use isel_dsl::source::{Input, Options};

use crate::claim::{Claim, Form};
use crate::prove::{Prover, Query, Verdict};
use crate::term::{Op, Role};
use crate::{Progress, Queries, Settings, solve, with_description};

/// How many random inputs the evaluator gets to tell a mutant from its pattern.
const SAMPLES: usize = 100;

const KINDS: [&str; 4] =
    ["swap operands", "change a constant", "change signedness", "drop a predicate"];

/// How the mutants of each kind fared. It displays as a table.
#[derive(Clone, Debug, Default)]
pub struct Mutants([Tally; KINDS.len()]);

#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    made: usize,
    told_apart: usize,
    caught: usize,
    /// Told apart and yet proved, which is a fault in the prover.
    proved: usize,
}

impl Mutants {
    fn total(&self, count: impl Fn(&Tally) -> usize) -> usize {
        self.0.iter().map(count).sum()
    }

    /// How many were wrong for some random input.
    pub fn told_apart(&self) -> usize {
        self.total(|tally| tally.told_apart)
    }

    /// For how many of those z3 found a counterexample.
    pub fn caught(&self) -> usize {
        self.total(|tally| tally.caught)
    }

    /// How many of those were proved. Any is a fault in the prover.
    pub fn proved(&self) -> usize {
        self.total(|tally| tally.proved)
    }
}

impl Display for Mutants {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{:20}{:>9}{:>12}{:>9}{:>9}", "", "mutants", "told apart", "caught", "proved")?;
        let all = Tally {
            made: self.total(|x| x.made),
            told_apart: self.told_apart(),
            caught: self.caught(),
            proved: self.proved(),
        };
        let mut rows = KINDS.iter().zip(self.0).chain([(&"all", all)]);
        rows.try_for_each(|(kind, x)| {
            writeln!(f, "{kind:20}{:9}{:12}{:9}{:9}", x.made, x.told_apart, x.caught, x.proved)
        })
    }
}

/// Mutates each pattern that can be proved. Mutants that make the same query count once.
pub fn mutate(
    input: &Input,
    options: &Options,
    settings: &Settings,
    progress: Progress<'_>,
) -> Output<Mutants> {
    with_description(input, options, |description, sources, diagnostics| {
        let (mut originals, mut forms) = (Queries::default(), Vec::new());
        for rule in description.rules(settings, sources, diagnostics) {
            if !description.definitions.contains(rule.record)
                && let Ok(claim) = description.claim(rule.forms[0], diagnostics)
                && originals.insert(claim.query().0)
            {
                forms.push((rule.forms[0], claim.condition_count));
            }
        }
        let is_proved =
            |query: &Query| Ok(Prover::new(query, settings.time_limit).decide()? == Verdict::Right);
        let proved = solve(&originals, is_proved, progress, diagnostics).unwrap_or_default();

        let (mut queries, mut kinds) = (Queries::default(), Vec::new());
        for ((form, conditions), _) in
            forms.into_iter().zip(proved).filter(|(_, is_proved)| *is_proved)
        {
            let recipes = recipes(&description.analysis.model, form.recipe);
            let spoiled = recipes.iter().map(|(kind, recipe)| (*kind, Form { recipe, ..form }));
            for (kind, mutant) in
                spoiled.chain((0..conditions).map(|x| (3, Form { dropped: Some(x), ..form })))
            {
                let Ok((query, _)) = Claim::new(description, mutant).map(|claim| claim.query())
                else {
                    continue;
                };
                let guesses =
                    query.nodes.iter().any(|node| matches!(node.op, Op::Variable(_, Role::Guess)));
                if !guesses && !originals.contains(&query) && queries.insert(query) {
                    kinds.push(kind);
                }
            }
        }
        let judge =
            |query: &Query| match Prover::new(query, settings.time_limit).try_samples(SAMPLES)? {
                Some(_) => Prover::new(query, settings.time_limit).solve().map(Some),
                None => Ok(None),
            };
        let mut mutants = Mutants::default();
        for (kind, verdict) in
            kinds.into_iter().zip(solve(&queries, judge, progress, diagnostics).unwrap_or_default())
        {
            let tally = &mut mutants.0[kind];
            tally.made += 1;
            tally.told_apart += usize::from(verdict.is_some());
            tally.caught += usize::from(matches!(verdict, Some(Verdict::Wrong(_))));
            tally.proved += usize::from(verdict == Some(Verdict::Right));
        }
        mutants
    })
}

/// The recipe with one step changed, each with its index in [`KINDS`].
fn recipes(model: &Model, recipe: &Recipe) -> Vec<(usize, Recipe)> {
    let mut all = Vec::new();
    for (index, step) in recipe.steps.iter().enumerate() {
        let mut add = |kind, step| {
            all.push((kind, recipe.clone()));
            all.last_mut().expect("it was just added").1.steps[index] = step;
        };
        if let Some(step) = swapped(model, recipe, step) {
            add(0, step);
        }
        if let Step::Constant { value, ty, immediate } = *step {
            add(1, Step::Constant { value: value.wrapping_add(1), ty, immediate });
        }
        if let Some(step) = with_other_sign(model, step) {
            add(2, step);
        }
    }
    all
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
