//! Takes each buffer fat pointer apart into a descriptor and an offset, so that the descriptor can stay uniform.
//! As an integer, such a pointer has the offset in its low 32 bits. It adds no block.

mod accesses;
mod passing;

use crate::gcn::{Bound, Gcn, TABLES, space};
use isel_codegen::Error;
use isel_codegen::analysis::{Flow, expression, gep_offset};
use isel_codegen::ir::{
    Body, Builder, Instruction, Module, Op, Operand, Type, TypeId, ValueId, stem,
};
use isel_codegen::prepare::{Replacements, each_function, remove_dead_code};
use rustc_hash::FxHashMap;

/// A descriptor and an offset, or a vector of each.
type Parts = [Operand; 2];

fn is_fat(module: &Module, ty: TypeId) -> bool {
    module.types.address_space(ty) == Some(space::BUFFER_FAT)
}

/// The types of the parts of a fat pointer, and of its bits and those of its descriptor.
fn types_of(module: &mut Module, ty: TypeId) -> ([TypeId; 2], [TypeId; 2]) {
    let types = &mut module.types;
    let (descriptor, whole, high) =
        (types.intern(Type::Pointer(space::BUFFER)), types.int(160), types.int(128));
    let [descriptor, offset, whole, high] =
        [descriptor, TypeId::I32, whole, high].map(|it| types.shaped_like(ty, it));
    ([descriptor, offset], [whole, high])
}

fn take_apart(builder: &mut Builder<'_>, pointer: Operand) -> Parts {
    let ([descriptor, offset], [whole, high]) = types_of(builder.module, pointer.ty);
    let (bits, distance) = (builder.cast(Op::PtrToInt, pointer, whole), builder.int(whole, 32));
    let upper = builder.binary(Op::LShr, bits, distance);
    let upper = builder.cast(Op::Trunc, upper, high);
    [builder.cast(Op::IntToPtr, upper, descriptor), builder.cast(Op::Trunc, bits, offset)]
}

fn put_together(builder: &mut Builder<'_>, [descriptor, offset]: Parts, ty: TypeId) -> Operand {
    let (_, [whole, _]) = types_of(builder.module, ty);
    let (upper, distance) = (builder.cast(Op::PtrToInt, descriptor, whole), builder.int(whole, 32));
    let (upper, lower) =
        (builder.binary(Op::Shl, upper, distance), builder.cast(Op::ZExt, offset, whole));
    let bits = builder.binary(Op::Or, upper, lower);
    builder.cast(Op::IntToPtr, bits, ty)
}

pub(super) fn run(target: &mut Bound<Gcn>, module: &mut Module) -> Result<(), Error> {
    if !module.types.ids().any(|it| is_fat(module, it)) {
        return Ok(());
    }
    each_function(module, &TABLES.description, |module, id, body, effects| {
        let function = module.global(id).as_function().expect("it is a function");
        // Selection reports the attribute that is wrong.
        let Ok(subtarget) = target.0.subtarget_of(function) else { return };
        let mut splitter =
            Splitter { known: passing::receive(module, body), ..Splitter::default() };
        let flow = Flow::new(body);
        let code = flow.order.iter().flat_map(|&it| body.instructions(it));
        for id in code.map(|it| it.id).collect::<Vec<_>>() {
            let builder = &mut Builder::before(module, body, id);
            accesses::lower(builder, &mut splitter, &subtarget, id);
            if is_fat(builder.module, builder.body[id].ty) && builder.body[id].block().is_some() {
                splitter.split(builder, id);
            }
        }
        splitter.finish(module, body, &flow);
        passing::send(module, body);
        remove_dead_code(body, effects);
    });
    passing::retype(module);
    Ok(())
}

#[derive(Default)]
struct Splitter {
    known: FxHashMap<ValueId, Parts>,
    phis: Vec<(ValueId, Parts)>,
    replacements: Replacements,
}

impl Splitter {
    /// The parts of a pointer where the builder stands.
    fn parts(&self, builder: &mut Builder<'_>, pointer: Operand) -> Parts {
        if let Some(&parts) = pointer.value().and_then(|it| self.known.get(&it)) {
            return parts;
        }
        let constant =
            expression(builder.module, builder.body, pointer).filter(|_| pointer.value().is_none());
        let constant = constant.map(|(op, operands)| (op, operands.to_vec()));
        let parts =
            constant.and_then(|(op, operands)| self.compute(builder, op, pointer.ty, &operands));
        parts.unwrap_or_else(|| take_apart(builder, pointer))
    }

