//! Finds the registers and stack slots of a signature's arguments and result.

use super::{Result, leaves, pointer_type};
use crate::ir::{Attributes, Module, Signature, TypeId};
use isel_runtime::isa::{CallingConv, Machine, RegisterBank};
use isel_runtime::{Description, PhysReg, Refusal, ValueType};
use smallvec::SmallVec;

/// The most bytes of a `byval` argument, which is copied with no loop, and of all arguments on the stack.
const COPY_LIMIT: u64 = 1 << 16;
const STACK_LIMIT: u32 = 1 << 30;

/// The attributes that ask for a register or a layout which no record states.
const SPECIAL: [&str; 6] =
    ["inalloca", "preallocated", "nest", "swiftself", "swiftasync", "swifterror"];

#[derive(Clone, Copy)]
pub(super) enum Place {
    Register(PhysReg),
    /// So many bytes above the stack pointer of the call.
    Stack(u32),
}

/// How one scalar or vector is passed.
pub(super) struct Scalar {
    pub ty: ValueType,
    /// What each place holds.
    pub part: ValueType,
    pub places: SmallVec<[Place; 2]>,
    /// Whether the place holds the address of a copy.
    pub is_indirect: bool,
}

/// What a `byval` argument points to.
#[derive(Clone, Copy)]
pub(super) struct Copied {
    pub size: u32,
    pub align: u32,
    /// Where it is among the stack arguments. If it is not, the argument's scalar has its address.
    pub offset: Option<u32>,
}

pub(super) struct Argument {
    pub scalars: SmallVec<[Scalar; 1]>,
    pub copied: Option<Copied>,
}

pub(super) struct Plan<'a> {
    pub convention: &'a CallingConv,
    pub number: u32,
    /// The hidden argument, if the result is stored through one.
    pub result_address: Option<Scalar>,
    pub results: SmallVec<[Scalar; 1]>,
    pub arguments: Vec<Argument>,
    /// What the arguments have left.
    pub rest: Places<'a>,
}

/// The places that are still free.
pub(super) struct Places<'a> {
    convention: &'a CallingConv,
    description: &'a Description<'a>,
    banks: &'a [RegisterBank],
    /// For each bank: how many of its registers are used.
    used: SmallVec<[usize; 4]>,
    pub stack: u32,
}

impl<'a> Places<'a> {
    pub fn new(
        convention: &'a CallingConv,
        description: &'a Description<'a>,
        banks: &'a [RegisterBank],
    ) -> Self {
        Self { convention, description, banks, used: SmallVec::from_elem(0, banks.len()), stack: 0 }
    }

    pub fn word(&self) -> ValueType {
        self.banks[0].ty
    }

    /// A bank's registers after the last that is used, also as a part of another bank's.
    pub fn free(&self, bank: usize) -> &'a [PhysReg] {
        let others = self.banks.iter().zip(&self.used).enumerate().filter(|it| it.0 != bank);
        let mut taken = others.flat_map(|(_, (other, &used))| &other.registers[..used]).peekable();
        let own = &self.banks[bank].registers[self.used[bank]..];
        if taken.peek().is_none() {
            return own;
        }
        let last = own
            .iter()
            .rposition(|&it| taken.clone().any(|&other| self.description.overlap(it, other)));
        &own[last.map_or(0, |it| it + 1)..]
    }

    fn take(&mut self, bank: usize, count: usize) -> &'a [PhysReg] {
        let free = self.free(bank);
        let (taken, rest) = free.split_at(count.min(free.len()));
        self.used[bank] = self.banks[bank].registers.len() - rest.len();
        taken
    }

    fn reserve(&mut self, size: u32, align: u32) -> u32 {
        let word = self.word().bytes();
        let start = self.stack.next_multiple_of(align.max(word));
        self.stack = start.saturating_add(size.next_multiple_of(word)).min(STACK_LIMIT + word);
        start
    }

    /// `align` is that of the type on the stack.
    pub fn assign(&mut self, ty: ValueType, align: u32, is_variadic: bool) -> Result<Scalar> {
        let (convention, word) = (self.convention, self.word());
        let scalar = |part, places| Ok(Scalar { ty, part, places, is_indirect: false });
        match self.banks.iter().position(|it| it.ty == ty).filter(|&it| it > 0 && !is_variadic) {
            Some(bank) if !self.free(bank).is_empty() => {
                return scalar(
                    ty,
                    self.take(bank, 1).iter().map(|&it| Place::Register(it)).collect(),
                );
            }
            Some(_) if !convention.overflows_into_words => {
                return scalar(ty, [Place::Stack(self.reserve(ty.bytes(), align))][..].into());
            }
            None if ty.is_vector() => {
                return Err(Refusal::new(format!(
                    "the calling convention has no registers for {ty}"
                )));
            }
            _ => {}
        }
        let count = ty.bits().div_ceil(word.bits()) as usize;
        if count > convention.most_words as usize {
            return Ok(Scalar { ty, is_indirect: true, ..self.assign(word, 1, is_variadic)? });
        }
        if is_variadic {
            let (used, step) =
                (self.banks[0].registers.len() - self.free(0).len(), (align / word.bytes()).max(1));
            self.take(0, used.next_multiple_of(step as usize) - used);
        }
        let wanted = if convention.splits_scalars || is_variadic || self.free(0).len() >= count {
            count
        } else {
            0
        };
        let mut places: SmallVec<_> =
            self.take(0, wanted).iter().map(|&it| Place::Register(it)).collect();
        while places.len() < count {
            let align = if places.is_empty() { align } else { 1 };
            places.push(Place::Stack(self.reserve(word.bytes(), align)));
        }
        scalar(word, places)
    }
}

