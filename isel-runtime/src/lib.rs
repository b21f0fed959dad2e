//! The run-time half of a generated instruction selector. It knows no target.
//!
//! A front end builds a [`Dag`], a [`Rewriter`] and the matcher turn its nodes into machine nodes,
//! and an [`Emitter`] puts those into a [`MachineFunction`].

mod dag;
mod description;
mod machine;
mod matcher;
mod opcode;
#[cfg(feature = "oracle")]
pub mod oracle;
mod refusal;
mod rewrite;
mod spelling;
mod table;
mod value_type;

pub use dag::{
    AtomicOrdering, CondCode, Dag, Extension, MemFlags, MemOperand, NodeFlags, NodeSpec, Results,
    Symbol, Value,
};
pub use description::{
    Description, InstDesc, InstFlags, InstId, NodeDesc, NodeProperties, OperandDesc, RegClassDesc,
    RegClassId, SubRegIndex,
};
pub use machine::{
    BlockId, Emitter, MachineBlock, MachineFunction, MachineInst, Operand, PhysReg, RegFlags,
    Register, RegisterModel, VirtReg,
};
pub use matcher::{Callbacks, Matcher, Observer, Rejection, Site};
pub use opcode::Opcode;
pub use refusal::Refusal;
pub use rewrite::{RewriteError, Rewriter};
#[doc(hidden)]
pub use spelling::nearest_names;
#[doc(hidden)]
pub use table::format;
pub use table::{Origin, PatternId, Phase, Tables};
pub use value_type::{TypeKind, ValueType};
