//! Lays out the stack frame, saves and restores registers, and gives each frame index its address. The
//! function has its physical registers.
//!
//! From the top, a frame has the arguments that a variadic function saves, the saved registers, the objects
//! from the largest to the smallest, and the arguments of calls. An offset that is too large for its
//! instruction is left to the target's expansions.

use crate::error::Result;
use crate::operands::OperandExt;
use crate::{Backend, Error};
use isel_runtime::{BlockId, MachineFunction, MachineInst, Operand, PhysReg};

/// The most bytes of a frame.
const SIZE_LIMIT: u64 = (1 << 31) - (1 << 17);
/// A larger frame grows in two steps, so that the registers are saved near the stack pointer.
const ONE_STEP: i64 = 1024;

/// The frame pointer, if the function needs one.
pub(crate) fn pointer(backend: &Backend<'_>, function: &MachineFunction) -> Option<PhysReg> {
    backend
        .machine
        .frame_pointer
        .filter(|_| function.frame.is_dynamic || function.frame.keeps_frame_pointer)
}

/// Offsets count down from the stack pointer on entry, and so are negative.
struct Layout {
    saves: Vec<(PhysReg, i64)>,
    /// The stack pointer while registers are saved and restored, and in between.
    first_step: i64,
    bottom: i64,
    frame_pointer: Option<(PhysReg, i64)>,
    objects: Vec<i64>,
    arguments: i64,
}

pub(crate) fn run(backend: &Backend<'_>, function: &mut MachineFunction) -> Result<()> {
    let survey = Survey::of(backend, function);
    let layout = lay_out(backend, function, &survey)?;
    let base = layout.frame_pointer.filter(|_| function.frame.is_dynamic);
    let base = base.unwrap_or((backend.machine.stack_pointer, layout.bottom));
    survey.with_indices.iter().try_for_each(|it| replace_indices(function, it, &layout, base))?;
    for block in function.block_ids() {
        let code = &function.block(block).instructions;
        let end = backend.first_terminator(code);
        if end < code.len() && function.block(block).successors().is_empty() {
            function.set_place(code[end].place);
            let epilogue = epilogue(backend, function, &layout);
            function.block_mut(block).instructions.splice(end..end, epilogue);
        }
    }
    function.set_place(0);
    let prologue = prologue(backend, function, &layout);
    function.block_mut(BlockId(0)).instructions.splice(..0, prologue);
    Ok(())
}

/// What the code of a function needs of its frame.
struct Survey {
    /// For each unit.
    is_written: Vec<bool>,
    has_calls: bool,
    /// The instructions that name a frame index.
    with_indices: Vec<MachineInst>,
}

impl Survey {
    fn of(backend: &Backend<'_>, function: &MachineFunction) -> Self {
        let (file, mut with_indices) = (backend.registers(), Vec::new());
        let (mut is_written, mut is_called) =
            (vec![false; file.unit_count], vec![false; backend.machine.conventions.len()]);
        let mut write = |register| {
            file.find(register).inspect(|&it| file.for_each_unit(it, |it| is_written[it] = true));
        };
        for instruction in function.blocks().iter().flat_map(|it| &it.instructions) {
            let (operands, mut has_index) = (instruction.operands(function), false);
            for operand in operands {
                has_index |= matches!(operand, Operand::FrameIndex(_));
                if operand.is_def() {
                    operand.physical().into_iter().for_each(&mut write);
                }
            }
            if has_index {
                with_indices.push(*instruction);
            }
            if backend.opcode(instruction.opcode).has_implicit_defs {
                backend.desc(instruction.opcode).implicit_defs.iter().copied().for_each(&mut write);
            }
            backend.convention_of(instruction.opcode, operands).inspect(|&it| is_called[it] = true);
        }
        for (clobbered, _) in backend.clobbered.iter().zip(&is_called).filter(|it| *it.1) {
            clobbered.iter().for_each(|&unit| is_written[unit as usize] = true);
        }
        Self { is_written, has_calls: is_called.contains(&true), with_indices }
    }
}

fn saved_registers(
    backend: &Backend<'_>,
    function: &MachineFunction,
    &Survey { ref is_written, has_calls, .. }: &Survey,
) -> Vec<PhysReg> {
    let (file, machine, pointer) =
        (backend.registers(), &backend.machine, pointer(backend, function));
    let changes = |&it: &PhysReg| file.units_of(it).iter().any(|&unit| is_written[unit as usize]);
    let link = machine.return_address.filter(|it| has_calls || pointer.is_some() || changes(it));
    let convention = machine.conventions.get(function.frame.convention as usize);
    let others = convention.into_iter().flat_map(|it| &it.callee_saved).copied().filter(changes);
    let others =
        others.filter(|&it| ![link, pointer, Some(machine.stack_pointer)].contains(&Some(it)));
    link.into_iter().chain(pointer).chain(others).collect()
}

