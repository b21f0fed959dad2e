pub const LIMIT: i64 = 2048;
