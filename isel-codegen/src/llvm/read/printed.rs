//! Reads the commonest parts of an instruction from its bytes, if they are spelled as LLVM prints them.
//!
//! Tokens take twice as long. A function here moves on only if it is sure, and leaves all else to the tokens.
//! So it reports no mistake.

use super::Reader;
use super::lexer::{leading_number, name_length};
use super::names::Key;
use crate::ir::{Bits, Operand, Source, Type, TypeId};

/// Whether the text that follows a name or a number ends it.
#[inline(always)]
fn is_end(rest: &[u8]) -> bool {
    matches!(rest, [b',' | b'\n' | b' ' | b')' | b']' | b'>', ..])
}

/// The whole number that the text starts with, and what follows it.
#[inline(always)]
fn number(text: &[u8]) -> Option<(u64, &[u8])> {
    const MOST_DIGITS: usize = 19;
    let (number, rest) = leading_number(text);
    ((1..=MOST_DIGITS).contains(&(text.len() - rest.len())) && is_end(rest))
        .then_some((number, rest))
}

impl<'s> Reader<'s> {
    /// Moves on to `rest`, which is a tail of the source.
    #[inline(always)]
    fn go_to(&mut self, rest: &[u8]) {
        let all = self.at.rest();
        self.at.skip(&all[..all.len() - rest.len()]);
    }

    /// Reads `before`, a type and a value.
    #[inline(always)]
    pub(super) fn printed_operand(&mut self, before: &str) -> Option<Operand> {
        self.printed_typed_value(self.at.rest().as_bytes().strip_prefix(before.as_bytes())?)
    }

    /// Reads a comma and a value of this type.
    #[inline]
    pub(super) fn printed_next_value(&mut self, ty: TypeId) -> Option<Operand> {
        self.printed_value(ty, self.at.rest().as_bytes().strip_prefix(b", ")?)
    }

    fn printed_typed_value(&mut self, text: &'s [u8]) -> Option<Operand> {
        let (ty, rest) = match text {
            [b'p', b't', b'r', b' ', b'%' | b'@', ..] => (TypeId::PTR, &text[4..]),
            [b'i', b'3', b'2', b' ', rest @ ..] => (TypeId::I32, rest),
            [b'i', b'6', b'4', b' ', rest @ ..] => (TypeId::I64, rest),
            [b'i', b'1', b'6', b' ', rest @ ..] => (TypeId::I16, rest),
            [b'i', b'8', b' ', rest @ ..] => (TypeId::I8, rest),
            [b'i', b'1', b' ', rest @ ..] => (TypeId::I1, rest),
            [b'f', b'l', b'o', b'a', b't', b' ', rest @ ..] => (TypeId::FLOAT, rest),
            [b'p' | b'<', ..] => {
                let (spelling, ty) = self.recent_type(text)?;
                (ty, text[spelling.len()..].strip_prefix(b" ")?)
            }
            _ => return None,
        };
        self.printed_value(ty, rest)
    }

    /// A name is read only if it is known already.
    #[inline(always)]
    fn printed_value(&mut self, ty: TypeId, text: &'s [u8]) -> Option<Operand> {
        let (source, rest) = match text {
            [b'%', name @ ..] if self.depth == 0 => {
                let (key, rest) = match number(name) {
                    Some((number, rest)) => (Key::Number(number.try_into().ok()?), rest),
                    None => plain_name(name).map(|(name, rest)| (Key::Text(name.into()), rest))?,
                };
                (self.scope.known(key).filter(|it| it.ty == ty)?.source, rest)
            }
            [b'@', name @ ..] if ty == TypeId::PTR => {
                let (start, (name, rest)) = (self.source.len() - name.len(), plain_name(name)?);
                let name = self.source.get(start..start + name.len())?;
                (Source::Global(self.module.find_global(name)?), rest)
            }
            _ => {
                let digits = text.strip_prefix(b"-").unwrap_or(text);
                let (number, rest) = number(digits)?;
                let &Type::Scalar(int) = self.module.types.get(ty) else { return None };
                let bits = if digits.len() < text.len() { number.wrapping_neg() } else { number };
                (int.is_int() && int.bits() <= 64)
                    .then(|| (Source::Bits(Bits(bits & int.mask())), rest))?
            }
        };
        self.go_to(rest);
        Some(Operand { ty, source })
    }

