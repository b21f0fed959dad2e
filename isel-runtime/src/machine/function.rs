//! A function in machine code: its flow graph, registers, frame and symbols.

use super::{Assembly, Frame, LineTable, MachineInst, Operand, PhysReg, Register, VirtReg};
use crate::{Description, InstId, MemOperand, NodeFlags, RegClassId};
use smallvec::SmallVec;
use std::any::Any;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A block's position in its function. The entry is block 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BlockId(pub u32);

impl BlockId {
    /// A small number, for side tables.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

impl index_vec::Idx for BlockId {
    #[inline]
    fn from_usize(index: usize) -> Self {
        Self(index as u32)
    }

    #[inline]
    fn index(self) -> usize {
        self.0 as usize
    }
}

/// How often an edge is taken, in units of 2⁻³¹.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Probability(pub u32);

impl Probability {
    /// That of a block's only edge.
    pub const ALWAYS: Self = Self(1 << 31);

    /// The share that `weight` has of `total`, rounded down.
    pub fn ratio(weight: u32, total: u64) -> Self {
        Self((u64::from(weight) * u64::from(Self::ALWAYS.0) / total.max(1)) as u32)
    }
}

/// An edge of the flow graph, as its source has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    /// The block that it leads to.
    pub target: BlockId,
    /// How often it is taken.
    pub probability: Probability,
}

/// An edge that lanes take, where the wave's branches go another way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LaneEdge {
    /// The number of its flow graph, from 1. Graph 0 is that of the branches.
    pub graph: u8,
    /// The block that it leaves.
    pub source: BlockId,
    /// The block that it leads to.
    pub target: BlockId,
}

/// The addresses among which a block's last jump chooses.
#[derive(Clone, Debug)]
pub struct JumpTable {
    /// The symbol by which the code finds it.
    pub name: Arc<str>,
    /// The block of each entry.
    pub targets: Vec<BlockId>,
}

/// A basic block.
#[derive(Clone, Debug, Default)]
pub struct MachineBlock {
    /// Its `PHI` instructions, which come before the others.
    pub phis: Vec<MachineInst>,
    /// Its other instructions. To insert or remove one is to change this list.
    pub instructions: Vec<MachineInst>,
    /// The front end's number for the block that this one was made from.
    pub origin: Option<u32>,
    /// In finished code on its way to MIR: the registers that hold values at its start.
    pub live_ins: Vec<PhysReg>,
    /// The table that it jumps through.
    pub jump_table: Option<Box<JumpTable>>,
    pub(super) successors: SmallVec<[Edge; 2]>,
    predecessors: SmallVec<[BlockId; 4]>,
}

impl MachineBlock {
    /// The edges that leave it. No two have the same target.
    pub fn successors(&self) -> &[Edge] {
        &self.successors
    }

    /// The blocks with an edge to it.
    pub fn predecessors(&self) -> &[BlockId] {
        &self.predecessors
    }
}

/// What a target has noted about a function for its later passes, in a type of its own. A copy shares it.
#[derive(Clone, Default)]
pub struct Facts(Option<Arc<dyn Any + Send + Sync>>);

impl Facts {
    /// Keeps any value.
    pub fn new(facts: impl Any + Send + Sync) -> Self {
        Self(Some(Arc::new(facts)))
    }

    /// The value, if it is a `T`.
    pub fn get<T: Any>(&self) -> Option<&T> {
        self.0.as_ref()?.downcast_ref()
    }

    /// The value to be changed, if it is a `T` and no copy shares it.
    pub fn get_mut<T: Any>(&mut self) -> Option<&mut T> {
        Arc::get_mut(self.0.as_mut()?)?.downcast_mut()
    }

    /// The same, with no borrow of the function.
    pub fn shared<T: Any + Send + Sync>(&self) -> Option<Arc<T>> {
        self.0.clone()?.downcast().ok()
    }
}

