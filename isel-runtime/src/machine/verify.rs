//! Checks that a machine function is well formed and in SSA form.

use super::{
    AsmPlace, BlockId, Constraint, MachineFunction, MachineInst, Operand, Probability, RegFlags,
    Register,
};
use crate::{Description, InstFlags, InstId};
use std::fmt;

/// A rule that a machine function breaks.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MachineError {
    /// The block where it is broken.
    pub block: BlockId,
    /// The instruction that breaks it, as text, unless the block itself does.
    pub instruction: Option<String>,
    /// What is wrong.
    pub cause: String,
}

impl fmt::Display for MachineError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "in bb.{}", self.block.0)?;
        self.instruction.iter().try_for_each(|text| write!(f, ", `{text}`"))?;
        write!(f, ": {}", self.cause)
    }
}

impl std::error::Error for MachineError {}

/// Where a virtual register is written: its block, and its position there.
type Definition = (BlockId, usize);

struct Verifier<'a> {
    function: &'a MachineFunction,
    description: &'a Description<'a>,
    definitions: Vec<Option<Definition>>,
}

impl MachineFunction {
    /// Checks the flow graph, the operands of each instruction, and that each virtual register is
    /// written once and before it is read in its block.
    pub fn verify(&self, description: &Description<'_>) -> Result<(), MachineError> {
        let definitions = vec![None; self.registers().len()];
        let mut verifier = Verifier { function: self, description, definitions };
        for block in self.block_ids() {
            verifier.edges(block).map_err(|cause| MachineError {
                block,
                instruction: None,
                cause,
            })?;
        }
        verifier.each_instruction(Verifier::record_definitions)?;
        verifier.each_instruction(Verifier::instruction)
    }
}

fn require(holds: bool, cause: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(cause()) }
}

