//! Does the work of a scalar instruction on the vector unit, as `banks.td` says.

use crate::gcn::code::{FunctionExt, OperandExt, Operands, desc, dword, is_inline_integer};
use crate::gcn::operands::limit_scalar_sources;
use crate::gcn::registers::{actual_class, is_vector};
use crate::gcn::{FormSource, Inst, RegClass, Subtarget, VECTOR_FORMS, VectorForm};
use isel_runtime::{InstId, MachineFunction, MachineInst, Operand, VirtReg};
use smallvec::SmallVec;
use std::sync::LazyLock;

/// The form that can take an instruction's place. A comparison's gives its answer as a lane mask.
pub(super) fn form_of(
    subtarget: &Subtarget,
    function: &MachineFunction,
    instruction: &MachineInst,
) -> Option<&'static VectorForm> {
    static BY_SCALAR: LazyLock<Vec<&VectorForm>> = LazyLock::new(|| {
        let mut forms: Vec<_> = VECTOR_FORMS.iter().collect();
        forms.sort_by_key(|form| form.scalar);
        forms
    });
    let later = &BY_SCALAR[BY_SCALAR.partition_point(|form| form.scalar < instruction.opcode)..];
    let mut own = later.iter().take_while(|form| form.scalar == instruction.opcode);
    let form = own.find(|form| subtarget.has(form.needs))?;
    let gives_flag_too = instruction.live_implicit_defs != 0 && desc(form.scalar).results > 0;
    let names_register = instruction.operands(function).iter().any(|it| it.physical().is_some());
    (!gives_flag_too && !names_register).then_some(form)
}

/// Appends the form of `scalar`, which writes `result`. `mask` stands for what that reads in SCC.
pub(super) fn emit(
    subtarget: &Subtarget,
    function: &mut MachineFunction,
    (form, scalar): (&VectorForm, &MachineInst),
    result: VirtReg,
    mask: Option<VirtReg>,
) {
    let inputs =
        Operands::from_slice(&scalar.operands(function)[desc(scalar.opcode).results.into()..]);
    let emit_one = |function: &mut MachineFunction, result, inputs: &[Operand]| {
        let sources = form.sources.iter().map(|it| source(function, it, inputs));
        let sources: SmallVec<[_; 4]> = sources.chain(mask.map(Operand::input)).collect();
        let (vector, mut sources) = (desc(form.vector), sources.into_iter());
        let operand =
            |(position, listed): (usize, &isel_runtime::OperandDesc<'_>)| match listed.class {
                _ if position == 0 => Operand::def(result),
                Some(class) if position < usize::from(vector.results) => {
                    Operand::def(function.new_register(actual_class(subtarget, class)))
                }
                Some(_) => sources.next().expect("a form lists each source"),
                None => Operand::Immediate(0),
            };
        let operands: Operands = vector.operands.iter().enumerate().map(operand).collect();
        let mut instruction = function.new_instruction(form.vector, &operands);
        instruction.flags = scalar.flags;
        limit_scalar_sources(subtarget, function, &mut instruction);
        function.push(instruction);
    };
    if !form.is_by_halves {
        return emit_one(function, result, &inputs);
    }
    let halves = [0, 1].map(|half| {
        let inputs: Operands = inputs.iter().map(|&it| half_of(function, it, half)).collect();
        let result = function.new_register(RegClass::VGPR_32);
        emit_one(function, result, &inputs);
        Operand::input(result)
    });
    function.join(result, halves);
}

fn source(function: &mut MachineFunction, source: &FormSource, inputs: &[Operand]) -> Operand {
    let value = match source.input.map(|position| inputs[position as usize]) {
        None => source.number,
        Some(Operand::Immediate(value)) if source.width < 32 => {
            value >> source.first & ((1 << source.width) - 1)
        }
        Some(Operand::Immediate(value)) => value,
        Some(other) => {
            debug_assert_eq!(source.width, 32, "only an immediate can be taken apart");
            return other.as_virtual().map_or(other, Operand::input);
        }
    };
    match Operand::Immediate(value) {
        inline if is_inline_integer(value) => inline,
        literal => Operand::input(function.compute(Inst::S_MOV_B32, RegClass::SReg_32, &[literal])),
    }
}

fn half_of(function: &mut MachineFunction, whole: Operand, half: u32) -> Operand {
    let Some(whole) = whole.as_virtual() else {
        let value = whole.immediate().expect("an input is a register or a number");
        return Operand::Immediate(((value >> (32 * half)) as i32).into());
    };
    let class =
        if is_vector(function.class_of(whole)) { RegClass::VGPR_32 } else { RegClass::SReg_32 };
    Operand::input(function.compute(InstId::COPY, class, &[Operand::part_of(whole, dword(half))]))
}