/// The machine code of a function. It refers to nothing but its target's [`Description`].
#[derive(Clone, Default)]
pub struct MachineFunction {
    /// The name of its symbol.
    pub name: String,
    /// Each physical register that holds an input, with the virtual one that it is copied to.
    pub live_ins: Vec<(PhysReg, VirtReg)>,
    /// Its stack objects.
    pub frame: Frame,
    /// The name of each global that it refers to, by [`Symbol::id`](crate::Symbol::id).
    pub symbols: BTreeMap<u32, Arc<str>>,
    /// What the target has noted about it.
    pub facts: Facts,
    /// The description of each piece of inline assembly.
    pub assemblies: Vec<Assembly>,
    /// Where its instructions come from in the user's source.
    pub lines: LineTable,
    /// The edges of the other flow graphs, along which some register classes live.
    pub lane_edges: Vec<LaneEdge>,
    /// The blocks in the order of their addresses, once they are laid out. A block that does not end in
    /// a jump then runs into the next.
    pub layout: Vec<BlockId>,
    pub(super) description: Option<&'static Description<'static>>,
    pub(super) operands: Vec<Operand>,
    pub(super) accesses: Vec<MemOperand>,
    pub(super) blocks: Vec<MachineBlock>,
    /// Emptied instruction lists, whose memory serves the next blocks.
    spare_lists: Vec<Vec<MachineInst>>,
    /// The block that [`Self::push`] appends to.
    current: BlockId,
    /// The place that new instructions get.
    place: u32,
    pub(super) classes: Vec<RegClassId>,
    pub(super) last_packed: super::pack::Packed,
}

impl MachineFunction {
    /// An empty function. Unlike the default one, it displays its opcodes and registers by name.
    pub fn new(description: &'static Description<'static>) -> Self {
        Self { description: Some(description), ..Self::default() }
    }

    /// Empties the function and keeps its memory for the next one.
    pub fn clear(&mut self) {
        /// The lists of a function with more blocks than this are given back.
        const SPARE_LISTS: usize = 64;
        let room = SPARE_LISTS - self.spare_lists.len();
        for mut block in self.blocks.drain(..).take(room).rev() {
            block.instructions.clear();
            self.spare_lists.push(block.instructions);
        }
        self.name.clear();
        self.live_ins.clear();
        self.symbols.clear();
        self.assemblies.clear();
        self.lines.clear();
        self.lane_edges.clear();
        self.layout.clear();
        self.operands.clear();
        self.accesses.clear();
        self.classes.clear();
        (self.frame, self.current, self.place, self.facts, self.last_packed) = Default::default();
    }

    /// Makes room for so many more operands, which costs nothing until they are written.
    pub fn reserve_operands(&mut self, count: usize) {
        self.operands.reserve(count);
    }

    /// Makes room for so many more blocks.
    pub fn reserve_blocks(&mut self, count: usize) {
        self.blocks.reserve(count);
    }

    /// Puts each symbol that an operand refers to into [`Self::symbols`].
    pub fn name_symbols(&mut self, name: impl Fn(u32) -> Arc<str>) {
        for operand in &self.operands {
            if let Operand::Symbol(symbol) = operand {
                self.symbols.entry(symbol.id).or_insert_with(|| name(symbol.id));
            }
        }
    }

    /// Adds a block with no instructions and no edges.
    pub fn new_block(&mut self) -> BlockId {
        let instructions = self.spare_lists.pop().unwrap_or_default();
        self.blocks.push(MachineBlock { instructions, ..MachineBlock::default() });
        BlockId(self.blocks.len() as u32 - 1)
    }

    /// The blocks, by [`BlockId`].
    #[inline]
    pub fn blocks(&self) -> &[MachineBlock] {
        &self.blocks
    }

    /// Every block's id, in order.
    pub fn block_ids(&self) -> impl DoubleEndedIterator<Item = BlockId> + use<> {
        (0..self.blocks.len() as u32).map(BlockId)
    }

    /// One block.
    #[inline]
    pub fn block(&self, block: BlockId) -> &MachineBlock {
        &self.blocks[block.index()]
    }

    /// One block, to be changed.
    #[inline]
    pub fn block_mut(&mut self, block: BlockId) -> &mut MachineBlock {
        &mut self.blocks[block.index()]
    }

    /// Adds an edge to the flow graph. If it is there already, it becomes that much more likely.
    pub fn add_edge(&mut self, source: BlockId, target: BlockId, probability: Probability) {
        let edges = &mut self.block_mut(source).successors;
        if let Some(edge) = edges.iter_mut().find(|edge| edge.target == target) {
            edge.probability.0 = edge.probability.0.saturating_add(probability.0);
            return;
        }
        edges.push(Edge { target, probability });
        self.block_mut(target).predecessors.push(source);
    }

