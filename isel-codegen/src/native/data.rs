//! The bytes and the relocations of an initializer.

use super::linker_name;
use crate::ir::{Constant, GlobalId, GlobalKind, Module, Op, Operand, Source, Type, TypeId};
use isel_machine::{Contents, Object};

/// The most bytes of a variable up to its last that is not zero.
const SIZE_LIMIT: u64 = 1 << 30;
/// The most aliases that may lead to one another.
const ALIAS_LIMIT: usize = 256;

/// A number, plus the address of a global if there is one.
type Address = (Option<GlobalId>, u64);

/// [`Target::null_address`](crate::Target::null_address).
pub(super) type Nulls<'a> = &'a dyn Fn(u32) -> Option<u64>;

pub(super) fn contents(
    object: &Object,
    module: &Module,
    nulls: Nulls<'_>,
    value: Operand,
) -> Result<Contents, String> {
    let mut writer = Writer { object, module, nulls, contents: Contents::default() };
    writer.write(value, 0)?;
    // Each variable has an address of its own.
    let size = module.types.size(value.ty).max(1);
    writer.contents.zeros = size - writer.contents.bytes.len() as u64;
    Ok(writer.contents)
}

/// The global that an alias is in, past any other aliases, and the offset there.
pub(super) fn aliased(
    module: &Module,
    nulls: Nulls<'_>,
    mut target: Operand,
) -> Result<(GlobalId, i64), String> {
    let (mut total, ty) = (0u64, module.types.value_type(target.ty).ok_or_else(unsupported)?);
    for _ in 0..ALIAS_LIMIT {
        let (Some(global), offset) = evaluate(module, nulls, target)? else {
            return Err("an alias must be of a global".into());
        };
        total = total.wrapping_add(offset);
        match module.global(global).kind {
            GlobalKind::Alias { target: next, .. } => target = next,
            _ => return Ok((global, ty.sign_extend(total))),
        }
    }
    Err(format!("more than {ALIAS_LIMIT} aliases lead to one another"))
}

fn unsupported() -> String {
    "no relocation can compute its initializer".into()
}

struct Writer<'a> {
    object: &'a Object,
    module: &'a Module,
    nulls: Nulls<'a>,
    contents: Contents,
}

impl Writer<'_> {
    fn room(&mut self, offset: u64, size: usize) -> Result<&mut [u8], String> {
        let end = offset.saturating_add(size as u64);
        if end > SIZE_LIMIT {
            return Err("its initializer is larger than the limit of 1 GiB".into());
        }
        let bytes = &mut self.contents.bytes;
        bytes.resize(bytes.len().max(end as usize), 0);
        Ok(&mut bytes[offset as usize..end as usize])
    }

    fn put(&mut self, offset: u64, bytes: &[u8]) -> Result<(), String> {
        if bytes.iter().any(|&byte| byte != 0) {
            self.room(offset, bytes.len())?.copy_from_slice(bytes);
        }
        Ok(())
    }

    fn write(&mut self, value: Operand, offset: u64) -> Result<(), String> {
        let (module, types) = (self.module, &self.module.types);
        let scalar = types.value_type(value.ty);
        let size = scalar.map_or(0, |ty| ty.bytes() as usize);
        match (value.source, module.constant_of(value), scalar) {
            (Source::Zero | Source::Undef | Source::Poison, ..) => Ok(()),
            (Source::Bits(bits), ..) => self.put(offset, &bits.0.to_le_bytes()[..size.min(8)]),
            (_, Some(Constant::Bytes(bytes)), _) => self.put(offset, bytes),
            (_, Some(Constant::Wide(words)), _) => self.put(
                offset,
                &words.iter().flat_map(|word| word.to_le_bytes()).take(size).collect::<Vec<_>>(),
            ),
            (_, Some(Constant::Members(members)), None) => {
                if let Some(stride) = self.stride_of_numbers(value.ty, members) {
                    return self.numbers(members, stride, offset);
                }
                (0..).zip(members).try_for_each(|(index, &member)| {
                    let start = types.member(value.ty, index).map_or(0, |it| it.1);
                    self.write(member, offset.saturating_add(start))
                })
            }
            (_, Some(Constant::Members(lanes)), Some(ty)) => {
                self.lanes(lanes.iter().copied(), ty.element_bits(), offset)
            }
            (_, Some(&Constant::Splat(lane)), Some(ty)) => self.lanes(
                std::iter::repeat_n(lane, ty.lanes() as usize),
                ty.element_bits(),
                offset,
            ),
            _ => match evaluate(module, self.nulls, value)? {
                (None, number) => self.put(offset, &number.to_le_bytes()[..size]),
                (Some(global), addend) => {
                    self.room(offset, size)?;
                    let (name, addend) = (
                        linker_name(module, global),
                        scalar.map_or(0, |ty| ty.sign_extend(addend)),
                    );
                    let relocation = self.object.address(offset, size as u32, name, addend);
                    self.contents.relocations.push(relocation.map_err(|error| error.cause)?);
                    Ok(())
                }
            },
        }
    }

    /// For an array of numbers of at most 64 bits: their distance in bytes.
    fn stride_of_numbers(&self, ty: TypeId, members: &[Operand]) -> Option<usize> {
        let &Type::Array(element, _) = self.module.types.get(ty) else { return None };
        let stride = Some(self.module.types.size(element)).filter(|it| (1..=8).contains(it))?;
        members.iter().all(|it| matches!(it.source, Source::Bits(_))).then_some(stride as usize)
    }

    /// Most of a program's data is such arrays, which get their room at once.
    fn numbers(&mut self, members: &[Operand], stride: usize, offset: u64) -> Result<(), String> {
        let Some(last) = members.iter().rposition(|it| it.bits() != Some(0)) else { return Ok(()) };
        let room = self.room(offset, (last + 1) * stride)?;
        for (bytes, member) in room.chunks_exact_mut(stride).zip(members) {
            let mut bits = member.bits().unwrap_or(0);
            for byte in bytes {
                (*byte, bits) = (bits as u8, bits >> 8);
            }
        }
        Ok(())
    }

    /// The lanes of a vector have no padding between them, even if they are not whole bytes.
    fn lanes(
        &mut self,
        lanes: impl Iterator<Item = Operand>,
        width: u32,
        offset: u64,
    ) -> Result<(), String> {
        for (start, lane) in (0u64..).step_by(width as usize).zip(lanes) {
            if width.is_multiple_of(8) {
                self.write(lane, offset.saturating_add(start / 8))?;
                continue;
            }
            let (None, bits) = evaluate(self.module, self.nulls, lane)? else {
                return Err(unsupported());
            };
            for bit in
                (0..u64::from(width)).filter(|bit| bits >> bit & 1 == 1).map(|bit| start + bit)
            {
                self.room(offset.saturating_add(bit / 8), 1)?[0] |= 1 << (bit % 8);
            }
        }
        Ok(())
    }
}

