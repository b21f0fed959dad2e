//! Makes loops of each `memcpy`, `memmove` and `memset` whose size is large or no constant.
//!
//! One loop takes whole chunks, and a second the bytes that remain. A `memmove` to a higher address does
//! the same from the other end.

use super::CountedLoop;
use crate::analysis::AddressSpaces;
use crate::ir::{Access, Builder, IntrinsicCall, Module, Op, Operand, Type, TypeId};
use isel_runtime::CondCode;

/// The bytes of a chunk, as a power of two. Selection cuts an access further where it must.
const CHUNK_LOG: u64 = 4;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Copy,
    Move,
    Fill,
}

/// Expands the calls of more than `most_inline` bytes, and those through a pointer of more than 64 bits. A
/// `memmove` between two spaces that overlap finds its direction in `generic_space`.
pub fn expand_bulk_memory(
    module: &mut Module,
    most_inline: u64,
    generic_space: u32,
    spaces: &dyn AddressSpaces,
) {
    let choose = |name: &str, _: Option<&_>| match name {
        "memcpy" | "memcpy.inline" => Some(Kind::Copy),
        "memmove" => Some(Kind::Move),
        "memset" | "memset.inline" => Some(Kind::Fill),
        _ => None,
    };
    module.replace_calls(choose, |kind, builder, call| {
        let &[to, source, size, volatile] = &call.arguments[..] else { return None };
        let types = &builder.module.types;
        let is_pointer = |it: Operand| matches!(types.get(it.ty), Type::Pointer(_));
        let size_bits =
            types.value_type(size.ty).filter(|it| it.is_int() && !it.is_vector())?.bits();
        // Selection reports a call whose types are wrong.
        let fits = is_pointer(to)
            && if kind == Kind::Fill { source.ty == TypeId::I8 } else { is_pointer(source) };
        let is_wide = |it: Operand| types.value_type(it.ty).is_some_and(|it| it.bits() > 64);
        let is_short = size.bits().is_some_and(|it| it <= most_inline);
        if !fits || size_bits > 64 || is_short && !is_wide(to) && !is_wide(source) {
            return None;
        }
        let both = types.address_space(to.ty).zip(types.address_space(source.ty));
        let is_apart = both.is_some_and(|(first, second)| !spaces.may_overlap(first, second));
        let (kind, volatile) =
            (if is_apart { Kind::Copy } else { kind }, volatile.bits() != Some(0));
        Bulk { kind, call, to, source, volatile }.expand(builder, size, size_bits, generic_space);
        Some(Operand::poison(TypeId::VOID))
    });
}

struct Bulk<'a> {
    kind: Kind,
    call: &'a IntrinsicCall,
    to: Operand,
    /// An address, or the byte to fill with.
    source: Operand,
    volatile: bool,
}

impl Bulk<'_> {
    fn expand(&self, builder: &mut Builder<'_>, size: Operand, size_bits: u32, generic_space: u32) {
        let types = &mut builder.module.types;
        let bits_of =
            |it: Operand| types.address_space(it.ty).map(|it| types.layout().pointer_bits(it));
        // No object is larger than the smaller of the two address spaces.
        let bits = [self.to, self.source].into_iter().filter_map(bits_of).fold(64, u32::min);
        let ty = types.int(bits);
        let number = |bits: u64| Operand::from_bits(ty, bits);
        let (chunks, rest, rest_start) = match size.bits() {
            Some(size) => {
                let size = size & u64::MAX >> (64 - bits);
                let rest = size % (1 << CHUNK_LOG);
                (number(size >> CHUNK_LOG), number(rest), number(size - rest))
            }
            None => {
                let size =
                    builder.cast(if size_bits < bits { Op::ZExt } else { Op::Trunc }, size, ty);
                let rest = builder.binary(Op::And, size, number((1 << CHUNK_LOG) - 1));
                let chunks = builder.binary(Op::LShr, size, number(CHUNK_LOG));
                (chunks, rest, builder.binary(Op::Sub, size, rest))
            }
        };
        let backward =
            (self.kind == Kind::Move).then(|| self.goes_backward(builder, generic_space));
        let Some(backward) = backward else {
            self.repeat(builder, number(0), chunks, CHUNK_LOG, None);
            return self.repeat(builder, rest_start, rest, 0, None);
        };
        let last_first = builder.select(backward, rest, number(0));
        self.repeat(builder, rest_start, last_first, 0, Some(Operand::from_bits(TypeId::I1, 1)));
        self.repeat(builder, number(0), chunks, CHUNK_LOG, Some(backward));
        let last_last = builder.select(backward, number(0), rest);
        self.repeat(builder, rest_start, last_last, 0, None);
    }

    fn goes_backward(&self, builder: &mut Builder<'_>, generic_space: u32) -> Operand {
        let generic = builder.module.types.intern(Type::Pointer(generic_space));
        let ty = if self.to.ty == self.source.ty { self.to.ty } else { generic };
        let [to, from] = [self.to, self.source].map(|it| builder.cast(Op::AddrSpaceCast, it, ty));
        builder.compare(CondCode::UGT, to, from)
    }

    /// A loop over `count` pieces of `1 << log` bytes, which lie from the offset `start` on.
    fn repeat(
        &self,
        builder: &mut Builder<'_>,
        start: Operand,
        count: Operand,
        log: u64,
        backward: Option<Operand>,
    ) {
        if count.bits() == Some(0) {
            return;
        }
        let words = Type::Vector(TypeId::I32, (1 << CHUNK_LOG) / 4);
        let ty = if log == 0 { TypeId::I8 } else { builder.module.types.intern(words) };
        let filler = (self.kind == Kind::Fill).then(|| self.filler(builder, ty));
        let turns = CountedLoop::open(builder, self.call.id, count);
        let mut index = turns.index;
        if let Some(backward) = backward {
            let last = builder.binary(Op::Sub, count, Operand::from_bits(count.ty, 1));
            let mirrored = builder.binary(Op::Sub, last, index);
            index = builder.select(backward, mirrored, index);
        }
        let offset = match log {
            0 => builder.binary(Op::Add, index, start),
            _ => builder.binary(Op::Shl, index, Operand::from_bits(index.ty, log)),
        };
        // A GEP would extend the offset's sign.
        let offset = builder.cast(Op::ZExt, offset, TypeId::I64);
        let access = |position| {
            let align = self.call.site.signature.parameter(position).align().unwrap_or(1);
            Access { volatile: self.volatile, ..Access::aligned(align.min(1 << log)) }
        };
        let value = filler.unwrap_or_else(|| {
            let from = builder.gep(TypeId::I8, self.source, &[offset]);
            builder.load(ty, from, access(1))
        });
        let to = builder.gep(TypeId::I8, self.to, &[offset]);
        builder.store(value, to, access(0));
        turns.close(builder);
    }

    fn filler(&self, builder: &mut Builder<'_>, ty: TypeId) -> Operand {
        if ty == TypeId::I8 {
            return self.source;
        }
        let byte = builder.cast(Op::ZExt, self.source, TypeId::I32);
        // A product might be a call, which an `inline` fill may not make.
        let word = [8, 16].into_iter().fold(byte, |low, width| {
            let high = builder.binary(Op::Shl, low, Operand::from_bits(TypeId::I32, width));
            builder.binary(Op::Or, low, high)
        });
        let first = builder.insert_element(Operand::poison(ty), word, Operand::zero(TypeId::I32));
        builder.shuffle(first, Operand::poison(ty), &[0; (1 << CHUNK_LOG) / 4])
    }
}
