//! Compiles a module all the way, for a target whose pattern file has a `Machine`.
//!
//! [`compile`] goes from IR text to a file's bytes. [`Session::compile`] gives an [`Object`], which can also
//! become an [`Image`] for a JIT. What follows selection is in the crate `isel-machine`.

pub(crate) mod convention;
mod data;
mod library;
mod prepare;
pub(crate) mod stack;
mod symbols;

pub use crate::driver::NewTarget;
pub use isel_machine::{Backend, Image, Object, Pass, passes};
pub(crate) use library::Library;
pub use prepare::{preparation, refuse_unsupported};
pub use symbols::{linker_name, symbol_operand};

use crate::build::location_of;
use crate::driver::{Clock, Step, for_each_function};
use crate::ir::{GlobalId, Module};
use crate::llvm::{FileType, final_mir, read};
use crate::{Error, ErrorKind, Options, Prepared, Session, Target};
use isel_machine::{Code, InstructionSet};
use isel_runtime::Facts;

/// A module whose functions have their code, on its way to a file.
#[non_exhaustive]
pub struct Finished<'a> {
    /// The module, as it was prepared.
    pub module: &'a Module,
    /// Its code and its data.
    pub object: &'a mut Object,
    /// Each function with code, in the module's order, and what the last pass has left of its facts.
    pub functions: &'a [(GlobalId, Facts)],
    /// The target's instructions.
    pub instructions: &'a InstructionSet<'static>,
}

/// Turns LLVM IR text into a file of native code. Each thread calls `new_target` once.
///
/// # Errors
/// The first mistake in the IR, or else all the functions that cannot be compiled.
pub fn compile<T: Target>(
    source: &str,
    new_target: impl Fn() -> Result<T, Error> + Sync,
    options: &Options,
    emit: FileType,
) -> Result<Vec<u8>, Error> {
    let mut session = Session::new(new_target()?, options);
    let bytes = session.write_source(Some(&new_target), source, emit);
    if options.is_last_job {
        std::mem::forget(session);
    }
    bytes
}

impl From<isel_machine::Error> for Error {
    fn from(error: isel_machine::Error) -> Self {
        Self::of(ErrorKind::Unsupported, error.to_string())
    }
}

fn no_machine() -> Error {
    Error::of(ErrorKind::NoBackend, "the target's pattern file has no `Machine`")
}

impl<T: Target> Session<T> {
    /// Compiles a module's functions and data. The object can become an ELF file or an image.
    ///
    /// # Errors
    /// Those of [`Self::prepare`], or of all the functions that cannot be compiled.
    pub fn compile(&mut self, module: Module) -> Result<Object, Error> {
        let module = self.prepare(module)?;
        Ok(self.object(None, &module, false)?.0)
    }

    /// Like [`Self::compile`], and the object can also become assembly.
    ///
    /// # Errors
    /// The same, and an instruction with no `AsmString`.
    pub fn compile_with_text(&mut self, module: Module) -> Result<Object, Error> {
        let module = self.prepare(module)?;
        Ok(self.object(None, &module, true)?.0)
    }

    /// Reads IR text, and [writes](Self::write) its file. Messages quote the text.
    ///
    /// # Errors
    /// The first mistake in the IR, or else all the functions that cannot be compiled.
    pub fn write_source(
        &mut self,
        new_target: Option<NewTarget<'_, T>>,
        source: &str,
        emit: FileType,
    ) -> Result<Vec<u8>, Error> {
        let mut clock = Clock::start(&self.options);
        let module = read(source, self.data_layout())?;
        clock.lap(Step::Read);
        let bytes = self.write(new_target, module, emit);
        self.options.log.iter().for_each(|log| log.locate(None, source));
        bytes.map_err(|error| error.quoting(source))
    }

