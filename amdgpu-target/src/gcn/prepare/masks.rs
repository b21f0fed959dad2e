//! Calls the intrinsics that turn lanes off and on.

use crate::gcn::{Features, Subtarget};
use isel_codegen::ir::{Builder, Operand, TypeId};

/// The masks of lanes of one size of wave.
#[derive(Clone, Copy)]
pub(super) struct Masks {
    pub ty: TypeId,
}

impl Masks {
    pub fn of(subtarget: &Subtarget) -> Self {
        Self { ty: if subtarget.has(Features::WAVE32) { TypeId::I32 } else { TypeId::I64 } }
    }

    fn call(
        self,
        builder: &mut Builder<'_>,
        name: &str,
        ty: TypeId,
        inputs: &[Operand],
    ) -> Operand {
        builder.call_overloaded(name, &[self.ty], ty, inputs)
    }

    fn call_for_pair(
        self,
        builder: &mut Builder<'_>,
        name: &str,
        overloads: &[TypeId],
        input: Operand,
    ) -> (Operand, Operand) {
        let pair = builder.module.types.tuple(&[TypeId::I1, self.ty]);
        let pair = builder.call_overloaded(name, overloads, pair, &[input]);
        (builder.extract_value(pair, 0), builder.extract_value(pair, 1))
    }

    /// Turns off the lanes where a condition fails. Gives what to branch on, and those lanes.
    pub fn part(self, builder: &mut Builder<'_>, condition: Operand) -> (Operand, Operand) {
        self.call_for_pair(builder, "llvm.amdgcn.if", &[self.ty], condition)
    }

    /// Turns on the `waiting` lanes in the place of the others. Gives what to branch on, and the others.
    pub fn switch_sides(self, builder: &mut Builder<'_>, waiting: Operand) -> (Operand, Operand) {
        self.call_for_pair(builder, "llvm.amdgcn.else", &[self.ty; 2], waiting)
    }

    /// Turns off the lanes that are `finished`. Gives whether none is left, and all that have left the loop.
    pub fn leave_loop(
        self,
        builder: &mut Builder<'_>,
        finished: Operand,
        left_before: Operand,
    ) -> (Operand, Operand) {
        let left = self.call(builder, "llvm.amdgcn.if.break", self.ty, &[finished, left_before]);
        (self.call(builder, "llvm.amdgcn.loop", TypeId::I1, &[left]), left)
    }

    /// Turns lanes on again.
    pub fn meet(self, builder: &mut Builder<'_>, waiting: Operand) {
        self.call(builder, "llvm.amdgcn.end.cf", TypeId::VOID, &[waiting]);
    }
}
