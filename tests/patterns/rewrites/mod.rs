//! Holds each `Rewrite` of the project's own pattern files to the DAG evaluator.
//!
//! A graph in the shape of the rewrite's source is evaluated on edge and random values, rewritten by
//! the real tables and code blocks, and evaluated again.

mod hardware;
mod numbers;
mod sources;

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use fastrand::Rng;
use isel_codegen::Options;
use isel_dsl::patterns::Outcome;
use isel_dsl::source::Input;
use isel_dsl::table::numbered;
use isel_runtime::oracle::{Evaluator, Lanes, Stuck};
use isel_runtime::{
    Callbacks, Dag, Matcher, NodeFlags, Opcode, PatternId, Phase, Rewriter, Tables, Value,
    ValueType,
};

/// The graphs on which a rewrite is checked, the most that are made for that, and their inputs.
const GRAPHS: usize = 6;
const ATTEMPTS: u64 = 2000;
const INPUTS: u64 = 8;

/// What a node's results come to, on the inputs of this seed. Bits left open come from `open`.
fn evaluate(
    tables: &Tables<'_>,
    dag: &Dag,
    root: &[Value],
    seed: u64,
    open: u128,
) -> Result<Vec<Lanes>, Stuck> {
    let other = |dag: &Dag, node: Value, operands: &[Lanes]| {
        if dag.opcode(node) != Opcode::COPY_FROM_REG {
            return hardware::apply(
                tables.description.opcode_name(dag.opcode(node)),
                dag,
                node,
                operands,
            );
        }
        let (ty, rng) = (dag.ty(node), &mut Rng::with_seed(seed ^ dag.payload(node) << 40));
        Some(vec![(0..ty.lanes()).map(|_| Some(numbers::any(rng, ty.element()))).collect()])
    };
    let mut evaluator = Evaluator::new(open, other);
    root.iter().map(|&value| evaluator.evaluate(dag, value)).collect()
}

/// Whether `after` may stand for what the source gave with its open bits clear and set.
/// Poison allows anything, and NaNs are all alike.
fn refines(ty: ValueType, [clear, set]: [&Lanes; 2], after: &Lanes, ulps: u128) -> bool {
    let is_nan = |bits| ty.is_float() && numbers::to_f64(ty, bits).is_nan();
    clear.iter().zip(set).zip(after).all(|((clear, set), after)| match (clear.zip(*set), *after) {
        (None, _) => true,
        (_, None) => false,
        (Some((a, other)), Some(b)) => {
            (a ^ b) & !(a ^ other) == 0 || a.abs_diff(b) <= ulps || is_nan(a) && is_nan(b)
        }
    })
}

/// Evaluates `root` and what it was rewritten to on one set of inputs.
fn compare(
    tables: &Tables<'_>,
    original: &Dag,
    root: Value,
    rewritten: &Dag,
    seed: u64,
) -> Result<(), String> {
    let results = |dag: &Dag, open| evaluate(tables, dag, dag.operands(dag.root()), seed, open);
    let (Ok(before), Ok(other)) = (results(original, 0), results(original, u128::MAX)) else {
        return Ok(());
    };
    let after = results(rewritten, Rng::with_seed(seed).u128(..)).map_err(|stuck| match stuck {
        Stuck::Unknown(node) => rewritten.describe(node, &tables.description),
        _ => "undefined".to_owned(),
    });
    let inputs = evaluate(tables, original, original.operands(root), seed, 0).unwrap();
    // A step on the way to or from an infinity or a NaN may break the promise that it took over, to no effect.
    let is_special = |lanes: &Lanes| {
        lanes.iter().flatten().any(|&bits| !numbers::to_f64(original.ty(root), bits).is_finite())
    };
    if original.flags(root).contains(NodeFlags::NO_NANS)
        && original.ty(root).is_float()
        && inputs.iter().chain([&before[0]]).any(is_special)
    {
        return Ok(());
    }
    let holds = |(index, after): (usize, &Lanes)| {
        let ty = original.ty(original.result(root, index));
        hardware::is_near_enough(tables, original, root, &inputs, &before[index], after)
            || refines(
                ty,
                [&before[index], &other[index]],
                after,
                hardware::allowed_ulps(original, root),
            )
    };
    if after.as_ref().is_ok_and(|after| after.iter().enumerate().all(holds)) {
        return Ok(());
    }
    let source = original.describe(root, &tables.description);
    Err(format!("{source} of {inputs:x?} is {before:x?}, not {after:x?}"))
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
fn check<C: Callbacks>(file: &str, tables: &Tables<'_>, all_hooks: impl IntoIterator<Item = C>) {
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
    for mut hooks in all_hooks {
        matcher.resolve_predicates(&hooks);
        for &(id, (stage, pattern)) in &patterns {
            let Some(phase) = stage.checked_sub(1).map(Phase) else { continue };
            let conditions = &analysis.patterns.conditions[pattern.condition].predicates;
            let applies = conditions
                .iter()
                .filter_map(|&id| compiled.calls.predicates.get(id))
                .all(|id| hooks.predicate(id));
            if !applies
                || pattern.is_variant
                || matches!(pattern.outcome, Outcome::Refuse(_))
                || done.contains(&id)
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
                    && matches!(evaluate(tables, &dag, &[root], 0, 0), Err(Stuck::Unknown(_)))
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
                let fault = |input| compare(tables, &original, root, &dag, seed << 8 | input).err();
                if let Some(fault) = (0..INPUTS).find_map(fault) {
                    wrong.insert(format!("{}: {fault}", tables.origin(id)));
                    graphs = GRAPHS;
                }
                checked.extend(fired.into_iter().filter_map(line));
                graphs += 1;
                if graphs >= GRAPHS {
                    done.insert(id);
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
    let (tables, hooks) = isel_codegen::generic_rewrites();
    check("isel-codegen/patterns/generic.td", tables, [hooks]);
}

#[test]
fn gcn_rewrites_keep_values() {
    let targets = ["gfx1030", "gfx600", "gfx700", "gfx803", "gfx906", "gfx1100", "gfx1200"]
        .map(|cpu| amdgpu_target::gcn_target(&Options::new(cpu)).unwrap());
    check("patterns/amdgpu.td", isel_codegen::Target::tables(&targets[0]), targets);
}

#[test]
fn r600_rewrites_keep_values() {
    let targets = ["cypress", "redwood", "cayman", "rv710"]
        .map(|cpu| amdgpu_target::r600_target(&Options::new(cpu)).unwrap());
    check("patterns/r600.td", isel_codegen::Target::tables(&targets[0]), targets);
}
