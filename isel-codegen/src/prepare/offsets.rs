//! Makes each address of an access a base and a constant, so that accesses can share the base and hold the
//! constant themselves. Every block must be reachable.

use crate::analysis::{Flow, gep_offset, pointer_position, scalar_space};
use crate::ir::{Body, Builder, Flags, Instruction, Module, Op, Operand, Type, TypeId, ValueId};
use index_vec::{IndexVec, index_vec};
use smallvec::SmallVec;

/// How many instructions of an index are searched for constants.
const DEPTH: usize = 8;

/// A GEP that adds a constant.
#[derive(Clone, Copy)]
struct Sum {
    base: Operand,
    offset: i64,
    flags: Flags,
}

/// A number of bytes that is no constant.
#[derive(Clone, Copy)]
struct Term {
    index: Operand,
    /// What is added to the index first, with the flags of that sum.
    addend: Option<(Operand, Flags)>,
    /// How it gets the pointer's width, if it is narrower.
    extension: Option<Op>,
    factor: u64,
}

/// Where `may_reorder` accepts an address space, constants also come out of indices and move past them. The
/// base may then lie outside the object.
pub fn split_offsets(module: &mut Module, body: &mut Body, may_reorder: impl Fn(u32) -> bool) {
    let pointer_of = |body: &Body, access: &Instruction| {
        pointer_position(access.op).map(|at| body.operands(access)[at])
    };
    let pointers = body.all_instructions().filter_map(|it| pointer_of(body, it));
    if !pointers.filter_map(|it| body.definition(it)).any(|it| matches!(it.op, Op::Gep(_))) {
        return;
    }
    let flow = Flow::new(body);
    super::neighbours::relate_addresses(module, body, &flow, &may_reorder);
    let mut is_address = index_vec![false; body.value_count()];
    for access in body.all_instructions() {
        let mut pointer = pointer_of(body, access);
        while let Some(gep) = pointer.and_then(|it| body.definition(it))
            && matches!(gep.op, Op::Gep(_))
            && !std::mem::replace(&mut is_address[gep.id], true)
        {
            pointer = Some(body.operands(gep)[0]);
        }
    }
    let geps = flow.order.iter().flat_map(|&it| body.instructions(it)).map(|it| it.id);
    let mut sums: IndexVec<ValueId, Option<Sum>> = index_vec![None; body.value_count()];
    for gep in geps.filter(|&it| is_address[it]).collect::<Vec<_>>() {
        let space = scalar_space(module, body[gep].ty);
        let Some(space) = space.filter(|&it| module.types.layout().pointer_bits(it) <= 64) else {
            continue;
        };
        let before = body.operands(&body[gep])[0].value().and_then(|it| sums[it]);
        sums[gep] = split(module, body, gep, before, may_reorder(space));
    }
}

/// `before` is what the GEP's pointer has come to.
fn split(
    module: &mut Module,
    body: &mut Body,
    gep: ValueId,
    before: Option<Sum>,
    may_reorder: bool,
) -> Option<Sum> {
    let &Instruction { op: Op::Gep(element), ty, mut flags, .. } = &body[gep] else { return None };
    let (pointer, indices) = body.operands(&body[gep]).split_first()?;
    let bits = module.types.value_type(ty)?.bits();
    let (mut terms, mut inner, mut is_reordered) = (SmallVec::<[Term; 4]>::new(), 0i64, false);
    let own = gep_offset(module, element, indices, |index, factor, passed| {
        let mut term =
            Term { index, addend: None, extension: Some(Op::SExt), factor }.within(module, bits);
        let constant = if may_reorder { term.take_constant(module, body, bits) } else { 0 };
        is_reordered |= constant != 0 || passed != 0;
        inner = inner.wrapping_add(constant);
        terms.push(term);
    });
    let (mut base, mut offset) = (*pointer, own.wrapping_add(inner));
    match before.filter(|_| terms.is_empty() || may_reorder) {
        Some(before) => {
            is_reordered |= !terms.is_empty() && before.offset != 0;
            // Only two steps within one object are known not to wrap as one.
            flags &= before.flags;
            flags = if flags.contains(Flags::IN_BOUNDS) { flags } else { Flags::empty() };
            (base, offset) = (before.base, offset.wrapping_add(before.offset));
        }
        None if terms.is_empty() => return Some(Sum { base, offset, flags }),
        None if offset == 0 && !is_reordered || is_reordered && !may_reorder => return None,
        None => {}
    }
    let flags = if is_reordered { Flags::empty() } else { flags };
    let builder = &mut Builder::before(module, body, gep);
    let integer = builder.module.types.int(bits);
    for Term { index, addend, extension, factor } in terms {
        let index = addend
            .map_or(index, |(it, flags)| builder.with_flags(flags).binary(Op::Add, index, it));
        let index = extension.map_or(index, |op| builder.cast(op, index, integer));
        let step = builder.module.types.intern(Type::Array(TypeId::I8, factor));
        base = builder.with_flags(flags).gep(step, base, &[index]);
    }
    let constant = builder.int(integer, offset);
    (body[gep].op, body[gep].flags) = (Op::Gep(TypeId::I8), flags);
    body.set_operands(gep, &[base, constant]);
    Some(Sum { base, offset, flags })
}

