//! Writes machine instructions.

use super::Writer;
use super::phrases::push_lowercase;
use crate::Pointer;
use crate::ir::{GlobalId, Name};
use crate::llvm::keywords::ordering_keyword;
use crate::llvm::spelling::{quote, spell_text};
use isel_runtime::{
    Constraint, Description, InstDesc, InstFlags, InstId, MachineInst, MemFlags, MemOperand,
    NodeFlags, Operand, PhysReg, RegFlags, Register, SubRegIndex, ValueType, VirtReg,
};
use std::fmt::Write;

/// These are the lowest bits.
const FLAG_NAMES: [(NodeFlags, &str); 10] = [
    (NodeFlags::NO_NANS, "nnan "),
    (NodeFlags::NO_INFS, "ninf "),
    (NodeFlags::NO_SIGNED_ZEROS, "nsz "),
    (NodeFlags::RECIPROCAL, "arcp "),
    (NodeFlags::CONTRACT, "contract "),
    (NodeFlags::APPROXIMATE, "afn "),
    (NodeFlags::REASSOCIATE, "reassoc "),
    (NodeFlags::NO_UNSIGNED_WRAP, "nuw "),
    (NodeFlags::NO_SIGNED_WRAP, "nsw "),
    (NodeFlags::EXACT, "exact "),
];

const MEMORY_FLAG_NAMES: [(MemFlags, &str); 4] = [
    (MemFlags::VOLATILE, "volatile "),
    (MemFlags::NON_TEMPORAL, "non-temporal "),
    (MemFlags::DEREFERENCEABLE, "dereferenceable "),
    (MemFlags::INVARIANT, "invariant "),
];

#[inline(always)]
fn push_flags<F: Copy>(out: &mut String, names: &[(F, &str)], is_set: impl Fn(F) -> bool) {
    for &(flag, name) in names {
        if is_set(flag) {
            out.push_str(name);
        }
    }
}

fn push_physical(out: &mut String, description: &Description<'_>, first: PhysReg) {
    for distance in 0..first.count().into() {
        out.push(if distance == 0 { '$' } else { '_' });
        push_lowercase(out, description.register_name(first.offset(distance)));
    }
}

