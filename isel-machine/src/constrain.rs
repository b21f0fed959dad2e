//! States all that the allocator must know as constraints of operands. The function is in SSA form.
//!
//! Selected code copies values into and out of named registers. Here each such copy becomes a fixed
//! operand of the instruction that reads or writes the register, so only reserved ones stay named.
//! A value that changes banks in a `PHI`, a tuple or a tie gets a `COPY` of its own.

use crate::error::Result;
use crate::operands::{OperandExt, incoming, parts};
use crate::{Backend, Error};
use isel_runtime::{
    BlockId, Constraint, InstId, MachineFunction, MachineInst, Operand, PhysReg, RegClassId,
    RegFlags, SubRegIndex, VirtReg,
};
use smallvec::SmallVec;

/// What a register holds.
#[derive(Clone, Copy)]
enum Held {
    Value(VirtReg),
    /// What the instruction at this position has left, which nothing has read yet.
    Written(usize),
}

struct Block<'a> {
    backend: &'a Backend<'a>,
    function: &'a mut MachineFunction,
    code: Vec<MachineInst>,
    held: Vec<(PhysReg, Held)>,
}

pub(crate) fn run(backend: &Backend<'_>, function: &mut MachineFunction) -> Result<()> {
    if function.blocks().first().is_none_or(|entry| !entry.predecessors().is_empty()) {
        return Err(Error::new("a function starts with a block that nothing jumps to"));
    }
    function.live_ins.retain(|&(register, _)| backend.manages(register));
    let held =
        function.live_ins.iter().map(|&(register, it)| (register, Held::Value(it))).collect();
    let mut state = Block { backend, function, code: Vec::new(), held };
    for block in state.function.block_ids() {
        let mut old = state.function.take_instructions(block);
        state.code.reserve(old.len());
        for instruction in old.drain(..) {
            let done = state.add(instruction);
            done.map_err(|cause| Error::at(state.function, &instruction, cause))?;
        }
        state.function.block_mut(block).instructions = std::mem::replace(&mut state.code, old);
        state.held.clear();
    }
    function.block_ids().try_for_each(|block| copy_phi_inputs(backend, function, block))
}

fn copy_phi_inputs(
    backend: &Backend<'_>,
    function: &mut MachineFunction,
    block: BlockId,
) -> Result<()> {
    for position in 0..function.visit(block).phis.len() {
        let phi = function.block(block).phis[position];
        let Some(result) = phi.operands(function)[0].as_virtual() else { continue };
        let class = function.class_of(result);
        let inputs = incoming(phi.operands(function)).enumerate();
        let strangers =
            inputs.filter(|(_, it)| !backend.share_bank(function.class_of(it.0), class));
        for (number, (input, from)) in strangers.collect::<Vec<_>>() {
            let code = &function.block(from).instructions;
            let end = backend.first_terminator(code);
            let mut late = code[end..].iter().flat_map(|it| it.operands(function));
            if late.any(|it| it.virtual_def() == Some(input)) {
                return Err(Error::at(function, &phi, "a terminator's result cannot change banks"));
            }
            let new = function.new_register(class);
            function.set_place(phi.place);
            let copy =
                function.new_instruction(InstId::COPY, &[Operand::def(new), Operand::input(input)]);
            function.block_mut(from).instructions.insert(end, copy);
            phi.operands_mut(function)[1 + 2 * number] = Operand::input(new);
        }
    }
    Ok(())
}

type Step<T = ()> = std::result::Result<T, String>;

