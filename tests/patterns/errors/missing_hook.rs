isel_macros::patterns!("hook.td");

struct Target;

impl Hooks for Target {}

fn main() {}
