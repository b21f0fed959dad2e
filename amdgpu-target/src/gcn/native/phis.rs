//! Makes one `PHI` of those that take all dwords of a tuple, as for the sums of a product of matrices. The
//! dwords then stay side by side. The function is optimized, and must be again if this changes it.

use super::pieces::Piece;
use crate::gcn::code::{FunctionExt, OperandExt, Operands, dword};
use crate::gcn::registers::{Bank, dwords};
use isel_runtime::{BlockId, InstId, MachineFunction, MachineInst, Operand, VirtReg};

/// Tells whether it has changed anything.
pub(super) fn join(function: &mut MachineFunction) -> bool {
    let mut has_changed = false;
    for block in function.block_ids() {
        // Each input that is a dword of a tuple: the tuple, the edge, the dword, and the `PHI`.
        let mut takers = Vec::new();
        for (index, phi) in function.block(block).phis.iter().enumerate() {
            for pair in phi.operands(function)[1..].chunks_exact(2) {
                if let Some(Piece { register, dword: Some(dword) }) = Piece::of(pair[0])
                    && Bank::of(function, register) == Bank::Vector
                {
                    takers.push((register.index(), pair[1].block(), dword, index));
                }
            }
        }
        if takers.len() < 2 {
            continue;
        }
        // What is made last comes round the loop.
        takers.sort_unstable_by_key(|it| (std::cmp::Reverse(it.0), it.1, it.2, it.3));
        takers.dedup_by_key(|it| (it.0, it.1, it.2));
        let mut phis: Vec<_> = function.block_mut(block).phis.drain(..).map(Some).collect();
        let mut copies = Vec::new();
        for group in takers.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let class = function.class_of(VirtReg::from_index(group[0].0));
            if group.len() == dwords(class) as usize && group.iter().all(|it| phis[it.3].is_some())
            {
                let members: Vec<_> = group.iter().filter_map(|it| phis[it.3].take()).collect();
                let tuple = function.new_register(class);
                join_group(function, block, &members, tuple, &mut copies);
            }
        }
        has_changed |= !copies.is_empty();
        let code = function.block_mut(block);
        code.phis.extend(phis.into_iter().flatten());
        code.instructions.splice(..0, copies);
    }
    has_changed
}

fn join_group(
    function: &mut MachineFunction,
    block: BlockId,
    members: &[MachineInst],
    tuple: VirtReg,
    copies: &mut Vec<MachineInst>,
) {
    let mut operands = Operands::from_slice(&[Operand::def(tuple)]);
    for from in function.block(block).predecessors().to_vec() {
        let input = |phi: &MachineInst| {
            let mut pairs = phi.operands(function)[1..].chunks_exact(2);
            pairs.find(|pair| pair[1].block() == Some(from)).expect("each edge has an input")[0]
        };
        let (parts, whole): (Operands, _) =
            (members.iter().map(input).collect(), function.new_register(function.class_of(tuple)));
        function.extend_body(from, |function| function.join(whole, parts));
        operands.extend([Operand::input(whole), Operand::Block(from)]);
    }
    function.set_place(members[0].place);
    let phi = function.new_instruction(InstId::PHI, &operands);
    function.block_mut(block).phis.push(phi);
    for (number, member) in (0..).zip(members) {
        let operands = [member.operands(function)[0], Operand::part_of(tuple, dword(number))];
        copies.push(function.new_instruction(InstId::COPY, &operands));
    }
}
