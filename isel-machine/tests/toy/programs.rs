//! Random functions in SSA form, with every kind of operand and any flow graph.

use crate::{Inst, RegClass, TABLES, reg, subreg};
use fastrand::Rng;
use isel_runtime::{
    BlockId, Constraint, InstId, LaneEdge, MachineFunction, Operand, PhysReg, Probability,
    RegClassId, RegFlags, VirtReg,
};

const CLASSES: [RegClass; 5] =
    [RegClass::Scalar, RegClass::Low, RegClass::Lane, RegClass::ScalarPair, RegClass::LanePair];

/// An instruction's operands take at most so many registers of a bank, so that they always fit.
const ROOM: u32 = 4;

pub fn is_lane(class: RegClassId) -> bool {
    [RegClass::Lane.id(), RegClass::LanePair.id()].contains(&class)
}

pub fn width(class: RegClassId) -> u32 {
    TABLES.description.class(class).bits / 32
}

struct Generator {
    rng: Rng,
    function: MachineFunction,
    block: BlockId,
    /// What each variable holds now. It keeps its class.
    variables: Vec<VirtReg>,
    instructions: i64,
}

/// A function with so many variables, whose regions nest so deep and follow one another so often.
pub fn random(seed: u64, variables: usize, depth: u32, length: usize) -> MachineFunction {
    let mut function = MachineFunction::new(&TABLES.description);
    let (block, rng) = (function.new_block(), Rng::with_seed(seed));
    let inputs = [(reg::S1, RegClass::Scalar), (reg::V2, RegClass::Lane)];
    let variables_first = inputs.map(|(register, class)| function.live_in(register, class));
    let mut this =
        Generator { rng, function, block, variables: variables_first.into(), instructions: 0 };
    for number in 0..variables {
        let value = this.function.new_register(CLASSES[number % CLASSES.len()]);
        this.emit(Inst::WORK, vec![Operand::def(value)]);
        this.variables.push(value);
    }
    (0..length).for_each(|_| this.region(depth));
    for value in this.variables.clone().into_iter().filter(|it| it.index() % 4 > 0) {
        this.emit(Inst::WORK, vec![Operand::input(value)]);
    }
    this.function.emit(Inst::RETURN, &[]);
    this.function
}

impl Generator {
    /// The last operand tells the instruction from all others.
    fn emit(&mut self, opcode: Inst, mut operands: Vec<Operand>) {
        self.instructions += 1;
        operands.push(Operand::Immediate(self.instructions));
        self.function.emit(opcode, &operands);
    }

    fn class(&self, variable: usize) -> RegClassId {
        self.function.class_of(self.variables[variable])
    }

    fn any(&mut self, accepts: impl Fn(RegClassId) -> bool) -> usize {
        loop {
            let variable = self.rng.usize(..self.variables.len());
            if accepts(self.class(variable)) {
                return variable;
            }
        }
    }

    fn value(&mut self, accepts: impl Fn(RegClassId) -> bool) -> VirtReg {
        let variable = self.any(accepts);
        self.variables[variable]
    }

    fn assign(&mut self, variable: usize) -> VirtReg {
        self.variables[variable] = self.function.new_register(self.class(variable));
        self.variables[variable]
    }

    fn named(&mut self, class: RegClassId) -> PhysReg {
        if is_lane(class) {
            reg::V0.offset(self.rng.u16(..6))
        } else {
            reg::S0.offset(self.rng.u16(..6))
        }
    }

