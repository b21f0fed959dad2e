//! What each instruction of a block must wait for.

use crate::gcn::access::NO_CLOBBER;
use crate::gcn::code::{OperandExt, desc};
use crate::gcn::native::pieces::is_exec;
use crate::gcn::native::shape::shape;
use crate::gcn::registers::{Bank, dwords};
use crate::gcn::{reg, space, traits};
use isel_runtime::{InstFlags, MachineFunction, MachineInst, MemFlags, NodeFlags, RegFlags};

/// The LDS, private memory, and the rest.
pub(super) const SPACES: usize = 3;

/// A set of spaces has a bit for each.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// It depends on nothing but its inputs.
    Movable,
    /// It must stay after the earlier stores to some spaces, and before the later stores to some. It fills `size`
    /// registers of a bank.
    Load { after: u8, before: u8, bank: usize, size: u16 },
    /// It stays where it is, and stores to these spaces.
    Fixed { spaces: u8 },
    /// Nothing passes it.
    Barrier,
}

/// One instruction, or all from one that sets SCC to the last that reads it.
pub(super) struct Node {
    pub start: u32,
    pub end: u32,
    pub kind: Kind,
    inputs: std::ops::Range<u32>,
}

pub(super) struct Graph {
    pub nodes: Vec<Node>,
    inputs: Vec<u32>,
    /// For each instruction: its node.
    owners: Vec<u32>,
    /// For each register: the number of the build that saw it made, and its node.
    makers: Vec<(u32, u32)>,
    builds: u32,
}

fn kind(function: &MachineFunction, instruction: &MachineInst) -> Kind {
    let (shape, operands) = (shape(instruction.opcode), instruction.operands(function));
    // On gfx942 a lane's number may go through M0, which must not happen between another write and its reader.
    let mut is_fixed = instruction.flags.contains(NodeFlags::STRICT)
        || instruction.opcode == crate::gcn::Inst::V_WRITELANE_B32.id()
            && operands[2].as_virtual().is_some();
    for operand in operands {
        let Some(register) = operand.physical() else { continue };
        let is_written = operand.has_flags(RegFlags::DEF);
        if is_written && (is_exec(register) || register == reg::SGPR32) {
            return Kind::Barrier;
        }
        is_fixed |= is_written
            || !is_exec(register)
                && ![reg::SGPR32, reg::SGPR33].contains(&register)
                && !is_trap(register);
    }
    let effects = InstFlags::SIDE_EFFECTS | InstFlags::TERMINATOR | InstFlags::CALL;
    if shape.flags.intersects(effects) || shape.writes_exec || shape.writes_mode {
        return Kind::Barrier;
    }
    if !shape.flags.intersects(InstFlags::MAY_LOAD | InstFlags::MAY_STORE) {
        return if shape.is_pure && !is_fixed { Kind::Movable } else { Kind::Fixed { spaces: 0 } };
    }
    let Some(memory) = instruction.memory(function).filter(|it| it.is_simple()) else {
        return Kind::Barrier;
    };
    let spaces = match () {
        () if shape.has(traits::LDS) => 0b001,
        () if shape.has(traits::SCRATCH) => 0b010,
        () if shape.has(traits::FLAT) => 0b111,
        () => 0b100,
    };
    if shape.flags.contains(InstFlags::MAY_STORE) {
        return Kind::Fixed { spaces };
    }
    let result = operands.first().and_then(|it| it.virtual_def());
    let Some(result) = result.filter(|_| !is_fixed && !shape.reads_m0) else {
        return Kind::Barrier;
    };
    let is_constant = memory.flags.contains(MemFlags::INVARIANT)
        || matches!(memory.address_space, space::CONSTANT | space::CONSTANT_32);
    let before = if is_constant { 0 } else { spaces };
    // That no store comes before a load says nothing of those that follow it.
    let is_unclobbered = memory.flags.contains(NO_CLOBBER);
    let bank = usize::from(Bank::of(function, result) != Bank::Scalar);
    let is_tied = desc(instruction.opcode).operands.iter().any(|it| it.tied_to.is_some());
    let size = if is_tied { 0 } else { dwords(function.class_of(result)) };
    Kind::Load { after: if is_unclobbered { 0 } else { before }, before, bank, size: size as u16 }
}

fn is_trap(register: isel_runtime::PhysReg) -> bool {
    register.number().wrapping_sub(reg::TTMP0.number()) < 16
}

impl Graph {
    pub fn new(function: &MachineFunction) -> Self {
        let makers = vec![(0, 0); function.registers().len()];
        Self { nodes: Vec::new(), inputs: Vec::new(), owners: Vec::new(), makers, builds: 0 }
    }

    pub fn inputs(&self, node: &Node) -> &[u32] {
        &self.inputs[node.inputs.start as usize..node.inputs.end as usize]
    }

    /// The first position from this one on at which a node starts.
    pub fn boundary_from(&self, position: u32) -> u32 {
        let node = &self.nodes[self.owners[position as usize] as usize];
        if node.start == position { position } else { node.end }
    }

    /// Makes the graph of a block's code.
    pub fn build(&mut self, function: &MachineFunction, code: &[MachineInst]) {
        self.builds += 1;
        self.nodes.clear();
        self.inputs.clear();
        self.owners.clear();
        while self.owners.len() < code.len() {
            let (start, number, first_input) =
                (self.owners.len(), self.nodes.len() as u32, self.inputs.len());
            let members = &code[start..][..span(&code[start..])];
            let mut kinds = members.iter().map(|it| kind(function, it));
            let kind = match members {
                [_] => kinds.next().expect("there is one"),
                _ if kinds.all(|it| it == Kind::Movable) => Kind::Movable,
                _ => Kind::Barrier,
            };
            for operand in members.iter().flat_map(|it| it.operands(function)) {
                let Some(maker) = operand.as_virtual().map(|it| &mut self.makers[it.index()])
                else {
                    continue;
                };
                if operand.has_flags(RegFlags::DEF) {
                    *maker = (self.builds, number);
                } else if maker.0 == self.builds && maker.1 != number {
                    self.inputs.push(maker.1);
                }
            }
            self.owners.resize(start + members.len(), number);
            let inputs = first_input as u32..self.inputs.len() as u32;
            self.nodes.push(Node {
                start: start as u32,
                end: self.owners.len() as u32,
                kind,
                inputs,
            });
        }
    }
}

/// How many instructions the first node of some code has.
fn span(code: &[MachineInst]) -> usize {
    let sets_flag = |it: &MachineInst| it.live_implicit_defs & shape(it.opcode).scc_bit != 0;
    let mut count = 1;
    if sets_flag(&code[0]) {
        for (position, instruction) in code.iter().enumerate().skip(1) {
            let shape = shape(instruction.opcode);
            count = if shape.reads_scc { position + 1 } else { count };
            if shape.scc_bit != 0 && !(shape.reads_scc && sets_flag(instruction)) {
                break;
            }
        }
    }
    count
}
