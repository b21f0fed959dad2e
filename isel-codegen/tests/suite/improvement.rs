//! Holds the passes that only make code better to the interpreter, and to the files in `preparation`.

use crate::effects;
use crate::interpreter::{Lane, STACK, run_wave};
use crate::kernels::{self, Lanes};
use crate::preparation::{check_file, structure};
use fastrand::Rng;
use isel_codegen::analysis::AddressSpaces;
use isel_codegen::ir::{Body, GlobalId, Module, TypeId};
use isel_codegen::prepare as passes;

/// Address space 0 reaches the others, which are apart. Nothing writes space 4.
struct Spaces;

impl AddressSpaces for Spaces {
    fn may_overlap(&self, first: u32, second: u32) -> bool {
        first == second || first.min(second) == 0
    }

    fn is_constant(&self, space: u32) -> bool {
        space == 4
    }
}

type Pass = fn(&mut Module, GlobalId, &mut Body);

const PASSES: [(&str, Pass); 9] = [
    ("simplify-flow", |module, _, body| passes::simplify_flow(module, body)),
    ("promotion", |module, _, body| passes::promote_objects(module, body, &effects(module), 16)),
    ("address-spaces", |module, _, body| {
        passes::infer_address_spaces(module, body, 0, &Spaces, |_, _, _| None)
    }),
    ("offsets", |module, _, body| passes::split_offsets(module, body, |space| space != 0)),
    ("numbering", |module, _, body| passes::number_values(module, body, &effects(module), &Spaces)),
    ("hoisting", |module, _, body| {
        passes::hoist_invariants(module, body, &effects(module), &Spaces)
    }),
    ("joining", |module, id, body| {
        let signature = module.global(id).as_function().unwrap().signature.clone();
        passes::join_accesses(module, &signature, body, &effects(module), &Spaces, |it| {
            it.bytes <= 16
        });
    }),
    ("sinking", |module, _, body| passes::sink_operands(module, body, |_| true)),
    ("dead-code", |module, _, body| passes::remove_dead_code(body, &effects(module))),
];

fn lanes<'a>(module: &'a Module, same: u128, memory: &[u8]) -> Vec<Lane<'a>> {
    let lane = |number| {
        let mut lane = Lane::new(module, module.find_global("kernel").unwrap(), &[number, same, 0]);
        lane.memory = memory.to_vec();
        lane
    };
    (0..4).map(lane).collect()
}

fn outcome(lane: &Lane<'_>) -> (Option<u128>, Vec<u8>) {
    (lane.trace.result, lane.memory[..STACK].to_vec())
}

#[test]
fn each_pass_keeps_what_a_kernel_writes() {
    let mut changes = [0; PASSES.len()];
    let seeds = std::env::var("SEEDS").map_or(200, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let mut rng = Rng::with_seed(seed);
        let (source, same) = (
            kernels::module(&mut rng, [Lanes::Alone, Lanes::Apart][seed as usize % 2]),
            rng.u128(..5),
        );
        let memory: Vec<_> = (0..STACK).map(|_| rng.u8(..)).collect();
        let mut module = crate::read(&source);
        let outcomes = |module: &Module| -> Vec<_> {
            let run = |mut lane: Lane<'_>| lane.run(100_000).then(|| outcome(&lane)).unwrap();
            lanes(module, same, &memory).into_iter().map(run).collect()
        };
        let (expected, mut before) = (outcomes(&module), module.to_string());
        let mut check = |module: &Module, pass: &str| {
            let after = module.to_string();
            let context = || format!("after {pass}, with seed {seed}:\n{before}\n{after}");
            module.verify().unwrap_or_else(|error| panic!("{error} {}", context()));
            assert!(after == before || outcomes(module) == expected, "{}", context());
            std::mem::replace(&mut before, after) != before
        };
        passes::inline_functions(&mut module, |_| false);
        check(&module, "inlining");
        for ((name, pass), count) in PASSES.iter().zip(&mut changes) {
            // A pass must not count on those before it.
            if rng.u8(..8) > 0 {
                for id in module.definitions() {
                    module.edit_body(id, |module, body| pass(module, id, body));
                }
                *count += u64::from(check(&module, name));
            }
        }
        let kernel = module.find_global("kernel").unwrap();
        module.edit_body(kernel, |module, body| {
            passes::simplify_flow(module, body);
            passes::lower_switches(module, body, TypeId::I32, false);
            passes::make_reducible(module, body);
        });
        check(&module, "irreducible");
        let constructs = structure(&mut module, kernel);
        let mut wave = lanes(&module, same, &memory);
        run_wave(&mut wave, &constructs);
        assert!(wave.iter().map(outcome).eq(expected), "as a wave, with seed {seed}");
    }
    assert!(changes.iter().all(|&count| count > seeds / 20), "{changes:?}");
}

