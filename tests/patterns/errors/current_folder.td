// rustc runs in a folder that has this file, but the macro does not look there.
include "Cargo.toml"
