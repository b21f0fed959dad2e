//! Buffer intrinsics: their memory operands, their data as dwords, and their offsets.

use super::{
    BufferCall, BufferData as Data, Features, Generation, Subtarget, TABLES, buffer_call, node,
    reg, space,
};
use isel_codegen::ir::Instruction;
use isel_codegen::{Build, Context, Pointer, base_and_offset, known_bits};
use isel_runtime::{
    Dag, Extension, MemFlags, MemOperand, NodeFlags, Opcode, Refusal, Results, TypeKind, Value,
    ValueType,
};
use smallvec::SmallVec;

const I32: ValueType = ValueType::I32;

/// The policy bit that makes an access volatile. No instruction holds it.
pub(super) const VOLATILE: u64 = 1 << 31;

/// Which argument of a vector buffer intrinsic is the scalar offset: the last that is no immediate.
fn scalar_offset_position(intrinsic: Opcode) -> Option<usize> {
    let is_vector_access =
        intrinsic != node::int_amdgcn_s_buffer_load && buffer_call(intrinsic).is_some();
    let node = TABLES.description.node(intrinsic).filter(|_| is_vector_access)?;
    (0..usize::from(node.operands?)).rfind(|position| node.immediate_operands >> position & 1 == 0)
}

/// The access of a call. Lowering gives it its type.
pub(super) fn memory(
    context: &Context<'_>,
    intrinsic: Opcode,
    call: &Instruction,
) -> Option<MemOperand> {
    let &BufferCall { data, inputs, is_atomic_load, .. } = buffer_call(intrinsic)?;
    let known = MemFlags::DEREFERENCEABLE;
    if intrinsic == node::int_amdgcn_s_buffer_load {
        return Some(MemOperand::new(
            ValueType::UNTYPED,
            known | MemFlags::LOAD | MemFlags::INVARIANT,
            space::FLAT,
            4,
        ));
    }
    let mut flags = known
        | match (data, inputs) {
            (Data::UpdatesBits | Data::UpdatesFloats, _) => {
                MemFlags::LOAD | MemFlags::STORE | MemFlags::VOLATILE
            }
            (_, 0) => MemFlags::LOAD,
            _ => MemFlags::STORE,
        };
    let arguments = context.function.body.arguments(call);
    // No other kind of access to a buffer keeps llc from moving an atomic load out of a loop.
    if arguments.last()?.bits()? & VOLATILE != 0 || is_atomic_load {
        flags |= MemFlags::VOLATILE;
    }
    flags.set(
        MemFlags::INVARIANT,
        inputs == 0 && context.module.attached(call.attachments, "invariant.load").is_some(),
    );
    let mut memory = MemOperand::new(ValueType::UNTYPED, flags, space::BUFFER, 1);
    let descriptor = *arguments.get(usize::from(inputs))?;
    if context.module.types.address_space(descriptor.ty).is_some() {
        memory.pointer = Pointer::of(descriptor).map(Pointer::number);
    }
    Some(memory)
}

/// The type in memory of data of type `ty`, as the patterns name it.
fn memory_type(data: Data, ty: ValueType) -> Option<ValueType> {
    match (data, ty.bits()) {
        (Data::MovesBytes, 8 | 16) | (Data::UpdatesBits, 32 | 64) => {
            Some(ValueType::int(ty.bits()))
        }
        (Data::MovesBytes, bits) if bits % 32 == 0 => Some(I32.with_lanes(bits / 32)),
        // The hardware converts to and from `half`.
        (Data::ConvertsLanes, _) if ty.kind() == TypeKind::BFloat => None,
        (Data::ConvertsLanes, _) if matches!(ty.element_bits(), 16 | 32) && ty.lanes() <= 4 => {
            Some(ty.to_int().with_lanes(ty.lanes()))
        }
        (Data::UpdatesFloats, 32 | 64) => Some(ty),
        _ => None,
    }
}

/// Checks a load that also returns a status, which is how IR asks for TFE.
fn check_status(
    subtarget: &Subtarget,
    dag: &Dag,
    node: Value,
    call: &BufferCall,
) -> Result<(), Refusal> {
    let data = call.data;
    Err(Refusal::new(match dag.data_types(node)[..] {
        [_, I32] if subtarget.has(Features::GFX90A_INSTS) => "this CPU has no TFE",
        [_, I32] if call.is_typed => "a typed buffer load cannot have TFE",
        [_, I32] if data == Data::ConvertsLanes && call.is_raw => {
            "a raw format load cannot have TFE"
        }
        [ty, I32] if data == Data::ConvertsLanes && ty.element_bits() == 16 => {
            "a d16 format load cannot have TFE"
        }
        [_, I32]
            if matches!(data, Data::MovesBytes | Data::ConvertsLanes)
                && dag.chain(node).is_some() =>
        {
            return Ok(());
        }
        _ => "the call's types do not fit the intrinsic",
    }))
}