    fn work(&mut self) {
        let is_call = self.rng.u32(..6) == 0;
        let (mut results, mut inputs, mut copies) = (Vec::new(), Vec::new(), Vec::new());
        // For each bank: the registers before and after, and whether one is named before and after.
        let (mut used, mut names) = ([[0; 2]; 2], [[false; 2]; 2]);
        let old = self.variables.clone();
        for _ in 0..self.rng.usize(1..6) {
            let variable = self.any(|_| true);
            let (class, kind) = (self.class(variable), self.rng.u32(..9));
            let ([before, after], [named_before, named_after]) =
                (&mut used[usize::from(is_lane(class))], &mut names[usize::from(is_lane(class))]);
            let (size, input) = (width(class), Operand::input(old[variable]));
            let (can_read, can_write) = (*before + size <= ROOM, *after + size <= ROOM && !is_call);
            let is_wide = class != RegClass::Low.id();
            match kind {
                0 if can_read && size == 1 && !std::mem::replace(named_before, true) => {
                    let register = self.named(class);
                    self.function.emit_copy(register, old[variable]);
                    inputs.push(Operand::register(register, RegFlags::IMPLICIT));
                    *before += size;
                }
                1 if *after < ROOM && size == 1 && !std::mem::replace(named_after, true) => {
                    let register = self.named(class);
                    inputs.push(Operand::register(register, RegFlags::IMPLICIT | RegFlags::DEF));
                    copies.extend(self.rng.bool().then_some((variable, register)));
                    *after += size;
                }
                2 | 3 if can_read && can_write && is_wide => {
                    let result = Operand::def(self.assign(variable));
                    inputs.extend(
                        (kind == 2)
                            .then(|| input.constrained(Constraint::Tied(results.len() as u8))),
                    );
                    results.push(if kind == 2 {
                        result
                    } else {
                        result.constrained(Constraint::EarlyClobber)
                    });
                    (*before, *after) = (*before + size, *after + size);
                }
                4 | 5 if can_write => {
                    results.push(Operand::def(self.assign(variable)));
                    *after += size;
                }
                _ if can_read => {
                    inputs.push(if size == 2 && self.rng.bool() {
                        Operand::part_of(old[variable], subreg::sub1)
                    } else {
                        input
                    });
                    *before += size;
                }
                _ => {}
            }
        }
        self.emit(if is_call { Inst::CALL } else { Inst::WORK }, [results, inputs].concat());
        for (variable, register) in copies {
            let value = self.assign(variable);
            self.function.emit_copy(value, register);
        }
    }

    /// A constant, a copy, or a pair that is put together or taken apart.
    fn shuffle(&mut self) {
        let variable = self.any(|_| true);
        let class = self.class(variable);
        let fits = |size| move |it| width(it) == size && (is_lane(class) || !is_lane(it));
        let ([low, high], pair) =
            ([(); 2].map(|()| Operand::input(self.value(fits(1)))), self.value(fits(2)));
        let [first, second] = [subreg::sub0, subreg::sub1].map(Operand::SubRegIndex);
        let part = if self.rng.bool() { subreg::sub0 } else { subreg::sub1 };
        let (opcode, inputs) = match (width(class), self.rng.u32(..5)) {
            (1, 0) => (
                if is_lane(class) { Inst::SET_V } else { Inst::SET_S }.id(),
                vec![Operand::Immediate(self.rng.i64(0..4))],
            ),
            (1, 1) => {
                (InstId::COPY, vec![if self.rng.bool() { low } else { Operand::input(reg::ZERO) }])
            }
            (1, _) => (InstId::COPY, vec![Operand::part_of(pair, part)]),
            (_, 0) => (InstId::COPY, vec![Operand::input(pair)]),
            (_, 1) => {
                (InstId::INSERT_SUBREG, vec![Operand::input(pair), low, Operand::SubRegIndex(part)])
            }
            (_, 2) => {
                let [nothing, half] = [(); 2].map(|()| self.function.new_register(class));
                self.function.emit(InstId::IMPLICIT_DEF, &[Operand::def(nothing)]);
                self.function.emit(
                    InstId::INSERT_SUBREG,
                    &[Operand::def(half), Operand::input(nothing), low, first],
                );
                (InstId::INSERT_SUBREG, vec![Operand::input(half), high, second])
            }
            _ => (InstId::REG_SEQUENCE, vec![low, first, high, second]),
        };
        let result = Operand::def(self.assign(variable));
        self.function.emit(opcode, &[vec![result], inputs].concat());
    }

    fn region(&mut self, depth: u32) {
        for _ in 0..self.rng.usize(..5) {
            match self.rng.u32(..if depth == 0 { 6 } else { 9 }) {
                0..=3 => self.work(),
                4 | 5 => self.shuffle(),
                6 => self.divergence(depth - 1),
                _ => self.tangle(depth - 1),
            }
        }
    }

    fn enter(&mut self, block: BlockId) {
        self.block = block;
        self.function.switch_to(block);
    }

    fn lane_edge(&mut self, source: BlockId, target: BlockId) {
        self.function.lane_edges.push(LaneEdge { graph: 1, source, target });
    }

