//! Evaluates meanings and patterns on numbers, so that they can be held to an emulator, to another
//! evaluator, or to the matcher.

#![allow(missing_docs)]

use fastrand::Rng;
use isel_dsl::model::{InstructionId, Meaning as Kind};
use isel_dsl::source::{Input, Options};
use isel_dsl::{Analysis, Output};
use num_bigint::BigUint;

use crate::bits::{Bits, Shape};
use crate::claim::{Claim, inputs_of, machine_instruction, operand_width};
use crate::meaning::{Call, Openness, Side, Subject, Value};
use crate::state::{State, Stop};
use crate::term::{Node, Op, Role, Term, evaluate, wrap};
use crate::{Description, with_description};

pub struct Trial<'a>(&'a Description<'a>);

/// An operand of a node.
#[derive(Clone, Copy, Debug)]
pub enum Operand<'a> {
    /// A type's name, and each lane; `None` is poison.
    Lanes(&'a str, &'a [Option<u128>]),
    /// A type or a condition code.
    Named(&'a str),
}

/// One lane of a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lane {
    pub bits: u128,
    /// The bits that the meaning fixes. None is set for poison.
    pub fixed: u128,
    pub is_poison: bool,
}

/// What the matcher does with one pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Panics,
    DoesNotMatch,
    /// A constant does not fit in its type.
    Refuses,
    Gives(u128),
}

/// A pattern as the prover reads it.
pub struct Reading {
    nodes: Vec<Node>,
    /// Whether it panics, matches and refuses, and its result.
    roots: [Term; 4],
    /// For each variable that is an input, its name in a counterexample.
    labels: Vec<Option<String>>,
}

impl Reading {
    pub fn effect(&self, input: impl Fn(&str) -> i128) -> Effect {
        let values = evaluate(&self.nodes, |number, width| {
            wrap(&self.labels[number as usize].as_deref().map_or(0, &input).into(), width)
        });
        match self.roots.map(|root| u128::try_from(&values[root.index()]).unwrap_or_default()) {
            [1, ..] => Effect::Panics,
            [_, 0, ..] => Effect::DoesNotMatch,
            [_, _, 1, _] => Effect::Refuses,
            [.., value] => Effect::Gives(value),
        }
    }
}

