//! Tests that what a complex pattern's hook yields adds up to the value that it matched.

#![allow(missing_docs)]

use super::{Evaluator, Lanes, Stuck};
use crate::{
    Callbacks, Dag, MemFlags, MemOperand, NodeFlags, NodeSpec, Opcode, PhysReg, Site, Tables,
    Value, ValueType,
};
use fastrand::Rng;

const EXPRESSIONS: u64 = 2000;
const INPUTS: u64 = 6;

/// An expression over a complex pattern's results.
#[derive(Clone, Copy, Debug)]
pub enum Term<'a> {
    Result(usize),
    Integer(i64),
    Node(Opcode, &'a [Term<'a>]),
}

#[derive(Clone, Copy, Debug)]
pub struct Contract<'a> {
    pub complex: u32,
    pub results: usize,
    /// The types of the values that it is tried on.
    pub types: &'a [ValueType],
    pub term: Term<'a>,
}

impl Contract<'_> {
    /// Tries each set of hooks on seeded random expressions.
    ///
    /// # Errors
    /// A counterexample, or word that nothing could be checked.
    pub fn check<C: Callbacks>(
        &self,
        tables: &Tables<'_>,
        all_hooks: impl IntoIterator<Item = C>,
    ) -> Result<(), String> {
        let name = tables.program.complex_patterns[self.complex as usize];
        let mut checked = 0;
        for (position, mut hooks) in all_hooks.into_iter().enumerate() {
            let rebuild = |dag: &mut Dag, site: Site| {
                let (mut results, ty) = (vec![site.value; self.results], dag.ty(site.value));
                hooks
                    .complex(self.complex, dag, site, &mut results)
                    .then(|| build(dag, self.term, &results, Some(ty)))
            };
            checked += hold(tables, self.types, rebuild)
                .map_err(|why| format!("{name} breaks its contract with hooks {position}:{why}"))?;
        }
        if checked == 0 {
            return Err(format!(
                "{name} matched no expression for which its contract could be evaluated"
            ));
        }
        Ok(())
    }
}

/// Holds what `rebuild` makes of seeded random expressions to their values, and counts the agreements.
///
/// # Errors
/// A counterexample.
pub fn hold(
    tables: &Tables<'_>,
    types: &[ValueType],
    mut rebuild: impl FnMut(&mut Dag, Site) -> Option<Value>,
) -> Result<usize, String> {
    let (mut dag, mut agreed) = (Dag::new(&tables.description), 0);
    for seed in 0..EXPRESSIONS {
        dag.clear();
        let rng = &mut Rng::with_seed(seed);
        let ty = types[rng.usize(..types.len())];
        let site = site(&mut dag, rng, ty);
        let Some(rebuilt) = rebuild(&mut dag, site) else { continue };
        agreed += compare(&dag, rng, site.value, rebuilt).map_err(|why| {
            let [matched, rebuilt] = [site.value, rebuilt].map(|value| show(&dag, tables, value));
            format!("\n  matched  {matched}\n  contract {rebuilt}\n  {why}")
        })?;
    }
    Ok(agreed)
}

/// A random expression with one user: a load from it, if it can be an address.
fn site(dag: &mut Dag, rng: &mut Rng, ty: ValueType) -> Site {
    let depth = rng.u32(..4);
    let value = expression(dag, rng, ty, depth);
    let memory = MemOperand::new(ValueType::I32, MemFlags::LOAD, rng.u32(..8), 1 << rng.u32(..5));
    let user = if ty.is_int() && !ty.is_vector() {
        dag.build(
            NodeSpec::new(Opcode::LOAD, &[ValueType::I32], &[value])
                .chain(dag.entry())
                .memory(memory),
        )
    } else {
        dag.node(Opcode::FREEZE, ty, &[value])
    };
    dag.set_root(user);
    Site { value, parent: user, root: user }
}

/// Mostly near a power of two or its negation, where fields overflow.
fn number(rng: &mut Rng) -> u64 {
    let width = [12, 33, 64][rng.usize(..3)];
    let near = (1u64 << rng.u32(..width)).wrapping_add_signed([0, 0, -1, 1, -4, 4][rng.usize(..6)]);
    [near, near, near.wrapping_neg(), rng.u64(..64), rng.u64(..)][rng.usize(..5)]
}

