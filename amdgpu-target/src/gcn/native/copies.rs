//! Replaces copies, and the other pseudo instructions that had to wait for their registers.

use super::Result;
use super::pieces::physical_dwords;
use super::shape::shape;
use crate::gcn::code::{FunctionExt, OperandExt, Operands};
use crate::gcn::facts::Facts;
use crate::gcn::registers::Bank;
use crate::gcn::{Features, Inst, Role, Source, reg};
use isel_machine::Error;
use isel_runtime::{
    BlockId, InstId, MachineFunction, MachineInst, Operand, PhysReg, Probability, RegFlags,
};

pub(super) fn run(function: &mut MachineFunction) -> Result<()> {
    let (mut code, is_cdna) = (Vec::new(), Facts::of(function).subtarget.is_cdna());
    for mut block in function.block_ids() {
        std::mem::swap(&mut code, &mut function.visit_mut(block).instructions);
        function.switch_to(block);
        for instruction in code.drain(..) {
            function.set_place(instruction.place);
            match shape(instruction.opcode).role {
                _ if instruction.opcode == InstId::COPY => copy(function, &instruction, is_cdna)?,
                _ if is_cdna && instruction.opcode == Inst::V_WRITELANE_B32.id() => {
                    write_lane(function, instruction)
                }
                Role::GivesSource => constant(function, instruction, is_cdna),
                Role::FindsFirstWave => {
                    function.emit(Inst::S_CMP_EQ_U32, &[Operand::Immediate(0); 2]);
                    function.push(instruction)
                }
                Role::ReadIndexed | Role::WriteIndexed => index(function, &instruction),
                Role::EndWave | Role::HaltWave => block = trap(function, block, &instruction),
                _ => function.push(instruction),
            }
        }
    }
    Ok(())
}

fn copy(function: &mut MachineFunction, copy: &MachineInst, is_cdna: bool) -> Result<()> {
    let [to, from] =
        [0, 1].map(|at| copy.operands(function)[at].physical().expect("it has registers"));
    let (is_scalar, [targets, sources]) =
        (Bank::of_physical(to) == Bank::Scalar, [to, from].map(physical_dwords));
    if targets.len() != sources.len() || is_scalar && Bank::of_physical(from) != Bank::Scalar {
        return Err(Error::at(function, copy, "no instruction copies between these registers"));
    }
    let opcode = match [to, from].map(Bank::of_physical) {
        [Bank::Scalar, _] => Inst::S_MOV_B32,
        [Bank::Vector, Bank::Accumulator] => Inst::V_ACCVGPR_READ_B32_e64,
        [Bank::Vector, _] => Inst::V_MOV_B32_e32,
        [Bank::Accumulator, Bank::Accumulator] => Inst::V_ACCVGPR_MOV_B32,
        [Bank::Accumulator, _] => Inst::V_ACCVGPR_WRITE_B32_e64,
    };
    // gfx942's tuples start at even registers, so it can move them pair by pair.
    let of_pairs = match opcode {
        Inst::S_MOV_B32 => Some(Inst::S_MOV_B64),
        Inst::V_MOV_B32_e32 if is_cdna => Some(Inst::V_MOV_B64_e32),
        _ => None,
    };
    let mut moves: smallvec::SmallVec<[_; 8]> =
        targets.into_iter().zip(sources).map(|(to, from)| (opcode, to, from)).collect();
    match of_pairs {
        Some(opcode) if moves.len() == 2 => moves = smallvec::smallvec![(opcode, to, from)],
        Some(opcode) if moves.len() % 2 == 0 => {
            moves = moves.chunks(2).map(|it| (opcode, it[0].1.run(2), it[0].2.run(2))).collect()
        }
        _ => {}
    }
    // Where the two overlap, a dword is written only after it has been read.
    if to.number() > from.number() && to.overlaps(from) {
        moves.reverse();
    }
    moves.into_iter().for_each(|(opcode, to, from)| {
        function.emit(opcode, &[Operand::def(to), Operand::input(from)])
    });
    Ok(())
}

/// gfx942 reads one SGPR at a time, but M0 beside it.
fn write_lane(function: &mut MachineFunction, instruction: MachineInst) {
    let [value, lane] = [1, 2].map(|at| instruction.operands(function)[at]);
    if value.physical().zip(lane.physical()).is_some_and(|it| it.0 != it.1) {
        function.emit(Inst::S_MOV_B32, &[Operand::def(reg::M0), lane]);
        instruction.operands_mut(function)[2] = Operand::input(reg::M0);
    }
    function.push(instruction);
}

