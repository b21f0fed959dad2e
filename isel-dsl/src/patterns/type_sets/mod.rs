//! Sets of value types, one for each hardware mode. They are interned and each operation on them is
//! remembered, so inference mostly compares and looks up small numbers.

mod bits;
mod relations;

use index_vec::IndexVec;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

pub use bits::Bits;
pub use relations::{Families, Family, Relation};

use crate::model::{ClassId, ModeId, Model, RegisterId, TypeByMode, TypeId, ids};

ids! {
    /// An interned set.
    SetId;
}

impl SetId {
    /// Nothing is known yet.
    pub const UNKNOWN: Self = Self::from_raw_unchecked(0);
}

/// Sorted by mode. The default mode's set stands for any mode not listed.
type ByMode = SmallVec<[(ModeId, Bits); 1]>;

#[derive(Debug)]
struct Entry {
    modes: ByMode,
    /// The same for all sets that allow the same types in each mode.
    canonical: SetId,
    possible: bool,
    open: bool,
}

#[derive(Debug)]
pub struct TypeSets<'a> {
    model: &'a Model,
    pub families: Families<'a>,
    entries: IndexVec<SetId, Entry>,
    ids: FxHashMap<ByMode, SetId>,
    of_type: IndexVec<TypeId, SetId>,
    of_class: IndexVec<ClassId, SetId>,
    of_register: FxHashMap<RegisterId, SetId>,
    of_modes: FxHashMap<&'a TypeByMode, SetId>,
    merged: FxHashMap<(SetId, SetId), SetId>,
    restricted: FxHashMap<(SetId, Family), SetId>,
    related: FxHashMap<(SetId, SetId, Relation), (SetId, SetId)>,
}

fn in_mode(modes: &ByMode, mode: ModeId) -> Option<Bits> {
    let find = |mode| modes.iter().find(|entry| entry.0 == mode).map(|entry| entry.1);
    find(mode).or_else(|| find(ModeId::DEFAULT))
}

impl<'a> TypeSets<'a> {
    pub fn new(model: &'a Model) -> Self {
        let mut sets = Self {
            model,
            families: Families::new(model),
            entries: IndexVec::new(),
            ids: FxHashMap::default(),
            of_type: IndexVec::new(),
            of_class: IndexVec::new(),
            of_register: FxHashMap::default(),
            of_modes: FxHashMap::default(),
            merged: FxHashMap::default(),
            restricted: FxHashMap::default(),
            related: FxHashMap::default(),
        };
        sets.intern(ByMode::new());
        sets.of_type =
            model.types.indices().map(|ty| sets.simple(sets.families.expand(ty))).collect();
        sets.of_class = model.classes.iter().map(|class| sets.union(&class.types)).collect();
        sets
    }

    fn intern(&mut self, modes: ByMode) -> SetId {
        if let Some(&id) = self.ids.get(&modes) {
            return id;
        }
        let default = in_mode(&modes, ModeId::DEFAULT).unwrap_or_default();
        let mut least = modes.clone();
        least.retain(|entry| entry.0 == ModeId::DEFAULT || entry.1 != default);
        let canonical = (least != modes).then(|| self.intern(least));
        let id = self.entries.push(Entry {
            canonical: canonical.unwrap_or(self.entries.next_idx()),
            possible: modes.iter().any(|entry| !entry.1.is_empty()),
            open: modes.iter().any(|entry| entry.1.len() > 1),
            modes: modes.clone(),
        });
        self.ids.insert(modes, id);
        id
    }

    /// From now on, a type that nothing is known of may be one that no register holds.
    pub fn allow_all_types(&mut self) {
        self.families.universe = self.families.concrete;
        self.restricted.clear();
        self.related.clear();
    }

    /// The same types in all modes.
    pub fn simple(&mut self, types: Bits) -> SetId {
        self.intern(smallvec![(ModeId::DEFAULT, types)])
    }

