//! Puts the code of each `alwaysinline` function in the place of its calls.

use super::Replacements;
use crate::ir::{
    Attachments, Attribute, BlockId, Body, Builder, Function, GlobalId, GlobalKind, Instruction,
    Linkage, Metadata, Module, Op, Operand, Source, TypeId, ValueId,
};
use index_vec::{IndexVec, index_vec};

/// A function with so many values takes no more code, so that nested calls cannot fill the memory.
const MOST_VALUES: usize = 1 << 20;
/// These name scopes of one call, which two copies of the code would confuse.
const SCOPED: [&str; 6] =
    ["dbg", "alias.scope", "noalias", "llvm.loop", "llvm.access.group", "DIAssignID"];

/// A call stays where the two functions differ in an attribute that `changes_code` accepts, and where it is
/// recursive. An inlined function goes if nothing else can need it.
pub fn inline_functions(module: &mut Module, changes_code: impl Fn(&str) -> bool) {
    let mut is_wanted = index_vec![false; module.global_count()];
    for (id, global) in module.globals() {
        let is_final = !matches!(global.linkage, Linkage::Weak | Linkage::LinkOnce);
        is_wanted[id] = is_final && global.as_definition().is_some_and(is_inlinable);
    }
    if !is_wanted.iter().any(|&it| it) {
        return;
    }
    let (mut is_done, mut is_inlined) =
        (index_vec![false; is_wanted.len()], index_vec![false; is_wanted.len()]);
    for caller in callees_first(module, &is_wanted) {
        let function = module.global(caller).as_definition().expect("it is a definition");
        let fits = |call: &Instruction| {
            let id =
                direct_callee(&function.body, call).filter(|&it| is_wanted[it] && is_done[it])?;
            let callee = module.global(id).as_definition()?;
            let [own, other] = [function, callee].map(|it| {
                it.signature
                    .attributes
                    .as_slice()
                    .iter()
                    .filter(|it: &&Attribute| changes_code(&it.name))
            });
            (own.eq(other) && is_plain_call(&function.body, call, callee)).then_some((call.id, id))
        };
        let calls: Vec<_> = function.body.all_instructions().filter_map(fits).collect();
        module.edit_body(caller, |module, body| {
            let mut results = Replacements::default();
            // From the last to the first, a block that is split moves few instructions.
            for (call, callee) in calls.into_iter().rev() {
                if body.value_count() < MOST_VALUES {
                    ensure_line(module, caller, &mut body[call].attachments);
                    module.edit_body(callee, |module, code| {
                        let result = inline(module, body, call, callee, code);
                        results.replace(body, call, result);
                    });
                    is_inlined[callee] = true;
                }
            }
            results.apply(body);
        });
        is_done[caller] = true;
    }
    remove_unused(module, is_inlined);
}

/// In a function with debug information, LLVM wants a line on most calls. Line 0 stands for none.
fn ensure_line(module: &mut Module, caller: GlobalId, call: &mut Attachments) {
    let scope = module.attachment(module.global(caller).attachments, "dbg");
    let Some(scope) = scope.filter(|_| module.attachment(*call, "dbg").is_none()) else { return };
    let [kind, field] = ["DILocation", "scope"].map(|it| Some(module.intern_text(it.as_bytes())));
    let line = module.new_node();
    module.set_node(line, false, kind, [(field, scope)]);
    module.attach(call, "dbg", Metadata::Node(line));
}

fn direct_callee(body: &Body, call: &Instruction) -> Option<GlobalId> {
    matches!(call.op, Op::Call(_)).then(|| body.operands(call)[0].global())?
}

