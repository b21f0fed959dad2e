//! Checks what the tables built against the recipe, from the root down.

use std::collections::HashMap;

use isel_dsl::model::TypeId;
use isel_dsl::patterns::{Recipe, Step, Use};
use isel_dsl::table::Compiled;
use isel_runtime::{Dag, Opcode, Value, ValueType};

use super::plain::name_of;

pub struct Check<'a> {
    pub dag: &'a Dag,
    pub recipe: &'a Recipe,
    pub names: &'a HashMap<&'a str, Value>,
    pub compiled: &'a Compiled,
}

impl Check<'_> {
    pub fn holds(&self, root: Value) -> bool {
        let (dag, recipe) = (self.dag, self.recipe);
        if !dag.is_replaced(root) {
            return recipe.results.iter().any(|&result| self.is(result, root));
        }
        let is_built = match (&recipe.results[..], recipe.steps.last(), dag.chain_result(root)) {
            ([], Some(last @ (Step::Instruction(_) | Step::Node { .. })), Some(chain)) => {
                self.is_step(last, dag.resolve(chain))
            }
            (results, ..) => results
                .iter()
                .zip(dag.results(root))
                .all(|(&result, old)| self.is(result, dag.resolve(old))),
        };
        is_built && !has_cycle(dag, dag.root(), &mut vec![None; dag.value_count()])
    }

    fn is(&self, Use { step, result }: Use, value: Value) -> bool {
        let step = &self.recipe.steps[usize::from(step)];
        let is_its_result = match step {
            Step::Node { .. } => self.dag.result_number(value) == usize::from(result),
            Step::Instruction(x) => self.dag.ty(value) == self.ty(x.types[usize::from(result)]),
            _ => true,
        };
        is_its_result && self.is_step(step, value)
    }

    fn ty(&self, ty: TypeId) -> ValueType {
        self.compiled.numbering.types[ty].unwrap_or(ValueType::I64)
    }

    fn is_step(&self, step: &Step, value: Value) -> bool {
        let (dag, numbering) = (self.dag, &self.compiled.numbering);
        let are = |uses: &[Use], values: &[Value]| {
            uses.len() <= values.len() && uses.iter().zip(values).all(|(&x, &y)| self.is(x, y))
        };
        let lane = dag.operands(value).first().copied().unwrap_or(value);
        match step {
            Step::Matched(_) | Step::ComplexResult { .. } | Step::RegisterInput(_) => {
                let matched = name_of(step).and_then(|name| self.names.get(&*name).copied());
                // The matcher freezes an `undef` that the result repeats.
                matched == Some(value)
                    || dag.opcode(value) == Opcode::FREEZE && matched == Some(lane)
            }
            &Step::Constant { value: number, immediate, .. } => {
                dag.as_bits(lane) == Some(number as u64 & dag.ty(lane).mask())
                    && immediate == (dag.opcode(lane) == Opcode::TARGET_CONSTANT)
            }
            Step::Convert { input, .. } => {
                let source = name_of(&self.recipe.steps[usize::from(input.step)])
                    .map(|name| self.names[&*name]);
                source.is_none_or(|source| dag.as_bits(source) == dag.as_bits(value))
            }
            &Step::Transform { transform, .. } => {
                dag.as_bits(lane)
                    == self.compiled.calls.transforms.get(transform).map(|x| u64::from(x & 1))
            }
            Step::Register { register, .. } => register
                .is_none_or(|id| dag.as_register(value) == Some(numbering.registers[id].into())),
            &Step::Class(class) => {
                dag.as_unsigned(value) == Some(numbering.classes[class].0.into())
            }
            &Step::SubReg(index) => {
                dag.as_unsigned(value) == Some(numbering.subregs[index].0.into())
            }
            &Step::CondCode(code) => dag.as_cond_code(value) == numbering.cond_codes[code],
            &Step::Type(ty) => dag.as_value_type(value) == Some(self.ty(ty)),
            Step::Node { operator, operands, .. } => {
                dag.opcode(value) == numbering.opcodes[*operator]
                    && are(operands, dag.operands(value))
            }
            Step::Instruction(step) => {
                let copies = dag.operands(value).iter().skip(step.operands.len());
                dag.opcode(value) == numbering.instructions[step.instruction].into()
                    && are(&step.operands, dag.operands(value))
                    && copies.len() >= step.copies.len()
                    && step.copies.iter().zip(copies).all(|(&(register, input), &copy)| {
                        dag.as_register(copy) == Some(numbering.registers[register].into())
                            && self.is(input, dag.operand(copy, 0))
                    })
            }
        }
    }
}

/// `open` says of each node that was reached whether the search is still below it.
fn has_cycle(dag: &Dag, value: Value, open: &mut [Option<bool>]) -> bool {
    let node = dag.node_of(dag.resolve(value));
    if let Some(is_open) = open[node.index()] {
        return is_open;
    }
    open[node.index()] = Some(true);
    let found = dag.inputs(node).iter().any(|&input| has_cycle(dag, input, open));
    open[node.index()] = Some(false);
    found
}
