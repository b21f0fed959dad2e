//! Runs the MIR of an R600 shader that has one block.

use std::collections::HashMap;

/// What an undefined channel holds.
const JUNK: u32 = 0xdead_beef;

pub type Row = [u32; 4];

/// The word of a constant buffer that has this `sel`.
pub fn buffer_word(selector: u32) -> u32 {
    selector.wrapping_mul(0x9e37_79b9)
}

struct Instruction<'a> {
    result: &'a str,
    /// Without the family's suffix.
    opcode: &'a str,
    operands: Vec<&'a str>,
}

pub struct Shader<'a>(Vec<Instruction<'a>>);

impl<'a> Shader<'a> {
    pub fn parse(mir: &'a str) -> Self {
        let parse = |line: &'a str| {
            let line = line.split(" :: ").next()?.trim();
            let (result, rest) = line.split_once(" = ").unwrap_or(("", line));
            let rest = rest.trim_start_matches(|c: char| !c.is_ascii_uppercase());
            let (opcode, operands) = rest.split_once(' ').unwrap_or((rest, ""));
            let suffix = ["_r600", "_eg", "_cm"].iter().find_map(|x| opcode.strip_suffix(x));
            (!opcode.is_empty()).then(|| Instruction {
                result: result.split(':').next().unwrap_or_default(),
                opcode: suffix.unwrap_or(opcode),
                operands: operands.split(", ").collect(),
            })
        };
        Self(mir.split_once("\nbody:").unwrap().1.lines().filter_map(parse).collect())
    }

    /// What the shader exports, given its first argument.
    pub fn run(&self, input: Row) -> Row {
        let constants =
            [("$zero", 0), ("$one_int", 1), ("$half", 0x3f00_0000), ("$one", 0x3f80_0000)];
        let mut registers: HashMap<_, _> = constants.map(|(name, bits)| (name, [bits; 4])).into();
        registers.extend([("$t0_xyzw", input), ("$indirect_base_addr", [0; 4])]);
        let mut stack = [JUNK; 128];
        for Instruction { result, opcode, operands } in &self.0 {
            let number = |at: usize| operands[at].parse::<i32>().unwrap() as u32;
            let row = |at: usize| match operands[at].split_once(".sub") {
                Some((whole, channel)) => [registers[whole][channel.parse::<usize>().unwrap()]; 4],
                None => registers[operands[at]],
            };
            // Each source is followed by `neg`, `rel`, perhaps `abs`, and `sel`.
            let source = |at: usize, width: usize| {
                let bits = match operands[at] {
                    "$alu_literal_x" => number(operands.len() - 2),
                    "$alu_const" => buffer_word(number(at + width - 1)),
                    _ => row(at)[0],
                };
                let absolute = if width == 5 { number(at + 3) } else { 0 };
                bits & !(absolute << 31) ^ number(at + 1) << 31
            };
            let value = match (*opcode, operands.len()) {
                ("COPY", _) => row(0),
                ("IMPLICIT_DEF", _) => [JUNK; 4],
                ("REG_SEQUENCE", count) => [0, 2, 4, 6].map(|at| row(at % count)[0]),
                ("MOV_IMM_I32", _) => [number(0); 4],
                ("CONST_COPY", _) => [buffer_word(number(0)); 4],
                ("TEX_VTX_CONSTBUF", _) => [0, 1, 2, 3]
                    .map(|at| buffer_word(4 * (512 + 4096 * number(2) + row(0)[0]) + at)),
                ("R600_RegisterLoad", _) => [stack[(row(0)[0] + number(1)) as usize]; 4],
                ("R600_RegisterStore", _) => {
                    stack[(row(1)[0] + number(2)) as usize] = row(0)[0];
                    continue;
                }
                ("R600_ExportSwz" | "EG_ExportSwz", _) => {
                    let [x, y, z, w] = row(0);
                    let selected = [x, y, z, w, 0, 1f32.to_bits(), JUNK, JUNK];
                    return [3, 4, 5, 6].map(|at| selected[number(at) as usize]);
                }
                (_, 13) => [unary(opcode, source(4, 5)); 4],
                (_, 20) => [binary(opcode, source(6, 5), source(11, 5)); 4],
                (_, 18) => [ternary(opcode, source(2, 4), source(6, 4), source(10, 4)); 4],
                _ => panic!("the machine has no `{opcode}`"),
            };
            registers.insert(result, value);
        }
        panic!("the shader exports nothing")
    }
}

