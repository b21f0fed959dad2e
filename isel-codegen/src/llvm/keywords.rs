//! The words of LLVM's text that both the reader and the printer know.

use crate::ir::Flags;
use isel_runtime::{AtomicOrdering, CondCode, Opcode};

/// Each calling convention with its number. C's keyword is empty here.
#[rustfmt::skip]
const CONVENTIONS: &[(&str, u32)] = &[
    ("", 0), ("fastcc", 8), ("coldcc", 9), ("ghccc", 10), ("anyregcc", 13), ("preserve_mostcc", 14),
    ("preserve_allcc", 15), ("swiftcc", 16), ("cxx_fast_tlscc", 17), ("tailcc", 18),
    ("cfguard_checkcc", 19), ("swifttailcc", 20), ("preserve_nonecc", 21), ("x86_stdcallcc", 64),
    ("x86_fastcallcc", 65), ("arm_apcscc", 66), ("arm_aapcscc", 67), ("arm_aapcs_vfpcc", 68),
    ("msp430_intrcc", 69), ("x86_thiscallcc", 70), ("ptx_kernel", 71), ("ptx_device", 72),
    ("spir_func", 75), ("spir_kernel", 76), ("intel_ocl_bicc", 77), ("x86_64_sysvcc", 78),
    ("win64cc", 79), ("x86_vectorcallcc", 80), ("x86_intrcc", 83), ("avr_intrcc", 84),
    ("avr_signalcc", 85), ("amdgpu_vs", 87), ("amdgpu_gs", 88), ("amdgpu_ps", 89), ("amdgpu_cs", 90),
    ("amdgpu_kernel", 91), ("x86_regcallcc", 92), ("amdgpu_hs", 93), ("amdgpu_ls", 95),
    ("amdgpu_es", 96), ("aarch64_vector_pcs", 97), ("aarch64_sve_vector_pcs", 98), ("amdgpu_gfx", 100),
    ("amdgpu_cs_chain", 104), ("amdgpu_cs_chain_preserve", 105), ("m68k_rtdcc", 106), ("graalcc", 107),
    ("riscv_vector_cc", 110), ("amdgpu_gfx_whole_wave", 124),
];

pub(super) fn convention_named(word: &str) -> Option<&'static str> {
    // Nearly all words that come here are types and attributes.
    if !word.ends_with("cc") && !word.bytes().any(|it| it == b'_') {
        return None;
    }
    let word = if word == "ccc" { "" } else { word };
    CONVENTIONS.iter().map(|entry| entry.0).find(|&keyword| keyword == word)
}

pub(super) fn convention_numbered(number: u32) -> Option<&'static str> {
    CONVENTIONS.iter().find(|entry| entry.1 == number).map(|entry| entry.0)
}

#[rustfmt::skip]
const INTEGER_CONDITIONS: &[(&str, CondCode)] = &[
    ("eq", CondCode::EQ), ("ne", CondCode::NE), ("sgt", CondCode::GT), ("sge", CondCode::GE),
    ("slt", CondCode::LT), ("sle", CondCode::LE), ("ugt", CondCode::UGT), ("uge", CondCode::UGE),
    ("ult", CondCode::ULT), ("ule", CondCode::ULE),
];

#[rustfmt::skip]
const FLOAT_CONDITIONS: &[(&str, CondCode)] = &[
    ("oeq", CondCode::OEQ), ("ogt", CondCode::OGT), ("oge", CondCode::OGE), ("olt", CondCode::OLT),
    ("ole", CondCode::OLE), ("one", CondCode::ONE), ("ord", CondCode::O), ("uno", CondCode::UO),
    ("ueq", CondCode::UEQ), ("ugt", CondCode::UGT), ("uge", CondCode::UGE), ("ult", CondCode::ULT),
    ("ule", CondCode::ULE), ("une", CondCode::UNE), ("true", CondCode::TRUE), ("false", CondCode::FALSE),
];

