//! Finds values that are only the bytes of others, moved around.

use isel_runtime::{Dag, Opcode, Value, ValueType};

/// How far the search goes into operands.
const DEPTH: u32 = 7;
/// The operations that a permutation must stand for. Shorter trees have patterns of their own.
const WORTHWHILE: u32 = 4;
/// The selector of a byte that is zero.
const ZERO: i64 = 0x0c;

/// A byte of a value, or none for zero.
type Byte = Option<(Value, u64)>;

/// The bytes of a value, and how many operations are needed only to compute it from them.
fn bytes(dag: &Dag, value: Value, depth: u32, alone: bool) -> ([Byte; 4], u32) {
    let own = ([0, 1, 2, 3].map(|index| Some((value, index))), 0);
    let Some(depth) = depth.checked_sub(1) else { return own };
    let alone = alone && dag.has_one_use(value);
    let of = |operand| bytes(dag, operand, depth, alone);
    let whole_bytes =
        |amount| dag.as_unsigned(amount).filter(|bits| bits % 8 == 0).map(|bits| bits as usize / 8);
    let is_word = |value| matches!(dag.ty(value), ValueType::I32 | ValueType::I16);
    let found = match (dag.opcode(value), dag.operands(value)) {
        (Opcode::TRUNCATE | Opcode::ANY_EXTEND, &[inner]) if is_word(inner) => return of(inner),
        (Opcode::ZERO_EXTEND, &[inner]) if is_word(inner) => {
            let ([a, b, ..], count) = of(inner);
            Some(([a, b, None, None], count))
        }
        _ if dag.ty(value) != ValueType::I32 => None,
        (Opcode::AND, &[inner, mask]) => {
            let mask = dag.as_unsigned(mask).map(|mask| (mask as u32).to_le_bytes());
            mask.filter(|mask| mask.iter().all(|byte| matches!(byte, 0 | 0xff))).map(|mask| {
                let (from, count) = of(inner);
                (std::array::from_fn(|at| from[at].filter(|_| mask[at] != 0)), count)
            })
        }
        (opcode @ (Opcode::SHL | Opcode::SRL), &[inner, amount]) => whole_bytes(amount).map(|by| {
            let (from, count) = of(inner);
            let source =
                |at: usize| if opcode == Opcode::SHL { at.wrapping_sub(by) } else { at + by };
            (std::array::from_fn(|at| from.get(source(at)).copied().flatten()), count)
        }),
        (Opcode::OR, &[left, right]) => {
            let ((left, first), (right, second)) = (of(left), of(right));
            let is_disjoint = (0..4).all(|at| left[at].is_none() || right[at].is_none());
            is_disjoint.then(|| (std::array::from_fn(|at| left[at].or(right[at])), first + second))
        }
        _ => None,
    };
    found.map_or(own, |(bytes, count)| (bytes, count + u32::from(alone)))
}

/// The sources and the selector of a `v_perm_b32` that computes an `or`.
pub(super) fn permutation(dag: &Dag, value: Value) -> Option<(Value, Value, i64)> {
    let [left, right] = dag.as_node(value, Opcode::OR).filter(|_| dag.is_divergent(value))?;
    let [(left, first), (right, second)] = [left, right].map(|side| bytes(dag, side, DEPTH, true));
    if 1 + first + second < WORTHWHILE {
        return None;
    }
    // The second source has the selectors 0 to 3.
    let (mut sources, mut selector) = ([None; 2], 0);
    for (at, pair) in left.into_iter().zip(right).enumerate() {
        let choice = match pair {
            (None, None) => ZERO,
            (Some(_), Some(_)) => return None,
            (Some((source, byte)), None) | (None, Some((source, byte))) => {
                let position =
                    sources.iter_mut().position(|it| *it.get_or_insert(source) == source)?;
                4 * position as i64 + byte as i64
            }
        };
        selector |= choice << (8 * at);
    }
    Some((sources[1].or(sources[0])?, sources[0]?, selector))
}