fn is_inlinable(function: &Function) -> bool {
    let body = &function.body;
    let needs_own_frame = |it: &Instruction| match it.op {
        Op::Alloca(..) => it.block() != Some(body.entry()) || body.operands(it)[0].bits().is_none(),
        Op::Call(site) => {
            let site = body.call_site(site);
            site.tail == "musttail"
                || it.ty == TypeId::TOKEN
                || site.signature.attributes.has("returns_twice")
        }
        _ => false,
    };
    function.signature.attributes.has("alwaysinline")
        && !function.signature.variadic
        && !body.all_instructions().any(needs_own_frame)
}

fn is_plain_call(body: &Body, call: &Instruction, callee: &Function) -> bool {
    let Op::Call(site) = call.op else { return false };
    let site = body.call_site(site);
    site.bundles.is_empty()
        && site.tail != "musttail"
        && !site.signature.attributes.has("noinline")
        && site.signature.convention == callee.signature.convention
        && call.ty == callee.result
        && body.arguments(call).iter().map(|it| &it.ty).eq(&callee.parameters)
}

/// The definitions, each after those that it would inline, but for cycles.
fn callees_first(module: &Module, is_wanted: &IndexVec<GlobalId, bool>) -> Vec<GlobalId> {
    let (mut is_seen, mut order) = (index_vec![false; is_wanted.len()], Vec::new());
    let mut pending: Vec<_> =
        module.definitions().into_iter().rev().map(|it| (it, false)).collect();
    while let Some((id, is_finished)) = pending.pop() {
        if is_finished {
            order.push(id);
        } else if !std::mem::replace(&mut is_seen[id], true) {
            pending.push((id, true));
            let body = &module.global(id).as_definition().expect("it is a definition").body;
            let callees = body.all_instructions().filter_map(|it| direct_callee(body, it));
            pending.extend(callees.filter(|&it| is_wanted[it]).map(|it| (it, false)));
        }
    }
    order
}

/// Copies `code` to before a call, and gives its result.
fn inline(
    module: &mut Module,
    body: &mut Body,
    call: ValueId,
    callee: GlobalId,
    code: &Body,
) -> Operand {
    let mut values: IndexVec<ValueId, Operand> =
        index_vec![Operand::poison(TypeId::VOID); code.value_count()];
    for (number, argument) in body.arguments(&body[call]).to_vec().into_iter().enumerate() {
        values[code.argument(number)] = received(module, body, call, callee, number, argument);
    }
    let (head, line) = (
        body[call].block().expect("it is in a block"),
        module.attachment(body[call].attachments, "dbg"),
    );
    let tail = body.split_block(call);
    let (mut blocks, mut last) = (index_vec![head; code.block_count()], head);
    for block in code.blocks() {
        blocks[block] = body.new_block();
        body.insert_block_after(std::mem::replace(&mut last, blocks[block]), blocks[block]);
    }
    body.set_operands(body.terminator(head).id, &[blocks[code.entry()].into()]);
    let (mut copies, mut returned) = (Vec::new(), Vec::new());
    for old in code.all_instructions() {
        if is_debug_hint(module, code, old) {
            continue;
        }
        let (block, mut operands): (BlockId, _) =
            (blocks[old.block().expect("it is in a block")], code.operands(old));
        let op = match old.op {
            Op::Call(site) => {
                // The callee's stack objects are the caller's now, and a tail call may not see those.
                let mut site = code.call_site(site).clone();
                site.tail = "";
                Op::Call(body.add_call_site(site))
            }
            Op::Return => {
                returned.extend(std::mem::take(&mut operands).first().map(|&it| (it, block)));
                Op::Branch
            }
            op => op,
        };
        let new = body.new_instruction(op, old.ty, operands);
        (body[new].flags, body[new].location) = (old.flags, old.location);
        body[new].attachments = outside_scopes(module, old.attachments, line);
        values[old.id] = body[new].result();
        match old.op {
            Op::Alloca(..) => body.prepend(body.entry(), new),
            _ => body.append(block, new),
        }
        match old.op {
            Op::Return => body.set_operands(new, &[tail.into()]),
            _ => copies.push(new),
        }
    }
    let own = |operand: Operand| match operand.source {
        Source::Value(id) => values[id],
        Source::Block(block) => blocks[block].into(),
        _ => operand,
    };
    for copy in copies {
        body.operands_mut(copy).iter_mut().for_each(|it| *it = own(*it));
    }
    let inputs: Vec<_> =
        returned.into_iter().flat_map(|(value, from)| [own(value), from.into()]).collect();
    let ty = body[call].ty;
    match inputs[..] {
        [] => Operand::poison(ty),
        _ => Builder::before(module, body, call).insert(Op::Phi, ty, &inputs),
    }
}

