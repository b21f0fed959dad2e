//! The sizes and alignments of a target's scalars, vectors and pointers.

use isel_runtime::ValueType;

/// The pointers into one address space. All sizes are in bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Pointer {
    space: u32,
    bits: u32,
    index_bits: u32,
    align: u32,
    preferred_align: u32,
}

/// What a target's data layout string says about sizes. The default is LLVM's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataLayout {
    pointers: Vec<Pointer>,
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
                    let index_bits = *numbers.get(4).unwrap_or(&bits);
                    let preferred_align = *numbers.get(3).unwrap_or(&align);
                    layout.pointers.push(Pointer {
                        space,
                        bits,
                        index_bits,
                        align,
                        preferred_align,
                    })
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

    fn pointer(&self, space: u32) -> Pointer {
        const USUAL: Pointer =
            Pointer { space: 0, bits: 64, index_bits: 64, align: 64, preferred_align: 64 };
        let find = |space| self.pointers.iter().copied().find(|it| it.space == space);
        find(space).or_else(|| find(0)).unwrap_or(USUAL)
    }

    /// The width in bits of a pointer into an address space.
    pub fn pointer_bits(&self, space: u32) -> u32 {
        self.pointer(space).bits
    }

    /// The width in bits of the part of such a pointer that a GEP changes.
    pub fn index_bits(&self, space: u32) -> u32 {
        self.pointer(space).index_bits
    }

    /// The alignment in bytes of such a pointer.
    pub fn pointer_align(&self, space: u32) -> u32 {
        (self.pointer(space).align / 8).max(1)
    }

    pub(super) fn preferred_pointer_align(&self, space: u32) -> u32 {
        (self.pointer(space).preferred_align / 8).max(1)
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
