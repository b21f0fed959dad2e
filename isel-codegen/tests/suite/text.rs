//! What is read is printed again, with nothing lost.

use crate::read;

/// A module as the printer spells it.
const MODULE: &str = include_str!("everything.ll");

#[test]
fn a_printed_module_is_what_was_read() {
    snapbox::assert_data_eq!(read(MODULE).to_string(), snapbox::file!["everything.ll"].raw());
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    let saved =
        format!("\u{feff}{}", MODULE.trim_end().replace('\n', "\r\n").replace("\n  ", "\n\t"));
    assert_eq!(read(&saved).to_string(), MODULE);
}

#[test]
fn the_last_of_two_attributes_wins() {
    let module =
        read(r#"declare void @f() "a"="1" "b"="1" "b"="2" #0 attributes #0 = { "a"="3" "a"="4" }"#);
    let attributes = &module
        .global(module.find_global("f").unwrap())
        .as_function()
        .unwrap()
        .signature
        .attributes;
    assert_eq!([attributes.text("a"), attributes.text("b")], [Some("4"), Some("2")]);
}
