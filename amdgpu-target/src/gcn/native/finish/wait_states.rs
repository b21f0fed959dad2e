//! Keeps gfx942's instructions as far apart as its pipelines need (CDNA 3, 4.5 and 7.5). Each instruction between
//! two is one *wait state*, and `s_nop` gives more. The code has no pseudo instruction.
//!
//! | this | and then this | wait states |
//! |---|---|---|
//! | the vector unit writes an SGPR | it reads that | 2, or 4 as a lane's number or for `v_div_fmas` |
//! | the same | vector memory reads it | 5 |
//! | it writes a VGPR | `v_readlane` reads that | 1 |
//! | the same | DPP or a product of matrices reads it | 2 |
//! | a transcendental instruction | another kind reads its result | 1 |
//! | an instruction that chooses the result's half or byte | the vector unit reads or writes that register | 1 |
//! | a dot product | any use of its result, but as the same instruction's sum | 3 |
//! | a product of matrices | a use of its result, or a write of its sum | [up to 19](after_product) |
//! | a store of more than two dwords | the vector unit writes its data | 2 |
//! | the scalar unit writes M0 | a message, or a load into the data share | 1 |
//! | `s_setreg` | `s_getreg`, `s_setreg`, or any vector instruction | 2 |
//!
//! Where LLVM asks for more than the manual, it gets that. The pass also ends each clause that could not be
//! [run again](Clause), and has VCCZ follow VCC.

use super::flow::{self, State};
use super::{Outcome, describe, signal, signalled, slots};
use crate::gcn::code::OperandExt;
use crate::gcn::facts::Facts;
use crate::gcn::native::flow_of;
use crate::gcn::native::shape::shape;
use crate::gcn::{Inst, MatrixTiming, MatrixUnit, Native, Role, matrix_timing, reg, traits};
use isel_machine::Backend;
use isel_runtime::{InstDesc, InstFlags, InstId, MachineFunction, MachineInst, Operand, RegFlags};
use smallvec::SmallVec;

/// The most wait states of one `s_nop` that LLVM counts on.
const LONGEST_NOP: u8 = 8;
/// Other code may start with a write of any VGPR that is only a jump away.
const SETTLED_BY_A_JUMP: u8 = 2;

/// The first of some [`slots`], and the one after the last.
#[derive(Clone, Copy, Default, PartialEq)]
struct Span(u16, u16);

impl Span {
    const VECTORS: Self = Self(slots::VGPR0 as u16, slots::COUNT as u16);

    #[inline]
    fn of(slots: std::ops::Range<usize>) -> Self {
        Self(slots.start as u16, slots.end as u16)
    }

