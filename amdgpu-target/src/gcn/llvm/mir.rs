//! What llc needs in MIR beyond the instructions.

use crate::gcn::abi::{Convention, REGISTER_MASKS};
use crate::gcn::facts::Facts;
use crate::gcn::global_address::RELOCATIONS;
use crate::gcn::{Os, reg, space};
use isel_codegen::Options;
use isel_codegen::ir::{Constant, GlobalId, Linkage, Module, Type, TypeId};
use isel_codegen::llvm::{Mapping, MirAdapter, MirNames};
use isel_runtime::{MachineFunction, RegClassId};

pub(in crate::gcn) struct Adapter;

impl MirAdapter for Adapter {
    fn names(&self) -> MirNames {
        MirNames {
            relocations: RELOCATIONS,
            register_masks: REGISTER_MASKS,
            memory_flags: &["amdgpu-noclobber", "amdgpu-last-use"],
        }
    }

    fn class_number(&self, class: RegClassId) -> Option<u16> {
        super::class_numbers::of(class)
    }

    /// An entry function's stack registers are placeholders until llc's `finalize-isel`.
    fn is_valid_as_selected(&self) -> bool {
        false
    }

    fn takes_final_code(&self) -> bool {
        true
    }

    fn mark_liveness(&self, function: &mut MachineFunction) {
        crate::gcn::native::mark_liveness(function);
    }

    /// llc resets whatever is left out: a number to 0, `returnsVoid` and the modes to true, and other
    /// flags to false.
    fn function_info(&self, function: &MachineFunction, info: &mut Mapping<'_>) {
        let facts @ Facts { subtarget, abi, shared_memory, .. } = Facts::of(function);
        let dynamic_align = shared_memory.dynamic_align.unwrap_or(1);
        let lds_size = shared_memory.local_size.checked_next_multiple_of(dynamic_align);
        let mut unless_zero = |key, number| {
            if number != 0 {
                info.number(key, number);
            }
        };
        unless_zero("ldsSize", lds_size.unwrap_or(u32::MAX));
        unless_zero("gdsSize", shared_memory.region_size);
        unless_zero("highBitsOf32BitAddress", subtarget.address_high_bits);
        if abi.convention.is_entry() {
            unless_zero("psInputAddr", abi.pixel_inputs.0);
            unless_zero("psInputEnable", abi.pixel_inputs.1);
            info.flag("isEntryFunction", true);
        } else {
            unless_zero("bytesInStackArgArea", abi.stack_arguments);
            if !subtarget.uses_flat_scratch() {
                info.register("scratchRSrcReg", abi.scratch_descriptor());
            }
            info.register("stackPtrOffsetReg", reg::SGPR32);
            if abi.convention == Convention::Chain {
                info.flag("isChainFunction", true);
            } else {
                info.register("frameOffsetReg", reg::SGPR33);
            }
        }
        if dynamic_align > 1 {
            info.number("dynLDSAlign", dynamic_align);
        }
        if abi.convention == Convention::Kernel {
            info.number("explicitKernArgSize", abi.kernel_arguments.0);
            info.number(
                "maxKernArgAlign",
                abi.kernel_arguments.1.max(if subtarget.os == Os::Hsa { 8 } else { 4 }),
            );
        }
        if abi.returns_values {
            info.flag("returnsVoid", false);
        }
        let switches = [
            ("noSignedZerosFPMath", facts.ignores_sign_of_zero),
            ("memoryBound", facts.is_memory_bound),
            ("waveLimiter", facts.limits_waves),
        ];
        switches.into_iter().filter(|it| it.1).for_each(|(name, _)| info.flag(name, true));
        info.mapping("mode", |mode| {
            let [single, others] = facts.denormals;
            let switches = [
                ("ieee", subtarget.mode.ieee),
                ("dx10-clamp", subtarget.mode.dx10_clamp),
                ("fp32-input-denormals", !single.flushes_operands),
                ("fp32-output-denormals", !single.flushes_results),
                ("fp64-fp16-input-denormals", !others.flushes_operands),
                ("fp64-fp16-output-denormals", !others.flushes_results),
            ];
            switches.into_iter().filter(|it| !it.1).for_each(|(name, _)| mode.flag(name, false));
        });
        info.mapping("argumentInfo", |inputs| {
            for place in &abi.inputs.places {
                let mask = Some(place.mask).filter(|mask| !matches!(*mask, 0 | u32::MAX));
                inputs.register_bits(place.input.name(), place.register, mask);
            }
        });
    }

    fn needs_facts(&self, facts: &isel_runtime::Facts) -> bool {
        facts.get::<Facts>().is_some_and(|facts| facts.shared_memory.dynamic_align.is_some())
    }

    fn annotate(
        &self,
        module: &mut Module,
        options: &Options,
        functions: &[(GlobalId, &isel_runtime::Facts)],
    ) {
        crate::llvm::record_target(module, options);
        keep_saving_registers(module);
        functions.iter().for_each(|&(id, _)| mark_dynamic_lds(module, id));
    }
}

/// llc has a local function save no registers unless its address is taken. It then tells the callers
/// what the function clobbers, but not those that it has read from MIR.
fn keep_saving_registers(module: &mut Module) {
    let mut local = module.definitions();
    local.retain(|&id| {
        module.global(id).linkage.is_local() && module.global(id).address_space == space::FLAT
    });
    if !local.is_empty() {
        let ty = module.types.intern(Type::Array(TypeId::PTR, local.len() as u64));
        let addresses = local.into_iter().map(|id| module.address_of(id)).collect();
        let addresses = module.add_constant(ty, Constant::Members(addresses));
        let list = module.add_variable("address.taken", ty, Some(addresses));
        let list = module.global_mut(list);
        // llc emits nothing of this section.
        (list.linkage, list.properties_mut().section) =
            (Linkage::Private, Some("llvm.metadata".into()));
    }
}

/// llc learns from a variable with the kernel's name that a launch adds LDS.
fn mark_dynamic_lds(module: &mut Module, kernel: GlobalId) {
    let name =
        format!("llvm.amdgcn.{}.dynlds", module.global(kernel).name.as_text().unwrap_or_default());
    if module.find_global(&name).is_none() {
        let ty = module.types.intern(Type::Array(TypeId::I8, 0));
        let marker = module.add_variable(&name, ty, None);
        module.global_mut(marker).address_space = space::LOCAL;
    }
}
