//! Turns a pattern's source tree into a list of checks.

use index_vec::IndexVec;
use isel_runtime::format::{Probe, opcode_key};
use isel_runtime::{AtomicOrdering, Extension as Widening, Opcode};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::checks::{Check, Demand, End, Path, PathId, Places, ROOT, Row};
use super::recipes::{Argument, Encoded};
use super::{Calls, Numbering};
use crate::model::{
    CodeInput, ComplexId, Constraint, Extension, FragmentId, MemoryTest, Model, OperatorId,
    Orderings, Properties, Rule, TypeId, Width,
};
use crate::patterns::{Analysis, Mark, Name, NodeId, Op, Outcome, Pattern, Trees, operands};

/// The properties of a node that cannot be repeated, and so is folded only if nothing else uses it.
const TIES: Properties = Properties::HAS_CHAIN
    .union(Properties::IN_GLUE)
    .union(Properties::OPT_IN_GLUE)
    .union(Properties::OUT_GLUE);

pub(super) struct Linearizer<'a> {
    analysis: &'a Analysis,
    numbering: &'a Numbering,
    /// For each operator, the constraints that every node with its opcode meets.
    guarantees: IndexVec<OperatorId, Vec<&'a Constraint>>,
    places: Places,
}

impl<'a> Linearizer<'a> {
    pub fn new(analysis: &'a Analysis, numbering: &'a Numbering) -> Self {
        let mut places = Places::default();
        places.path(Path::Root);
        Self { analysis, numbering, guarantees: guarantees(&analysis.model, numbering), places }
    }

    pub fn places(&self) -> &Places {
        &self.places
    }

    /// What the pattern demands of a node that has its root's opcode.
    pub fn linearize(
        &mut self,
        id: u32,
        pattern: &'a Pattern,
        recipe: Option<&Encoded>,
        calls: &mut Calls,
    ) -> Result<Option<Row<'a>>, String> {
        let Analysis { model, patterns, .. } = self.analysis;
        let mut walk = Walk {
            model,
            trees: &patterns.trees,
            numbering: self.numbering,
            guarantees: &self.guarantees,
            places: &mut self.places,
            recipe,
            checks: Vec::with_capacity(16),
            tests: Vec::new(),
            complexes: Vec::new(),
            bindings: Vec::new(),
            test_operands: Vec::new(),
            folded: SmallVec::new(),
            is_hopeless: false,
        };
        let folds = recipe.is_some_and(|recipe| recipe.takes_effects);
        walk.node(pattern.source, At { path: ROOT, parent: ROOT, result: 0, typed: false, folds })?;
        let condition = &patterns.conditions[pattern.condition];
        if !condition.predicates.is_empty() || !condition.excluded_modes.is_empty() {
            walk.demand(ROOT, Demand::Condition(pattern.condition.raw()));
        }
        walk.call_tests(calls);
        walk.call_complex_patterns();
        let end = match (&pattern.outcome, recipe) {
            (Outcome::Refuse(message), _) => End::Refuse(message),
            (_, recipe) => {
                let recipe = recipe.expect("a replacement has a recipe");
                let arguments = recipe.arguments.iter().map(|&argument| walk.bound(argument));
                let arguments = arguments.collect::<Option<_>>();
                let arguments =
                    arguments.ok_or("the result uses a name that the source does not bind")?;
                End::Accept { recipe: recipe.offset, arguments, folded: walk.folded }
            }
        };
        Ok((!walk.is_hopeless).then_some(Row { pattern: id, checks: walk.checks, end }))
    }
}

fn guarantees<'a>(
    model: &'a Model,
    numbering: &Numbering,
) -> IndexVec<OperatorId, Vec<&'a Constraint>> {
    let mut shared = FxHashMap::<Opcode, (usize, Vec<&Constraint>)>::default();
    for (id, operator) in model.operators.iter_enumerated() {
        let (results, common) = shared.entry(numbering.opcodes[id]).or_insert_with(|| {
            let fixes_a_type = |x: &&Constraint| matches!(x.rule, Rule::Is(_) | Rule::SameAs(_));
            (operator.results, operator.constraints.iter().filter(fixes_a_type).collect())
        });
        common.retain(|x| *results == operator.results && operator.constraints.contains(x));
    }
    numbering.opcodes.iter().map(|opcode| shared[opcode].1.clone()).collect()
}

/// Where a node of the pattern is matched.
#[derive(Clone, Copy)]
struct At {
    path: PathId,
    parent: PathId,
    /// Which result of the node is at the path.
    result: u32,
    /// The user's constraints imply the value's type.
    typed: bool,
    /// The result takes over the effects of the nodes here.
    folds: bool,
}

