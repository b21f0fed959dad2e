//! What each kind of constraint leaves of two sets of types, in one hardware mode.

use super::Bits;
use crate::model::{Model, Overload, TypeId, TypeKind};

/// What holds between a first and a second type.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Relation {
    Smaller,
    ElementOf,
    SubVectorOf,
    SameLanes,
    SameSize,
}

/// A kind of type.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Family {
    Integer,
    Float,
    Vector,
    Scalar,
    /// Integers, floats and their vectors.
    Number,
    Any,
}

/// The model's types, sorted into families.
#[derive(Debug)]
pub struct Families<'a> {
    model: &'a Model,
    /// What a type that nothing is known of may be. For LLVM those are the types that registers hold. Our
    /// own prelude allows all, as rewrites run before types are made legal.
    pub universe: Bits,
    /// The types that registers hold.
    pub legal: Bits,
    /// All but the wildcards and `iPTR`.
    pub concrete: Bits,
    /// The integers whose width is left open.
    variables: Bits,
    /// `iPTR`, if there is one.
    pub pointer: Option<TypeId>,
    integers: Bits,
    floats: Bits,
    vectors: Bits,
    all: Bits,
}

impl<'a> Families<'a> {
    pub fn new(model: &'a Model) -> Self {
        let all: Bits = model.types.indices().collect();
        let of_kind = |kind| all.filter(|ty| model.types[ty].kind == kind);
        let held = model.classes.iter().flat_map(|class| &class.types);
        let legal = held.flat_map(|ty| ty.0.iter().map(|entry| entry.1)).collect();
        let concrete = all.filter(|ty| !matches!(model.types[ty].kind, TypeKind::Overloaded(_)));
        let concrete = concrete - of_kind(TypeKind::Pointer);
        Self {
            model,
            universe: if model.rust_code_blocks { concrete } else { legal },
            concrete,
            variables: all.filter(|ty| model.types[ty].width.is_some()),
            legal,
            pointer: of_kind(TypeKind::Pointer).iter().next(),
            integers: of_kind(TypeKind::Integer) | of_kind(TypeKind::Pointer),
            floats: of_kind(TypeKind::Float),
            vectors: all.filter(|ty| model.types[ty].vector.is_some()),
            all,
        }
    }

    pub fn members(&self, family: Family) -> Bits {
        match family {
            Family::Integer => self.integers,
            Family::Float => self.floats,
            Family::Vector => self.vectors,
            Family::Scalar => self.all - self.vectors,
            Family::Number => self.integers | self.floats,
            Family::Any => self.all,
        }
    }

    pub fn has_variables(&self) -> bool {
        !self.variables.is_empty()
    }

    pub fn addresses(&self) -> Bits {
        self.pointer.map_or((self.integers - self.vectors) & self.universe, Bits::one)
    }

    /// The types that `ty` stands for.
    pub fn expand(&self, ty: TypeId) -> Bits {
        match self.model.types[ty].kind {
            TypeKind::Overloaded(Overload::Any) => self.universe,
            TypeKind::Overloaded(Overload::Integer) => self.universe & self.integers,
            TypeKind::Overloaded(Overload::Float) => self.universe & self.floats,
            TypeKind::Overloaded(Overload::Vector) => self.universe & self.vectors,
            TypeKind::Overloaded(Overload::Pointer) => self.addresses(),
            _ => Bits::one(ty),
        }
    }

    /// The types in both sets. `iPTR` in one set stands for the scalar integers of the other: it gives way
    /// to them if there is just one, and takes their place if there are more.
    pub fn intersect(&self, a: Bits, b: Bits) -> Bits {
        let Some(pointer) = self.pointer.filter(|&ty| a.contains(ty) != b.contains(ty)) else {
            return a & b;
        };
        let (with, without) = if a.contains(pointer) { (a, b) } else { (b, a) };
        let candidates = (without - with) & (self.integers - self.vectors);
        (a & b) | if candidates.len() < 2 { candidates } else { Bits::one(pointer) }
    }

    /// Keeps of each set the types that some type of the other is in the relation with.
    pub fn relate(&self, relation: Relation, a: Bits, b: Bits) -> (Bits, Bits) {
        let types = &self.model.types;
        let element = |ty: TypeId| types[ty].vector.map(|shape| shape.element);
        let lanes = |ty: TypeId| types[ty].vector.map(|shape| (shape.lanes, shape.scalable));
        let size = |ty: TypeId| (types[ty].bits, lanes(ty).is_some_and(|lanes| lanes.1));
        let holds = |x: TypeId, y: TypeId| match relation {
            Relation::ElementOf => element(y) == Some(x),
            Relation::SubVectorOf => {
                element(x) == element(y)
                    && lanes(x).zip(lanes(y)).is_some_and(|(x, y)| x.0 < y.0 && x.1 == y.1)
            }
            Relation::SameLanes => lanes(x) == lanes(y),
            _ if self.variables.contains(x) => x == y,
            Relation::SameSize | Relation::Smaller => size(x) == size(y),
        };
        if relation == Relation::Smaller {
            return self.smaller(a, b);
        }
        (a.filter(|x| b.iter().any(|y| holds(x, y))), b.filter(|y| a.iter().any(|x| holds(x, y))))
    }

    /// Both are integers or both floats, and vectors only if both can be. Then what lies beyond the other
    /// set's extremes goes.
    fn smaller(&self, small: Bits, big: Bits) -> (Bits, Bits) {
        let in_both = |family: &Bits| !(small & *family).is_empty() && !(big & *family).is_empty();
        let kind = [self.integers, self.floats].into_iter().find(in_both).unwrap_or_default();
        let (mut small, mut big) = (small & kind, big & kind);
        if (small & self.vectors).is_empty() || (big & self.vectors).is_empty() {
            (small, big) = (small - self.vectors, big - self.vectors);
        }
        let types = &self.model.types;
        let rank = |ty: TypeId| match types[ty].vector {
            Some(shape) => (shape.scalable, types[shape.element].bits, types[ty].bits),
            None => (false, types[ty].bits, types[ty].bits),
        };
        let at_most = |x, y| rank(x).0 == rank(y).0 && rank(x) <= rank(y);
        // Nothing is known of the size of `iPTR` or of a variable.
        let scalars = self.all - self.vectors - self.variables - self.pointer.into_iter().collect();
        for shape in [scalars, self.vectors] {
            let is_sized =
                |types: Bits| shape == self.vectors || (types & self.variables).is_empty();
            if let Some(least) =
                (small & shape).iter().min_by_key(|&ty| rank(ty)).filter(|_| is_sized(small))
            {
                big = big - (big & shape).filter(|ty| at_most(ty, least));
            }
            if let Some(most) =
                (big & shape).iter().max_by_key(|&ty| rank(ty)).filter(|_| is_sized(big))
            {
                small = small - (small & shape).filter(|ty| at_most(most, ty));
            }
        }
        (small, big)
    }
}
