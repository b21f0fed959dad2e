//! Logs what each name stands for, if an editor asked. The lookups here follow those of `scope`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Evaluator;
use super::scope::FrameKind;
use crate::records::shape::ShapeId;
use crate::records::term::Site;
use crate::records::{Global, RecordId, Symbol, Target};
use crate::source::Span;
use crate::syntax::ast::Name;

/// Where the names were declared that evaluation knows only by their values.
#[derive(Default)]
pub(super) struct Declarations {
    globals: FxHashMap<(Symbol, bool), Span>,
    /// By the place of the record that declares them.
    fields: FxHashMap<(Span, Symbol), Span>,
    /// The whole call, for the operator of each `!cast`.
    casts: FxHashMap<Span, Span>,
    /// A `let` around many records is looked up once for each shape.
    lets: FxHashSet<(Span, ShapeId)>,
}

impl Evaluator<'_> {
    pub(super) fn mention(&mut self, span: Span, target: Target) {
        if self.declarations.is_some() {
            self.db.mentions.all.insert((span, target));
        }
    }

    /// `name` belongs to the innermost frame.
    pub(super) fn mention_new_local(&mut self, name: Name) {
        if self.declarations.is_some() {
            let symbol = self.intern(name.text);
            self.frames.last_mut().expect("a frame is open").places.insert(symbol, name.span);
            self.mention(name.span, Target::Declared(name.span));
        }
    }

    pub(super) fn mention_new_global(&mut self, name: Name, kind: Global) {
        let symbol = self.intern(name.text);
        let Some(declarations) = &mut self.declarations else { return };
        if kind != Global::Multiclass {
            declarations.globals.insert((symbol, kind == Global::Type), name.span);
        }
        self.db.mentions.globals.push((name.span, kind));
        self.mention(name.span, Target::Declared(name.span));
    }

    /// The open record declares the field `symbol` at `span`, perhaps not as the first.
    pub(super) fn mention_new_field(&mut self, symbol: Symbol, span: Span) {
        let Some((owner, shape)) = self.open_record().map(|it| (it.span, it.shape)) else { return };
        if let Some(declarations) = &mut self.declarations {
            declarations.fields.insert((owner, symbol), span);
            self.mention_field(span, symbol, owner, shape);
        }
    }

    /// `owner` is the place of the record whose field this is.
    pub(super) fn mention_field(&mut self, span: Span, name: Symbol, owner: Span, shape: ShapeId) {
        let Some(declarations) = &mut self.declarations else { return };
        if !declarations.lets.insert((span, shape)) {
            return;
        }
        let classes = self.db.shapes[shape.index()].superclasses.iter();
        let mut owners = classes.map(|&class| self.db.span(class)).chain([owner]);
        if let Some(&first) = owners.find_map(|owner| declarations.fields.get(&(owner, name))) {
            self.mention(span, Target::Declared(first));
        }
    }

    /// A name as a value. Where a word can stand for itself, only local names count.
    pub(super) fn mention_value(&mut self, span: Span, name: Symbol, sees_globals: bool) {
        let Some(declarations) = &self.declarations else { return };
        let def = self.db.defs.get(&name).map(|&id| Target::Record(id));
        let global =
            def.or(declarations.globals.get(&(name, false)).copied().map(Target::Declared));
        for frame in self.frames.iter().rev() {
            if let Some(&place) = frame.places.get(&name) {
                return self.mention(span, Target::Declared(place));
            }
            if frame.kind == FrameKind::Body
                && let (Some(record), Some(_)) = (self.open_record(), self.open_field(name))
            {
                return self.mention_field(span, name, record.span, record.shape);
            }
        }
        if let Some(target) = global.filter(|_| sees_globals) {
            self.mention(span, target);
        }
    }

    pub(super) fn mention_alias(&mut self, span: Span, name: Symbol) {
        if let Some(&place) =
            self.declarations.as_ref().and_then(|it| it.globals.get(&(name, true)))
        {
            self.mention(span, Target::Declared(place));
        }
    }

    pub(super) fn mention_new_cast(&mut self, operator: Span, operand: Span) {
        if let Some(declarations) = &mut self.declarations {
            declarations.casts.insert(operator, operator.to(operand));
        }
    }

    /// The cast at `site` has found the def `id`.
    pub(super) fn mention_cast(&mut self, site: Site, id: RecordId) {
        if let Some(declarations) = &self.declarations
            && let Some(span) = self.db.places.span(site)
        {
            self.mention(*declarations.casts.get(&span).unwrap_or(&span), Target::Record(id));
        }
    }
}
