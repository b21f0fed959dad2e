//! Making nodes. A node equal to an existing one is that one.

use super::{CondCode, Dag, MemOperand, NodeFlags, Shape, Slot, Symbol, Value, uses::Link};
use crate::{BlockId, MemFlags, NodeProperties, Opcode, PhysReg, Register, ValueType};
use smallvec::SmallVec;
use std::hash::{Hash, Hasher};

/// Everything about a node to be made.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct NodeSpec<'a> {
    /// What it computes.
    pub opcode: Opcode,
    /// The types of its results, less chain and glue.
    pub types: &'a [ValueType],
    /// Its operands, less chain and glue.
    pub operands: &'a [Value],
    /// The chain that it takes. It then gives one too.
    pub chain: Option<Value>,
    /// The glue that it takes.
    pub glue: Option<Value>,
    /// Whether it gives glue. Such a node is never shared.
    pub gives_glue: bool,
    /// What it may assume.
    pub flags: NodeFlags,
    /// The memory that it accesses.
    pub memory: Option<MemOperand>,
    /// The number that a leaf or a copy holds.
    pub payload: u64,
}

impl<'a> NodeSpec<'a> {
    /// A node with no effects and no flags.
    #[inline]
    pub fn new(opcode: impl Into<Opcode>, types: &'a [ValueType], operands: &'a [Value]) -> Self {
        Self {
            opcode: opcode.into(),
            types,
            operands,
            chain: None,
            glue: None,
            gives_glue: false,
            flags: NodeFlags::empty(),
            memory: None,
            payload: 0,
        }
    }

    /// With a chain, or none.
    #[inline]
    pub fn chain(self, chain: impl Into<Option<Value>>) -> Self {
        Self { chain: chain.into(), ..self }
    }

    /// With incoming glue, or none.
    #[inline]
    pub fn glue(self, glue: impl Into<Option<Value>>) -> Self {
        Self { glue: glue.into(), ..self }
    }

    /// With a glue result.
    #[inline]
    pub fn giving_glue(self) -> Self {
        Self { gives_glue: true, ..self }
    }

    /// With these flags.
    #[inline]
    pub fn flags(self, flags: NodeFlags) -> Self {
        Self { flags, ..self }
    }

    /// With a memory access, or none.
    #[inline]
    pub fn memory(self, memory: impl Into<Option<MemOperand>>) -> Self {
        Self { memory: memory.into(), ..self }
    }

    /// With this payload.
    #[inline]
    pub fn payload(self, payload: u64) -> Self {
        Self { payload, ..self }
    }

    #[inline]
    fn shape(&self) -> Shape {
        let mut shape = Shape::empty();
        shape.set(Shape::CHAIN, self.chain.is_some());
        shape.set(Shape::GLUE_IN, self.glue.is_some());
        shape.set(Shape::GLUE_OUT, self.gives_glue);
        shape.set(Shape::MEMORY, self.memory.is_some());
        shape
    }

    #[inline]
    fn hash(&self) -> u32 {
        let mut hasher = rustc_hash::FxHasher::default();
        (self.opcode, self.payload).hash(&mut hasher);
        self.types.iter().for_each(|ty| ty.hash(&mut hasher));
        self.operands.iter().for_each(|operand| operand.hash(&mut hasher));
        self.chain.inspect(|chain| chain.hash(&mut hasher));
        hasher.finish() as u32
    }
}

