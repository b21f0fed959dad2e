//! Shows the inputs for which a pattern is wrong, and what each side makes of them.

use num_bigint::BigUint;

use crate::bits::Bits;
use crate::claim::Claim;
use crate::meaning::fast_math::FLAGS;
use crate::prove::Model;
use crate::rust::ANY_INTEGER_WIDTH;
use crate::term::{Op, Role, Term, signed};

/// A counterexample in words. The error says what it rests on, if that is a guess.
pub fn describe(claim: &Claim, model: &Model) -> Result<Vec<String>, String> {
    let (terms, (_, numbers)) = (&claim.state.terms, claim.query());
    let known = |number, width| {
        let known = numbers.iter().position(|&other| other == number).map(|at| model[at].clone());
        terms.number(known.unwrap_or_default(), width)
    };
    let for_any_guess = terms.substitute(claim.is_wrong, |number, role, width| {
        (role == Role::Given).then(|| known(number, width))
    });
    if let Some(reason) = claim.state.guess_in(for_any_guess) {
        return Err(reason);
    }
    let used = terms.reachable(&[claim.is_wrong]);
    let value = |term: Term| {
        let fixed = terms.substitute(term, |number, _, width| Some(known(number, width)));
        terms.as_constant(fixed).expect("it has no variable left")
    };
    let holds = |condition| value(condition).bit(0);
    let show = |bits: &Bits| {
        let lane = |index| match bits.lane(terms, index) {
            lane if holds(lane.is_poison(terms)) => "poison".to_owned(),
            lane => number(&value(lane.term), &lane),
        };
        match (0..bits.shape.lanes).map(lane).collect::<Vec<_>>().join(", ") {
            lanes if bits.shape.lanes > 1 => format!("<{lanes}>"),
            scalar => scalar,
        }
    };
    let matters = |bits: &Bits| {
        let is_used =
            |term| matches!(terms.node(term).op, Op::Variable(..)) && used.contains(&term);
        terms.reachable(&[bits.term, bits.is_poison(terms)]).into_iter().any(is_used)
    };
    let inputs = claim.state.inputs.borrow();
    // Nearly every rewrite of floats has these inputs, so only those that are set are worth a line.
    let is_clear_flag = |label: &str, bits: &Bits| {
        FLAGS.iter().any(|flag| label.ends_with(flag)) && !holds(bits.term)
    };
    let inputs = inputs.iter().filter(|(label, bits)| matters(bits) && !is_clear_flag(label, bits));
    let mut lines: Vec<_> =
        inputs.map(|(label, bits)| format!("{label} = {}", show(bits))).collect();
    if holds(claim.panics) {
        lines.push("a code block overflows, divides by zero or panics".into());
    } else if holds(claim.overflows) {
        lines.push(
            "a constant of the result does not fit in its type, so the matcher refuses it".into(),
        );
    } else if holds(claim.is_undefined) {
        lines.push("the result's behaviour is undefined, and the source's is not".into());
    } else {
        for comparison in claim.comparisons.iter().filter(|comparison| holds(comparison.differs)) {
            lines.push(format!("{} in the source: {}", comparison.label, show(&comparison.source)));
            lines.push(format!("{} in the result: {}", comparison.label, show(&comparison.result)));
        }
    }
    Ok(lines)
}

fn number(value: &BigUint, lane: &Bits) -> String {
    let width = lane.width();
    let hex = format!("0x{value:0digits$x}", digits = width.div_ceil(4) as usize);
    match lane.shape.format {
        _ if width == 1 => value.bit(0).to_string(),
        // Such a width stands for an integer of any type.
        None if width == ANY_INTEGER_WIDTH => signed(value, width).to_string(),
        Some(format) => {
            format!("{hex} ({:?})", format.to_f64(value.try_into().unwrap_or_default()))
        }
        None if value.bit(u64::from(width) - 1) => {
            format!("{hex} ({value} or {})", signed(value, width))
        }
        None => format!("{hex} ({value})"),
    }
}
