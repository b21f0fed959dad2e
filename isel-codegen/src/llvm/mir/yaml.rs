//! Puts IR text into YAML so that it stays the same text, and takes it out again.

use crate::ir::Module;
use crate::llvm::print::print;
use std::fmt::Write;

/// The first document of MIR, which holds the module.
pub(in crate::llvm) fn write_module_document(out: &mut String, module: &Module) {
    out.push_str("--- |\n  ; The functions below are selected from this module.");
    print(out, module, "\n  ");
    out.push_str("\n...\n");
}

/// The module in the first document of MIR.
pub(in crate::llvm) fn embedded_module(mir: &str) -> String {
    let lines = mir.lines().skip(1).take_while(|&line| line != "...");
    lines.flat_map(|line| [line.get(2..).unwrap_or_default(), "\n"]).collect()
}

/// Writes a name as a YAML scalar.
pub(super) fn write_scalar(out: &mut String, name: &str) {
    let is_plain = |c: char| matches!(c, ' '..='~') && !matches!(c, '"' | '\\');
    if name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.bytes().fold(true, |bare, byte| bare & crate::llvm::spelling::is_name_byte(byte))
    {
        return out.push_str(name);
    }
    out.push('"');
    for character in name.chars() {
        if is_plain(character) {
            out.push(character);
        } else {
            let _ = write!(out, "\\U{:08X}", u32::from(character));
        }
    }
    out.push('"');
}