/// The table takes its bucket from the low bits and its tag from the high ones.
#[inline]
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Dag {
    /// Makes any node, and gives its first result.
    ///
    /// # Panics
    /// If it has no result, more than 250, or more than [`Dag::MAX_OPERANDS`] operands.
    pub fn build(&mut self, spec: NodeSpec<'_>) -> Value {
        // Two effects on the same chain are still two effects; two plain loads are one.
        let is_plain_load =
            |memory: &MemOperand| memory.is_simple() && !memory.flags.contains(MemFlags::STORE);
        let shared = !spec.gives_glue
            && spec.glue.is_none()
            && (spec.chain.is_none() || spec.memory.as_ref().is_some_and(is_plain_load));
        if !shared {
            return self.append(&spec);
        }
        let hash = spec.hash();
        let is_it = |&(other, node): &(u32, Value)| other == hash && self.is(node, &spec);
        if let Some(&(_, node)) = self.interned.find(spread(hash), is_it) {
            return node;
        }
        let node = self.append(&spec);
        self.interned.insert_unique(spread(hash), (hash, node), |&(hash, _)| spread(hash));
        node
    }

    /// Keeps [`Dag::build`] from giving this node again. For a node that is replaced with nothing
    /// real in the place of its unused results.
    pub(crate) fn unshare(&mut self, node: Value) {
        let types = self.data_types(node);
        let hash = self.spec_like(node, &types, self.operands(node)).hash();
        if let Ok(entry) = self.interned.find_entry(spread(hash), |&(_, other)| other == node) {
            entry.remove();
        }
    }

    #[inline]
    fn is(&self, node: Value, spec: &NodeSpec<'_>) -> bool {
        let slot = self.slot(node);
        slot.opcode == spec.opcode
            && slot.flags == spec.flags
            && slot.shape == spec.shape()
            && match &spec.memory {
                Some(memory) => self.memory(node) == Some(memory),
                None => slot.payload == spec.payload,
            }
            && self.operands(node) == spec.operands
            && self.chain(node) == spec.chain
            && self.data_result_count(node) == spec.types.len()
            && self.results(node).zip(spec.types).all(|(result, &ty)| self.ty(result) == ty)
    }

    fn append(&mut self, spec: &NodeSpec<'_>) -> Value {
        let result_count =
            spec.types.len() + usize::from(spec.chain.is_some()) + usize::from(spec.gives_glue);
        assert!((1..=250).contains(&result_count) && spec.operands.len() <= Self::MAX_OPERANDS);
        let mut slot = Slot {
            payload: spec.payload,
            opcode: spec.opcode,
            ty: ValueType::CHAIN,
            first_input: self.inputs.len() as u32,
            place: self.place,
            operand_count: spec.operands.len() as u16,
            flags: spec.flags,
            result: 0,
            result_count: result_count as u8,
            shape: spec.shape(),
            divergent: self.diverges(spec),
        };
        if let Some(memory) = spec.memory {
            slot.payload = self.memory.len() as u64;
            self.memory.push(memory);
        }
        self.inputs.extend_from_slice(spec.operands);
        self.inputs.extend(spec.chain);
        self.inputs.extend(spec.glue);
        let node = Value::from_index(self.slots.len());
        let mut push = |ty| {
            self.links.push(Link::new(Value::from_index(self.slots.len())));
            self.slots.push(Slot { ty, ..slot });
            slot.result += 1;
        };
        spec.types.iter().for_each(|&ty| push(ty));
        if spec.chain.is_some() {
            push(ValueType::CHAIN);
        }
        if spec.gives_glue {
            push(ValueType::GLUE);
        }
        node
    }

    #[inline]
    pub(crate) fn diverges(&self, spec: &NodeSpec<'_>) -> bool {
        let properties = self.properties(spec.opcode);
        if spec.flags.contains(NodeFlags::UNIFORM) || properties.contains(NodeProperties::UNIFORM) {
            return false;
        }
        spec.flags.contains(NodeFlags::DIVERGENT)
            || properties.contains(NodeProperties::DIVERGENT)
            || spec.memory.is_some_and(|memory| memory.flags.contains(MemFlags::DIVERGENT))
            || spec.operands.iter().any(|&operand| {
                let operand = self.slot(operand);
                operand.divergent && operand.ty != ValueType::CHAIN
            })
    }

    /// A specification with all of `node` but its result types and operands.
    #[inline]
    pub fn spec_like<'a>(
        &self,
        node: Value,
        types: &'a [ValueType],
        operands: &'a [Value],
    ) -> NodeSpec<'a> {
        let memory = self.memory(node).copied();
        NodeSpec {
            opcode: self.opcode(node),
            types,
            operands,
            chain: self.chain(node),
            glue: self.glue(node),
            gives_glue: self.slot(node).shape.contains(Shape::GLUE_OUT),
            flags: self.flags(node),
            payload: if memory.is_some() { 0 } else { self.payload(node) },
            memory,
        }
    }

    /// The types of the node's results, less chain and glue.
    pub fn data_types(&self, node: Value) -> SmallVec<[ValueType; 4]> {
        self.results(node).take(self.data_result_count(node)).map(|value| self.ty(value)).collect()
    }

    /// The node that `node` becomes when its inputs are replaced by what they are forwarded to.
    pub(crate) fn with_resolved_inputs(&mut self, node: Value) -> Value {
        let operands: SmallVec<[Value; 16]> =
            self.operands(node).iter().map(|&operand| self.resolve(operand)).collect();
        let types = self.data_types(node);
        let mut spec = self.spec_like(node, &types, &operands);
        spec.chain = spec.chain.map(|chain| self.resolve(chain));
        spec.glue = spec.glue.map(|glue| self.resolve(glue));
        self.build(spec)
    }

    /// A node with one result and no effects.
    #[inline]
    pub fn node(&mut self, opcode: impl Into<Opcode>, ty: ValueType, operands: &[Value]) -> Value {
        self.build(NodeSpec::new(opcode, &[ty], operands))
    }

    /// A node with no operands.
    #[inline]
    pub fn leaf(&mut self, opcode: Opcode, ty: ValueType, payload: u64) -> Value {
        self.build(NodeSpec::new(opcode, &[ty], &[]).payload(payload))
    }

    /// A constant with these bits: an integer or a float, or a vector with them in every lane. An
    /// integer wider than 64 bits is zero-extended.
    pub fn constant(&mut self, ty: ValueType, bits: u64) -> Value {
        let opcode = if ty.is_float() { Opcode::CONSTANT_FP } else { Opcode::CONSTANT };
        let lane = self.leaf(opcode, ty.element(), bits & ty.mask());
        if !ty.is_vector() {
            return lane;
        }
        let lanes: SmallVec<[Value; 16]> = smallvec::smallvec![lane; ty.lanes() as usize];
        self.node(Opcode::BUILD_VECTOR, ty, &lanes)
    }

    /// A constant that stays an immediate operand, and is never put into a register.
    #[inline]
    pub fn target_constant(&mut self, ty: ValueType, bits: u64) -> Value {
        let opcode =
            if ty.is_float() { Opcode::TARGET_CONSTANT_FP } else { Opcode::TARGET_CONSTANT };
        self.leaf(opcode, ty, bits & ty.mask())
    }

    /// A value with no particular contents.
    pub fn undef(&mut self, ty: ValueType) -> Value {
        self.leaf(Opcode::UNDEF, ty, 0)
    }

    /// The leaf that names a condition.
    pub fn cond_code(&mut self, code: CondCode) -> Value {
        self.leaf(Opcode::CONDCODE, ValueType::CHAIN, code.to_raw().into())
    }

    /// The leaf that names a type.
    pub fn value_type(&mut self, ty: ValueType) -> Value {
        self.leaf(Opcode::VALUETYPE, ValueType::CHAIN, ty.to_raw().into())
    }

    /// The leaf that names a block.
    pub fn block(&mut self, block: BlockId) -> Value {
        self.leaf(Opcode::BASIC_BLOCK, ValueType::CHAIN, block.0.into())
    }

    /// A `globaladdr` or `tglobaladdr` leaf.
    pub fn symbol(&mut self, opcode: Opcode, ty: ValueType, symbol: Symbol) -> Value {
        let Symbol { id, offset, relocation } = symbol;
        let bits = u64::from(id) << 40 | u64::from(relocation) << 32 | u64::from(offset as u32);
        self.leaf(opcode, ty, bits)
    }

    /// A register as an instruction's operand, with no copy.
    pub fn register(&mut self, ty: ValueType, register: impl Into<Register>) -> Value {
        self.leaf(Opcode::REGISTER, ty, register.into().to_raw())
    }

    /// The contents of a register that nothing in this block writes.
    pub fn copy_from_reg(
        &mut self,
        ty: ValueType,
        register: impl Into<Register>,
        divergent: bool,
    ) -> Value {
        let flags = if divergent { NodeFlags::DIVERGENT } else { NodeFlags::empty() };
        let payload = register.into().to_raw();
        self.build(NodeSpec::new(Opcode::COPY_FROM_REG, &[ty], &[]).flags(flags).payload(payload))
    }

    /// Writes a register after `chain`, and gives the chain that follows.
    pub fn copy_to_reg(
        &mut self,
        chain: Value,
        register: impl Into<Register>,
        value: Value,
    ) -> Value {
        let payload = register.into().to_raw();
        self.build(NodeSpec::new(Opcode::COPY_TO_REG, &[], &[value]).chain(chain).payload(payload))
    }

    /// An operand of a machine node that reaches the instruction in a fixed register. The copy is
    /// made right before the instruction, so it needs no glue.
    pub fn in_reg(&mut self, register: PhysReg, value: Value) -> Value {
        let payload = Register::from(register).to_raw();
        self.build(NodeSpec::new(Opcode::IN_REG, &[self.ty(value)], &[value]).payload(payload))
    }

    /// The chain that follows all of `chains`.
    pub fn token_factor(&mut self, chains: &[Value]) -> Value {
        match chains {
            [] => self.entry(),
            [only] => *only,
            _ if chains.len() <= Self::MAX_OPERANDS => {
                self.node(Opcode::TOKEN_FACTOR, ValueType::CHAIN, chains)
            }
            _ => {
                let groups = chains.chunks(Self::MAX_OPERANDS);
                let joined: Vec<_> = groups.map(|group| self.token_factor(group)).collect();
                self.token_factor(&joined)
            }
        }
    }
}
