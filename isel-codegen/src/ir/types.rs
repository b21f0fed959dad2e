//! IR types, interned, with their sizes in memory.

use super::{DataLayout, Operand};
use isel_runtime::ValueType;
use rustc_hash::FxHashMap;

/// A type in a module's [`Types`]. Equal types have equal ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeId(u32);

impl TypeId {
    /// A small number, for side tables.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// The structure of a type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Type {
    Void,
    Label,
    Metadata,
    Token,
    /// An integer or a float.
    Scalar(ValueType),
    /// A pointer into an address space.
    Pointer(u32),
    Vector(TypeId, u32),
    Array(TypeId, u64),
    Struct {
        fields: Box<[TypeId]>,
        packed: bool,
        name: Option<Box<str>>,
    },
    /// A named struct with no body.
    Opaque(Box<str>),
    /// A type that only a target knows: the text between the parentheses of `target(…)`.
    Target(Box<str>),
    /// A type that no code can use, such as a scalable vector, as it is spelled. Declarations may have it.
    Foreign(Box<str>),
    Function {
        result: TypeId,
        parameters: Box<[TypeId]>,
        variadic: bool,
    },
}

#[derive(Clone)]
struct Entry {
    ty: Type,
    value_type: Option<ValueType>,
    size: u64,
    align: u32,
    /// The scalars and vectors in it, at most `u64::MAX`.
    leaves: u64,
    depth: u32,
    /// For each field of a struct: its offset, and the leaves before it.
    fields: Box<[(u64, u64)]>,
}

/// The types of a module.
#[derive(Clone)]
pub struct Types {
    entries: Vec<Entry>,
    ids: FxHashMap<Type, TypeId>,
    layout: DataLayout,
}

