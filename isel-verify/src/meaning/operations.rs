//! The operations that meanings are made of. `isel/meanings.td` declares and describes them.

use isel_runtime::NodeFlags;
use num_bigint::BigInt;

use super::apply::{Fault, Frame, MAX_WIDTH, Value, as_bits};
use super::side::Access;
use crate::bits::{Bits, Shape};
use crate::state::Stop;
use crate::term::{Binary, Term};

fn binary_named(name: &str) -> Option<Binary> {
    use Binary::*;
    let all = [And, Or, Xor, Add, Sub, Mul, Udiv, Urem, Sdiv, Srem, Shl, Lshr, Ashr, Eq, Ult, Slt];
    let name = name.strip_prefix("bv_")?;
    all.into_iter().find(|op| op.name() == name)
}

/// Numbers have no width, so nothing wraps around.
fn on_numbers(op: Binary, a: &BigInt, b: &BigInt) -> Result<BigInt, String> {
    let amount = || u16::try_from(b).map_err(|_| format!("a number cannot be shifted by {b}"));
    Ok(match op {
        Binary::And => a & b,
        Binary::Or => a | b,
        Binary::Xor => a ^ b,
        Binary::Add => a + b,
        Binary::Sub => a - b,
        Binary::Mul => a * b,
        Binary::Shl => a << amount()?,
        Binary::Lshr | Binary::Ashr => a >> amount()?,
        Binary::Eq => (a == b).into(),
        Binary::Ult | Binary::Slt => (a < b).into(),
        _ if *b == BigInt::ZERO => return Err("a number is divided by zero".into()),
        Binary::Udiv | Binary::Sdiv => a / b,
        Binary::Urem | Binary::Srem => a % b,
    })
    .and_then(|number: BigInt| match number.bits() > MAX_WIDTH.into() {
        true => Err(format!("a number may have {MAX_WIDTH} bits")),
        false => Ok(number),
    })
}

/// A width may be given as a number, a type, or a value that has it.
pub(super) fn shape_of(value: &Value) -> Result<Shape, String> {
    match value {
        Value::Bits(bits) => Ok(bits.shape),
        Value::Type(shape) => Ok(*shape),
        Value::Number(number) => (u32::try_from(number).ok())
            .filter(|width| (1..=MAX_WIDTH).contains(width))
            .map(Shape::integer)
            .ok_or(format!("a width is from 1 to {MAX_WIDTH}, not {number}")),
        _ => Err("a width is needed here".into()),
    }
}

