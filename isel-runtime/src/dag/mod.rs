//! The graph of one basic block.
//!
//! A pass replaces a node by forwarding its results to other values (see `uses`), and points each
//! user at those when it gets there. Nothing else about a node ever changes. A node's results
//! are consecutive values, so one index names both a value and its node.

mod build;
mod cond_code;
mod memory;
mod print;
mod shared;
mod undef;
mod uses;
mod verify;

pub use build::NodeSpec;
pub use cond_code::CondCode;
pub use memory::{AtomicOrdering, Extension, MemFlags, MemObject, MemOperand};

use crate::{BlockId, Description, NodeProperties, Opcode, Register, ValueType};
use smallvec::SmallVec;

/// One result of a node. Where a node is wanted, any of its results will do.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);

impl Value {
    /// A small number, for side tables.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    #[doc(hidden)]
    pub const fn from_index(index: usize) -> Self {
        Self(index as u32)
    }
}

impl std::fmt::Debug for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "t{}", self.0)
    }
}

/// A value for each result of a node: its data, then its chain, then its glue.
pub type Results = SmallVec<[Value; 4]>;

bitflags::bitflags! {
    /// What one node may assume.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct NodeFlags: u16 {
        /// No operand or result is a NaN.
        const NO_NANS = 1;
        /// No operand or result is infinite.
        const NO_INFS = 1 << 1;
        /// The sign of a zero does not matter.
        const NO_SIGNED_ZEROS = 1 << 2;
        /// A division may multiply by the reciprocal.
        const RECIPROCAL = 1 << 3;
        /// It may be fused with its neighbours.
        const CONTRACT = 1 << 4;
        /// It may be approximated.
        const APPROXIMATE = 1 << 5;
        /// It may be reassociated.
        const REASSOCIATE = 1 << 6;
        /// All seven fast-math flags.
        const FAST = (1 << 7) - 1;
        /// It does not wrap as an unsigned number.
        const NO_UNSIGNED_WRAP = 1 << 7;
        /// It does not wrap as a signed number.
        const NO_SIGNED_WRAP = 1 << 8;
        /// It shifts or divides away no set bit.
        const EXACT = 1 << 9;
        /// The operands of this `or` share no set bit.
        const DISJOINT = 1 << 10;
        /// Floating-point exceptions and the rounding mode are observable.
        const STRICT = 1 << 11;
        /// This `add` gives an address in the same object as its first operand.
        const IN_BOUNDS = 1 << 12;
        /// This quotient or root may be off by 2.5 ulp, as LLVM's `!fpmath` allows.
        const LOW_PRECISION = 1 << 13;
        /// Its result differs between lanes, whatever its operands.
        const DIVERGENT = 1 << 14;
        /// Its result is the same in all lanes, whatever its operands.
        const UNIFORM = 1 << 15;
    }
}

bitflags::bitflags! {
    /// Which optional parts a node has.
    #[derive(Clone, Copy, PartialEq, Eq, Hash)]
    struct Shape: u8 {
        const CHAIN = 1;
        const GLUE_IN = 1 << 1;
        const GLUE_OUT = 1 << 2;
        const MEMORY = 1 << 3;
    }
}

/// A global's address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symbol {
    /// The front end's number for the global, below 2²⁴.
    pub id: u32,
    /// Bytes added to the address.
    pub offset: i32,
    /// The target's number for the relocation; 0 for none.
    pub relocation: u8,
}

#[derive(Clone, Copy)]
struct ValueData {
    payload: u64,
    opcode: Opcode,
    ty: ValueType,
    /// Where the operands start in `Dag::inputs`. The chain and the glue follow them.
    first_input: u32,
    place: u32,
    operand_count: u16,
    flags: NodeFlags,
    result: u8,
    result_count: u8,
    shape: Shape,
    divergent: bool,
}

