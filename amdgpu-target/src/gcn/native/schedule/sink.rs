//! Moves instructions down to their first user, where that frees more registers than it fills.

use super::graph::{Graph, Kind, SPACES};
use super::pressure::Lives;
use crate::gcn::code::OperandExt;
use isel_runtime::{BlockId, MachineFunction, MachineInst};
use smallvec::SmallVec;

/// The positions of the first and the last of a value's readers so far, for the block with this number.
pub(super) type Readers = Vec<(u32, [u32; 2])>;

pub(super) fn sink(
    function: &MachineFunction,
    block: BlockId,
    (graph, lives): (&Graph, &Lives<'_>),
    readers: &mut Readers,
    new: &mut Vec<MachineInst>,
) {
    let (code, stamp) = (&function.block(block).instructions, block.0 + 1);
    readers.resize(function.registers().len(), Default::default());
    let (mut ceiling, mut stored) = (code.len() as u32, [u32::MAX; SPACES]);
    // For each node: the position of the one that it goes before, and its own.
    let mut keys = Vec::with_capacity(graph.nodes.len());
    for node in graph.nodes.iter().rev() {
        let members = &code[node.start as usize..node.end as usize];
        let operands = || members.iter().flat_map(|it| it.operands(function));
        let read_at = |it: isel_runtime::VirtReg| {
            Some(readers[it.index()]).filter(|it| it.0 == stamp).map(|it| it.1)
        };
        let in_spaces = |spaces: u8| (0..SPACES).filter(move |it| spaces >> it & 1 != 0);
        let limit = match node.kind {
            Kind::Movable => ceiling,
            Kind::Load { before, .. } => {
                in_spaces(before).map(|it| stored[it]).fold(ceiling, u32::min)
            }
            Kind::Fixed { spaces } => {
                in_spaces(spaces).for_each(|it| stored[it] = node.start);
                node.start
            }
            Kind::Barrier => {
                ceiling = node.start;
                node.start
            }
        };
        let results = || operands().filter_map(|it| it.virtual_def());
        let first_use = results().filter_map(|it| Some(read_at(it)?[0])).min();
        let mut target = first_use.map_or(node.start, |it| it.min(limit));
        if target > node.start {
            let mut extended = SmallVec::<[_; 8]>::new();
            for input in operands().filter_map(|it| it.virtual_use()) {
                let is_live = lives.outlives(input, block)
                    || read_at(input).is_some_and(|it| it[1] >= target);
                extended.extend((!is_live && !extended.contains(&input)).then_some(input));
            }
            let freed: u32 =
                results().filter(|&it| read_at(it).is_some()).map(|it| lives.weight(it)).sum();
            // A carry is next to its reader in the end.
            if extended.into_iter().map(|it| lives.weight(it)).sum::<u32>() > freed + 2 {
                target = node.start;
            }
        }
        for input in operands().filter_map(|it| it.virtual_use()) {
            let (seen, span) = &mut readers[input.index()];
            *span = if *seen == stamp {
                [span[0].min(target), span[1].max(target)]
            } else {
                [target; 2]
            };
            *seen = stamp;
        }
        keys.push((target, node.start, node.end));
    }
    keys.sort_unstable();
    new.clear();
    keys.into_iter()
        .for_each(|(_, start, end)| new.extend_from_slice(&code[start as usize..end as usize]));
}
