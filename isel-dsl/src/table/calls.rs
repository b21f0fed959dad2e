//! Numbers the code that tables call. Blocks with the same text share a number.

use index_vec::{Idx, IndexVec};
use isel_runtime::format::{Field, List};
use rustc_hash::FxHashMap;

use crate::model::{Code, FragmentId, Model, PredicateId, TransformId, TransformInput};
use crate::patterns::{Analysis, Patterns};
use crate::source::Sources;

/// The code of one kind, by number.
#[derive(Debug)]
pub struct Numbered<I: Idx> {
    /// The first record with each number.
    pub ids: Vec<I>,
    /// What messages call each.
    pub names: Vec<String>,
    numbers: IndexVec<I, Option<u32>>,
    by_text: FxHashMap<String, u32>,
}

impl<I: Idx> Numbered<I> {
    fn new(count: usize) -> Self {
        let numbers = IndexVec::from_vec(vec![None; count]);
        Self { ids: Vec::new(), names: Vec::new(), numbers, by_text: FxHashMap::default() }
    }

    /// The number that the tables call a record's code by, if they do.
    pub fn get(&self, id: I) -> Option<u32> {
        self.numbers[id]
    }

    /// `variables` tells apart equal texts that see different things.
    fn number(
        &mut self,
        id: I,
        name: &str,
        code: &Code,
        variables: impl FnOnce() -> String,
    ) -> u32 {
        *self.numbers[id].get_or_insert_with(|| {
            let text = code.text.trim();
            *self.by_text.entry(format!("{}:{text}", variables())).or_insert_with(|| {
                let words = || text.split_whitespace().collect::<Vec<_>>().join(" ");
                let is_anonymous = name.contains("anonymous_");
                self.names.push(if is_anonymous {
                    format!("`{}`", words())
                } else {
                    name.to_owned()
                });
                self.ids.push(id);
                self.ids.len() as u32 - 1
            })
        })
    }
}

/// All that the tables call. A complex pattern's number is its id.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct Calls {
    pub predicates: Numbered<PredicateId>,
    pub tests: Numbered<FragmentId>,
    pub transforms: Numbered<TransformId>,
    pub(super) complex_names: Vec<String>,
    /// The methods that instructions name, each with the first that does.
    pub post_select: indexmap::IndexMap<String, crate::records::RecordId>,
    /// The `EncoderMethod`s, by their text.
    pub encoders: indexmap::IndexMap<String, Code>,
    /// The `PrintMethod`s, by their text.
    pub printers: indexmap::IndexMap<String, Code>,
}

impl Calls {
    /// The author's Rust is numbered even where no pattern uses it, so that rustc checks it.
    pub(super) fn new(Analysis { records, model, .. }: &Analysis, sources: &Sources) -> Self {
        let mut calls = Self {
            predicates: Numbered::new(model.predicates.len()),
            tests: Numbered::new(model.fragments.len()),
            transforms: Numbered::new(model.transforms.len()),
            complex_names: model.complex_patterns.iter().map(|x| x.name.clone()).collect(),
            post_select: indexmap::IndexMap::new(),
            encoders: indexmap::IndexMap::new(),
            printers: indexmap::IndexMap::new(),
        };
        let is_authors = |code: &Code| {
            model.rust_code_blocks
                && !code.text.trim().is_empty()
                && !sources.is_embedded(records.span(code.record))
        };
        for (id, predicate) in model.predicates.iter_enumerated() {
            if is_authors(&predicate.condition) {
                calls.predicate(model, id);
            }
        }
        for (id, fragment) in model.fragments.iter_enumerated() {
            let code = fragment.test.as_ref().and_then(|test| test.code.as_ref());
            if code.is_some_and(|(_, code)| is_authors(code)) {
                calls.test(model, id);
            }
        }
        for (id, transform) in model.transforms.iter_enumerated() {
            if is_authors(&transform.body) {
                calls.transform(model, id);
            }
        }
        calls
    }

    fn predicate(&mut self, model: &Model, id: PredicateId) -> u32 {
        let predicate = &model.predicates[id];
        self.predicates.number(id, &predicate.name, &predicate.condition, String::new)
    }

    /// `None` if the fragment has no code.
    pub(super) fn test(&mut self, model: &Model, id: FragmentId) -> Option<u32> {
        let fragment = &model.fragments[id];
        let (input, code) = fragment.test.as_ref()?.code.as_ref()?;
        Some(self.tests.number(id, &fragment.name, code, || format!("{input:?}")))
    }

    pub(super) fn transform(&mut self, model: &Model, id: TransformId) -> u32 {
        let transform = &model.transforms[id];
        self.transforms.number(id, &transform.name, &transform.body, || match &transform.input {
            TransformInput::Node(_) => String::new(),
            TransformInput::Integers(names) => format!("{names:?}"),
        })
    }

    /// The numbers of those predicates that are not empty.
    pub(super) fn stated(&mut self, model: &Model, predicates: &[PredicateId]) -> Vec<u32> {
        let is_stated =
            |&&id: &&PredicateId| !model.predicates[id].condition.text.trim().is_empty();
        predicates.iter().filter(is_stated).map(|&id| self.predicate(model, id)).collect()
    }

    /// The bytes of a `List` of the predicates that are not empty.
    pub(super) fn encode_predicates(
        &mut self,
        model: &Model,
        predicates: &[PredicateId],
    ) -> Vec<u8> {
        List::encode(self.stated(model, predicates))
    }

    /// The bytes of `Program::conditions`.
    pub(super) fn encode_conditions(&mut self, model: &Model, patterns: &Patterns) -> Vec<u8> {
        let mut write = |predicates: &[PredicateId], out: &mut Vec<u8>| {
            List(&self.encode_predicates(model, predicates)).write(out);
        };
        let mut out = Vec::new();
        for condition in &patterns.conditions {
            write(&condition.predicates, &mut out);
            (condition.excluded_modes.len() as u32).write(&mut out);
            for &mode in &condition.excluded_modes {
                write(&model.modes[mode].predicates, &mut out);
            }
        }
        out
    }
}
