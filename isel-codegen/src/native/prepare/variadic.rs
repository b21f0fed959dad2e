//! Turns `va_arg`, `va_copy` and `va_end` into loads and stores, where a `va_list` is a pointer to words in a row.

use super::{address_sized, edit_each};
use crate::Error;
use crate::ir::{Access, Builder, Module, Op, Operand, Type, TypeId};
use isel_runtime::isa::Machine;
use rustc_hash::FxHashMap;

pub(super) fn run(machine: &Machine, module: &mut Module) -> Result<(), Error> {
    let convention = &machine.conventions[0];
    if !convention.has_variadic_words {
        return Ok(());
    }
    let choose = |name: &str, _: Option<&_>| {
        matches!(name, "va_copy" | "va_end").then_some(name == "va_copy")
    };
    module.replace_calls(choose, |is_copy, builder, call| {
        match (is_copy, &call.arguments[..]) {
            _ if call.ty != TypeId::VOID
                || call.arguments.iter().any(|it| it.ty != TypeId::PTR) =>
            {
                return None;
            }
            (true, &[to, from]) => {
                let next = builder.load(TypeId::PTR, from, Access::default());
                builder.store(next, to, Access::default());
            }
            (false, [_]) => {}
            _ => return None,
        }
        Some(Operand::poison(TypeId::VOID))
    });
    let word = convention.arguments[0].ty.bytes();
    let is_scalar =
        |module: &Module, ty| matches!(module.types.get(ty), Type::Scalar(_) | Type::Pointer(_));
    edit_each(
        module,
        |module, _, it| it.op == Op::VaArg && is_scalar(module, it.ty),
        |module, body, reads| {
            let (integer, mut results) = (address_sized(module), FxHashMap::default());
            for read in reads {
                let (ty, list) = (body[read].ty, body.operands(&body[read])[0]);
                let words = module.types.value_type(ty).map_or(1, |it| it.bytes().div_ceil(word));
                let is_indirect = words > convention.most_words;
                let (size, align) = if is_indirect {
                    (word, word)
                } else {
                    (
                        words * word,
                        module.types.align(ty).clamp(word, machine.stack_alignment.max(word)),
                    )
                };
                let builder = &mut Builder::before(module, body, read);
                let mut address = builder.load(TypeId::PTR, list, Access::default());
                if align > word {
                    address = super::aligned::round_up(builder, address, align);
                }
                let step = builder.int(integer, size.into());
                let next = builder.gep(TypeId::I8, address, &[step]);
                builder.store(next, list, Access::default());
                if is_indirect {
                    address = builder.load(TypeId::PTR, address, Access::default());
                }
                results.insert(read, builder.load(ty, address, Access::aligned(word)));
                body.remove(read);
            }
            body.replace_operands(|operand| results.get(&operand.value()?).copied());
        },
    );
    Ok(())
}
