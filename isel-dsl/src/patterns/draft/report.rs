//! Words the errors that concern a place in a pattern.

use super::infer::Demand;
use super::{Drafter, Place, Spot, TypeVariable};
use crate::diagnostics::Diagnostic;
use crate::model::{MAX_NESTING, Meaning, Reported};
use crate::patterns::type_sets::Relation;
use crate::patterns::{MAX_NODES, NodeId, Op};
use crate::source::Span;

/// `1 operand`, `2 operands`.
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl Drafter<'_> {
    pub(super) fn span(&self, place: Place) -> Span {
        match place.argument {
            _ if place == Place::RECORD => self.records.span(self.record),
            Some(index) => self.records.dag_arg_span(self.record, place.dag, index.into()),
            None => self.records.dag_span(self.record, place.dag),
        }
    }

    pub(super) fn diagnostic(&self, place: Place, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.span(place), message)
    }

    /// Each place gets one error for each `defm`, however often a loop repeats it.
    pub(super) fn report(&mut self, mut error: Diagnostic) -> Reported {
        let def = self.records.span(self.record);
        let span = error.span.unwrap_or(def);
        if self.reported.insert((span, self.records.defm_chain(self.record).pop())) {
            if span < def {
                error = error.with_note_at(def, "used by this def");
            }
            self.errors.push((self.record, error));
        }
        Reported
    }

    pub(super) fn error(&mut self, place: Place, message: impl Into<String>) -> Reported {
        self.report(self.diagnostic(place, message))
    }

    pub(super) fn error_at(&mut self, node: NodeId, message: impl Into<String>) -> Reported {
        self.error(self.places[node], message)
    }

    pub(super) fn error_with_help(
        &mut self,
        node: NodeId,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Reported {
        self.report(self.diagnostic(self.places[node], message).with_help(help))
    }

    pub(super) fn too_large(&mut self) -> Reported {
        let message =
            format!("this pattern has more than {MAX_NODES} nodes once its fragments are inlined");
        self.error(Place::RECORD, message)
    }

    pub(super) fn too_deep(&mut self) -> Reported {
        self.error(
            Place::RECORD,
            format!("this pattern nests more than {MAX_NESTING} deep, counting its fragments"),
        )
    }

    /// `$name`, or else what the node is.
    pub(super) fn describe(&self, node: NodeId) -> String {
        match self.trees[node].name {
            Some(name) => format!("${}", self.names[name]),
            None => self.describe_op(node),
        }
    }

    pub(super) fn describe_op(&self, node: NodeId) -> String {
        format!(
            "'{}'",
            crate::patterns::display::op_name(self.records, self.model, self.trees[node].op)
        )
    }

    fn describe_spot(&self, Spot(node, result): Spot) -> String {
        match self.result_count(node) {
            2.. => format!("result {result} of {}", self.describe(node)),
            _ if self.trees[node].name.is_some() || self.trees.children(node).is_empty() => {
                self.describe(node)
            }
            _ => format!("the result of {}", self.describe(node)),
        }
    }

    /// The fragment that is the operator at `place`, where all of its nodes are blamed.
    pub(super) fn fragment_at(&self, place: Place) -> Option<&str> {
        let dag = self.records.as_dag(place.dag).filter(|_| place.argument.is_none())?;
        let def = dag.operator.as_def().filter(|&def| !self.records.is_anonymous(def))?;
        matches!(self.model.meanings.of(def), Meaning::Fragment(_)).then(|| self.records.name(def))
    }

    /// What to say at the place that a type comes from.
    fn origin_of_type(&self, place: Place, types: &str) -> String {
        let argument = self.records.as_dag(place.dag).zip(place.argument);
        let def = argument.and_then(|(dag, index)| dag.values.get(usize::from(index))?.as_def());
        match def.filter(|&def| matches!(self.model.meanings.of(def), Meaning::Class(_))) {
            Some(class) => {
                format!("{types} comes from register class '{}'", self.records.name(class))
            }
            None => format!("{types} comes from here"),
        }
    }

    /// No type of `spot` meets the demand, which `wanted` sums up.
    #[cold]
    pub(super) fn clash(&mut self, spot: Spot, wanted: TypeVariable, demand: Demand) -> Reported {
        let known = self.variable(spot);
        // An operand is a better subject than the node that it does not suit.
        if let Demand::Related(user, None, other, _) = demand
            && spot.0 == user
            && other.0 != user
        {
            return self.clash(other, known, Demand::Related(user, None, spot, true));
        }
        let (subject, is, want) = (
            self.describe_spot(spot),
            self.sets.describe(known.set),
            self.sets.describe(wanted.set),
        );
        let mut place = self.places[spot.0];
        let but = match demand {
            Demand::Cast => format!("it is cast to {want}"),
            Demand::Own => match self.trees[spot.0].op {
                Op::Integer(_) => format!("a literal here must be {want}"),
                _ => format!("{} is {want}", self.describe_op(spot.0)),
            },
            Demand::By(user) if user == spot.0 => {
                format!("{} yields {want}", self.describe_op(user))
            }
            Demand::By(user) => format!("{} needs {want} there", self.describe_op(user)),
            Demand::Name => format!("it is {want} elsewhere in the pattern"),
            Demand::Replaces => format!("it replaces a value that is {want}"),
            Demand::Related(user, relation, other, is_first) => {
                if spot.0 == user {
                    place = self.places[other.0];
                }
                let phrase = match (relation, is_first) {
                    (None, _) => "of the same type as",
                    (Some(Relation::Smaller), true) => "smaller than",
                    (Some(Relation::Smaller), false) => "larger than",
                    (Some(Relation::ElementOf), true) => "an element of",
                    (Some(Relation::ElementOf), false) => "a vector of",
                    (Some(Relation::SubVectorOf), true) => "a shorter vector of the elements of",
                    (Some(Relation::SubVectorOf), false) => "a longer vector of the elements of",
                    (Some(Relation::SameLanes), _) => "of as many lanes as",
                    (Some(Relation::SameSize), _) => "of the same size as",
                };
                let other = match self.result_count(user) {
                    1 if other.0 == user => "its result".to_owned(),
                    _ => self.describe_spot(other),
                };
                format!(
                    "{} needs it to be {phrase} {other}, which is {want}",
                    self.describe_op(user)
                )
            }
        };
        let mut error = self.diagnostic(place, format!("type clash: {subject} is {is}, but {but}"));
        for (why, what) in [(known.why, is), (wanted.why, want)] {
            let (span, text) = (self.span(why), self.origin_of_type(why, &what));
            if Some(span) == error.span && error.label.is_none() {
                error = error.with_label(text);
            } else if why != Place::RECORD {
                error = error.with_note_at(span, text);
            }
        }
        self.report(error)
    }
}