    /// Takes an edge out of the flow graph, and gives how likely it was.
    pub fn remove_edge(&mut self, source: BlockId, target: BlockId) -> Option<Probability> {
        self.block_mut(target).predecessors.retain(|block| *block != source);
        let edges = &mut self.block_mut(source).successors;
        let position = edges.iter().position(|edge| edge.target == target)?;
        Some(edges.remove(position).probability)
    }

    /// Gives a block other edges, no two with one target. Unlike [`Self::remove_edge`] it takes no time
    /// for a target's other predecessors, but it leaves those lists to [`Self::find_predecessors`].
    pub fn set_successors(&mut self, block: BlockId, edges: &[Edge]) {
        self.block_mut(block).successors = edges.into();
    }

    /// Makes each block's predecessors agree with the edges.
    pub fn find_predecessors(&mut self) {
        self.blocks.iter_mut().for_each(|block| block.predecessors.clear());
        for source in self.block_ids() {
            for position in 0..self.block(source).successors.len() {
                let target = self.block(source).successors[position].target;
                self.block_mut(target).predecessors.push(source);
            }
        }
    }

    /// The instructions of all blocks, in order.
    pub fn instructions(&self) -> impl Iterator<Item = &MachineInst> {
        self.block_ids()
            .map(|it| self.visit(it))
            .flat_map(|it| it.phis.iter().chain(&it.instructions))
    }

    /// Makes an instruction that is in no block yet.
    #[inline]
    pub fn new_instruction(
        &mut self,
        opcode: impl Into<InstId>,
        operands: &[Operand],
    ) -> MachineInst {
        let first = self.operands.len();
        self.operands.extend_from_slice(operands);
        self.with_operands_from(opcode.into(), first)
    }

    /// Makes an instruction of the last operands, from this one on.
    #[inline]
    pub(super) fn with_operands_from(&self, opcode: InstId, first: usize) -> MachineInst {
        MachineInst {
            opcode,
            flags: NodeFlags::empty(),
            live_implicit_defs: 0,
            place: self.place,
            first_operand: first as u32,
            operand_count: (self.operands.len() - first) as u32,
            has_room: false,
            memory: 0,
        }
    }

    /// Has [`Self::push`] append to this block from now on. At first it appends to the entry.
    pub fn switch_to(&mut self, block: BlockId) {
        self.current = block;
    }

    /// Sets the place of the instructions made from now on.
    #[inline]
    pub fn set_place(&mut self, place: u32) {
        self.place = place;
    }

    /// Appends an instruction to the current block. In a post-select hook, it comes before the hook's own.
    #[inline]
    pub fn push(&mut self, instruction: MachineInst) {
        if self.blocks.is_empty() {
            self.new_block();
        }
        self.blocks[self.current.index()].instructions.push(instruction);
    }

    /// Makes an instruction and appends it, as [`Self::push`] does.
    #[inline]
    pub fn emit(&mut self, opcode: impl Into<InstId>, operands: &[Operand]) {
        let instruction = self.new_instruction(opcode, operands);
        self.push(instruction);
    }

    /// Appends a copy from one register to another.
    #[inline]
    pub fn emit_copy(&mut self, to: impl Into<Register>, from: impl Into<Register>) {
        self.emit(InstId::COPY, &[Operand::def(to), Operand::input(from)]);
    }

    /// Makes a virtual register.
    #[inline]
    pub fn new_register(&mut self, class: impl Into<RegClassId>) -> VirtReg {
        self.classes.push(class.into());
        VirtReg(self.classes.len() as u32 - 1)
    }

    /// The class of a virtual register.
    #[inline]
    pub fn class_of(&self, register: VirtReg) -> RegClassId {
        self.classes[register.index()]
    }

    /// Moves a virtual register to another class.
    pub fn set_class(&mut self, register: VirtReg, class: impl Into<RegClassId>) {
        self.classes[register.index()] = class.into();
    }

    /// Every virtual register.
    pub fn registers(&self) -> impl ExactSizeIterator<Item = VirtReg> + use<> {
        (0..self.classes.len() as u32).map(VirtReg)
    }

    /// The virtual register that holds what `register` held on entry.
    pub fn live_in(&mut self, register: PhysReg, class: impl Into<RegClassId>) -> VirtReg {
        if let Some(&(_, copy)) = self.live_ins.iter().find(|(known, _)| *known == register) {
            return copy;
        }
        let copy = self.new_register(class);
        self.live_ins.push((register, copy));
        copy
    }
}

impl std::fmt::Debug for MachineFunction {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Display::fmt(self, f)
    }
}
