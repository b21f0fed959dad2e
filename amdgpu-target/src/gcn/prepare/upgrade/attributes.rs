//! The attributes, features and scopes of other versions.

use crate::gcn::prepare::atomics::COARSE_GRAINED;
use crate::gcn::prepare::find_all;
use crate::gcn::settings::Denormals;
use crate::gcn::space;
use isel_codegen::ir::{Attributes, Function, Instruction, Module, Op, TypeId};
use isel_codegen::{Error, ErrorKind};
use isel_runtime::Opcode;
use rustc_hash::FxHashMap;

/// The features that LLVM 19 has no name for. Each is either a part of some CPUs that we know, or of a
/// CPU whose intrinsics are refused. So none changes the code.
const FOREIGN_FEATURES: &str = "1024-addressable-vgprs 45-bit-num-records-buffer-resource \
    64-bit-literals add-min-max-insts add-sub-u64-insts addressablelocalmemorysize163840 \
    addressablelocalmemorysize32768 addressablelocalmemorysize327680 addressablelocalmemorysize65536 \
    ashr-pk-insts assembler-permissive-wavesize bf16-cvt-insts bf16-pk-insts bf16-trans-insts \
    bf8-cvt-scale-insts bitop3-insts block-vgpr-csr bvh-dual-bvh-8-insts clusters cube-insts \
    cvt-fp8-vop1-bug cvt-norm-insts cvt-pk-f16-f32-inst cvt-pknorm-vop2-insts cvt-pknorm-vop3-insts \
    d16-write-vgpr32 dot12-insts dot13-insts emulated-system-scope-atomics \
    f16bf16-to-fp6bf6-cvt-scale-insts f32-to-f16bf16-cvt-sr-insts flat-gvs-mode fma-mix-bf16-insts \
    fp4-cvt-scale-insts fp6bf6-cvt-scale-insts fp8-cvt-scale-insts fp8e5m3-insts gfx1250-insts \
    gfx950-insts globally-addressable-scratch ieee-minimum-maximum-insts lds-barrier-arrive-atomic \
    lerp-inst lshl-add-u64-inst mad-u32-inst mcast-load-insts min3-max3-pkf16 minimum3-maximum3-f16 \
    minimum3-maximum3-f32 minimum3-maximum3-pkf16 permlane16-swap permlane32-swap \
    pk-add-min-max-insts point-sample-accel prng-inst qsad-insts relaxed-buffer-oob-mode \
    s-wakeup-barrier-inst sad-insts safe-cu-prefetch safe-smem-prefetch setprio-inc-wg-inst \
    setreg-vgpr-msb-fixup tanh-insts tensor-cvt-lut-insts transpose-load-f4f6-insts vgpr-align2 \
    vmem-pref-insts vmem-to-lds-load-insts wait-xcnt waits-before-system-scope-stores xf32-insts";

/// Gives an error for each function that asks for what LLVM 19 cannot do.
pub(super) fn run(module: &mut Module) -> Vec<Error> {
    // Most functions share their attributes with others.
    let mut known = FxHashMap::<String, String>::default();
    let mut refusals = Vec::new();
    let is_stated = module.has_text(COARSE_GRAINED);
    let mut definitions = module.globals().filter_map(|it| it.1.as_definition());
    let has_strict_update =
        is_stated && definitions.any(|it| allows_float_atomics(module, it) == Some(false));
    drop(definitions);
    // llc reads the features of a declaration too.
    for id in module.globals().map(|it| it.0).collect::<Vec<_>>() {
        let Some(function) = module.global(id).as_function() else { continue };
        let mut attributes = function.signature.attributes.clone();
        if let Some(cause) = module.global(id).as_definition().and_then(refusal) {
            let global = module.global(id);
            let message = format!("cannot select `@{}`: {cause} is not supported", global.name);
            refusals.push(Error::of(ErrorKind::Unsupported, message).at(module, global.location));
        }
        drop_foreign_features(&mut attributes, &mut known);
        if attributes.text("amdgpu-agpr-alloc").is_some_and(|range| range == "0" || range == "0,0")
        {
            attributes.set_text("amdgpu-no-agpr", "");
        }
        if attributes.text("uniform-work-group-size") == Some("") {
            attributes.set_text("uniform-work-group-size", "true");
        }
        // llc may inline a callee, whose updates would then come under the attribute too.
        if is_stated
            && allows_float_atomics(module, function) == Some(true)
            && !(has_strict_update && calls_a_definition(module, function))
        {
            attributes.set_text("amdgpu-unsafe-fp-atomics", "true");
        }
        if let Some(function) = module.global_mut(id).as_function_mut() {
            function.signature.attributes = attributes;
        }
    }
    widen_cluster_scopes(module);
    refusals
}

