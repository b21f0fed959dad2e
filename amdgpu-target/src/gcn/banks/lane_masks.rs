//! Makes a lane mask of each divergent `i1` that passes between blocks. Control flow is structured.
//!
//! An instruction writes a mask whole, also the bits of the lanes that are off. That only matters where
//! those lanes still need their bits: while they wait at the end of an `if`, or after a loop that they
//! have left. So a value that is on its way to such a block is merged into that of the waiting lanes.

use crate::gcn::code::{FunctionExt, OperandExt, Operands, desc};
use crate::gcn::facts::Facts;
use crate::gcn::{Inst, MaskSet, RegClass, reg};
use isel_codegen::analysis::Flow;
use isel_runtime::{BlockId, InstFlags, InstId, MachineFunction, MachineInst, Operand, VirtReg};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// An edge on which lanes wait while others run on.
#[derive(Clone, Copy)]
struct Wait {
    from: BlockId,
    join: BlockId,
    /// The header of the loop that the edge leaves.
    header: Option<BlockId>,
}

/// What is known of a mask.
#[derive(Clone, Copy, PartialEq)]
enum Known {
    Undefined,
    Constant(bool),
    /// It is clear for the lanes that are off in this block.
    Within(BlockId),
    Nothing,
}

#[derive(Clone, Copy, PartialEq)]
struct Mask {
    register: VirtReg,
    known: Known,
}

struct Merger<'a> {
    function: &'a mut MachineFunction,
    masks: &'static MaskSet,
    flow: Flow<BlockId>,
    /// By register: its block, and what is known of it.
    definitions: Vec<(BlockId, Known)>,
}

pub(super) fn run(function: &mut MachineFunction) {
    let is_divergent = |register| function.class_of(register) == RegClass::VReg_1.id();
    let Some(first) = function.registers().position(is_divergent) else { return };
    let is_divergent: Vec<_> = function.registers().map(is_divergent).collect();
    let masks = Facts::of(function).subtarget.masks();
    for register in function.registers().skip(first).filter(|it| is_divergent[it.index()]) {
        function.set_class(register, masks.class);
    }
    let mut waits: Vec<_> =
        function.block_ids().filter_map(|block| wait_after(function, masks, block)).collect();
    if waits.is_empty() {
        return;
    }
    let flow = Flow::of_machine(function);
    let definitions = definitions(function, masks, &flow);
    let is_divergent = |it: &VirtReg| is_divergent.get(it.index()) == Some(&true);
    let mut merger = Merger { function, masks, flow, definitions };
    merger.keep_past_loops(&waits, is_divergent);
    waits.sort_by_key(|wait| wait.join);
    for waits in waits.chunk_by(|a, b| a.join == b.join) {
        for index in 0..merger.function.block(waits[0].join).phis.len() {
            let phi = merger.function.block(waits[0].join).phis[index];
            if phi.operands(merger.function)[0].as_virtual().is_some_and(|it| is_divergent(&it)) {
                merger.phi(&phi, waits);
            }
        }
    }
}

fn wait_after(function: &MachineFunction, masks: &MaskSet, from: BlockId) -> Option<Wait> {
    let code = function.visit(from);
    let branch = code.instructions.iter().nth_back(1)?;
    let target = branch.operands(function).last()?.block()?;
    if branch.opcode == masks.branch_loop {
        let join = code.successors().iter().map(|edge| edge.target).find(|&it| it != target)?;
        return Some(Wait { from, join, header: Some(target) });
    }
    let parts = branch.opcode == masks.branch_if || branch.opcode == masks.branch_else;
    parts.then_some(Wait { from, join: target, header: None })
}

