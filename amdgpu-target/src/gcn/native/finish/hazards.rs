//! Separates the instructions that the hardware would get wrong together. The code has no pseudo instruction.
//!
//! | on | this | and then this | needs |
//! |---|---|---|---|
//! | all | `v_cmpx` | a permutation of lanes | a vector instruction between them |
//! | all | a product of matrices | one whose factor or index is its result | the same |
//! | all | `s_sethalt` or `s_setprio` | `s_getreg` | any instruction |
//! | all | `s_dcache_inv` | a scalar load, or the other way round | the same |
//! | gfx110x | a transcendental instruction | one that soon reads its result | a wait for VGPRs |
//! | gfx11, wave64 | writes of two VGPRs around one of EXEC | an instruction that soon reads both | the same |
//! | gfx11, wave64 | a read of an SGPR as a lane mask | a write of it | a wait after the write |
//!
//! The second to fourth are in RDNA 4, 7.12.1, 5.7.2 and 8.3. The others are known from LLVM and from Mesa's
//! `README-ISA.md`. gfx12 has [one more](super::sgpr_hazard). A call or a return leaves no hazard half done.

use super::flow::{self, State};
use super::sgpr_hazard::SgprHazard;
use super::{Outcome, describe, signal, signalled, slots};
use crate::gcn::facts::Facts;
use crate::gcn::native::flow_of;
use crate::gcn::{Features, Generation, Inst, Native, depctr, mask_reader, reg, traits};
use isel_machine::Backend;
use isel_runtime::{InstDesc, InstFlags, MachineFunction, MachineInst, Operand, RegFlags};
use smallvec::SmallVec;
use std::ops::Range;

/// A transcendental result is safe after more vector instructions than this, or after two of its own kind.
const TRANS_WINDOW: u8 = 5;
/// Of two writes around one of EXEC, the first may be so many vector instructions back, and the second so many.
const FORWARDING_WINDOWS: [u8; 2] = [8, 4];

/// A recent write of VGPRs by the vector unit.
#[derive(Clone, PartialEq)]
struct Write {
    slots: Range<usize>,
    /// The vector instructions since.
    age: u8,
    /// If it is a transcendental result that is not safe yet: those of its kind since.
    trans_age: Option<u8>,
    /// Whether the scalar unit has written EXEC since.
    is_before_exec: bool,
}

/// What may have happened lately.
#[derive(Clone, Default, PartialEq)]
struct Recent {
    writes: SmallVec<[Write; 4]>,
    /// The results of products of matrices that no vector instruction has followed.
    products: SmallVec<[Range<usize>; 1]>,
    compared_into_exec: bool,
    changed_status: bool,
    /// Whether the last instruction was `s_dcache_inv`, and whether it was any of scalar memory.
    invalidated: bool,
    read_scalars: bool,
    /// The SGPRs that were read as lane masks since the vector unit last read another. To ACO and to LLVM 19,
    /// that ends the hazard.
    masks: u128,
    /// Those that have not been written since, which ends it to LLVM 22.
    unwritten_masks: u128,
    sgprs: SgprHazard,
}

fn add_all<T: Clone + PartialEq, A: smallvec::Array<Item = T>>(to: &mut SmallVec<A>, more: &[T]) {
    for item in more {
        if !to.contains(item) {
            to.push(item.clone());
        }
    }
}

impl State for Recent {
    fn join(&mut self, other: &Self) -> bool {
        let old = self.clone();
        add_all(&mut self.writes, &other.writes);
        add_all(&mut self.products, &other.products);
        self.compared_into_exec |= other.compared_into_exec;
        self.changed_status |= other.changed_status;
        self.invalidated |= other.invalidated;
        self.read_scalars |= other.read_scalars;
        self.masks |= other.masks;
        self.unwritten_masks |= other.unwritten_masks;
        self.sgprs.join(&other.sgprs);
        *self != old
    }
}

#[derive(Clone, Copy)]
struct Hazards {
    is_wave32: bool,
    of_trans: bool,
    of_wave64: bool,
    of_sgprs: bool,
}

pub(in crate::gcn::native) fn run(
    _: &mut Native,
    _: &mut Backend<'_>,
    function: &mut MachineFunction,
) -> Outcome {
    let subtarget = &Facts::of(function).subtarget;
    let (is_wave32, is_gfx12) =
        (subtarget.has(Features::WAVE32), subtarget.generation >= Generation::Gfx12);
    let of_trans = subtarget.has(Features::TRANS_USE_HAZARD);
    let hazards =
        Hazards { is_wave32, of_trans, of_wave64: !is_wave32 && !is_gfx12, of_sgprs: is_gfx12 };
    let mut at_entry = Recent::default();
    if !subtarget.is_entry {
        hazards.meet_other_code(&mut at_entry);
    }
    let flow = flow_of(function);
    flow::rewrite(function, &flow, at_entry, |function, _, old, recent, out| {
        old.iter().for_each(|instruction| hazards.add(function, instruction, recent, out));
    });
    Ok(())
}

