//! The text of other versions of LLVM is printed as LLVM 19's. `SNAPSHOTS=overwrite` blesses that.

use crate::read;
use snapbox::{Data, assert_data_eq, file};

#[track_caller]
fn check(source: &str, expected: Data) {
    assert_data_eq!(read(source).to_string(), expected.raw());
}

#[test]
fn llvm_15() {
    check(include_str!("versions/15.ll"), file!["versions/15.printed.ll"]);
}

#[test]
fn llvm_22() {
    check(include_str!("versions/22.ll"), file!["versions/22.printed.ll"]);
}

#[test]
fn debug_information_becomes_a_line_table() {
    check(include_str!("versions/debug.ll"), file!["versions/debug.printed.ll"]);
}
