//! The registers as sets of units. Two registers overlap just if they share a unit.

use isel_runtime::{Description, PhysReg, RegClassId, SubRegIndex};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cell::OnceCell;

/// A register's position in its [`RegisterFile`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Reg(u16);

/// The least that can be allocated: a register with no parts, the rest of one that its parts do not
/// cover, or what two `Aliases` share.
pub(crate) type Unit = u32;

#[derive(Clone, Copy)]
struct Entry {
    physical: PhysReg,
    /// Where its units start in [`RegisterFile::units`]. Its pieces, which hold its bits, come first, and then
    /// the units that it has for its aliases.
    first: u32,
    /// The first of them, which is mostly the only one.
    unit: Unit,
    count: u16,
    pieces: u16,
}

struct Class {
    members: Vec<Reg>,
    /// By [`Reg`].
    is_member: Vec<bool>,
    /// The length of its members, if they are all runs.
    run_length: Option<u8>,
}

pub(crate) struct RegisterFile<'t> {
    description: &'t Description<'t>,
    /// A single register's position is its number. The runs follow.
    entries: Vec<Entry>,
    /// By a run's length, and then by its first number.
    runs: Vec<Vec<Option<Reg>>>,
    /// The encoding and the size of each single register.
    singles: Vec<(u64, Option<u32>)>,
    units: Vec<Unit>,
    /// A class is loaded when it is first met.
    classes: Vec<OnceCell<Class>>,
    pub unit_count: usize,
    /// For each unit of two aliases: the pieces of both.
    pub aliased: FxHashMap<Unit, Vec<Unit>>,
}

impl<'t> RegisterFile<'t> {
    pub fn new(description: &'t Description<'t>) -> Self {
        let entry = |physical| Entry { physical, first: 0, unit: 0, count: 0, pieces: 0 };
        let entries: Vec<_> = description.registers().map(entry).collect();
        let singles = entries.iter().take_while(|it| it.physical.count() == 1);
        let singles = singles.map(|it| description.register(it.physical));
        let singles: Vec<_> =
            singles.map(|it| it.map_or((0, None), |it| (it.encoding, it.bits))).collect();
        let mut runs = Vec::new();
        for (position, Entry { physical, .. }) in (0..).zip(&entries).skip(singles.len()) {
            let length = usize::from(physical.count());
            runs.resize(runs.len().max(length + 1), Vec::new());
            runs[length].resize(singles.len(), None);
            runs[length][usize::from(physical.number())] = Some(Reg(position));
        }
        let classes = description.class_ids().map(|_| OnceCell::new()).collect();
        let (units, aliased) = Default::default();
        let mut file =
            Self { description, entries, runs, singles, units, classes, unit_count: 0, aliased };
        (0..file.entries.len()).for_each(|position| file.find_pieces(Reg(position as u16)));
        file.add_aliases();
        file
    }

    fn set_units(&mut self, register: Reg, units: &[Unit]) {
        let entry = &mut self.entries[usize::from(register.0)];
        (entry.first, entry.count) = (self.units.len() as u32, units.len() as u16);
        entry.unit = units[0];
        self.units.extend(units);
    }

    /// Has a run of registers with one unit each share their units, if those lie in a row.
    fn shares_units(&mut self, register: Reg) -> bool {
        let run = self.physical(register);
        let members = &self.entries[usize::from(run.number())..][..run.count().into()];
        let Entry { first, unit, .. } = members[0];
        let shares = run.count() > 1
            && (first..).zip(members).all(|(at, it)| it.first == at && it.count == 1);
        if shares {
            let count = run.count().into();
            self.entries[usize::from(register.0)] =
                Entry { physical: run, first, unit, count, pieces: count };
        }
        shares
    }

    fn new_unit(&mut self) -> Unit {
        self.unit_count += 1;
        self.unit_count as Unit - 1
    }

    fn find_pieces(&mut self, register: Reg) {
        if self.entry(register).count > 0 || self.shares_units(register) {
            return;
        }
        let Some(described) = self.description.register(self.physical(register)) else { return };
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
        self.set_units(register, &units);
        self.entries[usize::from(register.0)].pieces = units.len() as u16;
    }

