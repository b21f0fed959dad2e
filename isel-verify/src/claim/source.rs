//! The value of a pattern's source, and the conditions under which it matches.

use isel_dsl::model::{ModeId, Model, OperatorId, Properties, RegisterId, TypeId};
use isel_dsl::patterns::{Mark, Name, NodeId, Op, Pattern, Trees};
use isel_runtime::Opcode;
use rustc_hash::FxHashMap;

use crate::Description;
use crate::bits::{Bits, Shape};
use crate::meaning::{Call, Memory, Openness, Side, Value, fast_math};
use crate::rust::{self, Seen, Translation};
use crate::state::{State, Stop};
use crate::term::{Term, Terms};

const CONSTANTS: [&str; 4] =
    ["ISD::Constant", "ISD::TargetConstant", "ISD::ConstantFP", "ISD::TargetConstantFP"];
/// The leaves that stand for an address, which may be any.
const ADDRESSES: [&str; 4] =
    ["ISD::FrameIndex", "ISD::TargetFrameIndex", "ISD::GlobalAddress", "ISD::TargetGlobalAddress"];

pub fn is_constant(model: &Model, op: Op) -> bool {
    matches!(op, Op::Operator(id) if CONSTANTS.contains(&&*model.operators[id].opcode))
}

pub fn shape(model: &Model, ty: TypeId) -> Result<Shape, Stop> {
    Shape::of(model, ty)
        .ok_or_else(|| Stop::Skip(format!("the type `{}` has no bits", model.types[ty].name)))
}

/// A constant with this number in each lane.
pub fn literal(state: &State, number: i64, shape: Shape) -> Bits {
    let (terms, lanes) = (&state.terms, shape.lanes as usize);
    let lane = Bits::new(terms, terms.number(number, shape.width));
    Bits::join(terms, vec![lane; lanes]).expect("a type has a lane").cast(terms, shape)
}

/// One thing that must hold for a pattern to match.
#[derive(Clone, Copy, Debug)]
pub struct Condition {
    pub holds: Term,
    pub panics: Term,
    /// It runs a fragment's code.
    pub is_test: bool,
}

impl Condition {
    pub fn built_in(terms: &Terms, holds: Term) -> Self {
        Self { holds, panics: terms.truth(false), is_test: false }
    }
}

/// What a source has matched. Nodes are indices into `nodes`, and into `values` too.
#[derive(Debug, Default)]
pub struct Matched {
    pub nodes: Vec<Seen>,
    /// Each node's results.
    pub values: Vec<Vec<Value>>,
    pub root: usize,
    pub names: FxHashMap<Name, usize>,
    /// The results of the complex pattern that has this name, or a child with it.
    pub parts: FxHashMap<Name, Vec<usize>>,
    pub registers: Vec<(RegisterId, usize)>,
    /// In the matcher's order: the built-in ones, the fragments' code, then the hooks.
    pub conditions: Vec<Condition>,
    /// The memory operand that the result takes over, and how many the source has.
    pub memory: Memory,
    pub memory_count: usize,
    /// No fragment limits the address space of some access.
    pub takes_any_space: bool,
    /// The root's fast-math flags, which a rewrite hands on.
    pub flags: Vec<(&'static str, Term)>,
    /// The type of each of the root's results.
    pub types: Vec<TypeId>,
}

pub struct Source<'a> {
    pub description: &'a Description<'a>,
    pub state: &'a State,
    pub side: &'a mut Side,
    pub matched: Matched,
    /// The values of inputs, where a pattern serves as a definition.
    pub given: FxHashMap<Name, Bits>,
    /// The names that the result uses. Those nodes stay, so the result cannot pick their open bits.
    pub kept: Vec<Name>,
    /// It is a rewrite's, so an input may be poison and the root's flags pass to the result.
    rewrites: bool,
    /// The code of its tests.
    pub(super) code: String,
    pub(super) hooks: Vec<Condition>,
    /// In the order in which the matcher runs their tests.
    marks: Vec<(Mark, usize)>,
    root: Option<NodeId>,
    /// The node at hand is, or is below, one that the result uses.
    is_kept: bool,
}

