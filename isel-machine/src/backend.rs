//! The passes in their order, and what they share.

use crate::error::Result;
use crate::operands::OperandExt;
use crate::registers::{RegisterFile, Unit};
use crate::{
    Error, InstructionSet, allocate, coalesce, constrain, dead_code, expand, frame, layout,
};
use isel_runtime::isa::Machine;
use isel_runtime::{
    Callbacks, Constraint, InstDesc, InstFlags, InstId, MachineFunction, MachineInst, Operand,
    PhysReg, RegClassId, SubRegIndex, Tables,
};
use rustc_hash::FxHashMap;
use std::cell::{Cell, OnceCell, RefCell};

/// A pass over a machine function. `T` is the target, for its code blocks and its own passes.
pub struct Pass<T> {
    /// Its name for `--print-after`.
    pub name: &'static str,
    /// The pass.
    pub run: fn(&mut T, &mut Backend<'_>, &mut MachineFunction) -> Result<()>,
}

/// The passes that take a selected function to one that [`Backend::assemble`] takes. A target can put
/// its own between them.
pub fn passes<T: Callbacks>() -> Vec<Pass<T>> {
    vec![
        Pass { name: "constrain", run: |_, backend, it| constrain::run(backend, it) },
        Pass { name: "coalesce", run: |_, backend, it| coalesce::run(backend, it) },
        Pass { name: "dead-code", run: |_, backend, it| dead_code::run(backend, it) },
        Pass { name: "allocate", run: |_, backend, it| allocate::run(backend, it) },
        Pass { name: "frame", run: |_, backend, it| frame::run(backend, it) },
        Pass { name: "layout", run: |_, backend, it| layout::run(backend, it) },
        Pass { name: "expand", run: |target, backend, it| expand::run(backend, target, it) },
    ]
}

/// Replaces each pseudo instruction by its expansion, as the pass `expand` does.
///
/// # Errors
/// If one has none.
pub fn expand_pseudos(
    backend: &Backend<'_>,
    callbacks: &dyn Callbacks,
    function: &mut MachineFunction,
) -> Result<()> {
    expand::run(backend, callbacks, function)
}

/// Turns copies to and from named registers into fixed operands, as the pass `constrain` does.
///
/// # Errors
/// If a register is read that nothing has written.
pub fn constrain_operands(backend: &Backend<'_>, function: &mut MachineFunction) -> Result<()> {
    constrain::run(backend, function)
}

/// Gives a constrained function its registers, as the pass `allocate` does.
///
/// # Errors
/// If an instruction's operands cannot all have registers at once.
pub fn allocate_registers(backend: &Backend<'_>, function: &mut MachineFunction) -> Result<()> {
    allocate::run(backend, function)
}

/// Orders the blocks, as the pass `layout` does.
///
/// # Errors
/// None so far.
pub fn lay_out_blocks(backend: &Backend<'_>, function: &mut MachineFunction) -> Result<()> {
    layout::run(backend, function)
}

/// What the passes ask of an opcode.
pub(crate) struct Opcode {
    /// Whether it ties no operands, and its implicit ones are all reserved.
    pub is_unconstrained: bool,
    /// Whether it implicitly writes a register that is allocated.
    pub clobbers: bool,
    /// Whether it can be run again elsewhere, if its operands allow that.
    is_repeatable: bool,
    /// Whether it can go if its first operand is a result that nothing needs.
    pub is_removable: bool,
    /// These take longer to read from the tables.
    pub has_implicit_defs: bool,
    pub is_call: bool,
    is_terminator: bool,
}

/// A target's tables, loaded for the passes. One serves any number of functions, on one thread.
pub struct Backend<'t> {
    /// The target's instructions.
    pub instructions: InstructionSet<'t>,
    /// The target's `Machine`.
    pub machine: Machine,
    /// More registers for the allocator to leave alone, as where a function may use only some.
    pub withheld: Vec<PhysReg>,
    /// Whether the checker runs each allocation on symbols. It does in debug builds.
    pub checks_allocation: bool,
    /// The operand whose register an opcode's result should take if that input dies, as for a shorter encoding.
    pub reused_input: fn(InstId) -> Option<usize>,
    /// A class whose values take turns between odd and even registers, and avoid those that have just become
    /// free. More of its instructions can then change places and run side by side.
    pub alternating_class: Option<RegClassId>,
    opcodes: Vec<OnceCell<Opcode>>,
    /// For each unit: whether an allocatable class has it, and the machine does not reserve it.
    is_managed: Vec<bool>,
    /// For each convention: the managed units that a call destroys.
    pub(crate) clobbered: Vec<Vec<Unit>>,
    pub(crate) last_orders: Cell<Option<allocate::Orders>>,
    part_classes: RefCell<FxHashMap<(RegClassId, SubRegIndex), Option<RegClassId>>>,
}

impl<'t> Backend<'t> {
    /// Loads the tables.
    ///
    /// # Errors
    /// If their file has no `Machine`.
    pub fn new(tables: &'t Tables<'t>) -> Result<Self> {
        let machine =
            tables.isa.machine().ok_or_else(|| Error::new("the pattern file has no `Machine`"))?;
        let (instructions, description) = (InstructionSet::new(tables), &tables.description);
        let file = &instructions.registers;
        let mut is_managed = vec![false; file.unit_count];
        let classes = description.class_ids().map(|it| description.class(it));
        for class in classes.filter(|it| it.allocatable) {
            for member in class.members.iter().filter_map(|it| file.find(it)) {
                file.for_each_unit(member, |unit| is_managed[unit] = true);
            }
        }
        let without = |mut units: Vec<bool>, registers: &[PhysReg]| {
            registers
                .iter()
                .flat_map(|&it| file.units_of(it))
                .for_each(|&it| units[it as usize] = false);
            units
        };
        let is_managed = without(is_managed, &machine.reserved);
        let clobbered = machine.conventions.iter().map(|convention| {
            let is_lost = without(is_managed.clone(), &convention.callee_saved);
            (0..file.unit_count as Unit).filter(|&unit| is_lost[unit as usize]).collect()
        });
        Ok(Self {
            clobbered: clobbered.collect(),
            opcodes: description.instruction_ids().map(|_| OnceCell::new()).collect(),
            reused_input: |_| None,
            alternating_class: None,
            withheld: Vec::new(),
            checks_allocation: cfg!(debug_assertions),
            last_orders: Cell::new(None),
            part_classes: RefCell::default(),
            is_managed,
            instructions,
            machine,
        })
    }

