//! Making nodes. A node equal to an existing one is that one.

use super::shared::mix;
use super::{
    CondCode, Dag, MemOperand, NodeFlags, Results, Shape, Symbol, Value, ValueData, uses::Link,
};
use crate::{BlockId, MemFlags, NodeProperties, Opcode, PhysReg, Register, ValueType};
use smallvec::SmallVec;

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

    #[inline(always)]
    fn shape(&self) -> Shape {
        let mut shape = Shape::empty();
        shape.set(Shape::CHAIN, self.chain.is_some());
        shape.set(Shape::GLUE_IN, self.glue.is_some());
        shape.set(Shape::GLUE_OUT, self.gives_glue);
        shape.set(Shape::MEMORY, self.memory.is_some());
        shape
    }

    #[inline(always)]
    fn hash(&self) -> u32 {
        let ty = self.types.first().copied().unwrap_or(ValueType::CHAIN);
        let payload = if self.memory.is_some() { 0 } else { self.payload };
        hash(self.opcode, ty, payload, self.operands, self.chain)
    }
}

/// `ty` is that of the first result.
#[inline(always)]
fn hash(
    opcode: Opcode,
    ty: ValueType,
    payload: u64,
    operands: &[Value],
    chain: Option<Value>,
) -> u32 {
    let start = mix(mix(0, opcode.index() as u64 | u64::from(ty.to_raw()) << 32), payload);
    let add = |hash, input: &Value| mix(hash, input.0.into());
    let of_operands = match *operands {
        [] => start,
        [only] => add(start, &only),
        [first, second] => mix(start, u64::from(first.0) | u64::from(second.0) << 24),
        _ => operands.iter().fold(start, add),
    };
    (chain.iter().fold(of_operands, add) >> 32) as u32
}

/// Two effects on the same chain are still two effects; two plain loads are one.
#[inline(always)]
fn is_shared(shape: Shape, memory: Option<&MemOperand>) -> bool {
    let is_plain_load =
        |memory: &MemOperand| memory.is_simple() && !memory.flags.contains(MemFlags::STORE);
    !shape.intersects(Shape::GLUE_IN | Shape::GLUE_OUT)
        && (!shape.contains(Shape::CHAIN) || memory.is_some_and(is_plain_load))
}

impl Dag {
    /// Makes any node, and gives its first result.
    ///
    /// # Panics
    /// If it has no result, more than 250, or more than [`Dag::MAX_OPERANDS`] operands.
    pub fn build(&mut self, spec: NodeSpec<'_>) -> Value {
        self.find_or_append(&spec)
    }

    /// Inlined, so that leaves and plain nodes get copies without the parts that they lack.
    #[inline(always)]
    fn find_or_append(&mut self, spec: &NodeSpec<'_>) -> Value {
        if is_shared(spec.shape(), spec.memory.as_ref()) {
            let hash = spec.hash();
            match self.shared.find(
                hash,
                #[inline(always)]
                |node| self.is(node, spec),
            ) {
                Ok(node) => return node,
                Err(position) => {
                    self.shared.insert(position, hash, Value::from_index(self.values.len()))
                }
            }
        }
        self.append(spec)
    }

    /// Keeps [`Dag::build`] from giving this node again. For a node that is replaced with nothing
    /// real in the place of its unused results.
    pub(crate) fn unshare(&mut self, node: Value) {
        let types = self.data_types(node);
        let hash = self.spec_like(node, &types, self.operands(node)).hash();
        self.shared.hide(hash, node);
    }

    #[inline(always)]
    fn is(&self, node: Value, spec: &NodeSpec<'_>) -> bool {
        let data = self.data(node);
        data.opcode == spec.opcode
            && data.flags == spec.flags
            && data.shape == spec.shape()
            && match &spec.memory {
                Some(memory) => self.memory(node) == Some(memory),
                None => data.payload == spec.payload,
            }
            && usize::from(data.operand_count) == spec.operands.len()
            && (spec.operands.is_empty() || self.operands(node) == spec.operands)
            && (spec.chain.is_none() || self.chain(node) == spec.chain)
            && self.data_result_count(node) == spec.types.len()
            && spec.types.iter().zip(&self.values[node.index()..]).all(|(&ty, data)| data.ty == ty)
    }

