//! The target's intrinsics that LLVM 19 has under another name, with other types, or not at all.

use super::reductions::{self, Step};
use crate::gcn::{Features, Gcn, Generation, space};
use isel_codegen::ir::{
    Access, Builder, Function, IntrinsicCall, Module, Op, Operand, Type, TypeId,
};
use isel_codegen::{Error, ErrorKind};
use isel_runtime::{AtomicOrdering, Opcode};

#[derive(Clone, Copy)]
enum Rule {
    /// Up to LLVM 18: it is this `atomicrmw`.
    Update(Opcode),
    /// Up to LLVM 16: `llvm.ldexp`.
    Scale,
    /// Its data, which is its first operand and its result, may be of any type. LLVM 19 takes only integers.
    OnIntegers,
    /// Up to LLVM 18: it took and gave the bits of `bfloat`s.
    OnBfloats,
    /// Up to LLVM 18: a buffer access that later versions dropped with no upgrade.
    OldBuffer,
    /// Its result may be integers. LLVM 19 gives only floats.
    FormatLoad,
    /// It may give a fat pointer, and counts records in 64 bits.
    Descriptor,
    Dead,
    LoadIntoLds,
    PushFourPopOne,
    Reduction(Step),
    Shuffle,
    /// LLVM 22 has given it operands for the named barriers of a GPU that we lack.
    NamedBarrier,
}

fn rule_for(name: &str, declared: Option<&Function>) -> Option<Rule> {
    let name = name.strip_prefix("amdgcn.")?;
    let may_give = |test: fn(TypeId) -> bool| declared.is_none_or(|it| test(it.result));
    Some(match name {
        "atomic.inc" => Rule::Update(Opcode::ATOMIC_LOAD_UINC_WRAP),
        "atomic.dec" => Rule::Update(Opcode::ATOMIC_LOAD_UDEC_WRAP),
        "ds.fadd" => Rule::Update(Opcode::ATOMIC_LOAD_FADD),
        "ds.fmin" => Rule::Update(Opcode::ATOMIC_LOAD_FMIN),
        "ds.fmax" => Rule::Update(Opcode::ATOMIC_LOAD_FMAX),
        "ldexp" => Rule::Scale,
        "mov.dpp8" if may_give(|ty| ty != TypeId::I32) => Rule::OnIntegers,
        "fdot2" => Rule::OnBfloats,
        _ if name.starts_with("buffer.") && !name.starts_with("buffer.wbinvl1")
            || name.starts_with("tbuffer.") =>
        {
            Rule::OldBuffer
        }
        "raw.buffer.load.format" => Rule::FormatLoad,
        "make.buffer.rsrc" => Rule::Descriptor,
        "dead" => Rule::Dead,
        "load.to.lds" => Rule::LoadIntoLds,
        "ds.bvh.stack.push4.pop1.rtn" => Rule::PushFourPopOne,
        "wave.reduce.umin" | "wave.reduce.umax" if !may_give(|ty| ty != TypeId::I32) => {
            return None;
        }
        "wave.shuffle" => Rule::Shuffle,
        "s.barrier.init"
        | "s.barrier.join"
        | "s.barrier.leave"
        | "s.barrier.signal.var"
        | "s.wakeup.barrier" => Rule::NamedBarrier,
        _ if name.starts_with("image.atomic.swap.") => Rule::OnIntegers,
        _ => Rule::Reduction(Step::named(name.strip_prefix("wave.reduce.")?)?),
    })
}

/// Gives an error for each call that has no form in LLVM 19, though its intrinsic has.
pub(super) fn run(target: &Gcn, module: &mut Module) -> Vec<Error> {
    let mut refusals = Vec::new();
    module.replace_calls(rule_for, |rule, builder, call| {
        let is_pointer = |it: &Operand| builder.module.types.address_space(it.ty).is_some();
        let is_named = |it: &Operand| is_pointer(it) || it.ty == TypeId::I16;
        let why = match rule {
            Rule::NamedBarrier if call.arguments.iter().any(is_named) => {
                Some("named barriers are not supported")
            }
            Rule::OldBuffer => {
                Some("LLVM 19 dropped this intrinsic; use its `raw` or `struct` form")
            }
            _ => None,
        };
        if let Some(why) = why {
            let caller = &builder.module.global(call.caller).name;
            let message = format!("cannot select `@{caller}`: {why}");
            refusals.push(
                Error::of(ErrorKind::Unsupported, message).at(builder.module, builder.location),
            );
        }
        apply(target, rule, builder, call)
    });
    refusals.sort_by_key(Error::location);
    refusals
}

