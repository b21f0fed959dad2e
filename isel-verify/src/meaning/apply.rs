//! Evaluates the dag of a meaning to terms.

use isel_dsl::diagnostics::Diagnostic;
use isel_dsl::model::Meaning as Kind;
use isel_dsl::records::{self, Dag, RecordId, View};
use isel_runtime::Opcode;
use num_bigint::BigInt;

use super::{Meaning, Side, names};
use crate::Description;
use crate::bits::{Bits, Shape};
use crate::state::{State, Stop};
use crate::term::{Term, Terms};

/// How deep a meaning may nest, with the helpers that it calls.
const MAX_DEPTH: u32 = 200;
/// How many operations one use of a meaning may evaluate.
const MAX_STEPS: u32 = 100_000;
/// The widest value.
pub const MAX_WIDTH: u32 = 1 << 16;

#[derive(Clone, Debug)]
pub enum Value {
    Bits(Bits),
    /// A literal, or arithmetic on literals. It takes the width that its place needs.
    Number(BigInt),
    Type(Shape),
    /// A string or a condition code.
    Text(String),
    Results(Vec<Value>),
}

impl From<bool> for Value {
    fn from(holds: bool) -> Self {
        Self::Number(holds.into())
    }
}

/// What a pattern demands of a node's memory operand.
#[derive(Clone, Debug, Default)]
pub struct Memory {
    pub width: Option<u32>,
    pub is_float: bool,
    /// It neither extends nor truncates.
    pub is_whole: bool,
    /// Whether a load extends with the sign, and whether with zeros.
    pub extends: Option<[Term; 2]>,
    /// Its address space is one of these. Without them, the meaning names the spaces.
    pub spaces: Option<Vec<u32>>,
}

/// One use of a meaning.
pub struct Call<'a> {
    pub description: &'a Description<'a>,
    pub state: &'a State,
    pub side: &'a mut Side,
    pub results: &'a [Shape],
    /// Set for a generic node.
    pub opcode: Option<Opcode>,
    /// Whether the node has the flag with this name; `None` if that does not matter.
    pub flag: &'a dyn Fn(&str) -> Option<Term>,
    pub memory: Memory,
}

impl<'a> Call<'a> {
    /// For something with no flags and no memory operand.
    pub fn new(
        description: &'a Description<'a>,
        state: &'a State,
        side: &'a mut Side,
        results: &'a [Shape],
    ) -> Self {
        let memory = Memory::default();
        Self { description, state, side, results, opcode: None, flag: &|_| None, memory }
    }

    /// A node's results. On vectors the meaning holds for each lane, and a scalar goes to all.
    pub fn node(&mut self, meaning: &Meaning, operands: &[Value]) -> Result<Vec<Bits>, Stop> {
        let (terms, shapes) = (&self.state.terms, self.results);
        let lanes = shapes.first().filter(|_| !meaning.is_whole).map_or(1, |shape| shape.lanes);
        let parts: Vec<_> = shapes.iter().map(|&x| if lanes > 1 { x.lane() } else { x }).collect();
        let mut results = vec![Vec::new(); shapes.len()];
        for lane in 0..lanes {
            let operand = |operand: &Value| match operand {
                Value::Bits(bits) if lanes > 1 && bits.shape.lanes == lanes => {
                    Value::Bits(bits.lane(terms, lane))
                }
                Value::Type(shape) if lanes > 1 => Value::Type(shape.lane()),
                other => other.clone(),
            };
            let names = meaning.operands.iter().cloned().chain(std::iter::repeat(String::new()));
            let values =
                self.apply(meaning, names.zip(operands.iter().map(operand)).collect(), &parts)?;
            for ((all, value), part) in results.iter_mut().zip(values).zip(&parts) {
                if value.width() != part.total() {
                    let (found, wanted) = (value.width(), part.total());
                    return Err(self.mistake(
                        meaning,
                        format!("it gives {found} bits, where {wanted} are needed"),
                    ));
                }
                all.push(value);
            }
        }
        let whole = |(lanes, &shape)| Some(Bits::join(terms, lanes)?.cast(terms, shape));
        Ok(results.into_iter().zip(shapes).filter_map(whole).collect())
    }

    /// One value for each of `results`, of whatever width the meaning gives it.
    pub fn apply(
        &mut self,
        meaning: &Meaning,
        scope: Vec<(String, Value)>,
        results: &[Shape],
    ) -> Result<Vec<Bits>, Stop> {
        self.apply_some(meaning, scope, results, &|_| None)
    }

