//! How the triple and a function's attributes change the subtarget.

use super::occupancy::stated_workgroup_size;
use super::subtarget::{FloatMode, Os, Subtarget};
use super::{Features, Gcn, Generation, abi::Convention};
use crate::attributes;
use isel_codegen::ir::Function;
use isel_runtime::Refusal;

/// A function's own `target-cpu` and `target-features`.
#[derive(Default, PartialEq)]
pub(super) struct TargetAttributes {
    cpu: String,
    features: String,
}

pub(super) fn os_of(triple: &str) -> Result<Os, Refusal> {
    let mut parts = triple.split('-');
    if parts.next() != Some("amdgcn") && !super::prepare::upgrade::triple::is_newer(triple) {
        return Err(Refusal::new(format!("the triple `{triple}` is not for `amdgcn`")));
    }
    let systems = parts.map(|part| match part {
        "amdhsa" => Os::Hsa,
        "amdpal" => Os::Pal,
        "mesa3d" => Os::Mesa,
        _ => Os::None,
    });
    match systems.enumerate().find(|&(_, os)| os != Os::None) {
        None => Ok(Os::None),
        Some((1, os)) => Ok(os),
        // llc would not see it there, and the two would not agree on a kernel's inputs.
        Some(_) => Err(Refusal::new(format!(
            "the triple `{triple}` must name its system third, as `amdgcn-amd-amdhsa` does"
        ))),
    }
}

/// Whether preparation has found that an entry function needs a stack.
pub(super) fn has_stack(function: &Function) -> bool {
    ["amdgpu-calls", "amdgpu-stack-objects"]
        .iter()
        .any(|name| function.signature.attributes.has(name))
}

/// What happens to denormal results and operands, as `denormal-fp-math` spells it.
#[derive(Clone, Copy, Default)]
pub(super) struct Denormals {
    pub flushes_results: bool,
    pub flushes_operands: bool,
    /// The caller chooses, or results and operands differ.
    irregular: bool,
}

impl Denormals {
    fn new(attribute: &str) -> Self {
        let (results, operands) = attribute.split_once(',').unwrap_or((attribute, attribute));
        Self {
            flushes_results: results == "preserve-sign",
            flushes_operands: operands == "preserve-sign",
            irregular: attribute.contains("dynamic") || results != operands,
        }
    }

    /// The modes for `f32`, and for the other formats.
    pub fn of(function: &Function) -> [Self; 2] {
        let attribute =
            |name| function.signature.attributes.text(name).filter(|text| !text.is_empty());
        let general = attribute("denormal-fp-math");
        [attribute("denormal-fp-math-f32").or(general), general]
            .map(|text| text.map(Self::new).unwrap_or_default())
    }
}

impl Gcn {
    /// The CPU and the features of a function, without its modes.
    pub(super) fn subtarget_of(&self, function: &Function) -> Result<Subtarget, Refusal> {
        let attribute = |name| function.signature.attributes.text(name).unwrap_or_default();
        // As in llc, the function's CPU wins, and the command line's features come last.
        let cpu = Some(attribute("target-cpu")).filter(|cpu| !cpu.is_empty());
        let features = format!("{},{}", attribute("target-features"), self.options.features);
        let mut subtarget =
            Subtarget::new(cpu.unwrap_or(&self.options.cpu), &features).map_err(Refusal::new)?;
        (subtarget.os, subtarget.llc_finishes) = (self.subtarget.os, self.subtarget.llc_finishes);
        Ok(subtarget)
    }

    /// Makes the subtarget that of a function. Returns whether it changed.
    pub(super) fn adopt_settings(
        &mut self,
        function: &Function,
        convention: Convention,
    ) -> Result<bool, Refusal> {
        let basis = Some((function.signature.attributes.clone(), convention));
        if self.settings_basis.take() == basis {
            self.settings_basis = basis;
            return Ok(false);
        }
        attributes::check_numbers(&function.signature.attributes)?;
        let attribute = |name| function.signature.attributes.text(name).unwrap_or_default();
        let (cpu, features) = (attribute("target-cpu"), attribute("target-features"));
        let mut subtarget = self.subtarget.clone();
        if (cpu, features) != (&self.attributes.cpu, &self.attributes.features) {
            subtarget = self.subtarget_of(function)?;
            self.attributes = TargetAttributes { cpu: cpu.into(), features: features.into() };
        }
        let switch = |name, default| match attribute(name) {
            text if text.is_empty() || subtarget.generation >= Generation::Gfx12 => default,
            text => text == "true",
        };
        let [single, others] = Denormals::of(function);
        subtarget.mode = FloatMode {
            ieee: switch("amdgpu-ieee", !convention.is_shader()),
            dx10_clamp: switch("amdgpu-dx10-clamp", true),
            f32_denormals: !(single.flushes_results && single.flushes_operands),
            f64_f16_denormals: !(others.flushes_results && others.flushes_operands),
            dynamic_denormals: single.irregular || others.irregular,
        };
        subtarget.address_high_bits =
            attributes::number(&function.signature.attributes, "amdgpu-32bit-address-high-bits")
                .unwrap_or(0);
        subtarget.flat_reaches_private =
            !convention.is_entry() || subtarget.uses_flat_scratch() || has_stack(function);
        subtarget.is_entry = convention.is_entry();
        let lanes = if subtarget.has(Features::WAVE32) { 32 } else { 64 };
        subtarget.is_one_wave =
            stated_workgroup_size(&function.signature.attributes).is_some_and(|it| it <= lanes);
        self.settings_basis = basis;
        Ok(std::mem::replace(&mut self.subtarget, subtarget) != self.subtarget)
    }
}
