isel_macros::patterns!("not_utf8.td");

fn main() {}
