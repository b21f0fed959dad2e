//! Makes one access for each lane of a masked load, store, gather or scatter. A lane whose bit is no constant
//! gets a branch.

use crate::analysis::scalar_space;
use crate::ir::{Access, Builder, Constant, IntrinsicCall, Module, Op, Operand, Type, TypeId};

#[derive(Clone, Copy, PartialEq)]
enum Addresses {
    /// Lane *n* is element *n* of an array.
    InRow,
    /// Each lane has its own.
    Scattered,
    /// The lanes that are on follow each other.
    Packed,
}

/// Selection reports a call whose types do not fit, or whose lanes do not fill their bytes.
pub fn expand_masked_accesses(module: &mut Module) {
    let choose = |name: &str, _: Option<&_>| match name.strip_prefix("masked.")? {
        "load" => Some((false, Addresses::InRow)),
        "store" => Some((true, Addresses::InRow)),
        "gather" => Some((false, Addresses::Scattered)),
        "scatter" => Some((true, Addresses::Scattered)),
        "expandload" => Some((false, Addresses::Packed)),
        "compressstore" => Some((true, Addresses::Packed)),
        _ => None,
    };
    module.replace_calls(choose, |(is_store, addresses), builder, call| {
        expand(builder, call, is_store, addresses)
    });
}

fn expand(
    builder: &mut Builder<'_>,
    call: &IntrinsicCall,
    is_store: bool,
    addresses: Addresses,
) -> Option<Operand> {
    let stated = call.site.signature.parameter(is_store.into()).align().unwrap_or(1).into();
    let (mut data, mut pointer, align, mask) = match (is_store, addresses, &call.arguments[..]) {
        (false, Addresses::Packed, &[pointer, mask, data])
        | (true, Addresses::Packed, &[data, pointer, mask]) => (data, pointer, stated, mask),
        (false, _, &[pointer, align, mask, data]) | (true, _, &[data, pointer, align, mask]) => {
            (data, pointer, align.bits()?.max(1), mask)
        }
        _ => return None,
    };
    let types = &mut builder.module.types;
    let Type::Vector(element, lanes) = *types.get(data.ty) else { return None };
    let (size, one_pointer) = (types.size(element), types.element(pointer.ty));
    let pointers = if addresses == Addresses::Scattered {
        types.shaped_like(data.ty, one_pointer)
    } else {
        one_pointer
    };
    let is_packed = u64::from(types.value_type(element)?.bits()) == 8 * size;
    let fits = mask.ty == types.shaped_like(data.ty, TypeId::I1)
        && call.ty == if is_store { TypeId::VOID } else { data.ty }
        && pointer.ty == pointers
        && (is_packed || addresses == Addresses::Scattered);
    scalar_space(builder.module, one_pointer)
        .filter(|_| fits && align.is_power_of_two() && align < 1 << 32)?;
    for lane in 0..u64::from(lanes) {
        let index = Operand::from_bits(TypeId::I32, lane);
        let known = match builder.module.constant_of(mask) {
            Some(Constant::Members(bits)) => bits[lane as usize].bits(),
            _ => builder.module.splat_bits(mask),
        };
        let is_on = match known {
            Some(0) => continue,
            Some(_) => Operand::from_bits(TypeId::I1, 1),
            None => builder.extract_element(mask, index),
        };
        let (address, offset) = match addresses {
            Addresses::InRow => (builder.gep(element, pointer, &[index]), lane * size),
            Addresses::Scattered => (builder.extract_element(pointer, index), 0),
            Addresses::Packed => {
                let step = builder.cast(Op::ZExt, is_on, TypeId::I32);
                let next = builder.gep(element, pointer, &[step]);
                (std::mem::replace(&mut pointer, next), size)
            }
        };
        let access = Access::aligned(1 << (align | offset).trailing_zeros());
        let (old, head) = (builder.extract_element(data, index), builder.current_block());
        let guarded = known.is_none().then(|| {
            let tail = builder.body.split_block(call.id);
            let middle = builder.body.split_edge(head, 0);
            builder.body.set_operands(
                builder.body.terminator(head).id,
                &[is_on, middle.into(), tail.into()],
            );
            builder.move_before(builder.body.terminator(middle).id);
            middle
        });
        let loaded = if is_store {
            builder.store(old, address, access);
            None
        } else {
            Some(builder.load(element, address, access))
        };
        builder.move_before(call.id);
        if let Some(mut value) = loaded {
            if let Some(middle) = guarded {
                value = builder.insert(Op::Phi, element, &[value, middle.into(), old, head.into()]);
            }
            data = builder.insert_element(data, value, index);
        }
    }
    Some(if is_store { Operand::poison(TypeId::VOID) } else { data })
}
