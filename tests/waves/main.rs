//! Runs the native code of random kernels on a simulated wave, and holds each lane to the IR interpreter.
//!
//! This checks allocation, masks and waits. It takes its arithmetic from the meanings, so it is no evidence for those.
//! `SEEDS=1000` runs more kernels.

mod arithmetic;
mod code;
#[expect(dead_code, reason = "the tests of the IR's passes use the rest")]
#[path = "../../isel-codegen/tests/suite/interpreter.rs"]
mod interpreter;
#[expect(dead_code, reason = "the tests of the IR's passes use the rest")]
#[path = "../../isel-codegen/tests/suite/kernels.rs"]
mod kernels;
mod memory;
mod registers;
mod wave;

use amdgpu_target::{FileType, Options, Session};
use arithmetic::Arithmetic;
use code::{Code, Descriptor, Generation, Operand};
use fastrand::Rng;
use interpreter::{Lane, SHARED, STACK};
use isel_codegen::ir::DataLayout;
use isel_dsl::source::Input;
use isel_verify::trial::Trial;
use kernels::{LANE_BYTES, Lanes};
use memory::{DEVICE_BASE, Memory};
use registers::Registers;
use std::panic::{AssertUnwindSafe, catch_unwind};
use wave::Wave;

const LANES: usize = SHARED / LANE_BYTES;
const MACHINES: [(&str, &str, Generation); 5] = [
    ("gfx1100", "", Generation::Gfx11),
    ("gfx1100", "+wavefrontsize64", Generation::Gfx11),
    ("gfx1201", "", Generation::Gfx12),
    ("gfx1201", "+wavefrontsize64", Generation::Gfx12),
    ("gfx942", "", Generation::Gfx9),
];

/// The device's memory and the LDS, then each lane's result.
type Outcome = (Vec<u8>, Vec<u32>);

