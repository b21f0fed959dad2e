//! Questions about predicates: what can hold together, and what follows from what.

use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

use super::formula::{Formula, Reader, Variable};
use crate::model::PredicateId;
use crate::patterns::{Analysis, ConditionId};

pub struct Logic<'a> {
    analysis: &'a Analysis,
    formulas: IndexVec<PredicateId, Formula>,
    /// What `Implies` declares.
    axioms: Vec<Formula>,
    /// The axioms whose premise mentions each variable.
    axioms_of: FxHashMap<Variable, Vec<usize>>,
    answers: FxHashMap<Question, Option<bool>>,
}

/// Predicates that hold, and lists of predicates of which none holds whole.
type Question = (Vec<PredicateId>, Vec<Vec<PredicateId>>);

impl<'a> Logic<'a> {
    pub fn new(analysis: &'a Analysis) -> Self {
        let Analysis { records, model, .. } = analysis;
        let mut reader = Reader::default();
        let formulas: IndexVec<PredicateId, _> =
            model.predicates.iter().map(|it| reader.read(&it.condition.text)).collect();
        let (mut axioms, mut axioms_of) = (Vec::new(), FxHashMap::<_, Vec<_>>::default());
        for (predicate, premise) in model.predicates.iter().zip(&formulas) {
            let implied = records.def_list_field(predicate.condition.record, "Implies");
            for id in implied.filter_map(|def| model.meanings.predicate(def)) {
                premise.bounds(&mut |it, _| axioms_of.entry(it).or_default().push(axioms.len()));
                axioms.push(Formula::Any(vec![!premise.clone(), formulas[id].clone()]));
            }
        }
        Self { analysis, formulas, axioms, axioms_of, answers: FxHashMap::default() }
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
        if lacking.iter().any(|list| list.iter().all(|id| given.contains(id))) {
            return Some(false);
        }
        let question = (given.to_vec(), lacking.iter().map(|list| list.to_vec()).collect());
        if let Some(&known) = self.answers.get(&question) {
            return known;
        }
        let all = |list: &[PredicateId]| {
            Formula::All(list.iter().map(|&id| self.formulas[id].clone()).collect())
        };
        let mut parts: Vec<_> = lacking.iter().map(|list| !all(list)).collect();
        parts.insert(0, all(given));
        let (mut taken, mut next) = (FxHashSet::default(), 0);
        while let Some(part) = parts.get(next) {
            let mut more = Vec::new();
            part.bounds(&mut |variable, _| {
                let axioms = self.axioms_of.get(&variable).into_iter().flatten();
                more.extend(axioms.filter(|&&it| taken.insert(it)).map(|&it| &self.axioms[it]));
            });
            parts.extend(more.into_iter().cloned());
            next += 1;
        }
        let answer = Formula::All(parts).is_satisfiable();
        self.answers.insert(question, answer);
        answer
    }

    pub fn never_holds(&mut self, given: &[PredicateId]) -> bool {
        !given.is_empty() && self.is_possible(given, &[]) == Some(false)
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
