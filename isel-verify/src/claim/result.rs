//! The value of a pattern's result, step by step.
//!
//! In a selection a value is what its register holds. That may be more bits than its type has, and
//! unless the type has a meaning, the others may be anything.

use isel_dsl::model::{
    InstructionId, Model, OperandKind, OperandTypeId, OperatorId, Properties, RegisterId, SubRegId,
    TransformInput, TypeId,
};
use isel_dsl::patterns::{InstructionStep, Recipe, Step, Use};

use isel_runtime::{NodeFlags, Opcode};

use super::source::{Matched, shape};
use super::{definitions, inputs_of};
use crate::Description;
use crate::bits::{Bits, Shape};
use crate::meaning::{Call, Memory, Side, Subject, Value};
use crate::rust::{self, Seen};
use crate::state::{State, Stop};
use crate::term::Term;

/// The instructions that every target has.
pub const BUILT_IN: [&str; 7] = [
    "COPY",
    "COPY_TO_REGCLASS",
    "IMPLICIT_DEF",
    "REG_SEQUENCE",
    "EXTRACT_SUBREG",
    "INSERT_SUBREG",
    "SUBREG_TO_REG",
];

/// One result of one step.
#[derive(Clone, Debug)]
enum Made {
    /// An index into [`Builder::nodes`], which holds the bits.
    Node(usize),
    /// A target constant. It is sign-extended to the width of its operand, unless it has one bit.
    Immediate(usize),
    SubReg(SubRegId),
    Class(u32),
    Other(Value),
}

pub struct Built {
    /// Each result of the source, with what replaces it.
    pub results: Vec<(Bits, Bits)>,
    /// A transform panics.
    pub panics: Term,
    /// A constant does not fit in its type, so the matcher refuses it.
    pub overflows: Term,
}

pub struct Builder<'a> {
    description: &'a Description<'a>,
    model: &'a Model,
    state: &'a State,
    side: &'a mut Side,
    matched: &'a Matched,
    selects: bool,
    /// Those of the source, then those that are made.
    nodes: Vec<Seen>,
    /// What the register of each node holds, once something has asked.
    held: Vec<Option<Bits>>,
    steps: Vec<Vec<Made>>,
    /// The nodes that are `undef`, of which each use may see other bits.
    undefined: Vec<usize>,
    dropped_flags: NodeFlags,
    panics: Term,
    overflows: Term,
}

impl<'a> Builder<'a> {
    pub fn new(
        description: &'a Description<'a>,
        state: &'a State,
        side: &'a mut Side,
        matched: &'a Matched,
        selects: bool,
    ) -> Self {
        let (model, nodes, panics) =
            (&description.analysis.model, matched.nodes.clone(), state.terms.truth(false));
        let held = vec![None; nodes.len()];
        Self {
            description,
            model,
            state,
            side,
            matched,
            selects,
            nodes,
            held,
            steps: Vec::new(),
            undefined: Vec::new(),
            dropped_flags: NodeFlags::empty(),
            panics,
            overflows: panics,
        }
    }

    pub fn run(mut self, recipe: &Recipe) -> Result<Built, Stop> {
        self.follow(recipe)?;
        let mut results = Vec::new();
        let olds = self.matched.values[self.matched.root].iter().enumerate();
        for ((index, old), &at) in olds.zip(&recipe.results) {
            let Value::Bits(old) = old else { continue };
            let ty = self.matched.types.get(index).copied();
            let old = if self.selects { self.as_held(old, ty)? } else { old.clone() };
            let new = self.operand(at, Some(old.width()))?.cast(&self.state.terms, old.shape);
            results.push((old, new));
        }
        Ok(Built { results, panics: self.panics, overflows: self.overflows })
    }

    /// Just the results of a rewrite.
    pub fn values(mut self, recipe: &Recipe) -> Result<Vec<Bits>, Stop> {
        self.follow(recipe)?;
        recipe.results.iter().map(|&at| self.operand(at, None)).collect()
    }

    fn follow(&mut self, recipe: &Recipe) -> Result<(), Stop> {
        self.dropped_flags = recipe.dropped_flags;
        for step in &recipe.steps {
            let made = self.step(step)?;
            self.steps.push(made);
        }
        Ok(())
    }

    fn call<'c>(&'c mut self, results: &'c [Shape]) -> Call<'c> {
        Call::new(self.description, self.state, self.side, results)
    }

    fn made(&self, at: Use) -> Made {
        self.steps[usize::from(at.step)][usize::from(at.result)].clone()
    }

    fn node_at(&self, at: Use) -> Option<usize> {
        if let Made::Node(index) | Made::Immediate(index) = self.made(at) {
            Some(index)
        } else {
            None
        }
    }

