//! Encodes a function that is laid out, and makes each branch reach its label.
//!
//! A branch starts in its first encoding, and only grows: to a later encoding, then to its expansion, or else
//! to the opposite branch over a jump. Each round encodes the blocks that have changed, and copies the others.

use crate::error::Result;
use crate::instructions::spell_symbol;
use crate::object::{Contents, Patch, Relocation};
use crate::operands::{label, set_label};
use crate::{Backend, Error, expand};
use isel_runtime::isa::Encoding;
use isel_runtime::{BlockId, Callbacks, Edge, MachineFunction, MachineInst, Operand, Probability};
use rustc_hash::FxHashMap;
use std::fmt::Write;
use std::ops::Range;
use std::sync::Arc;

/// After so many patient rounds, a branch grows if it would not reach twice as far. That ends a chain in which each
/// branch pushes one more out of range.
const PATIENT_ROUNDS: usize = 8;
/// A function with more branches gets no patient rounds, since it would need more of them the longer it is.
const PATIENT_BRANCHES: usize = 1000;
const ROUND_LIMIT: usize = 64;

/// An assembled function.
#[derive(Clone, Debug, Default)]
pub struct Code {
    /// Its bytes and their relocations.
    pub contents: Contents,
    /// The symbol of each jump table, and the label of each entry.
    pub(crate) tables: Vec<(Arc<str>, Vec<Arc<str>>)>,
}

/// An instruction with a label.
#[derive(Clone, Copy)]
struct Branch {
    block: BlockId,
    position: usize,
    instruction: MachineInst,
    encoding: usize,
    offset: usize,
    target: BlockId,
    /// The distance that its bytes hold, and whether twice that was tried.
    written: Option<(i64, bool)>,
}

/// A block's parts of the lists that a round makes.
#[derive(Clone)]
struct Encoded {
    bytes: Range<usize>,
    relocations: Range<u32>,
    branches: Range<u32>,
}

struct Assembler<'a> {
    backend: &'a Backend<'a>,
    callbacks: &'a dyn Callbacks,
    function: &'a mut MachineFunction,
    contents: Contents,
    /// By block, as is `encoded`.
    offsets: Vec<usize>,
    /// None for a block that has changed.
    encoded: Vec<Option<Encoded>>,
    branches: Vec<Branch>,
    /// The first encoding to try, for each branch that has grown.
    grown: FxHashMap<(BlockId, usize), usize>,
}

