//! The meanings that a description states, and what they give for some operands.

mod apply;
pub mod fast_math;
mod floats;
mod operations;
mod side;

use std::collections::BTreeSet;

use isel_dsl::Analysis;
use isel_dsl::diagnostics::{Diagnostic, Diagnostics};
use isel_dsl::model::{Meaning as Kind, OperatorId};
use isel_dsl::records::{self, RecordId, Records, View};
use rustc_hash::FxHashMap;

pub use self::apply::{Call, Memory, Value};
pub use self::side::{Openness, Side};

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
    /// The address spaces that its accesses reach.
    pub spaces: Vec<u32>,
}

#[derive(Debug, Default)]
pub struct Meanings {
    stated: FxHashMap<Subject, Vec<Meaning>>,
    /// Space 0, and each other that a fragment or a meaning names.
    pub address_spaces: Vec<u32>,
}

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
                    let known = all.stated.entry(subject).or_default();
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
        let tests =
            analysis.model.fragments.iter().filter_map(|it| it.test.as_ref()?.memory.as_ref());
        let tested = tests.flat_map(|test| test.address_spaces.iter().flatten());
        let reached = all.stated.values().flatten().flat_map(|meaning| &meaning.spaces);
        let spaces: BTreeSet<_> = tested.chain(reached).copied().chain([0]).collect();
        Self { address_spaces: spaces.into_iter().collect(), ..all }
    }

    pub fn has(&self, subject: &Subject) -> bool {
        self.stated.contains_key(subject)
    }

    /// The one for the condition code among `operands`, or else the general one.
    pub fn find(&self, subject: &Subject, operands: &[Value]) -> Option<&Meaning> {
        let code =
            operands.iter().find_map(|x| if let Value::Text(code) = x { Some(code) } else { None });
        let with = |code| self.stated.get(subject)?.iter().find(|x| x.condition.as_ref() == code);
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
    let space = |&value| u32::try_from(records.as_int(value)?).ok();
    let spaces = records.list_field(record, "AddressSpaces").filter(|list| !list.is_empty());
    let spaces = spaces.and_then(|list| list.iter().map(space).collect());
    let spaces = spaces.ok_or("`AddressSpaces` lists one or more numbers of 32 bits")?;
    let operands = names(records, head);
    let named = || operands.iter().filter(|name| !name.is_empty());
    if let Some(name) = named().find(|&name| named().filter(|&other| other == name).count() > 1) {
        return Err(format!("the head names `${name}` twice"));
    }
    Ok((subject, Meaning { record, operands, condition, body, is_whole, spaces }))
}

fn names(records: &Records, dag: records::Dag<'_>) -> Vec<String> {
    dag.args().map(|arg| arg.name.map_or("", |name| records.text(name)).to_owned()).collect()
}
