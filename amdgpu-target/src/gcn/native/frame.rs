//! Gives spilled values their places, and saves what a caller counts on. The function has its registers.
//!
//! An SGPR is spilled to a lane of a spare VGPR, or to a lane's frame once those are full. A VGPR is spilled to
//! an accumulation register that is left over, or else to the frame. The stack grows upward. From its base, a frame
//! has the arguments on the stack, the objects, the spilled registers and the saved ones (AMDGPUUsage, "Non-Kernel
//! Functions").

use super::finish::far_branches::jump_registers;
use super::lower::RETURN_ADDRESS;
use super::pieces::{RegisterSet, physical_dwords};
use super::shape::shape;
use super::{Result, whole_wave};
use crate::gcn::code::{FunctionExt, OperandExt, Operands};
use crate::gcn::facts::Facts;
use crate::gcn::registers::Bank;
use crate::gcn::{FRAME_ACCESSES, Generation, Inst, MaskSet, Subtarget, reg, space};
use isel_machine::{Backend, Error};
use isel_runtime::{
    BlockId, Constraint, InstFlags, MachineFunction, MemFlags, MemOperand, Operand, PhysReg,
    RegFlags, ValueType,
};

pub(super) const STACK_ALIGN: u32 = 16;
pub(super) const STACK_POINTER: PhysReg = reg::SGPR32;
const FRAME_POINTER: PhysReg = reg::SGPR33;
/// About so many SGPRs are reserved, or lost between tuples.
const LOST_SGPRS: u32 = 18;
/// The lanes whose frames can hold SGPRs.
const LOW_LANES: u32 = 32;
/// A callee preserves the accumulation registers from this one on.
const FIRST_PRESERVED_AGPR: u16 = 32;
/// The most dwords of one access.
const ACCESS_DWORDS: u8 = FRAME_ACCESSES.len() as u8 / 2;

/// Holds the address of a spilled value that an instruction's offset does not reach.
pub(super) fn offset_register(subtarget: &Subtarget) -> PhysReg {
    subtarget.last_sgprs(1, 1)
}

/// The accumulation registers that a function need not save, and that its calls leave alone.
pub(super) fn free_agprs(function: &MachineFunction) -> std::ops::Range<u16> {
    let Facts { plan, abi, .. } = Facts::of(function);
    let end = match abi.convention.is_entry() {
        true => plan.max_agprs as u16,
        // The lanes that are off may have a caller's values in any of them.
        false if plan.has_whole_wave => 0,
        false => FIRST_PRESERVED_AGPR.min(plan.max_agprs as u16),
    };
    if function.frame.has_calls { FIRST_PRESERVED_AGPR..end } else { 0..end }
}

pub(super) fn max_offset(subtarget: &Subtarget) -> i64 {
    if subtarget.generation >= Generation::Gfx12 { (1 << 23) - 1 } else { (1 << 12) - 1 }
}

/// The register that points to the frame. A kernel's starts at 0.
pub(super) fn base_register(function: &MachineFunction, facts: &Facts) -> Option<PhysReg> {
    let moves_stack = function.frame.has_calls || function.frame.is_dynamic;
    (!facts.abi.convention.is_entry()).then_some(if moves_stack {
        FRAME_POINTER
    } else {
        STACK_POINTER
    })
}

/// The VGPRs whose lanes can hold SGPRs, the lowest first.
fn lane_vgprs(
    backend: &Backend<'_>,
    function: &MachineFunction,
) -> impl DoubleEndedIterator<Item = PhysReg> + use<> {
    let (plan, has_calls) = (&Facts::of(function).plan, function.frame.has_calls);
    let mut preserved = RegisterSet::default();
    backend.machine.conventions[super::convention::OF_CALLS]
        .callee_saved
        .iter()
        .filter(|_| has_calls)
        .for_each(|&it| preserved.insert(it));
    let has_whole_wave = plan.has_whole_wave;
    let numbers = (0..plan.max_vgprs as u16)
        .filter(move |it| !has_whole_wave || !whole_wave::VGPRS.contains(it));
    numbers.map(|it| reg::VGPR0.offset(it)).filter(move |&it| !has_calls || preserved.contains(it))
}

