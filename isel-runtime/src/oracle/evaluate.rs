//! Computes the value of a node from the values of the DAG's inputs.

use super::{float, integer};
use crate::{Dag, InstId, NodeFlags, Opcode, Value, ValueType};
use rustc_hash::FxHashMap;

/// The bits of a scalar or of one lane, zero-extended; `None` is poison.
pub type Lane = Option<u128>;

/// A value: one lane for a scalar, and none for a leaf that only names something.
pub type Lanes = Vec<Lane>;

/// Why a value could not be computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stuck {
    /// This node's behaviour is undefined, as that of a division by zero is.
    Undefined(Value),
    /// Neither the evaluator nor its callback knows this node, or a lane is wider than 128 bits.
    Unknown(Value),
}

/// Which denormal numbers of a format count as zeros.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flush {
    /// Those that an operation reads.
    pub operands: bool,
    /// Those that it computes.
    pub results: bool,
}

/// What a machine does with denormal numbers. The default keeps them all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Denormals {
    /// For `f32`, and for `bf16`, which is computed in it.
    pub single: Flush,
    /// For `f16` and `f64`.
    pub others: Flush,
    /// A minimum or a maximum gives one of its operands as it is, whatever the mode.
    pub pass_extremes: bool,
}

impl Denormals {
    /// The mode of a type's lanes.
    pub fn of(self, ty: ValueType) -> Flush {
        match ty.element() {
            ValueType::F32 | ValueType::BF16 => self.single,
            ValueType::F16 | ValueType::F64 => self.others,
            _ => Flush::default(),
        }
    }
}

/// Evaluates generic integer, float and vector nodes, with LLVM's rules for poison.
///
/// Lane 0 is the lowest in a `bitconvert`, a true `setcc` is 1, and a NaN's payload is arbitrary.
pub struct Evaluator<F> {
    other: F,
    arbitrary: u128,
    denormals: Denormals,
    ignored: NodeFlags,
    known: FxHashMap<Value, Lanes>,
}

/// What a node is applied to.
pub(super) struct Application<'a> {
    pub dag: &'a Dag,
    pub node: Value,
    pub arbitrary: u128,
    pub denormals: Denormals,
    pub ignored: NodeFlags,
}

impl Application<'_> {
    pub fn operand_type(&self, index: usize) -> ValueType {
        self.dag.ty(self.dag.operand(self.node, index)).element()
    }
}

/// A lane with all bits of `ty` set.
pub(super) fn mask(ty: ValueType) -> u128 {
    u128::MAX.checked_shr(128 - ty.element_bits().min(128)).unwrap_or(0)
}

impl<F: FnMut(&Dag, Value, &[Lanes]) -> Option<Vec<Lanes>>> Evaluator<F> {
    /// `other` gives the data results of any node that is not built in, from its operands: registers,
    /// loads, inexact functions such as `fsin`, and target and machine nodes. Bits that a node leaves
    /// open, as `undef` and `anyext` do, come from `arbitrary`.
    pub fn new(arbitrary: u128, other: F) -> Self {
        let (denormals, ignored) = Default::default();
        Self { other, arbitrary, denormals, ignored, known: FxHashMap::default() }
    }

    /// The same evaluator, for a machine in this mode.
    #[must_use]
    pub fn with_denormals(self, denormals: Denormals) -> Self {
        Self { denormals, ..self }
    }

    /// The same evaluator, for a machine that computes a NaN or an infinity whatever a node promises.
    #[must_use]
    pub fn ignoring_fast_math(self) -> Self {
        Self { ignored: NodeFlags::FAST, ..self }
    }

