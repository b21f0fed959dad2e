//! Builds the DAG of each block from its IR.
//!
//! An IR value is a run of leaves: one for each scalar or vector in it. A value that another block
//! reads is copied into virtual registers of legal types.

mod arithmetic;
mod assembly;
mod bulk_memory;
mod calls;
mod constants;
mod constrained;
mod control;
mod divergence;
mod finish;

mod intrinsic_names;
mod intrinsics;
mod lines;
mod memory;
mod registers;
mod undefined;
mod vector_intrinsics;

pub(crate) use finish::symbol_name;
pub use intrinsic_names::Intrinsics;

use crate::analysis::{Flow, PartlyUndefined, Uniformity};
use crate::ir::{
    BlockId, Body, Global, Instruction, Location, Metadata, Op, Operand, Source, TypeId, ValueId,
};
use crate::{Context, Target};
use index_vec::{IndexVec, index_vec};
use isel_runtime::{self as machine, NodeFlags, Refusal, Value, ValueType, VirtReg};
use smallvec::SmallVec;

/// The most scalars and vectors in one aggregate value.
const LEAF_LIMIT: u64 = 4096;

type Leaves = SmallVec<[Value; 4]>;
type Result<T> = std::result::Result<T, Refusal>;

#[derive(Clone, Copy, Default)]
struct ValueState {
    /// The block that `first_leaf` is for.
    built_in: Option<BlockId>,
    first_leaf: u32,
    /// Whether reachable code reads it.
    is_read: bool,
    /// Whether another block, or a `phi`, reads it.
    escapes: bool,
    /// Whether a `freeze` may get undefined bits from it.
    feeds_freeze: bool,
    /// Whether it is a uniform `phi` that is `undef` for some lanes.
    is_partly_undefined: bool,
    /// The first of the consecutive registers that hold it between blocks.
    register: Option<VirtReg>,
    /// For an `alloca` of a fixed size in the entry block.
    frame_index: Option<i32>,
}

#[derive(Clone, Default)]
struct BlockState {
    /// Its machine block, if it is reachable.
    machine: machine::BlockId,
    /// The places of its instructions.
    places: std::ops::Range<u32>,
    /// The `phi`s that it feeds, each with the position of its first `PHI` in its block, and with what.
    phi_inputs: SmallVec<[(ValueId, u32, Operand); 1]>,
}

/// What lasts from one block of a function to the next.
pub(crate) struct FunctionState<'a> {
    body: &'a Body,
    flow: &'a Flow,
    intrinsics: &'a Intrinsics,
    uniformity: Option<Uniformity>,
    /// The fast-math flags that the function's attributes stand for.
    assumed: NodeFlags,
    values: IndexVec<ValueId, ValueState>,
    blocks: IndexVec<BlockId, BlockState>,
    /// What is known of each virtual register's value.
    exported: Vec<registers::Known>,
    freezes: Vec<ValueId>,
    leaves: Vec<Value>,
    /// Loads that nothing is ordered after yet.
    pending_loads: Vec<Value>,
    exports: Vec<Value>,
}

impl<'a> FunctionState<'a> {
    pub fn new(
        context: &mut Context<'a>,
        target: &impl Target,
        flow: &'a Flow,
        intrinsics: &'a Intrinsics,
    ) -> std::result::Result<Self, (u32, Refusal)> {
        let body = &context.function.body;
        let mut state = Self {
            body,
            flow,
            intrinsics,
            uniformity: target.lanes().and_then(|_| {
                let (module, function, uses) = (context.module, context.function, context.uses());
                let undefined = PartlyUndefined::Uniform;
                Uniformity::for_target(target, module, intrinsics, function, flow, uses, undefined)
            }),
            assumed: assumed_flags(context),
            values: index_vec![ValueState::default(); body.value_count()],
            blocks: index_vec![BlockState::default(); body.block_count()],
            exported: Vec::new(),
            freezes: Vec::new(),
            leaves: Vec::with_capacity(body.value_count()),
            pending_loads: Vec::new(),
            exports: Vec::new(),
        };
        let (mut place, mut phis) = (ARGUMENTS + 1, Vec::new());
        context.machine.reserve_blocks(flow.order.len());
        for block in body.blocks() {
            let (first, is_reachable) = (place, flow.is_reachable(block));
            if is_reachable {
                let id = context.machine.new_block();
                context.machine.block_mut(id).origin = Some(block.raw());
                state.blocks[block].machine = id;
            }
            for instruction in body.instructions(block) {
                if is_reachable {
                    state.survey(context, block, instruction).map_err(|why| (place, why))?;
                    if matches!(instruction.op, Op::Phi) {
                        phis.push((place, block, instruction));
                    }
                }
                place += 1;
            }
            state.blocks[block].places = first..place;
        }
        for (place, block, phi) in phis {
            state.declare_phi(context, target, block, phi).map_err(|why| (place, why))?;
        }
        let freezes = std::mem::take(&mut state.freezes);
        state.mark_frozen(freezes);
        Ok(state)
    }

