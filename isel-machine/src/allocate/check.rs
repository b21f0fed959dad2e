//! Runs allocated code on symbols, and finds any operand that does not get its value.
//!
//! A symbol is one piece of a value. Copies and tuples of the old code only rename symbols, and moves of the new
//! code only carry them. All other instructions must be the same in both, and in the same order.

use super::orders::Orders;
use crate::error::Result;
use crate::flow::Flow;
use crate::operands::{OperandExt, incoming, parts};
use crate::registers::{Reg, Unit};
use crate::{Backend, Error};
use isel_runtime::{
    BlockId, Constraint, InstId, MachineFunction, MachineInst, Operand, RegClassId, SubRegIndex,
    VirtReg,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::collections::{BTreeMap, BTreeSet};

/// A value, or past those a rematerializable instruction, and the number of a piece.
type Symbol = (usize, usize);
type Symbols = SmallVec<[Symbol; 2]>;
/// Each piece of a value; none where it is undefined.
type Pieces = SmallVec<[Option<Symbol>; 2]>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cell {
    Unit(Unit),
    Slot(i32, usize),
}

#[derive(Clone, Default, PartialEq)]
struct State {
    held: BTreeMap<Cell, Symbols>,
    /// The `PHI`s that are undefined on every path so far. Anything is as good as those.
    anywhere: BTreeSet<Symbol>,
}

impl State {
    fn has(&self, cell: Cell, symbol: Symbol) -> bool {
        self.anywhere.contains(&symbol)
            || self.held.get(&cell).is_some_and(|it| it.contains(&symbol))
    }

    fn meet(&self, other: &Self) -> Self {
        let mut held = BTreeMap::<Cell, Symbols>::new();
        for (&cell, symbols) in self.held.iter().chain(&other.held) {
            for &symbol in symbols.iter().filter(|&&it| self.has(cell, it) && other.has(cell, it)) {
                let known = held.entry(cell).or_default();
                if let Err(position) = known.binary_search(&symbol) {
                    known.insert(position, symbol);
                }
            }
        }
        Self { held, anywhere: &self.anywhere & &other.anywhere }
    }
}

struct Checker<'a> {
    backend: &'a Backend<'a>,
    orders: &'a Orders,
    old: &'a MachineFunction,
    new: &'a MachineFunction,
    values: Vec<Pieces>,
    /// The number of each rematerializable instruction, by its text.
    constants: FxHashMap<String, usize>,
    /// For each edge of the old code: each `PHI`, and its input.
    phis: FxHashMap<(BlockId, BlockId), Vec<(VirtReg, VirtReg)>>,
}

pub(super) fn run(
    backend: &Backend<'_>,
    orders: &Orders,
    old: &MachineFunction,
    new: &MachineFunction,
) -> Result<()> {
    let (values, constants, phis) = Default::default();
    let mut checker = Checker { backend, orders, old, new, values, constants, phis };
    checker.name_values();
    let flow = Flow::new(new);
    for graph in &flow.graphs {
        let mut states: Vec<Option<State>> = vec![None; new.blocks().len()];
        let entry = states[0].insert(State::default());
        for &(register, value) in &old.live_ins {
            backend.registers().find(register).inspect(|&it| checker.define(entry, it, value));
        }
        let mut pending = BTreeSet::from([0]);
        while let Some(rank) = pending.pop_first() {
            let block = flow.order[rank as usize];
            let mut state = states[block.index()].clone().unwrap_or_default();
            checker.run_block(graph.number, block, &mut state)?;
            let is_middle = block.index() >= old.blocks().len();
            let source = if is_middle { graph.predecessors.of(block.index())[0] } else { block };
            for &target in graph.successors.of(block.index()) {
                let arriving = checker.cross(graph.number, &state, source, target);
                let known = &mut states[target.index()];
                let met = known.as_ref().unwrap_or(&arriving).meet(&arriving);
                if known.as_ref() != Some(&met) {
                    *known = Some(met);
                    pending.insert(flow.rank(target));
                }
            }
        }
    }
    Ok(())
}

fn constant_key(opcode: InstId, operands: &[Operand]) -> String {
    format!("{} {:?}", opcode.0, &operands[1..])
}