    fn push(&mut self, bits: Bits, ty: TypeId, is_constant: bool, is_held: bool) -> usize {
        self.held.push(is_held.then(|| bits.clone()));
        let (label, is_constant) = (format!("value #{}", self.nodes.len()), Some(is_constant));
        self.nodes.push(Seen {
            id: self.state.new_node_id(),
            label,
            ty: Some(ty),
            bits: Some(bits),
            is_constant,
            ..Seen::default()
        });
        self.nodes.len() - 1
    }

    /// What a register holds for a value, as far as that is known.
    fn as_held(&mut self, bits: &Bits, ty: Option<TypeId>) -> Result<Bits, Stop> {
        let subject = ty.map(|ty| Subject::Type(self.model.types[ty].name.clone()));
        let Some(meaning) = subject.and_then(|x| self.description.meanings.find(&x, &[])) else {
            return Ok(bits.clone());
        };
        let scope = vec![(meaning.operands[0].clone(), Value::Bits(bits.clone()))];
        Ok(self.call(&[]).apply(meaning, scope, &[bits.shape])?.remove(0))
    }

    /// The bits that an operand of this width reads.
    fn operand(&mut self, at: Use, width: Option<u32>) -> Result<Bits, Stop> {
        let (state, terms) = (self.state, &self.state.terms);
        let no_bits = || Stop::Skip("an operand has no bits".into());
        let index = self.node_at(at).ok_or_else(no_bits)?;
        let bits = self.nodes[index].bits.clone().ok_or_else(no_bits)?;
        if self.undefined.contains(&index) {
            let fresh = Bits::new(terms, self.side.any_bits(state, width.unwrap_or(bits.width())));
            self.side.unsettled.push(fresh.term);
            return Ok(if self.selects { fresh } else { fresh.cast(terms, bits.shape) });
        }
        if !self.selects {
            return Ok(bits);
        }
        if let Made::Immediate(_) = self.made(at) {
            return Ok(Bits::new(
                terms,
                terms.resize(bits.term, width.unwrap_or(bits.width()), bits.width() > 1),
            ));
        }
        let mut held = match self.held[index].take() {
            Some(held) => held,
            None => {
                let frozen = self.side.freeze(state, &bits);
                self.as_held(&frozen, self.nodes[index].ty)?
            }
        };
        let width = width.unwrap_or(held.width());
        if width > held.width() {
            let label = format!("the bits above {} in its register", self.nodes[index].label);
            let above = state.input(label, width - held.width());
            held = held.below(terms, &Bits::new(terms, above));
        }
        let read = held.slice(terms, 0, width);
        self.held[index] = Some(held);
        Ok(read)
    }

