//! Runs llc before and after the selector.

use super::{check_architecture, mir, read};
use crate::driver::{Clock, Step};
use crate::ir::{DataLayout, Module};
use crate::{Error, ErrorKind, LogEntry, Options};
use std::io::Write;
use std::process::{Command, Output, Stdio};

const LLC: &str = "llc-19";
const ASSEMBLER: &str = "llvm-mc-19";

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

/// What a compile writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileType {
    /// Assembly text.
    Asm,
    /// An ELF object file.
    Obj,
    /// An ELF file that a loader takes as it is. Only some native back ends write one.
    Loadable,
    /// A native back end's final code, as MIR for LLVM's tools to check.
    Mir,
}

/// Corrects llc's assembly, in which a byte above 127 is the character 256 later. It is then assembled if the file type is an object.
pub type Mender = fn(&str, FileType) -> Result<String, Error>;

/// How a target works round what llc does wrong.
pub trait LlcAdapter {
    /// Whether the target's own passes do all that llc would before selection. llc then only finishes the code.
    fn prepares_itself(&self) -> bool {
        false
    }

    /// More flags for the run that finishes the code.
    fn finishing_flags(&self, _options: &Options, _file_type: FileType) -> Vec<&'static str> {
        Vec::new()
    }

    /// The correction that llc's final code needs, if any.
    fn mender(&self, _options: &Options) -> Option<Mender> {
        None
    }
}

/// The two runs of llc around a selector.
#[non_exhaustive]
pub struct Llc<'a> {
    /// Where llc stops and starts.
    pub cuts: Cuts,
    /// The target's workarounds.
    pub adapter: &'a dyn LlcAdapter,
    /// The CPU and its features, and where llc's messages go.
    pub options: &'a Options,
}

impl<'a> Llc<'a> {
    /// The pipeline for a target.
    pub fn new(cuts: Cuts, adapter: &'a dyn LlcAdapter, options: &'a Options) -> Self {
        Self { cuts, adapter, options }
    }

    /// Has llc prepare the IR of the file `name` if the target does not, runs `select` on that, and has llc finish its MIR.
    ///
    /// # Errors
    /// The first of any of the three steps.
    pub fn compile(
        &self,
        name: &str,
        source: &str,
        select: impl FnOnce(&str, &Options) -> Result<String, Error>,
        file_type: FileType,
    ) -> Result<Vec<u8>, Error> {
        let options =
            Options { skip_first_verification: true, makes_object: true, ..self.options.clone() };
        if self.adapter.prepares_itself() {
            let selected = select(source, &options).map_err(|error| error.in_file(name))?;
            return self.finish(name, &selected, file_type);
        }
        let (prepared, prepared_name) = (self.prepare(name, source)?, format!("{name} (prepared)"));
        let selected = select(&prepared, &options);
        self.options.log.iter().for_each(|log| log.locate(Some(&prepared_name), &prepared));
        let note = format!("the line is from the IR that `{LLC} {}` prints", self.cuts.stop);
        self.finish(
            name,
            &selected.map_err(|error| error.in_file(prepared_name).with_note(note))?,
            file_type,
        )
    }

    /// The IR as it is where the selector starts.
    ///
    /// # Errors
    /// If the IR is not valid or not for this target, or if llc fails.
    pub fn prepare(&self, name: &str, source: &str) -> Result<String, Error> {
        let mut clock = Clock::start(self.options);
        let checked = self.check(source);
        self.options.log.iter().for_each(|log| log.locate(Some(name), source));
        let module = checked.map_err(|error| error.quoting(source).in_file(name))?;
        clock.lap(Step::Read);
        let (prepared, messages) =
            self.llc(&[self.cuts.stop], &module.to_string(), &format!("prepare {name}"))?;
        self.pass_on(messages);
        clock.lap(Step::LlcBefore);
        Ok(mir::embedded_module(&String::from_utf8_lossy(&prepared)))
    }

    fn check(&self, source: &str) -> Result<Module, Error> {
        let mut module = read(source, DataLayout::default())?;
        module.verify()?;
        self.options.apply_triple(&mut module);
        let triple = module.triple.get_or_insert_with(|| self.cuts.default_triple.to_owned());
        check_architecture(triple, self.cuts.default_triple).map_err(|why| {
            Error::of(ErrorKind::Unsupported, why.to_string()).at(&module, module.triple_location)
        })?;
        Ok(module)
    }

