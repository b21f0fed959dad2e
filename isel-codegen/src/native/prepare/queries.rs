//! Answers the questions that an optimizer would have: `llvm.is.constant` and `llvm.objectsize`.

use crate::ir::{Module, Operand, Source, Type, TypeId};

pub(super) fn run(module: &mut Module) {
    let choose = |name: &str, _: Option<&_>| {
        matches!(name, "is.constant" | "objectsize").then_some(name == "objectsize")
    };
    module.replace_calls(choose, |is_size, builder, call| {
        let is_integer =
            matches!(builder.module.types.get(call.ty), Type::Scalar(ty) if ty.is_int());
        let answer = match (is_size, &call.arguments[..]) {
            (false, [value]) if call.ty == TypeId::I1 => {
                matches!(value.source, Source::Bits(_) | Source::Zero)
            }
            // An unknown size is 0 as a lower bound, and all ones as an upper one.
            (true, [_, is_least, ..]) if is_integer => Operand::bits(*is_least)? == 0,
            _ => return None,
        };
        Some(builder.int(call.ty, -i64::from(answer)))
    });
}
