//! The row of checks that LLVM makes of a pattern.

use rustc_hash::FxHashMap;

use super::implied::Implied;
use crate::model::{ComplexId, FragmentId, ModeId, Operator, Properties, Rule, TypeId, TypeKind};
use crate::patterns::display::Printer;
use crate::patterns::{Mark, Name, NodeId, Op, Outcome, Pattern, Recipe, Step, Use};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Type {
    id: TypeId,
    pub is_pointer: bool,
    is_scalar_integer: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Opcode<'a> {
    name: &'a str,
    results: usize,
    known_type: Option<Type>,
}

/// A number that follows `Child` in a name is the child's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Check<'a> {
    Record,
    RecordChild(usize),
    /// Notes a memory operand, or incoming glue.
    Note(Properties),
    ToChild(usize),
    ToSibling(usize),
    ToParent,
    Complex(ComplexId, usize),
    /// The whole result. Equal ones have one number.
    Build(usize),

    Opcode(Opcode<'a>),
    /// A type, and whose result.
    Type(Type, usize),
    ChildType(usize, Type),
    Same(usize),
    ChildSame(usize, usize),
    Integer(i64),
    ChildInteger(usize, i64),
    /// A condition code, a type, or a vector of all ones or zeros.
    Leaf(Op),
    ThirdChildLeaf(Op),
    /// `and` or `or` with a mask.
    Mask(&'a str, i64),
    Foldable,
    Fragment(FragmentId),
    Subtarget(usize),
}

impl Type {
    fn excludes(self, other: Self) -> bool {
        self != other
            && !(self.is_pointer && other.is_scalar_integer
                || other.is_pointer && self.is_scalar_integer)
    }
}

impl Check<'_> {
    pub fn is_record(&self) -> bool {
        matches!(self, Self::Record | Self::RecordChild(_))
    }

    pub fn is_test(&self) -> bool {
        use Check::*;
        !self.is_record()
            && !matches!(
                self,
                Note(_) | ToChild(_) | ToSibling(_) | ToParent | Complex(..) | Build(_)
            )
    }

    pub fn equals(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Opcode(a), Self::Opcode(b)) => a.name == b.name,
            (Self::Type(a, _), Self::Type(b, _)) => a == b,
            _ => self == other,
        }
    }

    /// Whether LLVM knows that both cannot hold.
    pub fn excludes(&self, other: &Self) -> bool {
        use Check::*;
        match (*self, *other) {
            (Opcode(a), Opcode(b)) => a.name != b.name,
            (Opcode(opcode), Type(ty, result)) | (Type(ty, result), Opcode(opcode)) => {
                result >= opcode.results
                    || opcode.known_type.is_some_and(|known| known.excludes(ty))
            }
            (Type(a, _), Type(b, _)) => a.excludes(b),
            (ChildType(i, a), ChildType(j, b)) => i == j && a.excludes(b),
            (Integer(a), Integer(b)) => a != b,
            (ChildInteger(i, a), ChildInteger(j, b)) => i == j && a != b,
            (Leaf(a), Leaf(b)) | (ThirdChildLeaf(a), ThirdChildLeaf(b)) => a != b,
            _ => false,
        }
    }
}

/// What a recorded value is known by.
#[derive(PartialEq)]
enum Key {
    Name(Name),
    TestOperand(u32, u32),
    Complex(ComplexId, Vec<Name>),
    Nothing,
}

pub struct Lister<'a> {
    printer: Printer<'a>,
    implied: Implied<'a>,
    conditions: FxHashMap<(Vec<&'a str>, &'a [ModeId]), usize>,
    recipes: FxHashMap<Recipe, usize>,
    // The rest concerns the current pattern.
    checks: Vec<Check<'a>>,
    recorded: Vec<(Key, usize)>,
    complexes: Vec<Check<'a>>,
}

impl<'a> Lister<'a> {
    pub fn new(printer: Printer<'a>) -> Self {
        Self {
            printer,
            implied: Implied::new(printer.model, &printer.patterns.trees),
            conditions: FxHashMap::default(),
            recipes: FxHashMap::default(),
            checks: Vec::new(),
            recorded: Vec::new(),
            complexes: Vec::new(),
        }
    }

