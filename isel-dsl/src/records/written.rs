//! Records and values as an author writes them: `Uniform<add>` in place of `anonymous_931`.

use std::borrow::Cow;
use std::fmt::{self, Write};

use super::op::Op;
use super::print::Bounded;
use super::{RecordId, Records, Value, View};

/// Shared parts can make a value's text far longer than its source.
const ROOM: usize = 400;

impl Records {
    /// The record's name, or the `Class<…>` that made it.
    pub fn written_name(&self, id: RecordId) -> Cow<'_, str> {
        match self.is_anonymous(id) {
            true => self.written(Value::def(id)).into(),
            false => self.name(id).into(),
        }
    }

    /// `value` on one line, cut if it is long.
    pub fn written(&self, value: Value) -> String {
        let mut out = Bounded::new(ROOM);
        match self.write_as_written(&mut out, value) {
            Ok(()) => out.text,
            Err(_) => out.text + "…",
        }
    }

    /// Each field's type, name and value.
    pub fn written_fields(&self, id: RecordId) -> impl Iterator<Item = (String, &str, String)> {
        let fields = self.shape(id).layout.fields.iter().zip(&self.record(id).values);
        fields.map(|(field, &value)| {
            (self.display_type(field.ty).to_string(), self.text(field.name), self.written(value))
        })
    }

    /// The classes that the record names as its parents.
    pub fn parents(&self, id: RecordId) -> &[RecordId] {
        &self.shape(id).parents
    }

    fn write_as_written(&self, out: &mut Bounded, value: Value) -> fmt::Result {
        let comma = |index: usize| if index == 0 { "" } else { ", " };
        match self.view(value) {
            View::Def(id) => {
                let instance = self.places.instance(id);
                let Some([class, args @ ..]) =
                    instance.and_then(|it| self.terms.open(it, Op::Instance))
                else {
                    return out.write_str(self.name(id));
                };
                write!(out, "{}<", self.display(*class))?;
                for (index, arg) in args.chunks(2).enumerate() {
                    out.write_str(comma(index))?;
                    // The key of a named argument is `Class:name`.
                    if let Some(name) = self.as_str(arg[0]).and_then(|key| key.rsplit(':').next()) {
                        write!(out, "{name} = ")?;
                    }
                    self.write_as_written(out, arg[1])?;
                }
                out.write_char('>')
            }
            View::List(elements) => {
                out.write_char('[')?;
                for (index, &element) in elements.iter().enumerate() {
                    out.write_str(comma(index))?;
                    self.write_as_written(out, element)?;
                }
                out.write_char(']')
            }
            View::Dag(dag) => {
                out.write_char('(')?;
                let args = dag.args().map(|arg| (arg.value, arg.name));
                for (index, (value, name)) in
                    [(dag.operator, dag.name)].into_iter().chain(args).enumerate()
                {
                    out.write_str(if index == 1 { " " } else { comma(index) })?;
                    self.write_as_written(out, value)?;
                    name.map_or(Ok(()), |name| write!(out, ":${}", self.text(name)))?;
                }
                out.write_char(')')
            }
            View::Str(text) if value.is_code() => {
                out.write_str("[{")?;
                text.split_whitespace().try_for_each(|word| write!(out, " {word}"))?;
                out.write_str(" }]")
            }
            View::Str(text) => write!(out, "{text:?}"),
            _ => self.write_value(out, value),
        }
    }
}
