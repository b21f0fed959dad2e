//! IR types, interned, with their sizes in memory.

use isel_runtime::{TypeKind, ValueType};
use rustc_hash::FxHashMap;

/// A type in a module's [`Types`]. Equal types have equal ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeId(u32);

/// The structure of a type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Type<'s> {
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
        name: Option<&'s str>,
    },
    /// A named type with no body, or a target's type.
    Opaque(&'s str),
    Function {
        result: TypeId,
        parameters: Box<[TypeId]>,
        variadic: bool,
    },
}

/// The sizes and alignments that a target's data layout string gives.
#[derive(Clone, Debug, Default)]
pub struct DataLayout {
    /// Address space, width and alignment, in bits.
    pointers: Vec<[u32; 3]>,
    /// The letter for integers, floats or vectors, then width and alignment in bits.
    alignments: Vec<(char, u32, u32)>,
}

impl DataLayout {
    /// Reads a string in LLVM's format, and ignores what does not bear on sizes.
    pub fn new(text: &str) -> Self {
        let alignments =
            vec![('i', 1, 8), ('i', 8, 8), ('i', 16, 16), ('i', 32, 32), ('i', 64, 32)];
        let mut layout = Self { pointers: Vec::new(), alignments };
        for item in text.split('-') {
            let mut characters = item.chars();
            let kind = characters.next();
            let numbers: Vec<u32> =
                characters.as_str().split(':').map(|number| number.parse().unwrap_or(0)).collect();
            match (kind, &numbers[..]) {
                (Some('p'), &[space, bits, align, ..]) => {
                    layout.pointers.push([space, bits, align])
                }
                (Some(kind @ ('i' | 'f' | 'v')), &[bits, align, ..]) => {
                    layout.alignments.retain(|known| (known.0, known.1) != (kind, bits));
                    layout.alignments.push((kind, bits, align));
                }
                _ => {}
            }
        }
        layout.alignments.sort_unstable();
        layout
    }

    fn pointer(&self, space: u32) -> [u32; 3] {
        let find = |space| self.pointers.iter().copied().find(|pointer| pointer[0] == space);
        find(space).or_else(|| find(0)).unwrap_or([0, 64, 64])
    }

    fn align(&self, ty: ValueType) -> u32 {
        let kind = if ty.is_vector() {
            'v'
        } else if ty.is_int() {
            'i'
        } else {
            'f'
        };
        let mut listed = self.alignments.iter().filter(|entry| entry.0 == kind);
        let found = if kind == 'i' {
            listed.clone().find(|entry| entry.1 >= ty.bits()).or(listed.next_back())
        } else {
            listed.find(|entry| entry.1 == ty.bits())
        };
        found.map_or(ty.bytes().next_power_of_two(), |entry| entry.2 / 8)
    }
}

struct Entry<'s> {
    ty: Type<'s>,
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
pub struct Types<'s> {
    entries: Vec<Entry<'s>>,
    ids: FxHashMap<Type<'s>, TypeId>,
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

        const COMMON: &[Type<'static>] = &[$($ty),*];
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
}

impl<'s> Types<'s> {
    pub(super) fn new(layout: DataLayout) -> Self {
        let mut types = Self { entries: Vec::new(), ids: FxHashMap::default(), layout };
        for ty in COMMON {
            types.intern(ty.clone());
        }
        types
    }

    pub(super) fn intern(&mut self, ty: Type<'s>) -> TypeId {
        if let Some(&id) = self.ids.get(&ty) {
            return id;
        }
        let id = TypeId(self.entries.len() as u32);
        self.entries.push(self.measure(ty.clone()));
        self.ids.insert(ty, id);
        id
    }

    fn measure(&self, ty: Type<'s>) -> Entry<'s> {
        let value_type = match ty {
            Type::Scalar(scalar) => Some(scalar),
            Type::Pointer(space) => Some(ValueType::int(self.layout.pointer(space)[1])),
            Type::Vector(element, lanes) => self.value_type(element).map(|lane| lane.vector(lanes)),
            _ => None,
        };
        let (mut size, mut align, mut leaves, mut depth) = (0u64, 1, 0u64, 0);
        let mut offsets = Vec::new();
        match (&ty, value_type) {
            (_, Some(value_type)) => {
                align = match ty {
                    Type::Pointer(space) => self.layout.pointer(space)[2] / 8,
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
    fn entry(&self, id: TypeId) -> &Entry<'s> {
        &self.entries[id.0 as usize]
    }

    /// The type's structure.
    #[inline]
    pub fn get(&self, id: TypeId) -> &Type<'s> {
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

    /// How many scalars and vectors make up a value of the type.
    pub fn leaf_count(&self, id: TypeId) -> u64 {
        self.entry(id).leaves
    }

    pub(super) fn depth(&self, id: TypeId) -> u32 {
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

    /// The type as IR writes it.
    pub fn name(&self, id: TypeId) -> String {
        let list =
            |ids: &[TypeId]| ids.iter().map(|&id| self.name(id)).collect::<Vec<_>>().join(", ");
        match self.get(id) {
            Type::Void => "void".into(),
            Type::Label => "label".into(),
            Type::Metadata => "metadata".into(),
            Type::Token => "token".into(),
            Type::Scalar(scalar) => match (scalar.kind(), scalar.bits()) {
                (TypeKind::BFloat, _) => "bfloat".into(),
                (TypeKind::Float, 16) => "half".into(),
                (TypeKind::Float, 32) => "float".into(),
                (TypeKind::Float, 64) => "double".into(),
                _ => scalar.to_string(),
            },
            Type::Pointer(0) => "ptr".into(),
            Type::Pointer(space) => format!("ptr addrspace({space})"),
            Type::Vector(element, lanes) => format!("<{lanes} x {}>", self.name(*element)),
            Type::Array(element, count) => format!("[{count} x {}]", self.name(*element)),
            Type::Struct { name: Some(name), .. } | Type::Opaque(name) => format!("%{name}"),
            Type::Struct { fields, packed: true, .. } => format!("<{{ {} }}>", list(fields)),
            Type::Struct { fields, .. } => format!("{{ {} }}", list(fields)),
            Type::Function { result, parameters, .. } => {
                format!("{} ({})", self.name(*result), list(parameters))
            }
        }
    }
}

fn round_up(size: u64, align: u32) -> u64 {
    size.checked_next_multiple_of(align.into()).unwrap_or(u64::MAX)
}
