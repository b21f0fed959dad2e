//! The names of the lints, and the list in which any phase notes what a lint has found.

use rustc_hash::FxHashSet;

use crate::diagnostics::{Diagnostic, Severity};
use crate::records::{RecordId, Records};
use crate::source::Span;

macro_rules! lints {
    ($($variant:ident $name:literal $severity:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Lint { $($variant),* }

        impl Lint {
            pub const NAMES: &[&str] = &[$($name),*];

            pub fn severity(self) -> Severity {
                [$(Severity::$severity),*][self as usize]
            }
        }
    };
}

lints! {
    ComplexArity "complex_arity" Error,
    ComplexityOverflow "complexity_overflow" Error,
    OpenType "open_type" Error,
    TransformOnRegister "transform_on_register" Error,
    ContradictoryPredicates "contradictory_predicates" Warning,
    DuplicateSource "duplicate_source" Warning,
    FlagNotSet "flag_not_set" Warning,
    HiddenPattern "hidden_pattern" Warning,
    ImmForTimm "imm_for_timm" Warning,
    ImpossiblePattern "impossible_pattern" Warning,
    MissingPredicate "missing_predicate" Warning,
    OverriddenRequires "overridden_requires" Warning,
    RegisterForImmediate "register_for_immediate" Warning,
    RewrittenFirst "rewritten_first" Warning,
    SameEncoding "same_encoding" Warning,
    SubregisterWidth "subregister_width" Warning,
    TiedClasses "tied_classes" Warning,
    TimmForImm "timm_for_imm" Warning,
    UnencodedOperand "unencoded_operand" Warning,
    UnknownName "unknown_lint" Warning,
    UnreachedExpansion "unreached_expansion" Warning,
    UnsetEncodingBit "unset_encoding_bit" Warning,
    UnusedFragment "unused_fragment" Warning,
}

impl Lint {
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

pub(crate) const ALLOWED: &str = "AllowedLints";

/// The names of the lints that a def allows.
pub(crate) fn allowed(records: &Records, record: RecordId) -> impl Iterator<Item = &str> {
    let list = records.list_field(record, ALLOWED).unwrap_or_default();
    list.iter().filter_map(|&name| records.as_str(name))
}

pub(crate) fn is_allowed(records: &Records, lint: Lint, record: RecordId) -> bool {
    allowed(records, record).any(|name| name == lint.name())
}

/// What lints have found, less what the defs allow.
#[derive(Debug, Default)]
pub(crate) struct Findings {
    list: Vec<Diagnostic>,
    seen: FxHashSet<(Lint, Span)>,
}

impl Findings {
    pub fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        self.list.iter()
    }

    /// Whether a finding about `record` would be new and wanted. Wording one can take a search.
    pub fn wants(&self, records: &Records, lint: Lint, record: RecordId) -> bool {
        !self.has(lint, records.span(record)) && !is_allowed(records, lint, record)
    }

    pub fn has(&self, lint: Lint, statement: Span) -> bool {
        self.seen.contains(&(lint, statement))
    }

    pub fn push(&mut self, lint: Lint, statement: Span, mut message: Diagnostic) {
        self.seen.insert((lint, statement));
        message.severity = lint.severity();
        self.list.push(message.with_code(lint.name()));
    }

    pub fn add(&mut self, records: &Records, lint: Lint, record: RecordId, message: Diagnostic) {
        if self.wants(records, lint, record) {
            let message = message.with_defm_chain(records.defm_chain(record));
            self.push(lint, records.span(record), message);
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_lint_is_documented() {
        let docs = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/lints.md");
        let docs = std::fs::read_to_string(docs).unwrap();
        for name in super::Lint::NAMES {
            assert!(docs.contains(&format!("### `{name}`")), "{name}");
        }
    }
}
