//! What a pattern file says of its registers: their classes, parts, encodings and overlaps.

use crate::table::format::{List, Reader, RegisterRow};
use crate::{Description, PhysReg, ValueType};
use smallvec::SmallVec;

/// A register class's number in its [`Description`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RegClassId(#[doc(hidden)] pub u16);

/// A subregister index's number in its [`Description`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SubRegIndex(#[doc(hidden)] pub u16);

/// Registers in the order that the file lists them.
#[derive(Clone, Copy, Debug)]
pub struct RegisterList<'t>(#[doc(hidden)] pub &'t [u8]);

impl<'t> RegisterList<'t> {
    /// Each register.
    pub fn iter(self) -> impl Iterator<Item = PhysReg> + use<'t> {
        let mut reader = Reader::new(self.0, 0);
        std::iter::from_fn(move || (!reader.is_done()).then(|| PhysReg::from_raw(reader.read())))
    }

    /// Whether it lists this register.
    pub fn contains(self, register: PhysReg) -> bool {
        self.iter().any(|member| member == register)
    }
}

/// A register class.
#[derive(Clone, Copy, Debug)]
pub struct RegClassDesc<'t> {
    /// The record's name.
    pub name: &'t str,
    /// The types that it holds.
    pub types: &'t [ValueType],
    /// Whether a virtual register may have this class.
    pub allocatable: bool,
    /// The other classes of the same width that have all its registers.
    pub superclasses: &'t [RegClassId],
    /// The size of each of its registers.
    pub bits: u32,
    /// The alignment of a stack slot for one of them, in bits.
    pub alignment: u32,
    /// Its registers, in the order of allocation.
    pub members: RegisterList<'t>,
}

/// The name of a part of a register.
#[derive(Clone, Copy, Debug)]
pub struct SubRegDesc<'t> {
    /// The record's name.
    pub name: &'t str,
    /// The part's size, unless that varies.
    pub bits: Option<u32>,
    /// The part's first bit, unless that varies.
    pub offset: Option<u32>,
}

/// A register, or a tuple of them.
#[derive(Clone, Copy, Debug)]
pub struct RegisterDesc<'t> {
    /// The record's name. A tuple's joins those of its parts with `_`.
    pub name: &'t str,
    /// Its `AsmName`. A tuple has none.
    pub asm_name: &'t str,
    /// Its `HWEncoding`. A tuple has that of its first part.
    pub encoding: u64,
    /// The size that the index by which it is a part gives it, or else its narrowest class.
    pub bits: Option<u32>,
    /// The registers that its `Aliases` list.
    pub aliases: RegisterList<'t>,
    register: PhysReg,
    indices: List<'t>,
    parts: RegisterList<'t>,
}

impl<'t> RegisterDesc<'t> {
    /// Its direct parts, each with its index.
    pub fn parts(self) -> impl Iterator<Item = (SubRegIndex, PhysReg)> + use<'t> {
        let run = (0..self.register.count().into()).map(move |at| self.register.offset(at));
        self.indices.iter().map(|index| SubRegIndex(index as u16)).zip(self.parts.iter().chain(run))
    }
}

type Registers = SmallVec<[PhysReg; 8]>;