impl ValueData {
    /// Where the node's inputs are in `Dag::inputs`.
    #[inline]
    fn inputs(&self) -> std::ops::Range<usize> {
        let count = usize::from(self.operand_count)
            + usize::from(self.shape.contains(Shape::CHAIN))
            + usize::from(self.shape.contains(Shape::GLUE_IN));
        self.first_input as usize..self.first_input as usize + count
    }
}

/// The operations of one basic block, with equal nodes shared.
pub struct Dag {
    values: Vec<ValueData>,
    inputs: Vec<Value>,
    memory: Vec<MemOperand>,
    shared: shared::Shared,
    /// The smallest `i32` immediates, which most machine nodes have several of. The entry stands for none.
    immediates: [Value; 4],
    properties: Vec<NodeProperties>,
    links: Vec<uses::Link>,
    /// For the nodes that were asked about, whether each is computed from `undef`.
    from_undef: Vec<Option<bool>>,
    /// The `undef` of each type that has one.
    undefs: Vec<Value>,
    /// Whether any divergent node was made.
    has_divergent: bool,
    worklist: Vec<Value>,
    /// The nodes that got their first user since the last sort. The matcher must visit them.
    newly_used: Vec<Value>,
    replacements: usize,
    /// The nodes that the last pass saw, each after its inputs. Some may have died since.
    sorted: Vec<Value>,
    /// What `replacements` was after that pass, unless the root has changed since.
    sorted_at: Option<usize>,
    root: Value,
    /// Whether anything has set the root since the graph was last empty.
    has_root: bool,
    place: u32,
}

impl Dag {
    /// The most operands that a node can have.
    pub const MAX_OPERANDS: usize = u16::MAX as usize;

    /// Makes room for so many more values. Room costs nothing until it is written, but each copy that
    /// growing leaves behind does.
    #[doc(hidden)]
    pub fn reserve(&mut self, values: usize) {
        self.values.reserve(values);
        self.inputs.reserve(3 * values);
        self.links.reserve(values);
        self.memory.reserve(values / 8);
    }

    /// Sizes the table that finds equal nodes for about so many, while it is empty.
    #[doc(hidden)]
    pub fn expect_nodes(&mut self, count: usize) {
        self.shared.make_room(count);
    }

    /// Gives back the room of the table that finds equal nodes, once no more will be made.
    #[doc(hidden)]
    pub fn stop_sharing(&mut self) {
        self.shared = shared::Shared::new();
    }

    /// An empty graph for nodes of this target.
    pub fn new(description: &Description<'_>) -> Self {
        let mut dag = Self {
            values: Vec::new(),
            inputs: Vec::new(),
            memory: Vec::new(),
            shared: shared::Shared::new(),
            immediates: [Value(0); 4],
            properties: description.node_properties().collect(),
            links: Vec::new(),
            from_undef: Vec::new(),
            undefs: Vec::new(),
            has_divergent: false,
            worklist: Vec::new(),
            newly_used: Vec::new(),
            replacements: 0,
            sorted: Vec::new(),
            sorted_at: None,
            root: Value(0),
            has_root: false,
            place: 0,
        };
        dag.clear();
        dag
    }

    /// Empties the graph and keeps its memory for the next block.
    pub fn clear(&mut self) {
        self.shared.clear();
        self.immediates.fill(Value(0));
        self.values.clear();
        self.inputs.clear();
        self.memory.clear();
        self.links.clear();
        self.from_undef.clear();
        self.undefs.clear();
        self.has_divergent = false;
        self.newly_used.clear();
        self.sorted_at = None;
        self.root = self.append(&NodeSpec::new(Opcode::ENTRY_TOKEN, &[ValueType::CHAIN], &[]));
        self.acquire(self.root, 1);
        self.has_root = false;
    }

    #[inline]
    fn data(&self, value: Value) -> &ValueData {
        &self.values[value.index()]
    }

    /// One more than the highest [`Value::index`].
    #[inline]
    pub fn value_count(&self) -> usize {
        self.values.len()
    }

