//! Finds where lanes start to differ, by what the target says of arguments, loads and intrinsics.

use super::Intrinsics;
use super::assembly::gives_uniform_outputs;
use crate::Target;
use crate::analysis::{Divergence, Flow, PartlyUndefined, Uniformity, Uses};
use crate::ir::{Function, Instruction, Module, Op};
use isel_runtime::{MemFlags, NodeProperties};

impl Uniformity {
    /// The uniformity of a function on a target, if that has lanes.
    pub fn for_target(
        target: &impl Target,
        module: &Module,
        intrinsics: &Intrinsics,
        function: &Function,
        flow: &Flow,
        uses: &Uses,
        partly_undefined: PartlyUndefined,
    ) -> Option<Self> {
        let (lanes, body, description) =
            (target.lanes()?, &function.body, &target.tables().description);
        let intrinsic = |call: &Instruction| intrinsics.target_opcode(body, call);
        let always_if =
            |differs| if differs { Divergence::Always } else { Divergence::LikeOperands };
        let is_uniform_output =
            |it: &Instruction| gives_uniform_outputs(target, module, body, it) == Some(true);
        let divergence = |instruction: &Instruction| match instruction.op {
            Op::Argument(index) => always_if(lanes.is_divergent_argument(function, index as usize)),
            Op::ReadModifyWrite(..) | Op::CompareExchange(_) => Divergence::Always,
            Op::Load(_) => {
                let space = module.types.address_space(body.operands(instruction)[0].ty);
                let flags = target.memory_flags(module, instruction, space.unwrap_or(0));
                always_if(flags.contains(MemFlags::DIVERGENT))
            }
            Op::Call(_) => match intrinsic(instruction).and_then(|it| description.node(it)) {
                Some(node) if node.properties.contains(NodeProperties::UNIFORM) => {
                    Divergence::Never
                }
                Some(node) => always_if(node.properties.contains(NodeProperties::DIVERGENT)),
                None if intrinsics.called(body, instruction).is_some() => Divergence::LikeOperands,
                None if is_uniform_output(instruction) => Divergence::Never,
                None => Divergence::Always,
            },
            Op::ExtractValue if is_uniform_output(instruction) => Divergence::Never,
            _ => Divergence::LikeOperands,
        };
        let mask = |call| body.arguments(call).get(lanes.mask_operand(intrinsic(call)?)?)?.value();
        let has_masks = intrinsics.target_opcodes().any(|it| lanes.mask_operand(it).is_some());
        let masks = body.all_instructions().take_while(|_| has_masks).filter_map(mask).collect();
        Some(Self::new(body, flow, uses, divergence, masks, partly_undefined))
    }
}
