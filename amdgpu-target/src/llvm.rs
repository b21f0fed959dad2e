//! What both targets do for llc.

use isel_codegen::Options;
use isel_codegen::ir::{Attributes, Module};
use std::collections::HashMap;

/// Gives each function the CPU and the features that it was selected for, so that llc needs no `-mattr`.
pub(crate) fn record_target(module: &mut Module, options: &Options) {
    // Most functions share their attributes with others.
    let mut changed = HashMap::<Attributes, Attributes, rustc_hash::FxBuildHasher>::default();
    let with_target = |own: &Attributes| {
        let mut all = own.clone();
        if own.text("target-cpu").is_none_or(str::is_empty) {
            all.set_text("target-cpu", &options.cpu);
        }
        if !options.features.is_empty() {
            let features =
                [own.text("target-features").unwrap_or_default(), &options.features].join(",");
            all.set_text("target-features", features.trim_start_matches(','));
        }
        all
    };
    let mut last = None;
    for id in module.definitions() {
        let Some(function) = module.global_mut(id).as_function_mut() else { continue };
        let own = &mut function.signature.attributes;
        let (old, new) = last.take().filter(|(old, _)| old == own).unwrap_or_else(|| {
            (own.clone(), changed.entry(own.clone()).or_insert_with_key(with_target).clone())
        });
        own.clone_from(&new);
        last = Some((old, new));
    }
}
