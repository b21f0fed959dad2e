//! Hands a typed pattern to the plain matcher, as the tree that it is.

use isel_dsl::Analysis;
use isel_dsl::model::{CodeInput, FragmentId, PredicateId, Properties, TypeId};
use isel_dsl::patterns::{Mark, Name, NodeId, Op, Outcome, Pattern, Step};
use isel_dsl::table::{Compiled, orderings, root_opcode, widening};
use isel_runtime::PatternId;
use isel_runtime::oracle::plain::{self, Shape, Test, Tree};

pub fn pattern(
    id: PatternId,
    pattern: &Pattern,
    analysis: &Analysis,
    compiled: &Compiled,
) -> Option<plain::Pattern> {
    let Analysis { model, patterns, .. } = analysis;
    let recipe = match pattern.outcome {
        Outcome::Replace { recipe, .. } => Some(&patterns.recipes[recipe]),
        Outcome::Refuse(_) => None,
    };
    let steps = recipe.map_or(&[][..], |recipe| &recipe.steps);
    let effects = Properties::HAS_CHAIN
        | Properties::MEM_OPERAND
        | Properties::IN_GLUE
        | Properties::OPT_IN_GLUE
        | Properties::OUT_GLUE;
    let takes_effects = |step: &Step| match step {
        Step::Instruction(step) => {
            step.chain || step.in_glue || step.out_glue || step.memory_operands
        }
        &Step::Node { operator, .. } => model.operators[operator].properties.intersects(effects),
        _ => false,
    };
    let numbers = |ids: &[PredicateId]| {
        ids.iter().filter_map(|&id| compiled.calls.predicates.get(id)).collect()
    };
    let condition = &patterns.conditions[pattern.condition];
    Some(plain::Pattern {
        id,
        opcode: root_opcode(pattern, analysis, &compiled.numbering)?,
        required: numbers(&condition.predicates),
        excluded: condition
            .excluded_modes
            .iter()
            .map(|&mode| numbers(&model.modes[mode].predicates))
            .collect(),
        source: Source { analysis, compiled, steps }.tree(pattern.source),
        replaces: recipe.map(|recipe| recipe.results.len()),
        is_variadic: steps
            .iter()
            .any(|step| matches!(step, Step::Instruction(x) if x.variadic_from.is_some())),
        folds: steps.iter().any(takes_effects),
    })
}

/// The plain matcher's name for the value that a step takes from the match.
pub fn name_of(step: &Step) -> Option<String> {
    match step {
        Step::Matched(name) => Some(format!("{}", name.index())),
        Step::ComplexResult { name, index } => Some(format!("{}.{index}", name.index())),
        Step::RegisterInput(register) => Some(format!("register {}", register.index())),
        _ => None,
    }
}

struct Source<'a> {
    analysis: &'a Analysis,
    compiled: &'a Compiled,
    steps: &'a [Step],
}

impl Source<'_> {
    fn tree(&self, id: NodeId) -> Tree {
        let (trees, numbering) = (&self.analysis.patterns.trees, &self.compiled.numbering);
        let (node, children) = (trees[id], trees.children(id));
        let mut tree = match node.op {
            Op::Pick(result) => Tree { result: result as usize, ..self.tree(children[0]) },
            _ => {
                let types = trees.types(id).iter().map(|&ty| numbering.types[ty]).collect();
                Tree {
                    shape: self.shape(id),
                    result: 0,
                    types,
                    names: vec![],
                    is_kept: false,
                    tests: vec![],
                }
            }
        };
        let register = if let Op::Register(register) = node.op {
            Some(Step::RegisterInput(register))
        } else {
            None
        };
        for step in node.name.map(Step::Matched).into_iter().chain(register) {
            tree.names.extend(name_of(&step));
            tree.is_kept |= self.steps.contains(&step);
        }
        for &mark in trees.marks(id) {
            match mark {
                Mark::Test { fragment, scope } => tree.tests.extend(self.tests(fragment, scope)),
                Mark::TestOperand { scope, index, .. } => {
                    tree.names.push(format!("{scope}:{index}"))
                }
                Mark::Transform(_) => {}
            }
        }
        tree
    }

    fn shape(&self, id: NodeId) -> Shape {
        let (Analysis { model, patterns, .. }, numbering) =
            (self.analysis, &self.compiled.numbering);
        let (node, children) = (patterns.trees[id], patterns.trees.children(id));
        match node.op {
            Op::Operator(operator) => Shape::Node(
                numbering.opcodes[operator],
                children.iter().map(|&x| self.tree(x)).collect(),
            ),
            Op::Integer(number) => Shape::Literal(number),
            Op::Type(ty) => Shape::Type(numbering.types[ty].expect("it compiled")),
            Op::CondCode(code) => Shape::CondCode(numbering.cond_codes[code].expect("it compiled")),
            Op::AllOnes | Op::AllZeros => Shape::Filled(node.op == Op::AllOnes),
            Op::Complex(complex) | Op::ComplexLeaf(complex) => {
                let result = |index| {
                    let name: Option<Name> =
                        children.get(index).map_or(node.name, |&child| patterns.trees[child].name);
                    let step = name.map(|name| Step::ComplexResult { name, index });
                    (
                        step.as_ref().and_then(name_of),
                        step.is_some_and(|step| self.steps.contains(&step)),
                    )
                };
                let pattern = &model.complex_patterns[complex];
                let sees_parent = pattern.properties.contains(Properties::WANT_PARENT);
                Shape::Complex(
                    complex.raw(),
                    sees_parent,
                    (0..pattern.result_count).map(result).collect(),
                )
            }
            _ => Shape::Any,
        }
    }

    fn tests(&self, id: FragmentId, scope: u32) -> Vec<Test> {
        let fragment = &self.analysis.model.fragments[id];
        let Some(test) = &fragment.test else { return vec![] };
        let memory = test.memory.clone().unwrap_or_default();
        let ty = |id: TypeId| self.compiled.numbering.types[id].expect("it compiled");
        let code = test.code.as_ref().map(|(input, _)| {
            let seen =
                if *input == CodeInput::NodeAndOperands { fragment.operands.len() } else { 0 };
            let number = self.compiled.calls.tests.get(id).expect("a pattern uses it");
            Test::Code(number, (0..seen).map(|index| format!("{scope}:{index}")).collect())
        });
        let tests = [
            test.no_use.then_some(Test::Uses(0)),
            test.one_use.then_some(Test::Uses(1)),
            memory.extension.map(widening).map(Test::Extension),
            memory.truncating.map(Test::Truncates),
            memory.memory_type.map(ty).map(Test::MemoryType),
            memory.scalar_memory_type.map(ty).map(Test::MemoryElement),
            memory.address_spaces.map(Test::AddressSpace),
            memory.min_alignment.map(Test::Aligned),
            memory.orderings.map(|set| Test::Ordering(orderings(set).collect())),
            code,
        ];
        tests.into_iter().flatten().collect()
    }
}