impl Checker<'_> {
    fn piece_count(&self, class: RegClassId) -> usize {
        let file = self.backend.registers();
        file.members(class).first().map_or(0, |&it| file.pieces(it).len())
    }

    /// Which pieces of a value a part has.
    fn positions(&self, value: VirtReg, index: Option<SubRegIndex>) -> SmallVec<[usize; 4]> {
        let (file, class) = (self.backend.registers(), self.old.class_of(value));
        let Some((index, &whole)) = index.zip(file.members(class).first()) else {
            return (0..self.piece_count(class)).collect();
        };
        let own = file.part(whole, index).map_or(&[][..], |it| file.pieces(it));
        own.iter().filter_map(|unit| file.pieces(whole).iter().position(|it| it == unit)).collect()
    }

    fn read(&self, operand: Operand) -> Pieces {
        let Some(value) = operand.as_virtual() else { return Pieces::new() };
        self.positions(value, operand.part())
            .iter()
            .map(|&it| self.values[value.index()][it])
            .collect()
    }

    fn graph_of(&self, value: VirtReg) -> u8 {
        self.backend.graph_of(self.old.class_of(value))
    }

    /// Whether an instruction of the old code only gives other names to symbols.
    fn renames(&self, instruction: &MachineInst) -> bool {
        match (instruction.opcode, instruction.operands(self.old)) {
            (InstId::REG_SEQUENCE | InstId::SUBREG_TO_REG | InstId::INSERT_SUBREG, _) => true,
            (opcode, operands) if self.backend.is_rematerializable(opcode, operands) => true,
            (InstId::COPY, &[to, from]) => {
                to.as_virtual().zip(from.as_virtual()).is_some_and(|(a, b)| {
                    self.graph_of(a) == self.graph_of(b)
                        && self.positions(a, None).len() == self.positions(b, from.part()).len()
                })
            }
            _ => false,
        }
    }

    fn name_values(&mut self) {
        let old = self.old;
        let own = |number, count| (0..count).map(|piece| Some((number, piece))).collect::<Pieces>();
        self.values =
            old.registers().map(|it| own(it.index(), self.piece_count(old.class_of(it)))).collect();
        for block in Flow::new(old).order {
            for operands in old.block(block).phis.iter().map(|it| it.operands(old)) {
                for (input, source) in incoming(operands) {
                    self.phis
                        .entry((source, block))
                        .or_default()
                        .extend(operands[0].as_virtual().map(|it| (it, input)));
                }
            }
            for instruction in &old.block(block).instructions {
                let operands = instruction.operands(old);
                let result = operands.first().and_then(|it| it.virtual_def());
                let Some(result) = result.filter(|_| self.renames(instruction)) else { continue };
                let count = self.values[result.index()].len();
                let mut pieces = match instruction.opcode {
                    InstId::COPY | InstId::INSERT_SUBREG if operands[1].as_virtual().is_some() => {
                        self.read(operands[1])
                    }
                    InstId::IMPLICIT_DEF | InstId::REG_SEQUENCE | InstId::SUBREG_TO_REG => {
                        Pieces::from_elem(None, count)
                    }
                    opcode => {
                        let next = self.values.len() + self.constants.len();
                        own(
                            *self.constants.entry(constant_key(opcode, operands)).or_insert(next),
                            count,
                        )
                    }
                };
                for (position, _, index) in parts(operands) {
                    let filled = self
                        .positions(result, Some(index))
                        .into_iter()
                        .zip(self.read(operands[position]));
                    filled.for_each(|(at, symbol)| pieces[at] = symbol);
                }
                self.values[result.index()] = pieces;
            }
        }
    }

    /// The state at the start of `target`, where its `PHI`s stand for their inputs.
    fn cross(&self, graph: u8, state: &State, source: BlockId, target: BlockId) -> State {
        let (mut renamed, mut stale) =
            (BTreeMap::<Option<Symbol>, Symbols>::new(), BTreeSet::new());
        let phis = self.phis.get(&(source, target)).into_iter().flatten();
        for &(phi, input) in phis.filter(|it| self.graph_of(it.0) == graph) {
            stale.insert(phi.index());
            for (piece, &symbol) in self.values[input.index()].iter().enumerate() {
                renamed.entry(symbol).or_default().push((phi.index(), piece));
            }
        }
        let rename = |symbol: &Symbol| {
            let new = renamed.get(&Some(*symbol)).into_iter().flatten().copied();
            new.chain(Some(*symbol).filter(|it| !stale.contains(&it.0)))
        };
        let undefined = renamed.get(&None).into_iter().flatten().copied();
        State {
            held: state
                .held
                .iter()
                .map(|(&cell, symbols)| (cell, symbols.iter().flat_map(rename).collect()))
                .collect(),
            anywhere: state.anywhere.iter().flat_map(rename).chain(undefined).collect(),
        }
    }

    fn clobber(&self, state: &mut State, units: &[Unit]) {
        for unit in units {
            let aliased = self.backend.registers().aliased.get(unit).into_iter().flatten();
            aliased.chain([unit]).for_each(|&it| _ = state.held.remove(&Cell::Unit(it)));
        }
    }

    fn write(&self, state: &mut State, register: Reg, contents: impl IntoIterator<Item = Symbols>) {
        let file = self.backend.registers();
        self.clobber(state, file.units(register));
        state.held.extend(file.pieces(register).iter().map(|&it| Cell::Unit(it)).zip(contents));
    }

    fn define(&self, state: &mut State, register: Reg, value: VirtReg) {
        self.write(
            state,
            register,
            self.values[value.index()].iter().map(|it| it.iter().copied().collect()),
        );
    }

    /// The register of a new operand, if values can be in it.
    fn allocated(&self, operand: Operand) -> Option<(Reg, u8)> {
        let file = self.backend.registers();
        let register = file.find(operand.physical()?)?;
        let graph = self.orders.graph_of(*file.units(register).first()?)?;
        self.orders.allows(file.units(register), graph).then_some((register, graph))
    }

    /// Runs an instruction of the new code if it only carries symbols.
    fn carry(&self, state: &mut State, instruction: &MachineInst) -> Option<()> {
        let (file, machine, operands) =
            (self.backend.registers(), &self.backend.machine, instruction.operands(self.new));
        let (first, graph) = self.allocated(*operands.first()?)?;
        let count = file.pieces(first).len();
        let load = |cell| state.held.get(&cell).cloned().unwrap_or_default();
        let in_register = |register| {
            file.pieces(register).iter().map(|&it| load(Cell::Unit(it))).collect::<Vec<_>>()
        };
        let contents = match (instruction.opcode, operands) {
            (opcode, _) if self.backend.is_rematerializable(opcode, operands) => {
                let number = *self.constants.get(&constant_key(opcode, operands))?;
                (0..count).map(|piece| Symbols::from_slice(&[(number, piece)])).collect()
            }
            (InstId::COPY, &[_, from]) => in_register(
                self.allocated(from)
                    .filter(|it| it.1 == graph && file.pieces(it.0).len() == count)?
                    .0,
            ),
            (opcode, &[_, Operand::FrameIndex(slot), _]) if opcode == machine.reload => {
                (0..count).map(|piece| load(Cell::Slot(slot, piece))).collect()
            }
            (opcode, &[_, Operand::FrameIndex(slot), _]) if opcode == machine.spill => {
                let contents = in_register(first);
                state.held.extend((0..count).map(|piece| Cell::Slot(slot, piece)).zip(contents));
                return Some(());
            }
            _ => return None,
        };
        self.write(state, first, contents);
        Some(())
    }

    fn run_block(&self, graph: u8, block: BlockId, state: &mut State) -> Result<()> {
        let old = self.old.blocks().get(block.index()).map(|it| &it.instructions);
        let mut expected = old.into_iter().flatten().filter(|it| !self.renames(it));
        for instruction in &self.new.block(block).instructions {
            if self.carry(state, instruction).is_some()
                || old.is_none() && instruction.opcode == self.backend.machine.jump
            {
                continue;
            }
            let original = expected.next().filter(|it| it.opcode == instruction.opcode);
            let outcome = original
                .ok_or("an instruction is out of place".into())
                .and_then(|it| self.execute(graph, state, it, instruction));
            outcome.map_err(|cause| {
                Error::at(self.new, instruction, format!("in bb.{}, {cause}", block.0))
            })?;
        }
        expected
            .next()
            .map_or(Ok(()), |lost| Err(Error::at(self.old, lost, "an instruction is lost")))
    }

    fn execute(
        &self,
        graph: u8,
        state: &mut State,
        old: &MachineInst,
        new: &MachineInst,
    ) -> std::result::Result<(), String> {
        let (file, before, after) =
            (self.backend.registers(), old.operands(self.old), new.operands(self.new));
        let mut results = SmallVec::<[(Reg, VirtReg); 2]>::new();
        for (position, (&operand, &placed)) in before.iter().zip(after).enumerate() {
            let Some(value) = operand.as_virtual() else { continue };
            let wrong = |what: &str| format!("operand {position} {what}");
            let found = self.allocated(placed).filter(|it| it.1 == self.graph_of(value));
            let (register, _) = found.ok_or_else(|| wrong("has no register that it may have"))?;
            let (physical, class) = (file.physical(register), self.old.class_of(value));
            let is_member = match operand.part() {
                Some(index) => {
                    file.members(class).iter().any(|&it| file.part(it, index) == Some(register))
                }
                None => file.is_in(register, class),
            };
            let is_apart = |(other, it): (usize, &Operand)| {
                other == position
                    || before[other].constraint() == Constraint::Tied(position as u8)
                    || it.physical().is_none_or(|it| !file.overlap(it, physical))
            };
            let holds = match operand.constraint() {
                Constraint::None => is_member,
                Constraint::Fixed(fixed) => fixed == physical,
                Constraint::Tied(result) => after[usize::from(result)].physical() == Some(physical),
                Constraint::EarlyClobber => is_member && after.iter().enumerate().all(is_apart),
            };
            if !holds
                || operand.is_def()
                    && results.iter().any(|it| file.overlap(file.physical(it.0), physical))
            {
                return Err(wrong("breaks its constraint"));
            }
            if operand.is_def() {
                results.push((register, value));
            } else if self.graph_of(value) == graph {
                let mut pieces = file.pieces(register).iter().zip(self.read(operand));
                if !pieces
                    .all(|(&unit, symbol)| symbol.is_none_or(|it| state.has(Cell::Unit(unit), it)))
                {
                    return Err(wrong(&format!("does not hold %{}", value.index())));
                }
            }
        }
        let named = before.iter().filter(|it| it.is_def()).filter_map(|it| it.physical());
        for register in named.chain(self.backend.desc(old.opcode).implicit_defs.iter().copied()) {
            self.clobber(state, file.units_of(register));
        }
        if let Some(convention) = self.backend.convention_of(old.opcode, before) {
            self.clobber(state, &self.backend.clobbered[convention]);
        }
        results.into_iter().for_each(|(register, value)| self.define(state, register, value));
        Ok(())
    }
}