impl Trial<'_> {
    /// `None` if some of the Rust of the pattern with this name cannot be translated.
    pub fn pattern(&self, name: &str) -> Option<Reading> {
        let record = self.0.analysis.records.def(name)?;
        let rule = crate::rules::all(self.0.analysis).into_iter().find(|it| it.record == record)?;
        let claim = Claim::new(self.0, rule.forms[0]).ok()?;
        let mut roots =
            [claim.panics, claim.matches, claim.overflows, claim.comparisons.first()?.result.term];
        if roots.iter().any(|&root| claim.state.guess_in(root).is_some()) {
            return None;
        }
        let (terms, inputs) = (&claim.state.terms, claim.state.inputs.take());
        let (nodes, numbers) = terms.extract(&mut roots);
        let label = |&number: &u32| {
            let is_it = |bits: &Bits| terms.node(bits.term).op == Op::Variable(number, Role::Given);
            inputs.iter().find(|(_, bits)| is_it(bits)).map(|(label, _)| label.clone())
        };
        Some(Reading { nodes, roots, labels: numbers.iter().map(label).collect() })
    }

    pub fn run<T>(
        input: &Input,
        options: &Options,
        work: impl FnOnce(Trial<'_>) -> T,
    ) -> Output<T> {
        with_description(input, options, &Default::default(), |description, _, _| {
            work(Trial(description))
        })
    }

    /// Mostly an edge value.
    pub fn sample(rng: &mut Rng, width: u32) -> u128 {
        crate::prove::sample(rng, width.min(128)).try_into().unwrap_or_default()
    }

    pub fn analysis(&self) -> &Analysis {
        self.0.analysis
    }

    pub fn has_meaning(&self, name: &str) -> bool {
        let analysis = self.0.analysis;
        analysis.records.def(name).is_some_and(|def| match analysis.model.meanings.of(def) {
            Kind::Operator(id) => self.0.meanings.has(&Subject::operator(analysis, id)),
            _ => self.0.meanings.has(&Subject::Record(def)),
        })
    }

    /// The name and the width of each operand that an instruction reads.
    pub fn inputs(&self, id: InstructionId) -> Vec<(String, Option<u32>)> {
        let model = &self.0.analysis.model;
        inputs_of(model, id)
            .into_iter()
            .map(|(name, ty)| (name, operand_width(model, ty)))
            .collect()
    }

    /// An instruction's results of these widths, or `None` if it has none. `registers` are the ones that
    /// it reads implicitly, with their widths.
    pub fn instruction(
        &self,
        id: InstructionId,
        operands: &[u128],
        registers: &[(&str, u32, u128)],
        results: &[u32],
    ) -> Option<Vec<Lane>> {
        let (state, model) = (State::default(), &self.0.analysis.model);
        let bits = |number: u128, width| Bits::new(&state.terms, state.terms.number(number, width));
        let operands: Vec<_> = operands
            .iter()
            .zip(self.inputs(id))
            .map(|(&x, (_, width))| Some(bits(x, width?)))
            .collect();
        let copy = |&(name, width, number): &(&str, _, _)| {
            Some((model.registers.position(|x| x.name == name)?, Some(bits(number, width))))
        };
        let copies: Vec<_> = registers.iter().filter_map(copy).collect();
        let shapes: Vec<_> = results.iter().map(|&width| Shape::integer(width)).collect();
        let lanes = self.evaluate(&state, &shapes, &[], |mut call| {
            machine_instruction(&mut call, id, &operands, &copies)
                .unwrap_or(Err(Stop::Skip(String::new())))
        });
        Some(lanes?.into_iter().map(|lanes| lanes[0]).collect())
    }

    /// The lanes of each of a node's results, or `None` if its behaviour is undefined.
    pub fn node(
        &self,
        name: &str,
        flags: &[&str],
        operands: &[Operand<'_>],
        results: &[&str],
    ) -> Option<Vec<Vec<Lane>>> {
        let (state, analysis) = (State::default(), self.0.analysis);
        let terms = &state.terms;
        let shape = |name: &str| {
            Shape::of(&analysis.model, analysis.model.types.position(|ty| ty.name == name)?)
        };
        let value = |operand: &Operand<'_>| match *operand {
            Operand::Named(name) => Some(shape(name).map_or(Value::Text(name.into()), Value::Type)),
            Operand::Lanes(ty, lanes) => {
                let shape = shape(ty)?;
                let lane = |lane: &Option<u128>| {
                    Bits::new(terms, terms.number(lane.unwrap_or(1), shape.width))
                        .poison_if(terms, terms.truth(lane.is_none()))
                };
                Some(Value::Bits(Bits::join(terms, lanes.iter().map(lane))?.cast(terms, shape)))
            }
        };
        let operands = operands.iter().map(value).collect::<Option<Vec<_>>>()?;
        let shapes = results.iter().map(|name| shape(name)).collect::<Option<Vec<_>>>()?;
        let id = analysis.model.meanings.operator(analysis.records.def(name)?)?;
        let meaning = self.0.meanings.find(&Subject::operator(analysis, id), &operands)?;
        self.evaluate(&state, &shapes, flags, |mut call| call.node(meaning, &operands))
    }

    /// A bit counts as fixed if it is the same with all open bits clear as with all set.
    fn evaluate(
        &self,
        state: &State,
        results: &[Shape],
        flags: &[&str],
        work: impl FnOnce(Call<'_>) -> Result<Vec<Bits>, Stop>,
    ) -> Option<Vec<Vec<Lane>>> {
        let terms = &state.terms;
        let (mut side, flag) = (Side::new(terms, Openness::Given), |flag: &str| {
            flags.contains(&flag).then(|| terms.truth(true))
        });
        let call = Call { flag: &flag, ..Call::new(self.0, state, &mut side, results) };
        let values = match work(call) {
            Err(Stop::Mistake(error)) => panic!("{}", error.message),
            other => other.ok()?,
        };
        let with = |term: Term, open: i32| -> u128 {
            let fixed = terms.substitute(term, |_, _, width| Some(terms.number(open, width)));
            (terms.as_constant(fixed).unwrap_or_default() & BigUint::from(u128::MAX))
                .try_into()
                .unwrap_or_default()
        };
        let lane = |lane: Bits| {
            let (bits, is_poison) = (with(lane.term, 0), with(lane.is_poison(terms), 0) == 1);
            let fixed =
                !(bits ^ with(lane.term, -1)) & u128::MAX >> 128u32.saturating_sub(lane.width());
            Lane { bits, fixed: if is_poison { 0 } else { fixed }, is_poison }
        };
        let lanes = |bits: &Bits| {
            (0..bits.shape.lanes).map(|index| lane(bits.lane(terms, index))).collect()
        };
        (with(side.undefined, 0) == 0 && side.accesses.is_empty())
            .then(|| values.iter().map(lanes).collect())
    }
}