    #[inline]
    fn meets(self, other: Self) -> bool {
        self.0 < other.1 && other.0 < self.1
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Cause {
    /// The vector unit has written SGPRs, VCC or EXEC.
    Scalar,
    /// It has written VGPRs, in a way that takes no longer than usual.
    Vector,
    Trans,
    Shifted,
    Dot(InstId),
    Product(InstId),
    /// A product of so many passes is reading its sum.
    Sum(u8),
    Loaded,
    Stored,
    M0,
    Setting,
}

/// Something that later instructions must mind.
#[derive(Clone, Copy, PartialEq)]
struct Event {
    cause: Cause,
    span: Span,
    /// The wait states since, and the most that any instruction needs.
    age: u8,
    life: u8,
}

/// A run of accesses to scalar or to vector memory. After a fault it is run again from its start, so none of them
/// may overwrite a source (CDNA 3, 8.2). One that is alone may, but for a wide scalar load, which `allocate` sees to.
#[derive(Clone, Default, PartialEq)]
struct Clause {
    /// The traits of its instructions, of any path.
    units: u64,
    reads: SmallVec<[Span; 8]>,
    writes: SmallVec<[Span; 8]>,
    overwrites: bool,
}

#[derive(Clone, Default, PartialEq)]
struct Recent {
    events: SmallVec<[Event; 8]>,
    clause: Clause,
}

impl State for Recent {
    fn join(&mut self, other: &Self) -> bool {
        let old = self.clone();
        for new in &other.events {
            match self.events.iter_mut().find(|it| (it.cause, it.span) == (new.cause, new.span)) {
                Some(known) => known.age = known.age.min(new.age),
                None => self.events.push(*new),
            }
        }
        let (mine, theirs) = (&mut self.clause, &other.clause);
        mine.units |= theirs.units;
        mine.overwrites |= theirs.overwrites;
        theirs.reads.iter().for_each(|&it| include(&mut mine.reads, it));
        theirs.writes.iter().for_each(|&it| include(&mut mine.writes, it));
        *self != old
    }
}

fn include(spans: &mut SmallVec<[Span; 8]>, span: Span) {
    if !spans.contains(&span) {
        spans.push(span);
    }
}

/// An instruction with its registers. Those that it reads have their positions.
struct Step<'f> {
    opcode: InstId,
    desc: InstDesc<'static>,
    operands: &'f [Operand],
    reads: SmallVec<[(Span, u8); 6]>,
    writes: SmallVec<[Span; 2]>,
}

impl<'f> Step<'f> {
    #[inline]
    fn new(function: &'f MachineFunction, instruction: &MachineInst) -> Self {
        let (desc, operands) = (describe(instruction), instruction.operands(function));
        let (mut reads, mut writes) = (SmallVec::new(), SmallVec::new());
        if desc.target_flags & traits::SALU == 0 {
            for (position, &operand) in (0..).zip(operands) {
                match Span::of(slots::of_operand(operand)) {
                    Span(_, 0) => {}
                    span if operand.has_flags(RegFlags::DEF) => writes.push(span),
                    span => reads.push((span, position)),
                }
            }
            let vcc = Span::of(slots::of(reg::VCC));
            reads.extend(desc.implicit_uses.contains(&reg::VCC).then_some((vcc, u8::MAX)));
            writes.extend(desc.implicit_defs.contains(&reg::VCC).then_some(vcc));
        }
        Self { opcode: instruction.opcode, desc, operands, reads, writes }
    }

    #[inline]
    fn has(&self, traits: u64) -> bool {
        self.desc.target_flags & traits != 0
    }

    #[inline]
    fn reads(&self, span: Span) -> bool {
        self.reads.iter().any(|it| it.0.meets(span))
    }

    #[inline]
    fn writes(&self, span: Span) -> bool {
        self.writes.iter().any(|it| it.meets(span))
    }

    fn named(&self, name: &str) -> Option<Operand> {
        self.desc.operand_named(name).map(|it| self.operands[it])
    }

    fn span(&self, name: &str) -> Span {
        self.named(name).map_or(Span(0, 0), |it| Span::of(slots::of_operand(it)))
    }

    /// Whether it reads some registers through another operand than this one.
    fn reads_besides(&self, span: Span, name: &str) -> bool {
        let skipped = self.desc.operand_named(name);
        self.reads.iter().any(|it| it.0.meets(span) && Some(it.1.into()) != skipped)
    }

    /// Whether its result takes a further cycle to get to its place in the register. LLVM also counts a packed
    /// instruction whose first source has its high half in place.
    fn is_shifted(&self) -> bool {
        const HIGH: i64 = 8;
        // Only the long forms can choose.
        self.operands.len() > 4
            && self.named("op_sel").is_some()
            && (self.has(traits::SDWA)
                || self.named("old").is_some()
                || self.named("src0_modifiers").and_then(|it| it.immediate()).unwrap_or(0) & HIGH
                    != 0)
    }

