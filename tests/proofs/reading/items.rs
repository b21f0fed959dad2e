// What the random code blocks can name. Many of these share a name, and only one is meant.

pub struct Cpu {
    pub case: usize,
    pub width: u8,
    pub is_new: bool,
}

const LIMIT: i64 = 7;
type Word = u64;

mod inner {
    pub const LIMIT: i64 = 300;
    pub const STEP: u8 = 5;

    pub fn scaled(number: i64) -> i64 {
        number % LIMIT + super::LIMIT
    }

    pub fn applied(change: impl Fn(i64) -> i64) -> i64 {
        change(LIMIT)
    }

    pub mod inner {
        use super::STEP as SMALL;
        pub const LIMIT: i64 = -9 - SMALL as i64;
    }
}

mod other {
    pub const LIMIT: i64 = 1 << 40;
    pub const STEP: u8 = 200;

    pub fn scaled(number: i64) -> i64 {
        number >> 3
    }

    pub fn top(is_set: bool) -> Option<u64> {
        if is_set { Some(1 << 31) } else { None }
    }

    pub fn halved(word: super::Word) -> super::Word {
        word / 2
    }
}

use self::inner::inner as renamed;
use self::inner::STEP;
use self::other::*;
