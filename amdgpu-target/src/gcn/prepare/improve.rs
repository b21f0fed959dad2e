//! Runs the passes that only make code better, with what the GPU prefers.
//!
//! They leave alone a module that llc has prepared. Its masks of lanes tie each instruction to its block.

use crate::gcn::abi::{Convention, Input, Stage, max_workitem};
use crate::gcn::{Bound, Gcn, Generation, Subtarget, TABLES, access, address_space_facts, space};
use isel_codegen::analysis::{AddressSpaces, Effects, Flow, PartlyUndefined, Uniformity, Uses};
use isel_codegen::ir::{Body, GlobalId, Instruction, Module, Op, Signature};
use isel_codegen::prepare as generic;

/// The bytes of a function's private arrays that may stay in registers, though it indexes them by variables.
const INDEXED_BYTES: u64 = 256;

pub(super) struct Spaces;

impl AddressSpaces for Spaces {
    fn may_overlap(&self, first: u32, second: u32) -> bool {
        let both = address_space_facts(first).zip(address_space_facts(second));
        both.is_none_or(|(first, second)| first.memories & second.memories != 0)
    }

    fn is_accessible(&self, space: u32) -> bool {
        address_space_facts(space).is_some()
    }

    fn is_constant(&self, space: u32) -> bool {
        address_space_facts(space).is_some_and(|it| it.is_constant)
    }
}

/// Whether llc's marks or its intrinsics for masks of lanes are in a module.
pub(super) fn is_prepared(module: &Module) -> bool {
    let declares = |name| module.find_global(name).is_some();
    module.has_text(super::control_flow::UNIFORM)
        || ["llvm.amdgcn.end.cf", "llvm.amdgcn.end.cf.i32", "llvm.amdgcn.end.cf.i64"]
            .into_iter()
            .any(declares)
        || ["llvm.amdgcn.if", "llvm.amdgcn.if.i32", "llvm.amdgcn.if.i64"].into_iter().any(declares)
        || ["llvm.amdgcn.loop", "llvm.amdgcn.loop.i32", "llvm.amdgcn.loop.i64"]
            .into_iter()
            .any(declares)
}

/// Runs a pass on each function of a module that is not prepared.
pub(super) fn each(
    target: &Bound<Gcn>,
    module: &mut Module,
    pass: impl FnMut(&mut Module, GlobalId, &mut Body, &Effects),
) {
    if !target.0.is_prepared {
        generic::each_function(module, &TABLES.description, pass);
    }
}

pub(super) fn signature(module: &Module, id: GlobalId) -> &Signature {
    &module.global(id).as_function().expect("it is a function").signature
}

/// The subtarget of each function in turn. Most have that of the one before.
struct Subtargets<'a>(&'a Gcn, Option<(isel_codegen::ir::Attributes, Option<Subtarget>)>);

impl Subtargets<'_> {
    /// None where selection reports an attribute.
    fn of(&mut self, module: &Module, id: GlobalId) -> Option<&Subtarget> {
        let function = module.global(id).as_function()?;
        let attributes = &function.signature.attributes;
        self.1.take_if(|known| known.0 != *attributes);
        let new = || (attributes.clone(), self.0.subtarget_of(function).ok());
        self.1.get_or_insert_with(new).1.as_ref()
    }
}

pub(super) fn inline(target: &Bound<Gcn>, module: &mut Module) {
    let changes_code = |name: &str| {
        name.ends_with("fp-math") && name != "no-trapping-math"
            || matches!(
                name,
                "denormal-fp-math-f32"
                    | "strictfp"
                    | "amdgpu-unsafe-fp-atomics"
                    | "amdgpu-ieee"
                    | "amdgpu-dx10-clamp"
                    | "amdgpu-32bit-address-high-bits"
                    | "target-features"
            )
    };
    if !target.0.is_prepared {
        generic::inline_functions(module, changes_code);
    }
}

pub(super) fn simplify_flow(target: &Bound<Gcn>, module: &mut Module) {
    each(target, module, |module, _, body, _| generic::simplify_flow(module, body))
}

pub(super) fn promote(target: &Bound<Gcn>, module: &mut Module) {
    each(target, module, |module, _, body, effects| {
        generic::promote_objects(module, body, effects, INDEXED_BYTES);
    })
}

