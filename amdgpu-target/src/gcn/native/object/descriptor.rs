//! What the hardware reads to launch a kernel (AMDGPUUsage, "Kernel Descriptor").

use super::Kernel;
use super::call_graph::CallGraph;
use crate::attributes;
use crate::gcn::abi::Input;
use crate::gcn::facts::Facts;
use crate::gcn::settings::Denormals;
use crate::gcn::{Features, Generation, occupancy, reg};
use isel_codegen::Error;
use isel_codegen::ir::{Attributes, GlobalId, Module};
use isel_codegen::native::linker_name;
use isel_machine::spell_symbol;
use std::fmt::Write;

pub(super) const SIZE: usize = 64;
/// Where it has the distance to the code.
pub(super) const CODE_OFFSET: u64 = 16;
/// The first bits of `COMPUTE_PGM_RSRC3`, `COMPUTE_PGM_RSRC1` and `COMPUTE_PGM_RSRC2`, and of the properties.
const RSRC3: usize = 44 * 8;
const RSRC1: usize = 48 * 8;
const RSRC2: usize = 52 * 8;
const PROPERTIES: usize = 56 * 8;

const MOST_LDS_BYTES: u64 = 64 << 10;
/// Before version 5 a loader adds nothing to a stack of unknown size. LLVM then asks for so much more.
const GUESSED_STACK_BYTES: u64 = 16 << 10;

pub(super) struct Descriptor<'a> {
    pub id: GlobalId,
    pub kernel: Kernel,
    pub facts: &'a Facts,
    pub attributes: &'a Attributes,
    /// The bytes of the hidden arguments, which follow the kernel's own at a multiple of 8.
    pub hidden_bytes: u32,
    /// How many of the kernel's VGPRs are accumulation registers, and where those start.
    pub agprs: u32,
    first_agpr: u32,
    uses_vcc: bool,
    version: u64,
}

impl<'a> Descriptor<'a> {
    pub fn new(
        module: &'a Module,
        id: GlobalId,
        facts: &'a Facts,
        graph: &CallGraph,
        version: u64,
    ) -> Result<Self, String> {
        let attributes =
            &module.global(id).as_function().expect("it has code").signature.attributes;
        let (subtarget, memory, mut needs) = (&facts.subtarget, &facts.shared_memory, graph.of(id));
        if needs.calls_unknown {
            // The other module does not know how many waves this kernel asks for.
            let all = occupancy::vgprs_for_workgroup(subtarget, attributes);
            let has_agprs = subtarget.is_cdna() && (needs.agprs > 0 || !facts.plan.waives_agprs);
            needs.vgprs = needs.vgprs.max(occupancy::vgprs_among(all, has_agprs));
            if has_agprs {
                needs.agprs = needs.agprs.max(all.saturating_sub(needs.vgprs.next_multiple_of(4)));
            }
            (needs.sgprs, needs.uses_vcc) = (subtarget.sgprs(), true);
        }
        let first_agpr = needs.vgprs.max(1).next_multiple_of(4);
        if needs.has_dynamic_stack && version < 5 {
            needs.stack_bytes += GUESSED_STACK_BYTES;
        }
        let wave_size = if subtarget.has(Features::WAVE32) { 32 } else { 64 };
        // The bits of a wave's size, and the bytes of the units that it counts.
        let (size_bits, unit) = match subtarget.generation {
            Generation::Gfx12 => (18, 256),
            Generation::Gfx11 => (15, 256),
            _ => (13, 1024),
        };
        let most_stack = ((1 << size_bits) - 1) * unit / u64::from(wave_size);
        let lds_bytes =
            u64::from(memory.local_size).next_multiple_of(memory.dynamic_align.unwrap_or(1).into());
        for (what, bytes, most) in
            [("LDS", lds_bytes, MOST_LDS_BYTES), ("stack", needs.stack_bytes, most_stack)]
        {
            if bytes > most {
                return Err(format!(
                    "its {what} of {bytes} bytes is larger than the limit of {most}"
                ));
            }
        }
        let hidden_bytes = match attributes::number(attributes, "amdgpu-implicitarg-num-bytes") {
            _ if attributes.has(Input::ImplicitArguments.waiver()) => 0,
            stated => stated.unwrap_or(if version < 5 { 56 } else { 256 }),
        };
        let own_bytes =
            facts.abi.kernel_arguments.0.next_multiple_of(if hidden_bytes > 0 { 8 } else { 4 });
        let argument_bytes =
            own_bytes.checked_add(hidden_bytes).and_then(|it| it.checked_next_multiple_of(4));
        let inputs =
            facts.abi.inputs.places.iter().filter(|it| !matches!(it.input, Input::Workitem(_)));
        let sgprs = inputs.map(|it| sgpr_end(it.register)).fold(needs.sgprs, u32::max);
        let kernel = Kernel {
            name: linker_name(module, id).to_string(),
            vgprs: if needs.agprs > 0 { first_agpr + needs.agprs } else { needs.vgprs.max(1) },
            sgprs: sgprs + subtarget.extra_sgprs(needs.uses_vcc),
            lds_bytes: lds_bytes as u32,
            scratch_bytes: needs.stack_bytes as u32,
            has_dynamic_stack: needs.has_dynamic_stack,
            argument_bytes: argument_bytes.ok_or("its arguments take more than 4 GiB")?,
            wave_size,
        };
        let (agprs, uses_vcc) = (needs.agprs, needs.uses_vcc);
        Ok(Self {
            id,
            kernel,
            facts,
            attributes,
            hidden_bytes,
            agprs,
            first_agpr,
            uses_vcc,
            version,
        })
    }

