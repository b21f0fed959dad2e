//! A function's stack objects.

/// A piece of a stack frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StackObject {
    pub size: u64,
    pub align: u32,
}

/// The stack objects of a function, and what else its frame depends on.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Frame {
    pub(crate) objects: Vec<StackObject>,
    /// The offset and the size of each argument in the caller's frame.
    pub(crate) arguments: Vec<(u32, u64)>,
    /// Whether the function calls another.
    pub has_calls: bool,
    /// Whether it leaves by a jump to another.
    pub has_tail_call: bool,
    /// Whether it allocates stack as it runs. This is known before any block is built.
    pub is_dynamic: bool,
}

impl Frame {
    /// Adds an object, and gives its frame index.
    pub fn add(&mut self, size: u64, align: u32) -> i32 {
        self.objects.push(StackObject { size: size.max(1), align });
        self.objects.len() as i32 - 1
    }

    /// The size and the alignment of each object, by frame index.
    pub fn objects(&self) -> impl Iterator<Item = (u64, u32)> {
        self.objects.iter().map(|object| (object.size, object.align))
    }

    /// Whether the frame holds nothing of its own.
    pub fn is_empty(&self) -> bool {
        self.objects.is_empty()
    }

    /// Adds an argument that lies `offset` bytes above the caller's stack pointer, and gives its
    /// frame index.
    pub fn add_argument(&mut self, offset: u32, size: u64) -> i32 {
        self.arguments.push((offset, size.max(1)));
        -(self.arguments.len() as i32)
    }
}
