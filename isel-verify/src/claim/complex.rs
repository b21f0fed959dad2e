//! A complex pattern is taken by its contract: it may yield any operands, and matched what they make.

use isel_dsl::model::{ComplexId, Contract};
use isel_dsl::patterns::{NodeId, Op};

use super::source::{Condition, Source, literal, shape};
use crate::bits::{Bits, Shape};
use crate::meaning::{Call, Subject, Value};
use crate::rust::Seen;
use crate::state::Stop;

/// The nodes whose operands do not have their own type.
const CONVERSIONS: [&str; 6] = [
    "ISD::ZERO_EXTEND",
    "ISD::SIGN_EXTEND",
    "ISD::ANY_EXTEND",
    "ISD::TRUNCATE",
    "ISD::BITCAST",
    "ISD::BUILD_PAIR",
];

impl Source<'_> {
    pub(super) fn complex(
        &mut self,
        node: NodeId,
        id: ComplexId,
        own: Shape,
    ) -> Result<usize, Stop> {
        let (description, state, trees) = (self.description, self.state, self.trees());
        let hook = &self.model().complex_patterns[id];
        let stated = description.meanings.find(&Subject::Hook(hook.method.clone()), &[]);
        if hook.contract.is_none() && stated.is_none() {
            return Err(Stop::Skip(format!("the hook `{}` has no contract", hook.method)));
        }
        let parts = self.parts(node, id, own)?;
        let value = match (&hook.contract, stated) {
            (Some(contract), _) => self.contract(contract, &parts, Some(own))?,
            (None, meaning) => {
                let values: Vec<_> =
                    parts.iter().map(|&part| self.matched.values[part][0].clone()).collect();
                let meaning = meaning.expect("it has one of the two");
                let scope = meaning.operands.iter().cloned().zip(values).collect();
                let mut call = Call::new(description, state, self.side, &[]);
                call.apply(meaning, scope, &[own])?.remove(0)
            }
        };
        if value.width() != own.total() {
            return Err(Stop::Skip(format!(
                "the contract of `{}` has another type than its value",
                hook.method
            )));
        }
        let (terms, ty) = (&state.terms, trees.types(node).first().copied());
        let seen = Seen { ty, ..self.seen(trees[node].name, &hook.method) };
        let mut value = value.cast(terms, own);
        // Tests run before the hook, and so also see the values that it rejects.
        if !self.code.is_empty() {
            let is_accepted = seen.property(state, "accepted by its hook");
            let other = Bits::new(terms, state.given(own.total())).cast(terms, own);
            let index = self.push(seen, vec![Value::Bits(value.clone())]);
            value = Bits::choose(terms, is_accepted, &value, &other);
            self.matched.nodes[index].bits = Some(value);
            self.hooks.push(Condition::built_in(terms, is_accepted));
            return Ok(index);
        }
        Ok(self.push(seen, vec![Value::Bits(value)]))
    }

    /// The operands that the hook yields.
    fn parts(&mut self, node: NodeId, id: ComplexId, own: Shape) -> Result<Vec<usize>, Stop> {
        let (model, trees) = (self.model(), self.trees());
        let (hook, children) = (&model.complex_patterns[id], trees.children(node));
        if matches!(trees[node].op, Op::Complex(_)) && children.len() != hook.result_count {
            return Err(Stop::Skip(format!(
                "one name stands for several results of `{}`",
                hook.method
            )));
        }
        let names: Vec<_> =
            children.iter().chain([&node]).filter_map(|&at| trees[at].name).collect();
        if let Some(parts) = names.iter().find_map(|name| self.matched.parts.get(name)) {
            return Ok(parts.clone());
        }
        let mut parts = Vec::new();
        for index in 0..hook.result_count {
            let (declared, child) =
                (hook.results.as_ref().map(|all| &all[index]), children.get(index).copied());
            let is_immediate = declared.is_some_and(|result| result.is_immediate);
            let ty =
                declared.and_then(|x| x.ty).or(child.and_then(|x| trees.types(x).first().copied()));
            let ty = ty.or(trees.types(node).first().copied().filter(|_| !is_immediate));
            let part = match ty {
                _ if is_immediate => Shape::integer(32),
                Some(ty) => shape(model, ty)?,
                None => own,
            };
            let name = child.and_then(|child| trees[child].name);
            let whole = self.label(trees[node].name, &hook.method);
            let label = match (name, declared) {
                (Some(_), _) => self.label(name, ""),
                (None, Some(result)) => format!("{whole}.{}", result.name),
                (None, None) => format!("{whole}.{index}"),
            };
            let is_constant = is_immediate.then_some(true);
            let seen = Seen {
                label,
                ty,
                is_constant,
                fits_any_operand: declared.is_none(),
                ..self.seen(None, "")
            };
            parts.push(self.input(name, seen, part));
        }
        self.matched.parts.extend(names.into_iter().map(|name| (name, parts.clone())));
        Ok(parts)
    }

    /// As in the contract's test, immediates and literals are sign-extended to the type of their place.
    fn contract(
        &mut self,
        contract: &Contract,
        parts: &[usize],
        wanted: Option<Shape>,
    ) -> Result<Bits, Stop> {
        let (description, state, terms) = (self.description, self.state, &self.state.terms);
        Ok(match contract {
            Contract::Integer(number) => {
                literal(state, *number, wanted.unwrap_or(Shape::integer(32)))
            }
            Contract::Result(index) => {
                let seen = &self.matched.nodes[parts[*index]];
                let bits = seen.bits.clone().expect("each part is an input");
                let wanted = wanted.filter(|_| seen.is_constant == Some(true));
                wanted.map_or(bits.clone(), |shape| {
                    Bits::new(terms, terms.resize(bits.term, shape.total(), true))
                })
            }
            Contract::Node(id, children) => {
                description.require_meaning(*id)?;
                let converts = CONVERSIONS.contains(&&*self.model().operators[*id].opcode);
                let (mut own, mut operands) = (wanted, Vec::new());
                for child in children {
                    let operand = self.contract(child, parts, own.filter(|_| !converts))?;
                    own.get_or_insert(operand.shape);
                    operands.push(Value::Bits(operand));
                }
                let results = [own.unwrap_or(Shape::integer(32))];
                let call = Call::new(description, state, self.side, &results);
                super::definitions::node(call, *id, &operands)?.remove(0)
            }
        })
    }
}
