//! How an argument or a result is spread over 32-bit registers.

use crate::gcn::{Features, Subtarget};
use isel_codegen::Build;
use isel_codegen::ir::Passing;
use isel_runtime::{Dag, Opcode, TypeKind, Value, ValueType};

const I32: ValueType = ValueType::I32;

/// The layout of one scalar or vector: pieces that each start a register.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    ty: ValueType,
    /// A lane, or two that share a register.
    piece: ValueType,
    /// Whether a 16-bit float travels as an `f32`.
    widens: bool,
}

impl Layout {
    pub fn new(subtarget: &Subtarget, ty: ValueType) -> Self {
        let (halves, has_16_bits) =
            (ty.element_bits() == 16, subtarget.has(Features::INSTS_16_BIT));
        let piece =
            if halves && has_16_bits && ty.is_vector() { ty.vector(2) } else { ty.element() };
        Self { ty, piece, widens: halves && ty.is_float() && !has_16_bits }
    }

    fn pieces(self) -> u32 {
        self.ty.lanes().div_ceil(self.piece.lanes())
    }

    fn words_per_piece(self) -> u32 {
        self.piece.bits().div_ceil(32)
    }

    pub fn word_count(self) -> u32 {
        self.pieces() * self.words_per_piece()
    }

    /// Whether a shader returns it in vector registers.
    pub fn counts_as_float(self) -> bool {
        let packed_bfloat = self.piece.is_vector() && self.piece.kind() == TypeKind::BFloat;
        self.piece.is_float() && self.piece.bits() <= 32 && !packed_bfloat
    }

    /// The opcode that fills the rest of a register.
    fn extension(self, passing: Passing) -> Opcode {
        match self.ty.is_int() && !self.ty.is_vector() {
            true if passing.contains(Passing::SIGN_EXTEND) => Opcode::SIGN_EXTEND,
            true if passing.contains(Passing::ZERO_EXTEND) => Opcode::ZERO_EXTEND,
            _ => Opcode::ANY_EXTEND,
        }
    }

    pub fn split(self, dag: &mut Dag, value: Value, passing: Passing) -> Vec<Value> {
        if self.piece.is_vector() {
            return dag.split(value, I32, self.pieces());
        }
        let mut words = Vec::with_capacity(self.word_count() as usize);
        for index in 0..self.ty.lanes() {
            let mut lane = dag.lane(value, index);
            if self.widens {
                lane = dag.node(Opcode::FP_EXTEND, ValueType::F32, &[lane]);
            } else if self.piece.is_int() {
                lane = dag.resize(
                    self.extension(passing),
                    lane,
                    ValueType::int(32 * self.words_per_piece()),
                );
            }
            words.extend(dag.split(lane, I32, self.words_per_piece()));
        }
        words
    }

    pub fn join(self, dag: &mut Dag, words: &[Value], passing: Passing) -> Value {
        if self.piece.is_vector() {
            return dag.join(words, self.ty);
        }
        let lane = |words: &[Value]| {
            let promise = match self.extension(passing) {
                _ if self.widens => {
                    let single = dag.bitcast(words[0], ValueType::F32);
                    return dag.node(Opcode::FP_ROUND, self.piece, &[single]);
                }
                Opcode::SIGN_EXTEND if self.piece.bits() < 32 => Opcode::ASSERT_SEXT,
                Opcode::ZERO_EXTEND if self.piece.bits() < 32 => Opcode::ASSERT_ZEXT,
                _ => return dag.join(words, self.piece),
            };
            let narrow = dag.value_type(self.piece);
            let word = dag.binary(promise, words[0], narrow);
            dag.reinterpret(word, self.piece)
        };
        let lanes: smallvec::SmallVec<[Value; 16]> =
            words.chunks(self.words_per_piece() as usize).map(lane).collect();
        dag.join(&lanes, self.ty)
    }
}