impl Backend<'_> {
    /// Encodes a function that has been through the [`passes`](crate::passes). It is left as it was encoded.
    ///
    /// `number` tells its labels from those of the object's other functions. With `as_text`, the result also has
    /// the assembly.
    ///
    /// # Errors
    /// If an instruction has neither an encoding nor an expansion for its operands.
    pub fn assemble(
        &self,
        callbacks: &dyn Callbacks,
        function: &mut MachineFunction,
        number: usize,
        as_text: bool,
    ) -> Result<Code> {
        if function.layout.is_empty() {
            function.layout = function.block_ids().collect();
        }
        let (contents, offsets, encoded, branches, grown) = Default::default();
        let block_count = function.blocks().len();
        let mut assembler = Assembler {
            backend: self,
            callbacks,
            function,
            contents,
            offsets,
            encoded,
            branches,
            grown,
        };
        for round in 0.. {
            assembler.encode()?;
            if assembler.resolve(round)? {
                break;
            }
        }
        let name = |block: BlockId| Arc::<str>::from(format!(".LBB{number}_{}", block.0));
        let Assembler { function, mut contents, offsets, .. } = assembler;
        if function.blocks().len() > block_count {
            function.find_predecessors();
        }
        let tables =
            || function.layout.iter().filter_map(|&it| function.block(it).jump_table.as_ref());
        let mut entered: Vec<_> = tables().flat_map(|it| it.targets.iter().copied()).collect();
        entered.sort_unstable();
        entered.dedup();
        contents.labels =
            entered.into_iter().map(|it| (name(it), offsets[it.index()] as u64)).collect();
        contents.text = as_text.then(|| self.listing(callbacks, function, &name)).transpose()?;
        let tables =
            tables().map(|it| (it.name.clone(), it.targets.iter().map(|&it| name(it)).collect()));
        Ok(Code { contents, tables: tables.collect() })
    }

    fn listing(
        &self,
        callbacks: &dyn Callbacks,
        function: &MachineFunction,
        name: &dyn Fn(BlockId) -> Arc<str>,
    ) -> Result<String> {
        let address = |operand| match operand {
            Operand::Block(block) => Ok(name(block).to_string()),
            Operand::Symbol(symbol) => {
                Ok(spell_symbol(function.symbols.get(&symbol.id).map_or("", |it| it))?.into_owned())
            }
            _ => Err(Error::new("an operand has no spelling")),
        };
        let mut is_named = vec![false; function.blocks().len()];
        let entries = function
            .blocks()
            .iter()
            .filter_map(|it| it.jump_table.as_ref())
            .flat_map(|it| it.targets.iter().copied());
        function
            .instructions()
            .filter_map(|it| label(function, it))
            .chain(entries)
            .for_each(|it| is_named[it.index()] = true);
        let mut text = String::new();
        for &block in &function.layout {
            if is_named[block.index()] {
                _ = writeln!(text, "{}:", name(block));
            }
            for instruction in &function.block(block).instructions {
                text.push('\t');
                let printed = self.instructions.print_to(
                    &mut text,
                    instruction.opcode,
                    instruction.operands(function),
                    callbacks,
                    &address,
                );
                printed.map_err(|error| Error::at(function, instruction, error.cause))?;
                text.push('\n');
            }
        }
        Ok(text)
    }
}

