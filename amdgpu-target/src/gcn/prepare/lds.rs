//! Gives an address to each variable of the LDS that one kernel or any called function uses.
//!
//! The address is the same under every kernel, so the function needs no table to look it up in. Two
//! variables can share a place if no kernel reaches both. Selection puts a kernel's other variables after these.
//!
//! The memory that a launch adds starts after all others. If a called function uses it, the kernels that
//! reach it agree on the greatest start that any of them needs.

use crate::attributes;
use crate::gcn::abi::Convention;
use crate::gcn::global_address::fixed_address;
use crate::gcn::{Bound, Gcn, Os, space};
use isel_codegen::ir::{
    Global, GlobalId, GlobalKind, Linkage, Metadata, Module, Op, Operand, TypeId,
};
use isel_codegen::{Error, ErrorKind};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};

/// What a function's own code refers to.
#[derive(Default)]
struct References {
    variables: BTreeSet<GlobalId>,
    callees: BTreeSet<GlobalId>,
    /// Whether it calls an address, or a function of another module, which may call back.
    calls_unknown: bool,
}

pub(super) fn run(target: &mut Bound<Gcn>, module: &mut Module) -> Result<(), Error> {
    let shape = |(id, global)| Some((id, shape_of(module, global)?));
    let shapes: FxHashMap<_, _> = module.globals().filter_map(shape).collect();
    let has_loader = matches!(target.0.subtarget.os, Os::Hsa | Os::Pal);
    let dynamic =
        |(id, global)| Some((id, dynamic_alignment(module, global).filter(|_| has_loader)?));
    let dynamic: FxHashMap<_, _> = module.globals().filter_map(dynamic).collect();
    if shapes.is_empty() && dynamic.is_empty() {
        return Ok(());
    }
    let (references, address_taken) = survey(module);
    let convention = |id| Convention::of(&module.global(id).as_function()?.signature).ok();
    let is_entry = |id| convention(id).is_some_and(Convention::is_entry);
    let (entries, functions): (Vec<_>, Vec<_>) =
        module.definitions().into_iter().partition(|&it| is_entry(it));
    // For each variable: the entry functions that reach it. For each of those: its first free address.
    let (mut users, mut ends) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::new());
    let (mut is_shared, mut is_called) = (BTreeSet::<GlobalId>::new(), BTreeSet::new());
    for root in entries {
        let mut reached = BTreeSet::new();
        for function in reachable(root, &references, &address_taken) {
            reached.extend(&references[&function].variables);
            is_shared.extend(references[&function].variables.iter().filter(|_| function != root));
            is_called.insert(function);
        }
        ends.insert(root, first_free(module, root, &reached));
        reached.into_iter().for_each(|it| users.entry(it).or_default().push(root));
    }
    // Graphics code that another module calls lays out its own.
    let is_outer =
        |&&it: &&GlobalId| !is_called.contains(&it) && convention(it) != Some(Convention::Function);
    for &root in functions.iter().filter(is_outer) {
        for function in reachable(root, &references, &address_taken) {
            references[&function].variables.iter().for_each(|it| drop(users.remove(it)));
        }
    }
    let in_functions: FxHashSet<_> =
        functions.iter().flat_map(|it| &references[it].variables).collect();
    let (added, agreeing) = sharing_dynamic(&users, |it| dynamic.contains_key(it), &is_shared);
    let (mut variables, mut hidden) = (Vec::new(), Vec::new());
    for (variable, roots) in users.into_iter().filter(|it| shapes.contains_key(&it.0)) {
        let is_of_kernels = !in_functions.contains(&variable)
            && roots.iter().all(|&it| convention(it) == Some(Convention::Kernel));
        hidden.extend(is_of_kernels.then_some(variable));
        if is_shared.contains(&variable)
            || is_of_kernels && roots.len() == 1
            || roots.iter().any(|it| agreeing.contains(it))
        {
            variables.push((variable, roots));
        }
    }
    hidden.into_iter().for_each(|it| hide(module, it));
    variables.sort_by_key(|it| std::cmp::Reverse((it.1.len(), shapes[&it.0].1)));
    for (variable, kernels) in &variables {
        let (size, align) = shapes[variable];
        let start =
            kernels.iter().map(|it| ends[it]).max().unwrap_or(0).next_multiple_of(align.into());
        place(module, *variable, start, size)?;
        ends.extend(kernels.iter().map(|&it| (it, start + size)));
    }
    if let Some(align) = added.iter().map(|it| dynamic[it]).max() {
        let start =
            agreeing.iter().map(|it| ends[it]).max().unwrap_or(0).next_multiple_of(align.into());
        added.iter().try_for_each(|&it| place(module, it, start, 0))?;
        ends.extend(agreeing.into_iter().map(|it| (it, start)));
    }
    for (kernel, size) in ends.into_iter().filter(|it| it.1 > 0) {
        let function = module.global_mut(kernel).as_function_mut().expect("it is a kernel");
        function.signature.attributes.set_text("amdgpu-lds-size", &size.to_string());
    }
    Ok(())
}

/// The dynamic variables that called functions use, with all that share a kernel with one, and those kernels.
fn sharing_dynamic(
    users: &BTreeMap<GlobalId, Vec<GlobalId>>,
    is_dynamic: impl Fn(&GlobalId) -> bool,
    is_shared: &BTreeSet<GlobalId>,
) -> (Vec<GlobalId>, BTreeSet<GlobalId>) {
    let (mut found, mut kernels) = (Vec::new(), BTreeSet::new());
    let mut left: Vec<_> = users.iter().filter(|it| is_dynamic(it.0)).collect();
    loop {
        let before = left.len();
        left.retain(|&(variable, roots)| {
            let belongs =
                is_shared.contains(variable) || roots.iter().any(|it| kernels.contains(it));
            if belongs {
                found.push(*variable);
                kernels.extend(roots);
            }
            !belongs
        });
        if left.len() == before {
            return (found, kernels);
        }
    }
}