    /// The most VGPRs with which its largest workgroup fits.
    pub fn launchable_vgprs(&self) -> u32 {
        occupancy::vgprs_for_workgroup(&self.facts.subtarget, self.attributes)
    }

    /// Each field that a directive sets: its name after `.amdhsa_`, its first bit, and its value.
    fn fields(&self) -> Vec<(&'static str, usize, u32)> {
        let (kernel, subtarget, places) =
            (&self.kernel, &self.facts.subtarget, &self.facts.abi.inputs.places);
        let gets = |input| places.iter().any(|it| it.input == input && it.mask != 0);
        let is_user = |input| !matches!(input, Input::Workgroup(_) | Input::Workitem(_));
        let user_sgprs =
            places.iter().filter(|it| is_user(it.input)).map(|it| sgpr_end(it.register)).max();
        // gfx12 has these in trap registers, and so not among the places.
        let has_group = |axis| match subtarget.has(Features::ARCHITECTED_SGPRS) {
            true => axis == 0 || !self.attributes.has(Input::Workgroup(axis).waiver()),
            false => gets(Input::Workgroup(axis)),
        };
        let last_item = (0..3).rfind(|&axis| gets(Input::Workitem(axis))).unwrap_or(0);
        let [single, others] =
            self.facts.denormals.map(|Denormals { flushes_results, flushes_operands, .. }| {
                u32::from(!flushes_results) << 1 | u32::from(!flushes_operands)
            });
        const WAVE_SIZE: &str = "wavefront_size32";
        let has_stack = kernel.scratch_bytes > 0 || kernel.has_dynamic_stack;
        let mut fields = vec![
            ("group_segment_fixed_size", 0, kernel.lds_bytes),
            ("private_segment_fixed_size", 32, kernel.scratch_bytes),
            ("kernarg_size", 64, kernel.argument_bytes),
            ("user_sgpr_count", RSRC2 + 1, user_sgprs.unwrap_or(0)),
            ("user_sgpr_dispatch_ptr", PROPERTIES + 1, gets(Input::Dispatch).into()),
            ("user_sgpr_queue_ptr", PROPERTIES + 2, gets(Input::Queue).into()),
            ("user_sgpr_kernarg_segment_ptr", PROPERTIES + 3, gets(Input::Arguments).into()),
            ("user_sgpr_dispatch_id", PROPERTIES + 4, gets(Input::DispatchId).into()),
            (WAVE_SIZE, PROPERTIES + 10, (kernel.wave_size == 32).into()),
            ("enable_private_segment", RSRC2, has_stack.into()),
            ("system_sgpr_workgroup_id_x", RSRC2 + 7, has_group(0).into()),
            ("system_sgpr_workgroup_id_y", RSRC2 + 8, has_group(1).into()),
            ("system_sgpr_workgroup_id_z", RSRC2 + 9, has_group(2).into()),
            ("system_vgpr_workitem_id", RSRC2 + 11, last_item.into()),
            ("float_denorm_mode_32", RSRC1 + 16, single),
            ("float_denorm_mode_16_64", RSRC1 + 18, others),
        ];
        if subtarget.is_cdna() {
            fields.retain(|it| it.0 != WAVE_SIZE);
            fields.push(("tg_split", RSRC3 + 16, subtarget.has(Features::TG_SPLIT).into()));
        } else {
            fields.extend([
                (
                    "workgroup_processor_mode",
                    RSRC1 + 29,
                    (!subtarget.has(Features::CU_MODE)).into(),
                ),
                ("memory_ordered", RSRC1 + 30, 1),
                // Else the oldest wave goes first, and one that spins on an atomic can starve the others.
                ("forward_progress", RSRC1 + 31, 1),
            ]);
        }
        if self.version >= 5 {
            fields.push(("uses_dynamic_stack", PROPERTIES + 11, kernel.has_dynamic_stack.into()));
        }
        if subtarget.generation < Generation::Gfx12 {
            fields.push(("dx10_clamp", RSRC1 + 21, subtarget.mode.dx10_clamp.into()));
            fields.push(("ieee_mode", RSRC1 + 23, subtarget.mode.ieee.into()));
        }
        fields
    }

