//! Reads the alternatives of `OperandFrags`. Their trees are not typed: they match what they spell.

use rustc_hash::FxHashMap;

use super::{Read, Reader, Reported};
use crate::diagnostics::Diagnostic;
use crate::model::{
    Alternative, CodeInput, Keyword, MAX_NESTING, Meaning, OperandFrags, OperandFragsId, Outline,
    Properties, TransformInput, Yielded,
};
use crate::records::{RecordId, Symbol, Value, View};
use crate::source::Span;

impl Reader<'_> {
    pub(super) fn read_operand_frags(&mut self) {
        let mut work = Work { reader: self, known: FxHashMap::default(), depth: 0 };
        for record in work.reader.records.defs_of_named("OperandFrags") {
            _ = work.fragments(record, work.reader.records.span(record));
        }
        let Work { reader, known, .. } = work;
        for pattern in &mut reader.model.complex_patterns {
            let def = reader.records.def_field(pattern.record, "Fragments");
            if let Some(&State::Ready(id)) = def.and_then(|def| known.get(&def)) {
                pattern.fragments = Some(id);
            }
        }
    }
}

#[derive(Clone, Copy)]
enum State {
    Reading,
    Broken,
    Ready(OperandFragsId),
}

struct Work<'r, 'a> {
    reader: &'r mut Reader<'a>,
    known: FxHashMap<RecordId, State>,
    depth: usize,
}

/// The work on one alternative.
struct Case {
    record: RecordId,
    /// Each name so far, and whether it stands for a number.
    names: Vec<(Symbol, bool)>,
}

impl Work<'_, '_> {
    fn fragments(&mut self, record: RecordId, used_at: Span) -> Read<OperandFragsId> {
        match self.known.get(&record) {
            Some(&State::Ready(id)) => return Ok(id),
            Some(State::Broken) => return Err(Reported),
            Some(State::Reading) => {
                return Err(self.reader.error(record, used_at, "this fragment uses itself"));
            }
            None => _ = self.known.insert(record, State::Reading),
        }
        let done = self.read(record).map(|it| self.reader.model.operand_frags.push(it));
        self.known.insert(record, done.as_ref().map_or(State::Broken, |&id| State::Ready(id)));
        done
    }

    fn read(&mut self, record: RecordId) -> Read<OperandFrags> {
        let records = self.reader.records;
        let count = records.dag_field(record, "Results").map_or(0, |dag| dag.values.len());
        let results = self.reader.complex_results(record, count)?;
        let results = self.reader.need(record, "Results", results)?;
        let kinds: Vec<_> = results.iter().map(|result| result.is_immediate).collect();
        let mut alternatives = Vec::new();
        for record in records.def_list_field(record, "Alternatives") {
            let (case, place) = (&mut Case { record, names: Vec::new() }, records.span(record));
            let field = |name| records.field(record, name).unwrap_or(Value::UNSET);
            let source = self.outline(case, field("Source"), None, false, place)?;
            let operands = Some(field("Operands")).filter(|&it| it != Value::UNSET);
            let operands = operands.map(|dag| self.all_yielded(case, dag, &kinds)).transpose()?;
            alternatives.push(Alternative { source, operands });
        }
        Ok(OperandFrags { results, alternatives })
    }

    fn outline(
        &mut self,
        case: &mut Case,
        value: Value,
        name: Option<Symbol>,
        is_number: bool,
        place: Span,
    ) -> Read<Outline> {
        let records = self.reader.records;
        if self.depth == MAX_NESTING {
            let message = format!("this fragment nests more than {MAX_NESTING} deep");
            return Err(self.reader.error(case.record, place, message));
        }
        self.depth += 1;
        let outline = match (records.view(value), records.as_int(value)) {
            (View::Unset, _) => Ok(Outline::Any),
            (_, Some(number)) => Ok(Outline::Literal(number)),
            _ if is_number => {
                Err(self.reader.error(case.record, place, "a number takes a name or a literal"))
            }
            (View::Def(def), _) => self.leaf(case, def, place),
            (View::Dag(_), _) => self.operation(case, value),
            _ => Err(self.reader.error(case.record, place, "this cannot be part of a pattern")),
        };
        self.depth -= 1;
        let Some(name) = name.or(records.as_dag(value).and_then(|dag| dag.name)) else {
            return outline;
        };
        let outline = Box::new(outline?);
        match case.names.iter().position(|known| known.0 == name) {
            Some(at) if case.names[at].1 == is_number => Ok(Outline::Repeated(at, outline)),
            Some(_) => {
                let message = format!("${} names both a number and a value", records.text(name));
                Err(self.reader.error(case.record, place, message))
            }
            None => {
                case.names.push((name, is_number));
                Ok(Outline::Named(case.names.len() - 1, outline))
            }
        }
    }

