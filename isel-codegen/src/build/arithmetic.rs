//! Builds instructions and constant expressions that have no effects.

use super::{Builder, Leaves, Result};
use crate::ir::{Flags, Instruction, Op, Operand, Type, TypeId};
use crate::nodes::COUNT;
use crate::{Build, Target};
use isel_runtime::{Action, CondCode, NodeFlags, NodeSpec, Opcode, Refusal, Value, ValueType};
use smallvec::smallvec;

impl<T: Target> Builder<'_, '_, '_, T> {
    pub(super) fn compute(
        &mut self,
        op: Op,
        ty: TypeId,
        flags: NodeFlags,
        operands: &[Operand],
    ) -> Result<Leaves> {
        match op {
            Op::ExtractValue | Op::InsertValue => self.aggregate(op, ty, operands),
            Op::Select => {
                let condition = self.value(operands[0])?;
                let (then, otherwise) = (self.leaves(operands[1])?, self.leaves(operands[2])?);
                let dag = &mut *self.cx.dag;
                let opcode =
                    if dag.ty(condition).is_vector() { Opcode::VSELECT } else { Opcode::SELECT };
                let choose = |(a, b)| {
                    dag.build(NodeSpec::new(opcode, &[dag.ty(a)], &[condition, a, b]).flags(flags))
                };
                Ok(then.into_iter().zip(otherwise).map(choose).collect())
            }
            Op::Freeze => {
                let leaves = self.leaves(operands[0])?;
                let dag = &mut *self.cx.dag;
                Ok(leaves
                    .into_iter()
                    .map(|leaf| dag.node(Opcode::FREEZE, dag.ty(leaf), &[leaf]))
                    .collect())
            }
            Op::Gep(element) => {
                Ok(smallvec![self.address(element, self.value_type(ty)?, flags, operands)?])
            }
            _ => Ok(smallvec![self.operation(op, ty, flags, operands)?]),
        }
    }

    fn operation(
        &mut self,
        op: Op,
        result: TypeId,
        flags: NodeFlags,
        operands: &[Operand],
    ) -> Result<Value> {
        let ty = self.value_type(result)?;
        let mut values = Leaves::new();
        for &operand in operands {
            values.push(self.value(operand)?);
        }
        let (dag, types) = (&mut *self.cx.dag, &self.cx.module.types);
        let opcode = match op {
            Op::Bitcast => return Ok(dag.bitcast(values[0], ty)),
            Op::PtrToInt | Op::IntToPtr => {
                return Ok(dag.resize(Opcode::ZERO_EXTEND, values[0], ty));
            }
            Op::Shuffle => return Ok(self.shuffle(ty, values[0], values[1], values[2])),
            Op::AddrSpaceCast => {
                for pointer in [operands[0].ty, result] {
                    values.push(
                        dag.target_constant(
                            COUNT,
                            types.address_space(pointer).unwrap_or(0).into(),
                        ),
                    );
                }
                Opcode::ADDRSPACECAST
            }
            Op::FCmp(code @ (CondCode::FALSE | CondCode::TRUE)) => {
                return Ok(dag.constant(ty, (code == CondCode::TRUE).into()));
            }
            Op::ICmp(code) | Op::FCmp(code) => {
                values.push(dag.cond_code(code));
                Opcode::SETCC
            }
            Op::ExtractElement | Op::InsertElement => {
                let last = values.len() - 1;
                values[last] = match dag.as_unsigned(values[last]) {
                    Some(index) if index < dag.ty(values[0]).lanes().into() => {
                        dag.word(index as u32)
                    }
                    // The result is poison, which a `freeze` must be able to fix.
                    Some(_) => return Ok(dag.constant(ty, 0)),
                    None => dag.resize(Opcode::ZERO_EXTEND, values[last], COUNT),
                };
                match (op, dag.as_unsigned(values[last])) {
                    (Op::ExtractElement, _) => Opcode::EXTRACT_VECTOR_ELT,
                    (_, Some(index)) => {
                        return Ok(dag.gather(ty, |dag, at| {
                            if u64::from(at) == index { values[1] } else { dag.lane(values[0], at) }
                        }));
                    }
                    _ => Opcode::INSERT_VECTOR_ELT,
                }
            }
            _ => op.node().ok_or_else(|| Refusal::new("this instruction cannot be a constant"))?,
        };
        if matches!(op, Op::Shl | Op::LShr | Op::AShr) && !ty.is_vector() {
            // A variable amount that is as patterns want it would only be cut and extended again.
            let actions = self.target.actions();
            let is_ready = actions.shift_amount(ty) == ty
                && actions.is_legal_type(ty)
                && actions.get(opcode, ty).is_none_or(|it| it == Action::Legal)
                && dag.as_bits(values[1]).is_none();
            values[1] =
                dag.resize(Opcode::ZERO_EXTEND, values[1], if is_ready { ty } else { COUNT });
        }
        Ok(dag.build(NodeSpec::new(opcode, &[ty], &values).flags(flags)))
    }

    fn shuffle(&mut self, ty: ValueType, left: Value, right: Value, mask: Value) -> Value {
        let dag = &mut *self.cx.dag;
        let count = u64::from(dag.ty(left).lanes());
        dag.gather(ty, |dag, position| {
            let index = dag.lane(mask, position);
            match dag.as_unsigned(index) {
                Some(index) if index < count => dag.lane(left, index as u32),
                Some(index) if index < 2 * count => dag.lane(right, (index - count) as u32),
                _ => dag.undef(ty.element()),
            }
        })
    }

    pub(super) fn splat(&mut self, lane: Value, lanes: u32) -> Value {
        self.cx.dag.gather(self.cx.dag.ty(lane).vector(lanes), |_, _| lane)
    }

    fn aggregate(&mut self, op: Op, result: TypeId, operands: &[Operand]) -> Result<Leaves> {
        let types = &self.cx.module.types;
        let (mut ty, mut first) = (operands[0].ty, 0);
        for index in &operands[if matches!(op, Op::InsertValue) { 2 } else { 1 }..] {
            if let Some((member, _, before)) =
                index.bits().and_then(|index| types.member(ty, index))
            {
                (ty, first) = (member, first + before as usize);
            }
        }
        let mut leaves = self.leaves(operands[0])?;
        if matches!(op, Op::ExtractValue) {
            return Ok(Leaves::from_slice(&leaves[first..][..types.leaf_count(result) as usize]));
        }
        let inserted = self.leaves(operands[1])?;
        leaves[first..][..inserted.len()].copy_from_slice(&inserted);
        Ok(leaves)
    }

    /// An operand of `getelementptr`, with as many lanes as its result.
    fn broadcast(&mut self, operand: Operand, result: ValueType) -> Result<Value> {
        let value = self.value(operand)?;
        let widens = result.is_vector() && !self.cx.dag.ty(value).is_vector();
        Ok(if widens { self.splat(value, result.lanes()) } else { value })
    }

    /// Whether a pointer comes from a GEP that may leave its object. llc-19 splits `&p[i + 3]` into such
    /// a GEP and a second one, and wrongly leaves `inbounds` on the second.
    fn may_be_outside(&self, pointer: Operand) -> bool {
        let body = self.state.body;
        let through_phi = |phi: &&Instruction| match (phi.op, body.operands(phi)) {
            (Op::Phi, &[only, _]) => body.definition(only),
            _ => None,
        };
        let mut sources = std::iter::successors(body.definition(pointer), through_phi).take(8);
        sources.any(|it| matches!(it.op, Op::Gep(_)) && !it.flags.contains(Flags::IN_BOUNDS))
    }

    /// A `getelementptr`. Its constant offsets are added last, where addressing modes look for them.
    fn address(
        &mut self,
        mut ty: TypeId,
        result: ValueType,
        flags: NodeFlags,
        operands: &[Operand],
    ) -> Result<Value> {
        let (module, types) = (self.cx.module, &self.cx.module.types);
        if result.element_bits() > 64 {
            return Err(Refusal::new(
                "`getelementptr` on a pointer wider than 64 bits is not supported",
            ));
        }
        let mut address = self.broadcast(operands[0], result)?;
        let (mut offset, mut variable_after_offset) = (0u64, false);
        for (position, &index) in operands[1..].iter().enumerate() {
            let constant = module.splat_bits(index);
            match *types.get(ty) {
                _ if position == 0 => {}
                Type::Array(element, _) | Type::Vector(element, _) => ty = element,
                _ => {
                    let (member, distance, _) =
                        constant.and_then(|field| types.member(ty, field)).unwrap_or((ty, 0, 0));
                    (ty, offset) = (member, offset.wrapping_add(distance));
                    continue;
                }
            }
            if let Some(bits) = constant {
                let steps = self.value_type(index.ty)?.sign_extend(bits) as u64;
                offset = offset.wrapping_add(steps.wrapping_mul(types.size(ty)));
                continue;
            }
            let index = self.broadcast(index, result)?;
            let index = self.cx.dag.resize(Opcode::SIGN_EXTEND, index, result);
            let distance = match types.size(ty) {
                1 => index,
                size => self.cx.dag.binary_with(Opcode::MUL, index, size),
            };
            address = self.cx.dag.binary(Opcode::ADD, address, distance);
            variable_after_offset |= offset != 0;
        }
        // The flags speak of the sums in the order of the indices.
        let is_unsure = variable_after_offset || self.may_be_outside(operands[0]);
        let flags = if is_unsure { NodeFlags::empty() } else { flags };
        let cannot_wrap = flags.intersects(NodeFlags::NO_SIGNED_WRAP | NodeFlags::NO_UNSIGNED_WRAP);
        let (dag, inside) = (&mut *self.cx.dag, flags & NodeFlags::IN_BOUNDS);
        let flags = match result.sign_extend(offset) {
            0 => return Ok(address),
            1.. if !inside.is_empty() => return Ok(dag.offset_address(address, offset)),
            1.. if cannot_wrap => NodeFlags::NO_UNSIGNED_WRAP,
            _ => inside,
        };
        let operands = [address, dag.constant(result, offset)];
        Ok(dag.build(NodeSpec::new(Opcode::ADD, &[result], &operands).flags(flags)))
    }
}
