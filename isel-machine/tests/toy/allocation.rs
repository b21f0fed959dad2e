//! Allocated code does what the selected code did. The checker judges it too.

use crate::{Inst, RegClass, TABLES, backend, finish, interpreter, programs, reg, subreg};
use isel_runtime::{InstId, MachineFunction, Operand};

/// `SEEDS=10000` tries more.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("SEEDS").map_or(usual, |it| it.parse::<u64>().unwrap() * usual / 300)
}

fn keeps_its_meaning(seed: u64, mut function: MachineFunction) {
    let (before, expected) = (function.clone(), interpreter::run(&function));
    if let Err(error) = finish(&mut backend(), &mut function) {
        panic!("seed {seed}: {error}\n{before}\n{function}");
    }
    assert!(interpreter::run(&function) == expected, "seed {seed}:\n{before}\n{function}");
}

#[test]
fn random_functions_keep_their_meaning() {
    for seed in seeds(300) {
        keeps_its_meaning(
            seed,
            programs::random(seed, 5 + seed as usize % 12, 1 + (seed % 5 == 0) as u32, 3),
        );
    }
}

/// Their live sets are past the budget.
#[test]
fn so_do_those_with_many_values_across_many_blocks() {
    for seed in seeds(2) {
        keeps_its_meaning(seed, programs::random(seed, 400, 1, 120));
    }
}

fn straight(build: impl FnOnce(&mut MachineFunction)) -> MachineFunction {
    let mut function = MachineFunction::new(&TABLES.description);
    build(&mut function);
    function.emit(Inst::RETURN, &[]);
    function
}

#[test]
fn a_tuple_is_put_together_and_taken_apart_with_no_move() {
    let mut function = straight(|function| {
        let [low, high, first, second] = [(); 4].map(|()| function.new_register(RegClass::Scalar));
        let [pair, other] = [(); 2].map(|()| function.new_register(RegClass::ScalarPair));
        let [sub0, sub1] = [subreg::sub0, subreg::sub1].map(Operand::SubRegIndex);
        function.emit(Inst::WORK, &[Operand::def(high)]);
        function.emit(Inst::WORK, &[Operand::def(low)]);
        function.emit(
            InstId::REG_SEQUENCE,
            &[Operand::def(pair), Operand::input(low), sub0, Operand::input(high), sub1],
        );
        function.emit(Inst::WORK, &[Operand::def(other), Operand::input(pair)]);
        for (part, index) in [(first, subreg::sub0), (second, subreg::sub1)] {
            function.emit(InstId::COPY, &[Operand::def(part), Operand::part_of(other, index)]);
            function.emit(Inst::WORK, &[Operand::input(part)]);
        }
    });
    finish(&mut backend(), &mut function).unwrap();
    let others = function.instructions().filter(|it| it.opcode != Inst::WORK.id());
    assert_eq!(others.count(), 1, "{function}");
}

#[test]
fn a_constant_is_made_again_and_not_spilled() {
    let mut function = straight(|function| {
        let constant = function.new_register(RegClass::Scalar);
        function.emit(Inst::SET_S, &[Operand::def(constant), Operand::Immediate(7)]);
        function.emit(Inst::CALL, &[]);
        function.emit(Inst::WORK, &[Operand::input(constant)]);
    });
    let mut backend = backend();
    backend.withheld = vec![reg::S3, reg::S4, reg::S5];
    finish(&mut backend, &mut function).unwrap();
    let opcodes: Vec<_> = function.instructions().map(|it| it.opcode).collect();
    assert_eq!(
        opcodes,
        [Inst::SET_S, Inst::CALL, Inst::SET_S, Inst::WORK, Inst::RETURN].map(Inst::id)
    );
}

#[test]
fn operands_that_cannot_all_have_registers_name_their_instruction() {
    let mut function = straight(|function| {
        let pairs = [(); 4].map(|()| function.new_register(RegClass::ScalarPair));
        pairs.iter().for_each(|&pair| function.emit(Inst::WORK, &[Operand::def(pair)]));
        function.set_place(9);
        function.emit(Inst::WORK, &pairs.map(Operand::input));
    });
    let error = finish(&mut backend(), &mut function).unwrap_err();
    let message =
        "there are not enough registers for all operands at once, in `WORK %0, %1, %2, %3`";
    assert_eq!((error.to_string().as_str(), error.place), (message, 9));
}

#[test]
fn a_value_must_reach_its_use_in_its_own_flow_graph() {
    let mut function = MachineFunction::new(&TABLES.description);
    let ([entry, next], value) =
        ([(); 2].map(|()| function.new_block()), function.new_register(RegClass::Lane));
    function.emit(Inst::WORK, &[Operand::def(value)]);
    function.emit(Inst::JUMP, &[Operand::Block(next)]);
    function.add_edge(entry, next, isel_runtime::Probability::ALWAYS);
    function.switch_to(next);
    function.emit(Inst::RETURN, &[Operand::input(value)]);
    let error = finish(&mut backend(), &mut function).unwrap_err();
    assert_eq!(error.cause, "%0 is not written on every path of flow graph 1 to bb.1");
}
