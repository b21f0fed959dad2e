//! Use counts and replacement.
//!
//! A node is live while the root reaches it. Only live nodes count as users, so a node made in
//! vain costs no one its single use. Replacing a node forwards its results and moves their counts;
//! users see the new values through [`Dag::resolve`] until the pass has updated them.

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
        self.has_root = true;
        let old = std::mem::replace(&mut self.root, root);
        self.sorted_at = None;
        self.acquire(root, 1);
        if let Some(node) = drop_use(&mut self.links, old) {
            self.release_inputs(node);
        }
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

    /// The node of the value that stands for this one now.
    #[inline]
    pub(crate) fn standing_node(&self, mut value: Value) -> Value {
        loop {
            let link = &self.links[value.index()];
            if link.forward == value {
                return link.node;
            }
            value = link.forward;
        }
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
    #[inline]
    pub fn replace(&mut self, node: Value, results: &[Value]) -> bool {
        match *results {
            [only] if self.data(node).result_count == 1 => self.replace_value(node, only),
            _ => self.replace_results(self.node_of(node), results),
        }
    }

    #[inline(never)]
    fn replace_value(&mut self, old: Value, new: Value) -> bool {
        let (new, uses) = (self.resolve(new), self.use_count(old));
        if new == old {
            return false;
        }
        if uses != 0 && self.takes_over_inputs(new, old) {
            self.links[new.index()] = Link { uses, node_uses: uses, ..Link::new(new, new) };
            self.links[old.index()] = Link::new(new, old);
        } else {
            self.acquire(new, uses);
            self.links[old.index()] = Link::new(new, old);
            if uses != 0 {
                self.release_inputs(old);
            }
        }
        self.replacements += 1;
        true
    }

    /// Whether an instruction that is not live yet has the same two inputs as a node. They then keep their counts.
    #[inline(always)]
    fn takes_over_inputs(&self, new: Value, old: Value) -> bool {
        let (&[a, b], &[c, d]) = (self.inputs(new), self.inputs(old)) else { return false };
        (a, b) == (c, d)
            && self.opcode(new).instruction().is_some()
            && self.data(new).result_count == 1
            && !self.starts_live_node(new)
    }

    #[inline(never)]
    fn replace_results(&mut self, node: Value, results: &[Value]) -> bool {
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
            self.release_inputs(node);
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
    pub fn pop_newly_used(&mut self) -> Option<Value> {
        self.newly_used.pop()
    }

    #[doc(hidden)]
    pub fn forget_newly_used(&mut self) {
        self.newly_used.clear();
    }

    /// How many nodes have been replaced so far.
    #[doc(hidden)]
    #[inline]
    pub fn replacements(&self) -> usize {
        self.replacements
    }

    /// Whether [`Self::sorted`] has every live node.
    pub(crate) fn is_sorted(&self) -> bool {
        self.sorted_at == Some(self.replacements)
    }

    /// The nodes that the last pass saw, each after its inputs.
    #[inline]
    pub(crate) fn sorted(&self) -> &[Value] {
        &self.sorted
    }

    /// Starts a pass: fills `order` with every live node, best after its inputs, and maybe others.
    pub(crate) fn begin_pass(&mut self, order: &mut Vec<Value>) {
        order.clear();
        if self.is_sorted() {
            std::mem::swap(order, &mut self.sorted);
        } else {
            order.extend(self.live_nodes());
        }
        self.sorted_at = None;
    }

    /// Ends a pass, and takes its order. No live node may still have a replaced input.
    pub(crate) fn end_pass(&mut self, sorted: &mut Vec<Value>) {
        std::mem::swap(sorted, &mut self.sorted);
        self.sorted_at = Some(self.replacements);
        self.root = self.root();
        self.newly_used.clear();
        for (index, link) in self.links.iter_mut().enumerate() {
            link.forward = Value::from_index(index);
        }
    }

    #[inline(always)]
    pub(super) fn acquire(&mut self, value: Value, count: u32) {
        if count != 0
            && let Some(node) = add_uses(&mut self.links, value, count)
        {
            self.acquire_inputs(node);
        }
    }

    /// Counts the uses by a node that has come to life, and by all that it brings to life.
    fn acquire_inputs(&mut self, first: Value) {
        let mut next = Some(first);
        while let Some(node) = next {
            let data = &self.values[node.index()];
            if data.opcode.instruction().is_none() && data.opcode != Opcode::TARGET_CONSTANT {
                self.newly_used.push(node);
            }
            let links = &mut self.links[..];
            for &input in &self.inputs[data.inputs()] {
                if let Some(source) = add_uses(links, input, 1)
                    && self.values[source.index()].opcode != Opcode::TARGET_CONSTANT
                {
                    self.worklist.push(source);
                }
            }
            next = self.worklist.pop();
        }
    }

    /// Takes away the uses by a node that has died, and by all that die of it.
    fn release_inputs(&mut self, first: Value) {
        let (mut next, links) = (Some(first), &mut self.links[..]);
        while let Some(node) = next {
            for &input in &self.inputs[self.values[node.index()].inputs()] {
                if let Some(source) = drop_use(links, input)
                    && !self.values[source.index()].inputs().is_empty()
                {
                    self.worklist.push(source);
                }
            }
            next = self.worklist.pop();
        }
    }
}

/// The link of the value that stands for this one.
#[inline(always)]
fn standing(links: &mut [Link], mut value: Value) -> &mut Link {
    while links[value.index()].forward != value {
        value = links[value.index()].forward;
    }
    &mut links[value.index()]
}

/// Gives the value's node if that comes to life.
#[inline(always)]
fn add_uses(links: &mut [Link], value: Value, count: u32) -> Option<Value> {
    let link = standing(links, value);
    link.uses += count;
    let node = link.node;
    if node == link.forward {
        link.node_uses += count;
        return (link.node_uses == count).then_some(node);
    }
    let node_uses = &mut links[node.index()].node_uses;
    *node_uses += count;
    (*node_uses == count).then_some(node)
}

/// Gives the value's node if that dies.
#[inline(always)]
fn drop_use(links: &mut [Link], value: Value) -> Option<Value> {
    let link = standing(links, value);
    // A replacement that uses what it replaces has lost that count. The pass reports the cycle.
    link.uses = link.uses.checked_sub(1)?;
    let node = link.node;
    if node == link.forward {
        link.node_uses -= 1;
        return (link.node_uses == 0).then_some(node);
    }
    let node_uses = &mut links[node.index()].node_uses;
    *node_uses -= 1;
    (*node_uses == 0).then_some(node)
}
