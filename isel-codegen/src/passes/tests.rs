//! Holds the legalizer and the simplifications to the DAG evaluator.
//!
//! Each case is a random block that loads values of awkward types, computes with them and stores the
//! results. Afterwards it must have only legal types, and store the same bytes.

use super::{Passes, generic};
use crate::ir::Module;
use crate::legalize::{Action, Actions};
use crate::{Build, Context, Target};
use fastrand::Rng;
use isel_runtime::oracle::{Evaluator, Lanes};
use isel_runtime::{
    CondCode, Dag, Extension, MemFlags, MemOperand, NodeSpec, Opcode as O, Refusal, RegisterModel,
    Tables, Value, ValueType as T,
};
use std::collections::BTreeMap;

const CASES: u64 = 2000;
/// The bytes between two of a case's values in memory.
const STRIDE: u64 = 256;

struct Machine {
    actions: Actions,
    /// The most bytes that one access moves.
    widest_access: u32,
}

impl generic::Hooks for Machine {
    fn subtarget(&self) -> &generic::Integers {
        &generic::Integers::USUAL
    }
}

impl RegisterModel for generic::Bound<Machine> {}

impl Target for generic::Bound<Machine> {
    fn tables(&self) -> &'static Tables<'static> {
        &generic::TABLES
    }

    fn default_triple(&self) -> &'static str {
        ""
    }

    fn data_layout(&self) -> &'static str {
        ""
    }

    fn begin_module(&mut self, _: &Module, _: &str) -> Result<(), Refusal> {
        Ok(())
    }

    fn cpu(&self) -> &str {
        ""
    }

    fn actions(&self) -> &Actions {
        &self.0.actions
    }

    fn access_type(&self, _: &Dag, _: Value, memory: &MemOperand) -> T {
        match 1 << memory.ty.bytes().min(self.0.widest_access).ilog2() {
            bytes @ ..4 => T::int(8 * bytes),
            bytes => T::I32.with_lanes(bytes / 4),
        }
    }

    fn lower_arguments(&mut self, _: &mut Context<'_>) -> Result<Vec<Value>, Refusal> {
        unreachable!("the cases have no IR")
    }

    fn lower_return(&mut self, _: &mut Context<'_>, _: &[Value]) -> Result<(), Refusal> {
        unreachable!("the cases have no IR")
    }
}

const BINARY: [O; 16] = [
    O::ADD,
    O::SUB,
    O::MUL,
    O::AND,
    O::OR,
    O::XOR,
    O::SMIN,
    O::SMAX,
    O::UMIN,
    O::UMAX,
    O::UADDSAT,
    O::USUBSAT,
    O::SADDSAT,
    O::SSUBSAT,
    O::MULHU,
    O::MULHS,
];
const UNARY: [O; 6] = [O::ABS, O::CTPOP, O::CTLZ, O::CTTZ, O::BITREVERSE, O::FREEZE];
const OVERFLOWING: [O; 6] = [O::UADDO, O::USUBO, O::SADDO, O::SSUBO, O::UMULO, O::SMULO];
const SHIFTS: [O; 3] = [O::SHL, O::SRL, O::SRA];

fn pick<E: Copy>(rng: &mut Rng, choices: &[E]) -> E {
    choices[rng.usize(..choices.len())]
}

fn machine(rng: &mut Rng) -> Machine {
    let (mut actions, mut widest_access) = (Actions::default(), pick(rng, &[1, 2, 4]));
    actions.add_types(&[T::I1, T::I32]);
    if rng.bool() {
        actions.add_types(&[T::I64, T::V2I32, T::V4I32]);
        widest_access = pick(rng, &[4, 16]);
    }
    if rng.bool() {
        actions.add_types(&[T::I16, T::V2I16]);
        actions.set(&[O::ADD, O::MUL], &[T::V2I16], Action::Legal);
    }
    for opcode in [&BINARY[..], &UNARY, &OVERFLOWING, &SHIFTS, &[O::SETCC, O::SELECT]].concat() {
        if rng.bool() {
            actions.set(&[opcode], &[T::I16], Action::Promote(T::I32));
            actions.set(&[opcode], &[T::I64], Action::Split);
        }
    }
    for opcode in
        [&BINARY[6..14], &OVERFLOWING[2..], &[O::ABS, O::MULHS, O::FSHL, O::FSHR]].concat()
    {
        if rng.bool() {
            actions.set(&[opcode], &[T::I32], Action::Expand);
        }
    }
    Machine { actions, widest_access }
}