    pub fn checks(&mut self, index: usize, pattern: &'a Pattern) -> Vec<Check<'a>> {
        let Printer { model, patterns, .. } = self.printer;
        self.recorded.clear();
        self.checks.extend(pattern.root.map(|root| self.opcode(&model.operators[root])));
        let root = self.implied.start(pattern.source);
        self.visit(root, root);

        let condition = &patterns.conditions[pattern.condition];
        let texts: Vec<_> =
            condition.predicates.iter().map(|&id| &*model.predicates[id].condition.text).collect();
        if !texts.is_empty() || !condition.excluded_modes.is_empty() {
            self.checks.push(Check::Subtarget(
                *self.conditions.entry((texts, &condition.excluded_modes)).or_insert(index),
            ));
        }
        self.checks.append(&mut self.complexes);
        let build = self
            .shareable_recipe(pattern)
            .map_or(index, |recipe| *self.recipes.entry(recipe).or_insert(index));
        self.checks.push(Check::Build(build));
        contract(&mut self.checks);
        std::mem::take(&mut self.checks)
    }

    /// The recipe with numbers for its names, if it turns the root into an instruction. No other can equal
    /// another pattern's.
    fn shareable_recipe(&self, pattern: &Pattern) -> Option<Recipe> {
        let Outcome::Replace { recipe, .. } = pattern.outcome else { return None };
        let (trees, mut recipe) =
            (&self.printer.patterns.trees, self.printer.patterns.recipes[recipe].clone());
        let Step::Instruction(last) = recipe.steps.last()? else { return None };
        let step = recipe.steps.len() as u16 - 1;
        let is_in_place =
            recipe.results.iter().zip(0..).all(|(&value, result)| value == Use { step, result })
                && recipe.results.len() == trees.types(pattern.source).len()
                && (last.chain || !self.properties(pattern.source).contains(Properties::HAS_CHAIN));
        let mut names = Vec::new();
        trees.walk(pattern.source, &mut |node| names.extend(trees[node].name));
        for step in &mut recipe.steps {
            if let Step::Matched(name) | Step::ComplexResult { name, .. } = step {
                *name = Name::new(names.iter().position(|known| known == name)?);
            }
        }
        is_in_place.then_some(recipe)
    }

    fn operator(&self, node: NodeId) -> Option<&'a Operator> {
        let Op::Operator(id) = self.printer.patterns.trees[node].op else { return None };
        Some(&self.printer.model.operators[id])
    }

    fn properties(&self, node: NodeId) -> Properties {
        self.operator(node).map_or(Properties::empty(), |operator| operator.properties)
    }

    fn ty(&self, id: TypeId) -> Type {
        let ty = &self.printer.model.types[id];
        Type {
            id,
            is_pointer: ty.kind == TypeKind::Pointer,
            is_scalar_integer: ty.kind == TypeKind::Integer && ty.vector.is_none(),
        }
    }