fn definitions(
    function: &MachineFunction,
    masks: &MaskSet,
    flow: &Flow<BlockId>,
) -> Vec<(BlockId, Known)> {
    // A comparison that feeds a value of a whole wave or quad runs in lanes that wait, too.
    let wakers = [Inst::STRICT_WWM.id(), Inst::STRICT_WQM.id()];
    let has_whole_wave = function.instructions().any(|it| wakers.contains(&it.opcode));
    let is_comparison = |opcode| {
        let desc = desc(opcode);
        desc.operands.first().is_some_and(|it| it.class == Some(RegClass::LaneMask.id()))
            && desc.implicit_uses.contains(&reg::EXEC)
            && !desc.flags.contains(InstFlags::MAY_LOAD)
    };
    let mut all = vec![(BlockId(0), Known::Nothing); function.registers().len()];
    for &block in &flow.order {
        let code = function.visit(block);
        for instruction in code.phis.iter().chain(&code.instructions) {
            let operands = instruction.operands(function);
            let Some(result) = operands.first().and_then(|it| it.virtual_def()) else { continue };
            if function.class_of(result) != masks.class {
                continue;
            }
            let known = match (instruction.opcode, operands.get(1)) {
                (InstId::IMPLICIT_DEF, _) => Known::Undefined,
                (InstId::COPY, Some(source)) => {
                    source.as_virtual().map_or(Known::Nothing, |it| all[it.index()].1)
                }
                (opcode, Some(&Operand::Immediate(bits))) if opcode == masks.constant => {
                    Known::Constant(bits != 0)
                }
                (opcode, _) if !has_whole_wave && is_comparison(opcode) => Known::Within(block),
                _ => Known::Nothing,
            };
            all[result.index()] = (block, known);
        }
    }
    all
}

