//! The sources of arithmetic instructions: what they fold, and how much of that one can hold.

use super::{Inst, TABLES, node, reg};
use isel_runtime::{Dag, MachineFunction, MachineInst, Opcode, Operand, PhysReg, Value, ValueType};
use smallvec::SmallVec;

/// The `sel` of a source that is in no constant buffer.
const NO_SELECTOR: i64 = -1;

const SIGN_BIT: u32 = 1 << 31;

/// The register that stands for a constant.
fn inline_constant(bits: u32) -> Option<PhysReg> {
    match bits {
        0 => Some(reg::ZERO),
        1 => Some(reg::ONE_INT),
        _ if bits == 0.5f32.to_bits() => Some(reg::HALF),
        _ if bits == 1f32.to_bits() => Some(reg::ONE),
        _ => None,
    }
}

pub(super) struct Source {
    /// A constant is an immediate until [`place`] has seen the whole instruction.
    value: Value,
    negated: bool,
    absolute: bool,
    selector: i64,
}

impl Source {
    pub fn plain(dag: &mut Dag, value: Value) -> Self {
        let mut source = Self { value, negated: false, absolute: false, selector: NO_SELECTOR };
        let [inner] = dag.as_node(value, Opcode::BITCAST).unwrap_or([value]);
        if let Some(bits) = dag.as_bits(inner) {
            // A true `i1` has all bits set.
            source.value = immediate(dag, dag.ty(inner).sign_extend(bits) as u32);
        } else if let Some([selector]) = dag.as_node(inner, node::buffer_constant) {
            source.selector = dag.payload(selector) as i64;
            source.value = dag.register(ValueType::I32, reg::ALU_CONST);
        }
        source
    }

    /// A float in a register. The hardware takes the absolute value first, and negates after.
    pub fn modified(dag: &Dag, mut value: Value, has_absolute: bool) -> Self {
        let (mut negated, mut absolute) = (false, false);
        loop {
            match dag.opcode(value) {
                Opcode::FNEG => negated ^= !absolute,
                Opcode::FABS if has_absolute => absolute = true,
                _ => return Self { value, negated, absolute, selector: NO_SELECTOR },
            }
            value = dag.operand(value, 0);
        }
    }

    pub fn float(dag: &mut Dag, value: Value, has_absolute: bool) -> Self {
        let Self { mut value, mut negated, absolute, .. } =
            Self::modified(dag, value, has_absolute);
        if let Some(bits) = dag.as_bits(value).map(|bits| bits as u32)
            && [-0.5, -1.0].contains(&f32::from_bits(bits))
        {
            negated ^= !absolute;
            value = immediate(dag, bits ^ SIGN_BIT);
        }
        Self { negated, absolute, ..Self::plain(dag, value) }
    }

    /// The operands of a source. No source is addressed relative to an index.
    pub fn wide(self) -> (Value, i64, i64, i64, i64) {
        (self.value, self.negated.into(), 0, self.absolute.into(), self.selector)
    }

    pub fn narrow(self) -> (Value, i64, i64, i64) {
        (self.value, self.negated.into(), 0, self.selector)
    }
}

fn immediate(dag: &mut Dag, bits: u32) -> Value {
    dag.target_constant(ValueType::I32, bits.into())
}

/// Gives each constant source its register. An instruction has one literal, and reads two halves of
/// constant buffers' rows; what goes beyond that is moved into a register first.
pub(super) fn place(function: &mut MachineFunction, instruction: &mut MachineInst) {
    let description = TABLES.description.instruction(instruction.opcode);
    let to_selector = if super::narrow_instruction(instruction.opcode).is_some() { 3 } else { 4 };
    let mut operands = SmallVec::<[_; 24]>::from_slice(instruction.operands(function));
    let (mut literal, mut halves) = (None, SmallVec::<[i64; 2]>::new());
    for (at, operand) in description.operands.iter().enumerate() {
        let Some(class) = operand.class else { continue };
        let mut move_out = |opcode: Inst, immediate| {
            let register = function.new_register(class);
            function.emit(opcode, &[Operand::def(register), immediate]);
            Operand::input(register)
        };
        if let Operand::Immediate(value) = operands[at] {
            operands[at] = match inline_constant(value as u32) {
                Some(register) => Operand::input(register),
                None if *literal.get_or_insert(value) == value => {
                    // Only the bank swizzle follows the literal.
                    let position = operands.len() - 2;
                    operands[position] = Operand::Immediate(value);
                    Operand::input(reg::ALU_LITERAL_X)
                }
                None => move_out(Inst::MOV_IMM_I32, operands[at]),
            };
        } else if operands[at] == Operand::input(reg::ALU_CONST)
            && let Operand::Immediate(selector) = operands[at + to_selector]
            && !halves.contains(&(selector / 2))
        {
            if halves.len() < 2 {
                halves.push(selector / 2);
            } else {
                operands[at] = move_out(Inst::CONST_COPY, Operand::Immediate(selector));
                operands[at + to_selector] = Operand::Immediate(NO_SELECTOR);
            }
        }
    }
    instruction.operands_mut(function).copy_from_slice(&operands);
}
