//! Turns each long or variable `memcpy`, `memmove` and `memset` into a call of C's function.

use super::{address_sized, edit_each};
use crate::Error;
use crate::ir::{Body, Builder, CallSite, Instruction, Module, Op, TypeId, stem};
use isel_runtime::isa::Machine;

const FUNCTIONS: [&str; 3] = ["memcpy", "memmove", "memset"];

pub(super) fn run(machine: &Machine, module: &mut Module) -> Result<(), Error> {
    let mut functions = vec![None; module.global_count()];
    for (id, global) in module.globals() {
        let name = global.as_intrinsic().and_then(|it| stem(it).strip_prefix("llvm."));
        functions[id.index()] = FUNCTIONS.into_iter().find(|&it| Some(it) == name);
    }
    let function = |body: &Body, call: &Instruction| {
        *functions.get(body.operands(call)[0].global()?.index())?
    };
    let word = machine.conventions[0].arguments[0].ty.bytes();
    let is_long = |module: &Module, body: &Body, call: &Instruction| {
        let Op::Call(site) = call.op else { return false };
        let (Some(name), &[to, from, size, _]) = (function(body, call), body.arguments(call))
        else {
            return false;
        };
        let (pointers, source) = if name == "memset" { (1, TypeId::I8) } else { (2, TypeId::PTR) };
        let aligns = (0..pointers)
            .map(|it| body.call_site(site).signature.parameter(it).align().unwrap_or(1));
        let piece = u64::from(aligns.fold(word, u32::min).max(1));
        let is_integer =
            matches!(module.types.get(size.ty), crate::ir::Type::Scalar(ty) if ty.is_int());
        (to.ty, from.ty, call.ty) == (TypeId::PTR, source, TypeId::VOID)
            && is_integer
            && size.bits().is_none_or(|size| size.div_ceil(piece) > machine.inline_accesses.into())
    };
    edit_each(module, is_long, |module, body, calls| {
        let size_type = address_sized(module);
        for call in calls {
            let (Some(name), &[to, from, size, _]) =
                (function(body, &body[call]), body.arguments(&body[call]))
            else {
                continue;
            };
            let builder = &mut Builder::before(module, body, call);
            let is_wider =
                builder.module.types.size(size.ty) > builder.module.types.size(size_type);
            let size = builder.cast(if is_wider { Op::Trunc } else { Op::ZExt }, size, size_type);
            let from =
                if from.ty == TypeId::I8 { builder.cast(Op::ZExt, from, size_type) } else { from };
            let known = builder.module.find_global(name);
            let callee = known.unwrap_or_else(|| {
                builder.module.add_function(name, TypeId::PTR, &[TypeId::PTR, from.ty, size_type])
            });
            let callee = builder.module.address_of(callee);
            builder.call_indirect(CallSite::default(), TypeId::VOID, callee, &[to, from, size]);
            body.remove(call);
        }
    });
    Ok(())
}
