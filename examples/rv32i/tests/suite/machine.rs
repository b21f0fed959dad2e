//! Runs RV32I assembly, as `llc -riscv-no-aliases` prints it.

use std::collections::HashMap;

const MEMORY_BYTES: u32 = 256;

/// What the function returns for these two arguments.
pub fn call(assembly: &str, function: &str, arguments: [u32; 2]) -> u32 {
    let lines: Vec<_> = assembly.lines().map(|it| it.split('#').next().unwrap().trim()).collect();
    let find = |label| lines.iter().position(|it| it.strip_suffix(':') == Some(label)).unwrap();
    let mut registers = HashMap::from([
        ("zero", 0),
        ("sp", MEMORY_BYTES),
        ("a0", arguments[0]),
        ("a1", arguments[1]),
    ]);
    let (mut memory, mut next) = ([0xa5; MEMORY_BYTES as usize], find(function));
    loop {
        next += 1;
        let Some((name, operands)) = lines[next].split_once('\t') else { continue };
        let words: Vec<_> =
            operands.split([',', ' ', '(', ')']).filter(|it| !it.is_empty()).collect();
        // A register that nothing has written holds no particular value.
        let value = |index: usize| {
            let word = words.get(index).copied().unwrap_or("0");
            let number = word.parse::<i32>().map(|number| number as u32);
            number.unwrap_or_else(|_| registers.get(word).copied().unwrap_or(0xa5a5_a5a5))
        };
        let [first, a, b] = [0, 1, 2].map(value);
        let bytes = || {
            let size = 1 << "bhw".find(&name[1..2]).unwrap();
            let start = a.wrapping_add(b) as usize;
            assert_eq!(start % size, 0, "`{}` is not aligned", lines[next]);
            start..start + size
        };
        let result = match name {
            "add" | "addi" => a.wrapping_add(b),
            "sub" => a.wrapping_sub(b),
            "and" | "andi" => a & b,
            "or" | "ori" => a | b,
            "xor" | "xori" => a ^ b,
            "sll" | "slli" => a.wrapping_shl(b),
            "srl" | "srli" => a.wrapping_shr(b),
            "sra" | "srai" => (a as i32).wrapping_shr(b) as u32,
            "slt" => ((a as i32) < b as i32).into(),
            "sltu" | "sltiu" => (a < b).into(),
            "lui" => a << 12,
            "lw" | "lhu" | "lbu" => {
                memory[bytes()].iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte))
            }
            "sw" | "sh" | "sb" => {
                memory[bytes()].copy_from_slice(&first.to_le_bytes()[..bytes().len()]);
                continue;
            }
            "jalr" => return registers["a0"],
            _ if name.starts_with('.') => continue,
            _ => {
                let is_taken = match name {
                    "jal" => true,
                    "beq" | "bne" => (first == a) == (name == "beq"),
                    "blt" | "bge" => ((first as i32) < a as i32) == (name == "blt"),
                    "bltu" | "bgeu" => (first < a) == (name == "bltu"),
                    _ => panic!("`{name}` is not an instruction that is selected"),
                };
                next = if is_taken { find(words[words.len() - 1]) } else { next };
                continue;
            }
        };
        registers.insert(words[0], result);
    }
}
