//! Respells llc's assembly, so that llvm-mc makes the object of it that llc would have made.

use isel_codegen::{Error, ErrorKind};
use std::borrow::Cow;

/// Takes text in which each instruction has its encoding in a comment.
pub(super) fn respell(assembly: &str) -> Result<String, Error> {
    let (mut out, mut is_metadata) = (String::with_capacity(assembly.len()), false);
    let (mut is_inline, mut last_statement) = (false, 0);
    for line in assembly.lines() {
        let text = line.trim_start();
        is_metadata = text == ".amdgpu_metadata" || is_metadata && text != ".end_amdgpu_metadata";
        is_inline = text == ";;#ASMSTART" || is_inline && text != ";;#ASMEND";
        let respelled = match (is_inline, is_metadata) {
            (true, _) => None,
            (_, true) => in_double_quotes(line),
            _ => statement(text)?,
        };
        if !text.starts_with(';') {
            last_statement = out.len();
        } else if respelled.is_some() {
            // The encoding of an instruction that has another comment is on a line of its own.
            out.truncate(last_statement);
        }
        out.extend([respelled.map_or(Cow::from(line), Cow::from), "\n".into()]);
    }
    Ok(out)
}

fn statement(text: &str) -> Result<Option<String>, Error> {
    // llvm-mc reads some instructions otherwise than llc meant them, and refuses others. Only one that
    // names a symbol, and so has letters among its bytes, must stay text.
    let encoding = text.rsplit_once("; encoding: [").and_then(|it| it.1.strip_suffix(']'));
    if let Some(bytes) = encoding.filter(|it| it.split(',').all(|byte| byte.starts_with("0x"))) {
        return Ok(Some(format!("\t.byte {bytes}")));
    }
    let symbol = match text.split_once(['\t', ' ']) {
        Some((".type", rest)) => rest.rsplit_once(",@").map(|it| it.0),
        _ if encoding.is_some() => match text.split_once('"') {
            Some((_, quoted)) => quoted.rsplit_once('"').map(|it| it.0),
            None => text
                .split_once('@')
                .and_then(|it| it.0.trim_end_matches(')').rsplit([' ', '(']).next()),
        },
        _ => None,
    };
    let is_misread = |name: &&str| {
        name.contains('\\') || name.starts_with(|it: char| it == '$' || it.is_ascii_digit())
    };
    if let Some(name) = symbol.filter(is_misread) {
        let message = format!(
            "an object for this CPU passes through llvm-mc, which cannot read the name `{name}`"
        );
        let note = "a name may not start with a digit or `$`, nor have a quote, a backslash or a line break";
        return Err(Error::of(ErrorKind::Unsupported, message).with_note(note));
    }
    if let Some(name) = text.strip_prefix(".amdhsa_kernel ") {
        return Ok(Some(format!("\t.amdhsa_kernel \"{name}\"")));
    }
    let names_target = text.starts_with(".amdgcn_target ") || text.starts_with(".amd_amdgpu_isa ");
    Ok(text.split_once('"').filter(|_| names_target).map(|(start, name)| {
        // llvm-mc fills in the vendor and the system of its own triple before it compares.
        let mut parts: Vec<_> = name.split('-').collect();
        parts.iter_mut().take(3).filter(|it| it.is_empty()).for_each(|it| *it = "unknown");
        format!("{start}\"{}", parts.join("-"))
    }))
}

/// llvm-mc cuts the YAML into tokens of assembly first, in which only double quotes hide a `;`.
fn in_double_quotes(line: &str) -> Option<String> {
    let (start, rest) = line.split_once('\'').filter(|it| !it.0.contains('"'))?;
    let text = rest.strip_suffix('\'')?.replace("''", "'");
    Some(format!("{start}\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")))
}
