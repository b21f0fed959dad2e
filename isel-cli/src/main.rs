//! The isel command for pattern authors.

fn main() {}
