//! Carries out the choice of units, and turns the copies of SCC into instructions.

use super::choose::{Choice, Unit};
use super::waterfall::Waterfall;
use super::{copies_scc, forms, is_transfer};
use crate::gcn::code::{FunctionExt, OperandExt, Operands, desc, dword};
use crate::gcn::registers::{Bank, dwords, is_either_bank, vector_like};
use crate::gcn::{Inst, MaskSet, RegClass, Subtarget, reg};
use isel_runtime::{
    BlockId, InstFlags, InstId, MachineFunction, MachineInst, Operand, RegClassId, Register,
    VirtReg,
};
use smallvec::SmallVec;

struct Rewriter<'a> {
    subtarget: &'a Subtarget,
    masks: &'static MaskSet,
    function: &'a mut MachineFunction,
    choice: Option<Choice>,
    /// The class that selection gave each register, if any has changed.
    selected_classes: Vec<RegClassId>,
    /// The block that is appended to. A waterfall loop cuts one in pieces.
    block: BlockId,
    /// The lane mask that holds what selection has put into SCC.
    condition: Option<VirtReg>,
    /// The copies into the next instruction's fixed registers. They stay right before it.
    fixed_copies: Vec<MachineInst>,
    /// Where the start of the current call is marked.
    call_start: (BlockId, usize),
    /// The loop round a call, until the call's results are copied.
    open_loop: Option<Waterfall>,
}

/// Without a `choice`, every value is in its bank already.
pub(super) fn rewrite(
    subtarget: &Subtarget,
    function: &mut MachineFunction,
    choice: Option<Choice>,
) {
    let mut selected_classes = Vec::new();
    if let Some(choice) = &choice {
        selected_classes.extend(function.registers().map(|it| function.class_of(it)));
        for register in function.registers().filter(|&it| choice.of_register(it) != Unit::Scalar) {
            function.set_class(register, vector_like(subtarget, function.class_of(register)));
        }
        feed_scalar_phis(function);
    }
    let blocks = function.block_ids();
    let mut rewriter = Rewriter {
        subtarget,
        masks: subtarget.masks(),
        function,
        choice,
        selected_classes,
        block: BlockId(0),
        condition: None,
        fixed_copies: Vec::new(),
        call_start: Default::default(),
        open_loop: None,
    };
    blocks.for_each(|block| rewriter.block(block));
}

/// Has a copy in the predecessor bring a vector input to a scalar `PHI`.
fn feed_scalar_phis(function: &mut MachineFunction) {
    for block in function.block_ids() {
        for index in 0..function.visit(block).phis.len() {
            let phi = function.block(block).phis[index];
            let result = phi.operands(function)[0].as_virtual().expect("a `PHI` has a result");
            if Bank::of(function, result) != Bank::Scalar {
                continue;
            }
            for position in (1..phi.operands(function).len()).step_by(2) {
                if let [input, Operand::Block(from), ..] = phi.operands(function)[position..]
                    && input.named().is_some_and(|it| Bank::of(function, it) != Bank::Scalar)
                {
                    let class = function.class_of(result);
                    let copy =
                        function.extend_body(from, |it| it.compute(InstId::COPY, class, &[input]));
                    phi.operands_mut(function)[position] = Operand::input(copy);
                }
            }
        }
    }
}

/// Appends a read of each dword of the first active lane's value, and gives the dwords.
pub(super) fn read_dwords(function: &mut MachineFunction, source: VirtReg) -> Operands {
    let count = dwords(function.class_of(source));
    let read = |number| {
        let part = match count {
            1 => Operand::input(source),
            _ => Operand::part_of(source, dword(number)),
        };
        let class = RegClass::SReg_32_XM0_XEXEC;
        Operand::input(function.compute(Inst::V_READFIRSTLANE_B32, class, &[part]))
    };
    (0..count).map(read).collect()
}

