//! Takes pointers apart, and tells whether two can reach the same bytes.

use crate::ir::{
    Body, Constant, GlobalId, GlobalKind, Instruction, Module, Op, Operand, Signature, Source,
    Type, TypeId, ValueId,
};

/// How many GEPs and casts are followed to find a pointer's origin.
const DEPTH: usize = 16;

/// How the address spaces of a target relate. The defaults suit one flat memory.
pub trait AddressSpaces {
    /// Whether pointers of two spaces can reach the same bytes.
    fn may_overlap(&self, _first: u32, _second: u32) -> bool {
        true
    }

    /// Whether the target has instructions that access a space.
    fn is_accessible(&self, _space: u32) -> bool {
        true
    }

    /// Whether nothing writes what pointers of a space reach.
    fn is_constant(&self, _space: u32) -> bool {
        false
    }
}

/// One memory, which every pointer reaches.
pub struct OneMemory;

impl AddressSpaces for OneMemory {}

/// The position of the pointer among the operands of a load, a store or an atomic update.
#[inline]
pub fn pointer_position(op: Op) -> Option<usize> {
    match op {
        Op::Load(_) | Op::ReadModifyWrite(..) | Op::CompareExchange(_) => Some(0),
        Op::Store(_) => Some(1),
        _ => None,
    }
}

/// The address space of a type that is one pointer.
#[inline]
pub fn scalar_space(module: &Module, ty: TypeId) -> Option<u32> {
    if let Type::Pointer(space) = module.types.get(ty) { Some(*space) } else { None }
}

/// The constant part of a GEP's offset in bytes. `term` gets each other index, its factor, and the
/// constant part before it.
pub fn gep_offset(
    module: &Module,
    mut ty: TypeId,
    indices: &[Operand],
    mut term: impl FnMut(Operand, u64, i64),
) -> i64 {
    let (types, mut offset) = (&module.types, 0i64);
    for (position, &index) in indices.iter().enumerate() {
        let constant = module.splat_bits(index);
        match *types.get(ty) {
            _ if position == 0 => {}
            Type::Array(element, _) | Type::Vector(element, _) => ty = element,
            _ => {
                let member = constant.and_then(|field| types.member(ty, field));
                let (member, distance, _) = member.unwrap_or((ty, 0, 0));
                (ty, offset) = (member, offset.wrapping_add(distance as i64));
                continue;
            }
        }
        match constant.zip(types.value_type(index.ty)) {
            Some((bits, of_index)) => {
                let distance = of_index.sign_extend(bits).wrapping_mul(types.size(ty) as i64);
                offset = offset.wrapping_add(distance);
            }
            None => term(index, types.size(ty), offset),
        }
    }
    offset
}

/// The operation and the operands of the instruction or the constant expression that gives a value.
pub fn expression<'a>(
    module: &'a Module,
    body: &'a Body,
    value: Operand,
) -> Option<(Op, &'a [Operand])> {
    match module.constant_of(value) {
        Some(Constant::Expression(op, _, operands)) => Some((*op, operands)),
        _ => body.definition(value).map(|it| (it.op, body.operands(it))),
    }
}

/// A pointer as another one and a constant number of bytes.
pub fn base_and_offset(module: &Module, body: &Body, mut pointer: Operand) -> (Operand, i64) {
    let mut total = 0i64;
    for _ in 0..DEPTH {
        let Some((Op::Gep(ty), [base, indices @ ..])) = expression(module, body, pointer) else {
            break;
        };
        let mut is_constant = true;
        let offset = gep_offset(module, ty, indices, |_, _, _| is_constant = false);
        if !is_constant {
            break;
        }
        (pointer, total) = (*base, total.wrapping_add(offset));
    }
    (pointer, total)
}

/// A power of two that an address is known to be a multiple of, by what defines it.
pub fn known_alignment(module: &Module, signature: &Signature, body: &Body, base: Operand) -> u32 {
    let stated = match base.source {
        Source::Global(id) => module.global(id).align,
        Source::Value(id) => match body[id].op {
            Op::Alloca(_, align) => align,
            Op::Argument(index) => signature.parameter(index as usize).align(),
            Op::Call(site) => body.call_site(site).signature.result.align(),
            _ => None,
        },
        _ => None,
    };
    stated.unwrap_or(1)
}

/// What a pointer is computed from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// An `alloca`, or a `noalias` argument. Only pointers that come from it reach its bytes.
    Own(ValueId),
    /// A variable that the module defines.
    Variable(GlobalId),
    /// Any other argument or variable.
    Outside,
    /// Any of those.
    Unknown,
}

impl Origin {
    /// The origin of a pointer in a function.
    pub fn of(module: &Module, signature: &Signature, body: &Body, mut pointer: Operand) -> Self {
        for _ in 0..DEPTH {
            match expression(module, body, pointer) {
                Some((Op::Gep(_) | Op::AddrSpaceCast, operands)) => pointer = operands[0],
                _ => break,
            }
        }
        match (pointer.source, pointer.value().map(|id| &body[id])) {
            (Source::Global(id), _) => match module.global(id).kind {
                GlobalKind::Variable { initializer: Some(_), .. } => Self::Variable(id),
                _ => Self::Outside,
            },
            (_, Some(&Instruction { id, op: Op::Alloca(..), .. })) => Self::Own(id),
            (_, Some(&Instruction { id, op: Op::Argument(index), .. })) => {
                let is_own = signature.parameter(index as usize).has("noalias");
                if is_own { Self::Own(id) } else { Self::Outside }
            }
            _ => Self::Unknown,
        }
    }

    /// Whether a write through a pointer of one origin can change what one of the other reaches.
    pub fn may_alias(self, other: Self) -> bool {
        match (self, other) {
            (Self::Unknown, _) | (_, Self::Unknown) => true,
            (Self::Own(_), _) | (_, Self::Own(_)) | (Self::Variable(_), Self::Variable(_)) => {
                self == other
            }
            _ => true,
        }
    }
}
