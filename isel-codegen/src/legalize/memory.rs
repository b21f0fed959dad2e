//! Cuts loads and stores into the pieces that the target can access.

use super::{Actions, Legalizer};
use crate::nodes::{Values, WIDEST_INTEGER};
use crate::{Build, Target};
use isel_runtime::{AtomicOrdering, Dag, Extension, MemOperand, Opcode, Results, Value, ValueType};
use smallvec::{SmallVec, smallvec};

/// The type that holds a piece in a register.
fn register_type(actions: &Actions, access: Opcode, piece: ValueType) -> ValueType {
    let is_narrow = piece.bits() < actions.word().bits();
    if is_narrow && !actions.accesses_as_it_is(access, piece) { actions.word() } else { piece }
}

/// Whether the pieces are words, and the halves of an integer that is computed by halves too.
fn is_split(actions: &Actions, ty: ValueType, pieces: &[MemOperand]) -> bool {
    ty == ValueType::int(2 * actions.word().bits())
        && !actions.is_legal_type(ty)
        && pieces.iter().all(|piece| piece.ty == actions.word())
}

/// Gives nothing for an access that is fine as it is, or that cannot be cut.
#[inline(never)]
pub(super) fn legalize(dag: &mut Dag, target: &impl Target, node: Value) -> Option<Results> {
    let whole = *dag.memory(node)?;
    let stored = (dag.data_result_count(node) == 0).then(|| dag.operand(node, 0));
    let ty = dag.ty(stored.unwrap_or(node));
    let mut pieces = SmallVec::<[MemOperand; 4]>::new();
    let (mut offset, size) = (0, whole.ty.bytes());
    while offset < size {
        let is_whole_bytes = offset == 0 && whole.ty.bits() == 8 * size;
        let left = ValueType::int(WIDEST_INTEGER.min(8 * (size - offset)));
        let rest = whole.part(if is_whole_bytes { whole.ty } else { left }, offset);
        let piece = target.access_type(dag, node, &rest);
        if piece == whole.ty && register_type(target.actions(), dag.opcode(node), piece) == ty {
            return None;
        }
        pieces.push(whole.part(piece, offset));
        offset += piece.bytes();
    }
    if pieces.len() > 1 && whole.ordering != AtomicOrdering::NotAtomic {
        return None;
    }
    let mut legalizer = Legalizer { dag, actions: target.actions() };
    Some(match stored {
        Some(value) => smallvec![legalizer.store_pieces(node, value, &whole, &pieces)],
        None => legalizer.load_pieces(node, &whole, &pieces),
    })
}

impl Legalizer<'_> {
    fn load_pieces(&mut self, node: Value, whole: &MemOperand, pieces: &[MemOperand]) -> Results {
        let (ty, base) = (self.dag.ty(node), self.dag.operand(node, 0));
        let (mut values, mut chains) = (Values::new(), Values::new());
        for piece in pieces {
            let types = [register_type(self.actions, self.dag.opcode(node), piece.ty)];
            let operands = [self.dag.offset_address(base, (piece.offset - whole.offset).into())];
            // Zeros cost nothing, and spare the users a mask.
            let extension = if types[0] == piece.ty { Extension::None } else { Extension::Zero };
            let spec =
                self.dag.spec_like(node, &types, &operands).memory(piece.extended(extension));
            let value = self.dag.build(spec);
            values.push(value);
            chains.push(self.dag.result(value, 1));
        }
        let joined = if let [only] = values[..] {
            only
        } else if values.len() == 2 && is_split(self.actions, ty, pieces) {
            self.dag.node(Opcode::BUILD_PAIR, ty, &values)
        } else {
            let unit = 1
                << pieces
                    .iter()
                    .fold(self.actions.word().bits(), |all, piece| all | piece.ty.bits())
                    .trailing_zeros();
            let mut units = Values::new();
            for (&value, piece) in values.iter().zip(pieces) {
                let starts = (0..piece.ty.bits()).step_by(unit as usize);
                units.extend(starts.map(|start| self.slice(value, start, ValueType::int(unit))));
            }
            // A vector cannot have so many lanes.
            if units.len() > ValueType::LIMIT as usize {
                let words = units.chunks((self.actions.word().bits() / unit) as usize);
                units = words.map(|word| self.dag.join(word, self.actions.word())).collect();
            }
            let all = self.dag.ty(units[0]).vector(units.len() as u32);
            self.dag.node(Opcode::BUILD_VECTOR, all, &units)
        };
        let value = match whole.extension {
            Extension::None => self.dag.reinterpret(joined, ty),
            extension => {
                let narrow = self.dag.reinterpret(joined, whole.ty);
                let opcode = if extension == Extension::Sign {
                    Opcode::SIGN_EXTEND
                } else {
                    Opcode::ZERO_EXTEND
                };
                self.dag.resize(opcode, narrow, ty)
            }
        };
        smallvec![value, self.dag.token_factor(&chains)]
    }

    fn store_pieces(
        &mut self,
        node: Value,
        mut value: Value,
        whole: &MemOperand,
        pieces: &[MemOperand],
    ) -> Value {
        let base = self.dag.operand(node, 1);
        // Zeros fill the last byte, where an integer can hold the value.
        if !whole.ty.bits().is_multiple_of(8) && whole.ty.bits() < WIDEST_INTEGER {
            let padded = ValueType::int(8 * whole.ty.bytes());
            let bits = self.dag.reinterpret(value, ValueType::int(whole.ty.bits()));
            value = self.dag.node(Opcode::ZERO_EXTEND, padded, &[bits]);
            let operands = [value, base];
            return self
                .dag
                .build(self.dag.spec_like(node, &[], &operands).memory(whole.part(padded, 0)));
        }
        // One after another, since a target may store a piece by rewriting the word around it.
        let mut chain = self.dag.chain(node).unwrap_or(self.dag.entry());
        for piece in pieces {
            let offset = piece.offset - whole.offset;
            let length = piece.ty.bits().min(whole.ty.bits() - 8 * offset);
            let part = self.run(
                value,
                8 * offset,
                length,
                register_type(self.actions, self.dag.opcode(node), piece.ty),
            );
            let operands = [part, self.dag.offset_address(base, offset.into())];
            let spec = self.dag.spec_like(node, &[], &operands);
            chain = self.dag.build(spec.memory(*piece).chain(chain));
        }
        chain
    }
}
