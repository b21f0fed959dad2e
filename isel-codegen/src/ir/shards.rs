//! Splits the bodies of a module among copies of it, so that threads can change them, and joins them again.
//!
//! A shard may gain types, constants and intrinsics, and attach metadata that it has or the empty tuple. Those get
//! other ids than in one module, but no id of theirs bears on any output.

use super::{
    Body, Constant, ConstantId, GlobalId, Instruction, Metadata, Module, Op, Operand, Source, Type,
    TypeId,
};

/// Some functions of a module, each with its body.
pub(crate) type Bodies = Vec<(GlobalId, Body)>;

impl Module {
    /// Takes the bodies of all but the first of at most `count` shares, which are of about one size.
    pub(crate) fn take_shares(&mut self, count: usize) -> Vec<Bodies> {
        let ids = self.definitions();
        let size = |&id| self.global(id).as_function().map_or(0, |it| it.body.value_count());
        let sizes: Vec<_> = ids.iter().map(size).collect();
        let (size, mut passed) = (sizes.iter().sum::<usize>().div_ceil(count), 0);
        let mut shares = Vec::<Bodies>::new();
        for (id, own) in ids.into_iter().zip(sizes) {
            if passed >= size {
                shares.push(Vec::new());
                passed = 0;
            }
            passed += own;
            if let Some(share) = shares.last_mut() {
                share.push((id, self.edit_body(id, |_, body| std::mem::take(body))));
            }
        }
        shares
    }

    /// A copy in which no function has a body.
    pub(crate) fn without_bodies(&mut self) -> Self {
        let bodies = self.take_bodies();
        let copy = self.clone();
        self.put_bodies(bodies);
        copy
    }

    fn take_bodies(&mut self) -> Bodies {
        let ids = self.definitions().into_iter();
        ids.map(|id| (id, self.edit_body(id, |_, body| std::mem::take(body)))).collect()
    }

    pub(crate) fn put_bodies(&mut self, bodies: Bodies) {
        for (id, body) in bodies {
            self.edit_body(id, |_, place| *place = body);
        }
    }

    /// Takes the bodies of a shard that was made of `base`, as this module was.
    pub(crate) fn join_shard(&mut self, base: &Self, mut shard: Self) {
        let mut bodies = shard.take_bodies();
        let mut ids =
            NewIds { base, types: Vec::new(), globals: Vec::new(), constants: Vec::new() };
        for ty in shard.types.ids().skip(base.types.ids().len()) {
            ids.types.push(self.types.intern(ids.structure(shard.types.get(ty))));
        }
        for id in (base.global_count()..shard.global_count()).map(GlobalId::new) {
            let name = shard.global(id).as_intrinsic().expect("a shard gains only intrinsics");
            ids.globals.push(self.intrinsic(name));
        }
        for constant in shard.constants().iter().skip(base.constants().len()) {
            ids.constants.push(self.add_constant(TypeId::VOID, ids.constant(constant)).source);
        }
        for (_, body) in &mut bodies {
            body.operands.iter_mut().for_each(|it| *it = ids.operand(*it));
            for Instruction { op, ty, attachments, .. } in &mut body.values {
                (*op, *ty) = (ids.op(*op), ids.ty(*ty));
                if !base.has_attachments(*attachments) {
                    for &(name, mut metadata) in shard.attachments(std::mem::take(attachments)) {
                        if matches!(metadata, Metadata::Node(id) if id.index() >= base.node_ids().len())
                        {
                            assert!(
                                shard.items(metadata).is_empty(),
                                "a shard gains no other node"
                            );
                            metadata = self.empty_tuple();
                        }
                        self.attach_as(attachments, shard.text(name), metadata);
                    }
                }
            }
        }
        self.put_bodies(bodies);
    }
}

/// The whole module's ids for what a shard has gained.
struct NewIds<'a> {
    base: &'a Module,
    types: Vec<TypeId>,
    globals: Vec<GlobalId>,
    constants: Vec<Source>,
}

impl NewIds<'_> {
    fn ty(&self, ty: TypeId) -> TypeId {
        ty.index().checked_sub(self.base.types.ids().len()).map_or(ty, |new| self.types[new])
    }

    fn structure(&self, ty: &Type) -> Type {
        let mut ty = ty.clone();
        let rename = |it: &mut TypeId| *it = self.ty(*it);
        match &mut ty {
            Type::Vector(element, _) | Type::Array(element, _) => rename(element),
            Type::Struct { fields, .. } => fields.iter_mut().for_each(rename),
            Type::Function { result, parameters, .. } => {
                parameters.iter_mut().chain([result]).for_each(rename)
            }
            _ => {}
        }
        ty
    }

    fn op(&self, op: Op) -> Op {
        match op {
            Op::Alloca(ty, align) => Op::Alloca(self.ty(ty), align),
            Op::Gep(ty) => Op::Gep(self.ty(ty)),
            _ => op,
        }
    }

    fn operand(&self, Operand { ty, source }: Operand) -> Operand {
        let global = |id: GlobalId| id.index().checked_sub(self.base.global_count());
        let constant = |id: ConstantId| id.index().checked_sub(self.base.constants().len());
        let source = match source {
            Source::Global(id) => Source::Global(global(id).map_or(id, |new| self.globals[new])),
            Source::Constant(id) => constant(id).map_or(source, |new| self.constants[new]),
            _ => source,
        };
        Operand { ty: self.ty(ty), source }
    }

    /// A constant comes after those that it is made of.
    fn constant(&self, constant: &Constant) -> Constant {
        let all = |parts: &[Operand]| parts.iter().map(|&it| self.operand(it)).collect();
        match constant {
            Constant::Members(parts) => Constant::Members(all(parts)),
            Constant::Splat(lane) => Constant::Splat(self.operand(*lane)),
            Constant::Expression(op, flags, parts) => {
                Constant::Expression(self.op(*op), *flags, all(parts))
            }
            Constant::Wide(_) | Constant::Bytes(_) | Constant::InlineAsm(_) => constant.clone(),
        }
    }
}