    /// Turns the MIR that was selected from the file `name` into final code.
    ///
    /// # Errors
    /// If llc or the assembler fails.
    pub fn finish(&self, name: &str, mir: &str, file_type: FileType) -> Result<Vec<u8>, Error> {
        if matches!(file_type, FileType::Loadable | FileType::Mir) {
            let error = Error::of(ErrorKind::Options, "llc writes only assembly and object files");
            return Err(error.with_note("`--backend native` may write this kind of file"));
        }
        let (mut clock, mender) = (Clock::start(self.options), self.adapter.mender(self.options));
        let mut flags = self.adapter.finishing_flags(self.options, file_type);
        flags.extend(["-x=mir", self.cuts.start]);
        flags.extend((file_type == FileType::Obj && mender.is_none()).then_some("-filetype=obj"));
        let purpose = format!("finish {name}");
        let (mut code, messages) = self.llc(&flags, mir, &purpose)?;
        self.pass_on(messages);
        if let Some(mend) = mender {
            let assembly =
                from_text(&mend(&as_text(&code), file_type).map_err(|it| it.in_file(name))?);
            code = match file_type {
                FileType::Asm | FileType::Loadable | FileType::Mir => assembly,
                FileType::Obj => {
                    let triple =
                        mir.lines().find_map(|line| line.strip_prefix("  target triple = "));
                    let triple = format!(
                        "-triple={}",
                        triple.unwrap_or(self.cuts.default_triple).trim_matches('"')
                    );
                    let (object, messages) =
                        self.run(ASSEMBLER, &[&triple, "-filetype=obj"], &assembly, &purpose)?;
                    self.pass_on(messages);
                    object
                }
            };
        }
        clock.lap(Step::LlcAfter);
        Ok(code)
    }

    /// Shows the user what a program has said.
    fn pass_on(&self, messages: String) {
        let entry = (!messages.is_empty()).then_some(LogEntry::Text(messages));
        self.options.log.iter().zip(entry).for_each(|(log, entry)| log.add(usize::MAX, entry));
    }

    fn llc(&self, flags: &[&str], input: &str, purpose: &str) -> Result<(Vec<u8>, String), Error> {
        // What llc learns about the registers that a callee clobbers does not survive in MIR.
        self.run(LLC, &[flags, &["-enable-ipra=0"]].concat(), input.as_bytes(), purpose)
    }

    /// Gives a program's output and its messages.
    fn run(
        &self,
        program: &str,
        flags: &[&str],
        input: &[u8],
        purpose: &str,
    ) -> Result<(Vec<u8>, String), Error> {
        let mut command = Command::new(program);
        command.args([
            format!("-mcpu={}", self.options.cpu),
            format!("-mattr={}", self.options.features),
        ]);
        let output = communicate(command.args(["-o", "-"]).args(flags), input).map_err(|error| match error.kind() {
            std::io::ErrorKind::NotFound => {
                Error::of(ErrorKind::Tool, format!("`compile` needs {program}, which is not on the PATH"))
                    .with_note("on Debian and Ubuntu, `sudo apt-get install llvm-19` installs it; `select` works without it")
            }
            _ => Error::of(ErrorKind::Tool, format!("cannot run {program}: {error}")),
        })?;
        let messages = String::from_utf8_lossy(&output.stderr);
        if output.status.success() {
            return Ok((output.stdout, messages.into_owned()));
        }
        // A crash dump follows this line. It asks for a report to LLVM, and tells the user nothing.
        let cause =
            messages.split("PLEASE submit a bug report").next().unwrap_or_default().trim_end();
        let ending =
            output.status.code().is_none().then(|| format!("it ended with {}", output.status));
        let notes =
            Some(cause.to_owned()).filter(|cause| !cause.is_empty()).into_iter().chain(ending);
        Err(notes.fold(
            Error::of(ErrorKind::Tool, format!("{program} could not {purpose}")),
            Error::with_note,
        ))
    }
}

/// Inline assembly may have any bytes. Each becomes a character of its own, outside what a mender looks for.
fn as_text(bytes: &[u8]) -> String {
    let character = |&byte: &u8| {
        if byte.is_ascii() { Some(byte.into()) } else { char::from_u32(0x100 + u32::from(byte)) }
    };
    bytes.iter().filter_map(character).collect()
}

fn from_text(text: &str) -> Vec<u8> {
    text.chars().map(|character| character as u8).collect()
}

fn communicate(command: &mut Command, input: &[u8]) -> std::io::Result<Output> {
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let stdin = child.stdin.take();
    std::thread::scope(|scope| {
        // If the program stops reading, its exit status says why.
        scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
        child.wait_with_output()
    })
}
