isel_macros::patterns!("block_syntax.td");

fn main() {}
