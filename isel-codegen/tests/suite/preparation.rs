//! Holds the passes over the IR to the interpreter, and to the files in `preparation`.

use crate::interpreter::{Lane, run_wave};
use crate::random::{self, Mix};
use fastrand::Rng;
use isel_codegen::analysis::OneMemory;
use isel_codegen::analysis::{Divergence, Flow, PartlyUndefined, Uniformity, Uses};
use isel_codegen::ir::{Access, Body, GlobalId, Instruction, Module, Op, TypeId};
use isel_codegen::prepare::{
    Construct, PartOfWord, expand_bulk_memory, expand_wide_division, lower_switches,
    make_reducible, remove_dead_code, structurize, updated_value,
};
use isel_runtime::Opcode;

fn body(module: &Module, id: GlobalId) -> &Body {
    &module.global(id).as_function().unwrap().body
}

/// Structures a function whose first argument and whose memory differ between lanes.
pub fn structure(module: &mut Module, id: GlobalId) -> Vec<Construct> {
    let (body, result) = (body(module, id), module.global(id).as_function().unwrap().result);
    let divergence = |it: &Instruction| match it.op {
        Op::Argument(0) | Op::Load(_) | Op::Call(_) => Divergence::Always,
        _ => Divergence::LikeOperands,
    };
    let uniformity = Uniformity::new(
        body,
        &Flow::new(body),
        &Uses::new(body),
        divergence,
        Vec::new(),
        PartlyUndefined::Divergent,
    );
    module.edit_body(id, |module, body| {
        structurize(module, body, result, &|it| uniformity.is_divergent(it))
    })
}

fn lanes(module: &Module, id: GlobalId, traced: usize, shared: u128) -> Vec<Lane<'_>> {
    let lane = |number| {
        let mut lane = Lane::new(module, id, &[number, shared]);
        lane.traced = traced;
        lane
    };
    (0..8).map(lane).collect()
}

#[test]
fn each_pass_keeps_what_every_lane_computes() {
    let (mut irreducible, mut elses, mut loops) = (0, 0, 0);
    let seeds = std::env::var("SEEDS").map_or(2000, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let mut rng = Rng::with_seed(seed);
        let mix = Mix { uniform: rng.u8(..90), switches: 10, returns: 5, ..Mix::default() };
        let ((mut module, id), shared) = (random::function(&mut rng, mix), rng.u128(..8));
        let (source, own) = (module.to_string(), body(&module, id).value_count());
        let run_each = |module: &Module, limit| {
            let lanes = lanes(module, id, own, shared).into_iter();
            lanes.map(|mut lane| lane.run(limit).then_some(lane.trace)).collect::<Option<Vec<_>>>()
        };
        let expected = run_each(&module, 60);
        let check = |module: &Module, pass: &str| {
            let context = || format!("after {pass}, with seed {seed}:\n{source}\n{module}");
            module.verify().unwrap_or_else(|error| panic!("{error} {}", context()));
            if expected.is_some() {
                assert!(run_each(module, 100_000) == expected, "{}", context());
            }
        };
        module.edit_body(id, |module, body| lower_switches(module, body, TypeId::I32, false));
        check(&module, "switches");
        irreducible += usize::from(Flow::new(body(&module, id)).irreducible);
        module.edit_body(id, make_reducible);
        check(&module, "irreducible");
        assert!(!Flow::new(body(&module, id)).irreducible, "seed {seed}");
        let constructs = structure(&mut module, id);
        check(&module, "structurize");
        let flow = Flow::new(body(&module, id));
        for construct in &constructs {
            let targets = |block| body(&module, id).successors(block).collect::<Vec<_>>();
            match *construct {
                Construct::If { branch, join, .. } => {
                    assert_eq!(targets(branch)[1], join);
                    let mut others = flow.predecessors(join).iter().filter(|&&it| it != branch);
                    assert!(others.all(|&it| targets(it) == [join]));
                }
                Construct::Loop { header, latch, exit } => {
                    assert_eq!(targets(latch), [exit, header])
                }
            }
        }
        if let Some(expected) = &expected {
            let mut wave = lanes(&module, id, own, shared);
            run_wave(&mut wave, &constructs);
            assert!(wave.iter().map(|lane| &lane.trace).eq(expected), "seed {seed}");
            let count = |test: fn(&&Construct) -> bool| constructs.iter().filter(test).count();
            elses += count(|it| matches!(it, Construct::If { is_else: true, .. }));
            loops += count(|it| matches!(it, Construct::Loop { .. }));
        }
    }
    assert!(irreducible > 100 && elses > 50 && loops > 100, "{irreducible} {elses} {loops}");
}

