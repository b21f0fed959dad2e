//! Marks the loads of global memory that no write can have come before since the launch. Only those may go
//! through the scalar cache, which sees no store.

use super::improve::{Spaces, each, signature};
use crate::gcn::abi::Convention;
use crate::gcn::{Bound, Gcn, TABLES, space};
use isel_codegen::analysis::{AddressSpaces, Effect, Effects, Flow, Origin, pointer_position};
use isel_codegen::ir::{Body, Instruction, Module, Op, Signature};
use isel_runtime::{AtomicOrdering, NodeProperties};
use rustc_hash::FxHashMap;

const NEVER: usize = usize::MAX;

/// The first position at which each kind of write may have happened.
struct Writes {
    by_origin: FxHashMap<Origin, usize>,
    any: usize,
    /// A write to what another argument or a variable may reach too.
    shared: usize,
    /// From a barrier on, the wave sees the writes of others, which may be anywhere in the function.
    barrier: usize,
    /// From such a fence on, it sees those of other kernels and of the host.
    acquire: usize,
}

pub(super) fn run(target: &Bound<Gcn>, module: &mut Module) {
    each(target, module, |module, id, body, effects| {
        let signature = signature(module, id);
        let is_candidate = |it: &Instruction| {
            matches!(it.op, Op::Load(access) if access.is_simple())
                && module.types.address_space(body.operands(it)[0].ty) == Some(space::GLOBAL)
        };
        if !Convention::of(signature).is_ok_and(Convention::is_entry)
            || !body.all_instructions().any(is_candidate)
        {
            return;
        }
        let (flow, mut loads) = (Flow::new(body), Vec::new());
        let mut writes = Writes {
            by_origin: FxHashMap::default(),
            any: NEVER,
            shared: NEVER,
            barrier: NEVER,
            acquire: NEVER,
        };
        // For each block in order: where its outermost loop starts. A write in a loop comes before all of it.
        let (mut loop_starts, mut position) = (Vec::new(), 0);
        for &block in &flow.order {
            let mut around = flow.loops_around(block).filter(|&it| it != block);
            let own = (flow.loops_around(block).next() == Some(block)).then_some(position);
            let start = around.next().map_or(own, |it| loop_starts[flow.rank(it) as usize]);
            loop_starts.push(start);
            for instruction in body.instructions(block) {
                position += 1;
                let earliest = if flow.irreducible { 0 } else { start.unwrap_or(position) };
                writes.note(module, signature, body, effects, instruction, earliest);
                loads.extend(is_candidate(instruction).then_some((instruction.id, position)));
            }
        }
        loads.retain(|&(load, position)| {
            let origin = Origin::of(module, signature, body, body.operands(&body[load])[0]);
            is_never_written(signature, body, origin) || !writes.may_precede(origin, position)
        });
        for (load, _) in loads {
            if module.attachment(body[load].attachments, "amdgpu.noclobber").is_none() {
                let empty = module.empty_tuple();
                module.attach(&mut body[load].attachments, "amdgpu.noclobber", empty);
            }
        }
    })
}

fn is_never_written(signature: &Signature, body: &Body, origin: Origin) -> bool {
    let Origin::Own(object) = origin else { return false };
    matches!(body[object].op, Op::Argument(index) if signature.parameter(index as usize).has("readonly"))
}

impl Writes {
    fn note(
        &mut self,
        module: &Module,
        signature: &Signature,
        body: &Body,
        effects: &Effects,
        instruction: &Instruction,
        position: usize,
    ) {
        if !matches!(effects.of(body, instruction), Effect::Writes | Effect::Any)
            || instruction.op.is_terminator()
        {
            return;
        }
        let acquires = instruction.op.access().filter(|it| {
            let orders = |it| {
                matches!(
                    it,
                    AtomicOrdering::Acquire
                        | AtomicOrdering::AcquireRelease
                        | AtomicOrdering::SequentiallyConsistent
                )
            };
            orders(it.ordering) || orders(it.failure_ordering)
        });
        if let Some(access) = acquires {
            let scope = &module.scopes()[usize::from(access.scope.0)];
            let is_near =
                ["workgroup", "wavefront", "singlethread"].iter().any(|it| scope.starts_with(it));
            let first = if is_near { &mut self.barrier } else { &mut self.acquire };
            *first = position.min(*first);
        }
        let intrinsic = effects
            .intrinsics
            .target_opcode(body, instruction)
            .and_then(|it| TABLES.description.node(it));
        let pointer = match instruction.op {
            Op::Load(_) | Op::Fence(_) => return,
            _ if intrinsic.is_some_and(|it| !it.properties.contains(NodeProperties::MAY_STORE)) => {
                return self.barrier = position.min(self.barrier);
            }
            op => pointer_position(op).map(|at| body.operands(instruction)[at]),
        };
        let space = pointer.and_then(|it| module.types.address_space(it.ty));
        if space.is_none_or(|it| Spaces.may_overlap(it, space::GLOBAL)) {
            let origin =
                pointer.map_or(Origin::Unknown, |it| Origin::of(module, signature, body, it));
            let first = self.by_origin.entry(origin).or_insert(NEVER);
            (*first, self.any) = (position.min(*first), position.min(self.any));
            if !matches!(origin, Origin::Own(_)) {
                self.shared = position.min(self.shared);
            }
        }
    }

    fn may_precede(&self, origin: Origin, position: usize) -> bool {
        let of = |origin| self.by_origin.get(&origin).copied().unwrap_or(NEVER);
        let first = match origin {
            Origin::Unknown => self.any,
            Origin::Outside => self.shared,
            Origin::Own(_) => of(origin).min(of(Origin::Unknown)),
            Origin::Variable(_) => of(origin).min(of(Origin::Unknown)).min(of(Origin::Outside)),
        };
        // Past a barrier, the wave also sees what another has acquired.
        let first = first.min(self.acquire);
        first < position || self.barrier < position && first != NEVER
    }
}
