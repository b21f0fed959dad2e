//! What one pattern claims: wherever it matches and its source has a value, its result has that value.

mod complex;
mod definitions;
mod result;
mod source;

use isel_dsl::model::{InstructionId, Model, OperandTypeId};
use isel_dsl::patterns::{Pattern, Recipe, Step};

pub use self::definitions::Definitions;
use self::result::Builder;
pub use self::result::{machine_instruction, operand_width};
use self::source::Source;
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
    applies: Term,
    is_wrong: Term,
    hints: Vec<Term>,
    /// How many conditions the pattern has.
    pub condition_count: usize,
}

/// One alternative or variant of a pattern, or a mutant of that.
#[derive(Clone, Copy)]
pub struct Form<'a> {
    pub pattern: &'a Pattern,
    pub recipe: &'a Recipe,
    /// It selects instructions, whose values are in registers and never poison.
    pub selects: bool,
    /// The number of a condition to leave out.
    pub dropped: Option<usize>,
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
        after.loaded.clone_from(&before.loaded);
        let built = Builder::new(description, &state, &mut after, &source, form.selects)
            .run(form.recipe)?;

        let mut comparisons = Vec::new();
        let mut compare = |label, source: Bits, result: Bits| {
            let differs = differs(&state, &source, &result, before.rounds);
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
            compare(if has_one { "the value".into() } else { format!("result {index}") }, old, new);
        }

        let kept =
            source.conditions.iter().enumerate().filter(|&(index, _)| Some(index) != form.dropped);
        let conditions: Vec<_> = kept.map(|(_, condition)| condition).collect();
        // No choice may help the pattern by keeping it from matching.
        let unchosen = |term| {
            terms.substitute(term, |_, role, width| {
                (role == Role::Choice).then(|| state.given(width))
            })
        };
        let facts = unchosen(terms.all(state.facts.borrow().iter().copied()));
        let matches = unchosen(terms.all(conditions.iter().map(|condition| condition.value)));
        // The order of the tests is open, so each may count on the others only.
        let test_panics = terms.any(conditions.iter().enumerate().map(|(index, condition)| {
            let others = conditions.iter().enumerate().filter(|&(other, _)| other != index);
            terms.all([condition.panics].into_iter().chain(others.map(|(_, other)| other.value)))
        }));
        let panics = terms.or(test_panics, terms.and(matches, built.panics));
        let is_defined = terms.and(matches, terms.not(before.undefined));
        let fails = terms.any(comparisons.iter().map(|x| x.differs).chain([after.undefined]));
        Ok(Self {
            applies: terms.all([facts, is_defined, terms.not(is_all_poison)]),
            is_wrong: terms.and(facts, terms.or(panics, terms.and(is_defined, fails))),
            is_undefined: after.undefined,
            condition_count: source.conditions.len(),
            panics,
            comparisons,
            hints,
            state,
        })
    }

    /// Also gives the number here of each of its variables.
    pub fn query(&self) -> (Query, Vec<u32>) {
        let terms = &self.state.terms;
        let mut roots = vec![self.applies, self.is_wrong];
        let is_choice = |&term: &Term| matches!(terms.node(term).op, Op::Variable(_, Role::Choice));
        if terms.reachable(&[self.is_wrong]).iter().any(is_choice) {
            roots.extend(&self.hints);
        }
        let (nodes, numbers) = terms.extract(&mut roots);
        (Query { nodes, applies: roots[0], is_wrong: roots[1], hints: roots.split_off(2) }, numbers)
    }
}

/// Poison may become anything, and where arithmetic gave a NaN, any NaN will do.
fn differs(state: &State, source: &Bits, result: &Bits, rounds: bool) -> Term {
    let (terms, shape) = (&state.terms, source.shape);
    let result = result.cast(terms, shape);
    terms.any((0..shape.lanes).map(|lane| {
        let (old, new) = (source.lane(terms, lane), result.lane(terms, lane));
        let both_nan = shape.format.filter(|_| rounds).map(|format| {
            terms.and(terms.is(old.term, format.nan()), terms.is_nan(new.term, format))
        });
        let agree = terms.any([terms.eq(old.term, new.term)].into_iter().chain(both_nan));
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
