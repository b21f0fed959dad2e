//! Machine code: functions, their blocks and instructions, and the emitter that makes them from DAGs.

mod assembly;
mod emit;
mod frame;
mod function;
mod instruction;
mod lines;
mod pack;
mod print;
mod register;
mod verify;

pub use assembly::{AsmFlags, AsmOperand, AsmPlace, Assembly, AssemblyId};
pub use emit::{Emitter, RegisterModel};
pub use frame::{Frame, StackArgument, StackObject};
pub use function::{
    BlockId, Edge, Facts, JumpTable, LaneEdge, MachineBlock, MachineFunction, Probability,
};
pub use instruction::{Constraint, MachineInst, Operand, RegFlags};
pub use lines::{DebugLocation, LineTable};
pub use register::{PhysReg, Register, VirtReg};
pub use verify::MachineError;
