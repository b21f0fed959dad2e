//! Which earlier store each load of a block must stay behind.
//!
//! Only a lane's own accesses count. To see another lane's store it needs a fence or a barrier, which nothing passes.

use super::graph::{Graph, Kind, SPACES};
use crate::gcn::code::desc;
use isel_runtime::{MachineFunction, MachineInst, MemOperand, Operand};

/// How many stores to one space a load passes at most.
const REACH: usize = 64;

/// The bytes that an access may touch.
#[derive(Clone, Copy)]
struct Footprint {
    memory: MemOperand,
    /// The operands of its address, and the constant that it adds to them.
    address: Option<([Option<Operand>; 3], i64)>,
}

impl Footprint {
    fn of(function: &MachineFunction, instruction: &MachineInst) -> Option<Self> {
        let memory = *instruction.memory(function)?;
        let (desc, operands) = (desc(instruction.opcode), instruction.operands(function));
        let named = |name| desc.operand_named(name).map(|at| operands[at]);
        let base = ["addr", "vaddr", "saddr"].map(named);
        // A descriptor may scale a buffer's offset.
        let is_sum = base != [None; 3] && named("srsrc").is_none();
        let address = match named("offset") {
            Some(Operand::Immediate(offset)) if is_sum => Some((base, offset)),
            _ => None,
        };
        // What has no pointer may stand for several accesses.
        memory.pointer.map(|_| Self { memory, address })
    }

    fn ends_before(&self, other: &Self) -> bool {
        self.address.zip(other.address).is_some_and(|(own, others)| {
            self.memory.address_space == other.memory.address_space
                && own.0 == others.0
                && own.1 + i64::from(self.memory.ty.bytes()) <= others.1
        })
    }

    fn is_apart_from(&self, other: &Self) -> bool {
        self.memory.object.is_apart_from(other.memory.object)
            || self.ends_before(other)
            || other.ends_before(self)
    }
}

#[derive(Default)]
pub(super) struct Aliases {
    /// For each space: the position after each store so far, with what it writes.
    stores: [Vec<(u32, Option<Footprint>)>; SPACES],
    floors: Vec<u32>,
}

impl Aliases {
    /// For each node: the position after the last store that may change what it loads, or 0.
    pub fn floors(
        &mut self,
        function: &MachineFunction,
        graph: &Graph,
        code: &[MachineInst],
    ) -> &[u32] {
        let last_load = graph.nodes.iter().rposition(|it| matches!(it.kind, Kind::Load { .. }));
        self.stores.iter_mut().for_each(Vec::clear);
        self.floors.clear();
        self.floors.resize(graph.nodes.len(), 0);
        for (node, floor) in
            graph.nodes.iter().zip(&mut self.floors).take(last_load.map_or(0, |it| it + 1))
        {
            let footprint = || Footprint::of(function, &code[node.start as usize]);
            let within = |spaces: u8| (0..SPACES).filter(move |it| spaces >> it & 1 != 0);
            match node.kind {
                Kind::Fixed { spaces } => {
                    within(spaces).for_each(|it| self.stores[it].push((node.end, footprint())))
                }
                Kind::Load { after, .. } => {
                    let lists =
                        within(after).map(|it| &self.stores[it]).filter(|it| !it.is_empty());
                    *floor = lists.map(|it| last_conflict(it, footprint())).fold(0, u32::max);
                }
                Kind::Barrier => self.stores.iter_mut().for_each(Vec::clear),
                Kind::Movable => {}
            }
        }
        &self.floors
    }
}

fn last_conflict(stores: &[(u32, Option<Footprint>)], load: Option<Footprint>) -> u32 {
    let is_apart = |it: &Option<Footprint>| {
        it.as_ref().zip(load.as_ref()).is_some_and(|(store, load)| store.is_apart_from(load))
    };
    let passed = stores.iter().rev().take(REACH).take_while(|it| is_apart(&it.1)).count();
    stores[..stores.len() - passed].last().map_or(0, |it| it.0)
}
