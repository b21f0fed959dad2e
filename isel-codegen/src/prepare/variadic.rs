//! Gives variadic functions a fixed list of parameters. The last is the address of the further arguments,
//! which the caller puts in a row in its frame. A `va_list` is such an address.

use super::{Replacements, edit_each};
use crate::ir::{
    Access, Body, Builder, Instruction, Module, Op, Operand, Signature, Type, TypeId, ValueId,
};

/// A function of another convention may have a caller that knows nothing of this, such as a driver.
fn is_variadic(signature: &Signature) -> bool {
    signature.variadic && matches!(signature.convention, "" | "fastcc" | "coldcc")
}

/// Each argument starts at a multiple of `align`. A `byval` one is there itself, and not its address.
pub fn pass_variadic_in_memory(module: &mut Module, align: u32) {
    let is_call = |module: &Module, body: &Body, it: &Instruction| {
        let Op::Call(site) = it.op else { return it.op == Op::VaArg };
        let callee = body.operands(it)[0].global().map(|id| module.global(id));
        is_variadic(&body.call_site(site).signature)
            && body.call_site(site).tail != "musttail"
            && callee.is_none_or(|it| it.as_intrinsic().is_none())
            && module.inline_asm(body, it).is_none()
    };
    edit_each(module, is_call, |module, body, found| {
        let mut results = Replacements::default();
        for id in found {
            let builder = &mut Builder::before(module, body, id);
            match builder.body[id].op {
                Op::VaArg => {
                    let value = next_argument(builder, id, align);
                    results.replace(body, id, value);
                }
                _ => pack_arguments(builder, id, align),
            }
        }
        results.apply(body);
    });
    let choose = |name: &str, _: Option<&_>| {
        ["va_start", "va_copy", "va_end"].into_iter().find(|&it| it == name)
    };
    let variadic = module.globals().filter(|(_, it)| it.as_intrinsic().is_none());
    let variadic: Vec<_> = variadic
        .filter(|(_, it)| it.as_function().is_some_and(|it| is_variadic(&it.signature)))
        .map(|it| it.0)
        .collect();
    let mut lists = rustc_hash::FxHashMap::default();
    for id in variadic {
        let function = module.global_mut(id).as_function_mut().expect("it is a function");
        function.signature.variadic = false;
        function.parameters.push(TypeId::PTR);
        lists.extend(
            (!function.body.is_empty()).then(|| (id, function.body.add_parameter(TypeId::PTR))),
        );
    }
    module.replace_calls(choose, |name, builder, call| {
        let is_pointer = |it: &Operand| matches!(builder.module.types.get(it.ty), Type::Pointer(_));
        let (list, next) = match (name, &call.arguments[..]) {
            _ if call.ty != TypeId::VOID || !call.arguments.iter().all(is_pointer) => return None,
            ("va_start", &[list]) => (list, builder.body[*lists.get(&call.caller)?].result()),
            ("va_copy", &[list, from]) => {
                (list, builder.load(TypeId::PTR, from, Access::default()))
            }
            ("va_end", [_]) => return Some(Operand::poison(TypeId::VOID)),
            _ => return None,
        };
        builder.store(next, list, Access::default());
        Some(Operand::poison(TypeId::VOID))
    });
}

fn next_argument(builder: &mut Builder<'_>, read: ValueId, align: u32) -> Operand {
    let (ty, list) = (builder.body[read].ty, builder.body.operands(&builder.body[read])[0]);
    let address = builder.load(TypeId::PTR, list, Access::default());
    let size =
        builder.module.types.size(ty).saturating_add(u64::from(align) - 1) & !u64::from(align - 1);
    let next = builder.gep(TypeId::I8, address, &[Operand::from_bits(TypeId::I64, size)]);
    builder.store(next, list, Access::default());
    builder.load(ty, address, Access::aligned(align))
}

fn pack_arguments(builder: &mut Builder<'_>, call: ValueId, align: u32) {
    let Op::Call(site) = builder.body[call].op else { return };
    let mut site = builder.body.call_site(site).clone();
    let (listed, count) =
        (site.listed_parameters as usize, builder.body.arguments(&builder.body[call]).len());
    let mut operands = builder.body.operands(&builder.body[call]).to_vec();
    let first =
        builder.body.instructions(builder.body.entry()).next().expect("a block has an end").id;
    builder.move_before(first);
    let (row, mut end) = (builder.alloca(TypeId::I8), 0u64);
    builder.move_before(call);
    for (number, &argument) in (listed..).zip(&operands[1 + listed..1 + count]) {
        let (object, start) = (site.signature.parameter(number).ty("byval"), end);
        let size = builder.module.types.size(object.unwrap_or(argument.ty));
        end =
            start.saturating_add(size).saturating_add(u64::from(align) - 1) & !u64::from(align - 1);
        let place = builder.gep(TypeId::I8, row, &[Operand::from_bits(TypeId::I64, start)]);
        if object.is_none() {
            builder.store(argument, place, Access::aligned(align));
            continue;
        }
        builder.copy_bytes(place, argument, size);
    }
    let bytes = builder.module.types.intern(Type::Array(TypeId::I8, end));
    builder.body[row.value().expect("it is new")].op = Op::Alloca(bytes, Some(align));
    operands.splice(1 + listed..1 + count, [builder.cast(Op::AddrSpaceCast, row, TypeId::PTR)]);
    site.signature.parameters.truncate(listed);
    (site.signature.variadic, site.tail, site.listed_parameters) = (false, "", 0);
    builder.body[call].op = Op::Call(builder.body.add_call_site(site));
    builder.body.set_operands(call, &operands);
}
