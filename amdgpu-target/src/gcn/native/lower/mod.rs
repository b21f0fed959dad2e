//! Replaces the pseudo instructions that need new registers or blocks, and gives each stack object its
//! address. The function is as `banks` has left it.

mod objects;
mod openers;
mod sequences;

use super::pieces::usual_class;
use super::shape::shape;
use super::{Result, left_to_llc};
use crate::gcn::code::{FunctionExt, OperandExt, Operands};
use crate::gcn::facts::Facts;
use crate::gcn::registers::{Bank, dwords};
use crate::gcn::{Inst, RegClass, Role, reg, traits};
use isel_runtime::{
    BlockId, Constraint, InstId, MachineFunction, MachineInst, Operand, PhysReg, RegFlags,
};
use objects::Objects;

/// Where a call leaves the address to return to.
pub(super) const RETURN_ADDRESS: PhysReg = reg::SGPR30.run(2);

struct Lowering<'a> {
    function: &'a mut MachineFunction,
    facts: &'a Facts,
    objects: Objects,
    /// The block that is appended to. A loop cuts one in pieces.
    block: BlockId,
}

pub(super) fn run(function: &mut MachineFunction) -> Result<()> {
    openers::place(function)?;
    let facts = Facts::shared(function);
    let objects = Objects::lay_out(function, &facts)?;
    let mut lowering = Lowering { function, facts: &facts, objects, block: BlockId(0) };
    lowering.function.block_ids().try_for_each(|block| lowering.block(block))?;
    let object_bytes = lowering.objects.bytes;
    drop(facts);
    let has_calls = function.frame.has_calls;
    let Facts { usage, plan, abi, subtarget, .. } = Facts::of_mut(function);
    usage.frame_bytes = object_bytes;
    let (all, meets_others) = (plan.max_vgprs, has_calls || !abi.convention.is_entry());
    plan.max_vgprs = crate::gcn::occupancy::vgprs_among(all, meets_others && subtarget.is_cdna());
    // Arguments take up to 32 VGPRs, and the first that a callee preserves is v40.
    if meets_others {
        plan.max_vgprs = plan.max_vgprs.max(if has_calls { 48 } else { 40 });
    }
    plan.max_agprs =
        if meets_others && plan.waives_agprs { 0 } else { all.saturating_sub(plan.max_vgprs) };
    let is_cdna = subtarget.is_cdna();
    // What a value's users ask of its register, all that the allocator hands out can give.
    for register in function.registers() {
        let class = function.class_of(register);
        match Bank::of_class(class) {
            Bank::Scalar if class == RegClass::CCR_SGPR_64.id() => {}
            Bank::Scalar => function.set_class(register, usual_class(Bank::Scalar, dwords(class))),
            // `accumulators` chooses the bank, and `allocate` aligns the tuples.
            _ if is_cdna => function.set_class(register, usual_class(Bank::Vector, dwords(class))),
            _ => {}
        }
    }
    Ok(())
}

