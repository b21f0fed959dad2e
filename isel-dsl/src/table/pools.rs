//! The types and leaves that operations name by index.

use isel_runtime::format::{Leaf, List, POINTER_TYPE};
use isel_runtime::{Opcode, ValueType};
use rustc_hash::FxBuildHasher;

/// Distinct items, numbered in the order that they came.
pub(super) type Pool<T> = indexmap::IndexSet<T, FxBuildHasher>;

#[derive(Default)]
pub(super) struct Pools {
    types: Pool<ValueType>,
    leaves: Pool<Leaf>,
}

impl Pools {
    /// `None` stands for `iPTR`.
    pub fn ty(&mut self, ty: Option<ValueType>) -> u32 {
        ty.map_or(POINTER_TYPE, |ty| self.types.insert_full(ty).0 as u32 + 1)
    }

    pub fn leaf(&mut self, opcode: Opcode, ty: Option<ValueType>, payload: u64) -> u32 {
        let leaf = Leaf { opcode: opcode.index() as u16, ty: self.ty(ty) as u16, payload };
        self.leaves.insert_full(leaf).0 as u32
    }

    pub fn into_bytes(self) -> (Vec<u8>, Vec<u8>) {
        let types = std::iter::once(ValueType::I64).chain(self.types).map(ValueType::to_raw);
        let mut leaves = Vec::new();
        for leaf in self.leaves {
            leaf.push(&mut leaves);
        }
        (List::encode(types), leaves)
    }
}
