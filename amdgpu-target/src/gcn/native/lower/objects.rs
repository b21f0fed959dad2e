//! The addresses of stack objects. They come first in the frame, so they are known before any value is spilled.

use crate::gcn::code::{FunctionExt, desc};
use crate::gcn::facts::Facts;
use crate::gcn::native::Result;
use crate::gcn::native::frame::{STACK_ALIGN, base_register, max_offset};
use crate::gcn::native::shape::shape;
use crate::gcn::{Inst, RegClass};
use isel_machine::Error;
use isel_runtime::{BlockId, MachineFunction, MachineInst, Operand, PhysReg};

/// No launch gives a lane nearly so much.
const SIZE_LIMIT: u64 = 1 << 30;

#[derive(Clone, Copy)]
struct Place {
    offset: i64,
    /// An alignment beyond the base's. The object is at the first such address from its offset on.
    extra_align: Option<u32>,
}

pub(super) struct Objects {
    /// A kernel has none: its frame starts at 0.
    base: Option<PhysReg>,
    objects: Vec<Place>,
    arguments: Vec<Place>,
    max_offset: i64,
    pub bytes: u32,
}

impl Objects {
    /// Takes the objects out of the function's frame.
    pub fn lay_out(function: &mut MachineFunction, facts: &Facts) -> Result<Self> {
        let base = base_register(function, facts);
        let (frame, mut end) = (&mut function.frame, u64::from(facts.abi.stack_arguments));
        let mut order: Vec<_> = (0..frame.objects.len()).collect();
        // The most objects are then within the reach of an instruction's offset.
        order.sort_by_key(|&it| frame.objects[it].size);
        let mut objects = vec![Place { offset: 0, extra_align: None }; order.len()];
        for index in order {
            let object = frame.objects[index];
            let extra_align = Some(object.align).filter(|&it| it > STACK_ALIGN && base.is_some());
            let (align, padding) =
                extra_align.map_or((object.align, 0), |it| (STACK_ALIGN, it - STACK_ALIGN));
            end = end.next_multiple_of(align.max(4).into());
            objects[index] = Place { offset: end as i64, extra_align };
            end += object.size.min(SIZE_LIMIT + 1) + u64::from(padding);
        }
        if end > SIZE_LIMIT {
            return Err(Error::new("the stack frame is larger than the limit of 1 GiB"));
        }
        frame.objects.clear();
        let arguments = frame.arguments.drain(..);
        let arguments =
            arguments.map(|it| Place { offset: it.offset.into(), extra_align: None }).collect();
        let bytes = end.next_multiple_of(4) as u32;
        Ok(Self { base, objects, arguments, max_offset: max_offset(&facts.subtarget), bytes })
    }

    fn place(&self, index: i32) -> Place {
        usize::try_from(index)
            .map_or_else(|_| self.arguments[!index as usize], |it| self.objects[it])
    }

    /// Appends what computes an address, but not between an instruction that sets SCC and its reader.
    fn address(&self, function: &mut MachineFunction, block: BlockId, place: Place) -> Operand {
        let (class, number) = (RegClass::SGPR_32, Operand::Immediate);
        let Some(base) = self.base.map(Operand::input) else {
            return Operand::input(function.compute(
                Inst::S_MOV_B32,
                class,
                &[number(place.offset)],
            ));
        };
        let code = &mut function.block_mut(block).instructions;
        let setter = code.iter().rposition(|it| shape(it.opcode).scc_bit != 0);
        let setter = setter
            .filter(|&at| code[at].live_implicit_defs != 0 && !shape(code[at].opcode).writes_exec);
        let later = code.split_off(setter.unwrap_or(code.len()));
        let slack = place.extra_align.map_or(0, |it| i64::from(it) - 1);
        let mut address =
            function.compute(Inst::S_ADD_I32, class, &[base, number(place.offset + slack)]);
        if slack != 0 {
            address = function.compute(
                Inst::S_AND_B32,
                class,
                &[Operand::input(address), number(!slack)],
            );
        }
        function.block_mut(block).instructions.extend(later);
        Operand::input(address)
    }

    pub fn lower_move(
        &self,
        function: &mut MachineFunction,
        block: BlockId,
        instruction: &MachineInst,
    ) {
        if let Operand::FrameIndex(index) = instruction.operands(function)[1] {
            let address = self.address(function, block, self.place(index));
            instruction.operands_mut(function)[1] = address;
        }
    }

    /// Has an access to an object count from the frame's base, if its offset reaches that far.
    pub fn lower_access(
        &self,
        function: &mut MachineFunction,
        block: BlockId,
        access: &MachineInst,
    ) {
        let operands = access.operands(function);
        let Some(position) = operands.iter().position(|it| matches!(it, Operand::FrameIndex(_)))
        else {
            return;
        };
        let at = desc(access.opcode).operand_named("offset").expect("an access has an offset");
        let (Operand::FrameIndex(index), Operand::Immediate(offset)) =
            (operands[position], operands[at])
        else {
            return;
        };
        let mut place = self.place(index);
        if place.extra_align.is_none() && (0..=self.max_offset).contains(&(place.offset + offset)) {
            access.operands_mut(function)[at] = Operand::Immediate(place.offset + offset);
            place.offset = 0;
        }
        let base = match self.base {
            Some(base) if place.offset == 0 && place.extra_align.is_none() => Operand::input(base),
            _ => self.address(function, block, place),
        };
        access.operands_mut(function)[position] = base;
    }
}
