//! Decides whether a pattern can be wrong.
//!
//! A pattern is wrong if, for some inputs, it is wrong for *every* choice that its source has. z3 is
//! never given that quantifier. It gets the pattern for a few likely choices, and each answer that
//! another choice puts right adds that choice to the next round.

mod samples;
pub mod z3;

use std::io;
use std::time::{Duration, Instant};

use fastrand::Rng;
use num_bigint::BigUint;

pub use self::samples::sample;
use self::z3::Answer;
use crate::term::smt::{self, Detail};
use crate::term::{Node, Op, Role, Term, Terms, evaluate};

/// How many random inputs are tried before z3.
const SAMPLES: usize = 24;
/// How many parts of a result are tried as the value of a choice.
const HINTED_PARTS: u32 = 4;

/// All that decides a pattern. Equal queries have equal verdicts.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Query {
    pub nodes: Vec<Node>,
    /// The pattern matches, and its source has a value.
    pub applies: Term,
    pub is_wrong: Term,
    /// The same with some choices made.
    pub is_likely_wrong: Term,
    /// Where `is_wrong` has a guess, a part of it that has none.
    pub is_surely_wrong: Term,
    /// What the result computes, which is often what the source should choose.
    pub hints: Vec<Term>,
}

/// A value for each variable, by its number.
pub type Model = Vec<BigUint>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Right,
    Wrong(Model),
    NeverApplies,
    Unknown,
}

pub struct Prover<'a> {
    query: &'a Query,
    terms: Terms,
    /// The role and the width of each variable.
    variables: Vec<(Role, u32)>,
    deadline: Instant,
}

impl<'a> Prover<'a> {
    pub fn new(query: &'a Query, limit: Duration) -> Self {
        let variable = |node: &Node| match node.op {
            Op::Variable(_, role) => Some((role, node.width)),
            _ => None,
        };
        let variables = query.nodes.iter().filter_map(variable).collect();
        let terms = Terms::from_nodes(&query.nodes);
        Self { query, terms, variables, deadline: Instant::now() + limit }
    }

    pub fn decide(&self) -> io::Result<Verdict> {
        if let Answer::Sat(model) = self.ask(self.query.is_surely_wrong, Detail::Exact, 4)? {
            return Ok(Verdict::Wrong(model));
        }
        if let Some(model) = self.try_samples(SAMPLES)? {
            return Ok(Verdict::Wrong(model));
        }
        let verdict = self.solve()?;
        if verdict != Verdict::Right
            || self.samples(4 * SAMPLES).any(|model| self.holds(self.query.applies, &model))
        {
            return Ok(verdict);
        }
        Ok(match self.ask(self.query.applies, Detail::Exact, 1)? {
            Answer::Sat(_) => Verdict::Right,
            Answer::Unsat => Verdict::NeverApplies,
            Answer::Unknown => Verdict::Unknown,
        })
    }

    fn samples(&self, count: usize) -> impl Iterator<Item = Model> {
        let mut rng = Rng::with_seed(0);
        (0..count).map(move |round| {
            // Single bits mostly say that an input is poison, which hides everything else.
            let value = |&(_, width): &(Role, u32)| match width {
                1 if round % 2 == 0 && rng.u32(..4) > 0 => BigUint::ZERO,
                _ => sample(&mut rng, width),
            };
            self.variables.iter().map(value).collect()
        })
    }

    fn holds(&self, condition: Term, model: &Model) -> bool {
        let nodes = &self.query.nodes[..=condition.index()];
        evaluate(nodes, |number, _| model[number as usize].clone())[condition.index()].bit(0)
    }

    /// A counterexample among so many random inputs.
    pub fn try_samples(&self, count: usize) -> io::Result<Option<Model>> {
        let mut goal = [self.for_likely_choices()];
        if self.terms.as_bool(goal[0]) == Some(false) {
            return Ok(None);
        }
        let (nodes, numbers) = self.terms.extract(&mut goal);
        let is_suspect = |model: &Model| {
            let values =
                evaluate(&nodes, |index, _| model[numbers[index as usize] as usize].clone());
            values[goal[0].index()].bit(0)
        };
        match self.samples(count).find(is_suspect) {
            Some(model) if self.better_choice(self.query.is_wrong, &model)? == Answer::Unsat => {
                Ok(Some(model))
            }
            _ => Ok(None),
        }
    }

