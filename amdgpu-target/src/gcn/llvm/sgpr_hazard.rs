//! Adds to llc-19's assembly the waits for a hazard of gfx12 that it does not know.
//!
//! Once a vector instruction has read either SGPR of a pair, readers may miss a later write to that pair
//! unless an `s_wait_alu` comes between. Scalar, buffer and image accesses wait by themselves.

use rustc_hash::FxHashMap;
use std::fmt::Write;
use std::ops::BitOr;

/// A bit for each SGPR, by its number in an encoding.
type Registers = u128;
const ALL: Registers = Registers::MAX;
const VCC: Registers = 0b11 << 106;

/// The fields of `s_wait_alu`. One that is 0 waits for the writes of a unit.
const SCALAR_WRITES: u16 = 0x1;
const VECTOR_WRITES_OF_VCC: u16 = 0x2;
const VECTOR_WRITES: u16 = 0xe00;

/// The starts of mnemonics, by what their instructions do.
const WAITING: &[&str] = &["buffer_", "tbuffer_", "image_", "s_load", "s_buffer_", "s_prefetch"];
const WITHOUT_RESULT: &[&str] = &[
    "s_cmp",
    "s_bitcmp",
    "s_cbranch",
    "s_set",
    "s_sleep",
    "s_barrier",
    "s_alloc",
    "s_rfe",
    "s_ttrace",
    "s_atc_probe",
    "v_cmpx",
];
const WITH_TWO_RESULTS: &[&str] =
    &["v_add_co_", "v_sub_co_", "v_subrev_co_", "v_div_scale", "v_mad_co_"];
const READING_RESULT: &[&str] = &["s_cmov", "s_addk", "s_mulk", "s_bitset", "s_fmac"];
const READING_VCC: &[&str] = &["v_dual_cndmask", "v_div_fmas", "s_cbranch_vcc"];

#[derive(Clone, Copy, Default, PartialEq)]
struct State {
    /// The pairs that a vector instruction has read.
    watched: Registers,
    /// The watched registers that each unit may still be writing.
    scalar: Registers,
    vector: Registers,
}

impl BitOr for State {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            watched: self.watched | other.watched,
            scalar: self.scalar | other.scalar,
            vector: self.vector | other.vector,
        }
    }
}

#[derive(Clone, Copy)]
enum Effect {
    Compute {
        is_vector: bool,
        reads: Registers,
        writes: Registers,
    },
    /// It waits for these fields.
    Wait(u16),
    /// It is a user's text, in which either unit may read and write these registers.
    Unknown(Registers),
    /// It goes to other code, which knows of no write. That of a call may have read any pair.
    Leave {
        link: Option<Registers>,
    },
}

impl State {
    /// The fields that a reader of these registers must wait for.
    fn pending(self, scalar: Registers, vector: Registers) -> u16 {
        let field = |registers: Registers, field| if registers == 0 { 0 } else { field };
        field(self.scalar & scalar, SCALAR_WRITES)
            | field(self.vector & vector & VCC, VECTOR_WRITES_OF_VCC)
            | field(self.vector & vector & !VCC, VECTOR_WRITES)
    }

    fn wait(&mut self, fields: u16) {
        let done = |field, registers| if fields & field == field { registers } else { 0 };
        self.scalar &= !done(SCALAR_WRITES, ALL);
        self.vector &= !(done(VECTOR_WRITES_OF_VCC, VCC) | done(VECTOR_WRITES, !VCC));
    }

    /// Goes past an instruction, and gives the fields to wait for before it.
    fn step(&mut self, effect: Effect) -> u16 {
        let fields = match effect {
            Effect::Compute { is_vector: true, reads, .. } => self.pending(reads, reads),
            Effect::Compute { reads, .. } => self.pending(reads, 0),
            Effect::Wait(_) => 0,
            Effect::Unknown(named) => self.pending(named, named),
            Effect::Leave { .. } => self.pending(ALL, ALL),
        };
        self.wait(fields);
        match effect {
            Effect::Compute { is_vector: true, reads, writes } => {
                self.watched |= pairs(reads);
                self.vector |= writes & self.watched;
            }
            Effect::Compute { reads, writes, .. } => {
                // The scalar unit waits for the vector unit's writes when it reads a watched register.
                self.wait(State { vector: self.watched, ..*self }.pending(0, reads));
                self.scalar |= writes & self.watched;
            }
            Effect::Wait(fields) => self.wait(fields),
            Effect::Unknown(named) => {
                *self = *self | Self { watched: pairs(named), scalar: named, vector: named }
            }
            Effect::Leave { link: Some(link) } => (self.watched, self.scalar) = (ALL, link),
            Effect::Leave { link: None } => {}
        }
        fields
    }
}

