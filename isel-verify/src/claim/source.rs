//! The value of a pattern's source, and the conditions under which it matches.

use isel_dsl::model::{Extension, ModeId, Model, OperatorId, RegisterId, TypeId};
use isel_dsl::patterns::{Mark, Name, NodeId, Op, Pattern, Trees};
use rustc_hash::FxHashMap;

use crate::Description;
use crate::bits::{Bits, Shape};
use crate::meaning::{Call, Memory, Openness, Side, Value};
use crate::rust::{self, Seen, Translation};
use crate::state::{State, Stop};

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
    pub conditions: Vec<Translation>,
    pub memory: Memory,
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
    may_be_poison: bool,
    /// The code of its tests. Only a flag that one of them names is worth a variable.
    code: String,
    marks: Vec<(Mark, usize)>,
}

impl<'a> Source<'a> {
    pub fn new(
        description: &'a Description<'a>,
        state: &'a State,
        side: &'a mut Side,
        may_be_poison: bool,
    ) -> Self {
        let (matched, given, kept, code, marks) = Default::default();
        Self { description, state, side, matched, given, kept, may_be_poison, code, marks }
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
        self.matched.root = self.visit(pattern.source, false)?;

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
            let test = rust::test(
                description,
                state,
                (*input, &code.text),
                &self.matched.nodes,
                *node,
                &operands,
            );
            self.matched.conditions.push(test);
        }
        let (terms, condition) =
            (&state.terms, &description.analysis.patterns.conditions[pattern.condition]);
        let holds = |&id: &_| rust::predicate(description, state, id);
        let is_other_mode =
            |&mode: &ModeId| terms.not(terms.all(model.modes[mode].predicates.iter().map(holds)));
        let values = condition
            .predicates
            .iter()
            .map(holds)
            .chain(condition.excluded_modes.iter().map(is_other_mode));
        self.matched
            .conditions
            .extend(values.map(|value| Translation { value, panics: terms.truth(false) }));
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
            if self.may_be_poison && !is_constant {
                bits.poison_if(terms, state.given(1))
            } else {
                bits
            }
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
        let index = match (earlier, trees[node].op) {
            (Some(earlier), Op::Any(_) | Op::ComplexLeaf(_)) => earlier,
            _ if name.is_some_and(|name| self.kept.contains(&name)) => {
                let outer = std::mem::replace(&mut self.side.openness, Openness::Given);
                let index = self.visit_anew(node, is_immediate)?;
                self.side.openness = outer;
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
        self.marks.extend(trees.marks(node).iter().map(|&mark| (mark, index)));
        Ok(index)
    }

    fn visit_anew(&mut self, node: NodeId, is_immediate: bool) -> Result<usize, Stop> {
        let (state, model, trees) = (self.state, self.model(), self.trees());
        let (op, name, ty) = (trees[node].op, trees[node].name, trees.types(node).first().copied());
        let own_shape = || shape(model, ty.ok_or(Stop::Skip("a leaf has no type".into()))?);
        let seen = Seen { label: self.label(name, "value"), ty, ..Seen::default() };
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
                self.input(name, other, own_shape()?)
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
        let seen = Seen {
            label: self.label(trees[node].name, &operator.name),
            ty: trees.types(node).first().copied(),
            is_constant: Some(false),
            operands: Some(children),
            ..Seen::default()
        };
        if let Some(memory) = self.memory(node) {
            self.matched.memory = memory;
        }
        let flag =
            |flag: &str| self.code.contains(flag).then(|| state.shared(&seen.flag_label(flag), 1));
        let memory = self.memory(node).unwrap_or_default();
        let call =
            Call { description, state, side: self.side, results: &shapes, flag: &flag, memory };
        let results = super::definitions::node(call, id, &operands)?;
        Ok(self.push(seen, results.into_iter().map(Value::Bits).collect()))
    }

    fn memory(&self, node: NodeId) -> Option<Memory> {
        let model = self.model();
        let tests = self.trees().marks(node).iter().filter_map(|mark| match *mark {
            Mark::Test { fragment, .. } => model.fragments[fragment].test.as_ref()?.memory.as_ref(),
            _ => None,
        });
        tests.fold(None, |known: Option<Memory>, test| {
            let known = known.unwrap_or_default();
            Some(Memory {
                width: known.width.or(test.memory_type.map(|ty| model.types[ty].bits)),
                extension: known.extension.or(test.extension),
                is_whole: known.is_whole
                    || test.extension == Some(Extension::None)
                    || test.truncating == Some(false),
            })
        })
    }
}