    fn leaf(&mut self, case: &mut Case, def: RecordId, place: Span) -> Read<Outline> {
        let (records, model) = (self.reader.records, &self.reader.model);
        match model.meanings.of(def) {
            Meaning::Broken => return Err(Reported),
            Meaning::Keyword(Keyword::Node | Keyword::SrcValue) => return Ok(Outline::Any),
            Meaning::Operator(id) if model.operators[id].operands == Some(0) => {
                return Ok(Outline::Node(id, Vec::new()));
            }
            Meaning::Type(_) => return self.typed(case, def, Outline::Any, place),
            Meaning::Fragment(id) if model.fragments[id].operands.is_empty() => {
                let is_plain = model.fragments[id].test.as_ref().is_none_or(|test| {
                    test.memory.is_none()
                        && test.code.as_ref().is_none_or(|it| it.0 != CodeInput::NodeAndOperands)
                });
                if let (true, Some(&[tree])) = (is_plain, records.list_field(def, "Fragments")) {
                    let inner = self.outline(case, tree, None, false, place)?;
                    return Ok(Outline::Tested(id, inner.into()));
                }
            }
            _ => {}
        }
        let message = format!("'{}' cannot be an operand in an alternative", records.name(def));
        let note = "an operand is a name, a literal, a type, a leaf node, a PatLeaf or an ImmLeaf";
        Err(self.reader.report(case.record, Diagnostic::error(place, message).with_note(note)))
    }

    fn typed(&mut self, case: &Case, def: RecordId, inner: Outline, place: Span) -> Read<Outline> {
        let model = &self.reader.model;
        match model.meanings.value_type(def).and_then(|ty| ty.simple()) {
            _ if self.reader.records.name(def) == "Any" => Ok(inner),
            Some(ty) if model.types[ty].bits > 0 => Ok(Outline::Typed(ty, inner.into())),
            _ => Err(self.reader.error(case.record, place, "this must be one type, or Any")),
        }
    }

    fn operation(&mut self, case: &mut Case, value: Value) -> Read<Outline> {
        let records = self.reader.records;
        let (dag, place) =
            (records.as_dag(value).ok_or(Reported)?, records.dag_span(case.record, value));
        let def = dag.operator.as_def();
        let nested = def.filter(|&def| records.is_a_named(def, "OperandFrags"));
        let nested = nested.map(|def| self.fragments(def, place)).transpose()?;
        let model = &self.reader.model;
        let meaning = def.map_or(Meaning::Nothing, |def| model.meanings.of(def));
        let has_effect = Properties::HAS_CHAIN | Properties::IN_GLUE | Properties::OUT_GLUE;
        let kinds = match (nested, meaning) {
            (Some(id), _) => {
                model.operand_frags[id].results.iter().map(|it| it.is_immediate).collect()
            }
            (_, Meaning::Type(_)) => vec![false],
            (_, Meaning::Operator(id))
                if !model.operators[id].properties.intersects(has_effect) =>
            {
                vec![false; model.operators[id].operands.unwrap_or(dag.values.len())]
            }
            _ => {
                let message =
                    "an alternative's operator is a node with no effect, a type or an OperandFrags";
                return Err(self.reader.error(case.record, place, message));
            }
        };
        self.check_count(case, value, kinds.len())?;
        let mut operands = Vec::new();
        for (index, (argument, is_number)) in dag.args().zip(kinds).enumerate() {
            let place = records.dag_arg_span(case.record, value, index);
            operands.push(self.outline(case, argument.value, argument.name, is_number, place)?);
        }
        match (nested, meaning) {
            (Some(id), _) => Ok(Outline::Nested(id, operands)),
            (_, Meaning::Operator(id)) => Ok(Outline::Node(id, operands)),
            _ => self.typed(case, def.ok_or(Reported)?, operands.remove(0), place),
        }
    }

    fn check_count(&mut self, case: &Case, value: Value, expected: usize) -> Read<()> {
        let records = self.reader.records;
        let count = records.as_dag(value).map_or(0, |dag| dag.values.len());
        if count == expected {
            return Ok(());
        }
        let message = format!("this has {count} operands, but the number must be {expected}");
        Err(self.reader.error(case.record, records.dag_span(case.record, value), message))
    }

    /// The arguments of a dag. `kinds` says of each whether it is to be a number.
    fn all_yielded(&mut self, case: &Case, value: Value, kinds: &[bool]) -> Read<Vec<Yielded>> {
        self.check_count(case, value, kinds.len())?;
        (0..kinds.len()).map(|index| self.yielded(case, value, index, kinds[index])).collect()
    }

    fn yielded(&mut self, case: &Case, dag: Value, index: usize, is_number: bool) -> Read<Yielded> {
        let (records, model) = (self.reader.records, &self.reader.model);
        let argument = records.as_dag(dag).ok_or(Reported)?.arg(index);
        let named = case.names.iter().position(|known| Some(known.0) == argument.name);
        let operator = records.as_dag(argument.value).and_then(|dag| dag.operator.as_def());
        let operator = operator.map(|def| model.meanings.of(def));
        let message = match (named, argument.name, records.as_int(argument.value), operator) {
            (Some(at), ..) if case.names[at].1 == is_number => return Ok(Yielded::Name(at)),
            (None, Some(name), ..) => format!("${} is not bound by the source", records.text(name)),
            _ if !is_number => "this operand is a value, so it takes the name of one".to_owned(),
            (.., Some(number), _) => return Ok(Yielded::Literal(number)),
            (.., Some(Meaning::Transform(id)))
                if matches!(model.transforms[id].input, TransformInput::Integers(_)) =>
            {
                let count = records.dag_field(model.transforms[id].body.record, "Operands");
                let kinds = vec![true; count.map_or(0, |dag| dag.values.len())];
                return Ok(Yielded::Transform(id, self.all_yielded(case, argument.value, &kinds)?));
            }
            _ => "this operand is a number: a literal, a yielded timm, or an ImmXForm of those"
                .to_owned(),
        };
        Err(self.reader.error(case.record, records.dag_arg_span(case.record, dag, index), message))
    }
}
