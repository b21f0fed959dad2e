//! What selection has settled about a function, for the passes after it.

use super::abi::Abi;
use super::global_address::SharedMemory;
use super::settings::Denormals;
use super::{Gcn, Subtarget};
use isel_codegen::Context;
use isel_runtime::MachineFunction;

pub(super) struct Facts {
    pub subtarget: Subtarget,
    pub abi: Abi,
    pub shared_memory: SharedMemory,
    /// The modes for `f32`, and for the other formats.
    pub denormals: [Denormals; 2],
    pub ignores_sign_of_zero: bool,
    /// What llc's preparation has found about the function's use of memory.
    pub is_memory_bound: bool,
    pub limits_waves: bool,
    /// What the native back end's passes have found.
    pub usage: super::native::Usage,
    pub plan: super::native::Plan,
}

impl Facts {
    /// The facts, for a pass that changes the function.
    pub fn shared(function: &MachineFunction) -> std::sync::Arc<Self> {
        function.facts.shared().expect("the function was selected for GCN")
    }

    pub fn of(function: &MachineFunction) -> &Self {
        function.facts.get().expect("the function was selected for GCN")
    }

    pub fn of_mut(function: &mut MachineFunction) -> &mut Self {
        function.facts.get_mut().expect("the function was selected for GCN, and has no copy")
    }
}

impl Gcn {
    pub(super) fn take_facts(&mut self, context: &Context<'_>) -> Facts {
        let holds = |name| context.function.signature.attributes.text(name) == Some("true");
        Facts {
            subtarget: self.subtarget.clone(),
            abi: std::mem::take(&mut self.abi),
            shared_memory: std::mem::take(&mut self.shared_memory),
            denormals: Denormals::of(context.function),
            ignores_sign_of_zero: holds("no-signed-zeros-fp-math"),
            is_memory_bound: holds("amdgpu-memory-bound"),
            limits_waves: holds("amdgpu-wave-limiter"),
            usage: Default::default(),
            plan: super::native::Plan::new(&self.subtarget, &context.function.signature.attributes),
        }
    }
}