    fn add_aliases(&mut self) {
        let description = self.description;
        for register in description.registers().take(self.singles.len()) {
            for alias in description.register(register).into_iter().flat_map(|it| it.aliases.iter())
            {
                let both = [register, alias].into_iter().filter_map(|it| self.find(it));
                let pieces: Vec<_> = both.flat_map(|it| self.pieces(it)).copied().collect();
                let unit = self.new_unit();
                for other in (0..self.entries.len() as u16).map(Reg) {
                    if self.units(other).iter().any(|it| pieces.contains(it)) {
                        self.set_units(other, &[self.units(other), &[unit]].concat());
                    }
                }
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
            _ => *self
                .runs
                .get(usize::from(physical.count()))?
                .get(usize::from(physical.number()))?,
        }
    }

    #[inline]
    pub fn physical(&self, register: Reg) -> PhysReg {
        self.entry(register).physical
    }

    #[inline]
    pub fn encoding(&self, register: Reg) -> u64 {
        // A run has the encoding of its first register.
        let single = self.singles.get(usize::from(register.0));
        single.unwrap_or_else(|| &self.singles[usize::from(self.physical(register).number())]).0
    }

    #[inline]
    pub fn units(&self, register: Reg) -> &[Unit] {
        let Entry { first, count, .. } = *self.entry(register);
        &self.units[first as usize..][..count.into()]
    }

    #[inline]
    pub fn first_unit(&self, register: Reg) -> Unit {
        self.entry(register).unit
    }

    /// Whether each unit of a register passes a test.
    #[inline(always)]
    pub fn all_units(&self, register: Reg, mut passes: impl FnMut(usize) -> bool) -> bool {
        match *self.entry(register) {
            Entry { count: 1, unit, .. } => passes(unit as usize),
            _ => self.units(register).iter().all(|&unit| passes(unit as usize)),
        }
    }

    #[inline(always)]
    pub fn for_each_unit(&self, register: Reg, mut visit: impl FnMut(usize)) {
        self.all_units(register, |unit| {
            visit(unit);
            true
        });
    }

    /// The units of any register, which are none if the file lacks it.
    #[inline]
    pub fn units_of(&self, physical: PhysReg) -> &[Unit] {
        self.find(physical).map_or(&[], |register| self.units(register))
    }

    pub fn pieces(&self, register: Reg) -> &[Unit] {
        &self.units(register)[..self.entry(register).pieces.into()]
    }

    pub fn overlap(&self, first: PhysReg, second: PhysReg) -> bool {
        let those = self.units_of(second);
        self.units_of(first).iter().any(|unit| those.contains(unit))
    }

    /// Which registers of a run that starts at `first` an index names, if it names whole ones.
    #[inline]
    fn span(&self, first: PhysReg, index: SubRegIndex) -> Option<(u16, u8)> {
        let (part, size) = (
            self.description.subregister_index(index),
            self.singles[usize::from(first.number())].1?,
        );
        let (offset, bits) = (part.offset?, part.bits?);
        (offset % size == 0 && bits % size == 0)
            .then_some(((offset / size) as u16, (bits / size) as u8))
    }

    #[inline]
    pub fn part(&self, whole: Reg, index: SubRegIndex) -> Option<Reg> {
        let whole = self.physical(whole);
        match self.span(whole, index).filter(|_| whole.count() > 1) {
            Some((first, count)) if first + u16::from(count) > whole.count().into() => None,
            Some((first, count)) => self.find(whole.offset(first).run(count)),
            None => self.find(self.description.subregister(whole, index)?),
        }
    }

    /// The member of a class that has a register as this part.
    pub fn whole(&self, class: RegClassId, part: Reg, index: SubRegIndex) -> Option<Reg> {
        let (physical, class) = (self.physical(part), self.class(class));
        let has_part = |&whole: &Reg| self.part(whole, index) == Some(part);
        let Some((length, (first, _))) = class.run_length.zip(self.span(physical, index)) else {
            return class.members.iter().copied().find(has_part);
        };
        let whole = self.find(PhysReg::new(physical.number().checked_sub(first)?).run(length));
        whole.filter(|it| class.is_member[usize::from(it.0)] && has_part(it))
    }

    #[inline]
    fn class(&self, class: RegClassId) -> &Class {
        self.classes[usize::from(class.0)].get_or_init(|| {
            let listed = self.description.class(class).members.iter();
            let members: Vec<_> = listed.filter_map(|it| self.find(it)).collect();
            let mut is_member = vec![false; self.entries.len()];
            members.iter().for_each(|member| is_member[usize::from(member.0)] = true);
            let mut lengths = members.iter().map(|&it| self.physical(it).count());
            let run_length =
                lengths.next().filter(|&first| first > 1 && lengths.all(|it| it == first));
            Class { members, is_member, run_length }
        })
    }

    #[inline]
    pub fn members(&self, class: RegClassId) -> &[Reg] {
        &self.class(class).members
    }

    #[inline]
    pub fn is_in(&self, register: Reg, class: RegClassId) -> bool {
        self.class(class).is_member[usize::from(register.0)]
    }

    /// Like [`Self::contains`], but it loads no class.
    pub fn lists(&self, class: RegClassId, physical: PhysReg) -> bool {
        self.description.class(class).members.contains(physical)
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
