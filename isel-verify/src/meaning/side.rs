//! The source or the result of a pattern, and what it does besides computing values.

use crate::bits::Bits;
use crate::state::State;
use crate::term::{Op, Term, Terms};

/// What the bits are that a meaning leaves open.
#[derive(Clone, Debug)]
pub enum Openness {
    /// In a source: the result may pick them.
    Choice,
    /// In a result: they may turn out any way.
    Given,
    /// In a meaning that was taken from a pattern: nothing says what they are.
    Guess(String),
}

#[derive(Debug)]
pub struct Access {
    pub kind: String,
    pub operands: Vec<Bits>,
    /// In a source it is of one of these address spaces. In a result it reaches them all.
    pub spaces: Vec<u32>,
}

#[derive(Debug)]
pub struct Side {
    pub openness: Openness,
    /// The node at hand goes with the match, since nothing outside of that uses it.
    pub is_private: Term,
    pub undefined: Term,
    pub accesses: Vec<Access>,
    /// What each access reads. A result starts with those of its source.
    pub loaded: Vec<Bits>,
    pub reads_poison: bool,
    /// The variables made by `any_bits`.
    pub open: Vec<Term>,
    /// Those made by `float_bits`.
    pub open_floats: Vec<Term>,
    /// Those of `open` that stand for an `undef`, and so may be others for each user of the pattern's value.
    pub unsettled: Vec<Term>,
    /// A `freeze` has given an open value one value for all its users.
    pub has_settled: bool,
}

impl Side {
    pub fn new(terms: &Terms, openness: Openness) -> Self {
        let (accesses, loaded, open, open_floats) = Default::default();
        let (is_private, undefined) = (terms.truth(true), terms.truth(false));
        Self {
            openness,
            is_private,
            undefined,
            accesses,
            loaded,
            reads_poison: false,
            open,
            open_floats,
            unsettled: Vec::new(),
            has_settled: false,
        }
    }

    /// Notes that a `freeze` gives this value.
    pub fn settle(&mut self, state: &State, value: Term) {
        let parts = state.terms.reachable(&[value]);
        self.has_settled |= self.open.iter().any(|it| parts.contains(it));
        self.unsettled.retain(|it| !parts.contains(it));
    }

    /// The value as another of its users may see it.
    pub fn seen_again(&self, state: &State, value: &Bits, make: impl Fn(u32) -> Term) -> Bits {
        let terms = &state.terms;
        let is_unsettled = |number| {
            self.unsettled
                .iter()
                .any(|&it| matches!(terms.node(it).op, Op::Variable(other, _) if other == number))
        };
        let mut again = value.clone();
        again.term = terms
            .substitute(value.term, |number, _, width| is_unsettled(number).then(|| make(width)));
        again
    }

    pub fn any_bits(&mut self, state: &State, width: u32) -> Term {
        let term = match &self.openness {
            Openness::Choice => state.choice(width),
            Openness::Given => state.given(width),
            Openness::Guess(reason) => state.guess(width, reason.clone()),
        };
        self.open.push(term);
        term
    }

    /// Bits in the place of poison. All users of the node see the same, so a result may pick them
    /// only if it replaces all those users.
    pub fn frozen_bits(&mut self, state: &State, width: u32) -> Term {
        let open = self.any_bits(state, width);
        state.terms.choose(self.is_private, open, state.given(width))
    }

    /// The sign of a zero, or the bits of a NaN. A pattern that defines an instruction allows any.
    pub fn float_bits(&mut self, state: &State, width: u32) -> Term {
        let is_choice = matches!(self.openness, Openness::Choice);
        let term = if is_choice { state.choice(width) } else { state.given(width) };
        self.open_floats.push(term);
        term
    }

    /// Truncates, or fills up with open bits.
    pub fn fit(&mut self, state: &State, bits: &Bits, width: u32) -> Bits {
        let terms = &state.terms;
        match width.saturating_sub(bits.width()) {
            _ if width == bits.width() => bits.clone(),
            0 => bits.slice(terms, 0, width),
            more => bits.clone().below(terms, &Bits::new(terms, self.any_bits(state, more))),
        }
    }

    pub fn freeze(&mut self, state: &State, bits: &Bits) -> Bits {
        bits.frozen(&state.terms, || self.any_bits(state, bits.width()))
    }
}
