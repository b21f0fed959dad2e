//! How numbers, lists and rows lie in a table's byte strings.

#![allow(missing_docs)]

/// A position in a byte string.
#[derive(Clone, Copy, Debug)]
pub struct Reader<'t> {
    bytes: &'t [u8],
    /// The offset of the next byte.
    pub at: usize,
}

impl<'t> Reader<'t> {
    #[inline]
    pub fn new(bytes: &'t [u8], at: usize) -> Self {
        Self { bytes, at }
    }

    #[inline]
    pub fn is_done(&self) -> bool {
        self.at >= self.bytes.len()
    }

    #[inline(always)]
    pub fn read<T: Field<'t>>(&mut self) -> T {
        T::read(self)
    }

    #[inline(always)]
    fn take(&mut self, length: usize) -> &'t [u8] {
        self.at += length;
        &self.bytes[self.at - length..self.at]
    }
}

/// What an operation of the table can hold.
pub trait Field<'t>: Sized {
    fn read(reader: &mut Reader<'t>) -> Self;
    fn write(self, out: &mut Vec<u8>);
}

impl Field<'_> for u8 {
    #[inline(always)]
    fn read(reader: &mut Reader<'_>) -> Self {
        let byte = reader.bytes[reader.at];
        reader.at += 1;
        byte
    }

    fn write(self, out: &mut Vec<u8>) {
        out.push(self);
    }
}

/// Seven bits to a byte, the lowest first. A set top bit says that more follow.
impl Field<'_> for u64 {
    #[inline(always)]
    fn read(reader: &mut Reader<'_>) -> Self {
        let mut byte: u8 = reader.read();
        let (mut number, mut shift) = (u64::from(byte), 0);
        while byte >= 0x80 {
            byte = reader.read();
            shift += 7;
            number ^= u64::from(byte ^ 1) << shift;
        }
        number
    }

    fn write(mut self, out: &mut Vec<u8>) {
        while self >= 0x80 {
            out.push(self as u8 | 0x80);
            self >>= 7;
        }
        out.push(self as u8);
    }
}

impl Field<'_> for u32 {
    #[inline(always)]
    fn read(reader: &mut Reader<'_>) -> Self {
        reader.read::<u64>() as u32
    }

    fn write(self, out: &mut Vec<u8>) {
        u64::from(self).write(out);
    }
}

/// The length, then the bytes.
impl<'t> Field<'t> for &'t [u8] {
    #[inline(always)]
    fn read(reader: &mut Reader<'t>) -> Self {
        let length: u32 = reader.read();
        reader.take(length as usize)
    }

    fn write(self, out: &mut Vec<u8>) {
        (self.len() as u32).write(out);
        out.extend_from_slice(self);
    }
}

/// A list of numbers.
#[derive(Clone, Copy, Debug)]
pub struct List<'t>(pub &'t [u8]);

impl<'t> List<'t> {
    /// The bytes that a `List` of these numbers borrows.
    pub fn encode(numbers: impl IntoIterator<Item = u32>) -> Vec<u8> {
        let mut out = Vec::new();
        numbers.into_iter().for_each(|number| number.write(&mut out));
        out
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = u32> + use<'t> {
        let mut bytes = self.0.iter();
        std::iter::from_fn(move || {
            let mut byte = *bytes.next()?;
            let (mut number, mut shift) = (u32::from(byte), 0);
            while byte >= 0x80 {
                (byte, shift) = (*bytes.next()?, shift + 7);
                number ^= u32::from(byte ^ 1).wrapping_shl(shift);
            }
            Some(number)
        })
    }
}

impl<'t> Field<'t> for List<'t> {
    #[inline(always)]
    fn read(reader: &mut Reader<'t>) -> Self {
        Self(reader.read())
    }

    fn write(self, out: &mut Vec<u8>) {
        self.0.write(out);
    }
}

/// Declares a struct of little-endian integers, many of which make up a byte string.
macro_rules! row {
    ($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $ty:ty,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub struct $name { $($(#[$field_doc])* pub $field: $ty,)* }

        impl $name {
            pub const SIZE: usize = 0 $(+ size_of::<$ty>())*;

            #[inline]
            pub fn count(rows: &[u8]) -> usize {
                rows.len() / Self::SIZE
            }

            #[inline]
            pub fn get(rows: &[u8], index: usize) -> Self {
                let rest = &rows[index * Self::SIZE..][..Self::SIZE];
                $(
                    let (bytes, rest) = rest.split_first_chunk().expect("a row holds its fields");
                    let $field = <$ty>::from_le_bytes(*bytes);
                )*
                debug_assert!(rest.is_empty());
                Self { $($field),* }
            }

            #[inline]
            pub fn all(rows: &[u8]) -> impl Iterator<Item = Self> {
                (0..Self::count(rows)).map(move |index| Self::get(rows, index))
            }

            /// Appends the row and returns its index.
            pub fn push(self, rows: &mut Vec<u8>) -> u32 {
                $(rows.extend_from_slice(&self.$field.to_le_bytes());)*
                Self::count(rows) as u32 - 1
            }
        }
    };
}

/// Declares an enum whose variants are written as a tag byte and then their fields.
macro_rules! operations {
    ($(#[$doc:meta])* $name:ident, $tags:ident {
        $($(#[$variant_doc:meta])* $variant:ident { $($field:ident: $ty:ty),* },)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub enum $name<'t> { $($(#[$variant_doc])* $variant { $($field: $ty),* },)* }

        #[allow(non_upper_case_globals)]
        mod $tags {
            enum Numbering { $($variant),* }
            $(pub const $variant: u8 = Numbering::$variant as u8;)*
        }

        impl<'t> Field<'t> for $name<'t> {
            #[inline(always)]
            fn read(reader: &mut Reader<'t>) -> Self {
                match reader.read::<u8>() {
                    $($tags::$variant => Self::$variant { $($field: reader.read()),* },)*
                    _ => panic!("the table was made for another version of isel-runtime"),
                }
            }

            fn write(self, out: &mut Vec<u8>) {
                match self {
                    $(Self::$variant { $($field),* } => {
                        out.push($tags::$variant);
                        $($field.write(out);)*
                    })*
                }
            }
        }
    };
}

pub(super) use {operations, row};