    /// What z3 alone makes of it. It never says that the pattern cannot apply.
    pub fn solve(&self) -> io::Result<Verdict> {
        let mut goal = self.for_likely_choices();
        let is_hard = self.terms.reachable(&[goal]).iter().any(|&x| smt::is_hard(&self.terms, x));
        if is_hard && self.ask(goal, Detail::Abstract, 4)? == Answer::Unsat {
            return Ok(Verdict::Right);
        }
        loop {
            let model = match self.ask(goal, Detail::Exact, 1)? {
                Answer::Sat(model) => model,
                Answer::Unsat => return Ok(Verdict::Right),
                Answer::Unknown => return Ok(Verdict::Unknown),
            };
            // A choice that suits the likely floats is of use for all their payloads.
            let mut wrong = self.query.is_likely_wrong;
            let mut answer = self.better_choice(wrong, &model)?;
            if answer == Answer::Unsat && wrong != self.query.is_wrong {
                wrong = self.query.is_wrong;
                answer = self.better_choice(wrong, &model)?;
            }
            match answer {
                Answer::Sat(better) => {
                    let chosen = |number: u32, width| {
                        self.terms.number(better[number as usize].clone(), width)
                    };
                    goal = self.terms.and(goal, self.with_choices(wrong, chosen));
                }
                Answer::Unsat => return Ok(Verdict::Wrong(model)),
                Answer::Unknown => return Ok(Verdict::Unknown),
            }
            // With no choice to make, z3 and the evaluator disagree.
            if self.choice_widths(wrong).next().is_none() {
                return Ok(Verdict::Unknown);
            }
        }
    }

    fn choice_widths(&self, term: Term) -> impl Iterator<Item = u32> {
        let nodes = self.terms.reachable(&[term]).into_iter().map(|part| self.terms.node(part));
        nodes.filter(|node| matches!(node.op, Op::Variable(_, Role::Choice))).map(|node| node.width)
    }

    fn with_choices(&self, term: Term, choose: impl Fn(u32, u32) -> Term) -> Term {
        self.terms.substitute(term, |number, role, width| {
            (role == Role::Choice).then(|| choose(number, width))
        })
    }

    /// The pattern is wrong if the source chooses zeros, ones, or any part of the result.
    fn for_likely_choices(&self) -> Term {
        let (terms, is_wrong) = (&self.terms, self.query.is_likely_wrong);
        let Some(widest) = self.choice_widths(is_wrong).max() else { return is_wrong };
        let filled = |term, bit: i32| self.with_choices(term, |_, width| terms.number(bit, width));
        let mut cases = vec![filled(is_wrong, 0), filled(is_wrong, -1)];
        for &hint in self.query.hints.iter().filter(|_| widest > 1) {
            let (hint, whole) = (filled(hint, 0), terms.width(hint));
            for first in (0..HINTED_PARTS).map(|part| part * widest).filter(|&at| at < whole) {
                let part = terms.slice(hint, first, whole - first);
                cases
                    .push(self.with_choices(is_wrong, |_, width| terms.resize(part, width, false)));
            }
        }
        terms.all(cases)
    }

    /// Choices that make the pattern right for these inputs.
    fn better_choice(&self, is_wrong: Term, model: &Model) -> io::Result<Answer> {
        let is_wrong = self.terms.substitute(is_wrong, |number, role, width| {
            (role != Role::Choice).then(|| self.terms.number(model[number as usize].clone(), width))
        });
        self.ask(self.terms.not(is_wrong), Detail::Exact, 1)
    }

    /// Whether `goal` can hold, within one in `share` of the time that is left.
    fn ask(&self, goal: Term, detail: Detail, share: u32) -> io::Result<Answer> {
        let mut model = vec![BigUint::ZERO; self.variables.len()];
        if let Some(holds) = self.terms.as_bool(goal) {
            return Ok(if holds { Answer::Sat(model) } else { Answer::Unsat });
        }
        let Some(left) = self.deadline.checked_duration_since(Instant::now()) else {
            return Ok(Answer::Unknown);
        };
        let number = |term| match self.terms.node(term).op {
            Op::Variable(number, _) => Some(number),
            _ => None,
        };
        let used: Vec<_> = self.terms.reachable(&[goal]).into_iter().filter_map(number).collect();
        Ok(match z3::ask(&smt::script(&self.terms, goal, detail), &used, left / share)? {
            Answer::Sat(values) => {
                used.iter().zip(values).for_each(|(&number, value)| model[number as usize] = value);
                Answer::Sat(model)
            }
            other => other,
        })
    }
}
