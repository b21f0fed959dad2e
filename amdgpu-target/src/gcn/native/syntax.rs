//! Spells operands as LLVM's assembler reads them. The `PrintMethod`s of the patterns call these.

use super::constants::FIRST_FLOAT;
use crate::gcn::{Generation, IMAGE_DIMS, Source, Subtarget, TABLES, reg, traits};
use isel_runtime::{InstDesc, InstFlags, Operand, OperandSite, Register};

const SOURCES: [&str; 3] = ["src0", "src1", "src2"];
const MODIFIERS: [&str; 3] = ["src0_modifiers", "src1_modifiers", "src2_modifiers"];

fn instruction(site: OperandSite<'_>) -> InstDesc<'static> {
    TABLES.description.instruction(site.opcode)
}

/// Another operand of the same instruction, if it has one of that name.
fn immediate(site: OperandSite<'_>, name: &str) -> Option<i64> {
    match site.operands[instruction(site).operand_named(name)?] {
        Operand::Immediate(value) => Some(value),
        _ => None,
    }
}

pub(in crate::gcn) fn unless_zero(value: i64, text: &str) -> String {
    if value == 0 { String::new() } else { text.to_owned() }
}

/// In decimal if it could be an inline constant.
pub(in crate::gcn) fn number(value: i64) -> String {
    match value as i16 {
        small @ -16..=64 => small.to_string(),
        other => format!("{other:#x}"),
    }
}

pub(in crate::gcn) fn signed_hex(before: &str, value: i64) -> String {
    format!("{before}{}{:#x}", if value < 0 { "-" } else { "" }, value.unsigned_abs())
}

fn bare_register(site: OperandSite<'_>, name: &str) -> String {
    let Operand::Register { register: Register::Physical(register), .. } = site.operand else {
        return name.to_owned();
    };
    let banks = [
        ("s", reg::SGPR0, 106),
        ("v", reg::VGPR0, 256),
        ("a", reg::AGPR0, 256),
        ("ttmp", reg::TTMP0, 16),
    ];
    for (bank, start, count) in banks {
        match (register.number().wrapping_sub(start.number()), u16::from(register.count())) {
            (first, _) if first >= count => {}
            (first, 1) => return format!("{bank}{first}"),
            (first, length) => return format!("{bank}[{first}:{}]", first + length - 1),
        }
    }
    name.to_owned()
}

/// A source's text with its negation and its absolute value.
fn modified(site: OperandSite<'_>, text: String) -> String {
    let desc = instruction(site);
    let number = SOURCES.iter().position(|&it| it == desc.operands[site.position].name);
    let number = number.filter(|_| desc.target_flags & traits::PACKED == 0);
    match number.and_then(|it| immediate(site, MODIFIERS[it])).unwrap_or(0) & 3 {
        0 => text,
        // A minus would be read as part of a number.
        1 if !matches!(site.operand, Operand::Register { .. }) => format!("neg({text})"),
        1 => format!("-{text}"),
        2 => format!("|{text}|"),
        _ => format!("-|{text}|"),
    }
}

pub(in crate::gcn) fn register(site: OperandSite<'_>, name: &str) -> String {
    modified(site, bare_register(site, name))
}

pub(in crate::gcn) fn source(kind: Source, site: OperandSite<'_>, plain: &str) -> String {
    const FLOATS: [&str; 8] = ["0.5", "-0.5", "1.0", "-1.0", "2.0", "-2.0", "4.0", "-4.0"];
    let is_wide = matches!(kind, Source::B64 | Source::F64);
    let text = match (site.operand, kind.inline(site.imm)) {
        (Operand::Register { .. } | Operand::Symbol(_), _) => bare_register(site, plain),
        (_, Some(code @ ..=192)) => (code - 128).to_string(),
        (_, Some(code @ ..FIRST_FLOAT)) => format!("-{}", code - 192),
        (_, Some(code)) => match FLOATS.get(usize::from(code - FIRST_FLOAT)) {
            Some(&float) => float.to_owned(),
            None => if is_wide { "0.15915494309189532" } else { "0.15915494" }.to_owned(),
        },
        (_, None) => format!("{:#x}", kind.literal(site.imm).unwrap_or(site.imm)),
    };
    modified(site, text)
}

fn list(name: &str, items: impl Iterator<Item = i64>) -> String {
    format!(" {name}:[{}]", items.map(|it| it.to_string()).collect::<Vec<_>>().join(","))
}

/// One bit of each source's modifiers as a list, unless all are as usual. The result's may follow them.
pub(in crate::gcn) fn modifier_bits(
    site: OperandSite<'_>,
    name: &str,
    bit: u32,
    with_result: bool,
) -> String {
    let desc = instruction(site);
    let usual = i64::from(bit == 3 && desc.target_flags & traits::PACKED != 0);
    let sources = (0..3).filter(|&it| desc.operand_named(SOURCES[it]).is_some());
    let mut bits: Vec<_> = sources
        .map(|it| immediate(site, MODIFIERS[it]).map_or(usual, |it| it >> bit & 1))
        .collect();
    bits.extend(immediate(site, MODIFIERS[0]).filter(|_| with_result).map(|it| it >> 3 & 1));
    if bits.iter().all(|&it| it == usual) { String::new() } else { list(name, bits.into_iter()) }
}

pub(in crate::gcn) fn permutation_flags(site: OperandSite<'_>) -> String {
    let flags = [0, 1].map(|it| immediate(site, MODIFIERS[it]).unwrap_or(0) >> 2 & 1);
    unless_zero(flags[0] | flags[1], &list("op_sel", flags.into_iter()))
}

/// The byte of the result that a conversion writes.
pub(in crate::gcn) fn dithered_byte(site: OperandSite<'_>) -> String {
    let bit = |name, number: u32| immediate(site, name).unwrap_or(0) >> number & 1;
    let bits =
        [bit(MODIFIERS[0], 2), bit(MODIFIERS[1], 2), bit("old_modifiers", 2), bit(MODIFIERS[0], 3)];
    unless_zero(bits.iter().sum(), &list("op_sel", bits.into_iter()))
}

pub(in crate::gcn) fn source_part(part: i64) -> String {
    match part {
        0..4 => format!(" src0_sel:BYTE_{part}"),
        4..6 => format!(" src0_sel:WORD_{}", part - 4),
        _ => " src0_sel:DWORD".to_owned(),
    }
}

pub(in crate::gcn) fn negated_matrices(bits: i64) -> String {
    unless_zero(bits, &list("neg", (0..3).map(|it| bits >> it & 1)))
}

/// The operand of `s_set_gpr_idx_on`.
pub(in crate::gcn) fn indexed_operands(bits: i64) -> String {
    let names = ["SRC0", "SRC1", "SRC2", "DST"].into_iter().enumerate();
    let names: Vec<_> = names.filter(|it| bits >> it.0 & 1 == 1).map(|it| it.1).collect();
    format!("gpr_idx({})", names.join(","))
}

/// Whether the two results of a dual instruction are an even and an odd register.
pub(in crate::gcn) fn is_other_parity(site: OperandSite<'_>) -> bool {
    let number = |operand| match operand {
        Operand::Register { register: Register::Physical(it), .. } => Some(it.number() % 2),
        _ => None,
    };
    number(site.operands[0]) != number(site.operand)
}

/// None for a pattern that the CPU lacks (RDNA 3, 7.7.1, and CDNA 3, 13.3.9).
pub(in crate::gcn) fn dpp_pattern(subtarget: &Subtarget, pattern: i64) -> Option<String> {
    let low = pattern & 15;
    Some(match pattern {
        0..=0xff => list("quad_perm", (0..4).map(|lane| pattern >> (2 * lane) & 3))[1..].to_owned(),
        0x101..=0x10f => format!("row_shl:{low}"),
        0x111..=0x11f => format!("row_shr:{low}"),
        0x121..=0x12f => format!("row_ror:{low}"),
        0x140 => "row_mirror".to_owned(),
        0x141 => "row_half_mirror".to_owned(),
        _ if subtarget.is_cdna() => match pattern {
            0x130 => "wave_shl:1".to_owned(),
            0x134 => "wave_rol:1".to_owned(),
            0x138 => "wave_shr:1".to_owned(),
            0x13c => "wave_ror:1".to_owned(),
            0x142 => "row_bcast:15".to_owned(),
            0x143 => "row_bcast:31".to_owned(),
            0x150..=0x15f => format!("row_newbcast:{low}"),
            _ => return None,
        },
        0x150..=0x15f => format!("row_share:{low}"),
        0x160..=0x16f => format!("row_xmask:{low}"),
        _ => return None,
    })
}

pub(in crate::gcn) fn dpp8_pattern(pattern: i64) -> String {
    list("dpp8", (0..8).map(|lane| pattern >> (3 * lane) & 7))[1..].to_owned()
}

pub(in crate::gcn) fn dimension(number: i64) -> String {
    let dim = IMAGE_DIMS.iter().find(|it| i64::from(it.number) == number);
    format!(" dim:SQ_RSRC_IMG_{}", dim.map_or("", |it| it.keyword))
}

/// The bits are those of `cache_policy.td`. gfx12's hints are in RDNA 4, 4.1.1, "Cache Controls".
pub(in crate::gcn) fn cache_policy(subtarget: &Subtarget, site: OperandSite<'_>) -> String {
    let policy = site.imm;
    if subtarget.generation < Generation::Gfx12 {
        let names: &[&str] = match subtarget.is_cdna() {
            true if instruction(site).target_flags & traits::SMEM != 0 => &[" glc"],
            true => &[" sc0", " nt", "", "", " sc1"],
            false => &[" glc", " slc", " dlc"],
        };
        let names = names.iter().copied().enumerate();
        return names.filter(|it| policy >> it.0 & 1 == 1).map(|it| it.1).collect();
    }
    let (hint, scope, desc) = (policy as usize & 7, policy as usize >> 3 & 3, instruction(site));
    let updates =
        desc.flags.contains(InstFlags::MAY_LOAD) && desc.target_flags & traits::SAMPLER == 0;
    let (kind, names) = match (desc.flags.contains(InstFlags::MAY_STORE), updates) {
        (true, true) => {
            ("ATOMIC", ["", "RETURN", "NT", "NT_RETURN", "CASCADE_RT", "", "CASCADE_NT", ""])
        }
        (true, false) => ("STORE", ["", "NT", "HT", "RT_WB", "NT_RT", "RT_NT", "NT_HT", "NT_WB"]),
        (false, _) => ("LOAD", ["", "NT", "HT", "LU", "NT_RT", "RT_NT", "NT_HT", ""]),
    };
    let hint = match names[hint] {
        _ if hint == 0 => String::new(),
        "" => format!(" th:{hint:#x}"),
        "RT_WB" | "LU" if scope == 3 => format!(" th:TH_{kind}_BYPASS"),
        name => format!(" th:TH_{kind}_{name}"),
    };
    hint + ["", " scope:SCOPE_SE", " scope:SCOPE_DEV", " scope:SCOPE_SYS"][scope]
}

/// Some bits of a hardware register: its number, the first bit, and their count less one.
pub(in crate::gcn) fn hardware_field(field: i64) -> String {
    let (number, first, count) = (field & 63, field >> 6 & 31, (field >> 11 & 31) + 1);
    let name = if number == 1 { "HW_REG_MODE".to_owned() } else { number.to_string() };
    match (first, count) {
        (0, 32) => format!("hwreg({name})"),
        _ => format!("hwreg({name}, {first}, {count})"),
    }
}

pub(in crate::gcn) fn message(subtarget: &Subtarget, message: i64) -> String {
    match message as u16 {
        1 => "sendmsg(MSG_INTERRUPT)".to_owned(),
        3 if !subtarget.is_cdna() => "sendmsg(MSG_DEALLOC_VGPRS)".to_owned(),
        other => other.to_string(),
    }
}

/// The operand of `s_waitcnt`. A count at its limit asks for no wait.
pub(in crate::gcn) fn counts(subtarget: &Subtarget, counts: i64) -> String {
    let (unused, [loads, exports, shared], most_shared) = match subtarget.is_cdna() {
        true => (0x3080, [counts & 15 | counts >> 10 & 48, counts >> 4 & 7, counts >> 8 & 15], 15),
        false => (8, [counts >> 10 & 63, counts & 7, counts >> 4 & 63], 63),
    };
    if counts & unused != 0 {
        return format!("{:#x}", counts as u16);
    }
    let all = [("vmcnt", loads, 63), ("expcnt", exports, 7), ("lgkmcnt", shared, most_shared)];
    let waits_for_none = all.iter().all(|it| it.1 == it.2);
    let shown = all.iter().filter(|it| waits_for_none || it.1 != it.2);
    shown.map(|(name, count, _)| format!("{name}({count})")).collect::<Vec<_>>().join(" ")
}

/// The operand of `s_delay_alu` (RDNA 3, 5.7).
pub(in crate::gcn) fn delays(delays: i64) -> String {
    let cause = |number: i64| match number {
        1..=4 => format!("VALU_DEP_{number}"),
        5..=7 => format!("TRANS32_DEP_{}", number - 4),
        8 => "FMA_ACCUM_CYCLE_1".to_owned(),
        _ => format!("SALU_CYCLE_{}", number - 8),
    };
    let (first, skip, second) = (delays & 15, delays >> 4 & 7, delays >> 7 & 15);
    let skipped = if skip == 1 { "NEXT".to_owned() } else { format!("SKIP_{}", skip - 1) };
    let parts = [
        ("instid0", first, cause(first)),
        ("instskip", skip, skipped),
        ("instid1", second, cause(second)),
    ];
    let parts =
        parts.iter().filter(|it| it.1 != 0).map(|(name, _, text)| format!("{name}({text})"));
    if delays == 0 { "0".to_owned() } else { parts.collect::<Vec<_>>().join(" | ") }
}
