//! Cuts debug information down to what a line table needs.
//!
//! Each version of LLVM adds nodes, fields and constants to describe types and variables, and llc-19
//! refuses those that it does not know. No variable has a location in our code, so all of that goes.

/// The fields that are kept of a kind of node. A node of any other kind becomes an empty tuple.
#[rustfmt::skip]
pub(super) fn kept_fields(kind: &str) -> Option<&'static [&'static str]> {
    Some(match kind {
        "DILocation" => &["line", "column", "scope", "inlinedAt", "isImplicitCode"],
        "DILexicalBlock" => &["scope", "file", "line", "column"],
        "DILexicalBlockFile" => &["scope", "file", "discriminator"],
        "DISubprogram" => &[
            "name", "linkageName", "file", "line", "type", "scopeLine", "spFlags", "unit", "isLocal",
            "isDefinition", "isOptimized",
        ],
        "DISubroutineType" => &[],
        "DIFile" => &["filename", "directory", "checksumkind", "checksum", "source"],
        "DICompileUnit" => &[
            "language", "file", "producer", "isOptimized", "emissionKind", "splitDebugInlining",
            "debugInfoForProfiling", "nameTableKind",
        ],
        _ => return None,
    })
}

/// The field that LLVM 19 requires of a kind of node and that may be gone, with a value for it.
pub(super) fn required_field(kind: &str) -> Option<(&'static str, &'static str)> {
    match kind {
        "DISubroutineType" => Some(("types", "null")),
        "DICompileUnit" => Some(("language", "DW_LANG_C")),
        _ => None,
    }
}

/// The languages that LLVM 19 knows and that front ends for GPUs state, without `DW_LANG_`.
const LANGUAGES: &str = "C C89 C99 C11 C17 C_plus_plus C_plus_plus_03 C_plus_plus_11 \
    C_plus_plus_14 C_plus_plus_17 C_plus_plus_20 OpenCL OpenCL_CPP CPP_for_OpenCL HIP SYCL GLSL HLSL \
    Rust Zig Julia Mojo D Python Swift Fortran77 Fortran90 Fortran95 Fortran03 Fortran08 Fortran18";

/// Changes the words of a field that is kept to what holds after the cut. Tells whether it stays.
pub(super) fn respell(field: &str, words: &mut String) -> bool {
    match field {
        "emissionKind" if words == "FullDebug" || words == "1" => *words = "LineTablesOnly".into(),
        "language" => {
            let name = words.strip_prefix("DW_LANG_");
            return name.is_none_or(|name| LANGUAGES.split(' ').any(|known| known == name));
        }
        "spFlags" => {
            let is_kept = |flag: &&str| {
                matches!(
                    flag.strip_prefix("DISPFlag"),
                    None | Some("LocalToUnit" | "Definition" | "Optimized")
                )
            };
            let kept: Vec<_> = words.split(" | ").filter(is_kept).collect();
            // Without the field, a subprogram would be a definition.
            *words = if kept.is_empty() { "0".into() } else { kept.join(" | ") };
        }
        _ => {}
    }
    true
}

/// Whether the metadata that is attached under this name is a node that has been cut.
#[inline]
pub(super) fn is_cut_attachment(name: &str) -> bool {
    matches!(name, "DIAssignID" | "heapallocsite")
}
