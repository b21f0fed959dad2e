//! What a pattern file says of its instructions that the generated tables leave out.

use isel_dsl::source::Input;
use isel_runtime::{Callbacks, InstId};
use std::path::Path;
use std::sync::LazyLock;

pub static GCN: LazyLock<Vec<Record>> = LazyLock::new(|| read("amdgpu.td"));
pub static R600: LazyLock<Vec<Record>> = LazyLock::new(|| read("r600.td"));

/// An `Instruction` def.
pub struct Record {
    pub id: InstId,
    pub name: String,
    /// The file and line of the def, and of each `defm` that made it.
    pub place: String,
    pub is_pseudo: bool,
    /// Whether only the native back end makes it.
    pub is_native_only: bool,
    /// The numbers by which the tables call its `Predicates`.
    predicates: Vec<u32>,
}

impl Record {
    pub fn exists_on(&self, target: &impl Callbacks) -> bool {
        self.predicates.iter().all(|&predicate| target.predicate(predicate))
    }
}

/// The compiler numbers things here as it did for the macro, since the input is the same.
fn read(file: &str) -> Vec<Record> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("patterns").join(file);
    let output = isel_dsl::compile(&Input::Path(path), &Default::default());
    let (compiled, analysis) = output.value.expect("the macro has compiled this file");
    let (records, model) = (&analysis.records, &analysis.model);
    let line = |span| {
        let location = output.sources.location(span);
        format!("{}:{}", location.path.file_name().unwrap().display(), location.line)
    };
    let instructions = model.instructions.iter().zip(&compiled.numbering.instructions);
    let is_shared = |name| {
        InstId::STANDARD.contains(&name) || ["SPILL", "RELOAD", "ADD_OFFSET"].contains(&name)
    };
    let own = instructions.filter(|(it, _)| !is_shared(&it.name));
    own.map(|(instruction, &id)| {
        let def = instruction.record;
        let spans = [records.span(def)].into_iter().chain(records.defm_chain(def));
        let number = |&predicate| compiled.calls.predicates.get(predicate);
        Record {
            id,
            name: instruction.name.clone(),
            place: spans.map(line).collect::<Vec<_>>().join(" from "),
            is_pseudo: records.bool_field(def, "isPseudo") == Some(true),
            is_native_only: records.bool_field(def, "IsNativeOnly") == Some(true),
            predicates: instruction.predicates.iter().filter_map(number).collect(),
        }
    })
    .collect()
}
