//! Builds the calls that the target's calling convention lowers.

use super::intrinsic_names::Intrinsic;
use super::intrinsics::mistyped;
use super::{Builder, Leaves, Result};
use crate::ir::{Attributes, CallSite, Instruction, Op, Operand, TypeId, stem};
use crate::native::convention;
use crate::{Call, Target};
use isel_runtime::{MemFlags, MemOperand, Opcode};

impl<T: Target> Builder<'_, '_, '_, T> {
    pub(super) fn function_call(
        &mut self,
        instruction: &Instruction,
        site: &CallSite,
        intrinsic: Option<Opcode>,
    ) -> Result<Leaves> {
        let body = self.state.body;
        let callee = self.value(body.operands(instruction)[0])?;
        let argument = |&argument: &Operand| Ok((argument.ty, self.leaves(argument)?.into_vec()));
        let arguments =
            body.arguments(instruction).iter().map(argument).collect::<Result<Vec<_>>>()?;
        self.after_loads();
        let (is_last, merged) =
            (self.is_returned(instruction), self.with_callee(instruction, site));
        let site = merged.as_ref().unwrap_or(site);
        let call = Call { instruction, site, intrinsic, callee, arguments: &arguments, is_last };
        self.target.lower_call(self.cx, &call).map(Leaves::from_vec)
    }

    pub(super) fn starts_variadic(&self, call: &Instruction) -> bool {
        let name = self.name(self.state.body.operands(call)[0]);
        name.starts_with("llvm.va_start") && stem(name) == "llvm.va_start"
    }

    /// `va_start`, where a `va_list` is a pointer.
    pub(super) fn start_variadic(&mut self, call: &Instruction) -> Result<Leaves> {
        let (&[list], TypeId::VOID) = (self.state.body.arguments(call), call.ty) else {
            return Err(mistyped());
        };
        let space = self.cx.module.types.address_space(list.ty).ok_or_else(mistyped)?;
        let (address, first) =
            (self.value(list)?, convention::variadic_arguments(&*self.target, self.cx)?);
        let ty = self.cx.dag.ty(first);
        self.store_leaf(first, address, MemOperand::new(ty, MemFlags::STORE, space, ty.bytes()));
        Ok(Leaves::new())
    }

    /// A direct call with its callee's attributes too, if the callee states how anything is passed.
    fn with_callee(&self, call: &Instruction, site: &CallSite) -> Option<CallSite> {
        let body = self.state.body;
        let callee = self.cx.module.global(body.operands(call)[0].global()?).as_function()?;
        let (declared, count) = (&callee.signature, callee.parameters.len());
        let types = body.arguments(call).iter().map(|argument| &argument.ty).take(count);
        let bears_on_passing = |attributes: &Attributes| !attributes.passing().is_empty();
        if !declared.parameters.iter().chain([&declared.result]).any(bears_on_passing)
            || callee.result != call.ty
            || !types.eq(&callee.parameters)
        {
            return None;
        }
        let mut merged = site.clone();
        merged.signature.result = declared.result.merged(&site.signature.result);
        for (index, attributes) in declared.parameters.iter().enumerate() {
            *merged.signature.parameter_mut(index) =
                attributes.merged(site.signature.parameter(index));
        }
        Some(merged)
    }

    /// Whether the function returns right after the current call, with its result if any.
    fn is_returned(&self, call: &Instruction) -> bool {
        let body = self.state.body;
        let is_hint = |next: &&Instruction| {
            self.state.intrinsics.called(body, next) == Some(Intrinsic::Debug)
        };
        let next = body.following(call.id).find(|next| !is_hint(next));
        next.is_some_and(|next| {
            matches!(next.op, Op::Return)
                && body.operands(next).iter().all(|it| it.value() == Some(call.id))
        })
    }
}