fn constant(function: &mut MachineFunction, instruction: MachineInst, is_cdna: bool) {
    let opcode = match instruction.opcode {
        opcode if opcode == Inst::S_MOV_B64_IMM_PSEUDO.id() => Inst::S_MOV_B32,
        opcode if opcode == Inst::V_MOV_B64_PSEUDO.id() => Inst::V_MOV_B32_e32,
        _ => return function.push(instruction),
    };
    let &[
        Operand::Register { register: isel_runtime::Register::Physical(pair), .. },
        Operand::Immediate(bits),
    ] = instruction.operands(function)
    else {
        return function.push(instruction);
    };
    if is_cdna
        && opcode == Inst::V_MOV_B32_e32
        && (Source::B64.inline(bits).is_some() || Source::B64.literal(bits).is_some())
    {
        return function.emit(Inst::V_MOV_B64_e32, &[Operand::def(pair), Operand::Immediate(bits)]);
    }
    for (half, bits) in physical_dwords(pair).into_iter().zip([bits, bits >> 32]) {
        function.emit(opcode, &[Operand::def(half), Operand::Immediate((bits as i32).into())]);
    }
}

/// Reads or writes the dword of a tuple that M0 chooses.
fn index(function: &mut MachineFunction, access: &MachineInst) {
    let operands = Operands::from_slice(access.operands(function));
    let tuple = operands[1].physical().expect("it has registers");
    let first = Operand::input(tuple.offset(operands[3].immediate().unwrap_or(0) as u16));
    let all = |flags| Operand::register(tuple, RegFlags::IMPLICIT | flags);
    let has_mode = !Facts::of(function).subtarget.has(Features::MOVREL);
    let [read, write] = if has_mode {
        const SOURCE: i64 = 1;
        const RESULT: i64 = 8;
        let indexed = Operand::Immediate(if operands.len() > 4 { RESULT } else { SOURCE });
        function.emit(Inst::S_SET_GPR_IDX_ON, &[operands[2], indexed]);
        [Inst::V_MOV_B32_indirect_read, Inst::V_MOV_B32_indirect_write]
    } else {
        function.emit(Inst::S_MOV_B32, &[Operand::def(reg::M0), operands[2]]);
        [Inst::V_MOVRELS_B32_e32, Inst::V_MOVRELD_B32_e32]
    };
    match operands.get(4) {
        None => function.emit(read, &[operands[0], first, all(RegFlags::empty())]),
        Some(&new) => {
            function.emit(write, &[first, new, all(RegFlags::DEF), all(RegFlags::empty())])
        }
    }
    if has_mode {
        function.emit(Inst::S_SET_GPR_IDX_OFF, &[]);
    }
}

/// Leaves a block for one that stops the wave, if any lane is on. Gives the block for the rest of the code.
fn trap(function: &mut MachineFunction, block: BlockId, trap: &MachineInst) -> BlockId {
    let [stop, rest] = [(); 2].map(|()| function.new_block());
    function.hand_over_edges(block, rest);
    for (opcode, target, share) in [(Inst::S_CBRANCH_EXECNZ, stop, 0), (Inst::S_BRANCH, rest, 1)] {
        function.emit(opcode, &[Operand::Block(target)]);
        function.add_edge(block, target, Probability::ratio(share, 1));
    }
    function.switch_to(stop);
    match shape(trap.opcode).role {
        Role::EndWave => function.emit(Inst::S_ENDPGM, &[Operand::Immediate(0)]),
        _ => abort_queue(function, stop),
    }
    function.switch_to(rest);
    rest
}

/// Where the hardware may ignore `s_trap 2`, the wave goes on to do what the handler would: it rings its queue's
/// doorbell with the bit that aborts, and halts.
fn abort_queue(function: &mut MachineFunction, block: BlockId) {
    const GET_DOORBELL: i64 = 128;
    const DOORBELL_BITS: i64 = 0x3ff;
    const ABORT: i64 = 0x400;
    const INTERRUPT: i64 = 1;
    const HALT_FOR_GOOD: i64 = 5;
    let (number, word): (_, PhysReg) = (Operand::Immediate, reg::SGPR0);
    function.emit(Inst::S_TRAP, &[number(2)]);
    function.emit(Inst::S_SENDMSG_RTN_B32, &[Operand::def(word), number(GET_DOORBELL)]);
    function
        .emit(Inst::S_AND_B32, &[Operand::def(word), Operand::input(word), number(DOORBELL_BITS)]);
    function.emit(Inst::S_OR_B32, &[Operand::def(reg::M0), Operand::input(word), number(ABORT)]);
    function.emit(Inst::S_SENDMSG, &[number(INTERRUPT)]);
    let halt = function.new_block();
    for from in [block, halt] {
        function.switch_to(from);
        if from == halt {
            function.emit(Inst::S_SETHALT, &[number(HALT_FOR_GOOD)]);
        }
        function.emit(Inst::S_BRANCH, &[Operand::Block(halt)]);
        function.add_edge(from, halt, Probability::ALWAYS);
    }
}