    #[inline(always)]
    pub(super) fn append(&mut self, spec: &NodeSpec<'_>) -> Value {
        let result_count =
            spec.types.len() + usize::from(spec.chain.is_some()) + usize::from(spec.gives_glue);
        assert!((1..=250).contains(&result_count) && spec.operands.len() <= Self::MAX_OPERANDS);
        let mut data = ValueData {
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
        if spec.opcode == Opcode::UNDEF {
            self.undefs.push(Value::from_index(self.values.len()));
        }
        self.has_divergent |= data.divergent;
        if let Some(memory) = spec.memory {
            data.payload = self.memory.len() as u64;
            self.memory.push(memory);
        }
        // A call to memcpy costs more than a few words do.
        match *spec.operands {
            [] => {}
            [a] => self.inputs.push(a),
            [a, b] => self.inputs.extend_from_slice(&[a, b]),
            [a, b, c] => self.inputs.extend_from_slice(&[a, b, c]),
            _ => self.inputs.extend_from_slice(spec.operands),
        }
        spec.chain.inspect(|&chain| self.inputs.push(chain));
        spec.glue.inspect(|&glue| self.inputs.push(glue));
        let node = Value::from_index(self.values.len());
        let mut push = |ty| {
            self.links.push(Link::new(Value::from_index(self.values.len()), node));
            self.values.push(ValueData { ty, ..data });
            data.result += 1;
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

    #[inline(always)]
    pub(crate) fn diverges(&self, spec: &NodeSpec<'_>) -> bool {
        let properties = self.properties(spec.opcode);
        if spec.flags.contains(NodeFlags::UNIFORM) || properties.contains(NodeProperties::UNIFORM) {
            return false;
        }
        spec.flags.contains(NodeFlags::DIVERGENT)
            || properties.contains(NodeProperties::DIVERGENT)
            || spec.memory.is_some_and(|memory| memory.flags.contains(MemFlags::DIVERGENT))
            || self.has_divergent
                && spec.operands.iter().any(|&operand| {
                    let operand = self.data(operand);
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
            gives_glue: self.data(node).shape.contains(Shape::GLUE_OUT),
            flags: self.flags(node),
            payload: if memory.is_some() { 0 } else { self.payload(node) },
            memory,
        }
    }

    /// The types of the node's results, less chain and glue.
    #[inline]
    pub fn data_types(&self, node: Value) -> SmallVec<[ValueType; 4]> {
        let mut types = SmallVec::new();
        self.results(node).take(self.data_result_count(node)).for_each(|x| types.push(self.ty(x)));
        types
    }

    /// Has a node read what its inputs are forwarded to. It is replaced if it then equals another,
    /// or if its users must learn of a new divergence. Returns like [`Dag::replace`].
    pub(crate) fn update(&mut self, node: Value) -> bool {
        let (old, first_input) = (*self.data(node), self.inputs.len());
        for position in old.inputs() {
            self.inputs.push(self.resolve(self.inputs[position]));
        }
        let (operands, rest) = self.inputs[first_input..].split_at(old.operand_count.into());
        let memory = self.memory(node);
        let divergent = self.diverges(
            &NodeSpec::new(old.opcode, &[], operands).flags(old.flags).memory(memory.copied()),
        );
        let stays = divergent == old.divergent;
        let new = if stays { node } else { Value::from_index(self.values.len()) };
        if is_shared(old.shape, memory) {
            let payload = if memory.is_some() { 0 } else { old.payload };
            let hash = hash(old.opcode, old.ty, payload, operands, rest.first().copied());
            let is_equal = |other| {
                let types = self.data_types(node);
                self.is(other, &self.spec_like(node, &types, operands).chain(rest.first().copied()))
            };
            match self.shared.find(hash, is_equal) {
                Ok(equal) => {
                    self.inputs.truncate(first_input);
                    return self.replace(node, &self.results(equal).collect::<Results>());
                }
                Err(position) => self.shared.insert(position, hash, new),
            }
        }
        let first_input = first_input as u32;
        if stays {
            self.results(node).for_each(|x| self.values[x.index()].first_input = first_input);
        } else {
            self.results(node).for_each(|x| {
                self.values.push(ValueData { first_input, divergent, ..*self.data(x) })
            });
            self.move_uses(node, new);
        }
        true
    }

    /// A node with one result and no effects.
    #[inline]
    pub fn node(&mut self, opcode: impl Into<Opcode>, ty: ValueType, operands: &[Value]) -> Value {
        self.plain(opcode.into(), ty, operands, NodeFlags::empty())
    }

    #[inline(never)]
    pub(crate) fn plain(
        &mut self,
        opcode: Opcode,
        ty: ValueType,
        operands: &[Value],
        flags: NodeFlags,
    ) -> Value {
        self.find_or_append(&NodeSpec::new(opcode, &[ty], operands).flags(flags))
    }

    /// Like [`Self::plain`], but does not look for an equal node.
    #[inline(never)]
    pub(crate) fn unshared(
        &mut self,
        opcode: Opcode,
        ty: ValueType,
        operands: &[Value],
        flags: NodeFlags,
    ) -> Value {
        self.append(&NodeSpec::new(opcode, &[ty], operands).flags(flags))
    }

    /// A node with no operands.
    #[inline(always)]
    pub fn leaf(&mut self, opcode: Opcode, ty: ValueType, payload: u64) -> Value {
        let is_listed = (opcode == Opcode::TARGET_CONSTANT)
            & (ty == ValueType::I32)
            & (payload < self.immediates.len() as u64);
        if !is_listed {
            return self.find_leaf(opcode, ty, payload);
        }
        if self.immediates[payload as usize] == self.entry() {
            self.immediates[payload as usize] = self.find_leaf(opcode, ty, payload);
        }
        self.immediates[payload as usize]
    }

    #[inline(never)]
    fn find_leaf(&mut self, opcode: Opcode, ty: ValueType, payload: u64) -> Value {
        self.find_or_append(&NodeSpec::new(opcode, &[ty], &[]).payload(payload))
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
