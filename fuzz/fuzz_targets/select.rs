//! Any text gives MIR, native code or an error that can be printed. With `NATIVE` set, all goes the native way.

#![no_main]

use amdgpu_target::FileType;
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};

const GCN: &[&str] = &[
    "gfx600", "gfx700", "gfx803", "gfx900", "gfx90a", "gfx940", "gfx1010", "gfx1030", "gfx1100",
    "gfx1200",
];
const NATIVE: &[&str] = &["gfx942", "gfx1100", "gfx1150", "gfx1201"];
const R600: &[&str] = &["r600", "rv770", "redwood", "cypress", "cayman"];

/// Sets of phrases, with `|` between them, where one can often stand for another.
const SYNONYMS: &[&str] = &[
    "i1|i2|i7|i8|i16|i24|i32|i33|i48|i64|i65|i96|i128|i256|<2 x i16>|<3 x i8>|<2 x i32>|<4 x i32>",
    "half|bfloat|float|double|fp128|<2 x half>|<3 x bfloat>|<2 x float>|<4 x float>|<2 x double>",
    "i32|float|ptr|void|{}|{ i32, i1 }|[2 x i64]|<2 x ptr>|<1 x i1>|<33 x i1>|label|metadata|token",
    "<1|<2|<3|<4|<5|<8|<13|<16|<32|<64",
    "addrspace(0)|addrspace(1)|addrspace(2)|addrspace(3)|addrspace(4)|addrspace(5)|addrspace(6)|\
     addrspace(7)|addrspace(8)|addrspace(99)",
    "0|1|2|3|4|8|16|31|32|63|64|255|4096|65535|-1|-2147483648|4294967295|-9223372036854775808",
    "add|sub|mul|and|or|xor|shl|lshr|ashr|udiv|sdiv|urem|srem",
    "fadd|fsub|fmul|fdiv|frem",
    "trunc|zext|sext|bitcast|fptrunc|fpext|fptosi|fptoui|sitofp|uitofp|ptrtoint|inttoptr",
    "eq|ne|slt|sge|ult|uge|oeq|one|uno|true|false",
    "amdgpu_kernel|amdgpu_ps|amdgpu_vs|amdgpu_cs|amdgpu_gs|amdgpu_gfx|amdgpu_cs_chain|fastcc",
    "inreg|zeroext|signext|noundef|byval(i64)|byref([9 x i8])|captures(none)|elementtype(i32)",
    "ptr|i8*|float addrspace(1)*|<2 x i32>*|i32 (i32)*|ppc_fp128|<vscale x 2 x i32>",
    "xchg|umax|uinc_wrap|usub_cond|usub_sat|fmin|fminimum|fmaximum",
    "v|s|a|r|i|I|A|DB|&v|*m|{v1}|{s[4:7]}|{a[2:3]}|{vcc}|{exec}|{m0}|0|1",
    "!0|!1|!2|!3|!4|!5|!6|!7|!8|null|!{}",
];
const CONSTANTS: &[&str] = &["undef", "zeroinitializer", "-1", "1", "64", "-0.0", "1.0", "true"];

fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_.%@-".contains(character)
}

/// Where `phrase` stands in `text`, but not as part of a word.
fn places<'a>(text: &'a str, phrase: &'a str) -> impl Iterator<Item = usize> + 'a {
    let found = text.match_indices(phrase).map(|(at, _)| at);
    found.filter(|&at| {
        !text[..at].ends_with(is_in_word) && !text[at + phrase.len()..].starts_with(is_in_word)
    })
}

/// Puts one phrase in the place of another, once or everywhere. Unlike a change of bytes, this often
/// gets past the reader.
fn reword(text: &str, random: &mut fastrand::Rng) -> Option<String> {
    let words = |sigil| text.split(|c| !is_in_word(c)).filter(move |word| word.starts_with(sigil));
    let (old, new): (Vec<_>, Vec<_>) = match random.usize(..SYNONYMS.len() + 4) {
        0 => (words('@').collect(), words('@').collect()),
        1 => (words('%').collect(), words('%').collect()),
        2 | 3 => (words('%').collect(), CONSTANTS.to_vec()),
        set => {
            let all = SYNONYMS[set - 4].split('|');
            (all.clone().filter(|phrase| text.contains(phrase)).collect(), all.collect())
        }
    };
    let (old, new) = (random.choice(old)?, random.choice(new)?);
    let mut places: Vec<_> = places(text, old).collect();
    if old.starts_with(['@', '%']) || random.u8(..3) == 0 {
        places = vec![random.choice(places)?];
    }
    let mut text = text.to_owned();
    places.into_iter().rev().for_each(|at| text.replace_range(at..at + old.len(), new));
    Some(text)
}

fuzz_mutator!(|bytes: &mut [u8], size: usize, limit: usize, seed: u32| {
    let random = &mut fastrand::Rng::with_seed(seed.into());
    let text = str::from_utf8(&bytes[..size]).ok().filter(|_| random.u8(..4) != 0);
    match text.and_then(|text| reword(text, random)).filter(|text| text.len() <= limit) {
        Some(text) => {
            bytes[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }
        None => fuzzer_mutate(bytes, size, limit),
    }
});

fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let is_native = std::env::var_os("NATIVE").is_some();
    let cpus = match () {
        () if is_native => NATIVE,
        () if text.contains("\"r600") => R600,
        () => GCN,
    };
    let mut options = amdgpu_target::Options::new(cpus[text.len() % cpus.len()]);
    let error = if is_native {
        options.features = ["", "+wavefrontsize64"][text.len() % 2].to_owned();
        let emit = [FileType::Loadable, FileType::Asm][text.len() / 2 % 2];
        let text = text.replace("\"amdgcn--\"", "\"amdgcn-amd-amdhsa\"");
        amdgpu_target::compile(&*text, &options, emit).err()
    } else {
        amdgpu_target::select(&text, &options).err()
    };
    // The allocator's checker and the verifiers report the compiler's own faults as errors.
    if let Some(message) = error.map(|it| it.to_string()) {
        let is_fault =
            ["the allocation is wrong", "a bug of the compiler"].map(|it| message.contains(it));
        assert!(message.starts_with("error: ") && is_fault == [false; 2], "{message}");
    }
});
