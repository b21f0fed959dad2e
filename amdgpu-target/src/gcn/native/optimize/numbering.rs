//! Finds the instructions that have been done before, and those that can be done before their loop.

use super::Optimizer;
use crate::gcn::code::OperandExt;
use crate::gcn::native::pieces::is_exec;
use crate::gcn::native::shape::{Shape, shape};
use crate::gcn::registers::{Bank, dwords};
use isel_runtime::{
    BlockId, InstFlags, MachineFunction, MachineInst, NodeFlags, Operand, RegFlags, Register,
};
use rustc_hash::{FxHashMap, FxHasher};
use std::hash::{Hash, Hasher};

/// The most scalar and vector registers that what is taken out of one loop may fill.
const HOISTED: [u8; 2] = [32, 24];
/// The most loops that an instruction is taken out of.
const LEVELS: usize = 3;

#[derive(Clone, Copy)]
struct Done {
    instruction: MachineInst,
    block: BlockId,
    /// What else its results depend on.
    context: [u32; 2],
    /// For a comparison: the name of its answer.
    number: u32,
}

pub(super) struct Numbering {
    /// A position in `done`, by a hash. This table is read all over, and so is kept small.
    latest: FxHashMap<u64, u32>,
    done: Vec<Done>,
    /// The name of what SCC holds.
    flag: u32,
    last_number: u32,
    /// By a loop's header.
    hoisted: Vec<[u8; 2]>,
}

impl Numbering {
    pub fn new(function: &MachineFunction) -> Self {
        let count = function.registers().len() / 2;
        Self {
            latest: FxHashMap::with_capacity_and_hasher(count, Default::default()),
            done: Vec::with_capacity(count),
            flag: 0,
            last_number: 0,
            hoisted: vec![[0; 2]; function.blocks().len()],
        }
    }

    fn get(&self, hash: u64) -> Option<Done> {
        self.latest.get(&hash).map(|&it| self.done[it as usize])
    }

    fn insert(&mut self, hash: u64, done: Done) {
        self.latest.insert(hash, self.done.len() as u32);
        self.done.push(done);
    }

    fn new_number(&mut self) -> u32 {
        self.last_number += 1;
        self.last_number
    }

    pub fn forget_flag(&mut self) {
        self.flag = self.new_number();
    }

    /// Forgets it if the instruction after the next is a branch.
    pub fn forget_flag_for(&mut self, reader: &Shape) {
        if reader.flags.contains(InstFlags::BRANCH) {
            self.forget_flag();
        }
    }
}

fn inputs<'f>(function: &'f MachineFunction, instruction: &MachineInst) -> &'f [Operand] {
    let operands = instruction.operands(function);
    &operands[operands.iter().take_while(|it| it.has_flags(RegFlags::DEF)).count()..]
}

fn hash(function: &MachineFunction, instruction: &MachineInst, context: [u32; 2]) -> u64 {
    let mut hasher = FxHasher::default();
    (instruction.opcode, context[0], context[1]).hash(&mut hasher);
    for operand in instruction.operands(function) {
        match *operand {
            // A copy and a tuple do not say which bank they are for.
            Operand::Register { register: Register::Virtual(result), flags, .. }
                if flags.contains(RegFlags::DEF) =>
            {
                function.class_of(result).hash(&mut hasher);
            }
            Operand::Register { register, part, .. } => {
                (register.to_raw() ^ u64::from(part.map_or(0, |it| it.0 + 1)) << 48)
                    .hash(&mut hasher);
            }
            Operand::Immediate(value) => value.hash(&mut hasher),
            Operand::Symbol(symbol) => symbol.hash(&mut hasher),
            _ => {}
        }
    }
    hasher.finish()
}

