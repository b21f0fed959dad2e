//! Simplifies a lowered function in one scan, each block after its dominators.
//!
//! Copies and extractions go: their users read the source. A constant, or a vector copy of a scalar value,
//! becomes an operand where the instruction can hold it, and gets a register only where one needs it. An
//! instruction that has been done is not done again, and one that a loop does not affect is done before it.

mod numbering;
mod rules;
mod sources;
mod values;

use super::pieces::{Piece, is_exec};
use super::shape::shape;
use crate::gcn::code::{FunctionExt, OperandExt};
use crate::gcn::facts::Facts;
use crate::gcn::registers::Bank;
use crate::gcn::{MaskSet, Role, Subtarget, reg};
use isel_codegen::analysis::Flow;
use isel_runtime::{
    BlockId, Constraint, InstFlags, InstId, MachineFunction, MachineInst, Operand, PhysReg,
    RegFlags,
};
use numbering::Numbering;
use values::{Known, Value};

struct Optimizer<'a> {
    function: &'a mut MachineFunction,
    subtarget: &'a Subtarget,
    masks: &'static MaskSet,
    flow: &'a Flow<BlockId>,
    values: Vec<Value>,
    /// The dwords of the tuples that were put together.
    dwords: Vec<Piece>,
    numbering: Numbering,
    /// The block that is scanned, and the one that new instructions go to.
    block: BlockId,
    target: BlockId,
    /// The instructions for the ends of other blocks.
    late: Vec<(BlockId, MachineInst)>,
    /// It changes with the active lanes and the float mode, and with the block.
    epoch: u32,
    changes_mode: bool,
    has_whole_wave: bool,
}

pub(super) fn run(function: &mut MachineFunction, flow: &Flow<BlockId>) {
    let facts = Facts::shared(function);
    let (mut changes_mode, mut has_whole_wave) = (function.frame.has_calls, false);
    for shape in function.instructions().map(|it| shape(it.opcode)) {
        changes_mode |= shape.writes_mode;
        has_whole_wave |= matches!(shape.role, Role::LeaveWholeWave | Role::SetInactive);
    }
    let mut optimizer = Optimizer {
        values: function.registers().map(Value::new).collect(),
        numbering: Numbering::new(function),
        function,
        subtarget: &facts.subtarget,
        masks: facts.subtarget.masks(),
        flow,
        dwords: Vec::new(),
        block: BlockId(0),
        target: BlockId(0),
        late: Vec::new(),
        epoch: 0,
        changes_mode,
        has_whole_wave,
    };
    flow.order.iter().for_each(|&block| optimizer.scan(block));
    flow.order.iter().for_each(|&block| optimizer.feed_phis(block));
    let mut late = optimizer.late;
    late.sort_by_key(|it| it.0);
    for own in late.chunk_by(|a, b| a.0 == b.0) {
        function.extend_body(own[0].0, |function| own.iter().for_each(|it| function.push(it.1)));
    }
    drop(facts);
    Facts::of_mut(function).plan.has_whole_wave = has_whole_wave;
}

