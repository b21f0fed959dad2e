//! Holds the passes over control flow to the interpreter, and to the files in `preparation`.

use crate::interpreter::{run_lanes, run_wave};
use crate::random::{self, Mix};
use fastrand::Rng;
use isel_codegen::analysis::{Divergence, Flow, Uniformity, Uses};
use isel_codegen::ir::{Body, GlobalId, Instruction, Module, Op, TypeId};
use isel_codegen::prepare::{Construct, lower_switches, make_reducible, structurize};

fn body(module: &Module, id: GlobalId) -> &Body {
    &module.global(id).as_function().unwrap().body
}

/// Structures a function whose first argument differs between lanes.
fn structure(module: &mut Module, id: GlobalId) -> Vec<Construct> {
    let (body, result) = (body(module, id), module.global(id).as_function().unwrap().result);
    let divergence = |it: &Instruction| match it.op {
        Op::Argument(0) => Divergence::Always,
        _ => Divergence::LikeOperands,
    };
    let uniformity =
        Uniformity::new(body, &Flow::new(body), &Uses::new(body), divergence, Vec::new());
    module.edit_body(id, |module, body| {
        structurize(module, body, result, &|it| uniformity.is_divergent(it))
    })
}

#[test]
fn each_pass_keeps_what_every_lane_computes() {
    let (mut irreducible, mut elses, mut loops) = (0, 0, 0);
    let seeds = std::env::var("SEEDS").map_or(4000, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let mut rng = Rng::with_seed(seed);
        let mix = Mix { switches: 10, returns: 5, ..Mix::default() };
        let ((mut module, id), shared) = (random::function(&mut rng, mix), rng.i32(0..8));
        let (source, own) = (module.to_string(), body(&module, id).value_count());
        let expected = run_lanes(body(&module, id), own, shared, 100);
        let check = |module: &Module, pass: &str| {
            let context = || format!("after {pass}, with seed {seed}:\n{source}\n{module}");
            module.verify().unwrap_or_else(|error| panic!("{error} {}", context()));
            if expected.is_some() {
                let traces = run_lanes(body(module, id), own, shared, 100_000);
                assert!(traces == expected, "{}", context());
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
        if let Some(expected) = &expected {
            assert!(
                run_wave(body(&module, id), &constructs, own, shared) == *expected,
                "seed {seed}"
            );
            let count = |test: fn(&&Construct) -> bool| constructs.iter().filter(test).count();
            elses += count(|it| matches!(it, Construct::If { is_else: true, .. }));
            loops += count(|it| matches!(it, Construct::Loop { .. }));
        }
    }
    assert!(irreducible > 200 && elses > 100 && loops > 200, "{irreducible} {elses} {loops}");
}

/// Runs a pass on each function of `preparation/NAME.ll`, and holds the module to `NAME.out`.
fn check_file(name: &str, pass: impl Fn(&mut Module, GlobalId)) {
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
