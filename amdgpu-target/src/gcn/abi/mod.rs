//! Calling conventions: where arguments, results and the hardware's inputs are.

mod apertures;
mod arguments;
mod calls;
mod chain;
mod inputs;
mod kernel_arguments;
mod registers;
mod results;
mod stack;
mod words;

use super::reg;
pub(super) use apertures::aperture_input;
pub(super) use calls::REGISTER_MASKS;
use inputs::Inputs;
pub(super) use inputs::{Input, max_workitem};
use isel_codegen::ir::Signature;
use isel_runtime::{PhysReg, Refusal, ValueType, VirtReg};
pub(super) use kernel_arguments::argument_slot;

/// The stages whose conventions differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    Pixel,
    Compute,
    Vertex,
    Hull,
    Geometry,
    Other,
}

/// How a function is entered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Convention {
    Kernel,
    Shader(Stage),
    /// A function that a compute shader jumps to, and that never returns.
    Chain,
    /// A function that shaders call.
    Graphics,
    /// A function that kernels call.
    #[default]
    Function,
}

impl Convention {
    pub fn of(signature: &Signature) -> Result<Self, Refusal> {
        if signature.variadic {
            return Err(Refusal::new("only a function of C's convention can be variadic"));
        }
        Ok(match signature.convention {
            "" | "fastcc" | "coldcc" => Self::Function,
            "amdgpu_kernel" | "spir_kernel" => Self::Kernel,
            "amdgpu_ps" => Self::Shader(Stage::Pixel),
            "amdgpu_cs" => Self::Shader(Stage::Compute),
            "amdgpu_hs" => Self::Shader(Stage::Hull),
            "amdgpu_gs" => Self::Shader(Stage::Geometry),
            "amdgpu_vs" => Self::Shader(Stage::Vertex),
            "amdgpu_es" | "amdgpu_ls" => Self::Shader(Stage::Other),
            "amdgpu_cs_chain" | "amdgpu_cs_chain_preserve" => Self::Chain,
            "amdgpu_gfx" => Self::Graphics,
            other => {
                return Err(Refusal::new(format!(
                    "the calling convention `{other}` is not supported"
                )));
            }
        })
    }

    pub fn is_shader(self) -> bool {
        matches!(self, Self::Shader(_) | Self::Chain)
    }

    /// Whether llc treats the function as graphics code.
    pub fn is_graphics(self) -> bool {
        self.is_shader() || self == Self::Graphics
    }

    /// Whether a scalar or vector goes onto the stack as a byte, even if registers are left.
    fn passes_as_byte(self, ty: ValueType) -> bool {
        self == Self::Graphics && ty == ValueType::I1
    }

    /// Whether the hardware starts the function.
    pub fn is_entry(self) -> bool {
        matches!(self, Self::Shader(_) | Self::Kernel)
    }
}

/// What the current function's convention has settled.
#[derive(Default)]
pub(super) struct Abi {
    pub convention: Convention,
    pub inputs: Inputs,
    /// The size and alignment of a kernel's own arguments.
    pub kernel_arguments: (u32, u32),
    /// Which of a pixel shader's inputs have registers, and which the hardware fills.
    pub pixel_inputs: (u32, u32),
    pub returns_values: bool,
    /// The bytes of the arguments that arrive on the stack.
    pub stack_arguments: u32,
    /// The address for a result that does not fit into registers.
    result_address: Option<VirtReg>,
    first_stack_pointer: Option<VirtReg>,
    /// Whether calls leave out the kernel's id, since its register is needed.
    drops_kernel_id: bool,
    /// Whether a tail call has taken the place of the return that comes next.
    has_left: bool,
}

impl Abi {
    pub fn new(convention: Convention) -> Self {
        Self { convention, ..Self::default() }
    }

    /// The buffer descriptor of private memory.
    pub fn scratch_descriptor(&self) -> PhysReg {
        match self.convention {
            Convention::Kernel | Convention::Shader(_) => reg::PRIVATE_RSRC_REG,
            Convention::Chain => reg::SGPR0.offset(chain::SCRATCH_DESCRIPTOR).run(4),
            Convention::Graphics | Convention::Function => reg::SGPR0.run(4),
        }
    }
}
