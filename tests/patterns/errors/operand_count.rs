isel_macros::patterns!("operand_count.td");

fn main() {}
