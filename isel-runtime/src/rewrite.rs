//! The rewrite engine: applies rules to a DAG, operands first, until none applies.

use crate::{Dag, Refusal, Value};

/// Why a pass stopped.
#[derive(Debug)]
pub enum RewriteError<Rule> {
    /// A rule refused this node.
    Refused(Value, Refusal),
    /// These rules keep undoing or repeating each other at this node.
    Loop(Value, Vec<Rule>),
}

impl<Rule: std::fmt::Debug> std::fmt::Display for RewriteError<Rule> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Refused(node, why) => write!(f, "{node:?} is refused: {why}"),
            Self::Loop(node, rules) => write!(f, "the rules {rules:?} never end at {node:?}"),
        }
    }
}

impl<Rule: std::fmt::Debug> std::error::Error for RewriteError<Rule> {}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unseen,
    /// Waiting for its inputs.
    Open,
    Done,
}

/// What a visit finds of a node's inputs.
enum Inputs {
    Final,
    /// The node, or what replaces it, is on the stack.
    Pending,
    /// They depend on the node.
    Cyclic,
}

/// The scratch space of rewrite passes. Keeping one between passes saves allocations.
#[derive(Default)]
pub struct Rewriter {
    states: Vec<State>,
    /// Each node to visit, with the number of rewrites in a row that led to it.
    stack: Vec<(Value, usize)>,
    /// The nodes to start from, and those that are done.
    order: Vec<Value>,
    done: Vec<Value>,
}

impl Rewriter {
    /// The most rewrites that may follow from one another.
    pub const DEPTH_LIMIT: usize = 1000;

    /// Calls `step` on each live node once its inputs are final, and on each node that results.
    ///
    /// A step either leaves its node alone and returns `None`, or calls [`Dag::replace`] and names
    /// the rule that it applied.
    pub fn run<Rule: Copy + PartialEq>(
        &mut self,
        dag: &mut Dag,
        step: impl FnMut(&mut Dag, Value) -> Result<Option<Rule>, Refusal>,
    ) -> Result<(), RewriteError<Rule>> {
        if self.sweep(dag, step)? {
            self.sweep(dag, |_, _| Ok(None))?;
        }
        dag.end_pass(&mut self.done);
        Ok(())
    }

    /// Returns whether a rule also replaced a node that was final, whose users are then stale.
    ///
    /// The nodes that exist at the start come in the last pass's order, and so find their inputs
    /// final. Only what rules make or bring back to life goes through the stack.
    fn sweep<Rule: Copy + PartialEq>(
        &mut self,
        dag: &mut Dag,
        mut step: impl FnMut(&mut Dag, Value) -> Result<Option<Rule>, Refusal>,
    ) -> Result<bool, RewriteError<Rule>> {
        let mut trail = smallvec::SmallVec::<[Rule; 16]>::new();
        let mut stale = false;
        self.states.clear();
        self.stack.clear();
        self.make_room(dag);
        self.done.clear();
        dag.begin_pass(&mut self.order);
        let mut position = 0;
        loop {
            let (node, depth) = match self.stack.pop() {
                Some(entry) => entry,
                None => {
                    let Some(&node) = self.order.get(position) else { return Ok(stale) };
                    position += 1;
                    if !dag.starts_live_node(node) {
                        continue;
                    }
                    (node, 0)
                }
            };
            if dag.is_replaced(node) {
                self.push_replacements(dag, node, depth);
                continue;
            }
            if self.states[node.index()] == State::Done {
                continue;
            }
            // Until a rule replaces a node that is done, all of those still stand.
            let (states, inputs) = (&self.states[..], dag.inputs(node));
            let is_done = |input: &Value| states[input.index()] == State::Done;
            let are_done = match inputs {
                [] => true,
                [only] => is_done(only),
                [first, second] => is_done(first) & is_done(second),
                _ => inputs.iter().all(is_done),
            };
            if !are_done || stale && inputs.iter().any(|&input| dag.is_replaced(input)) {
                match self.settle_inputs(dag, node, depth) {
                    Inputs::Final => {}
                    Inputs::Pending => continue,
                    Inputs::Cyclic => return Err(looping(node, &trail)),
                }
            }

            dag.set_place(dag.place(node));
            let (before, count) = (dag.replacements(), dag.results(node).len());
            let first_new = dag.value_count();
            let Some(rule) = step(dag, node).map_err(|why| RewriteError::Refused(node, why))?
            else {
                debug_assert_eq!(dag.replacements(), before, "a step that replaces names its rule");
                self.states[node.index()] = State::Done;
                if count > 1 {
                    self.states[node.index()..][..count].fill(State::Done);
                }
                self.done.push(node);
                continue;
            };
            trail.truncate(depth);
            trail.push(rule);
            if !dag.is_replaced(node) || depth >= Self::DEPTH_LIMIT {
                return Err(looping(node, &trail));
            }
            stale |= dag.replacements() > before + 1;
            self.push_replacements(dag, node, depth + 1);
            // New nodes were made after their inputs. In that order, none has to wait and come again.
            for new in (first_new..dag.value_count()).rev().map(Value::from_index) {
                if dag.starts_live_node(new) && self.stack.last().is_none_or(|it| it.0 != new) {
                    self.stack.push((new, depth + 1));
                }
            }
        }
    }

    /// Gives new nodes a state. It grows by more than they need, so that it seldom has to.
    #[inline]
    fn make_room(&mut self, dag: &Dag) {
        if self.states.len() < dag.value_count() {
            self.states.resize(2 * dag.value_count(), State::Unseen);
        }
    }

    #[inline]
    fn push_replacements(&mut self, dag: &Dag, node: Value, depth: usize) {
        self.make_room(dag);
        for result in dag.results(node) {
            let new = dag.node_of(dag.resolve(result));
            if dag.starts_live_node(new) && self.states[new.index()] != State::Done {
                self.stack.push((new, depth));
            }
        }
    }

    /// Has a node wait for its inputs or, if they are final, updates it.
    #[inline]
    fn settle_inputs(&mut self, dag: &mut Dag, node: Value, depth: usize) -> Inputs {
        let is_done = |&input: &Value| self.states[dag.standing_node(input).index()] == State::Done;
        let are_done = dag.inputs(node).iter().all(is_done);
        self.states[node.index()] = State::Open;
        if !are_done {
            self.stack.push((node, depth));
            for &input in dag.inputs(node).iter().rev() {
                let source = dag.standing_node(input);
                match self.states[source.index()] {
                    State::Unseen => self.stack.push((source, depth)),
                    State::Open => return Inputs::Cyclic,
                    State::Done => {}
                }
            }
            return Inputs::Pending;
        }
        if !dag.update(node) {
            return Inputs::Cyclic;
        }
        self.make_room(dag);
        if dag.is_replaced(node) {
            self.stack.push((node, depth));
            return Inputs::Pending;
        }
        Inputs::Final
    }
}

/// Names each of the latest rules once, in the order that they first fired.
fn looping<Rule: Copy + PartialEq>(node: Value, trail: &[Rule]) -> RewriteError<Rule> {
    let mut rules = Vec::new();
    for rule in &trail[trail.len().saturating_sub(Rewriter::DEPTH_LIMIT / 2)..] {
        if !rules.contains(rule) {
            rules.push(*rule);
        }
    }
    RewriteError::Loop(node, rules)
}
