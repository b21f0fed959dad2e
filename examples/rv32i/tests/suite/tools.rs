//! Compiles, links and runs programs in a folder of their own.

use crate::{COMMAND, run};
use libtest_mimic::Failed;
use std::path::{Path, PathBuf};

/// What a test needs to run code.
pub const TOOLS: [&str; 3] = ["clang-19", "ld.lld-19", "qemu-riscv32"];
pub const RV32IM: &str = "--target=riscv32 -march=rv32im -mabi=ilp32 -ffreestanding -w";

pub fn source(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(name)
}

pub struct Folder(tempfile::TempDir);

impl Folder {
    /// It starts with the runtime, as source and as clang's object.
    pub fn new() -> Result<Self, Failed> {
        let this = Self(tempfile::tempdir()?);
        this.copy("runtime.c", "runtime.c")?;
        this.copy("programs/check.h", "check.h")?;
        this.run("clang-19", &format!("{RV32IM} -O1 -c runtime.c"))?;
        Ok(this)
    }

    pub fn copy(&self, from: &str, to: &str) -> Result<(), Failed> {
        self.write(to, &std::fs::read_to_string(source(from))?)
    }

    pub fn write(&self, name: &str, text: &str) -> Result<(), Failed> {
        Ok(std::fs::write(self.0.path().join(name), text)?)
    }

    pub fn read(&self, name: &str) -> Result<Vec<u8>, Failed> {
        Ok(std::fs::read(self.0.path().join(name))?)
    }

    /// What a command prints, if it succeeds.
    pub fn run(&self, program: &str, arguments: &str) -> Result<String, Failed> {
        match run(self.0.path(), program, arguments)? {
            (true, printed) => Ok(printed),
            (false, printed) => Err(format!("`{program} {arguments}` fails:\n{printed}").into()),
        }
    }

    pub fn compile(&self, arguments: &str) -> Result<String, Failed> {
        self.run(COMMAND, &format!("compile --mcpu generic-rv32 {arguments}"))
    }

    /// Links some objects with the runtime as `program`, and gives what that prints.
    pub fn output(&self, objects: &str) -> Result<String, Failed> {
        self.run("ld.lld-19", &format!("{objects} runtime.o -o program"))?;
        self.run("timeout", "20 qemu-riscv32 program")
    }
}