/// The alignment of a variable that names the memory that a launch adds, if it has no address yet.
fn dynamic_alignment(module: &Module, global: &Global) -> Option<u32> {
    let GlobalKind::Variable { ty, initializer: None, .. } = global.kind else { return None };
    let is_waiting = global.address_space == space::LOCAL
        && module.types.size(ty) == 0
        && fixed_address(module, global).is_none();
    is_waiting.then(|| module.variable_align(global))
}

/// Keeps a linker from placing a variable that only kernels use. Each must know how much it needs.
fn hide(module: &mut Module, id: GlobalId) {
    let global = module.global_mut(id);
    if let (Linkage::External, GlobalKind::Variable { ty, initializer, .. }) =
        (global.linkage, &mut global.kind)
    {
        *initializer = Some(Operand::poison(*ty));
        (global.linkage, global.visibility) = (Linkage::Internal, Default::default());
    }
}

/// The size and the alignment of a variable that has a size and no address yet.
fn shape_of(module: &Module, global: &Global) -> Option<(u64, u32)> {
    let GlobalKind::Variable { ty, initializer, .. } = global.kind else { return None };
    let size = module.types.size(ty);
    let is_waiting = global.address_space == space::LOCAL
        && fixed_address(module, global).is_none()
        && initializer.map_or(size > 0, Operand::is_undefined);
    is_waiting.then(|| (size, module.variable_align(global)))
}

/// What each function refers to, and the functions that a call of an address may reach.
fn survey(module: &Module) -> (FxHashMap<GlobalId, References>, BTreeSet<GlobalId>) {
    let (mut all, mut address_taken) = (FxHashMap::default(), BTreeSet::new());
    for (id, global) in module.globals() {
        let mut own = References::default();
        let mut note = |operand, variables: &mut BTreeSet<_>| {
            module.for_each_global_in(operand, &mut |it| {
                variables.extend((module.global(it).address_space == space::LOCAL).then_some(it));
                address_taken.extend(module.global(it).as_definition().map(|_| it));
            });
        };
        match &global.kind {
            GlobalKind::Function(function) => {
                for instruction in function.body.all_instructions() {
                    let mut operands = function.body.operands(instruction);
                    if let (Op::Call(_), [callee, arguments @ ..]) = (instruction.op, operands) {
                        match callee.global().map(|it| (it, module.global(it))) {
                            Some((callee, it)) if it.as_definition().is_some() => {
                                own.callees.insert(callee);
                                operands = arguments;
                            }
                            Some((_, it)) if it.as_intrinsic().is_some() => {}
                            _ => {
                                own.calls_unknown |= super::stack::calls_function(
                                    module,
                                    &function.body,
                                    instruction,
                                )
                            }
                        }
                    }
                    operands.iter().for_each(|&it| note(it, &mut own.variables));
                }
                all.insert(id, own);
            }
            GlobalKind::Variable { initializer: Some(operand), .. }
            | GlobalKind::Alias { target: operand, .. }
                if !global
                    .name
                    .as_text()
                    .is_some_and(|name| name.starts_with("llvm.") && name.ends_with(".used")) =>
            {
                note(*operand, &mut own.variables);
            }
            _ => {}
        }
    }
    let is_callable = |&id: &GlobalId| {
        let function = module.global(id).as_definition();
        function.is_some_and(|it| !Convention::of(&it.signature).is_ok_and(Convention::is_entry))
    };
    address_taken.retain(is_callable);
    (all, address_taken)
}

fn reachable(
    root: GlobalId,
    references: &FxHashMap<GlobalId, References>,
    address_taken: &BTreeSet<GlobalId>,
) -> FxHashSet<GlobalId> {
    let (mut seen, mut pending, mut calls_unknown) = (FxHashSet::default(), vec![root], false);
    while let Some(id) = pending.pop() {
        let Some(own) = references.get(&id).filter(|_| seen.insert(id)) else { continue };
        pending.extend(&own.callees);
        if own.calls_unknown && !std::mem::replace(&mut calls_unknown, true) {
            pending.extend(address_taken);
        }
    }
    seen
}

/// The first address after what an entry function reserves, and after those of its variables that have one.
fn first_free(module: &Module, root: GlobalId, variables: &BTreeSet<GlobalId>) -> u64 {
    let end_of = |&id: &GlobalId| {
        let GlobalKind::Variable { ty, .. } = module.global(id).kind else { return None };
        Some(fixed_address(module, module.global(id))?.saturating_add(module.types.size(ty)))
    };
    let function = module.global(root).as_function().expect("it is a function");
    let reserved = attributes::number(&function.signature.attributes, "amdgpu-lds-size");
    variables
        .iter()
        .filter_map(end_of)
        .fold(reserved.unwrap_or(0).into(), u64::max)
        .min(u32::MAX.into())
}

fn place(module: &mut Module, variable: GlobalId, start: u64, size: u64) -> Result<(), Error> {
    let global = module.global(variable);
    if start.saturating_add(size) >= u32::MAX.into() {
        let message = format!("`@{}` does not fit into shared memory", global.name);
        return Err(Error::of(ErrorKind::Unsupported, message).at(module, global.location));
    }
    let bounds = [start, start + 1].map(|it| Metadata::Value(Operand::from_bits(TypeId::I32, it)));
    let (mut attachments, range) = (global.attachments, module.tuple(&bounds));
    module.detach(&mut attachments, "absolute_symbol");
    module.attach(&mut attachments, "absolute_symbol", range);
    module.global_mut(variable).attachments = attachments;
    Ok(())
}
