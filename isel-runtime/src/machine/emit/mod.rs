//! Turns selected nodes into machine instructions with virtual registers.

mod assembly;
mod held;
mod plain;

use super::{
    Constraint, MachineFunction, MachineInst, Operand, PhysReg, RegFlags, Register, VirtReg,
};
use crate::{
    Dag, Description, InstDesc, InstFlags, InstId, NodeFlags, Opcode, OperandDesc, Refusal,
    RegClassId, SubRegIndex, Value, ValueType,
};
use held::Held;
use smallvec::SmallVec;
use std::num::NonZeroU32;

/// What the emitter asks a target. The defaults suit a machine with one bank for each type.
pub trait RegisterModel {
    /// The class for a value that no instruction's operand gives one.
    fn class_for(
        &self,
        description: &Description<'_>,
        ty: ValueType,
        _divergent: bool,
    ) -> Option<RegClassId> {
        description.class_ids().find(|&id| {
            let class = description.class(id);
            class.allocatable && class.types.contains(&ty)
        })
    }

    /// The class for a value of type `ty` that is to stay in the bank of `neighbour`.
    fn class_beside(
        &self,
        description: &Description<'_>,
        _neighbour: RegClassId,
        ty: ValueType,
    ) -> Option<RegClassId> {
        self.class_for(description, ty, false)
    }

    /// The class that this subtarget uses where the patterns name `class`.
    fn actual_class(&self, class: RegClassId) -> RegClassId {
        class
    }

    /// Runs an instruction's post-select hook, by its number. A target that has such hooks forwards
    /// this to [`Callbacks::post_select`](crate::Callbacks::post_select).
    fn post_select(
        &mut self,
        _hook: u16,
        _function: &mut MachineFunction,
        _instruction: &mut MachineInst,
    ) -> Result<(), Refusal> {
        Err(Refusal::new("it has a `PostSelectHook`, but the `RegisterModel` has no `post_select`"))
    }
}

#[derive(Clone, Copy, Default)]
struct Progress {
    emitted: bool,
    /// Its inputs were put on the stack above it, and so are emitted when it is on top again.
    has_waited: bool,
    register: Option<Register>,
    /// A virtual register that the value is copied to, and that its instruction may write itself.
    /// It is one more than the register's number.
    destination: Option<NonZeroU32>,
}

/// What is known only of the nodes that glue or a fixed register ties to others.
#[derive(Clone, Copy, Default)]
struct Ties {
    /// The node that takes this one's glue.
    glued_user: Option<Value>,
    /// How many uses are `in_reg` operands that can recompute the value in place.
    recomputed_uses: u32,
    /// How many uses are `in_reg` operands of the register that its instruction leaves it in, and how
    /// many instructions have one of those.
    uses_in_place: u16,
    readers_in_place: u16,
}

/// The scratch space for emitting a DAG. Keeping one between blocks saves allocations.
#[derive(Default)]
pub struct Emitter {
    progress: Vec<Progress>,
    /// It ends after the last value that has any.
    ties: Vec<Ties>,
    stack: Vec<Value>,
}

impl Emitter {
    /// Appends the instructions of a selected DAG to `function`.
    ///
    /// Nodes come in the sequence of `order`, each after those of its inputs that have not come
    /// yet; then the rest of what the root needs. An empty `order` is thus a valid one.
    pub fn emit(
        &mut self,
        dag: &Dag,
        order: &[Value],
        description: &Description<'_>,
        model: &mut impl RegisterModel,
        function: &mut MachineFunction,
    ) -> Result<(), (Value, Refusal)> {
        self.ties.clear();
        self.progress.clear();
        self.progress.resize(dag.value_count(), Progress::default());
        let mut block = Block {
            dag,
            description,
            model,
            function,
            progress: &mut self.progress,
            ties: &mut self.ties,
            held: SmallVec::new(),
        };
        block.survey();
        for &node in order.iter().chain(&[dag.root()]) {
            if block.emit_if_ready(dag.node_of(node)) {
                continue;
            }
            self.stack.push(dag.node_of(node));
            while let Some(&node) = self.stack.last() {
                let (waiting, progress) = (self.stack.len(), &mut block.progress[node.index()]);
                if !progress.emitted {
                    if !std::mem::replace(&mut progress.has_waited, true) {
                        block.push_missing_inputs(node, &mut self.stack);
                    }
                    if self.stack.len() > waiting {
                        continue;
                    }
                    if let Err(error) = block.emit_group(node) {
                        self.stack.clear();
                        return Err(error);
                    }
                }
                self.stack.pop();
            }
        }
        Ok(())
    }
}