impl<'a> Source<'a> {
    pub fn new(
        description: &'a Description<'a>,
        state: &'a State,
        side: &'a mut Side,
        rewrites: bool,
    ) -> Self {
        let (matched, given, kept, code, hooks, marks, root, is_kept) = Default::default();
        side.reads_poison = rewrites;
        Self {
            description,
            state,
            side,
            matched,
            given,
            kept,
            rewrites,
            code,
            hooks,
            marks,
            root,
            is_kept,
        }
    }

    pub(super) fn model(&self) -> &'a Model {
        &self.description.analysis.model
    }

    pub(super) fn trees(&self) -> &'a Trees {
        &self.description.analysis.patterns.trees
    }

    pub fn read(mut self, pattern: &Pattern) -> Result<Matched, Stop> {
        let (description, state, model, trees) =
            (self.description, self.state, self.model(), self.trees());
        let code_of = |mark: &Mark| match *mark {
            Mark::Test { fragment, .. } => model.fragments[fragment].test.as_ref()?.code.as_ref(),
            _ => None,
        };
        trees.walk(pattern.source, &mut |node| {
            self.code
                .extend(trees.marks(node).iter().filter_map(code_of).map(|(_, code)| &*code.text));
        });
        self.root = Some(pattern.source);
        self.matched.root = self.visit(pattern.source, false)?;
        self.matched.types = trees.types(pattern.source).to_vec();

        let (terms, condition) =
            (&state.terms, &description.analysis.patterns.conditions[pattern.condition]);
        let holds = |&id: &_| rust::predicate(description, state, id);
        let is_other_mode =
            |&mode: &ModeId| terms.not(terms.all(model.modes[mode].predicates.iter().map(holds)));
        let modes = condition.excluded_modes.iter().map(is_other_mode);
        let values = condition.predicates.iter().map(holds).chain(modes);
        self.matched.conditions.extend(values.map(|holds| Condition::built_in(terms, holds)));

        for (mark, node) in &self.marks {
            let (Mark::Test { scope, .. }, Some((input, code))) = (*mark, code_of(mark)) else {
                continue;
            };
            let mut operands: Vec<_> = (self.marks.iter())
                .filter_map(|&(mark, node)| match mark {
                    Mark::TestOperand { scope: other, index, .. } if other == scope => {
                        Some((index, node))
                    }
                    _ => None,
                })
                .collect();
            operands.sort_unstable();
            operands.dedup_by_key(|(index, _)| *index);
            let operands: Vec<_> = operands.into_iter().map(|(_, node)| node).collect();
            let Translation { value, panics } = rust::test(
                description,
                state,
                (*input, &code.text),
                &self.matched.nodes,
                *node,
                &operands,
            );
            self.matched.conditions.push(Condition { holds: value, panics, is_test: true });
        }
        self.matched.conditions.append(&mut self.hooks);
        Ok(self.matched)
    }

    pub(super) fn push(&mut self, seen: Seen, values: Vec<Value>) -> usize {
        let bits = values
            .first()
            .and_then(|x| if let Value::Bits(bits) = x { Some(bits.clone()) } else { None });
        self.matched.nodes.push(Seen { bits, ..seen });
        self.matched.values.push(values);
        self.matched.nodes.len() - 1
    }

    pub(super) fn label(&self, name: Option<Name>, kind: &str) -> String {
        match name {
            Some(name) => format!("${}", self.description.analysis.patterns.names[name]),
            None => format!("{kind} #{}", self.matched.nodes.len()),
        }
    }

    pub(super) fn seen(&self, name: Option<Name>, kind: &str) -> Seen {
        Seen { id: self.state.new_node_id(), label: self.label(name, kind), ..Seen::default() }
    }

    /// Any value, or any constant. A constant holds 64 bits at most.
    pub(super) fn input(&mut self, name: Option<Name>, seen: Seen, shape: Shape) -> usize {
        let (state, terms, is_constant) =
            (self.state, &self.state.terms, seen.is_constant == Some(true));
        if let Some(given) = name.and_then(|name| self.given.get(&name)) {
            let bits = given.cast(terms, shape);
            return self.push(seen, vec![Value::Bits(bits)]);
        }
        let lane = |_| {
            let width = if is_constant { shape.width.min(64) } else { shape.width };
            let bits = Bits::new(terms, terms.resize(state.given(width), shape.width, false));
            if self.rewrites && !is_constant { bits.poison_if(terms, state.given(1)) } else { bits }
        };
        let bits = Bits::join(terms, (0..shape.lanes).map(lane))
            .expect("a type has a lane")
            .cast(terms, shape);
        state.inputs.borrow_mut().push((seen.label.clone(), bits.clone()));
        self.push(seen, vec![Value::Bits(bits)])
    }

    fn visit(&mut self, node: NodeId, is_immediate: bool) -> Result<usize, Stop> {
        let (terms, trees) = (&self.state.terms, self.trees());
        let name = trees[node].name;
        let earlier = name.and_then(|name| self.matched.names.get(&name).copied());
        let (first_mark, is_private) = (self.marks.len(), self.side.is_private);
        let index = match (earlier, trees[node].op) {
            (Some(earlier), Op::Any(_) | Op::ComplexLeaf(_)) => earlier,
            _ if name.is_some_and(|name| self.kept.contains(&name)) => {
                let outer = std::mem::replace(&mut self.side.openness, Openness::Given);
                let was_kept = std::mem::replace(&mut self.is_kept, true);
                let index = self.visit_anew(node, is_immediate)?;
                (self.side.openness, self.is_kept) = (outer, was_kept);
                index
            }
            _ => self.visit_anew(node, is_immediate)?,
        };
        if let Some(earlier) = earlier.filter(|&earlier| earlier != index)
            && let [Some(a), Some(b)] =
                [earlier, index].map(|at| self.matched.nodes[at].bits.as_ref())
        {
            self.state.assume(
                terms.and(
                    terms.eq(a.term, b.term),
                    terms.eq(a.is_poison(terms), b.is_poison(terms)),
                ),
            );
        }
        self.matched.names.extend(name.map(|name| (name, index)));
        self.side.is_private = is_private;
        // A node's tests run before those of its operands, and a `result`'s after those of its node.
        let at = if let Op::Pick(_) = trees[node].op { self.marks.len() } else { first_mark };
        self.marks.splice(at..at, trees.marks(node).iter().map(|&mark| (mark, index)));
        let wants_one_use = |mark: &Mark| match *mark {
            Mark::Test { fragment, .. } => {
                self.model().fragments[fragment].test.as_ref().is_some_and(|test| test.one_use)
            }
            _ => false,
        };
        if trees.marks(node).iter().any(wants_one_use) && !matches!(trees[node].op, Op::Pick(_)) {
            let holds = self.matched.nodes[index].has_one_use(self.state);
            self.matched.conditions.push(Condition::built_in(terms, holds));
        }
        Ok(index)
    }

    fn visit_anew(&mut self, node: NodeId, is_immediate: bool) -> Result<usize, Stop> {
        let (state, model, trees) = (self.state, self.model(), self.trees());
        let (op, name, ty) = (trees[node].op, trees[node].name, trees.types(node).first().copied());
        let own_shape = || shape(model, ty.ok_or(Stop::Skip("a leaf has no type".into()))?);
        let seen = Seen { ty, ..self.seen(name, "value") };
        let constant = Seen { is_constant: Some(true), ..seen.clone() };
        let other = Seen { is_constant: Some(false), ..seen.clone() };
        Ok(match op {
            _ if is_constant(model, op) => self.input(name, constant, own_shape()?),
            Op::Any(_) => {
                self.input(name, if is_immediate { constant } else { seen }, own_shape()?)
            }
            Op::Register(register) => {
                let index = self.input(name, seen, own_shape()?);
                self.matched.registers.push((register, index));
                index
            }
            Op::Integer(number) => {
                self.push(constant, vec![Value::Bits(literal(state, number, own_shape()?))])
            }
            Op::AllOnes => self.push(other, vec![Value::Bits(literal(state, -1, own_shape()?))]),
            Op::AllZeros => self.push(other, vec![Value::Bits(literal(state, 0, own_shape()?))]),
            Op::Type(named) => self.push(
                Seen { named_type: Some(named), ..other },
                vec![Value::Type(shape(model, named)?)],
            ),
            Op::CondCode(code) => {
                self.push(other, vec![Value::Text(model.cond_codes[code].clone())])
            }
            Op::Pick(result) => {
                let whole = self.visit(trees.children(node)[0], false)?;
                let (label, operands) =
                    (self.label(name, "value"), self.matched.nodes[whole].operands.clone());
                let value = self.matched.values[whole].get(result as usize).cloned();
                self.push(Seen { label, operands, ..other }, value.into_iter().collect())
            }
            Op::Complex(id) | Op::ComplexLeaf(id) => self.complex(node, id, own_shape()?)?,
            Op::Operator(id) if ADDRESSES.contains(&&*model.operators[id].opcode) => {
                self.input(name, Seen { fits_any_operand: true, ..other }, own_shape()?)
            }
            Op::Operator(id) if model.operators[id].opcode == "ISD::BasicBlock" => {
                self.input(name, Seen { fits_any_operand: true, ..other }, Shape::integer(32))
            }
            Op::Operator(id) => self.operator(node, id)?,
            _ => return Err(Stop::Skip(format!("{op:?} has no meaning in a source"))),
        })
    }

    fn operator(&mut self, node: NodeId, id: OperatorId) -> Result<usize, Stop> {
        let (description, state, model, trees) =
            (self.description, self.state, self.model(), self.trees());
        description.require_meaning(id)?;
        let operator = &model.operators[id];
        let (terms, is_root) = (&state.terms, self.root == Some(node));
        let mut seen = self.seen(trees[node].name, &operator.name);
        if !is_root {
            // A use count tells nothing of a node's other results.
            let is_single = terms.truth(trees.types(node).len() == 1);
            let is_private = terms.all([self.side.is_private, is_single, seen.has_one_use(state)]);
            self.side.is_private = is_private;
        }
        let children = trees.children(node).iter().enumerate();
        let children =
            children.map(|(at, &child)| self.visit(child, operator.imm_args.contains(&at)));
        let children = children.collect::<Result<Vec<_>, _>>()?;
        let operands: Vec<_> = children
            .iter()
            .filter_map(|&child| self.matched.values[child].first().cloned())
            .collect();
        let shapes =
            trees.types(node).iter().map(|&ty| shape(model, ty)).collect::<Result<Vec<_>, _>>()?;
        (seen.ty, seen.is_constant) = (trees.types(node).first().copied(), Some(false));
        seen.operands = Some(children);
        let memory = self.memory(node, id, &seen);
        if operator.properties.contains(Properties::MEM_OPERAND) {
            if is_root || self.matched.memory_count == 0 {
                self.matched.memory = memory.clone();
            }
            self.matched.memory_count += 1;
        }

        let is_float = |it: &Value| matches!(it, Value::Bits(bits) if bits.shape.format.is_some());
        let has_floats =
            operands.iter().any(is_float) || shapes.iter().any(|it| it.format.is_some());
        if is_root && self.rewrites && fast_math::takes_flags(description.opcode(id), has_floats) {
            self.matched.flags = fast_math::FLAGS.map(|name| (name, seen.flag(state, name))).into();
        }
        // A flag only widens what a source may give. So it matters only if a test asks for it, or
        // if the result has it too.
        let is_handed_on = |name: &str| is_root && self.matched.flags.iter().any(|it| it.0 == name);
        let flag = |name: &str| {
            let matters = self.is_kept || is_handed_on(name) || self.code.contains(name);
            matters.then(|| seen.flag(state, name))
        };
        let first_access = self.side.accesses.len();
        let call =
            Call { flag: &flag, memory, ..Call::new(description, state, self.side, &shapes) };
        let results = super::definitions::node(call, id, &operands)?;
        match description.opcode(id) {
            Some(Opcode::UNDEF) => self.side.unsettled.extend(terms.reachable(&[results[0].term])),
            Some(Opcode::FREEZE) => self.side.settle(state, results[0].term),
            _ => {}
        }
        self.demand_alignment(node, first_access);
        Ok(self.push(seen, results.into_iter().map(Value::Bits).collect()))
    }
}
