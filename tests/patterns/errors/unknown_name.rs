isel_macros::patterns!("unknown_name.td");

fn main() {}
