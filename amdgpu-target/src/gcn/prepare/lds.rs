//! Gives an address to each variable of the LDS that one kernel or any called function uses.
//!
//! The address is the same under every kernel, so the function needs no table to look it up in. Two
//! variables can share a place if no kernel reaches both. Selection puts a kernel's other variables after these.

use crate::attributes;
use crate::gcn::abi::Convention;
use crate::gcn::global_address::fixed_address;
use crate::gcn::{Bound, Gcn, space};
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

pub(super) fn run(_: &mut Bound<Gcn>, module: &mut Module) -> Result<(), Error> {
    let shape = |(id, global)| Some((id, shape_of(module, global)?));
    let shapes: FxHashMap<_, _> = module.globals().filter_map(shape).collect();
    if shapes.is_empty() {
        return Ok(());
    }
    let (references, address_taken) = survey(module, &shapes);
    let convention = |id| Convention::of(&module.global(id).as_function()?.signature).ok();
    // For each variable: the kernels that reach it.
    let (mut kernels, mut is_shared) = (BTreeMap::<_, Vec<_>>::new(), BTreeSet::<GlobalId>::new());
    let mut left_to_selection = FxHashSet::default();
    for root in
        module.definitions().into_iter().filter(|&it| convention(it) != Some(Convention::Function))
    {
        let mut reached = BTreeSet::new();
        for function in reachable(root, &references, &address_taken) {
            let variables = references.get(&function).into_iter().flat_map(|it| &it.variables);
            reached.extend(variables.clone());
            is_shared.extend(variables.filter(|_| function != root));
        }
        match convention(root) {
            Some(Convention::Kernel) => {
                reached.into_iter().for_each(|it| kernels.entry(it).or_default().push(root));
            }
            // Graphics code lays out its own, and cannot tell a function where that is.
            _ => left_to_selection.extend(reached),
        }
    }
    let mut variables: Vec<_> = kernels.into_iter().collect();
    variables.retain(|it| !left_to_selection.contains(&it.0));
    let in_functions = references.iter().filter(|it| convention(*it.0) != Some(Convention::Kernel));
    let in_functions: FxHashSet<_> = in_functions.flat_map(|it| &it.1.variables).collect();
    variables.iter().filter(|it| !in_functions.contains(&it.0)).for_each(|it| hide(module, it.0));
    let mut ends = first_free(module, variables.iter().flat_map(|it| it.1.iter().copied()));
    variables
        .retain(|it| is_shared.contains(&it.0) || it.1.len() == 1 && !in_functions.contains(&it.0));
    variables.sort_by_key(|it| std::cmp::Reverse((it.1.len(), shapes[&it.0].1)));
    for (variable, kernels) in &variables {
        let (size, align) = shapes[variable];
        let start =
            kernels.iter().map(|it| ends[it]).max().unwrap_or(0).next_multiple_of(align.into());
        place(module, *variable, start, size)?;
        ends.extend(kernels.iter().map(|&it| (it, start + size)));
    }
    for (kernel, size) in ends.into_iter().filter(|it| it.1 > 0) {
        let function = module.global_mut(kernel).as_function_mut().expect("it is a kernel");
        function.signature.attributes.set_text("amdgpu-lds-size", &size.to_string());
    }
    Ok(())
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
    is_waiting.then(|| (size, global.align.unwrap_or(module.types.align(ty))))
}

/// What each function refers to, and the functions that a call of an address may reach.
fn survey(
    module: &Module,
    shapes: &FxHashMap<GlobalId, (u64, u32)>,
) -> (FxHashMap<GlobalId, References>, BTreeSet<GlobalId>) {
    let (mut all, mut address_taken) = (FxHashMap::default(), BTreeSet::new());
    for (id, global) in module.globals() {
        let mut own = References::default();
        let mut note = |operand, variables: &mut BTreeSet<_>| {
            module.for_each_global_in(operand, &mut |it| {
                variables.extend(shapes.contains_key(&it).then_some(it));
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

/// For each kernel: the first address after what it reserves, and after each variable that has an address.
fn first_free(module: &Module, kernels: impl Iterator<Item = GlobalId>) -> BTreeMap<GlobalId, u64> {
    let end_of = |(_, global): (_, &Global)| match global.kind {
        GlobalKind::Variable { ty, .. } if global.address_space == space::LOCAL => {
            Some(fixed_address(module, global)?.saturating_add(module.types.size(ty)))
        }
        _ => None,
    };
    let fixed_end = module.globals().filter_map(end_of).max().unwrap_or(0).min(u32::MAX.into());
    let start = |kernel| {
        let function = module.global(kernel).as_function().expect("it is a kernel");
        let reserved = attributes::number(&function.signature.attributes, "amdgpu-lds-size");
        (kernel, fixed_end.max(reserved.unwrap_or(0).into()))
    };
    kernels.map(start).collect()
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
