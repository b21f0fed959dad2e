//! What names mean.

use rustc_hash::{FxHashMap, FxHashSet};

use super::record::Open;
use super::{Eval, Evaluator, Failed};
use crate::diagnostics::Diagnostic;
use crate::records::op::Op;
use crate::records::term::Needs;
use crate::records::types::Type;
use crate::records::{RecordId, Symbol, Target, Value};
use crate::source::Span;
use crate::syntax::ast::{Name, TypeKind, TypeName};
use crate::{limits, syntax};

/// One level of local names.
#[derive(Debug, Default)]
pub(super) struct Frame {
    pub kind: FrameKind,
    /// `None` for a variable whose definition failed.
    pub names: FxHashMap<Symbol, Option<Value>>,
    /// Where those are declared, if an editor asked.
    pub places: FxHashMap<Symbol, Span>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum FrameKind {
    #[default]
    Plain,
    /// The open record's fields come after these names.
    Body,
    /// The variables of `!foreach`, `!filter`, `!sort` or `!foldl`.
    Items,
}

/// What would have been defined but for an error. Its absence is not worth another one.
#[derive(Debug, Default)]
pub(super) struct Broken {
    pub names: FxHashSet<String>,
    /// Parts of names.
    pub stems: FxHashSet<String>,
    pub classes: FxHashSet<RecordId>,
    /// The open record has not got the fields of all its superclasses.
    pub lacks_fields: bool,
}

impl Broken {
    pub fn hides(&self, name: &str) -> bool {
        self.names.contains(name) || self.stems.iter().any(|stem| name.contains(stem))
    }
}

impl Evaluator<'_> {
    pub(super) fn scoped<T>(&mut self, kind: FrameKind, work: impl FnOnce(&mut Self) -> T) -> T {
        self.frames.push(Frame { kind, ..Frame::default() });
        let result = work(self);
        self.frames.pop();
        result
    }

    /// Defines `name` in the innermost frame.
    pub(super) fn bind(&mut self, name: Symbol, value: Option<Value>) {
        self.frames.last_mut().expect("a frame is open").names.insert(name, value);
    }

    pub(super) fn is_bound_here(&self, name: Symbol) -> bool {
        self.frames.last().is_some_and(|frame| frame.names.contains_key(&name))
    }

    /// A variable, a template argument or a field of the open record.
    pub(super) fn local(&mut self, name: Symbol) -> Eval<Option<Value>> {
        let in_iteration = self.frames.last().is_some_and(|frame| frame.kind == FrameKind::Items);
        for index in (0..self.frames.len()).rev() {
            let frame = &self.frames[index];
            // Within an iteration, llvm-tblgen takes a class's argument over a `defvar` that hides it.
            let yields = in_iteration
                && frame.kind == FrameKind::Body
                && matches!(self.open, Open::Class(_))
                && self.frames[index - 1].names.contains_key(&name);
            if let Some(value) = frame.names.get(&name).filter(|_| !yields) {
                return value.map(Some).ok_or(Failed);
            }
            if let (FrameKind::Body, Some((_, field))) = (frame.kind, self.open_field(name)) {
                return Ok(Some(self.variable(name, field.ty, Needs::FIELD)));
            }
        }
        Ok(None)
    }

    pub(super) fn global(&self, name: Symbol) -> Option<Value> {
        let def = self.db.defs.get(&name).copied().map(Value::def);
        def.or_else(|| self.globals.get(&name).copied())
    }

    pub(super) fn value_named(&mut self, name: Name) -> Eval<Value> {
        let symbol = self.intern(name.text);
        self.mention_value(name.span, symbol, true);
        if let Some(value) = self.local(symbol)?.or_else(|| self.global(symbol)) {
            return Ok(value);
        }
        let own_name = Value::string(symbol);
        if let Open::Def(draft) = &self.open
            && draft.name == own_name
            && self.open_multiclass.is_none()
        {
            let ty = self.db.shapes[draft.shape.index()].ty;
            let site = self.db.places.site(name.span);
            return self.node(Op::Cast, ty, &[own_name], site);
        }
        if self.broken.lacks_fields
            && self.db.shapes.iter().any(|it| it.layout.position(symbol).is_some())
        {
            return Err(Failed);
        }
        let locals = self.frames.iter().flat_map(|frame| frame.names.keys());
        let known = locals.chain(self.globals.keys()).chain(self.db.defs.keys()).copied();
        let known: Vec<_> = known.chain(self.open_field_names()).collect();
        let hint = self.db.classes.contains_key(&symbol);
        let hint = hint.then(|| format!("it is a class: '{}<…>' makes a record of it", name.text));
        Err(self.unknown("name", name, known, hint))
    }

