//! Answers the questions that an optimizer would have.

use crate::ir::{Constant, Module, Operand, Source, Type, TypeId};

#[derive(Clone, Copy)]
enum Query {
    IsConstant,
    ObjectSize,
    /// Whether to keep a check, or to stay on the fast path.
    Allowed,
}

/// `llvm.is.constant` holds of numbers and of aggregates of them, `llvm.objectsize` is unknown but for a null
/// pointer, and every check is allowed.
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
                is_number(builder.module, *value)
            }
            // The third argument asks for the size of null to be unknown.
            (Query::ObjectSize, &[pointer, _, is_unknown, ..])
                if is_integer
                    && pointer == Operand::zero(TypeId::PTR)
                    && is_unknown.bits() == Some(0) =>
            {
                false
            }
            // An unknown size is 0 as a lower bound, and all ones as an upper one.
            (Query::ObjectSize, [_, is_least, ..]) if is_integer => Operand::bits(*is_least)? == 0,
            (Query::Allowed, _) if call.ty == TypeId::I1 => true,
            _ => return None,
        };
        Some(builder.int(call.ty, -i64::from(answer)))
    });
}

fn is_number(module: &Module, value: Operand) -> bool {
    match module.constant_of(value) {
        Some(Constant::Members(members)) => members.iter().all(|&it| is_number(module, it)),
        Some(&Constant::Splat(lane)) => is_number(module, lane),
        Some(constant) => matches!(constant, Constant::Wide(_) | Constant::Bytes(_)),
        None => matches!(value.source, Source::Bits(_) | Source::Zero),
    }
}
