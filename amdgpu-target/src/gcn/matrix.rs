//! The operands of matrix products.

use super::matrix_product;
use super::modifiers::{ABS, NEG, OP_SEL_HIGH, source, without_bitcasts};
use isel_codegen::Build;
use isel_runtime::{Dag, Opcode, Results, Value, ValueType};
use smallvec::smallvec;

/// Turns the operands and the result of a matrix product into dwords, whatever their elements are.
pub(super) fn in_dwords(dag: &mut Dag, node: Value) -> Option<Results> {
    matrix_product(dag.opcode(node))?;
    let dwords = |ty: ValueType| ValueType::I32.with_lanes(ty.bits().div_ceil(32));
    let mut operands = dag.operands(node).to_vec();
    for operand in &mut operands {
        if dag.opcode(*operand) != Opcode::TARGET_CONSTANT {
            *operand = dag.reinterpret(*operand, dwords(dag.ty(*operand)));
        }
    }
    let ty = dag.ty(node);
    if dag.results(node).len() != 1 || ty == dwords(ty) && operands == dag.operands(node) {
        return None;
    }
    let product = dag.build(dag.spec_like(node, &[dwords(ty)], &operands));
    Some(smallvec![dag.reinterpret(product, ty)])
}

/// A matrix less the changes of sign that each of its dwords has as a `ty`, and those as modifiers.
/// The second bit of a sum's modifiers takes the absolute value.
pub(super) fn signs(dag: &mut Dag, matrix: Value, ty: ValueType) -> (Value, i64) {
    let (whole, mut common) = (without_bitcasts(dag, matrix), None);
    let mut bare = |&lane: &Value| {
        let lane = Some(without_bitcasts(dag, lane)).filter(|&lane| dag.ty(lane) == ty)?;
        let (inner, modifiers) = source(dag, lane);
        (modifiers != 0 && *common.get_or_insert(modifiers) == modifiers).then_some(inner)
    };
    let lanes = (dag.opcode(whole) == Opcode::BUILD_VECTOR)
        .then(|| dag.operands(whole).iter().map(&mut bare).collect::<Option<Vec<_>>>());
    let Some((lanes, modifiers)) = lanes.flatten().zip(common) else {
        return (matrix, OP_SEL_HIGH);
    };
    let dwords: Vec<_> = lanes.into_iter().map(|lane| dag.bitcast(lane, ValueType::I32)).collect();
    (dag.join(&dwords, dag.ty(matrix)), modifiers | OP_SEL_HIGH)
}

/// A factor of `f16`s, in which the two bits negate the low and the high halves.
pub(super) fn factor(dag: &mut Dag, matrix: Value) -> (Value, i64) {
    match signs(dag, matrix, ValueType::V2F16) {
        (bare, modifiers) if modifiers & (NEG | ABS) == NEG => (bare, modifiers | ABS),
        _ => (matrix, OP_SEL_HIGH),
    }
}

/// The constant that fills each dword of a sum, if an instruction holds it inline.
pub(super) fn constant(dag: &Dag, matrix: Value) -> Option<i64> {
    let whole = without_bitcasts(dag, matrix);
    let (&first, others) = dag.operands(whole).split_first()?;
    let is_splat = dag.opcode(whole) == Opcode::BUILD_VECTOR && others.iter().all(|&x| x == first);
    let bits = dag.as_bits(first).filter(|_| is_splat && dag.ty(first).bits() == 32)? as u32;
    let is_inline = (-16..=64).contains(&(bits as i32))
        || [0.5, 1.0, 2.0, 4.0].contains(&f32::from_bits(bits).abs());
    is_inline.then_some((bits as i32).into())
}

/// The register that holds a sparse factor's index of `width` bits, and which of its parts that is.
pub(super) fn index(dag: &Dag, index: Value, width: u64) -> (Value, i64) {
    let part = dag.as_node(index, Opcode::SRL).and_then(|[whole, amount]| {
        let amount =
            dag.as_unsigned(amount).filter(|amount| amount % width == 0 && *amount < 32)?;
        Some((whole, (amount / width) as i64))
    });
    part.unwrap_or((index, 0))
}
