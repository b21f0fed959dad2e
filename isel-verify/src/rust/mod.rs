//! Translates the Rust of predicates and transforms to terms.
//!
//! The code is taken to compile. What cannot be translated, or might mean something else to rustc,
//! becomes a guess, so a proof never rests on its value.

mod calls;
mod dag;
mod expressions;
mod integers;
mod items;
mod literals;
mod modules;
mod paths;
mod patterns;
mod subtarget;
mod tokens;

use std::rc::Rc;

use isel_dsl::model::{CodeInput, PredicateId, Transform, TransformInput, TypeId};
use proc_macro2::TokenStream;
use quote::ToTokens;

pub use self::dag::Seen;
use self::integers::{Int, IntType};
use self::items::Home;
pub use self::items::Items;
use self::paths::Variant;
pub use self::subtarget::ANY_INTEGER_WIDTH;
use self::subtarget::Question;
use self::tokens::{active_attribute, may_panic, text_of};
use crate::Description;
use crate::state::State;
use crate::term::{Format, Term, Terms};

/// How many expressions one code block may evaluate, with all that it calls.
const MAX_STEPS: u32 = 20_000;

/// Holds the value of any Rust integer.
const TRANSFORM_WIDTH: u32 = 129;

#[derive(Clone)]
enum Val {
    Int(Int),
    /// A name for a bare literal. Each use must tell its type.
    Literal(num_bigint::BigInt),
    /// A name that was bound to something which could not be translated.
    Unknown,
    Bool(Term),
    Float(Term, Format),
    /// A float literal's digits. What it is compared with tells its type.
    Decimal(String),
    /// Whether it is `Some`, and what it holds then.
    Maybe(Term, Option<Box<Val>>),
    /// An array or a tuple.
    List(Vec<Val>),
    Closure(Rc<syn::ExprClosure>, Home, Scope),
    Variant(Variant),
    Subtarget(Question),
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

struct Translator<'a> {
    items: &'a Items,
    model: &'a isel_dsl::model::Model,
    state: &'a State,
    terms: &'a Terms,
    nodes: &'a [Seen],
    scope: Scope,
    home: Home,
    /// What holds where the expression at hand is evaluated.
    path: Term,
    panics: Term,
    calls: u32,
    steps: u32,
    /// Why the latest piece could not be translated, if there is more to say than its text.
    doubt: Option<String>,
}

/// What a code block gives.
#[derive(Clone, Copy, Debug)]
pub struct Translation {
    /// One bit for a test, and a signed number for a transform.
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
            scope: vec![("subtarget".into(), Val::Subtarget(Question::new("subtarget")))],
            home: None,
            path: terms.truth(true),
            panics: terms.truth(false),
            calls: 0,
            steps: 0,
            doubt: None,
        }
    }

    fn run(&mut self, text: &str) -> Outcome {
        let whole = || text.split_whitespace().collect::<Vec<_>>().join(" ");
        let statements = self.items.parse(text).ok_or_else(whole)?;
        if let Some(name) = statements.iter().find_map(|it| active_attribute(it.to_token_stream()))
        {
            self.doubt = Some(format!("it depends on `#[{name}]`"));
            return Err(whole());
        }
        self.block(&statements, literals::block_fallback(&statements))
    }

    fn finish(mut self, value: Outcome<Term>, text: &str, width: u32) -> Translation {
        let value = value.unwrap_or_else(|piece| {
            (self.path, self.panics) = (self.terms.truth(true), self.terms.truth(false));
            self.guess(&piece, text.parse().unwrap_or_default(), width)
        });
        Translation { value, panics: self.panics }
    }

    /// Any value in the place of `code`, which cannot be translated because of `piece`.
    ///
    /// A function that cannot be read is taken not to panic. A block's own arithmetic is not.
    fn guess(&mut self, piece: &str, code: TokenStream, width: u32) -> Term {
        let doubt = self.doubt.take().map(|why| format!(": {why}")).unwrap_or_default();
        let reason = format!("cannot translate the Rust `{piece}`{doubt}");
        if self.home.is_none() && may_panic(code) {
            self.panic_if(self.state.guess(1, reason.clone()));
        }
        self.state.guess(width, reason)
    }

    fn see_node(&mut self, node: usize) {
        self.scope.extend([("dag".into(), Val::Dag), ("node".into(), Val::Node(node))]);
    }

    /// Binds names to a constant's value, sign-extended and zero-extended.
    fn see_constant(&mut self, node: usize, signed: Option<&str>, unsigned: Option<&str>) {
        let (imm, bits) = self.payload(node).unzip();
        for (name, value) in [(signed, imm), (unsigned, bits)] {
            self.scope.extend(name.map(|name| (name.into(), value.map_or(Val::Unknown, Val::Int))));
        }
    }
}

/// Whether the subtarget meets a predicate.
pub fn predicate(description: &Description<'_>, state: &State, id: PredicateId) -> Term {
    let text = description.analysis.model.predicates[id].condition.text.trim();
    if text.is_empty() {
        return state.terms.truth(true);
    }
    let mut translator = Translator::new(description, state, &[]);
    let value = translator.run(text).and_then(|value| translator.as_bool(value, text));
    value.unwrap_or_else(|_| state.context(&format!("{{{text}}}"), text, 1))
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
    match input {
        CodeInput::Integer => translator.see_constant(node, Some("imm"), Some("bits")),
        CodeInput::Float => translator.see_constant(node, None, Some("bits")),
        CodeInput::Node | CodeInput::NodeAndOperands => translator.see_node(node),
    }
    if input == CodeInput::NodeAndOperands {
        let operands = operands.iter().copied().map(Val::Node).collect();
        translator.scope.push(("operands".into(), Val::List(operands)));
    }
    let value = translator.run(text).and_then(|value| translator.as_bool(value, text));
    translator.finish(value, text, 1)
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
        TransformInput::Node(_) => {
            for &node in inputs {
                translator.see_node(node);
                translator.see_constant(node, Some("imm"), Some("bits"));
            }
        }
        TransformInput::Integers(names) => {
            for (name, &node) in names.iter().zip(inputs) {
                translator.see_constant(node, Some(name), None);
            }
        }
    }
    let text = transform.body.text.trim();
    let value = translator.run(text).and_then(|value| {
        // The matcher reads 64 bits as signed, and takes all of 128.
        let own = value.int_type().filter(|ty| ty.width > 64).unwrap_or(IntType::I64);
        let number = translator.cast(value, own).ok_or(text)?;
        Ok(state.terms.resize(number.term, TRANSFORM_WIDTH, own.is_signed))
    });
    translator.finish(value, text, TRANSFORM_WIDTH)
}