    /// The chain that comes before everything in the block.
    #[inline]
    pub fn entry(&self) -> Value {
        Value(0)
    }

    /// What the node computes.
    #[inline]
    pub fn opcode(&self, node: Value) -> Opcode {
        self.data(node).opcode
    }

    /// What is true of every node of a generic or target opcode.
    #[inline]
    pub fn properties(&self, opcode: Opcode) -> NodeProperties {
        self.properties.get(opcode.index()).copied().unwrap_or(NodeProperties::NONE)
    }

    /// The value's type.
    #[inline]
    pub fn ty(&self, value: Value) -> ValueType {
        self.data(value).ty
    }

    /// The node's operands, numbered as in patterns: without chain and glue.
    #[inline]
    pub fn operands(&self, node: Value) -> &[Value] {
        let data = self.data(node);
        let first = data.first_input as usize;
        &self.inputs[first..first + usize::from(data.operand_count)]
    }

    /// One operand.
    #[inline]
    pub fn operand(&self, node: Value, index: usize) -> Value {
        self.operands(node)[index]
    }

    /// The operands of a node that has this opcode and `N` of them.
    #[inline]
    pub fn as_node<const N: usize>(&self, node: Value, opcode: Opcode) -> Option<[Value; N]> {
        if self.opcode(node) == opcode { self.operands(node).try_into().ok() } else { None }
    }

    /// The node's operands, then its chain, then its glue.
    #[inline]
    pub fn inputs(&self, node: Value) -> &[Value] {
        &self.inputs[self.data(node).inputs()]
    }

    /// The chain that the node takes.
    #[inline]
    pub fn chain(&self, node: Value) -> Option<Value> {
        let data = self.data(node);
        data.shape
            .contains(Shape::CHAIN)
            .then(|| self.inputs[data.first_input as usize + usize::from(data.operand_count)])
    }

    /// The glue that the node takes.
    #[inline]
    pub fn glue(&self, node: Value) -> Option<Value> {
        let data = self.data(node);
        data.shape.contains(Shape::GLUE_IN).then(|| self.inputs[data.inputs().end - 1])
    }

    /// Whether the node takes or gives glue.
    #[inline]
    pub(crate) fn is_glued(&self, node: Value) -> bool {
        self.data(node).shape.intersects(Shape::GLUE_IN | Shape::GLUE_OUT)
    }

    /// The node's first result, which stands for the node in tables.
    #[inline]
    pub fn node_of(&self, value: Value) -> Value {
        Value(value.0 - u32::from(self.data(value).result))
    }

    /// Which of its node's results a value is.
    #[inline]
    pub fn result_number(&self, value: Value) -> usize {
        usize::from(self.data(value).result)
    }

    /// One of the node's results.
    #[inline]
    pub fn result(&self, node: Value, number: usize) -> Value {
        assert!(number < usize::from(self.data(node).result_count));
        Value(self.node_of(node).0 + number as u32)
    }

    /// All the node's results: data, then chain, then glue.
    #[inline]
    pub fn results(&self, node: Value) -> impl ExactSizeIterator<Item = Value> + use<> {
        let first = self.node_of(node).0;
        (first..first + u32::from(self.data(node).result_count)).map(Value)
    }

    /// The number of results, less the chain and the glue that go with the node's inputs.
    #[inline]
    pub fn data_result_count(&self, node: Value) -> usize {
        let data = self.data(node);
        usize::from(data.result_count)
            - usize::from(data.shape.contains(Shape::CHAIN))
            - usize::from(data.shape.contains(Shape::GLUE_OUT))
    }

    /// The chain that the node gives, if it takes one.
    #[inline]
    pub fn chain_result(&self, node: Value) -> Option<Value> {
        let has_chain = self.data(node).shape.contains(Shape::CHAIN);
        has_chain.then(|| self.result(node, self.data_result_count(node)))
    }

