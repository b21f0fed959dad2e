//! Tells which integers of more than 64 bits are constants that need no division.

use super::bits::{constant_bits, locate};
use isel_runtime::{Dag, Value};

/// Each bit from the lowest on, where it is that of a constant.
fn bits(dag: &Dag, value: Value) -> impl Iterator<Item = Option<bool>> {
    (0..dag.ty(value).bits()).map(move |at| {
        let (source, offset) = locate(dag, value, at, 1);
        constant_bits(dag, source, offset).map(|bits| bits & 1 == 1)
    })
}

/// Whether each bit above the lowest one that is set is `fill`.
fn is_filled(dag: &Dag, value: Value, fill: bool) -> bool {
    let mut rest = bits(dag, value).skip_while(|&bit| bit == Some(false));
    rest.next() == Some(Some(true)) && rest.all(|bit| bit == Some(fill))
}

pub(crate) fn is_power_of_two(dag: &Dag, value: Value) -> bool {
    is_filled(dag, value, false)
}

pub(crate) fn is_negated_power_of_two(dag: &Dag, value: Value) -> bool {
    is_filled(dag, value, true)
}

/// Whether a value is a constant below 2^16.
pub(crate) fn is_short(dag: &Dag, value: Value) -> bool {
    bits(dag, value).enumerate().all(|(at, bit)| bit.is_some_and(|bit| !bit || at < 16))
}
