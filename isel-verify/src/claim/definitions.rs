//! Patterns that are the only statement of what an instruction, or a node of the target's own, means.
//!
//! Such a pattern is true by definition, and other patterns are proved from it.

use isel_dsl::Analysis;
use isel_dsl::model::{InstructionId, OperatorId, TypeId};
use isel_dsl::patterns::{InstructionStep, Name, NodeId, Op, Outcome, Pattern, Recipe, Step, Use};
use isel_dsl::records::RecordId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::result::{BUILT_IN, Builder};
use super::source::{Source, shape};
use crate::bits::{Bits, Shape};
use crate::meaning::{Call, Meanings, Openness, Side, Subject, Value};
use crate::state::Stop;
use crate::term::{Op as TermOp, Term};

/// How deep definitions may refer to each other.
const MAX_DEPTH: u32 = 32;

/// What a defining pattern puts into one of its instruction's operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Filling {
    Input(Name),
    /// A result of the complex pattern with this name, or with a child of this name.
    Part(Name, usize),
    Literal(i64),
    /// A fixed register, or an instruction that sets one up.
    Other,
}

#[derive(Debug)]
struct Definition<'a> {
    pattern: &'a Pattern,
    recipe: &'a Recipe,
    /// For an instruction: its operands, then its copies.
    fillings: Vec<Filling>,
}

#[derive(Debug, Default)]
pub struct Definitions<'a> {
    instructions: FxHashMap<InstructionId, Vec<Definition<'a>>>,
    nodes: FxHashMap<String, Vec<Definition<'a>>>,
    records: FxHashSet<RecordId>,
    depth: std::cell::Cell<u32>,
}

impl<'a> Definitions<'a> {
    pub fn find(analysis: &'a Analysis, meanings: &Meanings) -> Self {
        let Analysis { model, patterns, .. } = analysis;
        let with_recipe = |pattern: &'a Pattern| match pattern.outcome {
            Outcome::Replace { recipe, .. } if !pattern.is_variant => {
                Some((pattern, &patterns.recipes[recipe]))
            }
            _ => None,
        };
        let mut all = Self::default();

        let selections = patterns.selections.iter().filter_map(with_recipe);
        let mut candidates: Vec<_> = selections
            .filter_map(|(pattern, recipe)| {
                let (id, fillings) = sole_instruction(recipe)?;
                let instruction = &model.instructions[id];
                let is_stated = meanings.has(&Subject::Record(instruction.record))
                    || BUILT_IN.contains(&&*instruction.name);
                (!is_stated).then_some((id, Definition { pattern, recipe, fillings }))
            })
            .collect();
        // The most general comes first.
        candidates.sort_by_cached_key(|(id, Definition { pattern, fillings, .. })| {
            let literals = fillings.iter().filter(|x| matches!(x, Filling::Literal(_))).count();
            let mut size = 0;
            patterns.trees.walk(pattern.source, &mut |_| size += 1);
            (pattern.record != model.instructions[*id].record, literals, pattern.record, size)
        });
        for (id, new) in candidates {
            let known = all.instructions.entry(id).or_default();
            let differ = |pair: (&Filling, &Filling)| matches!(pair, (Filling::Literal(a), Filling::Literal(b)) if a != b);
            if known.iter().all(|old| old.fillings.iter().zip(&new.fillings).any(differ)) {
                all.records.insert(new.pattern.record);
                known.push(new);
            }
        }

        let mut rewrites: Vec<_> =
            patterns.rewrites.iter().flatten().filter_map(with_recipe).collect();
        rewrites.sort_by_key(|(pattern, _)| pattern.record);
        for (pattern, recipe) in rewrites {
            let Some(id) = general_root(analysis, pattern) else { continue };
            let opcode = &model.operators[id].opcode;
            let recurs =
                |step: &Step| matches!(step, Step::Node { operator, .. } if *operator == id);
            if opcode.starts_with("ISD::")
                || meanings.has(&Subject::operator(analysis, id))
                || recipe.steps.iter().any(recurs)
            {
                continue;
            }
            let known = all.nodes.entry(opcode.clone()).or_default();
            if known.iter().all(|old| {
                signature(analysis, old.pattern.source) != signature(analysis, pattern.source)
            }) {
                all.records.insert(pattern.record);
                known.push(Definition { pattern, recipe, fillings: Vec::new() });
            }
        }
        all
    }

    /// Whether the patterns of this record are true by definition.
    pub fn contains(&self, record: RecordId) -> bool {
        self.records.contains(&record)
    }

    pub fn defines(&self, opcode: &str) -> bool {
        self.nodes.contains_key(opcode)
    }
}

