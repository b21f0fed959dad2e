//! What proofs assume of the inputs and the flags that a result gets from the matcher.

use isel_runtime::{Dag, Matcher, NodeFlags, NodeSpec, Opcode, Phase, PhysReg, Value, ValueType};

isel_macros::patterns!("handed_on.td");

const I32: ValueType = ValueType::I32;
const F32: ValueType = ValueType::F32;

impl Hooks for () {}

/// What replaces `root`.
fn rewritten(dag: &mut Dag, root: Value) -> Value {
    dag.set_root(root);
    let fired = Matcher::new(&TABLES).rewrite(Phase::COMBINE, dag, root, &mut Bound(()), &mut ());
    assert!(fired.unwrap().is_some());
    dag.resolve(root)
}

fn with_constant(dag: &mut Dag, opcode: Opcode, value: Value, number: u64) -> Value {
    let number = dag.constant(I32, number);
    let root = dag.node(opcode, I32, &[value, number]);
    rewritten(dag, root)
}

#[test]
fn an_input_that_is_repeated_is_frozen_if_it_comes_from_undef() {
    let dag = &mut Dag::new(&TABLES.description);
    let (undef, known) = (dag.undef(I32), dag.copy_from_reg(I32, PhysReg::new(1), false));
    let computed = (0..100).fold(undef, |value, _| dag.node(Opcode::XOR, I32, &[known, value]));
    let frozen = dag.node(Opcode::FREEZE, I32, &[computed]);
    for (input, wanted) in
        [(computed, frozen), (undef, dag.constant(I32, 0)), (known, known), (frozen, frozen)]
    {
        let sum = with_constant(dag, Opcode::SHL, input, 1);
        assert_eq!(dag.operands(sum), [wanted, wanted]);
        let sum = with_constant(dag, Opcode::MUL, input, 3);
        assert_eq!(dag.operands(dag.operand(sum, 0)), [wanted]);
        let sum = with_constant(dag, Opcode::SUB, input, 1);
        assert_eq!(dag.operand(sum, 0), input);
    }
}

#[test]
fn fast_math_flags_pass_only_between_nodes_that_compute() {
    let dag = &mut Dag::new(&TABLES.description);
    let inputs = [1, 2].map(|number| dag.copy_from_reg(F32, PhysReg::new(number), false));
    let root = dag.build(NodeSpec::new(Opcode::FSUB, &[F32], &inputs).flags(NodeFlags::FAST));
    let sum = rewritten(dag, root);
    let flags = [sum, dag.operand(sum, 0), dag.operand(sum, 1)].map(|node| dag.flags(node));
    let kept = NodeFlags::FAST - NodeFlags::NO_INFS;
    assert_eq!(flags, [kept, NodeFlags::empty(), kept]);

    let operands = [dag.node(Opcode::BITCAST, I32, &inputs[..1]), dag.constant(I32, 1 << 31)];
    let bits = dag.node(Opcode::XOR, I32, &operands);
    let root = dag.build(NodeSpec::new(Opcode::BITCAST, &[F32], &[bits]).flags(NodeFlags::FAST));
    let negation = rewritten(dag, root);
    assert_eq!(dag.flags(negation), NodeFlags::empty());
}