    #[inline]
    pub(crate) fn registers(&self) -> &RegisterFile<'t> {
        &self.instructions.registers
    }

    #[inline]
    pub(crate) fn desc(&self, opcode: InstId) -> InstDesc<'t> {
        self.instructions.tables.description.instruction(opcode)
    }

    #[inline]
    pub(crate) fn opcode(&self, opcode: InstId) -> &Opcode {
        self.opcodes[opcode.0 as usize].get_or_init(|| {
            let desc = self.desc(opcode);
            let [clobbers, reads] = [desc.implicit_defs, desc.implicit_uses]
                .map(|all| all.iter().any(|&it| self.manages(it)));
            let has_ties = desc.operands.iter().any(|it| it.tied_to.is_some() || it.early_clobber);
            let is_repeatable = desc.flags.contains(InstFlags::REMATERIALIZABLE)
                || matches!(opcode, InstId::COPY | InstId::IMPLICIT_DEF);
            Opcode {
                is_unconstrained: !clobbers && !reads && !has_ties,
                is_repeatable: is_repeatable && !reads && desc.implicit_defs.is_empty(),
                clobbers,
                is_removable: opcode.is_standard()
                    || desc.flags.contains(InstFlags::REMATERIALIZABLE)
                        && desc.results == 1
                        && desc.implicit_defs.is_empty(),
                has_implicit_defs: !desc.implicit_defs.is_empty(),
                is_call: desc.flags.contains(InstFlags::CALL),
                is_terminator: desc.flags.contains(InstFlags::TERMINATOR),
            }
        })
    }

    #[inline]
    pub(crate) fn manages_unit(&self, unit: Unit) -> bool {
        self.is_managed[unit as usize]
    }

    /// Whether the allocator may put values into this register, or into a part of it.
    #[inline]
    pub(crate) fn manages(&self, register: PhysReg) -> bool {
        let file = self.registers();
        file.find(register).is_some_and(|it| !file.all_units(it, |unit| !self.is_managed[unit]))
    }

    #[inline]
    pub(crate) fn graph_of(&self, class: RegClassId) -> u8 {
        self.machine.flow_graphs[usize::from(class.0)]
    }

    /// Whether a value can go between the two classes as it would within one, also by way of the stack.
    #[inline]
    pub(crate) fn share_bank(&self, first: RegClassId, second: RegClassId) -> bool {
        let description = &self.instructions.tables.description;
        first == second
            || self.graph_of(first) == self.graph_of(second)
                && (description.class_contains(first, second)
                    || description.class_contains(second, first))
    }

    /// The class that has this part of each register of `class`.
    pub(crate) fn part_class(&self, class: RegClassId, index: SubRegIndex) -> Option<RegClassId> {
        *self.part_classes.borrow_mut().entry((class, index)).or_insert_with(|| {
            let file = self.registers();
            let parts = file.members(class).iter().map(|&whole| file.part(whole, index));
            let parts: Vec<_> = parts.collect::<Option<_>>()?;
            let description = &self.instructions.tables.description;
            let bits = description.subregister_index(index).bits;
            file.largest_class(|it| {
                self.graph_of(it) == self.graph_of(class)
                    // Most classes are ruled out so, and need not be loaded.
                    && bits.is_none_or(|bits| description.class(it).bits <= bits.max(64))
                    && parts.iter().all(|&part| file.is_in(part, it))
            })
        })
    }

    /// The position of the first of a block's terminators, or else its length.
    #[inline]
    pub(crate) fn first_terminator(&self, code: &[MachineInst]) -> usize {
        let ends = |it: &&MachineInst| self.opcode(it.opcode).is_terminator;
        code.len() - code.iter().rev().take_while(ends).count()
    }

    /// For a call: its convention.
    #[inline]
    pub(crate) fn convention_of(&self, opcode: InstId, operands: &[Operand]) -> Option<usize> {
        self.opcode(opcode).is_call.then(|| {
            let mask = |operand: &Operand| match *operand {
                Operand::RegisterMask(mask) => Some(mask as usize),
                _ => None,
            };
            operands.iter().find_map(mask).unwrap_or(0)
        })
    }

    /// Whether an instruction gives its one result the same value wherever it stands, and does no more.
    #[inline]
    pub(crate) fn is_rematerializable(&self, opcode: InstId, operands: &[Operand]) -> bool {
        let is_constant = |operand: &Operand| match operand.physical() {
            Some(register) => !operand.is_def() && self.machine.constants.contains(&register),
            None => operand.as_virtual().is_none(),
        };
        let is_result = |it: &Operand| {
            it.is_def()
                && it.constraint() == Constraint::None
                && it.physical().is_none_or(|it| self.manages(it))
        };
        self.opcode(opcode).is_repeatable
            && operands
                .split_first()
                .is_some_and(|(result, inputs)| inputs.iter().all(is_constant) && is_result(result))
    }
}