impl Merger<'_> {
    fn mask(&self, register: VirtReg) -> Mask {
        let known = self.definitions.get(register.index()).map_or(Known::Nothing, |it| it.1);
        Mask { register, known }
    }

    /// Has what reads a mask after a loop read each lane's last value of it.
    fn keep_past_loops(&mut self, waits: &[Wait], is_divergent: impl Fn(&VirtReg) -> bool) {
        let exits: FxHashMap<_, _> =
            waits.iter().filter_map(|&wait| Some((wait.header?, wait))).collect();
        if exits.is_empty() {
            return;
        }
        let mut late_reads = Vec::new();
        for &block in &self.flow.order {
            let code = self.function.visit(block);
            for instruction in code.phis.iter().chain(&code.instructions) {
                let operands = instruction.operands(self.function);
                for (position, operand) in operands.iter().enumerate() {
                    let Some(read) = operand.virtual_use().filter(&is_divergent) else { continue };
                    let (made_in, known) = self.definitions[read.index()];
                    let read_in = match instruction.opcode {
                        InstId::PHI => operands[position + 1].block().unwrap_or(block),
                        _ => block,
                    };
                    let left = (self.flow.loops_around(made_in))
                        .take_while(|&header| !self.flow.is_in_loop(read_in, header))
                        .filter_map(|header| exits.get(&header).copied())
                        .filter(|exit| self.flow.dominates(exit.from, read_in));
                    let left: SmallVec<[_; 2]> = left.collect();
                    if !left.is_empty() && matches!(known, Known::Nothing | Known::Within(_)) {
                        late_reads.push((*instruction, position, read, left));
                    }
                }
            }
        }
        let mut kept = FxHashMap::default();
        for (instruction, position, mut read, left) in late_reads {
            for exit in left {
                read = *kept.entry((read, exit.from)).or_insert_with(|| {
                    let mut inputs = [(exit.from, self.mask(read))];
                    self.gather(&mut inputs, &[exit]);
                    inputs[0].1.register
                });
            }
            let operand = &mut instruction.operands_mut(self.function)[position];
            *operand = operand.naming(read);
        }
    }

    fn phi(&mut self, phi: &MachineInst, waits: &[Wait]) {
        let pairs = phi.operands(self.function)[1..].chunks_exact(2);
        let input = |pair: &[Operand]| Some((pair[1].block()?, self.mask(pair[0].as_virtual()?)));
        let mut inputs: SmallVec<[_; 4]> = pairs.filter_map(input).collect();
        inputs.sort_by_key(|&(from, _)| self.flow.rank(from));
        self.gather(&mut inputs, waits);
        for (pair, (from, mask)) in phi.operands_mut(self.function)[1..].chunks_mut(2).zip(inputs) {
            pair.copy_from_slice(&[Operand::input(mask.register), Operand::Block(from)]);
        }
    }

    /// Gives the mask at the end of each of some blocks the bits of the lanes that wait by then. The
    /// blocks are in the flow's order, and the sources of the `waits` are among them.
    fn gather(&mut self, inputs: &mut [(BlockId, Mask)], waits: &[Wait]) {
        // The bits of the waiting lanes from the start of a header on, or from the end of a block.
        let mut gathered = SmallVec::<[(BlockId, Mask); 4]>::new();
        for header in waits.iter().filter_map(|wait| wait.header) {
            let register = self.function.new_register(self.masks.class);
            gathered.push((header, Mask { register, known: Known::Nothing }));
        }
        let headers = gathered.clone();
        let latest = |flow: &Flow<BlockId>, gathered: &[(BlockId, Mask)], block| {
            let earlier = gathered.iter().filter(|it| flow.dominates(it.0, block));
            earlier.max_by_key(|it| flow.rank(it.0)).map(|it| it.1)
        };
        for (from, mask) in inputs {
            if let Some(waiting) = latest(&self.flow, &gathered, *from) {
                *mask = self.merge(*from, waiting, *mask);
            }
            if waits.iter().any(|wait| wait.from == *from) {
                gathered.push((*from, *mask));
            }
        }
        for (header, mask) in headers {
            let mut operands = Operands::from_slice(&[Operand::def(mask.register)]);
            for from in self.function.block(header).predecessors().to_vec() {
                let known = latest(&self.flow, &gathered, from).map(|it| it.register);
                let class = self.masks.class;
                let input = known.unwrap_or_else(|| {
                    self.function
                        .extend_body(from, |it| it.compute(InstId::IMPLICIT_DEF, class, &[]))
                });
                operands.extend([Operand::input(input), Operand::Block(from)]);
            }
            let phi = self.function.new_instruction(InstId::PHI, &operands);
            self.function.block_mut(header).phis.push(phi);
        }
    }

    /// The bits of `active` for the lanes that are on at the end of a block, and else those of `waiting`.
    fn merge(&mut self, block: BlockId, waiting: Mask, active: Mask) -> Mask {
        let masks = self.masks;
        match (waiting.known, active.known) {
            (_, Known::Undefined) => return waiting,
            (Known::Undefined, _) => return active,
            (Known::Constant(first), Known::Constant(second)) if first == second => return active,
            _ if waiting.register == active.register => return active,
            _ => {}
        }
        let register = self.function.extend_body(block, |function| {
            let mut compute =
                |opcode, inputs: &[Operand]| function.compute(opcode, masks.class, inputs);
            let [old, new] = [waiting, active].map(|it| Operand::input(it.register));
            let on = Operand::input(masks.active);
            match (waiting.known, active.known) {
                (Known::Constant(false), Known::Constant(_)) => compute(InstId::COPY, &[on]),
                (Known::Constant(true), Known::Constant(_)) => compute(masks.not, &[on]),
                (Known::Constant(true), _) => compute(masks.or_not, &[new, on]),
                (_, Known::Constant(false)) => compute(masks.and_not, &[old, on]),
                (_, Known::Constant(true)) => compute(masks.or, &[old, on]),
                _ => {
                    let is_masked = active.known == Known::Within(block);
                    let new =
                        if is_masked { active.register } else { compute(masks.and, &[new, on]) };
                    if waiting.known == Known::Constant(false) {
                        return new;
                    }
                    let old = compute(masks.and_not, &[old, on]);
                    compute(masks.or, &[old, new].map(Operand::input))
                }
            }
        });
        Mask { register, known: Known::Nothing }
    }
}
