//! What a pattern file says beyond selection: encodings, syntax, expansions, frames and conventions.
//!
//! The tables hold it as bytes, which compile quickly. `isel-machine` loads an instruction's part when it
//! first meets that instruction.

mod instruction;
mod machine;
mod stored;

pub use instruction::{
    BitRun, Encoding, Expansion, Field, Fixup, InstructionFacts, Literal, OperandSource,
    OperandTest, Sign, Syntax, Template, TypedCall,
};
pub use machine::{CallingConv, DataRelocation, ElfFacts, LibraryCall, Machine, RegisterBank};

use crate::InstId;
use stored::Stored;

/// The bytes that the other types of this module are loaded from.
#[derive(Clone, Copy, Debug, Default)]
pub struct Isa<'t> {
    /// The `Machine`'s triple. It is empty if the file has no such def.
    pub triple: &'t str,
    /// The `Machine`'s data layout.
    pub data_layout: &'t str,
    /// Whether the file's `CallingConv`s place arguments. If not, selection needs nothing of its `Machine`.
    pub lowers_calls: bool,
    #[doc(hidden)]
    pub machine: &'t [u8],
    /// For each instruction, four bytes that say where its facts start.
    #[doc(hidden)]
    pub starts: &'t [u8],
    #[doc(hidden)]
    pub instructions: &'t [u8],
}

impl Isa<'_> {
    /// Whether the file has a `Machine`.
    pub fn has_machine(&self) -> bool {
        !self.machine.is_empty()
    }

    /// Loads the file's `Machine`.
    pub fn machine(&self) -> Option<Machine> {
        self.has_machine().then(|| Machine::load(&mut { self.machine }))
    }

    /// Loads an instruction's facts.
    pub fn instruction(&self, instruction: InstId) -> InstructionFacts {
        let start = self.starts.as_chunks().0.get(instruction.0 as usize);
        start.map_or_else(Default::default, |&start| {
            InstructionFacts::load(&mut &self.instructions[u32::from_le_bytes(start) as usize..])
        })
    }
}

/// What an [`Isa`] borrows.
#[doc(hidden)]
#[derive(Debug, Default)]
pub struct IsaBuffers {
    pub triple: String,
    pub data_layout: String,
    pub lowers_calls: bool,
    machine: Vec<u8>,
    starts: Vec<u8>,
    instructions: Vec<u8>,
}

impl IsaBuffers {
    pub fn set_machine(&mut self, machine: &Machine) {
        machine.store(&mut self.machine);
    }

    pub fn add_instruction(&mut self, facts: &InstructionFacts) {
        self.starts.extend((self.instructions.len() as u32).to_le_bytes());
        facts.store(&mut self.instructions);
    }

    pub fn borrow(&self) -> Isa<'_> {
        let Self { triple, data_layout, lowers_calls, machine, starts, instructions } = self;
        Isa { triple, data_layout, lowers_calls: *lowers_calls, machine, starts, instructions }
    }
}
