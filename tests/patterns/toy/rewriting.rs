use isel_runtime::*;
use snapbox::{assert_data_eq, str};

use super::block::{Block, I32};
use super::{Bound, Toy, node, phase};

fn rewritten(mut block: Block, results: &[Value], phase: Phase) -> String {
    block.finish(results);
    block.rewrite(phase).map_or_else(|error| error, |()| block.nodes())
}

#[test]
fn results_are_rewritten_in_turn() {
    let (mut block, [a, b]) = Block::new([I32; 2]);
    let zero = block.op_number(Opcode::AND, b, 0);
    let (same, eight) = (block.op(Opcode::ADD, &[zero, a]), block.number(8));
    let product = block
        .dag
        .build(NodeSpec::new(Opcode::MUL, &[I32], &[eight, same]).flags(NodeFlags::NO_SIGNED_WRAP));
    assert_data_eq!(
        rewritten(block, &[product], Phase::COMBINE),
        str![[r#"
t1: i32 = copy_from_reg []
t8: ch = toy_return i32 [t10, t0]
t9: i32 = imm 0x3 []
t10: i32 = shl i32, i32 3 [t1, t9]

"#]]
    );
}

#[test]
fn floats_keep_their_flags_and_vector_literals_are_splats() {
    let (mut block, [x, v]) = Block::new([ValueType::F32, ValueType::V2I32]);
    let two = block.dag.constant(ValueType::F32, 2f32.to_bits().into());
    let doubled = block.dag.build(
        NodeSpec::new(Opcode::FMUL, &[ValueType::F32], &[two, x]).flags(NodeFlags::CONTRACT),
    );
    let cleared = block.op(Opcode::XOR, &[v, v]);
    assert_data_eq!(
        rewritten(block, &[doubled, cleared], Phase::COMBINE),
        str![[r#"
t1: f32 = copy_from_reg []
t6: ch = toy_return f32, v2i32 [t7, t9, t0]
t7: f32 = fadd f32, f32 [t1, t1] CONTRACT
t8: i32 = imm 0x0 []
t9: v2i32 = build_vector i32 0, i32 0 [t8, t8]

"#]]
    );
}

#[test]
fn predicates_and_named_results() {
    let combine = |toy| {
        let (mut block, [a]) = Block::new([I32]);
        block.hooks = Bound(toy);
        let product = block.op_number(Opcode::MUL, a, 5);
        rewritten(block, &[product], Phase::COMBINE)
    };
    assert_data_eq!(
        combine(Toy::default()),
        str![[r#"
t1: i32 = copy_from_reg []
t2: i32 = imm 0x5 []
t3: i32 = mul i32, i32 5 [t1, t2]
t4: ch = toy_return i32 [t3, t0]

"#]]
    );
    assert_data_eq!(
        combine(Toy::plain()),
        str![[r#"
t1: i32 = copy_from_reg []
t4: ch = toy_return i32 [t7, t0]
t5: i32 = add i32, i32 [t1, t1]
t6: i32 = add i32, i32 [t5, t5]
t7: i32 = add i32, i32 [t6, t1]

"#]]
    );
}

#[test]
fn a_load_that_the_result_names_stays() {
    let (mut block, [p]) = Block::new([I32]);
    let byte = block.load_with(
        p,
        MemOperand::new(ValueType::I8, MemFlags::LOAD, 0, 1).extended(Extension::Zero),
    );
    let masked = block.op_number(Opcode::AND, byte, 255);
    assert_data_eq!(
        rewritten(block, &[masked, byte], Phase::COMBINE),
        str![[r#"
t1: i32 = copy_from_reg []
t2: i32,ch = ld<zext i8, addrspace 0, align 1> i32 [t1, t0]
t6: ch = toy_return i32, i32 [t2, t2, t3]

"#]]
    );
}

#[test]
fn several_results() {
    let (mut block, [a, b]) = Block::new([I32; 2]);
    let remainder = block.op(Opcode::UREM, &[a, b]);
    let both = block.dag.build(NodeSpec::new(Opcode::SDIVREM, &[I32; 2], &[a, b]));
    let results: Vec<_> = block.dag.results(both).chain([remainder]).collect();
    assert_data_eq!(
        rewritten(block, &results, Phase::EXPAND),
        str![[r#"
t1: i32 = copy_from_reg []
t2: i32 = copy_from_reg []
t6: ch = toy_return i32, i32, i32 [t9, t11, t8, t0]
t7: i32,i32 = udivrem i32, i32 [t1, t2]
t9: i32 = sdiv i32, i32 [t1, t2]
t10: i32 = mul i32, i32 [t9, t2]
t11: i32 = sub i32, i32 [t1, t10]

"#]]
    );
}

#[test]
fn an_intrinsic_is_lowered_or_refused() {
    let send = |policy| {
        let (mut block, []) = Block::new([]);
        let policy = block.dag.target_constant(I32, policy);
        block.effect(NodeSpec::new(node::int_toy_send, &[], &[policy]));
        block.finish(&[]);
        block
            .rewrite(Phase::LOWER)
            .and_then(|()| block.instructions(&mut ()))
            .unwrap_or_else(|error| error)
    };
    assert_data_eq!(
        send(0b111),
        str![[r#"
SEND 17
RET

"#]]
    );
    assert_data_eq!(send(0b1000), str!["a policy has only three bits"]);
}

#[test]
fn a_loop_names_its_rewrites() {
    let (mut block, [a, b]) = Block::new([I32; 2]);
    let least = block.op(Opcode::SMIN, &[a, b]);
    assert_data_eq!(
        rewritten(block, &[least], phase::Circular),
        str![[r#"
toy.td:113
toy.td:114

"#]]
    );
}
