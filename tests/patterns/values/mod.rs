//! Holds the graph that GCN's patterns see to the values that the IR asks for.
//!
//! Each case is a function that loads its operands, computes and stores. Its graph is evaluated once it
//! has been built, lowered and made legal, so these tests cover what is Rust and no `Rewrite`.

mod conversions;
mod division;
mod floats;
mod integers;
mod vectors;

use std::collections::BTreeMap;

use fastrand::Rng;
use isel_codegen::inspect::{Inspector, Stage, Subject, inspect};
use isel_codegen::{Options, Target};
use isel_runtime::oracle::{Evaluator, Lanes, Stuck};
use isel_runtime::{Dag, Extension, Opcode, Value, ValueType};

use crate::model::hardware::{self, Hardware};
use crate::model::modes::Mode;
use crate::model::numbers;

/// A CPU without 16-bit types, one with them, and one with pairs of them.
const CPUS: [&str; 3] = ["gfx600", "gfx803", "gfx1100"];

/// The bytes that a run stores, by their addresses. `None` is poison.
type Stored = BTreeMap<usize, Option<u8>>;

/// Evaluates a function's one block on each of some contents of memory.
struct Runs {
    cpu: &'static str,
    mode: Mode,
    memories: Vec<Vec<u8>>,
    stored: Vec<Stored>,
}

impl Inspector for Runs {
    fn begin_function(&mut self, _: &Subject<'_>) -> bool {
        true
    }

    fn reached(&mut self, dag: &Dag, stage: Stage) {
        if stage == Stage::Late {
            let run = |(seed, memory): (u64, &Vec<u8>)| {
                stores(dag, Hardware { denormals: self.mode.on(self.cpu, seed), seed }, memory)
            };
            self.stored = (0..).zip(&self.memories).map(run).collect();
        }
    }
}

fn load(dag: &Dag, node: Value, bytes: &[u8]) -> Option<Lanes> {
    let memory = dag.memory(node)?;
    let lane = |bytes: &[u8]| {
        let bits = bytes.iter().rev().fold(0, |high, &byte| high << 8 | u64::from(byte));
        let is_signed = memory.extension == Extension::Sign;
        Some(if is_signed { u128::from(memory.ty.sign_extend(bits) as u32) } else { bits.into() })
    };
    Some(
        bytes
            .chunks(memory.ty.element().bytes() as usize)
            .take(memory.ty.lanes() as usize)
            .map(lane)
            .collect(),
    )
}

fn stores(dag: &Dag, hardware: Hardware, memory: &[u8]) -> Stored {
    static TABLES: std::sync::LazyLock<&isel_runtime::Tables<'_>> =
        std::sync::LazyLock::new(|| {
            amdgpu_target::gcn_target(&Options::new(CPUS[0])).unwrap().tables()
        });
    let description = &TABLES.description;
    let other = |dag: &Dag, node: Value, operands: &[Lanes]| match dag.opcode(node) {
        Opcode::LOAD => Some(vec![load(dag, node, &memory[operands[0][0]? as usize..])?]),
        opcode => hardware::apply(hardware, description.opcode_name(opcode), dag, node, operands),
    };
    let open = Rng::with_seed(hardware.seed).u128(..);
    let mut evaluator = Evaluator::new(open, other).with_denormals(hardware.denormals);
    let mut stored = Stored::new();
    for store in dag.live_nodes().filter(|&node| dag.opcode(node) == Opcode::STORE) {
        let [value, address] =
            [0, 1].map(|at| match evaluator.evaluate(dag, dag.operand(store, at)) {
                Ok(lanes) => lanes,
                Err(Stuck::Unknown(node)) => {
                    panic!("no model of {}", dag.describe(node, description))
                }
                Err(stuck) => panic!("{stuck:?}"),
            });
        let (ty, start) = (dag.memory(store).unwrap().ty, address[0].unwrap() as usize);
        let size = ty.element().bytes() as usize;
        let byte = |at: usize| value[at / size].map(|lane| (lane >> (at % size * 8)) as u8);
        stored.extend((0..ty.bytes() as usize).map(|at| (start + at, byte(at))));
    }
    stored
}

/// What some IR stores, for each of the contents of memory from address 0 on.
fn run(cpu: &'static str, mode: Mode, body: &str, memories: Vec<Vec<u8>>) -> Vec<Stored> {
    let source = format!("define void @f() {} {{\n{body}\nret void\n}}", mode.attributes);
    let runs = Runs { cpu, mode, memories, stored: Vec::new() };
    let (runs, outcome) =
        inspect(runs, &Options::new(cpu), |options| amdgpu_target::select(&source, options));
    outcome.unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(runs.stored.len(), runs.memories.len());
    runs.stored
}