#[test]
fn wide_divisions_give_what_the_host_does() {
    let mut rng = Rng::with_seed(1);
    for bits in [65, 100, 128] {
        let unused = 128 - bits;
        let signed = |value: u128| (value << unused) as i128 >> unused;
        for op in ["udiv", "urem", "sdiv", "srem"] {
            let text = format!("define iN @f(iN %a, iN %b) {{\n%r = {op} iN %a, %b\nret iN %r\n}}");
            let mut module = crate::read(&text.replace("iN", &format!("i{bits}")));
            expand_wide_division(&mut module, 64);
            module.verify().unwrap();
            for _ in 0..100 {
                let [a, b] = [(); 2].map(|()| {
                    let magnitude = (rng.u128(..) >> rng.u32(..128)).max(1);
                    (if rng.bool() { magnitude } else { magnitude.wrapping_neg() }) << unused
                        >> unused
                });
                let expected = match op {
                    "udiv" => a / b,
                    "urem" => a % b,
                    "sdiv" => (signed(a) / signed(b)) as u128,
                    _ => (signed(a) % signed(b)) as u128,
                };
                let mut lane = Lane::new(&module, module.definitions()[0], &[a, b]);
                assert!(lane.run(200));
                assert_eq!(lane.trace.result, Some(expected << unused >> unused), "{op} {a}, {b}");
            }
        }
    }
}

#[test]
fn loops_move_the_bytes_that_the_host_does() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..600 {
        let (align, size, name) = (1 << rng.u32(..5), rng.usize(9..70), rng.usize(..3));
        let (to, from) = (align * rng.usize(..64 / align), align * rng.usize(..64 / align));
        let (from, is_constant) = (if name == 0 { from + 256 } else { from }, rng.bool());
        let size = if is_constant { size } else { size - 9 };
        let count = if is_constant { size.to_string() } else { "%size".into() };
        let source = if name == 2 { "i8 171".into() } else { format!("ptr align {align} %from") };
        let name = ["memcpy", "memmove", "memset"][name];
        let mut module = crate::read(&format!(
            "define void @f(ptr %to, ptr %from, i64 %size) {{
               call void @llvm.{name}(ptr align {align} %to, {source}, i64 {count}, i1 false)
               ret void
             }}"
        ));
        expand_bulk_memory(&mut module, 8, 0, &OneMemory);
        module.verify().unwrap();
        let arguments = [to, from, size].map(|it| it as u128);
        let mut lane = Lane::new(&module, module.definitions()[0], &arguments);
        lane.memory = (0..400).map(|_| rng.u8(..)).collect();
        let mut expected = lane.memory.clone();
        match name {
            "memset" => expected[to..][..size].fill(171),
            _ => expected.copy_within(from..from + size, to),
        }
        assert!(lane.run(200));
        assert_eq!(lane.memory, expected, "{name} of {size} bytes from {from} to {to}");
    }
}

