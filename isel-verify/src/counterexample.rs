//! Shows the inputs for which a pattern is wrong, and what each side makes of them.

use num_bigint::BigUint;

use crate::bits::Bits;
use crate::claim::Claim;
use crate::prove::Model;
use crate::term::{Op, Term, signed};

/// A counterexample in words. The error says what it rests on, if that is a guess.
pub fn describe(claim: &Claim, model: &Model) -> Result<Vec<String>, String> {
    let (terms, (query, numbers)) = (&claim.state.terms, claim.query());
    let mut used = Vec::new();
    let mut is_used = vec![false; query.nodes.len()];
    is_used[query.is_wrong.index()] = true;
    for (index, node) in query.nodes.iter().enumerate().rev() {
        if is_used[index] {
            node.operands.iter().for_each(|operand| is_used[operand.index()] = true);
            used.extend(if let Op::Variable(number, _) = node.op {
                Some(numbers[number as usize])
            } else {
                None
            });
        }
    }
    if let Some(reason) = used.iter().rev().find_map(|&number| claim.state.guess_reason(number)) {
        return Err(reason);
    }
    let value = |term: Term| {
        let fixed = terms.substitute(term, |number, _, width| {
            let known =
                numbers.iter().position(|&other| other == number).map(|at| model[at].clone());
            Some(terms.number(known.unwrap_or_default(), width))
        });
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
            |term| matches!(terms.node(term).op, Op::Variable(number, _) if used.contains(&number));
        terms.reachable(&[bits.term, bits.is_poison(terms)]).into_iter().any(is_used)
    };
    let inputs = claim.state.inputs.borrow();
    let inputs = inputs.iter().filter(|(_, bits)| matters(bits));
    let mut lines: Vec<_> =
        inputs.map(|(label, bits)| format!("{label} = {}", show(bits))).collect();
    if holds(claim.panics) {
        lines.push("a code block overflows or divides by zero".into());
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
        Some(format) => {
            format!("{hex} ({:?})", format.to_f64(value.try_into().unwrap_or_default()))
        }
        None if value.bit(u64::from(width) - 1) => {
            format!("{hex} ({value} or {})", signed(value, width))
        }
        None => format!("{hex} ({value})"),
    }
}
