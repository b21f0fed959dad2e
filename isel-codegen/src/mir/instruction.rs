//! Writes machine instructions.

use super::{Writer, yaml};
use crate::Pointer;
use crate::ir::GlobalId;
use isel_runtime::{
    AtomicOrdering, InstFlags, MachineInst, MemFlags, MemOperand, NodeFlags, Operand, RegFlags,
    Register, ValueType,
};
use std::fmt::Write;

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

fn ordering_name(ordering: AtomicOrdering) -> &'static str {
    match ordering {
        AtomicOrdering::NotAtomic => "",
        AtomicOrdering::Unordered => "unordered ",
        AtomicOrdering::Monotonic => "monotonic ",
        AtomicOrdering::Acquire => "acquire ",
        AtomicOrdering::Release => "release ",
        AtomicOrdering::AcquireRelease => "acq_rel ",
        AtomicOrdering::SequentiallyConsistent => "seq_cst ",
    }
}

fn has_flags(operand: &Operand, wanted: RegFlags) -> bool {
    matches!(operand, Operand::Register { flags, .. } if flags.contains(wanted))
}

impl Writer<'_> {
    pub(super) fn instruction(&mut self, instruction: &MachineInst) {
        let description = self.description.instruction(instruction.opcode);
        let operands = &instruction.operands[..];
        let is_result = |operand: &&Operand| {
            has_flags(operand, RegFlags::DEF) && !has_flags(operand, RegFlags::IMPLICIT)
        };
        let (results, inputs) = operands.split_at(operands.iter().take_while(is_result).count());
        self.out.push_str("    ");
        for (index, result) in results.iter().enumerate() {
            self.operand(result);
            self.out.push_str(if index + 1 < results.len() { ", " } else { " = " });
        }
        if !instruction.flags.is_empty() {
            self.out.extend(
                FLAG_NAMES
                    .iter()
                    .filter(|(flag, _)| instruction.flags.contains(*flag))
                    .map(|(_, name)| *name),
            );
        }
        if description.flags.contains(InstFlags::MAY_RAISE_FP_EXCEPTION)
            && !instruction.flags.contains(NodeFlags::STRICT)
        {
            self.out.push_str("nofpexcept ");
        }
        self.out.push_str(description.name);

        let mut separator = " ";
        let mut next = |out: &mut String, prefix| {
            out.extend([std::mem::replace(&mut separator, ", "), prefix])
        };
        let (explicit, extra) = inputs
            .split_at(inputs.iter().take_while(|x| !has_flags(x, RegFlags::IMPLICIT)).count());
        for operand in explicit {
            next(self.out, "");
            self.operand(operand);
        }
        for (index, &register) in description.implicit_defs.iter().enumerate() {
            let live = index >= 8 || instruction.live_implicit_defs >> index & 1 == 1;
            next(self.out, if live { "implicit-def " } else { "implicit-def dead " });
            self.register(register.into());
        }
        for &register in description.implicit_uses {
            next(self.out, "implicit ");
            self.register(register.into());
        }
        for operand in extra {
            next(
                self.out,
                if has_flags(operand, RegFlags::DEF) { "implicit-def " } else { "implicit " },
            );
            self.operand(operand);
        }
        if let Some(memory) = &instruction.memory {
            self.memory(memory);
        }
        self.out.push('\n');
    }

    fn lowercase(&mut self, name: &str) {
        let start = self.out.len();
        self.out.push_str(name);
        self.out[start..].make_ascii_lowercase();
    }

    pub(super) fn register(&mut self, register: Register) {
        match register {
            Register::Virtual(register) => {
                self.out.push('%');
                self.number(register.index());
            }
            Register::Physical(first) => {
                for distance in 0..first.count().into() {
                    self.out.push(if distance == 0 { '$' } else { '_' });
                    self.lowercase(self.description.register_name(first.offset(distance)));
                }
            }
        }
    }

    fn operand(&mut self, operand: &Operand) {
        match *operand {
            Operand::Register { register, part, flags } => {
                if flags.contains(RegFlags::UNDEF) {
                    self.out.push_str("undef ");
                }
                self.register(register);
                if let Some(part) = part {
                    self.out.extend([".", self.description.subregister_name(part)]);
                }
                if let (Register::Virtual(register), true) =
                    (register, flags.intersects(RegFlags::DEF | RegFlags::UNDEF))
                {
                    self.out.push(':');
                    self.lowercase(
                        self.description.class(self.context.machine.class_of(register)).name,
                    );
                }
                if flags.contains(RegFlags::TIED) {
                    self.out.push_str("(tied-def 0)");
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
                self.global(GlobalId(symbol.id));
                self.offset(symbol.offset.into());
            }
            Operand::SubRegIndex(index) => {
                self.out.extend(["%subreg.", self.description.subregister_name(index)])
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
        self.name(self.context.module.global(id).name);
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
        self.out.extend(
            MEMORY_FLAG_NAMES
                .iter()
                .filter(|(flag, _)| flags.contains(*flag))
                .map(|(_, name)| *name),
        );
        for (flag, name) in
            [MemFlags::TARGET_1, MemFlags::TARGET_2].into_iter().zip(self.names.memory_flags)
        {
            if flags.contains(flag) {
                self.out.extend(["\"", name, "\" "]);
            }
        }
        let (kind, preposition) =
            match (flags.contains(MemFlags::LOAD), flags.contains(MemFlags::STORE)) {
                (true, true) => ("load store ", " on "),
                (true, false) => ("load ", " from "),
                _ => ("store ", " into "),
            };
        self.out.push_str(kind);
        if memory.scope != 0 {
            self.out.push_str("syncscope(\"");
            yaml::write_printable(self.out, self.context.module.scopes[usize::from(memory.scope)]);
            self.out.push_str("\") ");
        }
        self.out.extend([
            ordering_name(memory.ordering),
            ordering_name(memory.failure_ordering),
            "(s",
        ]);
        self.number(memory.ty.bytes() * 8);
        self.out.push(')');
        if let Some(pointer) = memory.pointer {
            self.out.push_str(preposition);
            match Pointer::from_number(pointer) {
                Pointer::Local(local) => {
                    self.out.push_str("%ir.");
                    self.name(self.context.function.body.locals[local.index()].name);
                }
                Pointer::Global(global) => self.global(global),
                Pointer::OffsetTable => self.out.push_str("got"),
            }
            self.offset(memory.offset.into());
        }
        let has_base = memory.pointer.is_some() && memory.offset != 0;
        self.out.push_str(if has_base { ", basealign " } else { ", align " });
        self.number(if has_base { memory.base_align } else { memory.align() });
        if memory.address_space != 0 {
            self.out.push_str(", addrspace ");
            self.number(memory.address_space);
        }
        self.out.push(')');
    }
}