    fn step(&mut self, step: &Step) -> Result<Vec<Made>, Stop> {
        let (description, state, terms, model) =
            (self.description, self.state, &self.state.terms, self.model);
        let constant =
            |index, immediate| if immediate { Made::Immediate(index) } else { Made::Node(index) };
        let unbound = || Stop::Skip("the result uses a name that has no value".into());
        Ok(vec![match step {
            Step::Matched(name) => {
                let index = *self.matched.names.get(name).ok_or_else(unbound)?;
                match self.matched.values[index].first() {
                    Some(Value::Bits(_)) | None => Made::Node(index),
                    Some(other) => Made::Other(other.clone()),
                }
            }
            Step::ComplexResult { name, index } => {
                let part = *self
                    .matched
                    .parts
                    .get(name)
                    .and_then(|parts| parts.get(*index))
                    .ok_or_else(unbound)?;
                constant(part, self.nodes[part].is_constant == Some(true))
            }
            Step::RegisterInput(register) => Made::Node(
                self.matched
                    .registers
                    .iter()
                    .find(|(other, _)| other == register)
                    .ok_or_else(unbound)?
                    .1,
            ),
            &Step::Constant { value, ty, immediate } => {
                self.constant(terms.number(value, 64), ty, immediate)?
            }
            &Step::Convert { input, immediate } => {
                // The matcher passes on what is no constant.
                let index = self.node_at(input).ok_or_else(unbound)?;
                constant(index, immediate && self.nodes[index].is_constant == Some(true))
            }
            &Step::Transform { transform, ref inputs, ty, immediate } => {
                let input = |this: &mut Self, at| match this.made(at) {
                    Made::Other(Value::Type(shape)) => {
                        let named_type =
                            model.types.indices().find(|&ty| Shape::of(model, ty) == Some(shape));
                        this.held.push(None);
                        let seen = Seen { id: state.new_node_id(), named_type, ..Seen::default() };
                        // An `ImmXForm` sees a type as its width.
                        this.nodes.push(match model.transforms[transform].input {
                            TransformInput::Integers(_) => {
                                let bits = Some(Bits::new(terms, terms.number(shape.total(), 64)));
                                Seen { bits, is_constant: Some(true), ..seen }
                            }
                            TransformInput::Node(_) => seen,
                        });
                        Ok(this.nodes.len() - 1)
                    }
                    _ => this.node_at(at).ok_or_else(unbound),
                };
                let inputs =
                    inputs.iter().map(|&at| input(self, at)).collect::<Result<Vec<_>, _>>()?;
                let made = rust::transform(
                    description,
                    state,
                    &model.transforms[transform],
                    &self.nodes,
                    &inputs,
                );
                self.panics = terms.or(self.panics, made.panics);
                // The matcher takes what fits as a signed or as an unsigned number, as in `format::fits`.
                let width = self.constant_shape(ty, immediate)?.width.min(64);
                let above = terms.slice(made.value, width - 1, terms.width(made.value) - width + 1);
                let fits = terms.any([-1, 0, 1].map(|number| terms.is(above, number)));
                self.overflows = terms.or(self.overflows, terms.not(fits));
                self.constant(made.value, ty, immediate)?
            }
            &Step::Register { register, ty } => match Shape::of(model, ty) {
                Some(shape) => {
                    let bits = self.register(register, shape)?;
                    let index = self.push(bits, ty, false, true);
                    self.nodes[index].fits_any_operand = true;
                    Made::Node(index)
                }
                None => Made::Other(Value::Results(vec![])),
            },
            &Step::Class(class) => Made::Class(model.classes[class].bits),
            &Step::SubReg(index) => Made::SubReg(index),
            &Step::CondCode(code) => Made::Other(Value::Text(model.cond_codes[code].clone())),
            &Step::Type(ty) => Made::Other(Value::Type(shape(model, ty)?)),
            Step::Node { operator, types, operands } => {
                description.require_meaning(*operator)?;
                let operand = |this: &mut Self, at| match this.made(at) {
                    Made::Other(value) => Ok(value),
                    _ => this.operand(at, None).map(Value::Bits),
                };
                let operands =
                    operands.iter().map(|&at| operand(self, at)).collect::<Result<Vec<_>, _>>()?;
                let shapes =
                    types.iter().map(|&ty| shape(model, ty)).collect::<Result<Vec<_>, _>>()?;
                let (flags, memory) = (&self.matched.flags, self.memory_for(*operator)?);
                let dropped = self.dropped_flags;
                let flag = |name: &str| {
                    let is_kept =
                        NodeFlags::from_name(name).is_some_and(|it| !dropped.contains(it));
                    flags.iter().find(|it| is_kept && it.0 == name).map(|it| it.1)
                };
                let call = Call { flag: &flag, memory, ..self.call(&shapes) };
                let results = definitions::node(call, *operator, &operands)?;
                match description.opcode(*operator) {
                    Some(Opcode::UNDEF) => self.undefined.push(self.nodes.len()),
                    Some(Opcode::FREEZE) => self.side.settle(state, results[0].term),
                    _ => {}
                }
                return Ok(results
                    .into_iter()
                    .zip(types)
                    .map(|(bits, &ty)| Made::Node(self.push(bits, ty, false, false)))
                    .collect());
            }
            Step::Instruction(step) => {
                let results = self.instruction(step)?;
                if model.instructions[step.instruction].name == "IMPLICIT_DEF" {
                    self.undefined.push(self.nodes.len());
                }
                let mut push = |(bits, &ty): (Bits, _)| {
                    let bits = self.side.freeze(state, &bits);
                    Made::Node(self.push(bits, ty, false, true))
                };
                return Ok(results.into_iter().zip(&step.types).map(&mut push).collect());
            }
        }])
    }

    /// A target constant is one integer, whatever its type.
    fn constant_shape(&self, ty: TypeId, immediate: bool) -> Result<Shape, Stop> {
        let shape = shape(self.model, ty)?;
        Ok(if immediate && self.selects { Shape::integer(shape.total().min(64)) } else { shape })
    }

