//! How an instruction is encoded, printed and expanded. Code blocks go by their number in
//! [`Callbacks`](crate::Callbacks).

use super::stored::{Stored, stored_enums, stored_structs};
use crate::{InstId, PhysReg, RegClassId, SubRegIndex, ValueType};

stored_structs! {
    /// All that the passes after selection know of an instruction.
    #[derive(Default)]
    InstructionFacts {
        /// The first that the subtarget has and that holds the operands is used.
        encodings: Vec<Encoding>,
        /// If no encoding serves, the first of these that matches takes its place.
        expansions: Vec<Expansion>,
        /// Its `AsmString`.
        syntax: Vec<Syntax>,
        /// The branch with the same operands that is taken just when this one is not.
        opposite: Option<InstId>,
    }

    /// One way to write an instruction as bytes.
    Encoding {
        /// What the subtarget needs to have it.
        predicates: Vec<u32>,
        /// Its length in bytes, without a literal.
        size: u32,
        /// The bytes of the literal that may follow, or 0.
        literal_size: u32,
        /// Its assembly, unless that is the instruction's own.
        syntax: Vec<Syntax>,
        /// The bits that no operand gives, lowest word first.
        bits: Vec<u64>,
        /// One for each operand, but for one that is tied to an operand which bits hold.
        fields: Vec<Field>,
    }

    /// How an encoding holds one operand.
    Field {
        /// The operand's position.
        operand: u32,
        /// Where its bits go.
        runs: Vec<BitRun>,
        /// The bits of the operand that the runs hold.
        held: u64,
        /// The registers that it takes, if any. A class with no members stands for any other.
        class: Option<RegClassId>,
        /// The bits of a register's number that no run holds, if the others tell the class's registers apart.
        implied: u64,
        /// Whether it takes immediates.
        takes_values: bool,
        /// What an immediate has above the bits that are held.
        sign: Sign,
        /// The `ImmLeaf` that an immediate must pass.
        test: Option<TypedCall>,
        /// Its `EncoderMethod`.
        encoder: Option<u32>,
        /// How it takes an immediate that its bits cannot hold.
        literal: Option<Literal>,
        /// Whether a distance counts from the instruction's end, and not from its start.
        counts_from_end: bool,
        /// How it takes a symbol, by [`Symbol::relocation`](crate::Symbol::relocation).
        fixups: Vec<Fixup>,
    }

    /// How a field refers to the literal after its instruction.
    #[derive(Copy)]
    Literal {
        /// What the field's bits then hold.
        escape: u32,
        /// The encoder that gives the literal.
        encoder: u32,
    }

    /// Consecutive bits of an operand that are consecutive in an encoding.
    #[derive(Copy)]
    BitRun {
        /// The first bit in the operand.
        from: u8,
        /// The first bit in the encoding.
        to: u16,
        /// The number of bits. A run lies within one 64-bit word of the encoding.
        length: u8,
    }

    /// A code block, and the type of the constants that it gets.
    #[derive(Copy)]
    TypedCall {
        /// The block's number.
        number: u32,
        /// The type.
        ty: ValueType,
    }

    /// How a linker fills a field with a symbol's address.
    Fixup {
        /// The type of the ELF relocation.
        relocation: u32,
        /// Whether the value is the distance to the symbol.
        is_relative: bool,
        /// Whether the relocation names the field's first byte, and not the instruction's.
        is_at_field: bool,
        /// What makes the operand's value of the address or the distance.
        transform: Option<TypedCall>,
    }

    /// Instructions that take the place of one.
    Expansion {
        /// What the subtarget needs for it.
        predicates: Vec<u32>,
        /// One for each operand.
        tests: Vec<OperandTest>,
        /// The new instructions, in order.
        results: Vec<Template>,
    }

    /// One instruction of an expansion.
    Template {
        /// What it does.
        opcode: InstId,
        /// Its results, then its inputs.
        operands: Vec<OperandSource>,
    }
}

stored_enums! {
    /// Which immediates fit into a number of bits.
    #[derive(Copy, PartialEq, Eq)]
    Sign {
        /// Those with zeros above.
        0 Unsigned,
        /// Those with copies of the highest bit above.
        1 Signed,
        /// Both.
        2 Either,
    }

    /// A piece of an `AsmString`.
    Syntax {
        /// Text as it stands.
        0 Text(text: String),
        /// An operand's position, its `PrintMethod`, and the text of each of its fixups.
        1 Operand(position: u32, printer: Option<u32>, fixups: Vec<String>),
    }

    /// What an expansion asks of an operand.
    OperandTest {
        /// Nothing.
        0 Any,
        /// It is a register of this class.
        1 Class(class: RegClassId),
        /// It is this register.
        2 Register(register: PhysReg),
        /// It is this immediate.
        3 Literal(value: i64),
        /// It is an immediate that passes this `ImmLeaf`.
        4 Passes(test: TypedCall),
        /// It equals the operand at this position.
        5 SameAs(position: u32),
    }

    /// Where an operand of an expansion's result comes from.
    OperandSource {
        /// The old instruction's operand at this position.
        0 Operand(position: u32),
        /// This register.
        1 Register(register: PhysReg),
        /// This immediate.
        2 Literal(value: i64),
        /// A transform of immediates.
        3 Transform(transform: TypedCall, inputs: Vec<OperandSource>),
        /// A part of the register at this position.
        4 Part(position: u32, index: SubRegIndex),
    }
}
