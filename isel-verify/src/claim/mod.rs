//! What one pattern claims: wherever it matches and its source has a value, its result has that value.

mod complex;
mod definitions;
mod memory;
mod result;
mod source;
mod witness;

use isel_dsl::model::{InstructionId, Model, OperandTypeId};
use isel_dsl::patterns::{Pattern, Recipe, Step};

pub use self::definitions::Definitions;
use self::result::Builder;
pub use self::result::{machine_instruction, operand_width};
use self::source::Source;
pub use self::source::is_constant;
use crate::Description;
use crate::bits::Bits;
use crate::meaning::{Openness, Side};
use crate::prove::Query;
use crate::state::{State, Stop};
use crate::term::{Op, Role, Term};

/// One thing on which the source and the result must agree.
#[derive(Debug)]
pub struct Comparison {
    pub label: String,
    pub source: Bits,
    pub result: Bits,
    pub differs: Term,
}

#[derive(Debug)]
pub struct Claim {
    pub state: State,
    pub comparisons: Vec<Comparison>,
    /// The result's behaviour is undefined.
    pub is_undefined: Term,
    /// A code block overflows or divides by zero.
    pub panics: Term,
    /// It matches, and makes a constant that does not fit in its type.
    pub overflows: Term,
    /// All conditions hold.
    pub matches: Term,
    applies: Term,
    pub is_wrong: Term,
    is_likely_wrong: Term,
    is_surely_wrong: Term,
    hints: Vec<Term>,
    /// How many conditions the pattern has.
    pub condition_count: usize,
    /// The source accesses memory.
    pub has_access: bool,
}

/// One alternative or variant of a pattern, or a mutant of that.
#[derive(Clone, Copy)]
pub struct Form<'a> {
    pub pattern: &'a Pattern,
    pub recipe: &'a Recipe,
    /// It selects instructions, whose values are in registers and never poison.
    pub selects: bool,
    pub spoiled: Option<Spoiled>,
}

/// How a mutant's source differs from its pattern's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spoiled {
    /// It lacks the condition with this number.
    Condition(usize),
    /// Its tests run in the opposite order.
    TestOrder,
    /// It also matches an address space that nothing names.
    AddressSpace,
}

