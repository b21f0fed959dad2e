//! The files that ship inside this crate, for `include "isel/…"`.

macro_rules! files {
    ($($name:literal)*) => {
        &[$((concat!("isel/", $name), include_str!(concat!("../prelude/", $name)))),*]
    };
}

/// Each file's name, as an `include` spells it, and its text.
pub(crate) const FILES: &[(&str, &str)] = files!(
    "prelude.td" "lints.td" "types.td" "nodes.td" "intrinsics.td" "machine.td" "patterns.td" "rewrites.td" "fragments.td" "facts.td" "widths.td"
    "native.td" "rare_nodes.td" "meanings.td" "node_meanings.td"
);
