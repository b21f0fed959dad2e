//! Gives spilled values their places, and saves what a caller counts on. The function has its registers.
//!
//! An SGPR is spilled to a lane of a spare VGPR, or to a lane's frame once those are full. A VGPR is spilled to
//! an accumulation register that is left over, or else to the frame. The stack grows upward. From its base, a frame
//! has the arguments on the stack, the objects, the spilled registers and the saved ones (AMDGPUUsage, "Non-Kernel
//! Functions").

mod spills;

use super::finish::far_branches::jump_registers;
use super::lower::RETURN_ADDRESS;
use super::pieces::RegisterSet;
use super::shape::shape;
use super::{Result, whole_wave};
use crate::gcn::code::{FunctionExt, OperandExt};
use crate::gcn::facts::Facts;
use crate::gcn::registers::Bank;
use crate::gcn::{Generation, Inst, MaskSet, Subtarget, reg};
use isel_machine::{Backend, Error};
use isel_runtime::{BlockId, InstFlags, MachineFunction, Operand, PhysReg, RegFlags};
use spills::Window;

pub(super) const STACK_ALIGN: u32 = 16;
pub(super) const STACK_POINTER: PhysReg = reg::SGPR32;
const FRAME_POINTER: PhysReg = reg::SGPR33;
/// About so many SGPRs are reserved, or lost between tuples.
const LOST_SGPRS: u32 = 18;
/// The lanes whose frames can hold SGPRs.
const ROW_LANES: u32 = 32;
/// A callee preserves the accumulation registers from this one on.
const FIRST_PRESERVED_AGPR: u16 = 32;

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
    /// Only if those are too few.
    window: Option<Window>,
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
        let end = bytes + 4 * lanes.div_ceil(ROW_LANES);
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
    let (found, mut window) = (lane_vgprs.len() as u32, None);
    if found < count {
        if found <= first_spilled.div_ceil(masks.lanes) {
            return Err(Error::new("there are too few VGPRs for the SGPRs that are spilled"));
        }
        let size = 4 * (first_spilled + lanes - (found - 1) * masks.lanes).div_ceil(ROW_LANES);
        window = Some(Window::new(lane_vgprs[found as usize - 1], take(&mut bytes, size)));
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
    lane_vgprs.pop_if(|_| window.is_some());
    let mut frame = Frame {
        function,
        masks,
        base,
        max_offset,
        offset_register,
        has_even_tuples,
        places,
        lane_vgprs,
        window,
        saved,
        kept,
        bytes,
    };
    if has_spills {
        frame.expand_spills();
    }
    for block in frame.function.block_ids() {
        if !frame.function.block(block).successors().is_empty() {
            continue;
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
