//! From selected code to bytes, for any target whose pattern file has a `Machine`. It knows no IR.
//!
//! A [`Backend`] runs the [`passes`] on a [`MachineFunction`](isel_runtime::MachineFunction) in SSA form,
//! and assembles it. An [`Object`] gathers functions and data, and becomes an ELF file, assembly text, or an
//! [`Image`] for a JIT. An [`InstructionSet`] encodes and prints single instructions.

mod allocate;
mod assemble;
mod backend;
mod coalesce;
mod constrain;
mod dead_code;
mod error;
mod expand;
mod flow;
mod frame;
mod instructions;
mod layout;
mod object;
mod operands;
mod registers;

pub use assemble::Code;
pub use backend::{
    Backend, Pass, allocate_registers, constrain_operands, expand_pseudos, lay_out_blocks, passes,
};
pub use error::Error;
pub use instructions::{InstructionSet, spell_symbol};
pub use object::{
    Base, Binding, CodePadding, Contents, Definition, Formula, Identity, Image, Linking, Object,
    Relocation, Section, SectionKind, Symbol, Visibility,
};
