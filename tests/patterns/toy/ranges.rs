//! A number that code computes is never cut to fit.

use isel_runtime::{Dag, Matcher, Opcode, Phase, Value, ValueType};

isel_macros::patterns!("ranges.td");

struct Machine;

impl Hooks for Machine {
    fn doubled(&mut self, dag: &mut Dag, value: Value) -> Option<i64> {
        Some(2 * dag.as_signed(value)?)
    }
}

/// The constant in what replaces `opcode` of `number`, or else the refusal.
fn result(phase: Option<Phase>, opcode: Opcode, number: i64) -> Result<Option<i64>, String> {
    let mut dag = Dag::new(&TABLES.description);
    let constant = dag.constant(ValueType::I32, number as u64);
    let node = dag.node(opcode, ValueType::I32, &[constant]);
    dag.set_root(node);
    let (mut matcher, mut hooks) = (Matcher::new(&TABLES), Bound(Machine));
    matcher.resolve_predicates(&hooks);
    let winner = matcher.match_node(phase, &mut dag, node, &mut hooks, &mut ());
    let winner = winner.map_err(|refusal| refusal.to_string())?;
    Ok(winner.and_then(|_| dag.as_signed(dag.operand(dag.resolve(node), 0))))
}

#[test]
fn a_transform_has_the_range_of_a_literal() {
    for (number, byte) in [(-128, -128), (127, 127), (255, -1)] {
        assert_eq!(result(None, Opcode::ABS, number), Ok(Some(byte)));
    }
    for number in [-129, 256, 300] {
        let refusal = format!(
            "the pattern at ranges.td:19 gets {number} from same, which does not fit in i8"
        );
        assert_eq!(result(None, Opcode::ABS, number), Err(refusal));
    }
}

#[test]
fn so_has_one_in_a_rewrite() {
    let rewritten = |number| result(Some(Phase::COMBINE), Opcode::BITREVERSE, number);
    assert_eq!(rewritten(0xffff), Ok(Some(-1)));
    assert!(
        rewritten(0x10000).unwrap_err().ends_with("65536 from same, which does not fit in i16")
    );
}

#[test]
fn a_128_bit_result_is_checked_whole() {
    assert_eq!(result(None, Opcode::CTPOP, 3), Ok(Some(3 << 40)));
    let refusal = result(None, Opcode::CTPOP, 1 << 24).unwrap_err();
    assert!(refusal.ends_with("18446744073709551616 from scaled, which does not fit in i64"));
}

#[test]
fn a_hook_does_not_match_with_more_than_32_bits() {
    assert_eq!(result(None, Opcode::BSWAP, -(1 << 30)), Ok(Some(-(1 << 31))));
    assert_eq!(result(None, Opcode::BSWAP, -(1 << 30) - 1), Ok(None));
}
