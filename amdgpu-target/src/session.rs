//! The native back end as a library.

use crate::gcn::{self, Kernel};
use crate::ir::{DataLayout, Module};
use crate::{Error, Family, FileType, Options, resolve_target_id};

/// What to compile. Both `&str` and [`Module`] turn into one.
pub enum Input<'a> {
    /// LLVM IR text.
    Text(&'a str),
    /// A module that was made with the session's [data layout](Session::data_layout).
    Module(Box<Module>),
}

impl<'a> From<&'a str> for Input<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text)
    }
}

impl From<Module> for Input<'_> {
    fn from(module: Module) -> Self {
        Self::Module(module.into())
    }
}

/// A file, and what a launch must know of its kernels.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compiled {
    /// The file's contents.
    pub bytes: Vec<u8>,
    /// In the module's order. MIR has no descriptors, and so comes with none.
    pub kernels: Vec<Kernel>,
}

/// Compiles one module after another for one CPU, and keeps its tables and buffers between them. Each thread
/// needs its own.
pub struct Session {
    inner: isel_codegen::Session<gcn::Native>,
    options: Options,
}

impl Session {
    /// A session for the CPU and the features of the options. The CPU may be a target id.
    ///
    /// # Errors
    /// If either is unknown, or is left to llc.
    pub fn new(options: &Options) -> Result<Self, Error> {
        let mut options = resolve_target_id(options)?.into_owned();
        options.makes_object = true;
        let target = match Family::of(&options.cpu)? {
            Family::Gcn => gcn::native_target(&options)?,
            Family::R600 => return Err(gcn::no_native_cpu(&options.cpu)),
        };
        Ok(Self { inner: isel_codegen::Session::new(target, &options), options })
    }

    /// The layout that a [`Module`] must be made with.
    pub fn data_layout(&self) -> DataLayout {
        self.inner.data_layout()
    }

    /// Compiles IR text or a module. The session stays usable after an error.
    ///
    /// # Errors
    /// The first mistake in the IR, or else all the functions that cannot be compiled.
    pub fn compile<'a>(
        &mut self,
        input: impl Into<Input<'a>>,
        emit: FileType,
    ) -> Result<Compiled, Error> {
        let new_target = || gcn::native_target(&self.options);
        let bytes = match input.into() {
            Input::Text(source) => self.inner.write_source(Some(&new_target), source, emit),
            Input::Module(module) => self.inner.write(Some(&new_target), *module, emit),
        };
        let kernels = gcn::take_kernels(self.inner.target_mut());
        Ok(Compiled { bytes: bytes?, kernels })
    }
}

/// Compiles IR text or a module, for gfx942 or gfx1100 to gfx1201 on HSA. A [`Session`] is faster for more than one.
///
/// # Errors
/// Those of [`Session::new`] and [`Session::compile`].
pub fn compile<'a>(
    input: impl Into<Input<'a>>,
    options: &Options,
    emit: FileType,
) -> Result<Compiled, Error> {
    Session::new(options)?.compile(input, emit)
}
