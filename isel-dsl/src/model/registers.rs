//! Registers, their classes and subregister indices.

use super::{ClassId, RegisterId, SubRegId, TypeByMode};
use crate::records::RecordId;

/// A physical register.
#[derive(Debug, Clone)]
pub struct Register {
    /// The record's name. A tuple's joins its parts' with `_`. MIR writes it in lower case.
    pub name: String,
    /// Where it is declared. A tuple has no record of its own.
    pub record: Option<RecordId>,
    /// The `Aliases` field.
    pub aliases: Vec<RegisterId>,
    /// Its direct parts.
    pub subregs: Vec<(SubRegId, RegisterId)>,
    /// The classes that it is in. Sorted.
    pub classes: Vec<ClassId>,
}

/// A set of registers that hold the same types.
#[derive(Debug, Clone)]
pub struct RegisterClass {
    /// The record's name. MIR writes it in lower case.
    pub name: String,
    /// Where it is declared.
    pub record: RecordId,
    /// The types that it holds. Never empty.
    pub types: Vec<TypeByMode>,
    /// The size of one register.
    pub bits: u32,
    /// In allocation order.
    pub members: Vec<RegisterId>,
    /// The classes, itself among them, that have no other members than it and no smaller registers. Sorted.
    pub subclasses: Vec<ClassId>,
    /// Virtual registers may have this class.
    pub allocatable: bool,
    /// The `TSFlags` field.
    pub target_flags: u64,
}

/// The name of a part of a register.
#[derive(Debug, Clone)]
pub struct SubRegIndex {
    /// The record's name.
    pub name: String,
    /// The part's size, if it is fixed.
    pub bits: Option<u32>,
    /// The part's first bit, if it is fixed.
    pub offset: Option<u32>,
}
