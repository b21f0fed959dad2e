//! Where records, fields and values were written.
//!
//! Equal values are one value, so they cannot carry a place. Evaluation logs what each piece of text
//! stood for, and a query searches the statements that made the record.

use super::op::Op;
use super::term::Site;
use super::{RecordId, Records, Symbol, Value};
use crate::source::Span;

/// The last of the `defm`s that made a record; 0 for none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Trail(u32);

/// The last of the loop variables that had a value when a record was made; 0 for none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Turn(u32);

/// One use of a multiclass.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Use {
    /// The multiclass's name.
    pub span: Span,
    /// The whole statement.
    pub extent: Span,
    /// Whether llvm-tblgen counts it among the record's locations.
    pub is_listed: bool,
}

/// A dag, string or code block in the source.
#[derive(Clone, Copy, Debug)]
struct Literal {
    value: Value,
    end: u32,
    /// Its first token. A dag's arguments have the sites that follow.
    site: Site,
}

#[derive(Clone, Copy, Debug)]
struct Assignment {
    field: Symbol,
    span: Span,
    /// The statement whose records it applies to.
    extent: Span,
}

#[derive(Debug, Default)]
pub(crate) struct Places {
    sites: Vec<Span>,
    trails: Vec<(Use, Trail)>,
    turns: Vec<(Symbol, Value, Turn)>,
    /// The `Class<…>` of each def that one has made, by id.
    instances: Vec<(RecordId, Value)>,
    /// In the order of their ends.
    literals: Vec<Literal>,
    assignments: Vec<Assignment>,
    /// Each `Requires<list>` among the parents of a record, in the order of the text.
    requires: Vec<(Span, Value)>,
}

impl Places {
    pub fn site(&mut self, span: Span) -> Site {
        self.sites.push(span);
        Site(self.sites.len() as u32)
    }

    pub fn span(&self, site: Site) -> Option<Span> {
        site.0.checked_sub(1).map(|index| self.sites[index as usize])
    }

    pub fn extend_trail(&mut self, inner: Trail, outer: Use) -> Trail {
        self.trails.push((outer, inner));
        Trail(self.trails.len() as u32)
    }

    /// The nearest first.
    pub fn uses(&self, trail: Trail) -> Vec<Use> {
        let link = |trail: Trail| trail.0.checked_sub(1).map(|index| self.trails[index as usize]);
        let links = std::iter::successors(link(trail), |&(_, inner)| link(inner));
        let mut uses: Vec<_> = links.map(|(outer, _)| outer).collect();
        uses.reverse();
        uses
    }

    pub fn extend_turn(&mut self, before: Turn, variable: Symbol, value: Value) -> Turn {
        self.turns.push((variable, value, before));
        Turn(self.turns.len() as u32)
    }

    /// The innermost loop's variable first.
    pub fn loop_values(&self, turn: Turn) -> impl Iterator<Item = (Symbol, Value)> {
        let link = |turn: Turn| turn.0.checked_sub(1).map(|index| self.turns[index as usize]);
        std::iter::successors(link(turn), move |it| link(it.2)).map(|it| (it.0, it.1))
    }

    pub fn log_instance(&mut self, id: RecordId, instance: Value) {
        let at = self.instances.partition_point(|it| it.0 < id);
        self.instances.insert(at, (id, instance));
    }

    pub fn instance(&self, id: RecordId) -> Option<Value> {
        self.instances.binary_search_by_key(&id, |it| it.0).ok().map(|at| self.instances[at].1)
    }

    pub fn log_literal(&mut self, value: Value, whole: Span, site: Site) {
        self.literals.push(Literal { value, end: whole.end, site });
    }

    pub fn log_assignment(&mut self, field: Symbol, span: Span, extent: Span) {
        self.assignments.push(Assignment { field, span, extent });
    }

    pub fn log_requires(&mut self, span: Span, list: Value) {
        self.requires.push((span, list));
    }

    /// All code blocks so far.
    pub fn code_blocks(&self) -> impl Iterator<Item = (Value, Span)> {
        let blocks = self.literals.iter().filter(|literal| literal.value.is_code());
        blocks.filter_map(|literal| Some((literal.value, self.span(literal.site)?)))
    }

    fn literals_in(&self, extent: Span) -> impl Iterator<Item = &Literal> {
        let first = self.literals.partition_point(|literal| literal.end <= extent.start);
        self.literals[first..].iter().take_while(move |literal| literal.end <= extent.end)
    }
}

impl Records {
    /// Where the record is written: its name, or the `def` keyword, or the `Class<…>` expression.
    pub fn span(&self, id: RecordId) -> Span {
        self.record(id).span
    }

    /// The `defm`s that made the record, the nearest first.
    pub fn defm_chain(&self, id: RecordId) -> Vec<Span> {
        self.places.uses(self.record(id).trail).iter().map(|outer| outer.span).collect()
    }

    /// The same, each with its whole statement.
    pub(crate) fn defm_uses(&self, id: RecordId) -> Vec<Use> {
        self.places.uses(self.record(id).trail)
    }

