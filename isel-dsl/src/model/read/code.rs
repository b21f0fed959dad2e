//! Reads transforms, fragments' tests, complex patterns and the other hooks.

use super::{Read, Reader};
use crate::diagnostics::Diagnostic;
use crate::model::{
    CodeInput, ComplexPattern, ComplexResult, Contract, CustomSelect, Extension, Fragment, Keyword,
    MAX_OPERANDS, Meaning, MemoryTest, NodeTest, OperatorId, Orderings, Transform, TransformInput,
    TypeId,
};
use crate::records::{RecordId, Value, View};

const EXTENSIONS: [(&str, Extension); 4] = [
    ("IsNonExtLoad", Extension::None),
    ("IsAnyExtLoad", Extension::Any),
    ("IsSignExtLoad", Extension::Sign),
    ("IsZeroExtLoad", Extension::Zero),
];

const STRONGEST: Orderings = Orderings::ACQUIRE_RELEASE.union(Orderings::SEQUENTIALLY_CONSISTENT);

/// Each field, what it accepts, and whether `false` accepts the rest.
const ORDERINGS: [(&str, Orderings, bool); 7] = [
    ("IsAtomicOrderingMonotonic", Orderings::MONOTONIC, false),
    ("IsAtomicOrderingAcquire", Orderings::ACQUIRE, false),
    ("IsAtomicOrderingRelease", Orderings::RELEASE, false),
    ("IsAtomicOrderingAcquireRelease", Orderings::ACQUIRE_RELEASE, false),
    ("IsAtomicOrderingSequentiallyConsistent", Orderings::SEQUENTIALLY_CONSISTENT, false),
    ("IsAtomicOrderingAcquireOrStronger", Orderings::ACQUIRE.union(STRONGEST), true),
    ("IsAtomicOrderingReleaseOrStronger", Orderings::RELEASE.union(STRONGEST), true),
];

