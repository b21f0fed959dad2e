//! Declares the intrinsics that llc-19 does not know, so that it can read the IR in the MIR.

use isel_codegen::ir::{Function, Global, GlobalKind, Module, Op};

/// Parts of the names of the intrinsics that have patterns, and that LLVM 19 lacks.
const NEWER: [&str; 5] = [
    ".cvt.off.f32.i4",
    ".prefetch.data",
    ".struct.atomic.buffer.load",
    ".struct.ptr.atomic.buffer.load",
    ".buffer.atomic.sub.clamp.u32",
];

pub(in crate::gcn) fn declare(module: &mut Module) {
    let is_waiting = |global: &Global| {
        matches!(global.kind, GlobalKind::Intrinsic)
            && global.as_intrinsic().is_some_and(|name| NEWER.iter().any(|it| name.contains(it)))
    };
    if !module.globals().any(|it| is_waiting(it.1)) {
        return;
    }
    for id in module.definitions() {
        module.edit_body(id, |module, body| {
            for call in body.all_instructions().filter(|it| matches!(it.op, Op::Call(_))) {
                let callee = body.operands(call)[0].global();
                if let Some(callee) = callee.filter(|&it| is_waiting(module.global(it))) {
                    let parameters = body.arguments(call).iter().map(|it| it.ty).collect();
                    module.global_mut(callee).kind =
                        GlobalKind::Function(Function::new(call.ty, parameters).into());
                }
            }
        });
    }
}
