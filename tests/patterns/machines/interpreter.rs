//! Runs the machine code of the machines beside this file, which share their instructions' names.

use std::collections::HashMap;

use isel_runtime::{BlockId, Description, MachineFunction, Operand, RegFlags, Register};

/// Runs a function whose argument is the address 0.
pub fn run(description: &Description<'_>, function: &MachineFunction, memory: &mut [u8]) {
    let mut values: HashMap<Register, u64> =
        function.live_ins.iter().map(|it| (it.0.into(), 0)).collect();
    values.extend(function.live_ins.iter().map(|it| (it.1.into(), 0)));
    let carry = description.registers().find(|&it| description.register_name(it) == "CARRY");
    let (mut block, mut from) = (BlockId(0), None);
    let width = |operand: &Operand| {
        operand.as_virtual().map_or(64, |it| description.class(function.class_of(it)).bits)
    };
    let register = |operand: &Operand| match *operand {
        Operand::Register { register, .. } => register,
        other => panic!("{other:?} is no register"),
    };
    loop {
        let chosen = function.block(block).phis.iter().map(|phi| {
            let (result, inputs) = phi.operands(function).split_first().unwrap();
            let input =
                inputs.chunks(2).find(|pair| Some(pair[1]) == from.map(Operand::Block)).unwrap();
            (register(result), values[&register(&input[0])])
        });
        values.extend(chosen.collect::<Vec<_>>());
        for instruction in &function.block(block).instructions {
            let (name, operands) =
                (description.instruction(instruction.opcode).name, instruction.operands(function));
            let (results, inputs) = operands
                .split_at(operands.iter().take_while(|it| it.has_flags(RegFlags::DEF)).count());
            let [a, b] = [0, 1].map(|at| match inputs.get(at) {
                Some(&Operand::Immediate(number)) => number as u64,
                Some(Operand::Register { register, .. }) => values[register],
                _ => 0,
            });
            let bits = inputs.first().map_or(64, width);
            let signed = |value: u64| (value << (64 - bits)) as i64 >> (64 - bits);
            let name = name.split_once('_').map_or(name, |it| it.0);
            let size =
                |start: &str| name.strip_prefix(start).map(|it| it.parse::<usize>().unwrap() / 8);
            let value = match (name, inputs.last()) {
                ("RETURN", _) => return,
                ("JUMPIF", _) if a == 0 => continue,
                ("JUMP" | "JUMPIF", Some(&Operand::Block(to))) => {
                    from = Some(std::mem::replace(&mut block, to));
                    break;
                }
                ("IMPLICIT", _) => 0xdead_beef_dead_beef,
                ("COPY" | "MOVE" | "MOVI", _) => a,
                ("ADD", _) => a.wrapping_add(b),
                ("ADDS" | "ADDC", _) => {
                    let carry = carry.unwrap().into();
                    let sum = a + b + if name == "ADDC" { values[&carry] } else { 0 };
                    values.insert(carry, sum >> bits);
                    sum
                }
                ("SUB", _) => a.wrapping_sub(b),
                ("MUL", _) => a.wrapping_mul(b),
                ("UDIV", _) => a / b,
                ("AND", _) => a & b,
                ("OR", _) => a | b,
                ("XOR", _) => a ^ b,
                ("SWAP", _) => a.swap_bytes(),
                // So that code which counts on any value here goes wrong.
                ("SHL" | "SRL" | "SRA", _) if b >= bits.into() => 0x5a5a_5a5a_5a5a_5a5a,
                ("SHL", _) => a << b,
                ("SRL", _) => a >> b,
                ("SRA", _) => (signed(a) >> b) as u64,
                _ if name.starts_with("IS") => {
                    let order =
                        if name.starts_with("ISU") { a.cmp(&b) } else { signed(a).cmp(&signed(b)) };
                    let tests = [
                        ("EQ", order.is_eq()),
                        ("NE", order.is_ne()),
                        ("LT", order.is_lt()),
                        ("LE", order.is_le()),
                        ("GT", order.is_gt()),
                        ("GE", order.is_ge()),
                    ];
                    tests.iter().any(|&(test, holds)| name.ends_with(test) && holds).into()
                }
                _ => match (size("LOAD"), size("STORE")) {
                    (Some(size), _) => memory[a as usize..][..size]
                        .iter()
                        .rfold(0, |all, &byte| all << 8 | u64::from(byte)),
                    (_, Some(size)) => {
                        memory[b as usize..][..size].copy_from_slice(&a.to_le_bytes()[..size]);
                        continue;
                    }
                    _ => panic!("the machine has no {name}"),
                },
            };
            values.insert(register(&results[0]), value & u64::MAX >> (64 - width(&results[0])));
        }
    }
}