    /// The wait states that must lie between an event and this instruction.
    #[inline]
    fn distance(&self, &Event { cause, span, life, .. }: &Event) -> u8 {
        // LLVM takes a load into the data share for an instruction of the vector unit too.
        let computes = self.has(traits::VALU | traits::TO_LDS);
        let is_lane_read = || shape(self.opcode).role == Role::ReadLane;
        let only_if = |holds: bool, states: u8| if holds { states } else { 0 };
        match cause {
            Cause::M0 => only_if(
                self.has(traits::MESSAGE | traits::GDS | traits::TO_LDS)
                    || self.opcode == Inst::S_TTRACEDATA.id(),
                life,
            ),
            Cause::Setting => only_if(
                is_setting(self.opcode)
                    || self.opcode == Inst::S_GETREG_B32.id()
                    || span == Span::VECTORS && !self.has(traits::SALU | traits::SMEM),
                life,
            ),
            _ if self.has(traits::SALU | traits::SMEM) => 0,
            Cause::Scalar if usize::from(span.0) >= slots::EXEC => life,
            Cause::Scalar if !self.reads(span) => 0,
            Cause::Scalar if !computes || self.has(traits::VMEM) => life,
            Cause::Scalar => {
                let has_lane = is_lane_read() || self.opcode == Inst::V_WRITELANE_B32.id();
                let is_early = has_lane && self.span("src1").meets(span)
                    || [Inst::V_DIV_FMAS_F32.id(), Inst::V_DIV_FMAS_F64.id()]
                        .contains(&self.opcode);
                if is_early { 4 } else { 2 }
            }
            Cause::Vector if !self.reads(span) => 0,
            Cause::Vector if self.has(traits::DPP | traits::MFMA) => life,
            Cause::Vector => is_lane_read().into(),
            Cause::Loaded => only_if(self.has(traits::DPP) && self.reads(span), life),
            Cause::Trans => only_if(computes && !self.has(traits::TRANS) && self.reads(span), life),
            Cause::Shifted => only_if(computes && (self.reads(span) || self.writes(span)), life),
            Cause::Dot(opcode) if opcode == self.opcode => {
                only_if(self.reads_besides(span, "src2"), life)
            }
            Cause::Dot(_) => only_if(self.reads(span) || self.writes(span), life),
            Cause::Stored => only_if(self.writes(span), if computes { life } else { 1 }),
            Cause::Sum(_) => only_if(!self.has(traits::MFMA) && self.writes(span), life),
            Cause::Product(opcode) => after_product(timing(opcode), span, self),
        }
    }
}

fn is_setting(opcode: InstId) -> bool {
    [Inst::S_SETREG_B32.id(), Inst::S_SETREG_IMM32_B32.id()].contains(&opcode)
}

fn timing(opcode: InstId) -> &'static MatrixTiming {
    matrix_timing(opcode).expect("each product has a row")
}

/// The wait states until the vector unit, and until memory, can have a product's result.
fn latencies(product: &MatrixTiming) -> [u8; 2] {
    match (product.unit, product.passes) {
        (MatrixUnit::Doubles, 4) => [6, 9],
        (MatrixUnit::Doubles, _) => [11, 18],
        (MatrixUnit::Singles, passes) => [passes + 2; 2],
        (MatrixUnit::Narrow, passes) => [passes + 3; 2],
    }
}

/// The wait states between a product with some result and a later instruction (CDNA 3, table 37).
fn after_product(first: &MatrixTiming, result: Span, step: &Step<'_>) -> u8 {
    let [for_vector_unit, for_memory] = latencies(first);
    let is_doubles = first.unit == MatrixUnit::Doubles;
    if !step.has(traits::MFMA) {
        return match step.reads(result) {
            true if step.has(traits::VMEM | traits::LDS) => for_memory,
            is_read if is_read || step.writes(result) => for_vector_unit,
            // A fused sum of doubles shares their multiplier.
            _ => 2 * u8::from(is_doubles && step.opcode == Inst::V_FMA_F64.id()),
        };
    }
    // LLVM has a sparse product's sum wait as long as a factor.
    let (sum, is_sparse) = (step.span("sum"), step.named("index").is_some());
    if step.reads_besides(result, "sum") || is_sparse && sum.meets(result) {
        return for_vector_unit;
    }
    let second = timing(step.opcode);
    let is_chained = sum == result && (first.unit, first.passes) == (second.unit, second.passes);
    match first.unit {
        _ if !sum.meets(result) => 0,
        MatrixUnit::Doubles if first.passes == 4 => 4,
        _ if is_chained => 2 * u8::from(first.passes == 2),
        MatrixUnit::Singles => first.passes,
        _ => first.passes + 1,
    }
}

