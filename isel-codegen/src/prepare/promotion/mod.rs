//! Keeps stack objects in values. Every block must be reachable.
//!
//! An object whose address only loads and stores see is cut into *variables*, one for each set of accesses that
//! overlap. Such a variable is a vector if it is accessed in parts. An object that is accessed at a variable
//! offset is one vector.

mod objects;
mod renaming;

use super::remove_dead_code;
use super::runs::{Lane, greatest_divisor, packed_size};
use crate::analysis::{Effects, Uses};
use crate::ir::{Body, Module, Op, TypeId, ValueId};
use objects::{Object, Slice};

/// An object's address may be kept in another, and only be seen in the next round.
const ROUNDS: usize = 4;
/// The most lanes of a variable, and the most scalars and vectors of one that is an aggregate.
const MOST_LANES: u64 = 16;

struct Variable {
    ty: TypeId,
    /// None if every access is to all of it, and has its type.
    lane: Option<Lane>,
    /// Its offset in its object.
    start: u64,
}

/// The variables of a function, and for each load and store of one its number and the offset in the object.
#[derive(Default)]
struct Plan {
    variables: Vec<Variable>,
    accesses: Vec<(ValueId, u32)>,
}

/// `indexed_bytes` is how much a function may keep in vectors that it indexes by variables.
pub fn promote_objects(
    module: &mut Module,
    body: &mut Body,
    effects: &Effects,
    indexed_bytes: u64,
) {
    let mut budget = indexed_bytes;
    for _ in 0..ROUNDS {
        let allocas = body.instructions(body.entry()).filter(|it| matches!(it.op, Op::Alloca(..)));
        let allocas: Vec<_> = allocas.map(|it| it.id).collect();
        if allocas.is_empty() {
            return;
        }
        let survey = |module: &Module, body: &Body| {
            let uses = Uses::of_some(body, |it| {
                matches!(body[it].op, Op::Alloca(..) | Op::Gep(_) | Op::AddrSpaceCast | Op::Bitcast)
            });
            allocas.iter().filter_map(|&it| Object::of(module, body, effects, &uses, it)).collect()
        };
        let mut objects: Vec<_> = survey(module, body);
        if objects::expand_copies(module, body, &objects) {
            objects = survey(module, body);
        }
        let (mut plan, mut frees_address) = (Plan::default(), false);
        for mut object in objects {
            let is_address = |it: &Slice| module.types.address_space(it.ty).is_some();
            let (has_address, planned) =
                (object.slices.iter().any(is_address), plan.variables.len());
            if !object.is_read {
                let writes =
                    object.slices.iter().map(|it| it.access).chain(object.copies.drain(..));
                writes.for_each(|it| body.remove(it));
            } else if object.copies.is_empty() {
                plan.add(module, &mut object, &mut budget);
            }
            frees_address |= has_address && (!object.is_read || plan.variables.len() > planned);
        }
        renaming::run(module, body, &plan);
        remove_dead_code(body, effects);
        if !frees_address {
            return;
        }
    }
}

impl Plan {
    /// Adds the variables of an object, or none if it cannot have them all.
    fn add(&mut self, module: &mut Module, object: &mut Object, budget: &mut u64) {
        let before = (self.variables.len(), self.accesses.len());
        let is_done = if object.stride != 0 {
            object.size <= *budget
                && self.add_variable(module, &object.slices, 0..object.size, object.stride)
        } else {
            object.slices.sort_by_key(|it| it.start);
            let mut rest = &object.slices[..];
            std::iter::from_fn(|| {
                let (start, mut end) = (rest.first()?.start, rest[0].end);
                let overlaps = |it: &&Slice| {
                    let does = it.start == start || it.start < end;
                    end = if does { end.max(it.end) } else { end };
                    does
                };
                let own = rest.split_off(..rest.iter().take_while(overlaps).count())?;
                Some((own, start..end))
            })
            .all(|(slices, bytes)| self.add_variable(module, slices, bytes, 0))
        };
        if !is_done {
            self.variables.truncate(before.0);
            self.accesses.truncate(before.1);
        } else if object.stride != 0 {
            *budget -= object.size;
        }
    }

    fn add_variable(
        &mut self,
        module: &mut Module,
        slices: &[Slice],
        bytes: std::ops::Range<u64>,
        stride: u64,
    ) -> bool {
        let (start, size, first) = (bytes.start, bytes.end - bytes.start, slices[0].ty);
        let variable = if stride == 0 && slices.iter().all(|it| it.ty == first && it.start == start)
        {
            if module.types.leaf_count(first) > MOST_LANES {
                return false;
            }
            Variable { ty: first, lane: None, start }
        } else {
            if slices.iter().any(|it| packed_size(module, it.ty).is_none()) {
                return false;
            }
            let offsets = slices.iter().map(|it| it.start - start);
            let grain = offsets.chain([stride]).fold(size, greatest_divisor);
            let lane = Lane::common(module, slices.iter().map(|it| it.ty), grain);
            if size / lane.bytes > MOST_LANES {
                return false;
            }
            Variable { ty: lane.run(module, size), lane: Some(lane), start }
        };
        self.accesses.extend(slices.iter().map(|it| (it.access, self.variables.len() as u32)));
        self.variables.push(variable);
        true
    }
}
