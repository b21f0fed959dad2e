//! Reading values.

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
    pub fn view(&self, _value: Value) -> View<'_> {
        View::Unresolved
    }

    /// The number in an `int`, a `bit`, or a `bits<n>` whose bits are all known.
    pub fn as_int(&self, value: Value) -> Option<i64> {
        match self.view(value) {
            View::Int(int) => Some(int),
            View::Bit(bit) => Some(bit.into()),
            _ => None,
        }
    }

    /// Whether the number in `value` is not 0.
    pub fn as_bool(&self, value: Value) -> Option<bool> {
        self.as_int(value).map(|int| int != 0)
    }

    /// The text of a string or a code block.
    pub fn as_str(&self, value: Value) -> Option<&str> {
        value.as_symbol().map(|symbol| self.text(symbol))
    }

    /// The elements of a list.
    pub fn as_list(&self, value: Value) -> Option<&[Value]> {
        if let View::List(elements) = self.view(value) { Some(elements) } else { None }
    }

    /// The parts of a dag.
    pub fn as_dag(&self, value: Value) -> Option<Dag<'_>> {
        if let View::Dag(dag) = self.view(value) { Some(dag) } else { None }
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
