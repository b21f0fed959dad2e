//! Runs a wave with one lane, before or after the passes, and notes what each instruction reads.

use crate::programs::{is_lane, width};
use crate::{Inst, TABLES, reg, subreg};
use isel_runtime::{
    BlockId, InstId, MachineFunction, MachineInst, Operand, PhysReg, RegFlags, Register,
};
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

/// A function that runs longer is stopped.
const EVENTS: usize = 600;
const PRESERVED: [PhysReg; 7] = [reg::S3, reg::S4, reg::S5, reg::V0, reg::V4, reg::V5, reg::SP];
const VOLATILE: [PhysReg; 6] = [reg::S0, reg::S1, reg::S2, reg::V1, reg::V2, reg::V3];

/// Something that holds a word, and whether each lane has its own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Cell {
    Register(u16, bool),
    Virtual(usize, u32, bool),
    Memory(u64),
}

fn hash(what: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    what.hash(&mut hasher);
    hasher.finish()
}

impl Cell {
    fn is_lane(self) -> bool {
        matches!(self, Self::Register(_, true) | Self::Virtual(.., true))
    }
}

struct Wave<'a> {
    function: &'a MachineFunction,
    words: HashMap<Cell, u64>,
    /// Whether the lane is in each arm that the wave is in.
    arms: Vec<bool>,
    events: Vec<u64>,
}

/// A hash of the inputs of each `WORK`, `CALL` and branch, in order.
pub fn run(function: &MachineFunction) -> Vec<u64> {
    let mut wave = Wave { function, words: HashMap::new(), arms: Vec::new(), events: Vec::new() };
    wave.write(Operand::def(reg::ZERO), &[0]);
    wave.write(Operand::def(reg::SP), &[1 << 20]);
    let on_entry = PRESERVED.map(|it| wave.read(Operand::input(it)));
    let is_ssa = function.layout.is_empty();
    for &(register, value) in function.live_ins.iter().filter(|_| is_ssa) {
        wave.write(Operand::def(value), &wave.read(Operand::input(register)));
    }
    // The last block of the wave, and of the lane.
    let (mut block, mut sources) = (BlockId(0), [BlockId(0); 2]);
    while wave.events.len() < EVENTS {
        let input = |phi: &MachineInst| {
            let operands = phi.operands(function);
            let source = Operand::Block(sources[usize::from(wave.cells(operands[0])[0].is_lane())]);
            Some((operands[0], wave.read(operands[1..].chunks(2).find(|it| it[1] == source)?[0])))
        };
        let phis: Vec<_> = function.block(block).phis.iter().filter_map(input).collect();
        phis.into_iter().for_each(|(result, words)| wave.write(result, &words));
        let code = &function.block(block).instructions;
        sources[0] = block;
        if wave.is_active() && code.last().is_some_and(|it| it.opcode != Inst::FLIP.id()) {
            sources[1] = block;
        }
        let target = code.iter().find_map(|it| wave.execute(it));
        if code.last().is_some_and(|it| it.opcode == Inst::RETURN.id()) {
            assert!(
                is_ssa || PRESERVED.map(|it| wave.read(Operand::input(it))) == on_entry,
                "a register is not preserved"
            );
            break;
        }
        let following =
            || function.layout[function.layout.iter().position(|&it| it == block).unwrap() + 1];
        block = target.unwrap_or_else(following);
    }
    wave.events.truncate(EVENTS);
    wave.events
}

