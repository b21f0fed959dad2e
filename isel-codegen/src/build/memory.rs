//! Builds loads, stores, atomics and fences.

use super::{Builder, Leaves, Result};
use crate::analysis::Origin;
use crate::ir::{Access, Instruction, Op, Operand, TypeId};
use crate::{Build, Pointer, Target};
use isel_runtime::{
    AtomicOrdering, CondCode, MemFlags, MemObject, MemOperand, NodeSpec, Opcode, Refusal, Value,
    ValueType,
};
use smallvec::{SmallVec, smallvec};

impl<T: Target> Builder<'_, '_, '_, T> {
    pub(super) fn access(&mut self, instruction: &Instruction) -> Result<Leaves> {
        let operands = self.state.body.operands(instruction);
        match instruction.op {
            Op::Load(access) => self.load(instruction, access, operands[0]),
            Op::Store(access) => self.store(instruction, access, operands[0], operands[1]),
            Op::ReadModifyWrite(opcode, access) => {
                Ok(smallvec![self.atomic(instruction, opcode, access)?])
            }
            Op::CompareExchange(access) => {
                let old = self.atomic(instruction, Opcode::ATOMIC_CMP_SWAP, access)?;
                let expected = self.value(operands[1])?;
                Ok(smallvec![old, self.cx.dag.compare(old, expected, CondCode::EQ)])
            }
            Op::Fence(access) => self.fence(access),
            _ => Err(Refusal::new("this instruction does not access memory")),
        }
    }

    /// The access to each leaf of a value of type `ty`.
    fn leaf_accesses(
        &self,
        instruction: &Instruction,
        access: Access,
        flags: MemFlags,
        pointer: Operand,
        ty: TypeId,
    ) -> SmallVec<[MemOperand; 2]> {
        let whole = self.whole_access(instruction, access, flags, pointer, ty);
        let mut parts = SmallVec::new();
        let mut add = |leaf, offset| parts.push(whole.part(leaf, offset as u32));
        self.cx.module.types.for_each_leaf(ty, 0, &mut add);
        parts
    }

    /// The access to a value of type `ty`, with no type of its own yet.
    pub(super) fn whole_access(
        &self,
        instruction: &Instruction,
        access: Access,
        mut flags: MemFlags,
        pointer: Operand,
        ty: TypeId,
    ) -> MemOperand {
        let (module, types) = (self.cx.module, &self.cx.module.types);
        let space = types.address_space(pointer.ty).unwrap_or(0);
        let marked = |name| module.attached(instruction.attachments, name).is_some();
        flags.set(MemFlags::VOLATILE, access.volatile);
        flags.set(MemFlags::NON_TEMPORAL, marked("nontemporal"));
        flags.set(MemFlags::INVARIANT, flags.contains(MemFlags::LOAD) && marked("invariant.load"));
        flags |= self.target.memory_flags(module, instruction, space);
        let mut whole = MemOperand::new(
            ValueType::UNTYPED,
            flags,
            space,
            access.align.unwrap_or(types.align(ty)),
        );
        whole.pointer = Pointer::of(pointer).map(Pointer::number);
        whole.object = self.object_of(pointer);
        (whole.ordering, whole.failure_ordering) = (access.ordering, access.failure_ordering);
        whole.scope = access.scope.0;
        whole
    }

    fn object_of(&self, pointer: Operand) -> MemObject {
        let (signature, body) = (&self.cx.function.signature, self.state.body);
        match Origin::of(self.cx.module, signature, body, pointer) {
            Origin::Own(object) => match body[object].op {
                Op::Argument(index) => {
                    index.try_into().map_or(MemObject::Unknown, MemObject::Argument)
                }
                _ => MemObject::Other,
            },
            Origin::Variable(_) | Origin::Outside => MemObject::Other,
            Origin::Unknown => MemObject::Unknown,
        }
    }

    fn load(
        &mut self,
        instruction: &Instruction,
        access: Access,
        pointer: Operand,
    ) -> Result<Leaves> {
        let base = self.value(pointer)?;
        if let Some(ty) = self.cx.module.types.value_type(instruction.ty) {
            let whole =
                self.whole_access(instruction, access, MemFlags::LOAD, pointer, instruction.ty);
            return Ok(smallvec![self.load_leaf(base, whole.part(ty, 0))]);
        }
        let accesses =
            self.leaf_accesses(instruction, access, MemFlags::LOAD, pointer, instruction.ty);
        Ok(accesses.into_iter().map(|memory| self.load_leaf(base, memory)).collect())
    }

    pub(super) fn load_leaf(&mut self, base: Value, memory: MemOperand) -> Value {
        let atomic = memory.ordering != AtomicOrdering::NotAtomic;
        let opcode = if atomic { Opcode::ATOMIC_LOAD } else { Opcode::LOAD };
        let invariant = memory.flags.contains(MemFlags::INVARIANT);
        let chain = match memory.is_simple() {
            true if invariant => self.cx.dag.entry(),
            true => self.cx.chain,
            false => self.after_loads(),
        };
        let dag = &mut *self.cx.dag;
        let address = dag.offset_address(base, memory.offset.into());
        let value =
            dag.build(NodeSpec::new(opcode, &[memory.ty], &[address]).chain(chain).memory(memory));
        match memory.is_simple() {
            true if invariant => {}
            true => self.state.pending_loads.push(dag.result(value, 1)),
            false => self.cx.chain = dag.result(value, 1),
        }
        value
    }

    fn store(
        &mut self,
        instruction: &Instruction,
        access: Access,
        value: Operand,
        pointer: Operand,
    ) -> Result<Leaves> {
        if let Some(ty) = self.cx.module.types.value_type(value.ty) {
            let whole = self.whole_access(instruction, access, MemFlags::STORE, pointer, value.ty);
            let (leaf, base) = (self.value(value)?, self.value(pointer)?);
            self.store_leaf(leaf, base, whole.part(ty, 0));
            return Ok(Leaves::new());
        }
        let (leaves, base) = (self.leaves(value)?, self.value(pointer)?);
        let accesses = self.leaf_accesses(instruction, access, MemFlags::STORE, pointer, value.ty);
        for (leaf, memory) in leaves.into_iter().zip(accesses) {
            self.store_leaf(leaf, base, memory);
        }
        Ok(Leaves::new())
    }

    pub(super) fn store_leaf(&mut self, value: Value, base: Value, memory: MemOperand) {
        let atomic = memory.ordering != AtomicOrdering::NotAtomic;
        let opcode = if atomic { Opcode::ATOMIC_STORE } else { Opcode::STORE };
        let chain = self.after_loads();
        let operands = [value, self.cx.dag.offset_address(base, memory.offset.into())];
        self.cx.chain =
            self.cx.dag.build(NodeSpec::new(opcode, &[], &operands).chain(chain).memory(memory));
    }

    /// An `alloca` that is not in the entry block, or whose size is not a constant.
    pub(super) fn allocate(
        &mut self,
        instruction: &Instruction,
        element: TypeId,
        align: Option<u32>,
    ) -> Result<Leaves> {
        let (types, ty) = (&self.cx.module.types, self.value_type(instruction.ty)?);
        let count = self.value(self.state.body.operands(instruction)[0])?;
        let chain = self.after_loads();
        let dag = &mut *self.cx.dag;
        let count = dag.resize(Opcode::ZERO_EXTEND, count, ty);
        let size = dag.binary_with(Opcode::MUL, count, types.size(element));
        let operands =
            [size, dag.target_constant(ty, align.unwrap_or(types.align(element)).into())];
        let address =
            dag.build(NodeSpec::new(Opcode::DYNAMIC_STACKALLOC, &[ty], &operands).chain(chain));
        self.cx.chain = dag.result(address, 1);
        Ok(smallvec![address])
    }

    fn atomic(
        &mut self,
        instruction: &Instruction,
        opcode: Opcode,
        access: Access,
    ) -> Result<Value> {
        let operands = self.state.body.operands(instruction);
        let ty = self.value_type(operands[1].ty)?;
        let flags = MemFlags::LOAD | MemFlags::STORE | MemFlags::DIVERGENT;
        let mut memory =
            self.leaf_accesses(instruction, access, flags, operands[0], operands[1].ty)[0];
        memory.flags.set(MemFlags::DIVERGENT, self.target.lanes().is_some());
        memory.base_align = access.align.unwrap_or(ty.bytes().next_power_of_two());
        if opcode == Opcode::ATOMIC_SWAP {
            memory.ty = ValueType::int(ty.bits());
        }
        let mut values: Leaves = smallvec![self.value(operands[0])?];
        for &operand in &operands[1..] {
            let value = self.value(operand)?;
            values.push(self.cx.dag.bitcast(value, memory.ty));
        }
        let chain = self.after_loads();
        let old = self
            .cx
            .dag
            .build(NodeSpec::new(opcode, &[memory.ty], &values).chain(chain).memory(memory));
        self.cx.chain = self.cx.dag.result(old, 1);
        Ok(self.cx.dag.bitcast(old, ty))
    }

    fn fence(&mut self, access: Access) -> Result<Leaves> {
        // LLVM numbers `singlethread` 0, the system 1, and the others as its reader meets them.
        let scopes = &self.cx.module.scopes()[..=usize::from(access.scope.0)];
        let scope = match scopes[scopes.len() - 1].as_str() {
            "singlethread" => 0,
            _ => scopes.iter().filter(|&name| name != "singlethread").count() as u64,
        };
        let operands = [access.ordering as u64, scope]
            .map(|bits| self.cx.dag.target_constant(ValueType::I32, bits));
        let chain = self.after_loads();
        self.cx.chain =
            self.cx.dag.build(NodeSpec::new(Opcode::ATOMIC_FENCE, &[], &operands).chain(chain));
        Ok(Leaves::new())
    }
}
