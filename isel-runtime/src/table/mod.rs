//! A compiled pattern file, as plain data.

mod bytes;
pub mod format;
mod legalization;

pub use legalization::{Action, Setting, ShiftAmount};

use crate::{Description, Opcode};
use format::{PatternRow, Place, Program, Root};
use std::fmt;

/// A pattern's number in its [`Tables`]. Within a phase, a lower number has priority.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PatternId(#[doc(hidden)] pub u32);

impl PatternId {
    /// A small number, for side tables.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A set of rewrites that run together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Phase(#[doc(hidden)] pub u16);

impl Phase {
    /// Simplifies, before and after legalization.
    pub const COMBINE: Self = Self(0);
    /// Runs once, before types are made legal.
    pub const LOWER: Self = Self(1);
    /// Runs on any node, once types are legal.
    pub const LEGALIZE: Self = Self(2);
    /// Runs on the nodes that a target wants expanded.
    pub const EXPAND: Self = Self(3);
    /// Runs just before selection.
    pub const LATE: Self = Self(4);

    /// The record names of the phases that every table starts with, in order.
    #[doc(hidden)]
    pub const STANDARD: [&'static str; 5] = ["Combine", "Lower", "Legalize", "Expand", "Late"];
}

/// All that a pattern file compiles to, apart from its code blocks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tables<'t> {
    /// Its nodes, registers and instructions.
    pub description: Description<'t>,
    #[doc(hidden)]
    pub program: Program<'t>,
    /// What the passes after selection need.
    pub isa: crate::isa::Isa<'t>,
}

impl<'t> Tables<'t> {
    /// Every pattern. A pattern as written may have become several, one for each variant.
    pub fn patterns(&self) -> impl ExactSizeIterator<Item = PatternId> + use<> {
        (0..PatternRow::count(self.program.patterns) as u32).map(PatternId)
    }

    /// Whether any pattern that selects instructions has this opcode at its root.
    pub fn selects(&self, opcode: Opcode) -> bool {
        let mut roots = Root::all(self.program.roots);
        roots.any(|root| root.stage == 0 && root.opcode as usize == opcode.index())
    }

    /// Where a pattern is written.
    pub fn origin(&self, pattern: PatternId) -> Origin<'t> {
        let Program { patterns, places, files, .. } = self.program;
        Origin { places, files, place: PatternRow::get(patterns, pattern.index()).place }
    }
}

/// Where a pattern is written. It prints as `buffer.td:40 (from buffer.td:97, amdgpu.td:12)`, with
/// the `defm`s that made it. Paths are relative to the folder of the root file.
#[derive(Clone, Copy, Debug)]
pub struct Origin<'t> {
    places: &'t [u8],
    files: &'t [&'t str],
    place: u32,
}

impl<'t> Origin<'t> {
    /// The file and line of the pattern, then those of each `defm`, the nearest first.
    pub fn lines(self) -> impl Iterator<Item = (&'t str, u32)> {
        let row = move |index: u32| Place::get(self.places, index as usize);
        std::iter::successors(Some(row(self.place)), move |at| at.caller.checked_sub(1).map(row))
            .map(move |place| (self.files[place.file as usize], place.line))
    }
}

impl fmt::Display for Origin<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut close = "";
        for (index, (file, line)) in self.lines().enumerate() {
            write!(f, "{}{file}:{line}", ["", " (from ", ", "][index.min(2)])?;
            close = if index == 0 { "" } else { ")" };
        }
        f.write_str(close)
    }
}
