isel_macros::patterns!("current_folder.td");

fn main() {}
