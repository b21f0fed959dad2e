//! Narrows each fence whose `!mmra` names the address spaces that it orders. MIR cannot hold that.

use super::find_all;
use crate::gcn::{Bound, Gcn, Generation};
use isel_codegen::Error;
use isel_codegen::ir::{Builder, Instruction, Metadata, Module, Op, Operand, TypeId};

/// The one address space that a fence orders, if it names only one.
fn only_space<'m>(module: &'m Module, fence: &Instruction) -> Option<&'m str> {
    let annotation = module.attachment(fence.attachments, "mmra")?;
    let space = |&tag: &Metadata| match *module.items(tag) {
        [kind, name]
            if matches!(module.string(kind), Some("amdgpu-as" | "amdgpu-synchronize-as")) =>
        {
            module.string(name)
        }
        _ => None,
    };
    // An annotation is one tag, or a list of them.
    let mut spaces = [&annotation].into_iter().chain(module.items(annotation)).filter_map(space);
    spaces.next().filter(|&first| spaces.all(|other| other == first))
}

pub(super) fn run(target: &mut Bound<Gcn>, module: &mut Module) -> Result<(), Error> {
    let is_narrow =
        |_: &_, it: &Instruction| matches!(it.op, Op::Fence(_)) && only_space(module, it).is_some();
    for (id, fences) in find_all(module, is_narrow) {
        let function = module.global(id).as_definition().expect("it has instructions");
        let Ok(subtarget) = target.0.subtarget_of(function) else { continue };
        module.edit_body(id, |module, body| {
            for fence in fences {
                let Op::Fence(mut access) = body[fence].op else { continue };
                let scope = module.scopes()[usize::from(access.scope.0)].as_str();
                let narrower = match (only_space(module, &body[fence]), scope) {
                    (Some("local"), "" | "agent" | "workgroup") => "singlethread".to_owned(),
                    // These scopes do not wait for the LDS, whose order alone needs no wait.
                    (Some("global"), "") => "one-as".to_owned(),
                    (Some("global"), "agent" | "workgroup") => format!("{scope}-one-as"),
                    _ => continue,
                };
                let Some(scope) = module.scope(&narrower) else { continue };
                access.scope = scope;
                body[fence].op = Op::Fence(access);
                if narrower == "singlethread" {
                    wait_for_lds(&mut Builder::before(module, body, fence), subtarget.generation);
                }
            }
        });
    }
    Ok(())
}

/// The LDS has no cache, so a fence only has to wait until its accesses are done.
fn wait_for_lds(builder: &mut Builder<'_>, generation: Generation) {
    // In `s_waitcnt`, the fields of the other counters are full.
    let (name, ty, counts) = match generation {
        Generation::Gfx12 => ("llvm.amdgcn.s.wait.dscnt", TypeId::I16, 0),
        Generation::Gfx11 => ("llvm.amdgcn.s.waitcnt", TypeId::I32, 0xfc07),
        Generation::Gfx9 | Generation::Gfx10 => ("llvm.amdgcn.s.waitcnt", TypeId::I32, 0xc07f),
        _ => ("llvm.amdgcn.s.waitcnt", TypeId::I32, 0x7f),
    };
    builder.call_intrinsic(name, TypeId::VOID, &[Operand::from_bits(ty, counts)]);
}
