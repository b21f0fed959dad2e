//! The bytes and the text of single instructions, and branches that grow.

use crate::{Bound, Inst, TABLES, Toy, backend, reg};
use isel_machine::InstructionSet;
use isel_runtime::{BlockId, MachineFunction, Operand};

fn encode(is_newer: bool, opcode: Inst, operands: &[Operand]) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let outcome = InstructionSet::new(&TABLES).encode(
        opcode.id(),
        operands,
        &Bound(Toy(is_newer)),
        &mut bytes,
    );
    outcome.map(|()| bytes).map_err(|error| error.cause)
}

#[test]
fn the_first_encoding_that_holds_the_operands_is_used() {
    let set =
        |value| encode(false, Inst::SET_V, &[Operand::def(reg::V5), Operand::Immediate(value)]);
    assert_eq!(set(100), Ok(vec![0x28, 0x53]));
    assert_eq!(set(-2), Ok(vec![0x28, 0x5f, 0xfe, 0xff, 0xff, 0xff]));
    assert_eq!(set(0xffff_fffe), set(-2));
}

#[test]
fn a_predicate_chooses_an_encoding() {
    let grow = |is_newer| encode(is_newer, Inst::GROW, &[Operand::Immediate(-8)]);
    assert_eq!(
        [grow(false), grow(true)],
        [Ok(vec![5, 0xf8, 0xff, 0xff]), Ok(vec![6, 0xf8, 0xff, 0xff, 0xff])]
    );
}

#[test]
fn what_does_not_fit_is_not_cut() {
    let load = |register, offset| {
        encode(
            false,
            Inst::LOAD_S,
            &[Operand::def(register), Operand::input(reg::SP), Operand::Immediate(offset)],
        )
    };
    assert_eq!(load(reg::S1, -(1 << 17)), Ok(vec![0x22, 0x61, 0, 0x80]));
    for offset in [1 << 17, -(1 << 17) - 4, 2] {
        let room = "which has 18 signed bits and is a multiple of 4";
        assert_eq!(
            load(reg::S1, offset),
            Err(format!("{offset} does not fit the operand $offset of LOAD_S, {room}"))
        );
    }
    assert_eq!(
        load(reg::V1, 0),
        Err("the register V1 does not fit the operand $value of LOAD_S".into())
    );
    let wide = encode(false, Inst::SET_S, &[Operand::def(reg::S0), Operand::Immediate(1 << 32)]);
    assert_eq!(
        wide,
        Err("4294967296 does not fit the operand $value of SET_S, which has 32 bits".into())
    );
    let pseudo = encode(false, Inst::SPILL, &[]);
    assert_eq!(pseudo, Err("SPILL has no encoding, and no expansion for these operands".into()));
}

#[test]
fn a_register_loses_only_bits_that_its_class_implies() {
    let peek = |second| encode(false, Inst::PEEK, &[reg::ZERO, second].map(Operand::input));
    assert_eq!(peek(reg::S2), Ok(vec![7, 0b10_11]));
    let refusal = "the register S4 does not fit the operand $second of PEEK";
    assert_eq!(peek(reg::S4), Err(refusal.into()));
}

#[test]
fn text_follows_the_asm_string_and_the_print_method() {
    let print = |opcode: Inst, from| {
        InstructionSet::new(&TABLES).print(
            opcode.id(),
            &[Operand::def(reg::V1), from],
            &Bound(Toy(false)),
        )
    };
    assert_eq!(print(Inst::MOV_VS, Operand::input(reg::S2)).as_deref(), Ok("mov.32 v1, s2"));
    assert_eq!(print(Inst::SET_V, Operand::Immediate(-3)).as_deref(), Ok("set v1, #-3"));
}

/// Each jump just reaches over the next, until the last must grow. Then all do, one after another.
#[test]
fn a_chain_of_jumps_that_push_each_other_out_of_range_ends() {
    const COUNT: u32 = 300;
    let mut function = MachineFunction::new(&TABLES.description);
    for number in 0..COUNT + 2 {
        let block = function.new_block();
        function.switch_to(block);
        let filler = if number == COUNT { 200 } else { 62 };
        if number < COUNT {
            function.emit(Inst::JUMP, &[Operand::Block(BlockId(number + 2))]);
        }
        (0..filler).for_each(|_| function.emit(Inst::WORK, &[]));
    }
    let bytes =
        backend().assemble(&Bound(Toy(false)), &mut function, 0, false).unwrap().contents.bytes;
    for (number, block) in (1..).zip(bytes.chunks(66).take(COUNT as usize - 1)) {
        assert_eq!(block[..4], [8, 128, 0, 0], "jump {number}");
    }
}