impl Scalar {
    pub fn is_in_registers(&self) -> bool {
        !self.is_indirect && self.places.iter().all(|it| matches!(it, Place::Register(_)))
    }
}

impl<'a> Plan<'a> {
    /// The arguments from number `listed` on are variadic.
    pub fn new(
        (machine, description): (&'a Machine, &'a Description<'a>),
        module: &Module,
        signature: &Signature,
        (result, parameters): (TypeId, impl Iterator<Item = TypeId>),
        listed: usize,
    ) -> Result<Self> {
        let name = if signature.convention.is_empty() { "ccc" } else { signature.convention };
        let mut conventions = (0..).zip(&machine.conventions);
        let (number, convention) = (conventions.find(|it| it.1.names.iter().any(|it| it == name)))
            .ok_or_else(|| {
                Refusal::new(format!("the calling convention `{name}` is not supported"))
            })?;
        if signature.variadic && (!convention.has_variadic_words || machine.pushed_bytes > 0) {
            return Err(Refusal::new("variadic functions are not supported"));
        }
        let align = |ty| module.types.layout().align(ty).min(machine.stack_alignment);
        let (mut outgoing, pointer) =
            (Places::new(convention, description, &convention.results), pointer_type(module));
        let results =
            leaves(module, result).into_iter().map(|(ty, _)| outgoing.assign(ty, 1, false));
        let mut results: SmallVec<[Scalar; 1]> = results.collect::<Result<_>>()?;
        let (mut rest, mut result_address) =
            (Places::new(convention, description, &convention.arguments), None);
        if !results.iter().all(Scalar::is_in_registers) {
            results.clear();
            result_address = Some(rest.assign(pointer, 1, false)?);
        }
        let mut arguments = Vec::with_capacity(parameters.size_hint().0);
        for (index, ty) in parameters.enumerate() {
            let (mut copied, mut scalars) =
                (copied(module, signature.parameter(index))?, SmallVec::new());
            match &mut copied {
                Some(_) if module.types.value_type(ty) != Some(pointer) => {
                    return Err(Refusal::new("a `byval` argument must be a pointer"));
                }
                Some(object) if convention.copies_onto_stack => {
                    if object.align > machine.stack_alignment {
                        return Err(Refusal::new(
                            "a `byval` argument needs more than the stack's alignment",
                        ));
                    }
                    object.offset = Some(rest.reserve(object.size, object.align));
                }
                _ => {
                    for (leaf, _) in leaves(module, ty) {
                        scalars.push(rest.assign(leaf, align(leaf), index >= listed)?);
                    }
                }
            }
            arguments.push(Argument { scalars, copied });
        }
        if rest.stack > STACK_LIMIT {
            return Err(Refusal::new("the arguments are larger than the limit of 1 GiB"));
        }
        Ok(Self { convention, number, result_address, results, arguments, rest })
    }
}

fn copied(module: &Module, attributes: &Attributes) -> Result<Option<Copied>> {
    if let Some(special) = attributes.as_slice().iter().find(|it| SPECIAL.contains(&&*it.name)) {
        return Err(Refusal::new(format!("the attribute `{}` is not supported", special.name)));
    }
    let Some(ty) = attributes.ty("byval") else { return Ok(None) };
    let size = Some(module.types.size(ty)).filter(|&size| size <= COPY_LIMIT);
    let size = size.ok_or_else(|| {
        Refusal::new(format!("a `byval` argument has more than {COPY_LIMIT} bytes"))
    })?;
    Ok(Some(Copied {
        size: size as u32,
        align: attributes.align().unwrap_or(module.types.align(ty)),
        offset: None,
    }))
}
