//! The type `Features`, with the tables of features and CPUs.

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use rustc_hash::FxHashSet;

use super::super::allow_lints;
use super::super::names::{identifier, is_identifier};
use super::{Facts, Made};
use crate::records::RecordId;

impl Facts<'_> {
    pub(super) fn features(&mut self) -> Made {
        let records = self.records;
        let (features, cpus) =
            (records.defs_of_named("SubtargetFeature"), records.defs_of_named("Processor"));
        let Some(&first) = features.first().or(cpus.first()) else { return Ok(quote!()) };
        self.item(first, "Features")?;
        self.features = features.iter().copied().zip(0..).collect();
        let text = |record, field| records.str_field(record, field).unwrap_or_default();
        for (all, kind) in [(&features, "feature"), (&cpus, "CPU")] {
            let mut names = FxHashSet::default();
            if let Some(&again) = all.iter().find(|&&it| !names.insert(text(it, "Name"))) {
                return Err(self
                    .error(again, format!("another {kind} is called '{}'", text(again, "Name"))));
            }
        }
        let (mut constants, mut taken) = (Vec::new(), FxHashSet::from_iter(["FEATURES", "CPUS"]));
        for &feature in &features {
            let name = match text(feature, "FieldName") {
                "" if records.is_anonymous(feature) => continue,
                "" => records.name(feature),
                given => given,
            };
            if !is_identifier(name) || !taken.insert(name) {
                return Err(
                    self.error(feature, format!("'{name}' cannot be a new constant of Features"))
                );
            }
            let (name, set) = (identifier(name), self.set_of([feature]));
            constants.push(quote!(pub const #name: Self = #set;));
        }
        let described = features.iter().map(|&feature| {
            let (name, description) = (text(feature, "Name"), text(feature, "Desc"));
            let (itself, implied) = (self.set_of([feature]), self.implied_by([feature]));
            quote!(::isel_runtime::FeatureDesc { name: #name, description: #description, itself: #itself, implied: #implied })
        });
        let cpus = cpus.iter().map(|&cpu| {
            let (name, set) =
                (text(cpu, "Name"), self.implied_by(records.def_list_field(cpu, "Features")));
            quote!((#name, #set))
        });
        let (allow, words) =
            (allow_lints(), Literal::usize_unsuffixed(self.features.len().div_ceil(64)));
        Ok(quote! {
            ::isel_runtime::feature_set!(#allow #words);

            #allow
            impl Features {
                #(#constants)*
                /// Each `SubtargetFeature`.
                pub const FEATURES: &'static [::isel_runtime::FeatureDesc<Self>] = &[#(#described),*];
                /// Each `Processor`'s name and features.
                pub const CPUS: &'static [(&'static str, Self)] = &[#(#cpus),*];
            }
        })
    }

    fn set_of(&self, features: impl IntoIterator<Item = RecordId>) -> TokenStream {
        let mut words = vec![0_u64; self.features.len().div_ceil(64)];
        for bit in features.into_iter().filter_map(|it| self.features.get(&it)) {
            words[bit / 64] |= 1 << (bit % 64);
        }
        quote!(Features([#(#words),*]))
    }

    /// The set of some features and all that they imply.
    pub(super) fn implied_by(&self, features: impl IntoIterator<Item = RecordId>) -> TokenStream {
        let (mut all, mut pending) = (FxHashSet::default(), Vec::from_iter(features));
        while let Some(feature) = pending.pop() {
            if all.insert(feature) {
                pending.extend(self.records.def_list_field(feature, "Implies"));
            }
        }
        self.set_of(all)
    }
}
