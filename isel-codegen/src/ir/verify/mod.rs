//! Checks that a module is valid. Every pass takes that for granted.

mod ssa;
mod typing;

use super::{
    Constant, Function, Global, GlobalId, GlobalKind, Location, Module, Op, Operand, Source, Type,
    TypeId,
};
use crate::{Error, ErrorKind};

/// The cause of an error.
type Check = Result<(), String>;

fn require(holds: bool, cause: impl FnOnce() -> String) -> Check {
    if holds { Ok(()) } else { Err(cause()) }
}

struct Verifier<'a> {
    module: &'a Module,
    /// Whether each constant has been checked.
    checked: Vec<bool>,
    /// Whether each global is still part of the module.
    is_listed: Vec<bool>,
}

impl Module {
    /// Checks the types of all instructions and constants, the shape of each block, and that each
    /// value is defined on every path to its uses.
    ///
    /// # Errors
    /// The first fault, of the kind [`ErrorKind::InvalidIr`].
    pub fn verify(&self) -> Result<(), Error> {
        let mut verifier = Verifier::new(self);
        self.globals().try_for_each(|(_, global)| verifier.global(global))
    }

    /// Like [`Self::verify`], for one global.
    pub fn verify_global(&self, id: GlobalId) -> Result<(), Error> {
        Verifier::new(self).global(self.global(id))
    }
}

impl<'a> Verifier<'a> {
    fn new(module: &'a Module) -> Self {
        let mut is_listed = vec![false; module.global_count()];
        module.globals().for_each(|(id, _)| is_listed[id.index()] = true);
        Self { module, checked: vec![false; module.constants().len()], is_listed }
    }

    /// An alias leads to an address that is no alias, within as many steps as nesting may have.
    fn alias(&mut self, target: Operand) -> Check {
        const LONGEST: usize = 200;
        self.constant(target)?;
        require(self.module.types.address_space(target.ty).is_some(), || {
            "an alias stands for a pointer".into()
        })?;
        let next = |it: &Operand| match self.module.global(it.global()?).kind {
            GlobalKind::Alias { target, .. } => Some(target),
            _ => None,
        };
        require(std::iter::successors(Some(target), next).nth(LONGEST).is_none(), || {
            format!("aliases form a cycle, or a chain of more than {LONGEST}")
        })
    }

    fn error(&self, global: &Global, location: Location, cause: String) -> Error {
        let error = Error::of(ErrorKind::InvalidIr, cause).at(self.module, location);
        if location.line == 0 {
            error.with_note(format!("it is in `@{}`", global.name))
        } else {
            error
        }
    }

    fn name(&self, ty: TypeId) -> String {
        format!("`{}`", self.module.types.name(ty))
    }

    fn same_type(&self, found: TypeId, wanted: TypeId) -> Check {
        require(found == wanted, || {
            format!("expected {}, found {}", self.name(wanted), self.name(found))
        })
    }

    fn global(&mut self, global: &Global) -> Result<(), Error> {
        let outcome = match global.kind {
            GlobalKind::Function(ref function) => return self.function(global, function),
            GlobalKind::Variable { ty, initializer: Some(value), .. } => {
                self.same_type(value.ty, ty).and_then(|()| self.constant(value))
            }
            // Another module may know the members of an opaque type.
            GlobalKind::Variable { ty, .. }
                if !matches!(self.module.types.get(ty), Type::Opaque(_)) =>
            {
                self.sized(ty)
            }
            GlobalKind::Alias { target, .. } => self.alias(target),
            _ => Ok(()),
        };
        outcome.map_err(|cause| self.error(global, global.location, cause))
    }

