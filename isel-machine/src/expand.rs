//! Replaces pseudo instructions by their expansions. The function has its registers and its frame.

use crate::error::Result;
use crate::operands::OperandExt;
use crate::{Backend, Error};
use isel_runtime::isa::{Expansion, OperandSource, OperandTest};
use isel_runtime::{Callbacks, InstId, MachineFunction, MachineInst, Operand, RegFlags};
use smallvec::SmallVec;

/// The most expansions that may follow from one instruction.
pub(crate) const LIMIT: usize = 1024;

pub(crate) type Replacement = SmallVec<[MachineInst; 4]>;

pub(crate) fn run(
    backend: &Backend<'_>,
    callbacks: &dyn Callbacks,
    function: &mut MachineFunction,
) -> Result<()> {
    let is_pseudo = |it: &MachineInst| backend.instructions.facts(it.opcode).encodings.is_empty();
    let (mut code, mut pending) = (Vec::new(), Vec::new());
    for block in function.block_ids() {
        if !function.visit(block).instructions.iter().any(is_pseudo) {
            continue;
        }
        std::mem::swap(&mut function.block_mut(block).instructions, &mut code);
        for first in code.drain(..) {
            let mut budget = LIMIT;
            pending.push(first);
            while let Some(next) = pending.pop() {
                if is_pseudo(&next) {
                    pending.extend(
                        replace(backend, callbacks, function, &next, None, &mut budget)?
                            .into_iter()
                            .rev(),
                    );
                } else {
                    function.block_mut(block).instructions.push(next);
                }
            }
        }
    }
    Ok(())
}

/// What takes the place of an instruction that no encoding holds. `distance` is that of its label.
pub(crate) fn replace(
    backend: &Backend<'_>,
    callbacks: &dyn Callbacks,
    function: &mut MachineFunction,
    old: &MachineInst,
    distance: Option<i64>,
    budget: &mut usize,
) -> Result<Replacement> {
    *budget = budget
        .checked_sub(1)
        .ok_or_else(|| Error::at(function, old, "the expansions never end"))?;
    let operands = SmallVec::<[_; 8]>::from_slice(old.operands(function));
    let expander = Expander { backend, callbacks, operands: &operands };
    function.set_place(old.place);
    let mut expansions = backend.instructions.facts(old.opcode).expansions.iter();
    let made = expansions.find_map(|it| expander.apply(it, function));
    let mut made = made.or_else(|| expander.by_parts(old.opcode, function)).ok_or_else(|| {
        Error::at(
            function,
            old,
            backend.instructions.misfit(old.opcode, &operands, distance, callbacks),
        )
    })?;
    // Later passes still see what a call or a return reads and writes, and what memory is accessed.
    if let Some(last) = made.last_mut() {
        let listed = backend.desc(old.opcode).operands.len().min(operands.len());
        if listed < operands.len() {
            last.add_operands(function, &operands[listed..]);
        }
        old.memory(function).copied().inspect(|&memory| last.set_memory(function, memory));
    }
    Ok(made)
}

struct Expander<'a> {
    backend: &'a Backend<'a>,
    callbacks: &'a dyn Callbacks,
    operands: &'a [Operand],
}

