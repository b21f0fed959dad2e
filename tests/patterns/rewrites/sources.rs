//! Makes a random graph that a pattern's source may match.

use std::collections::HashMap;

use fastrand::Rng;
use isel_codegen::Build;
use isel_dsl::Analysis;
use isel_dsl::model::Properties;
use isel_dsl::patterns::{Name, NodeId, Op, Pattern};
use isel_dsl::table::Numbering;
use isel_runtime::{CondCode, Dag, NodeFlags, NodeSpec, Opcode, PhysReg, Value, ValueType};

use crate::model::numbers;

/// Fills `dag`, whose root then uses each result of the node to match. A source with effects has none.
pub fn make(
    analysis: &Analysis,
    numbering: &Numbering,
    dag: &mut Dag,
    pattern: &Pattern,
    seed: u64,
) -> Option<Value> {
    dag.clear();
    let mut rng = Rng::with_seed(seed);
    let licence = NodeFlags::APPROXIMATE | NodeFlags::CONTRACT | NodeFlags::RECIPROCAL;
    let flags = rng.choice([
        NodeFlags::empty(),
        NodeFlags::empty(),
        NodeFlags::NO_NANS,
        licence,
        licence | NodeFlags::NO_INFS,
        NodeFlags::RECIPROCAL,
        NodeFlags::STRICT,
        NodeFlags::LOW_PRECISION,
    ])?;
    let flags = if flags.is_empty() && seed % 4 == 2 { NodeFlags::NO_SIGNED_ZEROS } else { flags };
    let (names, relates_constants) = (HashMap::new(), seed % 4 == 3);
    let mut source =
        Source { analysis, numbering, dag, rng, flags, names, relates_constants, last: None };
    let root = source.value(pattern.source)?;
    let results: Vec<_> = dag.results(root).collect();
    let user = dag.node(Opcode::TOKEN_FACTOR, ValueType::CHAIN, &results);
    dag.set_root(user);
    Some(root)
}

struct Source<'a> {
    analysis: &'a Analysis,
    numbering: &'a Numbering,
    dag: &'a mut Dag,
    rng: Rng,
    /// Those of each float operation.
    flags: NodeFlags,
    names: HashMap<Name, Value>,
    /// Whether a float constant repeats the last, and an integer is its complement. Chance would seldom do that.
    relates_constants: bool,
    last: Option<Value>,
}

impl Source<'_> {
    fn value(&mut self, id: NodeId) -> Option<Value> {
        let (trees, numbering) = (&self.analysis.patterns.trees, self.numbering);
        if let Some(&known) = trees[id].name.and_then(|name| self.names.get(&name)) {
            return Some(known);
        }
        let types: Vec<_> = trees.types(id).iter().filter_map(|&ty| numbering.types[ty]).collect();
        let ty = *types.first()?;
        let value = match trees[id].op {
            Op::Operator(operator) => {
                if self.analysis.model.operators[operator]
                    .properties
                    .contains(Properties::HAS_CHAIN)
                {
                    return None;
                }
                let operands = trees.children(id).iter().map(|&child| self.value(child));
                let operands = operands.collect::<Option<Vec<_>>>()?;
                self.node(numbering.opcodes[operator], &types, &operands)
            }
            Op::Pick(result) => {
                let node = self.value(trees.children(id)[0])?;
                self.dag.result(node, result as usize)
            }
            Op::Integer(number) => self.dag.constant(ty, number as u64),
            Op::AllOnes => self.dag.constant(ty, u64::MAX),
            Op::AllZeros => self.dag.constant(ty, 0),
            Op::Type(named) => self.dag.value_type(numbering.types[named]?),
            Op::CondCode(code) => self.dag.cond_code(numbering.cond_codes[code]?),
            Op::Any(_) if ty.is_data() => self.variable(ty),
            _ => return None,
        };
        self.names.extend(trees[id].name.map(|name| (name, value)));
        Some(value)
    }

    fn node(&mut self, opcode: Opcode, types: &[ValueType], operands: &[Value]) -> Value {
        let ty = types[0];
        match opcode {
            Opcode::CONSTANT_FP if self.rng.u32(..3) == 0 => {
                self.dag.constant(ty, numbers::from_f64(ty, self.rng.u8(..2).into()) as u64)
            }
            Opcode::CONSTANT | Opcode::CONSTANT_FP => {
                let any = numbers::any(&mut self.rng, ty) as u64;
                let last = self.last.filter(|&it| self.relates_constants && self.dag.ty(it) == ty);
                let last = last.and_then(|it| self.dag.as_bits(it));
                let bits = last.map_or(any, |it| if ty.is_float() { it } else { !it });
                *self.last.insert(self.dag.constant(ty, bits))
            }
            Opcode::TARGET_CONSTANT => {
                self.dag.target_constant(ty, self.rng.u64(..1024) & ty.mask())
            }
            Opcode::CONDCODE => self.dag.cond_code(CondCode::from_raw(self.rng.u8(1..15))),
            _ => {
                let is_float = operands.iter().any(|&operand| self.dag.ty(operand).is_float());
                let flags = if is_float { self.flags } else { NodeFlags::empty() };
                self.dag.build(NodeSpec::new(opcode, types, operands).flags(flags))
            }
        }
    }

    /// An input, at times with some or all bits known.
    fn variable(&mut self, ty: ValueType) -> Value {
        let register = PhysReg::new(self.dag.value_count() as u16);
        let input = self.dag.copy_from_reg(ty, register, self.rng.bool());
        match self.rng.u32(..6) {
            0 if ty.is_float() => self.dag.node(Opcode::FCANONICALIZE, ty, &[input]),
            2 if ty.is_float() => {
                let unary = self.rng.choice([Opcode::FABS, Opcode::FABS, Opcode::FTRUNC]).unwrap();
                self.dag.node(unary, ty, &[input])
            }
            3 if ty.is_float() && self.rng.bool() => {
                let binary = self.rng.choice([Opcode::FMUL, Opcode::FMINNUM_IEEE]).unwrap();
                let other = self.variable(ty);
                self.dag.binary(binary, input, other)
            }
            1 if ty == ValueType::F32 => {
                let half = self.variable(ValueType::F16);
                self.dag.node(Opcode::FP_EXTEND, ty, &[half])
            }
            0..3 if ty.is_int() && !ty.is_vector() => {
                let shift = self.rng.choice([Opcode::SRL, Opcode::SRL, Opcode::SRA]).unwrap();
                self.dag.shift(shift, input, self.rng.u32(ty.bits() / 4..ty.bits()))
            }
            _ if self.relates_constants && ty.is_int() && !ty.is_vector() && self.rng.bool() => {
                self.node(Opcode::CONSTANT, &[ty], &[])
            }
            3 if ty == ValueType::I32 && self.rng.bool() => {
                self.dag.constant(ty, self.rng.u64(..32))
            }
            4 if ty.is_int() && !ty.is_vector() && self.rng.u32(..3) == 0 => {
                let ones = self.rng.choice([u64::MAX >> 32, u64::MAX << 32]).unwrap();
                self.dag.binary_with(Opcode::OR, input, ones & ty.mask())
            }
            _ => input,
        }
    }
}
