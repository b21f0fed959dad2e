//! Compiles typed patterns into the runtime's tables.
//!
//! `linearize` turns each source tree into a list of checks, `factor` merges the lists of one root
//! opcode into a decision tree, and `recipes` encodes the results. `isel_runtime::format` defines
//! the bytes.

mod calls;
mod checks;
mod description;
#[cfg(feature = "tools")]
mod disassemble;
mod factor;
mod isa;
mod legalization;
mod linearize;
mod numbering;
mod origins;
mod pools;
mod recipes;
mod registers;

use std::collections::BTreeMap;

use isel_runtime::format::{Program, Root};
use isel_runtime::{Opcode, Tables};

pub use calls::Calls;
pub use description::Declarations;
#[cfg(feature = "tools")]
pub use disassemble::disassemble;
pub use linearize::{orderings, widening};
pub use numbering::Numbering;
pub use origins::portable_name;

use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::findings::{Findings, Lint};
use crate::patterns::{Analysis, Op, Pattern};
use crate::source::Sources;

/// The tables of a pattern file, and what their numbers mean.
#[derive(Debug)]
pub struct Compiled {
    /// The runtime's number for each thing in the model.
    pub numbering: Numbering,
    /// The code that the tables call.
    pub calls: Calls,
    /// The parts of the runtime's `Description`.
    pub declarations: Declarations,
    roots: Vec<u8>,
    code: Vec<u8>,
    recipes: Vec<u8>,
    leaves: Vec<u8>,
    types: Vec<u8>,
    conditions: Vec<u8>,
    selected: Vec<u8>,
    legalization: Vec<u8>,
    origins: origins::Origins,
    isa: isel_runtime::isa::IsaBuffers,
    pub(crate) findings: Findings,
}

/// Compiles the patterns. The result is usable only if no error is added.
pub fn compile(analysis: &Analysis, sources: &Sources, diagnostics: &mut Diagnostics) -> Compiled {
    let Analysis { records, model, patterns } = analysis;
    let numbering = Numbering::new(records, model, diagnostics);
    let mut calls = Calls::new(analysis, sources);
    let mut findings = Findings::default();
    let declarations =
        Declarations::new(analysis, &numbering, &mut calls, &mut findings, diagnostics);
    let mut pools = pools::Pools::default();
    let mut recipes = recipes::Recipes::new(analysis, &numbering);
    let mut linearizer = linearize::Linearizer::new(analysis, &numbering);
    let mut origins = origins::Origins::default();

    let mut never_tried = |&Pattern { record, .. }: &Pattern, message: &str| {
        let warning = Diagnostic::warning(records.span(record), message);
        findings.add(records, Lint::ImpossiblePattern, record, warning);
    };

    let mut trees: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (id, (stage, pattern)) in numbered(analysis, &numbering).enumerate() {
        origins.push(records, sources, pattern.record);
        let Some(opcode) = root_opcode(pattern, analysis, &numbering) else {
            let message = "this pattern is never tried, since its root has no opcode";
            never_tried(pattern, message);
            continue;
        };
        let recipe = recipes.of(pattern, &mut calls, &mut pools);
        match linearizer.linearize(id as u32, pattern, recipe, &mut calls) {
            Ok(Some(row)) => trees.entry((stage, opcode)).or_default().push(row),
            Ok(None) => never_tried(
                pattern,
                "this pattern is never tried: no constant wider than 64 bits is negative",
            ),
            Err(why) => diagnostics.push(
                Diagnostic::error(records.span(pattern.record), why)
                    .with_defm_chain(records.defm_chain(pattern.record)),
            ),
        }
    }

    let (mut roots, mut code) = (Vec::new(), Vec::new());
    let mut factorer = factor::Factorer::new(linearizer.places(), &mut pools);
    for ((stage, opcode), rows) in trees {
        Root { stage, opcode: opcode.index() as u32, offset: code.len() as u32 }.push(&mut roots);
        factorer.write_tree(rows, &mut code);
    }
    let conditions = calls.encode_conditions(model, patterns);
    let selected = legalization::selected(analysis, &numbering);
    let legalization = legalization::facts(model, &numbering, &mut calls);
    let isa = match model.rust_code_blocks {
        true => isa::compile(analysis, &numbering, &mut calls, &mut findings, diagnostics),
        false => Default::default(),
    };
    let recipes = recipes.into_bytes();
    let (types, leaves) = pools.into_bytes();
    Compiled {
        numbering,
        calls,
        declarations,
        roots,
        code,
        recipes,
        leaves,
        types,
        conditions,
        selected,
        legalization,
        origins,
        isa,
        findings,
    }
}

/// Every pattern with its stage, in the order of their ids.
pub fn numbered<'a>(
    analysis: &'a Analysis,
    numbering: &'a Numbering,
) -> impl Iterator<Item = (u16, &'a Pattern)> {
    let rewrites = analysis.patterns.rewrites.iter_enumerated().flat_map(|(phase, patterns)| {
        let stage = numbering.phases[phase].0 + 1;
        patterns.iter().map(move |pattern| (stage, pattern))
    });
    analysis.patterns.selections.iter().map(|pattern| (0, pattern)).chain(rewrites)
}

/// The opcode of the nodes that a pattern is tried on.
pub fn root_opcode(
    pattern: &Pattern,
    analysis: &Analysis,
    numbering: &Numbering,
) -> Option<Opcode> {
    match analysis.patterns.trees[pattern.source].op {
        Op::Operator(operator) => Some(numbering.opcodes[operator]),
        _ => pattern.root.map(|operator| numbering.opcodes[operator]),
    }
}

impl Compiled {
    /// Loads the tables, with no need to compile Rust.
    pub fn with_tables<T>(&self, run: impl FnOnce(&Tables<'_>) -> T) -> T {
        let program = Program {
            roots: &self.roots,
            code: &self.code,
            recipes: &self.recipes,
            leaves: &self.leaves,
            types: &self.types,
            conditions: &self.conditions,
            selected: &self.selected,
            legalization: &self.legalization,
            patterns: &self.origins.patterns,
            places: &self.origins.places,
            files: &borrowed(&self.origins.files),
            predicates: &borrowed(&self.calls.predicates.names),
            tests: &borrowed(&self.calls.tests.names),
            complex_patterns: &borrowed(&self.calls.complex_names),
            transforms: &borrowed(&self.calls.transforms.names),
        };
        let isa = self.isa.borrow();
        self.declarations.with_description(|description| run(&Tables { description, program, isa }))
    }

    /// For a description over LLVM's prelude: adds each encoding and each `AsmString` that needs no C++.
    #[cfg(feature = "tools")]
    pub fn add_encodings(&mut self, analysis: &Analysis) {
        let (findings, diagnostics) = (&mut Findings::default(), &mut Diagnostics::default());
        self.isa = isa::compile(analysis, &self.numbering, &mut self.calls, findings, diagnostics);
    }

    /// The bytes that matching and building read; origins and names are not counted.
    pub fn size(&self) -> usize {
        let parts =
            [&self.roots, &self.code, &self.recipes, &self.leaves, &self.types, &self.conditions];
        parts.iter().map(|part| part.len()).sum()
    }
}

fn borrowed(names: &[String]) -> Vec<&str> {
    names.iter().map(String::as_str).collect()
}
