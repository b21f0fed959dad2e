//! Owned values as bytes. A number takes seven bits a byte, and all else is made of numbers.

use crate::{InstId, Opcode, PhysReg, RegClassId, SubRegIndex, ValueType};

/// A value that the tables hold. Only this version's `store` makes the bytes that `load` gets.
pub(super) trait Stored: Sized {
    fn store(&self, out: &mut Vec<u8>);
    fn load(bytes: &mut &[u8]) -> Self;
}

impl Stored for u64 {
    fn store(&self, out: &mut Vec<u8>) {
        let mut rest = *self;
        while rest >= 0x80 {
            out.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        out.push(rest as u8);
    }

    #[inline]
    fn load(bytes: &mut &[u8]) -> Self {
        if let &[only @ ..0x80, ref rest @ ..] = *bytes {
            *bytes = rest;
            return only.into();
        }
        let length = bytes.iter().take_while(|&&byte| byte >= 0x80).count() + 1;
        let (own, rest) = bytes.split_at(length);
        *bytes = rest;
        own.iter().rev().fold(0, |high, byte| high << 7 | u64::from(byte & 0x7f))
    }
}

macro_rules! numbers {
    ($($ty:ty: |$value:ident| $number:expr, |$loaded:ident| $back:expr;)*) => {$(
        impl Stored for $ty {
            fn store(&self, out: &mut Vec<u8>) {
                let $value = *self;
                ($number as u64).store(out);
            }

            fn load(bytes: &mut &[u8]) -> Self {
                let $loaded = u64::load(bytes);
                $back
            }
        }
    )*};
}

numbers! {
    bool: |it| it, |it| it != 0;
    u8: |it| it, |it| it as u8;
    u16: |it| it, |it| it as u16;
    u32: |it| it, |it| it as u32;
    i64: |it| it, |it| it as i64;
    InstId: |it| it.0, |it| InstId(it as u32);
    Opcode: |it| it.index(), |it| Opcode::from_index(it as usize);
    PhysReg: |it| it.to_raw(), |it| PhysReg::from_raw(it as u32);
    RegClassId: |it| it.0, |it| RegClassId(it as u16);
    SubRegIndex: |it| it.0, |it| SubRegIndex(it as u16);
    ValueType: |it| it.to_raw(), |it| ValueType::from_raw(it as u32);
}

impl<T: Stored> Stored for Vec<T> {
    fn store(&self, out: &mut Vec<u8>) {
        (self.len() as u64).store(out);
        self.iter().for_each(|item| item.store(out));
    }

    fn load(bytes: &mut &[u8]) -> Self {
        (0..u64::load(bytes)).map(|_| T::load(bytes)).collect()
    }
}

impl<T: Stored> Stored for Option<T> {
    fn store(&self, out: &mut Vec<u8>) {
        self.is_some().store(out);
        self.iter().for_each(|item| item.store(out));
    }

    fn load(bytes: &mut &[u8]) -> Self {
        bool::load(bytes).then(|| T::load(bytes))
    }
}

impl Stored for String {
    fn store(&self, out: &mut Vec<u8>) {
        (self.len() as u64).store(out);
        out.extend(self.as_bytes());
    }

    fn load(bytes: &mut &[u8]) -> Self {
        let length = u64::load(bytes) as usize;
        let (own, rest) = bytes.split_at(length);
        *bytes = rest;
        Self::from_utf8_lossy(own).into_owned()
    }
}

/// Declares structs that are [`Stored`] field by field.
macro_rules! stored_structs {
    ($($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $field:ident: $ty:ty,)* })*) => {$(
        $(#[$meta])*
        #[derive(Clone, Debug)]
        pub struct $name { $($(#[$doc])* pub $field: $ty,)* }

        impl Stored for $name {
            fn store(&self, out: &mut Vec<u8>) {
                $(self.$field.store(out);)*
            }

            fn load(bytes: &mut &[u8]) -> Self {
                Self { $($field: Stored::load(bytes),)* }
            }
        }
    )*};
}

/// Declares enums that are [`Stored`] as a variant's number, and then its fields.
macro_rules! stored_enums {
    ($($(#[$meta:meta])* $name:ident {
        $($(#[$doc:meta])* $number:literal $variant:ident $(($($field:ident: $ty:ty),*))?,)*
    })*) => {$(
        $(#[$meta])*
        #[derive(Clone, Debug)]
        pub enum $name { $($(#[$doc])* $variant $(($($ty),*))?,)* }

        impl Stored for $name {
            fn store(&self, out: &mut Vec<u8>) {
                match self {
                    $(Self::$variant $(($($field),*))? => {
                        out.push($number);
                        $($($field.store(out);)*)?
                    })*
                }
            }

            fn load(bytes: &mut &[u8]) -> Self {
                match u8::load(bytes) {
                    $($number => Self::$variant $(($(<$ty>::load(bytes)),*))?,)*
                    _ => unreachable!("the tables are of another version"),
                }
            }
        }
    )*};
}

pub(super) use {stored_enums, stored_structs};