/// Both registers of each pair that has one of these.
fn pairs(registers: Registers) -> Registers {
    const EVEN: Registers = ALL / 3;
    ((registers | registers >> 1) & EVEN) * 3
}

/// The SGPRs that some operands name.
fn registers(operands: &str) -> Registers {
    let one = |word: &str| {
        let (first, last) = match word {
            "vcc" => return Some(VCC),
            "vcc_lo" => (106, 106),
            "vcc_hi" => (107, 107),
            _ => {
                let range = word.strip_prefix('s')?.trim_matches(['[', ']']);
                let (first, last) = range.split_once(':').unwrap_or((range, range));
                (first.parse::<u32>().ok()?, last.parse::<u32>().ok()?)
            }
        };
        Some(ALL.checked_shl(first)? & ALL >> 127u32.checked_sub(last)?)
    };
    operands.split([' ', '\t', '\n', ',', '|', '(', ')', '-']).filter_map(one).fold(0, BitOr::bitor)
}

/// What an instruction means for the hazard. Its text has no comment and no quoted name.
fn effect(text: &str) -> Option<Effect> {
    let is = |text: &str, starts: &[&str]| starts.iter().any(|start| text.starts_with(start));
    let (mnemonic, operands) = text.split_once(' ').unwrap_or((text, ""));
    match mnemonic {
        "s_wait_alu" => {
            return Some(Effect::Wait(
                !u16::from_str_radix(operands.strip_prefix("0x")?, 16).ok()?,
            ));
        }
        "s_setpc_b64" => return Some(Effect::Leave { link: None }),
        "s_swappc_b64" => {
            return Some(Effect::Leave { link: operands.split(',').next().map(registers) });
        }
        _ if is(mnemonic, WAITING) => return Some(Effect::Wait(u16::MAX)),
        _ if !is(mnemonic, &["s_", "v_"]) => return None,
        _ => {}
    }
    let (mut reads, mut writes) = (0, 0);
    for half in text.split(" :: ") {
        let results =
            usize::from(!is(half, WITHOUT_RESULT)) + usize::from(is(half, WITH_TWO_RESULTS));
        for (position, operand) in half.split_once(' ').unwrap_or_default().1.split(',').enumerate()
        {
            *if position < results { &mut writes } else { &mut reads } |= registers(operand);
        }
        reads |= if is(half, READING_RESULT) { writes } else { 0 };
        reads |= if is(half, READING_VCC) { VCC } else { 0 };
    }
    // M0 chooses the register.
    if mnemonic.starts_with("s_movrel") {
        (reads, writes) =
            (reads | ALL & !VCC, if mnemonic.starts_with("s_movreld") { ALL } else { writes });
    }
    Some(Effect::Compute { is_vector: mnemonic.starts_with("v_"), reads, writes })
}

/// A line of a function.
#[derive(Default)]
struct Line<'a> {
    text: &'a str,
    label: Option<&'a str>,
    effect: Option<Effect>,
    /// The block that it may jump to.
    target: Option<&'a str>,
    ends_block: bool,
}

/// The comments that llc puts around inline assembly.
const USER_START: &str = "\t;;#ASMSTART\n";
const USER_END: &str = "\n\t;;#ASMEND\n";

/// The lines of a text, where each piece of inline assembly counts as one.
fn pieces(mut text: &str) -> impl Iterator<Item = &str> + Clone {
    std::iter::from_fn(move || {
        let end = if text.starts_with(USER_START) { USER_END } else { "\n" };
        let piece;
        (piece, text) = text.split_at(text.find(end).map_or(text.len(), |at| at + end.len()));
        Some(piece).filter(|piece| !piece.is_empty())
    })
}

impl<'a> Line<'a> {
    fn new(text: &'a str) -> Self {
        if text.starts_with(USER_START) {
            let code = text
                .lines()
                .filter_map(|line| line.split(';').next())
                .filter(|it| !it.trim().is_empty());
            // Many instructions use VCC without naming it.
            let named =
                code.map(|line| registers(&line.to_ascii_lowercase()) | VCC).reduce(BitOr::bitor);
            return Self { text, effect: named.map(Effect::Unknown), ..Self::default() };
        }
        let code = text.trim();
        if code.starts_with(".L") {
            return Self { text, label: code.split(':').next(), ..Self::default() };
        }
        if !text.starts_with('\t') || code.starts_with(['.', ';']) {
            return Self { text, ..Self::default() };
        }
        let unquoted = code.split_once('"').zip(code.rsplit_once('"'));
        let unquoted = unquoted.map(|((before, _), (_, after))| format!("{before}{after}"));
        let bare = unquoted.as_deref().unwrap_or(code).split(';').next().unwrap_or_default();
        // A long branch names its target where it computes the address.
        let target = code.split([' ', '(', '-']).find(|word| word.starts_with(".LBB"));
        let ends_block = ["s_branch", "s_endpgm", "s_setpc"].iter().any(|it| code.starts_with(it));
        Self { text, label: None, effect: effect(bare.trim_end()), target, ends_block }
    }
}

