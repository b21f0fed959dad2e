//! The run-time half of a generated instruction selector. It knows no target.
//!
//! A front end builds a [`Dag`], a [`Rewriter`] and the matcher turn its nodes into machine nodes,
//! and an [`Emitter`] puts those into a [`MachineFunction`].

mod dag;
mod description;
mod machine;
mod opcode;
mod refusal;
mod rewrite;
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
pub use opcode::Opcode;
pub use refusal::Refusal;
pub use rewrite::{RewriteError, Rewriter};
pub use value_type::{TypeKind, ValueType};