#[test]
fn an_update_of_a_byte_leaves_the_rest_of_its_word() {
    type Update = (Opcode, fn(u8, u8) -> u8);
    let updates: [Update; 13] = [
        (Opcode::ATOMIC_SWAP, |_, b| b),
        (Opcode::ATOMIC_LOAD_ADD, u8::wrapping_add),
        (Opcode::ATOMIC_LOAD_SUB, u8::wrapping_sub),
        (Opcode::ATOMIC_LOAD_AND, |a, b| a & b),
        (Opcode::ATOMIC_LOAD_NAND, |a, b| !(a & b)),
        (Opcode::ATOMIC_LOAD_OR, |a, b| a | b),
        (Opcode::ATOMIC_LOAD_XOR, |a, b| a ^ b),
        (Opcode::ATOMIC_LOAD_MIN, |a, b| (a as i8).min(b as i8) as u8),
        (Opcode::ATOMIC_LOAD_MAX, |a, b| (a as i8).max(b as i8) as u8),
        (Opcode::ATOMIC_LOAD_UMIN, u8::min),
        (Opcode::ATOMIC_LOAD_UMAX, u8::max),
        (Opcode::ATOMIC_LOAD_UINC_WRAP, |a, b| if a >= b { 0 } else { a + 1 }),
        (Opcode::ATOMIC_LOAD_UDEC_WRAP, |a, b| if a == 0 || a > b { b } else { a - 1 }),
    ];
    let edges = [0, 1, 2, 127, 128, 254, 255];
    for (operation, on_host) in updates {
        let mut module = crate::read("");
        let id = module.add_function("f", TypeId::VOID, &[TypeId::PTR, TypeId::I8]);
        module.build(id, |builder| {
            let part = PartOfWord::new(builder, builder.argument(0), TypeId::I8, 1);
            let word = builder.load(TypeId::I32, part.address, Access::aligned(4));
            let old = part.extract(builder, word, TypeId::I8);
            let new = updated_value(builder, operation, old, builder.argument(1));
            let word = part.insert(builder, word, new);
            builder.store(word, part.address, Access::aligned(4));
            builder.ret(None);
        });
        module.verify().unwrap();
        for (address, (a, b)) in
            (0..8).cycle().zip(edges.iter().flat_map(|&a| edges.map(|b| (a, b))))
        {
            let mut lane = Lane::new(&module, id, &[address as u128, b.into()]);
            lane.memory = vec![0xa5; 8];
            lane.memory[address] = a;
            assert!(lane.run(2));
            let old = std::mem::replace(&mut lane.memory[address], 0xa5);
            assert_eq!(
                (old, lane.memory),
                (on_host(a, b), vec![0xa5; 8]),
                "{operation:?} {a}, {b}"
            );
        }
    }
}

/// Runs a pass on each function of `preparation/NAME.ll`, and holds the module to `NAME.out`.
pub fn check_file(name: &str, pass: impl Fn(&mut Module, GlobalId)) {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/suite/preparation");
    let path = folder.join(name).with_extension("ll");
    let mut module = crate::read(&std::fs::read_to_string(&path).unwrap());
    module.definitions().into_iter().for_each(|id| pass(&mut module, id));
    module.verify().unwrap();
    let expected = snapbox::Data::read_from(&path.with_extension("out"), None).raw();
    snapbox::Assert::new().action_env("SNAPSHOTS").eq(module.to_string(), expected);
}

#[test]
fn switches_become_trees() {
    check_file("switches", |module, id| {
        module.edit_body(id, |module, body| lower_switches(module, body, TypeId::I32, false));
    });
}

#[test]
fn a_cycle_gets_one_entry() {
    check_file("irreducible", |module, id| module.edit_body(id, make_reducible));
}

#[test]
fn only_divergent_branches_are_structured() {
    check_file("structurize", |module, id| drop(structure(module, id)));
}

#[test]
fn only_what_has_no_effect_is_dead() {
    check_file("dead-code", |module, id| {
        module.edit_body(id, |module, body| remove_dead_code(body, &crate::effects(module)));
    });
}

#[test]
fn a_long_copy_becomes_loops() {
    check_file("bulk-memory", |module, _| expand_bulk_memory(module, 64, 0, &OneMemory));
}

#[test]
fn only_some_divisors_need_a_loop() {
    check_file("wide-division", |module, _| expand_wide_division(module, 64));
}