    pub(super) fn class_named(&mut self, name: Name) -> Eval<RecordId> {
        let symbol = self.intern(name.text);
        let class = self.db.classes.get(&symbol).copied();
        class.inspect(|&id| self.mention(name.span, Target::Record(id))).ok_or_else(|| {
            let hint = if self.multiclasses.contains_key(&symbol) {
                Some("it is a multiclass: use it with 'defm'".to_owned())
            } else {
                self.db.defs.contains_key(&symbol).then(|| "it is a def, not a class".to_owned())
            };
            self.unknown("class", name, self.db.classes.keys().copied().collect(), hint)
        })
    }

    /// Reports that there is no such `what`, unless an earlier error explains that.
    pub(super) fn unknown(
        &mut self,
        what: &str,
        name: Name,
        known: Vec<Symbol>,
        hint: Option<String>,
    ) -> Failed {
        // This is work that a run can be made to repeat.
        if self.spend(known.len()).is_err() || self.broken.hides(name.text) {
            return Failed;
        }
        let defines = |code: &str| {
            let words: Vec<_> = code.split(|it: char| !it.is_alphanumeric() && it != '_').collect();
            let keywords = ["def", "defm", "defvar", "class", "multiclass"];
            let named = |pair: &[&str]| !pair[1].is_empty() && name.text.starts_with(pair[1]);
            words.windows(2).any(|pair| keywords.contains(&pair[0]) && named(pair))
        };
        let swallower = self.db.places.code_blocks().find(|&(code, _)| {
            self.db.as_str(code).is_some_and(|code| code.contains("[{") && defines(code))
        });
        let error = match (swallower, hint) {
            (Some((_, span)), _) => syntax::runs_on(span)
                .with_note_at(name.span, format!("so '{}' is not defined", name.text)),
            (None, hint) => {
                let error = Diagnostic::error(name.span, format!("unknown {what} '{}'", name.text));
                match hint {
                    Some(hint) => error.with_help(hint),
                    None => {
                        error.with_suggestion(name.text, known.iter().map(|&it| self.db.text(it)))
                    }
                }
            }
        };
        self.report(error)
    }

    pub(super) fn type_named(&mut self, name: &TypeName) -> Eval<Type> {
        Ok(match name.kind {
            TypeKind::Named("bit") => Type::BIT,
            TypeKind::Named("int") => Type::INT,
            TypeKind::Named("string" | "code") => Type::STRING,
            TypeKind::Named("dag") => Type::DAG,
            TypeKind::Named(text) => {
                let symbol = self.intern(text);
                if let Some(&aliased) = self.aliases.get(&symbol) {
                    self.mention_alias(name.span, symbol);
                    return Ok(aliased);
                }
                let class = self.class_named(Name { text, span: name.span })?;
                self.db.record_type(&[class])
            }
            TypeKind::Bits(width) => {
                let width = self.check_width(width, name.span)?;
                self.db.bits_type(width)
            }
            TypeKind::List(ref element) => {
                let element = self.type_named(element)?;
                self.list_type(element, name.span)?
            }
        })
    }

    /// The type of a list that the text at `span` makes.
    pub(super) fn list_type(&mut self, element: Type, span: Span) -> Eval<Type> {
        let levels = std::iter::successors(Some(element), |&ty| self.db.element_type(ty));
        if levels.count() > limits::NESTING {
            let limit = limits::NESTING;
            return Err(
                self.error(span, format!("nesting is too deep: the limit is {limit} levels"))
            );
        }
        Ok(self.db.list_type(element))
    }

    pub(super) fn check_width(&mut self, width: i64, span: Span) -> Eval<usize> {
        let limit = limits::BITS_WIDTH;
        let checked = usize::try_from(width).ok().filter(|&width| width <= limit);
        checked.ok_or_else(|| {
            self.error(
                span,
                format!("a width of {width} bits is outside the limit of 0 to {limit}"),
            )
        })
    }
}
