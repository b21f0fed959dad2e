//! Makes instructions of the constant expressions that LLVM has dropped between 15 and 19.

use crate::ir::{Builder, Constant, GlobalKind, Module, Op, Operand, Type, TypeId};
use crate::{Error, ErrorKind};
use rustc_hash::FxHashMap;

/// Whether LLVM 19 has a constant expression of this operation.
pub(in crate::llvm) fn is_constant_expression(op: Op) -> bool {
    use Op::*;
    matches!(op, Add | Sub | Mul | Xor | Trunc | PtrToInt | IntToPtr | Bitcast | AddrSpaceCast)
        || matches!(op, Gep(_) | ExtractElement | InsertElement | Shuffle)
}

/// The operation of a dropped expression within a constant.
fn dropped_in(module: &Module, operand: Operand) -> Option<Op> {
    let parts = match module.constant_of(operand)? {
        &Constant::Expression(op, ..) if !is_constant_expression(op) => return Some(op),
        Constant::Expression(_, _, parts) | Constant::Members(parts) => parts,
        Constant::Splat(lane) => std::slice::from_ref(lane),
        _ => return None,
    };
    parts.iter().find_map(|&part| dropped_in(module, part))
}

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    for (_, global) in module.globals() {
        if let GlobalKind::Variable { initializer: Some(value), .. }
        | GlobalKind::Alias { target: value, .. } = global.kind
            && let Some(op) = dropped_in(module, value)
        {
            let message = format!("`{}` in the value of a global is not supported", op.keyword());
            return Err(Error::of(ErrorKind::Unsupported, message).at(module, global.location));
        }
    }
    for id in module.definitions() {
        module.edit_body(id, |module, body| {
            let users: Vec<_> = body.all_instructions().map(|it| it.id).collect();
            // Two edges from one block must bring a `phi` the same value.
            let mut on_edges = FxHashMap::default();
            for user in users {
                for position in 0..body.operands(&body[user]).len() {
                    let operands = body.operands(&body[user]);
                    let operand = operands[position];
                    if dropped_in(module, operand).is_none() {
                        continue;
                    }
                    let from = operands
                        .get(position + 1)
                        .and_then(|it| it.block())
                        .filter(|_| body[user].op == Op::Phi);
                    let anchor = from.map_or(user, |from| body.terminator(from).id);
                    let mut computed =
                        || compute(&mut Builder::before(module, body, anchor), operand);
                    let value = match from {
                        Some(from) => *on_edges.entry((user, from)).or_insert_with(computed),
                        None => computed(),
                    };
                    body.operands_mut(user)[position] = value;
                }
            }
        });
    }
    Ok(())
}

fn compute(builder: &mut Builder<'_>, operand: Operand) -> Operand {
    let (ty, module) = (operand.ty, &*builder.module);
    let is_vector = module.types.element(ty) != ty;
    let constant = dropped_in(module, operand).and_then(|_| module.constant_of(operand).cloned());
    let members = match (constant, module.types.get(ty)) {
        (Some(Constant::Expression(op, flags, parts)), _) => {
            let parts: Vec<_> = parts.iter().map(|&part| compute(builder, part)).collect();
            return builder.with_flags(flags).insert(op, ty, &parts);
        }
        (Some(Constant::Members(members)), _) => members.into_vec(),
        (Some(Constant::Splat(lane)), &Type::Vector(_, lanes)) => {
            let lane = compute(builder, lane);
            let first =
                builder.insert_element(Operand::poison(ty), lane, Operand::zero(TypeId::I32));
            return builder.shuffle(first, first, &vec![0; lanes as usize]);
        }
        _ => return operand,
    };
    (0..).zip(members).fold(Operand::poison(ty), |whole, (index, member)| {
        let member = compute(builder, member);
        if is_vector {
            builder.insert_element(whole, member, Operand::from_bits(TypeId::I32, index))
        } else {
            builder.insert_value(whole, member, index)
        }
    })
}
