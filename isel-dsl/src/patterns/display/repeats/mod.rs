//! Finds the patterns that LLVM's table lacks. LLVM shares the common first checks of patterns, and where
//! that brings two equal patterns together, one goes. Whether it does depends on the patterns between them,
//! so this follows the same sharing. It serves only the listing: our own tables are factored elsewhere.

mod checks;
mod implied;

use std::collections::VecDeque;
use std::mem::discriminant;

use checks::{Check, Lister};

use super::Printer;
use crate::patterns::Pattern;

/// Checks in a row, and what follows them.
struct Chain<'a> {
    checks: VecDeque<Check<'a>>,
    end: End<'a>,
}

enum End<'a> {
    /// The pattern with this index.
    Pattern(usize),
    /// Tried in order.
    Choice(Vec<Chain<'a>>),
    /// Told apart by an opcode or a type, and shared no further.
    Switch,
}

pub fn without_repeats(printer: Printer<'_>) -> impl Iterator<Item = &Pattern> {
    let selections = &printer.patterns.selections;
    let mut lister = Lister::new(printer);
    let chain = |(index, pattern)| Chain {
        checks: lister.checks(index, pattern).into(),
        end: End::Pattern(index),
    };
    let mut root = Chain {
        checks: VecDeque::new(),
        end: End::Choice(selections.iter().enumerate().map(chain).collect()),
    };
    let mut is_repeat = vec![false; selections.len()];
    root.factor(&mut is_repeat);
    selections.iter().zip(is_repeat).filter(|entry| !entry.1).map(|entry| entry.0)
}

impl<'a> Chain<'a> {
    /// The first check of a kind, if it could as well come first.
    fn movable(&self, is_kind: impl Fn(&Check<'a>) -> bool) -> Option<usize> {
        let at = self.checks.iter().position(is_kind)?;
        let can_pass = |check: &Check<'_>| check.is_test() || check.is_record();
        (at == 0 || self.checks[at].is_test() && self.checks.range(..at).all(can_pass))
            .then_some(at)
    }

    fn factor(&mut self, is_repeat: &mut [bool]) {
        let End::Choice(choices) = &mut self.end else { return };
        let mut options = VecDeque::new();
        for mut choice in std::mem::take(choices) {
            choice.factor(is_repeat);
            match choice.end {
                End::Choice(inner) if choice.checks.is_empty() => options.extend(inner),
                _ => options.push_back(choice),
            }
        }
        let mut shared = Vec::new();
        while let Some(first) = options.pop_front() {
            shared.push(first.share(&mut options, is_repeat));
        }
        self.end = match <[_; 1]>::try_from(shared) {
            Ok([only]) => {
                self.checks.extend(only.checks);
                only.end
            }
            Err(shared) => self.switch(shared, is_repeat),
        };
    }

    /// Takes from `rest` the options that start as this one does, up to the first that might match with it.
    fn share(mut self, rest: &mut VecDeque<Self>, is_repeat: &mut [bool]) -> Self {
        let Some(head) = self.checks.front().copied() else { return self };
        let (mut equal, mut passed) = (Vec::new(), Vec::new());
        while let Some(mut other) = rest.pop_front() {
            let decides = |check: &Check<'a>| head.equals(check) || head.excludes(check);
            if !other.checks.front().is_some_and(decides) {
                let at = other.movable(|check| discriminant(check) == discriminant(&head));
                let Some(at) = at.filter(|&at| decides(&other.checks[at])) else {
                    rest.push_front(other);
                    break;
                };
                other.checks.make_contiguous()[..=at].rotate_right(1);
            }
            if head.equals(&other.checks[0]) { equal.push(other) } else { passed.push(other) }
        }
        passed.into_iter().rev().for_each(|other| rest.push_front(other));
        if equal.is_empty() || matches!(head, Check::Build(_)) {
            for other in equal {
                if let End::Pattern(index) = other.end {
                    is_repeat[index] = true;
                }
            }
            return self;
        }
        equal.insert(0, self);
        equal.iter_mut().for_each(|option| _ = option.checks.pop_front());
        self = Self { checks: [head].into(), end: End::Choice(equal) };
        self.factor(is_repeat);
        self
    }

    /// Options that all test the node's type are grouped by it, which may bring more of them together.
    fn switch(&mut self, mut options: Vec<Self>, is_repeat: &mut [bool]) -> End<'a> {
        if options.iter().all(|option| matches!(option.checks.front(), Some(Check::Opcode(_)))) {
            return End::Switch;
        }
        let type_check = |option: &Self| {
            let at = option.movable(|check| matches!(check, Check::Type(..)))?;
            matches!(option.checks[at], Check::Type(ty, 0) if !ty.is_pointer).then_some(at)
        };
        let Some(positions) = options.iter().map(type_check).collect::<Option<Vec<_>>>() else {
            return End::Choice(options);
        };
        let mut cases: Vec<(Check<'a>, Self)> = Vec::new();
        for (mut option, at) in options.drain(..).zip(positions) {
            let Some(check) = option.checks.remove(at) else { continue };
            match cases.iter_mut().find(|case| case.0 == check) {
                None => cases.push((check, option)),
                Some((_, Self { checks, end: End::Choice(known) })) if checks.is_empty() => {
                    known.push(option)
                }
                Some((_, case)) => {
                    let first =
                        std::mem::replace(case, Self { checks: VecDeque::new(), end: End::Switch });
                    case.end = End::Choice(vec![first, option]);
                }
            }
        }
        cases
            .iter_mut()
            .filter(|case| case.1.checks.is_empty())
            .for_each(|case| case.1.factor(is_repeat));
        let Ok([(check, only)]) = <[_; 1]>::try_from(cases) else { return End::Switch };
        self.checks.push_back(check);
        self.checks.extend(only.checks);
        only.end
    }
}