    fn jump(&mut self, opcode: Inst, target: BlockId, others: &[Operand]) {
        self.function.emit(opcode, &[&[Operand::Block(target)], others].concat());
        self.function.add_edge(self.block, target, Probability::ratio(1, 2));
    }

    fn add_phi(&mut self, block: BlockId, variable: usize) {
        let result = self.function.new_register(self.class(variable));
        let phi = self.function.new_instruction(InstId::PHI, &[Operand::def(result)]);
        self.function.block_mut(block).phis.push(phi);
    }

    fn feed_phis(
        &mut self,
        block: BlockId,
        inputs: impl Iterator<Item = VirtReg>,
        source: BlockId,
    ) {
        for (position, input) in inputs.enumerate() {
            let mut phi = self.function.block(block).phis[position];
            phi.add_operands(&mut self.function, &[Operand::input(input), Operand::Block(source)]);
            self.function.block_mut(block).phis[position] = phi;
        }
    }

    fn take_phis(&mut self, block: BlockId, variables: &[usize]) {
        for (&variable, phi) in variables.iter().zip(&self.function.block(block).phis) {
            self.variables[variable] = phi.operands(&self.function)[0].as_virtual().unwrap();
        }
    }

    /// A few blocks that branch to one another at random. Only some variables carry their values across.
    fn tangle(&mut self, depth: u32) {
        let mut carried: Vec<_> = (0..self.variables.len()).collect();
        self.rng.shuffle(&mut carried);
        carried.truncate(self.rng.usize(..12));
        let blocks: Vec<_> = (0..self.rng.usize(2..5)).map(|_| self.function.new_block()).collect();
        blocks.iter().for_each(|&block| carried.iter().for_each(|&it| self.add_phi(block, it)));
        let outside = self.variables.clone();
        for &next in &blocks {
            let other = Some(blocks[self.rng.usize(..blocks.len())]).filter(|&it| it != next);
            for target in other.into_iter().chain([next]) {
                // An input may come from another variable, so that the moves of an edge form cycles.
                let classes: Vec<_> = carried.iter().map(|&it| self.class(it)).collect();
                let own = carried.iter().zip(classes).map(|(&it, class)| {
                    if self.rng.bool() { self.variables[it] } else { self.value(|it| it == class) }
                });
                let inputs: Vec<_> = own.collect();
                self.feed_phis(target, inputs.into_iter(), self.block);
                self.lane_edge(self.block, target);
                let condition = [Operand::input(self.value(|it| !is_lane(it)))];
                if target == next {
                    self.jump(Inst::JUMP, next, &[])
                } else {
                    self.jump(Inst::IF, target, &condition)
                }
            }
            self.enter(next);
            self.variables.clone_from(&outside);
            self.take_phis(next, &carried);
            self.region(depth);
        }
    }

    /// The wave runs both arms, and a lane one of them.
    fn divergence(&mut self, depth: u32) {
        let (head, [then, flip, otherwise, join]) =
            (self.block, [(); 4].map(|()| self.function.new_block()));
        let lanes: Vec<_> =
            (0..self.variables.len()).filter(|&it| is_lane(self.class(it))).collect();
        let before = self.variables.clone();
        let mut ends = Vec::new();
        for (opcode, arm) in [(Inst::DIVERGE, then), (Inst::FLIP, otherwise)] {
            self.jump(opcode, arm, &[]);
            self.lane_edge(head, arm);
            self.enter(arm);
            lanes.iter().for_each(|&it| self.variables[it] = before[it]);
            self.region(depth);
            self.lane_edge(self.block, join);
            ends.push((self.block, self.variables.clone()));
            if arm == then {
                self.jump(Inst::JUMP, flip, &[]);
                self.enter(flip);
            }
        }
        self.jump(Inst::REJOIN, join, &[]);
        let changed: Vec<_> =
            lanes.into_iter().filter(|&it| ends[0].1[it] != ends[1].1[it]).collect();
        changed.iter().for_each(|&it| self.add_phi(join, it));
        for (source, values) in ends {
            self.feed_phis(join, changed.iter().map(|&it| values[it]), source);
        }
        self.enter(join);
        self.take_phis(join, &changed);
    }
}