/// The fields to wait for before each line, and last those before the function's end.
fn find_waits(lines: &[Line<'_>], entry: State) -> Vec<u16> {
    let (mut at_labels, mut waits) = (FxHashMap::<&str, State>::default(), Vec::new());
    loop {
        let (mut state, mut changed) = (Some(entry), false);
        waits.clear();
        for line in lines {
            let jumped = line.label.and_then(|label| at_labels.get(label).copied());
            state = state.into_iter().chain(jumped).reduce(BitOr::bitor);
            waits.push(
                state.as_mut().zip(line.effect).map_or(0, |(state, effect)| state.step(effect)),
            );
            if let Some((state, target)) = state.zip(line.target) {
                let known = at_labels.get(target).copied();
                let merged = state | known.unwrap_or_default();
                changed |= at_labels.insert(target, merged) != Some(merged);
            }
            state = state.filter(|_| !line.ends_block);
        }
        if !changed {
            // A shader goes on into its epilog.
            waits.push(state.map_or(0, |state| state.pending(ALL, ALL)));
            return waits;
        }
    }
}

/// Writes a line whose relocation, if any, is `distance` bytes further from its `s_getpc` than it was.
fn write_moved(out: &mut String, line: &str, distance: i64) {
    let kinds = ["rel32@lo", "rel32@hi"];
    let end = kinds.iter().filter_map(|kind| Some(line.rfind(kind)? + kind.len())).max();
    let moved = end.filter(|_| distance != 0).map(|end| line.split_at(end));
    let Some((start, rest)) = moved.filter(|(_, rest)| !rest.contains('"')) else {
        return out.push_str(line);
    };
    let (offset, rest) = rest.split_at(rest.find(char::is_whitespace).unwrap_or(rest.len()));
    let _ = write!(out, "{start}{:+}{rest}", offset.parse().unwrap_or(0) + distance);
}

fn mend_function(out: &mut String, lines: &[Line<'_>], is_entry: bool) {
    let mut waits =
        find_waits(lines, State { watched: if is_entry { 0 } else { ALL }, ..State::default() });
    // A delay is meant for the very next instruction, and the last wait belongs in the code's section.
    let code_end =
        lines.iter().position(|line| line.text.starts_with("\t.section")).unwrap_or(lines.len());
    waits.swap(code_end, lines.len());
    for (index, line) in lines.iter().enumerate() {
        if line.text.starts_with("\ts_delay_alu") {
            // A line table puts its own lines between the two.
            let is_of_table = |it: &&Line<'_>| {
                ["\t.loc\t", "\t.file\t", ".Ltmp"].iter().any(|start| it.text.starts_with(start))
            };
            waits
                .swap(index, index + 1 + lines[index + 1..].iter().take_while(is_of_table).count());
        }
    }
    let mut since_getpc = 0;
    for (text, fields) in lines.iter().map(|line| line.text).chain([""]).zip(waits) {
        if fields != 0 {
            let _ = writeln!(out, "\ts_wait_alu {:#06x}", !fields);
            since_getpc += 4;
        }
        if text.starts_with("\ts_getpc") {
            since_getpc = 0;
        }
        // Such a barrier writes SCC late, and not at all in a workgroup of one wave.
        let answers_late = text.starts_with("\ts_barrier_signal_isfirst");
        out.extend(answers_late.then_some("\ts_cmp_eq_u32 0, 0\n"));
        write_moved(out, text, if text.starts_with("\ts_") { since_getpc } else { 0 });
        out.extend(answers_late.then_some("\ts_wait_kmcnt 0x0\n"));
    }
}

/// The assembly of a module, with a wait before each instruction that needs one.
pub(super) fn add_waits(assembly: &str) -> String {
    let (mut out, mut lines) = (String::new(), pieces(assembly));
    while let Some(line) = lines.next() {
        out.push_str(line);
        if line.starts_with("\t.type\t") && line.trim_end().ends_with(",@function") {
            let length = lines.clone().take_while(|it| !it.starts_with(".Lfunc_end")).count();
            let body: Vec<_> = lines.by_ref().take(length).map(Line::new).collect();
            // llc's summary tells a function that the hardware starts from one that other code does.
            let mut later = lines.clone().take_while(|it| !it.starts_with("\t.type\t"));
            mend_function(&mut out, &body, later.any(|it| it.starts_with("; Kernel info:")));
        }
    }
    out
}

#[cfg(test)]
mod tests {
    /// Lines that start with `+` are the waits that must be added, and those with `>` are what the line
    /// before them must become.
    #[track_caller]
    fn check(kind: &str, code: &str) {
        let (mut given, mut wanted) = (Vec::new(), Vec::new());
        for line in code.lines().map(str::trim) {
            let (mark, text) = line.split_at(usize::from(line.starts_with(['+', '>'])));
            let text = format!("{}{text}\n", if text.ends_with(':') { "" } else { "\t" });
            given.extend(mark.is_empty().then(|| text.clone()));
            wanted.truncate(wanted.len() - usize::from(mark == ">"));
            wanted.push(text);
        }
        let file = |lines: Vec<String>| {
            format!("\t.type\tf,@function\nf:\n{}.Lfunc_end0:\n; {kind} info:\n", lines.concat())
        };
        assert_eq!(super::add_waits(&file(given)), file(wanted));
    }

    #[test]
    fn only_a_pair_that_the_vector_unit_has_read_needs_waits() {
        let code = "s_mov_b32 s1, 1
            v_mov_b32_e32 v0, s1
            s_mov_b32 s0, 2
            s_mov_b32 s2, 3
            v_add_nc_u32_e32 v0, s2, v0
            +s_wait_alu 0xfffe
            s_delay_alu instid0(SALU_CYCLE_1)
            v_add_f32_e64 v0, -|s0|, v0
            v_readfirstlane_b32 s3, v0
            +s_wait_alu 0xf1ff
            v_mov_b32_e32 v0, s3
            s_endpgm";
        check("Kernel", code);
    }

    #[test]
    fn inline_assembly_is_waited_for_and_left_alone() {
        let code = "v_mov_b32_e32 v0, s0
            s_mov_b32 s0, 2
            +s_wait_alu 0xfffe
            ;;#ASMSTART
            v_mov_b32 v1, s0
            s_mov_b32 s0, 3
            v_mov_b32 v1, s0
            s_endpgm
            ;;#ASMEND
            ;;#ASMSTART
            ; s0
            ;;#ASMEND
            +s_wait_alu 0xf1fe
            s_delay_alu instid0(SALU_CYCLE_1)
            .loc\t1 2 3
            v_mov_b32_e32 v0, s0
            s_endpgm";
        check("Kernel", code);
    }

    #[test]
    fn a_write_reaches_round_a_loop() {
        let code = ".LBB0_1:
            +s_wait_alu 0xfffe
            v_mul_lo_u32 v1, v1, s0
            s_add_co_i32 s0, s4, 1
            s_cbranch_scc0 .LBB0_1
            s_load_b32 s5, s[2:3], 0x0
            v_mov_b32_e32 v0, s0
            s_endpgm";
        check("Kernel", code);
    }

    #[test]
    fn a_function_waits_for_vcc_and_before_it_returns() {
        let code = "v_add_co_u32 v0, vcc_lo, v0, v2
            +s_wait_alu 0xfffd
            v_dual_mov_b32 v4, 0 :: v_dual_cndmask_b32 v1, v1, v3
            s_mov_b32 s0, 1
            global_store_b32 v[0:1], v4, off
            +s_wait_alu 0xfffe
            s_setpc_b64 s[30:31]";
        check("Function", code);
    }

    #[test]
    fn relocations_count_the_waits_after_getpc() {
        let code = r#"s_getpc_b64 s[0:1]
            +s_wait_alu 0xfffe
            s_sext_i32_i16 s1, s1
            s_add_co_u32 s0, s0, "g; s1"@rel32@lo+8
            >s_add_co_u32 s0, s0, "g; s1"@rel32@lo+12
            +s_wait_alu 0xfffe
            s_add_co_ci_u32 s1, s1, s0@gotpcrel32@hi-16
            >s_add_co_ci_u32 s1, s1, s0@gotpcrel32@hi-8
            +s_wait_alu 0xfffe
            s_swappc_b64 s[30:31], s[0:1]
            s_endpgm"#;
        check("Function", code);
    }
}