/// The one instruction that a result consists of, if each input fills one of its operands at most.
fn sole_instruction(recipe: &Recipe) -> Option<(InstructionId, Vec<Filling>)> {
    fn filling(recipe: &Recipe, at: Use) -> Option<Filling> {
        Some(match recipe.steps[usize::from(at.step)] {
            Step::Matched(name) => Filling::Input(name),
            Step::ComplexResult { name, index } => Filling::Part(name, index),
            Step::Convert { input, .. } => return filling(recipe, input),
            Step::Constant { value, .. } => Filling::Literal(value),
            Step::Register { .. } | Step::RegisterInput(_) => Filling::Other,
            _ => return None,
        })
    }
    let Step::Instruction(step) = recipe.steps.last()? else { return None };
    let copies =
        step.copies.iter().map(|&(_, at)| Some(filling(recipe, at).unwrap_or(Filling::Other)));
    let fillings = step
        .operands
        .iter()
        .map(|&at| filling(recipe, at))
        .chain(copies)
        .collect::<Option<Vec<_>>>()?;
    let repeats = |(index, x): (usize, &Filling)| {
        matches!(x, Filling::Input(_) | Filling::Part(..)) && fillings[..index].contains(x)
    };
    (!fillings.iter().enumerate().any(repeats)).then_some((step.instruction, fillings))
}

/// The root of a source that matches every such node of its types, on every subtarget.
fn general_root(Analysis { patterns, .. }: &Analysis, pattern: &Pattern) -> Option<OperatorId> {
    let (trees, root) = (&patterns.trees, pattern.source);
    let Op::Operator(id) = trees[root].op else { return None };
    let is_free = |&x: &NodeId| matches!(trees[x].op, Op::Any(_)) && trees.marks(x).is_empty();
    let names: FxHashSet<_> =
        trees.children(root).iter().filter(|x| is_free(x)).filter_map(|&x| trees[x].name).collect();
    let is_general = names.len() == trees.children(root).len() && trees.marks(root).is_empty();
    (is_general && patterns.conditions[pattern.condition] == Default::default()).then_some(id)
}

/// The types of a node's results and operands.
fn signature(Analysis { patterns, .. }: &Analysis, node: NodeId) -> Vec<TypeId> {
    let operands =
        patterns.trees.children(node).iter().filter_map(|&x| patterns.trees.types(x).first());
    patterns.trees.types(node).iter().chain(operands).copied().collect()
}

/// A node's results, by its meaning or else by the rewrite that defines it.
pub fn node(mut call: Call<'_>, id: OperatorId, operands: &[Value]) -> Result<Vec<Bits>, Stop> {
    let (description, state, analysis) = (call.description, call.state, call.description.analysis);
    if let Some(meaning) = description.meanings.find(&Subject::operator(analysis, id), operands) {
        return call.node(meaning, operands);
    }
    let (operator, trees, all) =
        (&analysis.model.operators[id], &analysis.patterns.trees, &description.definitions);
    let operands: Vec<_> = operands
        .iter()
        .filter_map(|x| if let Value::Bits(bits) = x { Some(bits) } else { None })
        .collect();
    let shapes =
        || call.results.iter().copied().chain(operands.iter().map(|bits| bits.shape)).map(Some);
    let fits = |x: &&Definition<'_>| {
        signature(analysis, x.pattern.source)
            .into_iter()
            .map(|ty| Shape::of(&analysis.model, ty))
            .eq(shapes())
    };
    let definition = all.nodes.get(&operator.opcode).and_then(|known| known.iter().find(fits));
    let Some(Definition { pattern, recipe, .. }) =
        definition.filter(|_| all.depth.get() < MAX_DEPTH)
    else {
        return Err(Stop::Skip(format!("`{}` has no meaning", operator.name)));
    };
    let mut source = Source::new(description, state, call.side, false);
    for (&child, &bits) in trees.children(pattern.source).iter().zip(&operands) {
        let seen = crate::rust::Seen {
            label: source.label(trees[child].name, ""),
            ty: trees.types(child).first().copied(),
            ..Default::default()
        };
        let index = source.push(seen, vec![Value::Bits(bits.clone())]);
        source.matched.names.extend(trees[child].name.map(|name| (name, index)));
    }
    let matched = source.matched;
    all.depth.set(all.depth.get() + 1);
    let results = Builder::new(description, state, call.side, &matched, false).values(recipe);
    all.depth.set(all.depth.get() - 1);
    results
}