struct Block<'a, M> {
    dag: &'a Dag,
    description: &'a Description<'a>,
    model: &'a mut M,
    function: &'a mut MachineFunction,
    progress: &'a mut [Progress],
    ties: &'a mut Vec<Ties>,
    held: SmallVec<[Held; 2]>,
}

impl<M: RegisterModel> Block<'_, M> {
    #[inline]
    fn operand(&self, node: Value, index: usize) -> Value {
        self.dag.resolve(self.dag.operand(node, index))
    }

    #[inline]
    fn ties(&self, value: Value) -> Ties {
        self.ties.get(value.index()).copied().unwrap_or_default()
    }

    fn ties_mut(&mut self, value: Value) -> &mut Ties {
        self.ties.resize(self.ties.len().max(value.index() + 1), Ties::default());
        &mut self.ties[value.index()]
    }

    /// Finds what the graph only records from the user's side.
    fn survey(&mut self) {
        let dag = self.dag;
        for node in dag.live_nodes() {
            // An immediate operand is no instruction.
            if dag.opcode(node) == Opcode::TARGET_CONSTANT {
                self.progress[node.index()].emitted = true;
                continue;
            }

            if let Some(glue) = dag.glue(node) {
                self.ties_mut(dag.node_of(dag.resolve(glue))).glued_user = Some(node);
            }
            if let (Opcode::COPY_TO_REG, Some(Register::Virtual(to))) =
                (dag.opcode(node), dag.as_register(node))
            {
                self.progress[self.operand(node, 0).index()].destination =
                    NonZeroU32::new(to.0 + 1);
            }
            if let Some(source) = self.recomputable_input(node) {
                self.ties_mut(source).recomputed_uses += 1;
            } else if let Some(source) = self.input_in_place(node) {
                let ties = self.ties_mut(source);
                // A value with more readers than are counted is copied like any other.
                let readers = u32::from(ties.readers_in_place) + dag.use_count(node);
                if let Ok(readers) = u16::try_from(readers) {
                    ties.uses_in_place += 1;
                    ties.readers_in_place = readers;
                }
            }
        }
    }

    /// For an `in_reg` node: its value, if an instruction with no other effect or result leaves it
    /// in that very register. Repeating a comparison is cheaper than saving and restoring flags.
    #[inline(always)]
    fn recomputable_input(&self, node: Value) -> Option<Value> {
        if self.dag.opcode(node) != Opcode::IN_REG {
            return None;
        }
        let source = self.operand(node, 0);
        let desc = self.description.instruction(self.dag.opcode(source).instruction()?);
        let [only] = desc.implicit_defs else { return None };
        let repeatable = desc.results == 0
            && self.dag.results(source).len() == 1
            && self.dag.glue(source).is_none()
            && !self.dag.operands(source).iter().any(|&x| self.dag.opcode(x) == Opcode::IN_REG);
        (repeatable && self.dag.as_register(node) == Some((*only).into())).then_some(source)
    }

    /// The nodes that glue ties to this one, first to last.
    fn group(&self, mut node: Value) -> SmallVec<[Value; 4]> {
        while let Some(glue) = self.dag.glue(node) {
            node = self.dag.node_of(self.dag.resolve(glue));
        }
        std::iter::successors(Some(node), |&node| self.ties(node).glued_user).collect()
    }

    #[inline]
    fn push_missing_inputs(&self, node: Value, stack: &mut Vec<Value>) {
        if !self.dag.is_glued(node) {
            return self.push_inputs(node, &[], stack);
        }
        let group = self.group(node);
        group.iter().rev().for_each(|&member| self.push_inputs(member, &group, stack));
    }

    #[inline(always)]
    fn push_inputs(&self, node: Value, group: &[Value], stack: &mut Vec<Value>) {
        let mut push = |input: Value| {
            // What is emitted was not replaced.
            if self.progress[input.index()].emitted {
                return;
            }
            let input = self.dag.standing_node(input);
            if !self.progress[input.index()].emitted
                && (group.is_empty() || !group.contains(&input))
            {
                stack.push(input);
            }
        };
        self.dag.operands(node).iter().rev().copied().for_each(&mut push);
        // The chain is pushed last and so emitted first: operands are then computed late.
        self.dag.chain(node).into_iter().for_each(push);
    }

    #[inline]
    fn emit_group(&mut self, node: Value) -> Result<(), (Value, Refusal)> {
        let group = self.dag.is_glued(node).then(|| self.group(node));
        for &member in group.as_deref().unwrap_or(&[node]) {
            self.progress[member.index()].emitted = true;
            self.emit_node(member).map_err(|why| (member, why))?;
        }
        Ok(())
    }

    #[inline(always)]
    fn emit_node(&mut self, node: Value) -> Result<(), Refusal> {
        let dag = self.dag;
        self.function.set_place(dag.place(node));
        let register = match dag.opcode(node).instruction() {
            None => match (dag.opcode(node), dag.as_register(node)) {
                (Opcode::COPY_TO_REG, Some(to)) => {
                    let from = self.register_of(self.operand(node, 0))?;
                    if let Register::Physical(to) = to {
                        let description = self.description;
                        self.release(|held| description.overlap(held, to))?;
                    }
                    if from != to {
                        self.function.emit_copy(to, from);
                    }
                    return Ok(());
                }
                (Opcode::COPY_FROM_REG, Some(Register::Physical(from))) => {
                    self.copy_out(from, node)?.into()
                }
                (Opcode::COPY_FROM_REG | Opcode::REGISTER, Some(register)) => register,
                (Opcode::ASSERT_SEXT | Opcode::ASSERT_ZEXT | Opcode::FREEZE | Opcode::PIN, _) => {
                    self.register_of(self.operand(node, 0))?
                }
                _ => return Ok(()),
            },
            // Each use gets its own, so that no register is live for the sake of nothing.
            Some(InstId::IMPLICIT_DEF) => return Ok(()),
            Some(InstId::COPY) => self.register_of(self.operand(node, 0))?,
            Some(InstId::COPY_TO_REGCLASS) => {
                let (from, class) = (self.operand(node, 0), self.class_operand(node, 1));
                let from = self.register_in(from, class)?;
                self.copy_to_class(from, class)
            }
            Some(InstId::INLINEASM) => return self.emit_assembly(node),
            Some(InstId::EXTRACT_SUBREG) => self.emit_extract(node)?.into(),
            Some(InstId::INSERT_SUBREG) => self.emit_insert(node)?.into(),
            Some(InstId::SUBREG_TO_REG) => self.emit_widening(node)?.into(),
            Some(InstId::REG_SEQUENCE) => self.emit_sequence(node)?.into(),
            Some(instruction) => {
                let recomputed = self.ties(node).recomputed_uses;
                if recomputed > 0 && recomputed == dag.use_count(node)
                    || self.emit_plainly(node, instruction)
                {
                    return Ok(());
                }
                return self.emit_instruction(node, instruction, true);
            }
        };
        self.progress[node.index()].register = Some(register);
        Ok(())
    }

    fn class_for(&self, value: Value) -> Result<RegClassId, Refusal> {
        let (ty, divergent) = (self.dag.ty(value), self.dag.is_divergent(value));
        self.model.class_for(self.description, ty, divergent).ok_or_else(|| no_class(ty))
    }

    fn class_beside(&self, neighbour: Register, value: Value) -> Result<RegClassId, Refusal> {
        let Register::Virtual(neighbour) = neighbour else { return self.class_for(value) };
        let (neighbour, ty) = (self.function.class_of(neighbour), self.dag.ty(value));
        self.model.class_beside(self.description, neighbour, ty).ok_or_else(|| no_class(ty))
    }

    fn class_operand(&self, node: Value, index: usize) -> RegClassId {
        self.model.actual_class(RegClassId(self.dag.payload(self.operand(node, index)) as u16))
    }

    fn index_operand(&self, node: Value, index: usize) -> SubRegIndex {
        SubRegIndex(self.dag.payload(self.operand(node, index)) as u16)
    }

    fn is_undefined(&self, value: Value) -> bool {
        self.dag.opcode(value) == InstId::IMPLICIT_DEF.into()
    }

    #[inline(never)]
    fn undefined(&mut self, class: RegClassId) -> Register {
        let register = self.function.new_register(class);
        self.function.emit(InstId::IMPLICIT_DEF, &[Operand::def(register)]);
        register.into()
    }

    #[inline(always)]
    fn register_of(&mut self, value: Value) -> Result<Register, Refusal> {
        if self.is_undefined(value) {
            return Ok(self.undefined(self.class_for(value)?));
        }
        self.progress[value.index()].register.ok_or_else(|| self.not_in_register(value))
    }

    #[cold]
    fn not_in_register(&self, value: Value) -> Refusal {
        let operand = self.dag.describe(value, self.description);
        Refusal::new(format!("the operand `{operand}` is not in a register"))
    }

    /// Like `register_of`, but an undefined value starts in the class that it is wanted in.
    #[inline(always)]
    fn register_in(&mut self, value: Value, class: RegClassId) -> Result<Register, Refusal> {
        if self.is_undefined(value) && self.description.class(class).allocatable {
            return Ok(self.undefined(class));
        }
        self.register_of(value)
    }

    fn copy_out(&mut self, from: PhysReg, value: Value) -> Result<VirtReg, Refusal> {
        let to = self.function.new_register(self.class_for(value)?);
        self.function.emit_copy(to, from);
        Ok(to)
    }

    fn copy_to_class(&mut self, from: Register, class: RegClassId) -> Register {
        if matches!(from, Register::Virtual(from) if self.function.class_of(from) == class) {
            return from;
        }
        let to = self.function.new_register(class);
        self.function.emit_copy(to, from);
        to.into()
    }

    /// A register of `class` that holds a value. A copy that this takes is flagged if lanes can differ.
    fn constrain(&mut self, value: Value, class: RegClassId) -> Result<Register, Refusal> {
        let register = self.register_in(value, class)?;
        let Register::Virtual(virtual_register) = register else { return Ok(register) };
        let (description, current) = (self.description, self.function.class_of(virtual_register));
        if description.class_contains(class, current) {
            return Ok(register);
        }
        let usable = |inner| {
            description.class(inner).allocatable && description.class_contains(class, inner)
        };
        let class =
            std::iter::once(class).chain(description.class_ids()).find(|&inner| usable(inner));
        let class =
            class.ok_or_else(|| Refusal::new("an operand's class has no allocatable part"))?;
        let to = self.function.new_register(self.model.actual_class(class));
        let operands = [Operand::def(to), Operand::input(register)];
        let mut copy = self.function.new_instruction(InstId::COPY, &operands);
        copy.flags.set(NodeFlags::DIVERGENT, self.dag.is_divergent(value));
        self.function.push(copy);
        Ok(to.into())
    }

    fn emit_extract(&mut self, node: Value) -> Result<VirtReg, Refusal> {
        let whole = self.register_of(self.operand(node, 0))?;
        let result = self.function.new_register(self.class_beside(whole, node)?);
        let part = Operand::part_of(whole, self.index_operand(node, 1));
        self.function.emit(InstId::COPY, &[Operand::def(result), part]);
        Ok(result)
    }

    fn emit_insert(&mut self, node: Value) -> Result<VirtReg, Refusal> {
        let class = self.class_for(node)?;
        let whole = self.register_in(self.operand(node, 0), class)?;
        let part = self.register_of(self.operand(node, 1))?;
        let result = self.function.new_register(class);
        let index = Operand::SubRegIndex(self.index_operand(node, 2));
        let operands = [Operand::def(result), Operand::input(whole), Operand::input(part), index];
        self.function.emit(InstId::INSERT_SUBREG, &operands);
        Ok(result)
    }

    fn emit_widening(&mut self, node: Value) -> Result<VirtReg, Refusal> {
        let rest = self.operand(node, 0);
        let rest = Operand::Immediate(self.dag.ty(rest).sign_extend(self.dag.payload(rest)));
        let part = self.register_of(self.operand(node, 1))?;
        let result = self.function.new_register(self.class_beside(part, node)?);
        let index = Operand::SubRegIndex(self.index_operand(node, 2));
        let operands = [Operand::def(result), rest, Operand::input(part), index];
        self.function.emit(InstId::SUBREG_TO_REG, &operands);
        Ok(result)
    }

    fn emit_sequence(&mut self, node: Value) -> Result<VirtReg, Refusal> {
        let result = self.function.new_register(self.class_operand(node, 0));
        let mut operands = Operands::new();
        operands.push(Operand::def(result));
        for index in (1..self.dag.operands(node).len()).step_by(2) {
            let part = self.operand(node, index);
            let register = if self.is_undefined(part) {
                self.undefined(self.class_beside(result.into(), part)?)
            } else {
                self.register_of(part)?
            };
            operands.push(Operand::input(register));
            operands.push(Operand::SubRegIndex(self.index_operand(node, index + 1)));
        }
        self.function.emit(InstId::REG_SEQUENCE, &operands);
        Ok(result)
    }

    /// The register that a result is copied to, if that has the class: a terminator leaves no room for a copy.
    #[inline]
    fn result_register(&mut self, result: Value, class: RegClassId) -> VirtReg {
        let destination = self.progress[result.index()].destination.map(|it| VirtReg(it.get() - 1));
        let destination = destination.filter(|&it| self.function.class_of(it) == class);
        destination.unwrap_or_else(|| self.function.new_register(class))
    }

    /// With `keep_results` off, the instruction is a repetition that only sets its implicit def.
    #[inline(never)]
    fn emit_instruction(
        &mut self,
        node: Value,
        opcode: InstId,
        keep_results: bool,
    ) -> Result<(), Refusal> {
        let (dag, desc) = (self.dag, self.description.instruction(opcode));
        let mut operands = Operands::new();
        let (explicit_results, results) = (usize::from(desc.results), dag.data_result_count(node));
        for (number, operand) in desc.operands[..explicit_results].iter().enumerate() {
            let class = match operand.class.map(|class| self.model.actual_class(class)) {
                Some(class) if self.description.class(class).allocatable => class,
                _ if number < results => self.class_for(dag.result(node, number))?,
                _ => return Err(Refusal::new("an unused result has no register class")),
            };
            operands.push(Operand::def(match number < results {
                true => self.result_register(dag.result(node, number), class),
                false => self.function.new_register(class),
            }));
        }
        if keep_results && !self.held.is_empty() {
            self.make_room_for(node, &desc)?;
        }
        let mut fixed_inputs = Vec::new();
        self.add_inputs(node, &desc, &mut operands, &mut fixed_inputs)?;
        let mut instruction = self.function.new_instruction(opcode, &operands);
        instruction.flags = dag.flags(node);
        if desc.flags.intersects(InstFlags::MAY_LOAD | InstFlags::MAY_STORE)
            && let Some(&memory) = dag.memory(node)
        {
            instruction.set_memory(self.function, memory);
        }

        let implicit_results = (explicit_results..results).map(|number| dag.result(node, number));
        for (bit, value) in
            implicit_results.clone().enumerate().take(desc.implicit_defs.len().min(8))
        {
            instruction.live_implicit_defs |= u8::from(dag.use_count(value) > 0) << bit;
        }
        self.define_glued_copies(node, &desc, &mut instruction);
        if let Some(hook) = desc.post_select {
            self.model.post_select(hook, self.function, &mut instruction)?;
        }
        if instruction.opcode == opcode {
            for (operand, listed) in
                instruction.operands_mut(self.function).iter_mut().zip(desc.operands)
            {
                *operand = constrained_as(listed, *operand);
            }
        }
        for (register, source) in fixed_inputs {
            match source {
                FixedInput::Copy(from) => self.function.emit_copy(register, from),
                FixedInput::Repeat(source, opcode) => {
                    self.emit_instruction(source, opcode, false)?
                }
                FixedInput::Held => {}
            }
        }
        for (value, operand) in dag
            .results(node)
            .take(explicit_results.min(results))
            .zip(instruction.operands(self.function))
        {
            self.progress[value.index()].register = operand.as_virtual().map(Register::from);
        }
        self.function.push(instruction);
        if !keep_results {
            return Ok(());
        }
        if !self.held.is_empty() {
            self.held.retain(|held| held.readers > 0);
        }
        for (value, &register) in implicit_results.zip(desc.implicit_defs) {
            let Ties { uses_in_place, readers_in_place, .. } = self.ties(value);
            match dag.use_count(value) {
                0 => {}
                uses if uses == uses_in_place.into() => {
                    self.held.push(Held { register, value, readers: readers_in_place.into() });
                }
                _ => {
                    let copy = self.copy_out(register, value)?;
                    self.progress[value.index()].register = Some(copy.into());
                }
            }
        }
        Ok(())
    }

    /// Adds the node's operands, and lists those that must first be put into fixed registers.
    fn add_inputs(
        &mut self,
        node: Value,
        desc: &InstDesc<'_>,
        operands: &mut Operands,
        fixed_inputs: &mut Vec<(PhysReg, FixedInput)>,
    ) -> Result<(), Refusal> {
        let dag = self.dag;
        for &value in dag.operands(node) {
            let value = dag.resolve(value);
            if let (Opcode::IN_REG, Some(Register::Physical(register))) =
                (dag.opcode(value), dag.as_register(value))
            {
                let repeated = self.recomputable_input(value);
                let source = match repeated.zip(repeated.and_then(|x| dag.opcode(x).instruction()))
                {
                    Some((source, opcode)) => FixedInput::Repeat(source, opcode),
                    None if self.is_held(self.operand(value, 0)) => FixedInput::Held,
                    None => FixedInput::Copy(self.register_of(self.operand(value, 0))?),
                };
                fixed_inputs.push((register, source));
                continue;
            }
            let expected = desc.operands.get(operands.len());
            let operand =
                match (leaf_operand(dag, value), expected.and_then(|operand| operand.class)) {
                    (Some(operand), _) => operand,
                    (None, Some(class)) => {
                        Operand::input(self.constrain(value, self.model.actual_class(class))?)
                    }
                    (None, None) => match self.register_of(value)? {
                        register @ Register::Physical(_) if expected.is_none() => {
                            Operand::register(register, RegFlags::IMPLICIT)
                        }
                        register => Operand::input(register),
                    },
                };
            operands.push(operand);
        }
        for &(register, _) in &*fixed_inputs {
            if !desc.implicit_uses.contains(&register) {
                operands.push(Operand::register(register, RegFlags::IMPLICIT));
            }
        }
        Ok(())
    }

    /// Marks as written the registers that what is glued to the instruction reads.
    fn define_glued_copies(
        &mut self,
        node: Value,
        desc: &InstDesc<'_>,
        instruction: &mut MachineInst,
    ) {
        let mut user = self.ties(node).glued_user;
        while let Some(next) = user {
            let position =
                |register| desc.implicit_defs.iter().take(8).position(|&def| def == register);
            match (self.dag.opcode(next), self.dag.as_register(next)) {
                (Opcode::COPY_FROM_REG, Some(Register::Physical(register))) => {
                    match position(register) {
                        Some(bit) => instruction.live_implicit_defs |= 1 << bit,
                        None if desc.flags.contains(InstFlags::CALL) => {
                            let written =
                                Operand::register(register, RegFlags::IMPLICIT | RegFlags::DEF);
                            instruction.add_operands(self.function, &[written]);
                        }
                        None => {}
                    }
                }
                (opcode, _) => {
                    let reads = opcode
                        .instruction()
                        .map(|id| self.description.instruction(id).implicit_uses);
                    for bit in reads.unwrap_or_default().iter().filter_map(|&read| position(read)) {
                        instruction.live_implicit_defs |= 1 << bit;
                    }
                }
            }
            user = self.ties(next).glued_user;
        }
    }
}

