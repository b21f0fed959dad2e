//! Runs the passes on a toy machine with few registers, tuples and two flow graphs.

mod allocation;
mod encoding;
mod interpreter;
mod programs;

use isel_machine::{Backend, Error, passes};
use isel_runtime::MachineFunction;

isel_macros::patterns!("toy.td");

/// Whether it is the newer CPU.
struct Toy(bool);

impl Hooks for Toy {
    fn subtarget(&self) -> &bool {
        &self.0
    }
}

fn backend() -> Backend<'static> {
    let mut backend = Backend::new(&TABLES).unwrap();
    backend.checks_allocation = true;
    backend
}

/// Runs all passes, and encodes the function.
fn finish(backend: &mut Backend<'_>, function: &mut MachineFunction) -> Result<Vec<u8>, Error> {
    let target = &mut Bound(Toy(false));
    passes().iter().try_for_each(|pass| (pass.run)(target, backend, function))?;
    Ok(backend.assemble(target, function, 0, false)?.contents.bytes)
}
