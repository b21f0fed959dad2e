//! Holds the prover's reading of Rust to rustc's.
//!
//! The build script, `generate.rs`, writes rewrites with random code blocks. Here the macro compiles
//! them, the real matcher applies them, and the DAG evaluator computes both sides.

#[allow(warnings, arithmetic_overflow, unconditional_panic, overflowing_literals)]
#[allow(clippy::all, clippy::correctness)]
mod compiled {
    include!(concat!(env!("OUT_DIR"), "/lib.rs"));

    impl Hooks for Cpu {
        fn subtarget(&self) -> &Cpu {
            self
        }
    }
}

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Once;

use compiled::{Bound, CASES, Cpu, TABLES};
use fastrand::Rng;
use isel_dsl::source::{Input, Options};
use isel_runtime::oracle::{Evaluator, Lanes};
use isel_runtime::{Dag, Matcher, Opcode, Phase, PhysReg, ValueType};
use isel_verify::trial::{Effect, Reading, Trial};
use isel_verify::{Outcome, Settings};
use libtest_mimic::Failed;

const FILE: &str = concat!(env!("OUT_DIR"), "/random.td");

/// One application of a rewrite.
#[derive(Debug)]
struct Inputs {
    case: usize,
    width: u8,
    is_new: bool,
    x: u32,
    k: u32,
}

fn inputs(case: usize) -> impl Iterator<Item = Inputs> {
    let mut rng = Rng::with_seed(case as u64);
    (0..100).map(move |round| Inputs {
        case,
        width: Trial::sample(&mut rng, 8) as u8,
        is_new: rng.bool(),
        x: rng.u32(..),
        k: if round % 4 == 0 { case as u32 % 64 } else { Trial::sample(&mut rng, 32) as u32 },
    })
}

/// The code blocks panic often, and that is no news.
fn silence_code_blocks() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if !IS_MATCHING.get() {
                report(panic);
            }
        }));
    });
}

thread_local!(static IS_MATCHING: std::cell::Cell<bool> = const { std::cell::Cell::new(false) });

/// The source's value, and what the matcher does.
fn apply(&Inputs { case, width, is_new, x, k }: &Inputs) -> (u128, Effect) {
    const I32: ValueType = ValueType::I32;
    let mut dag = Dag::new(&TABLES.description);
    let operands = [dag.copy_from_reg(I32, PhysReg::new(1), false), dag.constant(I32, k.into())];
    let root = dag.node(if case % 3 == 0 { Opcode::UMIN } else { Opcode::SUB }, I32, &operands);
    dag.set_root(root);
    let value = |dag: &Dag| {
        let input = |_: &Dag, _, _: &[Lanes]| Some(vec![vec![Some(x.into())]]);
        Evaluator::new(0, input).evaluate(dag, root).unwrap()[0].unwrap()
    };
    let before = value(&dag);

    let (mut matcher, mut hooks) = (Matcher::new(&TABLES), Bound(Cpu { case, width, is_new }));
    matcher.resolve_predicates(&hooks);
    silence_code_blocks();
    IS_MATCHING.set(true);
    let rewrite = || matcher.rewrite(Phase::COMBINE, &mut dag, root, &mut hooks, &mut ());
    let outcome = catch_unwind(AssertUnwindSafe(rewrite));
    IS_MATCHING.set(false);
    let effect = match outcome {
        Err(_) => Effect::Panics,
        Ok(Err(_)) => Effect::Refuses,
        Ok(Ok(None)) => Effect::DoesNotMatch,
        Ok(Ok(Some(_))) => Effect::Gives(value(&dag)),
    };
    (before, effect)
}

/// The prover's terms say when the matcher panics, matches and refuses, and what it builds.
pub fn foresees_the_matcher() -> Result<(), Failed> {
    let output = Trial::run(&Input::Path(FILE.into()), &Options::default(), |trial| {
        let readings = (0..CASES).filter_map(|it| Some((it, trial.pattern(&format!("Case{it}"))?)));
        let check = |(case, reading): (usize, Reading)| {
            for inputs in inputs(case) {
                let foreseen = reading.effect(|name| match name {
                    "$x" => inputs.x.into(),
                    "$k" => inputs.k.into(),
                    "subtarget.case" => case as i128,
                    "subtarget.width" => inputs.width.into(),
                    "(!subtarget.width)" => (!inputs.width).into(),
                    "subtarget.is_new" => inputs.is_new.into(),
                    "(!subtarget.is_new)" => (!inputs.is_new).into(),
                    _ => panic!("case {case} has the input `{name}`"),
                });
                // Only a debug build panics on an overflow.
                if foreseen != Effect::Panics || cfg!(debug_assertions) {
                    assert_eq!(foreseen, apply(&inputs).1, "{inputs:?} in {FILE}");
                }
            }
        };
        readings.map(check).count()
    });
    let read = output.value.ok_or(output.diagnostics.render(&output.sources, false))?;
    assert!(read * 4 >= CASES * 3, "only {read} of {CASES} were translated");
    Ok(())
}

pub fn proved_patterns_hold() -> Result<(), Failed> {
    let (input, mut settings) = (Input::Path(FILE.into()), Settings::default());
    settings.time_limit /= 5;
    let output = isel_verify::verify(&input, &Options::default(), &settings, &|_| ());
    let report = output.value.ok_or(output.diagnostics.render(&output.sources, false))?;
    assert_eq!(report.findings.len(), CASES);
    let mut proved = 0;
    for finding in report.findings.iter().filter(|it| it.outcome == Outcome::Proved) {
        let case = finding.text.rsplit("== ").next().unwrap_or_default().trim().parse()?;
        for inputs in inputs(case) {
            let (before, effect) = apply(&inputs);
            let holds = effect == Effect::DoesNotMatch || effect == Effect::Gives(before);
            assert!(holds, "{inputs:?} in {FILE}: {effect:?}, for {before}");
        }
        proved += 1;
    }
    assert!(proved * 20 >= CASES, "{report}");
    Ok(())
}
