//! Decides whether predicates can hold together, by trying values for their variables.
//!
//! The problem is NP-complete, so work is rationed. A unit is one comparison in a formula. Each
//! question adds an allowance to a shared fund and may spend a limited amount of it, which keeps the
//! time linear in the number of questions.

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::formula::{Formula, Variable};
use crate::model::PredicateId;

const FIRST_FUND: usize = 50_000_000;
const ALLOWANCE: usize = 50;
const QUESTION_LIMIT: usize = 100_000;
/// An answer that took less work is cheaper to find again than to keep.
const WORTH_KEEPING: usize = 200;

/// A premise and the predicate that follows from it.
pub type Axiom = (PredicateId, PredicateId);

pub struct Solver {
    formulas: IndexVec<PredicateId, Formula>,
    /// The comparisons of each formula.
    bounds: IndexVec<PredicateId, Vec<(Variable, i128)>>,
    /// For each variable, the axioms whose premise mentions it.
    axioms_of: Vec<Vec<Axiom>>,
    fund: usize,
    answers: FxHashMap<Vec<u32>, Option<bool>>,

    // The current question. These are kept only for their memory.
    key: Vec<u32>,
    is_given: IndexVec<PredicateId, bool>,
    axioms: Vec<Axiom>,
    /// Its variables, in the order in which they get values.
    order: Vec<Variable>,
    /// For each variable, a value from each range that the bounds tell apart.
    choices: Vec<SmallVec<[i128; 2]>>,
    values: Vec<Option<i128>>,
}

#[derive(Clone, Copy)]
struct Question<'a> {
    given: &'a [PredicateId],
    lacking: &'a [&'a [PredicateId]],
}

impl Solver {
    pub fn new(
        formulas: IndexVec<PredicateId, Formula>,
        variable_count: usize,
        axioms: impl IntoIterator<Item = Axiom>,
    ) -> Self {
        let mut bounds = index_vec![Vec::new(); formulas.len()];
        for (formula, bounds) in formulas.iter().zip(&mut bounds) {
            formula.bounds(&mut |variable, bound| bounds.push((variable, bound)));
        }
        let mut axioms_of = vec![Vec::new(); variable_count];
        for axiom in axioms {
            for &(variable, _) in &bounds[axiom.0] {
                if axioms_of[variable].last() != Some(&axiom) {
                    axioms_of[variable].push(axiom);
                }
            }
        }
        Self {
            is_given: index_vec![false; formulas.len()],
            formulas,
            bounds,
            axioms_of,
            fund: FIRST_FUND,
            answers: FxHashMap::default(),
            key: Vec::new(),
            axioms: Vec::new(),
            order: Vec::new(),
            choices: vec![SmallVec::new(); variable_count],
            values: vec![None; variable_count],
        }
    }

    /// Whether some subtarget has all of `given`, and none of the lists in `lacking` whole.
    /// `None` if that is too hard to tell.
    pub fn is_possible(
        &mut self,
        given: &[PredicateId],
        lacking: &[&[PredicateId]],
    ) -> Option<bool> {
        given.iter().for_each(|&id| self.is_given[id] = true);
        let is_plain = lacking.iter().any(|list| list.iter().all(|&id| self.is_given[id]));
        given.iter().for_each(|&id| self.is_given[id] = false);
        if is_plain {
            return Some(false);
        }
        self.key.clear();
        for list in [given].iter().chain(lacking) {
            self.key.extend(list.iter().map(|id| id.raw()).chain([u32::MAX]));
        }
        if let Some(&known) = self.answers.get(&self.key) {
            return known;
        }

        self.fund += ALLOWANCE;
        let granted = self.fund.min(QUESTION_LIMIT);
        let (question, mut left) = (Question { given, lacking }, granted);
        let size = self.gather(question, &mut left);
        let answer = size.and_then(|size| self.search(question, 0, size, &mut left));
        for variable in self.order.drain(..) {
            self.choices[variable].clear();
            self.values[variable] = None;
        }
        self.fund -= granted - left;
        if granted - left >= WORTH_KEEPING {
            self.answers.insert(self.key.clone(), answer);
        }
        answer
    }

