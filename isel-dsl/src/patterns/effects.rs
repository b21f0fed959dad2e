//! Infers whether instructions load, store or have side effects, and holds each pattern to that.

use index_vec::IndexVec;
use smallvec::SmallVec;

use super::draft::Drafts;
use super::{NodeId, Op, Trees};
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::model::{InstructionFlags as Flags, InstructionId, Model, Properties};
use crate::records::Records;

/// The properties of all nodes and complex patterns in a source.
pub fn of_tree<T>(model: &Model, trees: &Trees<T>, source: NodeId) -> Properties {
    let mut properties = Properties::empty();
    trees.walk(source, &mut |node| match trees[node].op {
        Op::Operator(id) => properties |= model.operators[id].properties,
        Op::ComplexLeaf(id) | Op::Complex(id) => {
            properties |= model.complex_patterns[id].properties
        }
        _ => {}
    });
    properties
}

/// The flags of each instruction.
pub fn infer(
    records: &Records,
    model: &Model,
    drafts: &Drafts,
    diagnostics: &mut Diagnostics,
) -> IndexVec<InstructionId, Flags> {
    let trees = &drafts.store.trees;
    let selections =
        drafts.rules.iter().filter(|rule| rule.target.is_none() && rule.original.is_none());
    let uses: Vec<_> = selections
        .map(|rule| {
            let properties = of_tree(model, trees, rule.source);
            let mut effects = Flags::empty();
            effects.set(Flags::MAY_LOAD, properties.contains(Properties::MAY_LOAD));
            effects.set(Flags::MAY_STORE, properties.contains(Properties::MAY_STORE));
            effects.set(Flags::HAS_SIDE_EFFECTS, properties.contains(Properties::SIDE_EFFECT));
            let mut instructions = SmallVec::<[InstructionId; 2]>::new();
            let mut note = |node| {
                instructions.extend(if let Op::Instruction(id) = trees[node].op {
                    Some(id)
                } else {
                    None
                })
            };
            rule.result.into_iter().for_each(|root| trees.walk(root, &mut note));
            (rule.record, effects, instructions)
        })
        .collect();

    let mut flags: IndexVec<InstructionId, Flags> =
        model.instructions.iter().map(|it| it.flags).collect();
    let mut unset: IndexVec<InstructionId, Flags> =
        model.instructions.iter().map(|it| it.unset_flags).collect();
    for (_, effects, instructions) in &uses {
        if let [only] = instructions[..] {
            flags[only] |= *effects & std::mem::take(&mut unset[only]);
        }
    }
    if !model.rust_code_blocks {
        // LLVM assumes the worst of an instruction that nothing is known of.
        flags
            .iter_mut()
            .zip(&unset)
            .for_each(|(flags, &unset)| *flags |= unset & Flags::HAS_SIDE_EFFECTS);
    }

    for (record, effects, instructions) in uses.iter().filter(|entry| !entry.2.is_empty()) {
        // The strongest effect orders the instruction at least as the others would.
        let strongest = [
            (Flags::HAS_SIDE_EFFECTS, "has side effects", "hasSideEffects"),
            (Flags::MAY_STORE, "stores", "mayStore"),
            (Flags::MAY_LOAD, "loads", "mayLoad"),
        ];
        let Some((flag, verb, field)) =
            strongest.into_iter().find(|entry| effects.contains(entry.0))
        else {
            continue;
        };
        if !instructions.iter().any(|&id| flags[id].contains(flag)) {
            let first = &model.instructions[instructions[0]];
            let message =
                format!("this pattern {verb}, but no instruction of its result has {field} set");
            let error = Diagnostic::error(records.span(*record), message);
            let error = error.with_note_at(
                records.span(first.record),
                format!("{field} is false for '{}'", first.name),
            );
            diagnostics.push(error.with_defm_chain(records.defm_chain(*record)));
        }
    }
    flags
}