fn unary(opcode: &str, a: u32) -> u32 {
    let x = f32::from_bits(a);
    let float = match opcode {
        "MOV" => return a,
        "NOT_INT" => return !a,
        "BCNT_INT" => return a.count_ones(),
        "FFBH_UINT" | "FFBL_INT" if a == 0 => return u32::MAX,
        "FFBH_UINT" => return a.leading_zeros(),
        "FFBL_INT" => return a.trailing_zeros(),
        "FLT_TO_INT" => return x as i32 as u32,
        "FLT_TO_UINT" => return x as u32,
        "INT_TO_FLT" => a as i32 as f32,
        "UINT_TO_FLT" => a as f32,
        "TRUNC" => x.trunc(),
        "FLOOR" => x.floor(),
        "RNDNE" => x.round_ties_even(),
        "RECIP_IEEE" => x.recip(),
        "EXP_IEEE" => x.exp2(),
        "LOG_IEEE" => x.log2(),
        _ => panic!("the machine has no `{opcode}`"),
    };
    float.to_bits()
}

fn binary(opcode: &str, a: u32, b: u32) -> u32 {
    let (x, y, i, j) = (f32::from_bits(a), f32::from_bits(b), a as i32, b as i32);
    let mask = |holds: bool| u32::from(holds).wrapping_neg();
    let one = |holds: bool| f32::from(holds).to_bits();
    match opcode {
        "AND_INT" => a & b,
        "OR_INT" => a | b,
        "XOR_INT" => a ^ b,
        "ADD_INT" => a.wrapping_add(b),
        "SUB_INT" => a.wrapping_sub(b),
        "MULLO_INT" => a.wrapping_mul(b),
        "MULHI_UINT" => ((u64::from(a) * u64::from(b)) >> 32) as u32,
        "MULHI_INT" => ((i64::from(i) * i64::from(j)) >> 32) as u32,
        "MUL_UINT24" => (a & 0xff_ffff).wrapping_mul(b & 0xff_ffff),
        "MUL_INT24" => (i << 8 >> 8).wrapping_mul(j << 8 >> 8) as u32,
        "LSHL" => a.wrapping_shl(b),
        "LSHR" => a.wrapping_shr(b),
        "ASHR" => i.wrapping_shr(b) as u32,
        "MIN_UINT" => a.min(b),
        "MAX_UINT" => a.max(b),
        "MIN_INT" => i.min(j) as u32,
        "MAX_INT" => i.max(j) as u32,
        "SETE_INT" => mask(a == b),
        "SETNE_INT" => mask(a != b),
        "SETGT_INT" => mask(i > j),
        "SETGE_INT" => mask(i >= j),
        "SETGT_UINT" => mask(a > b),
        "SETGE_UINT" => mask(a >= b),
        "SETE_DX10" => mask(x == y),
        "SETNE_DX10" => mask(x != y),
        "SETGT_DX10" => mask(x > y),
        "SETGE_DX10" => mask(x >= y),
        "SETE" => one(x == y),
        "SNE" => one(x != y),
        "SGT" => one(x > y),
        "SGE" => one(x >= y),
        "ADD" => (x + y).to_bits(),
        "MUL_IEEE" => (x * y).to_bits(),
        "MUL" => {
            if x == 0.0 || y == 0.0 {
                0
            } else {
                (x * y).to_bits()
            }
        }
        "MIN_DX10" => x.min(y).to_bits(),
        "MIN" if x < y => a,
        "MAX" if x >= y => a,
        "MIN" | "MAX" => b,
        _ => panic!("the machine has no `{opcode}`"),
    }
}

fn ternary(opcode: &str, a: u32, b: u32, c: u32) -> u32 {
    let x = f32::from_bits(a);
    let choose = |holds| if holds { b } else { c };
    match opcode {
        "CNDE_INT" => choose(a == 0),
        "CNDGT_INT" => choose(a as i32 > 0),
        "CNDGE_INT" => choose(a as i32 >= 0),
        "CNDE" => choose(x == 0.0),
        "CNDGT" => choose(x > 0.0),
        "CNDGE" => choose(x >= 0.0),
        "MULADD_IEEE" => (x * f32::from_bits(b) + f32::from_bits(c)).to_bits(),
        "MULADD_UINT24" => binary("MUL_UINT24", a, b).wrapping_add(c),
        "MULADD_INT24" => binary("MUL_INT24", a, b).wrapping_add(c),
        "BFI_INT" => a & b | !a & c,
        "BFE_UINT" => a.wrapping_shr(b) & !u32::MAX.wrapping_shl(c),
        "BFE_INT" => ((a << (32 - b - c)) as i32 >> (32 - c)) as u32,
        "BIT_ALIGN_INT" => ((u64::from(a) << 32 | u64::from(b)) >> (c % 32)) as u32,
        _ => panic!("the machine has no `{opcode}`"),
    }
}
