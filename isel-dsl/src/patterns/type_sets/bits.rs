//! A set of value types in one hardware mode.

use std::ops::{BitAnd, BitOr, Sub};

use crate::model::{MAX_TYPES, TypeId};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Bits([u64; MAX_TYPES / 64]);

impl Bits {
    pub fn one(ty: TypeId) -> Self {
        Self::from_iter([ty])
    }

    pub fn contains(&self, ty: TypeId) -> bool {
        self.0[ty.index() / 64] >> (ty.index() % 64) & 1 != 0
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn iter(self) -> impl Iterator<Item = TypeId> + Clone {
        (0..self.0.len()).flat_map(move |index| {
            let rests = std::iter::successors(Some(self.0[index]), |rest| {
                Some(rest & rest.wrapping_sub(1))
            });
            rests
                .take_while(|&rest| rest != 0)
                .map(move |rest| TypeId::new(index * 64 + rest.trailing_zeros() as usize))
        })
    }

    pub fn filter(self, keep: impl Fn(TypeId) -> bool) -> Self {
        self.iter().filter(|&ty| keep(ty)).collect()
    }

    fn zip(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|index| combine(self.0[index], other.0[index])))
    }
}

impl FromIterator<TypeId> for Bits {
    fn from_iter<I: IntoIterator<Item = TypeId>>(types: I) -> Self {
        let mut bits = Self::default();
        types.into_iter().for_each(|ty| bits.0[ty.index() / 64] |= 1 << (ty.index() % 64));
        bits
    }
}

impl BitAnd for Bits {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }
}

impl BitOr for Bits {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }
}

impl Sub for Bits {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }
}
