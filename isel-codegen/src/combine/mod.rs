//! The simplifications that compute with constants, lanes or known bits, which a `Rewrite` cannot
//! say. The others are in `patterns/combine.td`.
//!
//! No rule makes a value of a type that its node and operands do not have, so they are safe to
//! run after legalization.

mod demanded;
pub(crate) mod early;
mod fold;
mod known_bits;

pub use known_bits::{KnownBits, known_bits, sign_bits};

use crate::Build;
use crate::legalize::bits::{constant_bits, extraction, locate};

use isel_runtime::{Dag, Extension, MemFlags, NodeFlags, NodeProperties, Opcode, Results, Value};
use smallvec::smallvec;

/// The simpler values that can stand for a node's results.
#[inline(always)]
pub(crate) fn combine(dag: &mut Dag, node: Value) -> Option<Results> {
    use Opcode as O;
    // Of these, only the order of the operands and their value as constants are looked at here.
    let is_plain = matches!(dag.opcode(node), O::ADD | O::SUB | O::MUL | O::MULHU | O::OR | O::XOR);
    let &first = dag.operands(node).first()?;
    if is_plain && !matches!(dag.opcode(first), O::CONSTANT | O::TARGET_CONSTANT | O::BUILD_VECTOR)
    {
        return None;
    }
    combine_operation(dag, node)
}

fn combine_operation(dag: &mut Dag, node: Value) -> Option<Results> {
    if let Some(chain) = dag.chain(node) {
        return drop_unused_load(dag, node, chain)
            .or_else(|| stores_nothing(dag, node).then(|| smallvec![chain]))
            .or_else(|| demanded::simplify_operand(dag, node));
    }
    if !dag.opcode(node).is_generic() {
        return None;
    }
    if let Some(constant) = fold_constants(dag, node) {
        return Some(constant);
    }
    if let Some(swapped) = constant_to_the_right(dag, node) {
        return Some(dag.results(swapped).collect());
    }
    let simpler = simplify(dag, node).map(|value| smallvec![value]);
    simpler.or_else(|| demanded::simplify_operand(dag, node))
}

/// The constant that a node comes to, if its operands are constants.
#[inline(always)]
pub(crate) fn fold_constants(dag: &mut Dag, node: Value) -> Option<Results> {
    let bits = fold::fold(dag, node)?;
    Some(smallvec![dag.constant(dag.ty(node), bits)])
}

/// A half of an integer, if the node that makes the whole has it at hand.
pub(crate) fn find_half(dag: &mut Dag, node: Value) -> Option<Results> {
    let offset = extraction(dag, node).filter(|_| dag.opcode(node) == Opcode::EXTRACT_ELEMENT)?;
    Some(smallvec![simplify_extraction(dag, node, offset)?])
}

fn stores_nothing(dag: &Dag, node: Value) -> bool {
    dag.opcode(node) == Opcode::STORE
        && dag.opcode(dag.operand(node, 0)) == Opcode::UNDEF
        && dag.memory(node).is_some_and(|memory| memory.is_simple())
}

fn drop_unused_load(dag: &mut Dag, node: Value, chain: Value) -> Option<Results> {
    let memory = dag.memory(node)?;
    let effects = NodeProperties::MAY_STORE | NodeProperties::SIDE_EFFECT;
    let is_plain_read = memory.is_simple()
        && !memory.flags.contains(MemFlags::STORE)
        && !dag.properties(dag.opcode(node)).intersects(effects);
    (is_plain_read && dag.results(node).len() == 2 && dag.use_count(node) == 0)
        .then(|| smallvec![dag.undef(dag.ty(node)), chain])
}

/// Whether a value is a constant, or a vector of them.
pub fn is_constant(dag: &Dag, value: Value) -> bool {
    dag.as_bits(value).is_some()
        || dag.opcode(value) == Opcode::BUILD_VECTOR
            && dag.operands(value).iter().all(|&lane| dag.as_bits(lane).is_some())
}

