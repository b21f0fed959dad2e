//! Shows that the prover can fail: it spoils proved patterns, and z3 alone must notice.

mod recipes;

use std::fmt::{self, Display, Formatter};

use isel_dsl::Output;
use isel_dsl::source::{Input, Options};
use rustc_hash::FxHashSet;

use self::recipes::recipes;
use crate::claim::{Claim, Form, Spoiled};
use crate::prove::{Prover, Query, Verdict};
use crate::term::{Op, Role};
use crate::{Progress, Queries, Settings, solve, with_description};

/// How many random inputs the evaluator gets to tell a mutant from its pattern.
const SAMPLES: usize = 100;

/// A mistake that an author might make.
#[derive(Clone, Copy)]
enum Kind {
    Operands,
    Constant,
    Signedness,
    Operation,
    Transform,
    Freeze,
    Flags,
    Subregister,
    Predicate,
    TestOrder,
    AddressSpace,
}

/// In the order of [`Kind`].
const KINDS: [&str; 11] = [
    "swap operands",
    "change a constant",
    "change signedness",
    "change an operation",
    "drop a transform",
    "drop a freeze",
    "keep a dropped flag",
    "change a subregister",
    "drop a predicate",
    "reorder tests",
    "add an address space",
];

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
    with_description(input, options, &settings.lints, |description, sources, diagnostics| {
        let (mut originals, mut forms) = (Queries::default(), Vec::new());
        let mut families = FxHashSet::default();
        for rule in description.rules(settings, sources, diagnostics) {
            if !description.definitions.contains(rule.forms[0])
                && let Ok(claim) = description.claim(rule.forms[0], diagnostics)
            {
                // Of a family, one member for each query is enough.
                let query = originals.insert_full(claim.query().0).0;
                if !families.insert((description.analysis.records.span(rule.record), query)) {
                    continue;
                }
                let conditions = (0..claim.condition_count).map(Spoiled::Condition);
                let mut sources: Vec<_> = conditions.map(|it| (Kind::Predicate, it)).collect();
                sources.push((Kind::TestOrder, Spoiled::TestOrder));
                sources.extend(
                    claim.has_access.then_some((Kind::AddressSpace, Spoiled::AddressSpace)),
                );
                forms.push((rule.forms[0], sources, query));
            }
        }
        let is_proved =
            |query: &Query| Ok(Prover::new(query, settings.time_limit).decide()? == Verdict::Right);
        let proved = solve(&Vec::from_iter(&originals), is_proved, progress, diagnostics)
            .unwrap_or_default();

        let (mut queries, mut kinds) = (Queries::default(), Vec::new());
        forms.retain(|&(.., query)| proved.get(query) == Some(&true));
        for (form, sources, _) in forms {
            let recipes = recipes(description, form.recipe);
            let spoiled = recipes.iter().map(|(kind, recipe)| (*kind, Form { recipe, ..form }));
            let sources =
                sources.into_iter().map(|(kind, it)| (kind, Form { spoiled: Some(it), ..form }));
            for (kind, mutant) in spoiled.chain(sources) {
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
        for (kind, verdict) in kinds
            .into_iter()
            .zip(solve(&Vec::from_iter(&queries), judge, progress, diagnostics).unwrap_or_default())
        {
            let tally = &mut mutants.0[kind as usize];
            tally.made += 1;
            tally.told_apart += usize::from(verdict.is_some());
            tally.caught += usize::from(matches!(verdict, Some(Verdict::Wrong(_))));
            tally.proved += usize::from(verdict == Some(Verdict::Right));
        }
        mutants
    })
}
