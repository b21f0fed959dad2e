//! Adds the commuted and regrouped forms of each source, less those that some pattern has already.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use smallvec::{SmallVec, smallvec};

use super::bindings::Special;
use super::draft::{Drafts, Rule};
use super::store::{Parts, Store};
use super::type_sets::{SetId, TypeSets};
use super::{MAX_PATTERNS, MAX_VARIANTS, Mark, Name, Node, NodeId, Op, Trees};
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::findings::Lint;
use crate::model::{Model, Properties};
use crate::records::Records;

type Nodes = SmallVec<[NodeId; 8]>;

/// Each way to take one node from each list, the last list changing fastest. No list may be empty.
pub fn combinations(choices: &[Nodes]) -> impl Iterator<Item = Nodes> {
    let count = choices.iter().fold(1usize, |count, list| count.saturating_mul(list.len()));
    (0..count).map(move |mut number| {
        let mut take = |list: &Nodes| {
            let node = list[number % list.len()];
            number /= list.len();
            node
        };
        let mut nodes: Nodes = choices.iter().rev().map(&mut take).collect();
        nodes.reverse();
        nodes
    })
}

pub fn add(
    records: &Records,
    model: &Model,
    special: &Special,
    sets: &TypeSets<'_>,
    drafts: &mut Drafts,
    diagnostics: &mut Diagnostics,
) {
    let Drafts { rules, store, findings, .. } = drafts;
    let mut variants = Variants {
        model,
        special,
        sets,
        store,
        shapes: Vec::new(),
        repeated: Vec::new(),
        budget: 0,
    };
    if !model.rust_code_blocks {
        let dropped: Vec<_> =
            rules.extract_if(.., |rule| !variants.is_canonical_tree(rule.source)).collect();
        let kept: FxHashSet<_> = rules.iter().map(|rule| rule.record).collect();
        for Rule { record, .. } in dropped.into_iter().filter(|it| !kept.contains(&it.record)) {
            let message =
                "this pattern is never tried: it has a constant on the left of a commutative node";
            let warning = Diagnostic::warning(records.span(record), message)
                .with_help("put the constant on the right, where LLVM's DAG has it");
            findings.add(records, Lint::ImpossiblePattern, record, warning);
        }
    }
    let mut known: FxHashMap<_, SmallVec<[NodeId; 2]>> = FxHashMap::default();
    for rule in rules.iter() {
        known
            .entry((rule.target, rule.predicates, variants.shape(rule.source)))
            .or_default()
            .push(rule.source);
    }
    for index in 0..rules.len() {
        let rule = rules[index];
        let mut refuse = |message| {
            let error = Diagnostic::error(records.span(rule.record), message);
            diagnostics.push(error.with_defm_chain(records.defm_chain(rule.record)));
        };
        let Some(mut forms) = variants.of_source(rule.source) else {
            refuse(format!(
                "this pattern has more than {MAX_VARIANTS} commuted and regrouped forms"
            ));
            continue;
        };
        if forms.len() == 1 && !model.rust_code_blocks {
            continue;
        }
        forms.retain(|&mut form| {
            let shape = variants.shape(form);
            let others =
                known.get(&(rule.target, rule.predicates, shape)).map_or(&[][..], |list| list);
            form != rule.source && !others.iter().any(|&other| variants.is_covered(form, other))
        });
        for source in forms {
            known
                .entry((rule.target, rule.predicates, variants.shape(source)))
                .or_default()
                .push(source);
            rules.push(Rule { source, original: Some(index as u32), ..rule });
        }
        if rules.len() > MAX_PATTERNS {
            return refuse(format!(
                "with this pattern's variants there are more than {MAX_PATTERNS} patterns"
            ));
        }
    }
}

struct Variants<'a> {
    model: &'a Model,
    special: &'a Special,
    sets: &'a TypeSets<'a>,
    store: &'a mut Store<SetId>,
    /// For each node, a hash of its tree without the names.
    shapes: Vec<u64>,
    /// The names that occur more than once in the current source. Only they affect what it matches.
    repeated: Vec<Name>,
    /// How many more trees may be tried for the current source.
    budget: usize,
}

