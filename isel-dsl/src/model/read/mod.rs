//! Builds the model from records. A record with a mistake is reported and marked [`Meaning::Broken`],
//! so that what uses it fails without another message.

mod code;
mod instructions;
mod legalization;
mod nodes;
mod operand_frags;
mod register_sets;
mod registers;
mod types;

use std::cmp::Ordering;

use super::{Code, Keyword, Meaning, Meanings, Model, TypeByMode};
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::records::{RecordId, Records};
use crate::source::Span;

/// Reads all declarations. The model is complete only if this adds no error.
pub fn build(records: &Records, diagnostics: &mut Diagnostics) -> Model {
    let model = Model {
        rust_code_blocks: records.def("RustCodeBlocks").is_some(),
        meanings: Meanings::new(records.id_count()),
        ..Model::default()
    };
    if let Some(error) = outdated_prelude(records) {
        diagnostics.push(error);
        return Model { is_unreadable: true, ..model };
    }
    let mut reader = Reader { records, diagnostics, model };
    for (keyword, name) in Keyword::NAMES {
        if let Some(record) = records.def(name) {
            reader.model.meanings.set(record, Meaning::Keyword(keyword));
        }
    }
    reader.read_predicates();
    reader.read_types();
    reader.read_operators();
    reader.read_registers();
    reader.read_operand_types();
    reader.read_instructions();
    reader.read_code();
    reader.read_legalization();
    reader.model
}

/// The error for a prelude of LLVM's whose value types do not say what they hold.
fn outdated_prelude(records: &Records) -> Option<Diagnostic> {
    let class = records.class("ValueType")?;
    let lacks = |field| records.field(class, field).is_none();
    let is_llvms = !lacks("Value") && records.def("v2i32").is_some();
    (is_llvms && ["isInteger", "isVector", "ElementType"].into_iter().any(lacks)).then(|| {
        let message = "these headers are of an older LLVM; isel reads those of LLVM 19 to 22";
        Diagnostic::error(records.span(class), message)
            .with_note("their value types do not say whether they are integers, floats or vectors")
            .with_help("name a newer folder with -I, such as that of `llvm-config-19 --includedir`")
    })
}

/// A mistake that has been reported.
#[derive(Debug)]
pub(crate) struct Reported;

type Read<T> = Result<T, Reported>;

struct Reader<'a> {
    records: &'a Records,
    diagnostics: &'a mut Diagnostics,
    model: Model,
}

impl Reader<'_> {
    /// Calls `read` on each def of the class, in the order of their names.
    fn each(&mut self, class: &str, mut read: impl FnMut(&mut Self, RecordId) -> Read<Meaning>) {
        for record in defs_by_name(self.records, class) {
            let meaning = read(self, record).unwrap_or(Meaning::Broken);
            if meaning != Meaning::Nothing {
                self.model.meanings.set(record, meaning);
            }
        }
    }

    fn report(&mut self, record: RecordId, diagnostic: Diagnostic) -> Reported {
        self.diagnostics.push(diagnostic.with_defm_chain(self.records.defm_chain(record)));
        Reported
    }

    fn error(&mut self, record: RecordId, span: Span, message: impl Into<String>) -> Reported {
        self.report(record, Diagnostic::error(span, message))
    }

    fn field_error(
        &mut self,
        record: RecordId,
        field: &str,
        message: impl Into<String>,
    ) -> Reported {
        self.error(record, field_place(self.records, record, field), message)
    }

    /// The value of a field that must have one.
    fn need<T>(&mut self, record: RecordId, field: &str, value: Option<T>) -> Read<T> {
        value.ok_or_else(|| self.field_error(record, field, format!("'{field}' has no value")))
    }

    fn def(&mut self, record: RecordId, field: &str) -> Read<RecordId> {
        self.need(record, field, self.records.def_field(record, field))
    }

    fn count(&mut self, record: RecordId, field: &str, limit: usize) -> Read<usize> {
        let value = self.need(record, field, self.records.int_field(record, field))?;
        usize::try_from(value).ok().filter(|&count| count <= limit).ok_or_else(|| {
            self.field_error(
                record,
                field,
                format!("'{field}' is {value}, but must be 0 to {limit}"),
            )
        })
    }

    fn value_type(&mut self, record: RecordId, field: &str) -> Read<TypeByMode> {
        let def = self.def(record, field)?;
        self.model
            .meanings
            .value_type(def)
            .cloned()
            .ok_or_else(|| self.wrong_kind(record, field, def, "a value type"))
    }

    fn wrong_kind(
        &mut self,
        record: RecordId,
        field: &str,
        def: RecordId,
        wanted: &str,
    ) -> Reported {
        if self.model.meanings.of(def) == Meaning::Broken {
            return Reported;
        }
        self.field_error(record, field, format!("'{}' is not {wanted}", self.records.name(def)))
    }

    fn code(&self, record: RecordId, field: &str) -> Option<Code> {
        let value = self.records.field(record, field)?;
        Some(Code { text: self.records.as_str(value)?.to_owned(), record, value })
    }

    fn flag(&self, record: RecordId, field: &str) -> bool {
        self.records.bool_field(record, field) == Some(true)
    }

    fn name(&self, record: RecordId) -> String {
        self.records.name(record).to_owned()
    }
}

/// Where to report a field's value: where it is set, unless a class passes on a template argument there.
fn field_place(records: &Records, record: RecordId, field: &str) -> Span {
    let place = records.field_span(record, field);
    if place >= records.span(record) { place } else { records.span(record) }
}

/// The defs of a class in LLVM's order.
pub(crate) fn defs_by_name(records: &Records, class: &str) -> Vec<RecordId> {
    let mut defs: Vec<_> = records
        .defs_of_named(class)
        .into_iter()
        .map(|def| (records.name(def).as_bytes(), def))
        .collect();
    defs.sort_by(|a, b| compare_names(a.0, b.0));
    defs.into_iter().map(|(_, def)| def).collect()
}

/// Orders by bytes, but a longer run of digits after a shorter one.
fn compare_names(a: &[u8], b: &[u8]) -> Ordering {
    let common = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let digits = |name: &[u8]| name[common..].iter().take_while(|c| c.is_ascii_digit()).count();
    let (in_a, in_b) = (digits(a), digits(b));
    let in_number = in_a > 0 && in_b > 0 || common > 0 && a[common - 1].is_ascii_digit();
    let by_length = if in_number { in_a.cmp(&in_b) } else { Ordering::Equal };
    by_length.then_with(|| a.get(common).cmp(&b.get(common)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_order_with_digits_as_numbers() {
        let sorted = ["A", "R", "R1", "R1_X", "R2", "R9z", "R10", "R10a", "R100", "RA", "a"];
        let mut names = sorted;
        names.reverse();
        names.sort_by(|a, b| super::compare_names(a.as_bytes(), b.as_bytes()));
        assert_eq!(names, sorted);
    }
}