/// An instruction's results by the pattern that defines it. They are guesses where that pattern does
/// not match, or leaves them open. `operands` go on with the values of the step's copies.
pub fn instruction(
    call: Call<'_>,
    step: &InstructionStep,
    operands: &[Option<Bits>],
) -> Result<Vec<Bits>, Stop> {
    let Call { description, state, side, results, .. } = call;
    let (terms, Analysis { model, patterns, .. }) = (&state.terms, description.analysis);
    let name = &model.instructions[step.instruction].name;
    let missing = || Stop::Skip(format!("`{name}` has no meaning"));
    let is_literal = |bits: &Option<Bits>, number| {
        bits.as_ref().map_or(terms.truth(false), |bits| terms.is(bits.term, number))
    };
    let may_fit = |definition: &&Definition<'_>| {
        let fits = |(filling, bits): (&Filling, _)| match *filling {
            Filling::Literal(number) => terms.as_bool(is_literal(bits, number)) != Some(false),
            Filling::Input(_) => true,
            Filling::Part(..) | Filling::Other => false,
        };
        definition.fillings.len() == operands.len()
            && definition.fillings.iter().zip(operands).all(fits)
    };
    let known = description.definitions.instructions.get(&step.instruction).ok_or_else(missing)?;
    let Definition { pattern, recipe, fillings } =
        known.iter().find(may_fit).ok_or_else(missing)?;

    let reason = format!("`{name}` has no meaning beyond the pattern that selects it");
    let mut inner = Side::new(terms, Openness::Guess(reason));
    inner.loaded = side.loaded.get(side.accesses.len()..).unwrap_or_default().to_vec();
    let (mut given, mut covered) = (FxHashMap::default(), Vec::new());
    for (filling, operand) in fillings.iter().zip(operands) {
        let Filling::Input(name) = *filling else {
            covered.extend(if let Filling::Literal(number) = *filling {
                Some(is_literal(operand, number))
            } else {
                None
            });
            continue;
        };
        let mut leaf = pattern.source;
        patterns.trees.walk(pattern.source, &mut |node| {
            leaf = if patterns.trees[node].name == Some(name) { node } else { leaf }
        });
        let (op, ty) =
            (patterns.trees[leaf].op, *patterns.trees.types(leaf).first().ok_or_else(missing)?);
        let (operand, is_constant) =
            (operand.as_ref().ok_or_else(missing)?, super::source::is_constant(model, op));
        if !is_constant && !matches!(op, Op::Any(_))
            || description.meanings.has(&Subject::Type(model.types[ty].name.clone()))
        {
            return Err(missing());
        }
        let value = inner.fit(state, operand, shape(model, ty)?.total());
        covered.extend(
            is_constant
                .then(|| terms.eq(terms.resize(value.term, operand.width(), true), operand.term)),
        );
        given.insert(name, value);
    }
    let values: Vec<_> = given.values().map(|bits| bits.term).collect();
    let mut source = Source::new(description, state, &mut inner, false);
    source.given = given;
    let matched = source.read(pattern)?;
    // Conditions on divergence or the subtarget say where to use an instruction, not what it does.
    let variables = |roots: &[Term]| -> FxHashSet<_> {
        terms
            .reachable(roots)
            .into_iter()
            .filter(|&x| matches!(terms.node(x).op, TermOp::Variable(..)))
            .collect()
    };
    let is_of_values = |condition: &Term| {
        let own = variables(&[*condition]);
        own.is_empty() || !own.is_disjoint(&variables(&values))
    };
    covered.extend(matched.conditions.iter().map(|condition| condition.value).filter(is_of_values));
    let is_open = terms.or(terms.not(terms.all(covered)), inner.undefined);

    let mut outputs = Vec::new();
    for (index, shape) in results.iter().enumerate() {
        let position = recipe.results.iter().position(|at| usize::from(at.result) == index);
        outputs.push(match position.and_then(|at| matched.values[matched.root].get(at)) {
            Some(Value::Bits(bits)) => inner.freeze(state, &bits.clone().poison_if(terms, is_open)),
            _ => Bits::new(terms, inner.any_bits(state, shape.total())),
        });
    }
    for access in &mut inner.accesses {
        for operand in &mut access.operands {
            *operand = operand.clone().poison_if(terms, is_open);
        }
    }
    let mut accesses = std::mem::take(&mut inner.accesses);
    accesses
        .iter_mut()
        .flat_map(|access| &mut access.operands)
        .for_each(|x| *x = inner.freeze(state, x));
    side.accesses.extend(accesses);
    Ok(outputs)
}