    /// The same, but a meaning may leave out the last results. Each is then a guess, for the reason that
    /// `omitted` gives.
    pub fn apply_some(
        &mut self,
        meaning: &Meaning,
        scope: Vec<(String, Value)>,
        results: &[Shape],
        omitted: &dyn Fn(usize) -> Option<String>,
    ) -> Result<Vec<Bits>, Stop> {
        let (terms, record) = (&self.state.terms, meaning.record);
        let operands = scope.iter().map(|(_, value)| value.clone()).collect();
        let path = terms.truth(true);
        let spaces = self.memory.spaces.clone().unwrap_or_else(|| meaning.spaces.clone());
        let mut frame = Frame {
            call: self,
            results,
            operands,
            spaces,
            scope,
            record,
            path,
            freezes: false,
            depth: 0,
            steps: 0,
        };
        let mut values =
            match frame.value(meaning.body, None, meaning.body).map_err(|stop| match stop {
                Stop::Mistake(error) if frame.record != record => {
                    let span = frame.call.description.analysis.records.span(record);
                    Stop::Mistake(error.with_note_at(span, "in this meaning").into())
                }
                other => other,
            })? {
                Value::Results(values) => values,
                value => vec![value],
            };
        let (given, needed) = (values.len(), results.len());
        for (position, shape) in results.iter().enumerate().skip(given) {
            let Some(reason) = omitted(position) else {
                return Err(self.mistake(
                    meaning,
                    format!("it gives {given} results, where {needed} are needed"),
                ));
            };
            values.push(Value::Bits(Bits::new(terms, self.state.guess(shape.total(), reason))));
        }
        let bits = values.iter().zip(results).map(|(value, shape)| match value {
            Value::Bits(bits) => Ok(bits.clone()),
            other => as_bits(terms, other, shape.total()),
        });
        bits.collect::<Result<_, _>>().map_err(|text| self.mistake(meaning, text))
    }

    fn mistake(&self, meaning: &Meaning, text: String) -> Stop {
        let span = self.description.analysis.records.span(meaning.record);
        Stop::Mistake(Diagnostic::error(span, format!("this meaning does not fit: {text}")).into())
    }
}

/// The value, which must have this width or be a number that fits in it.
pub(super) fn as_bits(terms: &Terms, value: &Value, width: u32) -> Result<Bits, String> {
    match value {
        Value::Bits(bits) if bits.width() == width => Ok(bits.clone()),
        Value::Bits(bits) => Err(format!("{} bits stand where {width} are needed", bits.width())),
        Value::Number(number) if number.bits() <= width.into() => {
            Ok(Bits::new(terms, terms.number(number.clone(), width)))
        }
        Value::Number(number) => Err(format!("{number} does not fit in {width} bits")),
        _ => Err(format!("{width} bits are needed here")),
    }
}

/// Why an operation failed.
pub(super) enum Fault {
    /// A mistake in the dag at hand.
    Here(String),
    Stop(Stop),
}

impl<T: Into<String>> From<T> for Fault {
    fn from(text: T) -> Self {
        Self::Here(text.into())
    }
}

pub(super) struct Frame<'a, 'c> {
    pub call: &'a mut Call<'c>,
    pub results: &'a [Shape],
    pub operands: Vec<Value>,
    /// The address spaces of its accesses.
    pub spaces: Vec<u32>,
    scope: Vec<(String, Value)>,
    /// The meaning or helper that is being evaluated.
    record: RecordId,
    /// The conditions of the enclosing `bv_if`s.
    pub path: Term,
    /// It has asked whether a value is poison, so its open bits may stand for that value.
    pub freezes: bool,
    depth: u32,
    steps: u32,
}