    /// The glue that the node gives.
    #[inline]
    pub fn glue_result(&self, node: Value) -> Option<Value> {
        let data = self.data(node);
        let last = || Value(self.node_of(node).0 + u32::from(data.result_count) - 1);
        data.shape.contains(Shape::GLUE_OUT).then(last)
    }

    /// What the node may assume.
    #[inline]
    pub fn flags(&self, node: Value) -> NodeFlags {
        self.data(node).flags
    }

    /// Whether the lanes of a wave can see different results of the node.
    #[inline]
    pub fn is_divergent(&self, node: Value) -> bool {
        self.data(node).divergent
    }

    /// The front end's number for the source of the node. It also orders the schedule.
    #[inline]
    pub fn place(&self, node: Value) -> u32 {
        self.data(node).place
    }

    /// Sets the place of the nodes made from now on.
    #[inline]
    pub fn set_place(&mut self, place: u32) {
        self.place = place;
    }

    /// The number that a leaf holds, uninterpreted.
    #[inline]
    pub fn payload(&self, node: Value) -> u64 {
        self.data(node).payload
    }

    /// The memory that the node accesses.
    #[inline]
    pub fn memory(&self, node: Value) -> Option<&MemOperand> {
        let data = self.data(node);
        data.shape.contains(Shape::MEMORY).then(|| &self.memory[data.payload as usize])
    }

    /// An integer constant or target constant, zero-extended.
    #[inline]
    pub fn as_unsigned(&self, value: Value) -> Option<u64> {
        let data = self.data(value);
        matches!(data.opcode, Opcode::CONSTANT | Opcode::TARGET_CONSTANT).then_some(data.payload)
    }

    /// An integer constant or target constant, sign-extended.
    #[inline]
    pub fn as_signed(&self, value: Value) -> Option<i64> {
        self.as_unsigned(value).map(|bits| self.ty(value).sign_extend(bits))
    }

    /// The bits of an integer or floating-point constant.
    #[inline]
    pub fn as_bits(&self, value: Value) -> Option<u64> {
        match self.opcode(value) {
            Opcode::CONSTANT_FP | Opcode::TARGET_CONSTANT_FP => Some(self.payload(value)),
            _ => self.as_unsigned(value),
        }
    }

    /// The condition of a `cond` leaf.
    #[inline]
    pub fn as_cond_code(&self, value: Value) -> Option<CondCode> {
        let code = CondCode::from_raw(self.payload(value) as u8);
        (self.opcode(value) == Opcode::CONDCODE).then_some(code)
    }

    /// The type that a `vt` leaf names.
    #[inline]
    pub fn as_value_type(&self, value: Value) -> Option<ValueType> {
        let ty = ValueType::from_raw(self.payload(value) as u32);
        (self.opcode(value) == Opcode::VALUETYPE).then_some(ty)
    }

    /// The block that a `bb` leaf names.
    #[inline]
    pub fn as_block(&self, value: Value) -> Option<BlockId> {
        (self.opcode(value) == Opcode::BASIC_BLOCK).then(|| BlockId(self.payload(value) as u32))
    }

    /// The global that a `globaladdr` or `tglobaladdr` leaf names.
    pub fn as_symbol(&self, value: Value) -> Option<Symbol> {
        let bits = self.payload(value);
        matches!(self.opcode(value), Opcode::GLOBAL_ADDRESS | Opcode::TARGET_GLOBAL_ADDRESS).then(
            || Symbol {
                id: (bits >> 40) as u32,
                relocation: (bits >> 32) as u8,
                offset: bits as i32,
            },
        )
    }

    /// The register that a register leaf or a copy names.
    #[inline]
    pub fn as_register(&self, node: Value) -> Option<Register> {
        let names_one = matches!(
            self.opcode(node),
            Opcode::REGISTER | Opcode::COPY_FROM_REG | Opcode::COPY_TO_REG | Opcode::IN_REG
        );
        names_one.then(|| Register::from_raw(self.payload(node)))
    }
}
