//! Makes instructions by calls, for a compiler with its own IR and for passes.

use super::{
    Access, Attachments, BlockId, Body, CallSite, Constant, Flags, GlobalId, InlineAsm, Location,
    Module, Op, Operand, Type, TypeId, ValueId,
};
use isel_runtime::{AtomicOrdering, CondCode, Opcode};
use smallvec::SmallVec;

#[derive(Clone, Copy)]
enum Position {
    AtEnd(BlockId),
    Before(ValueId),
}

/// Adds instructions to a function's body, and works out the types of their results.
///
/// It checks nothing: [`Module::verify`] reports a wrong type at the instruction's location.
pub struct Builder<'a> {
    /// The module that the function is in.
    pub module: &'a mut Module,
    /// The function's body.
    pub body: &'a mut Body,
    /// The location of the instructions made from now on.
    pub location: Location,
    /// The metadata of the instructions made from now on, such as their `!dbg`.
    pub attachments: Attachments,
    /// The flags of the next instruction.
    flags: Flags,
    position: Position,
}

impl Module {
    /// Gives a function new code. `build` starts in the empty entry block.
    ///
    /// # Panics
    /// If the global is no function.
    pub fn build<R>(&mut self, id: GlobalId, build: impl FnOnce(&mut Builder<'_>) -> R) -> R {
        let (mut fresh, location) = (Body::default(), self.global(id).location);
        for &ty in self.global(id).as_function().iter().flat_map(|function| &function.parameters) {
            fresh.add_argument(ty);
        }
        let entry = fresh.new_block();
        fresh.append_block(entry);
        self.edit_body(id, |module, body| {
            *body = fresh;
            build(&mut Builder { location, ..Builder::at_end(module, body, entry) })
        })
    }
}

impl<'a> Builder<'a> {
    /// A builder that appends to a block.
    pub fn at_end(module: &'a mut Module, body: &'a mut Body, block: BlockId) -> Self {
        let location = body.last_instruction(block).map(|last| last.location).unwrap_or_default();
        let (attachments, flags) = Default::default();
        Self { module, body, location, attachments, flags, position: Position::AtEnd(block) }
    }

    /// A builder that inserts before an instruction, and takes its location and its `!dbg`.
    pub fn before(module: &'a mut Module, body: &'a mut Body, anchor: ValueId) -> Self {
        let (location, mut attachments) = (body[anchor].location, Attachments::default());
        if let Some(line) = module.attachment(body[anchor].attachments, "dbg") {
            module.attach(&mut attachments, "dbg", line);
        }
        let (flags, position) = (Flags::empty(), Position::Before(anchor));
        Self { module, body, location, attachments, flags, position }
    }

    /// Adds an empty block at the end of the function.
    pub fn new_block(&mut self) -> BlockId {
        let block = self.body.new_block();
        self.body.append_block(block);
        block
    }

    /// Appends to this block from now on.
    pub fn switch_to(&mut self, block: BlockId) {
        self.position = Position::AtEnd(block);
    }

    /// Inserts before this instruction from now on.
    pub fn move_before(&mut self, anchor: ValueId) {
        self.position = Position::Before(anchor);
    }

    /// The block that gets the next instruction.
    pub fn current_block(&self) -> BlockId {
        match self.position {
            Position::AtEnd(block) => block,
            Position::Before(anchor) => {
                self.body[anchor].block().expect("the anchor is in a block")
            }
        }
    }

    /// Gives the next instruction these flags.
    pub fn with_flags(&mut self, flags: Flags) -> &mut Self {
        self.flags = flags;
        self
    }

    /// The function's argument with this number.
    pub fn argument(&self, index: usize) -> Operand {
        self.body[self.body.argument(index)].result()
    }

    /// An integer constant, cut or sign-extended to its type, or a vector with it in each lane.
    pub fn int(&mut self, ty: TypeId, value: i64) -> Operand {
        let element = self.module.types.element(ty);
        let bits = self.module.types.value_type(element).map_or(64, |lane| lane.bits());
        let lane = if bits > 64 && value < 0 {
            let mut words = vec![u64::MAX; bits.div_ceil(64) as usize];
            words[0] = value as u64;
            words.last_mut().into_iter().for_each(|top| *top >>= bits.wrapping_neg() % 64);
            self.module.add_constant(element, Constant::Wide(words.into()))
        } else {
            Operand::from_bits(element, value as u64 & u64::MAX >> 64u32.saturating_sub(bits))
        };
        if element == ty { lane } else { self.module.add_constant(ty, Constant::Splat(lane)) }
    }

    /// Adds any instruction.
    pub fn insert(&mut self, op: Op, ty: TypeId, operands: &[Operand]) -> Operand {
        let value = self.body.new_instruction(op, ty, operands);
        self.body[value].flags = std::mem::take(&mut self.flags);
        self.body[value].location = self.location;
        self.body[value].attachments = self.attachments;
        match self.position {
            Position::AtEnd(block) => self.body.append(block, value),
            Position::Before(anchor) => self.body.insert_before(anchor, value),
        }
        self.body[value].result()
    }

