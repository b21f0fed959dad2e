//! Finds which lanes of a vector are read.

use super::Uses;
use crate::ir::{Body, Constant, Module, Op, ValueId};

/// Bit `n` is set if lane `n` of the value may be read; for a struct, of its first member. Lanes from
/// the 32nd on share all bits.
pub(crate) fn used_lanes(module: &Module, body: &Body, uses: &Uses, value: ValueId) -> u32 {
    let bit = |lane: u64| if lane < 32 { 1 << lane } else { u32::MAX };
    let read_by = |&user: &ValueId| match (body[user].op, body.operands(&body[user])) {
        (Op::ExtractElement, &[vector, lane]) if vector.value() == Some(value) => {
            lane.bits().map_or(u32::MAX, bit)
        }
        (Op::Shuffle, &[_, right, mask]) if right.value() != Some(value) => {
            match module.constant_of(mask) {
                Some(Constant::Members(mask)) => {
                    mask.iter().filter_map(|lane| lane.bits()).map(bit).fold(0, |a, b| a | b)
                }
                _ => u32::MAX,
            }
        }
        (Op::ExtractValue, &[_, index, ..]) if index.bits() != Some(0) => 0,
        (Op::ExtractValue, [_, _]) if module.types.value_type(body[user].ty).is_some() => {
            used_lanes(module, body, uses, user)
        }
        _ => u32::MAX,
    };
    uses.of(value).iter().map(read_by).fold(0, |a, b| a | b)
}