fn constant_to_the_right(dag: &mut Dag, node: Value) -> Option<Value> {
    let opcode = dag.opcode(node);

    let commutes =
        opcode == Opcode::SETCC || dag.properties(opcode).contains(NodeProperties::COMMUTATIVE);
    let &[left, right, ..] = dag.operands(commutes.then_some(node)?) else { return None };
    if !is_constant(dag, left) || is_constant(dag, right) {
        return None;
    }
    let mut operands: Results = smallvec![right, left];
    if opcode == Opcode::SETCC {
        operands.push(dag.cond_code(dag.as_cond_code(dag.operand(node, 2))?.swapped()));
    }
    let types = dag.data_types(node);
    Some(dag.build(dag.spec_like(node, &types, &operands)))
}

fn simplify(dag: &mut Dag, node: Value) -> Option<Value> {
    let (opcode, ty, first) = (dag.opcode(node), dag.ty(node), dag.operand(node, 0));
    if let Some(offset) = extraction(dag, node) {
        return simplify_extraction(dag, node, offset);
    }
    match opcode {
        Opcode::BUILD_VECTOR | Opcode::BUILD_PAIR => reassembled(dag, node),
        Opcode::ANY_EXTEND | Opcode::ZERO_EXTEND | Opcode::SIGN_EXTEND => {
            simplify_extension(dag, node)
        }
        Opcode::TRUNCATE => narrow_choice(dag, node),
        Opcode::FNEG if dag.opcode(first) == Opcode::UNDEF => Some(first),
        Opcode::ASSERT_ZEXT | Opcode::ASSERT_SEXT if dag.as_bits(first).is_some() => Some(first),
        Opcode::FDIV => product_with_inverse(dag, node),
        Opcode::SETCC => decided_comparison(dag, node),
        Opcode::FREEZE if dag.opcode(first) == Opcode::UNDEF => Some(dag.constant(ty, 0)),
        Opcode::FREEZE if dag.opcode(first) == Opcode::BUILD_VECTOR => {
            let defined = with_zeros_for_undefined(dag, first)?;
            Some(dag.build(dag.spec_like(node, &[ty], &[defined])))
        }
        Opcode::FREEZE => is_settled(dag, first).then_some(first),
        Opcode::SELECT => {
            match (dag.as_unsigned(first), dag.operand(node, 1), dag.operand(node, 2)) {
                (Some(condition), then, otherwise) => {
                    Some(if condition == 0 { otherwise } else { then })
                }
                (_, then, otherwise) if dag.opcode(then) == Opcode::UNDEF => {
                    Some(dag.node(Opcode::FREEZE, ty, &[otherwise]))
                }
                (_, then, otherwise) if dag.opcode(otherwise) == Opcode::UNDEF => {
                    Some(dag.node(Opcode::FREEZE, ty, &[then]))
                }
                (_, then, otherwise) => (then == otherwise).then_some(then),
            }
        }
        Opcode::TOKEN_FACTOR => {
            dag.operands(node).iter().all(|&chain| chain == first).then_some(first)
        }
        Opcode::SIGN_EXTEND_INREG => simplify_sign_extension(dag, node),
        Opcode::AND if ty.bits() <= 64 => {
            let (mask, known) = (dag.as_unsigned(dag.operand(node, 1))?, known_bits(dag, first));
            if known.max_unsigned(ty) & !mask == 0 {
                Some(first)
            } else {
                (mask & !(known.zeros | known.ones) == 0)
                    .then(|| dag.constant(ty, known.ones & mask))
            }
        }
        Opcode::SHL | Opcode::SRL | Opcode::SRA => match dag.as_unsigned(dag.operand(node, 1))? {
            0 => Some(first),
            // The result is poison. A later `freeze` could not fix an `undef`, which has no register.
            amount if amount >= ty.bits().into() => Some(dag.constant(ty, 0)),
            _ if dag.opcode(first) == Opcode::UNDEF && ty.bits() <= 64 => Some(dag.constant(ty, 0)),
            _ if opcode == Opcode::SHL || ty.bits() > 64 => None,
            amount
                if opcode == Opcode::SRA
                    && amount + 1 == ty.bits().into()
                    && sign_bits(dag, first) == ty.bits() =>
            {
                Some(first)
            }
            amount => (known_bits(dag, first).max_unsigned(ty) >> amount == 0)
                .then(|| dag.constant(ty, 0)),
        },
        _ => None,
    }
}

