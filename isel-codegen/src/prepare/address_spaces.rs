//! Has accesses through generic pointers use the address space that those come from.

use crate::analysis::{AddressSpaces, Uses, expression, pointer_position, scalar_space};
use crate::ir::{
    Body, Builder, Constant, Flags, Instruction, Module, Op, Operand, Source, Type, ValueId, stem,
};
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

/// Where a pointer is known to point: nowhere yet, or into a space. The generic one says nothing.
type Known = Option<u32>;

/// `assumed` gives the space of an argument or a loaded pointer, where the target's rules settle it.
pub fn infer_address_spaces(
    module: &mut Module,
    body: &mut Body,
    generic: u32,
    spaces: &dyn AddressSpaces,
    assumed: impl Fn(&Module, &Body, &Instruction) -> Option<u32>,
) {
    let ty = module.types.intern(Type::Pointer(generic));
    let reaches_memory = |it: &Instruction| {
        let operands = body.operands(it);
        address_positions(module, body, it).any(|at| operands[at].ty == ty)
    };
    let users: Vec<_> =
        body.all_instructions().filter(|it| reaches_memory(it)).map(|it| it.id).collect();
    if users.is_empty() {
        return;
    }
    let mut inference = Inference {
        generic,
        spaces: index_vec![None; body.value_count()],
        copies: FxHashMap::default(),
        empty: Vec::new(),
    };
    let (uses, all) = (Uses::new(body), body.parameters().chain(body.all_instructions()));
    let mut pending: Vec<_> = all.filter(|it| it.ty == ty).map(|it| it.id).collect();
    pending.reverse();
    while let Some(id) = pending.pop() {
        let (instruction, operands) = (&body[id], body.operands(&body[id]));
        let inputs = operands
            .iter()
            .filter(|it| it.ty == ty)
            .map(|&it| inference.space_of(module, body, it));
        let space = match instruction.op {
            Op::AddrSpaceCast => scalar_space(module, operands[0].ty),
            Op::Bitcast if operands[0].ty != ty => Some(generic),
            Op::Gep(_) | Op::Phi | Op::Select | Op::Bitcast => {
                inputs.flatten().reduce(|a, b| if a == b { a } else { generic })
            }
            _ => Some(assumed(module, body, instruction).unwrap_or(generic)),
        };
        if std::mem::replace(&mut inference.spaces[id], space) != space {
            pending.extend(uses.of(id).iter().filter(|&&it| body[it].ty == ty));
        }
    }
    users.into_iter().for_each(|user| inference.rewrite(module, body, spaces, user));
    inference.finish(module, body);
}

/// The operands of an instruction that can be given another address space.
fn address_positions(module: &Module, body: &Body, user: &Instruction) -> std::ops::Range<usize> {
    if let Some(position) = pointer_position(user.op) {
        return position..position + usize::from(user.op.access().is_some_and(|it| !it.volatile));
    }
    let &[_, _, _, volatile] = body.arguments(user) else { return 0..0 };
    let name = body.operands(user)[0].global().and_then(|it| module.global(it).as_intrinsic());
    match name.map(stem).filter(|_| volatile.bits() == Some(0)) {
        Some("llvm.memcpy" | "llvm.memmove") => 1..3,
        Some("llvm.memset") => 1..2,
        _ => 0..0,
    }
}

struct Inference {
    generic: u32,
    spaces: IndexVec<ValueId, Known>,
    /// What each generic pointer is in its own space.
    copies: FxHashMap<ValueId, Operand>,
    /// The copies that still have generic operands.
    empty: Vec<ValueId>,
}

impl Inference {
    fn space_of(&self, module: &Module, body: &Body, pointer: Operand) -> Known {
        match (pointer.source, expression(module, body, pointer)) {
            (Source::Value(id), _) => self.spaces.get(id).copied().unwrap_or(Some(self.generic)),
            (Source::Undef | Source::Poison, _) => None,
            (_, Some((Op::AddrSpaceCast, &[from]))) => scalar_space(module, from.ty),
            (_, Some((Op::Gep(_), &[base, ..]))) => self.space_of(module, body, base),
            _ => Some(self.generic),
        }
    }

