//! The rows of a `GenericTable`, and the functions that find them.

use heck::ToSnakeCase;
use proc_macro2::{Ident, Literal};
use quote::quote;

use super::super::allow_lints;
use super::super::names::identifier;
use super::values::{Column, OWN_NAME};
use super::{Facts, Made, Table};
use crate::diagnostics::Diagnostic;
use crate::records::{RecordId, Value};

fn rust_name(field: &str) -> Ident {
    identifier(&if field == OWN_NAME { "id".to_owned() } else { field.to_snake_case() })
}

impl<'a> Facts<'a> {
    /// Notes a table's rows, to which the rows of any table may then refer.
    pub(super) fn declare_table(&mut self, record: RecordId) -> Made<()> {
        let (records, name, class) =
            (self.records, self.own_name(record)?, self.filter_class(record)?);
        let row_name =
            self.item(record, records.str_field(record, "RowName").unwrap_or_default())?;
        let mut rows = records.defs_of(class);
        if let Some(field) = self.field_name(record, "FilterClassField", class)? {
            rows.retain(|&row| records.bool_field(row, &field) == Some(true));
        }
        let positions = rows.iter().copied().zip(0..).collect();
        self.tables.push(Table { record, name, row_name, class, rows, positions });
        Ok(())
    }

    /// The columns that a list of names in `record` stands for.
    fn columns(
        &mut self,
        table: usize,
        record: RecordId,
        setting: &str,
    ) -> Made<Vec<(&'a str, Column)>> {
        let (records, class, rows) =
            (self.records, self.tables[table].class, self.tables[table].rows.clone());
        let names = records.list_field(record, setting).unwrap_or_default().iter();
        let mut columns: Vec<(&str, Column)> = Vec::new();
        for name in names.filter_map(|&name| records.as_str(name)) {
            if name != OWN_NAME {
                self.check_field(record, setting, class, name)?;
            }
            if columns.iter().any(|known| rust_name(known.0) == rust_name(name)) {
                return Err(
                    self.error(record, format!("'{setting}' has '{}' twice", rust_name(name)))
                );
            }
            columns.push((name, self.column(record, class, name, &rows)?));
        }
        if columns.is_empty() {
            return Err(self.error(record, format!("'{setting}' must name at least one field")));
        }
        Ok(columns)
    }

    fn cell(&self, row: RecordId, field: &str) -> Value {
        match field {
            OWN_NAME => Value::def(row),
            _ => self.records.field(row, field).unwrap_or(Value::UNSET),
        }
    }

    pub(super) fn table(&mut self, table: usize) -> Made {
        let (records, record) = (self.records, self.tables[table].record);
        let columns = self.columns(table, record, "Fields")?;
        let fields: Vec<_> = columns.iter().map(|column| rust_name(column.0)).collect();
        let (row_name, mut rows) = (self.tables[table].row_name.clone(), Vec::new());
        for row in self.tables[table].rows.clone() {
            let values =
                columns.iter().map(|(name, it)| self.rust_value(it, row, self.cell(row, name)));
            let values = values.collect::<Made<Vec<_>>>()?;
            rows.push(quote!(#row_name { #(#fields: #values),* }));
        }
        let search = match (
            records.list_field(record, "PrimaryKey"),
            records.str_field(record, "PrimaryKeyName"),
        ) {
            (None, None) => quote!(),
            (Some(_), Some(name)) => {
                let name = self.item(record, name)?;
                self.search(table, record, "PrimaryKey", &name)?
            }
            _ => {
                return Err(
                    self.error(record, "'PrimaryKey' and 'PrimaryKeyName' go together".into())
                );
            }
        };
        let Table { name, class, .. } = &self.tables[table];
        let (types, count) = (columns.iter().map(|column| self.rust_type(&column.1)), rows.len());
        let (allow, class) = (allow_lints(), records.name(*class));
        let docs = [format!("A row of `{name}`."), format!("The defs of the class `{class}`.")];
        let [row_doc, table_doc] = docs;
        Ok(quote! {
            #[doc = #row_doc]
            #allow
            #[derive(Clone, Copy)]
            pub struct #row_name { #(pub #fields: #types),* }

            #[doc = #table_doc]
            #allow
            pub static #name: [#row_name; #count] = [#(#rows),*];

            #search
        })
    }

    pub(super) fn search_index(&mut self, record: RecordId) -> Made {
        let (name, table) = (self.own_name(record)?, self.records.def_field(record, "Table"));
        match self.tables.iter().position(|it| Some(it.record) == table) {
            Some(table) => self.search(table, record, "Key", &name),
            None => Err(self.error(record, "'Table' must be a sound GenericTable".into())),
        }
    }

    /// A binary search through the numbers of the rows, sorted by their keys.
    fn search(&mut self, table: usize, record: RecordId, setting: &str, function: &Ident) -> Made {
        let (records, keys) = (self.records, self.columns(table, record, setting)?);
        let listed = records.list_field(self.tables[table].record, "Fields").unwrap_or_default();
        let (mut of_row, mut of_parameters) = (Vec::new(), Vec::new());
        for (name, column) in &keys {
            let field = rust_name(name);
            let is_listed = listed.iter().any(|&it| records.as_str(it) == Some(name));
            let Some(own) = column.key(&quote!(__row.#field)).filter(|_| is_listed) else {
                let message = format!(
                    "'{name}' cannot be a key: it must be among the Fields, always set, and no list or row"
                );
                return Err(self.error(record, message));
            };
            of_row.push(own);
            of_parameters.push(column.key(&quote!(#field)));
        }
        let rows = self.tables[table].rows.clone();
        let key =
            |row| keys.iter().map(|(name, it)| self.sort_key(it, self.cell(row, name))).collect();
        let mut order: Vec<(Vec<_>, usize)> = rows.iter().map(|&row| key(row)).zip(0..).collect();
        order.sort_unstable();
        let twins = order.windows(2).find(|pair| pair[0].0 == pair[1].0 && setting == "PrimaryKey");
        if let Some([(_, first), (_, second)]) = twins {
            let message = format!("another row of {} has the same key", self.tables[table].name);
            let error = Diagnostic::error(records.span(rows[*second]), message);
            return Err(self.report(
                rows[*second],
                error.with_note_at(records.span(rows[*first]), "it is this one"),
            ));
        }
        order.dedup_by(|later, first| later.0 == first.0);
        let order = order.iter().map(|it| Literal::usize_unsuffixed(it.1));
        let (Table { name, row_name, .. }, allow) = (&self.tables[table], allow_lints());
        let parameters = keys.iter().map(|(name, column)| {
            let (name, ty) = (rust_name(name), self.parameter_type(column));
            quote!(#name: #ty)
        });
        let doc = format!("The first row of `{name}` that has these values.");
        Ok(quote! {
            #[doc = #doc]
            #allow
            pub fn #function(#(#parameters),*) -> ::core::option::Option<&'static #row_name> {
                static __ORDER: &[u32] = &[#(#order),*];
                let __found = __ORDER.binary_search_by(|&__at| {
                    let __row = &#name[__at as usize];
                    (#(#of_row,)*).cmp(&(#(#of_parameters,)*))
                });
                ::core::option::Option::Some(&#name[__ORDER[__found.ok()?] as usize])
            }
        })
    }
}
