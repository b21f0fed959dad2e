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

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unseen,
    /// Waiting for its inputs.
    Open,
    Done,
}

/// The scratch space of rewrite passes. Keeping one between passes saves allocations.
#[derive(Default)]
pub struct Rewriter {
    states: Vec<State>,
    /// Each node to visit, with the number of rewrites in a row that led to it.
    stack: Vec<(Value, usize)>,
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
        dag.forget_replacements();
        Ok(())
    }

    /// Returns whether a rule also replaced a node that was final, whose users are then stale.
    fn sweep<Rule: Copy + PartialEq>(
        &mut self,
        dag: &mut Dag,
        mut step: impl FnMut(&mut Dag, Value) -> Result<Option<Rule>, Refusal>,
    ) -> Result<bool, RewriteError<Rule>> {
        let mut trail = smallvec::SmallVec::<[Rule; 16]>::new();
        let mut stale = false;
        self.states.clear();
        self.stack.clear();
        self.stack.push((dag.node_of(dag.root()), 0));
        while let Some(&(node, depth)) = self.stack.last() {
            self.states.resize(dag.value_count(), State::Unseen);
            if dag.is_replaced(node) {
                self.stack.pop();
                for result in dag.results(node) {
                    let new = dag.node_of(dag.resolve(result));
                    if dag.is_live(new) && self.states[new.index()] != State::Done {
                        self.stack.push((new, depth));
                    }
                }
                continue;
            }
            if self.states[node.index()] == State::Done {
                self.stack.pop();
                continue;
            }

            self.states[node.index()] = State::Open;
            let (waiting, mut changed) = (self.stack.len(), false);
            for &input in dag.inputs(node).iter().rev() {
                let resolved = dag.resolve(input);
                let source = dag.node_of(resolved);
                changed |= resolved != input;
                match self.states[source.index()] {
                    State::Unseen => self.stack.push((source, depth)),
                    State::Open => return Err(looping(node, &trail)),
                    State::Done => {}
                }
            }
            if self.stack.len() > waiting {
                continue;
            }

            dag.set_place(dag.place(node));
            if changed {
                if !dag.rebuild(node) {
                    return Err(looping(node, &trail));
                }
                continue;
            }
            let before = dag.replacements();
            let Some(rule) = step(dag, node).map_err(|why| RewriteError::Refused(node, why))?
            else {
                self.states[node.index()] = State::Done;
                self.stack.pop();
                continue;
            };
            trail.truncate(depth);
            trail.push(rule);
            if !dag.is_replaced(node) || depth >= Self::DEPTH_LIMIT {
                return Err(looping(node, &trail));
            }
            stale |= dag.replacements() > before + 1;
            self.stack[waiting - 1].1 += 1;
        }
        Ok(stale)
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
