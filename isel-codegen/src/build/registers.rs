//! Values that pass between blocks, in virtual registers.

use super::{Builder, FunctionState, Leaves, Result, leaf_types};
use crate::ir::{self, BlockId, Instruction, Op, TypeId, ValueId};

use crate::{Build, Context, Target, known_bits};
use isel_runtime::{Dag, InstId, Opcode, Operand, Refusal, Register, Value, ValueType, VirtReg};
use smallvec::smallvec;

/// What the block that fills a register knows of its value.
#[derive(Clone, Copy)]
pub(super) enum Known {
    Nothing,
    /// The most bits that it has.
    Width(u8),
    Constant(u64),
}

/// An integer, with the promise that it has no more than `width` bits.
pub(super) fn at_most(dag: &mut Dag, value: Value, width: u32) -> Value {
    let narrow = dag.value_type(ValueType::int(width));
    dag.binary(Opcode::ASSERT_ZEXT, value, narrow)
}

/// Applies a node of one operand to each `i32` of a value.
pub(super) fn by_words(dag: &mut Dag, opcode: Opcode, value: Value) -> Value {
    let ty = dag.ty(value);
    let mut words = dag.split(value, ValueType::I32, ty.bits().div_ceil(ValueType::I32.bits()));
    words.iter_mut().for_each(|word| *word = dag.node(opcode, ValueType::I32, &[*word]));
    dag.join(&words, ty)
}

/// Makes consecutive registers for a value. Gives the first, and their number.
fn new_registers(
    context: &mut Context<'_>,
    target: &impl Target,
    ty: TypeId,
    divergent: bool,
) -> Result<(Option<VirtReg>, u32)> {
    let (mut first, mut total) = (None, 0);
    for leaf in leaf_types(context, ty) {
        let (part, count) = target.actions().register_parts(leaf);
        let class = target.class_for(&target.tables().description, part, divergent);
        let class = class.ok_or_else(|| Refusal::new(format!("no register class holds {part}")))?;
        for _ in 0..count {
            first = first.or(Some(context.machine.new_register(class)));
        }
        total += count;
    }
    Ok((first, total))
}

impl FunctionState<'_> {
    /// The operand of a `zext` from a word. Each block extends it anew, which costs nothing and lets
    /// addressing modes take the word alone.
    pub(super) fn extended_word(&self, context: &Context<'_>, id: ValueId) -> Option<ir::Operand> {
        let extension = Some(&self.body[id]).filter(|it| matches!(it.op, Op::ZExt))?;
        let word = self.body.operands(extension)[0];
        (context.module.types.value_type(word.ty) == Some(ValueType::I32)).then_some(word)
    }

    /// Notes which values that leave a legal block are constants, and how many bits each integer can have.
    pub fn note_exports(&mut self, dag: &Dag, word: ValueType) {
        if self.flow.order.len() == 1 {
            return;
        }
        for copy in dag.live_nodes().filter(|&node| dag.opcode(node) == Opcode::COPY_TO_REG) {
            let value = dag.operand(copy, 0);
            let ty = dag.ty(value);
            let Some(Register::Virtual(register)) = dag.as_register(copy) else { continue };
            let known = match dag.as_bits(value) {
                Some(bits) if !ty.is_vector() && ty.bits() <= 64 => Known::Constant(bits),
                _ if ty == word || ty == ValueType::I64 => {
                    let width = (known_bits(dag, value).max_unsigned(ty) | 1).ilog2() + 1;
                    if width == ty.bits() {
                        continue;
                    }
                    Known::Width(width as u8)
                }
                _ => continue,
            };
            self.exported.resize(self.exported.len().max(register.index() + 1), Known::Nothing);
            self.exported[register.index()] = known;
        }
    }

    /// Makes the `PHI`s of a `phi`, with no inputs yet. Each predecessor adds its own.
    pub(super) fn declare_phi(
        &mut self,
        context: &mut Context<'_>,
        target: &impl Target,
        block: BlockId,
        phi: &Instruction,
    ) -> Result<()> {
        if !self.values[phi.id].is_read {
            return Ok(());
        }
        let (first, count) = new_registers(context, target, phi.ty, self.is_divergent(phi.id))?;
        let Some(first) = first else { return Ok(()) };
        self.values[phi.id].register = Some(first);
        let (machine, block) = (&mut *context.machine, self.machine_block(block));
        let position = machine.block(block).phis.len() as u32;
        // Most blocks have one, and a list would start with room for four.
        machine.block_mut(block).phis.reserve_exact((position == 0).into());
        for part in 0..count {
            let instruction =
                machine.new_instruction(InstId::PHI, &[Operand::def(first.offset(part))]);
            machine.block_mut(block).phis.push(instruction);
        }
        let only_value = self.partly_undefined(phi);
        self.values[phi.id].is_partly_undefined = only_value.is_some();
        if let Some(id) = only_value.and_then(ir::Operand::value) {
            self.mark_imported(context, id);
        }
        for (value, from) in self.body.incoming(phi) {
            let fills = |&only: &ir::Operand| value.is_undefined() && self.is_available(only, from);
            let value = only_value.filter(fills).unwrap_or(value);
            let inputs = &mut self.blocks[from].phi_inputs;
            // Two edges from one block are one edge in machine code.
            if inputs.last().is_none_or(|&(other, ..)| other != phi.id) {
                inputs.push((phi.id, position, value));
            }
        }
        Ok(())
    }
}