fn refusal(function: &Function) -> Option<&'static str> {
    let block_size = function.signature.attributes.text("amdgpu-dynamic-vgpr-block-size");
    if function.signature.convention == "amdgpu_gfx_whole_wave" {
        return Some("the calling convention `amdgpu_gfx_whole_wave`");
    }
    block_size.filter(|&size| size != "0").map(|_| "`amdgpu-dynamic-vgpr-block-size`")
}

fn drop_foreign_features(attributes: &mut Attributes, known: &mut FxHashMap<String, String>) {
    let Some(features) = attributes.text("target-features") else { return };
    if !known.contains_key(features) {
        let is_foreign = |change: &str| {
            let name = change.trim().trim_start_matches(['+', '-']);
            FOREIGN_FEATURES.split(' ').any(|foreign| foreign == name)
        };
        let kept: Vec<_> = features.split(',').filter(|change| !is_foreign(change)).collect();
        known.insert(features.to_owned(), kept.join(","));
    }
    let kept = &known[features];
    if kept != features {
        attributes.set_text("target-features", kept);
    }
}

/// Since LLVM 20 each `atomicrmw` states what LLVM 19 has one attribute for. That holds for a function
/// if all of its updates of floats in global memory state it. One with none has no answer.
fn allows_float_atomics(module: &Module, function: &Function) -> Option<bool> {
    let ([single, _], body) = (Denormals::of(function), &function.body);
    let is_float_update = |it: &&Instruction| {
        matches!(
            it.op,
            Op::ReadModifyWrite(
                Opcode::ATOMIC_LOAD_FADD | Opcode::ATOMIC_LOAD_FMIN | Opcode::ATOMIC_LOAD_FMAX,
                _
            )
        ) && module.types.address_space(body.operands(it)[0].ty) != Some(space::LOCAL)
    };
    let is_allowed = |it: &Instruction| {
        let states = |name| module.attachment(it.attachments, name).is_some();
        let may_flush = matches!(it.op, Op::ReadModifyWrite(Opcode::ATOMIC_LOAD_FADD, _))
            && it.ty == TypeId::FLOAT;
        states(COARSE_GRAINED)
            && (!may_flush
                || states("amdgpu.ignore.denormal.mode")
                || single.flushes_results && single.flushes_operands)
    };
    let mut updates = body.all_instructions().filter(is_float_update).peekable();
    updates.peek()?;
    Some(updates.all(is_allowed))
}

fn calls_a_definition(module: &Module, function: &Function) -> bool {
    let calls = function.body.all_instructions().filter(|it| matches!(it.op, Op::Call(_)));
    let mut callees = calls.filter_map(|call| function.body.operands(call)[0].global());
    callees.any(|callee| module.global(callee).as_intrinsic().is_none())
}

/// On a GPU with no clusters of workgroups, a cluster's scope is the agent's.
fn widen_cluster_scopes(module: &mut Module) {
    if !module.scopes().iter().any(|name| name.starts_with("cluster")) {
        return;
    }
    for (id, accesses) in find_all(module, |_, it| it.op.access().is_some()) {
        module.edit_body(id, |module, body| {
            for value in accesses {
                let Some(access) = body[value].op.access_mut() else { continue };
                let wider = match &*module.scopes()[usize::from(access.scope.0)] {
                    "cluster" => "agent",
                    "cluster-one-as" => "agent-one-as",
                    _ => continue,
                };
                access.scope = module.scope(wider).unwrap_or(access.scope);
            }
        });
    }
    module.renumber_scopes();
}