impl Variants<'_> {
    fn trees(&self) -> &Trees<SetId> {
        &self.store.trees
    }

    /// LLVM looks only at the names of leaves that are written with a def.
    fn name_that_counts(&self, node: NodeId) -> Option<Name> {
        let is_leaf =
            !matches!(self.trees()[node].op, Op::Operator(_) | Op::Complex(_) | Op::Any(None));
        self.trees()[node].name.filter(|_| is_leaf || self.model.rust_code_blocks)
    }

    fn repeated_names(&self, source: NodeId) -> Vec<Name> {
        let mut names = SmallVec::<[Name; 16]>::new();
        self.trees().walk(source, &mut |node| names.extend(self.name_that_counts(node)));
        names.sort_unstable();
        names
            .chunk_by(|a, b| a == b)
            .filter(|group| group.len() > 1)
            .map(|group| group[0])
            .collect()
    }

    fn repeated_name(&self, node: NodeId) -> Option<Name> {
        self.name_that_counts(node).filter(|name| self.repeated.contains(name))
    }

    /// How a name is written does not affect what it matches, though LLVM takes it to.
    fn op(&self, node: NodeId) -> Op {
        match self.trees()[node] {
            Node { op: Op::Any(_), name: Some(_), .. } if self.model.rust_code_blocks => {
                Op::Any(None)
            }
            Node { op, .. } => op,
        }
    }

    fn tests(&self, node: NodeId) -> impl Iterator<Item = &Mark> {
        let counts =
            |mark: &&Mark| self.model.rust_code_blocks || !matches!(mark, Mark::TestOperand { .. });
        self.trees().marks(node).iter().filter(counts)
    }

    fn types(&self, node: NodeId) -> impl Iterator<Item = SetId> {
        self.trees().types(node).iter().map(|&set| self.sets.canonical(set))
    }

    fn shape(&mut self, node: NodeId) -> u64 {
        // Children are stored before their parents.
        for id in (self.shapes.len()..=node.index()).map(NodeId::new) {
            let mut hasher = FxHasher::default();
            self.op(id).hash(&mut hasher);
            self.types(id).for_each(|set| set.hash(&mut hasher));
            self.tests(id).for_each(|mark| mark.hash(&mut hasher));
            self.trees()
                .children(id)
                .iter()
                .for_each(|child| self.shapes[child.index()].hash(&mut hasher));
            self.shapes.push(hasher.finish());
        }
        self.shapes[node.index()]
    }

    /// Whether `other` matches just what `form`, a form of the current source, does.
    fn is_covered(&self, form: NodeId, other: NodeId) -> bool {
        self.is_alike(form, other)
            && (!self.model.rust_code_blocks || self.repeated_names(other) == self.repeated)
    }

    fn is_alike(&self, a: NodeId, b: NodeId) -> bool {
        let trees = self.trees();
        a == b
            || self.op(a) == self.op(b)
                && self.repeated_name(a).is_none_or(|name| trees[b].name == Some(name))
                && self.types(a).eq(self.types(b))
                && self.tests(a).eq(self.tests(b))
                && trees.children(a).len() == trees.children(b).len()
                && trees
                    .children(a)
                    .iter()
                    .zip(trees.children(b))
                    .all(|(&a, &b)| self.is_alike(a, b))
    }

    fn properties(&self, op: Op) -> Properties {
        if let Op::Operator(id) = op {
            self.model.operators[id].properties
        } else {
            Properties::empty()
        }
    }

    /// A DAG keeps the constant operand of a commutative node on the right.
    fn is_canonical(&self, op: Op, children: &[NodeId]) -> bool {
        let is_constant = |&node: &NodeId| match self.trees()[node].op {
            Op::Operator(id) => Some(id) == self.special.imm,
            op => matches!(op, Op::Integer(_) | Op::AllOnes | Op::AllZeros),
        };
        // Nothing promises that of the DAGs that our own prelude describes.
        self.model.rust_code_blocks
            || !self.properties(op).contains(Properties::COMMUTATIVE)
            || children.last().is_none_or(is_constant)
            || !children.iter().any(is_constant)
    }

    fn is_canonical_tree(&self, node: NodeId) -> bool {
        let children = self.trees().children(node);
        self.is_canonical(self.trees()[node].op, children)
            && children.iter().all(|&child| self.is_canonical_tree(child))
    }

    /// `None` if there are too many.
    fn of_source(&mut self, source: NodeId) -> Option<Nodes> {
        let mut properties = Properties::empty();
        self.trees().walk(source, &mut |node| properties |= self.properties(self.trees()[node].op));
        if !properties.intersects(Properties::COMMUTATIVE | Properties::ASSOCIATIVE) {
            return Some(smallvec![source]);
        }
        (self.repeated, self.budget) = (self.repeated_names(source), 20 * MAX_VARIANTS);
        self.of(source)
    }

    fn of(&mut self, node: NodeId) -> Option<Nodes> {
        let op = self.trees()[node].op;
        let children = Nodes::from_slice(self.trees().children(node));
        if children.is_empty() || matches!(op, Op::Complex(_)) {
            return Some(smallvec![node]);
        }
        let properties = self.properties(op);
        if properties.contains(Properties::ASSOCIATIVE) && children.len() == 2 {
            let mut terms = Nodes::new();
            self.gather_terms(node, op, &mut terms);
            if let [a, b, c] = terms[..] {
                return self.regroup(node, [a, b, c]);
            }
        }
        let mut choices: SmallVec<[Nodes; 4]> =
            children.iter().map(|&child| self.of(child)).collect::<Option<_>>()?;
        let mut forms = Forms::default();
        self.combine(node, &choices, &mut forms)?;
        let is_register = |&child: &NodeId| matches!(self.trees()[child].op, Op::Register(_));
        if properties.contains(Properties::COMMUTATIVE)
            && children.len() >= 2
            && !children[..2].iter().any(is_register)
        {
            choices.swap(0, 1);
            self.combine(node, &choices, &mut forms)?;
        }
        Some(forms.nodes)
    }

    /// The operands of a nest of one associative operator. A name or a test ends the nest.
    fn gather_terms(&self, node: NodeId, op: Op, terms: &mut Nodes) {
        let it = self.trees()[node];
        if it.op == op && it.name.is_none() && self.tests(node).next().is_none() {
            self.trees()
                .children(node)
                .iter()
                .for_each(|&child| self.gather_terms(child, op, terms));
        } else {
            terms.push(node);
        }
    }

    /// Every order and grouping of three terms.
    fn regroup(&mut self, node: NodeId, terms: [NodeId; 3]) -> Option<Nodes> {
        let terms = [self.of(terms[0])?, self.of(terms[1])?, self.of(terms[2])?];
        let mut pairs = Vec::new();
        for [first, second, rest] in
            [[0, 1, 2], [1, 0, 2], [0, 2, 1], [2, 0, 1], [1, 2, 0], [2, 1, 0]]
        {
            let mut pair = Forms::default();
            self.combine(node, &[terms[first].clone(), terms[second].clone()], &mut pair)?;
            pairs.push([pair.nodes, terms[rest].clone()]);
        }
        let mut forms = Forms::default();
        for _side in 0..2 {
            for choices in &mut pairs {
                self.combine(node, choices, &mut forms)?;
                choices.swap(0, 1);
            }
        }
        Some(forms.nodes)
    }

    /// Adds a node like `node` for each choice of children.
    fn combine(&mut self, node: NodeId, choices: &[Nodes], forms: &mut Forms) -> Option<()> {
        let Parts { op, name, types, marks, .. } = self.trees().parts(node);
        let (types, marks) =
            (SmallVec::<[SetId; 4]>::from_slice(types), SmallVec::<[Mark; 4]>::from_slice(marks));
        for children in combinations(choices) {
            self.budget =
                self.budget.checked_sub(1).filter(|_| forms.nodes.len() <= MAX_VARIANTS)?;
            if !self.is_canonical(op, &children) {
                continue;
            }
            let form = self.store.intern(Parts {
                op,
                name,
                children: &children,
                types: &types,
                marks: &marks,
            });
            let mut hasher = FxHasher::default();
            self.shape(form).hash(&mut hasher);
            if !self.repeated.is_empty() {
                self.trees().walk(form, &mut |node| self.repeated_name(node).hash(&mut hasher));
            }
            if forms.hashes.insert(hasher.finish())
                || !forms.nodes.iter().any(|&other| self.is_alike(form, other))
            {
                forms.nodes.push(form);
            }
        }
        Some(())
    }
}

/// Trees of which no two are alike.
#[derive(Default)]
struct Forms {
    nodes: Nodes,
    hashes: FxHashSet<u64>,
}
