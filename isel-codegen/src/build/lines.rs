//! Gives a machine function the lines that the IR's `!dbg` attachments state.

use super::ARGUMENTS;
use crate::ir::{GlobalId, Metadata, Module, NodeId};
use crate::llvm::unquoted_words;
use isel_runtime::{DebugLocation, MachineFunction};
use rustc_hash::FxHashMap;
use std::sync::Arc;

pub(super) fn record(module: &Module, id: GlobalId, machine: &mut MachineFunction) {
    let global = module.global(id);
    let Some(function) = global.as_function() else { return };
    if module.attachment(global.attachments, "dbg").is_none() {
        return;
    }
    let mut files = FxHashMap::<NodeId, Arc<str>>::default();
    for (place, instruction) in (ARGUMENTS + 1..).zip(function.body.all_instructions()) {
        let Some(Metadata::Node(node)) = module.attachment(instruction.attachments, "dbg") else {
            continue;
        };
        let Some(Metadata::Node(scope)) = module.field(node, "scope") else { continue };
        if module.node(node).kind.is_none_or(|kind| module.text(kind) != b"DILocation") {
            continue;
        }
        let file = files
            .entry(scope)
            .or_insert_with(|| path(module, scope).unwrap_or_default().into())
            .clone();
        let [line, column] = ["line", "column"]
            .map(|name| words(module, node, name).and_then(|it| it.parse().ok()).unwrap_or(0));
        machine.lines.set(place, DebugLocation { file, line, column, origin: node.raw() });
    }
}

fn words<'m>(module: &'m Module, node: NodeId, name: &str) -> Option<&'m str> {
    let Metadata::Words(words) = module.field(node, name)? else { return None };
    str::from_utf8(module.text(words)).ok()
}

/// The path of the file that a scope is in.
fn path(module: &Module, scope: NodeId) -> Option<String> {
    let Metadata::Node(file) = module.field(scope, "file")? else { return None };
    let [directory, name] =
        ["directory", "filename"].map(|field| words(module, file, field).map(unquoted_words));
    Some(std::path::Path::new(&directory.unwrap_or_default()).join(name?).display().to_string())
}
