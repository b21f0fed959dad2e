//! From TableGen text to records.
//!
//! Each statement is evaluated once, where it stands, as far as its variables allow: a class, a
//! multiclass or a loop becomes records whose values still hold variables. Using one copies those
//! records and runs a `Pass` that replaces the variables. A last pass over a def
//! replaces references to its own fields. What is computed when is part of the language: it decides
//! which anonymous records exist and what `!cast` and `!exists` can see.

mod arguments;
mod convert;
mod expand;
mod expression;
mod fold;
mod fold_dag;
mod fold_text;
mod mention;
mod operator;
mod pass;
mod record;
mod report;
mod scope;
mod statement;
mod unresolved;

use rustc_hash::{FxHashMap, FxHashSet};

use self::expand::{Entry, Multiclass};
use self::mention::Declarations;
use self::pass::Memo;
use self::record::{Let, Merges, Open};
use self::report::{Budget, Subject};
use self::scope::{Broken, Frame};
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::records::shape::Shape;
use crate::records::term::Needs;
use crate::records::types::Type;
use crate::records::{RecordId, Records, Symbol, Value};
use crate::source::{Input, Options, Sources, Span};
use crate::{limits, syntax};

/// What [`load`] found.
#[derive(Debug)]
pub struct Loaded {
    /// The records; `None` if there was an error.
    pub records: Option<Records>,
    /// The files that were read, also if there was an error.
    pub sources: Sources,
    /// The errors, and the output of `dump`.
    pub diagnostics: Diagnostics,
}

/// Reads a file and all that it includes, and evaluates it.
pub fn load(input: &Input, options: &Options) -> Loaded {
    let mut loaded = load_what_is_sound(input, options);
    loaded.records.take_if(|_| loaded.diagnostics.has_errors());
    loaded
}

/// As [`load`], but keeps the records after an error, if those that were made are as their text says.
pub(crate) fn load_what_is_sound(input: &Input, options: &Options) -> Loaded {
    let (mut loaded, is_sound) = load_all(input, options, Sources::default());
    loaded.records.take_if(|_| !is_sound);
    loaded
}

/// Keeps whatever records were made, and tells whether they are as their text says.
pub(crate) fn load_all(input: &Input, options: &Options, mut sources: Sources) -> (Loaded, bool) {
    limits::on_large_stack(|| {
        let (mut diagnostics, mut is_sound) = (Diagnostics::default(), false);
        let text = syntax::preprocess(input, options, &mut sources, &mut diagnostics);
        let records = text.map(|text| {
            let mut evaluator = Evaluator::run(&text, &sources, Branches::Eager);
            if evaluator.failed_in_recursion {
                drop(evaluator);
                evaluator = Evaluator::run(&text, &sources, Branches::Deferred);
            }
            is_sound = !diagnostics.has_errors()
                && !evaluator.has_misleading_defs
                && !evaluator.budget.is_halted;
            diagnostics.extend(evaluator.diagnostics);
            evaluator.db
        });
        (Loaded { records, sources, diagnostics }, is_sound)
    })
}

/// What becomes of the branches of an `!if` or `!cond` whose condition is not known yet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Branches {
    /// They are evaluated, as in llvm-tblgen, and leave their anonymous records behind.
    #[default]
    Eager,
    /// They wait. Only so does a recursion end whose condition depends on a field.
    Deferred,
}

/// An error that has been reported, or that follows from one that has.
#[derive(Debug)]
struct Failed;

type Eval<T> = Result<T, Failed>;

struct Evaluator<'a> {
    db: Records,
    sources: &'a Sources,
    branches: Branches,

    frames: Vec<Frame>,
    globals: FxHashMap<Symbol, Value>,
    aliases: FxHashMap<Symbol, Type>,
    multiclasses: FxHashMap<Symbol, Multiclass>,
    /// The kinds of variable that have had each name. A substitution goes by name alone.
    variable_kinds: FxHashMap<Symbol, Needs>,
    broken: Broken,
    /// `None` unless an editor asked.
    declarations: Option<Declarations>,

    /// The statements that are open around the current one.
    open: Open,
    open_multiclass: Option<Symbol>,
    loops: Vec<Vec<Entry>>,
    lets: Vec<Let>,
    defsets: Vec<(Type, Span, Vec<Value>)>,

    anonymous_count: i32,
    /// The def that each `Class<…>` has become; `None` if that failed.
    instances: FxHashMap<Value, Option<RecordId>>,
    merges: Merges,
    int_bits: FxHashMap<(i64, Type), Value>,
    memo: Memo,
    buffer: String,

    /// The records being worked on, the innermost last.
    subjects: Vec<Subject>,
    budget: Budget,
    diagnostics: Vec<Diagnostic>,
    reported: FxHashSet<(Span, Span)>,
    failed_in_recursion: bool,
    /// Some defs were made without a `let` that had a mistake.
    has_misleading_defs: bool,
}

impl<'a> Evaluator<'a> {
    fn run(text: &str, sources: &'a Sources, branches: Branches) -> Self {
        let mut evaluator = Self {
            db: Records { shapes: vec![Shape::default()], ..Records::default() },
            sources,
            branches,
            frames: vec![],
            globals: FxHashMap::default(),
            aliases: FxHashMap::default(),
            multiclasses: FxHashMap::default(),
            variable_kinds: FxHashMap::default(),
            broken: Broken::default(),
            declarations: sources.editor.as_ref().map(|_| Declarations::default()),
            open: Open::Nothing,
            open_multiclass: None,
            loops: vec![],
            lets: vec![],
            defsets: vec![],
            anonymous_count: 0,
            instances: FxHashMap::default(),
            merges: Merges::default(),
            int_bits: FxHashMap::default(),
            memo: Memo::default(),
            buffer: String::new(),
            subjects: vec![],
            budget: Budget::default(),
            diagnostics: vec![],
            reported: FxHashSet::default(),
            failed_in_recursion: false,
            has_misleading_defs: false,
        };
        syntax::parse(text, |statement| {
            evaluator.statement(statement);
            !evaluator.budget.is_halted
        });
        evaluator
    }

    fn intern(&mut self, text: &str) -> Symbol {
        self.db.terms.intern(text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The named defs, with the numbers of anonymous ones left out.
    fn named_defs(text: &str, branches: Branches) -> Vec<String> {
        let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
        let input = Input::Text { name: "test.td".into(), text: text.into() };
        let text = syntax::preprocess(&input, &Options::default(), &mut sources, &mut diagnostics);
        let Evaluator { db, diagnostics, .. } = Evaluator::run(&text.unwrap(), &sources, branches);
        assert_eq!(diagnostics, []);
        let number = regex_lite::Regex::new(r"anonymous_\d+").unwrap();
        let print = |id| {
            let mut text = String::new();
            db.write_record(&mut text, id).unwrap();
            number.replace_all(&text, "anonymous").into_owned()
        };
        db.defs().filter(|&id| !db.is_anonymous(id)).map(print).collect()
    }

    /// The deferred way also takes none of the eager way's shortcuts past unchanged values.
    #[test]
    fn deferred_and_eager_branches_give_the_same_defs() {
        for text in [
            "include \"isel/prelude.td\"",
            include_str!("../../tests/tablegen/records/anonymous.td"),
            include_str!("../../tests/tablegen/records/bits.td"),
            include_str!("../../tests/tablegen/records/classes.td"),
            include_str!("../../tests/tablegen/records/multiclasses.td"),
            include_str!("../../tests/tablegen/records/operators.td"),
        ] {
            assert_eq!(named_defs(text, Branches::Deferred), named_defs(text, Branches::Eager));
        }
    }
}
