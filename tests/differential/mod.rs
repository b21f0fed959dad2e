//! Runs a file's tables and the plain matcher on the same DAGs. Both must choose the same pattern,
//! and the tables must build that pattern's result from the values that the plain matcher bound.

mod dags;
mod plain;
mod results;
mod stand_in;

use std::collections::{HashMap, HashSet};

use fastrand::Rng;
use isel_dsl::source::{Input, Options};
use isel_dsl::table::{Compiled, numbered};
use isel_dsl::{Analysis, patterns::Outcome};
use isel_runtime::{Dag, Matcher, Observer, PatternId, Phase, Rejection, Tables, Value, oracle};

use stand_in::StandIn;

#[derive(Default)]
pub struct Tally {
    pub patterns: usize,
    pub dags: usize,
    pub matched: usize,
    /// The patterns that won at least once.
    pub winners: usize,
}

/// The matcher takes another path when it reports rejections, so both are tried.
#[derive(Default)]
struct Log<const REJECTIONS: bool> {
    winner: Option<PatternId>,
    rejected: Vec<PatternId>,
}

impl<const REJECTIONS: bool> Observer for Log<REJECTIONS> {
    const WANTS_REJECTIONS: bool = REJECTIONS;

    fn rejected(&mut self, _: &Dag, rejection: &Rejection<'_>) {
        self.rejected.extend(rejection.patterns().into_iter().map(|(pattern, _)| pattern));
    }

    fn matched(&mut self, _: &Dag, _: Value, pattern: PatternId) {
        self.winner = Some(pattern);
    }
}

/// Makes `rounds` DAGs from each pattern, and fails at the first disagreement.
pub fn compare(input: &Input, options: &Options, rounds: u64) -> Result<Tally, String> {
    let output = isel_dsl::compile(input, options);
    let (compiled, analysis) =
        output.value.ok_or_else(|| output.diagnostics.render(&output.sources, false))?;
    compiled.with_tables(|tables| compare_tables(tables, &compiled, &analysis, rounds))
}

fn compare_tables(
    tables: &Tables<'_>,
    compiled: &Compiled,
    analysis: &Analysis,
    rounds: u64,
) -> Result<Tally, String> {
    let patterns: Vec<_> = numbered(analysis, &compiled.numbering).collect();
    let mut rivals = HashMap::<_, Vec<_>>::new();
    for (id, &(stage, pattern)) in tables.patterns().zip(&patterns) {
        let Some(pattern) = plain::pattern(id, pattern, analysis, compiled) else { continue };
        rivals.entry((stage, pattern.opcode)).or_default().push(pattern);
    }
    let maker = dags::Maker::new(analysis, &compiled.numbering);
    let (mut matcher, mut dag) = (Matcher::new(tables), Dag::new(&tables.description));
    let (mut tally, mut winners) =
        (Tally { patterns: patterns.len(), ..Tally::default() }, HashSet::new());
    for round in 0..rounds {
        let mut hooks = StandIn { seed: round };
        matcher.resolve_predicates(&hooks);
        for (id, &(stage, pattern)) in tables.patterns().zip(&patterns) {
            let root = maker.make(
                &mut dag,
                pattern,
                Rng::with_seed(round << 32 | id.index() as u64),
                round > 0,
            );
            let rivals = rivals.get(&(stage, dag.opcode(root))).map_or(&[][..], Vec::as_slice);
            let expected = oracle::plain::choose(rivals, &mut dag, root, &mut hooks);
            let (mut log, mut quiet) = (Log::<true>::default(), Log::<false>::default());
            let (phase, explains) = (stage.checked_sub(1).map(Phase), round % 2 == 1);
            let outcome = if explains {
                matcher.match_node(phase, &mut dag, root, &mut hooks, &mut log)
            } else {
                matcher.match_node(phase, &mut dag, root, &mut hooks, &mut quiet)
            };
            log.winner = log.winner.or(quiet.winner);

            let name = |x: Option<PatternId>| {
                x.map_or("nothing".to_owned(), |x| {
                    format!("#{} at {}", x.index(), tables.origin(x))
                })
            };
            let fail = |why: &str| {
                format!(
                    "{why}, in round {round} of {}:\n{}",
                    name(Some(id)),
                    listing(&dag, tables, root)
                )
            };
            let wanted = expected.as_ref().map(|(pattern, _)| *pattern);
            if log.winner != wanted {
                return Err(fail(&format!(
                    "the tables choose {}, not {}",
                    name(log.winner),
                    name(wanted)
                )));
            }
            log.rejected.retain(|&loser| wanted.is_none_or(|winner| loser <= winner));
            log.rejected.sort();
            if explains
                && !log
                    .rejected
                    .iter()
                    .copied()
                    .eq(rivals.iter().map(|x| x.id).take_while(|&x| Some(x) != wanted))
            {
                return Err(fail("not every better pattern was rejected exactly once"));
            }
            tally.dags += 1;
            let Some((winner, names)) = expected else { continue };
            tally.matched += 1;
            winners.insert(winner);
            let is_right = match (&patterns[winner.index()].1.outcome, outcome) {
                (Outcome::Refuse(message), Err(refusal)) => *message == refusal.to_string(),
                (&Outcome::Replace { recipe, .. }, Ok(_)) => {
                    let recipe = &analysis.patterns.recipes[recipe];
                    results::Check { dag: &dag, recipe, names: &names, compiled }.holds(root)
                }
                (Outcome::Replace { .. }, Err(refusal)) => return Err(fail(&refusal.to_string())),
                (Outcome::Refuse(_), Ok(_)) => false,
            };
            if !is_right {
                return Err(fail(&format!("the result of {} is wrong", name(wanted))));
            }
        }
    }
    Ok(Tally { winners: winners.len(), ..tally })
}

fn listing(dag: &Dag, tables: &Tables<'_>, root: Value) -> String {
    let nodes =
        (0..dag.value_count()).map(Value::from_index).filter(|&node| dag.result_number(node) == 0);
    let line = |node| {
        let mark = if node == root { '>' } else { ' ' };
        format!(
            "{mark} {node:?}: {} {:?}\n",
            dag.describe(node, &tables.description),
            dag.inputs(node)
        )
    };
    nodes.map(line).collect()
}
