//! Shows a machine function to a person. No program reads this form.

use super::{
    Constraint, MachineFunction, MachineInst, Operand, PhysReg, Probability, RegFlags, Register,
};
use std::fmt::{self, Display, Formatter};

impl Display for MachineFunction {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "function {}", self.name)?;
        for (index, object) in self.frame.objects.iter().enumerate() {
            writeln!(f, "  stack.{index}: {} bytes, align {}", object.size, object.align)?;
        }
        for (index, argument) in self.frame.arguments.iter().enumerate() {
            writeln!(f, "  argument.{index}: {} bytes at {}", argument.size, argument.offset)?;
        }
        let numbered = self.block_ids().filter(|_| self.layout.is_empty());
        for id in numbered.chain(self.layout.iter().copied()) {
            let (index, block) = (id.0, self.block(id));
            write!(f, "bb.{index}:")?;
            for (position, edge) in block.successors().iter().enumerate() {
                let percent =
                    100.0 * f64::from(edge.probability.0) / f64::from(Probability::ALWAYS.0);
                let lead = if position == 0 { " ->" } else { "," };
                write!(f, "{lead} bb.{} ({percent:.0}%)", edge.target.0)?;
            }
            for edge in self.lane_edges.iter().filter(|edge| edge.source == id) {
                write!(f, " => bb.{} (graph {})", edge.target.0, edge.graph)?;
            }
            writeln!(f)?;
            for instruction in block.phis.iter().chain(&block.instructions) {
                writeln!(f, "  {}", self.describe(instruction))?;
            }
        }
        Ok(())
    }
}

impl MachineFunction {
    /// One instruction as text, such as `%2:GPR = ADD %0, %1`.
    pub fn describe(&self, instruction: &MachineInst) -> String {
        let operands = instruction.operands(self);
        let is_result = |operand: &&Operand| {
            operand.has_flags(RegFlags::DEF) && !operand.has_flags(RegFlags::IMPLICIT)
        };
        let (results, inputs) = operands.split_at(operands.iter().take_while(is_result).count());
        let list = |operands: &[Operand]| {
            operands
                .iter()
                .map(|&operand| self.operand_text(operand))
                .collect::<Vec<_>>()
                .join(", ")
        };
        let name = match self.description {
            Some(description) => description.instruction(instruction.opcode).name.to_owned(),
            None => format!("opcode{}", instruction.opcode.0),
        };
        let equals = if results.is_empty() { "" } else { " = " };
        let mut text =
            format!("{}{equals}{name} {}", list(results), list(inputs)).trim_end().to_owned();
        if let Some(memory) = instruction.memory(self) {
            let (ty, space, align) = (memory.ty, memory.address_space, memory.align());
            text += &format!(" <{ty}, addrspace {space}, align {align}>");
        }
        if let Some(location) = self.lines.of(instruction) {
            text += &format!(
                " ; {}:{}:{}",
                location.file.escape_debug(),
                location.line,
                location.column
            );
        }
        text
    }

    fn physical_text(&self, first: PhysReg) -> String {
        let name = |register: PhysReg| match self.description {
            Some(description) => description.register_name(register).to_owned(),
            None => format!("r{}", register.number()),
        };
        match first.count() {
            0 | 1 => format!("${}", name(first)),
            count => format!("${}..{}", name(first), name(first.offset(u16::from(count) - 1))),
        }
    }

    fn operand_text(&self, operand: Operand) -> String {
        let subregister = |index: crate::SubRegIndex| match self.description {
            Some(description) => description.subregister_name(index).to_owned(),
            None => format!("sub{}", index.0),
        };
        match operand {
            Operand::Register { register, part, flags, constraint } => {
                let mut text =
                    match (flags.contains(RegFlags::IMPLICIT), flags.contains(RegFlags::DEF)) {
                        (true, true) => "implicit-def ",
                        (true, false) => "implicit ",
                        _ if flags.contains(RegFlags::UNDEF) => "undef ",
                        _ => "",
                    }
                    .to_owned();
                match register {
                    Register::Physical(register) => text += &self.physical_text(register),
                    Register::Virtual(register) => text += &format!("%{}", register.index()),
                }
                text.extend(part.map(|part| format!(".{}", subregister(part))));
                if let (Register::Virtual(register), true, Some(description)) =
                    (register, flags.contains(RegFlags::DEF), self.description)
                {
                    text += &format!(":{}", description.class(self.class_of(register)).name);
                }
                match constraint {
                    Constraint::None => text,
                    Constraint::Tied(result) => format!("{text}(tied {result})"),
                    Constraint::Fixed(register) => {
                        format!("{text}(in {})", self.physical_text(register))
                    }
                    Constraint::EarlyClobber => format!("{text}(early-clobber)"),
                }
            }
            Operand::Immediate(value) => value.to_string(),
            Operand::Float(ty, bits) => format!("{ty} {bits:#x}"),
            Operand::Block(block) => format!("bb.{}", block.0),
            Operand::FrameIndex(index @ 0..) => format!("stack.{index}"),
            Operand::FrameIndex(index) => format!("argument.{}", !index),
            Operand::Symbol(symbol) => {
                let name = self.symbols.get(&symbol.id).map_or("?", |name| name);
                match symbol.offset {
                    0 => format!("@{name}"),
                    offset => format!("@{name}{offset:+}"),
                }
            }
            Operand::SubRegIndex(index) => subregister(index),
            Operand::RegisterMask(mask) => format!("mask.{mask}"),
            Operand::Assembly(id) => match self.assemblies.get(id.0 as usize) {
                Some(assembly) => format!("\"{}\"", assembly.text.escape_ascii()),
                None => "?".to_owned(),
            },
        }
    }
}
