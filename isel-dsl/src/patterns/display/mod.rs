//! Shows patterns: as an author would write them, or as the comments in LLVM's matcher tables do.

#[cfg(feature = "tools")]
mod llvm;
#[cfg(feature = "tools")]
mod repeats;

use std::borrow::Cow;
use std::fmt::{self, Display, Formatter};

use super::{Mark, NodeId, Op, Outcome, Pattern, Patterns};
use crate::model::Model;
use crate::records::Records;
use crate::source::Sources;

/// What is needed to show patterns.
#[derive(Debug, Clone, Copy)]
pub struct Printer<'a> {
    /// The description's records.
    pub records: &'a Records,
    /// Its model.
    pub model: &'a Model,
    /// Its patterns.
    pub patterns: &'a Patterns,
}

struct Show<F>(F);

impl<F: Fn(&mut Formatter<'_>) -> fmt::Result> Display for Show<F> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0(f)
    }
}

/// The name that a node is written with.
pub(super) fn op_name<'a>(records: &'a Records, model: &'a Model, op: Op) -> Cow<'a, str> {
    Cow::Borrowed(match op {
        Op::Integer(value) => return value.to_string().into(),
        Op::Operator(id) => &model.operators[id].name,
        Op::Any(Some(def)) | Op::Class(_, def) => records.name(def),
        Op::Any(None) => "?",
        Op::Type(id) => &model.types[id].name,
        Op::CondCode(id) => &model.cond_codes[id],
        Op::Register(id) => &model.registers[id].name,
        Op::AllOnes => "immAllOnesV",
        Op::AllZeros => "immAllZerosV",
        Op::ComplexLeaf(id) | Op::Complex(id) => &model.complex_patterns[id].name,
        Op::Pick(_) => "result",
        Op::Instruction(id) => &model.instructions[id].name,
        Op::Transform(id) => &model.transforms[id].name,
        Op::SubReg(id) => &model.subreg_indices[id].name,
        Op::Results => "results",
        Op::InOrder => "in_order",
        Op::InRegister => "in_reg",
        Op::Fragment(id) => &model.fragments[id].name,
        Op::Set => "set",
        Op::Implicit => "implicit",
    })
}

fn has_parentheses(op: Op) -> bool {
    matches!(
        op,
        Op::Operator(_)
            | Op::Complex(_)
            | Op::Instruction(_)
            | Op::Transform(_)
            | Op::Pick(_)
            | Op::Results
            | Op::InOrder
            | Op::InRegister
    )
}

impl<'a> Printer<'a> {
    /// A tree, such as `(add:i32 i32:$a, (imm:i32 <simm12>):$k)`.
    pub fn tree(self, node: NodeId) -> impl Display {
        Show(move |f: &mut Formatter<'_>| self.write_tree(f, node))
    }

    /// All patterns in the order in which they are tried, each with the name of its table.
    pub fn in_order(self) -> impl Iterator<Item = (&'a str, &'a Pattern)> {
        let rewrites = self.model.phases.iter().map(String::as_str).zip(&self.patterns.rewrites);
        let tables = rewrites.chain([("Select", &self.patterns.selections)]);
        tables.flat_map(|(table, patterns)| patterns.iter().map(move |pattern| (table, pattern)))
    }

    /// All patterns, table by table, each under its origin.
    pub fn listing(self, sources: &Sources) -> impl Display {
        Show(move |f: &mut Formatter<'_>| {
            self.in_order().try_for_each(|(table, it)| self.entry(table, it, sources).fmt(f))
        })
    }

    /// One pattern of the listing.
    pub fn entry(self, table: &str, pattern: &Pattern, sources: &Sources) -> impl Display {
        Show(move |f: &mut Formatter<'_>| {
            write!(f, "{table} at {}", sources.location(self.records.span(pattern.record)))?;
            for defm in self.records.defm_chain(pattern.record) {
                write!(f, ", from {}", sources.location(defm))?;
            }
            let variant = if pattern.is_variant { ", variant" } else { "" };
            write!(f, ", complexity {}{variant}\n{}", pattern.complexity, self.pattern(pattern))
        })
    }

    /// A pattern's source, what replaces it, and what it requires, a line each.
    pub fn pattern(self, pattern: &Pattern) -> impl Display {
        Show(move |f: &mut Formatter<'_>| {
            writeln!(f, "  {}", self.tree(pattern.source))?;
            match &pattern.outcome {
                Outcome::Replace { result, .. } => writeln!(f, "  => {}", self.tree(*result))?,
                Outcome::Refuse(message) => writeln!(f, "  => error {message:?}")?,
            }
            match &self.requirements(pattern)[..] {
                [] => Ok(()),
                all => writeln!(f, "  if {}", all.join(", ")),
            }
        })
    }

    /// The predicates and hardware modes that a pattern needs.
    pub fn requirements(self, pattern: &Pattern) -> Vec<String> {
        let condition = &self.patterns.conditions[pattern.condition];
        let predicates = condition.predicates.iter().map(|&id| {
            let predicate = &self.model.predicates[id];
            if self.records.is_anonymous(predicate.condition.record) {
                predicate.condition.text.trim()
            } else {
                &predicate.name
            }
            .to_owned()
        });
        let modes =
            condition.excluded_modes.iter().map(|&id| format!("not {}", self.model.modes[id].name));
        predicates.chain(modes).collect()
    }

    fn write_tree(&self, f: &mut Formatter<'_>, node: NodeId) -> fmt::Result {
        let (model, trees) = (self.model, &self.patterns.trees);
        let op = trees[node].op;
        let types: Vec<_> = trees.types(node).iter().map(|&ty| &*model.types[ty].name).collect();
        let (name, types) = (op_name(self.records, model, op), types.join(":"));
        let name = self.records.def(&name).map_or(name, |def| self.records.written_name(def));
        match op {
            Op::Any(_) if trees[node].name.is_some() => f.write_str(&types)?,
            Op::Type(_) | Op::CondCode(_) | Op::Class(..) | Op::SubReg(_) => f.write_str(&name)?,
            _ => write!(
                f,
                "{}{name}{}{types}",
                if has_parentheses(op) { "(" } else { "" },
                if types.is_empty() { "" } else { ":" }
            )?,
        }
        for mark in trees.marks(node) {
            if let Mark::Test { fragment, .. } = *mark {
                write!(f, "<{}>", self.records.written_name(model.fragments[fragment].record))?;
            }
        }
        if let Op::Pick(result) = op {
            write!(f, " {result},")?;
        }
        for (index, &child) in trees.children(node).iter().enumerate() {
            f.write_str(if index == 0 { " " } else { ", " })?;
            self.write_tree(f, child)?;
        }
        if has_parentheses(op) {
            f.write_str(")")?;
        }
        trees[node].name.map_or(Ok(()), |name| write!(f, ":${}", self.patterns.names[name]))
    }
}