impl Optimizer<'_> {
    fn scan(&mut self, block: BlockId) {
        (self.block, self.target) = (block, block);
        self.epoch += 1;
        self.numbering.forget_flag();
        self.function.switch_to(block);
        let mut phis = std::mem::take(&mut self.function.visit_mut(block).phis);
        phis.retain(|phi| self.keeps_phi(phi));
        let code = self.function.block_mut(block);
        code.phis = phis;
        let old = std::mem::take(&mut code.instructions);
        code.instructions.reserve(old.len());
        for (position, &instruction) in old.iter().enumerate() {
            self.function.set_place(instruction.place);
            // A branch's comparison stays right before it.
            if position + 3 == old.len() {
                self.numbering.forget_flag_for(shape(old[position + 1].opcode));
            }
            self.visit(instruction);
        }
    }

    fn keeps_phi(&mut self, phi: &MachineInst) -> bool {
        let operands = phi.operands(self.function);
        let result = operands[0].as_virtual().expect("a `PHI` has a result");
        self.values[result.index()].block = self.block;
        let &[_, only, _] = operands else { return true };
        // A change of banks must happen in the predecessor, which lanes may leave at different times.
        let only = self
            .resolve(only)
            .filter(|it| it.bank(self.function) == Bank::of(self.function, result));
        only.inspect(|&it| self.values[result.index()].alias = it).is_none()
    }

    fn feed_phis(&mut self, block: BlockId) {
        // Every block is complete, so all new instructions are late.
        self.block = BlockId(u32::MAX);
        for index in 0..self.function.visit(block).phis.len() {
            let phi = self.function.block(block).phis[index];
            let result = phi.operands(self.function)[0].as_virtual().expect("a `PHI` has a result");
            self.function.set_place(phi.place);
            for position in (1..phi.operands(self.function).len()).step_by(2) {
                let [input, Operand::Block(from), ..] = phi.operands(self.function)[position..]
                else {
                    continue;
                };
                self.target = from;
                let input = self.resolve(input).expect("a `PHI` reads registers");
                let input = self.in_bank(input, Bank::of(self.function, result));
                let input = self.own(input).input();
                phi.operands_mut(self.function)[position] = input;
            }
        }
    }

    fn visit(&mut self, instruction: MachineInst) {
        let shape = shape(instruction.opcode);
        let result = instruction.operands(self.function).first().and_then(|it| it.virtual_def());
        if let Some(result) = result
            && let Some(same) = self.simplify(&instruction, shape, result)
        {
            self.values[result.index()].alias = same;
            return;
        }
        let chosen = self.choose_sources(&instruction, shape);
        let fixed = (instruction.opcode == InstId::COPY)
            .then(|| instruction.operands(self.function)[0].physical());
        for position in 0..instruction.operands(self.function).len() {
            let operand = instruction.operands(self.function)[position];
            if operand.has_flags(RegFlags::DEF) || position < 32 && chosen >> position & 1 != 0 {
                continue;
            }
            let Some(piece) = self.resolve(operand) else { continue };
            let piece = match (operand, fixed.flatten()) {
                (_, Some(register)) => {
                    let piece = self.in_bank(piece, Bank::of_physical(register));
                    self.own(piece)
                }
                (Operand::Register { constraint: Constraint::Tied(_), .. }, _) => self.own(piece),
                _ => self.shared(piece),
            };
            instruction.operands_mut(self.function)[position] = piece.put_in(operand);
        }
        self.add(instruction, shape);
    }

    /// Whether a physical register has one value throughout the function.
    fn is_stable(&self, register: PhysReg) -> bool {
        let is_trap_register = register.number().wrapping_sub(reg::TTMP0.number()) < 16;
        is_trap_register
            || matches!(
                register,
                reg::SGPR33 | reg::SGPR_NULL | reg::SRC_SHARED_BASE | reg::SRC_PRIVATE_BASE
            )
            || register == reg::SGPR32 && !self.function.frame.is_dynamic
    }

    /// Puts an instruction into the target block as it is.
    fn place(&mut self, instruction: MachineInst) {
        let (shape, is_here) = (shape(instruction.opcode), self.target == self.block);
        let mut starts_epoch =
            shape.writes_exec || shape.writes_mode || shape.flags.contains(InstFlags::CALL);
        for (position, &operand) in instruction.operands(self.function).iter().enumerate() {
            if !operand.has_flags(RegFlags::DEF) {
                continue;
            }
            starts_epoch |= operand.physical().is_some_and(is_exec);
            if let Some(value) = operand.as_virtual().map(|it| &mut self.values[it.index()]) {
                value.block = self.target;
                if is_here
                    && position < 32
                    && shape.masks >> position & 1 != 0
                    && !self.has_whole_wave
                {
                    value.known = Known::Within(self.epoch);
                }
            }
        }
        if !is_here {
            return self.late.push((self.target, instruction));
        }
        self.epoch += u32::from(starts_epoch);
        if shape.scc_bit != 0 || !shape.is_pure {
            self.numbering.forget_flag();
        }
        self.function.push(instruction);
    }
}
