//! Making values, and turning them into other types.

use smallvec::SmallVec;

use super::{Branches, Eval, Evaluator};
use crate::limits;
use crate::records::op::Op;
use crate::records::term::{Needs, Site};
use crate::records::types::{Kind, Type};
use crate::records::{Symbol, Value};

pub(super) type Values = SmallVec<[Value; 16]>;

impl Evaluator<'_> {
    /// The node with these parts, not evaluated.
    pub(super) fn node(&mut self, op: Op, ty: Type, operands: &[Value], site: Site) -> Eval<Value> {
        let needs = match op {
            _ if op.is_data() => Needs::NONE,
            _ if self.branches == Branches::Deferred => Needs::ALL,
            Op::And | Op::Or if self.short_circuit(op, operands[0]).is_some() => Needs::ALL,
            Op::Cast if self.db.classes_of(ty).is_some() => Needs::COMPLETION,
            Op::Exists | Op::Instances => Needs::COMPLETION,
            _ => Needs::NONE,
        };
        self.spend(4 + operands.len() / 2)?;
        let value = self.db.terms.make(op, ty, operands, needs, site);
        let node = self.db.terms.node(value).expect("just made");
        let depth = if value.is_known() { limits::NESTING } else { limits::EXPRESSION_DEPTH };
        if usize::from(node.depth) > depth || node.size as usize > limits::VALUE_SIZE {
            return Err(self.too_large(node.depth.into(), depth, site));
        }
        Ok(value)
    }

    #[cold]
    fn too_large(&mut self, depth: usize, limit: usize, site: Site) -> super::Failed {
        let message = if depth > limit {
            format!("nesting is too deep: the limit is {limit} levels")
        } else {
            format!("this value is over the limit of {} parts", limits::VALUE_SIZE)
        };
        self.fault(site, message)
    }

    /// The value of `!and` or `!or`, if its first operand settles it.
    pub(super) fn short_circuit(&self, op: Op, first: Value) -> Option<Value> {
        let settling = if op == Op::And { 0 } else { -1 };
        (self.db.as_int(first) == Some(settling.into())).then(|| Value::small(settling))
    }

    pub(super) fn variable(&mut self, name: Symbol, ty: Type, kind: Needs) -> Value {
        let kinds = self.variable_kinds.entry(name).or_default();
        *kinds = kinds.or(kind);
        self.db.terms.make(Op::Var, ty, &[Value::string(name)], kind, Site::NONE)
    }

    pub(super) fn anonymous_name(&mut self) -> Value {
        let number = [Value::small(self.anonymous_count)];
        self.anonymous_count += 1;
        self.db.terms.make(Op::AnonymousName, Type::STRING, &number, Needs::COMPLETION, Site::NONE)
    }

    pub(super) fn int(&mut self, int: i64) -> Value {
        self.db.terms.int(int)
    }

    pub(super) fn string(&mut self, text: &str) -> Value {
        Value::string(self.intern(text))
    }

    pub(super) fn list(&mut self, elements: &[Value], element: Type, site: Site) -> Eval<Value> {
        self.check_length(elements.len() as u128, site)?;
        let ty = self.db.list_type(element);
        self.node(Op::List, ty, elements, site)
    }

    pub(super) fn bits(&mut self, bits: &[Value]) -> Eval<Value> {
        let ty = self.db.bits_type(bits.len());
        self.node(Op::Bits, ty, bits, Site::NONE)
    }

    /// A copy of the operands of `value`, if it is a node of that kind.
    pub(super) fn open(&self, value: Value, op: Op) -> Option<Values> {
        self.db.terms.open(value, op).map(Values::from_slice)
    }

    pub(super) fn op_of(&self, value: Value) -> Option<Op> {
        self.db.terms.node(value).map(|node| node.op)
    }

    /// One bit of a number, known or not.
    pub(super) fn bit_of(&mut self, value: Value, index: usize) -> Eval<Value> {
        if let Some(&bit) = self.db.terms.open(value, Op::Bits).and_then(|bits| bits.get(index)) {
            return Ok(bit);
        }
        if let Some(int) = self.db.terms.as_int(value) {
            return Ok(Value::bit(int >> index.min(63) & 1 == 1));
        }
        let ty = self.db.type_of(value);
        match *self.db.kind(ty) {
            Kind::Untyped | Kind::Bit => return Ok(value),
            Kind::Int => {}
            Kind::Bits(width) if index < width as usize => {}
            _ => {
                return Err(
                    self.fault(Site::NONE, format!("{} has no bit {index}", self.describe(value)))
                );
            }
        }
        self.node(Op::BitOf, Type::BIT, &[value, Value::small(index as i32)], Site::NONE)
    }

    /// `value` as a `wanted`, if that takes no knowledge that is still missing.
    pub(super) fn convert(&mut self, value: Value, wanted: Type) -> Eval<Option<Value>> {
        let ty = self.db.type_of(value);
        if ty == wanted || ty == Type::UNTYPED {
            return Ok(Some(value));
        }
        let int = self.db.terms.as_int(value);
        Ok(match (self.op_of(value), self.db.kind(wanted)) {
            (_, Kind::Int) => self.db.as_int(value).map(|int| self.int(int)),
            (Some(Op::Bits), Kind::Bit) => match self.db.terms.open(value, Op::Bits) {
                Some(&[only]) => Some(only),
                _ => None,
            },
            (_, Kind::Bit) => {
                int.filter(|int| (0..=1).contains(int)).map(|int| Value::bit(int == 1))
            }
            (_, Kind::Bits(1)) if ty == Type::BIT => Some(self.bits(&[value])?),
            (_, &Kind::Bits(width)) => match int {
                Some(int) if fits(int, width) => Some(self.int_to_bits(int, width, wanted)?),
                _ => None,
            },
            (Some(Op::List), &Kind::List(element)) => self.convert_list(value, element)?,
            _ => self.db.is_subtype(ty, wanted).then_some(value),
        })
    }

    fn int_to_bits(&mut self, int: i64, width: u32, ty: Type) -> Eval<Value> {
        if let Some(&bits) = self.int_bits.get(&(int, ty)) {
            return Ok(bits);
        }
        let bit = |index| Value::bit(index < 64 && int >> index & 1 == 1);
        let bits = self.node(Op::Bits, ty, &(0..width).map(bit).collect::<Vec<_>>(), Site::NONE)?;
        self.int_bits.insert((int, ty), bits);
        Ok(bits)
    }

    fn convert_list(&mut self, list: Value, wanted: Type) -> Eval<Option<Value>> {
        let mut elements = self.open(list, Op::List).unwrap_or_default();
        self.spend(elements.len())?;
        let mut changed = false;
        for element in &mut elements {
            let Some(converted) = self.convert(*element, wanted)? else { return Ok(None) };
            changed |= std::mem::replace(element, converted) != converted;
        }
        Ok(Some(if changed { self.list(&elements, wanted, Site::NONE)? } else { list }))
    }

    /// `value` as a `wanted`, now or by a cast that waits; `None` if its type rules that out.
    pub(super) fn cast(&mut self, value: Value, wanted: Type, site: Site) -> Eval<Option<Value>> {
        let ty = self.db.type_of(value);
        if self.db.is_subtype(ty, wanted) {
            return Ok(Some(value));
        }
        match self.convert(value, wanted)? {
            None if self.db.is_convertible(ty, wanted) => {
                self.node(Op::Cast, wanted, &[value], site).map(Some)
            }
            converted => Ok(converted),
        }
    }

    /// `value` as a field of type `ty` holds it: a `bits<n>` is always spelled out bit by bit.
    pub(super) fn stored(&mut self, value: Value, ty: Type, site: Site) -> Eval<Option<Value>> {
        if matches!(ty, Type::BIT | Type::INT | Type::STRING | Type::DAG)
            && self.db.type_of(value) == ty
        {
            return Ok(Some(value));
        }
        let Some(value) = self.cast(value, ty, site)? else { return Ok(None) };
        match self.db.width(ty) {
            Some(width) if self.op_of(value) != Some(Op::Bits) => {
                let bits: Eval<Vec<_>> =
                    (0..width).map(|index| self.bit_of(value, index)).collect();
                self.node(Op::Bits, ty, &bits?, Site::NONE).map(Some)
            }
            _ => Ok(Some(value)),
        }
    }
}

/// Whether `int` fits in `width` bits, signed or unsigned.
fn fits(int: i64, width: u32) -> bool {
    width >= 64 || int >> width == 0 || width > 0 && int >> (width - 1) == -1
}