impl Frame<'_, '_> {
    pub fn operation(&mut self, name: &str, values: &[Value]) -> Result<Value, Fault> {
        use Value::{Bits as B, Number, Text};
        let (terms, state) = (self.terms(), self.call.state);
        let width = |value| shape_of(value).map(Shape::total);
        if let (Some(op), [first, rest @ ..]) = (binary_named(name), values)
            && (rest.len() == 1 || rest.len() > 1 && !op.compares())
        {
            return Ok(rest.iter().try_fold(first.clone(), |a, b| self.binary(op, a, b))?);
        }
        let computed = |term: Term, a: &Bits| Bits::computed(terms, term, &[a]);
        Ok(B(match (name, values) {
            ("bv_not", [Number(a)]) if a.bits() <= 1 && *a >= BigInt::ZERO => {
                return Ok((a.bits() == 0).into());
            }
            ("bv_not", [B(a)]) => computed(terms.not(a.term), a),
            ("bv_count_ones", [B(a)]) => computed(terms.count_ones(a.term), a),
            ("bv_trailing_zeros", [B(a)]) => computed(terms.trailing_zeros(a.term), a),
            ("bv_reverse", [B(a), group]) if a.width() % width(group)? == 0 => {
                computed(terms.reverse(a.term, width(group)?), a)
            }
            ("bv_zext" | "bv_sext", [B(a), to]) => {
                computed(terms.resize(a.term, width(to)?, name == "bv_sext"), a)
            }
            ("bv_zext" | "bv_sext", [number, to]) => as_bits(terms, number, width(to)?)?,
            ("bv_concat", [_, ..]) => self.join(values.iter().rev())?,
            ("all_operands", []) => self.join(self.operands.iter())?,
            ("bv_repeat", [B(a), to]) if width(to)? % a.width() == 0 => {
                self.join((0..width(to)? / a.width()).map(|_| &values[0]))?
            }
            ("bv_slice", [B(a), Number(first), part]) => {
                let (part, whole) = (width(part)?, a.width());
                let fits = |first: &u32| first.checked_add(part).is_some_and(|end| end <= whole);
                let start = u32::try_from(first).ok().filter(fits);
                let text = format!("{part} bits from bit {first} on are not within {whole} bits");
                a.slice(terms, start.ok_or(text)?, part)
            }
            ("bv_part", [B(a), B(index), step, part]) => {
                let part = width(part)?;
                self.at_index(a, index, width(step)?, part, |first| a.slice(terms, first, part))?
            }
            ("bv_with_part", [B(a), B(index), step, B(part)]) => {
                self.at_index(a, index, width(step)?, part.width(), |first| {
                    a.insert(terms, first, part)
                })?
            }
            ("bv_width", [value]) => return Ok(Number(width(value)?.into())),
            ("bv_lane_width", [value]) => return Ok(Number(shape_of(value)?.width.into())),
            ("result_type", [] | [Number(_)]) => {
                let index = if let [Number(index)] = values {
                    usize::try_from(index).ok()
                } else {
                    Some(0)
                };
                let shape = index.and_then(|index| self.results.get(index));
                return Ok(Value::Type(*shape.ok_or("there is no such result")?));
            }

            ("any_bits", [to]) if self.freezes => {
                Bits::new(terms, self.call.side.frozen_bits(state, width(to)?))
            }
            ("any_bits", [to]) => Bits::new(terms, self.call.side.any_bits(state, width(to)?)),
            ("is_poison", [B(a)]) => {
                self.freezes = true;
                Bits::new(terms, a.is_poison(terms))
            }
            ("poison_if", [condition, B(a)]) => {
                let condition = as_bits(terms, condition, 1)?;
                a.clone().poison_if(terms, terms.or(condition.term, condition.is_poison(terms)))
            }
            ("undefined_if", [condition, value]) => {
                let condition = as_bits(terms, condition, 1)?;
                let holds =
                    terms.and(self.path, terms.or(condition.term, condition.is_poison(terms)));
                self.call.side.undefined = terms.or(self.call.side.undefined, holds);
                return Ok(value.clone());
            }
            ("has_flag", [Text(flag)]) => {
                let holds = match flag.as_str() {
                    "SIGN_EXTENDS" => self.call.memory.extends.map(|[sign, _]| sign),
                    "ZERO_EXTENDS" => self.call.memory.extends.map(|[_, zeros]| zeros),
                    _ if NodeFlags::from_name(flag).is_some() => (self.call.flag)(flag),
                    _ => return Err(format!("`NodeFlags` has no constant `{flag}`").into()),
                };
                let holds = holds.unwrap_or(terms.truth(false));
                return Ok(terms.as_bool(holds).map_or(B(Bits::new(terms, holds)), Value::from));
            }

            ("memory_width", [value]) => {
                let (memory, shape) = (&self.call.memory, shape_of(value)?);
                let skip = |why: &str| Err(Fault::Stop(Stop::Skip(why.into())));
                return match memory.width.or(memory.is_whole.then_some(shape.total())) {
                    Some(width) if width == shape.total() => Ok(Number(width.into())),
                    Some(_) if memory.is_float && shape.format.is_some() => {
                        skip("an access that converts a float has no meaning")
                    }
                    Some(width) if shape.lanes == 1 => Ok(Number(width.into())),
                    _ => skip("the type in memory is left open"),
                };
            }
            ("memory_access", [Text(kind), read, operands @ ..]) => {
                return self.access(kind, read, operands);
            }
            _ => return self.float_operation(name, values),
        }))
    }

