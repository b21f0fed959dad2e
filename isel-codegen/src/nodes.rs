//! Shorthands for making and reading generic nodes.

use crate::known_bits;
use isel_runtime::{CondCode, Dag, NodeFlags, NodeSpec, Opcode, Value, ValueType};
use smallvec::SmallVec;

/// The lanes of a vector, or the operands of a node.
pub(crate) type Values = SmallVec<[Value; 16]>;

/// The type of shift amounts and vector indices, until legalization gives them the target's.
pub(crate) const COUNT: ValueType = ValueType::I32;

/// The widest integer. Legalization can round any such width up to a power of two.
pub(crate) const WIDEST_INTEGER: u32 = 8192;

/// Makes generic nodes whose types follow from their operands.
pub trait Build {
    /// An `i32` constant.
    fn word(&mut self, bits: u32) -> Value;

    /// A node whose result has the type of its first operand.
    fn binary(&mut self, opcode: Opcode, left: Value, right: Value) -> Value;

    /// Like [`Self::binary`], with a constant of the same type on the right.
    fn binary_with(&mut self, opcode: Opcode, left: Value, bits: u64) -> Value;

    /// A scalar shifted by a constant.
    fn shift(&mut self, opcode: Opcode, value: Value, amount: u32) -> Value;

    /// A comparison, lane by lane.
    fn compare(&mut self, left: Value, right: Value, code: CondCode) -> Value;

    /// One of two values.
    fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value;

    /// The same bits in another type of the same size.
    fn bitcast(&mut self, value: Value, ty: ValueType) -> Value;

    /// Integer lanes made narrower, or wider by the opcode `extend`.
    fn resize(&mut self, extend: Opcode, value: Value, ty: ValueType) -> Value;

    /// The low bits of a value in a type of any size. New high bits are undefined.
    fn reinterpret(&mut self, value: Value, ty: ValueType) -> Value;

    /// One lane of a vector; a scalar is its own only lane.
    fn lane(&mut self, vector: Value, index: u32) -> Value;

    /// A vector whose lanes a function makes, each from its index.
    fn gather(&mut self, ty: ValueType, lane: impl FnMut(&mut Self, u32) -> Value) -> Value;

    /// The low bits of a value, cut into `count` values of type `part`.
    fn split(&mut self, value: Value, part: ValueType, count: u32) -> Vec<Value>;

    /// The inverse of [`Self::split`].
    fn join(&mut self, parts: &[Value], ty: ValueType) -> Value;

    /// An address plus a distance that stays inside the same object.
    fn offset_address(&mut self, address: Value, offset: u64) -> Value;
}

impl Build for Dag {
    fn word(&mut self, bits: u32) -> Value {
        self.constant(COUNT, bits.into())
    }

    fn binary(&mut self, opcode: Opcode, left: Value, right: Value) -> Value {
        self.node(opcode, self.ty(left), &[left, right])
    }

    fn binary_with(&mut self, opcode: Opcode, left: Value, bits: u64) -> Value {
        let right = self.constant(self.ty(left), bits);
        self.binary(opcode, left, right)
    }

    fn shift(&mut self, opcode: Opcode, value: Value, amount: u32) -> Value {
        if amount == 0 {
            return value;
        }
        let amount = self.word(amount);
        self.binary(opcode, value, amount)
    }

    fn compare(&mut self, left: Value, right: Value, code: CondCode) -> Value {
        let code = self.cond_code(code);
        self.node(Opcode::SETCC, self.ty(left).with_element(ValueType::I1), &[left, right, code])
    }

    fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        let opcode = if self.ty(condition).is_vector() { Opcode::VSELECT } else { Opcode::SELECT };
        self.node(opcode, self.ty(then), &[condition, then, otherwise])
    }

    #[inline]
    fn bitcast(&mut self, value: Value, ty: ValueType) -> Value {
        let [value] = self.as_node(value, Opcode::BITCAST).unwrap_or([value]);
        if self.ty(value) == ty { value } else { self.node(Opcode::BITCAST, ty, &[value]) }
    }

    fn resize(&mut self, extend: Opcode, value: Value, ty: ValueType) -> Value {
        match self.ty(value).element_bits().cmp(&ty.element_bits()) {
            std::cmp::Ordering::Less => self.node(extend, ty, &[value]),
            std::cmp::Ordering::Equal => value,
            std::cmp::Ordering::Greater => self.node(Opcode::TRUNCATE, ty, &[value]),
        }
    }

    fn reinterpret(&mut self, value: Value, ty: ValueType) -> Value {
        if self.ty(value) == ty || self.ty(value).bits() == ty.bits() {
            return self.bitcast(value, ty);
        }
        if self.ty(value).bits().max(ty.bits()) > WIDEST_INTEGER {
            return reinterpret_by_words(self, value, ty);
        }
        let bits = self.bitcast(value, ValueType::int(self.ty(value).bits()));
        let bits = self.resize(Opcode::ANY_EXTEND, bits, ValueType::int(ty.bits()));
        self.bitcast(bits, ty)
    }

    fn lane(&mut self, vector: Value, index: u32) -> Value {
        let ty = self.ty(vector);
        match self.opcode(vector) {
            _ if !ty.is_vector() => vector,
            Opcode::BUILD_VECTOR => self.operand(vector, index as usize),
            Opcode::UNDEF => self.undef(ty.element()),
            _ => {
                let index = self.word(index);
                self.node(Opcode::EXTRACT_VECTOR_ELT, ty.element(), &[vector, index])
            }
        }
    }

    fn gather(&mut self, ty: ValueType, mut lane: impl FnMut(&mut Self, u32) -> Value) -> Value {
        if !ty.is_vector() {
            return lane(self, 0);
        }
        let lanes: Values = (0..ty.lanes()).map(|at| lane(self, at)).collect();
        self.node(Opcode::BUILD_VECTOR, ty, &lanes)
    }

    fn split(&mut self, value: Value, part: ValueType, count: u32) -> Vec<Value> {
        if count == 1 {
            return vec![self.reinterpret(value, part)];
        }
        let lane = if part.is_vector() { ValueType::int(part.bits()) } else { part };
        let lanes = self.reinterpret(value, lane.vector(count));
        let part_at = |index| {
            let lane = self.lane(lanes, index);
            self.bitcast(lane, part)
        };
        (0..count).map(part_at).collect()
    }

    fn join(&mut self, parts: &[Value], ty: ValueType) -> Value {
        let part = self.ty(parts[0]);
        let whole = part.vector(part.lanes() * parts.len() as u32);
        let joined = match parts {
            [only] => *only,
            _ if part.is_vector() => self.node(Opcode::CONCAT_VECTORS, whole, parts),
            _ => self.node(Opcode::BUILD_VECTOR, whole, parts),
        };
        self.reinterpret(joined, ty)
    }

    fn offset_address(&mut self, address: Value, offset: u64) -> Value {
        if offset == 0 {
            return address;
        }
        let (ty, flags) = (self.ty(address), NodeFlags::NO_UNSIGNED_WRAP | NodeFlags::IN_BOUNDS);
        // The combiner would join two such sums too, but it would drop their flags.
        let earlier = (self.flags(address) == flags).then(|| base_and_offset(self, address));
        let (base, earlier) = earlier.flatten().unwrap_or((address, 0));
        let operands = [base, self.constant(ty, offset.wrapping_add(earlier as u64))];
        self.build(NodeSpec::new(Opcode::ADD, &[ty], &operands).flags(flags))
    }
}

/// [`Build::reinterpret`], from or to a vector whose bits no integer holds.
fn reinterpret_by_words(dag: &mut Dag, value: Value, ty: ValueType) -> Value {
    // Any unit would do, since legalization takes the bits out again.
    const WORD: ValueType = ValueType::I32;
    // A long vector gets the lanes that it lacks to end with a word.
    let padded = |ty: ValueType| {
        let step = WORD.bits() >> ty.element_bits().trailing_zeros().min(WORD.bits().ilog2());
        if ty.bits() > WIDEST_INTEGER { ty.vector(ty.lanes().next_multiple_of(step)) } else { ty }
    };
    let words = |ty: ValueType| WORD.vector(ty.bits().div_ceil(WORD.bits()));
    let (from, to) = (padded(dag.ty(value)), padded(ty));
    let value = first_lanes(dag, value, from);
    let value = dag.reinterpret(value, words(from));
    let value = first_lanes(dag, value, words(to));
    let value = dag.reinterpret(value, to);
    first_lanes(dag, value, ty)
}

/// A vector made shorter, or longer by undefined lanes.
fn first_lanes(dag: &mut Dag, vector: Value, ty: ValueType) -> Value {
    let from = dag.ty(vector);
    if from == ty {
        return vector;
    }
    let undefined = dag.undef(ty.element());
    dag.gather(ty, |dag, at| if at < from.lanes() { dag.lane(vector, at) } else { undefined })
}

/// The integers of `ty` that are nearest to those of any width.
pub(crate) fn saturate(dag: &mut Dag, value: Value, ty: ValueType, signed: bool) -> Value {
    let (extend, narrow) = match signed {
        true => (Opcode::SIGN_EXTEND, Opcode::TRUNCATE_SSAT_S),
        false => (Opcode::ZERO_EXTEND, Opcode::TRUNCATE_USAT_U),
    };
    if dag.ty(value).bits() <= ty.bits() {
        return dag.resize(extend, value, ty);
    }
    dag.node(narrow, ty, &[value])
}

/// Whether the sign bit of a scalar float is certainly clear.
pub fn is_sign_clear(dag: &Dag, value: Value) -> bool {
    matches!(dag.opcode(value), Opcode::FABS | Opcode::UINT_TO_FP)
        || dag.as_bits(value).is_some_and(|bits| bits <= dag.ty(value).mask() >> 1)
}

/// A value as another plus a constant: an `add`, or an `or` that carries nothing.
pub fn base_and_offset(dag: &Dag, value: Value) -> Option<(Value, i64)> {
    let &[base, constant] = dag.operands(value) else { return None };
    let offset = dag.as_signed(constant)?;
    let adds = match dag.opcode(value) {
        Opcode::ADD => true,
        Opcode::OR => {
            dag.flags(value).contains(NodeFlags::DISJOINT)
                || dag.payload(constant) & !known_bits(dag, base).zeros == 0
        }
        _ => false,
    };
    adds.then_some((base, offset))
}
