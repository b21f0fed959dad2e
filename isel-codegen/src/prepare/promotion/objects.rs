//! Finds all that a function does with a stack object.

use crate::analysis::{Effect, Effects, Uses, gep_offset, scalar_space};
use crate::ir::{Access, Body, Builder, Instruction, Module, Op, Operand, TypeId, ValueId, stem};
use crate::prepare::runs::greatest_divisor;

/// The most GEPs and casts between an object and an access.
const DEPTH: usize = 16;
/// The most loads or stores that stand for a `memcpy`, `memmove` or `memset`.
const MOST_PIECES: u64 = 32;

/// A load or a store. Its bytes are counted with each variable index at 0.
pub(super) struct Slice {
    pub access: ValueId,
    pub ty: TypeId,
    pub start: u64,
    pub end: u64,
}

/// An object whose address goes nowhere but into plain accesses.
#[derive(Default)]
pub(super) struct Object {
    pub size: u64,
    pub slices: Vec<Slice>,
    /// The calls of `memcpy`, `memmove` and `memset`.
    pub copies: Vec<ValueId>,
    /// It divides every variable offset. It is 0 if there is none.
    pub stride: u64,
    pub is_read: bool,
}

/// The pointers or the byte, and the size, of a `memcpy`, `memmove` or `memset` that is not volatile.
fn as_copy(module: &Module, body: &Body, call: &Instruction) -> Option<(Operand, Operand, u64)> {
    let &[to, from, size, volatile] = body.arguments(call) else { return None };
    let name = stem(module.global(body.operands(call)[0].global()?).as_intrinsic()?);
    let fits = match name.strip_suffix(".inline").unwrap_or(name) {
        "llvm.memcpy" | "llvm.memmove" => scalar_space(module, from.ty).is_some(),
        "llvm.memset" => from.ty == TypeId::I8,
        _ => false,
    };
    (fits
        && scalar_space(module, to.ty).is_some()
        && volatile.bits()? == 0
        && call.ty == TypeId::VOID)
        .then_some((to, from, size.bits()?))
}

impl Object {
    pub fn of(
        module: &Module,
        body: &Body,
        effects: &Effects,
        uses: &Uses,
        alloca: ValueId,
    ) -> Option<Self> {
        let Op::Alloca(ty, _) = body[alloca].op else { return None };
        let size = module.types.size(ty).checked_mul(body.operands(&body[alloca])[0].bits()?)?;
        let mut object = Self { size, ..Self::default() };
        let mut pending = smallvec::SmallVec::<[_; 8]>::from_elem((alloca, 0i64, 0), 1);
        while let Some((pointer, offset, depth)) = pending.pop() {
            for user in uses.of(pointer).iter().map(|&it| &body[it]) {
                let operands = body.operands(user);
                let ty = match (effects.of(body, user), user.op) {
                    _ if depth == DEPTH => return None,
                    (Effect::Hint, _) if user.ty == TypeId::VOID => continue,
                    (_, Op::AddrSpaceCast | Op::Bitcast) => {
                        scalar_space(module, user.ty)?;
                        pending.push((user.id, offset, depth + 1));
                        continue;
                    }
                    (_, Op::Gep(element)) => {
                        scalar_space(module, user.ty)?;
                        let distance =
                            gep_offset(module, element, &operands[1..], |_, factor, _| {
                                object.stride = greatest_divisor(object.stride, factor);
                            });
                        pending.push((user.id, offset.checked_add(distance)?, depth + 1));
                        continue;
                    }
                    (Effect::Reads, Op::Load(_)) => {
                        object.is_read = true;
                        user.ty
                    }
                    (Effect::Writes, _) if operands[0].value() != Some(pointer) => operands[0].ty,
                    _ => {
                        let (_, from, _) = as_copy(module, body, user)?;
                        object.is_read |= from.value() == Some(pointer);
                        object.copies.push(user.id);
                        continue;
                    }
                };
                let bytes = module
                    .types
                    .value_type(ty)
                    .map_or(module.types.size(ty), |it| it.bytes().into());
                let start = u64::try_from(offset).ok()?;
                let end = start.checked_add(bytes).filter(|&end| end <= size)?;
                object.slices.push(Slice { access: user.id, ty, start, end });
            }
        }
        Some(object)
    }
}

/// Makes loads and stores of the copies of each object that is read, if they are all short. Tells whether it
/// has made any.
pub(super) fn expand_copies(module: &mut Module, body: &mut Body, objects: &[Object]) -> bool {
    let unit = |size: u64| greatest_divisor(size, 4);
    let mut has_any = false;
    for object in objects.iter().filter(|it| it.is_read && (it.stride == 0 || it.size <= 128)) {
        let is_short = |&call: &ValueId| {
            as_copy(module, body, &body[call])
                .is_some_and(|(.., size)| size / unit(size) <= MOST_PIECES)
        };
        if !object.copies.iter().all(is_short) {
            continue;
        }
        for &call in &object.copies {
            let copy = as_copy(module, body, &body[call]).filter(|_| body[call].block().is_some());
            let Some((to, from, size)) = copy else { continue };
            expand(&mut Builder::before(module, body, call), call, [to, from], size, unit(size));
            body.remove(call);
            has_any = true;
        }
    }
    has_any
}

/// All loads come first, since the two sides may overlap.
fn expand(builder: &mut Builder<'_>, call: ValueId, sides: [Operand; 2], size: u64, unit: u64) {
    let Op::Call(site) = builder.body[call].op else { return };
    let aligns = [0, 1].map(|at| builder.body.call_site(site).signature.parameter(at).align());
    let ty = builder.module.types.int(8 * unit as u32);
    let place = |builder: &mut Builder<'_>, side: usize, offset: u64| {
        let align = 1 << (u64::from(aligns[side].unwrap_or(1)) | offset).trailing_zeros();
        let distance = Operand::from_bits(TypeId::I32, offset);
        let inside = crate::ir::Flags::IN_BOUNDS | crate::ir::Flags::NO_SIGNED_WRAP;
        (
            builder.with_flags(inside).gep(TypeId::I8, sides[side], &[distance]),
            Access::aligned(align),
        )
    };
    let ones = 0x0101_0101 >> (32 - 8 * unit);
    let filler = (sides[1].ty == TypeId::I8).then(|| match sides[1].bits() {
        Some(byte) => Operand::from_bits(ty, byte * ones),
        None => {
            let byte = builder.cast(Op::ZExt, sides[1], ty);
            builder.binary(Op::Mul, byte, Operand::from_bits(ty, ones))
        }
    });
    let offsets = (0..size).step_by(unit as usize);
    let read = |offset| {
        filler.unwrap_or_else(|| {
            let (address, access) = place(builder, 1, offset);
            builder.load(ty, address, access)
        })
    };
    for (value, offset) in offsets.clone().map(read).collect::<Vec<_>>().into_iter().zip(offsets) {
        let (address, access) = place(builder, 0, offset);
        builder.store(value, address, access);
    }
}
