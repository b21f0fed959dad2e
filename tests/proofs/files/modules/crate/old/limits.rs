pub const LIMIT: i64 = 128;
