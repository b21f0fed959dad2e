//! Builds constants.

use super::{Builder, Leaves, Result, leaf_types};
use crate::ir::{Constant, Operand, Source};
use crate::nodes::Values;
use crate::{Build, Target};
use isel_runtime::{Opcode, Refusal, Symbol, ValueType};
use smallvec::smallvec;

impl<T: Target> Builder<'_, '_, '_, T> {
    pub(super) fn constant(&mut self, operand: Operand) -> Result<Leaves> {
        let module = self.cx.module;
        let index = match operand.source {
            Source::Constant(index) => index,
            Source::Global(id) => {
                let (ty, symbol) = (
                    self.value_type(operand.ty)?,
                    Symbol { id: id.raw(), offset: 0, relocation: 0 },
                );
                return Ok(smallvec![self.cx.dag.symbol(Opcode::GLOBAL_ADDRESS, ty, symbol)]);
            }
            _ => {
                let leaf = |ty| match operand.bits() {
                    Some(bits) => self.cx.dag.constant(ty, bits),
                    None if self.feeds_freeze => self.cx.dag.constant(ty, 0),
                    None => self.cx.dag.undef(ty),
                };
                let mut types = smallvec::SmallVec::<[ValueType; 4]>::new();
                module.types.for_each_leaf(operand.ty, 0, &mut |leaf, _| types.push(leaf));
                return Ok(types.into_iter().map(leaf).collect());
            }
        };
        match module.constant(index) {
            Constant::Wide(words) => {
                let ty = self.value_type(operand.ty)?;
                let word =
                    |index| self.cx.dag.constant(ValueType::I64, *words.get(index).unwrap_or(&0));
                let words: Values = (0..ty.bits().div_ceil(64) as usize).map(word).collect();
                Ok(smallvec![self.cx.dag.join(&words, ty)])
            }
            Constant::Members(members) => {
                let mut leaves = Leaves::new();
                for &member in members {
                    leaves.extend(self.leaves(member)?);
                }
                Ok(match module.types.value_type(operand.ty) {
                    Some(vector) => {
                        smallvec![self.cx.dag.node(Opcode::BUILD_VECTOR, vector, &leaves)]
                    }
                    None => leaves,
                })
            }
            &Constant::Splat(lane) => {
                let (ty, lane) = (leaf_types(self.cx, operand.ty)[0], self.value(lane)?);
                Ok(smallvec![self.splat(lane, ty.lanes())])
            }
            Constant::Expression(op, flags, operands) => {
                self.compute(*op, operand.ty, (*flags).into(), operands)
            }
            Constant::Bytes(bytes) => Ok(bytes
                .iter()
                .map(|&byte| self.cx.dag.constant(ValueType::I8, byte.into()))
                .collect()),
            Constant::InlineAsm(_) => Err(Refusal::new("inline assembly is not supported")),
        }
    }
}