#[rustfmt::skip]
const UPDATES: &[(&str, Opcode)] = &[
    ("xchg", Opcode::ATOMIC_SWAP), ("add", Opcode::ATOMIC_LOAD_ADD), ("sub", Opcode::ATOMIC_LOAD_SUB),
    ("and", Opcode::ATOMIC_LOAD_AND), ("nand", Opcode::ATOMIC_LOAD_NAND), ("or", Opcode::ATOMIC_LOAD_OR),
    ("xor", Opcode::ATOMIC_LOAD_XOR), ("max", Opcode::ATOMIC_LOAD_MAX), ("min", Opcode::ATOMIC_LOAD_MIN),
    ("umax", Opcode::ATOMIC_LOAD_UMAX), ("umin", Opcode::ATOMIC_LOAD_UMIN),
    ("fadd", Opcode::ATOMIC_LOAD_FADD), ("fsub", Opcode::ATOMIC_LOAD_FSUB),
    ("fmax", Opcode::ATOMIC_LOAD_FMAX), ("fmin", Opcode::ATOMIC_LOAD_FMIN),
    ("uinc_wrap", Opcode::ATOMIC_LOAD_UINC_WRAP), ("udec_wrap", Opcode::ATOMIC_LOAD_UDEC_WRAP),
];

#[rustfmt::skip]
const ORDERINGS: &[(&str, AtomicOrdering)] = &[
    ("unordered", AtomicOrdering::Unordered), ("monotonic", AtomicOrdering::Monotonic),
    ("acquire", AtomicOrdering::Acquire), ("release", AtomicOrdering::Release),
    ("acq_rel", AtomicOrdering::AcquireRelease), ("seq_cst", AtomicOrdering::SequentiallyConsistent),
];

/// The flags with a word of their own, in the order that LLVM prints them.
#[rustfmt::skip]
pub(super) const FLAGS: &[(&str, Flags)] = &[
    ("reassoc", Flags::REASSOCIATE), ("nnan", Flags::NO_NANS), ("ninf", Flags::NO_INFS),
    ("nsz", Flags::NO_SIGNED_ZEROS), ("arcp", Flags::RECIPROCAL), ("contract", Flags::CONTRACT),
    ("afn", Flags::APPROXIMATE), ("nuw", Flags::NO_UNSIGNED_WRAP), ("nsw", Flags::NO_SIGNED_WRAP),
    ("exact", Flags::EXACT), ("disjoint", Flags::DISJOINT), ("nneg", Flags::NON_NEGATIVE),
];

fn meaning<T: Copy>(table: &[(&str, T)], word: &str) -> Option<T> {
    table.iter().find(|entry| entry.0 == word).map(|entry| entry.1)
}

fn keyword<T: PartialEq>(table: &[(&'static str, T)], meaning: &T) -> Option<&'static str> {
    table.iter().find(|entry| entry.1 == *meaning).map(|entry| entry.0)
}

pub(crate) fn condition_named(on_floats: bool, word: &str) -> Option<CondCode> {
    meaning(if on_floats { FLOAT_CONDITIONS } else { INTEGER_CONDITIONS }, word)
}

pub(crate) fn condition_keyword(on_floats: bool, code: CondCode) -> Option<&'static str> {
    keyword(if on_floats { FLOAT_CONDITIONS } else { INTEGER_CONDITIONS }, &code)
}

pub(super) fn update_named(word: &str) -> Option<Opcode> {
    meaning(UPDATES, word)
}

pub(crate) fn update_keyword(operation: Opcode) -> Option<&'static str> {
    keyword(UPDATES, &operation)
}

pub(super) fn ordering_named(word: &str) -> Option<AtomicOrdering> {
    meaning(ORDERINGS, word)
}

pub(super) fn ordering_keyword(ordering: AtomicOrdering) -> Option<&'static str> {
    keyword(ORDERINGS, &ordering)
}
