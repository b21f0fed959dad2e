//! The table that finds a node equal to a new one.
//!
//! It is probed once for almost every node made, and emptied for every block. Linear probing finds
//! the node or its place in one walk, and is several times quicker than a general map at these sizes.

use super::Value;

const SMALLEST: usize = 256;

/// A node's hash is kept, so that growing the table reads no node. A node whose inputs change gets
/// one more entry.
#[derive(Clone, Copy, PartialEq)]
struct Entry {
    hash: u32,
    node: u32,
}

/// The entry token has index 0, and is never in the table.
const EMPTY: Entry = Entry { hash: 0, node: 0 };

pub(super) struct Shared {
    /// A power of two of them, at most half in use.
    entries: Vec<Entry>,
    count: usize,
}

/// Mixes a word into a hash, whose high half depends on all of it.
#[inline(always)]
pub(super) fn mix(hash: u64, word: u64) -> u64 {
    (hash.rotate_left(26) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl Shared {
    pub fn new() -> Self {
        Self { entries: vec![EMPTY; SMALLEST], count: 0 }
    }

    /// Costs no more than the nodes that it drops: after one huge block, the table is small again.
    pub fn clear(&mut self) {
        self.entries.truncate((8 * self.count).next_power_of_two().max(SMALLEST));
        self.entries.fill(EMPTY);
        self.count = 0;
    }

    /// Makes an empty table large enough for so many nodes.
    pub fn make_room(&mut self, count: usize) {
        if self.count == 0 && 2 * count > self.entries.len() {
            self.entries.resize((2 * count).next_power_of_two(), EMPTY);
        }
    }

    /// The node with this hash that `is_it` accepts, or else the position for such a node.
    #[inline(always)]
    pub fn find(&self, hash: u32, is_it: impl Fn(Value) -> bool) -> Result<Value, usize> {
        self.position(hash, is_it).map(|position| Value(self.entries[position].node))
    }

    #[inline(always)]
    fn position(&self, hash: u32, is_it: impl Fn(Value) -> bool) -> Result<usize, usize> {
        let mut position = ((u64::from(hash) * self.entries.len() as u64) >> 32) as usize;
        loop {
            match self.entries[position] {
                Entry { node: 0, .. } => return Err(position),
                entry if entry.hash == hash && is_it(Value(entry.node)) => return Ok(position),
                _ => position = (position + 1) & (self.entries.len() - 1),
            }
        }
    }

    /// Adds a node at the position that [`Self::find`] has just given.
    #[inline(always)]
    pub fn insert(&mut self, position: usize, hash: u32, node: Value) {
        self.entries[position] = Entry { hash, node: node.0 };
        self.count += 1;
        if 2 * self.count > self.entries.len() {
            self.grow();
        }
    }

    /// Makes a node impossible to find. Its entries stay, since others may lie behind them.
    pub fn hide(&mut self, hash: u32, node: Value) {
        while let Ok(position) = self.position(hash, |other| other == node) {
            self.entries[position].hash = !hash;
        }
    }

    #[cold]
    fn grow(&mut self) {
        let larger = vec![EMPTY; 4 * self.entries.len()];
        for entry in std::mem::replace(&mut self.entries, larger) {
            if entry != EMPTY
                && let Err(position) = self.position(entry.hash, |_| false)
            {
                self.entries[position] = entry;
            }
        }
    }
}