impl Verifier<'_> {
    fn each_instruction(
        &mut self,
        check: fn(&mut Self, &MachineInst, Definition) -> Result<(), String>,
    ) -> Result<(), MachineError> {
        let function = self.function;
        for (block, code) in function.block_ids().zip(function.blocks()) {
            for (position, instruction) in code.phis.iter().chain(&code.instructions).enumerate() {
                check(self, instruction, (block, position)).map_err(|cause| {
                    let is_known = |operand: &Operand| {
                        operand.as_virtual().is_none_or(|it| it.index() < self.definitions.len())
                    };
                    let is_printable = instruction.operands(function).iter().all(is_known);
                    let instruction = is_printable.then(|| function.describe(instruction));
                    MachineError { block, instruction, cause }
                })?;
            }
        }
        Ok(())
    }

    fn edges(&self, block: BlockId) -> Result<(), String> {
        let code = self.function.block(block);
        let total: u64 = code.successors().iter().map(|edge| u64::from(edge.probability.0)).sum();
        require(total <= Probability::ALWAYS.0.into(), || {
            "its edges are more than certain".into()
        })?;
        let is_terminator = |instruction: &&MachineInst| {
            self.description.instruction(instruction.opcode).flags.contains(InstFlags::TERMINATOR)
        };
        let mut ending = code.instructions.iter().skip_while(|it| !is_terminator(it));
        require(ending.all(|it| is_terminator(&it)), || {
            "an instruction follows a terminator".into()
        })
    }

    fn record_definitions(
        &mut self,
        instruction: &MachineInst,
        here: Definition,
    ) -> Result<(), String> {
        for operand in instruction.operands(self.function) {
            let Some(register) = operand.as_virtual() else { continue };
            let unknown = || format!("%{} is not a register of this function", register.index());
            let definition = self.definitions.get_mut(register.index()).ok_or_else(unknown)?;
            if operand.has_flags(RegFlags::DEF) && definition.replace(here).is_some() {
                return Err(format!("%{} is written twice", register.index()));
            }
        }
        Ok(())
    }

    fn instruction(&mut self, instruction: &MachineInst, here: Definition) -> Result<(), String> {
        let (operands, code) = (instruction.operands(self.function), self.function.block(here.0));
        let is_phi = instruction.opcode == InstId::PHI;
        require(is_phi == (here.1 < code.phis.len()), || {
            "the `PHI`s come first, and alone".into()
        })?;
        if is_phi {
            self.phi(operands, here.0)?;
        } else if instruction.opcode == InstId::INLINEASM {
            self.assembly(instruction, operands)?;
        } else if !instruction.opcode.is_standard() {
            self.shape(instruction.opcode, operands)?;
        }
        operands.iter().try_for_each(|&operand| self.operand(operand, operands, here, is_phi))
    }

    fn phi(&self, operands: &[Operand], block: BlockId) -> Result<(), String> {
        let source = |pair: &[Operand]| match pair {
            [Operand::Register { .. }, Operand::Block(source)] => Some(*source),
            _ => None,
        };
        let mut sources: Vec<_> =
            operands.get(1..).unwrap_or_default().chunks(2).map(source).collect();
        let mut expected: Vec<_> =
            self.function.block(block).predecessors().iter().copied().map(Some).collect();
        sources.sort_unstable();
        expected.sort_unstable();
        require(sources == expected, || "a `PHI` has one register for each predecessor".into())
    }

    fn assembly(&self, instruction: &MachineInst, operands: &[Operand]) -> Result<(), String> {
        let assembly = instruction.assembly(self.function).ok_or("it has no description")?;
        let count = assembly.operands.len();
        require(matches!(operands.get(count), Some(Operand::Assembly(_))), || {
            format!("its description does not follow {count} operands")
        })?;
        let fits = |number: usize| match (assembly.place(number), operands[number]) {
            (
                Some(AsmPlace::Register(_)),
                Operand::Register { constraint: Constraint::Tied(_), .. },
            ) => true,
            (Some(AsmPlace::Class(class)), operand) => operand.as_virtual().is_some_and(|it| {
                self.description.class_contains(class, self.function.class_of(it))
            }),
            (Some(AsmPlace::Register(wanted)), Operand::Register { register, .. }) => {
                register == wanted.into()
            }
            (place, operand) => place.is_none() && !matches!(operand, Operand::Register { .. }),
        };
        match (0..count).find(|&number| !fits(number)) {
            Some(number) => Err(format!("operand {number} is not where its description wants it")),
            None => Ok(()),
        }
    }

    fn shape(&self, opcode: InstId, operands: &[Operand]) -> Result<(), String> {
        let listed = self.description.instruction(opcode);
        let is_listed = |it: &&Operand| {
            !it.has_flags(RegFlags::IMPLICIT) && !matches!(it, Operand::RegisterMask(_))
        };
        let explicit = operands.iter().take_while(is_listed).count();
        let wanted = listed.operands.len();
        let fits =
            explicit == wanted || explicit > wanted && listed.flags.contains(InstFlags::VARIADIC);
        require(fits, || format!("it has {explicit} operands, not {wanted}"))?;
        let results = operands[..explicit].iter().filter(|it| it.has_flags(RegFlags::DEF)).count();
        let are_first = operands[..results].iter().all(|it| it.has_flags(RegFlags::DEF));
        require(results == listed.results.into() && are_first, || {
            format!("its first {} operands, and no others, are results", listed.results)
        })
    }

    fn operand(
        &self,
        operand: Operand,
        all: &[Operand],
        here: Definition,
        in_phi: bool,
    ) -> Result<(), String> {
        match operand {
            Operand::Register { register, flags, constraint, .. } => {
                let is_def = flags.contains(RegFlags::DEF);
                let fits = match constraint {
                    Constraint::None => true,
                    Constraint::Tied(result) => {
                        !is_def
                            && all
                                .get(usize::from(result))
                                .is_some_and(|it| it.has_flags(RegFlags::DEF))
                    }
                    Constraint::Fixed(fixed) => {
                        operand.as_virtual().is_some() || register == fixed.into()
                    }
                    Constraint::EarlyClobber => is_def,
                };
                require(fits, || format!("an operand cannot have the constraint {constraint:?}"))?;
                match register {
                    Register::Virtual(read)
                        if !flags.intersects(RegFlags::DEF | RegFlags::UNDEF) =>
                    {
                        let is_input =
                            || self.function.live_ins.iter().any(|&(_, copy)| copy == read);
                        let is_ready = match self.definitions[read.index()] {
                            Some((block, position)) => {
                                in_phi || block != here.0 || position < here.1
                            }
                            None => is_input(),
                        };
                        require(is_ready, || {
                            format!("%{} is read before it is written", read.index())
                        })
                    }
                    _ => Ok(()),
                }
            }
            Operand::Block(target) if !in_phi => {
                let mut edges = self.function.block(here.0).successors().iter();
                require(edges.any(|edge| edge.target == target), || {
                    format!("the block has no edge to bb.{}", target.0)
                })
            }
            Operand::FrameIndex(index) => require(self.function.frame.contains(index), || {
                "the frame has no such object".into()
            }),
            Operand::Symbol(symbol) => {
                require(self.function.symbols.contains_key(&symbol.id), || {
                    "a symbol has no name".into()
                })
            }
            _ => Ok(()),
        }
    }
}