struct Walk<'a> {
    model: &'a Model,
    trees: &'a Trees,
    numbering: &'a Numbering,
    guarantees: &'a IndexVec<OperatorId, Vec<&'a Constraint>>,
    places: &'a mut Places,
    recipe: Option<&'a Encoded>,
    checks: Vec<Check>,
    /// Fragments with code, each with its scope.
    tests: Vec<(PathId, FragmentId, u32)>,
    complexes: Vec<(At, NodeId, ComplexId)>,
    bindings: Vec<(Argument, PathId)>,
    /// By scope and index.
    test_operands: Vec<((u32, u32), PathId)>,
    folded: SmallVec<[PathId; 2]>,
    /// It demands a constant that the DAG cannot hold.
    is_hopeless: bool,
}

impl Walk<'_> {
    fn demand(&mut self, path: PathId, demand: Demand) {
        let check = Check { path, demand };
        if !self.checks.iter().rev().take(16).any(|&other| other == check) {
            self.checks.push(check);
        }
    }

    fn bound(&self, argument: Argument) -> Option<PathId> {
        self.bindings.iter().find(|(known, _)| *known == argument).map(|&(_, path)| path)
    }

    fn bind(&mut self, name: Name, path: PathId) {
        match self.bound(Argument::Matched(name)) {
            Some(first) if first != path => self.demand(path, Demand::Same(first)),
            Some(_) => {}
            None => self.bindings.push((Argument::Matched(name), path)),
        }
    }

    /// Returns whether a node with ties is folded here or below.
    fn node(&mut self, id: NodeId, mut at: At) -> Result<bool, String> {
        let (node, path) = (self.trees[id], at.path);
        if let Some(name) = node.name {
            self.bind(name, path);
            // A node that the result uses stays, with all that is below it.
            at.folds &=
                !self.recipe.is_some_and(|x| x.arguments.contains(&Argument::Matched(name)));
        }
        let ty = self.trees.types(id).get(at.result as usize).copied();
        if !matches!(node.op, Op::Operator(_) | Op::Pick(_) | Op::CondCode(_) | Op::Type(_))
            && !at.typed
        {
            ty.inspect(|&ty| self.demand_type(path, ty));
        }
        let mut is_tied = false;
        match node.op {
            Op::Operator(operator) => return self.operator(id, operator, at),
            Op::Pick(result) => {
                is_tied = self.node(self.trees.children(id)[0], At { result, ..at })?
            }
            Op::Integer(number) => self.literal(path, number, ty)?,
            Op::Any(_) => {}
            Op::Register(register) => self.bindings.push((Argument::Register(register), path)),
            Op::Type(ty) if self.model.types[ty].width.is_some() => self.demand_type(path, ty),
            Op::Type(ty) => self.demand(path, Demand::Is(Probe::NamedType, self.raw_type(ty)?)),
            Op::CondCode(code) => {
                let unknown =
                    || format!("'{}' is no condition that setcc has", self.model.cond_codes[code]);
                let code = self.numbering.cond_codes[code].ok_or_else(unknown)?;
                self.demand(path, Demand::Is(Probe::CondCode, code.to_raw().into()));
            }
            Op::AllOnes | Op::AllZeros => self.demand(path, Demand::Filled(node.op == Op::AllOnes)),
            Op::ComplexLeaf(complex) | Op::Complex(complex) => {
                self.complexes.push((at, id, complex));
                is_tied = self.fold(at, self.model.complex_patterns[complex].properties, false);
            }
            _ => return Err("a source pattern cannot match this kind of node".to_owned()),
        }
        self.marks(id, path)?;
        Ok(is_tied)
    }

    fn operator(&mut self, id: NodeId, operator: OperatorId, at: At) -> Result<bool, String> {
        let (types, children, path) = (self.trees.types(id), self.trees.children(id), at.path);
        if path != ROOT {
            let key = opcode_key(self.numbering.opcodes[operator], at.result as usize);
            self.demand(path, Demand::Is(Probe::Opcode, key));
        }
        let listed = children.len() as u32;
        let is_variadic = path == ROOT && self.recipe.is_some_and(|x| x.variadic_from.is_some());
        let own = at.result as usize;
        for (number, &ty) in types.iter().enumerate() {
            // The root's results are all replaced, so they must all exist.
            let mut result = path;
            if number != own {
                self.demand(path, Demand::Result(number as u32));
                result = self.places.path(Path::Result(path, number as u32));
            }
            if !(number == own && at.typed || self.is_implied(operator, number, ty)) {
                self.demand_type(result, ty);
            }
        }
        self.marks(id, path)?;
        if is_variadic {
            self.demand(path, Demand::LeadingOperands(listed));
        } else if listed > 0 || !self.is_leaf(operator) {
            self.demand(path, Demand::Operands(listed));
        }
        let mut ties_below = false;
        for (index, &child) in children.iter().enumerate() {
            let position = self.model.operators[operator].results + index;
            let typed = self
                .trees
                .types(child)
                .first()
                .is_some_and(|&ty| self.is_implied(operator, position, ty));
            let operand = self.places.path(Path::Operand(path, index as u32));
            ties_below |=
                self.node(child, At { path: operand, parent: path, result: 0, typed, ..at })?;
        }
        Ok(self.fold(at, self.model.operators[operator].properties, ties_below))
    }

    fn is_leaf(&self, operator: OperatorId) -> bool {
        self.numbering.opcodes[operator] <= Opcode::REGISTER_MASK
    }

    /// Whether a well-formed node has type `ty` at a position, given its types at the earlier ones.
    fn is_implied(&self, operator: OperatorId, position: usize, ty: TypeId) -> bool {
        self.guarantees[operator].iter().any(|constraint| match &constraint.rule {
            Rule::Is(fixed) => constraint.position == position && fixed.simple() == Some(ty),
            &Rule::SameAs(other) => {
                other != constraint.position && other.max(constraint.position) == position
            }
            _ => false,
        })
    }

    fn fold(&mut self, at: At, properties: Properties, ties_below: bool) -> bool {
        if at.path == ROOT || !at.folds {
            return false;
        }
        if properties.intersects(TIES | Properties::MEM_OPERAND) {
            self.folded.push(at.path);
        }
        let is_tied = ties_below || properties.intersects(TIES);
        if is_tied {
            self.demand(at.path, Demand::Unshared);
        }
        is_tied
    }

    fn raw_type(&self, ty: TypeId) -> Result<u32, String> {
        let ty = self.numbering.types[ty].ok_or("'iPTR' has no size here: name an integer type")?;
        Ok(ty.to_raw())
    }

    fn demand_type(&mut self, path: PathId, ty: TypeId) {
        if let Some(Width::Any { least, most, step, .. }) = self.model.types[ty].width {
            if let Some(first) = self.bound(Argument::Width(ty)) {
                return self.demand(path, Demand::SameType(first));
            }
            self.bindings.push((Argument::Width(ty), path));
            return self.demand(path, Demand::Integer { least, most, step });
        }
        let known = self.numbering.types[ty].map(|ty| Demand::Is(Probe::Type, ty.to_raw()));
        self.demand(path, known.unwrap_or(Demand::PointerType));
    }

    fn literal(&mut self, path: PathId, number: i64, ty: Option<TypeId>) -> Result<(), String> {
        // A variable is taken at its widest. At another width, the literal matches only what it is there.
        let ty = ty.and_then(|ty| match self.model.types[ty].width {
            Some(Width::Any { most, .. }) => Some(isel_runtime::ValueType::int(most)),
            _ => self.numbering.types[ty],
        });
        if let Some(ty) = ty.filter(|ty| ty.is_data() && ty.element_bits() > 64 && number < 0) {
            // LLVM's own targets must load, so there the pattern only draws a warning.
            self.is_hopeless = !self.model.rust_code_blocks;
            if self.is_hopeless {
                return Ok(());
            }
            return Err(format!(
                "a constant of type {ty} is never negative: it holds 64 bits, zero-extended"
            ));
        }
        let number = ty.map_or(number, |ty| ty.sign_extend(number as u64));
        let demand = match i32::try_from(number) {
            _ if ty.is_some_and(|ty| ty.is_vector()) => Demand::Splat(number),
            Ok(small) => Demand::Is(Probe::Constant, small as u32),
            Err(_) => Demand::Constant(number),
        };
        self.demand(path, demand);
        Ok(())
    }

    fn marks(&mut self, id: NodeId, path: PathId) -> Result<(), String> {
        for &mark in self.trees.marks(id) {
            match mark {
                Mark::Test { fragment, scope } => {
                    let Some(test) = &self.model.fragments[fragment].test else { continue };
                    if let Some(memory) = &test.memory {
                        self.memory(path, memory)?;
                    }
                    for (wanted, uses) in [(test.no_use, 0), (test.one_use, 1)] {
                        if wanted {
                            self.demand(path, Demand::Uses(uses));
                        }
                    }
                    if test.code.is_some() {
                        self.tests.push((path, fragment, scope));
                    }
                }
                Mark::TestOperand { scope, index, .. } => {
                    match self.test_operands.iter().find(|(key, _)| *key == (scope, index)) {
                        Some(&(_, first)) => self.demand(path, Demand::Same(first)),
                        None => self.test_operands.push(((scope, index), path)),
                    }
                }
                Mark::Transform(_) => {}
            }
        }
        Ok(())
    }

    /// The DAG has no access that also updates its address, so `unindexed` always holds.
    fn memory(&mut self, path: PathId, test: &MemoryTest) -> Result<(), String> {
        if let Some(extension) = test.extension {
            self.demand(path, Demand::Is(Probe::Extension, widening(extension) as u32));
        }
        if let Some(truncating) = test.truncating {
            self.demand(path, Demand::Is(Probe::Truncates, truncating.into()));
        }
        for (probe, ty) in
            [(Probe::MemoryType, test.memory_type), (Probe::MemoryElement, test.scalar_memory_type)]
        {
            if let Some(ty) = ty {
                self.demand(path, Demand::Is(probe, self.raw_type(ty)?));
            }
        }
        if let Some(spaces) = &test.address_spaces {
            let list = self.places.list(spaces.iter().copied());
            self.demand(path, Demand::AddressSpace { list });
        }
        test.min_alignment.inspect(|&bytes| self.demand(path, Demand::Aligned(bytes)));
        if let Some(allowed) = test.orderings {
            let mask = orderings(allowed).fold(0, |mask, ordering| mask | 1 << ordering as u8);
            self.demand(path, Demand::Ordering(mask));
        }
        Ok(())
    }

    fn call_tests(&mut self, calls: &mut Calls) {
        for (path, id, scope) in std::mem::take(&mut self.tests) {
            let fragment = &self.model.fragments[id];
            let code = fragment.test.as_ref().and_then(|test| test.code.as_ref());
            let sees_operands = matches!(code, Some((CodeInput::NodeAndOperands, _)));
            let operands =
                (0..fragment.operands.len() as u32).filter(|_| sees_operands).filter_map(|index| {
                    self.test_operands
                        .iter()
                        .find(|(key, _)| *key == (scope, index))
                        .map(|&(_, path)| path)
                });
            let list = self.places.list(operands);
            if let Some(test) = calls.test(self.model, id) {
                self.demand(path, Demand::Test { test, list });
            }
        }
    }

    fn call_complex_patterns(&mut self) {
        let mut called = SmallVec::<[_; 4]>::new();
        let mut calls = SmallVec::<[_; 4]>::new();
        for (at, id, complex) in std::mem::take(&mut self.complexes) {
            let names: SmallVec<[Name; 4]> = match self.trees[id].op {
                Op::ComplexLeaf(_) => self.trees[id].name.into_iter().collect(),
                _ => self
                    .trees
                    .children(id)
                    .iter()
                    .filter_map(|&child| self.trees[child].name)
                    .collect(),
            };
            match called
                .iter()
                .find(|(other, its, _)| *other == complex && *its == names && !names.is_empty())
            {
                Some(&(_, _, first)) => self.demand(at.path, Demand::Same(first)),
                None => {
                    called.push((complex, names, at.path));
                    calls.push((at, id, complex));
                }
            }
        }
        for (at, id, complex) in calls {
            let pattern = &self.model.complex_patterns[complex];
            let parent =
                if pattern.properties.contains(Properties::WANT_PARENT) { at.parent } else { ROOT };
            let count = pattern.result_count as u32;
            self.demand(at.path, Demand::Complex { complex: complex.raw(), parent, count });
            let trees = self.trees;
            let is_leaf = matches!(trees[id].op, Op::ComplexLeaf(_));
            let mut indices = 0..pattern.result_count;
            // An operand with parts names a result for each.
            for &named in if is_leaf { std::slice::from_ref(&id) } else { trees.children(id) } {
                let width = operands::width(self.model, trees[named].op);
                for (part, index) in indices.by_ref().take(width).enumerate() {
                    let Some(name) = trees[named].name else { continue };
                    let path =
                        self.places.path(Path::Yielded(at.path, complex.raw(), index as u32));
                    self.bindings.push((Argument::Yielded(name, index), path));
                    if !is_leaf && part == 0 {
                        self.bind(name, path);
                    }
                }
            }
        }
    }
}

/// The runtime's name for an extension.
pub fn widening(extension: Extension) -> Widening {
    match extension {
        Extension::None => Widening::None,
        Extension::Any => Widening::Any,
        Extension::Sign => Widening::Sign,
        Extension::Zero => Widening::Zero,
    }
}

/// The runtime's names for a set of orderings.
pub fn orderings(set: Orderings) -> impl Iterator<Item = AtomicOrdering> {
    let pairs = [
        (Orderings::NOT_ATOMIC, AtomicOrdering::NotAtomic),
        (Orderings::UNORDERED, AtomicOrdering::Unordered),
        (Orderings::MONOTONIC, AtomicOrdering::Monotonic),
        (Orderings::ACQUIRE, AtomicOrdering::Acquire),
        (Orderings::RELEASE, AtomicOrdering::Release),
        (Orderings::ACQUIRE_RELEASE, AtomicOrdering::AcquireRelease),
        (Orderings::SEQUENTIALLY_CONSISTENT, AtomicOrdering::SequentiallyConsistent),
    ];
    pairs.into_iter().filter(move |&(flag, _)| set.contains(flag)).map(|(_, ordering)| ordering)
}
