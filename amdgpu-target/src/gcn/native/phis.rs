//! Has a `PHI` take a tuple whole only if an instruction makes it whole, as it does a product of matrices. The
//! dwords of such a tuple stay side by side, and those of any other are free to part.

use super::pieces::Piece;
use crate::gcn::RegClass;
use crate::gcn::code::{FunctionExt, OperandExt, Operands, dword};
use crate::gcn::registers::{Bank, dwords};
use isel_runtime::{BlockId, InstId, MachineFunction, MachineInst, Operand, VirtReg};

/// Makes a `PHI` for each dword of a vector tuple that is only ever put together.
pub(super) fn split(function: &mut MachineFunction) {
    let is_wide = |function: &MachineFunction, it: VirtReg| {
        dwords(function.class_of(it)) > 2 && Bank::of(function, it) == Bank::Vector
    };
    let result = |function: &MachineFunction, phi: &MachineInst| {
        phi.operands(function)[0].as_virtual().filter(|&it| is_wide(function, it))
    };
    let phis = || function.block_ids().flat_map(|it| &function.visit(it).phis);
    if phis().all(|it| result(function, it).is_none()) {
        return;
    }
    let mut is_whole = vec![false; function.registers().len()];
    let mut passed_on = Vec::new();
    for instruction in phis().chain(function.instructions()) {
        let operands = instruction.operands(function);
        for tuple in operands.iter().filter_map(|it| it.virtual_def()) {
            match instruction.opcode {
                _ if !is_wide(function, tuple) => {}
                InstId::PHI | InstId::COPY => {
                    for input in &operands[1..] {
                        is_whole[tuple.index()] |= input.part().is_some();
                        passed_on.extend(input.as_virtual().map(|it| (it.index(), tuple.index())));
                    }
                }
                InstId::REG_SEQUENCE | InstId::INSERT_SUBREG | InstId::IMPLICIT_DEF => {}
                _ => is_whole[tuple.index()] = true,
            }
        }
    }
    passed_on.sort_unstable();
    let mut work: Vec<_> = (0..is_whole.len()).filter(|&it| is_whole[it]).collect();
    while let Some(source) = work.pop() {
        let edges = &passed_on[passed_on.partition_point(|it| it.0 < source)..];
        let takers = edges.iter().take_while(|it| it.0 == source).map(|it| it.1);
        work.extend(takers.filter(|&it| !std::mem::replace(&mut is_whole[it], true)));
    }
    for block in function.block_ids() {
        for phi in std::mem::take(&mut function.block_mut(block).phis) {
            match result(function, &phi).filter(|it| !is_whole[it.index()]) {
                Some(tuple) => split_one(function, block, &phi, tuple),
                None => function.block_mut(block).phis.push(phi),
            }
        }
    }
}

fn split_one(function: &mut MachineFunction, block: BlockId, phi: &MachineInst, tuple: VirtReg) {
    let mut parts = Operands::new();
    for at in (0..dwords(function.class_of(tuple))).map(dword) {
        let (mut operands, part) = (
            Operands::from_slice(phi.operands(function)),
            function.new_register(RegClass::VGPR_32),
        );
        operands[0] = Operand::def(part);
        for pair in operands[1..].chunks_exact_mut(2) {
            if let (Some(input), Some(from)) = (pair[0].as_virtual(), pair[1].block()) {
                pair[0] = Operand::input(function.extend_body(from, |function| {
                    function.compute(
                        InstId::COPY,
                        RegClass::VGPR_32,
                        &[Operand::part_of(input, at)],
                    )
                }));
            }
        }
        function.set_place(phi.place);
        let phi = function.new_instruction(InstId::PHI, &operands);
        function.block_mut(block).phis.push(phi);
        parts.push(Operand::input(part));
    }
    function.switch_to(block);
    function.join(tuple, parts);
    function.block_mut(block).instructions.rotate_right(1);
}

/// Makes one `PHI` of those that take all dwords of a tuple. The function is optimized, and must be again if
/// this tells of a change.
pub(super) fn join(function: &mut MachineFunction) -> bool {
    let mut has_changed = false;
    for block in function.block_ids() {
        // Each input that is a dword of a tuple: the tuple, the edge, the dword, and the `PHI`.
        let mut takers = Vec::new();
        for (index, phi) in function.visit(block).phis.iter().enumerate() {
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
