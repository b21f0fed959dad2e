//! Reads the commonest instructions, and parts of others, from their bytes if they are spelled as LLVM prints them.
//!
//! Tokens take twice as long. A function here moves on only if it is sure, and leaves all else to the tokens.
//! So it reports no mistake.

use super::Reader;
use super::instruction::flag_named;
use super::lexer::{leading_number, name_length};
use super::names::Key;
use crate::ir::{Access, Bits, Flags, Op, OpClass, Operand, Source, Type, TypeId};
use crate::llvm::keywords;

/// What was read, and the text that follows it.
type Read<'s, T> = Option<(T, &'s [u8])>;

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

#[inline(always)]
fn alignment(text: &[u8]) -> Read<'_, u32> {
    let (align, rest) = number(text.strip_prefix(b", align ")?)?;
    Some((u32::try_from(align).ok().filter(|it| it.is_power_of_two())?, rest))
}

/// Whether a type that this text follows is whole. A typed pointer's star may even stand on the next line.
#[inline(always)]
fn ends_type(rest: &[u8]) -> bool {
    matches!(rest, [b',', ..] | [b'\n', b' ', b' ', b'%' | b'b'..=b'z', ..])
}

impl<'s> Reader<'s> {
    /// Moves on to `rest`, which is a tail of the source.
    #[inline(always)]
    fn go_to(&mut self, rest: &[u8]) {
        let all = self.at.rest();
        self.at.skip(&all[..all.len() - rest.len()]);
    }

    #[inline(always)]
    fn take<T>(&mut self, read: Read<'s, T>) -> Option<T> {
        let (it, rest) = read?;
        self.go_to(rest);
        Some(it)
    }

    /// Reads `before`, a type and a value.
    #[inline(always)]
    pub(super) fn printed_operand(&mut self, before: &str) -> Option<Operand> {
        let read = self.typed_value_in(self.at.rest().as_bytes().strip_prefix(before.as_bytes())?);
        self.take(read)
    }

    /// Reads a comma and an alignment.
    #[inline]
    pub(super) fn printed_alignment(&mut self) -> Option<u32> {
        self.take(alignment(self.at.rest().as_bytes()))
    }

    /// Moves past the current token, and an equals sign after it.
    #[inline]
    pub(super) fn printed_assignment(&mut self) -> bool {
        let after = &self.at.rest().as_bytes()[self.at.text().len()..];
        after.strip_prefix(b" =").map(|rest| self.go_to(rest)).is_some()
    }

    /// Reads a statement up to its metadata. The current token is its result's name, or else its keyword.
    #[inline]
    pub(super) fn printed_statement(&mut self, is_named: bool) -> Option<(Op, TypeId, Flags)> {
        let text = self.at.rest().as_bytes();
        let (instruction, rest) = match is_named {
            true => self.result_in(text[self.at.text().len()..].strip_prefix(b" = ")?)?,
            false => {
                let (value, rest) = self.typed_value_in(text.strip_prefix(b"store ")?)?;
                let ((address, access), rest) = self.access_in(rest)?;
                self.operands.extend_from_slice(&[value, address]);
                ((Op::Store(access), TypeId::VOID, Flags::empty()), rest)
            }
        };
        self.lines.pass_within_line(self.source.len() - rest.len());
        self.go_to(rest);
        Some(instruction)
    }