impl Expander<'_> {
    fn passes(&self, test: &OperandTest, operand: Operand) -> bool {
        match (test, operand) {
            (OperandTest::Any, _) => true,
            (&OperandTest::Class(class), _) => {
                operand.physical().is_some_and(|it| self.backend.registers().contains(class, it))
            }
            (&OperandTest::Register(register), _) => operand.physical() == Some(register),
            (&OperandTest::Literal(value), _) => operand == Operand::Immediate(value),
            (&OperandTest::Passes(test), Operand::Immediate(value)) => {
                self.backend.instructions.passes(self.callbacks, test, value)
            }
            (OperandTest::Passes(_), _) => false,
            (&OperandTest::SameAs(other), _) => {
                let other = self.operands[other as usize];
                other == operand
                    || other.physical().is_some() && other.physical() == operand.physical()
            }
        }
    }

    fn operand(&self, source: &OperandSource) -> Option<Operand> {
        Some(match *source {
            OperandSource::Operand(position) => self.operands[position as usize],
            OperandSource::Register(register) => Operand::input(register),
            OperandSource::Literal(value) => Operand::Immediate(value),
            OperandSource::Part(position, index) => {
                let whole = self.operands[position as usize].physical()?;
                Operand::input(
                    self.backend.instructions.tables.description.subregister(whole, index)?,
                )
            }
            OperandSource::Transform(call, ref inputs) => {
                let number = |input| match self.operand(input)? {
                    Operand::Immediate(value) => Some(value),
                    _ => None,
                };
                let values: SmallVec<[_; 2]> = inputs.iter().map(number).collect::<Option<_>>()?;
                Operand::Immediate(self.backend.instructions.transform(
                    self.callbacks,
                    call,
                    &values,
                )?)
            }
        })
    }

    fn apply(&self, expansion: &Expansion, function: &mut MachineFunction) -> Option<Replacement> {
        let matches = expansion.tests.len() <= self.operands.len()
            && expansion.predicates.iter().all(|&it| self.callbacks.predicate(it))
            && expansion
                .tests
                .iter()
                .zip(self.operands)
                .all(|(test, &operand)| self.passes(test, operand));
        let templates = matches.then_some(&expansion.results)?.iter();
        templates
            .map(|template| {
                let results = usize::from(self.backend.desc(template.opcode).results);
                let operands = template.operands.iter().enumerate().map(|(position, source)| {
                    let (operand, flags) = (
                        self.operand(source)?,
                        if position < results { RegFlags::DEF } else { RegFlags::empty() },
                    );
                    Some(operand.physical().map_or(operand, |it| Operand::register(it, flags)))
                });
                let operands: SmallVec<[_; 6]> = operands.collect::<Option<_>>()?;
                Some(function.new_instruction(template.opcode, &operands))
            })
            .collect()
    }

    /// Copies, spills or reloads the parts of a tuple, if they make up all of it.
    fn by_parts(&self, opcode: InstId, function: &mut MachineFunction) -> Option<Replacement> {
        let (description, machine) =
            (&self.backend.instructions.tables.description, &self.backend.machine);
        let first = *self
            .operands
            .first()
            .filter(|_| [InstId::COPY, machine.spill, machine.reload].contains(&opcode))?;
        let whole = description.register(first.physical()?)?;
        let (mut parts, mut covered) = (SmallVec::<[SmallVec<[Operand; 3]>; 4]>::new(), 0);
        for (index, part) in whole.parts() {
            let (extent, own) = (description.subregister_index(index), first.naming(part, None));
            covered += extent.bits?;
            parts.push(match *self.operands {
                [_, from] => {
                    [own, Operand::input(description.subregister(from.physical()?, index)?)][..]
                        .into()
                }
                [_, base, Operand::Immediate(offset)] => {
                    let within = extent.offset.filter(|it| it % 8 == 0)? / 8;
                    [own, base, Operand::Immediate(offset + i64::from(within))].into()
                }
                _ => return None,
            });
        }
        whole.bits.filter(|&bits| bits == covered)?;
        // Where the tuples overlap, a part is written only after it has been read.
        let (file, mut made) = (self.backend.registers(), Replacement::new());
        while !parts.is_empty() {
            let is_read = |number: usize| {
                let meets = |it: &SmallVec<_>| {
                    parts[number][0]
                        .physical()
                        .zip(OperandExt::physical(it[1]))
                        .is_some_and(|(a, b)| file.overlap(a, b))
                };
                opcode == InstId::COPY
                    && parts.iter().enumerate().any(|(other, it)| other != number && meets(it))
            };
            let next = parts.remove((0..parts.len()).find(|&it| !is_read(it))?);
            made.push(function.new_instruction(opcode, &next));
        }
        Some(made)
    }
}
