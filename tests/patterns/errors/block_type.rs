isel_macros::patterns!("block_type.td");

fn main() {}
