//! Use counts and replacement.
//!
//! A node is live while the root reaches it. Only live nodes count as users, so a node made in
//! vain costs no one its single use. Replacing a node forwards its results and moves their counts;
//! users see the new values through [`Dag::resolve`] until the pass has rebuilt them.

use super::{Dag, Value};

#[derive(Clone, Copy)]
pub(super) struct Link {
    /// The value that stands for this one: itself, unless it was replaced.
    forward: Value,
    uses: u32,
    /// The uses of all results together. Kept in the first result's link.
    node_uses: u32,
}

impl Link {
    pub(super) fn new(value: Value) -> Self {
        Self { forward: value, uses: 0, node_uses: 0 }
    }
}

impl Dag {
    /// The value that everything live leads to.
    pub fn root(&self) -> Value {
        self.resolve(self.root)
    }

    /// Makes `root` and all that it depends on live, in place of the old root.
    pub fn set_root(&mut self, root: Value) {
        let old = std::mem::replace(&mut self.root, root);
        self.acquire(root, 1);
        self.release(old);
    }

    /// How many operands of live nodes are this value.
    #[inline]
    pub fn use_count(&self, value: Value) -> u32 {
        self.links[value.index()].uses
    }

    /// Whether exactly one operand of a live node is this value.
    #[inline]
    pub fn has_one_use(&self, value: Value) -> bool {
        self.use_count(value) == 1
    }

    /// Whether the root depends on any result of the node.
    #[inline]
    pub fn is_live(&self, node: Value) -> bool {
        self.links[self.node_of(node).index()].node_uses != 0
    }

    /// Whether the node was replaced in the current pass.
    #[inline]
    pub fn is_replaced(&self, node: Value) -> bool {
        self.links[node.index()].forward != node
    }

    /// The value that stands for this one now.
    #[inline]
    pub fn resolve(&self, mut value: Value) -> Value {
        while self.is_replaced(value) {
            value = self.links[value.index()].forward;
        }
        value
    }

    /// Makes `results` stand for the results of `node`, one for one. Returns false, and changes
    /// nothing, if one of them stands for a result of `node` itself.
    ///
    /// # Panics
    /// If the number of results differs.
    pub fn replace(&mut self, node: Value, results: &[Value]) -> bool {
        let node = self.node_of(node);
        assert_eq!(results.len(), self.results(node).len(), "one value replaces each result");
        if results.iter().any(|&result| self.node_of(self.resolve(result)) == node) {
            return false;
        }
        let was_live = self.is_live(node);
        for (old, &new) in self.results(node).zip(results) {
            self.acquire(new, self.use_count(old));
        }
        for (old, &new) in self.results(node).zip(results) {
            self.links[old.index()] = Link { forward: self.resolve(new), uses: 0, node_uses: 0 };
        }
        if was_live {
            for index in 0..self.inputs(node).len() {
                self.release(self.inputs(node)[index]);
            }
        }
        self.replacements += 1;
        true
    }

    /// Takes the newest of the nodes that have become live since the last call.
    #[doc(hidden)]
    pub fn pop_revived(&mut self) -> Option<Value> {
        self.revived.pop()
    }

    #[doc(hidden)]
    pub fn forget_revived(&mut self) {
        self.revived.clear();
    }

    /// How many nodes have been replaced so far.
    pub(crate) fn replacements(&self) -> usize {
        self.replacements
    }

    /// Ends a pass. No live node may still have a replaced input.
    pub(crate) fn forget_replacements(&mut self) {
        self.root = self.root();
        self.revived.clear();
        for (index, link) in self.links.iter_mut().enumerate() {
            link.forward = Value::from_index(index);
        }
    }

    pub(super) fn acquire(&mut self, value: Value, count: u32) {
        if count == 0 {
            return;
        }
        self.add_uses(value, count);
        while let Some(node) = self.worklist.pop() {
            self.revived.push(node);
            for index in 0..self.inputs(node).len() {
                self.add_uses(self.inputs(node)[index], 1);
            }
        }
    }

    #[inline]
    fn add_uses(&mut self, value: Value, count: u32) {
        let value = self.resolve(value);
        let node = self.node_of(value);
        self.links[value.index()].uses += count;
        let node_uses = &mut self.links[node.index()].node_uses;
        *node_uses += count;
        if *node_uses == count {
            self.worklist.push(node);
        }
    }

    #[inline]
    fn release(&mut self, value: Value) {
        self.drop_use(value);
        while let Some(node) = self.worklist.pop() {
            for index in 0..self.inputs(node).len() {
                self.drop_use(self.inputs(node)[index]);
            }
        }
    }

    #[inline]
    fn drop_use(&mut self, value: Value) {
        let value = self.resolve(value);
        let node = self.node_of(value);
        // A replacement that uses what it replaces has lost that count. The pass reports the cycle.
        if self.links[value.index()].uses == 0 {
            return;
        }
        self.links[value.index()].uses -= 1;
        let node_uses = &mut self.links[node.index()].node_uses;
        *node_uses -= 1;
        if *node_uses == 0 {
            self.worklist.push(node);
        }
    }
}
