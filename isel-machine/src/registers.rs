//! The registers as sets of units. Two registers overlap just if they share a unit.

use isel_runtime::{Description, PhysReg, RegClassId, SubRegIndex};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A register's position in its [`RegisterFile`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Reg(u16);

/// The least that can be allocated: a register with no parts, the rest of one that its parts do not
/// cover, or what two `Aliases` share.
pub(crate) type Unit = u32;

struct Entry {
    physical: PhysReg,
    encoding: u64,
    /// Its pieces, which hold its bits, and then the units that it has for its aliases.
    units: SmallVec<[Unit; 4]>,
    pieces: usize,
}

struct Class {
    members: Vec<Reg>,
    /// By [`Reg`].
    is_member: Vec<bool>,
}

pub(crate) struct RegisterFile<'t> {
    description: &'t Description<'t>,
    /// A single register's position is its number. The runs follow.
    entries: Vec<Entry>,
    runs: FxHashMap<PhysReg, Reg>,
    classes: Vec<Class>,
    pub unit_count: usize,
    /// For each unit of two aliases: the pieces of both.
    pub aliased: FxHashMap<Unit, Vec<Unit>>,
}

impl<'t> RegisterFile<'t> {
    pub fn new(description: &'t Description<'t>) -> Self {
        let entry = |physical| {
            let encoding = description.register(physical).map_or(0, |it| it.encoding);
            Entry { physical, encoding, units: SmallVec::new(), pieces: 0 }
        };
        let entries: Vec<_> = description.registers().map(entry).collect();
        let runs = entries.iter().zip(0..).filter(|(entry, _)| entry.physical.count() > 1);
        let runs = runs.map(|(entry, position)| (entry.physical, Reg(position))).collect();
        let (classes, aliased) = Default::default();
        let mut file = Self { description, entries, runs, classes, unit_count: 0, aliased };
        (0..file.entries.len()).for_each(|position| file.find_pieces(Reg(position as u16)));
        file.add_aliases();
        for class in description.class_ids().map(|id| description.class(id)) {
            let members: Vec<_> = class.members.iter().filter_map(|it| file.find(it)).collect();
            let mut is_member = vec![false; file.entries.len()];
            members.iter().for_each(|member| is_member[usize::from(member.0)] = true);
            file.classes.push(Class { members, is_member });
        }
        file
    }

    fn new_unit(&mut self) -> Unit {
        self.unit_count += 1;
        self.unit_count as Unit - 1
    }

    fn find_pieces(&mut self, register: Reg) {
        let described = self.description.register(self.physical(register));
        let Some(described) = described.filter(|_| self.entry(register).units.is_empty()) else {
            return;
        };
        let (mut units, mut covered) = (SmallVec::<[Unit; 4]>::new(), Some(0));
        for (index, part) in described.parts() {
            let Some(part) = self.find(part).filter(|&part| part != register) else { continue };
            self.find_pieces(part);
            let new: SmallVec<[_; 4]> =
                self.units(part).iter().copied().filter(|it| !units.contains(it)).collect();
            units.extend(new);
            covered =
                covered.zip(self.description.subregister_index(index).bits).map(|(a, b)| a + b);
        }
        if units.is_empty() || covered.zip(described.bits).is_some_and(|(some, all)| some < all) {
            units.push(self.new_unit());
        }
        let entry = &mut self.entries[usize::from(register.0)];
        (entry.pieces, entry.units) = (units.len(), units);
    }

    fn add_aliases(&mut self) {
        let description = self.description;
        for register in description.registers() {
            for alias in description.register(register).into_iter().flat_map(|it| it.aliases.iter())
            {
                let both = [register, alias].into_iter().filter_map(|it| self.find(it));
                let pieces: Vec<_> = both.flat_map(|it| self.pieces(it)).copied().collect();
                let unit = self.new_unit();
                let touches = |entry: &&mut Entry| entry.units.iter().any(|it| pieces.contains(it));
                self.entries.iter_mut().filter(touches).for_each(|entry| entry.units.push(unit));
                self.aliased.insert(unit, pieces);
            }
        }
    }

    #[inline]
    fn entry(&self, register: Reg) -> &Entry {
        &self.entries[usize::from(register.0)]
    }

    /// None for no register, and for a run that is no tuple of the file.
    #[inline]
    pub fn find(&self, physical: PhysReg) -> Option<Reg> {
        match self.entries.get(usize::from(physical.number())) {
            Some(entry) if entry.physical == physical => Some(Reg(physical.number())),
            _ => self.runs.get(&physical).copied(),
        }
    }

    #[inline]
    pub fn physical(&self, register: Reg) -> PhysReg {
        self.entry(register).physical
    }

    #[inline]
    pub fn encoding(&self, register: Reg) -> u64 {
        self.entry(register).encoding
    }

    #[inline]
    pub fn units(&self, register: Reg) -> &[Unit] {
        &self.entry(register).units
    }

    /// The units of any register, which are none if the file lacks it.
    #[inline]
    pub fn units_of(&self, physical: PhysReg) -> &[Unit] {
        self.find(physical).map_or(&[], |register| self.units(register))
    }

    pub fn pieces(&self, register: Reg) -> &[Unit] {
        &self.units(register)[..self.entry(register).pieces]
    }

    pub fn overlap(&self, first: PhysReg, second: PhysReg) -> bool {
        let those = self.units_of(second);
        self.units_of(first).iter().any(|unit| those.contains(unit))
    }

    pub fn part(&self, whole: Reg, index: SubRegIndex) -> Option<Reg> {
        self.find(self.description.subregister(self.physical(whole), index)?)
    }

    #[inline]
    pub fn members(&self, class: RegClassId) -> &[Reg] {
        &self.classes[usize::from(class.0)].members
    }

    #[inline]
    pub fn is_in(&self, register: Reg, class: RegClassId) -> bool {
        self.classes[usize::from(class.0)].is_member[usize::from(register.0)]
    }

    pub fn contains(&self, class: RegClassId, physical: PhysReg) -> bool {
        self.find(physical).is_some_and(|register| self.is_in(register, class))
    }

    /// The largest allocatable class that `accepts`. Of equal ones it is the first.
    pub fn largest_class(&self, accepts: impl Fn(RegClassId) -> bool) -> Option<RegClassId> {
        let classes =
            self.description.class_ids().filter(|&it| self.description.class(it).allocatable);
        classes
            .filter(|&it| accepts(it))
            .min_by_key(|&it| std::cmp::Reverse(self.members(it).len()))
    }
}