impl Term {
    /// The bits above a pointer's do not matter, and so neither does an extension that only makes those.
    fn within(self, module: &Module, bits: u32) -> Self {
        let is_narrow = module.types.value_type(self.index.ty).is_some_and(|it| it.bits() < bits);
        Self { extension: self.extension.filter(|_| is_narrow), ..self }
    }

    /// Takes out the constants that the index adds last, and gives their bytes.
    fn take_constant(&mut self, module: &Module, body: &Body, bits: u32) -> i64 {
        let (mut term, mut total) = (*self, 0i64);
        for _ in 0..DEPTH {
            let Some(source) = body.definition(term.index) else { break };
            let (operands, ty) = (body.operands(source), module.types.value_type(source.ty));
            let Some(ty) = ty.filter(|it| it.bits() <= 64) else { break };
            let does_not_wrap = source.flags.contains(match term.extension {
                None => Flags::empty(),
                Some(Op::SExt) => Flags::NO_SIGNED_WRAP,
                Some(_) => Flags::NO_UNSIGNED_WRAP,
            });
            let extended = |it: u64| match term.extension {
                Some(Op::ZExt) => it as i64,
                _ => ty.sign_extend(it),
            };
            let added = match (source.op, operands.get(1).and_then(|it| it.bits())) {
                (Op::Add, Some(it)) if does_not_wrap => extended(it),
                (Op::Sub, Some(it)) if does_not_wrap => extended(it).wrapping_neg(),
                (Op::Or, Some(it)) if is_disjoint(body, source, it) => extended(it),
                // An unrolled loop has `a + (i | 1)`. With no carry out, the smaller sum wraps in no new way.
                (Op::Add, None)
                    if does_not_wrap
                        && (term.extension.is_none()
                            || source.flags.contains(Flags::NO_UNSIGNED_WRAP)) =>
                {
                    for position in [1, 0] {
                        let mut parts = [operands[0], operands[1]];
                        let Some((rest, constant)) =
                            low_constant(body, parts[position], ty.mask() >> 1)
                        else {
                            continue;
                        };
                        parts[position] = rest;
                        // Without its constant, a sum of two negative numbers may wrap.
                        let keeps_flags = source.flags.contains(Flags::NO_UNSIGNED_WRAP);
                        *self = Self {
                            index: parts[0],
                            addend: Some((
                                parts[1],
                                if keeps_flags { source.flags } else { Flags::empty() },
                            )),
                            ..term
                        };
                        return total.wrapping_add(constant.wrapping_mul(term.factor) as i64);
                    }
                    break;
                }
                (Op::ZExt, _) | (Op::SExt, _)
                    if source.op == Op::ZExt || term.extension != Some(Op::ZExt) =>
                {
                    let extension = Some(source.op);
                    term = Self { index: operands[0], extension, ..term }.within(module, bits);
                    continue;
                }
                (Op::Shl | Op::Mul, Some(it @ ..64))
                    if term.extension.is_none() && term.factor < 1 << 24 =>
                {
                    let factor = if source.op == Op::Shl { 1 << it.min(24) } else { it };
                    if source.op == Op::Shl && it > 24 {
                        break;
                    }
                    (term.index, term.factor) = (operands[0], term.factor * factor);
                    continue;
                }
                _ => break,
            };
            total = total.wrapping_add(added.wrapping_mul(term.factor as i64));
            term.index = operands[0];
            *self = term;
        }
        total
    }
}

/// The operands of a sum with a constant of at most `most`, if no bit is carried into the sign.
fn low_constant(body: &Body, sum: Operand, most: u64) -> Option<(Operand, u64)> {
    let sum = body.definition(sum).filter(|it| matches!(it.op, Op::Add | Op::Or))?;
    let (rest, constant) = (body.operands(sum)[0], body.operands(sum)[1].bits()?);
    let keeps_sign = match sum.op {
        Op::Or => is_disjoint(body, sum, constant),
        _ => sum.flags.contains(Flags::NO_SIGNED_WRAP | Flags::NO_UNSIGNED_WRAP),
    };
    (keeps_sign && constant <= most).then_some((rest, constant))
}

/// Whether an `or` with a constant is a sum. IR before LLVM 18 has no flag for that.
fn is_disjoint(body: &Body, or: &Instruction, constant: u64) -> bool {
    let shift = body.definition(body.operands(or)[0]).filter(|it| it.op == Op::Shl);
    let amount = shift.and_then(|it| body.operands(it)[1].bits());
    or.flags.contains(Flags::DISJOINT) || amount.is_some_and(|it| it < 64 && constant >> it == 0)
}