fn lay_out(backend: &Backend<'_>, function: &MachineFunction, survey: &Survey) -> Result<Layout> {
    let (machine, frame) = (&backend.machine, &function.frame);
    let (align, pushed) = (u64::from(machine.stack_alignment), u64::from(machine.pushed_bytes));
    if frame.is_dynamic && machine.frame_pointer.is_none() {
        return Err(Error::new("a stack that grows as the function runs needs a `FramePointer`"));
    }
    if frame.objects.iter().any(|it| u64::from(it.align) > align) {
        return Err(Error::new(format!(
            "a stack object needs more than the stack's alignment of {align}"
        )));
    }
    // Depths count from the aligned address above what the call has pushed.
    let offset = |depth: u64| pushed as i64 - depth as i64;
    let (registers, has_calls) = (saved_registers(backend, function, survey), survey.has_calls);
    let top = pushed + u64::from(frame.saved_argument_bytes).next_multiple_of(align);
    let (mut depth, mut saves) = (top, Vec::new());
    for register in registers {
        let bits =
            backend.instructions.tables.description.register(register).and_then(|it| it.bits);
        let bytes = u64::from(
            bits.ok_or_else(|| Error::new("a register that is saved is in no class"))?.div_ceil(8),
        );
        depth = (depth + bytes).next_multiple_of(bytes.next_power_of_two().min(align));
        saves.push((register, offset(depth)));
    }
    let first_step = offset(depth.next_multiple_of(align));
    let mut order: Vec<_> = (0..frame.objects.len()).collect();
    order.sort_by_key(|&it| std::cmp::Reverse(frame.objects[it].size));
    let mut objects = vec![0; order.len()];
    for index in order {
        let object = frame.objects[index];
        depth =
            (depth + object.size.min(SIZE_LIMIT + 1)).next_multiple_of(object.align.max(1).into());
        objects[index] = offset(depth);
    }
    depth +=
        u64::from(frame.outgoing_bytes).next_multiple_of(if frame.is_dynamic { align } else { 1 });
    if depth > SIZE_LIMIT {
        return Err(Error::new("the stack frame is larger than the limit of 2 GiB"));
    }
    let bottom =
        if depth == pushed && !has_calls { 0 } else { offset(depth.next_multiple_of(align)) };
    let is_two_steps = !saves.is_empty() && (frame.is_dynamic || -bottom > ONE_STEP);
    Ok(Layout {
        first_step: if is_two_steps { first_step } else { bottom },
        frame_pointer: pointer(backend, function)
            .map(|it| (it, offset(top) + machine.frame_pointer_offset)),
        arguments: pushed as i64 - i64::from(frame.saved_argument_bytes),
        saves,
        bottom,
        objects,
    })
}

/// A frame index becomes the base register, and its offset is added to the immediate that follows it.
#[inline]
fn replace_indices(
    function: &mut MachineFunction,
    instruction: &MachineInst,
    layout: &Layout,
    (base, at): (PhysReg, i64),
) -> Result<()> {
    for position in 0..instruction.operands(function).len() {
        let operands = instruction.operands(function);
        let Operand::FrameIndex(index) = operands[position] else { continue };
        let address = match usize::try_from(index) {
            Ok(object) => layout.objects.get(object).copied(),
            Err(_) => function
                .frame
                .arguments
                .get(!index as usize)
                .map(|it| layout.arguments + i64::from(it.offset)),
        };
        let (Some(address), Some(&Operand::Immediate(offset))) =
            (address, operands.get(position + 1))
        else {
            return Err(Error::at(
                function,
                instruction,
                "a frame index must be followed by an immediate offset",
            ));
        };
        let new = [Operand::input(base), Operand::Immediate(offset.saturating_add(address - at))];
        instruction.operands_mut(function)[position..][..2].copy_from_slice(&new);
    }
    Ok(())
}

fn add(
    backend: &Backend<'_>,
    function: &mut MachineFunction,
    to: PhysReg,
    from: PhysReg,
    offset: i64,
) -> Option<MachineInst> {
    let operands = [Operand::def(to), Operand::input(from), Operand::Immediate(offset)];
    (to != from || offset != 0)
        .then(|| function.new_instruction(backend.machine.add_offset, &operands))
}

fn prologue(
    backend: &Backend<'_>,
    function: &mut MachineFunction,
    layout: &Layout,
) -> Vec<MachineInst> {
    let (stack, step) = (backend.machine.stack_pointer, layout.first_step);
    let mut code = Vec::from_iter(add(backend, function, stack, stack, step));
    for &(register, offset) in &layout.saves {
        let operands =
            [Operand::input(register), Operand::input(stack), Operand::Immediate(offset - step)];
        code.push(function.new_instruction(backend.machine.spill, &operands));
    }
    code.extend(
        layout
            .frame_pointer
            .and_then(|(pointer, at)| add(backend, function, pointer, stack, at - step)),
    );
    code.extend(add(backend, function, stack, stack, layout.bottom - step));
    code
}

fn epilogue(
    backend: &Backend<'_>,
    function: &mut MachineFunction,
    layout: &Layout,
) -> Vec<MachineInst> {
    let (stack, step) = (backend.machine.stack_pointer, layout.first_step);
    let (base, at) = layout
        .frame_pointer
        .filter(|_| function.frame.is_dynamic)
        .unwrap_or((stack, layout.bottom));
    let mut code = Vec::from_iter(add(backend, function, stack, base, step - at));
    for &(register, offset) in &layout.saves {
        let operands =
            [Operand::def(register), Operand::input(stack), Operand::Immediate(offset - step)];
        code.push(function.new_instruction(backend.machine.reload, &operands));
    }
    code.extend(add(backend, function, stack, stack, -step));
    code
}
