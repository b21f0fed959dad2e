//! Builds a function by calls, and selects it for a small machine.

use isel_codegen::ir::{Module, Op, TypeId};
use isel_codegen::{Context, Error, Options, Session, Target, legalize::Actions};
use isel_runtime::{NodeSpec, Refusal, RegisterModel, Tables, Value, ValueType};

isel_macros::patterns!("../examples/machine.td");

struct Machine(Actions);

impl Hooks for Machine {}
impl RegisterModel for Bound<Machine> {}

impl Target for Bound<Machine> {
    fn tables(&self) -> &'static Tables<'static> {
        &TABLES
    }

    fn default_triple(&self) -> &'static str {
        "machine"
    }

    fn data_layout(&self) -> &'static str {
        "p:32:32"
    }

    fn cpu(&self) -> &str {
        "the machine"
    }

    fn actions(&self) -> &Actions {
        &self.0.0
    }

    fn lower_arguments(&mut self, context: &mut Context<'_>) -> Result<Vec<Value>, Refusal> {
        if context.function.parameters != [TypeId::I32] {
            return Err(Refusal::new("a function takes one `i32`"));
        }
        let copy = context.machine.live_in(reg::R0, RegClass::Word);
        Ok(vec![context.dag.copy_from_reg(ValueType::I32, copy, false)])
    }

    fn lower_return(&mut self, context: &mut Context<'_>, values: &[Value]) -> Result<(), Refusal> {
        let result = values.first().filter(|_| context.function.result == TypeId::I32);
        let result = [context
            .dag
            .in_reg(reg::R0, *result.ok_or(Refusal::new("a function gives an `i32`"))?)];
        context.chain =
            context.dag.build(NodeSpec::new(node::ret, &[], &result).chain(context.chain));
        Ok(())
    }
}

fn main() -> Result<(), Error> {
    let target = Bound(Machine(Actions::for_integers(&TABLES)));
    let mut session = Session::new(target, &Options::default());
    let mut module = Module::new(session.data_layout());
    let double = module.add_function("double", TypeId::I32, &[TypeId::I32]);
    module.build(double, |builder| {
        let x = builder.argument(0);
        let sum = builder.binary(Op::Add, x, x);
        builder.ret(Some(sum));
    });
    let functions = session.select(module)?;
    assert!(functions[0].instructions().any(|it| it.opcode == Inst::ADD.id()));
    println!("{}", functions[0]);
    Ok(())
}