/// What the callee sees of an argument. It gets its own copy of a `byval` object.
fn received(
    module: &mut Module,
    body: &mut Body,
    call: ValueId,
    callee: GlobalId,
    number: usize,
    argument: Operand,
) -> Operand {
    let function = module.global(callee).as_function().expect("it is a function");
    let attributes = function.signature.parameter(number);
    let Some(ty) = attributes.ty("byval") else { return argument };
    let (align, size) =
        (attributes.align().max(Some(module.types.align(ty))), module.types.size(ty));
    let first = body.instructions(body.entry()).next().expect("a block has an end").id;
    let builder = &mut Builder::before(module, body, first);
    let object = builder.aligned_alloca(ty, align);
    builder.move_before(call);
    builder.copy_bytes(object, argument, size);
    builder.cast(Op::AddrSpaceCast, object, argument.ty)
}

/// Its arguments name values and scopes of the callee.
fn is_debug_hint(module: &Module, body: &Body, instruction: &Instruction) -> bool {
    let name = direct_callee(body, instruction).and_then(|it| module.global(it).as_intrinsic());
    name.is_some_and(|it| {
        it.starts_with("llvm.dbg.") || it == "llvm.experimental.noalias.scope.decl"
    })
}

/// Inlined code has the line of its call.
fn outside_scopes(
    module: &mut Module,
    mut attachments: Attachments,
    line: Option<Metadata>,
) -> Attachments {
    SCOPED.iter().for_each(|name| module.detach(&mut attachments, name));
    line.inspect(|&line| module.attach(&mut attachments, "dbg", line));
    attachments
}

fn remove_unused(module: &mut Module, mut is_unused: IndexVec<GlobalId, bool>) {
    is_unused.resize(module.global_count(), false);
    for (id, global) in module.globals() {
        let is_own = global.linkage.is_local()
            || matches!(global.linkage, Linkage::LinkOnceOdr | Linkage::AvailableExternally);
        is_unused[id] &= is_own;
    }
    let mut pending: Vec<_> =
        module.globals().map(|it| it.0).filter(|&it| !is_unused[it]).collect();
    let mut keep = |operand: Operand, pending: &mut Vec<_>| {
        module.for_each_global_in(operand, &mut |id| {
            pending.extend(std::mem::take(&mut is_unused[id]).then_some(id))
        });
    };
    for node in module.node_ids() {
        for item in module.items(Metadata::Node(node)) {
            if let Metadata::Value(operand) = *item {
                keep(operand, &mut pending);
            }
        }
    }
    while let Some(id) = pending.pop() {
        let global = module.global(id);
        match &global.kind {
            GlobalKind::Function(function) => {
                let operands =
                    function.body.all_instructions().flat_map(|it| function.body.operands(it));
                operands.for_each(|&it| keep(it, &mut pending));
            }
            GlobalKind::Variable { initializer: Some(operand), .. }
            | GlobalKind::Alias { target: operand, .. } => {
                keep(*operand, &mut pending);
            }
            _ => {}
        }
        let others =
            global.properties.iter().flat_map(|it| [it.prefix, it.prologue, it.personality]);
        others.flatten().for_each(|it| keep(it, &mut pending));
    }
    module.retain_globals(|id, _| !is_unused[id]);
}
