//! Calling conventions: where arguments, results and the hardware's inputs are.

mod apertures;
mod arguments;
mod function_info;
mod inputs;
mod words;

use super::reg;
use inputs::Inputs;
use isel_codegen::ir::Signature;
use isel_runtime::{PhysReg, Refusal};

/// The stages whose conventions differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    Pixel,
    Compute,
    /// A hull or geometry shader, which from gfx9 on is merged with the stage before it.
    Merged,
    Other,
}

/// How a function is entered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Convention {
    Kernel,
    Shader(Stage),
    /// A function that shaders call.
    Graphics,
    /// A function that kernels call.
    #[default]
    Function,
}

impl Convention {
    pub fn of(signature: &Signature<'_>) -> Result<Self, Refusal> {
        if signature.variadic {
            return Err(Refusal::new("variadic functions are not supported"));
        }
        Ok(match signature.convention {
            "" | "fastcc" | "coldcc" => Self::Function,
            "amdgpu_kernel" | "spir_kernel" | "91" => Self::Kernel,
            "amdgpu_ps" | "89" => Self::Shader(Stage::Pixel),
            "amdgpu_cs" | "90" => Self::Shader(Stage::Compute),
            "amdgpu_hs" | "amdgpu_gs" | "93" | "88" => Self::Shader(Stage::Merged),
            "amdgpu_vs" | "amdgpu_es" | "amdgpu_ls" | "87" | "96" | "95" => {
                Self::Shader(Stage::Other)
            }
            "amdgpu_gfx" | "100" => Self::Graphics,
            other => {
                return Err(Refusal::new(format!(
                    "the calling convention `{other}` is not supported"
                )));
            }
        })
    }

    pub fn is_shader(self) -> bool {
        matches!(self, Self::Shader(_))
    }

    /// Whether the hardware starts the function.
    pub fn is_entry(self) -> bool {
        self.is_shader() || self == Self::Kernel
    }
}

/// What the current function's convention has settled.
#[derive(Default)]
pub(super) struct Abi {
    pub convention: Convention,
    inputs: Inputs,
    /// The size and alignment of a kernel's own arguments.
    kernel_arguments: (u32, u32),
    /// Which of a pixel shader's inputs have registers, and which the hardware fills.
    pixel_inputs: (u32, u32),
    returns_values: bool,
}

impl Abi {
    pub fn new(convention: Convention) -> Self {
        Self { convention, ..Self::default() }
    }

    /// The buffer descriptor of private memory.
    pub fn scratch_descriptor(&self) -> PhysReg {
        if self.convention.is_entry() { reg::PRIVATE_RSRC_REG } else { reg::SGPR0.run(4) }
    }
}
