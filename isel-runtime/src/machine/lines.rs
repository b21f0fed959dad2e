//! The lines of a user's source that a function's instructions come from.

use super::MachineInst;
use std::sync::Arc;

/// A place in a user's source, for profilers and debuggers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DebugLocation {
    /// The file's path.
    pub file: Arc<str>,
    /// The line, counted from 1; 0 for code that belongs to no one line.
    pub line: u32,
    /// The column, counted from 1; 0 if it is unknown.
    pub column: u32,
    /// The front end's number for it, which also stands for its scope and where that is inlined.
    pub origin: u32,
}

/// The location of each [place](MachineInst::place) of a function. No pass reads it, so it changes no code.
#[derive(Clone, Debug, Default)]
pub struct LineTable(Vec<Option<DebugLocation>>);

impl LineTable {
    /// Gives the instructions of a place their location.
    pub fn set(&mut self, place: u32, location: DebugLocation) {
        let place = place as usize;
        self.0.resize(self.0.len().max(place + 1), None);
        self.0[place] = Some(location);
    }

    /// Where an instruction comes from, if the front end has said.
    #[inline]
    pub fn of(&self, instruction: &MachineInst) -> Option<&DebugLocation> {
        self.0.get(instruction.place as usize)?.as_ref()
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }
}
