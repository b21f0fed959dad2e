//! Writes inline assembly. In MIR each operand follows a number that describes it, whose fields are
//! those of `InlineAsm::Flag` in LLVM's `IR/InlineAsm.h`.

use super::Writer;
use crate::llvm::spelling::quote;
use isel_runtime::{
    AsmFlags, AsmOperand, AsmPlace, Assembly, Constraint, MachineInst, Operand, RegFlags,
};
use std::fmt::Write;

/// The kinds of operand.
const INPUT: u32 = 1;
const OUTPUT: u32 = 2;
const EARLY_OUTPUT: u32 = 3;
const CLOBBER: u32 = 4;
const CONSTANT: u32 = 5;

/// The field for how many operands a number describes.
const ONE_OPERAND: u32 = 1 << 3;
/// Where the field starts that has a class's number plus one, or the output that an input is tied to.
const DETAIL_SHIFT: u32 = 16;
const IS_TIED: u32 = 1 << 31;

/// The flags, in the order of their bits in MIR.
const FLAGS: [AsmFlags; 6] = [
    AsmFlags::SIDE_EFFECTS,
    AsmFlags::ALIGNS_STACK,
    AsmFlags::OTHER_DIALECT,
    AsmFlags::MAY_LOAD,
    AsmFlags::MAY_STORE,
    AsmFlags::CONVERGENT,
];

impl Writer<'_> {
    #[cold]
    pub(super) fn assembly(&mut self, instruction: &MachineInst, assembly: &Assembly) {
        self.out.push_str("    INLINEASM &");
        quote(self.out, &assembly.text);
        let flags =
            (0..).zip(FLAGS).map(|(bit, flag)| u32::from(assembly.flags.contains(flag)) << bit);
        let _ = write!(self.out, ", {}", flags.sum::<u32>());
        let operands = instruction.operands(self.machine).iter().enumerate();
        for (number, operand) in operands.filter(|(_, it)| !matches!(it, Operand::Assembly(_))) {
            let Operand::Register { register, flags, constraint, .. } = *operand else {
                let _ = write!(self.out, ", {}, ", CONSTANT | ONE_OPERAND);
                self.operand(operand);
                continue;
            };
            let is_early = constraint == Constraint::EarlyClobber;
            let kind = match assembly.operands.get(number) {
                Some(AsmOperand::Output { .. }) if is_early => EARLY_OUTPUT,
                Some(AsmOperand::Output { .. }) => OUTPUT,
                Some(_) => INPUT,
                None => CLOBBER,
            };
            let detail = match (constraint, assembly.place(number)) {
                (Constraint::Tied(output), _) => IS_TIED | u32::from(output) << DETAIL_SHIFT,
                (_, Some(AsmPlace::Class(class))) => self
                    .adapter
                    .class_number(class)
                    .map_or(0, |it| (u32::from(it) + 1) << DETAIL_SHIFT),
                _ => 0,
            };
            let role = match (flags.contains(RegFlags::DEF), operand.as_virtual()) {
                (true, Some(_)) => "def ",
                (true, None) => "implicit-def ",
                (false, _) => "",
            };
            let early = if is_early { "early-clobber " } else { "" };
            let _ = write!(self.out, ", {}, {role}{early}", kind | ONE_OPERAND | detail);
            self.operand(&Operand::register(register, flags - RegFlags::IMPLICIT));
            if let Constraint::Tied(output) = constraint {
                // The text and the flags come first, and each operand after its number.
                let _ = write!(self.out, "(tied-def {})", 3 + 2 * u32::from(output));
            }
        }
        self.debug_location(instruction, true);
        self.out.push('\n');
    }
}
