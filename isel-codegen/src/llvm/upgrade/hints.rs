//! Drops the hints that LLVM 19 takes only in fewer places, or with other contents.

use crate::ir::{Attachments, Body, Instruction, Metadata, Module, Op, Signature, Type, TypeId};

pub(super) fn run(module: &mut Module) {
    if module.node_ids().any(|id| is_unknown_profile(module, Metadata::Node(id))) {
        drop_unknown_profiles(module);
    }
    if module.types.ids().any(|ty| is_float_struct(module, ty)) {
        drop_classes_of_structs(module);
    }
}

/// LLVM 22 can state that it has no profile.
fn is_unknown_profile(module: &Module, node: Metadata) -> bool {
    module.items(node).first().is_some_and(|&kind| module.string(kind) == Some("unknown"))
}

fn drop_unknown_profiles(module: &mut Module) {
    let without = |module: &mut Module, mut attachments: Attachments| {
        if module.attachment(attachments, "prof").is_some_and(|it| is_unknown_profile(module, it)) {
            module.detach(&mut attachments, "prof");
        }
        attachments
    };
    for id in module.definitions() {
        module.global_mut(id).attachments = without(module, module.global(id).attachments);
        module.edit_body(id, |module, body| {
            for value in body.all_instructions().map(|it| it.id).collect::<Vec<_>>() {
                body[value].attachments = without(module, body[value].attachments);
            }
        });
    }
}

/// LLVM 20 allows `nofpclass` on a struct whose fields are floats of one type.
fn is_float_struct(module: &Module, ty: TypeId) -> bool {
    let Type::Struct { fields, name: None, .. } = module.types.get(ty) else { return false };
    let first = fields.first().and_then(|&first| module.types.value_type(first));
    first.is_some_and(|it| it.is_float()) && fields.iter().all(|&field| field == fields[0])
}

fn without_classes(
    module: &Module,
    signature: &Signature,
    result: TypeId,
    parameters: impl Iterator<Item = TypeId>,
) -> Signature {
    let mut signature = signature.clone();
    let values =
        signature.parameters.iter_mut().zip(parameters).chain([(&mut signature.result, result)]);
    values
        .filter(|&(_, ty)| is_float_struct(module, ty))
        .for_each(|(it, _)| it.remove("nofpclass"));
    signature
}

fn drop_classes_of_structs(module: &mut Module) {
    for id in module.globals().map(|(id, _)| id).collect::<Vec<_>>() {
        let Some(function) = module.global(id).as_function() else { continue };
        let signature = without_classes(
            module,
            &function.signature,
            function.result,
            function.parameters.iter().copied(),
        );
        if let Some(function) = module.global_mut(id).as_function_mut() {
            function.signature = signature;
        }
        module.edit_body(id, |module, body| {
            let passes_struct = |body: &Body, call: &Instruction| {
                body.arguments(call)
                    .iter()
                    .map(|it| it.ty)
                    .chain([call.ty])
                    .any(|ty| is_float_struct(module, ty))
            };
            let calls = body
                .all_instructions()
                .filter(|it| matches!(it.op, Op::Call(_)) && passes_struct(body, it));
            for call in calls.cloned().collect::<Vec<_>>() {
                let Op::Call(site) = call.op else { continue };
                let mut site = body.call_site(site).clone();
                site.signature = without_classes(
                    module,
                    &site.signature,
                    call.ty,
                    body.arguments(&call).iter().map(|it| it.ty),
                );
                body[call.id].op = Op::Call(body.add_call_site(site));
            }
        });
    }
}