    /// An instruction with a result. Its operands go to the reader's list, if it is read.
    #[inline(always)]
    fn result_in(&mut self, text: &'s [u8]) -> Read<'s, (Op, TypeId, Flags)> {
        if let Some(text) = text.strip_prefix(b"load ") {
            let (ty, rest) = self.type_in(text)?;
            let ((address, access), rest) = self.access_in(rest)?;
            self.operands.push(address);
            return Some(((Op::Load(access), ty, Flags::empty()), rest));
        }
        let (keyword, mut text) = self.word_in(text)?;
        let mut flags = Flags::empty();
        let op = match keyword {
            "icmp" => {
                let (condition, rest) = self.word_in(text)?;
                text = rest;
                Op::ICmp(keywords::condition_named(false, condition)?)
            }
            _ => Op::plain(keyword)?,
        };
        while !matches!(op, Op::ICmp(_))
            && let Some((word, rest)) = self.word_in(text)
            && let Some(flag) = flag_named(word)
        {
            (flags, text) = (flags | flag, rest);
        }
        let (first, text) = self.typed_value_in(text)?;
        let ty = match (op, op.class()) {
            (_, OpClass::Cast) => {
                let (ty, rest) = self.type_in(text.strip_prefix(b" to ")?)?;
                self.operands.push(ends_type(rest).then_some(first)?);
                return Some(((op, ty, flags), rest));
            }
            (Op::ICmp(_), _) => self.module.types.shaped_like(first.ty, TypeId::I1),
            (_, OpClass::IntegerBinary | OpClass::FloatBinary) => first.ty,
            _ => return None,
        };
        let (second, rest) = self.value_in(first.ty, text.strip_prefix(b", ")?)?;
        self.operands.extend_from_slice(&[first, second]);
        Some(((op, ty, flags), rest))
    }

    /// A word of small letters, and the text after the blank that ends it.
    #[inline(always)]
    fn word_in(&self, text: &'s [u8]) -> Read<'s, &'s str> {
        let (start, length) =
            (self.source.len() - text.len(), text.iter().position(|it| !it.is_ascii_lowercase())?);
        let rest = text[length..].strip_prefix(b" ")?;
        Some((self.source.get(start..start + length)?, rest))
    }

    /// A comma, an address and an alignment.
    #[inline(always)]
    fn access_in(&mut self, text: &'s [u8]) -> Read<'s, (Operand, Access)> {
        let (address, rest) = self.typed_value_in(text.strip_prefix(b", ")?)?;
        let (align, rest) = alignment(rest)?;
        Some(((address, Access { align: Some(align), ..Access::default() }), rest))
    }

    /// The caller checks that what follows is not more of the type.
    #[inline(always)]
    fn type_in(&self, text: &'s [u8]) -> Read<'s, TypeId> {
        Some(match text {
            [b'i', b'3', b'2', rest @ ..] => (TypeId::I32, rest),
            [b'i', b'6', b'4', rest @ ..] => (TypeId::I64, rest),
            [b'i', b'1', b'6', rest @ ..] => (TypeId::I16, rest),
            [b'i', b'8', rest @ ..] => (TypeId::I8, rest),
            [b'i', b'1', rest @ ..] => (TypeId::I1, rest),
            [b'f', b'l', b'o', b'a', b't', rest @ ..] => (TypeId::FLOAT, rest),
            [b'p', b't', b'r', rest @ ..] if !rest.starts_with(b" a") => (TypeId::PTR, rest),
            [b'p' | b'<', ..] => {
                let (spelling, ty) = self.recent_type(text)?;
                (ty, &text[spelling.len()..])
            }
            _ => return None,
        })
    }

    fn typed_value_in(&mut self, text: &'s [u8]) -> Read<'s, Operand> {
        let (ty, rest) = self.type_in(text)?;
        self.value_in(ty, rest.strip_prefix(b" ")?)
    }

    /// A name is read only if it is known already.
    #[inline(always)]
    fn value_in(&mut self, ty: TypeId, text: &'s [u8]) -> Read<'s, Operand> {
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
        Some((Operand { ty, source }, rest))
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
        for seed in 0..20_000 {
            let rng = &mut fastrand::Rng::with_seed(seed);
            let ty = TYPES[rng.usize(..TYPES.len())];
            let [a, b] = [(); 2].map(|()| values[rng.usize(..values.len())]);
            let align = ["4", "3", "0", "4294967296", "(8)", "8x"][rng.usize(..6)];
            let other = TYPES[rng.usize(..TYPES.len())];
            let flags = ["", "", "nsw ", "nuw nsw ", "fast ", "samesign ", "ne "][rng.usize(..7)];
            let end =
                ["", "", "*", "\n  *", " addrspace(1)*", "\n  addrspace(1)*", "x", ", !a !{}"];
            let end = end[rng.usize(..end.len())];
            let line = match rng.u8(..8) {
                0 => format!("%r = add {flags}{ty} {a}, {b}{end}"),
                4 => format!("%r = icmp {flags}ult {ty} {a}, {b}"),
                5 => format!("%r = load {ty}{end}, {other} {a}, align {align}"),
                6 => format!("%r = bitcast {flags}{ty} {a} to {other}{end}"),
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