fn check_pass(name: &str) {
    let pass = |name| PASSES.iter().find(|it| it.0 == name).unwrap().1;
    check_file(name, |module, id| {
        module.edit_body(id, |module, body| {
            [name, "dead-code"].into_iter().for_each(|it| pass(it)(module, id, body))
        });
    });
}

#[test]
fn constant_branches_go() {
    check_pass("simplify-flow");
}

#[test]
fn objects_that_do_not_escape_become_values() {
    check_pass("promotion");
}

#[test]
fn a_pointer_with_one_origin_gets_its_space() {
    check_pass("address-spaces");
}

#[test]
fn constants_leave_an_index_only_where_it_cannot_wrap() {
    check_pass("offsets");
}

#[test]
fn an_address_in_a_loop_becomes_a_pointer() {
    check_file("strides", |module, id| {
        module.edit_body(id, |module, body| {
            passes::reduce_strength(module, body, |_| true);
            passes::remove_dead_code(body, &effects(module));
        });
    });
}

/// A loop that stores at indices of eight bits, which often wrap. Each flag holds in all of its turns.
fn loop_of_stores(rng: &mut Rng) -> String {
    const TURNS: usize = 4;
    type Known = (String, [i8; TURNS]);
    let mut lines = String::new();
    let mut compute = |rng: &mut Rng, op: &str, left: &Known, right: &Known| -> Known {
        let exact = |a: i64, b: i64| match op {
            "sub" => a - b,
            "mul" => a * b,
            "shl" => a << b,
            "or" => a | b,
            _ => a + b,
        };
        let pairs = || left.1.into_iter().zip(right.1);
        let flags = [
            (
                "nuw ",
                op != "or"
                    && pairs().all(|(a, b)| exact((a as u8).into(), (b as u8).into()) >> 8 == 0),
            ),
            (
                "nsw ",
                op != "or" && pairs().all(|(a, b)| i8::try_from(exact(a.into(), b.into())).is_ok()),
            ),
            ("disjoint ", op == "or" && pairs().all(|(a, b)| a & b == 0)),
        ];
        let flags: String =
            flags.iter().filter(|it| it.1 && rng.u8(..8) > 0).map(|it| it.0).collect();
        let name = format!("%v{}", lines.len());
        lines += &format!("  {name} = {op} {flags}i8 {}, {}\n", left.0, right.0);
        (name, std::array::from_fn(|at| exact(left.1[at].into(), right.1[at].into()) as i8))
    };
    let constant = |value: i8| (value.to_string(), [value; TURNS]);
    let (start, step, fixed) = (rng.i8(-32..32) << rng.u8(..3), rng.i8(-3..9), rng.i8(-5..6));
    let counter = ("%i".to_owned(), std::array::from_fn(|at| start.wrapping_add(step * at as i8)));
    let invariant = ("%fixed".to_owned(), [fixed; TURNS]);
    let steps: Vec<_> = (0..rng.usize(..4))
        .map(|_| match rng.choice(["add", "sub", "mul", "shl", "or"]).unwrap() {
            "shl" => ("shl", constant(rng.i8(0..3))),
            op => (
                op,
                if rng.bool() { invariant.clone() } else { constant(rng.i8(..) >> rng.u8(..7)) },
            ),
        })
        .collect();
    let (extension, mut stores) = (rng.choice(["sext", "zext"]).unwrap(), String::new());
    for store in 0..4 {
        let op = rng.choice(["add", "or"]).unwrap();
        let first = compute(rng, op, &counter, &constant(store));
        let index =
            steps.iter().fold(first, |so_far, (op, other)| compute(rng, op, &so_far, other)).0;
        stores += &format!(
            "  %wide{store} = {extension} i8 {index} to i32\n  %at{store} = getelementptr i8, ptr addrspace(1) %middle, i32 %wide{store}\n  \
             %mark{store} = add i8 %turn, {}\n  store i8 %mark{store}, ptr addrspace(1) %at{store}\n",
            16 * store + 1
        );
    }
    let middle = if extension == "sext" { 128 } else { 0 };
    let by = if step == fixed { invariant } else { constant(step) };
    let next = compute(rng, "add", &counter, &by).0;
    format!(
        "define i32 @kernel(i32 %lane, i32 %same, ptr addrspace(1) %out) {{\nentry:\n  %fixed = freeze i8 {fixed}\n  \
         %middle = getelementptr i8, ptr addrspace(1) %out, i32 {middle}\n  br label %loop\nloop:\n  \
         %i = phi i8 [ {start}, %entry ], [ {next}, %loop ]\n  %turn = phi i8 [ 0, %entry ], [ %turns, %loop ]\n{lines}{stores}  \
         %turns = add i8 %turn, 1\n  %more = icmp ult i8 %turns, {TURNS}\n  br i1 %more, label %loop, label %end\nend:\n  ret i32 0\n}}\n"
    )
}