    /// All but the distance to the code.
    pub fn bytes(&self) -> [u8; SIZE] {
        let is_cdna = self.facts.subtarget.is_cdna();
        let granule = if self.kernel.wave_size == 32 || is_cdna { 8 } else { 4 };
        let mut words = [0u32; SIZE / 4];
        words[RSRC1 / 32] = self.kernel.vgprs.div_ceil(granule) - 1;
        if is_cdna {
            words[RSRC1 / 32] |= (self.kernel.sgprs.div_ceil(8) - 1) << 6;
            words[RSRC3 / 32] = self.first_agpr / 4 - 1;
        }
        self.fields()
            .into_iter()
            .for_each(|(_, first, value)| words[first / 32] |= value << (first % 32));
        std::array::from_fn(|at| words[at / 4].to_le_bytes()[at % 4])
    }

    pub fn write_directives(&self, out: &mut String) -> Result<(), Error> {
        let (kernel, subtarget) = (&self.kernel, &self.facts.subtarget);
        let name = spell_symbol(&kernel.name)?;
        _ = writeln!(
            out,
            "\n\t.section\t.rodata, \"a\", %progbits\n\t.p2align\t6\n\t.amdhsa_kernel {name}"
        );
        let counts = [
            ("next_free_vgpr", kernel.vgprs),
            ("next_free_sgpr", kernel.sgprs - subtarget.extra_sgprs(self.uses_vcc)),
            ("reserve_vcc", self.uses_vcc.into()),
        ];
        let border = subtarget.is_cdna().then_some(("accum_offset", self.first_agpr));
        for (name, value) in
            self.fields().into_iter().map(|it| (it.0, it.2)).chain(counts).chain(border)
        {
            _ = writeln!(out, "\t\t.amdhsa_{name} {value}");
        }
        out.push_str("\t.end_amdhsa_kernel\n");
        Ok(())
    }
}

fn sgpr_end(register: isel_runtime::PhysReg) -> u32 {
    u32::from(register.number() - reg::SGPR0.number()) + u32::from(register.count())
}
