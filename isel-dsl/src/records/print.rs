//! Records as text, the way `llvm-tblgen --print-records` prints them.

use std::fmt::{self, Write};
use std::io;

use super::op::Op;
use super::types::{Kind, Type};
use super::{RecordId, Records, Symbol, Value, View};

/// Displays as whatever the closure writes.
struct Shown<F>(F);

impl<F: Fn(&mut fmt::Formatter<'_>) -> fmt::Result> fmt::Display for Shown<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0(f)
    }
}

/// A string that fails to grow past a length.
pub(crate) struct Bounded {
    pub text: String,
    room: usize,
}

impl Bounded {
    pub fn new(room: usize) -> Self {
        Self { text: String::new(), room }
    }
}

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let room = self.room.saturating_sub(self.text.len());
        if text.len() <= room {
            return self.text.write_str(text);
        }
        self.text.extend(text.chars().take(room / 4));
        Err(fmt::Error)
    }
}

/// A buffer that empties itself into `out`. Unlike `write!` on a writer, it can be inlined.
struct Spilling<'a> {
    text: &'a mut String,
    out: &'a mut dyn io::Write,
    outcome: io::Result<()>,
}

impl Write for Spilling<'_> {
    #[inline]
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.text.len() >= 1 << 16 {
            self.outcome = self.out.write_all(self.text.as_bytes());
            self.outcome.as_ref().map_err(|_| fmt::Error)?;
            self.text.clear();
        }
        self.text.write_str(text)
    }

    #[inline]
    fn write_char(&mut self, char: char) -> fmt::Result {
        self.text.write_char(char)
    }
}

