//! Makes a waterfall loop round each buffer access whose scalar offset may differ between lanes.
//!
//! llc does that itself for most accesses, but not in graphics code.

use super::find_all;
use super::lane_loop::LaneLoop;
use crate::gcn::abi::Convention;
use crate::gcn::{Bound, Gcn, Subtarget, TABLES, buffer};
use isel_codegen::analysis::{Flow, PartlyUndefined, Uniformity, Uses};
use isel_codegen::ir::{Body, Builder, Instruction, Module, TypeId, ValueId};
use isel_codegen::{Error, Intrinsics};
use isel_runtime::CondCode;

pub(super) fn run(target: &mut Bound<Gcn>, module: &mut Module) -> Result<(), Error> {
    if !module
        .globals()
        .any(|(_, it)| it.as_intrinsic().is_some_and(|name| name.contains("buffer.")))
    {
        return Ok(());
    }
    let intrinsics = Intrinsics::new(module, &TABLES.description);
    // The call's opcode, and the position and the value of a scalar offset that is no constant.
    let variable_offset = |body: &Body, call: &Instruction| {
        let opcode = intrinsics.target_opcode(body, call)?;
        let position = buffer::scalar_offset_position(opcode)?;
        let offset = body.arguments(call).get(position).filter(|it| it.ty == TypeId::I32)?;
        Some((opcode, position, offset.value()?))
    };
    let mut work = Vec::new();
    for (id, calls) in find_all(module, |body, it| variable_offset(body, it).is_some()) {
        let function = module.global(id).as_definition().expect("it has instructions");
        let (body, convention) = (&function.body, Convention::of(&function.signature));
        let is_graphics = convention.is_ok_and(Convention::is_graphics);
        let described =
            calls.into_iter().filter_map(|call| Some((call, variable_offset(body, &body[call])?)));
        let mut calls: Vec<_> = described
            .filter(|(_, (opcode, ..))| is_graphics || buffer::loads_into_lds(*opcode))
            .collect();
        if calls.is_empty() {
            continue;
        }
        let (flow, uses) = (Flow::new(body), Uses::new(body));
        let uniformity = Uniformity::for_target(
            target,
            module,
            &intrinsics,
            function,
            &flow,
            &uses,
            PartlyUndefined::Uniform,
        );
        calls.retain(|(_, (.., offset))| {
            uniformity.as_ref().is_some_and(|it| it.is_divergent(*offset))
        });
        work.extend(target.0.subtarget_of(function).ok().map(|subtarget| (id, subtarget, calls)));
    }
    for (id, subtarget, calls) in work {
        module.edit_body(id, |module, body| {
            for (call, (_, position, _)) in calls.into_iter().rev() {
                expand(&mut Builder::before(module, body, call), &subtarget, call, position);
            }
        });
    }
    Ok(())
}

/// Each turn serves the lanes that have the first lane's offset.
fn expand(builder: &mut Builder<'_>, subtarget: &Subtarget, call: ValueId, position: usize) {
    let own = builder.body.arguments(&builder.body[call])[position];
    let lanes = LaneLoop::open(builder, subtarget, call);
    let first = builder.call_intrinsic("llvm.amdgcn.readfirstlane.i32", TypeId::I32, &[own]);
    let is_served = builder.compare(CondCode::EQ, own, first);
    let access = builder.body.clone_instruction(call);
    builder.body.operands_mut(access)[1 + position] = first;
    let result = lanes.run_where(builder, is_served, access);
    lanes.close(builder, is_served, result);
}