    fn opcode(&self, operator: &'a Operator) -> Check<'a> {
        if operator.intrinsic.is_some() {
            let name = crate::patterns::display::llvm::intrinsic_node(operator);
            return Check::Opcode(Opcode {
                name,
                results: operator.results.min(1),
                known_type: None,
            });
        }
        let of_results =
            operator.constraints.iter().filter(|constraint| constraint.position < operator.results);
        let known = of_results.into_iter().find_map(|constraint| match &constraint.rule {
            Rule::Is(ty) => ty.simple(),
            Rule::Pointer => self.printer.model.types.position(|ty| ty.kind == TypeKind::Pointer),
            _ => None,
        });
        let known_type = known
            .filter(|&ty| self.printer.model.types[ty].kind != TypeKind::Other)
            .map(|ty| self.ty(ty));
        Check::Opcode(Opcode { name: &operator.opcode, results: operator.results, known_type })
    }

    /// Records the current value, and gives its slot; or checks that it is the one known by these keys.
    fn record(&mut self, keys: Vec<Key>) -> Option<usize> {
        let known = self
            .recorded
            .iter()
            .find(|entry| entry.0 != Key::Nothing && keys.contains(&entry.0))
            .map(|entry| entry.1);
        let slot =
            known.unwrap_or(self.recorded.iter().map(|entry| entry.1 + 1).max().unwrap_or(0));
        self.checks.push(known.map_or(Check::Record, Check::Same));
        self.recorded.extend(keys.into_iter().map(|key| (key, slot)));
        known.is_none().then_some(slot)
    }

    fn visit(&mut self, at: usize, root: usize) {
        let (trees, node) = (&self.printer.patterns.trees, self.implied.nodes[at].node);
        let unchecked = self.implied.learn(at);
        let operands = trees.marks(node).iter().filter_map(|mark| match *mark {
            Mark::TestOperand { scope, index, .. } => Some(Key::TestOperand(scope, index)),
            _ => None,
        });
        let keys: Vec<_> = trees[node].name.map(Key::Name).into_iter().chain(operands).collect();
        let Some(slot) = (if keys.is_empty() { Some(0) } else { self.record(keys) }) else {
            return;
        };
        match trees[node].op {
            Op::Operator(id) => self.visit_operator(at, root, &self.printer.model.operators[id]),
            Op::Integer(value) => self.checks.push(Check::Integer(value)),
            Op::Register(_) => _ = self.record(vec![Key::Nothing]),
            Op::ComplexLeaf(id) => self.complexes.push(Check::Complex(id, slot)),
            Op::Complex(id) => {
                let names =
                    trees.children(node).iter().filter_map(|&child| trees[child].name).collect();
                let slot = self.record(vec![Key::Complex(id, names)]);
                self.complexes.extend(slot.map(|slot| Check::Complex(id, slot)));
            }
            Op::Any(_) | Op::SubReg(_) => {}
            op => self.checks.push(Check::Leaf(op)),
        }
        for mark in trees.marks(node) {
            if let Mark::Test { fragment, .. } = *mark {
                self.checks.push(Check::Fragment(fragment));
            }
        }
        for result in unchecked {
            self.checks.push(Check::Type(self.ty(trees.types(node)[result]), result));
        }
    }

    fn visit_operator(&mut self, at: usize, root: usize, operator: &'a Operator) {
        let (trees, node) = (&self.printer.patterns.trees, self.implied.nodes[at].node);
        let mut children = self.implied.nodes[at].children.clone();
        let is_tested =
            |node| trees.marks(node).iter().any(|mark| matches!(mark, Mark::Test { .. }));
        let mask = match (&*operator.name, trees.children(node)) {
            ("and" | "or", &[_, mask]) if !is_tested(node) && !is_tested(mask) => {
                match trees[mask].op {
                    Op::Integer(value) if !(value as u32).is_power_of_two() => Some(value),
                    _ => None,
                }
            }
            _ => None,
        };
        if mask.is_none() || at == root {
            self.checks.push(self.opcode(operator));
        }
        if let Some(mask) = mask {
            self.checks.push(Check::Mask(&operator.name, mask));
            children.pop();
        }
        let has = |properties| operator.properties.intersects(properties);
        let takes_glue = Properties::IN_GLUE | Properties::OPT_IN_GLUE;
        self.checks
            .extend(has(Properties::MEM_OPERAND).then_some(Check::Note(Properties::MEM_OPERAND)));
        if has(Properties::HAS_CHAIN) {
            self.record(vec![Key::Nothing]);
            let is_only_operand = self.implied.nodes[root].children.contains(&at)
                && self.operator(self.implied.nodes[root].node).is_some_and(|root| {
                    root.intrinsic.is_none()
                        && root.operands <= Some(1)
                        && !root.properties.intersects(takes_glue | Properties::HAS_CHAIN)
                });
            self.checks.extend((at != root && !is_only_operand).then_some(Check::Foldable));
        }
        if has(Properties::OUT_GLUE) && at != root {
            self.checks.push(Check::Record);
        }
        self.checks.extend(has(takes_glue).then_some(Check::Note(takes_glue)));
        let mut first = usize::from(has(Properties::HAS_CHAIN));
        if let Some(number) = operator.intrinsic {
            self.checks.extend([
                Check::ToChild(first),
                Check::Integer(number.into()),
                Check::ToParent,
            ]);
            first += 1;
        }
        for (index, child) in children.into_iter().enumerate() {
            self.checks.push(Check::ToChild(first + index));
            self.visit(child, root);
            self.checks.push(Check::ToParent);
        }
    }
}

/// Puts short forms in place of moves, and opcodes first.
fn contract(checks: &mut Vec<Check<'_>>) {
    use Check::*;
    let mut at = 0;
    while at < checks.len() {
        let (length, shorter) = match checks[at..] {
            [ToChild(child @ 0..8), Record, ..] => (2, vec![RecordChild(child), ToChild(child)]),
            [ToChild(child @ 0..8), Type(ty, 0), ..] => {
                (2, vec![ChildType(child, ty), ToChild(child)])
            }
            [ToChild(child @ 0..4), Same(slot), ..] => {
                (2, vec![ChildSame(child, slot), ToChild(child)])
            }
            [ToChild(child @ 0..5), Integer(value), ..] => {
                (2, vec![ChildInteger(child, value), ToChild(child)])
            }
            [ToChild(2), Leaf(op @ Op::CondCode(_)), ..] => {
                (2, vec![ThirdChildLeaf(op), ToChild(2)])
            }
            [ToChild(_), ToParent, ..] => (2, Vec::new()),
            _ => {
                at += 1;
                continue;
            }
        };
        checks.splice(at..at + length, shorter);
    }
    for at in (0..checks.len()).rev() {
        let (length, better) = match checks[at..] {
            [first @ (Type(..) | ChildType(..) | Record), opcode @ Opcode(_), ..] => {
                (2, vec![opcode, first])
            }
            [ToParent, ToChild(child), ..] => (2, vec![ToSibling(child)]),
            [ToParent, RecordChild(recorded), ToChild(child), ..] if recorded == child => {
                (3, vec![ToSibling(child), Record])
            }
            _ => continue,
        };
        checks.splice(at..at + length, better);
        if let [Record, Opcode(_), ..] = checks[at + 1..] {
            checks.swap(at + 1, at + 2);
        }
    }
}
