//! Reads the numbers in a function's attributes, as LLVM does.

use isel_codegen::ir::Attributes;
use isel_runtime::Refusal;

/// The attributes that hold a number, or several with commas between them.
const NUMERIC: [&str; 9] = [
    "InitialPSInputAddr",
    "amdgpu-32bit-address-high-bits",
    "amdgpu-flat-work-group-size",
    "amdgpu-gds-size",
    "amdgpu-implicitarg-num-bytes",
    "amdgpu-lds-size",
    "amdgpu-num-sgpr",
    "amdgpu-num-vgpr",
    "amdgpu-waves-per-eu",
];

/// A number in C's spelling, or with `0b` or `0o` before it.
fn parse(text: &str) -> Option<u32> {
    let (radix, digits) = match text.trim().as_bytes() {
        [b'0', b'x' | b'X', digits @ ..] => (16, digits),
        [b'0', b'b' | b'B', digits @ ..] => (2, digits),
        [b'0', b'o', digits @ ..] => (8, digits),
        digits @ [b'0', ..] => (8, digits),
        digits => (10, digits),
    };
    let digits = str::from_utf8(digits).ok().filter(|digits| !digits.starts_with('+'))?;
    u32::from_str_radix(digits, radix).ok()
}

/// Refuses a number that cannot be read. The functions below then miss none.
pub(crate) fn check_numbers(attributes: &Attributes) -> Result<(), Refusal> {
    for name in NUMERIC {
        let text = attributes.text(name).unwrap_or_default();
        if let Some(part) = text.split_terminator(',').find(|part| parse(part).is_none()) {
            return Err(Refusal::new(format!(
                "the attribute `{name}` has `{part}`, which is no unsigned number of 32 bits"
            )));
        }
    }
    Ok(())
}

/// The number at a position in an attribute's list.
pub(crate) fn nth_number(attributes: &Attributes, name: &str, position: usize) -> Option<u32> {
    debug_assert!(NUMERIC.contains(&name), "`{name}` is not checked");
    parse(attributes.text(name)?.split(',').nth(position)?)
}

/// An attribute's first or only number.
pub(crate) fn number(attributes: &Attributes, name: &str) -> Option<u32> {
    nth_number(attributes, name, 0)
}

#[test]
fn numbers_are_read_in_any_base() {
    let spellings =
        ["256", "0x100", "0X100", "0400", "0o400", "0b100000000", "0B100000000", " 256"];
    assert_eq!(spellings.map(parse), [Some(256); 8]);
    assert_eq!(["0", "0xFFFFffff"].map(parse), [Some(0), Some(u32::MAX)]);
    assert_eq!(["", "0x", "08", "-1", "+1", "1k", "4294967296"].map(parse), [None; 7]);
}
