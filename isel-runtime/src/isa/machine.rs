//! What holds for a whole machine: its special registers, its conventions and its object files.

use super::stored::{Stored, stored_structs};
use crate::{InstId, Opcode, PhysReg, ValueType};

stored_structs! {
    /// A file's `Machine`, with the other records that concern no one instruction.
    Machine {
        /// The name of its ABI, as LLVM's module flag `target-abi` has it.
        abi: String,
        /// The registers that the allocator leaves alone.
        reserved: Vec<PhysReg>,
        /// Those of them that always read the same.
        constants: Vec<PhysReg>,
        /// For each register class, the flow graph along which its values live.
        flow_graphs: Vec<u8>,
        /// The stack pointer. The stack grows down.
        stack_pointer: PhysReg,
        /// The register that points to a frame whose size varies.
        frame_pointer: Option<PhysReg>,
        /// Where it points, in bytes from the top of the saved registers.
        frame_pointer_offset: i64,
        /// The register in which a call leaves the address to return to.
        return_address: Option<PhysReg>,
        /// The bytes that a call pushes.
        pushed_bytes: u32,
        /// The alignment in bytes of the stack pointer before a call.
        stack_alignment: u32,
        /// The alignment in bytes of a function.
        function_alignment: u32,
        /// The most loads or stores that stand for a call of `memcpy`, `memmove` or `memset`.
        inline_accesses: u32,
        /// The calling conventions. The first is that of library calls.
        conventions: Vec<CallingConv>,
        /// The operations that a library computes.
        library: Vec<LibraryCall>,
        /// The node of a call.
        call: Opcode,
        /// The node of a return.
        ret: Opcode,
        /// The node of a jump to a computed address.
        indirect_jump: Opcode,
        /// The instruction that jumps to a block.
        jump: InstId,
        /// `SPILL value, base, offset`.
        spill: InstId,
        /// `value = RELOAD base, offset`.
        reload: InstId,
        /// `sum = ADD_OFFSET base, offset`.
        add_offset: InstId,
        /// The lines that start an assembly file.
        assembly_header: String,
        /// What its object files state.
        elf: ElfFacts,
    }

    /// What an ELF file says of its machine.
    ElfFacts {
        /// `e_machine`.
        machine: u16,
        /// `e_flags`.
        flags: u32,
        /// The relocations for addresses in data.
        data_relocations: Vec<DataRelocation>,
    }

    /// The relocation that writes an address into data.
    #[derive(Copy)]
    DataRelocation {
        /// The size of what it writes.
        bytes: u32,
        /// Its type.
        relocation: u32,
    }

    /// Where arguments and results go, and what a call preserves.
    CallingConv {
        /// Its keywords in IR.
        names: Vec<String>,
        /// The registers of arguments. The first bank has the type of a word and of a stack slot. There is
        /// none where the target lowers calls itself.
        arguments: Vec<RegisterBank>,
        /// The registers of results.
        results: Vec<RegisterBank>,
        /// The registers that a call preserves.
        callee_saved: Vec<PhysReg>,
        /// A scalar of more words is passed as the address of a copy.
        most_words: u32,
        /// Whether a scalar may have some words in registers and the rest on the stack.
        splits_scalars: bool,
        /// Whether a scalar whose own bank is full goes into the registers of words.
        overflows_into_words: bool,
        /// Whether an integer that is marked as extended fills its whole word.
        extends_to_word: bool,
        /// Whether a `byval` argument is copied among the stack arguments, and not passed by address.
        copies_onto_stack: bool,
        /// Whether a function returns the address that it was given for its result.
        returns_result_address: bool,
        /// Whether variadic arguments are words in a row, so that a `va_list` is a pointer.
        has_variadic_words: bool,
    }

    /// Registers that take values of one type, in order.
    RegisterBank {
        /// The type.
        ty: ValueType,
        /// The registers.
        registers: Vec<PhysReg>,
    }

    /// A function that computes an operation, and has no other effect.
    LibraryCall {
        /// What the subtarget needs for it to be called.
        predicates: Vec<u32>,
        /// The operation.
        node: Opcode,
        /// The type of its result.
        ty: ValueType,
        /// The type of its first operand.
        operand: ValueType,
        /// Whether a narrow operand is extended with its sign, and not with zeros.
        is_signed: bool,
        /// The function's symbol.
        name: String,
    }
}