/// The VGPRs to keep from the allocator, in case it needs all others and SGPRs are spilled too.
pub(super) fn spare_vgprs(backend: &Backend<'_>, function: &MachineFunction) -> Vec<PhysReg> {
    let Facts { plan, subtarget, abi, .. } = Facts::of(function);
    let overwritten = if function.frame.has_calls { 64 } else { 0 };
    let free = plan.max_sgprs.saturating_sub(LOST_SGPRS + overwritten);
    let saved = if abi.convention.is_entry() { 0 } else { plan.scalar_pressure.min(76) };
    // Values of different sizes share no lanes.
    let lanes = 2 * plan.scalar_pressure.saturating_sub(free) + saved;
    let count = lanes.div_ceil(subtarget.masks().lanes).min(plan.max_vgprs / 4);
    let first = if abi.convention.is_entry() && !function.frame.has_calls { 1 } else { 32 };
    let high = lane_vgprs(backend, function).rev();
    let high = high.filter(|it| it.number() >= reg::VGPR0.offset(first).number());
    high.take(count as usize).collect()
}

/// Where a spilled value is.
#[derive(Clone, Copy)]
enum Place {
    /// The first of some lanes.
    Lanes(u32),
    Accumulators(PhysReg),
    Offset(u32),
}

struct Frame<'a> {
    function: &'a mut MachineFunction,
    masks: &'static MaskSet,
    base: Option<PhysReg>,
    max_offset: i64,
    offset_register: PhysReg,
    has_even_tuples: bool,
    /// For each slot.
    places: Vec<Option<Place>>,
    lane_vgprs: Vec<PhysReg>,
    /// If those are too few: the VGPR that other lanes pass through, and their offset.
    overflow: Option<(PhysReg, u32)>,
    /// The registers that the prologue saves, with their lanes or offsets: SGPRs, the active lanes of VGPRs,
    /// and all lanes of VGPRs.
    saved: [Vec<(PhysReg, u32)>; 3],
    /// The VGPRs that it saves in accumulation registers, with those.
    kept: Vec<(PhysReg, PhysReg)>,
    bytes: u32,
}

/// Takes `count` lanes or bytes, and gives the first.
fn take(total: &mut u32, count: u32) -> u32 {
    std::mem::replace(total, *total + count)
}

