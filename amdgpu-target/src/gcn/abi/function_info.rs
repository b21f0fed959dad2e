//! Writes `machineFunctionInfo`. llc resets whatever is left out of it to a default.

use super::Convention;
use crate::gcn::settings::Denormals;
use crate::gcn::subtarget::Os;
use crate::gcn::{Gcn, TABLES, reg};
use isel_codegen::Context;
use isel_runtime::PhysReg;
use std::fmt::{Display, Write};

struct Quoted(PhysReg);

impl Display for Quoted {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for distance in 0..self.0.count().into() {
            f.write_str(if distance == 0 { "'$" } else { "_" })?;
            let name = TABLES.description.register_name(self.0.offset(distance));
            name.chars().try_for_each(|letter| f.write_char(letter.to_ascii_lowercase()))?;
        }
        f.write_char('\'')
    }
}

impl Gcn {
    pub(in crate::gcn) fn write_function_info(&self, context: &Context<'_>, out: &mut String) {
        let (abi, subtarget) = (&self.abi, &self.subtarget);
        let attribute = |name| context.function.signature.attributes.get(context.module, name);
        out.push_str("machineFunctionInfo:\n");
        let mut field = |name: &str, value: &dyn Display| _ = writeln!(out, "  {name}: {value}");
        field("ldsSize", &self.shared_memory.local_size);
        if self.shared_memory.region_size != 0 {
            field("gdsSize", &self.shared_memory.region_size);
        }
        if abi.convention == Convention::Kernel {
            field("explicitKernArgSize", &abi.kernel_arguments.0);
            field(
                "maxKernArgAlign",
                &abi.kernel_arguments.1.max(if subtarget.os == Os::Hsa { 8 } else { 4 }),
            );
        }
        if abi.convention.is_entry() {
            field("isEntryFunction", &true);
            field("psInputAddr", &abi.pixel_inputs.0);
            field("psInputEnable", &abi.pixel_inputs.1);
        } else {
            if !subtarget.uses_flat_scratch() {
                field("scratchRSrcReg", &Quoted(abi.scratch_descriptor()));
            }
            field("bytesInStackArgArea", &abi.stack_arguments);
            field("stackPtrOffsetReg", &Quoted(reg::SGPR32));
            field("frameOffsetReg", &Quoted(reg::SGPR33));
        }
        field("returnsVoid", &!abi.returns_values);
        let switches = [
            ("noSignedZerosFPMath", "no-signed-zeros-fp-math"),
            ("memoryBound", "amdgpu-memory-bound"),
            ("waveLimiter", "amdgpu-wave-limiter"),
        ];
        for (name, _) in switches.into_iter().filter(|(_, key)| attribute(key) == Some("true")) {
            field(name, &true);
        }
        if subtarget.address_high_bits != 0 {
            field("highBitsOf32BitAddress", &subtarget.address_high_bits);
        }
        let [single, others] = Denormals::of(context.module, context.function);
        let _ = writeln!(
            out,
            "  mode: {{ ieee: {}, dx10-clamp: {}, fp32-input-denormals: {}, fp32-output-denormals: {}, \
             fp64-fp16-input-denormals: {}, fp64-fp16-output-denormals: {} }}",
            subtarget.mode.ieee,
            subtarget.mode.dx10_clamp,
            !single.flushes_operands,
            !single.flushes_results,
            !others.flushes_operands,
            !others.flushes_results,
        );
        for (index, place) in abi.inputs.places.iter().enumerate() {
            let heading = if index == 0 { "  argumentInfo:\n" } else { "" };
            let _ = write!(
                out,
                "{heading}    {}: {{ reg: {}",
                place.input.name(),
                Quoted(place.register)
            );
            if !matches!(place.mask, 0 | u32::MAX) {
                let _ = write!(out, ", mask: {}", place.mask);
            }
            out.push_str(" }\n");
        }
    }
}
