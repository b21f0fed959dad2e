//! Picks the bits that a source leaves open, so that they are those of the result.
//!
//! Any pick is sound. A good one spares the prover from trying the payloads of a NaN one by one.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Comparison;
use crate::meaning::Side;
use crate::state::State;
use crate::term::{Binary, Node, Op, Role, Term, Terms};

/// `goal` for the choices that are most likely to make it false.
pub fn with_likely_choices(
    state: &State,
    goal: Term,
    source: &Side,
    comparisons: &[Comparison],
) -> Term {
    // Whether an inner NaN signals can matter, so that much of it is still to choose.
    let goal = with_picked(state, goal, &source.open_floats, comparisons, || state.choice(1));
    let picked = with_picked(state, goal, &source.open, comparisons, || state.terms.truth(false));
    state.terms.and(goal, picked)
}

/// `goal` with each of the choices in `open` replaced. The bits that reach no compared value become
/// copies of `filler`.
fn with_picked(
    state: &State,
    goal: Term,
    open: &[Term],
    comparisons: &[Comparison],
    filler: impl FnOnce() -> Term,
) -> Term {
    let terms = &state.terms;
    let is_choice = |&term: &Term| matches!(terms.node(term).op, Op::Variable(_, Role::Choice));
    let open: FxHashSet<_> = open.iter().copied().filter(is_choice).collect();
    if open.is_empty() {
        return goal;
    }
    let sources: Vec<_> = comparisons.iter().map(|comparison| comparison.source.term).collect();
    let mut dependent = open.clone();
    for term in terms.reachable(&sources) {
        if terms.node(term).operands.iter().any(|operand| dependent.contains(operand)) {
            dependent.insert(term);
        }
    }
    let mut search =
        Search { terms, dependent, seen: Default::default(), parts: Default::default() };
    comparisons.iter().for_each(|it| search.wants(it.source.term, 0, it.result.term));
    let filler = filler();
    terms.substitute(goal, |number, role, width| {
        let variable = Some(terms.variable(number, role, width)).filter(|it| open.contains(it))?;
        let mut parts = search.parts.get(&variable).into_iter().flatten().rev();
        parts.try_fold(terms.resize(filler, width, true), |whole, &(first, part)| {
            let end = first + terms.width(part);
            let low = (first > 0).then(|| terms.slice(whole, 0, first));
            let high = (end < width).then(|| terms.slice(whole, end, width - end));
            [high, Some(part), low]
                .into_iter()
                .flatten()
                .reduce(|high, low| terms.concat(high, low))
        })
    })
}

struct Search<'a> {
    terms: &'a Terms,
    /// The terms that depend on the open bits.
    dependent: FxHashSet<Term>,
    seen: FxHashSet<(Term, u32, u32)>,
    /// For each variable, what its bits should be from some position on. Earlier ones win.
    parts: FxHashMap<Term, Vec<(u32, Term)>>,
}

impl Search<'_> {
    /// The bits of `term` from `first` on should be `wanted`.
    fn wants(&mut self, term: Term, first: u32, wanted: Term) {
        let (terms, width) = (self.terms, self.terms.width(wanted));
        if !self.dependent.contains(&term) || !self.seen.insert((term, first, width)) {
            return;
        }
        let Node { op, operands, .. } = terms.node(term);
        match (op, &operands[..]) {
            (Op::Variable(..), _) => self.parts.entry(term).or_default().push((first, wanted)),
            (Op::Not, &[a]) => self.wants(a, first, terms.not(wanted)),
            (Op::Slice(start), &[a]) => self.wants(a, start + first, wanted),
            (Op::If, &[_, a, b]) | (Op::Binary(Binary::And | Binary::Or), &[a, b]) => {
                self.wants(a, first, wanted);
                self.wants(b, first, wanted);
            }
            (Op::Binary(Binary::Xor), &[a, b]) => {
                let (open, fixed) = if self.dependent.contains(&b) { (b, a) } else { (a, b) };
                if !self.dependent.contains(&fixed) {
                    let fixed = terms.slice(fixed, first, width);
                    self.wants(open, first, terms.binary(Binary::Xor, wanted, fixed));
                }
            }
            (Op::Concat, &[high, low]) => {
                let below = terms.width(low).saturating_sub(first).min(width);
                if below > 0 {
                    self.wants(low, first, terms.slice(wanted, 0, below));
                }
                if below < width {
                    let start = first + below - terms.width(low);
                    self.wants(high, start, terms.slice(wanted, below, width - below));
                }
            }
            _ => {}
        }
    }
}
