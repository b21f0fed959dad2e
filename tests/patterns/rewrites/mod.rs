//! Holds each `Rewrite` of the project's own pattern files to the DAG evaluator.
//!
//! A graph in the shape of the rewrite's source is evaluated on edge and random values, rewritten by
//! the real tables and code blocks, and evaluated again. One on floats is checked in each float mode.

mod accuracy;
mod sources;

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use fastrand::Rng;
use isel_codegen::ir::DataLayout;
use isel_codegen::{Options, Target};
use isel_dsl::patterns::Outcome;
use isel_dsl::source::Input;
use isel_dsl::table::numbered;
use isel_runtime::oracle::{Denormals, Evaluator, Lanes, Stuck};
use isel_runtime::{
    Callbacks, Dag, Matcher, Opcode, PatternId, Phase, Rewriter, Tables, Value, ValueType,
};

use crate::model::hardware::{self, Hardware};
use crate::model::modes::{self, Mode};
use crate::model::numbers;

/// The graphs on which a rewrite is checked, the most that are made for that, and their inputs.
const GRAPHS: usize = 6;
const ATTEMPTS: u64 = 2000;
const INPUTS: u64 = 8;
/// The expansion of a float operation has more special cases.
const FLOAT_INPUTS: u64 = 32;

/// The machine that some hooks select for.
#[derive(Clone, Copy)]
enum Machine {
    Gcn(&'static str, Mode),
    R600,
}

impl Machine {
    fn run(self, seed: u64) -> Hardware {
        let denormals = match self {
            Self::Gcn(cpu, mode) => mode.on(cpu, seed),
            Self::R600 => modes::R600,
        };
        Hardware { denormals, seed }
    }

