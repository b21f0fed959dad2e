//! The Rust items that `GenericEnum`s, `GenericTable`s, `GenericConstants` and features stand for.

mod features;
mod tables;
mod values;

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;
use rustc_hash::{FxHashMap, FxHashSet};

use super::allow_lints;
use super::names::{identifier, is_identifier};
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::model::{Model, Reported};
use crate::patterns::Analysis;
use crate::records::{RecordId, Records};
use crate::table::Numbering;

type Made<T = TokenStream> = Result<T, Reported>;

/// The items that every file has.
const TAKEN: [&str; 9] =
    ["TABLES", "Inst", "RegClass", "reg", "subreg", "node", "phase", "Hooks", "Bound"];

struct Enum {
    name: Ident,
    class: RecordId,
    /// Each def's variant and its number.
    variants: FxHashMap<RecordId, (Ident, i64)>,
}

struct Table {
    record: RecordId,
    name: Ident,
    row_name: Ident,
    class: RecordId,
    rows: Vec<RecordId>,
    positions: FxHashMap<RecordId, usize>,
}

struct Facts<'a> {
    records: &'a Records,
    model: &'a Model,
    numbering: &'a Numbering,
    diagnostics: &'a mut Diagnostics,
    names: FxHashSet<String>,
    enums: Vec<Enum>,
    tables: Vec<Table>,
    /// Each `SubtargetFeature`'s bit.
    features: FxHashMap<RecordId, usize>,
}