/// The first access of one that has `size` bytes left.
fn piece_type(subtarget: &Subtarget, is_scalar: bool, stores: bool, size: u32) -> ValueType {
    let exists = |&bytes: &u32| match bytes {
        32.. => is_scalar,
        12 => !stores || subtarget.has(Features::CI_INSTS),
        _ => true,
    };
    match [64, 32, 16, 12, 8, 4, 2].into_iter().filter(exists).find(|&bytes| bytes <= size) {
        Some(bytes @ 4..) => I32.with_lanes(bytes / 4),
        bytes => ValueType::int(8 * bytes.unwrap_or(1)),
    }
}

/// Cuts a plain load or store into accesses that instructions have, if it is not one of them.
fn in_pieces(subtarget: &Subtarget, dag: &mut Dag, node: Value, stores: bool) -> Option<Results> {
    let (memory, mut chain) = (*dag.memory(node)?, dag.chain(node));
    let operands = SmallVec::<[Value; 8]>::from_slice(dag.operands(node));
    let ty = dag.ty(if stores { operands[0] } else { node });
    let is_scalar = chain.is_none();
    if piece_type(subtarget, is_scalar, stores, ty.bytes()).bits() == ty.bits() {
        return None;
    }
    let offset_position = scalar_offset_position(dag.opcode(node)).map_or(1, |scalar| scalar - 1);
    let mut words = Vec::new();
    if stores {
        words = dag.split(operands[0], I32, ty.bits().div_ceil(32));
        // The spare bits of the last byte are stored as zeros.
        if let Some(last) = words.last_mut().filter(|_| !ty.bits().is_multiple_of(8)) {
            *last = dag.binary_with(Opcode::AND, *last, (1 << (ty.bits() % 32)) - 1);
        }
    }
    let mut done = 0;
    while done < ty.bytes() {
        let (piece, mut operands) =
            (piece_type(subtarget, is_scalar, stores, ty.bytes() - done), operands.clone());
        let (first, shift, count) = (done as usize / 4, done % 4 * 8, piece.bits().div_ceil(32));
        operands[offset_position] =
            dag.binary_with(Opcode::ADD, operands[offset_position], done.into());
        if stores {
            words[first] = dag.shift(Opcode::SRL, words[first], shift);
            operands[0] = dag.join(&words[first..][..count as usize], piece);
        }
        let types = &[piece][usize::from(stores)..];
        let spec = dag.spec_like(node, types, &operands).memory(memory.part(memory.ty, done));
        let access = dag.build(spec.chain(chain));
        chain = dag.chain_result(access);
        if !stores && piece.bits() >= 32 {
            words.extend(dag.split(access, I32, count));
        } else if !stores {
            let word = dag.resize(Opcode::ZERO_EXTEND, access, I32);
            let (word, low) = (dag.shift(Opcode::SHL, word, shift), words.drain(first..).next());
            words.push(low.map_or(word, |low| dag.binary(Opcode::OR, low, word)));
        }
        done += piece.bytes();
    }
    Some((!stores).then(|| dag.join(&words, ty)).into_iter().chain(chain).collect())
}