fn apply(
    target: &Gcn,
    rule: Rule,
    builder: &mut Builder<'_>,
    call: &IntrinsicCall,
) -> Option<Operand> {
    let ty = call.ty;
    Some(match (rule, &call.arguments[..]) {
        (Rule::Update(operation), [address, value, controls @ ..]) if value.ty == ty => {
            update(builder, operation, *address, *value, controls)?
        }
        (Rule::Scale, arguments @ [_, exponent]) => builder.with_flags(call.flags).call_overloaded(
            "llvm.ldexp",
            &[ty, exponent.ty],
            ty,
            arguments,
        ),
        (Rule::OnIntegers, [data, others @ ..]) if data.ty == ty => {
            let types = &mut builder.module.types;
            let (held, is_pointer) = (types.value_type(ty)?, types.address_space(ty).is_some());
            if held.is_int() && !held.is_vector() && !is_pointer || held.bits() > 1024 {
                return None;
            }
            let (lane, bits) = (types.int(held.element_bits()), types.int(held.bits()));
            let lanes = types.shaped_like(ty, lane);
            let (to, from) =
                if is_pointer { (Op::PtrToInt, Op::IntToPtr) } else { (Op::Bitcast, Op::Bitcast) };
            let data = builder.cast(to, *data, lanes);
            let arguments = [&[builder.cast(Op::Bitcast, data, bits)], others].concat();
            let result = call_again(builder, call, bits, &arguments);
            let result = builder.cast(Op::Bitcast, result, lanes);
            builder.cast(from, result, ty)
        }
        (Rule::OnBfloats, arguments @ [first, ..])
            if builder.module.types.element(first.ty) == TypeId::I16 =>
        {
            let as_floats = |builder: &mut Builder<'_>, ty| match builder.module.types.element(ty) {
                TypeId::I16 => builder.module.types.shaped_like(ty, TypeId::BFLOAT),
                _ => ty,
            };
            let cast = |argument: &Operand| {
                let floats = as_floats(builder, argument.ty);
                builder.cast(Op::Bitcast, *argument, floats)
            };
            let arguments: Vec<_> = arguments.iter().map(cast).collect();
            let floats = as_floats(builder, ty);
            let name = builder.module.global(call.callee).name.as_text()?.to_owned();
            let result = builder.call_intrinsic(&name, floats, &arguments);
            builder.cast(Op::Bitcast, result, ty)
        }
        (Rule::FormatLoad, arguments) => {
            let lane = match builder.module.types.element(ty) {
                TypeId::I32 => TypeId::FLOAT,
                TypeId::I16 => TypeId::HALF,
                _ => return None,
            };
            let floats = builder.module.types.shaped_like(ty, lane);
            let result = call_again(builder, call, floats, arguments);
            builder.cast(Op::Bitcast, result, ty)
        }
        (Rule::Descriptor, &[base, stride, records, flags]) => {
            let is_fat = *builder.module.types.get(ty) == Type::Pointer(space::BUFFER_FAT);
            let descriptor = builder.module.types.intern(Type::Pointer(space::BUFFER));
            if !matches!((records.ty, is_fat), (TypeId::I64, _) | (TypeId::I32, true))
                || !is_fat && ty != descriptor
            {
                return None;
            }
            let arguments = [base, stride, builder.cast(Op::Trunc, records, TypeId::I32), flags];
            let result = call_again(builder, call, descriptor, &arguments);
            builder.cast(Op::AddrSpaceCast, result, ty)
        }
        (Rule::Dead, []) if ty != TypeId::VOID => Operand::poison(ty),
        (Rule::LoadIntoLds, [source, ..])
            if builder.module.types.address_space(source.ty) == Some(space::GLOBAL) =>
        {
            builder.attachments = builder.body[call.id].attachments;
            builder.call_intrinsic("llvm.amdgcn.global.load.lds", ty, &call.arguments)
        }
        (Rule::PushFourPopOne, arguments) => {
            builder.call_intrinsic("llvm.amdgcn.ds.bvh.stack.rtn", ty, arguments)
        }
        // These two have an instruction.
        (Rule::Reduction(Step::Intrinsic("llvm.umin" | "llvm.umax")), _) if ty == TypeId::I32 => {
            return None;
        }
        (Rule::Reduction(step), &[value, _]) if value.ty == ty => {
            reductions::build(builder, call.id, step, value)?
        }
        (Rule::Shuffle, &[value, lane])
            if value.ty == ty
                && matches!(ty, TypeId::I32 | TypeId::FLOAT)
                && lane.ty == TypeId::I32 =>
        {
            let subtarget =
                target.subtarget_of(builder.module.global(call.caller).as_function()?).ok()?;
            // From gfx10 on, the permutation may stay within each half of a wave of 64 lanes.
            if subtarget.generation >= Generation::Gfx10 && subtarget.has(Features::WAVE64) {
                return None;
            }
            let address = builder.binary(Op::Shl, lane, Operand::from_bits(TypeId::I32, 2));
            let arguments = [address, builder.cast(Op::Bitcast, value, TypeId::I32)];
            let result = builder.call_intrinsic("llvm.amdgcn.ds.bpermute", TypeId::I32, &arguments);
            builder.cast(Op::Bitcast, result, ty)
        }
        _ => return None,
    })
}

