//! How much a description may ask for. `docs/tablegen.md` lists these.

/// Brackets within brackets, statements within statements, and lists and dags within each other.
pub const NESTING: usize = 1000;
/// Operators within operators, once variables have been replaced.
pub(crate) const EXPRESSION_DEPTH: usize = 20_000;
/// Class instances that are being made at one time.
pub(crate) const RECURSION: usize = 10_000;
/// Operators, fields and instances that are being evaluated at one time.
pub(crate) const EVALUATION_DEPTH: usize = 60_000;
pub(crate) const INCLUDE_DEPTH: usize = 200;
pub(crate) const INCLUDES: usize = 100_000;
/// Bytes of text, with includes counted each time.
pub(crate) const SOURCE_BYTES: usize = 64 << 20;
pub(crate) const TEMPLATE_ARGUMENTS: usize = 1000;
pub(crate) const RECORDS: usize = 2_000_000;
pub(crate) const LIST_LENGTH: usize = 2_000_000;
pub(crate) const STRING_BYTES: usize = 16 << 20;
pub(crate) const BITS_WIDTH: usize = 1 << 16;
/// The parts of one value, with shared parts counted each time.
pub(crate) const VALUE_SIZE: usize = 1 << 24;
/// The superclasses of one record, with shared ones counted each time.
pub(crate) const SUPERCLASSES: usize = 10_000;
pub(crate) const MEMORY_BYTES: usize = 800 << 20;
pub(crate) const STEPS: u64 = 140_000_000;
pub(crate) const ERRORS: usize = 100;

/// Runs `work` on a stack that is deep enough for any input within the limits.
pub fn on_large_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(240 << 20, 256 << 20, work)
}