fn inputs<'f>(
    function: &'f MachineFunction,
    instruction: &MachineInst,
    desc: &InstDesc<'_>,
) -> &'f [Operand] {
    // An indexed move has its whole tuple among the last.
    &instruction.operands(function)[desc.results.into()..]
}

impl Hazards {
    fn meet_other_code(self, recent: &mut Recent) {
        recent.masks = if self.of_wave64 { u128::MAX } else { 0 };
        recent.unwritten_masks = recent.masks;
        recent.products.push(slots::VGPR0..slots::AGPR0);
        recent.sgprs.meet_other_code();
    }

    #[inline]
    fn add(
        self,
        function: &mut MachineFunction,
        instruction: &MachineInst,
        recent: &mut Recent,
        out: &mut Vec<MachineInst>,
    ) {
        let desc = describe(instruction);
        let kind = desc.target_flags;
        function.set_place(instruction.place);
        if instruction.opcode == Inst::S_WAITCNT_DEPCTR.id() {
            recent.wait(!signalled(function, instruction) as u16);
        }
        let (invalidates, reads_scalars) =
            (instruction.opcode == Inst::S_DCACHE_INV.id(), kind & traits::SMEM != 0);
        if std::mem::take(&mut recent.changed_status)
            && instruction.opcode == Inst::S_GETREG_B32.id()
            || recent.invalidated && reads_scalars
            || recent.read_scalars && invalidates
        {
            out.push(signal(function, Inst::S_NOP, 0));
        }
        (recent.invalidated, recent.read_scalars) = (invalidates, reads_scalars);
        let is_transfer = desc.flags.intersects(InstFlags::CALL | InstFlags::RETURN)
            && instruction.opcode != Inst::S_ENDPGM.id();
        if let Some(filler) = recent.filler(function, instruction, &desc, is_transfer) {
            self.add(function, &filler, recent, out);
        }
        let mut fields = 0;
        if !recent.writes.is_empty() {
            // Other code knows nothing of these writes.
            let is_unsafe = is_transfer
                || kind & traits::VALU != 0
                    && recent.is_read_early(inputs(function, instruction, &desc));
            fields |= if is_unsafe { depctr::VA_VDST } else { 0 };
        }
        if self.of_sgprs {
            fields |= recent.sgprs.read(function, instruction, &desc, self.is_wave32, is_transfer);
        }
        recent.add_wait(function, fields, out);
        out.push(*instruction);

        if self.of_sgprs {
            recent.sgprs.write(function, instruction, &desc, self.is_wave32);
        }
        if kind & traits::VALU != 0 {
            self.note_vector(function, instruction, &desc, recent);
        } else if kind & (traits::VMEM | traits::LDS) != 0 {
            // These wait for the vector unit's writes.
            recent.writes.clear();
        }
        if self.of_wave64 && kind & (traits::SALU | traits::VALU) != 0 && !is_transfer {
            let fields = recent.note_masks(function, instruction, &desc);
            recent.add_wait(function, fields, out);
        }
        recent.changed_status =
            [Inst::S_SETHALT.id(), Inst::S_SETPRIO.id()].contains(&instruction.opcode);
        if desc.flags.contains(InstFlags::CALL) {
            self.meet_other_code(recent);
        }
    }

    #[inline]
    fn note_vector(
        self,
        function: &MachineFunction,
        instruction: &MachineInst,
        desc: &InstDesc<'_>,
        recent: &mut Recent,
    ) {
        let is_trans = self.of_trans && desc.target_flags & traits::TRANS != 0;
        recent.writes.retain(|it| {
            it.age += 1;
            let trans_age = it.trans_age.map(|age| age + u8::from(is_trans));
            it.trans_age = trans_age.filter(|&age| age < 2 && it.age <= TRANS_WINDOW);
            it.trans_age.is_some() || self.of_wave64 && it.age <= FORWARDING_WINDOWS[0]
        });
        let operands = instruction.operands(function);
        if is_trans || self.of_wave64 {
            let written = operands.iter().filter(|it| it.has_flags(RegFlags::DEF));
            for slots in
                written.map(|&it| slots::of_operand(it)).filter(|it| it.start >= slots::VGPR0)
            {
                let trans_age = is_trans.then_some(0);
                recent.writes.push(Write { slots, age: 0, trans_age, is_before_exec: false });
            }
        }
        recent.products.clear();
        if desc.target_flags & traits::WMMA != 0 {
            recent.products.push(slots::of_operand(operands[0]));
        }
        // The hardware drops a `v_nop` too early for it to help here.
        if instruction.opcode != Inst::V_NOP_e32.id() {
            let is_exec = |&it: &Operand| slots::of_operand(it).contains(&slots::EXEC);
            recent.compared_into_exec = desc.implicit_defs.contains(&reg::EXEC)
                || operands[..desc.results.into()].iter().any(is_exec);
        }
    }
}

