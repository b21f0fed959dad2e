//! Tells the hardware which recent result an instruction needs, so that other waves issue until that is ready
//! (RDNA 3, 5.7). The code is right without this. Only far branches come after it, since it counts instructions.

use super::{Outcome, describe, rewrite, signal, signalled, slots};
use crate::gcn::facts::Facts;
use crate::gcn::{Features, Inst, Native, depctr, traits};
use isel_machine::Backend;
use isel_runtime::{MachineFunction, MachineInst, Operand};

/// The cycles until the result of each kind of instruction is ready, if one issues in each.
pub(in crate::gcn::native) const VALU_CYCLES: u32 = 5;
pub(in crate::gcn::native) const TRANS_CYCLES: u32 = 10;
const SALU_CYCLES: u32 = 2;
/// The code for the nearest instruction of each kind, and how many codes there are.
const VALU_CODES: (u32, u32) = (1, 4);
const TRANS_CODES: (u32, u32) = (5, 3);
const SALU_CODE: u32 = 9;
/// The second delay of an instruction may be for one that comes so many after the first.
const MOST_SKIPPED: usize = 5;

/// The last instruction that wrote a register.
#[derive(Clone, Copy, Default)]
struct Writer {
    kind: u64,
    ready: u32,
    /// Its number among the instructions of its kind, from 1.
    number: u32,
}

/// The instructions of one kind, which finish in order.
#[derive(Default)]
struct Pipeline {
    issued: u32,
    done: u32,
}

impl Pipeline {
    /// The code that waits for the instruction of this number, if one must and can.
    fn wait(&mut self, number: u32, (first, count): (u32, u32)) -> Option<u32> {
        let is_pending = number > self.done;
        self.done = self.done.max(number);
        (is_pending && self.issued - number < count).then(|| first + self.issued - number)
    }
}

struct Delays {
    is_wave32: bool,
    writers: Vec<Writer>,
    cycle: u32,
    plain: Pipeline,
    trans: Pipeline,
    /// Where the last `s_delay_alu` is, if it has room for another delay.
    open: Option<usize>,
}

pub(in crate::gcn::native) fn run(
    _: &mut Native,
    _: &mut Backend<'_>,
    function: &mut MachineFunction,
) -> Outcome {
    let mut delays = Delays {
        is_wave32: Facts::of(function).subtarget.has(Features::WAVE32),
        writers: vec![Writer::default(); slots::AGPR0],
        cycle: 0,
        plain: Pipeline::default(),
        trans: Pipeline::default(),
        open: None,
    };
    rewrite(function, |function, old, out| {
        (delays.open, delays.cycle) = (None, delays.cycle + TRANS_CYCLES);
        old.iter().for_each(|instruction| delays.add(function, instruction, out));
        Ok(())
    })
}

impl Delays {
    #[inline]
    fn add(
        &mut self,
        function: &mut MachineFunction,
        instruction: &MachineInst,
        out: &mut Vec<MachineInst>,
    ) {
        let desc = describe(instruction);
        let kind = desc.target_flags & (traits::SALU | traits::VALU | traits::TRANS);
        let waits_for_all = desc.target_flags & (traits::VMEM | traits::LDS) != 0
            || instruction.opcode == Inst::S_WAITCNT_DEPCTR.id()
                && signalled(function, instruction) as u16 & depctr::VA_VDST == 0;
        if waits_for_all {
            self.cycle += TRANS_CYCLES;
        }
        if kind == 0 || desc.target_flags & traits::CONTROL != 0 {
            return out.push(*instruction);
        }
        let (mut plain, mut trans, mut scalar, mut ready) = (0, 0, false, self.cycle);
        slots::for_each(function, instruction, &desc, self.is_wave32, |access| {
            // A scalar instruction has its own unit's results at once.
            let is_late =
                |it: &&Writer| it.ready > self.cycle && (it.kind | kind) & traits::VALU != 0;
            // A call or a return does not itself read the values that it passes.
            let is_read = !(access.writes || access.is_extra && kind == traits::SALU);
            for writer in self.writers[access.slots].iter().filter(|_| is_read).filter(is_late) {
                match writer.kind {
                    traits::SALU => scalar = true,
                    traits::VALU => plain = plain.max(writer.number),
                    _ => trans = trans.max(writer.number),
                }
                ready = ready.max(writer.ready);
            }
        });
        if ready > self.cycle {
            let codes = [
                self.trans.wait(trans, TRANS_CODES),
                self.plain.wait(plain, VALU_CODES),
                scalar.then_some(SALU_CODE),
            ];
            let mut codes = codes.into_iter().flatten();
            if let Some(first) = codes.next() {
                function.set_place(instruction.place);
                self.write(function, first, codes.next(), out);
            }
        }
        out.push(*instruction);
        let (cycles, pipeline) = match kind {
            traits::SALU => (SALU_CYCLES, None),
            traits::VALU => (VALU_CYCLES, Some(&mut self.plain)),
            _ => (TRANS_CYCLES, Some(&mut self.trans)),
        };
        let number = pipeline.map_or(0, |it| {
            it.issued += 1;
            it.issued
        });
        let writer = Writer { kind, ready: ready + cycles, number };
        slots::for_each(function, instruction, &desc, self.is_wave32, |access| {
            if access.writes {
                self.writers[access.slots].fill(writer);
            }
        });
        self.cycle = ready + 1;
    }

    fn write(
        &mut self,
        function: &mut MachineFunction,
        first: u32,
        second: Option<u32>,
        out: &mut Vec<MachineInst>,
    ) {
        let open = self.open.take().map(|at| (at, out.len() - at - 1));
        if let Some((at, skipped)) = open.filter(|it| second.is_none() && it.1 <= MOST_SKIPPED) {
            let both = signalled(function, &out[at]) | (skipped as u32) << 4 | first << 7;
            out[at].operands_mut(function)[0] = Operand::Immediate(both.into());
            return;
        }
        self.open = second.is_none().then_some(out.len());
        out.push(signal(function, Inst::S_DELAY_ALU, first | second.unwrap_or(0) << 7));
    }
}
