pub const LIMIT: i64 = 128;
pub const BOUND: i64 = 128;
pub const SMALL: i64 = 128;

#[cfg(test)]
pub const BY_BUILD: i64 = 128;
#[cfg(not(test))]
pub const BY_BUILD: i64 = 2048;

pub fn by_statement() -> i64 {
    let limit = 2048i64;
    #[cfg(test)]
    let limit = 128i64;
    limit
}

pub fn generic<const LIMIT: i64>() -> i64 {
    LIMIT
}

pub fn applied(change: impl Fn() -> i64) -> i64 {
    change()
}

pub fn known_bits(_: &Dag, _: Value) -> Guess {
    Guess::new()
}