pub(super) fn run(backend: &Backend<'_>, function: &mut MachineFunction) -> Result<()> {
    let facts = Facts::of(function);
    let (base, is_entry, moves_stack) = (
        base_register(function, facts),
        facts.abi.convention.is_entry(),
        function.frame.has_calls || function.frame.is_dynamic,
    );
    let (masks, max_offset, has_whole_wave) =
        (facts.subtarget.masks(), max_offset(&facts.subtarget), facts.plan.has_whole_wave);
    let (may_jump_far, subtarget) = (facts.plan.may_jump_far, &facts.subtarget);
    let (offset_register, has_even_tuples) = (offset_register(subtarget), subtarget.is_cdna());
    if is_entry && !moves_stack && function.frame.objects.is_empty() {
        return Ok(());
    }
    let (mut named, mut written) = (RegisterSet::default(), RegisterSet::default());
    let (mut places, mut lanes, mut bytes) =
        (vec![None; function.frame.objects.len()], 0, facts.usage.frame_bytes);
    let mut agprs = free_agprs(function);
    if !agprs.is_empty() {
        let operands = function.instructions().flat_map(|it| it.operands(function));
        let named = operands.filter_map(|it| it.physical());
        let named = named.filter(|&it| Bank::of_physical(it) == Bank::Accumulator);
        let ends = named.map(|it| it.number() - reg::AGPR0.number() + u16::from(it.count()));
        agprs.start = ends.fold(agprs.start, u16::max);
    }
    let mut take_agprs = |count: u8| {
        (agprs.len() >= usize::from(count)).then(|| {
            agprs.start += u16::from(count);
            reg::AGPR0.offset(agprs.start - u16::from(count)).run(count)
        })
    };
    for operands in function.instructions().map(|it| it.operands(function)) {
        for (operand, register) in operands.iter().filter_map(|it| Some((it, it.physical()?))) {
            named.insert(register);
            if operand.has_flags(RegFlags::DEF) {
                written.insert(register);
            }
        }
        if let &[value, Operand::FrameIndex(slot), _] = operands {
            let size = function.frame.objects[slot as usize].size as u32;
            let register = value.physical().expect("it has a register");
            places[slot as usize].get_or_insert_with(|| match Bank::of_physical(register) {
                Bank::Scalar => Place::Lanes(take(&mut lanes, size / 4)),
                _ => take_agprs(register.count())
                    .map_or_else(|| Place::Offset(take(&mut bytes, size)), Place::Accumulators),
            });
        }
    }
    let (mut saved, has_spills): ([Vec<_>; 3], _) =
        (Default::default(), places.iter().any(Option::is_some));
    if !is_entry {
        let end = bytes + 4 * lanes.div_ceil(LOW_LANES);
        [
            (has_spills && i64::from(end) > max_offset, offset_register),
            (may_jump_far, jump_registers(subtarget)),
            (moves_stack, FRAME_POINTER),
        ]
        .into_iter()
        .filter(|it| it.0)
        .for_each(|it| written.insert(it.1));
    }
    let preserved =
        backend.machine.conventions[super::convention::OF_PROLOGUES].callee_saved.iter().copied();
    let (scalars, vectors): (Vec<_>, Vec<_>) = (preserved.filter(|_| !is_entry))
        .filter(|&it| written.contains(it) && it != STACK_POINTER && !it.overlaps(RETURN_ADDRESS))
        .partition(|&it| Bank::of_physical(it) == Bank::Scalar);
    // The saved SGPRs have the first lanes, since the way to the frame needs some of them.
    let first_spilled = scalars.len() as u32;
    saved[0].extend(scalars.into_iter().zip(0..));
    let count = (first_spilled + lanes).div_ceil(masks.lanes);
    let mut lane_vgprs: Vec<_> = lane_vgprs(backend, function)
        .filter(|&it| !named.contains(it))
        .take(count as usize)
        .collect();
    let (found, mut overflow) = (lane_vgprs.len() as u32, None);
    if found < count {
        if found <= first_spilled.div_ceil(masks.lanes) {
            return Err(Error::new("there are too few VGPRs for the SGPRs that are spilled"));
        }
        let size = 4 * (first_spilled + lanes - (found - 1) * masks.lanes).div_ceil(LOW_LANES);
        overflow = Some((lane_vgprs[found as usize - 1], take(&mut bytes, size)));
    }
    let kept: Vec<_> = vectors.iter().map_while(|&it| Some((it, take_agprs(1)?))).collect();
    saved[1].extend(vectors[kept.len()..].iter().map(|&it| (it, take(&mut bytes, 4))));
    let whole = whole_wave::VGPRS
        .map(|it| reg::VGPR0.offset(it))
        .filter(|&it| has_whole_wave && written.contains(it));
    saved[2].extend(
        whole
            .chain(lane_vgprs.iter().copied())
            .filter(|_| !is_entry)
            .map(|it| (it, take(&mut bytes, 4))),
    );
    let bytes = bytes.next_multiple_of(if moves_stack { STACK_ALIGN } else { 4 });
    Facts::of_mut(function).usage.frame_bytes = bytes;
    function.frame.objects.clear();
    lane_vgprs.pop_if(|_| overflow.is_some());
    let mut frame = Frame {
        function,
        masks,
        base,
        max_offset,
        offset_register,
        has_even_tuples,
        places,
        lane_vgprs,
        overflow,
        saved,
        kept,
        bytes,
    };
    for block in frame.function.block_ids() {
        if has_spills {
            frame.expand_spills(block);
        }
        let end = frame.function.first_terminator(block);
        let returns = |it: &isel_runtime::MachineInst| {
            it.opcode != Inst::S_ENDPGM.id() && shape(it.opcode).flags.contains(InstFlags::RETURN)
        };
        if let Some(&exit) =
            frame.function.block(block).instructions.get(end).filter(|it| returns(it))
        {
            frame.insert(block, end, exit.place, Frame::epilogue);
        }
    }
    frame.insert(BlockId(0), 0, 0, |frame| frame.prologue(moves_stack));
    Ok(())
}