fn few_registers(vgprs: u32, generation: Generation) -> String {
    // gfx942 adds as many for its accumulation registers.
    let vgprs = if generation == Generation::Gfx9 { vgprs / 2 } else { vgprs };
    format!(r#""amdgpu-num-vgpr"="{vgprs}" "amdgpu-num-sgpr"="24""#)
}

fn with_entry(source: &str, attributes: &str, is_inlined: bool) -> String {
    let source = source.replace("define ", "define internal ");
    let source =
        if is_inlined { source.replace("%device) ", "%device) alwaysinline") } else { source };
    format!(
        "{source}
define amdgpu_kernel void @main(ptr addrspace(1) %all, i32 %same) {attributes} {{
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr [{LANE_BYTES} x i8], ptr addrspace(1) %all, i32 %lane
  %result = call i32 @kernel(i32 %lane, i32 %same, ptr addrspace(1) %own)
  %place = getelementptr [{SHARED} x i8], ptr addrspace(1) %all, i32 1, i32 16
  %word = getelementptr i32, ptr addrspace(1) %place, i32 %lane
  store i32 %result, ptr addrspace(1) %word
  ret void
}}"
    )
}

/// A kernel with more uniform values alive than the lanes of its few VGPRs can hold. They change places in a loop.
/// Then some lanes read them, then none do, and then all.
fn many_uniform_values() -> String {
    let mut text =
        "define i32 @kernel(i32 %lane, i32 %same, ptr addrspace(1) %device)  {\nentry:\n%u0 = add i32 %same, 3\n".to_owned();
    const COUNT: usize = 160;
    for (last, next) in (0..COUNT).zip(1..) {
        text += &format!("%m{next} = mul i32 %u{last}, 77\n%u{next} = xor i32 %m{next}, {next}\n");
    }
    text += "br label %loop\nloop:\n%turn = phi i32 [0, %entry], [%turns, %loop]\n";
    for own in 1..=COUNT {
        text += &format!("%p{own} = phi i32 [%u{own}, %entry], [%p{}, %loop]\n", own % COUNT + 1);
    }
    text += "%turns = add i32 %turn, 1\n%again = icmp ule i32 %turn, %same\n";
    text += "br i1 %again, label %loop, label %after\nafter:\n";
    for (sum, condition) in [("a", "%lane, 1"), ("b", "%same, 9"), ("c", "%turns, 0")] {
        text += &format!(
            "%if.{sum} = icmp ugt i32 {condition}
             br i1 %if.{sum}, label %{sum}, label %after.{sum}
             {sum}:\n%{sum}{COUNT} = load i32, ptr addrspace(1) %device\n"
        );
        // Each sum starts with the value that the one before ends with.
        for next in (0..COUNT).rev() {
            let value = if sum == "b" { COUNT - next } else { next + 1 };
            let operation = ["sub", "xor"][next % 2];
            text += &format!("%{sum}{next} = {operation} i32 %p{value}, %{sum}{}\n", next + 1);
        }
        text += &format!(
            "store i32 %{sum}0, ptr addrspace(1) %device\nbr label %after.{sum}\nafter.{sum}:\n"
        );
    }
    text += "ret i32 %turns\n}";
    text + "\ndeclare i32 @llvm.amdgcn.workitem.id.x()\n"
}

fn interpret(source: &str, same: u32, memory: &[u8]) -> Outcome {
    let module = isel_codegen::llvm::read(source, DataLayout::new("p:32:32")).unwrap();
    let (mut memory, mut results) = (memory.to_vec(), Vec::new());
    for number in 0..LANES {
        let arguments = [number as u128, same.into(), (number * LANE_BYTES) as u128];
        let mut lane = Lane::new(&module, module.find_global("kernel").unwrap(), &arguments);
        lane.memory = memory;
        assert!(lane.run(100_000));
        results.push(lane.trace.result.unwrap() as u32);
        memory = lane.memory[..STACK].to_vec();
    }
    (memory, results)
}

/// The device's memory has the lanes' parts, the kernel's arguments, and the results.
fn simulate(
    arithmetic: &mut Arithmetic<'_>,
    [mir, assembly]: &[String; 2],
    generation: Generation,
    same: u32,
    first: &[u8],
    mut rng: Rng,
) -> Outcome {
    let (code, descriptor) = (&Code::read(mir), Descriptor(assembly));
    let mut registers = Registers::new(&descriptor, rng.fork());
    let mut noise = |count: usize| (0..count).map(|_| rng.u8(..)).collect::<Vec<_>>();
    let memory = Memory {
        device: [
            &first[..SHARED],
            &DEVICE_BASE.to_le_bytes(),
            &same.to_le_bytes(),
            &noise(4 + 4 * LANES),
        ]
        .concat(),
        shared: first[SHARED..][..descriptor.get("group_segment_fixed_size")].into(),
        private: (0..64).map(|_| noise(descriptor.get("private_segment_fixed_size"))).collect(),
    };
    assert_eq!(descriptor.get("user_sgpr_kernarg_segment_ptr"), 1);
    let before =
        2 * (descriptor.get("user_sgpr_dispatch_ptr") + descriptor.get("user_sgpr_queue_ptr"));
    let arguments = Operand::register(&format!("sgpr{before}_sgpr{}", before + 1));
    registers.write(&arguments, 0, u128::from(DEVICE_BASE) + SHARED as u128);
    // The lanes are spread over the wave, so that each part of a mask matters.
    let places: Vec<_> =
        (0..LANES).map(|number| number * (registers.lanes - 1) / (LANES - 1)).collect();
    (0..).zip(&places).for_each(|(number, &lane)| *registers.dword("vgpr0", lane) = number);
    registers.write(&registers.mask("exec"), 0, places.iter().map(|lane| 1 << lane).sum());
    let mut wave =
        Wave { code, arithmetic, registers, memory, generation, position: code.labels["main"] };
    let ran = catch_unwind(AssertUnwindSafe(|| wave.run()));
    assert!(ran.is_ok(), "in `{}`", code.instructions[wave.position].text);
    let Memory { device, shared, .. } = wave.memory;
    let results = device[SHARED + 16..].as_chunks().0.iter().map(|&it| u32::from_le_bytes(it));
    ([&device[..SHARED], &shared, &first[SHARED + shared.len()..]].concat(), results.collect())
}

fn run_kernels(trial: &Trial<'_>) {
    let session = |(cpu, features, _): (&str, &str, _)| {
        let mut options = Options::new(cpu);
        options.features = features.into();
        Session::new(&options).unwrap()
    };
    let (mut sessions, mut arithmetic) = (MACHINES.map(session), Arithmetic::new(trial));
    let (mut spills, mut calls, mut failed) = (0, 0, Vec::new());
    for seed in 0..std::env::var("SEEDS").map_or(100, |count| count.parse().unwrap()) {
        let mut rng = Rng::with_seed(seed);
        let (source, same) = (kernels::module(&mut rng, Lanes::Apart), rng.u32(..5));
        let has_many_values = [5, 8, 9].contains(&seed);
        let source = if has_many_values { many_uniform_values() } else { source };
        let memory: Vec<_> = (0..STACK).map(|_| rng.u8(..)).collect();
        let (round, machine) = (seed as usize / MACHINES.len(), seed as usize % MACHINES.len());
        let (has_few, session, generation) =
            (round % 2 == 1, &mut sessions[machine], MACHINES[machine].2);
        // A call needs more registers than that.
        let whole = match has_few {
            _ if has_many_values => with_entry(&source, &few_registers(4, generation), true),
            true => with_entry(
                &source.replace("%given)  {", "%given) alwaysinline {"),
                &few_registers(12, generation),
                true,
            ),
            false => with_entry(&source, "", rng.bool()),
        };
        let check = || {
            let compile =
                |emit| session.compile(&*whole, emit).unwrap_or_else(|error| panic!("{error}"));
            let texts = [FileType::Mir, FileType::Asm]
                .map(compile)
                .map(|it| String::from_utf8(it.bytes).unwrap());
            calls += usize::from(texts[0].contains("SI_CALL"));
            spills += usize::from(
                has_few
                    && texts[0]
                        .lines()
                        .any(|it| it.contains("SCRATCH_STORE") && !it.contains("%ir.")),
            );
            assert!(!has_many_values || texts[1].contains("s_mov_b32 exec_lo, -1"));
            let found = simulate(&mut arithmetic, &texts, generation, same, &memory, rng.fork());
            assert!(found == interpret(&source, same, &memory), "memory or a result differs");
            // The simulator must notice what it is there for. Each kernel loads its arguments.
            if round == 0 {
                let hasty = texts.map(|it| it.replace("S_WAIT", "S_NOP "));
                let run =
                    || simulate(&mut arithmetic, &hasty, generation, same, &memory, rng.fork());
                assert!(
                    catch_unwind(AssertUnwindSafe(run)).ok() != Some(found),
                    "no wait is needed"
                );
            }
        };
        if catch_unwind(AssertUnwindSafe(check)).is_err() {
            let path = format!("{}/wave-{seed}.ll", env!("CARGO_TARGET_TMPDIR"));
            std::fs::write(&path, whole).unwrap();
            eprintln!("that was {path}, on machine {machine}");
            failed.push(seed);
        }
    }
    assert!(
        failed.is_empty() && calls > 5 && spills > 5,
        "{failed:?} fail; {calls} call; {spills} spill"
    );
}

#[test]
fn each_lane_gives_what_the_interpreter_does() {
    let patterns =
        Input::Path(concat!(env!("CARGO_MANIFEST_DIR"), "/../patterns/amdgpu.td").into());
    let output = Trial::run(&patterns, &Default::default(), |trial| run_kernels(&trial));
    assert!(output.value.is_some(), "{}", output.diagnostics.render(&output.sources, false));
}