    fn binary(&self, op: Binary, a: Value, b: &Value) -> Result<Value, String> {
        let terms = self.terms();
        let shifts = matches!(op, Binary::Shl | Binary::Lshr | Binary::Ashr);
        Ok(Value::Bits(match (&a, b) {
            (Value::Number(a), Value::Number(b)) => return on_numbers(op, a, b).map(Value::Number),
            (Value::Bits(a), Value::Bits(b)) if shifts => {
                Bits::computed(terms, terms.shift(op, a.term, b.term), &[a, b])
            }
            _ => {
                let both = self.alike(&[a, b.clone()])?;
                let term = terms.binary(op, both[0].term, both[1].term);
                Bits::computed(terms, term, &[&both[0], &both[1]])
            }
        }))
    }

    /// The first is the lowest.
    fn join<'v>(&self, values: impl Iterator<Item = &'v Value>) -> Result<Bits, String> {
        let parts = values.map(|value| match value {
            Value::Bits(bits) => Ok(bits.clone()),
            _ => Err("each part needs a width; write a literal as `(i32 1)`"),
        });
        let whole = Bits::join(self.terms(), parts.collect::<Result<Vec<_>, _>>()?);
        whole
            .filter(|whole| whole.width() <= MAX_WIDTH)
            .ok_or(format!("a value has 1 to {MAX_WIDTH} bits"))
    }

    /// What `at` makes of the bit `index * step`. It is poison unless `part` bits start there.
    fn at_index(
        &self,
        whole: &Bits,
        index: &Bits,
        step: u32,
        part: u32,
        at: impl Fn(u32) -> Bits,
    ) -> Result<Bits, String> {
        let terms = self.terms();
        let last =
            whole.width().checked_sub(part).ok_or("the part is wider than the whole")? / step;
        let number = terms.resize(index.term, index.width().max(32), false);
        let mut result = at(0);
        for position in 1..=last {
            let is_here = terms.is(number, position);
            if terms.as_bool(is_here) != Some(false) {
                result = Bits::choose(terms, is_here, &at(position * step), &result);
            }
        }
        let is_outside = terms.less(terms.number(last, terms.width(number)), number, false);
        Ok(result.poison_if(terms, terms.or(is_outside, index.is_poison(terms))))
    }

    fn access(&mut self, kind: &str, read: &Value, operands: &[Value]) -> Result<Value, Fault> {
        let (terms, state) = (self.terms(), self.call.state);
        if terms.as_bool(self.path) != Some(true) {
            return Err("a memory access cannot depend on a condition".into());
        }
        let operands = operands.iter().map(|operand| self.join([operand].into_iter()));
        let operands = operands.collect::<Result<_, _>>()?;
        let reads = !matches!(read, Value::Number(width) if *width == BigInt::ZERO);
        let (side, width) = (&mut *self.call.side, if reads { shape_of(read)?.total() } else { 1 });
        let number = side.accesses.len();
        side.accesses.push(Access { kind: kind.into(), operands, spaces: self.spaces.clone() });
        if number == side.loaded.len() {
            let (read, step) = (state.given(width), if side.reads_poison { 8 } else { width });
            let byte = |first| {
                let byte = Bits::new(terms, terms.slice(read, first, step.min(width - first)));
                if side.reads_poison { byte.poison_if(terms, state.given(1)) } else { byte }
            };
            let read = Bits::join(terms, (0..width).step_by(step as usize).map(byte));
            let read = read.expect("a width is never 0");
            state.inputs.borrow_mut().push(("what is read".into(), read.clone()));
            side.loaded.push(read);
        }
        let loaded = side.loaded[number].clone();
        Ok(if reads {
            Value::Bits(side.fit(state, &loaded, width))
        } else {
            Value::Results(vec![])
        })
    }
}