pub(in crate::gcn::native) fn run(
    _: &mut Native,
    _: &mut Backend<'_>,
    function: &mut MachineFunction,
) -> Outcome {
    let replays = Facts::of(function).subtarget.may_replay_loads();
    let flow = flow_of(function);
    // A function's first wait and its caller's jump settle all that a caller leaves.
    flow::rewrite(function, &flow, Recent::default(), |function, _, old, recent, out| {
        for (position, instruction) in old.iter().enumerate() {
            function.set_place(instruction.place);
            if is_vccz_stale(function, instruction, &old[..position]) {
                let operands = [Operand::def(reg::VCC), Operand::input(reg::VCC)];
                out.push(function.new_instruction(Inst::S_MOV_B64, &operands));
                recent.pass(1);
            }
            recent.add(function, instruction, replays, out);
        }
    });
    Ok(())
}

/// Whether a branch tests VCCZ, and the block's code before it does not end with a write of all of VCC. A write of
/// one half leaves that flag as it was.
#[inline]
fn is_vccz_stale(function: &MachineFunction, branch: &MachineInst, before: &[MachineInst]) -> bool {
    let written = |it: &MachineInst| {
        let results = it.operands(function).iter().filter(|it| it.has_flags(RegFlags::DEF));
        let mut all = results
            .filter_map(|it| it.physical())
            .chain(describe(it).implicit_defs.iter().copied());
        all.find(|it| matches!(*it, reg::VCC | reg::VCC_LO | reg::VCC_HI))
    };
    [Inst::S_CBRANCH_VCCZ.id(), Inst::S_CBRANCH_VCCNZ.id()].contains(&branch.opcode)
        && before.iter().rev().find_map(written) != Some(reg::VCC)
}

impl Clause {
    /// Whether an access must start a new one. LLVM also has no store follow a load.
    fn excludes(&self, step: &Step<'_>, unit: u64) -> bool {
        self.units & unit != 0
            && (self.overwrites
                || step.desc.flags.contains(InstFlags::MAY_STORE) && !self.writes.is_empty()
                || self.writes.iter().any(|&it| step.reads(it))
                || step
                    .writes
                    .iter()
                    .any(|&it| step.reads(it) || self.reads.iter().any(|read| read.meets(it))))
    }

    fn add(&mut self, step: &Step<'_>, unit: u64) {
        if self.units & unit == 0 {
            self.end();
        }
        self.units = unit;
        self.overwrites |= step.writes.iter().any(|&it| step.reads(it));
        step.reads.iter().for_each(|it| include(&mut self.reads, it.0));
        step.writes.iter().for_each(|&it| include(&mut self.writes, it));
    }

    #[inline]
    fn end(&mut self) {
        if self.units != 0 {
            *self = Self::default();
        }
    }
}

impl Recent {
    /// Lets some wait states go by that are no access to memory.
    fn pass(&mut self, states: u8) {
        self.age(states);
        self.clause.end();
    }

    #[inline]
    fn age(&mut self, states: u8) {
        self.events.retain(|it| {
            it.age = it.age.saturating_add(states);
            it.age < it.life
        });
    }

    /// The wait states that an instruction still needs.
    #[inline]
    fn missing(&self, step: &Step<'_>, unit: u64) -> u8 {
        let is_transfer = step.desc.flags.intersects(InstFlags::CALL | InstFlags::RETURN)
            && step.opcode != Inst::S_ENDPGM.id();
        let needed = |event: &Event| match is_transfer {
            // Other code knows nothing of these, and the jump is one more.
            true if event.life > SETTLED_BY_A_JUMP || event.cause == Cause::Setting => {
                event.life - 1
            }
            _ => step.distance(event),
        };
        let missing = self.events.iter().map(|it| needed(it).saturating_sub(it.age));
        missing.fold(self.clause.excludes(step, unit).into(), u8::max)
    }