    fn union<'t>(&mut self, types: impl IntoIterator<Item = &'t TypeByMode>) -> SetId {
        let mut modes = ByMode::new();
        for by_mode in types {
            for &(mode, _) in &by_mode.0 {
                if let Err(at) = modes.binary_search_by_key(&mode, |entry| entry.0) {
                    // LLVM forgets, in a mode that is new, the types listed so far.
                    let inherited = in_mode(&modes, mode).filter(|_| self.model.rust_code_blocks);
                    modes.insert(at, (mode, inherited.unwrap_or_default()));
                }
            }
            for (mode, bits) in &mut modes {
                let find = |mode| by_mode.0.iter().find(|entry| entry.0 == mode);
                if let Some(&(_, ty)) = find(*mode).or(find(ModeId::DEFAULT)) {
                    *bits = *bits | self.families.expand(ty);
                }
            }
        }
        self.intern(modes)
    }

    /// What the type stands for.
    pub fn of(&mut self, ty: &'a TypeByMode) -> SetId {
        if let Some(ty) = ty.simple() {
            return self.of_type[ty];
        }
        if let Some(&set) = self.of_modes.get(ty) {
            return set;
        }
        let set = self.union([ty]);
        self.of_modes.insert(ty, set);
        set
    }

    pub fn of_type(&self, ty: TypeId) -> SetId {
        self.of_type[ty]
    }

    pub fn of_class(&self, class: ClassId) -> SetId {
        self.of_class[class]
    }

    pub fn of_register(&mut self, register: RegisterId) -> SetId {
        if let Some(&set) = self.of_register.get(&register) {
            return set;
        }
        let set = self.union(self.model.register_types(register));
        self.of_register.insert(register, set);
        set
    }

    /// Whether some type is left in some mode. Not so for [`SetId::UNKNOWN`].
    pub fn is_possible(&self, set: SetId) -> bool {
        self.entries[set].possible
    }

    /// Whether several types are left in some mode. Not so for [`SetId::UNKNOWN`].
    pub fn is_open(&self, set: SetId) -> bool {
        self.entries[set].open
    }

    /// Equal for sets that allow the same types in each mode.
    pub fn canonical(&self, set: SetId) -> SetId {
        self.entries[set].canonical
    }

    /// A bit for each mode that the set lists.
    pub fn mode_mask(&self, set: SetId) -> u32 {
        self.entries[set].modes.iter().fold(0, |mask, entry| mask | 1 << entry.0.index())
    }

    pub fn in_mode(&self, set: SetId, mode: ModeId) -> Bits {
        in_mode(&self.entries[set].modes, mode).unwrap_or_default()
    }

    pub fn in_any_mode(&self, set: SetId) -> Bits {
        self.entries[set].modes.iter().fold(Bits::default(), |all, entry| all | entry.1)
    }

    /// Changes the types of each mode.
    pub fn map(&mut self, set: SetId, change: impl Fn(Bits) -> Bits) -> SetId {
        self.intern(
            self.entries[set].modes.iter().map(|&(mode, bits)| (mode, change(bits))).collect(),
        )
    }

    /// The modes of both sets, each with the types of both.
    fn zip(&self, a: SetId, b: SetId) -> impl Iterator<Item = (ModeId, Bits, Bits)> {
        let mask = self.mode_mask(a) | self.mode_mask(b);
        let modes = self.model.modes.indices().filter(move |mode| mask >> mode.index() & 1 != 0);
        modes.map(move |mode| (mode, self.in_mode(a, mode), self.in_mode(b, mode)))
    }

    /// What is left of `set` once it must also be in `other`.
    #[inline]
    pub fn merge(&mut self, set: SetId, other: SetId) -> SetId {
        if set == other || other == SetId::UNKNOWN {
            set
        } else if set == SetId::UNKNOWN {
            other
        } else {
            self.merge_known(set, other)
        }
    }

    fn merge_known(&mut self, set: SetId, other: SetId) -> SetId {
        if self.canonical(set) == self.canonical(other) {
            return set;
        }
        if let Some(&known) = self.merged.get(&(set, other)) {
            return known;
        }
        let covered = self
            .zip(set, other)
            .filter(|entry| in_mode(&self.entries[set].modes, entry.0).is_some());
        let result = self
            .intern(covered.map(|(mode, a, b)| (mode, self.families.intersect(a, b))).collect());
        self.merged.insert((set, other), result);
        result
    }

    /// What is left of `set` once it must be in the family.
    pub fn restrict(&mut self, set: SetId, family: Family) -> SetId {
        if let Some(&known) = self.restricted.get(&(set, family)) {
            return known;
        }
        let members = self.families.members(family);
        let result = match set {
            SetId::UNKNOWN => self.simple(self.families.universe & members),
            _ => self.map(set, |bits| bits & members),
        };
        self.restricted.insert((set, family), result);
        result
    }

    /// What is left of both sets once they must be in the relation.
    pub fn relate(&mut self, relation: Relation, a: SetId, b: SetId) -> (SetId, SetId) {
        if let Some(&known) = self.related.get(&(a, b, relation)) {
            return known;
        }
        let (first, second) = (self.restrict(a, Family::Any), self.restrict(b, Family::Any));
        let (first, second): (ByMode, ByMode) = (self.zip(first, second))
            .map(|(mode, a, b)| (mode, self.families.relate(relation, a, b)))
            .map(|(mode, (a, b))| ((mode, a), (mode, b)))
            .unzip();
        let result = (self.intern(first), self.intern(second));
        self.related.insert((a, b, relation), result);
        result
    }

    /// The set in words, such as `i32 or f32`.
    pub fn describe(&self, set: SetId) -> String {
        const SHOWN: usize = 6;
        let types = self.in_any_mode(set);
        let Families { universe, .. } = self.families;
        let members = |family| universe & self.families.members(family);
        let families = [
            (members(Family::Any), "any type"),
            (members(Family::Integer), "an integer type"),
            (members(Family::Integer) & members(Family::Scalar), "a scalar integer type"),
            (members(Family::Float), "a float type"),
            (members(Family::Vector), "a vector type"),
            (members(Family::Number), "an integer or float type"),
        ];
        let names: Vec<_> = types.iter().map(|ty| &*self.model.types[ty].name).collect();
        match (families.iter().find(|family| family.0 == types), &names[..]) {
            _ if set == SetId::UNKNOWN => "any type".into(),
            (_, []) => "a type that no register class holds".into(),
            (_, [only]) => (*only).into(),
            (_, [most @ .., last]) if names.len() <= SHOWN => {
                format!("{} or {last}", most.join(", "))
            }
            (Some(family), _) => family.1.into(),
            _ => format!(
                "{} or one of {} more",
                names[..SHOWN - 1].join(", "),
                names.len() + 1 - SHOWN
            ),
        }
    }
}
