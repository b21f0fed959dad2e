//! Words the checks that patterns failed.

use isel_runtime::{Callbacks, Dag, Description, Matcher, Observer, PatternId, Rejection, Value};
use std::collections::VecDeque;

/// How many misses an error shows.
const NEAREST: usize = 3;
/// How many values are searched for the one that failed a check.
const SEARCH_LIMIT: usize = 2000;

/// A failed check.
pub(super) struct Miss {
    /// What follows "needs", such as ``that operand 1 is imm (it is `i32 = mul i32, i32`)``.
    pub demand: String,
    /// The patterns that it rules out, the best first, each with its number of later checks.
    pub patterns: Vec<(PatternId, usize)>,
}

impl Miss {
    /// Whether the patterns make a value of another type.
    pub fn is_of_root_type(&self) -> bool {
        self.demand.strip_prefix("that the node has type ").is_some_and(|ty| !ty.contains(' '))
    }
}

/// The checks that failed on one node. Those that read the same are one.
pub(super) struct Misses {
    pub root: Value,
    pub description: &'static Description<'static>,
    pub list: Vec<Miss>,
}

impl Observer for Misses {
    const WANTS_REJECTIONS: bool = true;

    fn rejected(&mut self, dag: &Dag, rejection: &Rejection<'_>) {
        let value = rejection.value();
        let wanted = rejection.demand();
        let mut demand = match wanted.strip_prefix("is on ") {
            Some(subtarget) => subtarget.to_owned(),
            None => format!("that {} {wanted}", path(dag, self.root, value)),
        };
        if value != self.root {
            demand += &format!(" (it is `{}`)", dag.describe(value, self.description));
        }
        let patterns = rejection.patterns();
        match self.list.iter_mut().find(|miss| miss.demand == demand) {
            Some(miss) => {
                miss.patterns.extend(patterns);
                miss.patterns.sort_unstable();
            }
            None => self.list.push(Miss { demand, patterns }),
        }
    }
}

/// How to get from the root of a match to one of its values.
fn path(dag: &Dag, root: Value, value: Value) -> String {
    let mut queue = VecDeque::from([(root, Vec::new())]);
    for _ in 0..SEARCH_LIMIT {
        let Some((node, steps)) = queue.pop_front() else { break };
        if dag.node_of(node) == dag.node_of(value) {
            let result = (node != value).then(|| format!("result {}", dag.result_number(value)));
            let operands = steps.iter().rev().map(|index| format!("operand {index}"));
            let words: Vec<_> = result.into_iter().chain(operands).collect();
            return if words.is_empty() { "the node".to_owned() } else { words.join(" of ") };
        }
        let operands = dag.operands(node).iter().zip(0..);
        queue.extend(operands.map(|(&operand, index)| (operand, [&steps[..], &[index]].concat())));
    }
    "a value that a hook gave".to_owned()
}

/// A note on the patterns that came nearest to selecting a node which none selects.
pub(crate) fn nearest_misses(
    matcher: &mut Matcher<'static>,
    dag: &mut Dag,
    node: Value,
    callbacks: &mut dyn Callbacks,
) -> String {
    let tables = matcher.tables();
    let description = &tables.description;
    let mut misses = Misses { root: dag.node_of(node), description, list: Vec::new() };
    // It fails as it did before, but now says why.
    let _ = matcher.match_node(None, dag, node, callbacks, &mut misses);
    let nearest = misses.list.iter().filter_map(|miss| {
        let (left, pattern) = miss.patterns.iter().map(|&(id, left)| (left, id)).min()?;
        Some((miss.is_of_root_type(), left, pattern, &miss.demand))
    });
    let mut nearest: Vec<_> = nearest.collect();
    if nearest.is_empty() {
        return format!(
            "no pattern has `{}` at its root",
            description.opcode_name(dag.opcode(node))
        );
    }
    nearest.sort_unstable();
    let lines = nearest
        .iter()
        .take(NEAREST)
        .map(|(.., pattern, demand)| format!("\n{}\n  needs {demand}", tables.origin(*pattern)));
    format!("the nearest patterns, of those that `explain` lists:{}", lines.collect::<String>())
}
