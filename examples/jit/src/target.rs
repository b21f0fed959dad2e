//! The target that `x86.td` describes.

use isel_codegen::ir::Module;
use isel_codegen::legalize::Actions;
use isel_codegen::native::symbol_operand;
use isel_codegen::{Target, base_and_offset};
use isel_runtime::{Dag, Opcode, Refusal, RegisterModel, Tables, Value};

isel_macros::patterns!("../x86.td");

#[derive(Default)]
pub struct X86 {
    actions: Actions,
    /// For each global of the module: whether it has its code there.
    is_compiled: Vec<bool>,
}

pub fn new() -> Bound<X86> {
    let actions = Actions::stated(&TABLES, &Bound(X86::default())).or_derived(&TABLES);
    Bound(X86 { actions, ..X86::default() })
}

impl Hooks for X86 {
    fn split_address(&mut self, dag: &mut Dag, address: Value) -> Option<(Value, i64)> {
        let sum = base_and_offset(dag, address).filter(|&(_, by)| i32::try_from(by).is_ok());
        let (mut base, offset) = sum.unwrap_or((address, 0));
        if dag.opcode(base) == Opcode::FRAME_INDEX {
            base = dag.leaf(Opcode::TARGET_FRAME_INDEX, dag.ty(base), dag.payload(base));
        }
        Some((base, offset))
    }

    fn global(&mut self, dag: &mut Dag, address: Value) -> Option<[Value; 1]> {
        symbol_operand(dag, address).map(|it| [it])
    }

    fn compiled_function(&mut self, dag: &mut Dag, address: Value) -> Option<[Value; 1]> {
        let is_compiled = *self.is_compiled.get(dag.as_symbol(address)?.id as usize)?;
        self.global(dag, address).filter(|_| is_compiled)
    }
}

impl RegisterModel for Bound<X86> {}

impl Target for Bound<X86> {
    fn tables(&self) -> &'static Tables<'static> {
        &TABLES
    }

    fn cpu(&self) -> &str {
        "x86-64"
    }

    fn actions(&self) -> &Actions {
        &self.0.actions
    }

    fn begin_module(&mut self, module: &Module, _: &str) -> Result<(), Refusal> {
        self.0.is_compiled = vec![false; module.global_count()];
        module.definitions().into_iter().for_each(|id| self.0.is_compiled[id.index()] = true);
        Ok(())
    }
}
