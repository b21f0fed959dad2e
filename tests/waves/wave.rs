//! Runs one wave to its end: branches, calls, waits, and what crosses lanes.

use crate::arithmetic::Arithmetic;
use crate::code::{Code, Generation, Instruction, Operand};
use crate::memory::Memory;
use crate::registers::{Counter, Registers};

const MOST_STEPS: usize = 200_000;

pub struct Wave<'a, 'b> {
    pub code: &'a Code,
    pub arithmetic: &'a mut Arithmetic<'b>,
    pub registers: Registers,
    pub memory: Memory,
    pub generation: Generation,
    /// The number of the instruction that runs, which also stands for its address.
    pub position: usize,
}

impl Wave<'_, '_> {
    pub fn run(&mut self) {
        for _ in 0..MOST_STEPS {
            let instruction = &self.code.instructions[self.position];
            if instruction.name == "S_ENDPGM" {
                return;
            }
            self.position = self.jump(instruction).unwrap_or_else(|| {
                self.step(instruction);
                self.position + 1
            });
        }
        panic!("the wave does not end");
    }

    /// Where the wave goes on, if the instruction is one that decides that.
    fn jump(&mut self, instruction: &Instruction) -> Option<usize> {
        let (registers, next) = (&mut self.registers, self.position + 1);
        let is_taken = match &*instruction.name {
            "S_SETPC_B64_return" => return Some(registers.read(&instruction.inputs[0], 0) as usize),
            "SI_CALL" => {
                registers.write(&instruction.results[0], 0, next as u128);
                true
            }
            "S_BRANCH" => true,
            name => match name.strip_prefix("S_CBRANCH_")? {
                test @ ("SCC0" | "SCC1") => {
                    (*registers.dword("scc", 0) & 1 == 1) == (test == "SCC1")
                }
                test => {
                    let mask = registers.mask(if test.starts_with("VCC") { "vcc" } else { "exec" });
                    (registers.read(&mask, 0) != 0) == test.ends_with("NZ")
                }
            },
        };
        let label = instruction
            .inputs
            .iter()
            .find_map(|it| if let Operand::Label(label) = it { Some(label) } else { None });
        Some(if is_taken { self.code.labels[label?] } else { next })
    }

    fn step(&mut self, instruction: &Instruction) {
        let (registers, Instruction { name, results, inputs, .. }) =
            (&mut self.registers, instruction);
        let field = |first: u32, bits: u32| (inputs[0].number() >> first) as usize % (1 << bits);
        match &**name {
            // The fields are those of the ISA manuals.
            "S_WAITCNT" if self.generation == Generation::Gfx9 => {
                registers.wait(Counter::Vector, field(14, 2) << 4 | field(0, 4));
                registers.wait(Counter::Shared, field(8, 4));
            }
            "S_WAITCNT" => [(Counter::Vector, 10), (Counter::Shared, 4)]
                .into_iter()
                .for_each(|it| registers.wait(it.0, field(it.1, 6))),
            "S_WAIT_LOADCNT_DSCNT" => [(Counter::Vector, 8), (Counter::Shared, 0)]
                .into_iter()
                .for_each(|it| registers.wait(it.0, field(it.1, 6))),
            "S_WAIT_DSCNT" | "S_WAIT_STORECNT_DSCNT" => {
                registers.wait(Counter::Shared, field(0, 6))
            }
            "S_WAIT_LOADCNT" => registers.wait(Counter::Vector, field(0, 6)),
            "S_WAIT_KMCNT" => registers.wait(Counter::Scalar, field(0, 5)),
            "S_CLAUSE" | "S_DELAY_ALU" | "S_NOP" | "V_NOP_e32" | "S_SENDMSG" => {}
            _ if name.starts_with("S_WAIT") => {}
            "S_GETPC_B64" => registers.write(&results[0], 0, self.position as u128),
            "V_READFIRSTLANE_B32" | "V_READLANE_B32" => {
                let first = registers.active_lanes().first().copied().unwrap_or(0);
                let lane = inputs
                    .get(1)
                    .map_or(first, |it| registers.read(it, 0) as usize % registers.lanes);
                let value = registers.read(&inputs[0], lane);
                registers.write(&results[0], 0, value);
            }
            "V_WRITELANE_B32" => {
                let [value, lane] = [0, 1].map(|it| registers.read(&inputs[it], 0));
                registers.write(&results[0], lane as usize % registers.lanes, value);
            }
            _ if name.starts_with("V_ACCVGPR") || name == "V_MOV_B64_e32" => {
                for lane in registers.active_lanes() {
                    let value = registers.read(&inputs[0], lane);
                    registers.write(&results[0], lane, value);
                }
            }
            _ if name.contains("_SAVEEXEC") => {
                let (exec, source) = (registers.mask("exec"), inputs[0].clone());
                let old = registers.read(&exec, 0);
                let inputs = if name.contains("N1") {
                    vec![exec.clone(), source]
                } else {
                    vec![source, exec.clone()]
                };
                let name = name.replace("_SAVEEXEC", "").replace("N1", "N2");
                self.arithmetic.run(
                    registers,
                    &Instruction { name, results: vec![exec], inputs, ..Default::default() },
                );
                registers.write(&results[0], 0, old);
            }
            _ => {
                if !self.memory.run(
                    registers,
                    instruction,
                    &self.arithmetic.input_names(name),
                    self.generation,
                ) {
                    self.arithmetic.run(registers, instruction);
                }
            }
        }
    }
}
