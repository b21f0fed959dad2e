isel_macros::patterns!("hook.td", includes = ["."]);

fn main() {}
