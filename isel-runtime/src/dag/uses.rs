//! Use counts and replacement.
//!
//! A node is live while the root reaches it. Only live nodes count as users, so a node made in
//! vain costs no one its single use. Replacing a node forwards its results and moves their counts;
//! users see the new values through [`Dag::resolve`] until the pass has rebuilt them.

use super::{Dag, Value};
use crate::Opcode;

#[derive(Clone, Copy)]
pub(super) struct Link {
    /// The value that stands for this one: itself, unless it was replaced.
    forward: Value,
    /// The first result of its node.
    node: Value,
    uses: u32,
    /// The uses of all results together. Kept in the first result's link.
    node_uses: u32,
}

impl Link {
    #[inline]
    pub(super) fn new(forward: Value, node: Value) -> Self {
        Self { forward, node, uses: 0, node_uses: 0 }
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
        self.drop_use(old);
        self.release_inputs();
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
        self.links[self.links[node.index()].node.index()].node_uses != 0
    }

    /// Whether the value is the first result of a live node.
    #[inline]
    pub(crate) fn starts_live_node(&self, value: Value) -> bool {
        self.links[value.index()].node_uses != 0
    }

    /// The first result of each live node, in the order that they were made.
    #[inline]
    pub fn live_nodes(&self) -> impl DoubleEndedIterator<Item = Value> {
        self.links.iter().filter(|link| link.node_uses != 0).map(|link| link.node)
    }

    /// Whether the node was replaced in the current pass.
    #[inline]
    pub fn is_replaced(&self, node: Value) -> bool {
        self.links[node.index()].forward != node
    }

    /// The value's node, unless that was replaced.
    #[inline]
    pub(crate) fn standing_node(&self, value: Value) -> Option<Value> {
        let link = &self.links[value.index()];
        (link.forward == value).then_some(link.node)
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
        if results.iter().any(|&result| self.links[self.resolve(result).index()].node == node) {
            return false;
        }
        let was_live = self.starts_live_node(node);
        for (old, &new) in self.results(node).zip(results) {
            self.acquire(new, self.use_count(old));
        }
        for (old, &new) in self.results(node).zip(results) {
            self.links[old.index()] = Link::new(self.resolve(new), node);
        }
        if was_live {
            self.worklist.push(node);
            self.release_inputs();
        }
        self.replacements += 1;
        true
    }

    /// Replaces a node by its copy, which has no links yet. The inputs keep their counts.
    #[inline]
    pub(super) fn move_uses(&mut self, node: Value, copy: Value) {
        for old in self.results(node) {
            let forward = Value::from_index(self.links.len());
            let link = std::mem::replace(&mut self.links[old.index()], Link::new(forward, node));
            self.links.push(Link { forward, node: copy, ..link });
        }
        self.replacements += 1;
    }

    /// Takes the newest of the nodes that have become live since the last call. Machine nodes and
    /// target constants are left out.
    #[doc(hidden)]
    #[inline]
    pub fn pop_revived(&mut self) -> Option<Value> {
        self.revived.pop()
    }

    #[doc(hidden)]
    pub fn forget_revived(&mut self) {
        self.revived.clear();
    }

    /// How many nodes have been replaced so far.
    #[inline]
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

    #[inline]
    pub(super) fn acquire(&mut self, value: Value, count: u32) {
        if count == 0 {
            return;
        }
        self.add_uses(value, count);
        while let Some(node) = self.worklist.pop() {
            for position in self.slot(node).inputs() {
                self.add_uses(self.inputs[position], 1);
            }
        }
    }

    #[inline(always)]
    fn add_uses(&mut self, value: Value, count: u32) {
        let value = self.resolve(value);
        let link = &mut self.links[value.index()];
        link.uses += count;
        let node = link.node;
        let node_uses = &mut self.links[node.index()].node_uses;
        *node_uses += count;
        if *node_uses != count {
            return;
        }
        let opcode = self.opcode(node);
        if opcode != Opcode::TARGET_CONSTANT {
            self.worklist.push(node);
            if opcode.instruction().is_none() {
                self.revived.push(node);
            }
        }
    }

    /// Takes away the uses by the nodes in the worklist, and by all that die of it.
    #[inline]
    fn release_inputs(&mut self) {
        while let Some(node) = self.worklist.pop() {
            for position in self.slot(node).inputs() {
                self.drop_use(self.inputs[position]);
            }
        }
    }

    #[inline(always)]
    fn drop_use(&mut self, value: Value) {
        let value = self.resolve(value);
        let link = &mut self.links[value.index()];
        // A replacement that uses what it replaces has lost that count. The pass reports the cycle.
        if link.uses == 0 {
            return;
        }
        link.uses -= 1;
        let node = link.node;
        let node_uses = &mut self.links[node.index()].node_uses;
        *node_uses -= 1;
        if *node_uses == 0 {
            self.worklist.push(node);
        }
    }
}
