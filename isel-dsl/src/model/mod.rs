//! What a description declares: value types, nodes, registers, instructions, and the code that patterns call.
//!
//! Records are found by class and field names, so LLVM's prelude and ours give the same model. Each table is
//! in the order of its records' names, with runs of digits compared as numbers.

mod code;
mod instructions;
mod legalization;
mod meaning;
mod nodes;
mod operand_frags;
mod read;
mod registers;
mod types;

use index_vec::IndexVec;

pub use code::*;
pub use instructions::*;
pub use legalization::*;
pub use meaning::*;
pub use nodes::*;
pub use operand_frags::*;
pub use read::build;
pub(crate) use read::{Reported, defs_by_name};
pub use registers::*;
pub use types::*;

/// The most value types.
pub const MAX_TYPES: usize = 512;
/// The most hardware modes, the default among them.
pub const MAX_MODES: usize = 32;
/// The most registers, tuples among them.
pub const MAX_REGISTERS: usize = 65_000;
/// The most operands, and the most results, of a node, an instruction, a fragment or a hook.
pub const MAX_OPERANDS: usize = 250;
/// How deep a pattern or a set of registers may nest.
pub const MAX_NESTING: usize = 200;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        index_vec::define_index_type! { $(#[$doc])* pub struct $name = u32; }
    )*};
}
pub(crate) use ids;

ids! {
    /// An index into [`Model::types`].
    TypeId;
    /// An index into [`Model::modes`].
    ModeId;
    /// An index into [`Model::operators`].
    OperatorId;
    /// An index into [`Model::registers`].
    RegisterId;
    /// An index into [`Model::classes`].
    ClassId;
    /// An index into [`Model::subreg_indices`].
    SubRegId;
    /// An index into [`Model::operand_types`].
    OperandTypeId;
    /// An index into [`Model::instructions`].
    InstructionId;
    /// An index into [`Model::fragments`].
    FragmentId;
    /// An index into [`Model::complex_patterns`].
    ComplexId;
    /// An index into [`Model::operand_frags`].
    OperandFragsId;
    /// An index into [`Model::transforms`].
    TransformId;
    /// An index into [`Model::predicates`].
    PredicateId;
    /// An index into [`Model::cond_codes`].
    CondCodeId;
    /// An index into [`Model::phases`].
    PhaseId;
}

/// Everything in a description but its patterns.
#[derive(Debug, Default)]
pub struct Model {
    /// Code blocks are Rust expressions. Otherwise they are opaque, and become hooks.
    pub rust_code_blocks: bool,
    /// The prelude is one that cannot be read, so the model is empty.
    pub is_unreadable: bool,
    /// The Rust type of the variable `subtarget`.
    pub subtarget: Option<Code>,
    /// In the order of LLVM's numbers where the records have them, and else as declared.
    pub types: IndexVec<TypeId, ValueType>,
    /// The first is the default mode.
    pub modes: IndexVec<ModeId, HwMode>,
    /// `SDNode`s, then `Intrinsic`s. Several `SDNode`s may share one opcode.
    pub operators: IndexVec<OperatorId, Operator>,
    /// Declared registers, then those that `RegisterTuples` make.
    pub registers: IndexVec<RegisterId, Register>,
    /// The `RegisterClass`es.
    pub classes: IndexVec<ClassId, RegisterClass>,
    /// The `SubRegIndex`es.
    pub subreg_indices: IndexVec<SubRegId, SubRegIndex>,
    /// Whatever may stand in an `ins` or `outs` list.
    pub operand_types: IndexVec<OperandTypeId, OperandType>,
    /// The `Instruction`s.
    pub instructions: IndexVec<InstructionId, Instruction>,
    /// The `PatFrags`.
    pub fragments: IndexVec<FragmentId, Fragment>,
    /// The `ComplexPattern`s.
    pub complex_patterns: IndexVec<ComplexId, ComplexPattern>,
    /// The `OperandFrags`. Each comes after those that it uses.
    pub operand_frags: IndexVec<OperandFragsId, OperandFrags>,
    /// The legal types and the actions, in the order of their definition.
    pub legalization: Vec<LegalizationFact>,
    /// The `SDNodeXForm`s and `ImmXForm`s.
    pub transforms: IndexVec<TransformId, Transform>,
    /// The `Predicate`s.
    pub predicates: IndexVec<PredicateId, Predicate>,
    /// The names of the `CondCode`s, such as `SETEQ`.
    pub cond_codes: IndexVec<CondCodeId, String>,
    /// The names of the `RewritePhase`s, as declared: the prelude's come first.
    pub phases: IndexVec<PhaseId, String>,
    /// The `CustomSelect`s.
    pub custom_selects: Vec<CustomSelect>,
    /// Leads from records to the tables above.
    pub meanings: Meanings,
}

impl Model {
    /// The types that the register's classes hold, each once.
    pub fn register_types(&self, register: RegisterId) -> Vec<&TypeByMode> {
        let classes = self.registers[register].classes.iter();
        let mut types: Vec<_> = classes.flat_map(|&class| &self.classes[class].types).collect();
        types.sort();
        types.dedup();
        types
    }
}
