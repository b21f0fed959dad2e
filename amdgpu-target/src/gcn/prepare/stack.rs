//! Puts stack objects into private memory, and marks the entry functions that need a stack.

use super::find_all;
use crate::gcn::abi::Convention;
use crate::gcn::{Bound, Gcn, space};
use isel_codegen::Error;
use isel_codegen::ir::{Body, Constant, Instruction, Module, Op, Type};

pub(super) fn run(_: &mut Bound<Gcn>, module: &mut Module) -> Result<(), Error> {
    move_flat_objects(module);
    for id in module.definitions() {
        let function = module.global(id).as_definition().expect("it is a definition");
        if !Convention::of(&function.signature).is_ok_and(Convention::is_entry) {
            continue;
        }
        let (body, mut attributes) = (&function.body, function.signature.attributes.clone());
        for instruction in body.all_instructions() {
            // llc reads these too, to decide which registers the hardware sets up.
            match instruction.op {
                Op::Alloca(..) if !attributes.has("amdgpu-stack-objects") => {
                    attributes.set_text("amdgpu-stack-objects", "");
                }
                Op::Call(_)
                    if calls_function(module, body, instruction)
                        && !attributes.has("amdgpu-calls") =>
                {
                    attributes.set_text("amdgpu-calls", "");
                }
                _ => {}
            }
        }
        module.global_mut(id).as_function_mut().expect("it is a function").signature.attributes =
            attributes;
    }
    Ok(())
}

pub(super) fn calls_function(module: &Module, body: &Body, call: &Instruction) -> bool {
    let callee = body.operands(call)[0];
    callee.global().is_none_or(|id| module.global(id).as_intrinsic().is_none())
        && !matches!(module.constant_of(callee), Some(Constant::InlineAsm(_)))
}

/// Makes each `alloca` that gives a flat pointer one in private memory, and a cast.
pub(in crate::gcn) fn move_flat_objects(module: &mut Module) {
    let is_flat = |_: &Body, it: &Instruction| {
        matches!(it.op, Op::Alloca(..)) && module.types.address_space(it.ty) == Some(space::FLAT)
    };
    for (id, objects) in find_all(module, is_flat) {
        let private = module.types.intern(Type::Pointer(space::PRIVATE));
        module.edit_body(id, |_, body| {
            for flat in objects {
                let object = body.clone_instruction(flat);
                body[object].ty = private;
                body.insert_before(flat, object);
                (body[flat].op, body[flat].attachments) = (Op::AddrSpaceCast, Default::default());
                body.set_operands(flat, &[body[object].result()]);
            }
        });
    }
}
