//! The meanings that a description states, and what they give for some operands.

mod apply;
mod floats;
mod operations;

use isel_dsl::Analysis;
use isel_dsl::diagnostics::{Diagnostic, Diagnostics};
use isel_dsl::model::{Meaning as Kind, OperatorId};
use isel_dsl::records::{self, RecordId, Records, View};
use rustc_hash::FxHashMap;

pub use self::apply::{Call, Memory, Openness, Side, Value};

/// What a meaning is of.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    /// Several nodes may share one.
    Opcode(String),
    /// An instruction or a register.
    Record(RecordId),
    /// The complex patterns that call this method.
    Hook(String),
    /// How a register holds the type with this name.
    Type(String),
}

impl Subject {
    pub fn operator(analysis: &Analysis, id: OperatorId) -> Self {
        Self::Opcode(analysis.model.operators[id].opcode.clone())
    }
}

#[derive(Debug)]
pub struct Meaning {
    pub record: RecordId,
    /// The name of each operand. Empty for an instruction that goes by its own.
    pub operands: Vec<String>,
    /// The condition code that an operand must be, if it is for one alone.
    pub condition: Option<String>,
    pub body: records::Value,
    /// It is not applied lane by lane.
    pub is_whole: bool,
}

#[derive(Debug, Default)]
pub struct Meanings(FxHashMap<Subject, Vec<Meaning>>);

impl Meanings {
    pub fn read(analysis: &Analysis, diagnostics: &mut Diagnostics) -> Self {
        let (records, mut all) = (&analysis.records, Self::default());
        for record in records.defs_of_named("Meaning") {
            let error = |text| {
                Diagnostic::error(records.span(record), text)
                    .with_defm_chain(records.defm_chain(record))
            };
            match read_one(analysis, record) {
                Err(text) => diagnostics.push(error(text)),
                Ok((subject, meaning)) => {
                    let known = all.0.entry(subject).or_default();
                    if let Some(first) = known.iter().find(|old| old.condition == meaning.condition)
                    {
                        let again = error("this has a meaning already".into());
                        diagnostics
                            .push(again.with_note_at(records.span(first.record), "stated here"));
                    }
                    known.push(meaning);
                }
            }
        }
        all
    }

    pub fn has(&self, subject: &Subject) -> bool {
        self.0.contains_key(subject)
    }

    /// The one for the condition code among `operands`, or else the general one.
    pub fn find(&self, subject: &Subject, operands: &[Value]) -> Option<&Meaning> {
        let code =
            operands.iter().find_map(|x| if let Value::Text(code) = x { Some(code) } else { None });
        let with = |code| self.0.get(subject)?.iter().find(|x| x.condition.as_ref() == code);
        with(code).or_else(|| with(None))
    }
}

fn read_one(analysis: &Analysis, record: RecordId) -> Result<(Subject, Meaning), String> {
    let Analysis { records, model, .. } = analysis;
    let (Some(head), Some(body)) =
        (records.dag_field(record, "Head"), records.field(record, "Body"))
    else {
        return Err("a meaning needs a `Head` and a `Body`".into());
    };
    let def = head.operator.as_def().ok_or("the head of a meaning starts with a def")?;
    let (name, count) = (records.name(def), head.values.len());
    let (subject, expected) = match model.meanings.of(def) {
        Kind::Operator(id) => (Subject::operator(analysis, id), model.operators[id].operands),
        Kind::Instruction(_) if count == 0 => (Subject::Record(def), None),
        Kind::Instruction(id) => {
            (Subject::Record(def), Some(crate::claim::inputs_of(model, id).len()))
        }
        Kind::Register(_) => (Subject::Record(def), Some(0)),
        Kind::Complex(id) => {
            let hook = &model.complex_patterns[id];
            (Subject::Hook(hook.method.clone()), Some(hook.result_count))
        }
        Kind::Type(_) => (Subject::Type(name.into()), Some(1)),
        _ => {
            return Err(format!(
                "`{name}` is no node, instruction, register, complex pattern or type"
            ));
        }
    };
    if let Some(expected) = expected.filter(|&expected| expected != count) {
        return Err(format!("`{name}` has {expected} operands, but its meaning lists {count}"));
    }
    let mut condition = None;
    for &value in head.values {
        match records.view(value) {
            View::Unset => {}
            View::Def(def) if matches!(model.meanings.of(def), Kind::CondCode(_)) => {
                condition = Some(records.name(def).to_owned());
            }
            _ => {
                return Err(
                    "the operands in the head of a meaning are names, or a condition code".into()
                );
            }
        }
    }
    let is_whole = records.bool_field(record, "IsWhole").unwrap_or_default();
    Ok((subject, Meaning { record, operands: names(records, head), condition, body, is_whole }))
}

fn names(records: &Records, dag: records::Dag<'_>) -> Vec<String> {
    dag.args().map(|arg| arg.name.map_or("", |name| records.text(name)).to_owned()).collect()
}
