//! Encodings, syntax, expansions and the `Machine`, in the runtime's form.
//!
//! Without `isel/native.td`, a file's `Inst` bits only get their lints, and its other fields mean nothing here.

mod encodings;
mod expansions;
mod formats;
mod machine;
mod syntax;

use isel_runtime::isa::{InstructionFacts, IsaBuffers, TypedCall};
use isel_runtime::{InstId, PhysReg, ValueType};

use super::description::{OperandInfo, operands};
use super::{Calls, Numbering};
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::findings::Findings;
use crate::model::{ClassId, Code, CodeInput, InstructionId, Meaning, Model, Reported};
use crate::patterns::Analysis;
use crate::records::{RecordId, Records};
use crate::source::Span;

type Made<T> = Result<T, Reported>;

struct Compiler<'a> {
    records: &'a Records,
    model: &'a Model,
    numbering: &'a Numbering,
    calls: &'a mut Calls,
    findings: &'a mut Findings,
    diagnostics: &'a mut Diagnostics,
    /// Whether the file includes `isel/native.td`.
    is_native: bool,
    /// By [`InstId`].
    facts: Vec<InstructionFacts>,
    written: encodings::Written,
    /// For a class and the bits that a field holds of its registers: the bits that they imply.
    implied: rustc_hash::FxHashMap<(ClassId, u64), u64>,
}

pub(super) fn compile(
    Analysis { records, model, patterns }: &Analysis,
    numbering: &Numbering,
    calls: &mut Calls,
    findings: &mut Findings,
    diagnostics: &mut Diagnostics,
) -> IsaBuffers {
    let is_native = model.rust_code_blocks
        && ["Machine", "InstExpansion", "Relocated"].iter().all(|it| records.class(it).is_some());
    let mut buffers = IsaBuffers::default();
    if !is_native && records.symbol("Inst").is_none() {
        return buffers;
    }
    let facts = vec![InstructionFacts::default(); numbering.instruction_order.len()];
    let written = encodings::Written::default();
    let mut compiler = Compiler {
        records,
        model,
        numbering,
        calls,
        findings,
        diagnostics,
        is_native,
        facts,
        written,
        implied: Default::default(),
    };
    compiler.encodings();
    if !is_native && model.rust_code_blocks {
        return buffers;
    }
    compiler.syntax();
    if is_native {
        compiler.formats();
        compiler.expansions();
        compiler.opposite_branches();
        compiler.check_control(patterns);
        _ = compiler.machine(&mut buffers);
    }
    compiler.facts.iter().for_each(|facts| buffers.add_instruction(facts));
    buffers
}

impl Compiler<'_> {
    fn report(&mut self, record: RecordId, error: Diagnostic) -> Reported {
        if self.is_native {
            self.diagnostics.push(error.with_defm_chain(self.records.defm_chain(record)));
        }
        Reported
    }

    /// Where a field is set, unless that is in a class.
    fn place(&self, record: RecordId, field: &str) -> Span {
        self.records.field_span(record, field).max(self.records.span(record))
    }

    fn error(&mut self, record: RecordId, field: &str, message: impl Into<String>) -> Reported {
        self.report(record, Diagnostic::error(self.place(record, field), message))
    }

    fn need<T>(&mut self, record: RecordId, field: &str, value: Option<T>) -> Made<T> {
        value.ok_or_else(|| self.error(record, field, format!("'{field}' has no value")))
    }

    fn number<T: TryFrom<i64>>(&mut self, record: RecordId, field: &str) -> Made<T> {
        let value = self.need(record, field, self.records.int_field(record, field))?;
        T::try_from(value)
            .map_err(|_| self.error(record, field, format!("'{field}' cannot be {value}")))
    }

    fn flag(&self, record: RecordId, field: &str) -> bool {
        self.records.bool_field(record, field) == Some(true)
    }

    fn text(&self, record: RecordId, field: &str) -> String {
        self.records.str_field(record, field).unwrap_or_default().to_owned()
    }

    /// A field's code, unless it is empty.
    fn code(&self, record: RecordId, field: &str) -> Option<Code> {
        let value = self.records.field(record, field)?;
        let text = self.records.as_str(value).filter(|text| !text.trim().is_empty())?;
        Some(Code { text: text.to_owned(), record, value })
    }

    fn instruction(&self, def: RecordId) -> Option<InstructionId> {
        match self.model.meanings.of(def) {
            Meaning::Instruction(id) => Some(id),
            _ => None,
        }
    }

    fn instruction_id(&self, def: RecordId) -> Option<InstId> {
        Some(self.numbering.instructions[self.instruction(def)?])
    }

    fn facts_of(&mut self, id: InstructionId) -> &mut InstructionFacts {
        &mut self.facts[self.numbering.instructions[id].0 as usize]
    }

    /// The machine operands. A mistake in them is reported with the description.
    fn operands(&self, id: InstructionId) -> Made<Vec<OperandInfo>> {
        let made = operands(self.model, self.numbering, &self.model.instructions[id]);
        made.map(|(list, _)| list).map_err(|_| Reported)
    }

    fn register(&self, def: RecordId) -> Option<PhysReg> {
        Some(self.numbering.registers[self.model.meanings.register(def)?])
    }

    fn value_type(&self, def: RecordId) -> Option<ValueType> {
        self.numbering.types[self.model.meanings.value_type(def)?.simple()?]
    }

    /// The numbers of a record's `Predicates`.
    fn predicates(&mut self, record: RecordId) -> Vec<u32> {
        let defs = self.records.def_list_field(record, "Predicates");
        let ids: Vec<_> = defs.filter_map(|def| self.model.meanings.predicate(def)).collect();
        self.calls.stated(self.model, &ids)
    }

    /// The test of a def that is an `ImmLeaf` in Rust.
    fn immediate_test(&mut self, def: RecordId) -> Option<TypedCall> {
        let Meaning::Fragment(id) = self.model.meanings.of(def) else { return None };
        let (input, _) = self.model.fragments[id].test.as_ref()?.code.as_ref()?;
        if *input != CodeInput::Integer || !self.model.rust_code_blocks {
            return None;
        }
        let leaf = self.records.as_dag(*self.records.list_field(def, "Fragments")?.first()?)?;
        let ty = self.value_type(leaf.operator.as_def()?).unwrap_or(ValueType::I64);
        Some(TypedCall { number: self.calls.test(self.model, id)?, ty })
    }

    /// The call of a def that is a transform with a body.
    fn transform(&mut self, def: RecordId, ty: ValueType) -> Option<TypedCall> {
        let Meaning::Transform(id) = self.model.meanings.of(def) else { return None };
        let has_body = !self.model.transforms[id].body.text.trim().is_empty();
        has_body.then(|| TypedCall { number: self.calls.transform(self.model, id), ty })
    }
}

/// The position of the operand that a name stands for: a part, or the first part of a whole.
fn position_of(operands: &[OperandInfo], name: &str) -> Option<usize> {
    (operands.iter().position(|it| *it.whole == *name))
        .or_else(|| operands.iter().position(|it| *it.name == *name))
}

/// The number of a code block among those of its kind.
fn number_code(all: &mut indexmap::IndexMap<String, Code>, code: Code) -> u32 {
    let entry = all.entry(code.text.trim().to_owned());
    let number = entry.index();
    entry.or_insert(code);
    number as u32
}
