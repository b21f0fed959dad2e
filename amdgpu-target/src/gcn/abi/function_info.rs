//! Writes `machineFunctionInfo`. llc resets whatever is left out of it to a default.

use super::Convention;
use crate::gcn::settings::Denormals;
use crate::gcn::subtarget::Os;
use crate::gcn::{Gcn, TABLES, reg};
use isel_codegen::Context;
use isel_runtime::PhysReg;

/// A value in YAML. `std::fmt` is slow enough to show beside the selection of a small function.
trait Scalar {
    fn write(&self, out: &mut String);
}

impl Scalar for bool {
    fn write(&self, out: &mut String) {
        if *self { out.push_str("true") } else { out.push_str("false") }
    }
}

impl Scalar for u32 {
    fn write(&self, out: &mut String) {
        out.push_str(itoa::Buffer::new().format(*self));
    }
}

impl Scalar for PhysReg {
    fn write(&self, out: &mut String) {
        out.push('\'');
        let start = out.len();
        for distance in 0..self.count().into() {
            out.push(if distance == 0 { '$' } else { '_' });
            out.push_str(TABLES.description.register_name(self.offset(distance)));
        }
        out[start..].make_ascii_lowercase();
        out.push('\'');
    }
}

#[inline(always)]
fn entry(out: &mut String, before: &str, name: &str, value: &dyn Scalar) {
    out.push_str(before);
    out.push_str(name);
    out.push_str(": ");
    value.write(out);
}

impl Gcn {
    pub(in crate::gcn) fn write_function_info(&self, context: &Context<'_>, out: &mut String) {
        let (abi, subtarget) = (&self.abi, &self.subtarget);
        let attribute = |name| context.function.signature.attributes.get(context.module, name);
        out.push_str("machineFunctionInfo:");
        let mut field = |name: &str, value: &dyn Scalar| entry(out, "\n  ", name, value);
        let dynamic_align = self.shared_memory.dynamic_align.unwrap_or(1);
        let size = self.shared_memory.local_size.checked_next_multiple_of(dynamic_align);
        field("ldsSize", &size.unwrap_or(u32::MAX));
        if dynamic_align > 1 {
            field("dynLDSAlign", &dynamic_align);
        }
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
                field("scratchRSrcReg", &abi.scratch_descriptor());
            }
            field("bytesInStackArgArea", &abi.stack_arguments);
            field("stackPtrOffsetReg", &reg::SGPR32);
            field("frameOffsetReg", &reg::SGPR33);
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
        entry(out, "\n  mode: { ", "ieee", &subtarget.mode.ieee);
        entry(out, ", ", "dx10-clamp", &subtarget.mode.dx10_clamp);
        entry(out, ", ", "fp32-input-denormals", &!single.flushes_operands);
        entry(out, ", ", "fp32-output-denormals", &!single.flushes_results);
        entry(out, ", ", "fp64-fp16-input-denormals", &!others.flushes_operands);
        entry(out, ", ", "fp64-fp16-output-denormals", &!others.flushes_results);
        out.push_str(" }\n");
        if !abi.inputs.places.is_empty() {
            out.push_str("  argumentInfo:\n");
        }
        for place in &abi.inputs.places {
            out.push_str("    ");
            out.push_str(place.input.name());
            entry(out, ": { ", "reg", &place.register);
            if !matches!(place.mask, 0 | u32::MAX) {
                entry(out, ", ", "mask", &place.mask);
            }
            out.push_str(" }\n");
        }
    }
}
