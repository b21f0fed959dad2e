//! Runs llc before and after the selector.

use super::{Emit, Tool};
use crate::driver::{Clock, Step};
use crate::ir::{self, DataLayout};
use crate::{Error, Options, mir};
use std::io::{ErrorKind, Write};
use std::process::{Command, Stdio};

const LLC: &str = "llc-19";

/// The part of llc's pipeline that a selector takes the place of.
#[derive(Clone, Copy, Debug)]
pub struct Cuts {
    /// The flag that stops llc with the IR prepared, such as `-stop-before=riscv-isel`.
    pub stop: &'static str,
    /// The flag that starts llc on selected code.
    pub start: &'static str,
    /// The triple for a module that states none.
    pub default_triple: &'static str,
}

pub(super) fn compile(
    tool: &impl Tool,
    name: &str,
    source: &str,
    mut options: Options,
    emit: Emit,
) -> Result<Vec<u8>, Error> {
    options.skip_first_verification = true;
    let cuts = tool.cuts(&options)?;
    let prepared = prepare(cuts, name, source, &options)?;
    let selected = tool.select(&prepared, &options).map_err(|error| {
        error
            .in_file(name.to_owned() + " (prepared)")
            .with_note(format!("the line is from the IR that `{LLC} {}` prints", cuts.stop))
    })?;
    let file_type = match emit {
        Emit::Asm => "-filetype=asm",
        Emit::Obj => "-filetype=obj",
    };
    let mut clock = Clock::start(&options);
    let flags = ["-x=mir", cuts.start, file_type];
    run(&options, &flags, &selected, &format!("finish {name}")).inspect(|_| clock.lap(Step::Finish))
}

/// The IR as it is where the selector starts.
pub(super) fn prepare(
    cuts: Cuts,
    name: &str,
    source: &str,
    options: &Options,
) -> Result<String, Error> {
    let mut clock = Clock::start(options);
    let source = source.strip_prefix('\u{feff}').unwrap_or(source);
    let module = ir::read(source, DataLayout::default())
        .map_err(|error| error.quoting(source).in_file(name))?;
    clock.lap(Step::Read);
    let triple = format!("-mtriple={}", module.triple.unwrap_or(cuts.default_triple));
    let prepared = run(options, &[&triple, cuts.stop], source, &format!("prepare {name}"))?;
    clock.lap(Step::Prepare);
    Ok(mir::embedded_module(&String::from_utf8_lossy(&prepared)))
}

fn run(options: &Options, flags: &[&str], input: &str, purpose: &str) -> Result<Vec<u8>, Error> {
    let failed = |error: std::io::Error| {
        match error.kind() {
        ErrorKind::NotFound => Error::new(format!("`compile` needs {LLC}, which is not on the PATH"))
            .with_note("on Debian and Ubuntu, `sudo apt-get install llvm-19` installs it; `select` works without it"),
        _ => Error::new(format!("cannot run {LLC}: {error}")),
    }
    };
    let mut child = Command::new(LLC)
        .args([format!("-mcpu={}", options.cpu), format!("-mattr={}", options.features)])
        // What llc learns about the registers that a callee clobbers does not survive in MIR.
        .args(["-enable-ipra=0", "-o", "-"])
        .args(flags)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(failed)?;
    let stdin = child.stdin.take();
    let output = std::thread::scope(|scope| {
        // If llc stops reading, its exit status says why.
        scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
        child.wait_with_output()
    });
    let output = output.map_err(failed)?;
    let messages = String::from_utf8_lossy(&output.stderr);
    if !output.status.success() {
        return Err(Error::new(format!("{LLC} could not {purpose}")).with_note(messages.trim_end()));
    }
    super::report::print_to_stderr(messages);
    Ok(output.stdout)
}