fn expression(dag: &mut Dag, rng: &mut Rng, ty: ValueType, depth: u32) -> Value {
    if depth == 0 {
        return match rng.u32(..4) {
            0 => dag.constant(ty, number(rng)),
            _ => dag.copy_from_reg(ty, PhysReg::new(rng.u16(..4)), rng.bool()),
        };
    }
    let inner_depth = rng.u32(..depth);
    let left = expression(dag, rng, ty, depth - 1);
    if ty.is_float() {
        return dag.node([Opcode::FNEG, Opcode::FABS][rng.usize(..2)], ty, &[left]);
    }
    let right = if rng.u32(..3) == 0 {
        expression(dag, rng, ty, inner_depth)
    } else {
        dag.constant(ty, number(rng))
    };
    let (wraps, none) = (
        [NodeFlags::NO_UNSIGNED_WRAP, NodeFlags::NO_SIGNED_WRAP][rng.usize(..2)],
        NodeFlags::empty(),
    );
    let (opcode, operands, flags) = match rng.u32(..12) {
        0..5 => (Opcode::ADD, [left, right], wraps),
        5 => (Opcode::SUB, [left, right], wraps),
        6 => (Opcode::OR, [left, right], NodeFlags::DISJOINT),
        7 => ([Opcode::AND, Opcode::XOR, Opcode::MUL][rng.usize(..3)], [left, right], none),
        8 | 9 if ty.element_bits() > 16 => {
            let half = expression(
                dag,
                rng,
                ty.with_element(ValueType::int(ty.element_bits() / 2)),
                depth - 1,
            );
            return dag.node(
                [Opcode::ZERO_EXTEND, Opcode::SIGN_EXTEND][rng.usize(..2)],
                ty,
                &[half],
            );
        }
        _ => {
            let amount = dag.constant(
                ty.with_element(ValueType::I32),
                rng.u32(..ty.element_bits().min(12)).into(),
            );
            ([Opcode::SHL, Opcode::SRL][rng.usize(..2)], [left, amount], none)
        }
    };
    dag.build(NodeSpec::new(opcode, &[ty], &operands).flags(if rng.bool() { flags } else { none }))
}

/// Immediates and literals are sign-extended to the type that their place wants.
fn build(dag: &mut Dag, term: Term<'_>, results: &[Value], wanted: Option<ValueType>) -> Value {
    match (term, wanted) {
        (Term::Result(index), Some(ty))
            if dag.opcode(results[index]) == Opcode::TARGET_CONSTANT =>
        {
            dag.constant(ty, dag.as_signed(results[index]).unwrap_or_default() as u64)
        }
        (Term::Result(index), _) => results[index],
        (Term::Integer(number), _) => dag.constant(wanted.unwrap_or(ValueType::I32), number as u64),
        (Term::Node(opcode, terms), _) => {
            let converts = matches!(
                opcode,
                Opcode::ZERO_EXTEND
                    | Opcode::SIGN_EXTEND
                    | Opcode::ANY_EXTEND
                    | Opcode::TRUNCATE
                    | Opcode::BITCAST
                    | Opcode::BUILD_PAIR
            );
            let mut ty = wanted;
            let mut operands = Vec::new();
            for &term in terms {
                operands.push(build(dag, term, results, ty.filter(|_| !converts)));
                ty.get_or_insert(dag.ty(operands[0]));
            }
            dag.node(opcode, ty.unwrap_or(ValueType::I32), &operands)
        }
    }
}

/// How many inputs the two agreed on. Where the matched value is poison, anything will do.
fn compare(dag: &Dag, rng: &mut Rng, matched: Value, rebuilt: Value) -> Result<usize, String> {
    let mut agreed = 0;
    for _ in 0..INPUTS {
        let registers = [(); 4].map(|()| number(rng));
        let mut evaluator = Evaluator::new(rng.u128(..), |dag: &Dag, node, _: &[Lanes]| {
            let bits = registers.get(dag.payload(node) as u16 as usize)? & dag.ty(node).mask();
            (dag.opcode(node) == Opcode::COPY_FROM_REG)
                .then(|| vec![vec![Some(bits.into()); dag.ty(node).lanes() as usize]])
        });
        match (evaluator.evaluate(dag, matched), evaluator.evaluate(dag, rebuilt)) {
            (Err(_), _) | (_, Err(Stuck::Unknown(_))) => {}
            (Ok(wanted), _) if wanted.contains(&None) => {}
            (Ok(wanted), Ok(found)) if wanted == found => agreed += 1,
            (Ok(wanted), found) => {
                let found = found.map_or("undefined".to_owned(), |lanes| show_lanes(&lanes));
                let inputs = registers.map(|bits| format!("{bits:#x}")).join(", ");
                return Err(format!(
                    "with x0.. = {inputs} these are {} and {found}",
                    show_lanes(&wanted)
                ));
            }
        }
    }
    Ok(agreed)
}

fn show_lanes(lanes: &Lanes) -> String {
    let lanes =
        lanes.iter().map(|lane| lane.map_or("poison".to_owned(), |bits| format!("{bits:#x}")));
    lanes.collect::<Vec<_>>().join(" ")
}

fn show(dag: &Dag, tables: &Tables<'_>, value: Value) -> String {
    if let Some(bits) = dag.as_bits(value) {
        return format!("{bits:#x}");
    }
    if dag.opcode(value) == Opcode::COPY_FROM_REG {
        return format!("x{}", dag.payload(value) as u16);
    }
    let operands: Vec<_> =
        dag.operands(value).iter().map(|&operand| show(dag, tables, operand)).collect();
    let flags: String = dag.flags(value).iter_names().map(|(name, _)| format!(" {name}")).collect();
    format!(
        "({}:{}{flags} {})",
        tables.description.opcode_name(dag.opcode(value)),
        dag.ty(value),
        operands.join(", ")
    )
}