/// The operands of an instruction that is being made.
type Operands = SmallVec<[Operand; 16]>;

/// An operand with the constraint that its description states.
#[inline(always)]
fn constrained_as(listed: &OperandDesc<'_>, operand: Operand) -> Operand {
    match listed.tied_to {
        Some(result) => operand.constrained(Constraint::Tied(result)),
        None if listed.early_clobber => operand.constrained(Constraint::EarlyClobber),
        None => operand,
    }
}

enum FixedInput {
    Copy(Register),
    Repeat(Value, InstId),
    /// It is still in the register.
    Held,
}

fn no_class(ty: ValueType) -> Refusal {
    Refusal::new(format!("no register class holds {ty}"))
}

/// The operand for a leaf that is written into the instruction.
#[inline(always)]
fn leaf_operand(dag: &Dag, value: Value) -> Option<Operand> {
    let (ty, payload) = (dag.ty(value), dag.payload(value));
    match dag.opcode(value) {
        // Flags are 0 or 1; everything wider is signed.
        Opcode::TARGET_CONSTANT if ty == ValueType::I1 => Some(Operand::Immediate(payload as i64)),
        Opcode::TARGET_CONSTANT => Some(Operand::Immediate(ty.sign_extend(payload))),
        Opcode::TARGET_CONSTANT_FP => Some(Operand::Float(ty, payload)),
        Opcode::TARGET_FRAME_INDEX => Some(Operand::FrameIndex(payload as i32)),
        Opcode::TARGET_GLOBAL_ADDRESS => dag.as_symbol(value).map(Operand::Symbol),
        Opcode::BASIC_BLOCK => dag.as_block(value).map(Operand::Block),
        Opcode::REGISTER_MASK => Some(Operand::RegisterMask(payload as u32)),
        _ => None,
    }
}