impl Records {
    /// `value` as llvm-tblgen prints it.
    pub fn display(&self, value: Value) -> impl fmt::Display {
        Shown(move |f: &mut fmt::Formatter<'_>| self.write_value(f, value))
    }

    /// `value` cut to a length that suits a message.
    pub fn brief(&self, value: Value) -> String {
        let mut out = Bounded::new(120);
        match self.write_value(&mut out, value) {
            Ok(()) => out.text,
            Err(_) => out.text + "…",
        }
    }

    /// Writes all classes and defs as `llvm-tblgen --print-records` does.
    pub fn print(&self, out: &mut dyn io::Write) -> io::Result<()> {
        let mut buffer = String::new();
        let classes = ("Classes", "class ", self.sorted(self.classes()));
        for (title, keyword, ids) in [classes, ("Defs", "def ", self.sorted(self.defs()))] {
            buffer += &format!("------------- {title} -----------------\n");
            for id in ids {
                let mut text = Spilling { text: &mut buffer, out, outcome: Ok(()) };
                let _ = text.write_str(keyword).and_then(|()| self.write_record(&mut text, id));
                text.outcome?;
            }
        }
        out.write_all(buffer.as_bytes())
    }

    /// Writes one def as [`Records::print`] does.
    pub fn print_def(&self, id: RecordId, out: &mut dyn io::Write) -> io::Result<()> {
        write!(out, "def {}", Shown(|f: &mut fmt::Formatter<'_>| self.write_record(f, id)))
    }

    pub(super) fn sorted(&self, ids: impl Iterator<Item = RecordId>) -> Vec<RecordId> {
        let mut ids: Vec<_> = ids.collect();
        ids.sort_by_cached_key(|&id| self.name(id));
        ids
    }

    /// The superclasses, with a shared one again for each path to it.
    pub(super) fn ancestry(&self, id: RecordId, out: &mut Vec<RecordId>) {
        for &parent in &self.shape(id).parents {
            self.ancestry(parent, out);
            out.push(parent);
        }
    }

    pub(crate) fn display_type(&self, ty: Type) -> impl fmt::Display {
        Shown(move |f: &mut fmt::Formatter<'_>| self.write_type(f, ty))
    }

    pub(crate) fn write_record(&self, out: &mut impl Write, id: RecordId) -> fmt::Result {
        let record = self.record(id);
        out.write_str(self.name(id))?;
        if let Some(template) = record.template.as_ref().filter(|it| !it.params.is_empty()) {
            separated(out, ["<", ">"], &template.params, |out, param| {
                self.write_field(out, param.ty, param.variable, param.default)
            })?;
        }
        out.write_str(" {")?;
        let mut ancestry = vec![];
        self.ancestry(id, &mut ancestry);
        for (index, &class) in ancestry.iter().enumerate() {
            out.write_str(if index == 0 { "\t// " } else { " " })?;
            out.write_str(self.name(class))?;
        }
        out.write_char('\n')?;
        for (loose, indent) in [(true, "  field "), (false, "  ")] {
            let fields = self.shape(id).layout.fields.iter().zip(&record.values);
            for (field, &value) in fields.filter(|(field, _)| field.is_loose == loose) {
                out.write_str(indent)?;
                self.write_field(out, field.ty, field.name, value)?;
                out.write_str(";\n")?;
            }
        }
        out.write_str("}\n")
    }

    fn write_field(
        &self,
        out: &mut impl Write,
        ty: Type,
        name: Symbol,
        value: Value,
    ) -> fmt::Result {
        if value.is_code() { out.write_str("code") } else { self.write_type(out, ty) }?;
        out.write_char(' ')?;
        out.write_str(self.text(name))?;
        out.write_str(" = ")?;
        self.write_value(out, value)
    }

    fn write_type(&self, out: &mut impl Write, ty: Type) -> fmt::Result {
        match self.kind(ty) {
            Kind::Untyped => out.write_str("?"),
            Kind::Bit => out.write_str("bit"),
            Kind::Int => out.write_str("int"),
            Kind::String => out.write_str("string"),
            Kind::Dag => out.write_str("dag"),
            Kind::Bits(width) => write!(out, "bits<{width}>"),
            &Kind::List(element) => {
                separated(out, ["list<", ">"], [element], |out, ty| self.write_type(out, ty))
            }
            Kind::Record(classes) => {
                let brackets = if classes.len() == 1 { ["", ""] } else { ["{", "}"] };
                separated(out, brackets, classes, |out, &class| out.write_str(self.name(class)))
            }
        }
    }

    pub(crate) fn write_value<W: Write>(&self, out: &mut W, value: Value) -> fmt::Result {
        let each = |out: &mut W, &value: &Value| self.write_value(out, value);
        match self.view(value) {
            View::Unset => out.write_char('?'),
            View::Bit(bit) => out.write_char(if bit { '1' } else { '0' }),
            View::Int(int) => write!(out, "{int}"),
            View::Str(text) => {
                let quotes = if value.is_code() { ["[{", "}]"] } else { ["\"", "\""] };
                separated(out, quotes, [text], |out, text| out.write_str(text))
            }
            View::Def(id) => out.write_str(self.name(id)),
            View::Bits(bits) => separated(out, ["{ ", " }"], bits.iter().rev(), each),
            View::List(elements) => separated(out, ["[", "]"], elements, each),
            View::Dag(dag) => {
                let labelled = |out: &mut W, value, name: Option<Symbol>| {
                    self.write_value(out, value)?;
                    name.map_or(Ok(()), |name| write!(out, ":${}", self.text(name)))
                };
                out.write_char('(')?;
                labelled(out, dag.operator, dag.name)?;
                let gap = if dag.values.is_empty() { "" } else { " " };
                separated(out, [gap, ")"], dag.args(), |out, arg| {
                    labelled(out, arg.value, arg.name)
                })
            }
            View::Unresolved => self.write_expression(out, value),
        }
    }

    fn write_expression<W: Write>(&self, out: &mut W, value: Value) -> fmt::Result {
        let node = self.terms.node(value).expect("only nodes are unresolved");
        let show = |value| self.display(value);
        let bare = |value| self.as_str(value).unwrap_or_default();
        let pair =
            |out: &mut W, pair: &[Value]| write!(out, "{}: {}", show(pair[0]), show(pair[1]));
        let (op, operands) = (node.op, self.terms.operands(node));
        match (op, operands) {
            (Op::Var, &[name]) => out.write_str(bare(name)),
            (Op::AnonymousName, &[number]) => write!(out, "anonymous_{}", show(number)),
            (Op::BitOf, &[bits, index]) => write!(out, "{}{{{}}}", show(bits), show(index)),
            (Op::FieldOf, &[record, name]) => write!(out, "{}.{}", show(record), bare(name)),
            (Op::Element | Op::Slice, &[list, at]) => write!(out, "{}[{}]", show(list), show(at)),
            (Op::Through, &[first, last]) => write!(out, "{}...{}", show(first), show(last)),
            (Op::Instance, &[class, ref args @ ..]) => {
                self.write_value(out, class)?;
                separated(out, ["<", ">"], args.chunks(2), pair)
            }
            (Op::Cond, _) => separated(out, ["!cond(", ")"], operands.chunks(2), pair),
            (Op::IsA | Op::Exists, &[tested, ty]) => {
                let ty = self.display_type(Type(ty.as_index() as u32));
                write!(out, "{}<{ty}>({})", op.bang(), show(tested))
            }
            _ => {
                out.write_str(op.bang())?;
                let named_type = match op {
                    Op::Cast | Op::GetDagArg => Some(node.ty),
                    Op::Instances => self.element_type(node.ty),
                    _ => None,
                };
                if let Some(ty) = named_type {
                    write!(out, "<{}>", self.display_type(ty))?;
                }
                separated(out, ["(", ")"], operands.iter().enumerate(), |out, (index, &operand)| {
                    match (op, index) {
                        (Op::Foreach | Op::Filter | Op::Sort, 0) | (Op::Foldl, 2 | 3) => {
                            out.write_str(bare(operand))
                        }
                        _ => self.write_value(out, operand),
                    }
                })
            }
        }
    }
}

#[inline]
fn separated<W: Write, T>(
    out: &mut W,
    [open, close]: [&str; 2],
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(&mut W, T) -> fmt::Result,
) -> fmt::Result {
    out.write_str(open)?;
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            out.write_str(", ")?;
        }
        write(out, item)?;
    }
    out.write_str(close)
}
