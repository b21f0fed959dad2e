//! Trees in which equal subtrees are one node.

use std::hash::BuildHasher;
use std::hash::Hash;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::{Mark, Name, NodeId, Op, Trees};

/// All that a node is.
#[derive(PartialEq, Eq, Hash)]
pub struct Parts<'a, T> {
    pub op: Op,
    pub name: Option<Name>,
    pub children: &'a [NodeId],
    pub types: &'a [T],
    pub marks: &'a [Mark],
}

#[derive(Debug)]
pub struct Store<T> {
    pub trees: Trees<T>,
    known: HashTable<(u32, NodeId)>,
}

impl<T> Default for Store<T> {
    fn default() -> Self {
        Self { trees: Trees::default(), known: HashTable::new() }
    }
}

impl<T: Copy + Eq + Hash> Store<T> {
    pub fn intern(&mut self, parts: Parts<'_, T>) -> NodeId {
        // The table reads a hash's highest and lowest bits.
        let spread = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let hash = FxBuildHasher.hash_one(&parts) as u32;
        let is_it = |&(other, id): &(u32, NodeId)| other == hash && self.trees.parts(id) == parts;
        if let Some(&(_, id)) = self.known.find(spread(hash), is_it) {
            return id;
        }
        let id = self.trees.push(parts);
        self.known.insert_unique(spread(hash), (hash, id), |entry| spread(entry.0));
        id
    }
}