    pub fn machine_block(&self, block: BlockId) -> machine::BlockId {
        self.blocks[block].machine
    }

    /// The number of a block's instructions.
    pub fn size(&self, block: BlockId) -> usize {
        self.blocks[block].places.len()
    }

    fn is_divergent(&self, id: ValueId) -> bool {
        self.uniformity.as_ref().is_some_and(|uniformity| uniformity.is_divergent(id))
    }

    /// Notes that another block reads a value, or the word that it extends.
    fn mark_imported(&mut self, context: &Context<'_>, mut id: ValueId) {
        while let Some(word) = self.extended_word(context, id) {
            let Some(inner) = word.value() else { return };
            id = inner;
        }
        self.values[id].escapes = true;
    }

    /// Notes what an instruction needs before any block is built.
    fn survey(
        &mut self,
        context: &mut Context<'_>,
        block: BlockId,
        instruction: &Instruction,
    ) -> Result<()> {
        let (body, types) = (self.body, &context.module.types);
        let operands = body.operands(instruction);
        for operand in operands {
            check_size(context, operand.ty)?;
            let Some(id) = operand.value() else { continue };
            self.values[id].is_read = true;
            if matches!(instruction.op, Op::Phi) {
                self.values[id].escapes = true;
            } else if body[id].block().unwrap_or(body.entry()) != block {
                self.mark_imported(context, id);
            }
        }
        check_size(context, instruction.ty)?;
        match instruction.op {
            Op::Freeze => self.freezes.push(instruction.id),
            Op::Alloca(..)
                if types.address_space(instruction.ty) != Some(types.layout().stack_space) =>
            {
                let space = types.layout().stack_space;
                return Err(Refusal::new(format!("an `alloca` must be in address space {space}")));
            }
            Op::Alloca(ty, align) => {
                let fixed = operands[0].bits().filter(|_| block == body.entry());
                context.machine.frame.is_dynamic |= fixed.is_none();
                if let Some(count) = fixed {
                    let size = types.size(ty).saturating_mul(count);
                    if size > u32::MAX.into() {
                        return Err(Refusal::new(
                            "a stack object is larger than the limit of 4 GiB",
                        ));
                    }
                    let index = context.machine.frame.add(size, align.unwrap_or(types.align(ty)));
                    self.values[instruction.id].frame_index = Some(index);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Fills the context's empty DAG with a block. An error has the place of its instruction.
    pub fn build_block(
        &mut self,
        context: &mut Context<'_>,
        target: &mut impl Target,
        block: BlockId,
    ) -> std::result::Result<(), (u32, Refusal)> {
        self.leaves.clear();
        context.chain = context.dag.entry();
        let mut builder = Builder {
            cx: context,
            target,
            state: self,
            block,
            place: ARGUMENTS,
            feeds_freeze: false,
        };
        builder.build().map_err(|why| (builder.place, why))?;
        context.dag.set_root(context.chain);
        Ok(())
    }
}

/// The place of a function's arguments. Its instructions have the following ones, in order.
pub(crate) const ARGUMENTS: u32 = 0;

/// Where a place in a function is in the source.
pub(crate) fn location_of(global: &Global, place: u32) -> Location {
    let instruction =
        || global.as_function()?.body.all_instructions().nth(place.checked_sub(1)? as usize);
    instruction().map(|it| it.location).filter(|it| it.line != 0).unwrap_or(global.location)
}

fn assumed_flags(context: &Context<'_>) -> NodeFlags {
    let attributes = [
        ("unsafe-fp-math", NodeFlags::FAST - NodeFlags::NO_NANS - NodeFlags::NO_INFS),
        ("no-nans-fp-math", NodeFlags::NO_NANS),
        ("no-infs-fp-math", NodeFlags::NO_INFS),
        ("no-signed-zeros-fp-math", NodeFlags::NO_SIGNED_ZEROS),
        ("approx-func-fp-math", NodeFlags::APPROXIMATE),
    ];
    let holds = |name| context.function.signature.attributes.text(name) == Some("true");
    attributes.into_iter().filter(|&(name, _)| holds(name)).map(|(_, flags)| flags).collect()
}

#[inline(always)]
fn check_size(context: &Context<'_>, ty: TypeId) -> Result<()> {
    if context.module.types.leaf_count(ty) > LEAF_LIMIT {
        return Err(Refusal::new(format!("an aggregate value has more than {LEAF_LIMIT} members")));
    }
    Ok(())
}

fn leaf_types(context: &Context<'_>, ty: TypeId) -> SmallVec<[ValueType; 4]> {
    let mut types = SmallVec::new();
    context.module.types.for_each_leaf(ty, 0, &mut |leaf, _| types.push(leaf));
    types
}

struct Builder<'b, 'c, 's, T> {
    cx: &'b mut Context<'c>,
    target: &'b mut T,
    state: &'b mut FunctionState<'s>,
    block: BlockId,
    place: u32,
    /// Whether the current instruction's undefined operands must be zeros.
    feeds_freeze: bool,
}

impl<T: Target> Builder<'_, '_, '_, T> {
    fn build(&mut self) -> Result<()> {
        let body = self.state.body;
        if self.block == body.entry() {
            self.arguments()?;
        }
        let branching_call = self.branching_call();
        for (place, instruction) in
            self.state.blocks[self.block].places.clone().zip(body.instructions(self.block))
        {
            self.move_to(place);
            self.feeds_freeze = self.state.values[instruction.id].feeds_freeze;
            if instruction.op.is_terminator() {
                self.terminator(branching_call)?;
            } else if !matches!(instruction.op, Op::Phi)
                && !branching_call.is_some_and(|call| call.includes(body, instruction))
            {
                self.instruction(instruction)?;
            }
        }
        Ok(())
    }

    fn move_to(&mut self, place: u32) {
        self.place = place;
        self.cx.dag.set_place(place);
    }

    fn arguments(&mut self) -> Result<()> {
        self.move_to(ARGUMENTS);
        let function = self.cx.function;
        function.parameters.iter().try_for_each(|&ty| check_size(self.cx, ty))?;
        let values = self.target.lower_arguments(self.cx)?;
        let mut rest = &values[..];
        for (index, &ty) in function.parameters.iter().enumerate() {
            let (leaves, others) = rest.split_at(self.cx.module.types.leaf_count(ty) as usize);
            self.define(function.body.argument(index), leaves)?;
            rest = others;
        }
        Ok(())
    }

    fn instruction(&mut self, instruction: &Instruction) -> Result<()> {
        let operands = self.state.body.operands(instruction);
        let mut leaves = match instruction.op {
            Op::Call(_) if self.cx.native.is_some() && self.starts_variadic(instruction) => {
                self.start_variadic(instruction)?
            }
            Op::Call(site) => self.call(instruction, self.state.body.call_site(site))?,
            Op::VaArg => {
                let ty = self.cx.module.types.name(instruction.ty);
                return Err(Refusal::new(format!("`va_arg` of `{ty}` is not supported")));
            }
            Op::Load(_)
            | Op::Store(_)
            | Op::ReadModifyWrite(..)
            | Op::CompareExchange(_)
            | Op::Fence(_) => self.access(instruction)?,
            Op::Alloca(..) if self.state.values[instruction.id].frame_index.is_some() => {
                return Ok(());
            }
            Op::Alloca(element, align) => self.allocate(instruction, element, align)?,
            op => self.compute(op, instruction.ty, self.flags(instruction), operands)?,
        };
        if let (Op::Call(_) | Op::Load(_), [value]) = (instruction.op, &mut leaves[..]) {
            *value = self.within_range(instruction, *value);
        }
        self.define(instruction.id, &leaves)
    }

    /// The result of a call or a load, with what its `range` says of its high bits.
    fn within_range(&mut self, instruction: &Instruction, value: Value) -> Value {
        let ty = self.cx.dag.ty(value);
        if !matches!(ty, ValueType::I32 | ValueType::I64) {
            return value;
        }
        let attached = || match self.cx.module.attached(instruction.attachments, "range")? {
            [low, end] => low.as_int().zip(end.as_int()),
            _ => None,
        };
        let range = match instruction.op {
            Op::Call(site) => {
                self.state.body.call_site(site).signature.result.range().or_else(attached)
            }
            _ => attached(),
        };
        match range {
            Some((low, end)) if low < end && end <= ty.mask() >> 1 => {
                registers::at_most(self.cx.dag, value, ((end - 1) | 1).ilog2() + 1)
            }
            _ => value,
        }
    }

    /// An instruction's flags, with those that the function's attributes give all that work on floats.
    fn flags(&self, instruction: &Instruction) -> NodeFlags {
        let is_float = |ty| self.cx.module.types.value_type(ty).is_some_and(ValueType::is_float);
        let (mut own, assumed): (NodeFlags, _) = (instruction.flags.into(), self.state.assumed);
        if !instruction.attachments.is_empty() && self.may_be_imprecise(instruction) {
            own |= NodeFlags::LOW_PRECISION;
        }
        let gets_more = !assumed.is_empty()
            && (is_float(instruction.ty) || matches!(instruction.op, Op::FCmp(_)));
        if gets_more { own | assumed } else { own }
    }

    fn may_be_imprecise(&self, instruction: &Instruction) -> bool {
        match self.cx.module.attached(instruction.attachments, "fpmath") {
            Some(&[Metadata::Value(ulps)]) if ulps.ty == TypeId::FLOAT => {
                ulps.bits().is_some_and(|bits| f32::from_bits(bits as u32) >= 2.5)
            }
            _ => false,
        }
    }

    fn define(&mut self, id: ValueId, leaves: &[Value]) -> Result<()> {
        self.remember(id, leaves);
        if self.state.values[id].escapes { self.export(id, leaves) } else { Ok(()) }
    }

    fn remember(&mut self, id: ValueId, leaves: &[Value]) {
        let state = &mut self.state.values[id];
        (state.built_in, state.first_leaf) = (Some(self.block), self.state.leaves.len() as u32);
        // A call to memcpy costs more than the one word that this nearly always is.
        leaves.iter().for_each(|&leaf| self.state.leaves.push(leaf));
    }

    /// The scalars and vectors of an operand.
    fn leaves(&mut self, operand: Operand) -> Result<Leaves> {
        let Source::Value(id) = operand.source else { return self.constant(operand) };
        let state = self.state.values[id];
        if state.built_in != Some(self.block) {
            let leaves = self.import(id, operand.ty)?;
            self.remember(id, &leaves);
            return Ok(leaves);
        }
        let count = self.cx.module.types.leaf_count(operand.ty) as usize;
        Ok(Leaves::from_slice(&self.state.leaves[state.first_leaf as usize..][..count]))
    }

    /// An operand that is one scalar or vector.
    #[inline]
    fn value(&mut self, operand: Operand) -> Result<Value> {
        let ty = self.value_type(operand.ty)?;
        match operand.source {
            Source::Value(id) if self.state.values[id].built_in == Some(self.block) => {
                Ok(self.state.leaves[self.state.values[id].first_leaf as usize])
            }
            Source::Bits(bits) => Ok(self.cx.dag.constant(ty, bits.0)),
            _ => Ok(self.leaves(operand)?[0]),
        }
    }

    #[inline]
    fn value_type(&self, ty: TypeId) -> Result<ValueType> {
        let types = &self.cx.module.types;
        let unfit = || Refusal::new(format!("`{}` is not a scalar or a vector", types.name(ty)));
        types.value_type(ty).ok_or_else(unfit)
    }

    /// Orders what comes next after every load so far, and gives that chain.
    fn after_loads(&mut self) -> Value {
        if !self.state.pending_loads.is_empty() {
            self.cx.chain = self.cx.dag.token_factor(&self.state.pending_loads);
            self.state.pending_loads.clear();
        }
        self.cx.chain
    }
}
