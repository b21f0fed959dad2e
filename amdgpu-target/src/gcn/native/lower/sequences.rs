//! The pseudo instructions that stand for several.

use crate::gcn::code::{FunctionExt, Operands};
use crate::gcn::facts::Facts;
use crate::gcn::native::shape::shape;
use crate::gcn::{Features, Inst, RegClass};
use isel_runtime::{
    BlockId, Constraint, InstId, MachineFunction, MachineInst, Operand, Probability,
};

/// A field of a hardware register, as `s_getreg` and `s_setreg` name it.
const fn field(register: i64, first_bit: i64, width: i64) -> Operand {
    Operand::Immediate((register | first_bit << 6 | (width - 1) << 11) as i16 as i64)
}

/// The rounding of `f16` and `f64` results in `MODE`.
const ROUNDING: Operand = field(1, 2, 2);
const CYCLES: [Operand; 2] = [field(29, 0, 32), field(30, 0, 32)];

/// Ends `block` with a loop over the active lanes, and gives the block after it.
pub(super) fn reduce(
    function: &mut MachineFunction,
    facts: &Facts,
    block: BlockId,
    reduction: &MachineInst,
) -> BlockId {
    let (masks, shape) = (facts.subtarget.masks(), shape(reduction.opcode));
    let [result, source] = [0, 1].map(|at| reduction.operands(function)[at]);
    let result = result.as_virtual().expect("a result is a register");
    let (input, word) = (|it: isel_runtime::VirtReg| Operand::input(it), RegClass::SGPR_32);
    let source = function.compute(Inst::V_MOV_B32_e32, RegClass::VGPR_32, &[source]);
    let neutral = function.compute(Inst::S_MOV_B32, word, &[Operand::Immediate(shape.number())]);
    let all = function.compute(masks.set, masks.class, &[Operand::input(masks.active)]);
    let [turn, after] = [(); 2].map(|()| function.new_block());
    function.hand_over_edges(block, after);
    function.emit(Inst::S_BRANCH, &[Operand::Block(turn)]);
    function.add_edge(block, turn, Probability::ALWAYS);

    function.switch_to(turn);
    let (so_far, lanes) = (function.new_register(word), function.new_register(masks.class));
    let lane = function.compute(masks.find_first, word, &[input(lanes)]);
    let value = function.compute(Inst::V_READLANE_B32, word, &[source, lane].map(input));
    function.emit(shape.with()[0], &[Operand::def(result), input(so_far), input(value)]);
    let tied = input(lanes).constrained(Constraint::Tied(0));
    let rest = function.compute(masks.clear_bit, masks.class, &[input(lane), tied]);
    function.emit_setting(masks.differs, &[input(rest), Operand::Immediate(0)]);
    for (opcode, target, share) in [(Inst::S_CBRANCH_SCC1, turn, 31), (Inst::S_BRANCH, after, 1)] {
        function.emit(opcode, &[Operand::Block(target)]);
        function.add_edge(turn, target, Probability::ratio(share, 32));
    }
    for (value, first, next) in [(so_far, neutral, result), (lanes, all, rest)] {
        let operands = [
            Operand::def(value),
            input(first),
            Operand::Block(block),
            input(next),
            Operand::Block(turn),
        ];
        let phi = function.new_instruction(InstId::PHI, &operands);
        function.block_mut(turn).phis.push(phi);
    }
    function.switch_to(after);
    after
}

/// Converts in another rounding mode.
pub(super) fn truncate(function: &mut MachineFunction, facts: &Facts, truncation: &MachineInst) {
    let (shape, operands) =
        (shape(truncation.opcode), Operands::from_slice(truncation.operands(function)));
    let zero = Operand::Immediate(0);
    let old = function.compute(Inst::S_GETREG_B32, RegClass::SGPR_32, &[ROUNDING]);
    function.emit(Inst::S_SETREG_IMM32_B32, &[Operand::Immediate(shape.number()), ROUNDING]);
    let conversion = shape.with()[usize::from(!facts.subtarget.has(Features::TRUE16))];
    function.emit(conversion, &[operands[0], zero, operands[1], zero, zero]);
    function.emit(Inst::S_SETREG_B32, &[Operand::input(old), ROUNDING]);
}

/// If the high dword changes while the low one is read, the moment of that change is as good an answer.
pub(super) fn count_cycles(function: &mut MachineFunction, count: &MachineInst) {
    let result = count.operands(function)[0].as_virtual().expect("a result is a register");
    let [before, low, high] = [1, 0, 1].map(|half| {
        Operand::input(function.compute(Inst::S_GETREG_B32, RegClass::SGPR_32, &[CYCLES[half]]))
    });
    function.emit_setting(Inst::S_CMP_EQ_U32, &[before, high]);
    let low =
        function.compute(Inst::S_CSELECT_B32, RegClass::SGPR_32, &[low, Operand::Immediate(0)]);
    function.join(result, [Operand::input(low), high]);
}
