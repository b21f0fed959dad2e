//! Values, with the condition under which each of their bits is poison.

use isel_dsl::model::{Model, TypeId, TypeKind};

use crate::term::{Format, Term, Terms};

/// What a value type says about bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Of one lane.
    pub width: u32,
    pub lanes: u32,
    pub format: Option<Format>,
}

impl Shape {
    pub fn integer(width: u32) -> Self {
        Self { width, lanes: 1, format: None }
    }

    /// `None` unless the type is made of integers or of floats that z3 knows.
    pub fn of(model: &Model, ty: TypeId) -> Option<Self> {
        let vector = model.types[ty].vector;
        let lane = &model.types[vector.map_or(ty, |vector| vector.element)];
        let format = match lane.kind {
            _ if lane.bits == 0 || vector.is_some_and(|vector| vector.scalable) => return None,
            TypeKind::Integer => None,
            TypeKind::Float if lane.name == "bf16" => Some(Format::Brain),
            TypeKind::Float => Some(Format::of_width(lane.bits)?),
            _ => return None,
        };
        Some(Self { width: lane.bits, lanes: vector.map_or(1, |vector| vector.lanes), format })
    }

    pub fn total(self) -> u32 {
        self.width * self.lanes
    }

    pub fn lane(self) -> Self {
        Self { lanes: 1, ..self }
    }
}

#[derive(Clone, Debug)]
pub struct Bits {
    pub term: Term,
    pub shape: Shape,
    /// For each bit, from the lowest.
    poison: Vec<Term>,
}

impl Bits {
    /// An integer that is never poison.
    pub fn new(terms: &Terms, term: Term) -> Self {
        let width = terms.width(term);
        Self {
            term,
            shape: Shape::integer(width),
            poison: vec![terms.truth(false); width as usize],
        }
    }

    /// The result of arithmetic: all of it is poison if any bit of an operand is.
    pub fn computed(terms: &Terms, term: Term, operands: &[&Self]) -> Self {
        let poison = terms.any(operands.iter().map(|operand| operand.is_poison(terms)));
        let result = Self::new(terms, term).poison_if(terms, poison);
        // Bit operations keep a format, which the width alone would not tell for a `bf16`.
        let alike = operands.iter().filter(|operand| operand.shape.width == result.width());
        let format = alike.filter_map(|operand| operand.shape.format).next();
        Self { shape: Shape { format, ..result.shape }, ..result }
    }

    pub fn width(&self) -> u32 {
        self.poison.len() as u32
    }

    /// As a value of a type of the same size, in which a lane is poison as a whole.
    pub fn cast(&self, terms: &Terms, shape: Shape) -> Self {
        let spread = |lane: &[Term]| vec![any(terms, lane); lane.len()];
        let poison = self.poison.chunks(shape.width as usize).flat_map(spread).collect();
        Self { term: self.term, shape, poison }
    }

    pub fn is_poison(&self, terms: &Terms) -> Term {
        any(terms, &self.poison)
    }

    pub fn poison_if(mut self, terms: &Terms, condition: Term) -> Self {
        for run in self.poison.chunk_by_mut(PartialEq::eq) {
            run.fill(terms.or(run[0], condition));
        }
        self
    }

    pub fn slice(&self, terms: &Terms, first: u32, width: u32) -> Self {
        let poison = self.poison[first as usize..][..width as usize].to_vec();
        Self { term: terms.slice(self.term, first, width), shape: Shape::integer(width), poison }
    }

    pub fn lane(&self, terms: &Terms, index: u32) -> Self {
        let shape = self.shape.lane();
        Self { shape, ..self.slice(terms, index * shape.width, shape.width) }
    }

    /// With `high` above its own bits.
    pub fn below(mut self, terms: &Terms, high: &Self) -> Self {
        self.poison.extend(&high.poison);
        let shape = Shape::integer(self.width());
        Self { term: terms.concat(high.term, self.term), shape, ..self }
    }

    /// The first part is the lowest. `None` if there is none.
    pub fn join(terms: &Terms, parts: impl IntoIterator<Item = Self>) -> Option<Self> {
        parts.into_iter().reduce(|low, high| low.below(terms, &high))
    }

    /// With `part` in the place of the bits from `first` on. It must fit.
    pub fn insert(&self, terms: &Terms, first: u32, part: &Self) -> Self {
        let end = first + part.width();
        let low = (first > 0).then(|| self.slice(terms, 0, first));
        let high = (end < self.width()).then(|| self.slice(terms, end, self.width() - end));
        let parts = [low, Some(part.clone()), high].into_iter().flatten();
        Self::join(terms, parts).expect("the new part is there")
    }

    /// Only the one that is chosen can make the result poison.
    pub fn choose(terms: &Terms, condition: Term, yes: &Self, no: &Self) -> Self {
        let pairs: Vec<_> = yes.poison.iter().zip(&no.poison).collect();
        let run =
            |run: &[(&Term, &Term)]| vec![terms.choose(condition, *run[0].0, *run[0].1); run.len()];
        Self {
            term: terms.choose(condition, yes.term, no.term),
            shape: if yes.shape.format.is_some() { yes.shape } else { no.shape },
            poison: pairs.chunk_by(PartialEq::eq).flat_map(run).collect(),
        }
    }

    /// With the bits of `open` wherever it is poison.
    pub fn frozen(&self, terms: &Terms, open: impl FnOnce() -> Term) -> Self {
        if terms.as_bool(self.is_poison(terms)) == Some(false) {
            return self.clone();
        }
        let (open, mut first) = (open(), 0);
        let runs = self.poison.chunk_by(PartialEq::eq).map(|run| {
            let [open, own] = [open, self.term].map(|x| terms.slice(x, first, run.len() as u32));
            first += run.len() as u32;
            Self::new(terms, terms.choose(run[0], open, own))
        });
        Self { shape: self.shape, ..Self::join(terms, runs).expect("no value is empty") }
    }
}

fn any(terms: &Terms, conditions: &[Term]) -> Term {
    terms.any(conditions.chunk_by(PartialEq::eq).map(|run| run[0]))
}