impl Optimizer<'_> {
    /// Places an instruction whose operands are final, unless its results are there already.
    pub(super) fn add(&mut self, instruction: MachineInst, shape: &Shape) {
        let operands = instruction.operands(self.function);
        let is_repeatable = |operand: &Operand| match *operand {
            Operand::Register { register: Register::Physical(it), flags, .. } => {
                !flags.contains(RegFlags::DEF) && (is_exec(it) || self.is_stable(it))
            }
            _ => true,
        };
        if !shape.is_pure
            || instruction.flags.contains(NodeFlags::STRICT)
            || !operands.iter().all(is_repeatable)
        {
            return self.place(instruction);
        }
        if instruction.live_implicit_defs & shape.scc_bit == 0 {
            return self.once(instruction, |this| this.place(instruction));
        }
        if operands[0].has_flags(RegFlags::DEF) {
            return self.place(instruction);
        }
        let context = self.context(&instruction, shape);
        let (key, number) =
            (hash(self.function, &instruction, context), self.numbering.new_number());
        let new = Done { instruction, block: self.block, context, number };
        let number = self.equal(key, &new).map_or(number, |done| done.number);
        self.numbering.insert(key, Done { number, ..new });
        if self.numbering.flag != number {
            self.place(instruction);
            self.numbering.flag = number;
        }
    }

    fn context(&self, instruction: &MachineInst, shape: &Shape) -> [u32; 2] {
        let names_exec = || {
            instruction.operands(self.function).iter().any(|it| it.physical().is_some_and(is_exec))
        };
        let is_local = shape.sees_lanes || shape.reads_mode && self.changes_mode || names_exec();
        [
            if is_local { self.epoch } else { 0 },
            if shape.reads_scc { self.numbering.flag } else { 0 },
        ]
    }

    fn equal(&self, key: u64, new: &Done) -> Option<Done> {
        let function = &*self.function;
        let class = |it: &Done| {
            Some(function.class_of(it.instruction.operands(function).first()?.virtual_def()?))
        };
        self.numbering.get(key).filter(|old| {
            old.instruction.opcode == new.instruction.opcode
                && old.context == new.context
                && class(old) == class(new)
                && inputs(function, &old.instruction) == inputs(function, &new.instruction)
        })
    }

    /// Has `make` place the code that `key` stands for, in the best block, unless that has been done.
    pub(super) fn once(&mut self, key: MachineInst, make: impl FnOnce(&mut Self)) {
        let context = self.context(&key, shape(key.opcode));
        let hash = hash(self.function, &key, context);
        let mut new = Done { instruction: key, block: self.target, context, number: 0 };
        if let Some(old) =
            self.equal(hash, &new).filter(|it| self.flow.dominates(it.block, self.target))
        {
            let [old, new] = [old.instruction, key].map(|it| it.operands(self.function));
            for (old, new) in
                old.iter().zip(new).map_while(|it| it.0.virtual_def().zip(it.1.virtual_def()))
            {
                self.values[new.index()].alias = self.values[old.index()].alias;
            }
            return;
        }
        if context == [0; 2] {
            new.block = self.hoisted(&key);
        }
        let target = std::mem::replace(&mut self.target, new.block);
        make(self);
        self.target = target;
        self.numbering.insert(hash, new);
    }

    /// The block for an instruction that depends on nothing but its operands.
    fn hoisted(&mut self, instruction: &MachineInst) -> BlockId {
        let (flow, mut block) = (self.flow, self.target);
        for header in flow.loops_around(self.target).take(LEVELS) {
            let (function, before) = (&*self.function, flow.immediate_dominator(header));
            let mut inputs = inputs(function, instruction).iter().filter_map(|it| it.as_virtual());
            let Some(result) =
                instruction.operands(function).first().and_then(|it| it.virtual_def())
            else {
                break;
            };
            let bank = usize::from(Bank::of(function, result) != Bank::Scalar);
            let filled = self.numbering.hoisted[header.index()][bank]
                + dwords(function.class_of(result)) as u8;
            if inputs.any(|it| flow.is_in_loop(self.values[it.index()].block, header))
                || filled > HOISTED[bank]
                || flow.loops_around(before).next().is_some_and(|it| !flow.is_in_loop(header, it))
            {
                break;
            }
            self.numbering.hoisted[header.index()][bank] = filled;
            block = before;
        }
        block
    }
}
