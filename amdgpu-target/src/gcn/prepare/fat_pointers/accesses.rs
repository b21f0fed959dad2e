//! Makes buffer intrinsics of the accesses through fat pointers. Fences around one give it its ordering.

use super::{Parts, Splitter, is_fat};
use crate::gcn::{Features, Generation, Subtarget, buffer, buffer_update};
use isel_codegen::analysis::pointer_position;
use isel_codegen::ir::{Access, Builder, Op, Operand, Type, TypeId, ValueId};
use isel_runtime::{AtomicOrdering as Order, CondCode};

pub(super) fn lower(
    builder: &mut Builder<'_>,
    splitter: &mut Splitter,
    subtarget: &Subtarget,
    id: ValueId,
) {
    let (op, ty, operands) = (
        builder.body[id].op,
        builder.body[id].ty,
        builder.body.operands(&builder.body[id]).to_vec(),
    );
    let pointer =
        pointer_position(op).map(|at| operands[at]).filter(|it| is_fat(builder.module, it.ty));
    let Some((pointer, access)) = pointer.zip(op.access()) else { return };
    let update = match op {
        // Selection refuses an update that has no instruction.
        Op::ReadModifyWrite(operation, _) => match buffer_update(operation) {
            Some(update) => update.suffix,
            None => return,
        },
        _ => "cmpswap",
    };
    let place = splitter.parts(builder, pointer);
    let orders = [access.ordering, access.failure_ordering];
    let has = |one| {
        orders.iter().any(|&it| {
            it == one || matches!(it, Order::AcquireRelease | Order::SequentiallyConsistent)
        })
    };
    let fence = |builder: &mut Builder<'_>, ordering| {
        let ordering = if access.ordering == Order::SequentiallyConsistent {
            access.ordering
        } else {
            ordering
        };
        builder.insert(
            Op::Fence(Access { ordering, scope: access.scope, ..Access::default() }),
            TypeId::VOID,
            &[],
        );
    };
    if has(Order::Release) {
        fence(builder, Order::Release);
    }
    // A volatile access goes past the caches, which is right for every scope.
    let plain = if access.is_simple() { 0 } else { buffer::VOLATILE };
    let scope = &builder.module.scopes()[usize::from(access.scope.0)];
    let (policy, name) =
        (update_policy(subtarget, matches!(&**scope, "" | "one-as")), format!("atomic.{update}"));
    let is_whole = access.ordering != Order::NotAtomic
        || subtarget.allows_unaligned(Features::UNALIGNED_BUFFER_ACCESS);
    let accessed = if matches!(op, Op::Store(_)) { operands[0].ty } else { ty };
    let align = access.align.unwrap_or(builder.module.types.align(accessed));
    let plain = Manner { policy: plain, align: (!is_whole).then_some(align) };
    let result = match op {
        Op::Load(_) => load(builder, ty, place, plain),
        Op::Store(_) => store(builder, operands[0], place, plain),
        Op::ReadModifyWrite(..) => call(builder, &name, ty, &[operands[1]], place, policy),
        _ => {
            let old =
                call(builder, &name, operands[1].ty, &[operands[2], operands[1]], place, policy);
            let (pair, is_expected) = (
                builder.insert_value(Operand::poison(ty), old, 0),
                builder.compare(CondCode::EQ, old, operands[1]),
            );
            builder.insert_value(pair, is_expected, 1)
        }
    };
    if has(Order::Acquire) && !matches!(op, Op::Store(_)) {
        fence(builder, Order::Acquire);
    }
    splitter.replacements.replace(builder.body, id, result);
}

/// The bits that make an update atomic for the whole GPU, or for the host too.
fn update_policy(subtarget: &Subtarget, reaches_host: bool) -> u64 {
    const SC1: u64 = 1 << 4;
    const SCOPE_DEV: u64 = 2 << 3;
    const SCOPE_SYS: u64 = 3 << 3;
    match (subtarget.generation, reaches_host) {
        (Generation::Gfx12, true) => SCOPE_SYS,
        (Generation::Gfx12, false) => SCOPE_DEV,
        (_, true) if subtarget.has(Features::GFX940_INSTS) => SC1,
        _ => 0,
    }
}

fn call(
    builder: &mut Builder<'_>,
    name: &str,
    result: TypeId,
    data: &[Operand],
    place: Parts,
    policy: u64,
) -> Operand {
    let controls = [0, policy].map(|it| Operand::from_bits(TypeId::I32, it));
    let overload = data.first().map_or(result, |it| it.ty);
    builder.call_overloaded(
        &format!("llvm.amdgcn.raw.ptr.buffer.{name}"),
        &[overload],
        result,
        &[data, &place, &controls].concat(),
    )
}