struct Case<'a> {
    rng: Rng,
    dag: &'a mut Dag,
    loads: u64,
}

impl Case<'_> {
    fn width(&mut self) -> T {
        T::int(pick(&mut self.rng, &[1, 3, 8, 8, 16, 16, 24, 32, 32, 33, 48, 64, 64, 96, 128]))
    }

    fn ty(&mut self) -> T {
        self.width().with_lanes(pick(&mut self.rng, &[1, 1, 1, 2, 3, 4, 5]))
    }

    fn leaf(&mut self, ty: T) -> Value {
        if self.rng.u8(..4) == 0 {
            let random = self.rng.u64(..);
            return self
                .dag
                .constant(ty, pick(&mut self.rng, &[0, 1, 2, 8, 255, u64::MAX, 1 << 31, random]));
        }
        self.loads += 1;
        let (address, entry) = (self.dag.constant(T::I32, self.loads * STRIDE), self.dag.entry());
        let memory = MemOperand::new(ty, MemFlags::LOAD, 0, 1);
        self.dag.build(NodeSpec::new(O::LOAD, &[ty], &[address]).chain(entry).memory(memory))
    }

    /// A word, or lanes of `ty`, below `limit`.
    fn below(&mut self, ty: T, limit: u32) -> Value {
        let ty = if ty.is_vector() { ty } else { T::I32 };
        if self.rng.bool() {
            return self.dag.constant(ty, self.rng.u64(..u64::from(limit)));
        }
        let any = self.leaf(ty);
        self.dag.binary_with(O::AND, any, (1 << limit.ilog2()) - 1)
    }

    fn value(&mut self, ty: T, depth: u32) -> Value {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(ty) };
        let (bits, flags) = (ty.element_bits(), ty.with_element(T::I1));
        match self.rng.u8(..10) {
            0 => {
                let operand = self.value(ty, depth);
                self.dag.node(pick(&mut self.rng, &UNARY), ty, &[operand])
            }
            1 => {
                let (value, amount) = (self.value(ty, depth), self.below(ty, bits));
                self.dag.binary(pick(&mut self.rng, &SHIFTS), value, amount)
            }
            2 => {
                let from = ty.with_element(self.width());
                let value = self.value(from, depth);
                self.dag.resize(pick(&mut self.rng, &[O::ZERO_EXTEND, O::SIGN_EXTEND]), value, ty)
            }
            3 => {
                let fitting = [1, 8, 16, 32, 64]
                    .into_iter()
                    .filter(|&lane| ty.bits().is_multiple_of(lane) && ty.bits() / lane <= 32);
                let lane = self.rng.choice(fitting.collect::<Vec<_>>()).unwrap_or(bits);
                let value = self.value(T::int(lane).with_lanes(ty.bits() / lane), depth);
                self.dag.bitcast(value, ty)
            }
            4 => {
                let compared = ty.with_element(self.width());
                let (left, right) = (self.value(compared, depth), self.leaf(compared));
                let codes = [
                    CondCode::EQ,
                    CondCode::NE,
                    CondCode::LT,
                    CondCode::GE,
                    CondCode::UGT,
                    CondCode::ULE,
                ];
                let condition = self.dag.compare(left, right, pick(&mut self.rng, &codes));
                let (then, otherwise) = (self.value(ty, depth), self.leaf(ty));
                self.dag.select(condition, then, otherwise)
            }
            5 if ty.is_vector() => {
                let operands = [
                    self.value(ty, depth),
                    self.value(ty.element(), depth),
                    self.below(T::I32, ty.lanes()),
                ];
                self.dag.node(O::INSERT_VECTOR_ELT, ty, &operands)
            }
            5 => {
                let operands = [self.value(ty.vector(3), depth), self.below(T::I32, 3)];
                self.dag.node(O::EXTRACT_VECTOR_ELT, ty, &operands)
            }
            6 if bits <= 64 => {
                let operands = [self.value(ty, depth), self.leaf(ty)];
                let node = self.dag.build(NodeSpec::new(
                    pick(&mut self.rng, &OVERFLOWING),
                    &[ty, flags],
                    &operands,
                ));
                let overflowed = self.dag.resize(O::SIGN_EXTEND, self.dag.result(node, 1), ty);
                self.dag.binary(O::XOR, node, overflowed)
            }
            7 if !ty.is_vector() && bits.is_power_of_two() => {
                let operands = [self.value(ty, depth), self.leaf(ty), self.leaf(T::I32)];
                self.dag.node(pick(&mut self.rng, &[O::FSHL, O::FSHR]), ty, &operands)
            }
            _ => {
                let (left, right) = (self.value(ty, depth), self.value(ty, depth.min(1)));
                self.dag.binary(
                    pick(&mut self.rng, if bits <= 64 { &BINARY } else { &BINARY[..14] }),
                    left,
                    right,
                )
            }
        }
    }
}

