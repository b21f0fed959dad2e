//! Questions about predicates: what can hold together, and what follows from what.

use super::formula::Reader;
use super::solver::Solver;
use crate::model::PredicateId;
use crate::patterns::{Analysis, ConditionId};

pub struct Logic<'a> {
    analysis: &'a Analysis,
    solver: Solver,
}

impl<'a> Logic<'a> {
    pub fn new(analysis: &'a Analysis) -> Self {
        let Analysis { records, model, .. } = analysis;
        let mut reader = Reader::default();
        let formulas = model.predicates.iter().map(|it| reader.read(&it.condition.text)).collect();
        let axioms = model.predicates.iter_enumerated().flat_map(|(premise, predicate)| {
            let implied = records.def_list_field(predicate.condition.record, "Implies");
            implied.filter_map(move |def| Some((premise, model.meanings.predicate(def)?)))
        });
        Self { analysis, solver: Solver::new(formulas, reader.variable_count(), axioms) }
    }

    pub fn predicates(&self, condition: ConditionId) -> &'a [PredicateId] {
        &self.analysis.patterns.conditions[condition].predicates
    }

    /// Whether some subtarget has all of `given`, and none of the lists in `lacking` whole.
    /// `None` if that is too hard to tell.
    pub fn is_possible(
        &mut self,
        given: &[PredicateId],
        lacking: &[&[PredicateId]],
    ) -> Option<bool> {
        self.solver.is_possible(given, lacking)
    }

    pub fn never_holds(&mut self, given: &[PredicateId]) -> bool {
        !given.is_empty() && self.is_possible(given, &[]) == Some(false)
    }

    /// Those of `given`, which never hold together, that the contradiction needs.
    pub fn core(&mut self, given: &[PredicateId]) -> Vec<PredicateId> {
        let mut core = given.to_vec();
        // Long runs are dropped first, so that a long list takes few questions.
        let halve = |&run: &usize| (run > 1).then_some(run / 2);
        for run in std::iter::successors(Some(given.len()), halve) {
            let mut start = 0;
            while start < core.len() {
                let rest = [&core[..start], &core[core.len().min(start + run)..]].concat();
                if self.never_holds(&rest) {
                    core = rest;
                } else {
                    start += run;
                }
            }
        }
        core
    }

    pub fn implies(&mut self, given: &[PredicateId], wanted: &[PredicateId]) -> bool {
        self.is_possible(given, &[wanted]) == Some(false)
    }

    /// A predicate's name, or the text of one that has none.
    pub fn name(&self, id: PredicateId) -> String {
        let predicate = &self.analysis.model.predicates[id];
        match self.analysis.records.is_anonymous(predicate.condition.record) {
            true => format!("`{}`", predicate.condition.text.trim()),
            false => predicate.name.clone(),
        }
    }

    /// `A`, `A and B`, `A, B and C`.
    pub fn names(&self, ids: &[PredicateId]) -> String {
        match &ids.iter().map(|&id| self.name(id)).collect::<Vec<_>>()[..] {
            [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
            names => names.concat(),
        }
    }
}
