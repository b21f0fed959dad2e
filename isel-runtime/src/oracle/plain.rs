//! The matcher that the tables must agree with. It tries whole patterns one by one, checks every
//! type, and shares no code with the real one.

#![allow(missing_docs)]

use crate::{
    AtomicOrdering, Callbacks, CondCode, Dag, Extension, Opcode, PatternId, Site, Value, ValueType,
};
use std::collections::{HashMap, HashSet};

#[derive(Clone, Debug)]
pub struct Pattern {
    pub id: PatternId,
    pub opcode: Opcode,
    /// All these predicates hold, and in each list of `excluded` one does not.
    pub required: Vec<u32>,
    pub excluded: Vec<Vec<u32>>,
    pub source: Tree,
    /// How many of the root's results the result replaces; none for a refusal.
    pub replaces: Option<usize>,
    pub is_variadic: bool,
    /// The result takes over the chains and glue of the nodes below the root.
    pub folds: bool,
}

#[derive(Clone, Debug)]
pub struct Tree {
    pub shape: Shape,
    /// Which of the node's results is the value.
    pub result: usize,
    /// Of each result. `None` is `iPTR`.
    pub types: Vec<Option<ValueType>>,
    /// Trees that share a name match the same value.
    pub names: Vec<String>,
    /// The result uses the value.
    pub is_kept: bool,
    pub tests: Vec<Test>,
}

#[derive(Clone, Debug)]
pub enum Shape {
    Any,
    Node(Opcode, Vec<Tree>),
    Literal(i64),
    Type(ValueType),
    CondCode(CondCode),
    Filled(bool),
    /// Its number, whether it sees the parent, and for each result its name and whether it is kept.
    Complex(u32, bool, Vec<(Option<String>, bool)>),
}

#[derive(Clone, Debug)]
pub enum Test {
    Uses(u32),
    Extension(Extension),
    Truncates(bool),
    MemoryType(ValueType),
    MemoryElement(ValueType),
    AddressSpace(Vec<u32>),
    Aligned(u64),
    Ordering(Vec<AtomicOrdering>),
    /// Its number, and the names of the operands that it sees.
    Code(u32, Vec<String>),
}

/// The first of the patterns that matches the node, and the value of each name.
pub fn choose<'p>(
    patterns: impl IntoIterator<Item = &'p Pattern>,
    dag: &mut Dag,
    root: Value,
    callbacks: &mut impl Callbacks,
) -> Option<(PatternId, HashMap<&'p str, Value>)> {
    patterns.into_iter().find_map(|pattern| {
        let all =
            |predicates: &Vec<u32>| predicates.iter().all(|&number| callbacks.predicate(number));
        if pattern.opcode != dag.opcode(root)
            || !all(&pattern.required)
            || pattern.excluded.iter().any(all)
        {
            return None;
        }
        let mut attempt = Attempt {
            pointer: callbacks.pointer_type(),
            pattern,
            root,
            named: HashMap::new(),
            matched: Vec::new(),
            kept: Vec::new(),
            folded: Vec::new(),
        };
        let matches = attempt.tree(dag, &pattern.source, root, root, pattern.folds)
            && attempt.code(dag, callbacks)
            && attempt.is_replaceable(dag);
        matches.then_some((pattern.id, attempt.named))
    })
}

struct Attempt<'p> {
    pattern: &'p Pattern,
    pointer: ValueType,
    root: Value,
    named: HashMap<&'p str, Value>,
    /// Each tree with its value and that value's user.
    matched: Vec<(&'p Tree, Value, Value)>,
    kept: Vec<Value>,
    folded: Vec<Value>,
}

impl<'p> Attempt<'p> {
    fn bind(&mut self, name: &'p str, value: Value) -> bool {
        *self.named.entry(name).or_insert(value) == value
    }

    fn tree(
        &mut self,
        dag: &Dag,
        tree: &'p Tree,
        value: Value,
        parent: Value,
        folds: bool,
    ) -> bool {
        self.matched.push((tree, value, parent));
        self.kept.extend(tree.is_kept.then_some(value));
        let is_root = self.matched.len() == 1;
        let types: Vec<_> = tree.types.iter().map(|ty| ty.unwrap_or(self.pointer)).collect();
        let is_typed = match tree.shape {
            Shape::Node(..) => {
                dag.result_number(value) == tree.result && dag.data_types(value).starts_with(&types)
            }
            _ => types.first().is_none_or(|&ty| ty == dag.ty(value)),
        };
        if !is_typed || !tree.names.iter().all(|name| self.bind(name, value)) {
            return false;
        }
        let ty = dag.ty(value);
        match &tree.shape {
            Shape::Any | Shape::Complex(..) => true,
            &Shape::Literal(number) if ty.is_vector() => is_splat(dag, value, number),
            &Shape::Literal(number) => is_number(dag, value, ty, number),
            &Shape::Type(named) => dag.as_value_type(value) == Some(named),
            &Shape::CondCode(code) => dag.as_cond_code(value) == Some(code),
            &Shape::Filled(bit) => {
                let sources = std::iter::successors(Some(value), |&x| {
                    dag.as_node(x, Opcode::BITCAST).map(|[inner]| inner)
                });
                sources.last().is_some_and(|vector| is_splat(dag, vector, -i64::from(bit)))
            }
            Shape::Node(opcode, children) => {
                let (operands, folds, before) =
                    (dag.operands(value), folds && !tree.is_kept, self.folded.len());
                let has_rest =
                    is_root && self.pattern.is_variadic && operands.len() > children.len();
                let matches = dag.opcode(value) == *opcode
                    && (operands.len() == children.len() || has_rest)
                    && children
                        .iter()
                        .zip(operands)
                        .all(|(child, &operand)| self.tree(dag, child, operand, value, folds));
                self.kept.extend(operands.iter().skip(children.len()));
                let is_tied =
                    dag.chain(value).or(dag.glue(value)).or(dag.glue_result(value)).is_some();
                if is_tied && folds && !is_root {
                    self.folded.push(dag.node_of(value));
                }
                let uses: u32 = dag
                    .results(value)
                    .take(dag.data_result_count(value))
                    .map(|x| dag.use_count(x))
                    .sum();
                matches && (is_root || self.folded.len() == before || uses == 1)
            }
        }
    }