    /// Arithmetic on two operands of one type, such as [`Op::Add`].
    pub fn binary(&mut self, op: Op, left: Operand, right: Operand) -> Operand {
        self.insert(op, left.ty, &[left, right])
    }

    /// [`Op::FNeg`] or [`Op::Freeze`].
    pub fn unary(&mut self, op: Op, operand: Operand) -> Operand {
        self.insert(op, operand.ty, &[operand])
    }

    /// A conversion, such as [`Op::ZExt`]. One to the operand's own type is the operand.
    pub fn cast(&mut self, op: Op, operand: Operand, ty: TypeId) -> Operand {
        if operand.ty == ty { operand } else { self.insert(op, ty, &[operand]) }
    }

    /// An `icmp` or an `fcmp`, by the operands' type.
    pub fn compare(&mut self, code: CondCode, left: Operand, right: Operand) -> Operand {
        let types = &mut self.module.types;
        let on_floats = types.value_type(left.ty).is_some_and(|ty| ty.is_float());
        let ty = types.shaped_like(left.ty, TypeId::I1);
        self.insert(if on_floats { Op::FCmp(code) } else { Op::ICmp(code) }, ty, &[left, right])
    }

    /// One of two values.
    pub fn select(&mut self, condition: Operand, then: Operand, otherwise: Operand) -> Operand {
        self.insert(Op::Select, then.ty, &[condition, then, otherwise])
    }

    /// A `phi` with no values yet. [`Self::add_incoming`] gives it those.
    pub fn phi(&mut self, ty: TypeId) -> Operand {
        self.insert(Op::Phi, ty, &[])
    }

    /// Gives a `phi` its value for the edge from a block.
    pub fn add_incoming(&mut self, phi: Operand, value: Operand, from: BlockId) {
        self.body.add_incoming(phi.value().expect("a `phi` is no constant"), value, from);
    }

    /// One lane of a vector.
    pub fn extract_element(&mut self, vector: Operand, index: Operand) -> Operand {
        self.insert(Op::ExtractElement, self.module.types.element(vector.ty), &[vector, index])
    }

    /// A vector with one lane replaced.
    pub fn insert_element(&mut self, vector: Operand, lane: Operand, index: Operand) -> Operand {
        self.insert(Op::InsertElement, vector.ty, &[vector, lane, index])
    }

    /// The lanes of two vectors that `mask` picks. The second vector's are numbered after the first's.
    pub fn shuffle(&mut self, left: Operand, right: Operand, mask: &[u32]) -> Operand {
        let types = &mut self.module.types;
        let [ty, mask_type] = [types.element(left.ty), TypeId::I32]
            .map(|lane| types.intern(Type::Vector(lane, mask.len() as u32)));
        let lanes = mask.iter().map(|&lane| Operand::from_bits(TypeId::I32, lane.into())).collect();
        let mask = self.module.add_constant(mask_type, Constant::Members(lanes));
        self.insert(Op::Shuffle, ty, &[left, right, mask])
    }

    /// One member of a struct or an array.
    pub fn extract_value(&mut self, aggregate: Operand, index: u64) -> Operand {
        let ty =
            self.module.types.member(aggregate.ty, index).map_or(TypeId::VOID, |member| member.0);
        self.insert(Op::ExtractValue, ty, &[aggregate, Operand::from_bits(TypeId::I64, index)])
    }

    /// A struct or an array with one member replaced.
    pub fn insert_value(&mut self, aggregate: Operand, member: Operand, index: u64) -> Operand {
        self.insert(
            Op::InsertValue,
            aggregate.ty,
            &[aggregate, member, Operand::from_bits(TypeId::I64, index)],
        )
    }

    /// The address of stack memory for one value of a type.
    pub fn alloca(&mut self, ty: TypeId) -> Operand {
        self.aligned_alloca(ty, None)
    }

    /// Like [`Self::alloca`], with another alignment than the type's if one is given.
    pub fn aligned_alloca(&mut self, ty: TypeId, align: Option<u32>) -> Operand {
        let pointer =
            self.module.types.intern(Type::Pointer(self.module.types.layout().stack_space));
        self.insert(Op::Alloca(ty, align), pointer, &[Operand::from_bits(TypeId::I32, 1)])
    }

    /// The address of an element, where `base` points to an array of `ty`. Further indices go into that type.
    pub fn gep(&mut self, ty: TypeId, base: Operand, indices: &[Operand]) -> Operand {
        let operands: SmallVec<[_; 4]> =
            [base].into_iter().chain(indices.iter().copied()).collect();
        let result = self.module.types.of_gep(&operands);
        self.insert(Op::Gep(ty), result, &operands)
    }

