//! The generic intrinsics that LLVM 19 has under another name, with other operands, or not at all.

use super::lanes;
use crate::ir::{Builder, Flags, Function, IntrinsicCall, Module, Op, Operand, TypeId};
use isel_runtime::CondCode;

#[derive(Clone, Copy)]
enum Rule {
    /// It only informs a debugger, or keeps a value alive for one.
    Remove,
    /// LLVM 19 has it under this name.
    Rename(&'static str),
    /// LLVM 22 has dropped the size from this marker.
    Lifetime(&'static str),
    /// LLVM 22 has made this access's alignment an attribute of its pointer, which is at this position.
    Masked(&'static str, usize),
    MinimumNumber,
    MaximumNumber,
    SineAndCosine,
    FractionAndWhole,
    CarrylessProduct,
    Splice {
        is_left: bool,
    },
    Interleave,
    Deinterleave,
    LastActive,
}

fn rule_for(name: &str, declared: Option<&Function>) -> Option<Rule> {
    let may_take = |count| declared.is_none_or(|it| it.parameters.len() == count);
    Some(match name {
        "dbg.value" | "dbg.declare" | "dbg.addr" | "dbg.assign" | "dbg.label" | "fake.use" => {
            Rule::Remove
        }
        "flt.rounds" => Rule::Rename("llvm.get.rounding"),
        "stepvector" => Rule::Rename("llvm.experimental.stepvector"),
        "vector.partial.reduce.add" => Rule::Rename("llvm.experimental.vector.partial.reduce.add"),
        "experimental.vector.insert" => Rule::Rename("llvm.vector.insert"),
        "experimental.vector.extract" => Rule::Rename("llvm.vector.extract"),
        "experimental.vector.reverse" => Rule::Rename("llvm.vector.reverse"),
        "experimental.vector.splice" => Rule::Rename("llvm.vector.splice"),
        "experimental.vector.interleave2" => Rule::Rename("llvm.vector.interleave2"),
        "experimental.vector.deinterleave2" => Rule::Rename("llvm.vector.deinterleave2"),
        "lifetime.start" if may_take(1) => Rule::Lifetime("llvm.lifetime.start"),
        "lifetime.end" if may_take(1) => Rule::Lifetime("llvm.lifetime.end"),
        "masked.load" if may_take(3) => Rule::Masked("llvm.masked.load", 0),
        "masked.gather" if may_take(3) => Rule::Masked("llvm.masked.gather", 0),
        "masked.store" if may_take(3) => Rule::Masked("llvm.masked.store", 1),
        "masked.scatter" if may_take(3) => Rule::Masked("llvm.masked.scatter", 1),
        "minimumnum" => Rule::MinimumNumber,
        "maximumnum" => Rule::MaximumNumber,
        "sincos" => Rule::SineAndCosine,
        "modf" => Rule::FractionAndWhole,
        "clmul" => Rule::CarrylessProduct,
        "vector.splice.left" => Rule::Splice { is_left: true },
        "vector.splice.right" => Rule::Splice { is_left: false },
        "experimental.vector.extract.last.active" => Rule::LastActive,
        _ => match name.strip_suffix(['3', '4', '5', '6', '7', '8'])? {
            "vector.interleave" => Rule::Interleave,
            "vector.deinterleave" => Rule::Deinterleave,
            _ => return None,
        },
    })
}

pub(super) fn run(module: &mut Module) {
    module.replace_calls(rule_for, apply);
}

fn apply(rule: Rule, builder: &mut Builder<'_>, call: &IntrinsicCall) -> Option<Operand> {
    let (ty, flags) = (call.ty, call.flags);
    Some(match (rule, &call.arguments[..]) {
        (Rule::Remove, _) if ty == TypeId::VOID => Operand::poison(ty),
        (Rule::Rename(name), arguments) => builder.call_intrinsic(name, ty, arguments),
        (Rule::Lifetime(name), &[object]) => {
            let whole = builder.int(TypeId::I64, -1);
            builder.call_overloaded(name, &[object.ty], ty, &[whole, object])
        }
        (Rule::Masked(name, pointer), arguments @ [_, _, _]) => {
            let align = call.site.signature.parameter(pointer).align().unwrap_or(1);
            let mut arguments = arguments.to_vec();
            arguments.insert(pointer + 1, Operand::from_bits(TypeId::I32, align.into()));
            let data = if pointer == 0 { ty } else { arguments[0].ty };
            builder.attachments = builder.body[call.id].attachments;
            builder.call_overloaded(name, &[data, arguments[pointer].ty], ty, &arguments)
        }
        (Rule::MinimumNumber, &[a, b]) => {
            nearer_number(builder, "llvm.minnum", Op::Or, flags, [a, b])?
        }
        (Rule::MaximumNumber, &[a, b]) => {
            nearer_number(builder, "llvm.maxnum", Op::And, flags, [a, b])?
        }
        (Rule::SineAndCosine, &[x]) => {
            let both = ["llvm.sin", "llvm.cos"].map(|name| on_floats(builder, name, &[x]));
            pair(builder, ty, both)
        }
        (Rule::FractionAndWhole, &[x]) => {
            let whole = on_floats(builder, "llvm.trunc", &[x]);
            // An infinity less itself is a NaN, but its fraction is zero.
            let is_whole = builder.compare(CondCode::OEQ, x, whole);
            let fraction = builder.binary(Op::FSub, x, whole);
            let fraction = builder.select(is_whole, Operand::zero(x.ty), fraction);
            let fraction = on_floats(builder, "llvm.copysign", &[fraction, x]);
            pair(builder, ty, [fraction, whole])
        }
        (Rule::CarrylessProduct, &[a, b]) => {
            let width =
                builder.module.types.value_type(ty).filter(|it| it.is_int())?.element_bits();
            (0..width.into()).fold(Operand::zero(ty), |sum, bit| {
                let (bit, one) = (builder.int(ty, bit), builder.int(ty, 1));
                let factor = builder.binary(Op::LShr, b, bit);
                let factor = builder.binary(Op::And, factor, one);
                let mask = builder.binary(Op::Sub, Operand::zero(ty), factor);
                let term = builder.binary(Op::Shl, a, bit);
                let term = builder.binary(Op::And, term, mask);
                builder.binary(Op::Xor, sum, term)
            })
        }
        (Rule::Splice { is_left }, &[low, high, count]) => {
            lanes::splice(builder, low, high, count.bits()?, is_left)?
        }
        (Rule::Interleave, parts) => lanes::interleave(builder, ty, parts)?,
        (Rule::Deinterleave, &[whole]) => lanes::deinterleave(builder, ty, whole)?,
        (Rule::LastActive, &[data, mask, otherwise]) => {
            lanes::last_active(builder, data, mask, otherwise)?
        }
        _ => return None,
    })
}

/// Calls an intrinsic whose operands and result all have one type.
fn on_floats(builder: &mut Builder<'_>, name: &str, arguments: &[Operand]) -> Operand {
    let ty = arguments[0].ty;
    builder.call_overloaded(name, &[ty], ty, arguments)
}

fn pair(builder: &mut Builder<'_>, ty: TypeId, [first, second]: [Operand; 2]) -> Operand {
    let half = builder.insert_value(Operand::poison(ty), first, 0);
    builder.insert_value(half, second, 1)
}

/// `minimumnum` or `maximumnum`. Unlike `minnum` and `maxnum`, they pass over a signalling NaN too, and
/// order the zeros. Of two equal numbers, `on_signs` of their bits gives the right one.
fn nearer_number(
    builder: &mut Builder<'_>,
    name: &str,
    on_signs: Op,
    flags: Flags,
    mut operands: [Operand; 2],
) -> Option<Operand> {
    let ty = operands[0].ty;
    let width = builder.module.types.value_type(ty).filter(|it| it.is_float())?.element_bits();
    if !flags.contains(Flags::NO_NANS) {
        operands = operands.map(|it| on_floats(builder, "llvm.canonicalize", &[it]));
    }
    let nearer = on_floats(builder.with_flags(flags), name, &operands);
    if flags.contains(Flags::NO_SIGNED_ZEROS) {
        return Some(nearer);
    }
    let lane = builder.module.types.int(width);
    let bits = builder.module.types.shaped_like(ty, lane);
    let [a, b] = operands.map(|it| builder.cast(Op::Bitcast, it, bits));
    let joined = builder.binary(on_signs, a, b);
    let joined = builder.cast(Op::Bitcast, joined, ty);
    let are_equal = builder.compare(CondCode::OEQ, operands[0], operands[1]);
    Some(builder.select(are_equal, joined, nearer))
}
