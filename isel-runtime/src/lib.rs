//! The run-time half of a generated instruction selector. It knows no target.
//!
//! A front end builds a [`Dag`], a [`Rewriter`] and the matcher turn its nodes into machine nodes,
//! and an [`Emitter`] puts those into a [`MachineFunction`].
//!
//! ```
//! use isel_runtime::{Dag, Description, Opcode, Rewriter, ValueType, PhysReg};
//!
//! // A target's description comes from `isel_macros::patterns!`. Generic nodes need none.
//! let mut dag = Dag::new(&Description::default());
//! let x = dag.copy_from_reg(ValueType::I32, PhysReg::NONE, false);
//! let zero = dag.constant(ValueType::I32, 0);
//! let sum = dag.node(Opcode::ADD, ValueType::I32, &[x, zero]);
//! dag.set_root(sum);
//!
//! Rewriter::default().run(&mut dag, |dag, node| {
//!     let sum = dag.as_node(node, Opcode::ADD).filter(|&[_, right]| dag.as_unsigned(right) == Some(0));
//!     Ok(sum.is_some_and(|[left, _]| dag.replace(node, &[left])).then_some("x + 0 is x"))
//! })?;
//! assert_eq!(dag.root(), x);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod dag;
mod description;
mod features;
pub mod isa;
mod lists;
mod machine;
mod matcher;
mod opcode;
#[cfg(feature = "oracle")]
pub mod oracle;
mod refusal;
mod registers;
mod rewrite;
mod spelling;
mod table;
mod value_type;

pub use dag::{
    AtomicOrdering, CondCode, Dag, Extension, MemFlags, MemObject, MemOperand, NodeFlags, NodeSpec,
    Results, Symbol, Value,
};
pub use description::{
    Description, InstDesc, InstFlags, InstId, NodeDesc, NodeProperties, OperandDesc,
};
pub use features::FeatureDesc;
#[doc(hidden)]
pub use lists::Lists;
pub use machine::{
    AsmFlags, AsmOperand, AsmPlace, Assembly, AssemblyId, BlockId, Constraint, DebugLocation, Edge,
    Emitter, Facts, Frame, JumpTable, LaneEdge, LineTable, MachineBlock, MachineError,
    MachineFunction, MachineInst, Operand, PhysReg, Probability, RegFlags, Register, RegisterModel,
    StackArgument, StackObject, VirtReg,
};
pub use matcher::{Callbacks, Matcher, Observer, OperandSite, Rejection, Site};
pub use opcode::Opcode;
pub use refusal::Refusal;
pub use registers::{
    RegClassDesc, RegClassId, RegisterDesc, RegisterList, SubRegDesc, SubRegIndex,
};
pub use rewrite::{RewriteError, Rewriter};
#[doc(hidden)]
pub use spelling::nearest_names;
#[doc(hidden)]
pub use table::format;
pub use table::{Action, Origin, PatternId, Phase, Setting, ShiftAmount, Tables};
pub use value_type::{TypeKind, ValueType};
