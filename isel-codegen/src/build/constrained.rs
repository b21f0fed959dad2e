//! Builds constrained floating-point operations, which may depend on the mode and raise exceptions.
//!
//! Each operand and the result pass through a `pin`, which has its place among the effects. So the
//! operation stays between those, and no rule shares it or fuses it with another.

use super::intrinsic_names::{CONSTRAINED, Intrinsic, generic};
use super::intrinsics::{mistyped, unsupported};
use super::{Builder, Leaves, Result};
use crate::ir::{Instruction, Operand};
use crate::llvm::condition_named;
use crate::{Build, Target};
use isel_runtime::{NodeFlags, NodeSpec, Opcode, Refusal, Value, ValueType};

const NEAREST: &str = "round.tonearest";

/// The operation with this name. `is_nearest` tells that the mode rounds to the nearest.
fn operation(name: &str, is_nearest: bool) -> Option<Intrinsic> {
    use Intrinsic::{Conversion, Plain};
    Some(match name {
        "fadd" => Plain(Opcode::FADD, 2),
        "fsub" => Plain(Opcode::FSUB, 2),
        "fmul" => Plain(Opcode::FMUL, 2),
        "fdiv" => Plain(Opcode::FDIV, 2),
        "frem" => Plain(Opcode::FREM, 2),
        "fpext" => Conversion(Opcode::FP_EXTEND),
        "fptrunc" => Conversion(Opcode::FP_ROUND),
        "sitofp" => Conversion(Opcode::SINT_TO_FP),
        "uitofp" => Conversion(Opcode::UINT_TO_FP),
        "fptosi" => Conversion(Opcode::FP_TO_SINT),
        "fptoui" => Conversion(Opcode::FP_TO_UINT),
        "rint" | "nearbyint" if is_nearest => Plain(Opcode::FROUNDEVEN, 1),
        _ => generic(name)?,
    })
}

/// Whether an operation is made of steps that count on rounding to the nearest.
fn needs_nearest(name: &str, result: ValueType) -> bool {
    match result.element() {
        ValueType::BF16 => true,
        ValueType::F16 if name == "sqrt" => false,
        _ => matches!(name, "fdiv" | "frem" | "sqrt"),
    }
}

impl<T: Target> Builder<'_, '_, '_, T> {
    pub(super) fn constrained(
        &mut self,
        callee: Operand,
        call: &Instruction,
        arguments: &[Operand],
    ) -> Result<Leaves> {
        let name = self.name(callee).split_once(CONSTRAINED).ok_or_else(unsupported)?.1;
        let name = name.split_once('.').map_or(name, |(name, _types)| name);
        let (exceptions, arguments) = self.last_string(arguments).ok_or_else(mistyped)?;
        // A comparison has its condition where others have their rounding, or nothing.
        let (setting, arguments) = self.last_string(arguments).unwrap_or(("", arguments));
        let operation = match name {
            "fcmp" | "fcmps" => {
                Intrinsic::Compare(condition_named(true, setting).ok_or_else(mistyped)?)
            }
            _ => operation(name, setting == NEAREST).ok_or_else(unsupported)?,
        };
        if !matches!(setting, NEAREST | "") && needs_nearest(name, self.value_type(call.ty)?) {
            return Err(Refusal::new("this operation can only round to the nearest"));
        }
        let mut flags = NodeFlags::from(call.flags);
        flags.set(NodeFlags::STRICT, exceptions != "fpexcept.ignore" || setting != NEAREST);

        let (mut values, mut chain) = (self.values(arguments)?, self.after_loads());
        for (index, value) in values.iter_mut().enumerate() {
            // One pin keeps the operation in its place, so a later constant can stay a literal.
            if index == 0 || self.cx.dag.as_bits(*value).is_none() {
                *value = self.pin_magnitude(*value, &mut chain);
            }
        }
        let mut results = self.generic_intrinsic(operation, call, values, flags)?;
        results.iter_mut().for_each(|result| *result = self.pin(*result, &mut chain));
        self.cx.chain = chain;
        Ok(results)
    }

    /// A change of sign is exact, and free in the instruction that takes it, so it stays outside.
    fn pin_magnitude(&mut self, value: Value, chain: &mut Value) -> Value {
        let mut inner = value;
        let changes = [Opcode::FNEG, Opcode::FABS].map(|opcode| {
            [inner] = self.cx.dag.as_node(inner, opcode)?;
            Some(opcode)
        });
        let (pinned, dag) = (self.pin(inner, chain), &mut *self.cx.dag);
        let change = |value, opcode| dag.node(opcode, dag.ty(value), &[value]);
        changes.into_iter().rev().flatten().fold(pinned, change)
    }

    /// Passes a value through pins of legal types, one after another from `chain` on.
    pub(super) fn pin(&mut self, value: Value, chain: &mut Value) -> Value {
        let (ty, dag) = (self.cx.dag.ty(value), &mut *self.cx.dag);
        let actions = self.target.actions();
        // Wide lanes are computed one by one, and would only be packed for their pin.
        let is_by_lane = !actions.is_legal_type(ty)
            && ty.element_bits() >= actions.word().bits()
            && actions.is_legal_type(ty.element());
        let (part, count) =
            if is_by_lane { (ty.element(), ty.lanes()) } else { actions.register_parts(ty) };
        let mut parts = dag.split(value, part, count);
        for value in &mut parts {
            *value = dag.build(NodeSpec::new(Opcode::PIN, &[part], &[*value]).chain(*chain));
            *chain = dag.result(*value, 1);
        }
        dag.join(&parts, ty)
    }
}