    /// A constant from a signed number. A lane holds 64 bits at most, zero-extended.
    fn constant(&mut self, number: Term, ty: TypeId, immediate: bool) -> Result<Made, Stop> {
        let (terms, shape) = (&self.state.terms, self.constant_shape(ty, immediate)?);
        if shape.width > 64 {
            self.overflows = terms.or(self.overflows, terms.sign(number));
        }
        let lane =
            Bits::new(terms, terms.resize(terms.resize(number, 64, true), shape.width, false));
        let bits = Bits::join(terms, vec![lane; shape.lanes as usize]).expect("a type has a lane");
        let index = self.push(bits.cast(terms, shape), ty, true, false);
        // An ordinary vector is built from constants, and is none itself.
        self.nodes[index].is_constant = Some(shape.lanes == 1);
        Ok(if immediate { Made::Immediate(index) } else { Made::Node(index) })
    }

    /// The memory operand that a new node takes over. A node of the target's own reaches the address
    /// spaces that its meaning names.
    fn memory_for(&self, id: OperatorId) -> Result<Memory, Stop> {
        let mut memory = self.matched.memory.clone();
        if !self.model.operators[id].properties.contains(Properties::MEM_OPERAND) {
            return Ok(Memory::default());
        }
        if self.matched.memory_count > 1 {
            return Err(Stop::Skip("the result takes one memory operand for several".into()));
        }
        memory.spaces.take_if(|_| self.description.opcode(id).is_none());
        Ok(memory)
    }

    /// A meaning reads an operand's bits, wherever they are. The instruction needs them in the
    /// right place: in a register, or in its own encoding.
    fn check_places(&self, step: &InstructionStep) -> Result<(), Stop> {
        let (model, name) = (self.model, &self.model.instructions[step.instruction].name);
        for ((operand, ty), &at) in inputs_of(model, step.instruction).iter().zip(&step.operands) {
            let fault = match (&model.operand_types[*ty].kind, self.made(at)) {
                (OperandKind::Class(_), Made::Immediate(_)) => {
                    "takes a register, but gets a constant"
                }
                (OperandKind::Value(_), Made::Node(index))
                    if self.nodes[index].is_in_register() =>
                {
                    "is an immediate, but may get a register"
                }
                _ => continue,
            };
            return Err(Stop::Skip(format!("`${operand}` of `{name}` {fault}")));
        }
        Ok(())
    }

    /// What a fixed register holds.
    fn register(&mut self, register: Option<RegisterId>, shape: Shape) -> Result<Bits, Stop> {
        let (description, state) = (self.description, self.state);
        let name = register.map_or("zero_reg", |id| &self.model.registers[id].name);
        let record = description.analysis.records.def(name);
        match record.and_then(|record| description.meanings.find(&Subject::Record(record), &[])) {
            Some(meaning) => Ok(self.call(&[]).apply(meaning, vec![], &[shape])?.remove(0)),
            None => Ok(Bits::new(
                &state.terms,
                state.guess(shape.total(), format!("the register `{name}` has no meaning")),
            )),
        }
    }

    fn instruction(&mut self, step: &InstructionStep) -> Result<Vec<Bits>, Stop> {
        let model = self.model;
        let instruction = &model.instructions[step.instruction];
        let shapes =
            step.types.iter().map(|&ty| shape(model, ty)).collect::<Result<Vec<_>, _>>()?;
        if BUILT_IN.contains(&&*instruction.name) {
            let odd = || {
                Stop::Skip(format!("`{}` has operands that are not understood", instruction.name))
            };
            return Ok(vec![
                self.built_in(&instruction.name, &step.operands, *shapes.first().ok_or_else(odd)?)?
                    .ok_or_else(odd)?,
            ]);
        }
        self.check_places(step)?;
        let widths =
            inputs_of(model, step.instruction).into_iter().map(|(_, ty)| operand_width(model, ty));
        let copies = step.copies.iter().map(|&(register, at)| {
            (
                at,
                model.registers[register]
                    .classes
                    .iter()
                    .map(|&class| model.classes[class].bits)
                    .min(),
            )
        });
        let places: Vec<_> = step
            .operands
            .iter()
            .copied()
            .zip(widths.chain(std::iter::repeat(None)))
            .chain(copies)
            .collect();
        let operand = |(at, width)| self.node_at(at).map(|_| self.operand(at, width)).transpose();
        let operands = places.into_iter().map(operand).collect::<Result<Vec<_>, _>>()?;
        let (own, copied) = operands.split_at(step.operands.len());
        let copies: Vec<_> =
            step.copies.iter().map(|&(register, _)| register).zip(copied.iter().cloned()).collect();
        match machine_instruction(&mut self.call(&shapes), step.instruction, own, &copies) {
            Some(results) => results,
            None => definitions::instruction(self.call(&shapes), step, &operands),
        }
    }

