//! What code blocks ask of `dag`, answered from the pattern's own tree.

use isel_dsl::model::TypeId;

use super::integers::{Int, IntType};
use super::{Translator, Val};
use crate::bits::{Bits, Shape};
use crate::state::State;
use crate::term::{Binary, Term, ones};

/// A node as a code block sees it.
#[derive(Clone, Debug, Default)]
pub struct Seen {
    /// Tells it from all other nodes of the claim.
    pub id: u32,
    /// What a counterexample calls it.
    pub label: String,
    pub ty: Option<TypeId>,
    pub bits: Option<Bits>,
    /// `None` if the pattern leaves that open.
    pub is_constant: Option<bool>,
    /// It is a symbol, a fixed register, or a result of a hook that does not say what it yields.
    pub fits_any_operand: bool,
    /// `None` if the pattern does not say what node it is.
    pub operands: Option<Vec<usize>>,
    /// The type that a `vt` leaf names.
    pub named_type: Option<TypeId>,
}

impl Seen {
    fn key(&self, name: &str) -> String {
        format!("{name} #{}", self.id)
    }

    /// Whether the node has the flag with this name. Its meaning must heed the answer.
    pub fn flag(&self, state: &State, name: &str) -> Term {
        state.shared(&self.key(name), &format!("{} is {name}", self.label), 1)
    }

    /// Something that tells where the node stands, and nothing of its value.
    pub fn property(&self, state: &State, name: &str) -> Term {
        state.context(&self.key(name), &format!("{} is {name}", self.label), 1)
    }

    /// Whether it may be a value that is computed at run time.
    pub fn is_in_register(&self) -> bool {
        self.is_constant != Some(true) && !self.fits_any_operand
    }

    pub fn has_one_use(&self, state: &State) -> Term {
        self.property(state, "used once")
    }
}