/// The value of a scalar of at most 64 bits.
fn evaluate(module: &Module, nulls: Nulls<'_>, value: Operand) -> Result<Address, String> {
    let types = &module.types;
    let ty = types
        .value_type(value.ty)
        .filter(|ty| !ty.is_vector() && ty.bits() <= 64)
        .ok_or_else(unsupported)?;
    let (op, operands) = match (value.source, module.constant_of(value)) {
        (Source::Global(global), _) => return Ok((Some(global), 0)),
        (Source::Undef | Source::Poison, _) => return Ok((None, 0)),
        (_, Some(Constant::Expression(op, _, operands))) => (*op, operands),
        _ => return value.bits().map(|bits| (None, bits)).ok_or_else(unsupported),
    };
    let (first, second) =
        (evaluate(module, nulls, operands[0])?, || evaluate(module, nulls, operands[1]));
    let keeps_width = types.value_type(operands[0].ty).is_some_and(|from| from.bits() == ty.bits());
    let (global, number) = match op {
        Op::PtrToInt | Op::IntToPtr | Op::Bitcast | Op::Trunc | Op::ZExt
            if first.0.is_none() || keeps_width =>
        {
            first
        }
        Op::AddrSpaceCast => {
            match [operands[0].ty, value.ty].map(|it| types.address_space(it).and_then(nulls)) {
                [Some(from), Some(to)] if first == (None, from) => (None, to),
                [Some(0), Some(0)] if keeps_width => first,
                _ => return Err(unsupported()),
            }
        }
        Op::Gep(element) => {
            (first.0, first.1.wrapping_add(distance(module, nulls, element, &operands[1..])?))
        }
        Op::Add | Op::Sub | Op::Mul | Op::Xor | Op::Shl => match (op, first, second()?) {
            (Op::Add, (global, a), (None, b)) | (Op::Add, (None, a), (global, b)) => {
                (global, a.wrapping_add(b))
            }
            (Op::Sub, (global, a), (None, b)) => (global, a.wrapping_sub(b)),
            (Op::Sub, (this, a), (that, b)) if this == that => (None, a.wrapping_sub(b)),
            (Op::Mul, (None, a), (None, b)) => (None, a.wrapping_mul(b)),
            (Op::Xor, (None, a), (None, b)) => (None, a ^ b),
            (Op::Shl, (None, a), (None, b)) => (None, a.wrapping_shl(b as u32)),
            _ => return Err(unsupported()),
        },
        _ => return Err(unsupported()),
    };
    Ok((global, number & ty.mask()))
}

/// The bytes that a GEP's indices add.
fn distance(
    module: &Module,
    nulls: Nulls<'_>,
    mut ty: crate::ir::TypeId,
    indices: &[Operand],
) -> Result<u64, String> {
    let (types, mut total) = (&module.types, 0u64);
    for (position, &index) in indices.iter().enumerate() {
        let ((None, bits), Some(width)) =
            (evaluate(module, nulls, index)?, types.value_type(index.ty))
        else {
            return Err(unsupported());
        };
        match *types.get(ty) {
            _ if position == 0 => {}
            Type::Array(element, _) | Type::Vector(element, _) => ty = element,
            _ => {
                let (member, start, _) = types.member(ty, bits).ok_or_else(unsupported)?;
                (ty, total) = (member, total.wrapping_add(start));
                continue;
            }
        }
        total = total.wrapping_add(types.size(ty).wrapping_mul(width.sign_extend(bits) as u64));
    }
    Ok(total)
}
