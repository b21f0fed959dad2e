//! What the flags `nnan`, `ninf` and `nsz` do to a node, as LangRef's "Fast-Math Flags" says.

use isel_runtime::Opcode;

use super::apply::{Call, Value};
use crate::bits::Bits;
use crate::term::Term;

/// The fast-math flags that have a meaning. The others allow rewrites, and change no node's value.
pub const FLAGS: [&str; 3] = ["NO_NANS", "NO_INFS", "NO_SIGNED_ZEROS"];

/// The flags of one node.
pub struct FastMath {
    /// `None` for a node of the target's own.
    opcode: Option<Opcode>,
    no_nans: Term,
    no_infinities: Term,
    no_signed_zeros: Term,
}

/// Whether the matcher hands fast-math flags to such a node, and takes them from it.
pub fn takes_flags(opcode: Option<Opcode>, has_floats: bool) -> bool {
    has_floats && opcode.is_none_or(Opcode::takes_fast_math_flags)
}

impl FastMath {
    /// `None` if the node has none of the flags.
    pub fn of(call: &Call<'_>, operands: &[Value]) -> Option<Self> {
        let is_float = |it: &Value| matches!(it, Value::Bits(bits) if bits.shape.format.is_some());
        let has_floats =
            operands.iter().any(is_float) || call.results.iter().any(|it| it.format.is_some());
        if operands.is_empty() || !takes_flags(call.opcode, has_floats) {
            return None;
        }
        let flags = FLAGS.map(call.flag);
        let [no_nans, no_infinities, no_signed_zeros] =
            flags.map(|flag| flag.unwrap_or(call.state.terms.truth(false)));
        let own = Self { opcode: call.opcode, no_nans, no_infinities, no_signed_zeros };
        flags.iter().any(Option::is_some).then_some(own)
    }

    /// The operands as the node may take them.
    pub fn operands(&self, call: &mut Call<'_>, operands: &[Value]) -> Vec<Value> {
        // For the other generic nodes, the sign of a zero shows only in that of a zero result.
        let sees_signs = matches!(
            self.opcode,
            None | Some(
                Opcode::FDIV
                    | Opcode::FCOPYSIGN
                    | Opcode::IS_FPCLASS
                    | Opcode::FP_TO_FP16
                    | Opcode::FP_TO_BF16
            )
        );
        let mut operand = |operand: &Value| match operand {
            Value::Bits(bits) if sees_signs => Value::Bits(self.with_open_zeros(call, bits)),
            other => other.clone(),
        };
        operands.iter().map(&mut operand).collect()
    }

    /// A result is poison in each lane where it, or an operand, is what a flag rules out.
    pub fn result(&self, call: &mut Call<'_>, operands: &[Value], result: &Bits) -> Bits {
        let (terms, shape) = (&call.state.terms, result.shape);
        // A choice is not spoiled by the value that it does not take.
        let read = match self.opcode {
            Some(Opcode::SELECT | Opcode::VSELECT) => 0,
            Some(Opcode::SELECT_CC) => 2,
            _ => operands.len(),
        };
        let floats = operands.iter().take(read).filter_map(|operand| match operand {
            Value::Bits(bits) => Some(bits),
            _ => None,
        });
        let floats: Vec<_> = floats.chain([result]).collect();
        let lane = |index| {
            let is_excluded = floats.iter().flat_map(|bits| {
                let own = bits.shape.lanes == shape.lanes;
                let lanes = if own { index..index + 1 } else { 0..bits.shape.lanes };
                lanes.filter_map(|lane| {
                    let (format, number) = (bits.shape.format?, bits.lane(terms, lane).term);
                    let is_infinite = terms.is(terms.magnitude(number), format.infinity());
                    let is_nan = terms.and(self.no_nans, terms.is_nan(number, format));
                    Some(terms.or(is_nan, terms.and(self.no_infinities, is_infinite)))
                })
            });
            result.lane(terms, index).poison_if(terms, terms.any(is_excluded))
        };
        let result = Bits::join(terms, (0..shape.lanes).map(lane)).expect("a type has a lane");
        self.with_open_zeros(call, &result.cast(terms, shape))
    }

    fn with_open_zeros(&self, call: &mut Call<'_>, bits: &Bits) -> Bits {
        let (state, terms, shape) = (call.state, &call.state.terms, bits.shape);
        if shape.format.is_none() || terms.as_bool(self.no_signed_zeros) == Some(false) {
            return bits.clone();
        }
        let lane = |index| {
            let mut lane = bits.lane(terms, index);
            let magnitude = terms.magnitude(lane.term);
            let is_zero = terms.is(magnitude, 0);
            let is_open = terms.and(self.no_signed_zeros, is_zero);
            let sign = terms.choose(is_open, call.side.float_bits(state, 1), terms.sign(lane.term));
            lane.term = terms.concat(sign, magnitude);
            lane
        };
        Bits::join(terms, (0..shape.lanes).map(lane)).expect("a type has a lane").cast(terms, shape)
    }
}
