//! A pattern as a list of checks on places in the DAG.

use isel_runtime::format::Probe;
use smallvec::SmallVec;

use super::pools::Pool;

/// An index into [`Places::paths`]. Equal paths have equal numbers in all patterns.
pub(super) type PathId = u32;

pub(super) const ROOT: PathId = 0;

/// How to get from the root to a value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Path {
    Root,
    Operand(PathId, u32),
    Result(PathId, u32),
    /// The result with this index of that complex pattern.
    Yielded(PathId, u32, u32),
}

/// What checks refer to by number.
#[derive(Default)]
pub(super) struct Places {
    pub paths: Pool<Path>,
    /// Lists of paths or of address spaces.
    pub lists: Pool<SmallVec<[u32; 4]>>,
}

impl Places {
    pub fn path(&mut self, path: Path) -> PathId {
        self.paths.insert_full(path).0 as u32
    }

    pub fn list(&mut self, numbers: impl IntoIterator<Item = u32>) -> u32 {
        self.lists.insert_full(numbers.into_iter().collect()).0 as u32
    }
}

/// One demand on the value at a path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Check {
    pub path: PathId,
    pub demand: Demand,
}

/// See `isel_runtime::format::Op`, which has the same names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Demand {
    Is(Probe, u32),
    PointerType,
    Operands(u32),
    LeadingOperands(u32),
    Result(u32),
    Same(PathId),
    Integer { least: u32, most: u32, step: u32 },
    SameType(PathId),
    Constant(i64),
    Splat(i64),
    Filled(bool),
    Uses(u32),
    Unshared,
    AddressSpace { list: u32 },
    Aligned(u64),
    Ordering(u8),
    Condition(u32),
    Test { test: u32, list: u32 },
    Complex { complex: u32, parent: PathId, count: u32 },
}

impl Check {
    /// Whether it runs the author's code. Such checks keep their order and come after the built-in
    /// ones, so that the code can rely on the shape of the match and on the subtarget.
    pub fn runs_code(self) -> bool {
        matches!(self.demand, Demand::Test { .. } | Demand::Complex { .. })
    }

    /// Whether one operation can decide both: they are equal, or cases of one switch.
    pub fn goes_with(self, other: Self) -> bool {
        match (self.demand, other.demand) {
            (Demand::Is(probe, _), Demand::Is(its, _)) => self.path == other.path && probe == its,
            _ => self == other,
        }
    }
}

/// A pattern that waits to be put into a tree.
pub(super) struct Row<'a> {
    pub pattern: u32,
    /// Each comes after those that yield its paths.
    pub checks: Vec<Check>,
    pub end: End<'a>,
}

/// What happens when all checks hold.
pub(super) enum End<'a> {
    Accept { recipe: u32, arguments: SmallVec<[PathId; 4]>, folded: SmallVec<[PathId; 2]> },
    Refuse(&'a str),
}