    /// Compiles a module to the bytes of a file. With `new_target`, [more threads](Options::jobs) can help.
    ///
    /// # Errors
    /// Those of [`Self::compile`], and a kind of file that the target does not have.
    pub fn write(
        &mut self,
        new_target: Option<NewTarget<'_, T>>,
        module: Module,
        emit: FileType,
    ) -> Result<Vec<u8>, Error> {
        if emit == FileType::Mir {
            return final_mir(self, new_target, module).map(String::into_bytes);
        }
        let module = self.prepare(module)?;
        let (mut object, functions) = self.object(new_target, &module, emit == FileType::Asm)?;
        let mut clock = Clock::start(&self.options);
        let instructions = &loaded(&mut self.backend, &self.target)?.instructions;
        let finished =
            Finished { module: &module, object: &mut object, functions: &functions, instructions };
        let bytes = self.target.write_object(finished, emit);
        clock.lap(Step::WriteObject);
        if self.options.is_last_job {
            std::mem::forget((module, object, functions));
        }
        bytes
    }

    /// The bytes of an image, ready to run at the address `base`. `external` gives the address of each symbol
    /// that it does not define.
    ///
    /// # Errors
    /// If a symbol has no address, or one that its instruction cannot reach.
    pub fn link(
        &mut self,
        image: &Image,
        base: u64,
        external: impl Fn(&str) -> Option<u64>,
    ) -> Result<Vec<u8>, Error> {
        let backend = loaded(&mut self.backend, &self.target)?;
        Ok(image.link(&backend.instructions, &self.target, base, external)?)
    }

    fn object(
        &mut self,
        new_target: Option<NewTarget<'_, T>>,
        module: &Prepared,
        as_text: bool,
    ) -> Result<(Object, Vec<(GlobalId, Facts)>), Error> {
        let passes = self.target.machine_passes();
        let finish = |share: &mut Vec<_>, position, id, session: &mut Self| {
            let code = session.finish(&passes, module, id, position, as_text)?;
            share.push((position, id, code, std::mem::take(&mut session.machine.facts)));
            Ok(())
        };
        let shares = for_each_function(self, new_target, module, Vec::new(), finish)?;
        let mut clock = Clock::start(&self.options);
        let mut all: Vec<_> = shares.into_iter().flatten().collect();
        all.sort_unstable_by_key(|it| it.0);
        let (mut codes, mut functions) = (vec![None; module.global_count()], Vec::new());
        for (_, id, code, facts) in all {
            codes[id.index()] = Some(code);
            functions.push((id, facts));
        }
        let machine = &loaded(&mut self.backend, &self.target)?.machine;
        let object = symbols::object(module, machine, codes, &self.target);
        clock.lap(Step::WriteObject);
        Ok((object?, functions))
    }

    /// Takes the function that has just been selected to its bytes.
    pub(crate) fn finish(
        &mut self,
        passes: &[Pass<T>],
        module: &Module,
        id: GlobalId,
        position: usize,
        as_text: bool,
    ) -> Result<Code, Error> {
        let Self { target, options, machine: function, backend, .. } = self;
        let (backend, global, mut clock) =
            (loaded(backend, target)?, module.global(id), Clock::start(options));
        let refused = |target: &T, why: isel_machine::Error| {
            let message =
                format!("cannot compile `@{}` for {}: {}", global.name, target.cpu(), why.cause);
            let error = Error::of(ErrorKind::Unsupported, message)
                .at(module, location_of(global, why.place));
            why.instruction
                .into_iter()
                .fold(error, |error, it| error.with_note(format!("the instruction is `{it}`")))
        };
        for (&symbol, name) in function.symbols.range_mut(..module.global_count() as u32) {
            *name = linker_name(module, GlobalId::from_raw(symbol));
        }
        for pass in passes {
            (pass.run)(target, backend, function).map_err(|why| refused(target, why))?;
            function.pack();
            clock.lap(if pass.name == "allocate" { Step::Allocate } else { Step::Finish });
            options.print_after(pass.name, id.index() + 1, || {
                format!(": @{}\n{function}", global.name)
            });
        }
        let code = backend
            .assemble(target, function, position, as_text)
            .map_err(|why| refused(target, why));
        clock.lap(Step::Encode);
        code
    }
}

fn loaded<'a>(
    backend: &'a mut Option<Backend<'static>>,
    target: &impl Target,
) -> Result<&'a mut Backend<'static>, Error> {
    match backend {
        Some(backend) => Ok(backend),
        None => Ok(backend.insert(Backend::new(target.tables()).map_err(|_| no_machine())?)),
    }
}
