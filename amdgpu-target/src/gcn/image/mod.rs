//! Turns an image intrinsic into the node of its operation, with its data and address as dwords.

mod address;
mod operation;
pub(super) mod post_select;
mod result;

use super::buffer::VOLATILE;
use super::{Family, Features, Generation, Subtarget, TABLES, node, space};
use isel_codegen::Build;
use isel_runtime::{
    Dag, MemFlags, MemOperand, NodeProperties, NodeSpec, Opcode, Refusal, Results, TypeKind, Value,
    ValueType,
};
use operation::Operation;
use smallvec::SmallVec;

const I32: ValueType = ValueType::I32;

type Values = SmallVec<[Value; 16]>;

fn mistyped() -> Refusal {
    Refusal::new("the call's types do not fit the intrinsic")
}

/// The access of a ray intersection. Lowering gives the other intrinsics theirs.
pub(super) fn memory(intrinsic: Opcode) -> Option<MemOperand> {
    let flags = MemFlags::LOAD | MemFlags::DEREFERENCEABLE;
    (intrinsic == node::int_amdgcn_image_bvh_intersect_ray)
        .then(|| MemOperand::new(ValueType::V4I32, flags, space::BUFFER, 16))
}

/// The error for an operation that no pattern takes.
pub(super) fn refusal(dag: &Dag, node: Value) -> Refusal {
    Refusal::new(format!(
        "this CPU has no such form of `{}`",
        TABLES.description.opcode_name(dag.opcode(node))
    ))
}

/// The operands of a call, by their parts.
struct Call {
    data: Values,
    dmask: u64,
    address: Values,
    /// The image's descriptor, then any sampler's.
    descriptors: Values,
    unnormalized: u64,
    tfe: bool,
    lwe: bool,
    policy: u64,
}

impl Call {
    fn new(dag: &Dag, node: Value, operation: &Operation) -> Option<Self> {
        let mut rest = dag.operands(node);
        let mut take = |count| rest.split_off(..count).map(Values::from_slice);
        let constant = |operands: Values| {
            operands.first().map_or(Some(1), |&operand| dag.as_unsigned(operand))
        };
        let data = take(operation.form.data_operands as usize)?;
        let dmask = constant(take(usize::from(operation.form.family != Family::UpdatesTexel))?)?;
        let (address, descriptors) =
            (take(operation.address_count())?, take(1 + usize::from(operation.form.samples))?);
        let unnormalized = constant(take(usize::from(operation.form.samples))?)?;
        let (failures, policy) = (constant(take(1)?)?, constant(take(1)?)?);
        let is_typed = descriptors
            .iter()
            .zip([8, 4])
            .all(|(&value, dwords)| dag.ty(value) == I32.vector(dwords));
        let (tfe, lwe) = (failures & 1 != 0, failures & 2 != 0);
        (is_typed && rest.is_empty() && failures < 4).then_some(Self {
            data,
            dmask,
            address,
            descriptors,
            unnormalized,
            tfe,
            lwe,
            policy,
        })
    }

    fn check(&self, subtarget: &Subtarget) -> Result<(), Refusal> {
        let known =
            VOLATILE | if subtarget.generation >= Generation::Gfx12 { 0b11111 } else { 0b10111 };
        Err(Refusal::new(if !subtarget.has(Features::IMAGE_INSTS) {
            "this CPU has no image instructions".to_owned()
        } else if self.tfe && subtarget.has(Features::GFX90A_INSTS) {
            "this CPU has no TFE".to_owned()
        } else if self.policy & !known != 0 {
            format!(
                "an image instruction has no cache policy bit {}",
                (self.policy & !known).trailing_zeros()
            )
        } else if self.dmask > 0xf {
            format!("the dmask {:#x} has more than four bits", self.dmask)
        } else {
            return Ok(());
        }))
    }
}

/// Whether data of this type is d16: two bytes to a lane.
fn is_d16(subtarget: &Subtarget, ty: ValueType) -> Result<bool, Refusal> {
    match ty.element_bits() {
        _ if ty.kind() == TypeKind::BFloat => {
            Err(Refusal::new("the hardware converts texels to `half`, not to `bfloat`"))
        }
        32 if ty.lanes() <= 4 => Ok(false),
        16 if ty.lanes() <= 4 && subtarget.has(Features::INSTS_16_BIT) => Ok(true),
        _ => Err(Refusal::new(format!("no image instruction moves {ty}"))),
    }
}

/// What the node has besides the call's own operands.
struct Data {
    operand: Option<Value>,
    result: Option<ValueType>,
    in_memory: ValueType,
    d16: bool,
}

