//! Why a function or an object cannot be finished.

use isel_runtime::{MachineFunction, MachineInst};
use std::fmt;

/// A cause, and the instruction that has it, if one does.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// A lowercase clause with no full stop.
    pub cause: String,
    /// The instruction as text.
    pub instruction: Option<String>,
    /// The instruction's [place](MachineInst::place), or else 0.
    pub place: u32,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// An error about no one instruction.
    #[cold]
    pub fn new(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), instruction: None, place: 0 }
    }

    /// An error about an instruction of a function.
    #[cold]
    pub fn at(
        function: &MachineFunction,
        instruction: &MachineInst,
        cause: impl Into<String>,
    ) -> Self {
        let text = Some(function.describe(instruction));
        Self { cause: cause.into(), instruction: text, place: instruction.place }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)?;
        self.instruction.iter().try_for_each(|text| write!(f, ", in `{text}`"))
    }
}

impl std::error::Error for Error {}
