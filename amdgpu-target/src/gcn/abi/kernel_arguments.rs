//! Loads a kernel's arguments from their segment. Neighbours share one load.

use super::Abi;
use super::inputs::Input;
use crate::gcn::subtarget::Os;
use crate::gcn::{Subtarget, space};
use isel_codegen::ir::{Attributes, TypeId, Types};
use isel_codegen::{Build, Context};
use isel_runtime::{Dag, MemFlags, MemOperand, NodeSpec, Opcode, Refusal, Value, ValueType};
use smallvec::SmallVec;

/// The most dwords of one load.
const WIDEST: u64 = 16;

/// A scalar or a vector that the kernel reads.
#[derive(Clone, Copy)]
struct Leaf {
    /// Its position among all of the arguments'.
    number: usize,
    ty: ValueType,
    /// Its distance in bytes from the first argument.
    offset: u64,
}

impl Leaf {
    fn dwords(self) -> std::ops::Range<u64> {
        self.offset / 4..(self.offset + u64::from(self.ty.bytes())).div_ceil(4)
    }

    /// Whether it starts a dword, or lies within one.
    fn is_aligned(self) -> bool {
        self.offset.is_multiple_of(4) || self.dwords().count() == 1
    }
}

/// Without a driver, the sizes of the grid come before a kernel's arguments.
pub(super) fn first_argument_offset(subtarget: &Subtarget) -> u32 {
    if subtarget.os == Os::None { 36 } else { 0 }
}

/// What a kernel's parameter is among the arguments in memory, and its alignment there.
pub(in crate::gcn) fn argument_slot(
    types: &Types,
    ty: TypeId,
    attributes: &Attributes,
) -> (TypeId, u32) {
    let referenced = attributes.ty("byref");
    let stored = referenced.unwrap_or(ty);
    (stored, referenced.and(attributes.align()).unwrap_or(types.align(stored)))
}

impl Abi {
    pub(super) fn load_kernel_arguments(
        &mut self,
        subtarget: &Subtarget,
        context: &mut Context<'_>,
    ) -> Result<Vec<Value>, Refusal> {
        let (function, types) = (context.function, &context.module.types);
        let (mut values, mut wanted) =
            (Vec::with_capacity(function.parameters.len()), SmallVec::<[Leaf; 8]>::new());
        let (first, mut size, mut max_align, mut segment) =
            (u64::from(first_argument_offset(subtarget)), 0u32, 1, None);
        for (index, &ty) in function.parameters.iter().enumerate() {
            let attributes = function.signature.parameter(index);
            let referenced = attributes.ty("byref");
            let (stored, align) = argument_slot(types, ty, attributes);
            let start = u64::from(size).next_multiple_of(align.into());
            let end = start.saturating_add(types.size(stored));
            size = i32::try_from(end)
                .map_err(|_| Refusal::new("the arguments take more than 2 GiB"))?
                as u32;
            max_align = max_align.max(align);
            let is_used = context.uses_argument(index);
            if is_used
                && referenced.is_some()
                && !matches!(types.address_space(ty), Some(0 | 1 | 4 | 6))
            {
                return Err(Refusal::new(
                    "a `byref` argument must be a flat, global or constant pointer",
                ));
            }
            segment =
                segment.or_else(|| self.read(is_used.then_some(&mut *context)?, Input::Arguments));
            let dag = &mut *context.dag;
            types.for_each_leaf(ty, start, &mut |ty, offset| match segment.filter(|_| is_used) {
                Some(segment) if referenced.is_some() => {
                    let address = dag.offset_address(segment, first + offset);
                    values.push(dag.resize(Opcode::ZERO_EXTEND, address, ty));
                }
                Some(segment) => {
                    wanted.push(Leaf { number: values.len(), ty, offset });
                    values.push(segment);
                }
                None => values.push(dag.undef(ty)),
            });
        }
        self.kernel_arguments = (size, max_align);
        let (dag, mut rest) = (&mut *context.dag, &wanted[..]);
        while let (Some(segment), Some(own)) = (segment, next_group(&mut rest)) {
            let (start, end) = (own[0].dwords().start, own[own.len() - 1].dwords().end);
            if let &[only] = own
                && (only.ty.bits() >= 32 || !only.is_aligned())
            {
                values[only.number] = load(dag, segment, first + only.offset, only.ty);
                continue;
            }
            let whole = load(
                dag,
                segment,
                first + 4 * start,
                ValueType::I32.with_lanes((end - start) as u32),
            );
            for leaf in own {
                let dwords = leaf.dwords().map(|it| dag.lane(whole, (it - start) as u32));
                let mut dwords: SmallVec<[_; 4]> = dwords.collect();
                dwords[0] = dag.shift(Opcode::SRL, dwords[0], 8 * (leaf.offset % 4) as u32);
                values[leaf.number] = dag.join(&dwords, leaf.ty);
            }
        }
        Ok(values)
    }
}

/// Takes the first leaves that one instruction can load. Each keeps the alignment that its registers need.
fn next_group<'a>(leaves: &mut &'a [Leaf]) -> Option<&'a [Leaf]> {
    let start = leaves.first()?.dwords().start;
    let (mut end, mut count) = (start, 1);
    for (position, leaf) in leaves.iter().enumerate() {
        let dwords = leaf.dwords();
        let needed = (dwords.end - dwords.start).next_power_of_two().min(4);
        if !leaf.is_aligned()
            || dwords.start > end + 1
            || dwords.end - start > WIDEST
            || (dwords.start - start) % needed != 0
        {
            break;
        }
        end = dwords.end;
        count =
            if (end - start).is_power_of_two() || end - start == 3 { position + 1 } else { count };
    }
    leaves.split_off(..count)
}

fn load(dag: &mut Dag, segment: Value, offset: u64, ty: ValueType) -> Value {
    let flags = MemFlags::LOAD | MemFlags::INVARIANT | MemFlags::DEREFERENCEABLE;
    let memory = MemOperand::new(ty, flags, space::CONSTANT, 16).part(ty, offset as u32);
    let (types, address) = ([ty], [dag.offset_address(segment, offset)]);
    dag.build(NodeSpec::new(Opcode::LOAD, &types, &address).chain(dag.entry()).memory(memory))
}
