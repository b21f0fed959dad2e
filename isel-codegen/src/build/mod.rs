//! Builds the DAG of each block from its IR.
//!
//! An IR value is a run of leaves: one for each scalar or vector in it. A value that another block
//! reads is copied into virtual registers of legal types.

mod arithmetic;
mod bulk_memory;
mod constants;
mod control;
mod intrinsic_names;
mod intrinsics;
mod memory;
mod registers;

pub(crate) use intrinsic_names::Intrinsics;

use crate::analysis::{Flow, Lanes, Uniformity, used_lanes};
use crate::ir::{Body, Definition, Instruction, LocalId, Op, Operand, Source, TypeId};
use crate::{Context, Target};
use isel_runtime::{
    BlockId, MemFlags, NodeFlags, NodeProperties, Refusal, Value, ValueType, VirtReg,
};
use smallvec::SmallVec;

/// The most scalars and vectors in one aggregate value.
const LEAF_LIMIT: u64 = 4096;

type Leaves = SmallVec<[Value; 4]>;
type Result<T> = std::result::Result<T, Refusal>;

#[derive(Clone, Copy, Default)]
struct LocalState {
    /// The block that `first_leaf` is for, plus one.
    built_in: u32,
    first_leaf: u32,
    /// Whether another block, or a `phi`, reads it.
    escapes: bool,
    /// The first of the consecutive registers that hold it between blocks.
    register: Option<VirtReg>,
    /// For an `alloca` of a fixed size in the entry block.
    frame_index: Option<i32>,
}

/// What lasts from one block of a function to the next.
pub(crate) struct FunctionState<'a> {
    body: &'a Body<'a>,
    flow: &'a Flow,
    intrinsics: &'a Intrinsics,
    uniformity: Option<Uniformity>,
    /// The fast-math flags that the function's attributes stand for.
    assumed: NodeFlags,
    locals: Vec<LocalState>,
    used_lanes: Vec<u32>,
    /// The machine block of each reachable block.
    block_ids: Vec<BlockId>,
    /// For each block: the `phi`s that it feeds, by instruction number, and with what.
    phi_inputs: Vec<Vec<(u32, Operand)>>,
    /// For each block: the number of the `PHI` that each `phi` starts at, by instruction number.
    first_phis: Vec<u32>,
    /// For each virtual register: the most bits that its value has, or 0 if that is unknown.
    widths: Vec<u8>,
    leaves: Vec<Value>,
    /// Loads that nothing is ordered after yet.
    pending_loads: Vec<Value>,
    exports: Vec<Value>,
}

impl<'a> FunctionState<'a> {
    pub fn new(
        context: &mut Context<'_>,
        target: &impl Target,
        body: &'a Body<'a>,
        flow: &'a Flow,
        intrinsics: &'a Intrinsics,
    ) -> std::result::Result<Self, (u32, Refusal)> {
        let mut reachable = 0;
        let number = |block| {
            reachable += u32::from(flow.is_reachable(block));
            BlockId(reachable - 1)
        };
        let mut state = Self {
            body,
            flow,
            intrinsics,
            uniformity: None,
            assumed: assumed_flags(context),
            used_lanes: used_lanes(context.module, body),
            locals: vec![LocalState::default(); body.locals.len()],
            block_ids: (0..body.blocks.len() as u32).map(number).collect(),
            phi_inputs: vec![Vec::new(); body.blocks.len()],
            first_phis: vec![0; body.instructions.len()],
            widths: Vec::new(),
            leaves: Vec::new(),
            pending_loads: Vec::new(),
            exports: Vec::new(),
        };
        context.machine.blocks.resize(flow.order.len(), Default::default());
        if target.has_lanes() {
            state.uniformity = Some(state.find_uniformity(context, target));
        }
        for (number, instruction) in body.instructions.iter().enumerate() {
            if flow.is_reachable(instruction.block) {
                state.survey(context, target, number as u32).map_err(|why| (number as u32, why))?;
            }
        }
        Ok(state)
    }

    pub fn block_id(&self, block: u32) -> BlockId {
        self.block_ids[block as usize]
    }