/// Calls the same intrinsic with other types. A further suffix keeps it apart from the old declaration.
fn call_again(
    builder: &mut Builder<'_>,
    call: &IntrinsicCall,
    result: TypeId,
    arguments: &[Operand],
) -> Operand {
    let name = builder.module.global(call.callee).name.as_text().unwrap_or_default().to_owned();
    let plain = std::mem::replace(&mut builder.attachments, builder.body[call.id].attachments);
    let value = builder.call_overloaded(&name, &[result, result], result, arguments);
    builder.attachments = plain;
    value
}

/// The `atomicrmw` for an old intrinsic, whose controls are an ordering, a scope that never had an effect,
/// and whether it is volatile.
fn update(
    builder: &mut Builder<'_>,
    operation: Opcode,
    address: Operand,
    value: Operand,
    controls: &[Operand],
) -> Option<Operand> {
    let types = &mut builder.module.types;
    let on_floats =
        !matches!(operation, Opcode::ATOMIC_LOAD_UINC_WRAP | Opcode::ATOMIC_LOAD_UDEC_WRAP);
    let data = match *types.get(value.ty) {
        Type::Vector(TypeId::I16, 2) if on_floats => types.intern(Type::Vector(TypeId::BFLOAT, 2)),
        Type::Vector(TypeId::HALF, 2) if on_floats => value.ty,
        Type::Scalar(scalar) if scalar.is_float() == on_floats => value.ty,
        _ => return None,
    };
    let &Type::Pointer(_) = types.get(address.ty) else { return None };
    let ordering = match controls.first().and_then(|it| it.bits()) {
        Some(2) => AtomicOrdering::Monotonic,
        Some(4) => AtomicOrdering::Acquire,
        Some(5) => AtomicOrdering::Release,
        Some(6) => AtomicOrdering::AcquireRelease,
        _ => AtomicOrdering::SequentiallyConsistent,
    };
    let volatile = controls.get(2).is_some_and(|it| it.bits() != Some(0));
    let access =
        Access { ordering, volatile, scope: builder.module.scope("agent")?, ..Access::default() };
    let operand = builder.cast(Op::Bitcast, value, data);
    let old = builder.read_modify_write(operation, address, operand, access);
    Some(builder.cast(Op::Bitcast, old, value.ty))
}
