//! Machine instructions and their operands.

use std::sync::Arc;

use super::{ClassId, OperandTypeId, PredicateId, RegisterId, TypeByMode, TypeId};
use crate::records::RecordId;

/// A machine instruction.
#[derive(Debug, Clone)]
pub struct Instruction {
    /// The record's name.
    pub name: String,
    /// Where it is declared.
    pub record: RecordId,
    /// Its opcode in MIR, if that is not `name`.
    pub mir_name: Option<String>,
    /// `outs`, then `ins`, without `variable_ops`.
    pub operands: Arc<[Operand]>,
    /// How many of `operands` are `outs`.
    pub defs: usize,
    /// The `Defs` field.
    pub implicit_defs: Vec<RegisterId>,
    /// The `Uses` field.
    pub implicit_uses: Vec<RegisterId>,
    /// The type of the first implicit def, if its classes allow just one. It is then a result too.
    pub implicit_result: Option<TypeId>,
    /// Complete once the patterns are expanded, which infers those left unset.
    pub flags: InstructionFlags,
    /// Those of `MAY_LOAD`, `MAY_STORE` and `HAS_SIDE_EFFECTS` that the record leaves unset.
    pub unset_flags: InstructionFlags,
    /// The `TSFlags` field.
    pub target_flags: u64,
    /// The `Constraints` field, such as `$dst = $src, @earlyclobber $dst`.
    pub constraints: String,
    /// The method that `PostSelectHook` names.
    pub post_select_hook: Option<String>,
    /// What a subtarget needs to have the instruction.
    pub predicates: Vec<PredicateId>,
    /// The `CodeSize` field, which breaks ties between patterns.
    pub code_size: i64,
}

bitflags::bitflags! {
    /// An instruction's one-bit fields.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
    pub struct InstructionFlags: u32 {
        /// `mayLoad`.
        const MAY_LOAD = 1;
        /// `mayStore`.
        const MAY_STORE = 1 << 1;
        /// `hasSideEffects`.
        const HAS_SIDE_EFFECTS = 1 << 2;
        /// It has `variable_ops`.
        const VARIADIC = 1 << 3;
        /// `isTerminator`.
        const TERMINATOR = 1 << 4;
        /// `isBranch`.
        const BRANCH = 1 << 5;
        /// `isReturn`.
        const RETURN = 1 << 6;
        /// `isCall`.
        const CALL = 1 << 7;
        /// `isBarrier`.
        const BARRIER = 1 << 8;
        /// `isConvergent`.
        const CONVERGENT = 1 << 9;
        /// `isCommutable`.
        const COMMUTABLE = 1 << 10;
        /// `mayRaiseFPException`.
        const MAY_RAISE_FP_EXCEPTION = 1 << 11;
        /// `hasCtrlDep`.
        const HAS_CTRL_DEP = 1 << 12;
        /// `canFoldAsLoad`.
        const CAN_FOLD_AS_LOAD = 1 << 13;
        /// `usesCustomInserter`.
        const USES_CUSTOM_INSERTER = 1 << 14;
        /// `isMoveImm`.
        const MOVE_IMM = 1 << 15;
        /// `isReMaterializable`.
        const REMATERIALIZABLE = 1 << 16;
    }
}

impl InstructionFlags {
    /// The flags that patterns can infer.
    pub const EFFECTS: Self = Self::MAY_LOAD.union(Self::MAY_STORE).union(Self::HAS_SIDE_EFFECTS);
}

/// One entry of `outs` or `ins`.
#[derive(Debug, Clone)]
pub struct Operand {
    /// Without the `$`.
    pub name: Box<str>,
    /// What it holds.
    pub ty: OperandTypeId,
    /// The names that it gives its type's parts, as in `(memory $base, $offset):$address`.
    pub part_names: Box<[Box<str>]>,
}

/// A record that may stand in `outs` or `ins`.
#[derive(Debug, Clone)]
pub struct OperandType {
    /// The record's name.
    pub name: String,
    /// Where it is declared.
    pub record: RecordId,
    /// What it holds.
    pub kind: OperandKind,
    /// If not empty, the operand is this many in the machine instruction (`MIOperandInfo`). Names may be empty.
    pub parts: Vec<Operand>,
    /// A result may leave it out.
    pub has_default: bool,
}

/// What an operand holds.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum OperandKind {
    /// A `RegisterClass`: a register.
    Class(ClassId),
    /// A `RegisterOperand`: a register of the class, or on some targets an immediate.
    RegisterOperand(ClassId),
    /// An `Operand`: an immediate, a block or a symbol.
    Value(TypeByMode),
    /// A `PointerLikeRegClass`.
    Pointer,
    /// `unknown`: anything.
    Unknown,
}