impl Frame<'_> {
    fn insert(&mut self, block: BlockId, position: usize, place: u32, add: impl FnOnce(&mut Self)) {
        let rest = self.function.block_mut(block).instructions.split_off(position);
        self.function.switch_to(block);
        self.function.set_place(place);
        add(self);
        self.function.block_mut(block).instructions.extend(rest);
    }

    fn expand_spills(&mut self, block: BlockId) {
        self.function.switch_to(block);
        for instruction in self.function.take_instructions(block) {
            let &[value, Operand::FrameIndex(slot), _] = instruction.operands(self.function) else {
                self.function.push(instruction);
                continue;
            };
            self.function.set_place(instruction.place);
            let stores = instruction.opcode == Inst::SPILL.id();
            let register = value.physical().expect("it has a register");
            match self.places[slot as usize].expect("each slot has a place") {
                Place::Lanes(first) => (self.saved[0].len() as u32 + first..)
                    .zip(physical_dwords(register))
                    .for_each(|(lane, it)| self.in_lane(stores, it, lane)),
                Place::Accumulators(holder) => self.in_agprs(stores, register, holder),
                Place::Offset(offset) => {
                    self.in_memory(stores, register, (self.base, offset), self.offset_register)
                }
            }
        }
    }

    fn in_agprs(&mut self, stores: bool, register: PhysReg, holder: PhysReg) {
        let (to, from) = if stores { (holder, register) } else { (register, holder) };
        self.function.emit_copy(to, from);
    }

    fn in_lane(&mut self, stores: bool, register: PhysReg, lane: u32) {
        let width = self.masks.lanes;
        if let Some(&holder) = self.lane_vgprs.get((lane / width) as usize) {
            return self.in_vgpr(stores, register, holder, lane % width);
        }
        let (holder, first) = self.overflow.expect("each lane has a place");
        let number = lane - width * self.lane_vgprs.len() as u32;
        let (offset, lane) = (first + 4 * (number / LOW_LANES), number % LOW_LANES);
        // While the VGPR has its value, the SGPR keeps the low half of EXEC. Higher lanes move only noise.
        if stores {
            self.in_vgpr(true, register, holder, lane);
        }
        self.function.emit_copy(register, reg::EXEC_LO);
        let only = [Operand::def(reg::EXEC_LO), Operand::Immediate((1i32 << lane).into())];
        self.function.emit(Inst::S_MOV_B32, &only);
        self.in_memory(stores, holder, (self.base, offset), self.offset_register);
        self.function.emit_copy(reg::EXEC_LO, register);
        self.in_vgpr(false, register, holder, lane);
    }

    fn in_vgpr(&mut self, stores: bool, register: PhysReg, holder: PhysReg, lane: u32) {
        let lane = Operand::Immediate(lane.into());
        if stores {
            let old = Operand::input(holder).constrained(Constraint::Tied(0));
            self.function.emit(
                Inst::V_WRITELANE_B32,
                &[Operand::def(holder), Operand::input(register), lane, old],
            );
        } else {
            self.function.emit(
                Inst::V_READLANE_B32,
                &[Operand::def(register), Operand::input(holder), lane],
            );
        }
    }

    /// Stores or loads VGPRs or accumulation registers. It changes no flag, but may overwrite `spare`.
    fn in_memory(
        &mut self,
        stores: bool,
        registers: PhysReg,
        (mut base, offset): (Option<PhysReg>, u32),
        spare: PhysReg,
    ) {
        let (function, count, mut offset) =
            (&mut *self.function, registers.count(), i64::from(offset));
        if offset + 4 * i64::from(count - 1) > self.max_offset {
            let (sum, far, lowest_bit) =
                (Operand::def(spare), Operand::Immediate(offset), Operand::Immediate(0));
            match base {
                None => function.emit(Inst::S_MOV_B32, &[sum, far]),
                // The sum is even, so its lowest bit can keep the flag.
                Some(base) => {
                    function.emit(Inst::S_ADDC_U32, &[sum, Operand::input(base), far]);
                    function
                        .emit_setting(Inst::S_BITCMP1_B32, &[Operand::input(spare), lowest_bit]);
                    function.emit(
                        Inst::S_BITSET0_B32,
                        &[sum, lowest_bit, Operand::input(spare).constrained(Constraint::Tied(0))],
                    );
                }
            }
            (base, offset) = (Some(spare), 0);
        }
        let is_apart = Bank::of_physical(registers) == Bank::Accumulator;
        let rows = &FRAME_ACCESSES[if is_apart { ACCESS_DWORDS.into() } else { 0 }..];
        for first in (0..count).step_by(ACCESS_DWORDS.into()) {
            let dwords = (count - first).min(ACCESS_DWORDS);
            let (row, part) =
                (&rows[usize::from(dwords) - 1], registers.offset(first.into()).run(dwords));
            let (data, flags, opcodes) = match stores {
                true => (Operand::input(part), MemFlags::STORE, [row.fixed_store, row.store]),
                false => (Operand::def(part), MemFlags::LOAD, [row.fixed_load, row.load]),
            };
            let mut operands: Operands =
                [data].into_iter().chain(base.map(Operand::input)).collect();
            operands.extend([offset + 4 * i64::from(first), 0].map(Operand::Immediate));
            let mut access =
                function.new_instruction(opcodes[usize::from(base.is_some())], &operands);
            access.set_memory(
                function,
                MemOperand::new(ValueType::I32.with_lanes(dwords.into()), flags, space::PRIVATE, 4),
            );
            function.push(access);
        }
    }

    /// Saves or restores some of `saved`'s VGPRs, from the stack pointer on entry. M0 and VCC hold nothing then.
    fn each_vgpr(&mut self, stores: bool, in_all_lanes: bool) {
        let (masks, saved) = (self.masks, self.saved[1 + usize::from(in_all_lanes)].clone());
        let (switches, has_even_tuples) = (in_all_lanes && !saved.is_empty(), self.has_even_tuples);
        if !in_all_lanes {
            self.kept.clone().into_iter().for_each(|it| self.in_agprs(stores, it.0, it.1));
        }
        if switches {
            self.function.emit_setting(
                masks.save_or,
                &[Operand::def(masks.condition), Operand::Immediate(-1)],
            );
        }
        let runs = saved.chunk_by(|a, b| b.0 == a.0.offset(1) && b.1 == a.1 + 4);
        let is_odd = |it: PhysReg| has_even_tuples && (it.number() - reg::VGPR0.number()) % 2 == 1;
        let runs = runs.flat_map(|it| <[_; 2]>::from(it.split_at(is_odd(it[0].0).into())));
        for run in runs.filter(|it| !it.is_empty()) {
            self.in_memory(
                stores,
                run[0].0.run(run.len() as u8),
                (Some(STACK_POINTER), run[0].1),
                reg::M0,
            );
        }
        if switches {
            self.function
                .emit(masks.set, &[Operand::def(masks.active), Operand::input(masks.condition)]);
        }
    }

    fn prologue(&mut self, moves_stack: bool) {
        self.each_vgpr(true, true);
        self.each_vgpr(true, false);
        self.saved[0]
            .clone()
            .into_iter()
            .for_each(|(register, lane)| self.in_lane(true, register, lane));
        let (top, size) = (Operand::def(STACK_POINTER), Operand::Immediate(self.bytes.into()));
        match self.base {
            _ if !moves_stack => {}
            None => self.function.emit(Inst::S_MOV_B32, &[top, size]),
            Some(base) => {
                self.function.emit_copy(base, STACK_POINTER);
                self.function.emit(Inst::S_ADD_I32, &[top, Operand::input(STACK_POINTER), size]);
            }
        }
    }

    fn epilogue(&mut self) {
        if self.base == Some(FRAME_POINTER) {
            self.function.emit_copy(STACK_POINTER, FRAME_POINTER);
        }
        self.saved[0]
            .clone()
            .into_iter()
            .for_each(|(register, lane)| self.in_lane(false, register, lane));
        self.each_vgpr(false, false);
        self.each_vgpr(false, true);
    }
}