/// LLVM's own tables hold C++, so a description over its prelude gets none.
pub(super) fn facts(
    Analysis { records, model, .. }: &Analysis,
    numbering: &Numbering,
    diagnostics: &mut Diagnostics,
) -> TokenStream {
    if !model.rust_code_blocks {
        return TokenStream::new();
    }
    let (enums, tables, features) = Default::default();
    let names = TAKEN.map(str::to_owned).into_iter().collect();
    let mut facts =
        Facts { records, model, numbering, diagnostics, names, enums, tables, features };
    let mut items = Vec::from_iter(facts.features());
    let each = |class| records.defs_of_named(class).into_iter();
    items.extend(each("GenericEnum").flat_map(|record| facts.enumeration(record)));
    each("GenericTable").for_each(|record| _ = facts.declare_table(record));
    items.extend((0..facts.tables.len()).flat_map(|table| facts.table(table)));
    items.extend(each("SearchIndex").flat_map(|record| facts.search_index(record)));
    items.extend(each("GenericConstants").flat_map(|record| facts.constants(record)));
    quote!(#(#items)*)
}

impl Facts<'_> {
    fn report(&mut self, record: RecordId, error: Diagnostic) -> Reported {
        self.diagnostics.push(error.with_defm_chain(self.records.defm_chain(record)));
        Reported
    }

    fn error(&mut self, record: RecordId, message: String) -> Reported {
        self.report(record, Diagnostic::error(self.records.span(record), message))
    }

    /// Takes a name among the generated items.
    fn item(&mut self, record: RecordId, name: &str) -> Made<Ident> {
        if !is_identifier(name) {
            return Err(self.error(record, format!("'{name}' cannot be the name of a Rust item")));
        }
        if !self.names.insert(name.to_owned()) {
            return Err(self.error(record, format!("another generated item is called '{name}'")));
        }
        Ok(identifier(name))
    }

    fn own_name(&mut self, record: RecordId) -> Made<Ident> {
        if self.records.is_anonymous(record) {
            return Err(
                self.error(record, "this def needs a name, which its Rust item gets".into())
            );
        }
        self.item(record, self.records.name(record))
    }

    fn filter_class(&mut self, record: RecordId) -> Made<RecordId> {
        let records = self.records;
        let name = records.str_field(record, "FilterClass").unwrap_or_default();
        records.class(name).ok_or_else(|| {
            let place = records.field_span(record, "FilterClass").max(records.span(record));
            let error = Diagnostic::error(place, format!("there is no class '{name}'"));
            self.report(
                record,
                error.with_suggestion(name, records.classes().map(|it| records.name(it))),
            )
        })
    }

    /// The name that a field of `record` gives for a field of `class`, if it gives one.
    fn field_name(
        &mut self,
        record: RecordId,
        setting: &str,
        class: RecordId,
    ) -> Made<Option<String>> {
        let name = self.records.str_field(record, setting);
        name.map(|name| self.check_field(record, setting, class, name).map(|()| name.to_owned()))
            .transpose()
    }

    fn check_field(
        &mut self,
        record: RecordId,
        setting: &str,
        class: RecordId,
        name: &str,
    ) -> Made<()> {
        let records = self.records;
        if records.field(class, name).is_some() {
            return Ok(());
        }
        let message = format!("class '{}' has no field '{name}'", records.name(class));
        let error = Diagnostic::error(
            records.field_span(record, setting).max(records.span(record)),
            message,
        );
        let known = records.fields(class).map(|(name, _)| records.text(name));
        Err(self.report(record, error.with_suggestion(name, known)))
    }

    fn enumeration(&mut self, record: RecordId) -> Made {
        let (records, name, class) =
            (self.records, self.own_name(record)?, self.filter_class(record)?);
        let name_field = self.field_name(record, "NameField", class)?;
        let value_field = self.field_name(record, "ValueField", class)?;
        let (mut variants, mut order) = (FxHashMap::default(), Vec::new());
        let (mut names, mut numbers) = (FxHashSet::default(), FxHashSet::default());
        for (position, def) in (0..).zip(records.defs_of(class)) {
            let text = name_field
                .as_ref()
                .map_or(Some(records.name(def)), |it| records.str_field(def, it));
            let number =
                value_field.as_ref().map_or(Some(position), |it| records.int_field(def, it));
            let Some((text, number)) = text.filter(|it| is_identifier(it)).zip(number) else {
                let message =
                    format!("a variant of {name} needs a number, and a name that Rust allows");
                return Err(self.error(def, message));
            };
            if !names.insert(text) || !numbers.insert(number) {
                let message = format!("{name} has a variant with this name or this number already");
                return Err(self.error(def, message));
            }
            variants.insert(def, (identifier(text), number));
            order.push((identifier(text), (Literal::i64_unsuffixed(number), text)));
        }
        self.enums.push(Enum { name: name.clone(), class, variants });
        let (variants, (numbers, texts)): (Vec<_>, (Vec<_>, Vec<_>)) = order.into_iter().unzip();
        let (allow, doc) =
            (allow_lints(), format!("The defs of the class `{}`.", records.name(class)));
        let wide = (!variants.is_empty() && value_field.is_some()).then(|| quote!(#[repr(i64)]));
        Ok(quote! {
            #[doc = #doc]
            #allow #wide
            #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
            pub enum #name { #(#variants = #numbers),* }

            #allow
            impl #name {
                /// Each variant, in the order of the defs.
                pub const ALL: &'static [Self] = &[#(Self::#variants),*];

                /// The variant's name.
                pub const fn name(self) -> &'static str {
                    match self { #(Self::#variants => #texts),* }
                }
            }
        })
    }

    fn constants(&mut self, record: RecordId) -> Made {
        let (records, name) = (self.records, self.own_name(record)?);
        let mut constants = Vec::new();
        for (field, value) in records.fields(record) {
            let field = records.text(field);
            let column = self.column(record, record, field, &[record])?;
            let (ty, value) = (self.rust_type(&column), self.rust_value(&column, record, value)?);
            let field = identifier(field);
            constants.push(quote!(pub const #field: #ty = #value;));
        }
        let (allow, doc) = (allow_lints(), format!("The fields of the def `{name}`."));
        Ok(quote!(#[doc = #doc] #allow pub mod #name { use super::*; #(#constants)* }))
    }
}