impl<T: Target> Builder<'_, '_, '_, T> {
    /// The registers of a value, made when they are first wanted.
    fn registers_of(&mut self, id: ValueId) -> Result<Option<VirtReg>> {
        if self.state.values[id].register.is_none() {
            let ty = self.state.body[id].ty;
            let (first, _) = new_registers(self.cx, self.target, ty, self.state.is_divergent(id))?;
            self.state.values[id].register = first;
        }
        Ok(self.state.values[id].register)
    }

    pub(super) fn export(&mut self, id: ValueId, leaves: &[Value]) -> Result<()> {
        if let Some(first) = self.registers_of(id)? {
            self.copy_to(first, leaves);
        }
        Ok(())
    }

    fn copy_to(&mut self, mut register: VirtReg, leaves: &[Value]) {
        let dag = &mut *self.cx.dag;
        for &leaf in leaves {
            let (ty, count) = self.target.actions().register_parts(dag.ty(leaf));
            for part in dag.split(leaf, ty, count) {
                self.state.exports.push(dag.copy_to_reg(dag.entry(), register, part));
                register = register.offset(1);
            }
        }
    }

    /// Reads a value that this block does not compute.
    pub(super) fn import(&mut self, id: ValueId, ty: TypeId) -> Result<Leaves> {
        let state = self.state.values[id];
        if let Some(index) = state.frame_index {
            let ty = self.value_type(ty)?;
            return Ok(smallvec![self.cx.dag.leaf(Opcode::FRAME_INDEX, ty, index as u64)]);
        }
        if let Some(word) = self.state.extended_word(self.cx, id) {
            let (word, ty) = (self.value(word)?, self.value_type(ty)?);
            return Ok(smallvec![self.cx.dag.node(Opcode::ZERO_EXTEND, ty, &[word])]);
        }
        let (divergent, types) = (self.state.is_divergent(id), leaf_types(self.cx, ty));
        let Some(mut register) = state.register else {
            let early =
                || Refusal::new("the result of a branching intrinsic is used before its branch");
            return types.is_empty().then(Leaves::new).ok_or_else(early);
        };
        let dag = &mut *self.cx.dag;
        let read = |leaf| {
            let (part, count) = self.target.actions().register_parts(leaf);
            let read_part = |register: VirtReg| {
                let value = dag.copy_from_reg(part, register, divergent);
                match self.state.exported.get(register.index()) {
                    Some(&Known::Width(width)) => at_most(dag, value, width.into()),
                    Some(&Known::Constant(bits)) => dag.constant(part, bits),
                    _ => value,
                }
            };
            let parts: Leaves = (0..count).map(|n| register.offset(n)).map(read_part).collect();
            register = register.offset(count);
            dag.join(&parts, leaf)
        };
        Ok(types.into_iter().map(read).collect())
    }

    /// The node that gives all lanes a `phi`'s input, if it needs one. Even a uniform value may be
    /// written only in the lanes that compute it, and the `phi` must be uniform in the others too.
    fn broadcast_for(&self, phi: ValueId, input: ir::Operand) -> Option<Opcode> {
        let (state, phi) = (&self.state, &self.state.body[phi]);
        let is_partial =
            state.values[phi.id].is_partly_undefined && !state.is_available(input, phi.block()?);
        Some(self.target.lanes().filter(|_| is_partial)?.first_lane())
    }

    /// Gives the `PHI`s of this block's successors their inputs from it.
    pub(super) fn feed_phis(&mut self) -> Result<()> {
        let from = Operand::Block(self.state.machine_block(self.block));
        for (phi, position, value) in std::mem::take(&mut self.state.blocks[self.block].phi_inputs)
        {
            self.feeds_freeze = self.state.values[phi].feeds_freeze;
            let first_lane = self.broadcast_for(phi, value);
            let is_in_register =
                |&id: &ValueId| self.state.values[id].frame_index.is_none() && first_lane.is_none();
            let first = match value.value().filter(is_in_register) {
                Some(id) => self.registers_of(id)?,
                None => {
                    // A constant is made where the `PHI` wants it, unless it is a mask of lanes.
                    let divergent = self.state.is_divergent(phi)
                        && value.value().is_none()
                        && leaf_types(self.cx, value.ty).iter().all(|it| it.element_bits() > 1);
                    let (first, _) = new_registers(self.cx, self.target, value.ty, divergent)?;
                    let mut leaves = self.leaves(value)?;
                    if let Some(opcode) = first_lane {
                        leaves
                            .iter_mut()
                            .for_each(|leaf| *leaf = by_words(self.cx.dag, opcode, *leaf));
                    }
                    first.inspect(|&first| self.copy_to(first, &leaves))
                }
            };
            let Some(first) = first else { continue };
            let types = leaf_types(self.cx, value.ty);
            let count =
                types.iter().map(|&leaf| self.target.actions().register_parts(leaf).1).sum();
            let block = self
                .state
                .machine_block(self.state.body[phi].block().expect("a `phi` is in a block"));
            for (part, position) in (0..count).zip(position as usize..) {
                let mut phi = self.cx.machine.block(block).phis[position];
                phi.add_operands(self.cx.machine, &[Operand::input(first.offset(part)), from]);
                self.cx.machine.block_mut(block).phis[position] = phi;
            }
        }
        Ok(())
    }
}
