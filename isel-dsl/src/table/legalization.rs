//! Encodes the legal types and the actions, and lists what the patterns select.

use std::collections::BTreeSet;

use isel_runtime::format::{ACTION_CLASSES, Field, Legalization, List, Selected};

use super::{Calls, Numbering, root_opcode};
use crate::model::{Model, Says, TypeId};
use crate::patterns::Analysis;

/// The bytes of `Program::legalization`.
pub(super) fn facts(model: &Model, numbering: &Numbering, calls: &mut Calls) -> Vec<u8> {
    let raw =
        |ty: Option<TypeId>| ty.and_then(|ty| numbering.types[ty]).map_or(0, |ty| ty.to_raw());
    let all = |types: &[TypeId]| List::encode(types.iter().map(|&ty| raw(Some(ty))));
    let mut out = Vec::new();
    for fact in &model.legalization {
        let predicates = calls.encode_predicates(model, &fact.predicates);
        let predicates = List(&predicates);
        match fact.says {
            Says::LegalTypes(ref types) => {
                Legalization::Types { predicates, types: List(&all(types)) }.write(&mut out);
            }
            Says::Word(ty) => Legalization::Word { predicates, ty: raw(Some(ty)) }.write(&mut out),
            Says::ShiftAmount(ty) => {
                Legalization::ShiftAmount { predicates, ty: raw(ty) }.write(&mut out)
            }
            Says::Comparison(ty) => {
                Legalization::Comparison { predicates, ty: raw(Some(ty)) }.write(&mut out)
            }
            Says::Action { class, ref nodes, ref types, to } => {
                let kind =
                    ACTION_CLASSES.iter().position(|&it| it == class).unwrap_or_default() as u8;
                let opcodes =
                    List::encode(nodes.iter().map(|&id| numbering.opcodes[id].index() as u32));
                let (opcodes, types) = (List(&opcodes), all(types));
                Legalization::Action {
                    predicates,
                    kind,
                    opcodes,
                    types: List(&types),
                    to: raw(to),
                }
                .write(&mut out);
            }
        }
    }
    out
}

/// The bytes of `Program::selected`.
pub(super) fn selected(analysis: &Analysis, numbering: &Numbering) -> Vec<u8> {
    let (Analysis { model, patterns, .. }, trees) = (analysis, &analysis.patterns.trees);
    let by_patterns = patterns.selections.iter().filter_map(|pattern| {
        let (opcode, mut keyed) = (root_opcode(pattern, analysis, numbering)?, pattern.source);
        if opcode.is_keyed_by_operand() {
            keyed = *trees.children(keyed).first()?;
        }
        Some((opcode, numbering.types[*trees.types(keyed).first()?]?.to_raw()))
    });
    let by_hooks = model.custom_selects.iter().map(|it| (numbering.opcodes[it.operator], 0));
    let all: BTreeSet<_> = by_patterns.chain(by_hooks).filter(|it| it.0.is_generic()).collect();
    let mut out = Vec::new();
    for (opcode, ty) in all {
        Selected { opcode: opcode.index() as u16, ty }.push(&mut out);
    }
    out
}