    fn built_in(
        &mut self,
        name: &str,
        operands: &[Use],
        shape: Shape,
    ) -> Result<Option<Bits>, Stop> {
        let (state, terms) = (self.state, &self.state.terms);
        let place = |this: &Self, at| {
            match this.made(at) {
                Made::SubReg(index) => this.model.subreg_indices[index]
                    .offset
                    .zip(this.model.subreg_indices[index].bits),
                _ => None,
            }
            .filter(|&(_, width)| width > 0)
        };
        let insert = |this: &mut Self, whole: Bits, part, index| {
            let Some((first, width)) = place(this, index) else { return Ok(None) };
            let (part, whole) = (
                this.operand(part, Some(width))?,
                this.side.fit(state, &whole, whole.width().max(first + width)),
            );
            Ok::<_, Stop>(Some(whole.insert(terms, first, &part)))
        };
        Ok(match (name, operands) {
            ("COPY", &[value]) => Some(self.operand(value, None)?),
            ("COPY_TO_REGCLASS", &[value, class]) => {
                match (self.operand(value, None)?, self.made(class)) {
                    (bits, Made::Class(width @ 1..)) if width < bits.width() => {
                        Some(bits.slice(terms, 0, width))
                    }
                    (bits, _) => Some(bits),
                }
            }
            ("IMPLICIT_DEF", []) => {
                Some(Bits::new(terms, self.side.any_bits(state, shape.total())))
            }
            ("EXTRACT_SUBREG", &[whole, index]) => match place(self, index) {
                Some((first, width)) => {
                    Some(self.operand(whole, Some(first + width))?.slice(terms, first, width))
                }
                None => None,
            },
            ("INSERT_SUBREG", &[whole, part, index]) => {
                let whole = self.operand(whole, None)?;
                insert(self, whole, part, index)?
            }
            // It computes nothing, so the other bits are those that the part's register has.
            ("SUBREG_TO_REG", &[_, part, index]) => match place(self, index) {
                Some((0, _)) => Some(self.operand(part, Some(shape.total()))?),
                _ => None,
            },
            ("REG_SEQUENCE", &[class, ref parts @ ..]) if parts.len() % 2 == 0 => {
                let Made::Class(width @ 1..) = self.made(class) else { return Ok(None) };
                let mut whole = Some(Bits::new(terms, self.side.any_bits(state, width)));
                for pair in parts.chunks(2) {
                    whole = whole
                        .map(|whole| insert(self, whole, pair[0], pair[1]))
                        .transpose()?
                        .flatten();
                }
                whole
            }
            _ => None,
        })
    }
}

/// How many bits an operand holds, if its type says so.
pub fn operand_width(model: &Model, ty: OperandTypeId) -> Option<u32> {
    match &model.operand_types[ty].kind {
        OperandKind::Class(class) | OperandKind::RegisterOperand(class) => {
            Some(model.classes[*class].bits)
        }
        OperandKind::Value(ty) => Shape::of(model, ty.simple()?).map(Shape::total),
        _ => None,
    }
    .filter(|&width| width > 0)
}

/// An instruction's results by its stated meaning, if it has one. The meaning knows a register that
/// the instruction reads by its name.
pub fn machine_instruction(
    call: &mut Call<'_>,
    id: InstructionId,
    operands: &[Option<Bits>],
    copies: &[(RegisterId, Option<Bits>)],
) -> Option<Result<Vec<Bits>, Stop>> {
    let (description, state, model) =
        (call.description, call.state, &call.description.analysis.model);
    let instruction = &model.instructions[id];
    let meaning = description.meanings.find(&Subject::Record(instruction.record), &[])?;
    let names = match meaning.operands.is_empty() {
        true => inputs_of(model, id).into_iter().map(|(name, _)| name).collect(),
        false => meaning.operands.clone(),
    };
    let unset = instruction.implicit_uses.iter().filter_map(|&register| {
        let width = model.registers[register]
            .classes
            .iter()
            .map(|&class| model.classes[class].bits)
            .min()?;
        Some((register, (width > 0).then(|| Bits::new(&state.terms, state.given(width)))))
    });
    let registers = unset
        .chain(copies.iter().cloned())
        .map(|(id, bits)| (model.registers[id].name.clone(), bits));
    let scope = names.into_iter().zip(operands.iter().cloned()).chain(registers);
    let scope = scope.filter_map(|(name, bits)| Some((name, Value::Bits(bits?)))).collect();
    let results = call.results;
    let omitted = |position: usize| {
        let register = &model.registers
            [*instruction.implicit_defs.get(position.checked_sub(instruction.defs)?)?];
        Some(format!(
            "the meaning of `{}` does not say what it leaves in `{}`",
            instruction.name, register.name
        ))
    };
    Some(call.apply_some(meaning, scope, results, &omitted))
}