impl Reader<'_> {
    pub(super) fn read_code(&mut self) {
        let records = self.records;
        for class in ["SDNodeXForm", "ImmXForm"] {
            self.each(class, |this, record| {
                let input = match class {
                    "ImmXForm" => TransformInput::Integers(this.operand_names(record, false)?),
                    _ => TransformInput::Node(this.operator(record, "Opcode")?),
                };
                let body =
                    this.need(record, "XFormFunction", this.code(record, "XFormFunction"))?;
                if body.text.trim().is_empty() && class == "ImmXForm" {
                    return Err(this.error(
                        record,
                        records.span(record),
                        "this transform has no body",
                    ));
                }
                Ok(Meaning::Transform(this.model.transforms.push(Transform {
                    name: this.name(record),
                    input,
                    body,
                })))
            });
        }
        self.each("ComplexPattern", |this, record| {
            let pattern = this.complex_pattern(record)?;
            Ok(Meaning::Complex(this.model.complex_patterns.push(pattern)))
        });
        self.each("PatFrags", |this, record| {
            let operands = this.operand_names(record, true)?;
            let fragment = Fragment {
                name: this.name(record),
                record,
                operands,
                test: this.node_test(record)?,
            };
            Ok(Meaning::Fragment(this.model.fragments.push(fragment)))
        });
        self.read_operand_frags();
        self.each("CustomSelect", |this, record| {
            let operator = this.operator(record, "Node")?;
            let method =
                this.need(record, "Method", records.str_field(record, "Method"))?.to_owned();
            this.model.custom_selects.push(CustomSelect { record, operator, method });
            Ok(Meaning::Nothing)
        });
        for record in records.defs_of_named("RewritePhase") {
            let phase = self.model.phases.push(self.name(record));
            self.model.meanings.set(record, Meaning::Phase(phase));
        }
        if self.model.rust_code_blocks {
            self.read_subtarget();
        }
    }

    fn read_subtarget(&mut self) {
        let defs = self.records.defs_of_named("Subtarget");
        self.model.subtarget = defs.first().and_then(|&def| self.code(def, "Type"));
        if let [first, second, ..] = defs[..] {
            let error =
                Diagnostic::error(self.records.span(second), "there may be only one Subtarget");
            self.report(second, error.with_note_at(self.records.span(first), "the first is here"));
        }
    }

    fn operator(&mut self, record: RecordId, field: &str) -> Read<OperatorId> {
        let def = self.def(record, field)?;
        self.model
            .meanings
            .operator(def)
            .ok_or_else(|| self.wrong_kind(record, field, def, "a node or an intrinsic"))
    }

    /// The names in `(ops node:$a, node:$b)`.
    fn operand_names(&mut self, record: RecordId, of_fragment: bool) -> Read<Vec<String>> {
        let records = self.records;
        let value = records.field(record, "Operands").unwrap_or(Value::UNSET);
        let dag = self.need(record, "Operands", records.as_dag(value))?;
        if !dag
            .operator
            .as_def()
            .is_some_and(|def| matches!(records.name(def), "ops" | "outs" | "ins"))
        {
            let message = "this list of operands must be written (ops ...)";
            return Err(self.error(record, records.dag_span(record, value), message));
        }
        let mut names: Vec<String> = Vec::new();
        for (index, arg) in dag.args().enumerate() {
            let is_node = |def| self.model.meanings.of(def) == Meaning::Keyword(Keyword::Node);
            let is_plain = arg.value == Value::UNSET || arg.value.as_def().is_some_and(is_node);
            let message = match arg.name.map(|name| records.text(name)) {
                _ if index == MAX_OPERANDS => {
                    format!("there may be at most {MAX_OPERANDS} operands")
                }
                None => "this operand has no name".to_owned(),
                Some(name) if of_fragment && !is_plain => {
                    format!("a fragment's operand has no type: write node:${name}")
                }
                Some(name) if names.iter().any(|known| known == name) => {
                    format!("two operands are called ${name}")
                }
                Some(name) => {
                    names.push(name.to_owned());
                    continue;
                }
            };
            return Err(self.error(record, records.dag_arg_span(record, value, index), message));
        }
        Ok(names)
    }

    fn node_test(&mut self, record: RecordId) -> Read<Option<NodeTest>> {
        let code = |field| self.code(record, field).filter(|code| !code.text.is_empty());
        let code = match (code("PredicateCode"), code("ImmediateCode")) {
            (None, None) => None,
            (_, Some(code)) if self.flag(record, "IsAPFloat") => Some((CodeInput::Float, code)),
            (_, Some(code)) => Some((CodeInput::Integer, code)),
            (Some(code), _) if self.flag(record, "PredicateCodeUsesOperands") => {
                Some((CodeInput::NodeAndOperands, code))
            }
            (Some(code), _) => Some((CodeInput::Node, code)),
        };
        let (no_use, one_use) = (self.flag(record, "HasNoUse"), self.flag(record, "HasOneUse"));
        let test = NodeTest { memory: self.memory_test(record)?, no_use, one_use, code };
        Ok((test.memory.is_some() || no_use || one_use || test.code.is_some()).then_some(test))
    }

    fn memory_test(&mut self, record: RecordId) -> Read<Option<MemoryTest>> {
        let records = self.records;
        let place = || records.span(record);
        let mut extensions = EXTENSIONS.iter().filter(|(field, _)| self.flag(record, field));
        let extension = extensions.next().map(|entry| entry.1);
        if extensions.next().is_some() {
            return Err(self.error(record, place(), "a load has only one kind of extension"));
        }
        let accepted = |&(field, set, invertible): &(&str, Orderings, bool)| match records
            .bool_field(record, field)?
        {
            true => Some(set),
            false => invertible.then_some(!set),
        };
        let spaces = |list: &[Value]| {
            list.iter().filter_map(|&v| u32::try_from(records.as_int(v)?).ok()).collect()
        };
        let test = MemoryTest {
            unindexed: self.flag(record, "IsUnindexed"),
            extension,
            truncating: records.bool_field(record, "IsTruncStore"),
            memory_type: self.optional_type(record, "MemoryVT")?,
            scalar_memory_type: self.optional_type(record, "ScalarMemoryVT")?,
            address_spaces: records.list_field(record, "AddressSpaces").map(spaces),
            min_alignment: records
                .int_field(record, "MinAlignment")
                .filter(|&n| n > 0)
                .map(|n| n as u64),
            orderings: ORDERINGS.iter().filter_map(accepted).reduce(|a, b| a & b),
        };
        if ["IsLoad", "IsStore", "IsAtomic"].iter().any(|field| self.flag(record, field)) {
            Ok(Some(test))
        } else if test != MemoryTest::default() && self.model.rust_code_blocks {
            let message =
                "this fragment tests a memory access, so it must set IsLoad, IsStore or IsAtomic";
            Err(self.error(record, place(), message))
        } else {
            Ok(None)
        }
    }

    fn optional_type(&mut self, record: RecordId, field: &str) -> Read<Option<TypeId>> {
        let Some(def) = self.records.def_field(record, field) else { return Ok(None) };
        let ty = self.value_type(record, field)?.simple();
        ty.map(Some)
            .ok_or_else(|| self.wrong_kind(record, field, def, "the same in all hardware modes"))
    }

    fn complex_pattern(&mut self, record: RecordId) -> Read<ComplexPattern> {
        let records = self.records;
        let result_count = self.count(record, "NumOperands", MAX_OPERANDS)?;
        let results = self.complex_results(record, result_count)?;
        let contract =
            match records.field(record, "Contract").filter(|&value| value != Value::UNSET) {
                Some(value) => {
                    Some(self.contract(record, value, results.as_deref().unwrap_or_default())?)
                }
                None => None,
            };
        let roots = records.def_list_field(record, "RootNodes");
        Ok(ComplexPattern {
            name: self.name(record),
            record,
            method: self
                .need(record, "SelectFunc", records.str_field(record, "SelectFunc"))?
                .to_owned(),
            ty: self.value_type(record, "Ty")?,
            result_count,
            results,
            fragments: None,
            contract,
            roots: roots.filter_map(|def| self.model.meanings.operator(def)).collect(),
            properties: self.properties(record),
            complexity: match records.int_field(record, "Complexity") {
                None | Some(-1) => 3 * result_count as i64,
                Some(given) => given.clamp(i32::MIN.into(), i32::MAX.into()),
            },
        })
    }

    pub(super) fn complex_results(
        &mut self,
        record: RecordId,
        count: usize,
    ) -> Read<Option<Vec<ComplexResult>>> {
        let records = self.records;
        let value = records.field(record, "Results").unwrap_or(Value::UNSET);
        let Some(dag) = records.as_dag(value) else { return Ok(None) };
        if dag.values.len() != count {
            let message = format!(
                "this complex pattern yields {count} operands, but Results lists {}",
                dag.values.len()
            );
            return Err(self.error(record, records.dag_span(record, value), message));
        }
        let mut results = Vec::new();
        for (index, arg) in dag.args().enumerate() {
            let def = arg.value.as_def();
            let is_immediate = def.is_some_and(|def| records.name(def) == "timm");
            let ty = def.and_then(|def| self.model.meanings.value_type(def)?.simple());
            let is_known =
                is_immediate || ty.is_some() || def.is_none_or(|def| records.name(def) == "node");
            let Some(name) = arg.name.filter(|_| is_known) else {
                let message = "a result is written as i32:$name, timm:$name or $name";
                return Err(self.error(
                    record,
                    records.dag_arg_span(record, value, index),
                    message,
                ));
            };
            results.push(ComplexResult { name: records.text(name).to_owned(), is_immediate, ty });
        }
        Ok(Some(results))
    }

    fn contract(
        &mut self,
        record: RecordId,
        value: Value,
        results: &[ComplexResult],
    ) -> Read<Contract> {
        let records = self.records;
        let dag = self.need(record, "Contract", records.as_dag(value))?;
        let mut operands = Vec::new();
        for (index, arg) in dag.args().enumerate() {
            let name = arg.name.map_or("", |name| records.text(name));
            let result = results.iter().position(|result| result.name == name);
            operands.push(match (records.view(arg.value), records.as_int(arg.value), result) {
                (View::Dag(_), ..) => self.contract(record, arg.value, results)?,
                (_, Some(number), _) => Contract::Integer(number),
                (.., Some(result)) => Contract::Result(result),
                _ => {
                    let message = "a contract is made of nodes, numbers and the names in Results";
                    let error =
                        Diagnostic::error(records.dag_arg_span(record, value, index), message);
                    return Err(self.report(
                        record,
                        error.with_suggestion(name, results.iter().map(|r| &*r.name)),
                    ));
                }
            });
        }
        match dag.operator.as_def().map(|def| self.model.meanings.of(def)) {
            Some(Meaning::Type(_)) if operands.len() == 1 => Ok(operands.remove(0)),
            Some(Meaning::Operator(id))
                if self.model.operators[id].operands.is_none_or(|n| n == operands.len()) =>
            {
                Ok(Contract::Node(id, operands))
            }
            _ => {
                let message = format!(
                    "'{}' is not a node that takes {} operands",
                    records.display(dag.operator),
                    operands.len()
                );
                Err(self.error(record, records.dag_span(record, value), message))
            }
        }
    }
}
