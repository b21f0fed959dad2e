//! Repeats inference over a whole pattern until no type narrows.

use smallvec::SmallVec;

use super::infer::Demand;
use super::{Drafter, Nodes, Spot, Step};
use crate::model::Meaning;
use crate::patterns::type_sets::{Bits, SetId};
use crate::patterns::{Mark, Name, NodeId, Op};

/// Named nodes, sorted by name and then as they occur.
pub(super) type Named = SmallVec<[(Name, NodeId); 16]>;

/// A pattern that is being worked on.
pub(super) struct Draft {
    /// The alternatives. They share the types of their names and of their roots.
    pub sources: Nodes,
    /// `None` for a refusal.
    pub result: Option<NodeId>,
    /// For each result of the source, the result's that replaces it, where the order is not the same.
    pub order: Vec<usize>,
    pub is_rewrite: bool,
}

fn first_named(named: &Named, name: Name) -> Option<NodeId> {
    named
        .get(named.partition_point(|entry| entry.0 < name))
        .filter(|entry| entry.0 == name)
        .map(|entry| entry.1)
}

impl Drafter<'_> {
    pub(super) fn named(&self, trees: &[NodeId]) -> Named {
        let mut named = Named::new();
        for &tree in trees {
            self.trees.walk(tree, &mut |node| {
                named.extend(self.trees[node].name.map(|name| (name, node)))
            });
        }
        named.sort_by_key(|entry| entry.0);
        named
    }

    /// Infers what the trees say of themselves.
    pub(super) fn infer_alone(&mut self, trees: &mut [NodeId]) -> Step {
        let named = self.named(trees);
        self.infer(trees, &named, |_| Ok(())).map(drop)
    }

    /// Whether any type narrowed. `also` runs in each round.
    fn infer(
        &mut self,
        trees: &mut [NodeId],
        named: &Named,
        also: impl Fn(&mut Self) -> Step,
    ) -> Step<bool> {
        let mut changed = false;
        loop {
            self.changed = false;
            // With the names typed first, a clash blames the node that cannot take them.
            if self.strict {
                also(self)?;
            }
            for tree in trees.iter_mut() {
                self.apply(*tree)?;
                *tree = self.simplify(*tree);
            }
            also(self)?;
            for pair in named.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
                let (a, b) = (Spot(pair[0].1, 0), Spot(pair[1].1, 0));
                self.follow(a, b, Demand::Name)?;
                self.follow(b, a, Demand::Name)?;
            }
            if !self.changed {
                return Ok(changed);
            }
            changed = true;
        }
    }

    /// Drops casts of bits between equal types, which a DAG never has.
    fn simplify(&mut self, node: NodeId) -> NodeId {
        let it = self.trees[node];
        if matches!(it.op, Op::Operator(id) if Some(id) == self.special.bitconvert)
            && it.name.is_none()
            && it.marks.len == 0
        {
            let set = self.variable(Spot(node, 0)).set;
            if let &[child] = self.trees.children(node)
                && self.is_single(set)
                && self.sets.canonical(set)
                    == self.sets.canonical(self.variable(Spot(child, 0)).set)
            {
                self.changed = true;
                return self.simplify(child);
            }
        }
        for at in it.children.range() {
            let child = self.trees.children[at];
            if self.trees[child].children.len > 0 {
                self.trees.children[at] = self.simplify(child);
            }
        }
        node
    }

    /// Whether each mode that the set lists has exactly one type.
    fn is_single(&self, set: SetId) -> bool {
        let mask = self.sets.mode_mask(set);
        let mut modes = self.model.modes.indices().filter(|mode| mask >> mode.index() & 1 != 0);
        self.sets.is_possible(set)
            && !self.sets.is_open(set)
            && modes.all(|mode| !self.sets.in_mode(set, mode).is_empty())
    }

    pub(super) fn solve(&mut self, draft: &mut Draft) -> Step {
        let sources = self.named(&draft.sources);
        let results = self.named(draft.result.as_slice());
        loop {
            let mut changed =
                self.infer(&mut draft.sources, &sources, |this| this.follow_first(&sources))?;
            if let Some(root) = &mut draft.result {
                let untied =
                    Some(*root).filter(|&root| self.may_change_type(root, draft.is_rewrite));
                let tree = *root;
                changed |= self.infer(std::slice::from_mut(root), &results, |this| {
                    this.tie_picks(tree, &results)?;
                    this.tie_names(&sources, &results, untied)
                })?;
            }
            self.changed = changed && self.strict;
            self.tie_roots(draft)?;
            if !self.changed
                && !(if self.strict { self.settle(draft)? } else { self.choose_as_llvm(draft) })
            {
                return Ok(());
            }
        }
    }

    fn follow_first(&mut self, named: &Named) -> Step {
        for group in named.chunk_by(|a, b| a.0 == b.0) {
            for &(_, node) in &group[1..] {
                self.follow(Spot(node, 0), Spot(group[0].1, 0), Demand::Name)?;
            }
        }
        Ok(())
    }

    /// A result that is one register gives its bits another type, as a cast between types of one class does.
    fn may_change_type(&self, root: NodeId, is_rewrite: bool) -> bool {
        let is_class = |def| matches!(self.model.meanings.of(def), Meaning::Class(_));
        !is_rewrite
            && matches!(self.trees[root].op, Op::Any(def) if self.strict || def.is_some_and(is_class))
    }

    fn tie_names(&mut self, sources: &Named, results: &Named, untied: Option<NodeId>) -> Step {
        for &(name, node) in results {
            if let Some(bound) = first_named(sources, name).filter(|_| Some(node) != untied) {
                self.follow(Spot(node, 0), Spot(bound, 0), Demand::Name)?;
                if self.strict {
                    self.follow(Spot(bound, 0), Spot(node, 0), Demand::Name)?;
                }
            }
        }
        Ok(())
    }

    /// Types each `(result n, $name)`.
    fn tie_picks(&mut self, tree: NodeId, named: &Named) -> Step {
        if !self.strict {
            return Ok(());
        }
        for node in self.preorder(tree) {
            if let Op::Pick(result) = self.trees[node].op {
                let picked = self.definition(self.child(node, 0), named);
                self.unify(node, Spot(node, 0), Spot(picked, result as usize))?;
            }
        }
        Ok(())
    }

    /// The node of the result that `node` names again, or else `node`.
    pub(super) fn definition(&self, node: NodeId, named: &Named) -> NodeId {
        let same = named.iter().filter(|entry| Some(entry.0) == self.trees[node].name);
        same.map(|entry| entry.1)
            .find(|&other| !matches!(self.trees[other].op, Op::Any(_)))
            .unwrap_or(node)
    }

    fn tie_roots(&mut self, draft: &Draft) -> Step {
        let Some(root) = draft.result else { return Ok(()) };
        for &source in &draft.sources {
            for result in 0..self.result_count(source) {
                let position = draft
                    .order
                    .get(result)
                    .filter(|_| self.strict)
                    .map_or(result, |&position| position);
                let (matched, made) = (Spot(source, result), Spot(root, position));
                // Both orders leave the same types, but this one blames the result for a clash.
                let left = self.sets.merge(self.variable(matched).set, self.variable(made).set);
                if self.sets.is_possible(left) {
                    self.follow(matched, made, Demand::Replaces)?;
                }
                self.follow(made, matched, Demand::Replaces)?;
            }
        }
        Ok(())
    }

    /// The first result whose type is open, children before their parents.
    pub(super) fn find_spot(
        &self,
        node: NodeId,
        wanted: &impl Fn(NodeId, SetId) -> bool,
    ) -> Option<Spot> {
        let below =
            self.trees.children(node).iter().find_map(|&child| self.find_spot(child, wanted));
        below.or_else(|| {
            self.trees
                .types(node)
                .iter()
                .position(|variable| wanted(node, variable.set))
                .map(|result| Spot(node, result))
        })
    }

    pub(super) fn find_open(&self, trees: &[NodeId]) -> Option<Spot> {
        trees.iter().find_map(|&tree| self.find_spot(tree, &|_, set| self.sets.is_open(set)))
    }

    /// An instruction's result may have any type that its class holds. Gives one such result its first.
    fn choose_as_llvm(&mut self, draft: &Draft) -> bool {
        let is_choice =
            |node, set| self.sets.is_open(set) && matches!(self.trees[node].op, Op::Instruction(_));
        let spot = draft.result.and_then(|root| self.find_spot(root, &is_choice));
        let Some(spot) = spot.filter(|_| self.find_open(&draft.sources).is_none()) else {
            return false;
        };
        self.choose(spot, |types| types.iter().take(1).collect());
        true
    }

    /// Keeps, in each mode, the types that `pick` returns.
    pub(super) fn choose(&mut self, spot: Spot, pick: impl Fn(Bits) -> Bits) {
        let set = match self.variable(spot).set {
            SetId::UNKNOWN => self.sets.simple(self.sets.families.universe),
            known => known,
        };
        let index = self.trees[spot.0].types.start as usize + spot.1;
        self.trees.types[index].set = self.sets.map(set, pick);
    }

    /// Makes the transforms that fragments brought into a result nodes of their own.
    pub(super) fn promote_transforms(&mut self, node: NodeId) -> Step<NodeId> {
        for (index, child) in self.children(node).into_iter().enumerate() {
            let child = self.promote_transforms(child)?;
            self.set_child(node, index, child);
        }
        let transform = self.trees.marks(node).iter().find_map(|mark| match mark {
            Mark::Transform(transform) => Some(*transform),
            _ => None,
        });
        let Some(transform) = transform else { return Ok(node) };
        let input = self.copy(node, &self.children(node))?;
        self.retain_marks(input, |mark| !matches!(mark, Mark::Transform(_)));
        self.add(
            Op::Transform(transform),
            None,
            &[input],
            self.result_count(node),
            self.places[node],
        )
    }
}
