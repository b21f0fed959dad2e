//! The code that tables call by number.

use crate::{Dag, MachineFunction, MachineInst, Operand, Refusal, Results, Value, ValueType};

/// Where a complex pattern is tried.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Site {
    /// What it is to match.
    pub value: Value,
    /// The node whose operand that is; at the root, the root.
    pub parent: Value,
    /// The root of the whole match.
    pub root: Value,
}

/// The operand that an `EncoderMethod` or a `PrintMethod` is run on.
#[derive(Clone, Copy, Debug)]
pub struct OperandSite<'a> {
    /// An immediate's value, a float's bits, a register's `HWEncoding` or the distance to a label.
    pub imm: i64,
    /// The operand.
    pub operand: Operand,
    /// All operands of its instruction.
    pub operands: &'a [Operand],
    /// The operand's position among them.
    pub position: usize,
    /// The instruction.
    pub opcode: crate::InstId,
}

/// The code blocks and hooks of a pattern file. The macro implements this for its `Bound`.
pub trait Callbacks {
    /// Whether the subtarget has a `Predicate`.
    fn predicate(&self, predicate: u32) -> bool;

    /// The type that `iPTR` stands for.
    fn pointer_type(&self) -> ValueType {
        ValueType::I64
    }

    /// Whether a fragment's code accepts a node. `operands` is empty unless the code asks for them.
    fn test(&self, test: u32, dag: &Dag, node: Value, operands: &[Value]) -> bool;

    /// The number that a transform in Rust makes of its inputs.
    fn compute(&self, transform: u32, dag: &Dag, inputs: &[Value]) -> i128;

    /// The value that an opaque transform makes of its input.
    fn transform(&mut self, transform: u32, dag: &mut Dag, input: Value) -> Value;

    /// Whether a complex pattern matches. If so, it has filled `results`.
    fn complex(&mut self, complex: u32, dag: &mut Dag, site: Site, results: &mut [Value]) -> bool;

    /// What replaces each result of a node that no pattern matches, chain and glue included.
    fn custom_select(&mut self, dag: &mut Dag, node: Value) -> Result<Option<Results>, Refusal>;

    /// Runs an instruction's post-select hook.
    fn post_select(
        &mut self,
        hook: u16,
        function: &mut MachineFunction,
        instruction: &mut MachineInst,
    ) -> Result<(), Refusal>;

    /// The number that an `EncoderMethod` makes of an operand, unless it has none for it.
    fn encode_operand(&self, _encoder: u32, _site: OperandSite<'_>) -> Option<i64> {
        None
    }

    /// What a `PrintMethod` writes for an operand whose plain spelling is `text`.
    fn print_operand(&self, _printer: u32, _site: OperandSite<'_>, text: &str) -> String {
        text.to_owned()
    }
}
