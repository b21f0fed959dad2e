//! Answers the questions that an optimizer would have.

use crate::ir::{Module, Operand, Source, Type, TypeId};

#[derive(Clone, Copy)]
enum Query {
    IsConstant,
    ObjectSize,
    /// Whether to keep a check, or to stay on the fast path.
    Allowed,
}

/// `llvm.is.constant` holds only of a number, `llvm.objectsize` is unknown, and every check is allowed.
pub fn answer_queries(module: &mut Module) {
    let choose = |name: &str, _: Option<&_>| match name {
        "is.constant" => Some(Query::IsConstant),
        "objectsize" => Some(Query::ObjectSize),
        "allow.runtime.check" | "allow.ubsan.check" | "experimental.widenable.condition" => {
            Some(Query::Allowed)
        }
        _ => None,
    };
    module.replace_calls(choose, |query, builder, call| {
        let is_integer =
            matches!(builder.module.types.get(call.ty), Type::Scalar(ty) if ty.is_int());
        let answer = match (query, &call.arguments[..]) {
            (Query::IsConstant, [value]) if call.ty == TypeId::I1 => {
                matches!(value.source, Source::Bits(_) | Source::Zero)
            }
            // An unknown size is 0 as a lower bound, and all ones as an upper one.
            (Query::ObjectSize, [_, is_least, ..]) if is_integer => Operand::bits(*is_least)? == 0,
            (Query::Allowed, _) if call.ty == TypeId::I1 => true,
            _ => return None,
        };
        Some(builder.int(call.ty, -i64::from(answer)))
    });
}