fn address(at: usize) -> String {
    format!("ptr addrspace(1) inttoptr (i64 {at} to ptr addrspace(1))")
}

/// The type that the IR spells so.
fn ty(name: &str) -> ValueType {
    match name {
        "half" => ValueType::F16,
        "bfloat" => ValueType::BF16,
        "float" => ValueType::F32,
        "double" => ValueType::F64,
        "fp128" => ValueType::I128,
        _ => match name.trim_matches(['<', '>']).split_once(" x ") {
            Some((lanes, lane)) => ty(lane).vector(lanes.parse().unwrap()),
            None => ValueType::int(name[1..].parse().unwrap()),
        },
    }
}

fn low_bits(bits: u128, width: u32) -> u128 {
    bits & u128::MAX >> (128 - width)
}

fn signed(bits: u128, width: u32) -> i128 {
    (bits << (128 - width)) as i128 >> (128 - width)
}

/// IR that makes `%r` from `%a`, `%b` and `%c`, each of at most 128 bits.
struct Case<const N: usize> {
    types: [String; N],
    result: String,
    code: String,
    mode: Mode,
    inputs: Vec<[u128; N]>,
    /// By how many floats the result may be off.
    ulps: u128,
}

/// Without a `%r`, the code is just that last instruction.
fn case<const N: usize>(types: [&str; N], result: &str, code: &str) -> Case<N> {
    let code = if code.contains("%r =") { code.to_owned() } else { format!("%r = {code}") };
    let (types, result) = (types.map(str::to_owned), result.to_owned());
    Case { types, result, code, mode: Mode::DEFAULT, inputs: Vec::new(), ulps: 0 }
}

impl<const N: usize> Case<N> {
    fn on(mut self, inputs: impl IntoIterator<Item = [u128; N]>) -> Self {
        self.inputs.extend(inputs);
        self
    }

    /// Adds edge and random inputs.
    fn random(self, count: usize) -> Self {
        let (types, rng) = (self.types.each_ref().map(|name| ty(name)), &mut Rng::with_seed(1));
        let mut any = |ty: ValueType| {
            let lanes = (0..ty.lanes())
                .map(|at| numbers::any(rng, ty.element()) << (at * ty.element_bits()));
            lanes.sum()
        };
        let inputs: Vec<_> = (0..count).map(|_| types.map(&mut any)).collect();
        self.on(inputs)
    }

    fn in_mode(self, mode: Mode) -> Self {
        Self { mode, ..self }
    }

    fn within(self, ulps: u128) -> Self {
        Self { ulps, ..self }
    }

    /// `model` gives the result, unless the IR leaves it undefined. NaNs are all alike.
    fn check(&self, model: impl Fn([u128; N]) -> Option<u128>) {
        let mut body = String::new();
        for (at, (name, ty)) in ["a", "b", "c"].iter().zip(&self.types).enumerate() {
            body += &format!("%{name} = load {ty}, {}\n", address(16 * at));
        }
        body += &format!("{}\nstore {} %r, {}", self.code, self.result, address(0));
        let cut = |input: &[u128; N]| {
            std::array::from_fn(|at| low_bits(input[at], ty(&self.types[at]).bits()))
        };
        let defined: Vec<([u128; N], u128)> =
            self.inputs.iter().map(cut).filter_map(|input| Some((input, model(input)?))).collect();
        assert!(!defined.is_empty(), "{}", self.code);
        let result = ty(&self.result);
        let is_nan = |bits| {
            result.is_float() && !result.is_vector() && numbers::to_f64(result, bits).is_nan()
        };
        for cpu in CPUS {
            let memories = defined.iter().map(|(input, _)| input.map(u128::to_le_bytes).concat());
            for ((input, expected), stored) in
                defined.iter().zip(run(cpu, self.mode, &body, memories.collect()))
            {
                let given = stored
                    .values()
                    .rev()
                    .try_fold(0, |high, &byte| Some(high << 8 | u128::from(byte?)));
                let (given, expected) = (
                    given.map(|bits| low_bits(bits, result.bits())),
                    low_bits(*expected, result.bits()),
                );
                assert!(
                    given.is_some_and(|given| given.abs_diff(expected) <= self.ulps
                        || is_nan(given) && is_nan(expected)),
                    "{}\ngives {given:x?}, not {expected:x}, for {input:x?} on {cpu} {}",
                    self.code,
                    self.mode.attributes
                );
            }
        }
    }
}