impl Lowering<'_> {
    fn block(&mut self, block: BlockId) -> Result<()> {
        let code = self.function.take_instructions(block);
        self.function.block_mut(block).instructions.reserve(code.len() + 2);
        self.function.switch_to(block);
        self.block = block;
        for instruction in code {
            self.function.set_place(instruction.place);
            self.instruction(instruction)?.inspect(|&it| self.function.push(it));
        }
        // What cannot be reached must not run on into other code.
        let code = self.function.block(self.block);
        if code.successors().is_empty()
            && self.function.first_terminator(self.block) == code.instructions.len()
        {
            self.function.emit(Inst::S_ENDPGM, &[Operand::Immediate(0)]);
        }
        Ok(())
    }

    /// Appends what takes an instruction's place, or gives it back.
    #[inline]
    fn instruction(&mut self, mut instruction: MachineInst) -> Result<Option<MachineInst>> {
        let (shape, function) = (shape(instruction.opcode), &mut *self.function);
        let operands =
            |function: &MachineFunction| Operands::from_slice(instruction.operands(function));
        match shape.role {
            Role::Dropped => {}
            Role::ForPixels => {
                return Err(left_to_llc(
                    function,
                    &instruction,
                    "has no helper lanes, and kills none",
                ));
            }
            Role::CallFunction | Role::JumpToFunction
                if operands(function).iter().any(|it| matches!(it, Operand::RegisterMask(2..))) =>
            {
                return Err(left_to_llc(function, &instruction, "calls no graphics code"));
            }
            Role::SetM0 => {
                let source = operands(function)[0];
                function.emit(Inst::S_MOV_B32, &[Operand::def(reg::M0), source]);
            }
            Role::StaticLdsSize => {
                let shared = &self.facts.shared_memory;
                let size = u64::from(shared.local_size)
                    .next_multiple_of(shared.dynamic_align.unwrap_or(1).into());
                let result = operands(function)[0];
                function.emit(Inst::S_MOV_B32, &[result, Operand::Immediate(size as i64)]);
            }
            Role::CallFunction => {
                let mut all = operands(function);
                all.insert(0, Operand::def(RETURN_ADDRESS));
                function.emit(Inst::SI_CALL, &all);
            }
            Role::ReturnToCaller => {
                let mut all = operands(function);
                restore_return_address(function);
                all.insert(0, Operand::input(RETURN_ADDRESS));
                function.emit(Inst::S_SETPC_B64_return, &all);
            }
            Role::WaveReduction => {
                self.block = sequences::reduce(function, self.facts, self.block, &instruction)
            }
            Role::RoundedTruncation => sequences::truncate(function, self.facts, &instruction),
            Role::CountCycles => sequences::count_cycles(function, &instruction),
            _ if instruction.opcode == InstId::INLINEASM => assembly(function, &instruction)?,
            _ if instruction.opcode == InstId::COPY
                && instruction.operands(function).iter().any(is_accumulator) =>
            {
                let why = "gives no operand of assembly an accumulation register by its name";
                return Err(left_to_llc(function, &instruction, why));
            }
            _ => {
                self.adjust(&mut instruction);
                return Ok(Some(instruction));
            }
        }
        Ok(None)
    }

    #[inline]
    fn adjust(&mut self, instruction: &mut MachineInst) {
        let (shape, function) = (shape(instruction.opcode), &mut *self.function);
        match shape.role {
            Role::Renamed => {
                instruction.opcode = shape.with()[0];
                instruction
                    .operands_mut(function)
                    .iter_mut()
                    .for_each(|it| *it = it.constrained(Constraint::None));
            }
            Role::GivesSource => self.objects.lower_move(function, self.block, instruction),
            Role::JumpToFunction => {
                restore_return_address(function);
                instruction.add_operands(
                    function,
                    &[Operand::register(RETURN_ADDRESS, RegFlags::IMPLICIT)],
                );
            }
            // Its one dword must be in an even register.
            _ if shape.has(traits::GDS) && self.facts.subtarget.is_cdna() => {
                if let Some(&data) =
                    instruction.operands(function).first().filter(|it| it.as_virtual().is_some())
                {
                    function.emit(InstId::COPY, &[Operand::def(reg::VGPR0), data]);
                    instruction.operands_mut(function)[0] = Operand::input(reg::VGPR0);
                }
            }
            _ if shape.has(traits::SCRATCH) => {
                self.objects.lower_access(function, self.block, instruction)
            }
            _ if instruction.opcode == InstId::COPY => {
                let operands = instruction.operands_mut(function).iter_mut();
                operands
                    .filter(|it| it.physical() == Some(reg::SP_REG))
                    .for_each(|it| *it = it.naming(reg::SGPR32));
            }
            _ => {}
        }
    }
}

fn is_accumulator(operand: &Operand) -> bool {
    operand.physical().is_some_and(|it| Bank::of_physical(it) == Bank::Accumulator)
}

fn restore_return_address(function: &mut MachineFunction) {
    let address = function.live_in(RETURN_ADDRESS, RegClass::SGPR_64);
    function.emit_copy(RETURN_ADDRESS, address);
}

/// Assembly with no instructions only asks for its operands' registers, and that nothing moves past it.
fn assembly(function: &mut MachineFunction, instruction: &MachineInst) -> Result<()> {
    let text = &instruction.assembly(function).expect("assembly has a description").text;
    let is_empty = |line: &[u8]| {
        let line = line.trim_ascii_start();
        line.is_empty() || line.starts_with(b";") || line.starts_with(b"//")
    };
    if !text.split(|&it| it == b'\n' || it == b'\r').all(is_empty) {
        return Err(left_to_llc(function, instruction, "has no assembler for inline assembly"));
    }
    let mut operands = Operands::from_slice(instruction.operands(function));
    operands.retain(|it| it.named().is_some() && !is_accumulator(it));
    for operand in &mut operands {
        if let Operand::Register { flags, .. } = operand {
            *flags |= RegFlags::IMPLICIT;
        }
    }
    function.emit(Inst::WAVE_BARRIER, &operands);
    Ok(())
}