impl Translator<'_> {
    fn property(&self, node: usize, name: &str) -> Term {
        self.nodes[node].property(self.state, name)
    }

    /// `imm` and `bits`. Of a node that is no constant they are not its value.
    pub(super) fn payload(&self, node: usize) -> Option<(Int, Int)> {
        self.as_integers(node).filter(|_| self.nodes[node].is_constant == Some(true))
    }

    /// A scalar's value, sign-extended and zero-extended.
    fn as_integers(&self, node: usize) -> Option<(Int, Int)> {
        let bits = self.nodes[node].bits.as_ref().filter(|bits| bits.shape.lanes == 1)?;
        let int = |ty: IntType| Int { term: self.terms.resize(bits.term, 64, ty.is_signed), ty };
        Some((int(IntType::I64), int(IntType::U64)))
    }

    fn is_constant(&self, node: usize) -> Term {
        let (terms, seen) = (self.terms, &self.nodes[node]);
        match (seen.is_constant, &seen.bits) {
            (None, Some(bits)) if bits.shape.lanes == 1 => {
                let is_constant = self.property(node, "a constant");
                let held = terms.resize(terms.resize(bits.term, 64, false), bits.width(), false);
                let is_held =
                    terms.and(terms.eq(held, bits.term), terms.not(bits.is_poison(terms)));
                self.state.assume(terms.or(terms.not(is_constant), is_held));
                is_constant
            }
            (known, _) => terms.truth(known.unwrap_or_default()),
        }
    }

    pub(super) fn dag_method(&mut self, name: &str, arguments: &[Val]) -> Option<Val> {
        let terms = self.terms;
        let (&Val::Node(node), rest) = arguments.split_first()? else { return None };
        let seen = &self.nodes[node];
        let is_float = seen.bits.as_ref().is_some_and(|bits| bits.shape.format.is_some());
        let maybe = |is_some, value| Val::Maybe(is_some, Some(Box::new(value)));
        Some(match (name, rest) {
            ("operand", [Val::Int(index)]) => {
                let index = usize::try_from(terms.as_constant(index.term)?).ok()?;
                Val::Node(*seen.operands.as_ref()?.get(index)?)
            }
            ("operands", []) => {
                Val::List(seen.operands.clone()?.into_iter().map(Val::Node).collect())
            }
            ("ty", []) => Val::Type(seen.ty?),
            ("flags", []) => Val::Flags(node),
            ("is_divergent", []) if seen.is_constant == Some(true) => Val::Bool(terms.truth(false)),
            ("is_divergent", []) => Val::Bool(self.property(node, "divergent")),
            ("has_one_use", []) => Val::Bool(seen.has_one_use(self.state)),
            ("as_value_type", []) => maybe(terms.truth(true), Val::Type(seen.named_type?)),
            ("payload", []) => Val::Int(self.payload(node)?.1),
            ("as_unsigned" | "as_signed" | "as_bits", []) => match self.as_integers(node) {
                Some((imm, bits)) if !is_float || name == "as_bits" => maybe(
                    self.is_constant(node),
                    Val::Int(if name == "as_signed" { imm } else { bits }),
                ),
                _ => Val::Maybe(terms.truth(false), None),
            },
            _ => return None,
        })
    }

    /// A flag that the node's meaning does not heed allows something that no meaning states.
    pub(super) fn has_flag(&self, node: usize, flag: &str) -> Term {
        let heeded = self.state.find_shared(&self.nodes[node].key(flag), 1);
        heeded.unwrap_or_else(|| self.state.guess(1, format!("the flag `{flag}` has no meaning")))
    }

    pub(super) fn type_method(&self, ty: TypeId, name: &str) -> Option<Val> {
        let shape = Shape::of(self.model, ty)?;
        let number = |number: u32| Val::Int(self.int(number, IntType::U32));
        Some(match name {
            "bits" => number(shape.total()),
            "element_bits" => number(shape.width),
            "lanes" => number(shape.lanes),
            "mask" => Val::Int(self.int(ones(shape.width), IntType::U64)),
            "is_vector" => Val::Bool(self.terms.truth(self.model.types[ty].vector.is_some())),
            _ => return None,
        })
    }

    /// The value, if the back end's analyses look at such a one.
    fn small_integer(&self, node: usize) -> Option<&Bits> {
        let is_small =
            |bits: &&Bits| bits.shape == Shape::integer(bits.width()) && bits.width() <= 64;
        self.nodes[node].bits.as_ref().filter(is_small)
    }

    /// `known_bits` gives any bits that the value has.
    pub(super) fn known_bits(&self, node: usize, name: &str) -> Option<Val> {
        let (terms, value) = (self.terms, self.small_integer(node)?);
        let known = |kind: &str, possible| {
            let label = format!("the known {kind} of {}", self.nodes[node].label);
            let known = self.state.shared(&self.nodes[node].key(kind), &label, value.width());
            let anything = terms.resize(value.is_poison(terms), value.width(), true);
            terms.and(known, terms.or(possible, anything))
        };
        let int = |term| Val::Int(Int { term: terms.resize(term, 64, false), ty: IntType::U64 });
        let zeros = || known("zeros", terms.not(value.term));
        Some(match name {
            "zeros" => int(zeros()),
            "ones" => int(known("ones", value.term)),
            "max_unsigned" => int(terms.not(zeros())),
            "is_non_negative" => Val::Bool(terms.sign(zeros())),
            _ => return None,
        })
    }

    /// `sign_bits` gives any count from 1 up to the true one.
    pub(super) fn sign_bits(&self, node: usize) -> Option<Val> {
        let (terms, value) = (self.terms, self.small_integer(node)?);
        let (width, seen) = (value.width(), &self.nodes[node]);
        let label = format!("the copies of the sign known in {}", seen.label);
        let claimed = self.state.shared(&seen.key("sign bits"), &label, 7);
        let back =
            terms.shift(Binary::Ashr, terms.shift(Binary::Shl, value.term, claimed), claimed);
        let is_true = terms.or(terms.eq(back, value.term), value.is_poison(terms));
        let is_true = terms.and(is_true, terms.less(claimed, terms.number(width, 7), false));
        let copies = terms.resize(terms.choose(is_true, claimed, terms.number(0, 7)), 32, false);
        let term = terms.binary(Binary::Add, copies, terms.number(1, 32));
        Some(Val::Int(Int { term, ty: IntType::U32 }))
    }
}