    /// The value now, after any replacements. Results are remembered, so keep to one DAG.
    ///
    /// # Errors
    /// If it depends on a node that has no value.
    pub fn evaluate(&mut self, dag: &Dag, value: Value) -> Result<Lanes, Stuck> {
        let value = dag.resolve(value);
        let mut stack = vec![value];
        while let Some(&top) = stack.last() {
            let operands = || dag.operands(top).iter().map(|&operand| dag.resolve(operand));
            if self.known.contains_key(&top) {
                stack.pop();
            } else if operands().any(|operand| !self.known.contains_key(&operand)) {
                stack.extend(operands().filter(|operand| !self.known.contains_key(operand)));
            } else {
                let inputs: Vec<_> =
                    operands().map(|operand| self.known[&operand].clone()).collect();
                let node = dag.node_of(top);
                let Self { arbitrary, denormals, ignored, .. } = *self;
                let at = Application { dag, node, arbitrary, denormals, ignored };
                let results = match built_in(&at, &inputs)? {
                    Some(results) => results,
                    None => (self.other)(dag, node, &inputs).ok_or(Stuck::Unknown(node))?,
                };
                let mut results = results.into_iter();
                self.known
                    .extend(dag.results(node).map(|x| (x, results.next().unwrap_or_default())));
            }
        }
        Ok(self.known[&value].clone())
    }
}

fn built_in(at: &Application<'_>, inputs: &[Lanes]) -> Result<Option<Vec<Lanes>>, Stuck> {
    let (dag, node) = (at.dag, at.node);
    let ty = dag.ty(node);
    if dag.operands(node).iter().chain([&node]).any(|&x| dag.ty(x).element_bits() > 128) {
        return Ok(None);
    }
    if let Some(lanes) = rearrange(at, inputs) {
        return Ok(Some(vec![lanes.into_iter().map(|lane| Some(lane? & mask(ty))).collect()]));
    }
    let mut results = vec![Lanes::new(); dag.data_result_count(node)];
    for lane in 0..ty.lanes() as usize {
        // A scalar operand of a vector node is the same for each lane.
        let operands = inputs
            .iter()
            .map(|input| input.get(lane).or(input.first()).copied().unwrap_or(Some(0)));
        let Some(values) = one_lane(at, &operands.collect::<Lanes>())? else { return Ok(None) };
        for ((lanes, value), result) in results.iter_mut().zip(values).zip(dag.results(node)) {
            lanes.push(value.map(|bits| bits & mask(dag.ty(result))));
        }
    }
    Ok(Some(results).filter(|results| !results.is_empty()))
}

/// The leaves, and the nodes that move whole lanes or bits around.
fn rearrange(at: &Application<'_>, inputs: &[Lanes]) -> Option<Lanes> {
    let (dag, node) = (at.dag, at.node);
    let ty = dag.ty(node);
    let lanes = ty.lanes() as usize;
    let poison = || vec![None; lanes];
    let index = |operand: usize| usize::try_from(inputs[operand][0]?).ok();
    let range =
        |operand: usize, length: usize| Some(index(operand)?..index(operand)?.checked_add(length)?);
    let opcode = dag.opcode(node);
    Some(match opcode {
        Opcode::CONSTANT
        | Opcode::TARGET_CONSTANT
        | Opcode::CONSTANT_FP
        | Opcode::TARGET_CONSTANT_FP => {
            vec![Some(dag.payload(node).into())]
        }
        Opcode::CONDCODE | Opcode::VALUETYPE | Opcode::BASIC_BLOCK => Vec::new(),
        _ if opcode == Opcode::UNDEF || opcode == InstId::IMPLICIT_DEF.into() => {
            vec![Some(at.arbitrary); lanes]
        }
        _ if matches!(opcode, Opcode::IN_REG | Opcode::PIN)
            || matches!(opcode.instruction(), Some(InstId::COPY | InstId::COPY_TO_REGCLASS)) =>
        {
            inputs[0].clone()
        }
        Opcode::FREEZE => inputs[0].iter().map(|lane| lane.or(Some(at.arbitrary))).collect(),
        Opcode::BUILD_VECTOR | Opcode::CONCAT_VECTORS => inputs.concat(),
        Opcode::SPLAT_VECTOR => vec![inputs[0][0]; lanes],
        Opcode::SCALAR_TO_VECTOR => {
            (0..lanes).map(|x| if x == 0 { inputs[0][0] } else { Some(at.arbitrary) }).collect()
        }
        Opcode::EXTRACT_VECTOR_ELT | Opcode::EXTRACT_SUBVECTOR => {
            let open = at.arbitrary & !mask(at.operand_type(0));
            let part = range(1, lanes).and_then(|range| inputs[0].get(range));
            part.map_or_else(poison, |part| {
                part.iter().map(|lane| lane.map(|bits| bits | open)).collect()
            })
        }
        Opcode::INSERT_VECTOR_ELT | Opcode::INSERT_SUBVECTOR => {
            let mut whole = inputs[0].clone();
            let Some(part) = range(2, inputs[1].len()).and_then(|range| whole.get_mut(range))
            else {
                return Some(poison());
            };
            part.copy_from_slice(&inputs[1]);
            whole
        }
        Opcode::BITCAST | Opcode::BUILD_PAIR => regroup(&inputs.concat(), at.operand_type(0), ty),
        Opcode::EXTRACT_ELEMENT => {
            let parts = regroup(&inputs[0], at.operand_type(0), ty);
            index(1)
                .and_then(|index| parts.chunks(lanes).nth(index))
                .map_or_else(poison, <[_]>::to_vec)
        }
        _ => return None,
    })
}

