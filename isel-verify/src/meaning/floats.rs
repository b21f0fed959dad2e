//! The floating-point operations that meanings are made of.

use super::apply::{Fault, Frame, Value};
use super::operations::shape_of;
use crate::bits::{Bits, Shape};
use crate::term::{Binary, Float, FloatOp, Format, Op, Rounding, Term};

/// The widest integer that converts to or from a float.
const MAX_INTEGER: u32 = 128;

/// Bits that no type made a float are read by their width.
fn format_of(value: &Value) -> Result<Format, String> {
    let shape = shape_of(value)?;
    let format = shape.format.filter(|_| shape.lanes == 1).or(Format::of_width(shape.total()));
    format.ok_or(format!("no float has {} bits", shape.total()))
}

fn arithmetic_named(name: &str) -> Option<(FloatOp, usize)> {
    Some(match name {
        "ieee_add" => (FloatOp::Add, 2),
        "ieee_mul" => (FloatOp::Mul, 2),
        "ieee_div" => (FloatOp::Div, 2),
        "ieee_fma" => (FloatOp::Fma, 3),
        "ieee_sqrt" => (FloatOp::Sqrt, 1),
        "ieee_floor" => (FloatOp::ToIntegral(Rounding::Down), 1),
        "ieee_ceil" => (FloatOp::ToIntegral(Rounding::Up), 1),
        "ieee_trunc" => (FloatOp::ToIntegral(Rounding::ToZero), 1),
        "ieee_round_even" => (FloatOp::ToIntegral(Rounding::ToEven), 1),
        "ieee_round_away" => (FloatOp::ToIntegral(Rounding::Away), 1),
        _ => return None,
    })
}

impl Frame<'_, '_> {
    pub fn float_operation(&mut self, name: &str, values: &[Value]) -> Result<Value, Fault> {
        let is_signed = name.ends_with("_signed");
        let (op, format, operands) = match (name, values, arithmetic_named(name)) {
            (_, _, Some((op, count))) if values.len() == count => {
                let operands = self.alike(values)?;
                let typed =
                    operands.iter().find(|x| x.shape.format.is_some()).unwrap_or(&operands[0]);
                (op, format_of(&Value::Bits(typed.clone()))?, operands)
            }
            ("ieee_convert", [from @ Value::Bits(a), to], _) => {
                (FloatOp::ConvertFrom(format_of(from)?), format_of(to)?, vec![a.clone()])
            }
            ("ieee_from_signed" | "ieee_from_unsigned", [Value::Bits(a), to], _) => {
                check_integer(a.width())?;
                (FloatOp::FromInteger { is_signed }, format_of(to)?, vec![a.clone()])
            }
            ("ieee_to_signed" | "ieee_to_unsigned", [from @ Value::Bits(a), to], _) => {
                let width = check_integer(shape_of(to)?.total())?;
                return Ok(Value::Bits(self.to_integer(a, format_of(from)?, width, is_signed)));
            }
            ("ieee_fraction_width", [value], _) => {
                return Ok(Value::Number(format_of(value)?.fraction_width().into()));
            }
            ("ieee_nan", [value], _) => {
                let (terms, format) = (self.terms(), format_of(value)?);
                let nan = Bits::new(terms, self.any_nan(format, terms.truth(false)));
                return Ok(Value::Bits(
                    nan.cast(terms, Shape { format: Some(format), ..nan.shape }),
                ));
            }
            ("ieee_is_float", [value], _) => return Ok(shape_of(value)?.format.is_some().into()),
            _ => return Err(format!("`{name}` does not take these operands").into()),
        };
        let terms = self.terms();
        let state = self.call.state;
        let inputs: Vec<_> = match op {
            FloatOp::FromInteger { .. } => vec![operands[0].term],
            FloatOp::ConvertFrom(from) => vec![state.with_one_nan(operands[0].term, from)],
            _ => operands.iter().map(|operand| state.with_one_nan(operand.term, format)).collect(),
        };
        let mut term = terms.make(Op::Float(Float { op, format }), format.width(), &inputs);
        if !matches!(op, FloatOp::FromInteger { .. }) {
            // LangRef lets a generic node pass a signalling NaN on. Hardware makes it quiet.
            let from = if let FloatOp::ConvertFrom(from) = op { from } else { format };
            let passed_on = operands.iter().filter(|_| self.call.opcode.is_some());
            let may_signal = terms.any(passed_on.map(|operand| {
                let is_quiet = terms.slice(operand.term, from.fraction_width() - 1, 1);
                terms.and(terms.is_nan(operand.term, from), terms.not(is_quiet))
            }));
            let nan = self.any_nan(format, may_signal);
            term = state.with_other_nan(term, format, nan);
        }
        let result = Bits::computed(terms, term, &operands.iter().collect::<Vec<_>>());
        Ok(Value::Bits(result.cast(terms, Shape { format: Some(format), ..result.shape })))
    }

    /// A NaN with any sign and payload. It is quiet unless `may_signal` holds.
    fn any_nan(&mut self, format: Format, may_signal: Term) -> Term {
        let (terms, width, below) = (self.terms(), format.width(), format.fraction_width() - 1);
        let open = self.call.side.float_bits(self.call.state, width);
        let payload = terms.slice(open, 0, below);
        // Without a payload, a signalling NaN would be an infinity.
        let signals =
            terms.all([may_signal, terms.not(terms.is(payload, 0)), terms.slice(open, below, 1)]);
        let parts =
            [terms.sign(open), terms.number(-1, width - below - 2), terms.not(signals), payload];
        parts.into_iter().reduce(|high, low| terms.concat(high, low)).expect("there are four parts")
    }

    /// Poison unless the whole part fits.
    fn to_integer(&self, a: &Bits, format: Format, width: u32, is_signed: bool) -> Bits {
        let terms = self.terms();
        let number = self.call.state.with_one_nan(a.term, format);
        let float = |op, width| terms.make(Op::Float(Float { op, format }), width, &[number]);
        let below = |a: Term, limit: u128| terms.not(terms.magnitude_exceeds(a, limit - 1));
        let (limit, is_negative) =
            (format.power_of_two(width - u32::from(is_signed)), terms.sign(a.term));
        let fits_if_negative = if is_signed {
            // The least integer fits too, and so does all that is less than 1 away from it.
            let ulp_shift = format.fraction_width().saturating_sub(width - 1);
            below(a.term, (limit + (1 << ulp_shift)).min(format.infinity()))
        } else {
            below(a.term, format.power_of_two(0))
        };
        let fits = terms.choose(is_negative, fits_if_negative, below(a.term, limit));
        let value = float(FloatOp::ToInteger { is_signed }, width);
        let value = terms.binary(Binary::And, value, terms.resize(fits, width, true));
        Bits::new(terms, value).poison_if(terms, terms.or(a.is_poison(terms), terms.not(fits)))
    }
}

fn check_integer(width: u32) -> Result<u32, Fault> {
    let skip = format!("floats convert to and from integers of at most {MAX_INTEGER} bits");
    if width > MAX_INTEGER { Err(Fault::Stop(crate::state::Stop::Skip(skip))) } else { Ok(width) }
}