    /// Finds the question's variables and the axioms that they lead to. Gives the work of one
    /// evaluation of it all.
    fn gather(&mut self, question: Question<'_>, left: &mut usize) -> Option<usize> {
        let before = *left;
        self.axioms.clear();
        for &id in question.given.iter().chain(question.lacking.iter().copied().flatten()) {
            self.mention(id, left)?;
        }
        let mut next = 0;
        while let Some(&variable) = self.order.get(next) {
            for index in 0..self.axioms_of[variable].len() {
                let axiom = self.axioms_of[variable][index];
                self.axioms.push(axiom);
                self.mention(axiom.0, left)?;
                self.mention(axiom.1, left)?;
            }
            next += 1;
        }
        for &variable in &self.order {
            self.choices[variable].sort_unstable();
            self.choices[variable].dedup();
        }
        Some(before - *left + 1)
    }

    fn mention(&mut self, id: PredicateId, left: &mut usize) -> Option<()> {
        *left = left.checked_sub(self.bounds[id].len().max(1))?;
        for &(variable, bound) in &self.bounds[id] {
            if self.choices[variable].is_empty() {
                self.order.push(variable);
                self.choices[variable].push(i128::MIN);
            }
            self.choices[variable].push(bound);
        }
        Some(())
    }

    /// The first `depth` variables have their values.
    fn search(
        &mut self,
        question: Question<'_>,
        depth: usize,
        size: usize,
        left: &mut usize,
    ) -> Option<bool> {
        *left = left.checked_sub(size)?;
        if let known @ Some(_) = self.holds(question) {
            return known;
        }
        let variable = self.order[depth];
        for index in 0..self.choices[variable].len() {
            self.values[variable] = Some(self.choices[variable][index]);
            if self.search(question, depth + 1, size, left)? {
                return Some(true);
            }
        }
        self.values[variable] = None;
        Some(false)
    }

    /// `None` if that depends on a variable that has no value yet.
    fn holds(&self, Question { given, lacking }: Question<'_>) -> Option<bool> {
        let one = |id: PredicateId| self.value(&self.formulas[id]);
        let whole = |list: &[PredicateId]| all(list.iter().map(|&id| one(id)));
        let axiom = |&(premise, conclusion): &Axiom| {
            not(all([one(premise), not(one(conclusion))].into_iter()))
        };
        let parts =
            std::iter::once(whole(given)).chain(lacking.iter().map(|list| not(whole(list))));
        all(parts.chain(self.axioms.iter().map(axiom)))
    }

    fn value(&self, formula: &Formula) -> Option<bool> {
        match formula {
            &Formula::AtLeast(variable, bound) => self.values[variable].map(|value| value >= bound),
            Formula::Not(inner) => not(self.value(inner)),
            Formula::All(parts) => all(parts.iter().map(|part| self.value(part))),
            Formula::Any(parts) => not(all(parts.iter().map(|part| not(self.value(part))))),
        }
    }
}

fn not(value: Option<bool>) -> Option<bool> {
    value.map(|value| !value)
}

/// False if any is false, and else unknown if any is unknown.
fn all(values: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut result = Some(true);
    for value in values {
        match value {
            Some(false) => return Some(false),
            Some(true) => {}
            None => result = None,
        }
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `count` flags. With `is_chain`, each implies the one before.
    fn flags(count: usize, is_chain: bool) -> Solver {
        let formulas = (0..count).map(|flag| Formula::AtLeast(flag, 1)).collect();
        let axioms = (1..count).map(|flag| (PredicateId::new(flag), PredicateId::new(flag - 1)));
        Solver::new(formulas, count, axioms.filter(|_| is_chain))
    }

    fn has_without(solver: &mut Solver, given: usize, lacking: usize) -> Option<bool> {
        solver.is_possible(&[PredicateId::new(given)], &[&[PredicateId::new(lacking)]])
    }

    #[test]
    fn easy_questions_use_up_neither_memory_nor_the_fund() {
        let mut solver = flags(200, false);
        for (given, lacking) in (0..200).flat_map(|given| (0..given).map(move |it| (given, it))) {
            assert_eq!(has_without(&mut solver, given, lacking), Some(true));
        }
        assert!(solver.answers.is_empty() && solver.fund >= FIRST_FUND);
    }

    #[test]
    fn an_empty_fund_leaves_only_hard_questions_open() {
        let mut solver = flags(100, true);
        assert_eq!(has_without(&mut solver, 99, 0), Some(false));
        assert_eq!(has_without(&mut solver, 0, 99), Some(true));
        solver.fund = 0;
        assert_eq!(has_without(&mut solver, 98, 0), None);
        assert_eq!(has_without(&mut solver, 1, 0), Some(false));
    }
}