impl Claim {
    pub fn new(description: &Description<'_>, form: Form<'_>) -> Result<Self, Stop> {
        let state = State::default();
        let terms = &state.terms;
        let (mut before, mut after) =
            (Side::new(terms, Openness::Choice), Side::new(terms, Openness::Given));
        let mut source = Source::new(description, &state, &mut before, !form.selects);
        let kept = |step: &Step| if let Step::Matched(name) = step { Some(*name) } else { None };
        source.kept = form.recipe.steps.iter().filter_map(kept).collect();
        let source = source.read(form.pattern)?;
        let is_variadic =
            |step: &Step| matches!(step, Step::Instruction(it) if it.variadic_from.is_some());
        if form.recipe.steps.iter().any(is_variadic) {
            return Err(Stop::Skip(
                "the operands that a pattern does not list have no meaning".into(),
            ));
        }
        let untranslated = || {
            source.conditions.iter().filter(|it| it.is_test).find_map(|it| state.guess_in(it.holds))
        };
        if let Some(reason) = source.takes_any_space.then(untranslated).flatten() {
            return Err(Stop::Skip(format!("{reason}, which may choose an address space")));
        }
        after.loaded.clone_from(&before.loaded);
        let built = Builder::new(description, &state, &mut after, &source, form.selects)
            .run(form.recipe)?;

        let mut comparisons = Vec::new();
        let mut compare = |label, source: Bits, result: Bits| {
            let differs = differs(&state, &source, &result);
            comparisons.push(Comparison { label, source, result, differs });
        };
        let kinds = |side: &Side| -> Vec<_> {
            let widths = |operands: &[Bits]| operands.iter().map(Bits::width).collect::<Vec<_>>();
            side.accesses
                .iter()
                .map(|access| (access.kind.clone(), widths(&access.operands)))
                .collect()
        };
        if kinds(&before) != kinds(&after) {
            return Err(Stop::Skip(
                "the result makes other memory accesses than the source".into(),
            ));
        }
        for (old, new) in before.accesses.iter().zip(&after.accesses) {
            let other = (form.spoiled == Some(Spoiled::AddressSpace)).then_some(&u32::MAX);
            let missed = old.spaces.iter().chain(other).find(|space| !new.spaces.contains(space));
            if let (Some(&missed), Some(&reached)) = (missed, new.spaces.first()) {
                let [a, b] =
                    [missed, reached].map(|space| Bits::new(terms, terms.number(space, 32)));
                compare("the address space".into(), a, b);
            }
            for (index, (a, b)) in old.operands.iter().zip(&new.operands).enumerate() {
                compare(
                    format!("operand {index} of the access \"{}\"", old.kind),
                    a.clone(),
                    b.clone(),
                );
            }
        }
        let (has_one, hints) =
            (built.results.len() == 1, built.results.iter().map(|(_, new)| new.term));
        let hints = hints.chain(after.open.iter().copied().take(2)).collect();
        let is_all_poison = built.results.iter().map(|(old, _)| {
            terms.all((0..old.shape.lanes).map(|lane| old.lane(terms, lane).is_poison(terms)))
        });
        let is_all_poison =
            terms.and(terms.all(is_all_poison), terms.truth(!built.results.is_empty()));
        for (index, (old, new)) in built.results.into_iter().enumerate() {
            // All users of a `freeze` see one value, which an `undef` does not give them.
            if before.has_settled && !after.unsettled.is_empty() {
                let old = before.seen_again(&state, &old, |width| state.choice(width));
                let new = after.seen_again(&state, &new, |width| state.given(width));
                compare("the value for another user".into(), old, new);
            }
            compare(if has_one { "the value".into() } else { format!("result {index}") }, old, new);
        }

        let mut conditions = source.conditions.clone();
        match form.spoiled {
            Some(Spoiled::Condition(index)) => drop(conditions.remove(index)),
            Some(Spoiled::TestOrder) => {
                let runs = conditions.chunk_by_mut(|a, b| a.is_test == b.is_test);
                runs.for_each(<[_]>::reverse);
            }
            _ => {}
        }
        // No choice may help the pattern by keeping it from matching.
        let unchosen = |term| {
            terms.substitute(term, |_, role, width| {
                (role == Role::Choice).then(|| state.given(width))
            })
        };
        let facts = unchosen(terms.all(state.facts.borrow().iter().copied()));
        // A test can count only on the conditions that the matcher has checked before it.
        let (mut matches, mut test_panics) = (terms.truth(true), terms.truth(false));
        for condition in &conditions {
            test_panics = terms.or(test_panics, terms.and(matches, condition.panics));
            matches = terms.and(matches, condition.holds);
        }
        let (matches, test_panics) = (unchosen(matches), unchosen(test_panics));
        let panics = terms.or(test_panics, terms.and(matches, built.panics));
        let overflows = terms.and(matches, built.overflows);
        let is_defined = terms.and(matches, terms.not(before.undefined));
        let fails = terms.any(comparisons.iter().map(|x| x.differs).chain([after.undefined]));
        let is_wrong =
            terms.and(facts, terms.any([panics, overflows, terms.and(is_defined, fails)]));
        let stops = terms.and(facts, terms.or(panics, overflows));
        let is_sure = state.guess_in(is_wrong).is_some() && state.guess_in(stops).is_none();
        Ok(Self {
            is_surely_wrong: terms.and(terms.truth(is_sure), stops),
            applies: terms.all([facts, is_defined, terms.not(is_all_poison)]),
            is_likely_wrong: witness::with_likely_choices(&state, is_wrong, &before, &comparisons),
            is_wrong,
            matches,
            is_undefined: after.undefined,
            has_access: !before.accesses.is_empty(),
            condition_count: source.conditions.len(),
            panics,
            overflows,
            comparisons,
            hints,
            state,
        })
    }

    /// Also gives the number here of each of its variables.
    pub fn query(&self) -> (Query, Vec<u32>) {
        let terms = &self.state.terms;
        let mut roots =
            vec![self.applies, self.is_wrong, self.is_likely_wrong, self.is_surely_wrong];
        let is_choice = |&term: &Term| matches!(terms.node(term).op, Op::Variable(_, Role::Choice));
        if terms.reachable(&[self.is_likely_wrong]).iter().any(is_choice) {
            roots.extend(&self.hints);
        }
        let (nodes, numbers) = terms.extract(&mut roots);
        let hints = roots.split_off(4);
        let [applies, is_wrong, is_likely_wrong, is_surely_wrong] = roots[..] else {
            unreachable!("the hints are gone")
        };
        (Query { nodes, applies, is_wrong, is_likely_wrong, is_surely_wrong, hints }, numbers)
    }
}

/// Poison may become anything.
fn differs(state: &State, source: &Bits, result: &Bits) -> Term {
    let (terms, shape) = (&state.terms, source.shape);
    let result = result.cast(terms, shape);
    terms.any((0..shape.lanes).map(|lane| {
        let (old, new) = (source.lane(terms, lane), result.lane(terms, lane));
        let agree = terms.eq(old.term, new.term);
        terms.and(terms.or(terms.not(agree), new.is_poison(terms)), terms.not(old.is_poison(terms)))
    }))
}

/// The name and the type of each machine operand that an instruction reads. The part `neg` of `$a`
/// is `a_neg`.
pub fn inputs_of(model: &Model, id: InstructionId) -> Vec<(String, OperandTypeId)> {
    let instruction = &model.instructions[id];
    let mut inputs = Vec::new();
    for operand in &instruction.operands[instruction.defs..] {
        let parts = &model.operand_types[operand.ty].parts;
        inputs.extend(parts.is_empty().then(|| (operand.name.to_string(), operand.ty)));
        inputs
            .extend(parts.iter().map(|part| (format!("{}_{}", operand.name, part.name), part.ty)));
    }
    inputs
}