impl Assembler<'_> {
    /// Encodes all but the labels, and expands what no encoding holds.
    fn encode(&mut self) -> Result<()> {
        let (old, branches) =
            (std::mem::take(&mut self.contents), std::mem::take(&mut self.branches));
        self.contents.bytes.reserve(old.bytes.len());
        self.branches.reserve(branches.len());
        self.offsets.resize(self.function.blocks().len(), 0);
        self.encoded.resize(self.offsets.len(), None);
        let mut pending = Vec::new();
        for rank in 0..self.function.layout.len() {
            let block = self.function.layout[rank];
            let start = self.contents.bytes.len();
            let firsts = [self.contents.relocations.len(), self.branches.len()];
            match self.encoded[block.index()].take() {
                Some(own) => self.copy(own, &old, &branches),
                None => self.encode_block(block, &mut pending)?,
            }
            self.offsets[block.index()] = start;
            self.encoded[block.index()] = Some(Encoded {
                bytes: start..self.contents.bytes.len(),
                relocations: firsts[0] as u32..self.contents.relocations.len() as u32,
                branches: firsts[1] as u32..self.branches.len() as u32,
            });
        }
        Ok(())
    }

    /// Appends a block as the round before had it.
    fn copy(&mut self, own: Encoded, old: &Contents, branches: &[Branch]) {
        let (from, to) = (own.bytes.start, self.contents.bytes.len());
        let part = |it: Range<u32>| it.start as usize..it.end as usize;
        self.contents.bytes.extend_from_slice(&old.bytes[own.bytes]);
        let moved = |it: &Relocation| Relocation {
            offset: it.offset - from as u64 + to as u64,
            ..it.clone()
        };
        self.contents.relocations.extend(old.relocations[part(own.relocations)].iter().map(moved));
        let moved = |&it: &Branch| Branch { offset: it.offset - from + to, ..it };
        self.branches.extend(branches[part(own.branches)].iter().map(moved));
    }

    fn encode_block(&mut self, block: BlockId, pending: &mut Vec<MachineInst>) -> Result<()> {
        let mut code = self.function.take_instructions(block);
        let mut fitting = 0;
        while fitting < code.len() && self.append(block, fitting, &code[fitting])? {
            fitting += 1;
        }
        // The first of the rest is known not to fit.
        let mut may_fit = false;
        for first in code.split_off(fitting) {
            let (mut next, mut budget) = (Some(first), expand::LIMIT);
            while let Some(instruction) = next {
                if std::mem::replace(&mut may_fit, true)
                    && self.append(block, code.len(), &instruction)?
                {
                    code.push(instruction);
                } else {
                    let new = expand::replace(
                        self.backend,
                        self.callbacks,
                        self.function,
                        &instruction,
                        None,
                        &mut budget,
                    )?;
                    pending.extend(new.into_iter().rev());
                }
                next = pending.pop();
            }
        }
        self.function.block_mut(block).instructions = code;
        Ok(())
    }

    /// Tells whether an encoding holds the instruction.
    #[inline]
    fn append(
        &mut self,
        block: BlockId,
        position: usize,
        instruction: &MachineInst,
    ) -> Result<bool> {
        let (set, operands, offset) = (
            &self.backend.instructions,
            instruction.operands(self.function),
            self.contents.bytes.len(),
        );
        let may_have_grown = !self.grown.is_empty() && label(self.function, instruction).is_some();
        let first = may_have_grown.then(|| self.grown.get(&(block, position))).flatten();
        let first = first.copied().unwrap_or(0);
        let Some((number, bits)) =
            set.first_fit(instruction.opcode, operands, first, None, self.callbacks)
        else {
            return Ok(false);
        };
        bits.append_to(&mut self.contents.bytes);
        if !bits.has_address {
            return Ok(true);
        }
        if let Some(target) = label(self.function, instruction) {
            self.branches.push(Branch {
                block,
                position,
                instruction: *instruction,
                encoding: number,
                offset,
                target,
                written: None,
            });
        }
        let encoding = &set.facts(instruction.opcode).encodings[number];
        self.relocate(instruction, number, encoding, offset as u64)?;
        Ok(true)
    }

    fn relocate(
        &mut self,
        instruction: &MachineInst,
        number: usize,
        encoding: &Encoding,
        start: u64,
    ) -> Result<()> {
        let operands = instruction.operands(self.function);
        for (position, field) in encoding.fields.iter().enumerate() {
            let Operand::Symbol(symbol) = operands[field.operand as usize] else { continue };
            let fixup = &field.fixups[usize::from(symbol.relocation)];
            let own_bits = field.runs.iter().map(|run| run.to / 8).min();
            let first_byte = field.literal.map(|_| encoding.size as u16).or(own_bits);
            let first_byte = first_byte.filter(|_| fixup.is_at_field).unwrap_or(0);
            // A relocation's distance counts from the byte that it names.
            let origin = if field.counts_from_end { encoding.size.into() } else { 0 };
            let shift = if fixup.is_relative { i64::from(first_byte) - origin } else { 0 };
            let name = self.function.symbols.get(&symbol.id).cloned();
            self.contents.relocations.push(Relocation {
                offset: start + u64::from(first_byte),
                symbol: name
                    .ok_or_else(|| Error::at(self.function, instruction, "a symbol has no name"))?,
                addend: i64::from(symbol.offset) + shift,
                kind: fixup.relocation,
                patch: Patch::Operand {
                    opcode: instruction.opcode,
                    encoding: number as u16,
                    field: position as u16,
                    fixup: symbol.relocation,
                    first_byte,
                    operands: if field.encoder.is_some() {
                        operands.into()
                    } else {
                        Box::default()
                    },
                },
            });
        }
        Ok(())
    }

    /// Writes the distances into the branches. Tells whether all fit, and if not makes the others grow.
    fn resolve(&mut self, round: usize) -> Result<bool> {
        let (set, mut far, mut is_final) = (&self.backend.instructions, Vec::new(), true);
        let is_patient = round < PATIENT_ROUNDS && self.branches.len() <= PATIENT_BRANCHES;
        let (is_wary, mut bytes) = (!is_patient && round.is_multiple_of(2), Vec::new());
        for branch in &mut self.branches {
            let distance = self.offsets[branch.target.index()] as i64 - branch.offset as i64;
            if branch
                .written
                .is_some_and(|(same, was_wary)| same == distance && was_wary >= is_wary)
            {
                continue;
            }
            branch.written = Some((distance, is_wary));
            let branch = *branch;
            let instruction = branch.instruction;
            let operands = instruction.operands(self.function);
            let fit = |distance| {
                set.first_fit(
                    instruction.opcode,
                    operands,
                    branch.encoding,
                    Some(distance),
                    self.callbacks,
                )
            };
            let wary = is_wary.then(|| fit(2 * distance)).flatten();
            match wary.filter(|it| it.0 != branch.encoding).or_else(|| fit(distance)) {
                Some((number, bits)) if number == branch.encoding => {
                    bytes.clear();
                    bits.append_to(&mut bytes);
                    self.contents.bytes[branch.offset..][..bytes.len()].copy_from_slice(&bytes);
                    let may_turn = set.facts(instruction.opcode).opposite.is_some();
                    if is_wary && wary.is_none() && may_turn {
                        far.push((branch, distance));
                    }
                }
                Some((number, _)) => {
                    self.grown.insert((branch.block, branch.position), number);
                    (self.encoded[branch.block.index()], is_final) = (None, false);
                }
                None => far.push((branch, distance)),
            }
        }
        let is_final = is_final && far.is_empty();
        if !is_final && round == ROUND_LIMIT {
            return Err(Error::new("the branches keep growing"));
        }
        // From the last to the first, so that the positions of those still to come stay as they are.
        let mut followers = FxHashMap::<BlockId, Vec<BlockId>>::default();
        for &(branch, distance) in far.iter().rev() {
            self.encoded[branch.block.index()] = None;
            followers.entry(branch.block).or_default().extend(self.lengthen(branch, distance)?);
        }
        if !far.is_empty() {
            self.grown.retain(|key, _| !followers.contains_key(&key.0));
            let with_followers = |block| {
                std::iter::once(block).chain(followers.remove(&block).into_iter().flatten().rev())
            };
            self.function.layout =
                self.function.layout.iter().copied().flat_map(with_followers).collect();
        }
        Ok(is_final)
    }

    /// Replaces a branch that no encoding lets reach its label. Gives any new block, which must follow its own.
    fn lengthen(
        &mut self,
        Branch { block, position, .. }: Branch,
        distance: i64,
    ) -> Result<Option<BlockId>> {
        let (backend, function) = (self.backend, &mut *self.function);
        let mut branch = function.block(block).instructions[position];
        let facts = backend.instructions.facts(branch.opcode);
        let turned = facts.opposite.zip(label(function, &branch));
        let may_expand = turned.is_none() || !facts.expansions.is_empty();
        let expanded = may_expand.then(|| {
            expand::replace(backend, self.callbacks, function, &branch, Some(distance), &mut 1)
        });
        let (opposite, target) = match (expanded, turned) {
            (None | Some(Err(_)), Some(turned)) => turned,
            (expanded, _) => {
                let expanded = expanded.transpose()?.into_iter().flatten();
                function.block_mut(block).instructions.splice(position..=position, expanded);
                return Ok(None);
            }
        };
        function.set_place(branch.place);
        let rest = function.new_block();
        branch.opcode = opposite;
        set_label(function, &branch, rest);
        let jump = function.new_instruction(backend.machine.jump, &[Operand::Block(target)]);
        let code = function.block_mut(block);
        let (moved, table) = (code.instructions.split_off(position + 1), code.jump_table.take());
        code.instructions.splice(position.., [branch, jump]);
        let code = function.block_mut(rest);
        (code.instructions, code.jump_table) = (moved, table);
        let edges = function.block(block).successors().to_vec();
        function.set_successors(rest, &edges);
        let halves =
            [target, rest].map(|target| Edge { target, probability: Probability::ratio(1, 2) });
        function.set_successors(block, &halves);
        Ok(Some(rest))
    }
}
