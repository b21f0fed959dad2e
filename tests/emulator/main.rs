//! Holds the meanings of gfx1100's integer instructions to an outside emulator.
//!
//! `cargo run --release --example check-meanings -- LIBRARY` takes a shared library with the `run_asm`
//! entry point of github.com/Qazalin/remu, and needs llc-19 and llvm-mc-19.

mod kernel;

use std::error::Error;
use std::ffi::OsString;
use std::io::{Read, Seek, Write};
use std::path::Path;
use std::process::{Command, ExitCode};

use fastrand::Rng;
use isel_dsl::model::{InstructionFlags, InstructionId};
use isel_dsl::source::{Input, Options};
use isel_verify::trial::Trial;
use kernel::{INPUT_WORDS, Kernel, OUTPUT_WORDS};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const SAMPLES: usize = 500;
/// As the first argument, it has the program run one kernel. The emulator aborts on some.
const CHILD: &str = "--run";

/// What a command that must succeed prints.
fn run(command: &mut Command, input: &[u8]) -> Result<Vec<u8>> {
    let mut file = tempfile::tempfile()?;
    file.write_all(input)?;
    file.rewind()?;
    let output = command.stdin(file).output().map_err(|why| format!("{command:?}: {why}"))?;
    if output.status.success() {
        Ok(output.stdout)
    } else {
        Err(format!("{command:?} failed").into())
    }
}

fn bytes(words: &[u32]) -> impl Iterator<Item = u8> {
    words.iter().flat_map(|word| word.to_le_bytes())
}

fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

/// Reads all inputs and then the code, and prints all outputs.
fn child(library: &OsString) -> Result<()> {
    type RunAsm =
        unsafe extern "C" fn(*const u32, u32, u32, u32, u32, u32, u32, u32, *const u32) -> i32;
    let mut request = Vec::new();
    std::io::stdin().read_to_end(&mut request)?;
    let request = words(&request);
    let (inputs, code) = request.split_at(SAMPLES * INPUT_WORDS);
    // SAFETY: the user vouches for the library, and this is the signature of its entry point.
    let library = unsafe { libloading::Library::new(library)? };
    let run_asm = unsafe { library.get::<RunAsm>(b"run_asm")? };
    let mut outputs = Vec::new();
    for input in inputs.chunks(INPUT_WORDS) {
        let mut memory = [input, &[0; OUTPUT_WORDS]].concat();
        let size = 4 * code.len() as u32;
        // SAFETY: the kernel reads and writes only `memory`.
        if unsafe { run_asm(code.as_ptr(), size, 1, 1, 1, 1, 1, 1, memory.as_mut_ptr()) } != 0 {
            return Err("the emulator lacks an instruction".into());
        }
        outputs.extend(bytes(&memory[INPUT_WORDS..]));
    }
    Ok(std::io::stdout().write_all(&outputs)?)
}

enum Verdict {
    Agrees,
    Differs(String),
    NotEmulated,
}

/// `None` if gfx1100 has no such instruction.
fn check(trial: &Trial<'_>, id: InstructionId, clamp: bool, library: &OsString) -> Option<Verdict> {
    let kernel = Kernel::new(trial, id, clamp)?;
    let rng = &mut Rng::with_seed(1);
    let samples: Vec<_> = (0..SAMPLES).map(|_| kernel.sample(rng)).collect();
    let inputs = samples.iter().flat_map(|sample| bytes(&sample.words));
    let request: Vec<_> = inputs.chain(kernel.code.iter().copied()).collect();
    let mut emulator = Command::new(std::env::current_exe().ok()?);
    let Ok(outputs) = run(emulator.arg(CHILD).arg(library), &request) else {
        return Some(Verdict::NotEmulated);
    };
    let mut is_stated = false;
    for (sample, output) in samples.iter().zip(words(&outputs).chunks(OUTPUT_WORDS)) {
        let scc = [("SCC", 1, sample.scc.into())];
        let meant = trial.instruction(id, &sample.operands, &scc, &kernel.result_widths)?;
        for (index, (meant, found)) in meant.iter().zip(kernel.results(output)).enumerate() {
            is_stated |= meant.fixed != 0;
            if (meant.bits ^ found) & meant.fixed != 0 {
                let (operands, meant) = (&sample.operands, meant.bits);
                let text = format!("result {index} of {operands:x?} is {found:x}, not {meant:x}");
                return Some(Verdict::Differs(text));
            }
        }
    }
    is_stated.then_some(Verdict::Agrees)
}

/// How many instructions differ.
fn check_all(trial: &Trial<'_>, library: &OsString) -> usize {
    let (mut agree, mut differ, mut not_emulated) = (0, 0, Vec::new());
    for (id, instruction) in trial.analysis().model.instructions.iter_enumerated() {
        let name = &instruction.name;
        let is_integer = !["_F16", "_F32", "_F64"].iter().any(|format| name.contains(format))
            && !instruction.flags.intersects(InstructionFlags::EFFECTS);
        let Some(plain) = (is_integer && trial.has_meaning(name))
            .then(|| check(trial, id, false, library))
            .flatten()
        else {
            continue;
        };
        match (plain, check(trial, id, true, library)) {
            (Verdict::NotEmulated, _) => not_emulated.push(&**name),
            (Verdict::Differs(how), _) | (_, Some(Verdict::Differs(how))) => {
                println!("{name}: {how}");
                differ += 1;
            }
            _ => agree += 1,
        }
    }
    println!("not emulated: {}", not_emulated.join(" "));
    println!("{agree} agree, {differ} differ, {} are not emulated", not_emulated.len());
    differ
}

fn main() -> Result<ExitCode> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let library = match &arguments[..] {
        [mode, library] if mode == CHILD => return child(library).map(|()| ExitCode::SUCCESS),
        [library] => &std::fs::canonicalize(library)?.into_os_string(),
        _ => return Err("usage: check-meanings LIBRARY".into()),
    };
    let patterns = Input::Path(Path::new(env!("CARGO_MANIFEST_DIR")).join("../patterns/amdgpu.td"));
    let output = Trial::run(&patterns, &Options::default(), |trial| check_all(&trial, library));
    let differ = output.value.ok_or_else(|| output.diagnostics.render(&output.sources, false))?;
    Ok(ExitCode::from(u8::from(differ > 0)))
}