/// Each member of an aggregate, with its place and how it is accessed.
fn members(
    builder: &mut Builder<'_>,
    ty: TypeId,
    [descriptor, offset]: Parts,
    whole: Manner,
) -> Vec<(u64, TypeId, Parts, Manner)> {
    let members: Vec<_> =
        (0..).map_while(|index| Some((index, builder.module.types.member(ty, index)?))).collect();
    let place = |(index, (ty, distance, _)): (u64, (TypeId, u64, u64))| {
        let align = whole.align.map(|it| 1 << (u64::from(it) | distance).trailing_zeros());
        let distance = builder.int(TypeId::I32, distance as i64);
        (
            index,
            ty,
            [descriptor, builder.binary(Op::Add, offset, distance)],
            Manner { align, ..whole },
        )
    };
    members.into_iter().map(place).collect()
}

/// Selection refuses a larger aggregate.
fn is_aggregate(builder: &Builder<'_>, ty: TypeId) -> bool {
    builder.module.types.value_type(ty).is_none() && builder.module.types.size(ty) <= 1 << 16
}

/// How a load or a store is made.
#[derive(Clone, Copy)]
struct Manner {
    policy: u64,
    /// Its alignment, if the hardware ignores the low bits of an address.
    align: Option<u32>,
}

/// The types that a scalar or a vector goes through on its way to pieces.
struct Pieces {
    /// Its own, but with integers for pointers.
    numbers: TypeId,
    bits: TypeId,
    /// An integer of whole bytes.
    padded: TypeId,
    vector: TypeId,
    /// Its members are accessed one by one.
    array: TypeId,
    count: u64,
}

impl Pieces {
    /// None for an access that is whole.
    fn of(builder: &mut Builder<'_>, ty: TypeId, align: Option<u32>) -> Option<Self> {
        let types = &mut builder.module.types;
        let (own, align) =
            types.value_type(ty).zip(align).filter(|(own, align)| *align < own.bytes().min(4))?;
        let size = if own.bytes() % align == 0 { align } else { 1 };
        let (piece, count) = (types.int(8 * size), own.bytes() / size);
        let lane = types.address_space(ty).map(|_| types.int(own.element_bits()));
        // Selection refuses an access of more than a few hundred bytes.
        (own.bytes() <= 512).then(|| Self {
            numbers: lane.map_or(ty, |lane| types.shaped_like(ty, lane)),
            bits: types.int(own.bits()),
            padded: types.int(8 * own.bytes()),
            vector: types.intern(Type::Vector(piece, count)),
            array: types.intern(Type::Array(piece, count.into())),
            count: count.into(),
        })
    }

    fn join(&self, builder: &mut Builder<'_>, array: Operand, ty: TypeId) -> Operand {
        let vector = (0..self.count).fold(Operand::poison(self.vector), |vector, index| {
            let piece = builder.extract_value(array, index);
            builder.insert_element(vector, piece, Operand::from_bits(TypeId::I32, index))
        });
        let casts = [
            (Op::Bitcast, self.padded),
            (Op::Trunc, self.bits),
            (Op::Bitcast, self.numbers),
            (Op::IntToPtr, ty),
        ];
        casts.into_iter().fold(vector, |value, (op, ty)| builder.cast(op, value, ty))
    }

    fn cut(&self, builder: &mut Builder<'_>, value: Operand) -> Operand {
        let casts = [
            (Op::PtrToInt, self.numbers),
            (Op::Bitcast, self.bits),
            (Op::ZExt, self.padded),
            (Op::Bitcast, self.vector),
        ];
        let vector = casts.into_iter().fold(value, |value, (op, ty)| builder.cast(op, value, ty));
        (0..self.count).fold(Operand::poison(self.array), |array, index| {
            let piece = builder.extract_element(vector, Operand::from_bits(TypeId::I32, index));
            builder.insert_value(array, piece, index)
        })
    }
}

fn load(builder: &mut Builder<'_>, ty: TypeId, place: Parts, manner: Manner) -> Operand {
    if let Some(pieces) = Pieces::of(builder, ty, manner.align) {
        let array = load(builder, pieces.array, place, manner);
        return pieces.join(builder, array, ty);
    }
    if !is_aggregate(builder, ty) {
        return call(builder, "load", ty, &[], place, manner.policy);
    }
    members(builder, ty, place, manner).into_iter().fold(
        Operand::poison(ty),
        |whole, (index, ty, place, manner)| {
            let member = load(builder, ty, place, manner);
            builder.insert_value(whole, member, index)
        },
    )
}

fn store(builder: &mut Builder<'_>, mut value: Operand, place: Parts, manner: Manner) -> Operand {
    if let Some(pieces) = Pieces::of(builder, value.ty, manner.align) {
        value = pieces.cut(builder, value);
    }
    if !is_aggregate(builder, value.ty) {
        return call(builder, "store", TypeId::VOID, &[value], place, manner.policy);
    }
    for (index, _, place, manner) in members(builder, value.ty, place, manner) {
        let member = builder.extract_value(value, index);
        store(builder, member, place, manner);
    }
    Operand::poison(TypeId::VOID)
}
