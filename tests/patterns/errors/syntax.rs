isel_macros::patterns!("syntax.td");

fn main() {}