impl<'t> Description<'t> {
    /// A register class.
    #[inline]
    pub fn class(&self, class: RegClassId) -> RegClassDesc<'t> {
        self.classes[usize::from(class.0)]
    }

    /// Every register class's number, in the order of the file.
    pub fn class_ids(&self) -> impl Iterator<Item = RegClassId> + use<> {
        (0..self.classes.len() as u16).map(RegClassId)
    }

    /// Whether `outer` has every register of `inner`.
    #[inline]
    pub fn class_contains(&self, outer: RegClassId, inner: RegClassId) -> bool {
        outer == inner || self.class(inner).superclasses.contains(&outer)
    }

    /// Every register: those that are defined, in their order, and then the tuples. A tuple of
    /// registers that are defined one after another is their [run](PhysReg::run).
    pub fn registers(&self) -> impl Iterator<Item = PhysReg> + use<'t> {
        RegisterRow::all(self.registers).map(|row| PhysReg::new(row.number).run(row.run))
    }

    /// A register; none for [`PhysReg::NONE`] and for a run that is no tuple of the file.
    pub fn register(&self, register: PhysReg) -> Option<RegisterDesc<'t>> {
        let (rows, _) = self.registers.as_chunks::<{ RegisterRow::SIZE }>();
        let found = rows.binary_search_by_key(&(register.count(), register.number()), |row| {
            let row = RegisterRow::get(row, 0);
            (row.run, row.number)
        });
        let row = RegisterRow::get(self.registers, found.ok()?);
        let list = |at: u32| Reader::new(self.register_lists, at as usize).read::<List<'t>>();
        Some(RegisterDesc {
            name: self.name(row.name, row.name_length),
            asm_name: self.name(row.name + row.name_length, row.asm_length),
            encoding: row.encoding,
            bits: (row.bits > 0).then_some(row.bits),
            aliases: RegisterList(list(row.aliases).0),
            register,
            indices: list(row.indices),
            parts: RegisterList(list(row.parts).0),
        })
    }

    /// The record name of a register, or of the first in a run.
    #[inline]
    pub fn register_name(&self, register: PhysReg) -> &'t str {
        if register == PhysReg::NONE {
            return "noreg";
        }
        let row = RegisterRow::get(self.registers, register.number().into());
        self.name(row.name, row.name_length)
    }

    /// A subregister index.
    pub fn subregister_index(&self, index: SubRegIndex) -> SubRegDesc<'t> {
        self.subregister_indices[usize::from(index.0)]
    }

    /// The record name of a subregister index.
    pub fn subregister_name(&self, index: SubRegIndex) -> &'t str {
        self.subregister_index(index).name
    }

    /// The part of a register that an index names: a direct part, a part of one, or a tuple of them.
    pub fn subregister(&self, register: PhysReg, index: SubRegIndex) -> Option<PhysReg> {
        let whole = self.register(register)?;
        if let Some((_, part)) = whole.parts().find(|part| part.0 == index) {
            return Some(part);
        }
        let SubRegDesc { bits, offset, .. } = self.subregister_index(index);
        match offset.zip(bits) {
            Some((offset, bits)) => self.register_at(whole, offset, offset + bits),
            None => whole.parts().find_map(|(_, part)| self.subregister(part, index)),
        }
    }

    /// The register that is just the bits from `start` to `end` of `whole`.
    fn register_at(&self, whole: RegisterDesc<'t>, start: u32, end: u32) -> Option<PhysReg> {
        let (mut inside, mut covered) = (Registers::new(), 0);
        for (index, part) in whole.parts() {
            let SubRegDesc { bits: Some(bits), offset: Some(first), .. } =
                self.subregister_index(index)
            else {
                continue;
            };
            if start <= first && first + bits <= end {
                inside.push(part);
                covered += bits;
            } else if first <= start && end <= first + bits {
                return self.register_at(self.register(part)?, start - first, end - first);
            }
        }
        let is_made_of_them = |&other: &PhysReg| {
            self.register(other).is_some_and(|it| it.parts().map(|it| it.1).eq(inside.clone()))
        };
        match inside[..] {
            _ if covered != end - start => None,
            [only] => Some(only),
            _ => {
                let run = inside.first()?.run(inside.len() as u8);
                [run].into_iter().chain(self.registers()).find(is_made_of_them)
            }
        }
    }

    /// Whether writing one register may change the other: they share a part, or have parts that are aliases.
    pub fn overlap(&self, first: PhysReg, second: PhysReg) -> bool {
        let [first, second] = [first, second].map(|register| self.with_parts(register));
        let shares =
            |these: &Registers, those: &Registers| these.iter().any(|it| those.contains(it));
        let has_alias_in = |these: &Registers, those: &Registers| {
            let described = these.iter().filter_map(|&it| self.register(it));
            described.flat_map(|it| it.aliases.iter()).any(|it| shares(&self.with_parts(it), those))
        };
        shares(&first, &second) || has_alias_in(&first, &second) || has_alias_in(&second, &first)
    }

    fn with_parts(&self, register: PhysReg) -> Registers {
        let (mut all, mut pending) = (Registers::new(), Registers::from_slice(&[register]));
        while let Some(next) = pending.pop() {
            match next.count() {
                _ if all.contains(&next) => continue,
                1 => pending
                    .extend(self.register(next).iter().flat_map(|it| it.parts()).map(|it| it.1)),
                count => pending.extend((0..count.into()).map(|at| next.offset(at))),
            }
            all.push(next);
        }
        all
    }
}
