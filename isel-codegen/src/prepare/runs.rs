//! Treats a value as a run of lanes of one type, so that parts of other types can be read and written.

use crate::ir::{Builder, Module, Op, Operand, Type, TypeId};

/// The bytes of a scalar or a vector whose lanes fill theirs, and have at most 64 bits.
pub(super) fn packed_size(module: &Module, ty: TypeId) -> Option<u64> {
    let ty = module.types.value_type(ty)?;
    matches!(ty.element_bits(), 8 | 16 | 32 | 64).then(|| ty.bytes().into())
}

pub(super) fn greatest_divisor(first: u64, second: u64) -> u64 {
    if second == 0 { first } else { greatest_divisor(second, first % second) }
}

/// The lanes of a run that has parts of these packed types. `grain` divides the offset of each.
#[derive(Clone, Copy)]
pub(super) struct Lane {
    pub ty: TypeId,
    pub bytes: u64,
}

impl Lane {
    pub fn common(module: &mut Module, parts: impl Iterator<Item = TypeId>, grain: u64) -> Self {
        let (mut element, mut agree, mut bytes) = (None, true, grain);
        for part in parts {
            let own = module.types.element(part);
            agree &= *element.get_or_insert(own) == own;
            bytes = greatest_divisor(bytes, packed_size(module, part).unwrap_or(1));
        }
        let own = element.filter(|_| agree).and_then(|it| Some((it, packed_size(module, it)?)));
        match own.filter(|&(_, size)| bytes % size == 0) {
            Some((ty, bytes)) => Self { ty, bytes },
            None => {
                let bytes = greatest_divisor(bytes, 4);
                Self { ty: module.types.int(8 * bytes as u32), bytes }
            }
        }
    }

    /// The type of a run of so many bytes.
    pub fn run(self, module: &mut Module, bytes: u64) -> TypeId {
        match bytes / self.bytes {
            1 => self.ty,
            count => module.types.intern(Type::Vector(self.ty, count as u32)),
        }
    }

    /// The number of the lane that is `distance` after `first`.
    fn index(builder: &mut Builder<'_>, first: Operand, distance: u64) -> Operand {
        match first.bits() {
            Some(bits) => Operand::from_bits(first.ty, bits + distance),
            None if distance == 0 => first,
            None => builder.binary(Op::Add, first, Operand::from_bits(first.ty, distance)),
        }
    }

    /// Reads the part of a run that starts at the lane `first`.
    pub fn read(
        self,
        builder: &mut Builder<'_>,
        whole: Operand,
        first: Operand,
        ty: TypeId,
    ) -> Operand {
        let size = packed_size(builder.module, ty).unwrap_or(0);
        let (lanes, run) = (size / self.bytes, self.run(builder.module, size));
        let part = match first.bits() {
            _ if run == whole.ty => whole,
            _ if lanes == 1 => builder.extract_element(whole, first),
            Some(first) => {
                let mask: Vec<_> = (first..first + lanes).map(|it| it as u32).collect();
                builder.shuffle(whole, Operand::poison(whole.ty), &mask)
            }
            None => (0..lanes).fold(Operand::poison(run), |part, at| {
                let index = Self::index(builder, first, at);
                let lane = builder.extract_element(whole, index);
                builder.insert_element(part, lane, Operand::from_bits(TypeId::I32, at))
            }),
        };
        reinterpret(builder, part, ty)
    }

    /// A run with another part from the lane `first` on.
    pub fn write(
        self,
        builder: &mut Builder<'_>,
        whole: Operand,
        first: Operand,
        part: Operand,
    ) -> Operand {
        let size = packed_size(builder.module, part.ty).unwrap_or(0);
        let (lanes, run) = (size / self.bytes, self.run(builder.module, size));
        let part = reinterpret(builder, part, run);
        if run == whole.ty {
            return part;
        }
        (0..lanes).fold(whole, |whole, at| {
            let lane = match lanes {
                1 => part,
                _ => builder.extract_element(part, Operand::from_bits(TypeId::I32, at)),
            };
            let index = Self::index(builder, first, at);
            builder.insert_element(whole, lane, index)
        })
    }
}

/// The same bytes as a value of another packed type.
fn reinterpret(builder: &mut Builder<'_>, value: Operand, ty: TypeId) -> Operand {
    if value.ty == ty {
        return value;
    }
    let [from, to] = [value.ty, ty].map(|ty| {
        let types = &mut builder.module.types;
        let Some(space) = types.address_space(ty) else { return ty };
        let integer = types.int(types.layout().pointer_bits(space));
        types.shaped_like(ty, integer)
    });
    let bits = builder.cast(Op::PtrToInt, value, from);
    let bits = builder.cast(Op::Bitcast, bits, to);
    builder.cast(Op::IntToPtr, bits, ty)
}
