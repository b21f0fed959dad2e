//! Translates the Rust of predicates and transforms to terms.
//!
//! The code is taken to compile. What cannot be translated becomes a guess, so a proof never rests on
//! it. Each question to the subtarget is a variable, named by its text.

mod calls;
mod dag;
mod expressions;
mod integers;
mod items;
mod patterns;

use std::rc::Rc;

use isel_dsl::model::{CodeInput, PredicateId, Transform, TransformInput, TypeId};
use quote::ToTokens;

pub use self::dag::Seen;
use self::integers::{Int, IntType};
pub use self::items::Items;
use crate::Description;
use crate::state::State;
use crate::term::{Format, Term, Terms};

#[derive(Clone)]
enum Val {
    Int(Int),
    /// A name for a bare literal. Each use must tell its type.
    Literal(num_bigint::BigInt),
    /// A name that was bound to something which could not be translated.
    Unknown,
    Bool(Term),
    Float(Term, Format),
    /// Whether it is `Some`, and what it holds then.
    Maybe(Term, Option<Box<Val>>),
    /// An array or a tuple.
    List(Vec<Val>),
    Closure(Rc<syn::ExprClosure>, Scope),
    /// A variant's position, and how many its enum has.
    Variant(usize, usize),
    /// The text of an expression that depends on the subtarget alone. Its use tells its type.
    Subtarget(String),
    Dag,
    /// These three hold an index into [`Translator::nodes`].
    Node(usize),
    KnownBits(usize),
    Flags(usize),
    Type(TypeId),
}

type Scope = Vec<(String, Val)>;

/// The error is the piece of Rust that could not be translated.
type Outcome<T = Val> = Result<T, String>;

fn refuse<T>(code: &impl ToTokens) -> Outcome<T> {
    Err(text_of(code))
}

/// Tokens, spaced about as rustfmt would.
fn text_of(code: &impl ToTokens) -> String {
    let pairs = [(" :: ", "::"), (" . ", "."), (" ,", ","), (" (", "("), ("! ", "!"), ("& ", "&")];
    pairs.iter().fold(code.to_token_stream().to_string(), |text, (old, new)| text.replace(old, new))
}

struct Translator<'a> {
    items: &'a Items,
    model: &'a isel_dsl::model::Model,
    state: &'a State,
    terms: &'a Terms,
    nodes: &'a [Seen],
    scope: Scope,
    /// The module of the function that is being inlined.
    module: Option<&'a str>,
    /// What holds where the expression at hand is evaluated.
    path: Term,
    panics: Term,
    calls: u32,
}

/// What a code block gives.
#[derive(Clone, Copy, Debug)]
pub struct Translation {
    /// One bit for a test, and 64 for a transform.
    pub value: Term,
    /// It overflows or divides by zero, and so panics in a debug build.
    pub panics: Term,
}

impl<'a> Translator<'a> {
    fn new(description: &'a Description<'_>, state: &'a State, nodes: &'a [Seen]) -> Self {
        let (terms, model) = (&state.terms, &description.analysis.model);
        Self {
            items: &description.items,
            model,
            state,
            terms,
            nodes,
            scope: vec![("subtarget".into(), Val::Subtarget("subtarget".into()))],
            module: None,
            path: terms.truth(true),
            panics: terms.truth(false),
            calls: 0,
        }
    }

    fn run(&mut self, text: &str) -> Outcome {
        let statements = self.items.parse(text).ok_or_else(|| text.trim().to_owned())?;
        self.block(&statements, None)
    }

    fn finish(self, value: Outcome<Term>, width: u32) -> Translation {
        match value {
            Ok(value) => Translation { value, panics: self.panics },
            Err(code) => {
                Translation { value: self.guess(&code, width), panics: self.terms.truth(false) }
            }
        }
    }

    fn guess(&self, code: &str, width: u32) -> Term {
        self.state.guess(width, format!("cannot translate the Rust `{code}`"))
    }

    fn see_node(&mut self, node: usize) {
        self.scope.extend([("dag".into(), Val::Dag), ("node".into(), Val::Node(node))]);
        if let Some((imm, bits)) = self.payload(node) {
            self.scope.extend([("imm".into(), Val::Int(imm)), ("bits".into(), Val::Int(bits))]);
        }
    }
}

/// Whether the subtarget meets a predicate.
pub fn predicate(description: &Description<'_>, state: &State, id: PredicateId) -> Term {
    let text = &description.analysis.model.predicates[id].condition.text;
    if text.trim().is_empty() {
        return state.terms.truth(true);
    }
    let mut translator = Translator::new(description, state, &[]);
    let value = translator.run(text).and_then(|value| translator.as_bool(value, text));
    value.unwrap_or_else(|_| state.shared(text.trim(), 1))
}

/// Whether `nodes[node]` passes a fragment's code. `operands` are the fragment's.
pub fn test(
    description: &Description<'_>,
    state: &State,
    (input, text): (CodeInput, &str),
    nodes: &[Seen],
    node: usize,
    operands: &[usize],
) -> Translation {
    let mut translator = Translator::new(description, state, nodes);
    translator.see_node(node);
    if input == CodeInput::NodeAndOperands {
        let operands = operands.iter().copied().map(Val::Node).collect();
        translator.scope.push(("operands".into(), Val::List(operands)));
    }
    let value = translator.run(text).and_then(|value| translator.as_bool(value, text));
    translator.finish(value, 1)
}

/// What a transform makes of some of `nodes`.
pub fn transform(
    description: &Description<'_>,
    state: &State,
    transform: &Transform,
    nodes: &[Seen],
    inputs: &[usize],
) -> Translation {
    let mut translator = Translator::new(description, state, nodes);
    match &transform.input {
        TransformInput::Node(_) => inputs.iter().for_each(|&node| translator.see_node(node)),
        TransformInput::Integers(names) => {
            for (name, &node) in names.iter().zip(inputs) {
                let imm = translator.payload(node).map(|(imm, _)| (name.clone(), Val::Int(imm)));
                translator.scope.extend(imm);
            }
        }
    }
    let value = translator.run(&transform.body.text).and_then(|value| {
        translator.cast(value, IntType::I64).ok_or_else(|| transform.body.text.trim().to_owned())
    });
    translator.finish(value.map(|int| int.term), 64)
}
