//! A pattern's result as a list of steps, with names, defaults and chains worked out.

use isel_runtime::NodeFlags;
use smallvec::SmallVec;

use super::Name;
use crate::model::{
    ClassId, CondCodeId, InstructionId, OperatorId, RegisterId, SubRegId, TransformId, TypeId,
};

/// How to build what replaces a match.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Recipe {
    /// Each uses only earlier ones.
    pub steps: Vec<Step>,
    /// What replaces each result of the matched root, chain and glue aside. If there are fewer, the
    /// pattern applies only where the rest are unused.
    pub results: SmallVec<[Use; 2]>,
    /// The root's flags that no new node takes.
    pub dropped_flags: NodeFlags,
}

impl Recipe {
    /// The machine instructions that it makes.
    pub fn instructions(&self) -> impl Iterator<Item = InstructionId> {
        self.steps.iter().filter_map(|step| match step {
            Step::Instruction(step) => Some(step.instruction),
            _ => None,
        })
    }
}

/// One result of a step.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Use {
    /// An index into [`Recipe::steps`].
    pub step: u16,
    /// Which of its results; 0 but for `Instruction` and `Node`.
    pub result: u16,
}

/// One step of a [`Recipe`]. Where `immediate` is set the step makes a target constant, else an ordinary one.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum Step {
    /// The value that the source binds to this name.
    Matched(Name),
    /// Result `index` of the source's complex pattern that has this name (a leaf) or a child with this name.
    ComplexResult { name: Name, index: usize },
    /// The value that this register matched in the source.
    RegisterInput(RegisterId),
    /// A literal. Of a float type it is the bit pattern; of a vector type, each lane.
    Constant { value: i64, ty: TypeId, immediate: bool },
    /// The same integer or float constant as `input`, as a target constant or an ordinary one.
    Convert { input: Use, immediate: bool },
    /// A transform's result.
    Transform { transform: TransformId, inputs: Vec<Use>, ty: TypeId, immediate: bool },
    /// A physical register, or with `None` no register (`zero_reg`).
    Register { register: Option<RegisterId>, ty: TypeId },
    /// A register class as an operand.
    Class(ClassId),
    /// A subregister index as an operand.
    SubReg(SubRegId),
    /// A condition code as an operand.
    CondCode(CondCodeId),
    /// A type as an operand.
    Type(TypeId),
    /// Only in rewrites: a node or an intrinsic. Its properties say whether it takes the chain and memory operand.
    Node { operator: OperatorId, types: SmallVec<[TypeId; 2]>, operands: Vec<Use> },
    /// Only in selections: a machine instruction.
    Instruction(Box<InstructionStep>),
}

/// The step that makes a machine instruction.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct InstructionStep {
    /// Which one.
    pub instruction: InstructionId,
    /// Its explicit defs, then the implicit defs that are results.
    pub types: SmallVec<[TypeId; 2]>,
    /// The registers that the last of `types` come from, one each.
    pub implicit_results: Vec<RegisterId>,
    /// One for each machine operand after the explicit defs, with defaults and parts of operands filled in.
    pub operands: Vec<Use>,
    /// Values to copy into registers just before it.
    pub copies: Vec<(RegisterId, Use)>,
    /// It takes the current chain and yields the next. The first is that of the matched nodes.
    pub chain: bool,
    /// It takes the glue that the matched nodes take.
    pub in_glue: bool,
    /// It yields the glue that the matched nodes yield.
    pub out_glue: bool,
    /// It comes right after the last instruction that is ordered too.
    pub is_ordered: bool,
    /// It gets the matched nodes' memory operands.
    pub memory_operands: bool,
    /// The matched root is variadic: its operands from this one on, the chain not counted, are appended.
    pub variadic_from: Option<usize>,
}

impl InstructionStep {
    /// A step with no chain, glue or memory operand.
    pub(super) fn new(
        instruction: InstructionId,
        types: SmallVec<[TypeId; 2]>,
        operands: Vec<Use>,
    ) -> Self {
        Self {
            instruction,
            types,
            implicit_results: Vec::new(),
            operands,
            copies: Vec::new(),
            chain: false,
            in_glue: false,
            out_glue: false,
            is_ordered: false,
            memory_operands: false,
            variadic_from: None,
        }
    }
}
