//! Passes a fat pointer to and from a function as llc does: as a struct of its descriptor and its offset.

use super::{Parts, is_fat, put_together, take_apart, types_of};
use crate::gcn::prepare::stack::calls_function;
use isel_codegen::ir::{
    Attributes, Body, Builder, Module, Op, Operand, Signature, Type, TypeId, ValueId,
};
use isel_codegen::prepare::Replacements;
use rustc_hash::FxHashMap;

/// The type in which a value is passed.
fn passed_type(module: &mut Module, ty: TypeId) -> TypeId {
    match module.types.get(ty).clone() {
        _ if is_fat(module, ty) => {
            let (parts, _) = types_of(module, ty);
            module.types.tuple(&parts)
        }
        // Selection refuses a larger aggregate.
        _ if module.types.leaf_count(ty) > 1 << 12 => ty,
        Type::Array(element, count) => {
            let element = passed_type(module, element);
            module.types.intern(Type::Array(element, count))
        }
        Type::Struct { fields, packed, .. } => {
            let passed: Box<[_]> = fields.iter().map(|&it| passed_type(module, it)).collect();
            if passed == fields {
                ty
            } else {
                module.types.intern(Type::Struct { fields: passed, packed, name: None })
            }
        }
        _ => ty,
    }
}

/// A value in the type in which it is passed, or back in its own.
fn convert(builder: &mut Builder<'_>, value: Operand, ty: TypeId) -> Operand {
    if value.ty == ty {
        return value;
    }
    if is_fat(builder.module, ty) {
        let parts = [0, 1].map(|at| builder.extract_value(value, at));
        return put_together(builder, parts, ty);
    }
    let parts = is_fat(builder.module, value.ty).then(|| take_apart(builder, value));
    let mut whole = Operand::poison(ty);
    for index in 0.. {
        let Some((member, ..)) = builder.module.types.member(ty, index) else { break };
        let own =
            parts.map_or_else(|| builder.extract_value(value, index), |it| it[index as usize]);
        let own = convert(builder, own, member);
        whole = builder.insert_value(whole, own, index);
    }
    whole
}

/// Gives the parameters their new types, and gives the parts of those that are one pointer.
pub(super) fn receive(module: &mut Module, body: &mut Body) -> FxHashMap<ValueId, Parts> {
    let mut known = FxHashMap::default();
    for id in body.parameters().map(|it| it.id).collect::<Vec<_>>() {
        let (own, passed) = (body[id].ty, passed_type(module, body[id].ty));
        if own != passed {
            // The users first read a stand-in, which the conversion then feeds.
            let first = body.instructions(body.entry()).next().expect("a block has an end").id;
            let stand_in = Builder::before(module, body, first).insert(
                Op::Freeze,
                own,
                &[Operand::poison(own)],
            );
            body.replace_uses(id, stand_in);
            body[id].ty = passed;
            let (stand_in, argument) = (stand_in.value().expect("it is new"), body[id].result());
            let builder = &mut Builder::before(module, body, stand_in);
            if is_fat(builder.module, own) {
                known.insert(stand_in, [0, 1].map(|at| builder.extract_value(argument, at)));
            }
            let value = convert(builder, argument, own);
            body.set_operands(stand_in, &[value]);
        }
    }
    known
}

/// Converts what a function returns, and the arguments and the results of its calls.
pub(super) fn send(module: &mut Module, body: &mut Body) {
    let passes = body.all_instructions().filter(|it| match it.op {
        Op::Call(_) => calls_function(module, body, it),
        op => op == Op::Return,
    });
    let mut results = Replacements::default();
    for id in passes.map(|it| it.id).collect::<Vec<_>>() {
        let (builder, mut changed) = (&mut Builder::before(module, body, id), Vec::new());
        for position in 0..builder.body.operands(&builder.body[id]).len() {
            let value = builder.body.operands(&builder.body[id])[position];
            let ty = passed_type(builder.module, value.ty);
            changed.extend((ty != value.ty).then_some(position.wrapping_sub(1)));
            builder.body.operands_mut(id)[position] = convert(builder, value, ty);
        }
        let (own, passed) = (builder.body[id].ty, passed_type(builder.module, builder.body[id].ty));
        let Op::Call(site) = builder.body[id].op else { continue };
        if own != passed || !changed.is_empty() {
            let mut site = builder.body.call_site(site).clone();
            keep_passing(&mut site.signature, &changed, own != passed);
            let operands = builder.body.operands(&builder.body[id]).to_vec();
            let result = builder.call_indirect(site, passed, operands[0], &operands[1..]);
            let result = convert(builder, result, own);
            results.replace(body, id, result);
        }
    }
    results.apply(body);
}

/// Takes off the attributes that only a pointer can have.
fn keep_passing(signature: &mut Signature, parameters: &[usize], has_new_result: bool) {
    let keep = |all: &mut Attributes| {
        *all = all.as_slice().iter().filter(|it| &*it.name == "inreg").cloned().collect()
    };
    parameters.iter().for_each(|&it| keep(signature.parameter_mut(it)));
    if has_new_result {
        keep(&mut signature.result);
    }
}

/// Gives each function the new types of its parameters and its result.
pub(super) fn retype(module: &mut Module) {
    let functions = module.globals().filter(|it| it.1.as_intrinsic().is_none());
    let functions = functions.filter_map(|(id, it)| {
        Some((id, it.as_function()?.result, it.as_function()?.parameters.clone()))
    });
    for (id, result, parameters) in functions.collect::<Vec<_>>() {
        let passed: Vec<_> = parameters.iter().map(|&it| passed_type(module, it)).collect();
        let changed: Vec<_> =
            (0..passed.len()).filter(|&at| passed[at] != parameters[at]).collect();
        let new_result = passed_type(module, result);
        let function = module.global_mut(id).as_function_mut().expect("it is a function");
        keep_passing(&mut function.signature, &changed, new_result != result);
        (function.result, function.parameters) = (new_result, passed);
    }
}
