//! Compiles a program into memory that can be executed.

use crate::target::{self, Bound, X86};
use crate::{Function, lower};
use isel_codegen::ir::Module;
use isel_codegen::native::Image;
use isel_codegen::{Options, Session};
use memmap2::{Mmap, MmapMut};
use std::error::Error;

const PAGE_SIZE: u32 = 4096;

/// A function of this process that a program can call.
pub type HostFunction = extern "C" fn(i64) -> i64;

/// Compiles one program after another.
pub struct Jit(Session<Bound<X86>>);

/// A program's code, which stays in memory as long as this does.
pub struct Compiled {
    image: Image,
    memory: Mmap,
}

impl Default for Jit {
    fn default() -> Self {
        Self(Session::new(target::new(), &Options::default()))
    }
}

impl Jit {
    fn module(&self, program: &[Function]) -> Module {
        let mut module = Module::new(self.0.data_layout());
        lower::lower(&mut module, program);
        module
    }

    /// The program in AT&T's syntax.
    pub fn assembly(&mut self, program: &[Function]) -> Result<String, Box<dyn Error>> {
        Ok(self.0.compile_with_text(self.module(program))?.assembly()?)
    }

    /// Compiles a program, and links it with the host's functions.
    pub fn compile(
        &mut self,
        program: &[Function],
        host: &[(&str, HostFunction)],
    ) -> Result<Compiled, Box<dyn Error>> {
        let image = self.0.compile(self.module(program))?.image(PAGE_SIZE)?;
        let mut memory = MmapMut::map_anon(image.bytes.len())?;
        let find = |name: &str| host.iter().find(|it| it.0 == name).map(|it| it.1 as usize as u64);
        let linked = self.0.link(&image, memory.as_ptr() as u64, find)?;
        memory.copy_from_slice(&linked);
        // The language has no variables in memory, so no page need stay writable.
        Ok(Compiled { image, memory: memory.make_exec()? })
    }
}

impl Compiled {
    /// Calls a function of two parameters, if the program has one of this name.
    ///
    /// # Safety
    /// The program loads only from memory that may be read, and gives each call the right number of arguments.
    #[cfg(all(target_arch = "x86_64", unix))]
    pub unsafe fn call(&self, name: &str, arguments: [i64; 2]) -> Option<i64> {
        let start = self.memory[self.image.offset_of(name)?..].as_ptr();
        // SAFETY: this is the start of a function in System V's convention, which is C's here.
        let function =
            unsafe { std::mem::transmute::<*const u8, extern "C" fn(i64, i64) -> i64>(start) };
        Some(function(arguments[0], arguments[1]))
    }

    /// The bytes of the code.
    pub fn code(&self) -> &[u8] {
        &self.memory[..self.image.code_size]
    }
}