impl Block<'_> {
    #[inline]
    fn add(&mut self, mut instruction: MachineInst) -> Step {
        let backend = self.backend;
        let is_plain = |operand: &Operand| match *operand {
            Operand::Register { part, flags, constraint, .. } => {
                (part.is_none() || !flags.contains(RegFlags::DEF))
                    && constraint == Constraint::None
                    && !flags.contains(RegFlags::UNDEF)
                    && operand.physical().is_none_or(|it| !backend.manages(it))
            }
            _ => !matches!(
                operand,
                Operand::SubRegIndex(_) | Operand::RegisterMask(_) | Operand::Assembly(_)
            ),
        };
        let is_done = instruction.operands(self.function).iter().all(is_plain)
            && backend.opcode(instruction.opcode).is_unconstrained;
        if !is_done {
            self.function.set_place(instruction.place);
            if instruction.opcode == InstId::INLINEASM {
                return Err("the native back end has no assembler for inline assembly".into());
            }
            if instruction.opcode == InstId::COPY && self.absorbs(instruction)? {
                return Ok(());
            }
            self.fix_inputs(&mut instruction)?;
            self.separate_inputs(instruction)?;
            self.note_writes(instruction);
        }
        self.code.push(instruction);
        Ok(())
    }

    fn name(&self, register: PhysReg) -> &str {
        self.backend.instructions.tables.description.register_name(register)
    }

    fn new_value_for(&mut self, register: PhysReg) -> Step<VirtReg> {
        let file = self.backend.registers();
        let class = file.largest_class(|class| file.lists(class, register));
        let class =
            class.ok_or_else(|| format!("no allocatable class has {}", self.name(register)))?;
        Ok(self.function.new_register(class))
    }

    fn copy(&mut self, to: VirtReg, from: Operand) {
        let operands = [Operand::def(to), from.constrained(Constraint::None)];
        let copy = self.function.new_instruction(InstId::COPY, &operands);
        self.code.push(copy);
    }

    fn fits(&self, value: VirtReg, register: PhysReg) -> bool {
        self.backend.registers().contains(self.function.class_of(value), register)
    }

    /// Takes a copy to or from a register that is allocated out of the code.
    fn absorbs(&mut self, copy: MachineInst) -> Step<bool> {
        let &[to, mut from] = copy.operands(self.function) else { return Ok(false) };
        let managed = |operand: Operand| operand.physical().filter(|&it| self.backend.manages(it));
        let (written, read) = (managed(to), managed(from));
        if let Some(register) = read {
            let wanted = to.as_virtual().filter(|&it| self.fits(it, register));
            let value = self.read(register, wanted)?;
            if to.as_virtual() == Some(value) {
                return Ok(true);
            }
            from = Operand::input(value);
            copy.operands_mut(self.function)[1] = from;
        }
        let Some(register) = written else { return Ok(false) };
        let value = match from
            .as_virtual()
            .filter(|&it| from.part().is_none() && self.fits(it, register))
        {
            Some(value) => value,
            None => {
                let value = self.new_value_for(register)?;
                self.copy(value, from);
                value
            }
        };
        self.write(register, Held::Value(value));
        Ok(true)
    }

    fn write(&mut self, register: PhysReg, new: Held) {
        self.held.retain(|&(other, _)| !self.backend.registers().overlap(register, other));
        self.held.push((register, new));
    }

    /// The value in a register. If that has no name yet, it gets `wanted`.
    fn read(&mut self, register: PhysReg, wanted: Option<VirtReg>) -> Step<VirtReg> {
        let file = self.backend.registers();
        let covers =
            |whole| file.units_of(register).iter().all(|it| file.units_of(whole).contains(it));
        let position = match self.held.iter().find(|it| covers(it.0)) {
            Some(&(whole, Held::Value(value))) if whole == register => return Ok(value),
            Some(&(_, Held::Written(position))) => position,
            _ => {
                return Err(format!(
                    "nothing before in the block writes just {}",
                    self.name(register)
                ));
            }
        };
        let value = wanted.map_or_else(|| self.new_value_for(register), Ok)?;
        let (writer, fixed) = (&mut self.code[position], Constraint::Fixed(register));
        let mut operands = writer.operands_mut(self.function).iter_mut();
        match operands.find(|it| it.is_def() && it.physical() == Some(register)) {
            Some(named) => *named = named.naming(value, None).constrained(fixed),
            None => {
                let result = Operand::register(value, RegFlags::IMPLICIT | RegFlags::DEF);
                writer.add_operands(self.function, &[result.constrained(fixed)]);
            }
        }
        self.held.insert(0, (register, Held::Value(value)));
        Ok(value)
    }

    /// Gives an instruction the values of the registers that it reads, and its description's constraints.
    fn fix_inputs(&mut self, instruction: &mut MachineInst) -> Step {
        let (backend, desc) = (self.backend, self.backend.desc(instruction.opcode));
        for &register in desc.implicit_uses.iter().filter(|&&it| backend.manages(it)) {
            // If only a part of it has a value, the instruction reads that part.
            let file = backend.registers();
            let is_part = |it: &PhysReg| {
                file.units_of(*it).iter().all(|it| file.units_of(register).contains(it))
            };
            let register = self.held.iter().map(|it| it.0).find(is_part).unwrap_or(register);
            let operand = Operand::register(register, RegFlags::IMPLICIT);
            if !instruction.operands(self.function).contains(&operand) {
                instruction.add_operands(self.function, &[operand]);
            }
        }
        for position in 0..instruction.operands(self.function).len() {
            let mut operand = instruction.operands(self.function)[position];
            let listed =
                desc.operands.get(position).filter(|_| operand.constraint() == Constraint::None);
            if let Some(result) = listed.and_then(|it| it.tied_to) {
                operand = operand.constrained(Constraint::Tied(result));
            } else if listed.is_some_and(|it| it.early_clobber) {
                operand = operand.constrained(Constraint::EarlyClobber);
            }
            let is_tied = matches!(operand.constraint(), Constraint::Tied(_));
            match (operand.physical().filter(|_| !operand.is_def()), operand.as_virtual()) {
                (Some(register), _) if backend.manages(register) => {
                    operand = operand.naming(self.read(register, None)?, None);
                    operand = if is_tied {
                        operand
                    } else {
                        operand.constrained(Constraint::Fixed(register))
                    };
                }
                // A reserved register cannot take the result.
                (Some(register), _) if is_tied => {
                    let value = self.new_value_for(register)?;
                    self.copy(value, operand);
                    operand = operand.naming(value, None);
                }
                (_, Some(_)) if operand.is_def() && operand.part().is_some() => {
                    return Err("a result is a whole register".into());
                }
                (_, Some(old)) if operand.has_flags(RegFlags::UNDEF) && !operand.is_def() => {
                    let value = self.function.new_register(self.function.class_of(old));
                    self.code.push(
                        self.function.new_instruction(InstId::IMPLICIT_DEF, &[Operand::def(value)]),
                    );
                    operand = operand.naming(value, operand.part());
                }
                _ => {}
            }
            instruction.operands_mut(self.function)[position] = operand;
        }
        Ok(())
    }

    fn part_class(&self, whole: VirtReg, index: SubRegIndex) -> Step<RegClassId> {
        let (class, description) =
            (self.function.class_of(whole), &self.backend.instructions.tables.description);
        self.backend.part_class(class, index).ok_or_else(|| {
            let (class, index) =
                (description.class(class).name, description.subregister_name(index));
            format!("no allocatable class has the part {index} of each register of {class}")
        })
    }

    /// Copies each input that the allocator could not simply move to where the instruction wants it.
    fn separate_inputs(&mut self, instruction: MachineInst) -> Step {
        if instruction.opcode == InstId::INSERT_SUBREG {
            let whole = &mut instruction.operands_mut(self.function)[1];
            *whole = whole.constrained(Constraint::Tied(0));
        }
        let operands = instruction.operands(self.function);
        let mut wanted = SmallVec::<[(usize, RegClassId); 4]>::new();
        if let Some(result) = operands.first().and_then(|it| it.virtual_def()) {
            for (position, _, index) in parts(operands) {
                wanted.push((position, self.part_class(result, index)?));
            }
        }
        for (position, operand) in operands.iter().enumerate() {
            let Some(value) = operand.virtual_use() else { continue };
            let own = operand.part().map(|index| self.part_class(value, index)).transpose()?;
            match operand.constraint() {
                Constraint::Tied(result) => {
                    let result = operands.get(usize::from(result)).and_then(|it| it.virtual_def());
                    let result = result.ok_or("an input is tied to what is no virtual result")?;
                    wanted.push((position, self.function.class_of(result)));
                }
                Constraint::Fixed(_) => wanted.extend(own.map(|class| (position, class))),
                _ => {}
            }
        }
        for (position, class) in wanted {
            let operand = instruction.operands(self.function)[position];
            let bank = operand
                .as_virtual()
                .filter(|_| operand.part().is_none())
                .map(|it| self.function.class_of(it));
            if !bank.is_some_and(|bank| self.backend.share_bank(bank, class)) {
                let value = self.function.new_register(class);
                self.copy(value, operand);
                instruction.operands_mut(self.function)[position] = operand.naming(value, None);
            }
        }
        // A part that is a named register, such as one of zeros, becomes a value like the others.
        let operands = instruction.operands(self.function);
        let named = operands
            .windows(2)
            .position(|it| it[0].physical().is_some() && matches!(it[1], Operand::SubRegIndex(_)));
        if let (Some(position), Some(result)) =
            (named, operands.first().and_then(|it| it.virtual_def()))
        {
            let (operand, Operand::SubRegIndex(index)) =
                (operands[position], operands[position + 1])
            else {
                return Ok(());
            };
            let value = self.function.new_register(self.part_class(result, index)?);
            self.copy(value, operand);
            instruction.operands_mut(self.function)[position] = Operand::input(value);
            return self.separate_inputs(instruction);
        }
        Ok(())
    }

    fn note_writes(&mut self, instruction: MachineInst) {
        let (backend, operands) = (self.backend, instruction.operands(self.function));
        let named = operands.iter().filter(|it| it.is_def()).filter_map(|it| it.physical());
        let all = named.chain(backend.desc(instruction.opcode).implicit_defs.iter().copied());
        let written: SmallVec<[_; 4]> = all.filter(|&it| backend.manages(it)).collect();
        if backend.convention_of(instruction.opcode, operands).is_some() {
            self.held.clear();
        }
        written.into_iter().for_each(|it| self.write(it, Held::Written(self.code.len())));
    }
}
