//! What each record means where a pattern mentions it.

use super::{
    ClassId, ComplexId, CondCodeId, FragmentId, InstructionId, OperandTypeId, OperatorId, PhaseId,
    PredicateId, RegisterId, SubRegId, TransformId, TypeByMode,
};
use crate::records::RecordId;

/// The entry of the model that a def stands for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "the variants name the model's tables")]
pub enum Meaning {
    /// None, though it may be an operand type.
    #[default]
    Nothing,
    /// It has a mistake that is reported already.
    Broken,
    /// An index for [`Meanings::type_at`].
    Type(u32),
    Operator(OperatorId),
    Register(RegisterId),
    /// A `RegisterClass`, or a `RegisterOperand` of it.
    Class(ClassId),
    SubReg(SubRegId),
    Instruction(InstructionId),
    Fragment(FragmentId),
    Complex(ComplexId),
    Transform(TransformId),
    Predicate(PredicateId),
    CondCode(CondCodeId),
    Phase(PhaseId),
    Keyword(Keyword),
}

/// A def that is known by its name alone.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "`Keyword::NAMES` gives each one's def")]
pub enum Keyword {
    Set,
    Implicit,
    Node,
    SrcValue,
    ZeroReg,
    UndefTiedInput,
    Results,
    Result,
    InOrder,
    AllOnes,
    AllZeros,
    NullFrag,
}

impl Keyword {
    pub(super) const NAMES: [(Self, &str); 12] = [
        (Self::Set, "set"),
        (Self::Implicit, "implicit"),
        (Self::Node, "node"),
        (Self::SrcValue, "srcvalue"),
        (Self::ZeroReg, "zero_reg"),
        (Self::UndefTiedInput, "undef_tied_input"),
        (Self::Results, "results"),
        (Self::Result, "result"),
        (Self::InOrder, "in_order"),
        (Self::AllOnes, "immAllOnesV"),
        (Self::AllZeros, "immAllZerosV"),
        (Self::NullFrag, "null_frag"),
    ];
}

/// Leads from records to the model.
#[derive(Debug, Default)]
pub struct Meanings {
    /// An operand type is often a fragment or a complex pattern too, so it has a place of its own.
    entries: Vec<(Meaning, Option<OperandTypeId>)>,
    types: Vec<TypeByMode>,
}

impl Meanings {
    pub(super) fn new(record_count: usize) -> Self {
        Self { entries: vec![Default::default(); record_count], types: Vec::new() }
    }

    /// What the def stands for.
    pub fn of(&self, record: RecordId) -> Meaning {
        self.entries[record.index()].0
    }

    /// The operand type that the def is.
    pub fn operand_type(&self, record: RecordId) -> Option<OperandTypeId> {
        self.entries[record.index()].1
    }

    /// The type behind [`Meaning::Type`].
    pub fn type_at(&self, index: u32) -> &TypeByMode {
        &self.types[index as usize]
    }

    /// The type that the def is.
    pub fn value_type(&self, record: RecordId) -> Option<&TypeByMode> {
        if let Meaning::Type(index) = self.of(record) { Some(self.type_at(index)) } else { None }
    }

    /// The node or intrinsic that the def is.
    pub fn operator(&self, record: RecordId) -> Option<OperatorId> {
        if let Meaning::Operator(id) = self.of(record) { Some(id) } else { None }
    }

    /// The predicate that the def is.
    pub fn predicate(&self, record: RecordId) -> Option<PredicateId> {
        if let Meaning::Predicate(id) = self.of(record) { Some(id) } else { None }
    }

    /// The register that the def is.
    pub fn register(&self, record: RecordId) -> Option<RegisterId> {
        if let Meaning::Register(id) = self.of(record) { Some(id) } else { None }
    }

    pub(super) fn set(&mut self, record: RecordId, meaning: Meaning) {
        self.entries[record.index()].0 = meaning;
    }

    pub(super) fn set_type(&mut self, record: RecordId, ty: TypeByMode) {
        self.set(record, Meaning::Type(self.types.len() as u32));
        self.types.push(ty);
    }

    pub(super) fn set_operand_type(&mut self, record: RecordId, ty: OperandTypeId) {
        self.entries[record.index()].1 = Some(ty);
    }
}
