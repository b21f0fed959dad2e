//! Makes one instruction of two accesses to the LDS from one address. The function is in SSA form.
//!
//! A load moves up to its partner, and a store down. Neither passes what may touch the same memory.
//!
//! A pair's offsets are short. Pairs that lie further on share a sum of the address and the start of their window.

use super::pieces::usual_class;
use super::shape::shape;
use crate::gcn::code::{FunctionExt, OperandExt, Operands, dword};
use crate::gcn::registers::Bank;
use crate::gcn::{Role, traits};
use isel_runtime::{InstFlags, InstId, MachineFunction, MachineInst, MemFlags, MemObject, Operand};
use smallvec::SmallVec;

/// How many earlier accesses wait for a partner.
const CANDIDATES: usize = 16;
/// The values of each offset of a pair.
const OFFSETS: i64 = 256;

/// An address, what has been added to it, and the sum.
type Window = (Operand, i64, Operand);

#[derive(Clone, Copy)]
struct Access {
    position: usize,
    opcode: InstId,
    address: Operand,
    /// What it writes or stores.
    data: Operand,
    offset: i64,
    flags: MemFlags,
}

impl Access {
    fn of(function: &MachineFunction, instruction: &MachineInst, position: usize) -> Option<Self> {
        let memory = instruction.memory(function)?;
        let is_simple = memory.is_simple() && memory.align() >= memory.ty.bytes();
        match *instruction.operands(function) {
            [first, second, Operand::Immediate(offset), _] if is_simple => {
                let is_load = first.virtual_def().is_some();
                let (address, data) = if is_load { (second, first) } else { (first, second) };
                Some(Self {
                    position,
                    opcode: instruction.opcode,
                    address,
                    data,
                    offset,
                    flags: memory.flags,
                })
            }
            _ => None,
        }
    }

    fn bytes(&self) -> i64 {
        shape(self.opcode).number()
    }

    /// The opcode for both accesses, what their address must grow by, and the two offsets.
    fn with(&self, other: &Self) -> Option<(InstId, i64, [i64; 2])> {
        let offsets = [self.offset, other.offset];
        (self.opcode == other.opcode && self.address == other.address && offsets[0] != offsets[1])
            .then_some(())?;
        let (bytes, opcodes) = (self.bytes(), shape(self.opcode).with());
        let window = offsets[0].min(offsets[1]) & -(OFFSETS * bytes);
        let ways =
            [(opcodes[0], 0, bytes), (opcodes[1], 0, 64 * bytes), (opcodes[0], window, bytes)];
        ways.into_iter().find_map(|(opcode, start, unit)| {
            let fits = offsets.iter().all(|it| it % unit == 0 && (it - start) / unit < OFFSETS);
            fits.then(|| (opcode, start, offsets.map(|it| (it - start) / unit)))
        })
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
        let mut windows = SmallVec::new();
        function.switch_to(block);
        for instruction in function.take_instructions(block) {
            match partners.next().flatten() {
                None => {
                    // A sum holds only in the lanes that were active.
                    if instruction.memory(function).is_none() && !is_plain(function, &instruction) {
                        windows.clear();
                    }
                    function.push(instruction)
                }
                Some(None) => {}
                Some(Some(both)) => emit(function, &instruction, both, &mut windows),
            }
        }
    }
}

fn is_plain(function: &MachineFunction, instruction: &MachineInst) -> bool {
    let names_register = instruction.operands(function).iter().any(|it| it.physical().is_some());
    shape(instruction.opcode).is_pure && !names_register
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
            if !is_elsewhere && !is_plain(function, instruction) {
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

/// An access's address plus `start`.
fn moved_address(
    function: &mut MachineFunction,
    access: &Access,
    start: i64,
    windows: &mut SmallVec<[Window; CANDIDATES]>,
) -> Operand {
    if start == 0 {
        return access.address;
    }
    if let Some(known) = windows.iter().find(|it| (it.0, it.1) == (access.address, start)) {
        return known.2;
    }
    let inputs = [access.address, Operand::Immediate(start), Operand::Immediate(0)];
    let sum =
        function.compute(shape(access.opcode).with()[2], usual_class(Bank::Vector, 1), &inputs);
    windows.drain(..usize::from(windows.len() == CANDIDATES));
    windows.push((access.address, start, Operand::input(sum)));
    Operand::input(sum)
}

fn emit(
    function: &mut MachineFunction,
    old: &MachineInst,
    mut both: [Access; 2],
    windows: &mut SmallVec<[Window; CANDIDATES]>,
) {
    both.sort_by_key(|it| it.offset);
    let (opcode, start, offsets) = both[0].with(&both[1]).expect("they are partners");
    function.set_place(old.place);
    let address = moved_address(function, &both[0], start, windows);
    let dwords = both[0].bytes() as u32 / 4;
    let loaded = both[0]
        .data
        .virtual_def()
        .map(|_| function.new_register(usual_class(Bank::Vector, 2 * dwords)));
    let mut operands: Operands = loaded.map(Operand::def).into_iter().chain([address]).collect();
    operands.extend(both.iter().map(|it| it.data).filter(|_| loaded.is_none()));
    operands.extend(offsets.into_iter().chain([0]).map(Operand::Immediate));
    let mut new = function.new_instruction(opcode, &operands);
    let mut memory = *old.memory(function).expect("an access says what it touches");
    // What holds for one access alone does not hold for the pair.
    (memory.pointer, memory.object) = (None, MemObject::Unknown);
    memory.flags = both[0].flags & both[1].flags;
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
