//! The sizes and alignments of a target's scalars, vectors and pointers.

use isel_runtime::ValueType;

/// What a target's data layout string says about sizes. The default is LLVM's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataLayout {
    /// Address space, then width, alignment, the width of an offset and the preferred alignment, in bits.
    pointers: Vec<[u32; 5]>,
    /// The letter for integers, floats or vectors, then the width, and the ABI's and the preferred alignment, in bits.
    alignments: Vec<(char, u32, [u32; 2])>,
    /// The bytes that a struct is preferably aligned to at least.
    pub(super) preferred_struct_align: u32,
    /// The address space of stack objects.
    pub stack_space: u32,
    /// The address space that LLVM's text calls `"G"`.
    pub globals_space: u32,
}

impl Default for DataLayout {
    fn default() -> Self {
        Self::new("")
    }
}

impl DataLayout {
    /// Reads a string in LLVM's format, and ignores what does not bear on sizes.
    pub fn new(text: &str) -> Self {
        let integers = [(1, [8, 8]), (8, [8, 8]), (16, [16, 16]), (32, [32, 32]), (64, [32, 64])];
        let mut layout = Self {
            pointers: Vec::new(),
            alignments: integers.map(|(bits, align)| ('i', bits, align)).into(),
            preferred_struct_align: 8,
            stack_space: 0,
            globals_space: 0,
        };
        for item in text.split('-') {
            let mut characters = item.chars();
            let kind = characters.next();
            let numbers: Vec<u32> =
                characters.as_str().split(':').map(|number| number.parse().unwrap_or(0)).collect();
            match (kind, &numbers[..]) {
                (Some('p'), &[space, bits, align, ..]) => {
                    let (index, preferred) = (numbers.get(4), numbers.get(3));
                    let (index, preferred) =
                        (*index.unwrap_or(&bits), *preferred.unwrap_or(&align));
                    layout.pointers.push([space, bits, align, index, preferred])
                }
                (Some(kind @ ('i' | 'f' | 'v')), &[bits, align, ..]) => {
                    layout.alignments.retain(|known| (known.0, known.1) != (kind, bits));
                    layout.alignments.push((
                        kind,
                        bits,
                        [align, *numbers.get(2).unwrap_or(&align)],
                    ));
                }
                (Some('a'), &[_, .., preferred]) => {
                    layout.preferred_struct_align = (preferred / 8).max(1)
                }
                (Some('A'), &[space]) => layout.stack_space = space,
                (Some('G'), &[space]) => layout.globals_space = space,
                _ => {}
            }
        }
        layout.alignments.sort_unstable();
        layout
    }

    fn pointer(&self, space: u32) -> [u32; 5] {
        let find = |space| self.pointers.iter().copied().find(|pointer| pointer[0] == space);
        find(space).or_else(|| find(0)).unwrap_or([0, 64, 64, 64, 64])
    }

    /// The width in bits of a pointer into an address space.
    pub fn pointer_bits(&self, space: u32) -> u32 {
        self.pointer(space)[1]
    }

    /// The width in bits of the part of such a pointer that a GEP changes.
    pub fn index_bits(&self, space: u32) -> u32 {
        self.pointer(space)[3]
    }

    /// The alignment in bytes of such a pointer.
    pub fn pointer_align(&self, space: u32) -> u32 {
        (self.pointer(space)[2] / 8).max(1)
    }

    pub(super) fn preferred_pointer_align(&self, space: u32) -> u32 {
        (self.pointer(space)[4] / 8).max(1)
    }

    /// The alignment in bytes that the ABI gives a scalar or a vector.
    pub fn align(&self, ty: ValueType) -> u32 {
        self.alignments_of(ty)[0]
    }

    /// That, and the preferred one.
    pub(super) fn alignments_of(&self, ty: ValueType) -> [u32; 2] {
        let kind = match ty {
            _ if ty.is_vector() => 'v',
            _ if ty.is_int() => 'i',
            _ => 'f',
        };
        let mut listed = self.alignments.iter().filter(|entry| entry.0 == kind);
        let found = if kind == 'i' {
            listed.clone().find(|entry| entry.1 >= ty.bits()).or(listed.next_back())
        } else {
            listed.find(|entry| entry.1 == ty.bits())
        };
        found.map_or([ty.bytes().next_power_of_two(); 2], |it| it.2.map(|bits| (bits / 8).max(1)))
    }
}
