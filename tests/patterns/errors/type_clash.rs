isel_macros::patterns!("type_clash.td");

fn main() {}