/// A choice between two vectors whose lanes are extended only to be cut again.
fn narrow_choice(dag: &mut Dag, node: Value) -> Option<Value> {
    let [condition, then, otherwise] = dag.as_node(dag.operand(node, 0), Opcode::SELECT)?;
    let narrow = |wide| {
        dag.as_node(wide, Opcode::ZERO_EXTEND)
            .map(|[it]| it)
            .filter(|&it| dag.ty(it) == dag.ty(node))
    };
    let (then, otherwise) = (narrow(then)?, narrow(otherwise)?);
    Some(dag.select(condition, then, otherwise))
}

/// Whether a value has the same bits wherever it is read, even if the IR calls it poison.
fn is_settled(dag: &Dag, value: Value) -> bool {
    match dag.opcode(value) {
        Opcode::BITCAST => is_settled(dag, dag.operand(value, 0)),
        Opcode::LOAD => dag.memory(value).is_some_and(|it| it.extension != Extension::Any),
        opcode => opcode == Opcode::FREEZE || is_constant(dag, value),
    }
}

/// A `build_vector` with zeros in its undefined lanes, if it has any.
fn with_zeros_for_undefined(dag: &mut Dag, vector: Value) -> Option<Value> {
    let undefined = *dag.operands(vector).iter().find(|&&it| dag.opcode(it) == Opcode::UNDEF)?;
    let zero = dag.constant(dag.ty(undefined), 0);
    Some(dag.gather(dag.ty(vector), |dag, at| {
        let lane = dag.operand(vector, at as usize);
        if dag.opcode(lane) == Opcode::UNDEF { zero } else { lane }
    }))
}

/// A quotient by a constant as a product, where that is exact or the IR allows it.
fn product_with_inverse(dag: &mut Dag, node: Value) -> Option<Value> {
    let [dividend, divisor] = dag.as_node(node, Opcode::FDIV)?;
    let (ty, flags) = (dag.ty(node), dag.flags(node));
    let inverse = fold::inverse(
        dag.as_bits(divisor)?,
        ty,
        flags.intersects(NodeFlags::RECIPROCAL | NodeFlags::LOW_PRECISION),
    )?;
    let (types, operands) = ([ty], [dividend, dag.constant(ty, inverse)]);
    let mut product = dag.spec_like(node, &types, &operands);
    product.opcode = Opcode::FMUL;
    Some(dag.build(product))
}

/// The answer of an unsigned comparison with a constant, if the known bits settle it.
fn decided_comparison(dag: &mut Dag, node: Value) -> Option<Value> {
    let [left, right, code] = dag.as_node(node, Opcode::SETCC)?;
    let (ty, code, bound) = (dag.ty(left), dag.as_cond_code(code)?, dag.as_unsigned(right)?);
    if code.is_signed() || ty.bits() > 64 {
        return None;
    }
    let known = known_bits(dag, left);
    let order = known.ones.cmp(&bound);
    (order == known.max_unsigned(ty).cmp(&bound))
        .then(|| dag.constant(dag.ty(node), code.holds(Some(order)).into()))
}

/// Finds a node's bits where they were put together.
fn simplify_extraction(dag: &mut Dag, node: Value, offset: u32) -> Option<Value> {
    let (ty, whole) = (dag.ty(node), dag.operand(node, 0));
    if offset + ty.bits() > dag.ty(whole).bits() {
        return Some(dag.undef(ty));
    }
    let (source, offset) = locate(dag, whole, offset, ty.bits());
    let from = dag.ty(source);
    if dag.opcode(source) == Opcode::UNDEF {
        return Some(dag.undef(ty));
    }
    if let Some(bits) = constant_bits(dag, source, offset).filter(|_| !ty.is_vector()) {
        return Some(dag.constant(ty, bits));
    }
    let is_new = source != whole || dag.opcode(node) != Opcode::BITCAST || from == ty;
    if offset == 0 && from.bits() == ty.bits() && is_new {
        return Some(dag.bitcast(source, ty));
    }
    let narrows = offset == 0
        && source != whole
        && [from, ty].iter().all(|ty| ty.is_int() && !ty.is_vector());
    narrows.then(|| dag.node(Opcode::TRUNCATE, ty, &[source]))
}