macro_rules! common_types {
    ($($name:ident = $ty:expr;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Common { $($name),* }

        impl TypeId {
            $(
                #[doc = concat!("The type `", stringify!($name), "`, which every module has.")]
                pub const $name: Self = Self(Common::$name as u32);
            )*
        }

        const COMMON: &[Type] = &[$($ty),*];
    };
}

common_types! {
    VOID = Type::Void;
    LABEL = Type::Label;
    METADATA = Type::Metadata;
    TOKEN = Type::Token;
    I1 = Type::Scalar(ValueType::I1);
    I8 = Type::Scalar(ValueType::I8);
    I16 = Type::Scalar(ValueType::I16);
    I32 = Type::Scalar(ValueType::I32);
    I64 = Type::Scalar(ValueType::I64);
    HALF = Type::Scalar(ValueType::F16);
    BFLOAT = Type::Scalar(ValueType::BF16);
    FLOAT = Type::Scalar(ValueType::F32);
    DOUBLE = Type::Scalar(ValueType::F64);
    PTR = Type::Pointer(0);
}

impl Types {
    pub(super) fn new(layout: DataLayout) -> Self {
        let mut types = Self { entries: Vec::new(), ids: FxHashMap::default(), layout };
        for ty in COMMON {
            types.intern(ty.clone());
        }
        types
    }

    /// The layout that the sizes follow.
    pub fn layout(&self) -> &DataLayout {
        &self.layout
    }

    /// Every type's id. A type comes after those that it is made of.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = TypeId> + use<> {
        (0..self.entries.len() as u32).map(TypeId)
    }

    /// The integer type of this width.
    pub fn int(&mut self, bits: u32) -> TypeId {
        self.intern(Type::Scalar(ValueType::int(bits)))
    }

    /// The struct of these fields that has no name and is not packed.
    pub fn tuple(&mut self, fields: &[TypeId]) -> TypeId {
        self.intern(Type::Struct { fields: fields.into(), packed: false, name: None })
    }

    /// A vector of `element` with as many lanes as `shape`, or `element` if that is a scalar.
    pub fn shaped_like(&mut self, shape: TypeId, element: TypeId) -> TypeId {
        match *self.get(shape) {
            Type::Vector(_, lanes) => self.intern(Type::Vector(element, lanes)),
            _ => element,
        }
    }

    /// The type of a GEP's result: a pointer, or a vector of them if any operand is a vector.
    pub fn of_gep(&mut self, operands: &[Operand]) -> TypeId {
        let pointer = self.element(operands[0].ty);
        let vector = operands.iter().find(|operand| self.element(operand.ty) != operand.ty);
        vector.map_or(pointer, |vector| self.shaped_like(vector.ty, pointer))
    }

    /// The id of a type.
    ///
    /// # Panics
    /// If it is a vector with no lanes, or with more than [`ValueType::LIMIT`].
    pub fn intern(&mut self, ty: Type) -> TypeId {
        if let Some(&id) = self.ids.get(&ty) {
            return id;
        }
        let id = TypeId(self.entries.len() as u32);
        self.entries.push(self.measure(ty.clone()));
        self.ids.insert(ty, id);
        id
    }

    fn measure(&self, ty: Type) -> Entry {
        let value_type = match ty {
            Type::Scalar(scalar) => Some(scalar),
            Type::Pointer(space) => Some(ValueType::int(self.layout.pointer_bits(space))),
            Type::Vector(element, lanes) => self.value_type(element).map(|lane| lane.vector(lanes)),
            _ => None,
        };
        let (mut size, mut align, mut leaves, mut depth) = (0u64, 1, 0u64, 0);
        let mut offsets = Vec::new();
        match (&ty, value_type) {
            (_, Some(value_type)) => {
                align = match ty {
                    Type::Pointer(space) => self.layout.pointer_align(space),
                    _ => self.layout.align(value_type),
                };
                (size, leaves) = (value_type.bytes().into(), 1);
            }
            (&Type::Array(element, count), _) => {
                let element = self.entry(element);
                (size, align) = (element.size.saturating_mul(count), element.align);
                (leaves, depth) = (element.leaves.saturating_mul(count), element.depth + 1);
            }
            (Type::Struct { fields, packed, .. }, _) => {
                for field in fields.iter().map(|&field| self.entry(field)) {
                    let field_align = if *packed { 1 } else { field.align };
                    size = round_up(size, field_align);
                    offsets.push((size, leaves));
                    size = size.saturating_add(field.size);
                    leaves = leaves.saturating_add(field.leaves);
                    (align, depth) = (align.max(field_align), depth.max(field.depth + 1));
                }
            }
            _ => {}
        }
        Entry {
            ty,
            value_type,
            size: round_up(size, align),
            align,
            leaves,
            depth,
            fields: offsets.into(),
        }
    }

    #[inline]
    fn entry(&self, id: TypeId) -> &Entry {
        &self.entries[id.0 as usize]
    }

    /// The type's structure.
    #[inline]
    pub fn get(&self, id: TypeId) -> &Type {
        &self.entry(id).ty
    }

    /// The DAG's type for a scalar or a vector. Pointers are integers there.
    #[inline]
    pub fn value_type(&self, id: TypeId) -> Option<ValueType> {
        self.entry(id).value_type
    }

    /// The distance in bytes between two such values in an array.
    pub fn size(&self, id: TypeId) -> u64 {
        self.entry(id).size
    }

    /// The alignment in bytes that the ABI gives the type.
    pub fn align(&self, id: TypeId) -> u32 {
        self.entry(id).align
    }

    /// The alignment in bytes that the layout prefers for a variable of the type.
    pub(super) fn preferred_align(&self, mut id: TypeId) -> u32 {
        while let &Type::Array(element, _) = self.get(id) {
            id = element;
        }
        self.align(id).max(match (self.get(id), self.value_type(id)) {
            (&Type::Pointer(space), _) => self.layout.preferred_pointer_align(space),
            (_, Some(ty)) => self.layout.alignments_of(ty)[1],
            _ => self.layout.preferred_struct_align,
        })
    }

    /// How many scalars and vectors make up a value of the type.
    pub fn leaf_count(&self, id: TypeId) -> u64 {
        self.entry(id).leaves
    }

    /// How deep aggregates nest in the type.
    pub fn depth(&self, id: TypeId) -> u32 {
        self.entry(id).depth
    }

    /// A vector's element, or any other type itself.
    pub fn element(&self, id: TypeId) -> TypeId {
        if let Type::Vector(element, _) = self.get(id) { *element } else { id }
    }

    /// The address space of a pointer, or of a vector of them.
    pub fn address_space(&self, id: TypeId) -> Option<u32> {
        if let Type::Pointer(space) = self.get(self.element(id)) { Some(*space) } else { None }
    }

    /// An aggregate's member: its type, its offset in bytes, and the number of leaves before it.
    pub fn member(&self, id: TypeId, index: u64) -> Option<(TypeId, u64, u64)> {
        match *self.get(id) {
            Type::Array(element, count) if index < count => {
                let entry = self.entry(element);
                Some((
                    element,
                    entry.size.saturating_mul(index),
                    entry.leaves.saturating_mul(index),
                ))
            }
            Type::Struct { ref fields, .. } => {
                let (offset, leaves) = *self.entry(id).fields.get(usize::try_from(index).ok()?)?;
                Some((fields[index as usize], offset, leaves))
            }
            _ => None,
        }
    }

    /// Calls `visit` with each scalar or vector of the type, and with its offset from `start`.
    pub fn for_each_leaf(&self, id: TypeId, start: u64, visit: &mut impl FnMut(ValueType, u64)) {
        if let Some(leaf) = self.value_type(id) {
            return visit(leaf, start);
        }
        if self.leaf_count(id) > 0 {
            for (member, offset, _) in (0..).map_while(|index| self.member(id, index)) {
                self.for_each_leaf(member, start.wrapping_add(offset), visit);
            }
        }
    }
}

fn round_up(size: u64, align: u32) -> u64 {
    size.checked_next_multiple_of(align.into()).unwrap_or(u64::MAX)
}
