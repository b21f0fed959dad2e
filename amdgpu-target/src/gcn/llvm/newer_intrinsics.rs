//! Gets the intrinsics that llc-19 does not know through its preparation unchanged.
//!
//! llc takes `buffer.atomic.sub.clamp` for `buffer.atomic.sub` with a misspelt suffix, and corrects that.
//! So such an intrinsic has another name meanwhile. llc also assumes that lanes with the same operands get
//! the same result from it, and would leave a branch on that result unstructured.

use crate::gcn::TABLES;
use crate::gcn::prepare::find_all;
use isel_codegen::Intrinsics;
use isel_codegen::ir::{
    Body, Builder, Function, Global, GlobalKind, InlineAsm, Instruction, Module, Op, TypeId,
    ValueId,
};
use isel_runtime::NodeProperties;

const PREFIX: &str = "llvm.amdgcn.";
const DISGUISE: &str = "llvm.newer.amdgcn.";

/// Parts of the names of the intrinsics that have patterns, and that LLVM 19 lacks.
const NEWER: [&str; 5] = [
    ".cvt.off.f32.i4",
    ".prefetch.data",
    ".struct.atomic.buffer.load",
    ".struct.ptr.atomic.buffer.load",
    ".buffer.atomic.sub.clamp.u32",
];

/// Whether a name is that of an intrinsic with patterns, followed by a word that spells no type.
fn extends_known(name: &str) -> bool {
    name.match_indices('.').any(|(at, _)| {
        let word = name[at + 1..].split('.').next().unwrap_or_default();
        word.bytes().all(|byte| byte.is_ascii_lowercase())
            && TABLES.description.intrinsic(&name[..at]).is_some()
    })
}

pub(super) fn disguise(module: &mut Module) {
    let intrinsics = Intrinsics::new(module, &TABLES.description);
    let is_newer = |body: &Body, call: &Instruction| {
        let callee =
            matches!(call.op, Op::Call(_)).then(|| body.operands(call)[0].global()).flatten();
        let name = callee
            .and_then(|id| module.global(id).as_intrinsic())
            .filter(|it| it.starts_with(PREFIX));
        name.is_some_and(|name| match intrinsics.target_opcode(body, call) {
            Some(_) => NEWER.iter().any(|part| name.contains(part)),
            None => extends_known(name),
        })
    };
    for (id, calls) in find_all(module, is_newer) {
        module.edit_body(id, |module, body| {
            for call in calls {
                let node = intrinsics
                    .target_opcode(body, &body[call])
                    .and_then(|it| TABLES.description.node(it));
                rename_callee(module, body, &body[call]);
                if node.is_some_and(|it| it.properties.contains(NodeProperties::DIVERGENT))
                    && body[call].ty == TypeId::I32
                {
                    show_divergence(&mut Builder::before(module, body, call), call);
                }
            }
        });
    }
}

/// llc wants a declaration of an intrinsic that it does not know.
fn rename_callee(module: &mut Module, body: &Body, call: &Instruction) {
    let Some(callee) = body.operands(call)[0].global() else { return };
    let Some(name) = module.global(callee).as_intrinsic().and_then(|it| it.strip_prefix(PREFIX))
    else {
        return;
    };
    module.rename(callee, &format!("{DISGUISE}{name}"));
    if let kind @ GlobalKind::Intrinsic = &mut module.global_mut(callee).kind {
        let parameters = body.arguments(call).iter().map(|it| it.ty).collect();
        *kind = GlobalKind::Function(Function::new(call.ty, parameters).into());
    }
}

/// Passes a call's result through empty assembly, whose output llc knows to differ between lanes.
fn show_divergence(builder: &mut Builder<'_>, call: ValueId) {
    let copy = builder.body.clone_instruction(call);
    builder.body.insert_before(call, copy);
    let (result, in_lanes) = (
        builder.body[copy].result(),
        InlineAsm { constraints: "=v,0".into(), ..InlineAsm::default() },
    );
    let passed = builder.inline_asm(in_lanes, result.ty, &[result]);
    (builder.body[call].op, builder.body[call].attachments) = (Op::Bitcast, builder.attachments);
    builder.body.set_operands(call, &[passed]);
}

/// Gives the intrinsics their names back.
pub(in crate::gcn) fn reveal(module: &mut Module) {
    let own_name = |(id, global): (_, &Global)| {
        Some((id, format!("{PREFIX}{}", global.as_intrinsic()?.strip_prefix(DISGUISE)?)))
    };
    for (id, name) in module.globals().filter_map(own_name).collect::<Vec<_>>() {
        module.rename(id, &name);
    }
}