/// Memory is edge bytes and random ones, in runs.
fn memory_bit(seed: u64, bit: u64) -> u128 {
    let byte = [0, 0xff, 0x80, Rng::with_seed(seed ^ (bit / 8) << 20).u8(..)];
    (pick(
        &mut Rng::with_seed(seed ^ (bit / 32) << 40),
        &[byte[0], byte[1], byte[2], byte[3], byte[3]],
    ) >> (bit % 8)
        & 1)
    .into()
}

/// The bits that a block stores, by their addresses.
fn stored_bits(dag: &Dag, seed: u64) -> BTreeMap<u64, Option<bool>> {
    let load = |dag: &Dag, node: Value, operands: &[Lanes]| {
        let (memory, start) = (dag.memory(node)?, 8 * operands[0][0]? as u64);
        let bits = u64::from(memory.ty.element_bits());
        let lane = |lane: u64| {
            let value = (0..bits)
                .map(|bit| memory_bit(seed, start + lane * bits + bit) << bit)
                .sum::<u128>();
            let signed = memory.extension == Extension::Sign;
            Some(if signed {
                u128::from(memory.ty.sign_extend(value as u64) as u32)
            } else {
                value
            })
        };
        Some(vec![(0..memory.ty.lanes().into()).map(lane).collect()])
    };
    let mut evaluator = Evaluator::new(Rng::with_seed(seed).u128(..), load);
    let mut stored = BTreeMap::new();
    for store in (0..dag.value_count())
        .map(Value::from_index)
        .filter(|&node| dag.is_live(node) && dag.opcode(node) == O::STORE)
    {
        let [value, address] =
            [0, 1].map(|index| evaluator.evaluate(dag, dag.operand(store, index)).unwrap());
        let (ty, start) = (dag.memory(store).unwrap().ty, 8 * address[0].unwrap() as u64);
        for bit in 0..ty.bits() {
            let lane = value[(bit / ty.element_bits()) as usize];
            stored.insert(
                start + u64::from(bit),
                lane.map(|lane| lane >> (bit % ty.element_bits()) & 1 == 1),
            );
        }
    }
    stored
}

#[test]
fn legal_blocks_store_what_they_did_before() {
    let mut dag = Dag::new(&generic::TABLES.description);
    for seed in 0..CASES {
        let mut rng = Rng::with_seed(seed);
        let mut target = generic::Bound(machine(&mut rng));
        dag.clear();
        let mut case = Case { rng, dag: &mut dag, loads: 0 };
        let (ty, depth) = (case.ty(), case.rng.u32(1..4));
        let operands = [case.value(ty, depth), dag.word(0)];
        let store = NodeSpec::new(O::STORE, &[], &operands).memory(MemOperand::new(
            ty,
            MemFlags::STORE,
            0,
            1,
        ));
        let store = dag.build(store.chain(dag.entry()));
        dag.set_root(store);
        let before = stored_bits(&dag, seed);
        let describe = |dag: &Dag, node| {
            format!("seed {seed}: {}", dag.describe(node, &generic::TABLES.description))
        };
        let root = describe(&dag, operands[0]);

        let mut passes = Passes::new(&target);
        passes.resolve_predicates(&target);
        let simplified =
            passes.run(&mut dag, |rules, dag, node| rules.simplify(dag, &mut target, node));
        if let Err((node, why)) = simplified.and_then(|()| passes.legalize(&mut dag, &mut target)) {
            panic!("{}: {why:?}", describe(&dag, node));
        }
        for value in
            (0..dag.value_count()).map(Value::from_index).filter(|&value| dag.is_live(value))
        {
            assert!(target.actions().is_legal_type(dag.ty(value)), "{}", describe(&dag, value));
        }
        let after = stored_bits(&dag, seed);
        assert!(
            before.iter().all(|(bit, value)| value.is_some() && after.get(bit) == Some(value)),
            "{root}"
        );
    }
}