    fn code(&mut self, dag: &mut Dag, callbacks: &mut impl Callbacks) -> bool {
        let mut called = HashMap::new();
        self.matched.clone().into_iter().all(|(tree, value, parent)| {
            if !tree.tests.iter().all(|test| self.test(dag, test, value, callbacks)) {
                return false;
            }
            let Shape::Complex(number, sees_parent, results) = &tree.shape else { return true };
            let names: Vec<_> = results.iter().filter_map(|(name, _)| name.as_deref()).collect();
            let site = Site {
                value,
                parent: if *sees_parent { parent } else { self.root },
                root: self.root,
            };
            if let Some(first) =
                called.insert((*number, names.clone()), value).filter(|_| !names.is_empty())
            {
                return first == value;
            }
            let mut values = vec![value; results.len()];
            callbacks.complex(*number, dag, site, &mut values)
                && results.iter().zip(values).all(|((name, is_kept), value)| {
                    self.kept.extend(is_kept.then_some(value));
                    name.as_ref().is_none_or(|name| self.bind(name, value))
                })
        })
    }

    fn test(&self, dag: &Dag, test: &Test, value: Value, callbacks: &impl Callbacks) -> bool {
        match (test, dag.memory(value)) {
            (Test::Uses(count), _) => dag.use_count(dag.result(value, 0)) == *count,
            (Test::Code(number, names), _) => {
                let operands: Vec<_> =
                    names.iter().filter_map(|name| self.named.get(&**name).copied()).collect();
                callbacks.test(*number, dag, value, &operands)
            }
            (_, None) => false,
            (Test::Extension(extension), Some(memory)) => memory.extension == *extension,
            (Test::Truncates(wanted), Some(memory)) => dag
                .operands(value)
                .first()
                .is_some_and(|&stored| (dag.ty(stored).bits() > memory.ty.bits()) == *wanted),
            (Test::MemoryType(ty), Some(memory)) => memory.ty == *ty,
            (Test::MemoryElement(ty), Some(memory)) => memory.ty.element() == *ty,
            (Test::AddressSpace(spaces), Some(memory)) => spaces.contains(&memory.address_space),
            (Test::Aligned(bytes), Some(memory)) => u64::from(memory.align()) >= *bytes,
            (Test::Ordering(orderings), Some(memory)) => orderings.contains(&memory.ordering),
        }
    }

    fn is_replaceable(&self, dag: &Dag) -> bool {
        let Some(replaces) = self.pattern.replaces else { return true };
        let (root, folded) = (self.root, &self.folded);
        if (replaces..dag.data_result_count(root))
            .any(|number| dag.use_count(dag.result(root, number)) > 0)
        {
            return false;
        }
        let merged = || folded.iter().copied().chain([root]);
        let is_outside = |value: &Value| !folded.contains(&dag.node_of(*value));
        let glues: Vec<_> = merged().filter_map(|node| dag.glue(node)).collect();
        let is_used = |value: &Value| dag.use_count(*value) > 0;
        let loses_glue = folded
            .iter()
            .filter_map(|&node| dag.glue_result(node))
            .filter(is_used)
            .any(|x| !glues.contains(&x));
        let mut chains = folded.iter().filter_map(|&node| dag.chain_result(node));
        let may_delay_glued_user = dag.glue_result(root).as_ref().is_some_and(is_used)
            && chains.any(|chain| dag.use_count(chain) > u32::from(dag.chain(root) == Some(chain)));
        if loses_glue
            || may_delay_glued_user
            || glues.iter().copied().filter(is_outside).count() > 1
        {
            return false;
        }
        let mut inputs = self.kept.clone();
        for chain in merged().filter_map(|node| dag.chain(node)) {
            let parts = if dag.opcode(chain) == Opcode::TOKEN_FACTOR {
                dag.operands(chain)
            } else {
                &[chain]
            };
            inputs.extend(parts.iter().copied().filter(is_outside));
        }
        inputs.extend(glues.into_iter().filter(is_outside));
        let mut seen = HashSet::new();
        while let Some(input) = inputs.pop() {
            if seen.insert(input) {
                inputs.extend(dag.inputs(input));
            }
        }
        seen.iter().all(is_outside)
    }
}

fn is_number(dag: &Dag, value: Value, ty: ValueType, number: i64) -> bool {
    let fits = number >= 0 || ty.element_bits() <= 64;
    fits && dag.as_bits(value).is_some_and(|bits| bits & ty.mask() == number as u64 & ty.mask())
}

fn is_splat(dag: &Dag, vector: Value, number: i64) -> bool {
    [Opcode::BUILD_VECTOR, Opcode::SPLAT_VECTOR].contains(&dag.opcode(vector))
        && dag.operands(vector).iter().all(|&lane| is_number(dag, lane, dag.ty(vector), number))
}
