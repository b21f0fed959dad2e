//! Gathers the chain, glue and memory access of the matched nodes, and decides whether those below
//! the root can become one with it.

use crate::{Dag, Opcode, Value};

/// The most nodes that a search for a cycle visits. Past it the fold is refused, which keeps the
/// time for a block linear.
const SEARCH_LIMIT: usize = 4096;

#[derive(Default)]
pub(super) struct Fold {
    /// The nodes below the root whose chain or glue the result takes over.
    pub nodes: Vec<Value>,
    /// The chains that come into the match from outside.
    pub chains: Vec<Value>,
    pub glue: Option<Value>,
    /// The matched nodes that access memory, the root first.
    pub accesses: Vec<Value>,
    /// During selection: each node's place in a topological order, for those that it started with.
    pub ranks: Vec<u32>,
    /// No node below this rank was replaced, so there the order still holds.
    pub untouched_below: u32,
    stack: Vec<Value>,
    /// For each node, the last search that saw it.
    seen: Vec<u64>,
    searches: u64,
}

impl Fold {
    /// Returns whether a result that uses `arguments` can replace `root` and `inner` together.
    #[inline]
    pub fn plan(
        &mut self,
        dag: &Dag,
        root: Value,
        inner: impl Iterator<Item = Value>,
        arguments: impl Iterator<Item = Value>,
    ) -> bool {
        self.nodes.clear();
        self.chains.clear();
        self.accesses.clear();
        self.glue = dag.glue(root);
        if dag.memory(root).is_some() {
            self.accesses.push(root);
        }
        for node in inner.map(|value| dag.node_of(value)) {
            if dag.memory(node).is_some() && !self.accesses.contains(&node) {
                self.accesses.push(node);
            }
            let is_tied = dag.inputs(node).len() > dag.operands(node).len();
            if is_tied || dag.glue_result(node).is_some() {
                self.nodes.push(node);
            }
        }
        if self.nodes.is_empty() {
            self.chains.extend(dag.chain(root));
            return true;
        }
        self.merge_chains(dag, root);
        self.merge_glue(dag, root) && !self.makes_cycle(dag, root, arguments)
    }

    #[inline]
    pub fn rank(&self, node: Value) -> u32 {
        self.ranks.get(node.index()).copied().unwrap_or(u32::MAX)
    }

    fn is_folded(&self, dag: &Dag, value: Value) -> bool {
        self.nodes.contains(&dag.node_of(value))
    }

    #[inline(never)]
    fn merge_chains(&mut self, dag: &Dag, root: Value) {
        for &node in std::iter::once(&root).chain(&self.nodes) {
            let Some(chain) = dag.chain(node).map(|chain| dag.resolve(chain)) else { continue };
            let is_inside = |&chain: &Value| self.nodes.contains(&dag.node_of(dag.resolve(chain)));
            let joins_inside = dag.opcode(chain) == Opcode::TOKEN_FACTOR
                && dag.operands(chain).iter().any(is_inside);
            let parts = if joins_inside { dag.operands(chain) } else { &[chain] };
            self.chains.extend(parts.iter().filter(|chain| !is_inside(chain)));
        }
        self.chains.sort_unstable();
        self.chains.dedup();
    }

    /// One node can take one glue, and has no place for the glue that a folded node gives to others.
    fn merge_glue(&mut self, dag: &Dag, root: Value) -> bool {
        let matched = || std::iter::once(root).chain(self.nodes.iter().copied());
        let taken = || matched().filter_map(|node| dag.glue(node)).map(|glue| dag.resolve(glue));
        let mut outside = taken().filter(|&glue| !self.is_folded(dag, glue));
        let (first, second) = (outside.next(), outside.next());
        let given = self.nodes.iter().filter_map(|&node| dag.glue_result(node));
        let escapes =
            given.into_iter().any(|glue| dag.use_count(glue) > 0 && taken().all(|own| own != glue));
        drop(outside);
        self.glue = first;
        second.is_none() && !escapes
    }

    /// Whether something that the result would take depends on a folded node.
    #[inline(never)]
    fn makes_cycle(
        &mut self,
        dag: &Dag,
        root: Value,
        arguments: impl Iterator<Item = Value>,
    ) -> bool {
        // What the root is glued to must follow it at once, and may wait for a user of that chain.
        if dag.glue_result(root).is_some_and(|glue| dag.use_count(glue) > 0) {
            let root_takes = |chain| dag.chain(root).map(|own| dag.resolve(own)) == Some(chain);
            let mut given = self.nodes.iter().filter_map(|&node| dag.chain_result(node));
            if given.any(|chain| dag.use_count(chain) > u32::from(root_takes(chain))) {
                return true;
            }
        }
        self.searches += 1;
        self.seen.resize(self.seen.len().max(dag.value_count()), 0);
        self.stack.clear();
        self.stack.extend(arguments.chain(self.chains.iter().copied()).chain(self.glue));
        if let [only] = self.nodes[..] {
            self.stack.retain(|value| !dag.inputs(only).contains(value));
        }
        let floor =
            self.nodes.iter().fold(self.untouched_below, |low, &node| low.min(self.rank(node)));
        let mut budget = SEARCH_LIMIT;
        while let Some(value) = self.stack.pop() {
            let node = dag.node_of(dag.resolve(value));
            if self.rank(node) < floor || self.seen[node.index()] == self.searches {
                continue;
            }
            if self.nodes.contains(&node) || budget == 0 {
                return true;
            }
            budget -= 1;
            self.seen[node.index()] = self.searches;
            self.stack.extend_from_slice(dag.inputs(node));
        }
        false
    }
}
