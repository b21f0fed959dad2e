//! Values that pass between blocks, in virtual registers.

use super::{Builder, FunctionState, Leaves, Result, leaf_types};
use crate::ir::{self, LocalId, Op, Source, TypeId};
use crate::{Build, Context, Target, known_bits};
use isel_runtime::{
    Dag, InstId, MachineInst, Opcode, Operand, Refusal, Register, Value, ValueType, VirtReg,
};
use smallvec::smallvec;

/// An integer, with the promise that it has no more than `width` bits.
pub(super) fn at_most(dag: &mut Dag, value: Value, width: u32) -> Value {
    let narrow = dag.value_type(ValueType::int(width));
    dag.binary(Opcode::ASSERT_ZEXT, value, narrow)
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
    pub(super) fn extended_word(
        &self,
        context: &Context<'_>,
        local: LocalId,
    ) -> Option<ir::Operand> {
        let value =
            ir::Operand { ty: self.body.locals[local.index()].ty, source: Source::Local(local) };
        let extension =
            self.body.definition(value).filter(|x| x.op == Op::Node(Opcode::ZERO_EXTEND))?;
        let word = self.body.operands(extension)[0];
        (context.module.types.value_type(word.ty) == Some(ValueType::I32)).then_some(word)
    }

    /// Notes how many bits each integer that leaves a legal block can have.
    pub fn note_exports(&mut self, dag: &Dag) {
        for copy in dag.live_nodes().filter(|&node| dag.opcode(node) == Opcode::COPY_TO_REG) {
            let value = dag.operand(copy, 0);
            let ty = dag.ty(value);
            if let Some(Register::Virtual(register)) = dag.as_register(copy)
                && matches!(ty, ValueType::I32 | ValueType::I64)
            {
                let width = (known_bits(dag, value).max_unsigned(ty) | 1).ilog2() + 1;
                if width < ty.bits() {
                    self.widths.resize(self.widths.len().max(register.index() + 1), 0);
                    self.widths[register.index()] = width as u8;
                }
            }
        }
    }

    /// Makes the `PHI`s of a `phi`, with no inputs yet. Each predecessor adds its own.
    pub(super) fn declare_phi(
        &mut self,
        context: &mut Context<'_>,
        target: &impl Target,
        number: u32,
        result: LocalId,
    ) -> Result<()> {
        let phi = &self.body.instructions[number as usize];
        if self.body.locals[result.index()].uses == 0 {
            return Ok(());
        }
        let (first, count) = new_registers(context, target, phi.ty, self.is_divergent(result))?;
        let Some(first) = first else { return Ok(()) };
        self.locals[result.index()].register = Some(first);
        let phis = &mut context.machine.blocks[self.block_id(phi.block).0 as usize].phis;
        self.first_phis[number as usize] = phis.len() as u32;
        // Most blocks have one, and a list would start with room for four.
        phis.reserve_exact(phis.is_empty().into());
        phis.extend(
            (0..count)
                .map(|part| MachineInst::new(InstId::PHI, &[Operand::def(first.offset(part))])),
        );
        for pair in self.body.operands(phi).chunks(2) {
            let inputs =
                &mut self.phi_inputs[self.body.block_of(pair[1]).unwrap_or_default() as usize];
            // Two edges from one block are one edge in machine code.
            if inputs.last().is_none_or(|&(other, _)| other != number) {
                inputs.push((number, pair[0]));
            }
        }
        Ok(())
    }
}

impl<T: Target> Builder<'_, '_, '_, T> {
    /// The registers of a local, made when they are first wanted.
    fn registers_of(&mut self, local: LocalId) -> Result<Option<VirtReg>> {
        if self.state.locals[local.index()].register.is_none() {
            let ty = self.state.body.locals[local.index()].ty;
            let (first, _) =
                new_registers(self.cx, self.target, ty, self.state.is_divergent(local))?;
            self.state.locals[local.index()].register = first;
        }
        Ok(self.state.locals[local.index()].register)
    }

    pub(super) fn export(&mut self, local: LocalId, leaves: &[Value]) -> Result<()> {
        if let Some(first) = self.registers_of(local)? {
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

    /// Reads a local that this block does not compute.
    pub(super) fn import(&mut self, local: LocalId, ty: TypeId) -> Result<Leaves> {
        let state = self.state.locals[local.index()];
        if let Some(index) = state.frame_index {
            let ty = self.value_type(ty)?;
            return Ok(smallvec![self.cx.dag.leaf(Opcode::FRAME_INDEX, ty, index as u64)]);
        }
        if let Some(word) = self.state.extended_word(self.cx, local) {
            let (word, ty) = (self.value(word)?, self.value_type(ty)?);
            return Ok(smallvec![self.cx.dag.node(Opcode::ZERO_EXTEND, ty, &[word])]);
        }
        let (divergent, types) = (self.state.is_divergent(local), leaf_types(self.cx, ty));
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
                match self.state.widths.get(register.index()) {
                    Some(&width @ 1..) => at_most(dag, value, width.into()),
                    _ => value,
                }
            };
            let parts: Leaves = (0..count).map(|n| register.offset(n)).map(read_part).collect();
            register = register.offset(count);
            dag.join(&parts, leaf)
        };
        Ok(types.into_iter().map(read).collect())
    }

    /// Gives the `PHI`s of this block's successors their inputs from it.
    pub(super) fn feed_phis(&mut self) -> Result<()> {
        let from = Operand::Block(self.state.block_id(self.block));
        for (number, value) in std::mem::take(&mut self.state.phi_inputs[self.block as usize]) {
            let first = match value
                .local()
                .filter(|local| self.state.locals[local.index()].frame_index.is_none())
            {
                Some(local) => self.registers_of(local)?,
                None => {
                    let (first, _) = new_registers(self.cx, self.target, value.ty, false)?;
                    let leaves = self.leaves(value)?;
                    first.inspect(|&first| self.copy_to(first, &leaves))
                }
            };
            let Some(first) = first else { continue };
            let types = leaf_types(self.cx, value.ty);
            let count =
                types.iter().map(|&leaf| self.target.actions().register_parts(leaf).1).sum();
            let block = self.state.block_id(self.state.body.instructions[number as usize].block);
            let phis = &mut self.cx.machine.blocks[block.0 as usize].phis;
            for (part, phi) in
                (0..count).zip(&mut phis[self.state.first_phis[number as usize] as usize..])
            {
                phi.operands.extend([Operand::input(first.offset(part)), from]);
            }
        }
        Ok(())
    }
}