/// The value whose parts a node puts together again, in their old order.
fn reassembled(dag: &mut Dag, node: Value) -> Option<Value> {
    let (ty, mut whole) = (dag.ty(node), None);
    for (index, &part) in dag.operands(node).iter().enumerate() {
        let [part] = dag.as_node(part, Opcode::BITCAST).unwrap_or([part]);
        if dag.opcode(part) == Opcode::UNDEF {
            continue;
        }
        let (mut offset, mut source) = (extraction(dag, part)?, dag.operand(part, 0));
        if let Some([unshifted, amount]) = dag.as_node(source, Opcode::SRL)
            && let Some(amount) = dag.as_unsigned(amount).filter(|&it| it < 64)
        {
            (offset, source) = (offset + amount as u32, unshifted);
        }
        if offset + dag.ty(part).bits() > dag.ty(source).bits() {
            return None;
        }
        let (source, offset) = locate(dag, source, offset, dag.ty(part).bits());
        let fits =
            offset == index as u32 * dag.ty(part).bits() && dag.ty(source).bits() == ty.bits();
        if !fits || whole.replace(source).is_some_and(|other| other != source) {
            return None;
        }
    }
    Some(match whole {
        Some(whole) => dag.bitcast(whole, ty),
        None => dag.undef(ty),
    })
}

fn simplify_extension(dag: &mut Dag, node: Value) -> Option<Value> {
    let (opcode, ty, narrow) = (dag.opcode(node), dag.ty(node), dag.operand(node, 0));
    let inner = dag.opcode(narrow);
    if inner == Opcode::UNDEF {
        return Some(if opcode == Opcode::ANY_EXTEND {
            dag.undef(ty)
        } else {
            dag.constant(ty, 0)
        });
    }
    let &[source] = dag.operands(narrow) else { return None };
    match (opcode, inner) {
        (_, Opcode::ZERO_EXTEND)
        | (Opcode::ANY_EXTEND, Opcode::ANY_EXTEND)
        | (Opcode::ANY_EXTEND | Opcode::SIGN_EXTEND, Opcode::SIGN_EXTEND) => {
            Some(dag.node(inner, ty, &[source]))
        }
        (_, Opcode::TRUNCATE) if dag.ty(source) == ty => {
            let dropped = ty.element_bits() - dag.ty(narrow).element_bits();
            let restores = match opcode {
                Opcode::ZERO_EXTEND => {
                    ty.bits() <= 64
                        && known_bits(dag, source).max_unsigned(ty) <= dag.ty(narrow).mask()
                }
                Opcode::SIGN_EXTEND => sign_bits(dag, source) > dropped,
                _ => true,
            };
            restores.then_some(source)
        }
        _ => None,
    }
}

fn simplify_sign_extension(dag: &mut Dag, node: Value) -> Option<Value> {
    let (ty, source, from) =
        (dag.ty(node), dag.operand(node, 0), dag.as_value_type(dag.operand(node, 1))?);
    if sign_bits(dag, source) + from.bits() > ty.bits() {
        return Some(source);
    }
    // A load that nothing else reads can extend the sign itself.
    let memory = *dag
        .memory(source)
        .filter(|memory| memory.extension == Extension::Zero && memory.ty == from)?;
    if !dag.has_one_use(source)
        || dag.opcode(source) == Opcode::ATOMIC_LOAD
        || dag.is_replaced(source)
    {
        return None;
    }
    let (types, operands) = (dag.data_types(source), Results::from_slice(dag.operands(source)));
    let signed = dag
        .build(dag.spec_like(source, &types, &operands).memory(memory.extended(Extension::Sign)));
    dag.replace(source, &dag.results(signed).collect::<Results>());
    Some(signed)
}