    /// Reads a comma and an alignment.
    #[inline]
    pub(super) fn printed_alignment(&mut self) -> Option<u32> {
        let (align, rest) = number(self.at.rest().as_bytes().strip_prefix(b", align ")?)?;
        let align = u32::try_from(align).ok().filter(|it| it.is_power_of_two())?;
        self.go_to(rest);
        Some(align)
    }

    /// Moves past the current token, and an equals sign after it.
    #[inline]
    pub(super) fn printed_assignment(&mut self) -> bool {
        let after = &self.at.rest().as_bytes()[self.at.text().len()..];
        after.strip_prefix(b" =").map(|rest| self.go_to(rest)).is_some()
    }
}

/// A name with no quotes that cannot be a number, and what follows it.
#[inline]
fn plain_name(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let (name, rest) = text.split_at(name_length(text));
    (!name.first()?.is_ascii_digit() && is_end(rest)).then_some((name, rest))
}

#[cfg(test)]
mod tests {
    use crate::ir::DataLayout;
    use crate::llvm::read;

    /// A tab before each blank keeps this file's functions from applying, and the words stay in their lines.
    #[test]
    fn printed_forms_are_read_as_tokens_are() {
        const TYPES: &[&str] =
            &["i1", "i8", "i32", "i64", "i128", "ptr", "float", "ptr addrspace(1)", "<2 x i32>"];
        const VALUES: &str = "%0 %1 %00 %a %p %q %v %w %9 %4294967296 %1a %a-b % @g @h @0 @ 0 7 -1 - 300 \
            -9223372036854775808 99999999999999999999 1.0 0x10 null 1a %\"a\"";
        let values: Vec<_> = VALUES.split(' ').collect();
        let mut accepted = 0;
        for seed in 0..10_000 {
            let rng = &mut fastrand::Rng::with_seed(seed);
            let ty = TYPES[rng.usize(..TYPES.len())];
            let [a, b] = [(); 2].map(|()| values[rng.usize(..values.len())]);
            let align = ["4", "3", "0", "4294967296", "(8)", "8x"][rng.usize(..6)];
            let line = match rng.u8(..5) {
                0 => format!("%r = add {ty} {a}, {b}"),
                1 => format!("store {ty} {a}, ptr %p, align {align}"),
                2 => format!("%r = getelementptr [4 x i8], ptr {b}, {ty} {a}, i32 1"),
                3 => {
                    let row = format!("{{ {ty}, i8 }}");
                    let rows = format!("{row} {{ {ty} {a}, i8 1 }}, {row} {{ {ty} {b}, i8 2 }}");
                    format!("store [2 x {row}] [{rows}], ptr %p")
                }
                _ => format!("%r = alloca i8, align {align}\n  store {ty} {a}, ptr {b}"),
            };
            let parameters =
                "i32 %0, i64 %1, i8 %a, ptr %p, ptr addrspace(1) %q, <2 x i32> %v, i128 %w";
            let text = format!(
                "@g = global i32 0\ndefine void @f({parameters}) {{\n  {line}\n  ret void\n}}\n"
            );
            let [printed, spaced] = [text.clone(), text.replace(' ', "\t ")].map(|text| {
                let module = read(&text, DataLayout::default());
                module.map(|it| it.to_string()).map_err(|it| it.message().to_owned())
            });
            assert_eq!(printed, spaced, "{line}");
            accepted += usize::from(printed.is_ok());
        }
        assert!(accepted > 200, "{accepted}");
    }
}
