//! What an image intrinsic's name says about its operands.

use crate::gcn::{Generation, Subtarget, TABLES};
use isel_runtime::Opcode;
use smallvec::SmallVec;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Family {
    /// It returns the lanes that its dmask names.
    Read,
    /// It returns four lanes of the one channel that its dmask names.
    Gather,
    Store,
    Atomic,
    /// A sample that returns nothing.
    Prefetch,
}

#[derive(Clone, Copy)]
pub(super) struct Dimension {
    /// Its number in the instruction.
    pub number: u64,
    /// The parts of a gradient.
    pub axes: usize,
    coordinates: usize,
}

impl Dimension {
    fn parse(name: &str) -> Option<Self> {
        let (number, axes, coordinates) = match name {
            "1d" => (0, 1, 1),
            "2d" => (1, 2, 2),
            "3d" => (2, 3, 3),
            "cube" => (3, 2, 3),
            "1darray" => (4, 1, 2),
            "2darray" => (5, 2, 3),
            "2dmsaa" => (6, 2, 3),
            "2darraymsaa" => (7, 2, 4),
            _ => return None,
        };
        Some(Self { number, axes, coordinates })
    }
}

/// An operation, such as `sample.c.l`, on images of one dimension.
pub(super) struct Operation {
    /// The parts of its name, between the dots.
    pub words: SmallVec<[&'static str; 8]>,
    pub family: Family,
    pub dimension: Dimension,
    pub samples: bool,
}

impl Operation {
    pub fn parse(intrinsic: &'static str) -> Option<Self> {
        let mut words: SmallVec<_> =
            intrinsic.strip_prefix("llvm.amdgcn.image.")?.split('.').collect();
        let prefetches = words.last() == Some(&"nortn");
        words.truncate(words.len() - usize::from(prefetches));
        let dimension = Dimension::parse(words.pop()?)?;
        let family = match words[..] {
            _ if prefetches => Family::Prefetch,
            ["gather4", ..] | ["msaa", "load"] => Family::Gather,
            ["store", ..] => Family::Store,
            ["atomic", ..] => Family::Atomic,
            _ => Family::Read,
        };
        let samples = matches!(words[..], ["sample" | "gather4" | "getlod", ..]);
        Some(Self { words, family, dimension, samples })
    }

    pub fn has(&self, word: &str) -> bool {
        self.words.contains(&word)
    }

    pub fn has_lwe(&self, subtarget: &Subtarget) -> bool {
        subtarget.generation < Generation::Gfx12 || self.samples || self.family == Family::Gather
    }

    pub fn data_count(&self) -> usize {
        usize::from(matches!(self.family, Family::Store | Family::Atomic))
            + usize::from(self.has("cmpswap"))
    }

    /// The offset, the bias and the depth to compare, as far as it has them.
    pub fn extra_count(&self) -> usize {
        ["o", "b", "c"].into_iter().filter(|word| self.has(word)).count()
    }

    pub fn gradient_count(&self) -> usize {
        if self.has("d") || self.has("cd") { 2 * self.dimension.axes } else { 0 }
    }

    /// The address is the extras, the gradients, the coordinates, then a level or a clamp.
    pub fn address_count(&self) -> usize {
        if self.has("getresinfo") {
            return 1;
        }
        let level = ["l", "cl", "mip"].into_iter().any(|word| self.has(word));
        self.extra_count() + self.gradient_count() + self.dimension.coordinates + usize::from(level)
    }

    /// The node that `patterns/amdgpu/image.td` declares for it.
    pub fn node(&self) -> Option<Opcode> {
        let mut name = String::with_capacity(32) + "image";
        let suffix = (self.family == Family::Prefetch).then_some(&"nortn");
        name.extend(self.words.iter().chain(suffix).flat_map(|word| [".", word]));
        TABLES.description.intrinsic(&name)
    }
}
