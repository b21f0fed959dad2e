//! Moves a register to its place and back.
//!
//! The SGPRs for which no VGPR has a lane left are in *rows*. A row is a dword in each of 32 lanes' frames, and
//! passes through one VGPR.

use super::{Frame, Place, ROW_LANES};
use crate::gcn::code::{FunctionExt, OperandExt, Operands};
use crate::gcn::native::pieces::physical_dwords;
use crate::gcn::registers::Bank;
use crate::gcn::{FRAME_ACCESSES, Inst, reg, space};
use isel_runtime::{Constraint, MemFlags, MemOperand, Operand, PhysReg, ValueType};

/// The most dwords of one access.
const ACCESS_DWORDS: u8 = FRAME_ACCESSES.len() as u8 / 2;

/// The VGPR that rows pass through.
pub(super) struct Window {
    holder: PhysReg,
    /// The offset of the first row. A row goes by its offset.
    first_row: u32,
    /// The row that it has all lanes of.
    loaded: Option<u32>,
    unstored: Option<Unstored>,
}

/// The lanes of one row that spills in a run have written, and that go to memory together.
#[derive(Clone, Copy)]
struct Unstored {
    row: u32,
    lanes: u32,
    /// The last SGPR, and its lane.
    last: (PhysReg, u32),
}

impl Window {
    pub fn new(holder: PhysReg, first_row: u32) -> Self {
        Self { holder, first_row, loaded: None, unstored: None }
    }
}

impl Frame<'_> {
    pub(super) fn expand_spills(&mut self) {
        // For each block: the row that is loaded at its end.
        let mut loaded = Vec::new();
        if self.window.is_some() {
            self.function.find_predecessors();
        }
        for block in self.function.block_ids() {
            if let Some(window) = &mut self.window {
                window.loaded = match self.function.block(block).predecessors() {
                    [only] => loaded.get(only.index()).copied().flatten(),
                    _ => None,
                };
            }
            self.function.switch_to(block);
            for instruction in self.function.take_instructions(block) {
                if let &[value, Operand::FrameIndex(slot), _] = instruction.operands(self.function)
                {
                    self.function.set_place(instruction.place);
                    let register = value.physical().expect("it has a register");
                    self.in_slot(instruction.opcode == Inst::SPILL.id(), register, slot);
                } else {
                    self.store_row();
                    self.function.push(instruction);
                }
            }
            self.store_row();
            loaded.extend(self.window.as_ref().map(|it| it.loaded));
        }
    }

    fn in_slot(&mut self, stores: bool, register: PhysReg, slot: i32) {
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

    pub(super) fn in_agprs(&mut self, stores: bool, register: PhysReg, holder: PhysReg) {
        let (to, from) = if stores { (holder, register) } else { (register, holder) };
        self.function.emit_copy(to, from);
    }

    pub(super) fn in_lane(&mut self, stores: bool, register: PhysReg, lane: u32) {
        let width = self.masks.lanes;
        // A reload may overwrite the SGPR that the store of a row borrows.
        if !stores {
            self.store_row();
        }
        if let Some(&holder) = self.lane_vgprs.get((lane / width) as usize) {
            return self.in_vgpr(stores, register, holder, lane % width);
        }
        let number = lane - width * self.lane_vgprs.len() as u32;
        let Window { holder, first_row, loaded, unstored } = *self.window();
        let (row, lane) = (first_row + 4 * (number / ROW_LANES), number % ROW_LANES);
        if stores {
            let earlier = unstored.filter(|it| it.row == row).map_or(0, |it| it.lanes);
            if earlier == 0 {
                self.store_row();
            }
            let window = self.window();
            window.loaded = loaded.filter(|&it| it == row);
            window.unstored =
                Some(Unstored { row, lanes: earlier | 1 << lane, last: (register, lane) });
        } else if self.window().loaded.replace(row) != Some(row) {
            self.in_row(false, row, u32::MAX, register);
        }
        self.in_vgpr(stores, register, holder, lane);
    }

    fn window(&mut self) -> &mut Window {
        self.window.as_mut().expect("each lane has a place")
    }

    fn store_row(&mut self) {
        let Some(Window { holder, unstored, .. }) = &mut self.window else { return };
        if let (holder, Some(Unstored { row, lanes, last })) = (*holder, unstored.take()) {
            self.in_row(true, row, lanes, last.0);
            self.in_vgpr(false, last.0, holder, last.1);
        }
    }

    /// Stores or loads some lanes of a row. `borrowed` keeps the low half of EXEC. Higher lanes move only noise.
    fn in_row(&mut self, stores: bool, row: u32, lanes: u32, borrowed: PhysReg) {
        let holder = self.window().holder;
        self.function.emit_copy(borrowed, reg::EXEC_LO);
        let only = [Operand::def(reg::EXEC_LO), Operand::Immediate((lanes as i32).into())];
        self.function.emit(Inst::S_MOV_B32, &only);
        self.in_memory(stores, holder, (self.base, row), self.offset_register);
        self.function.emit_copy(reg::EXEC_LO, borrowed);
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
    pub(super) fn in_memory(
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
}
