use isel_runtime::{Dag, Value};

isel_macros::patterns!("hook.td");

struct Target;

impl Hooks for Target {
    fn split_address(&mut self, _: &mut Dag, value: Value) -> Option<(Value, Value)> {
        Some((value, value))
    }
}

fn main() {}