    fn find_uniformity(&self, context: &Context<'_>, target: &impl Target) -> Uniformity {
        let body = self.body;
        let intrinsic = |call: &Instruction| self.intrinsics.target_opcode(body, call);
        let lanes = |instruction: &Instruction| match instruction.op {
            Op::ReadModifyWrite(..) | Op::CompareExchange(_) => Lanes::Divergent,
            Op::Load(_) => {
                let space = context.module.types.address_space(body.operands(instruction)[0].ty);
                let flags = target.memory_flags(context.module, instruction, space.unwrap_or(0));
                if flags.contains(MemFlags::DIVERGENT) {
                    Lanes::Divergent
                } else {
                    Lanes::LikeOperands
                }
            }
            Op::Call(_) => {
                match intrinsic(instruction).map(|opcode| context.dag.properties(opcode)) {
                    Some(known) if known.contains(NodeProperties::UNIFORM) => Lanes::Uniform,
                    Some(known) if known.contains(NodeProperties::DIVERGENT) => Lanes::Divergent,
                    _ if self.intrinsics.called(body, instruction).is_some() => Lanes::LikeOperands,
                    _ => Lanes::Divergent,
                }
            }
            _ => Lanes::LikeOperands,
        };
        let masks = body.instructions.iter().filter_map(|call| {
            body.operands(call).get(1 + target.mask_operand(intrinsic(call)?)?)?.local()
        });
        let arguments = (0..context.function.parameters.len())
            .filter(|&index| target.is_divergent_argument(context.function, index))
            .map(|index| LocalId(index as u32));
        Uniformity::new(body, self.flow, arguments, lanes, masks.collect())
    }

    fn is_divergent(&self, local: LocalId) -> bool {
        self.uniformity.as_ref().is_some_and(|uniformity| uniformity.is_divergent(local))
    }

    /// Notes that another block reads a local, or the word that it extends.
    fn mark_imported(&mut self, context: &Context<'_>, mut local: LocalId) {
        while let Some(word) = self.extended_word(context, local) {
            let Some(inner) = word.local() else { return };
            local = inner;
        }
        self.locals[local.index()].escapes = true;
    }

