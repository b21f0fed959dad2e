//! Fills the cycles in which an instruction waits for an input with later arithmetic that need not wait.
//!
//! Chains that do not depend on each other then take turns, which also gives dual issue its pairs. Nothing else
//! changes its order, and nothing moves up to where it would be the first to wait for a load.

use super::graph::{Graph, Kind};
use super::pressure::{Lives, Pressure, max};
use crate::gcn::code::OperandExt;
use crate::gcn::native::finish::delays::{TRANS_CYCLES, VALU_CYCLES};
use crate::gcn::native::shape::shape;
use crate::gcn::traits;
use isel_runtime::{Lists, MachineFunction, MachineInst};

/// How many nodes ahead a filler is looked for.
const WINDOW: u32 = u64::BITS;

#[derive(Clone, Copy, Default)]
struct State {
    /// How many of its inputs and of its users are not placed yet.
    missing_inputs: u32,
    missing_users: u32,
    /// The cycle at which the inputs that are placed are ready, and how many its own result takes.
    ready: u32,
    cycles: u32,
    /// For each bank: one more than the last load that it reads.
    loads: [u32; 2],
    /// The registers of its result, if it may move up.
    size: Option<Pressure>,
    is_placed: bool,
    /// Whether its result lives earlier than it would have.
    is_early: bool,
}

#[derive(Default)]
pub(super) struct Interleaver {
    states: Vec<State>,
    edges: Vec<(u32, u32)>,
    cycle: u32,
    /// For each bank: one more than the last load that has been waited for.
    awaited: [u32; 2],
    /// The registers of the early results.
    extra: Pressure,
}

impl Interleaver {
    /// Gives `new` the code in its new order, which needs at most `room` more registers.
    pub fn run(
        &mut self,
        (function, graph, lives): (&MachineFunction, &Graph, &Lives<'_>),
        code: &[MachineInst],
        room: Pressure,
        new: &mut Vec<MachineInst>,
    ) {
        self.survey((function, graph, lives), code);
        let (users, count) = (Lists::new(graph.nodes.len(), &self.edges), graph.nodes.len() as u32);
        new.clear();
        // Bit `n` of `fillers` is set if node `head + n` may move up, and has its inputs. Those before `end` are seen.
        let (mut head, mut end, mut fillers, mut follows_load) = (0, 0, 0u64, false);
        while head < count {
            while end < count.min(head + WINDOW)
                && (end == head || graph.nodes[end as usize - 1].kind != Kind::Barrier)
            {
                fillers |= u64::from(self.is_filler(end)) << (end - head);
                end += 1;
            }
            let is_load = matches!(graph.nodes[head as usize].kind, Kind::Load { .. });
            // A clause of loads stays whole.
            let may_fill = self.stalls(head) && !(is_load && follows_load);
            let filler = may_fill.then(|| self.first_ready(head, fillers & !1, room)).flatten();
            let number = filler.unwrap_or(head);
            let node = &graph.nodes[number as usize];
            new.extend_from_slice(&code[node.start as usize..node.end as usize]);
            self.place(graph, number, filler.is_some());
            (fillers, follows_load) =
                (fillers & !(1 << (number - head)), is_load && filler.is_none());
            let (ready, loads) = self.result_of(graph, number);
            for &user in users.of(number as usize) {
                let state = &mut self.states[user as usize];
                state.missing_inputs -= 1;
                (state.ready, state.loads) = (state.ready.max(ready), max(state.loads, loads));
                if user < end && self.is_filler(user) {
                    fillers |= 1 << (user - head);
                }
            }
            while head < count && self.states[head as usize].is_placed {
                self.settle(head);
                (head, fillers) = (head + 1, fillers >> 1);
            }
        }
    }

    fn survey(
        &mut self,
        (function, graph, lives): (&MachineFunction, &Graph, &Lives<'_>),
        code: &[MachineInst],
    ) {
        self.states.clear();
        self.edges.clear();
        (self.cycle, self.awaited, self.extra) = Default::default();
        for (number, node) in (0..).zip(&graph.nodes) {
            let (instruction, inputs) = (&code[node.start as usize], graph.inputs(node));
            let shape = shape(instruction.opcode);
            let cycles = match () {
                () if shape.has(traits::TRANS) => TRANS_CYCLES,
                () if shape.has(traits::VALU) => VALU_CYCLES,
                // A copy or a tuple mostly needs no instruction.
                () => u32::from(!instruction.opcode.is_standard()),
            };
            let results = instruction.operands(function).iter().filter_map(|it| it.virtual_def());
            let may_move = node.kind == Kind::Movable && shape.has(traits::VALU);
            let size = may_move.then(|| results.fold([0; 2], |all, it| sum(all, lives.size(it))));
            // A carry that is next to its reader can have VCC, and so the short forms.
            let size = size.filter(|it| it.contains(&0));
            for &input in inputs {
                self.states[input as usize].missing_users += 1;
                self.edges.push((input, number));
            }
            let missing_inputs = inputs.len() as u32;
            self.states.push(State { missing_inputs, cycles, size, ..State::default() });
        }
    }

    fn is_filler(&self, number: u32) -> bool {
        let state = &self.states[number as usize];
        state.missing_inputs == 0 && state.size.is_some()
    }

    fn stalls(&self, number: u32) -> bool {
        let State { ready, loads, .. } = self.states[number as usize];
        ready > self.cycle || loads[0] > self.awaited[0] || loads[1] > self.awaited[1]
    }

    fn first_ready(&self, head: u32, mut fillers: u64, room: Pressure) -> Option<u32> {
        while fillers != 0 {
            let number = head + fillers.trailing_zeros();
            let needed = sum(self.extra, self.states[number as usize].size?);
            if !self.stalls(number) && needed[0] <= room[0] && needed[1] <= room[1] {
                return Some(number);
            }
            fillers &= fillers - 1;
        }
        None
    }

    fn place(&mut self, graph: &Graph, number: u32, is_early: bool) {
        for &input in graph.inputs(&graph.nodes[number as usize]) {
            self.states[input as usize].missing_users -= 1;
            if self.states[input as usize].missing_users == 0 {
                self.settle(input);
            }
        }
        let state = &mut self.states[number as usize];
        (state.is_placed, state.is_early) = (true, is_early);
        state.size.filter(|_| is_early).inspect(|&size| self.extra = sum(self.extra, size));
        if state.cycles > 0 {
            self.awaited = max(self.awaited, state.loads);
            self.cycle = self.cycle.max(state.ready) + 1;
        }
    }

    /// The cycle at which the result of a node that was just placed is ready, and the loads that it waits for.
    fn result_of(&self, graph: &Graph, number: u32) -> (u32, [u32; 2]) {
        let State { ready, cycles, loads, .. } = self.states[number as usize];
        match graph.nodes[number as usize].kind {
            Kind::Load { bank, .. } => {
                (0, [0, 1].map(|it| if it == bank { number + 1 } else { 0 }))
            }
            _ if cycles == 0 => (ready, loads),
            _ => (self.cycle - 1 + cycles, [0; 2]),
        }
    }

    /// Notes that a result is dead, or that it would be live by now anyway.
    fn settle(&mut self, number: u32) {
        let state = &mut self.states[number as usize];
        if let Some(size) = state.size.filter(|_| std::mem::take(&mut state.is_early)) {
            self.extra = [0, 1].map(|bank| self.extra[bank] - size[bank]);
        }
    }
}

fn sum(first: Pressure, second: Pressure) -> Pressure {
    [first[0] + second[0], first[1] + second[1]]
}
