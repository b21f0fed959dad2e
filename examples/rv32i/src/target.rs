//! What the back end asks of a target.

use crate::{Bound, RegClass, Rv32i, TABLES, node, reg};
use isel_codegen::legalize::Actions;
use isel_codegen::{Context, Target};
use isel_runtime::{NodeSpec, Refusal, RegisterModel, Tables, Value, ValueType};

pub const TRIPLE: &str = "riscv32";

impl RegisterModel for Bound<Rv32i> {}

impl Target for Bound<Rv32i> {
    fn tables(&self) -> &'static Tables<'static> {
        &TABLES
    }

    fn default_triple(&self) -> &'static str {
        TRIPLE
    }

    fn data_layout(&self) -> &'static str {
        "e-m:e-p:32:32-i64:64-n32-S128"
    }

    fn cpu(&self) -> &str {
        "RV32I"
    }

    fn actions(&self) -> &Actions {
        &self.0.actions
    }

    fn lower_arguments(&mut self, context: &mut Context<'_>) -> Result<Vec<Value>, Refusal> {
        if !matches!(context.function.signature.convention, "" | "fastcc") {
            return Err(Refusal::new("only C's calling convention is supported"));
        }
        let mut values = Vec::new();
        for (index, &ty) in (0..).zip(&context.function.parameters) {
            if index == 8 || context.module.types.value_type(ty) != Some(ValueType::I32) {
                return Err(Refusal::new("the arguments must be at most 8 `i32`s and pointers"));
            }
            let copy = context.machine.live_in(reg::X10.offset(index), RegClass::GPR);
            values.push(context.dag.copy_from_reg(ValueType::I32, copy, false));
        }
        Ok(values)
    }

    fn lower_return(&mut self, context: &mut Context<'_>, values: &[Value]) -> Result<(), Refusal> {
        let dag = &mut *context.dag;
        let operands = match *values {
            [] => vec![],
            [value] if dag.ty(value) == ValueType::I32 => vec![dag.in_reg(reg::X10, value)],
            _ => return Err(Refusal::new("the result must be an `i32` or a pointer")),
        };
        context.chain = dag.build(NodeSpec::new(node::ret, &[], &operands).chain(context.chain));
        Ok(())
    }
}
