//! Packs an image address into dwords.

use super::operation::Operation;
use super::{I32, Values, mistyped};
use crate::gcn::{Features, Subtarget, node};
use isel_codegen::Build;
use isel_runtime::{Dag, Refusal, Value};

/// Leaves out a level or a bias of zero, for which there are shorter operations.
fn shorten(dag: &Dag, operation: &mut Operation, parts: &mut Values) {
    let is_zero = |value: Value| {
        let magnitude = dag.ty(value).mask() >> u32::from(dag.ty(value).is_float());
        dag.as_bits(value).is_some_and(|bits| bits & magnitude == 0)
    };
    let form = &mut operation.form;
    let position = if form.has_bias { usize::from(form.has_offset) } else { parts.len() - 1 };
    if form.at_zero != form.node && is_zero(parts[position]) {
        parts.remove(position);
        (form.node, form.has_bias) = (form.at_zero, false);
    }
}

/// Whether a group of parts, which must all be alike, has 16 bits each.
fn are_halves(dag: &Dag, group: &[Value]) -> Result<bool, Refusal> {
    let all_of =
        |bits| group.iter().all(|&part| dag.ty(part).bits() == bits && !dag.ty(part).is_vector());
    if all_of(32) { Ok(false) } else { all_of(16).then_some(true).ok_or_else(mistyped) }
}

/// Gives the address and whether its coordinates have 16 bits. Changes the operation to suit it.
pub(super) fn pack(
    subtarget: &Subtarget,
    dag: &mut Dag,
    operation: &mut Operation,
    parts: &mut Values,
) -> Result<(Value, bool), Refusal> {
    shorten(dag, operation, parts);
    let (extras, rest) = parts.split_at(operation.extra_count());
    let (gradients, coordinates) = rest.split_at(operation.gradient_count());
    let (a16, g16) = (are_halves(dag, coordinates)?, are_halves(dag, gradients)?);
    for (index, extra) in extras.chunks(1).enumerate() {
        let is_bias = operation.form.has_bias && index == usize::from(operation.form.has_offset);
        if are_halves(dag, extra)? != (is_bias && a16) {
            return Err(Refusal::new(
                "a bias is as wide as the coordinates, and an offset or a depth has 32 bits",
            ));
        }
    }
    if a16 && !subtarget.has(Features::A16) {
        return Err(Refusal::new("this CPU has no 16-bit image coordinates"));
    }
    if subtarget.has(Features::G16) && g16 {
        operation.form.node = operation.form.of_half_gradients;
    } else if !subtarget.has(Features::G16) && !gradients.is_empty() && g16 != a16 {
        return Err(Refusal::new("this CPU needs gradients as wide as the coordinates"));
    }

    // Halves pack in pairs, but each extra and each direction's gradient starts a dword.
    let groups = extras
        .chunks(1)
        .chain(gradients.chunks(operation.dimension.axes as usize))
        .chain([coordinates]);
    let mut dwords = Values::new();
    for group in groups {
        let per_dword = 32 / dag.ty(group[0]).bits() as usize;
        for halves in group.chunks(per_dword) {
            let bits: Values =
                halves.iter().map(|&half| dag.bitcast(half, dag.ty(half).to_int())).collect();
            dwords.push(dag.join(&bits, I32));
        }
    }
    Ok((dag.node(node::image_address, I32.with_lanes(dwords.len() as u32), &dwords), a16))
}