    fn split(&mut self, builder: &mut Builder<'_>, id: ValueId) {
        let &Instruction { op, ty, .. } = &builder.body[id];
        let operands = builder.body.operands(&builder.body[id]).to_vec();
        let parts = if op == Op::Phi {
            let parts = types_of(builder.module, ty).0.map(|it| builder.phi(it));
            self.phis.push((id, parts));
            let rest = builder.body.following(id).find(|it| it.op != Op::Phi);
            builder.move_before(rest.expect("a block has an end").id);
            parts
        } else {
            let Some(parts) = self.compute(builder, op, ty, &operands) else { return };
            parts
        };
        self.known.insert(id, parts);
        let whole = put_together(builder, parts, ty);
        self.replacements.replace(builder.body, id, whole);
    }

    /// The parts of an operation's result, if they follow from those of its operands.
    fn compute(
        &self,
        builder: &mut Builder<'_>,
        op: Op,
        ty: TypeId,
        operands: &[Operand],
    ) -> Option<Parts> {
        let ([descriptors, offsets], _) = types_of(builder.module, ty);
        let callee =
            operands.first().and_then(|it| builder.module.global(it.global()?).as_intrinsic());
        Some(match (op, operands) {
            (Op::AddrSpaceCast, &[descriptor]) if descriptor.ty == descriptors => {
                [descriptor, Operand::zero(offsets)]
            }
            (Op::Select, &[test, then, otherwise]) => {
                let (then, otherwise) = (self.parts(builder, then), self.parts(builder, otherwise));
                [0, 1].map(|at| {
                    if then[at] == otherwise[at] {
                        then[at]
                    } else {
                        builder.select(test, then[at], otherwise[at])
                    }
                })
            }
            (Op::Call(_), &[_, pointer, mask])
                if callee.map(stem) == Some("llvm.ptrmask")
                    && mask.ty == offsets
                    && pointer.ty == ty =>
            {
                let [descriptor, offset] = self.parts(builder, pointer);
                [descriptor, builder.binary(Op::And, offset, mask)]
            }
            (Op::Gep(element), [base, indices @ ..]) => {
                let mut terms = Vec::new();
                let constant = gep_offset(builder.module, element, indices, |index, factor, _| {
                    terms.push((index, factor))
                });
                let [descriptor, mut offset] =
                    self.parts(builder, *base).map(|it| broadcast(builder, it, ty));
                for (index, factor) in terms {
                    let index = broadcast(builder, index, ty);
                    let is_wide = builder.module.types.value_type(index.ty)?.element_bits() > 32;
                    let index =
                        builder.cast(if is_wide { Op::Trunc } else { Op::SExt }, index, offsets);
                    let factor = builder.int(offsets, factor as i64);
                    let distance = builder.binary(Op::Mul, index, factor);
                    offset = builder.binary(Op::Add, offset, distance);
                }
                let constant = builder.int(offsets, constant);
                [descriptor, builder.binary(Op::Add, offset, constant)]
            }
            _ => return None,
        })
    }

    /// Gives the `phi`s their inputs. One that only ever takes one descriptor is that descriptor.
    fn finish(mut self, module: &mut Module, body: &mut Body, flow: &Flow) {
        for (old, parts) in std::mem::take(&mut self.phis) {
            for (value, from) in body.incoming(&body[old]).collect::<Vec<_>>() {
                let end = body.terminator(from).id;
                let builder = &mut Builder::before(module, body, end);
                let inputs = match flow.is_reachable(from) {
                    true => self.parts(builder, value),
                    false => parts.map(|it| Operand::poison(it.ty)),
                };
                (0..2).for_each(|at| builder.add_incoming(parts[at], inputs[at], from));
            }
            let phi = parts[0].value().expect("it is a `phi`");
            let inputs = body.incoming(&body[phi]).map(|it| self.replacements.resolve(it.0));
            let inputs: Vec<_> = inputs.filter(|&it| it != parts[0]).collect();
            let home = inputs.first().and_then(|&it| body.definition(it)?.block());
            let is_in_loop = home.is_some_and(|it| flow.loops_around(it).next().is_some());
            if !inputs.is_empty() && inputs.iter().all(|&it| it == inputs[0]) && !is_in_loop {
                self.replacements.replace(body, phi, inputs[0]);
            }
        }
        self.replacements.apply(body);
    }
}

/// A value with as many lanes as `shape`.
fn broadcast(builder: &mut Builder<'_>, value: Operand, shape: TypeId) -> Operand {
    let types = &mut builder.module.types;
    let (&Type::Vector(_, lanes), true) = (types.get(shape), types.element(value.ty) == value.ty)
    else {
        return value;
    };
    let empty = Operand::poison(types.shaped_like(shape, value.ty));
    let first = builder.insert_element(empty, value, Operand::from_bits(TypeId::I32, 0));
    builder.shuffle(first, empty, &vec![0; lanes as usize])
}