    /// The record's own statement, and then each `defm` that made it, the nearest first.
    pub fn statements(&self, id: RecordId) -> impl Iterator<Item = Span> + use<> {
        let record = self.record(id);
        let uses = self.places.uses(record.trail).into_iter().map(|outer| outer.extent);
        std::iter::once(record.extent).chain(uses)
    }

    /// `with i = 1` for each loop that made a record, the innermost first.
    pub(crate) fn loop_notes(&self, turn: Turn) -> impl Iterator<Item = String> {
        let known = self.places.loop_values(turn).filter(|(_, value)| value.is_known());
        known.map(|(variable, value)| self.loop_note(variable, value))
    }

    pub(crate) fn loop_note(&self, variable: Symbol, value: Value) -> String {
        format!("with {} = {}", self.text(variable), self.brief(value))
    }

    /// The same for the end of a sentence, or nothing.
    pub(crate) fn loop_clause(&self, id: RecordId) -> String {
        self.loop_notes(self.record(id).turn).map(|note| format!(", {note}")).collect()
    }

    /// The `let` or declaration that gave the field its value, or else the record's own place.
    /// This searches, so call it only for a message.
    pub fn field_span(&self, id: RecordId, name: &str) -> Span {
        let name = self.symbol(name);
        let mut extents = self.extents(id);
        // The outermost `defm` has the last word.
        extents[..=self.defm_chain(id).len()].reverse();
        let found = extents.into_iter().find_map(|extent| {
            let mut assignments = self.places.assignments.iter().rev();
            assignments.find(|set| Some(set.field) == name && set.extent.contains(extent))
        });
        found.map_or(self.span(id), |assignment| assignment.span)
    }

    /// Where the operator of `dag`, a value found in record `id`, is written.
    pub fn dag_span(&self, id: RecordId, dag: Value) -> Span {
        let site = self.find_literal(id, dag).unwrap_or_default();
        self.places.span(site).unwrap_or(self.span(id))
    }

    /// As [`Records::dag_span`], for the argument with that index.
    pub fn dag_arg_span(&self, id: RecordId, dag: Value, index: usize) -> Span {
        let has_arg = self.as_dag(dag).is_some_and(|dag| index < dag.values.len());
        match self.find_literal(id, dag) {
            Some(site) if has_arg => self.places.sites[site.0 as usize + index],
            _ => self.dag_span(id, dag),
        }
    }

    /// Where the text of `code`, a code block or string found in record `id`, is written.
    pub fn code_span(&self, id: RecordId, code: Value) -> Span {
        // The arguments of a `Class<…>` lie outside all statements of its record.
        let nearest = || {
            let equal = self.places.literals.iter().filter(|literal| literal.value == code);
            Some(equal.min_by_key(|literal| literal.end.abs_diff(self.span(id).end))?.site)
        };
        let site = self.find_literal(id, code).or_else(nearest).unwrap_or_default();
        self.places.span(site).unwrap_or(self.span(id))
    }

    /// Where a dag of record `id` has `def` as its operator, or else the record's own place.
    pub(crate) fn mention_span(&self, id: RecordId, def: RecordId) -> Span {
        let mut literals = self.places.literals_in(self.record(id).extent);
        let is_it = |it: &&Literal| {
            self.as_dag(it.value).is_some_and(|dag| dag.operator == Value::def(def))
        };
        literals.find(is_it).and_then(|it| self.places.span(it.site)).unwrap_or(self.span(id))
    }

    /// The list of the `Requires` that the record's own def, or one of its `defm`s, names as a parent.
    pub(crate) fn written_requires(&self, id: RecordId) -> Option<(Span, &[Value])> {
        let (record, requires) = (self.record(id), &self.places.requires);
        let defms = self.places.uses(record.trail).into_iter().filter(|outer| outer.is_listed);
        std::iter::once(record.extent).chain(defms.map(|outer| outer.extent)).find_map(|extent| {
            let &(span, list) = requires.get(requires.partition_point(|it| it.0 < extent))?;
            Some((span, self.as_list(list).filter(|_| extent.contains(span))?))
        })
    }

    /// The statements that made the record: its own, the `defm`s, then its classes.
    fn extents(&self, id: RecordId) -> Vec<Span> {
        let classes = self.superclasses(id).iter().rev().map(|&class| self.record(class).extent);
        self.statements(id).chain(classes).collect()
    }

    fn find_literal(&self, id: RecordId, value: Value) -> Option<Site> {
        let extents = self.extents(id);
        let literals = || extents.iter().flat_map(|&extent| self.places.literals_in(extent));
        let exact = literals().find(|literal| literal.value == value);
        let literal =
            exact.or_else(|| literals().find(|literal| self.became(literal.value, value)));
        literal.map(|literal| literal.site)
    }

    /// Whether `written` may have turned into `value` as its variables were replaced.
    fn became(&self, written: Value, value: Value) -> bool {
        match (self.terms.open(written, Op::Dag), self.terms.open(value, Op::Dag)) {
            _ if written.is_known() => written == value,
            (Some(before), Some(after)) => {
                before.len() == after.len()
                    && before.iter().zip(after).all(|(&old, &new)| self.became(old, new))
            }
            (before, _) => before.is_none(),
        }
    }
}
