//! Makes one instruction of two accesses to the LDS from one address. The function is in SSA form.
//!
//! A load moves up to its partner, and a store down. Neither passes what may touch the same memory.

use super::pieces::usual_class;
use super::shape::shape;
use crate::gcn::code::{FunctionExt, OperandExt, Operands, dword};
use crate::gcn::registers::Bank;
use crate::gcn::{Role, traits};
use isel_runtime::{InstFlags, InstId, MachineFunction, MachineInst, Operand};
use smallvec::SmallVec;

/// How many earlier accesses wait for a partner.
const CANDIDATES: usize = 16;

#[derive(Clone, Copy)]
struct Access {
    position: usize,
    opcode: InstId,
    address: Operand,
    /// What it writes or stores.
    data: Operand,
    offset: i64,
}

impl Access {
    fn of(function: &MachineFunction, instruction: &MachineInst, position: usize) -> Option<Self> {
        let is_simple = instruction
            .memory(function)
            .is_some_and(|it| it.is_simple() && it.align() >= it.ty.bytes());
        match *instruction.operands(function) {
            [first, second, Operand::Immediate(offset), _] if is_simple => {
                let is_load = first.virtual_def().is_some();
                let (address, data) = if is_load { (second, first) } else { (first, second) };
                Some(Self { position, opcode: instruction.opcode, address, data, offset })
            }
            _ => None,
        }
    }

    fn bytes(&self) -> i64 {
        shape(self.opcode).number()
    }

    /// The opcode and the two offsets for both accesses.
    fn with(&self, other: &Self) -> Option<(InstId, [i64; 2])> {
        let offsets = [self.offset, other.offset];
        (self.opcode == other.opcode && self.address == other.address && offsets[0] != offsets[1])
            .then_some(())?;
        let units = [self.bytes(), 64 * self.bytes()].into_iter().zip(shape(self.opcode).with());
        let mut fitting =
            units.filter(|(unit, _)| offsets.iter().all(|it| it % unit == 0 && it / unit < 256));
        fitting.next().map(|(unit, &opcode)| (opcode, offsets.map(|it| it / unit)))
    }

    fn is_apart_from(&self, other: &Self) -> bool {
        self.address == other.address
            && (self.offset + self.bytes() <= other.offset
                || other.offset + other.bytes() <= self.offset)
    }
}

pub(super) fn run(function: &mut MachineFunction) {
    for block in function.block_ids() {
        let code = &function.visit(block).instructions;
        if code.iter().filter(|it| shape(it.opcode).role == Role::PairedAccess).nth(1).is_none() {
            continue;
        }
        let mut partners = partners(function, code).into_iter();
        function.switch_to(block);
        for instruction in function.take_instructions(block) {
            match partners.next().flatten() {
                None => function.push(instruction),
                Some(None) => {}
                Some(Some(both)) => emit(function, &instruction, both),
            }
        }
    }
}

/// For each instruction that has a partner: both accesses, if it is the one that stays.
fn partners(function: &MachineFunction, code: &[MachineInst]) -> Vec<Option<Option<[Access; 2]>>> {
    let (mut partners, mut waiting) =
        (vec![None; code.len()], SmallVec::<[Access; CANDIDATES]>::new());
    for (position, instruction) in code.iter().enumerate() {
        let shape = shape(instruction.opcode);
        let stores = shape.flags.contains(InstFlags::MAY_STORE);
        let access = (shape.role == Role::PairedAccess)
            .then(|| Access::of(function, instruction, position))
            .flatten();
        let Some(access) = access else {
            let is_simple = instruction.memory(function).is_some_and(|it| it.is_simple());
            let is_elsewhere = is_simple && !shape.has(traits::LDS | traits::FLAT);
            let names_register =
                instruction.operands(function).iter().any(|it| it.physical().is_some());
            if !is_elsewhere && (!shape.is_pure || names_register) {
                waiting.retain(|it| is_simple && !stores && it.data.virtual_def().is_some());
            }
            continue;
        };
        waiting.retain(|it| {
            if it.data.virtual_def().is_some() { !stores } else { it.is_apart_from(&access) }
        });
        // Neighbours in memory are mostly needed together.
        let fitting = waiting.iter().enumerate().filter(|it| it.1.with(&access).is_some());
        match fitting.min_by_key(|it| (it.1.offset - access.offset).abs()).map(|it| it.0) {
            Some(index) => {
                let first = waiting.remove(index);
                let (stays, goes) =
                    if stores { (position, first.position) } else { (first.position, position) };
                (partners[stays], partners[goes]) = (Some(Some([first, access])), Some(None));
            }
            None => {
                waiting.drain(..usize::from(waiting.len() == CANDIDATES));
                waiting.push(access);
            }
        }
    }
    partners
}

fn emit(function: &mut MachineFunction, old: &MachineInst, mut both: [Access; 2]) {
    both.sort_by_key(|it| it.offset);
    let (opcode, offsets) = both[0].with(&both[1]).expect("they are partners");
    let dwords = both[0].bytes() as u32 / 4;
    let loaded = both[0]
        .data
        .virtual_def()
        .map(|_| function.new_register(usual_class(Bank::Vector, 2 * dwords)));
    let mut operands: Operands =
        loaded.map(Operand::def).into_iter().chain([both[0].address]).collect();
    operands.extend(both.iter().map(|it| it.data).filter(|_| loaded.is_none()));
    operands.extend(offsets.into_iter().chain([0]).map(Operand::Immediate));
    function.set_place(old.place);
    let mut new = function.new_instruction(opcode, &operands);
    let mut memory = *old.memory(function).expect("an access says what it touches");
    memory.pointer = None;
    new.set_memory(function, memory);
    function.push(new);
    for (first, result) in
        [0, dwords].into_iter().zip(both.iter().filter_map(|it| it.data.virtual_def()))
    {
        let mut parts =
            (first..first + dwords).filter_map(|at| Some(Operand::part_of(loaded?, dword(at))));
        match dwords {
            1 => function
                .emit(InstId::COPY, &[Operand::def(result), parts.next().expect("there is one")]),
            _ => function.join(result, parts),
        }
    }
}