/// Gives a buffer intrinsic the types that the patterns expect.
pub(super) fn lower(
    subtarget: &Subtarget,
    dag: &mut Dag,
    node: Value,
) -> Result<Option<Results>, Refusal> {
    let Some(&(mut memory)) = dag.memory(node).filter(|memory| memory.ty == ValueType::UNTYPED)
    else {
        return Ok(None);
    };
    let Some(call) = buffer_call(dag.opcode(node)) else { return Ok(None) };
    let (data, inputs) = (call.data, usize::from(call.inputs));
    let returns = dag.data_result_count(node);
    let has_status = returns > 1;
    if has_status {
        check_status(subtarget, dag, node, call)?;
    }
    if data == Data::MovesBytes
        && !has_status
        && !call.is_atomic_load
        && let Some(results) = in_pieces(subtarget, dag, node, inputs == 1)
    {
        return Ok(Some(results));
    }
    let returns = returns.min(1);
    let mut operands = SmallVec::<[Value; 8]>::from_slice(dag.operands(node));
    let ty = dag.ty(if returns == 0 { operands[0] } else { node });
    if operands[..inputs].iter().any(|&input| dag.ty(input) != ty) {
        return Err(Refusal::new("the call's types do not fit the intrinsic"));
    }
    memory.ty = memory_type(data, ty)
        .ok_or_else(|| Refusal::new(format!("no buffer instruction accesses {ty}")))?;
    if data == Data::MovesBytes && returns == 1 && ty.bits() < 32 {
        memory.extension = Extension::Zero;
    }
    // Some CPUs keep each 16-bit lane in a dword of its own.
    let spread = data == Data::ConvertsLanes
        && ty.element_bits() == 16
        && subtarget.has(Features::UNPACKED_D16);
    let mut held = I32.with_lanes(if spread { ty.lanes() } else { ty.bits().div_ceil(32) });
    // Each dword is checked against the bounds on its own, so a fourth does no harm.
    let is_vector_load = data == Data::MovesBytes && returns == 1 && dag.chain(node).is_some();
    if is_vector_load && held.lanes() == 3 && !subtarget.has(Features::CI_INSTS) {
        (held, memory.ty) = (ValueType::V4I32, ValueType::V4I32);
    }
    let whole = I32.with_lanes(held.lanes() + u32::from(has_status));
    for operand in &mut operands[..inputs] {
        if spread {
            let halves = dag.bitcast(*operand, memory.ty);
            *operand = dag.resize(Opcode::ANY_EXTEND, halves, held);
        }
        *operand = dag.reinterpret(*operand, held);
    }
    operands[inputs] = dag.bitcast(operands[inputs], ValueType::V4I32);
    let access = dag.build(
        dag.spec_like(node, &[whole][..returns], &operands)
            .flags(NodeFlags::empty())
            .memory(memory),
    );
    let mut results: Results = dag.results(access).collect();
    if returns == 1 {
        let bits = if spread { dag.resize(Opcode::ANY_EXTEND, access, memory.ty) } else { access };
        results[0] = dag.reinterpret(bits, ty);
    }
    if has_status {
        results.insert(1, dag.lane(access, held.lanes()));
    }
    Ok(Some(results))
}

/// The largest offset that a vector buffer instruction holds. Its bits are all set.
pub(super) fn max_immediate(subtarget: &Subtarget) -> u64 {
    (1 << if subtarget.generation >= Generation::Gfx12 { 23 } else { 12 }) - 1
}

/// Splits an offset into a register and an immediate.
pub(super) fn split_offset(subtarget: &Subtarget, dag: &mut Dag, offset: Value) -> (Value, i64) {
    let (base, constant) = match (dag.as_signed(offset), base_and_offset(dag, offset)) {
        (Some(constant), _) => (None, constant),
        (_, Some((base, constant))) => (Some(base), constant),
        _ => return (offset, 0),
    };
    // The hardware's sum does not wrap, so a negative constant stays in the register.
    if constant < 0 {
        return (offset, 0);
    }
    // What is left is a round number, which neighbouring accesses share.
    let immediate = constant & max_immediate(subtarget) as i64;
    let rest = (constant - immediate) as u64;
    let register = match base {
        Some(base) if rest == 0 => base,
        Some(base) => dag.binary_with(Opcode::ADD, base, rest),
        None => dag.constant(I32, rest),
    };
    (register, immediate)
}

/// The operand for a vector buffer instruction's scalar offset.
pub(super) fn scalar_offset(subtarget: &Subtarget, dag: &mut Dag, offset: Value) -> Value {
    match (dag.as_unsigned(offset), subtarget.has(Features::RESTRICTED_SOFFSET)) {
        (Some(0), true) => dag.register(I32, reg::SGPR_NULL),
        (Some(inline @ 0..=64), false) => dag.target_constant(I32, inline),
        _ => offset,
    }
}

/// Whether a scalar buffer load holds this offset in bytes.
pub(super) fn is_scalar_immediate(subtarget: &Subtarget, offset: u64) -> bool {
    match subtarget.generation {
        Generation::Gfx6 | Generation::Gfx7 => offset.is_multiple_of(4) && offset / 4 < 1 << 8,
        Generation::Gfx12 => offset < 1 << 23,
        _ => offset < 1 << 20,
    }
}

/// Splits a scalar buffer load's offset into a register and an immediate, if their sum cannot wrap.
pub(super) fn split_scalar_offset(
    subtarget: &Subtarget,
    dag: &Dag,
    offset: Value,
) -> Option<(Value, i64)> {
    let (base, constant) = base_and_offset(dag, offset)?;
    let fits = is_scalar_immediate(subtarget, u64::try_from(constant).ok()?);
    let stays_below = dag.opcode(offset) == Opcode::OR
        || dag.flags(offset).contains(NodeFlags::NO_UNSIGNED_WRAP)
        || known_bits(dag, base).is_non_negative(I32);
    // The hardware drops the low two bits of each part, and not of their sum.
    (fits && stays_below && constant % 4 == 0).then_some((base, constant))
}