    #[inline]
    fn add(
        &mut self,
        function: &mut MachineFunction,
        instruction: &MachineInst,
        replays: bool,
        out: &mut Vec<MachineInst>,
    ) {
        let step = Step::new(function, instruction);
        let unit = [traits::SMEM, traits::VMEM]
            .into_iter()
            .find(|&it| replays && step.has(it))
            .unwrap_or(0);
        let mut missing = self.missing(&step, unit);
        if missing > 0 {
            self.pass(missing);
        }
        let is_nop = instruction.opcode == Inst::S_NOP.id();
        self.age(if is_nop {
            1 + (signalled(function, instruction) as u8 & (LONGEST_NOP - 1))
        } else {
            1
        });
        if unit == 0 {
            self.clause.end()
        } else {
            self.clause.add(&step, unit)
        }
        self.note(&step);
        drop(step);
        while missing > 0 {
            let states = missing.min(LONGEST_NOP);
            out.push(signal(function, Inst::S_NOP, u32::from(states) - 1));
            missing -= states;
        }
        out.push(*instruction);
    }

    #[inline]
    fn note(&mut self, step: &Step<'_>) {
        let mut note = |cause, span, life| self.events.push(Event { cause, span, age: 0, life });
        if step.has(traits::SALU) {
            let first = step.operands.first().filter(|it| it.has_flags(RegFlags::DEF));
            if first.and_then(|it| it.physical()) == Some(reg::M0)
                || step.desc.implicit_defs.contains(&reg::M0)
            {
                note(Cause::M0, Span(0, 0), 1);
            } else if is_setting(step.opcode) {
                let field = step.named("simm16").and_then(|it| it.immediate()).unwrap_or(0);
                let bits = field >> 6 & 31..=(field >> 6 & 31) + (field >> 11 & 31);
                // Bit 28 of MODE has the vector unit skip its instructions.
                let skips = field & 63 == 1 && bits.contains(&28);
                note(Cause::Setting, if skips { Span::VECTORS } else { Span(0, 0) }, 2);
            } else if step.desc.flags.contains(InstFlags::CALL) {
                self.events.push(Event {
                    cause: Cause::Vector,
                    span: Span::VECTORS,
                    age: 1,
                    life: SETTLED_BY_A_JUMP,
                });
            }
        } else if step.has(traits::MFMA) {
            let product = timing(step.opcode);
            note(Cause::Product(step.opcode), step.writes[0], latencies(product)[1]);
            // LLVM has a sparse product's index in the place of its sum.
            for name in ["sum", "index"].into_iter().filter(|_| product.unit == MatrixUnit::Narrow)
            {
                note(Cause::Sum(product.passes), step.span(name), product.passes - 1);
            }
        } else if step.has(traits::VALU) {
            for &span in &step.writes {
                if !span.meets(Span::VECTORS) {
                    note(Cause::Scalar, span, 5);
                    continue;
                }
                note(Cause::Vector, span, 2);
                if step.has(traits::TRANS) {
                    note(Cause::Trans, span, 1);
                } else if step.is_shifted() {
                    note(Cause::Shifted, span, 1);
                }
                if step.has(traits::DOT) {
                    note(Cause::Dot(step.opcode), span, 3);
                }
            }
        } else if step.has(traits::VMEM | traits::LDS) {
            step.writes.iter().for_each(|&span| note(Cause::Loaded, span, 2));
            // No address has more than two VGPRs.
            let data = step
                .reads
                .iter()
                .map(|it| it.0)
                .find(|it| it.meets(Span::VECTORS) && it.1 - it.0 > 2);
            data.filter(|_| step.has(traits::VMEM)).inspect(|&span| note(Cause::Stored, span, 2));
        }
    }
}