impl<'c> Frame<'_, 'c> {
    pub fn terms(&self) -> &'c Terms {
        &self.call.state.terms
    }

    /// An argument of `parent`.
    fn value(
        &mut self,
        value: records::Value,
        name: Option<records::Symbol>,
        parent: records::Value,
    ) -> Result<Value, Stop> {
        let records = &self.call.description.analysis.records;
        let (mut name, mut place) = (name.map(|name| records.text(name)), parent);
        let result = match records.view(value) {
            View::Unset => {
                let name = name.take().unwrap_or_default();
                let known = self.scope.iter().rev().find(|(other, _)| other == name);
                known
                    .map(|(_, value)| value.clone())
                    .ok_or(format!("`${name}` is not defined").into())
            }
            View::Str(text) => Ok(Value::Text(text.into())),
            View::Def(def) => self.leaf(def),
            View::Dag(dag) => {
                (name, place) = (name.or(dag.name.map(|name| records.text(name))), value);
                self.depth += 1;
                let result = self.dag(dag, value);
                self.depth -= 1;
                result
            }
            _ => records
                .as_int(value)
                .map(|x| Value::Number(x.into()))
                .ok_or("this is no value".into()),
        };
        let result = result.map_err(|fault| match fault {
            Fault::Stop(stop) => stop,
            Fault::Here(text) => {
                Stop::Mistake(Diagnostic::error(records.dag_span(self.record, place), text).into())
            }
        })?;
        self.scope.extend(name.map(|name| (name.to_owned(), result.clone())));
        Ok(result)
    }

    fn leaf(&mut self, def: RecordId) -> Result<Value, Fault> {
        let analysis = self.call.description.analysis;
        let model = &analysis.model;
        let shape = model.meanings.value_type(def).and_then(|ty| Shape::of(model, ty.simple()?));
        match (model.meanings.of(def), shape) {
            (_, Some(shape)) => Ok(Value::Type(shape)),
            (Kind::Predicate(id), _) => {
                let holds = crate::rust::predicate(self.call.description, self.call.state, id);
                Ok(Value::Bits(Bits::new(self.terms(), holds)))
            }
            _ => Err(format!("`{}` is neither a type nor a predicate", analysis.records.name(def))
                .into()),
        }
    }

    fn dag(&mut self, dag: Dag<'_>, whole: records::Value) -> Result<Value, Fault> {
        let records = &self.call.description.analysis.records;
        self.steps += 1;
        if self.depth > MAX_DEPTH || self.steps > MAX_STEPS {
            return Err(
                format!("a meaning may nest {MAX_DEPTH} deep, and take {MAX_STEPS} steps").into()
            );
        }
        let def = dag.operator.as_def().ok_or("an operation is needed here")?;
        let name = records.name(def);
        let argument = |this: &mut Self, index| {
            let arg = dag.arg(index);
            this.value(arg.value, arg.name, whole).map_err(Fault::Stop)
        };
        if let ("bv_if", 3) = (name, dag.values.len()) {
            return self.branch(argument);
        }
        let values = (0..dag.values.len())
            .map(|index| argument(self, index))
            .collect::<Result<Vec<_>, _>>()?;
        if let Some(parameters) = records.dag_field(def, "Parameters") {
            return self.helper(def, names(records, parameters), values);
        }
        match (self.leaf(def), &values[..]) {
            _ if name == "results" => Ok(Value::Results(values)),
            _ if records.is_a_named(def, "MeaningOperation") => self.operation(name, &values),
            (Ok(Value::Type(shape)), [value]) => {
                let terms = self.terms();
                Ok(Value::Bits(as_bits(terms, value, shape.total())?.cast(terms, shape)))
            }
            _ => Err(format!("`{name}` is not one of the operations of `isel/meanings.td`").into()),
        }
    }

    fn helper(
        &mut self,
        def: RecordId,
        names: Vec<String>,
        values: Vec<Value>,
    ) -> Result<Value, Fault> {
        let records = &self.call.description.analysis.records;
        if names.len() != values.len() {
            let (name, wanted, found) = (records.name(def), names.len(), values.len());
            return Err(format!("`{name}` takes {wanted} operands, but has {found}").into());
        }
        let body = records.field(def, "Body").ok_or("a helper needs a `Body`")?;
        let scope = std::mem::replace(&mut self.scope, names.into_iter().zip(values).collect());
        let caller = std::mem::replace(&mut self.record, def);
        let result = self.value(body, None, body).map_err(Fault::Stop)?;
        (self.scope, self.record) = (scope, caller);
        Ok(result)
    }

    /// Where the condition is known, the other branch is not looked at, and need not be well-formed.
    fn branch(
        &mut self,
        argument: impl Fn(&mut Self, usize) -> Result<Value, Fault>,
    ) -> Result<Value, Fault> {
        let (terms, path) = (self.terms(), self.path);
        let condition = match argument(self, 0)? {
            Value::Number(number) => {
                return argument(self, if number == BigInt::ZERO { 2 } else { 1 });
            }
            other => as_bits(terms, &other, 1)?,
        };
        self.path = terms.and(path, condition.term);
        let yes = argument(self, 1)?;
        self.path = terms.and(path, terms.not(condition.term));
        let no = argument(self, 2)?;
        self.path = path;
        let [yes, no] = &self.alike(&[yes, no])?[..] else { unreachable!("as many as were given") };
        let chosen = Bits::choose(terms, condition.term, yes, no);
        Ok(Value::Bits(chosen.poison_if(terms, condition.is_poison(terms))))
    }

    /// Values of one width, which the numbers among them take from the others.
    pub fn alike(&self, values: &[Value]) -> Result<Vec<Bits>, String> {
        let width = values
            .iter()
            .find_map(|x| if let Value::Bits(bits) = x { Some(bits.width()) } else { None });
        let width = width.ok_or("no operand has a width; write a literal as `(i32 1)`")?;
        values.iter().map(|value| as_bits(self.terms(), value, width)).collect()
    }
}
