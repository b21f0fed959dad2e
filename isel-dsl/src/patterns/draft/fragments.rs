//! Parses each fragment once, and inlines fragments into trees.

use smallvec::{SmallVec, smallvec};

use super::infer::Demand;
use super::{Drafter, Nodes, Place, Side, Spot, Step};
use crate::model::{CodeInput, FragmentId, Keyword, MAX_NESTING, Meaning, Reported};
use crate::patterns::{MAX_ALTERNATIVES, MAX_NODES, Mark, Name, NodeId, Op};

#[derive(Debug, Clone, Default)]
pub(super) enum State {
    #[default]
    Unread,
    Reading,
    Broken,
    Ready {
        trees: Nodes,
        operands: SmallVec<[Name; 4]>,
    },
}

/// One use of a fragment.
struct Call<'c> {
    names: &'c [Name],
    arguments: &'c [NodeId],
    place: Place,
    /// Each name that the fragment gives to a node of its own, and what that is called in this use.
    locals: SmallVec<[(Name, Name); 2]>,
}

impl Drafter<'_> {
    pub(super) fn read_fragments(&mut self) {
        for id in self.model.fragments.indices() {
            _ = self.fragment_results(id, Place::RECORD);
        }
    }

    /// Inlines and infers within the fragments themselves, as LLVM does. Only so does a cast on one of
    /// their operands count there.
    pub(super) fn prepare_fragments(&mut self, for_results: bool) {
        let class = self.records.class("OutPatFrag");
        for (id, fragment) in self.model.fragments.iter_enumerated() {
            let State::Ready { trees, operands } = self.fragments[id].clone() else { continue };
            if self.strict
                || for_results
                    != class.is_some_and(|class| self.records.is_a(fragment.record, class))
            {
                continue;
            }
            (self.record, self.floor, self.depth, self.reports_clashes) =
                (fragment.record, self.level(), 0, false);
            let trees = self
                .inline_all(&trees)
                .and_then(|mut trees| self.infer_alone(&mut trees).map(|()| trees));
            self.fragments[id] =
                trees.map_or(State::Broken, |trees| State::Ready { trees, operands });
            self.reports_clashes = true;
        }
    }

    /// How many results the fragment has. `place` is where it is used.
    pub(super) fn fragment_results(&mut self, id: FragmentId, place: Place) -> Step<usize> {
        let fragment = &self.model.fragments[id];
        match &self.fragments[id] {
            State::Ready { trees, .. } => {
                Ok(trees.iter().map(|&tree| self.result_count(tree)).max().unwrap_or(1))
            }
            State::Broken => Err(Reported),
            State::Reading => {
                Err(self.error(place, format!("fragment '{}' expands to itself", fragment.name)))
            }
            State::Unread => {
                self.fragments[id] = State::Reading;
                let user = (self.record, self.floor);
                (self.record, self.floor) = (fragment.record, self.level());
                self.fragments[id] = self.read_fragment(id).unwrap_or(State::Broken);
                (self.record, self.floor) = user;
                self.fragment_results(id, place)
            }
        }
    }

    fn read_fragment(&mut self, id: FragmentId) -> Step<State> {
        let (records, fragment) = (self.records, &self.model.fragments[id]);
        let symbols = fragment.operands.iter().filter_map(|name| records.symbol(name));
        let operands: SmallVec<[Name; 4]> =
            symbols.map(|symbol| self.intern_name(symbol)).collect();
        let transform = records
            .def_field(fragment.record, "OperandTransform")
            .map(|def| self.model.meanings.of(def));
        let mut trees = Nodes::new();
        for &value in records.list_field(fragment.record, "Fragments").unwrap_or_default() {
            if self.is_switched_off(value) {
                continue;
            }
            let tree = self.parse_tree(value, Side::Fragment)?;
            self.check_operands(id, &operands, tree)?;
            if let Some(Meaning::Transform(transform)) = transform
                && !self.model.transforms[transform].body.text.is_empty()
            {
                self.add_mark(tree, Mark::Transform(transform));
            }
            trees.push(tree);
        }
        Ok(State::Ready { trees, operands })
    }

    fn check_operands(&mut self, id: FragmentId, operands: &[Name], tree: NodeId) -> Step {
        let fragment = &self.model.fragments[id];
        let nodes = self.preorder(tree);
        for &node in &nodes {
            let Some(name) = self.trees[node].name else { continue };
            let is_operand = operands.contains(&name);
            if self.is_placeholder(node)
                && !is_operand
                && !(self.strict && self.is_given_later(tree, name))
            {
                let name = &self.names[name];
                let message =
                    format!("${name} is not among the operands of fragment '{}'", fragment.name);
                // An operand that the tree has already is not the one that is meant.
                let is_free = |operand: &&Name| {
                    nodes.iter().all(|&it| self.trees[it].name != Some(**operand))
                };
                let free: Vec<_> = operands
                    .iter()
                    .filter(is_free)
                    .map(|&it| format!("${}", self.names[it]))
                    .collect();
                let error = self
                    .diagnostic(self.places[node], message)
                    .with_suggestion(&format!("${name}"), free.iter().map(String::as_str))
                    .with_help(format!("add node:${name} to its (ops ...)"));
                return Err(self.report(error));
            }
            if !self.is_placeholder(node) && is_operand && self.strict {
                // `i32:$a` is short for `(i32 node:$a)`.
                let is_type = |def| matches!(self.model.meanings.of(def), Meaning::Type(_));
                if !matches!(self.trees[node].op, Op::Any(Some(def)) if is_type(def)) {
                    let message = format!(
                        "{} is an operand of this fragment, so only a type may precede it",
                        self.describe(node)
                    );
                    return Err(self.error_at(node, message));
                }
                self.apply(node)?;
                self.trees.nodes[node].op = Op::Any(None);
            }
        }
        // A test can see only operands that are matched.
        let sees_operands = self.sees_operands(id);
        match operands
            .iter()
            .find(|&&name| !nodes.iter().any(|&node| self.trees[node].name == Some(name)))
        {
            Some(&name) if sees_operands => Err(self.error_at(
                tree,
                format!("operand ${} does not occur in this tree", self.names[name]),
            )),
            _ => Ok(()),
        }
    }

    /// Whether the tree itself gives the name to a node, as in `(add:$t ...)`.
    fn is_given_later(&self, tree: NodeId, name: Name) -> bool {
        self.preorder(tree)
            .iter()
            .any(|&node| self.trees[node].name == Some(name) && !self.is_placeholder(node))
    }

    /// Whether the node is `$a` or `node:$a`.
    fn is_placeholder(&self, node: NodeId) -> bool {
        let is_node = |def| self.model.meanings.of(def) == Meaning::Keyword(Keyword::Node);
        matches!(self.trees[node].op, Op::Any(def) if def.is_none_or(is_node))
    }

    fn sees_operands(&self, id: FragmentId) -> bool {
        let code = self.model.fragments[id].test.as_ref().and_then(|test| test.code.as_ref());
        code.is_some_and(|code| code.0 == CodeInput::NodeAndOperands)
    }

    /// The trees, without fragments, that these stand for.
    pub(super) fn inline_all(&mut self, trees: &[NodeId]) -> Step<Nodes> {
        let mut alternatives = Nodes::new();
        for &tree in trees {
            self.inline(tree, &mut alternatives)?;
        }
        for &tree in &alternatives {
            let mut budget = MAX_NODES;
            if !self.fits(tree, &mut budget) {
                return Err(self.too_large());
            }
        }
        Ok(alternatives)
    }

    fn fits(&self, node: NodeId, budget: &mut usize) -> bool {
        let Some(rest) = budget.checked_sub(1) else { return false };
        *budget = rest;
        self.trees.children(node).iter().all(|&child| self.fits(child, budget))
    }

    fn inline(&mut self, node: NodeId, out: &mut Nodes) -> Step {
        if self.depth == MAX_NESTING {
            return Err(self.too_deep());
        }
        self.depth += 1;
        let result = match self.trees[node].op {
            Op::Fragment(id) => self.inline_call(node, id, out),
            _ if self.trees.children(node).is_empty() => {
                out.push(node);
                Ok(())
            }
            _ => self.inline_children(node, out),
        };
        self.depth -= 1;
        result?;
        if out.len() > MAX_ALTERNATIVES {
            let message = format!(
                "the fragments in this pattern give it more than {MAX_ALTERNATIVES} alternatives"
            );
            return Err(self.error(Place::RECORD, message));
        }
        Ok(())
    }

    fn inline_children(&mut self, node: NodeId, out: &mut Nodes) -> Step {
        let mut choices = SmallVec::<[Nodes; 4]>::new();
        for child in self.children(node) {
            let mut alternatives = Nodes::new();
            self.inline(child, &mut alternatives)?;
            if alternatives.is_empty() {
                return Ok(());
            }
            choices.push(alternatives);
        }
        for children in crate::patterns::variants::combinations(&choices).take(MAX_ALTERNATIVES + 1)
        {
            out.push(self.copy(node, &children)?);
        }
        Ok(())
    }

    fn inline_call(&mut self, node: NodeId, fragment: FragmentId, out: &mut Nodes) -> Step {
        let State::Ready { trees, operands } = self.fragments[fragment].clone() else {
            return Err(Reported);
        };
        let mut arguments = self.children(node);
        let mut scope = 0;
        if self.sees_operands(fragment) {
            self.last_scope += 1;
            scope = self.last_scope;
            for (index, argument) in arguments.iter_mut().enumerate() {
                *argument = self.copy_tree(*argument)?;
                self.add_mark(
                    *argument,
                    Mark::TestOperand { scope, fragment, index: index as u32 },
                );
            }
        }
        let locals = self.fresh_names(&trees);
        let call =
            Call { names: &operands, arguments: &arguments, place: self.places[node], locals };
        let mut marks: SmallVec<[Mark; 4]> = smallvec![];
        marks.extend(
            self.model.fragments[fragment].test.is_some().then_some(Mark::Test { fragment, scope }),
        );
        // LLVM loses the transform of a fragment whose root is another fragment.
        marks.extend(
            self.trees
                .marks(node)
                .iter()
                .copied()
                .filter(|mark| self.strict || !matches!(mark, Mark::Transform(_))),
        );
        for tree in trees {
            let mut root = self.instantiate(tree, &call)?;
            if self.operand_index(tree, &call).is_some() {
                root = self.copy(root, &self.children(root))?;
            } else if !self.strict || self.trees.children(root).is_empty() {
                self.trees.nodes[root].name = None;
            }
            if let Some(name) = self.trees[node].name {
                self.trees.nodes[root].name = Some(name);
            }
            marks.iter().for_each(|&mark| self.add_mark(root, mark));
            for result in 0..self.result_count(root) {
                let variable = self.variable(Spot(node, result));
                self.narrow(Spot(root, result), variable.set, variable.why, Demand::Cast)?;
            }
            self.inline(root, out)?;
        }
        Ok(())
    }

    /// Over our prelude, a name as in `(add:$t ...)` is local to each use of its fragment.
    fn fresh_names(&mut self, trees: &[NodeId]) -> SmallVec<[(Name, Name); 2]> {
        let mut fresh = SmallVec::new();
        for &tree in trees.iter().filter(|_| self.strict) {
            self.trees.walk(tree, &mut |node| {
                if let (Some(name), 1..) = (self.trees[node].name, self.trees[node].children.len) {
                    fresh.push((name, self.names.push(self.names[name].clone())));
                }
            });
        }
        fresh
    }

    fn operand_index(&self, node: NodeId, call: &Call<'_>) -> Option<usize> {
        let name = self.trees[node].name.filter(|_| self.is_placeholder(node))?;
        call.names.iter().position(|&operand| operand == name)
    }

    /// Copies a fragment's tree, with the arguments in place of its operands.
    fn instantiate(&mut self, node: NodeId, call: &Call<'_>) -> Step<NodeId> {
        if let Some(index) = self.operand_index(node, call) {
            let mut argument = call.arguments[index];
            let (set, marks) = (self.variable(Spot(node, 0)).set, self.trees[node].marks);
            let is_cast = self.strict && set != crate::patterns::type_sets::SetId::UNKNOWN;
            if is_cast || marks.len > 0 {
                argument = self.copy_tree(argument)?;
                marks.range().for_each(|at| self.add_mark(argument, self.trees.marks[at]));
            }
            if is_cast {
                self.narrow(Spot(argument, 0), set, call.place, Demand::Cast)?;
            }
            return Ok(argument);
        }
        let mut children = self.children(node);
        for child in &mut children {
            *child = self.instantiate(*child, call)?;
        }
        let copy = self.copy(node, &children)?;
        self.places[copy] = call.place;
        if let Some(&(_, fresh)) =
            call.locals.iter().find(|local| Some(local.0) == self.trees[copy].name)
        {
            self.trees.nodes[copy].name = Some(fresh);
        }
        let types = self.trees[copy].types.range();
        self.trees.types[types].iter_mut().for_each(|variable| variable.why = call.place);
        Ok(copy)
    }

    pub(super) fn copy_tree(&mut self, node: NodeId) -> Step<NodeId> {
        let mut children = self.children(node);
        for child in &mut children {
            *child = self.copy_tree(*child)?;
        }
        self.copy(node, &children)
    }
}
