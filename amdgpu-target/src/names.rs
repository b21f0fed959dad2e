//! Messages about misspelt names.

/// The GPUs that later versions of LLVM have and LLVM 19 lacks.
const NEWER_CPUS: &str =
    "gfx950 gfx9-4-generic gfx1153 gfx1154 gfx1170 gfx1171 gfx1172 gfx1250 gfx1251 gfx1310";

/// Says that no `kind` of thing has this name, and which name is nearest.
pub(crate) fn unknown<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    if kind == "CPU" && NEWER_CPUS.split(' ').any(|newer| newer == name) {
        return format!(
            "`{name}` is a real GPU, but it is not supported: it is newer than LLVM 19"
        );
    }
    match isel_runtime::nearest_names(name, known, usize::MAX).first() {
        Some(nearest) => format!("unknown {kind} `{name}`; the nearest is `{nearest}`"),
        None => format!("unknown {kind} `{name}`"),
    }
}