impl Rewriter<'_> {
    fn unit(&self, register: VirtReg) -> Unit {
        let choice =
            self.choice.as_ref().filter(|_| register.index() < self.selected_classes.len());
        choice.map_or(Unit::Scalar, |it| it.of_register(register))
    }

    fn block(&mut self, block: BlockId) {
        let mut code = self.function.block(block).instructions.iter();
        if self.choice.is_none() && !code.any(|it| copies_scc(self.function, it)) {
            return;
        }
        let code = self.function.take_instructions(block);
        self.function.block_mut(block).instructions.reserve(code.len() + 8);
        self.function.switch_to(block);
        (self.block, self.condition) = (block, None);
        let mut comparisons = 0;
        for instruction in code {
            let ends_call = instruction.opcode == Inst::ADJCALLSTACKDOWN.id()
                || instruction.opcode == InstId::COPY
                    && instruction.operands(self.function)[1].physical().is_some();
            if !ends_call {
                self.close_loop();
            }
            self.function.set_place(instruction.place);
            if is_transfer(instruction.opcode) {
                self.transfer(instruction);
                continue;
            }
            let form = self.choice.as_ref().and_then(|choice| {
                let form = forms::form_of(self.subtarget, self.function, &instruction)?;
                let unit = match instruction.operands(self.function)[0].virtual_def() {
                    Some(result) => choice.of_register(result),
                    None => {
                        comparisons += 1;
                        choice.of_comparison(block.index(), comparisons - 1)
                    }
                };
                (unit != Unit::Scalar).then_some(form)
            });
            match form {
                Some(form) => self.move_to_vector_unit(form, &instruction),
                None => self.keep(instruction),
            }
        }
        self.close_loop();
        self.flush();
    }

    fn flush(&mut self) {
        self.fixed_copies.drain(..).for_each(|copy| self.function.push(copy));
    }

    fn close_loop(&mut self) {
        if let Some(open) = self.open_loop.take() {
            self.block = open.close(self.function, self.masks);
        }
    }

    /// Appends what gives `result` the first active lane's value of `source`.
    fn read_first_lane(&mut self, result: VirtReg, source: Operand) {
        let function = &mut *self.function;
        let is_plain =
            |&it: &VirtReg| source.part().is_none() && Bank::of(function, it) == Bank::Vector;
        let source = source.as_virtual().filter(is_plain).unwrap_or_else(|| {
            let class = vector_like(self.subtarget, function.class_of(result));
            function.compute(InstId::COPY, class, &[source])
        });
        if dwords(function.class_of(result)) == 1 {
            let operands = [Operand::def(result), Operand::input(source)];
            return function.emit(Inst::V_READFIRSTLANE_B32, &operands);
        }
        let parts = read_dwords(function, source);
        function.join(result, parts);
    }

    /// Has an instruction read an operand from a new scalar register.
    fn make_scalar(&mut self, instruction: &MachineInst, position: usize, class: RegClassId) {
        let (operand, copy) =
            (instruction.operands(self.function)[position], self.function.new_register(class));
        self.read_first_lane(copy, operand);
        instruction.operands_mut(self.function)[position] = operand.naming(copy);
    }

    /// The lane mask of what selection has put into SCC.
    fn condition_as_mask(&mut self, result: Option<VirtReg>) -> VirtReg {
        if let Some(mask) = self.condition {
            result.inspect(|&result| self.function.emit_copy(result, mask));
            return mask;
        }
        let result = result.unwrap_or_else(|| self.function.new_register(self.masks.class));
        let operands = [Operand::def(result), Operand::Immediate(-1), Operand::Immediate(0)];
        self.function.emit(self.masks.select, &operands);
        result
    }

    fn transfer(&mut self, instruction: MachineInst) {
        let [to, from] = [0, 1].map(|position| instruction.operands(self.function)[position]);
        if to.physical() == Some(reg::SCC) {
            self.condition = from.as_virtual();
            return;
        }
        if from.physical().is_some() {
            self.flush();
        }
        if from.physical() == Some(reg::SCC) {
            self.condition_as_mask(to.as_virtual());
            return;
        }
        let is_scalar = |function: &MachineFunction, operand: Operand| {
            operand.named().is_none_or(|it| Bank::of(function, it) == Bank::Scalar)
        };
        if is_scalar(self.function, to) {
            if let (InstId::COPY, Some(result)) = (instruction.opcode, to.as_virtual())
                && !is_scalar(self.function, from)
            {
                return self.read_first_lane(result, from);
            }
            for position in 1..instruction.operands(self.function).len() {
                let operand = instruction.operands(self.function)[position];
                if let Some(input) =
                    operand.as_virtual().filter(|_| !is_scalar(self.function, operand))
                {
                    let class = crate::gcn::registers::scalar_like(self.function.class_of(input));
                    self.make_scalar(&instruction, position, class);
                }
            }
        }
        let has_moved = to.as_virtual().is_some_and(|it| self.unit(it) != Unit::Scalar);
        if has_moved && instruction.opcode == InstId::REG_SEQUENCE {
            self.copy_scalar_parts(&instruction);
        }
        match to.named() {
            Some(Register::Physical(_)) => self.fixed_copies.push(instruction),
            _ => self.function.push(instruction),
        }
    }

    /// Each part goes to the vector unit on its own, so that a constant costs one instruction.
    fn copy_scalar_parts(&mut self, sequence: &MachineInst) {
        let function = &mut *self.function;
        for position in (1..sequence.operands(function).len()).step_by(2) {
            let part = sequence.operands(function)[position];
            if let Some(source) =
                part.as_virtual().filter(|&it| Bank::of(function, it) == Bank::Scalar)
            {
                let class = vector_like(self.subtarget, function.class_of(source));
                let copy = function.compute(InstId::COPY, class, &[part]);
                sequence.operands_mut(function)[position] = Operand::input(copy);
            }
        }
    }

    fn move_to_vector_unit(&mut self, form: &crate::gcn::VectorForm, scalar: &MachineInst) {
        self.flush();
        let reads_flag = desc(scalar.opcode).implicit_uses.contains(&reg::SCC);
        let mask = reads_flag.then(|| self.condition_as_mask(None));
        let result = scalar.operands(self.function)[0].virtual_def().unwrap_or_else(|| {
            *self.condition.insert(self.function.new_register(self.masks.class))
        });
        forms::emit(self.subtarget, self.function, (form, scalar), result, mask);
    }

    /// Appends an instruction that stays on its unit, with its scalar inputs in scalar registers.
    fn keep(&mut self, mut instruction: MachineInst) {
        let desc = desc(instruction.opcode);
        let mut differing = SmallVec::<[(usize, RegClassId); 2]>::new();
        let count = self.choice.as_ref().map_or(0, |_| instruction.operands(self.function).len());
        for position in 0..count {
            let input = instruction.operands(self.function)[position].virtual_use();
            let Some(input) = input.filter(|&it| self.unit(it) != Unit::Scalar) else { continue };
            if desc.operands.get(position).and_then(|it| it.class).is_some_and(is_either_bank) {
                continue;
            }
            let class = self.selected_classes[input.index()];
            if self.unit(input) == Unit::Divergent && Waterfall::suits(&desc) {
                differing.push((position, class));
            } else {
                self.make_scalar(&instruction, position, class);
            }
        }
        if let Some(mask) = self.condition.filter(|_| desc.implicit_uses.contains(&reg::SCC)) {
            self.test_mask(&mut instruction, mask);
        }
        if !differing.is_empty() {
            self.open_waterfall(&instruction, &differing);
        }
        self.flush();
        if instruction.opcode == Inst::ADJCALLSTACKUP.id() {
            self.call_start = (self.block, self.function.block(self.block).instructions.len());
        }
        self.function.push(instruction);
        if let Some(flag) = desc.implicit_defs.iter().position(|&it| it == reg::SCC) {
            self.condition = None;
            // Only a comparison is sure to be next to its reader. A waterfall loop would overwrite another flag.
            if instruction.live_implicit_defs >> flag & 1 != 0
                && self.choice.is_some()
                && forms::form_of(self.subtarget, self.function, &instruction).is_none()
            {
                self.condition = Some(self.condition_as_mask(None));
            }
        }
        if !differing.is_empty() && !desc.flags.contains(InstFlags::CALL) {
            self.close_loop();
        }
    }

    /// Has a reader of SCC test a lane mask. The bits of the lanes that are off mean nothing.
    fn test_mask(&mut self, reader: &mut MachineInst, mask: VirtReg) {
        let (masks, function) = (self.masks, &mut *self.function);
        let inputs = [Operand::input(masks.active), Operand::input(mask)];
        let logic = match reader.opcode {
            opcode if opcode == Inst::S_CBRANCH_SCC0.id() => masks.and_not,
            opcode if opcode == Inst::S_CBRANCH_SCC1.id() => masks.and,
            _ => {
                let unused = Operand::def(function.new_register(masks.class));
                return function.emit_setting(masks.and, &[unused, inputs[1], inputs[0]]);
            }
        };
        let taken = function.compute(logic, masks.class, &inputs);
        function.emit_copy(masks.condition, taken);
        reader.opcode = Inst::S_CBRANCH_VCCNZ.id();
    }

    fn open_waterfall(&mut self, instruction: &MachineInst, differing: &[(usize, RegClassId)]) {
        let start = desc(instruction.opcode).flags.contains(InstFlags::CALL).then(|| {
            self.function.block_mut(self.call_start.0).instructions.remove(self.call_start.1)
        });
        let open =
            Waterfall::open(self.subtarget, self.function, self.block, instruction, differing);
        start.inspect(|&start| self.function.push(start));
        self.open_loop = Some(open);
    }
}