    /// Notes what an instruction needs before any block is built.
    fn survey(
        &mut self,
        context: &mut Context<'_>,
        target: &impl Target,
        number: u32,
    ) -> Result<()> {
        let (body, types) = (self.body, &context.module.types);
        let instruction = &body.instructions[number as usize];
        let operands = body.operands(instruction);
        for operand in operands {
            check_size(context, operand.ty)?;
            let Some(local) = operand.local() else { continue };
            let is_abroad = |local: LocalId| match body.locals[local.index()].definition {
                Definition::Instruction(number) => {
                    body.instructions[number as usize].block != instruction.block
                }
                _ => instruction.block != 0,
            };
            if matches!(instruction.op, Op::Phi) {
                self.locals[local.index()].escapes = true;
            } else if is_abroad(local) {
                self.mark_imported(context, local);
            }
        }
        check_size(context, instruction.ty)?;
        match (instruction.op, instruction.result) {
            (Op::Phi, Some(result)) => self.declare_phi(context, target, number, result)?,
            (Op::Alloca(ty, align), Some(result)) => {
                let fixed = operands[0].bits().filter(|_| instruction.block == 0);
                context.frame.is_dynamic |= fixed.is_none();
                if let Some(count) = fixed {
                    let size = types.size(ty).saturating_mul(count);
                    if size > u32::MAX.into() {
                        return Err(Refusal::new(
                            "a stack object is larger than the limit of 4 GiB",
                        ));
                    }
                    let index = context.frame.add(size, align.unwrap_or(types.align(ty)));
                    self.locals[result.index()].frame_index = Some(index);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Fills the context's empty DAG with a block. An error has the number of its instruction.
    pub fn build_block(
        &mut self,
        context: &mut Context<'_>,
        target: &mut impl Target,
        block: u32,
    ) -> std::result::Result<(), (u32, Refusal)> {
        self.leaves.clear();
        context.chain = context.dag.entry();
        let mut builder = Builder { cx: context, target, state: self, block, place: ARGUMENTS };
        builder.build().map_err(|why| (builder.place, why))?;
        context.dag.set_root(context.chain);
        Ok(())
    }
}

/// The place of a function's arguments. Instruction `n` has place `n + 1`.
pub(crate) const ARGUMENTS: u32 = 0;

fn assumed_flags(context: &Context<'_>) -> NodeFlags {
    let attributes = [
        ("unsafe-fp-math", NodeFlags::FAST - NodeFlags::NO_NANS - NodeFlags::NO_INFS),
        ("no-nans-fp-math", NodeFlags::NO_NANS),
        ("no-infs-fp-math", NodeFlags::NO_INFS),
        ("no-signed-zeros-fp-math", NodeFlags::NO_SIGNED_ZEROS),
        ("approx-func-fp-math", NodeFlags::APPROXIMATE),
    ];
    let holds =
        |name| context.function.signature.attributes.get(context.module, name) == Some("true");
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
    block: u32,
    place: u32,
}

impl<T: Target> Builder<'_, '_, '_, T> {
    fn build(&mut self) -> Result<()> {
        let body = self.state.body;
        if self.block == 0 {
            self.arguments()?;
        }
        let range = body.blocks[self.block as usize].instructions.clone();
        let branching_call = self.branching_call();
        for number in range.start..range.end - 1 {
            let instruction = &body.instructions[number];
            if !matches!(instruction.op, Op::Phi)
                && !branching_call.is_some_and(|call| call.includes(body, instruction))
            {
                self.move_to(number as u32 + 1);
                self.instruction(instruction)?;
            }
        }
        self.move_to(range.end as u32);
        self.terminator(branching_call)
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
            self.define(LocalId(index as u32), leaves)?;
            rest = others;
        }
        Ok(())
    }

    fn instruction(&mut self, instruction: &Instruction) -> Result<()> {
        let operands = self.state.body.operands(instruction);
        let mut leaves = match instruction.op {
            Op::Call(number) => self.call(instruction, &self.state.body.calls[number as usize])?,
            Op::Load(_)
            | Op::Store(_)
            | Op::ReadModifyWrite(..)
            | Op::CompareExchange(_)
            | Op::Fence(_) => self.access(instruction)?,
            Op::Alloca(element, align) => {
                let is_fixed =
                    |local: LocalId| self.state.locals[local.index()].frame_index.is_some();
                if instruction.result.is_none_or(is_fixed) {
                    return Ok(());
                }
                self.allocate(instruction, element, align)?
            }
            op => self.compute(op, instruction.ty, self.flags(instruction), operands)?,
        };
        if let (Op::Call(_) | Op::Load(_), [value]) = (instruction.op, &mut leaves[..]) {
            *value = self.within_range(instruction, *value);
        }
        instruction.result.map_or(Ok(()), |result| self.define(result, &leaves))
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
            Op::Call(number) => {
                self.state.body.calls[number as usize].result.range.or_else(attached)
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
        let compares = || {
            matches!(instruction.op, Op::Compare(_))
                && is_float(self.state.body.operands(instruction)[0].ty)
        };
        match self.state.assumed {
            assumed if !assumed.is_empty() && (is_float(instruction.ty) || compares()) => {
                instruction.flags | assumed
            }
            _ => instruction.flags,
        }
    }

    fn define(&mut self, local: LocalId, leaves: &[Value]) -> Result<()> {
        self.remember(local, leaves);
        if self.state.locals[local.index()].escapes { self.export(local, leaves) } else { Ok(()) }
    }

    fn remember(&mut self, local: LocalId, leaves: &[Value]) {
        let state = &mut self.state.locals[local.index()];
        (state.built_in, state.first_leaf) = (self.block + 1, self.state.leaves.len() as u32);
        // A call to memcpy costs more than the one word that this nearly always is.
        leaves.iter().for_each(|&leaf| self.state.leaves.push(leaf));
    }

    /// The scalars and vectors of an operand.
    fn leaves(&mut self, operand: Operand) -> Result<Leaves> {
        let Source::Local(local) = operand.source else { return self.constant(operand) };
        let state = self.state.locals[local.index()];
        if state.built_in != self.block + 1 {
            let leaves = self.import(local, operand.ty)?;
            self.remember(local, &leaves);
            return Ok(leaves);
        }
        let count = self.cx.module.types.leaf_count(operand.ty) as usize;
        Ok(Leaves::from_slice(&self.state.leaves[state.first_leaf as usize..][..count]))
    }

    /// An operand that is one scalar or vector.
    #[inline]
    fn value(&mut self, operand: Operand) -> Result<Value> {
        self.value_type(operand.ty)?;
        if let Source::Local(local) = operand.source
            && let state = &self.state.locals[local.index()]
            && state.built_in == self.block + 1
        {
            return Ok(self.state.leaves[state.first_leaf as usize]);
        }
        Ok(self.leaves(operand)?[0])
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
