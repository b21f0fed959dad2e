//! Has LLVM judge the selected code.

use crate::header;
use crate::process::stdout;
use amdgpu_target::Options;
use isel_codegen::llvm::{Cuts, FileType, Llc};
use libtest_mimic::Failed;
use std::path::Path;
use std::process::Command;

/// The pipeline of `compile`, with LLVM's checks beside it.
pub struct Pipeline {
    pub options: Options,
    cuts: Cuts,
}

impl Pipeline {
    pub fn new(cpu: &str, features: &str) -> Result<Self, Failed> {
        let mut options = Options::new(cpu);
        options.features = features.to_owned();
        Ok(Self { cuts: amdgpu_target::cuts(&options)?, options })
    }

    fn run(&self, tool: &str, flags: &[&str], input: &str) -> Result<String, Failed> {
        let target =
            [format!("-mcpu={}", self.options.cpu), format!("-mattr={}", self.options.features)];
        stdout(Command::new(tool).args(target).args(flags), input)
    }

    pub fn llc(&self, flags: &[&str], input: &str) -> Result<String, Failed> {
        self.run("llc-19", &[&["-enable-ipra=0", "-o", "-"], flags].concat(), input)
    }

    fn shipped(&self) -> Llc<'_> {
        Llc::new(self.cuts, amdgpu_target::llc_adapter(&self.options), &self.options)
    }

    /// The IR as llc has it before selection.
    pub fn prepare(&self, source: &str) -> Result<String, Failed> {
        Ok(self.shipped().prepare("the test", source)?)
    }

    /// The IR that `compile` selects.
    pub fn input(&self, source: &str) -> Result<String, Failed> {
        match amdgpu_target::llc_adapter(&self.options).prepares_itself() {
            true => Ok(source.to_owned()),
            false => self.prepare(source),
        }
    }

    /// The assembly for IR, once the verifier and the assembler have passed it.
    pub fn finish(&self, prepared: &str) -> Result<String, Failed> {
        let selected = amdgpu_target::select(prepared, &self.options)?;
        let mut threaded = self.options.clone();
        threaded.jobs = 3;
        assert!(selected == amdgpu_target::select(prepared, &threaded)?, "threads change the code");
        // Selected code is only valid once finalized. MIR then names `$vcc_lo` where its reader wants `$vcc`.
        let finalized =
            self.llc(&["-x=mir", self.cuts.start, "-stop-after=finalize-isel"], &selected)?;
        let finalized = finalized
            .replace("\nfailedISel:      true", "")
            .replace("implicit $vcc_lo", "implicit $vcc");
        self.llc(
            &["-x=mir", "-start-after=finalize-isel", "-verify-machineinstrs", "-filetype=null"],
            &finalized,
        )?;
        let assembly =
            String::from_utf8(self.shipped().finish("the test", &selected, FileType::Asm)?)?;

        // The verifier does not know which instructions and policy bits a CPU has. The assembler does.
        let triple = prepared
            .lines()
            .find_map(|line| line.strip_prefix("target triple = "))
            .unwrap_or_default();
        if triple.contains("amdgcn") {
            // It refuses llc's own directive, and does not count the status dword that LWE writes.
            let is_known =
                |line: &&str| !line.contains(".amd_amdgpu_isa") && !line.contains(" lwe");
            let code: String = assembly.split_inclusive('\n').filter(is_known).collect();
            let triple = format!("-triple={}", triple.trim_matches('"'));
            self.run("llvm-mc-19", &[&triple, "-filetype=null"], &code)?;
        }
        Ok(assembly)
    }
}

pub fn check(path: &Path, cpu: &str) -> Result<(), Failed> {
    file_check(path, cpu, &assembly(&std::fs::read_to_string(path)?, cpu)?)
}

pub fn assembly(source: &str, cpu: &str) -> Result<String, Failed> {
    let pipeline = Pipeline::new(cpu, header(source, "MATTR"))?;
    let by_llc = header(source, "PREPARED") == "by llc";
    pipeline.finish(&if by_llc { pipeline.prepare(source)? } else { pipeline.input(source)? })
}

/// IR that llc has prepared gives valid code too.
pub fn check_prepared(path: &Path, cpu: &str) -> Result<(), Failed> {
    let source = std::fs::read_to_string(path)?;
    let pipeline = Pipeline::new(cpu, header(&source, "MATTR"))?;
    pipeline.finish(&pipeline.prepare(&source)?).map(drop)
}

pub fn file_check(path: &Path, cpu: &str, assembly: &str) -> Result<(), Failed> {
    let prefixes = format!("--check-prefixes=CHECK,{}", cpu.to_uppercase());
    stdout(
        Command::new("FileCheck-19").args(["--allow-unused-prefixes", &prefixes]).arg(path),
        assembly,
    )?;
    Ok(())
}
