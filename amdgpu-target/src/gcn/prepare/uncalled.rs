//! Puts a trap where a function that no entry point calls uses shared memory.
//!
//! A variable there has an address only within a kernel. Front ends leave such functions behind, as
//! clang does with a twin of each OpenCL kernel.

use super::find_all;
use crate::gcn::abi::Convention;
use crate::gcn::global_address::is_placed_by_entry;
use crate::gcn::{Bound, Gcn};
use isel_codegen::ir::{
    Body, Builder, Global, GlobalId, GlobalKind, Instruction, Module, Op, Operand, TypeId,
};
use isel_codegen::{Error, ErrorKind};

pub(super) fn run(target: &mut Bound<Gcn>, module: &mut Module) -> Result<(), Error> {
    let mut is_unplaced = vec![false; module.global_count()];
    for (id, global) in module.globals() {
        is_unplaced[id.index()] = is_placed_by_entry(target.0.subtarget.os, module, global);
    }
    if !is_unplaced.contains(&true) {
        return Ok(());
    }
    let unplaced_in = |module: &Module, operand| {
        let mut found = None;
        module.for_each_global_in(operand, &mut |id| {
            found = found.or(is_unplaced[id.index()].then_some(id))
        });
        found
    };
    let first_in = |module: &Module, body: &Body, user: &Instruction| {
        body.operands(user).iter().find_map(|&operand| unplaced_in(module, operand))
    };
    let is_reachable = reachable(module);
    for (id, users) in find_all(module, |body, it| first_in(module, body, it).is_some()) {
        if is_reachable[id.index()] {
            continue;
        }
        module.edit_body(id, |module, body| {
            let variable =
                first_in(module, body, &body[users[0]]).expect("the user was found by it");
            let (function, variable) = (&module.global(id).name, &module.global(variable).name);
            let cause = format!("no kernel calls `@{function}`");
            let message = format!("{cause}, so `@{variable}` has no address there; using it traps");
            // The user has not written clang's twin of a kernel.
            if !function.as_text().is_some_and(|name| name.starts_with("__clang_ocl_kern_imp_")) {
                let warning = Error::of(ErrorKind::Unsupported, message);
                target.0.options.warn(warning.at(module, body[users[0]].location));
            }
            for user in users {
                for position in 0..body.operands(&body[user]).len() {
                    let operands = &body.operands(&body[user])[position..];
                    if unplaced_in(module, operands[0]).is_none() {
                        continue;
                    }
                    let edge = operands
                        .get(1)
                        .and_then(|it| it.block())
                        .filter(|_| body[user].op == Op::Phi);
                    let (before, ty) =
                        (edge.map_or(user, |from| body.terminator(from).id), operands[0].ty);
                    Builder::before(module, body, before).call_intrinsic(
                        "llvm.trap",
                        TypeId::VOID,
                        &[],
                    );
                    body.operands_mut(user)[position] = Operand::poison(ty);
                }
            }
        });
    }
    Ok(())
}

/// For each global: whether code that has shared memory may run it, or get its address and then call that.
fn reachable(module: &Module) -> Vec<bool> {
    let (called, calls_unknown) = reachable_by(module, false);
    if calls_unknown { reachable_by(module, true).0 } else { called }
}

/// Also tells whether that code calls an address, or a function of another module.
fn reachable_by(module: &Module, follows_addresses: bool) -> (Vec<bool>, bool) {
    let is_root = |global: &Global| match global.as_function() {
        Some(function) => {
            !Convention::of(&function.signature).is_ok_and(|it| it == Convention::Function)
        }
        // The host may read any variable but LLVM's own lists, and pass on what is in it.
        None => {
            follows_addresses
                && !global.name.as_text().is_some_and(|name| name.starts_with("llvm."))
        }
    };
    let mut pending: Vec<GlobalId> =
        module.globals().filter(|it| is_root(it.1)).map(|it| it.0).collect();
    let (mut is_reachable, mut calls_unknown) = (vec![false; module.global_count()], false);
    while let Some(id) = pending.pop() {
        if std::mem::replace(&mut is_reachable[id.index()], true) {
            continue;
        }
        let mut follow =
            |&operand: &Operand| module.for_each_global_in(operand, &mut |id| pending.push(id));
        match &module.global(id).kind {
            GlobalKind::Function(function) => {
                for instruction in function.body.all_instructions() {
                    let operands = function.body.operands(instruction);
                    if let (Op::Call(_), Some(callee)) = (instruction.op, operands.first()) {
                        let known = callee.global().map(|id| module.global(id));
                        calls_unknown |= !known.is_some_and(|it| {
                            it.as_definition().is_some() || it.as_intrinsic().is_some()
                        });
                        follow(callee);
                    }
                    operands.iter().filter(|_| follows_addresses).for_each(&mut follow);
                }
            }
            GlobalKind::Variable { initializer: Some(operand), .. }
            | GlobalKind::Alias { target: operand, .. } => follow(operand),
            _ => {}
        }
    }
    (is_reachable, calls_unknown)
}
