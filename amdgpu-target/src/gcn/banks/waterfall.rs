//! Runs an instruction once for each value that the lanes have for its scalar operands.
//!
//! Each turn takes the first remaining lane's operands, and serves all lanes that have the same.

use super::rewrite::read_dwords;
use crate::gcn::code::{FunctionExt, OperandExt, Operands, dword};
use crate::gcn::registers::{actual_class, dwords};
use crate::gcn::{Inst, MaskSet, RegClass, Subtarget, reg};
use isel_runtime::{
    BlockId, InstDesc, InstFlags, MachineFunction, MachineInst, Operand, Probability, RegClassId,
    RegFlags, VirtReg,
};

/// A loop whose body is still appended to.
pub(super) struct Waterfall {
    /// The block that chooses a turn's lanes, the one that serves them, and the one after the loop.
    blocks: [BlockId; 3],
    /// The lanes that were on before the loop, and before this turn.
    all: VirtReg,
    remaining: VirtReg,
}

impl Waterfall {
    /// Whether each lane gets the effect of its own scalar operands: in a call, or in an access to a
    /// buffer or an image. Other instructions take those of the first active lane.
    pub fn suits(desc: &InstDesc<'_>) -> bool {
        let has_descriptor =
            || desc.operands.iter().any(|it| it.class.is_some_and(|class| dwords(class) >= 4));
        desc.flags & (InstFlags::CALL | InstFlags::TERMINATOR) == InstFlags::CALL
            || desc.implicit_uses.contains(&reg::EXEC)
                && !desc.implicit_defs.contains(&reg::M0)
                && has_descriptor()
    }

    /// Ends `block` with the loop's start, and has the instruction read each of the `differing` operands
    /// from a scalar register of the class that is given.
    pub fn open(
        subtarget: &Subtarget,
        function: &mut MachineFunction,
        block: BlockId,
        instruction: &MachineInst,
        differing: &[(usize, RegClassId)],
    ) -> Self {
        let masks = subtarget.masks();
        let blocks @ [header, body, after] = [(); 3].map(|()| function.new_block());
        function.hand_over_edges(block, after);
        let all = function.compute(masks.set, masks.class, &[Operand::input(masks.active)]);
        if !subtarget.llc_finishes {
            // The loop then need not reload them.
            let read = |it: &(usize, _)| instruction.operands(function)[it.0].as_virtual();
            let implicit = |it| Operand::register(it, RegFlags::IMPLICIT);
            let operands: Operands = differing.iter().filter_map(read).map(implicit).collect();
            function.emit(Inst::WAVE_BARRIER, &operands);
        }
        jump(function, block, header, Probability::ALWAYS);

        let mut served: Option<VirtReg> = None;
        for &(position, class) in differing {
            let operand = instruction.operands(function)[position];
            let own = operand.as_virtual().expect("what differs is in a register");
            let first = read_dwords(function, own);
            // The native back end's loop must not move VGPRs, as it might to make a pair.
            let step = if subtarget.llc_finishes || first.len() == 2 { 2 } else { 1 };
            for (number, chunk) in (0u32..).step_by(step).zip(first.chunks(step)) {
                let own_dword = |at: u32| match first.len() {
                    1 => Operand::input(own),
                    _ => Operand::part_of(own, dword(number + at)),
                };
                let equal = if let [only] = *chunk {
                    function.compute(Inst::V_CMP_EQ_U32, masks.class, &[only, own_dword(0)])
                } else {
                    let pairs = [RegClass::SGPR_64, RegClass::VReg_64]
                        .map(|class| function.new_register(actual_class(subtarget, class.id())));
                    function.join(pairs[0], chunk.iter().copied());
                    function.join(pairs[1], [0, 1].map(own_dword));
                    function.compute(Inst::V_CMP_EQ_U64, masks.class, &pairs.map(Operand::input))
                };
                served = Some(served.map_or(equal, |so_far| {
                    function.compute(masks.and, masks.class, &[so_far, equal].map(Operand::input))
                }));
            }
            let whole = function.new_register(class);
            match first[..] {
                [only] => function.emit_copy(whole, only.named().expect("it is a register")),
                _ => function.join(whole, first),
            }
            instruction.operands_mut(function)[position] = operand.naming(whole);
        }
        let remaining = function.new_register(masks.class);
        let served = Operand::input(served.expect("an operand differs"));
        function.emit_setting(masks.save_and, &[Operand::def(remaining), served]);
        jump(function, header, body, Probability::ALWAYS);
        Self { blocks, all, remaining }
    }

    /// Ends the loop, and gives the block after it.
    pub fn close(self, function: &mut MachineFunction, masks: &MaskSet) -> BlockId {
        let ([header, body, after], half) = (self.blocks, Probability::ratio(1, 2));
        let (turn_on, served) = (Operand::def(masks.active), Operand::input(masks.active));
        function.emit(masks.last_xor, &[turn_on, served, Operand::input(self.remaining)]);
        function.emit(Inst::SI_WATERFALL_LOOP, &[Operand::Block(header)]);
        function.add_edge(body, header, half);
        jump(function, body, after, half);
        function.emit(masks.set, &[turn_on, Operand::input(self.all)]);
        after
    }
}

/// Ends the current block, and goes on in the next.
fn jump(function: &mut MachineFunction, from: BlockId, to: BlockId, probability: Probability) {
    function.emit(Inst::S_BRANCH, &[Operand::Block(to)]);
    function.add_edge(from, to, probability);
    function.switch_to(to);
}
