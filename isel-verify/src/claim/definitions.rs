//! Patterns that are the only statement of what an instruction, or a node of the target's own, means.
//!
//! One form of such a pattern is true by definition. Its other alternatives, and other patterns,
//! are proved from that.

use isel_dsl::Analysis;
use isel_dsl::model::{InstructionId, Model, OperatorId, TypeId};
use isel_dsl::patterns::{InstructionStep, Name, NodeId, Op, Outcome, Pattern, Recipe, Step, Use};
use isel_dsl::records::RecordId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Form;
use super::result::{BUILT_IN, Builder};
use super::source::{Source, shape};
use crate::bits::{Bits, Shape};
use crate::meaning::fast_math::FastMath;
use crate::meaning::{Call, Meanings, Openness, Side, Subject, Value};
use crate::state::{State, Stop};

/// How deep definitions may refer to each other.
const MAX_DEPTH: u32 = 32;

/// What a defining pattern puts into one of its instruction's operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Filling {
    Input(Name),
    /// A result of the complex pattern with this name, or with a child of this name.
    Part(Name, usize),
    /// Sign-extended from its type, and then from its operand's width.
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
    /// The record and the source of each defining form.
    forms: FxHashSet<(RecordId, NodeId)>,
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
                let (id, fillings) = sole_instruction(model, recipe)?;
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
                all.forms.insert((new.pattern.record, new.pattern.source));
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
                all.forms.insert((pattern.record, pattern.source));
                known.push(Definition { pattern, recipe, fillings: Vec::new() });
            }
        }
        all
    }

    /// Whether a form is true by definition.
    pub fn contains(&self, Form { pattern, recipe, .. }: Form<'_>) -> bool {
        // In another hardware mode, the same source may get another result.
        let is_it = |known: &Definition<'_>| {
            known.pattern.source == pattern.source && std::ptr::eq(known.recipe, recipe)
        };
        self.forms.contains(&(pattern.record, pattern.source))
            && self.instructions.values().chain(self.nodes.values()).flatten().any(is_it)
    }

    pub fn defines(&self, opcode: &str) -> bool {
        self.nodes.contains_key(opcode)
    }
}

/// The one instruction that a result consists of, if each input fills one of its operands at most.
fn sole_instruction(model: &Model, recipe: &Recipe) -> Option<(InstructionId, Vec<Filling>)> {
    fn filling(model: &Model, recipe: &Recipe, at: Use) -> Option<Filling> {
        Some(match recipe.steps[usize::from(at.step)] {
            Step::Matched(name) => Filling::Input(name),
            Step::ComplexResult { name, index } => Filling::Part(name, index),
            Step::Convert { input, .. } => return filling(model, recipe, input),
            Step::Constant { value, ty, .. } => {
                Filling::Literal(narrowed(value, model.types[ty].bits))
            }
            Step::Register { .. } | Step::RegisterInput(_) => Filling::Other,
            _ => return None,
        })
    }
    let Step::Instruction(step) = recipe.steps.last()? else { return None };
    if recipe.results.iter().any(|at| usize::from(at.step) + 1 != recipe.steps.len()) {
        return None;
    }
    let copies = step
        .copies
        .iter()
        .map(|&(_, at)| Some(filling(model, recipe, at).unwrap_or(Filling::Other)));
    let own = step.operands.iter().map(|&at| filling(model, recipe, at));
    let mut fillings = own.chain(copies).collect::<Option<Vec<_>>>()?;
    for (filling, (_, ty)) in fillings.iter_mut().zip(super::inputs_of(model, step.instruction)) {
        if let (Filling::Literal(number), Some(width)) = (filling, super::operand_width(model, ty))
        {
            *number = narrowed(*number, width);
        }
    }
    let repeats = |(index, x): (usize, &Filling)| {
        matches!(x, Filling::Input(_) | Filling::Part(..)) && fillings[..index].contains(x)
    };
    (!fillings.iter().enumerate().any(repeats)).then_some((step.instruction, fillings))
}

/// The low bits of a number, sign-extended.
fn narrowed(number: i64, width: u32) -> i64 {
    let unused = 64u32.saturating_sub(width) % 64;
    number << unused >> unused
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
    call.opcode = call.description.opcode(id);
    let Some(flags) = FastMath::of(&call, operands) else {
        return plain_node(&mut call, id, operands);
    };
    let taken = flags.operands(&mut call, operands);
    let results = plain_node(&mut call, id, &taken)?;
    Ok(results.iter().map(|result| flags.result(&mut call, operands, result)).collect())
}

/// The same without fast-math flags.
fn plain_node(call: &mut Call<'_>, id: OperatorId, operands: &[Value]) -> Result<Vec<Bits>, Stop> {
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
    let reads_poison = call.side.reads_poison;
    let mut source = Source::new(description, state, call.side, reads_poison);
    for (&child, &bits) in trees.children(pattern.source).iter().zip(&operands) {
        let ty = trees.types(child).first().copied();
        let seen = crate::rust::Seen { ty, ..source.seen(trees[child].name, "") };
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
    let mut source = Source::new(description, state, &mut inner, false);
    source.given = given;
    let matched = source.read(pattern)?;
    // Conditions on divergence or the subtarget say where to use an instruction, not what it does.
    // They are told apart for any operands, since a constant would hide what depends on it.
    let apart = State::default();
    let mut side_apart = Side::new(&apart.terms, Openness::Given);
    let general = Source::new(description, &apart, &mut side_apart, false).read(pattern)?;
    let conditions = matched.conditions.iter().zip(general.conditions);
    let of_values = conditions.filter(|(_, general)| !apart.is_of_context(general.holds));
    covered.extend(of_values.map(|(condition, _)| condition.holds));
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