impl Writer<'_> {
    #[inline(always)]
    pub(super) fn instruction(&mut self, instruction: &MachineInst) {
        if instruction.opcode != InstId::COPY || !self.plain_copy(instruction) {
            self.any_instruction(instruction);
        }
    }

    /// Half of all instructions are copies that have nothing but their two registers.
    #[inline(always)]
    fn plain_copy(&mut self, copy: &MachineInst) -> bool {
        let &[
            Operand::Register { register: to, part: None, flags: RegFlags::DEF, .. },
            Operand::Register { register: from, part, flags, .. },
        ] = copy.operands(self.machine)
        else {
            return false;
        };
        if !flags.is_empty() || !copy.flags.is_empty() {
            return false;
        }
        self.out.push_str("    ");
        self.register(to);
        if let Register::Virtual(to) = to {
            self.class_of(to);
        }
        self.out.push_str(" = COPY ");
        self.register(from);
        if let Some(part) = part {
            self.out.push('.');
            self.subregister_index(part);
        }
        self.debug_location(copy, true);
        self.out.push('\n');
        true
    }

    #[inline(never)]
    fn any_instruction(&mut self, instruction: &MachineInst) {
        if let Some(assembly) = instruction.assembly(self.machine) {
            return self.assembly(instruction, assembly);
        }
        let description = self.description.instruction(instruction.opcode);
        let operands = instruction.operands(self.machine);
        let is_result = |operand: &&Operand| {
            operand.has_flags(RegFlags::DEF) && !operand.has_flags(RegFlags::IMPLICIT)
        };
        let (results, inputs) = operands.split_at(operands.iter().take_while(is_result).count());
        self.out.push_str("    ");
        for (index, result) in results.iter().enumerate() {
            match *result {
                Operand::Register {
                    register: Register::Virtual(register),
                    part: None,
                    flags: RegFlags::DEF,
                    ..
                } => {
                    self.register(register.into());
                    self.class_of(register);
                }
                _ => self.operand(result),
            }
            if index + 1 < results.len() {
                self.out.push_str(", ")
            } else {
                self.out.push_str(" = ")
            }
        }
        if !instruction.flags.is_empty() {
            let flags = instruction.flags;
            let format =
                move |out: &mut String| push_flags(out, &FLAG_NAMES, |flag| flags.contains(flag));
            self.phrases.flags.write(
                self.out,
                usize::from(flags.bits()) % (1 << FLAG_NAMES.len()),
                format,
            );
        }
        if description.flags.contains(InstFlags::MAY_RAISE_FP_EXCEPTION)
            && !instruction.flags.contains(NodeFlags::STRICT)
        {
            self.out.push_str("nofpexcept ");
        }
        self.out.push_str(description.name);

        // Each operand is followed by a comma, and the last comma is taken back.
        let (explicit, extra) =
            inputs.split_at(inputs.iter().take_while(|x| !x.has_flags(RegFlags::IMPLICIT)).count());
        let bare = self.out.len();
        for operand in explicit {
            match *operand {
                Operand::Immediate(0) => self.out.push_str(" 0,"),
                Operand::Immediate(value @ 1..1024) => {
                    let format = move |out: &mut String| {
                        out.extend([" ", itoa::Buffer::new().format(value), ","])
                    };
                    self.phrases.immediates.write(self.out, value as usize, format);
                }
                Operand::SubRegIndex(index) => {
                    let description = self.description;
                    let format = move |out: &mut String| {
                        out.extend([" %subreg.", description.subregister_name(index), ","])
                    };
                    self.phrases.subregister_operands.write(self.out, index.0.into(), format);
                }
                Operand::Register {
                    register: Register::Virtual(register),
                    part: None,
                    flags,
                    ..
                } if flags.is_empty() => {
                    let format = move |out: &mut String| {
                        out.extend([" %", itoa::Buffer::new().format(register.index()), ","])
                    };
                    self.phrases.inputs.write(self.out, register.index(), format);
                }
                _ => {
                    self.out.push(' ');
                    self.operand(operand);
                    self.out.push(',');
                }
            }
        }
        self.implicit_operands(instruction, &description);
        for operand in extra {
            let is_def = operand.has_flags(RegFlags::DEF);
            if is_def {
                self.out.push_str(" implicit-def ")
            } else {
                self.out.push_str(" implicit ")
            }
            self.operand(operand);
            self.out.push(',');
        }
        self.out.truncate(bare.max(self.out.len() - 1));
        self.debug_location(instruction, self.out.len() > bare);
        if let Some(memory) = instruction.memory(self.machine) {
            self.memory(memory);
        }
        self.out.push('\n');
    }

    #[inline(always)]
    pub(super) fn debug_location(&mut self, instruction: &MachineInst, has_operands: bool) {
        if let Some(location) = self.machine.lines.of(instruction) {
            self.out.push_str(if has_operands {
                ", debug-location !"
            } else {
                " debug-location !"
            });
            self.number(location.origin);
        }
    }

    /// The registers that every instruction of this opcode reads and writes.
    #[inline]
    fn implicit_operands(&mut self, instruction: &MachineInst, listed: &InstDesc<'_>) {
        let (defs, uses, description) =
            (listed.implicit_defs, listed.implicit_uses, self.description);
        let format = move |out: &mut String| {
            let defs = defs.iter().enumerate().map(|(index, register)| {
                let live = index >= 8 || instruction.live_implicit_defs >> index & 1 == 1;
                (if live { " implicit-def " } else { " implicit-def dead " }, register)
            });
            for (role, &register) in
                defs.chain(uses.iter().map(|register| (" implicit ", register)))
            {
                out.push_str(role);
                push_physical(out, description, register);
                out.push(',');
            }
        };
        match usize::from(instruction.live_implicit_defs) {
            _ if defs.is_empty() && uses.is_empty() => {}
            live @ ..2 => {
                let key = self.phrases.implicit_key(instruction.opcode);
                self.phrases.implicit_operands.write(self.out, 2 * key + live, format);
            }
            _ => format(self.out),
        }
    }

    #[inline(always)]
    pub(super) fn register(&mut self, register: Register) {
        match register {
            Register::Virtual(register) => {
                self.out.push('%');
                self.number(register.index());
            }
            Register::Physical(first) => {
                self.phrases.physical_register(self.out, self.description, first)
            }
        }
    }

    #[inline(always)]
    fn subregister_index(&mut self, index: SubRegIndex) {
        let description = self.description;
        let format = move |out: &mut String| out.push_str(description.subregister_name(index));
        self.phrases.subregister_indices.write(self.out, index.0.into(), format);
    }

    #[inline(always)]
    fn class_of(&mut self, register: VirtReg) {
        let (class, description) = (self.machine.class_of(register), self.description);
        self.phrases.classes.write(self.out, class.0.into(), move |out| {
            out.push(':');
            push_lowercase(out, description.class(class).name);
        });
    }

    pub(super) fn operand(&mut self, operand: &Operand) {
        match *operand {
            Operand::Register { register, part, flags, constraint } => {
                if flags.contains(RegFlags::UNDEF) {
                    self.out.push_str("undef ");
                }
                self.register(register);
                if let Some(part) = part {
                    self.out.push('.');
                    self.subregister_index(part);
                }
                if let (Register::Virtual(register), true) =
                    (register, flags.intersects(RegFlags::DEF | RegFlags::UNDEF))
                {
                    self.class_of(register);
                }
                // LLVM knows the other ties from its own description of the instruction.
                if let (Constraint::Tied(result), true) =
                    (constraint, flags.contains(RegFlags::IMPLICIT))
                {
                    let _ = write!(self.out, "(tied-def {result})");
                }
            }
            Operand::Immediate(value) => self.number(value),
            Operand::Float(ty, bits) => self.float(ty, bits),
            Operand::Block(block) => {
                self.out.push_str("%bb.");
                self.number(block.0);
            }
            Operand::FrameIndex(index) => {
                self.out.push_str(if index < 0 { "%fixed-stack." } else { "%stack." });
                self.number(if index < 0 { !index } else { index });
            }
            Operand::Symbol(symbol) => {
                if let Some(index) = symbol.relocation.checked_sub(1) {
                    self.out.extend([
                        "target-flags(",
                        self.names.relocations[usize::from(index)],
                        ") ",
                    ]);
                }
                self.global(GlobalId::from_raw(symbol.id));
                self.offset(symbol.offset.into());
            }
            Operand::SubRegIndex(index) => {
                self.out.push_str("%subreg.");
                self.subregister_index(index);
            }
            Operand::RegisterMask(mask) => {
                self.out.push_str(self.names.register_masks[mask as usize])
            }
            _ => unreachable!("the runtime has no other operand"),
        }
    }

    fn float(&mut self, ty: ValueType, bits: u64) {
        let _ = match ty {
            ValueType::F16 => write!(self.out, "half 0xH{bits:04X}"),
            ValueType::BF16 => write!(self.out, "bfloat 0xR{bits:04X}"),
            ValueType::F32 => write!(
                self.out,
                "float 0x{:016X}",
                f64::from(f32::from_bits(bits as u32)).to_bits()
            ),
            _ => write!(self.out, "double 0x{bits:016X}"),
        };
    }

    fn global(&mut self, id: GlobalId) {
        self.out.push('@');
        match &self.module.global(id).name {
            Name::Text(name) => spell_text(self.out, name),
            &Name::Number(number) => self.number(number),
        }
    }

    fn offset(&mut self, offset: i64) {
        if offset != 0 {
            self.out.push_str(if offset < 0 { " - " } else { " + " });
            self.number(offset.unsigned_abs());
        }
    }

    fn memory(&mut self, memory: &MemOperand) {
        let flags = memory.flags;
        self.out.push_str(" :: (");
        let target_flags = self.names.memory_flags;
        let format = move |out: &mut String| {
            push_flags(out, &MEMORY_FLAG_NAMES, |flag| flags.contains(flag));
            for (flag, name) in
                [MemFlags::TARGET_1, MemFlags::TARGET_2].into_iter().zip(target_flags)
            {
                if flags.contains(flag) {
                    out.extend(["\"", name, "\" "]);
                }
            }
            out.push_str(match (flags.contains(MemFlags::LOAD), flags.contains(MemFlags::STORE)) {
                (true, true) => "load store ",
                (true, false) => "load ",
                _ => "store ",
            });
        };
        self.phrases.accesses.write(self.out, flags.bits().into(), format);
        if memory.scope != 0 {
            self.out.push_str("syncscope(");
            quote(self.out, self.module.scopes()[usize::from(memory.scope)].as_bytes());
            self.out.push_str(") ");
        }
        for ordering in
            [memory.ordering, memory.failure_ordering].into_iter().map_while(ordering_keyword)
        {
            self.out.extend([ordering, " "]);
        }
        self.out.push_str("(s");
        self.number(memory.ty.bytes() * 8);
        self.out.push(')');
        if let Some(pointer) = memory.pointer {
            match (flags.contains(MemFlags::LOAD), flags.contains(MemFlags::STORE)) {
                (true, true) => self.out.push_str(" on "),
                (true, false) => self.out.push_str(" from "),
                _ => self.out.push_str(" into "),
            }
            match Pointer::from_number(pointer) {
                Pointer::Local(local) => {
                    self.out.push_str("%ir.");
                    self.locals.write_value(self.out, local);
                }
                Pointer::Global(global) => self.global(global),
                Pointer::OffsetTable => self.out.push_str("got"),
            }
            self.offset(memory.offset.into());
        }
        let has_base = memory.pointer.is_some() && memory.offset != 0;
        if has_base {
            self.out.push_str(", basealign ")
        } else {
            self.out.push_str(", align ")
        }
        self.number(if has_base { memory.base_align } else { memory.align() });
        if memory.address_space != 0 {
            self.out.push_str(", addrspace ");
            self.number(memory.address_space);
        }
        self.out.push(')');
    }
}
