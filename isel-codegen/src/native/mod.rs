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

pub use isel_machine::{Backend, Image, Object, Pass, passes};
pub(crate) use library::Library;
pub use prepare::preparation;
pub(crate) use symbols::linker_name;
pub use symbols::symbol_operand;

use crate::build::location_of;
use crate::driver::{Clock, NewTarget, Step, for_each_function};
use crate::ir::{GlobalId, Module};
use crate::llvm::{FileType, read};
use crate::{Error, ErrorKind, Options, Session, Target};
use isel_machine::Code;

/// Turns LLVM IR text into assembly or an ELF object. Each thread calls `new_target` once.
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
    let mut clock = Clock::start(options);
    let module = read(source, session.data_layout())?;
    clock.lap(Step::Read);
    let object = session.object(Some(&new_target), module, emit == FileType::Asm);
    options.log.iter().for_each(|log| log.locate(None, source));
    let (object, mut clock) =
        (object.map_err(|error| error.quoting(source))?, Clock::start(options));
    let bytes = match emit {
        FileType::Asm => object.assembly().map(String::into_bytes),
        FileType::Obj => object.elf(),
    };
    clock.lap(Step::WriteObject);
    if options.is_last_job {
        std::mem::forget((object, session));
    }
    Ok(bytes?)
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
        self.object(None, module, false)
    }

    /// Like [`Self::compile`], and the object can also become assembly.
    ///
    /// # Errors
    /// The same, and an instruction with no `AsmString`.
    pub fn compile_with_text(&mut self, module: Module) -> Result<Object, Error> {
        self.object(None, module, true)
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
        module: Module,
        as_text: bool,
    ) -> Result<Object, Error> {
        let machine = self.native.clone().ok_or_else(no_machine)?;
        let (module, passes) = (self.prepare(module)?, self.target.machine_passes());
        let finish = |share: &mut Vec<_>, position, id, session: &mut Self| {
            share.push((id, session.finish(&passes, &module, id, position, as_text)?));
            Ok(())
        };
        let shares = for_each_function(self, new_target, &module, Vec::new(), finish)?;
        let mut clock = Clock::start(&self.options);
        let mut codes = vec![None; module.global_count()];
        shares.into_iter().flatten().for_each(|(id, code)| codes[id.index()] = Some(code));
        let object = symbols::object(&module, &machine, codes);
        clock.lap(Step::WriteObject);
        if self.options.is_last_job {
            std::mem::forget(module);
        }
        object
    }

    /// Takes the function that has just been selected to its bytes.
    fn finish(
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
        for pass in passes {
            (pass.run)(target, backend, function).map_err(|why| refused(target, why))?;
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