    fn function(&mut self, global: &Global, function: &Function) -> Result<(), Error> {
        let body = &function.body;
        let fault = |verifier: &Self, cause| verifier.error(global, global.location, cause);
        if let Some(&ty) =
            function.parameters.iter().find(|&&ty| ty == TypeId::VOID || ty == TypeId::LABEL)
        {
            return Err(fault(self, format!("a parameter cannot be {}", self.name(ty))));
        }
        if matches!(function.result, TypeId::LABEL | TypeId::METADATA) {
            return Err(fault(
                self,
                format!("a function cannot return {}", self.name(function.result)),
            ));
        }
        for (index, &ty) in function.parameters.iter().enumerate() {
            if self.module.types.address_space(ty).is_none()
                && let Some(name) = ["byval", "byref", "sret"]
                    .iter()
                    .find(|it| function.signature.parameter(index).has(it))
            {
                return Err(fault(
                    self,
                    format!("`{name}` takes a pointer, not {}", self.name(ty)),
                ));
            }
        }
        if body.is_empty() {
            return Ok(());
        }
        if global.as_intrinsic().is_some() {
            return Err(fault(self, "an intrinsic cannot be defined".into()));
        }
        if !body.parameters().map(|argument| argument.ty).eq(function.parameters.iter().copied()) {
            return Err(fault(
                self,
                "the body's arguments are not the function's parameters".into(),
            ));
        }
        for block in body.blocks() {
            let last = body.last_instruction(block);
            if !last.is_some_and(|last| last.op.is_terminator()) {
                let location = last.map_or(global.location, |last| last.location);
                return Err(self.error(
                    global,
                    location,
                    "a block does not end in a terminator".into(),
                ));
            }
            let mut in_phis = true;
            for instruction in body.instructions(block) {
                let is_phi = matches!(instruction.op, Op::Phi);
                let is_last = instruction.id == body.terminator(block).id;
                let outcome =
                    require(in_phis || !is_phi, || "a `phi` comes first in its block".into())
                        .and(require(is_last || !instruction.op.is_terminator(), || {
                            "a terminator comes last in its block".into()
                        }))
                        .and_then(|()| {
                            body.operands(instruction)
                                .iter()
                                .try_for_each(|&it| self.operand(function, it))
                        })
                        .and_then(|()| self.instruction(function, instruction));
                outcome.map_err(|cause| self.error(global, instruction.location, cause))?;
                in_phis = is_phi;
            }
        }
        ssa::check(body).map_err(|(location, cause)| self.error(global, location, cause))
    }

    #[inline]
    fn operand(&mut self, function: &Function, operand: Operand) -> Check {
        match operand.source {
            Source::Value(id) => {
                let exists = |value: &&super::Instruction| {
                    value.block().is_some_and(|block| function.body.has_block(block))
                        || matches!(value.op, Op::Argument(_))
                };
                let value = function.body.values.get(id).filter(exists);
                self.same_type(
                    operand.ty,
                    value.ok_or("an operand is no value of this function")?.ty,
                )?;
                require(operand.ty != TypeId::VOID, || "no value has type `void`".into())
            }
            Source::Block(block) => {
                require(function.body.has_block(block), || {
                    "an operand is no block of this function".into()
                })?;
                self.same_type(operand.ty, TypeId::LABEL)
            }
            Source::Metadata(_) => self.same_type(operand.ty, TypeId::METADATA),
            _ => self.constant(operand),
        }
    }

    fn constant(&mut self, operand: Operand) -> Check {
        let (module, shape) = (self.module, self.module.types.get(operand.ty));
        let fits = match (operand.source, shape) {
            (_, Type::Void | Type::Label | Type::Metadata) => false,
            (Source::Zero | Source::Undef | Source::Poison, _) => true,
            (Source::Bits(bits), Type::Scalar(scalar)) => bits.0 & !scalar.mask() == 0,
            (Source::Global(id), &Type::Pointer(space)) if id.index() < module.global_count() => {
                let global = module.global(id);
                require(self.is_listed[id.index()], || {
                    format!("`@{}` has been removed", global.name)
                })?;
                return require(global.address_space == space, || {
                    format!(
                        "`@{}` is in address space {}, not {space}",
                        global.name, global.address_space
                    )
                });
            }
            (Source::Constant(id), _) if id.index() < self.checked.len() => {
                std::mem::replace(&mut self.checked[id.index()], true)
                    || self.compound(operand.ty, module.constant(id))?
            }
            _ => false,
        };
        require(fits, || format!("an operand is no constant of type {}", self.name(operand.ty)))
    }

    /// Whether a constant, whose parts are valid, has the type `ty`.
    fn compound(&mut self, ty: TypeId, constant: &Constant) -> Result<bool, String> {
        let types = &self.module.types;
        Ok(match (constant, types.get(ty)) {
            (Constant::Wide(words), Type::Scalar(scalar)) => {
                words.len() <= scalar.bits().div_ceil(64) as usize
            }
            (Constant::Bytes(bytes), &Type::Array(TypeId::I8, count)) => {
                bytes.len() as u64 == count
            }
            (Constant::InlineAsm(_), Type::Pointer(_)) => true,
            (&Constant::Splat(lane), &Type::Vector(element, _)) => {
                self.constant(lane).map(|()| lane.ty == element)?
            }
            (Constant::Members(members), shape) => {
                members.iter().try_for_each(|&member| self.constant(member))?;
                let given = members.iter().map(|member| member.ty);
                let all_of = |element, count| {
                    members.len() as u64 == count && given.clone().all(|ty| ty == element)
                };
                match *shape {
                    Type::Vector(element, lanes) => all_of(element, lanes.into()),
                    Type::Array(element, count) => all_of(element, count),
                    Type::Struct { ref fields, .. } => given.eq(fields.iter().copied()),
                    _ => false,
                }
            }
            (Constant::Expression(op, _, operands), _) => {
                operands.iter().try_for_each(|&operand| self.constant(operand))?;
                self.computation(*op, ty, operands).map(|()| true)?
            }
            _ => false,
        })
    }
}