impl Wave<'_> {
    fn is_active(&self) -> bool {
        self.arms.iter().all(|&it| it)
    }

    fn cells(&self, operand: Operand) -> Vec<Cell> {
        let Operand::Register { register, part, .. } = operand else { return Vec::new() };
        let all: Vec<_> = match register {
            Register::Physical(first) => {
                let has_lanes = TABLES.description.register_name(first).starts_with('V');
                (0..first.count().into())
                    .map(|at| Cell::Register(first.offset(at).number(), has_lanes))
                    .collect()
            }
            Register::Virtual(value) => {
                let class = self.function.class_of(value);
                (0..width(class))
                    .map(|at| Cell::Virtual(value.index(), at, is_lane(class)))
                    .collect()
            }
        };
        part.map_or(all.clone(), |part| vec![all[usize::from(part == subreg::sub1)]])
    }

    /// What nothing has written holds noise.
    fn word(&self, cell: Cell) -> u64 {
        self.words.get(&cell).copied().unwrap_or_else(|| hash(cell))
    }

    fn read(&self, operand: Operand) -> Vec<u64> {
        self.cells(operand).into_iter().map(|it| self.word(it)).collect()
    }

    fn write(&mut self, operand: Operand, words: &[u64]) {
        let is_active = self.is_active();
        let cells = self.cells(operand).into_iter().zip(words.iter().copied());
        self.words.extend(cells.filter(|it| is_active || !it.0.is_lane()));
    }

    /// Gives the block that the instruction jumps to.
    fn execute(&mut self, instruction: &MachineInst) -> Option<BlockId> {
        let (opcode, operands) = (instruction.opcode, instruction.operands(self.function));
        let is = |names: &[Inst]| names.iter().any(|it| it.id() == opcode);
        let address = |offset: i64| {
            Cell::Memory(self.read(Operand::input(reg::SP))[0].wrapping_add_signed(offset))
        };
        match *operands {
            _ if is(&[Inst::WORK, Inst::CALL]) => self.work(operands, is(&[Inst::CALL])),
            _ if is(&[Inst::RETURN]) || opcode == InstId::IMPLICIT_DEF => {}
            [Operand::Block(target), condition] => {
                self.events.push(hash(self.read(condition)));
                let holds = hash((self.events.len(), self.events.last())).is_multiple_of(3);
                return (holds == is(&[Inst::IF])).then_some(target);
            }
            [Operand::Block(target)] => {
                let last = if is(&[Inst::FLIP, Inst::REJOIN]) { self.arms.pop() } else { None };
                self.arms.extend(
                    is(&[Inst::DIVERGE]).then(|| hash(self.events.len()).is_multiple_of(2)),
                );
                self.arms.extend(last.filter(|_| is(&[Inst::FLIP])).map(|it| !it));
                return Some(target);
            }
            [Operand::Immediate(by)] => {
                let Cell::Memory(new) = address(by) else { unreachable!() };
                self.write(Operand::def(reg::SP), &[new]);
            }
            [to, Operand::Immediate(value)] => self.write(to, &[value as u64]),
            [to, from] => self.write(to, &self.read(from)),
            [to, _, Operand::Immediate(offset)] if is(&[Inst::LOAD_S, Inst::LOAD_V]) => {
                self.write(to, &[self.word(address(offset))])
            }
            [from, _, Operand::Immediate(offset)] => {
                assert!(offset >= 0, "a store is below the stack pointer");
                if is(&[Inst::STORE_S]) || self.is_active() {
                    self.words.insert(address(offset), self.read(from)[0]);
                }
            }
            [to, whole, part, Operand::SubRegIndex(index)] => {
                let mut words = self.read(whole);
                words[usize::from(index == subreg::sub1)] = self.read(part)[0];
                self.write(to, &words);
            }
            [to, low, _, high, _] => self.write(to, &[self.read(low), self.read(high)].concat()),
            _ => panic!("`{}` is no instruction of the toy", self.function.describe(instruction)),
        }
        None
    }

    /// The passes may add a result, so each gets a value that its position does not change. A scalar one is
    /// the same in all lanes.
    fn work(&mut self, operands: &[Operand], is_call: bool) {
        let number = operands
            .iter()
            .find_map(|it| if let &Operand::Immediate(it) = it { Some(it) } else { None });
        let (results, inputs): (Vec<_>, Vec<_>) =
            operands.iter().partition(|it| it.has_flags(RegFlags::DEF));
        let cells: Vec<_> = inputs.into_iter().flat_map(|it| self.cells(it)).collect();
        let mix = |with_lanes: bool| {
            hash((
                number,
                Vec::from_iter(
                    cells.iter().filter(|it| with_lanes || !it.is_lane()).map(|&it| self.word(it)),
                ),
            ))
        };
        let (uniform, own) = (mix(false), mix(self.is_active()));
        self.events.push(own);
        for register in VOLATILE.into_iter().filter(|_| is_call) {
            self.write(Operand::def(register), &[0xdead]);
        }
        for (position, result) in results.into_iter().enumerate() {
            let seed = if self.cells(result)[0].is_lane() { own } else { uniform };
            self.write(result, &[0, 1].map(|piece| hash((seed, position, piece))));
        }
    }
}
