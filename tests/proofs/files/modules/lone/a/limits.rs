pub const LIMIT: i64 = 128;
pub const ONE: i64 = 1;

type Word = u64;

pub fn top(word: Word) -> i64 {
    (word as i64 >> 24) + 256
}

pub enum Level {
    Low,
    High,
}
