//! What gathers while one pattern is translated: its terms, and what their variables stand for.

use std::cell::{Cell, RefCell};

use isel_dsl::diagnostics::Diagnostic;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::bits::Bits;
use crate::term::{Binary, Format, Node, Op, Role, Term, Terms};

/// Why a translation ends early.
#[derive(Debug)]
pub enum Stop {
    /// Something has no meaning.
    Skip(String),
    /// A meaning is ill-formed.
    Mistake(Box<Diagnostic>),
}

#[derive(Debug, Default)]
pub struct State {
    pub terms: Terms,
    /// For each variable: if it is a guess, what could not be translated.
    guesses: RefCell<Vec<Option<String>>>,
    shared: RefCell<FxHashMap<(String, u32), Term>>,
    context: RefCell<FxHashSet<Term>>,
    /// For a float whose NaN has open bits, the same with the one NaN of `term::float`.
    numbers: RefCell<FxHashMap<(Term, Format), Term>>,
    node_count: Cell<u32>,
    /// The values that a counterexample lists.
    pub inputs: RefCell<Vec<(String, Bits)>>,
    /// What is known of the variables, whether or not the pattern matches.
    pub facts: RefCell<Vec<Term>>,
}

impl State {
    fn variable(&self, role: Role, width: u32, reason: Option<String>) -> Term {
        let mut guesses = self.guesses.borrow_mut();
        guesses.push(reason);
        self.terms.variable(guesses.len() as u32 - 1, role, width)
    }

    pub fn given(&self, width: u32) -> Term {
        self.variable(Role::Given, width, None)
    }

    pub fn choice(&self, width: u32) -> Term {
        self.variable(Role::Choice, width, None)
    }

    pub fn guess(&self, width: u32, reason: String) -> Term {
        self.variable(Role::Guess, width, Some(reason))
    }

    pub fn guess_reason(&self, variable: u32) -> Option<String> {
        self.guesses.borrow()[variable as usize].clone()
    }

    /// A given variable that counterexamples list.
    pub fn input(&self, label: String, width: u32) -> Term {
        let term = self.given(width);
        self.inputs.borrow_mut().push((label, Bits::new(&self.terms, term)));
        term
    }

    /// An input that is the same wherever the pattern uses this key.
    pub fn shared(&self, key: &str, label: &str, width: u32) -> Term {
        let mut shared = self.shared.borrow_mut();
        *shared.entry((key.into(), width)).or_insert_with(|| self.input(label.into(), width))
    }

    pub fn find_shared(&self, key: &str, width: u32) -> Option<Term> {
        self.shared.borrow().get(&(key.into(), width)).copied()
    }

    /// A truth value that is guessed once for each key.
    pub fn shared_guess(&self, key: &str, reason: String) -> Term {
        *self.shared.borrow_mut().entry((key.into(), 1)).or_insert_with(|| self.guess(1, reason))
    }

    /// A shared input that tells of the subtarget or of a node's place, and not of a value.
    pub fn context(&self, key: &str, label: &str, width: u32) -> Term {
        let term = self.shared(key, label, width);
        self.context.borrow_mut().insert(term);
        term
    }

    /// Whether a term depends on the context, and on nothing else.
    pub fn is_of_context(&self, term: Term) -> bool {
        let mut variables = self.terms.reachable(&[term]);
        variables.retain(|&part| matches!(self.terms.node(part).op, Op::Variable(..)));
        !variables.is_empty() && variables.iter().all(|it| self.context.borrow().contains(it))
    }

    /// The reason for the first guess that a term depends on.
    pub fn guess_in(&self, term: Term) -> Option<String> {
        self.terms.reachable(&[term]).into_iter().find_map(|part| match self.terms.node(part).op {
            Op::Variable(number, _) => self.guess_reason(number),
            _ => None,
        })
    }

    /// The result of arithmetic, with `nan` in the place of its NaN.
    pub fn with_other_nan(&self, number: Term, format: Format, nan: Term) -> Term {
        let open = self.terms.choose(self.terms.is(number, format.nan()), nan, number);
        self.numbers.borrow_mut().insert((open, format), number);
        open
    }

    /// Undoes that for further arithmetic, to which all NaNs are alike. Equal computations on the two
    /// sides of a pattern are then one term.
    pub fn with_one_nan(&self, term: Term, format: Format) -> Term {
        let terms = &self.terms;
        if let Some(&number) = self.numbers.borrow().get(&(term, format)) {
            return number;
        }
        let Node { op, operands, .. } = terms.node(term);
        let inner = |term| self.with_one_nan(term, format);
        let is_sign = |term| terms.as_bool(terms.is(terms.magnitude(term), 0)) == Some(true);
        let number = match (op, &operands[..]) {
            (Op::If, &[condition, yes, no]) => terms.choose(condition, inner(yes), inner(no)),
            (Op::Binary(Binary::Xor), &[a, sign]) if is_sign(sign) => {
                terms.binary(Binary::Xor, inner(a), sign)
            }
            _ => term,
        };
        self.numbers.borrow_mut().insert((term, format), number);
        number
    }

    pub fn new_node_id(&self) -> u32 {
        self.node_count.replace(self.node_count.get() + 1)
    }

    pub fn assume(&self, fact: Term) {
        self.facts.borrow_mut().push(fact);
    }
}