    /// Equal for machines on which a rewrite gives the same values.
    fn behaviour(self) -> (&'static str, bool) {
        match self {
            Self::Gcn(cpu, mode) => (mode.attributes, mode.on(cpu, 0).pass_extremes),
            Self::R600 => ("", false),
        }
    }
}

/// What a node's results come to, on the inputs of this seed. Bits left open come from `open`.
fn evaluate(
    tables: &Tables<'_>,
    dag: &Dag,
    root: &[Value],
    hardware: Hardware,
    open: u128,
    is_rewritten: bool,
) -> Result<Vec<Lanes>, Stuck> {
    let other = |dag: &Dag, node: Value, operands: &[Lanes]| {
        if dag.opcode(node) != Opcode::COPY_FROM_REG {
            return hardware::apply(
                hardware,
                tables.description.opcode_name(dag.opcode(node)),
                dag,
                node,
                operands,
            );
        }
        let (ty, rng) =
            (dag.ty(node), &mut Rng::with_seed(hardware.seed ^ dag.payload(node) << 40));
        Some(vec![(0..ty.lanes()).map(|_| Some(numbers::any(rng, ty.element()))).collect()])
    };
    let mut evaluator = Evaluator::new(open, other).with_denormals(hardware.denormals);
    // The steps of a rewrite take over its flags, and may pass through a NaN or an infinity.
    if is_rewritten {
        evaluator = evaluator.ignoring_fast_math();
    }
    root.iter().map(|&value| evaluator.evaluate(dag, value)).collect()
}

/// Whether `after` may stand for what the source gave with its open bits clear and set.
///
/// NaNs are all alike, and zeros under `nsz`. A denormal may stand for the zero that its users will see, and the other way
/// round. Only a canonical number is held to more.
fn refines(dag: &Dag, result: Value, denormals: Denormals, [a, other, b]: [u128; 3]) -> bool {
    let is_bfloat = dag.opcode(result) == Opcode::FP_TO_BF16;
    let ty = if is_bfloat { ValueType::BF16 } else { dag.ty(result).element() };
    if (a ^ b) & !(a ^ other) == 0 || !ty.is_float() {
        return (a ^ b) & !(a ^ other) == 0;
    }
    let are_nans = [a, b].iter().all(|&bits| numbers::to_f64(ty, bits).is_nan());
    if dag.opcode(result) == Opcode::FCANONICALIZE {
        return are_nans && !numbers::is_signalling(ty, b);
    }
    let are_zeros = [a, b].iter().all(|&bits| numbers::to_f64(ty, bits) == 0.0);
    if are_zeros && dag.flags(result).contains(isel_runtime::NodeFlags::NO_SIGNED_ZEROS) {
        return true;
    }
    let is_flushed = denormals.of(ty) != Default::default();
    are_nans || numbers::flush(ty, a, is_flushed) == numbers::flush(ty, b, is_flushed)
}

/// Evaluates `root` and what it was rewritten to on one set of inputs.
fn compare(
    tables: &Tables<'_>,
    original: &Dag,
    root: Value,
    rewritten: &Dag,
    machine: Machine,
    seed: u64,
) -> Result<(), String> {
    let hardware = machine.run(seed);
    let results = |dag: &Dag, open| {
        evaluate(
            tables,
            dag,
            dag.operands(dag.root()),
            hardware,
            open,
            std::ptr::eq(dag, rewritten),
        )
    };
    let (Ok(before), Ok(other)) = (results(original, 0), results(original, u128::MAX)) else {
        return Ok(());
    };
    let after = results(rewritten, Rng::with_seed(seed).u128(..)).map_err(|stuck| match stuck {
        Stuck::Unknown(node) => rewritten.describe(node, &tables.description),
        _ => "undefined".to_owned(),
    });
    let inputs = evaluate(tables, original, original.operands(root), hardware, 0, false).unwrap();
    let name = tables.description.opcode_name(original.opcode(root));
    let lane_holds = |index: usize, lane: usize, after: Option<u128>| {
        let (Some(a), Some(other)) = (before[index][lane], other[index][lane]) else { return true };
        let (Some(b), result) = (after, original.result(root, index)) else { return false };
        let ty = original.ty(result).element();
        let number = |lanes: &Lanes| Some(numbers::to_f64(ty, (*lanes.get(lane)?)?));
        let operands: Vec<_> = inputs.iter().filter_map(number).collect();
        let (is_r600, exact) = (matches!(machine, Machine::R600), numbers::to_f64(ty, a));
        refines(original, result, hardware.denormals, [a, other, b])
            || accuracy::promise(is_r600, name, original, result, &operands, exact).allows(ty, a, b)
    };
    let holds = |(index, after): (usize, &Lanes)| {
        after.iter().enumerate().all(|(lane, &after)| lane_holds(index, lane, after))
    };
    if after.as_ref().is_ok_and(|after| after.iter().enumerate().all(holds)) {
        return Ok(());
    }
    let source = original.describe(root, &tables.description);
    let (flags, mode) = (original.flags(root), hardware.denormals.single);
    Err(format!("{source} {flags:?} of {inputs:x?} is {before:x?}, not {after:x?}, under {mode:?}"))
}

/// Rewrites the root, and then the target's own nodes that stand for several others.
fn rewrite(
    matcher: &mut Matcher<'_>,
    phase: Phase,
    dag: &mut Dag,
    root: Value,
    hooks: &mut impl Callbacks,
) -> Option<Vec<PatternId>> {
    let mut fired = vec![matcher.rewrite(phase, dag, root, hooks, &mut ()).ok()??];
    let inner = Rewriter::default().run(dag, |dag, node| {
        if dag.opcode(node).is_generic() {
            return Ok(None);
        }
        let mut pattern = matcher.rewrite(phase, dag, node, hooks, &mut ())?;
        if pattern.is_none() {
            pattern = matcher.rewrite(Phase::LEGALIZE, dag, node, hooks, &mut ())?;
        }
        fired.extend(pattern);
        Ok(pattern)
    });
    inner.ok().map(|()| fired)
}

/// Checks the rewrites of a file with each set of hooks. Any that the evaluator can read must fire.
fn check<C: Callbacks>(
    file: &str,
    tables: &Tables<'_>,
    all_hooks: impl IntoIterator<Item = (C, Machine)>,
) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(file);
    let (compiled, analysis) =
        isel_dsl::compile(&Input::Path(path), &Default::default()).value.unwrap();
    let patterns: Vec<_> =
        tables.patterns().zip(numbered(&analysis, &compiled.numbering)).collect();
    let line = |id| tables.origin(id).lines().next().map(|(file, line)| format!("{file}:{line}"));
    let (mut matcher, mut dag) = (Matcher::new(tables), Dag::new(&tables.description));
    let (mut readable, mut checked, mut wrong) =
        (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    let (mut original, mut done) = (Dag::new(&tables.description), HashSet::new());
    for (mut hooks, machine) in all_hooks {
        matcher.resolve_predicates(&hooks);
        for &(id, (stage, pattern)) in &patterns {
            let Some(phase) = stage.checked_sub(1).map(Phase) else { continue };
            let conditions = &analysis.patterns.conditions[pattern.condition].predicates;
            let applies = conditions
                .iter()
                .filter_map(|&id| compiled.calls.predicates.get(id))
                .all(|id| hooks.predicate(id));
            let trees = &analysis.patterns.trees;
            let mut nodes = trees.children(pattern.source).iter().chain([&pattern.source]);
            let on_floats = nodes.any(|&node| {
                let mut types = trees.types(node).iter();
                types.any(|&ty| compiled.numbering.types[ty].is_some_and(ValueType::is_float))
            });
            let key = (id, on_floats.then(|| machine.behaviour()));
            let inputs = if on_floats && phase == Phase::EXPAND { FLOAT_INPUTS } else { INPUTS };
            if !applies
                || !on_floats && !machine.behaviour().0.is_empty()
                || pattern.is_variant
                || matches!(pattern.outcome, Outcome::Refuse(_))
                || done.contains(&key)
            {
                continue;
            }
            let mut graphs = 0;
            for attempt in 0..ATTEMPTS {
                let seed = (id.index() as u64) << 16 | attempt;
                let Some(root) =
                    sources::make(&analysis, &compiled.numbering, &mut dag, pattern, seed)
                else {
                    break;
                };
                if attempt == 0
                    && matches!(
                        evaluate(tables, &dag, &[root], machine.run(0), 0, false),
                        Err(Stuck::Unknown(_))
                    )
                {
                    break;
                }
                readable.extend(line(id));
                let Some(fired) = rewrite(&mut matcher, phase, &mut dag, root, &mut hooks)
                    .filter(|fired| fired[0] == id)
                else {
                    continue;
                };
                sources::make(&analysis, &compiled.numbering, &mut original, pattern, seed);
                let fault = |input| {
                    compare(tables, &original, root, &dag, machine, seed << 8 | input).err()
                };
                if let Some(fault) = (0..inputs).find_map(fault) {
                    wrong.insert(format!("{}: {fault}", tables.origin(id)));
                    graphs = GRAPHS;
                }
                checked.extend(fired.into_iter().filter_map(line));
                graphs += 1;
                if graphs >= GRAPHS {
                    done.insert(key);
                    break;
                }
            }
        }
    }
    let never: Vec<_> = readable.difference(&checked).collect();
    let wrong = wrong.into_iter().collect::<Vec<_>>().join("\n");
    assert!(wrong.is_empty() && never.is_empty(), "{wrong}\nnever fired: {never:?}");
    assert!(!checked.is_empty());
}

#[test]
fn generic_rewrites_keep_values() {
    let hooks = [Mode::DEFAULT, Mode::DYNAMIC]
        .map(|mode| (isel_codegen::generic_rewrites().1, Machine::Gcn("", mode)));
    check("isel-codegen/patterns/generic.td", isel_codegen::generic_rewrites().0, hooks);
}

#[test]
fn gcn_rewrites_keep_values() {
    let in_mode = |cpu, mode: Mode| {
        let mut target = amdgpu_target::gcn_target(&Options::new(cpu)).unwrap();
        let source = format!("define void @f() {} {{ ret void }}", mode.attributes);
        let module = isel_codegen::llvm::read(&source, DataLayout::default()).unwrap();
        let function = module.global(module.definitions()[0]).as_definition().unwrap();
        target.begin_function(&module, function).unwrap();
        (target, Machine::Gcn(cpu, mode))
    };
    let cpus = ["gfx1030", "gfx600", "gfx700", "gfx803", "gfx906", "gfx1100", "gfx1200"];
    let mut targets = Vec::from(cpus.map(|cpu| in_mode(cpu, Mode::DEFAULT)));
    for mode in [Mode::FLUSHING, Mode::DYNAMIC, Mode::NOT_IEEE] {
        targets.extend(["gfx1030", "gfx600", "gfx803"].map(|cpu| in_mode(cpu, mode)));
    }
    check("patterns/amdgpu.td", targets[0].0.tables(), targets);
}

#[test]
fn r600_rewrites_keep_values() {
    let targets = ["cypress", "redwood", "cayman", "rv710"]
        .map(|cpu| (amdgpu_target::r600_target(&Options::new(cpu)).unwrap(), Machine::R600));
    check("patterns/r600.td", targets[0].0.tables(), targets);
}
