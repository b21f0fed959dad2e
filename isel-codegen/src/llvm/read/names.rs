//! The table of a function's local names.

use super::unquoted;
use crate::ir::Operand;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use std::borrow::Cow;
use std::hash::BuildHasher;

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Key<'s> {
    Text(Cow<'s, [u8]>),
    Number(u32),
}

impl<'s> Key<'s> {
    #[inline]
    pub fn of(name: &'s str) -> Self {
        let add_digit = |number: u32, byte: u8| {
            number.checked_mul(10)?.checked_add(char::from(byte).to_digit(10)?)
        };
        name.bytes().try_fold(0, add_digit).map_or_else(|| Self::Text(unquoted(name)), Self::Number)
    }
}

/// So many numbers need no hashing, however short the function is.
const LISTED_NUMBERS: usize = 1 << 12;
/// Clearing costs as much as a table is large, so a larger one is not kept.
const KEPT_NAMES: usize = 1024;

/// The value or the block of each name.
#[derive(Default)]
pub(super) struct Names<'s> {
    /// Hashes with positions in `entries`. The table of a long function then still fits the cache, and most
    /// names that are read are among the last entries.
    table: HashTable<(u32, u32)>,
    entries: Vec<(Key<'s>, Option<Operand>)>,
    /// The numbers below `listed`.
    numbered: Vec<Option<Operand>>,
    listed: usize,
    has_hashed_numbers: bool,
    /// How many names to make room for, once it is clear that the function has more than its arguments'.
    expected: usize,
}

/// The table takes its tags from the high bits of a hash, and its positions from the low ones.
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl<'s> Names<'s> {
    pub fn clear(&mut self) {
        if self.table.capacity() > KEPT_NAMES {
            *self = Self::default();
        }
        self.table.clear();
        self.entries.clear();
        self.numbered.clear();
        (self.listed, self.has_hashed_numbers, self.expected) = (LISTED_NUMBERS, false, 0);
    }

    /// Prepares for a function of about so many lines.
    pub fn expect(&mut self, lines: usize) {
        if !self.has_hashed_numbers {
            self.listed = self.listed.max(2 * lines);
        }
        self.expected = lines;
    }

    #[inline(always)]
    pub fn entry(&mut self, key: Key<'s>) -> &mut Option<Operand> {
        match key {
            Key::Number(number) if (number as usize) < self.listed => {
                if self.numbered.len() <= number as usize {
                    self.numbered.resize(2 * number as usize + 16, None);
                }
                &mut self.numbered[number as usize]
            }
            _ => self.hashed(key),
        }
    }

    fn hashed(&mut self, key: Key<'s>) -> &mut Option<Operand> {
        let hash = match &key {
            Key::Text(text) => FxBuildHasher.hash_one(text),
            Key::Number(number) => FxBuildHasher.hash_one(number),
        } as u32;
        self.has_hashed_numbers |= matches!(key, Key::Number(_));
        if self.entries.len() == KEPT_NAMES / 2 {
            self.entries.reserve(self.expected);
            self.table.reserve(std::mem::take(&mut self.expected), |it| widened(it.0));
        }
        let is_it = |it: &(u32, u32)| it.0 == hash && self.entries[it.1 as usize].0 == key;
        let entry = self.table.entry(widened(hash), is_it, |it| widened(it.0));
        let position = entry.or_insert((hash, self.entries.len() as u32)).get().1 as usize;
        if position == self.entries.len() {
            self.entries.push((key, None));
        }
        &mut self.entries[position].1
    }
}