impl Recent {
    fn wait(&mut self, fields: u16) {
        if fields & depctr::VA_VDST == depctr::VA_VDST {
            self.writes.clear();
        }
        self.sgprs.wait(fields);
    }

    #[inline]
    fn add_wait(
        &mut self,
        function: &mut MachineFunction,
        fields: u16,
        out: &mut Vec<MachineInst>,
    ) {
        if fields != 0 {
            out.push(signal(function, Inst::S_WAITCNT_DEPCTR, (!fields).into()));
            self.wait(fields);
        }
    }

    /// The vector instruction that must come before this one.
    #[inline]
    fn filler(
        &self,
        function: &mut MachineFunction,
        instruction: &MachineInst,
        desc: &InstDesc<'_>,
        is_transfer: bool,
    ) -> Option<MachineInst> {
        // What other code has left is for other code to mind.
        if is_transfer && self.products.iter().any(|it| it.len() < slots::AGPR0 - slots::VGPR0) {
            return Some(function.new_instruction(Inst::V_NOP_e32, &[]));
        }
        if desc.target_flags & (traits::PERMLANE | traits::WMMA) == 0 {
            return None;
        }
        let named = |name| Some(instruction.operands(function)[desc.operand_named(name)?]);
        if desc.target_flags & traits::PERMLANE != 0 {
            let Operand::Register { register, .. } =
                named("src0").filter(|_| self.compared_into_exec)?
            else {
                return None;
            };
            let operands = [Operand::def(register), Operand::input(register)];
            return Some(function.new_instruction(Inst::V_MOV_B32_e32, &operands));
        }
        let is_fresh =
            |it| self.products.iter().any(|result| slots::overlap(result, &slots::of_operand(it)));
        let is_early = ["src0", "src1", "index"].into_iter().filter_map(named).any(is_fresh);
        is_early.then(|| function.new_instruction(Inst::V_NOP_e32, &[]))
    }

    fn is_read_early(&self, inputs: &[Operand]) -> bool {
        let is_read = |write: &&Write| {
            inputs.iter().any(|&it| slots::overlap(&write.slots, &slots::of_operand(it)))
        };
        let read: SmallVec<[_; 4]> = self.writes.iter().filter(is_read).collect();
        let has_later = |first: &Write| {
            read.iter().any(|it| it.age < first.age && it.age <= FORWARDING_WINDOWS[1])
        };
        read.iter().any(|it| it.trans_age.is_some() || it.is_before_exec && has_later(it))
    }

    /// Follows lane masks and EXEC on gfx11 in wave64. Gives the fields to wait for after the instruction.
    fn note_masks(
        &mut self,
        function: &MachineFunction,
        instruction: &MachineInst,
        desc: &InstDesc<'_>,
    ) -> u16 {
        let (mut read, mut written, mut writes_exec) = (0, 0, false);
        slots::for_each(function, instruction, desc, false, |access| {
            *if access.writes { &mut written } else { &mut read } |=
                if access.is_extra { 0 } else { slots::scalar_bits(&access.slots) };
            writes_exec |=
                access.writes && slots::overlap(&access.slots, &(slots::EXEC..slots::EXEC + 2));
        });
        let bits_of = |operand| slots::scalar_bits(&slots::of_operand(operand));
        let operands = instruction.operands(function);
        if desc.target_flags & traits::SALU != 0 {
            self.writes.iter_mut().for_each(|it| it.is_before_exec |= writes_exec);
            let really_written = written;
            // LLVM also counts a register that is only read, if it stands in the result's field.
            written |= desc.operand_named("sdst").map_or(0, |it| bits_of(operands[it]));
            let is_unsafe = written & (self.masks | self.unwritten_masks) != 0;
            self.unwritten_masks &= !really_written;
            return if is_unsafe { depctr::SA_SDST } else { 0 };
        }
        const VCC: u128 = 3 << slots::VCC;
        let mask = match mask_reader(instruction.opcode) {
            Some(_) => desc.operand_named("src2").map_or(0, |it| bits_of(operands[it])),
            None if desc.implicit_uses.contains(&reg::VCC) => VCC,
            None => 0,
        };
        let earlier = if read == 0 { self.masks } else { 0 };
        let exposed = written & (earlier | self.unwritten_masks);
        self.masks = earlier | mask;
        self.unwritten_masks = self.unwritten_masks & !written | mask;
        let field = |bits: u128, field| if exposed & bits != 0 { field } else { 0 };
        field(VCC, depctr::VA_VCC) | field(!VCC, depctr::VA_SDST)
    }
}
