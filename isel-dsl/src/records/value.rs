//! Reading values.

use super::op::Op;
use super::{RecordId, Records, Symbol, Value};

/// What a [`Value`] is.
#[derive(Clone, Copy, Debug)]
pub enum View<'a> {
    /// `?`.
    Unset,
    /// A `bit`.
    Bit(bool),
    /// A `bits<n>`, the lowest bit first.
    Bits(&'a [Value]),
    /// An `int`.
    Int(i64),
    /// A string or a code block.
    Str(&'a str),
    /// A list.
    List(&'a [Value]),
    /// A dag.
    Dag(Dag<'a>),
    /// A def.
    Def(RecordId),
    /// An expression that has no value, such as a bit of an instruction's operand.
    Unresolved,
}

/// `(operator:$name arg:$name, …)`.
#[derive(Clone, Copy, Debug)]
pub struct Dag<'a> {
    /// What stands first.
    pub operator: Value,
    /// The operator's name, without the `$`.
    pub name: Option<Symbol>,
    /// The arguments; a bare `$name` is [`Value::UNSET`].
    pub values: &'a [Value],
    pub(crate) names: &'a [Value],
}

/// One argument of a [`Dag`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DagArg {
    /// Its value; [`Value::UNSET`] for a bare `$name`.
    pub value: Value,
    /// Its name, without the `$`.
    pub name: Option<Symbol>,
}

impl<'a> Dag<'a> {
    /// The argument with that index.
    pub fn arg(&self, index: usize) -> DagArg {
        DagArg { value: self.values[index], name: self.names[index].as_symbol() }
    }

    /// All arguments.
    pub fn args(&self) -> impl ExactSizeIterator<Item = DagArg> + DoubleEndedIterator + use<'a> {
        let dag = *self;
        (0..dag.values.len()).map(move |index| dag.arg(index))
    }
}

impl Records {
    /// What `value` is.
    #[inline]
    pub fn view(&self, value: Value) -> View<'_> {
        if let Some(int) = self.terms.as_int(value) {
            View::Int(int)
        } else if let Some(node) = self.terms.node(value) {
            let operands = self.terms.operands(node);
            match node.op {
                Op::Bits => View::Bits(operands),
                Op::List => View::List(operands),
                Op::Dag => {
                    let (values, names) = operands.split_at(operands.len() / 2);
                    let (operator, name) = (values[0], names[0].as_symbol());
                    View::Dag(Dag { operator, name, values: &values[1..], names: &names[1..] })
                }
                _ => View::Unresolved,
            }
        } else if let Some(id) = value.as_def() {
            View::Def(id)
        } else if let Some(text) = self.as_str(value) {
            View::Str(text)
        } else {
            value.as_bit().map_or(View::Unset, View::Bit)
        }
    }

    /// The number in an `int`, a `bit`, or a `bits<n>` whose bits are all known.
    #[inline]
    pub fn as_int(&self, value: Value) -> Option<i64> {
        if !value.is_known() {
            return None;
        }
        if let Some(int) = self.terms.as_int(value).or(value.as_bit().map(i64::from)) {
            return Some(int);
        }
        let mut bits = self.terms.open(value, Op::Bits)?.iter().rev();
        bits.try_fold(0, |high, bit| Some(high << 1 | i64::from(bit.as_bit()?)))
    }

    /// Whether the number in `value` is not 0.
    pub fn as_bool(&self, value: Value) -> Option<bool> {
        self.as_int(value).map(|int| int != 0)
    }

    /// The text of a string or a code block.
    pub fn as_str(&self, value: Value) -> Option<&str> {
        value.as_symbol().map(|symbol| self.text(symbol))
    }

    /// For a bit of a field that has no value: the field's name, and which bit it is.
    pub(crate) fn as_bit_of_field(&self, value: Value) -> Option<(&str, usize)> {
        let (field, index) = match self.terms.open(value, Op::BitOf) {
            Some(&[field, index]) => (field, index.as_index()),
            _ => (value, 0),
        };
        Some((self.as_str(self.terms.open(field, Op::Var)?[0])?, index))
    }

    /// The elements of a list.
    pub fn as_list(&self, value: Value) -> Option<&[Value]> {
        self.terms.open(value, Op::List)
    }

    /// The parts of a dag.
    pub fn as_dag(&self, value: Value) -> Option<Dag<'_>> {
        if let View::Dag(dag) = self.view(value) { Some(dag) } else { None }
    }

    /// For each [`RecordId::index`], whether any dag has that def as its operator or an argument.
    pub(crate) fn mentioned_in_dags(&self) -> Vec<bool> {
        let mut is_mentioned = vec![false; self.id_count()];
        for def in self.terms.operands_of_all(Op::Dag).filter_map(Value::as_def) {
            is_mentioned[def.index()] = true;
        }
        is_mentioned
    }

    /// A field's number; `None` if the field is missing, unset or of another type. So for the rest.
    pub fn int_field(&self, id: RecordId, name: &str) -> Option<i64> {
        self.as_int(self.field(id, name)?)
    }

    /// A field's truth value.
    pub fn bool_field(&self, id: RecordId, name: &str) -> Option<bool> {
        self.as_bool(self.field(id, name)?)
    }

    /// A field's string or code.
    pub fn str_field(&self, id: RecordId, name: &str) -> Option<&str> {
        self.as_str(self.field(id, name)?)
    }

    /// A field's def.
    pub fn def_field(&self, id: RecordId, name: &str) -> Option<RecordId> {
        self.field(id, name)?.as_def()
    }

    /// A field's list.
    pub fn list_field(&self, id: RecordId, name: &str) -> Option<&[Value]> {
        self.as_list(self.field(id, name)?)
    }

    /// A field's dag.
    pub fn dag_field(&self, id: RecordId, name: &str) -> Option<Dag<'_>> {
        self.as_dag(self.field(id, name)?)
    }

    /// The defs in a field's list; none if there is no such list.
    pub fn def_list_field(
        &self,
        id: RecordId,
        name: &str,
    ) -> impl Iterator<Item = RecordId> + use<'_> {
        self.list_field(id, name).unwrap_or_default().iter().filter_map(|value| value.as_def())
    }
}