/// The host can name no LDS and no private memory, so the pointers that it gives a kernel are global.
pub(super) fn infer_spaces(target: &Bound<Gcn>, module: &mut Module) {
    each(target, module, |module, id, body, _| {
        let is_kernel =
            Convention::of(signature(module, id)).is_ok_and(|it| it == Convention::Kernel);
        let assumed = |module: &Module, body: &Body, it: &Instruction| {
            let is_from_host = match it.op {
                Op::Argument(index) => {
                    is_kernel && !signature(module, id).parameter(index as usize).has("byref")
                }
                Op::Load(_) => {
                    module.types.address_space(body.operands(it)[0].ty) == Some(space::CONSTANT)
                }
                _ => false,
            };
            is_from_host.then_some(space::GLOBAL)
        };
        generic::infer_address_spaces(module, body, space::FLAT, &Spaces, assumed);
    })
}

/// A flat access takes its aperture from its base, and older hardware checks the base against the bounds.
pub(super) fn split_offsets(target: &Bound<Gcn>, module: &mut Module) {
    let mut subtargets = Subtargets(&target.0, None);
    each(target, module, |module, id, body, effects| {
        let Some(generation) = subtargets.of(module, id).map(|it| it.generation) else { return };
        generic::mark_sums_without_carry(body, |body, call| {
            match Input::read_by(effects.intrinsics.target_opcode(body, call)?)? {
                Input::Workitem(axis) => Some(max_workitem(module, module.global(id), axis)),
                _ => None,
            }
        });
        generic::split_offsets(module, body, |it| match it {
            space::GLOBAL | space::CONSTANT => true,
            space::LOCAL => generation > Generation::Gfx6,
            _ => false,
        });
    })
}

pub(super) fn number_values(target: &Bound<Gcn>, module: &mut Module) {
    each(target, module, |module, _, body, effects| {
        generic::number_values(module, body, effects, &Spaces);
    })
}

pub(super) fn hoist(target: &Bound<Gcn>, module: &mut Module) {
    each(target, module, |module, _, body, effects| {
        generic::hoist_invariants(module, body, effects, &Spaces);
    })
}

pub(super) fn join(target: &Bound<Gcn>, module: &mut Module) {
    let mut subtargets = Subtargets(&target.0, None);
    each(target, module, |module, id, body, effects| {
        let (signature, Some(subtarget)) =
            (signature(module, id).clone(), subtargets.of(module, id))
        else {
            return;
        };
        let is_better = |it| access::is_worth_joining(subtarget, it);
        generic::join_accesses(module, &signature, body, effects, &Spaces, is_better);
    })
}

/// An address of 32 bits takes one instruction as it is.
pub(super) fn reduce_strength(target: &Bound<Gcn>, module: &mut Module) {
    each(target, module, |module, _, body, _| {
        generic::reduce_strength(module, body, |it| matches!(it, space::GLOBAL | space::CONSTANT));
    })
}

/// A comparison on which lanes agree costs least right before its branch. Any other is kept as a mask.
pub(super) fn sink(target: &Bound<Gcn>, module: &mut Module) {
    if target.0.is_prepared {
        return;
    }
    let effects = Effects::new(module, &TABLES.description);
    for id in module.definitions() {
        let function = module.global(id).as_definition().expect("it is a definition");
        let body = &function.body;
        let tests_earlier = |block| {
            let test =
                body.operands(body.terminator(block)).first().and_then(|&it| body.definition(it));
            test.is_some_and(|it| matches!(it.op, Op::ICmp(_)) && it.block() != Some(block))
        };
        let uniformity = body.blocks().any(tests_earlier).then(|| {
            let (flow, uses, undefined) =
                (Flow::new(body), Uses::new(body), PartlyUndefined::Divergent);
            Uniformity::for_target(
                target,
                module,
                &effects.intrinsics,
                function,
                &flow,
                &uses,
                undefined,
            )
        });
        let uniformity = uniformity.flatten();
        module.edit_body(id, |module, body| {
            generic::sink_operands(module, body, |it| {
                matches!(it.op, Op::ICmp(_))
                    && uniformity.as_ref().is_some_and(|all| !all.is_divergent(it.id))
            });
        });
    }
}

/// The hardware is asked for each input of a pixel shader that has a user, so this runs on any module.
pub(super) fn remove_dead_code(target: &Bound<Gcn>, module: &mut Module) {
    let is_pixel_shader = |module: &Module, id| {
        Convention::of(signature(module, id)).is_ok_and(|it| it == Convention::Shader(Stage::Pixel))
    };
    let is_wanted = |module: &Module, id| !target.0.is_prepared || is_pixel_shader(module, id);
    if module.definitions().into_iter().any(|id| is_wanted(module, id)) {
        generic::each_function(module, &TABLES.description, |module, id, body, effects| {
            if is_wanted(module, id) {
                generic::remove_dead_code(body, effects)
            }
        });
    }
}
