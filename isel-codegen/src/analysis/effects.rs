//! Tells what an instruction does besides giving its result.

use crate::Intrinsics;
use crate::ir::{Body, Instruction, Module, Op};
use isel_runtime::Description;

/// What a pass must respect when it moves or removes an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Nothing. It can run wherever its operands are at hand.
    None,
    /// It can be removed, but not moved: it may trap, or its result depends on where it stands.
    Placed,
    /// It only informs an optimizer or a debugger.
    Hint,
    /// It may read memory.
    Reads,
    /// It is a plain store.
    Writes,
    /// It may do anything, and orders the accesses around it.
    Any,
}

/// The effects of a module's instructions. An intrinsic that is declared later counts as [`Effect::Any`].
pub struct Effects {
    /// What the module's calls are.
    pub intrinsics: Intrinsics,
    description: &'static Description<'static>,
}

impl Effects {
    /// Looks up the module's intrinsics in a target's description.
    pub fn new(module: &Module, description: &'static Description<'static>) -> Self {
        Self { intrinsics: Intrinsics::new(module, description), description }
    }

    /// The effect of an instruction.
    #[inline]
    pub fn of(&self, body: &Body, instruction: &Instruction) -> Effect {
        match instruction.op {
            Op::Call(site) if body.call_site(site).bundles.is_empty() => {
                self.intrinsics.effect(self.description, body, instruction)
            }
            Op::Load(access) if access.is_simple() => Effect::Reads,
            Op::Store(access) if access.is_simple() => Effect::Writes,
            Op::UDiv | Op::URem | Op::SDiv | Op::SRem | Op::Phi | Op::Alloca(..) => Effect::Placed,
            Op::Call(_) | Op::VaArg | Op::Argument(_) => Effect::Any,
            op if op.is_terminator() || op.access().is_some() => Effect::Any,
            _ => Effect::None,
        }
    }
}
