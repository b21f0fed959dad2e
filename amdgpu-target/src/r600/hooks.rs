//! The methods that the pattern files name. Each is one call into a family's module.

use super::sources::{self, Source};
use super::{Hooks, R600, Subtarget, access, swizzle};
use isel_runtime::{Dag, MachineFunction, MachineInst, Refusal, Value};

type WideSource = Option<(Value, i64, i64, i64, i64)>;
type NarrowSource = Option<(Value, i64, i64, i64)>;

impl Hooks for R600 {
    fn subtarget(&self) -> &Subtarget {
        &self.subtarget
    }

    fn plain_source(&mut self, dag: &mut Dag, value: Value) -> WideSource {
        Some(Source::plain(dag, value).wide())
    }

    fn float_source(&mut self, dag: &mut Dag, value: Value) -> WideSource {
        Some(Source::float(dag, value, true).wide())
    }

    fn float_register(&mut self, dag: &mut Dag, value: Value) -> WideSource {
        Some(Source::modified(dag, value, true).wide())
    }

    fn narrow_plain_source(&mut self, dag: &mut Dag, value: Value) -> NarrowSource {
        Some(Source::plain(dag, value).narrow())
    }

    fn narrow_float_source(&mut self, dag: &mut Dag, value: Value) -> NarrowSource {
        Some(Source::float(dag, value, false).narrow())
    }

    fn vertex_address(&mut self, dag: &mut Dag, address: Value) -> Option<(Value, i64)> {
        Some(access::vertex_address(dag, address))
    }

    fn swizzle(&mut self, dag: &mut Dag, vector: Value) -> Option<(Value, i64, i64, i64, i64)> {
        let (vector, [x, y, z, w]) = swizzle::optimize(dag, vector);
        Some((vector, x, y, z, w))
    }

    fn place_sources(
        &mut self,
        function: &mut MachineFunction,
        instruction: &mut MachineInst,
    ) -> Result<(), Refusal> {
        sources::place(function, instruction);
        Ok(())
    }
}