fn stored_data(subtarget: &Subtarget, dag: &mut Dag, call: &Call) -> Result<Data, Refusal> {
    let (value, ty) = (call.data[0], dag.ty(call.data[0]));
    if call.dmask.count_ones() > ty.lanes() {
        return Err(Refusal::new(format!(
            "the dmask {:#x} stores more lanes than `{ty}` has",
            call.dmask
        )));
    }
    let d16 = is_d16(subtarget, ty)?;
    let operand = if d16 && subtarget.has(Features::UNPACKED_D16) {
        let halves = dag.bitcast(value, ty.to_int().with_lanes(ty.lanes()));
        dag.resize(Opcode::ANY_EXTEND, halves, I32.with_lanes(ty.lanes()))
    } else {
        // With this bug the hardware reserves a register for each lane, though it reads packed ones.
        let padded = subtarget.has(Features::IMAGE_STORE_D16_BUG);
        dag.reinterpret(
            value,
            I32.with_lanes(if padded { ty.lanes() } else { ty.bits().div_ceil(32) }),
        )
    };
    Ok(Data { operand: Some(operand), result: None, in_memory: ty, d16 })
}

fn atomic_data(dag: &mut Dag, node: Value, call: &mut Call) -> Result<Data, Refusal> {
    let ty = dag.ty(node);
    if call.tfe || call.lwe {
        return Err(Refusal::new(
            "an image atomic has no result for the status that TFE and LWE write",
        ));
    }
    if !matches!(ty.bits(), 32 | 64)
        || dag.data_result_count(node) != 1
        || call.data.iter().any(|&value| dag.ty(value) != ty)
    {
        return Err(mistyped());
    }
    let dwords: Vec<_> =
        call.data.iter().flat_map(|&value| dag.split(value, I32, ty.bits() / 32)).collect();
    let held = I32.with_lanes(dwords.len() as u32);
    call.dmask = (1 << dwords.len()) - 1;
    Ok(Data {
        operand: Some(dag.join(&dwords, held)),
        result: Some(held),
        in_memory: ty,
        d16: false,
    })
}

/// Replaces the node of a call, of whose result only `used_lanes` are read.
pub(super) fn lower(
    subtarget: &Subtarget,
    dag: &mut Dag,
    node: Value,
    used_lanes: u32,
) -> Result<Option<Results>, Refusal> {
    let Some(mut operation) = Operation::of(dag.opcode(node)) else {
        return Ok(None);
    };
    let mut call = Call::new(dag, node, &operation).ok_or_else(mistyped)?;
    call.check(subtarget)?;
    if call.tfe && matches!(operation.form.family, Family::WritesTexel | Family::OnlyPrefetches) {
        return Err(Refusal::new("TFE writes a status, so it needs an operation with a result"));
    }
    if call.lwe && !operation.has_lwe(subtarget) {
        return Err(Refusal::new("on this CPU only samples, gathers and `msaa.load` have LWE"));
    }
    if call.address.iter().any(|&part| dag.ty(part).kind() == TypeKind::BFloat) {
        return Err(Refusal::new(
            "the hardware reads a 16-bit coordinate as `half`, not as `bfloat`",
        ));
    }
    let reads_nothing = call.dmask == 0 && !call.tfe && !call.lwe && call.policy & VOLATILE == 0;
    let mut texel = None;
    let data = match operation.form.family {
        Family::WritesTexel => stored_data(subtarget, dag, &call)?,
        Family::UpdatesTexel => atomic_data(dag, node, &mut call)?,
        Family::OnlyPrefetches => Data { operand: None, result: None, in_memory: I32, d16: false },
        _ => texel
            .insert(result::Texel::new(subtarget, dag, node, &operation, &mut call, used_lanes)?)
            .data(),
    };
    let (address, a16) = address::pack(subtarget, dag, &mut operation, &mut call.address)?;

    if reads_nothing && texel.is_some() && operation.form.family != Family::ReadsChannel {
        let mut results: Results = dag.data_types(node).iter().map(|&ty| dag.undef(ty)).collect();
        results.extend(dag.chain(node));
        return Ok(Some(results));
    }

    let mut operands: Values =
        data.operand.into_iter().chain([address]).chain(call.descriptors).collect();
    let flags = [a16, call.tfe, call.lwe, data.d16].map(u64::from);
    let controls = [call.dmask, operation.dimension.number.into(), call.unnormalized, call.policy]
        .into_iter()
        .chain(flags);
    operands.extend(controls.map(|bits| dag.target_constant(I32, bits)));
    let opcode = operation.form.node;
    let properties = dag.properties(opcode);
    let mut access = MemFlags::DEREFERENCEABLE;
    access.set(MemFlags::LOAD, properties.contains(NodeProperties::MAY_LOAD));
    access.set(MemFlags::STORE, properties.contains(NodeProperties::MAY_STORE));
    access.set(
        MemFlags::VOLATILE,
        operation.form.family == Family::UpdatesTexel || call.policy & VOLATILE != 0,
    );
    let memory = dag.chain(node).map(|_| MemOperand::new(data.in_memory, access, space::BUFFER, 1));
    let lowered = dag.build(
        NodeSpec::new(opcode, data.result.as_slice(), &operands)
            .chain(dag.chain(node))
            .memory(memory),
    );

    let mut results = match (&texel, data.result) {
        (Some(texel), _) => texel.results(dag, node, lowered),
        (None, Some(_)) => Results::from_slice(&[dag.reinterpret(lowered, dag.ty(node))]),
        (None, None) => Results::new(),
    };
    results.extend(dag.chain_result(lowered));
    Ok(Some(results))
}