/// The same bits in lanes of another width. A lane is poison if any of its bits is.
fn regroup(lanes: &[Lane], from: ValueType, to: ValueType) -> Lanes {
    let bits_of = |&lane: &Lane| (0..from.element_bits()).map(move |bit| Some(lane? >> bit & 1));
    let bits: Vec<_> = lanes.iter().flat_map(bits_of).collect();
    let join = |bits: &[Lane]| bits.iter().rev().try_fold(0, |high, &bit| Some(high << 1 | bit?));
    bits.chunks(to.element_bits().max(1) as usize).map(join).collect()
}

/// A lane of each result; `None` for a node that is not built in.
fn one_lane(at: &Application<'_>, operands: &[Lane]) -> Result<Option<[Lane; 2]>, Stuck> {
    let opcode = at.dag.opcode(at.node);
    let choose = |condition: Lane, yes: Lane, no: Lane| if condition? & 1 != 0 { yes } else { no };
    match (opcode, operands) {
        (Opcode::SELECT | Opcode::VSELECT, &[condition, yes, no]) => {
            return Ok(Some([choose(condition, yes, no), None]));
        }
        (Opcode::SELECT_CC, &[a, b, yes, no, _]) => {
            return Ok(Some([choose(compare(at, a, b, 4), yes, no), None]));
        }
        (Opcode::SETCC, &[a, b, _]) => return Ok(Some([compare(at, a, b, 2), None])),
        (
            Opcode::SDIV
            | Opcode::UDIV
            | Opcode::SREM
            | Opcode::UREM
            | Opcode::SDIVREM
            | Opcode::UDIVREM,
            &[a, b],
        ) if integer::division_traps(at, a, b) => {
            return Err(Stuck::Undefined(at.node));
        }
        _ => {}
    }
    // All other nodes spread poison. Any harmless number tells whether they are built in.
    let bits: Vec<_> = operands.iter().map(|lane| lane.unwrap_or(1)).collect();
    let results = integer::apply(at, &bits).or_else(|| float::apply(at, &bits));
    Ok(results.map(|results| if operands.contains(&None) { [None; 2] } else { results }))
}

fn compare(at: &Application<'_>, a: Lane, b: Lane, code_operand: usize) -> Lane {
    let (a, b, ty) = (a?, b?, at.operand_type(0));
    let code = at.dag.as_cond_code(at.dag.operand(at.node, code_operand))?;
    let order = if ty.is_float() {
        let order = float::order(at, a, b)?;
        // These conditions promise that no operand is a NaN.
        if order.is_none() && code.to_raw() >= 16 {
            return Some(at.arbitrary & 1);
        }
        order
    } else if code.is_signed() {
        Some(integer::signed(ty, a).cmp(&integer::signed(ty, b)))
    } else {
        Some(a.cmp(&b))
    };
    Some(code.holds(order).into())
}
