isel_macros::patterns!("block_cpp.td");

fn main() {}
