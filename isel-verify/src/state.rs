//! What gathers while one pattern is translated: its terms, and what their variables stand for.

use std::cell::RefCell;

use isel_dsl::diagnostics::Diagnostic;
use rustc_hash::FxHashMap;

use crate::bits::Bits;
use crate::term::{Role, Term, Terms};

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

    /// An input that is the same wherever the pattern uses this label.
    pub fn shared(&self, label: &str, width: u32) -> Term {
        let mut shared = self.shared.borrow_mut();
        *shared.entry((label.into(), width)).or_insert_with(|| self.input(label.into(), width))
    }

    pub fn find_shared(&self, label: &str, width: u32) -> Option<Term> {
        self.shared.borrow().get(&(label.into(), width)).copied()
    }

    pub fn assume(&self, fact: Term) {
        self.facts.borrow_mut().push(fact);
    }
}