    /// Reads a value from memory.
    pub fn load(&mut self, ty: TypeId, address: Operand, access: Access) -> Operand {
        self.insert(Op::Load(access), ty, &[address])
    }

    /// Writes a value to memory.
    pub fn store(&mut self, value: Operand, address: Operand, access: Access) {
        self.insert(Op::Store(access), TypeId::VOID, &[value, address]);
    }

    /// Updates memory atomically by an operation such as [`Opcode::ATOMIC_LOAD_ADD`], and gives the old value.
    pub fn read_modify_write(
        &mut self,
        operation: Opcode,
        address: Operand,
        value: Operand,
        access: Access,
    ) -> Operand {
        self.insert(Op::ReadModifyWrite(operation, access), value.ty, &[address, value])
    }

    /// Writes `new` if memory holds `expected`. Gives a struct of the old value and whether it was that.
    pub fn compare_exchange(
        &mut self,
        address: Operand,
        expected: Operand,
        new: Operand,
        access: Access,
    ) -> Operand {
        let ty = self.module.types.tuple(&[new.ty, TypeId::I1]);
        // As in C, a failure is ordered like a success, but for the store that it lacks.
        let failure_ordering = match (access.failure_ordering, access.ordering) {
            (AtomicOrdering::NotAtomic, AtomicOrdering::Release) => AtomicOrdering::Monotonic,
            (AtomicOrdering::NotAtomic, AtomicOrdering::AcquireRelease) => AtomicOrdering::Acquire,
            (AtomicOrdering::NotAtomic, ordering) | (ordering, _) => ordering,
        };
        self.insert(
            Op::CompareExchange(Access { failure_ordering, ..access }),
            ty,
            &[address, expected, new],
        )
    }

    /// Orders memory accesses among all threads.
    pub fn fence(&mut self, ordering: AtomicOrdering) {
        self.insert(Op::Fence(Access { ordering, ..Access::default() }), TypeId::VOID, &[]);
    }

    /// Calls a function of the module, in the way that it declares.
    ///
    /// # Panics
    /// If the global is no function.
    pub fn call(&mut self, callee: GlobalId, arguments: &[Operand]) -> Operand {
        let function = self.module.global(callee).as_function().expect("the callee is a function");
        let mut site = CallSite { signature: function.signature.clone(), ..CallSite::default() };
        site.signature.attributes = Default::default();
        site.listed_parameters = function.parameters.len() as u32;
        let (result, address) = (function.result, self.module.address_of(callee));
        self.call_indirect(site, result, address, arguments)
    }

    /// Calls an intrinsic by a name such as `llvm.ctpop`, which needs no suffix for its types.
    pub fn call_intrinsic(&mut self, name: &str, result: TypeId, arguments: &[Operand]) -> Operand {
        let callee = self.module.intrinsic(name);
        let address = self.module.address_of(callee);
        self.call_indirect(CallSite::default(), result, address, arguments)
    }

    /// Runs assembly text. The result is `void`, its one output, or a struct of its outputs.
    pub fn inline_asm(
        &mut self,
        assembly: InlineAsm,
        result: TypeId,
        inputs: &[Operand],
    ) -> Operand {
        let callee = self.module.add_constant(TypeId::PTR, Constant::InlineAsm(assembly.into()));
        self.call_indirect(CallSite::default(), result, callee, inputs)
    }

    /// Calls any address.
    pub fn call_indirect(
        &mut self,
        site: CallSite,
        result: TypeId,
        callee: Operand,
        arguments: &[Operand],
    ) -> Operand {
        let operands: SmallVec<[_; 8]> =
            [callee].into_iter().chain(arguments.iter().copied()).collect();
        let site = self.body.add_call_site(site);
        self.insert(Op::Call(site), result, &operands)
    }

    /// Ends the block with a jump.
    pub fn jump(&mut self, target: BlockId) {
        self.insert(Op::Branch, TypeId::VOID, &[target.into()]);
    }

    /// Ends the block with a jump to one of two others.
    pub fn branch(&mut self, condition: Operand, then: BlockId, otherwise: BlockId) {
        self.insert(Op::Branch, TypeId::VOID, &[condition, then.into(), otherwise.into()]);
    }

    /// Ends the block with a jump to that of the case which equals `value`.
    pub fn switch(&mut self, value: Operand, default: BlockId, cases: &[(Operand, BlockId)]) {
        let cases = cases.iter().flat_map(|&(case, block)| [case, block.into()]);
        let operands: Vec<_> = [value, default.into()].into_iter().chain(cases).collect();
        self.insert(Op::Switch, TypeId::VOID, &operands);
    }

    /// Ends the block with a return from the function.
    pub fn ret(&mut self, value: Option<Operand>) {
        self.insert(Op::Return, TypeId::VOID, value.as_slice());
    }

    /// Ends a block that never runs to its end.
    pub fn unreachable(&mut self) {
        self.insert(Op::Unreachable, TypeId::VOID, &[]);
    }
}