#[test]
fn addresses_stay_the_same_where_indices_wrap() {
    let written = |module: &Module| {
        let mut lane = lanes(module, 0, &[0; STACK]).remove(0);
        assert!(lane.run(1000));
        outcome(&lane)
    };
    let mut pointers = 0;
    for seed in 0..std::env::var("SEEDS").map_or(1500, |count| count.parse().unwrap()) {
        let source = loop_of_stores(&mut Rng::with_seed(seed));
        let mut module = crate::read(&source);
        let expected = written(&module);
        module.edit_body(module.find_global("kernel").unwrap(), |module, body| {
            passes::split_offsets(module, body, |_| true);
            passes::reduce_strength(module, body, |_| true);
        });
        module.verify().unwrap();
        assert!(written(&module) == expected, "with seed {seed}:\n{source}\n{module}");
        pointers += module.to_string().matches("phi ptr").count();
    }
    assert!(pointers > 0);
}

#[test]
fn a_value_is_computed_once() {
    check_pass("numbering");
}

#[test]
fn invariants_leave_a_loop() {
    check_pass("hoisting");
}

#[test]
fn neighbours_join_unless_something_is_between() {
    check_pass("joining");
}

#[test]
fn an_offset_goes_to_its_access() {
    check_pass("sinking");
}

#[test]
fn a_function_that_asks_for_it_is_inlined() {
    check_file("inlining", |module, id| {
        if module.find_global("caller") == Some(id) {
            passes::inline_functions(module, |_| false);
        }
    });
}

#[test]
fn a_masked_access_becomes_branches() {
    check_file("masked", |module, _| passes::expand_masked_accesses(module));
}

#[test]
fn queries_get_answers() {
    check_file("queries", |module, _| passes::answer_queries(module));
}

#[test]
fn variable_arguments_go_through_memory() {
    check_file("variadic", |module, _| passes::pass_variadic_in_memory(module, 4));
}

/// Writes a random `i32` of `%x` and `%id`. Gives its name, and its value for each pair of those.
fn bit_field(
    rng: &mut Rng,
    depth: u32,
    inputs: &[[u32; 2]],
    lines: &mut String,
) -> (String, Vec<u32>) {
    let constant = |bits: u32| ((bits as i32).to_string(), vec![bits; inputs.len()]);
    if depth == 0 {
        return match rng.usize(..3) {
            2 => constant(rng.u32(..8) << rng.u32(..32)),
            at => (["%x", "%id"][at].to_owned(), inputs.iter().map(|it| it[at]).collect()),
        };
    }
    let op = rng.choice(["and", "or", "xor", "add", "shl", "lshr"]).unwrap();
    let (depths, amount) = ([rng.u32(..depth), rng.u32(..depth)], rng.u32(..32));
    let left = bit_field(rng, depths[0], inputs, lines);
    let right =
        if op.contains("sh") { constant(amount) } else { bit_field(rng, depths[1], inputs, lines) };
    let apply = |(a, b): (u32, u32)| match op {
        "and" => a & b,
        "or" => a | b,
        "xor" => a ^ b,
        "add" => a.wrapping_add(b),
        "shl" => a << b,
        _ => a >> b,
    };
    let name = format!("%v{}", lines.len());
    *lines += &format!("  {name} = {op} i32 {}, {}\n", left.0, right.0);
    (name, left.1.into_iter().zip(right.1).map(apply).collect())
}

#[test]
fn marked_sums_carry_no_bit() {
    let mut marked = 0;
    for seed in 0..3000 {
        let mut rng = Rng::with_seed(seed);
        let (highest, mut lines) = (rng.u32(..1024) >> rng.u32(..10), String::new());
        let mut inputs = vec![[u32::MAX, highest]];
        inputs.resize_with(32, || [rng.u32(..), rng.u32(..=highest)]);
        let [left, right] = [3, 1].map(|depth| bit_field(&mut rng, depth, &inputs, &mut lines));
        let source = format!(
            "declare i32 @id()\ndefine i64 @f(i32 %x) {{\n  %id = call i32 @id()\n{lines}  %sum = add i32 {}, {}\n  \
             %wide = sext i32 %sum to i64\n  ret i64 %wide\n}}\n",
            left.0, right.0
        );
        let mut module = crate::read(&source);
        module.edit_body(module.find_global("f").unwrap(), |_, body| {
            passes::mark_sums_without_carry(body, |_, _| Some(highest.into()))
        });
        if module.to_string().contains("add nuw nsw") {
            marked += 1;
            assert!(
                left.1.iter().zip(right.1).all(|(a, b)| a & b == 0),
                "with {highest}:\n{source}"
            );
        }
    }
    assert!(marked > 100, "{marked}");
}