    fn rewrite(
        &mut self,
        module: &mut Module,
        body: &mut Body,
        spaces: &dyn AddressSpaces,
        user: ValueId,
    ) {
        let positions = address_positions(module, body, &body[user]);
        for position in positions.clone() {
            let pointer = body.operands(&body[user])[position];
            let is_generic = scalar_space(module, pointer.ty) == Some(self.generic);
            let only_reads = match body[user].op {
                Op::Load(access) => access.is_simple(),
                op => matches!(op, Op::Call(_)) && position == 2,
            };
            // A wider pointer has rules of its own.
            let suits = |&space: &u32| {
                let layout = module.types.layout();
                space != self.generic
                    && layout.pointer_bits(space) <= layout.pointer_bits(self.generic)
                    && spaces.is_accessible(space)
                    && (only_reads || !spaces.is_constant(space))
            };
            if let Some(space) =
                self.space_of(module, body, pointer).filter(|it| is_generic && suits(it))
            {
                body.operands_mut(user)[position] = self.copy(module, body, pointer, space);
            }
        }
        let Some(callee) =
            body.operands(&body[user])[0].global().filter(|_| matches!(body[user].op, Op::Call(_)))
        else {
            return;
        };
        let types = body.operands(&body[user])[1..4].iter().map(|it| it.ty);
        let overloads: Vec<_> = types
            .enumerate()
            .filter(|it| it.0 != 1 || positions.len() == 2)
            .map(|it| it.1)
            .collect();
        let name = stem(module.global(callee).as_intrinsic().unwrap_or_default()).to_owned();
        let callee = module.overloaded_intrinsic(&name, &overloads);
        body.operands_mut(user)[0] = module.address_of(callee);
    }

    /// A generic pointer as one of the space that it is known to point into.
    fn copy(
        &mut self,
        module: &mut Module,
        body: &mut Body,
        pointer: Operand,
        space: u32,
    ) -> Operand {
        let ty = module.types.intern(Type::Pointer(space));
        let id = match (pointer.source, expression(module, body, pointer)) {
            (_, Some((Op::AddrSpaceCast, &[from]))) => return from,
            (Source::Value(id), _) => id,
            (Source::Constant(_), Some((op @ Op::Gep(_), operands))) => {
                let mut operands: Box<[_]> = operands.into();
                operands[0] = self.copy(module, body, operands[0], space);
                return module
                    .add_constant(ty, Constant::Expression(op, Default::default(), operands));
            }
            _ => return Operand { ty, source: Source::Undef },
        };
        *self.copies.entry(id).or_insert_with(|| {
            if matches!(body[id].op, Op::Gep(_) | Op::Phi | Op::Select | Op::Bitcast) {
                let copy = body.clone_instruction(id);
                // A sum that stays in no object may wrap in fewer bits.
                if module.types.size(ty) < module.types.size(pointer.ty)
                    && !body[copy].flags.contains(Flags::IN_BOUNDS)
                {
                    body[copy].flags = Flags::empty();
                }
                body[copy].ty = ty;
                body.insert_before(id, copy);
                self.empty.push(copy);
                return body[copy].result();
            }
            let next = body.following(id).next().or_else(|| body.instructions(body.entry()).next());
            let next = next.expect("a block has an end").id;
            Builder::before(module, body, next).cast(Op::AddrSpaceCast, pointer, ty)
        })
    }

    /// Gives the copies their operands. Where a cast costs nothing, the generic pointers become casts of them,
    /// so that nothing is computed twice.
    fn finish(mut self, module: &mut Module, body: &mut Body) {
        while let Some(copy) = self.empty.pop() {
            let space = scalar_space(module, body[copy].ty).expect("it is a pointer");
            for position in 0..body.operands(&body[copy]).len() {
                let operand = body.operands(&body[copy])[position];
                if scalar_space(module, operand.ty) == Some(self.generic) {
                    body.operands_mut(copy)[position] = self.copy(module, body, operand, space);
                }
            }
        }
        let mut copies: Vec<_> = self.copies.into_iter().collect();
        copies.sort_unstable_by_key(|it| it.0);
        let mut after_phis = FxHashMap::default();
        for (old, copy) in copies {
            let is_free = module.types.value_type(copy.ty) == module.types.value_type(body[old].ty);
            if is_free && matches!(body[old].op, Op::Gep(_) | Op::Phi | Op::Select) {
                if body[old].op == Op::Phi {
                    let find = || {
                        body.following(old)
                            .find(|it| it.op != Op::Phi)
                            .expect("a block has an end")
                            .id
                    };
                    let next = *after_phis.entry(body[old].block()).or_insert_with(find);
                    body.remove(old);
                    body.insert_before(next, old);
                }
                (body[old].op, body[old].flags, body[old].attachments) =
                    (Op::AddrSpaceCast, Default::default(), Default::default());
                body.set_operands(old, &[copy]);
            }
        }
    }
}
