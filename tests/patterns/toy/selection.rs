use isel_runtime::*;
use snapbox::{assert_data_eq, str};

use super::block::{Block, I32};
use super::{Bound, TABLES, Toy, node};

#[test]
fn constants() {
    let (mut block, []) = Block::new([]);
    let (zero, negative) = (block.number(0), block.number(-5));
    let wide = block.dag.constant(ValueType::I64, 0x7_ffff_fffe);
    let float = block.dag.constant(ValueType::F32, 1f32.to_bits().into());
    let undefined = block.dag.undef(I32);
    assert_data_eq!(
        block.select(&[zero, negative, wide, float, undefined]),
        str![[r#"
MOVI %0:Word, -5
MOVI %1:Word, -2
MOVI %2:Word, 7
REG_SEQUENCE %3:Pair, %1, low, %2, high
MOVF %4:Word, Float(f32, 1065353216)
IMPLICIT_DEF %5:Word
RET ZERO, %0, %3, %4, %5

"#]]
    );
}

#[test]
fn immediates_on_either_side_and_transformed() {
    let (mut block, [a]) = Block::new([I32]);
    let three = block.number(3);
    let commuted = block.op(Opcode::ADD, &[three, a]);
    let (subtracted, large) =
        (block.op_number(Opcode::SUB, a, 9), block.op_number(Opcode::ADD, a, 2048));
    assert_data_eq!(
        block.select(&[commuted, subtracted, large]),
        str![[r#"
ADDI %1:Word, %0, 3
ADDI %2:Word, %0, -9
MOVI %3:Word, 2048
ADD %4:Word, %0, %3
RET %1, %2, %4

"#]]
    );
}

#[test]
fn the_subtarget_decides() {
    let select = |toy| {
        let (mut block, [a, b]) = Block::new([I32; 2]);
        block.hooks = Bound(toy);
        let product = block.op(Opcode::MUL, &[a, b]);
        let sum = block.op(Opcode::ADD, &[b, product]);
        block.select(&[sum])
    };
    assert_data_eq!(
        select(Toy::default()),
        str![[r#"
MAC %2:Word, %0, %1, %1
RET %2

"#]]
    );
    assert_data_eq!(select(Toy::plain()), str!["i32 = mul i32, i32: no pattern"]);
}

#[test]
fn repeated_names_and_node_predicates() {
    let (mut block, [a, b]) = Block::new([I32; 2]);
    let lane = block.dag.node(node::int_toy_lane, I32, &[]);
    let results = [[a, a], [a, b], [lane, a]].map(|operands| block.op(Opcode::ADD, &operands));
    let difference = block.op(Opcode::SUB, &[b, a]);
    assert_data_eq!(
        block.select(&[&results[..], &[difference]].concat()),
        str![[r#"
DOUBLE %2:Word, %0
ADD %3:Word, %0, %1
LANE %4:Word DIVERGENT
VADD %5:Word, %4, %0
SUB %6:Word, %1, %0
RET %2, %3, %5, %6

"#]]
    );

    let (mut block, [a, b]) = Block::new([I32; 2]);
    let difference = block.op(Opcode::SUB, &[a, b]);
    assert_data_eq!(block.select(&[difference]), str!["i32 = sub i32, i32: no pattern"]);
}

#[test]
fn subregisters_classes_and_bare_results() {
    let (mut block, [wide]) = Block::new([ValueType::I64]);
    let sum = block.op(Opcode::ADD, &[wide, wide]);
    let low = block.dag.node(Opcode::TRUNCATE, I32, &[sum]);
    let reversed = block.op(Opcode::BITREVERSE, &[low]);
    let float = block.dag.node(Opcode::BITCAST, ValueType::F32, &[reversed]);
    assert_data_eq!(
        block.select(&[float]),
        str![[r#"
ADD %1:Pair, %0, %0
COPY %2:Word, %1:low
COPY %4:Odd, %2
REV %3:Odd, %4
RET %3

"#]]
    );
}

#[test]
fn only_fast_math_flags_reach_inner_instructions() {
    let (mut block, [a, b]) = Block::new([ValueType::F32; 2]);
    let flags = NodeFlags::NO_NANS | NodeFlags::EXACT;
    let difference =
        block.dag.build(NodeSpec::new(Opcode::FSUB, &[ValueType::F32], &[a, b]).flags(flags));
    assert_data_eq!(
        block.select(&[difference]),
        str![[r#"
FNEG %2:Word, %1 NO_NANS
FADD %3:Word, %0, %2 NO_NANS EXACT
RET %3

"#]]
    );
}

#[test]
fn several_results() {
    let (mut block, [a, b]) = Block::new([I32; 2]);
    let divided = block.dag.build(NodeSpec::new(Opcode::UDIVREM, &[I32; 2], &[a, b]));
    let [both, picked] = [[a, b], [b, a]].map(|operands| {
        block.dag.build(NodeSpec::new(node::toy_add_carry, &[I32, ValueType::I1], &operands))
    });
    let carry = block.dag.node(Opcode::ZERO_EXTEND, I32, &[block.dag.result(picked, 1)]);
    let results: Vec<_> =
        block.dag.results(divided).chain(block.dag.results(both)).chain([carry]).collect();
    assert_data_eq!(
        block.select(&results),
        str![[r#"
DIV %2:Word, %0, %1
REM %3:Word, %0, %1
ADDC %4:Word, %5:Word, %0, %1
ADDC %6:Word, %7:Word, %1, %0
RET %2, %3, %4, %5, %7

"#]]
    );
}

#[test]
fn fixed_registers() {
    let (mut block, [a, b, x]) = Block::new([I32, I32, ValueType::F32]);
    let code = block.dag.cond_code(CondCode::EQ);
    let equal = block.dag.node(Opcode::SETCC, ValueType::I1, &[a, b, code]);
    let (chosen, rounded) =
        (block.op(Opcode::SELECT, &[equal, b, a]), block.op(node::toy_round, &[x, a]));
    assert_data_eq!(
        block.select(&[chosen, rounded]),
        str![[r#"
CMP %0, %1
PICK %3:Word, %1, %0
COPY MODE, %0
ROUND %4:Word, %2
RET %3, %4

"#]]
    );
}

#[test]
fn addresses_defaults_and_memory_predicates() {
    let (mut block, [base]) = Block::new([I32]);
    let (near, far) =
        (block.op_number(Opcode::ADD, base, -8), block.op_number(Opcode::ADD, base, 0x1003));
    let memory = |ty, space, align| MemOperand::new(ty, MemFlags::LOAD, space, align);
    let aligned = block.load_with(near, memory(I32, 3, 8));
    let unaligned = block.load_with(base, memory(I32, 3, 2));
    let byte = block.load_with(far, memory(ValueType::I8, 1, 1).extended(Extension::Zero));
    block.store(byte, near);
    assert_data_eq!(
        block.select(&[aligned, unaligned]),
        str![[r#"
LOAD %1:Word, %0, -8, 1 (i32 in 3)
LOAD %2:Word, %0, 0, 7 (i32 in 3)
MOVI %3:Word, 4096
ADD %4:Word, %0, %3
LOADB %5:Word, %4, 3 (i8 in 1)
STORE %5, %0, -8, 7 (i32 in 0)
RET %1, %2

"#]]
    );
}

#[test]
fn a_folded_load_keeps_its_place_in_the_chain() {
    let (mut block, [a, p]) = Block::new([I32; 2]);
    block.store(p, a);
    let loaded = block.load(p);
    block.store(a, p);
    let sum = block.op(Opcode::ADD, &[loaded, a]);
    assert_data_eq!(
        block.select(&[sum]),
        str![[r#"
STORE %1, %0, 0, 7 (i32 in 0)
ADDM %2:Word, %0, %1 (i32 in 0)
STORE %0, %1, 0, 7 (i32 in 0)
RET %2

"#]]
    );
}

#[test]
fn a_load_with_another_user_is_not_repeated() {
    let (mut block, [a, p]) = Block::new([I32; 2]);
    let loaded = block.load(p);
    let sum = block.op(Opcode::ADD, &[loaded, a]);
    assert_data_eq!(
        block.select(&[sum, loaded]),
        str![[r#"
LOAD %2:Word, %1, 0, 7 (i32 in 0)
ADD %3:Word, %2, %0
RET %3, %2

"#]]
    );
}

#[test]
fn a_fold_makes_no_cycle() {
    let (mut block, [a, p]) = Block::new([I32; 2]);
    let first = block.load(p);
    block.store(a, p);
    let second = block.load(p);
    let shifted = block.op_number(Opcode::SHL, second, 1);
    let sum = block.op(Opcode::ADD, &[first, shifted]);
    assert_data_eq!(
        block.select(&[sum]),
        str![[r#"
LOAD %2:Word, %1, 0, 7 (i32 in 0)
STORE %0, %1, 0, 7 (i32 in 0)
LOAD %3:Word, %1, 0, 7 (i32 in 0)
SHLI %4:Word, %3, 1
ADD %5:Word, %2, %4
RET %5

"#]]
    );
}

#[test]
fn a_load_and_a_store_merge_unless_something_comes_between() {
    let increment = |between: fn(&mut Block, Value)| {
        let (mut block, [p, q]) = Block::new([I32; 2]);
        let loaded = block.load(p);
        between(&mut block, q);
        let sum = block.op_number(Opcode::ADD, loaded, 1);
        block.store(sum, p);
        block.select(&[])
    };
    assert_data_eq!(
        increment(|_, _| {}),
        str![[r#"
INCM %0
RET

"#]]
    );
    assert_data_eq!(
        increment(|block, q| block.store(q, q)),
        str![[r#"
LOAD %2:Word, %0, 0, 7 (i32 in 0)
STORE %1, %1, 0, 7 (i32 in 0)
ADDI %3:Word, %2, 1
STORE %3, %0, 0, 7 (i32 in 0)
RET

"#]]
    );
    let beside = |block: &mut Block, q| {
        let after_load = std::mem::replace(&mut block.chain, block.dag.entry());
        block.store(q, q);
        block.chain = block.dag.token_factor(&[after_load, block.chain]);
    };
    assert_data_eq!(
        increment(beside),
        str![[r#"
STORE %1, %1, 0, 7 (i32 in 0)
INCM %0
RET

"#]]
    );
}

#[test]
fn an_unused_result_may_be_dropped() {
    let (mut block, [p, a]) = Block::new([I32; 2]);
    let memory = MemOperand::new(I32, MemFlags::LOAD | MemFlags::STORE, 0, 4);
    let [_, used] = [(); 2].map(|()| {
        block.effect(NodeSpec::new(Opcode::ATOMIC_LOAD_ADD, &[I32], &[p, a]).memory(memory))
    });
    assert_data_eq!(
        block.select(&[used]),
        str![[r#"
XADD_NORET %0, %1 (i32 in 0)
XADD %2:Word, %0, %1 (i32 in 0)
RET %2

"#]]
    );
}

#[test]
fn glue_keeps_instructions_together() {
    let (mut block, [a, p]) = Block::new([I32; 2]);
    let armed = block.effect(NodeSpec::new(node::toy_arm, &[], &[]).giving_glue());
    block.store(a, p);
    let stored = std::mem::replace(&mut block.chain, armed);
    let fired =
        block.effect(NodeSpec::new(node::toy_fire, &[], &[]).glue(block.dag.glue_result(armed)));
    block.chain = block.dag.token_factor(&[stored, fired]);
    let target = block.dag.block(BlockId(4));
    block.effect(NodeSpec::new(Opcode::BR, &[], &[target]));
    assert_data_eq!(
        block.select(&[]),
        str![[r#"
ARM
FIRE
STORE %0, %1, 0, 7 (i32 in 0)
JUMP Block(BlockId(4))
RET

"#]]
    );
}

#[test]
fn hooks_select_adjust_and_refuse() {
    let select = |ty, build: fn(&mut Block, Value) -> Value| {
        let (mut block, [a]) = Block::new([ty]);
        let result = build(&mut block, a);
        block.select(&[result])
    };
    let count_constant = |block: &mut Block, _| {
        let number = block.number(0xf1);
        block.op(Opcode::CTPOP, &[number])
    };
    assert_data_eq!(
        select(I32, count_constant),
        str![[r#"
MOVI %1:Word, 5
RET %1

"#]]
    );
    assert_data_eq!(
        select(I32, |block, a| block.op(Opcode::CTPOP, &[a])),
        str!["i32 = ctpop i32: no pattern"]
    );
    assert_data_eq!(
        select(ValueType::I64, |block, a| block.op(Opcode::CTPOP, &[a])),
        str!["i64 = ctpop i64: there is no wide bit count"]
    );
    assert_data_eq!(
        select(I32, |block, a| block.op_number(Opcode::ROTL, a, 35)),
        str![[r#"
ROTI %1:Word, %0, 3
RET %1

"#]]
    );
    assert_data_eq!(
        select(I32, |block, a| block.op_number(Opcode::ROTL, a, 0)),
        str!["i32 = ROTI i32, i32 0: a rotation needs an amount"]
    );
}

#[test]
fn an_observer_hears_why_better_patterns_lost() {
    struct Explain(Vec<(PatternId, String)>);
    impl Observer for Explain {
        const WANTS_REJECTIONS: bool = true;

        fn rejected(&mut self, dag: &Dag, rejection: &Rejection<'_>) {
            let why = format!(
                "wants that `{}` {}",
                dag.describe(rejection.value(), &TABLES.description),
                rejection.demand()
            );
            self.0.extend(
                rejection.patterns().into_iter().map(|(pattern, _)| (pattern, why.clone())),
            );
        }

        fn matched(&mut self, _: &Dag, _: Value, pattern: PatternId) {
            self.0.push((pattern, "wins".to_owned()));
        }
    }
    let (mut block, [a]) = Block::new([I32]);
    let difference = block.op_number(Opcode::SUB, a, 5000);
    block.finish(&[difference]);
    let mut explain = Explain(Vec::new());
    assert_data_eq!(
        block.instructions(&mut explain).unwrap_err(),
        str!["i32 = sub i32, i32 5000: no pattern"]
    );
    let lines =
        explain.0.iter().map(|(pattern, why)| format!("{} {why}\n", TABLES.origin(*pattern)));
    assert_data_eq!(
        lines.collect::<String>(),
        str![[r#"
toy.td:95 wins
toy.td:52 (from toy.td:54) wants that `i32 = imm 0x1388` passes small
toy.td:59 wants that `i32 = sub i32, i32 5000` passes descending_sub

"#]]
    );
}

#[test]
fn a_long_chain_needs_no_deep_stack() {
    let (mut block, [mut sum, p]) = Block::new([I32; 2]);
    for _ in 0..10_000 {
        let loaded = block.load(p);
        sum = block.op(Opcode::ADD, &[sum, loaded]);
    }
    assert_eq!(block.select(&[sum]).matches("ADDM").count(), 10_000);
}
