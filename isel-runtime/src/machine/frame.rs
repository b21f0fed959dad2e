//! A function's stack objects.

/// A piece of a function's own stack frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StackObject {
    /// Its size in bytes, at least 1.
    pub size: u64,
    /// Its alignment in bytes.
    pub align: u32,
}

/// An argument that the caller has put into its own frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StackArgument {
    /// Its distance in bytes from the caller's stack pointer.
    pub offset: u32,
    /// Its size in bytes, at least 1.
    pub size: u64,
}

/// The stack objects of a function, and what else its frame depends on.
///
/// Frame index `n` names object `n`, and the negative index `!n` names argument `n`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Frame {
    /// The function's own objects.
    pub objects: Vec<StackObject>,
    /// The arguments that arrive on the stack.
    pub arguments: Vec<StackArgument>,
    /// Whether the function calls another.
    pub has_calls: bool,
    /// Whether it leaves by a jump to another.
    pub has_tail_call: bool,
    /// Whether it allocates stack as it runs. This is known before any block is built.
    pub is_dynamic: bool,
    /// Whether it must have a frame pointer, for debuggers and profilers.
    pub keeps_frame_pointer: bool,
    /// Whether it calls a function such as `setjmp`. No two values may then share a stack slot.
    pub returns_twice: bool,
    /// The position of its own convention among the `Machine`'s.
    pub convention: u32,
    /// The bytes at the stack pointer that its calls need for their arguments.
    pub outgoing_bytes: u32,
    /// The bytes that it adds below its stack arguments, to put those that arrive in registers in a row
    /// with them. The offsets of [`Self::arguments`] count from there.
    pub saved_argument_bytes: u32,
}

impl Frame {
    /// Adds an object, and gives its frame index.
    pub fn add(&mut self, size: u64, align: u32) -> i32 {
        self.objects.push(StackObject { size: size.max(1), align });
        self.objects.len() as i32 - 1
    }

    /// Adds an argument, and gives its frame index.
    pub fn add_argument(&mut self, offset: u32, size: u64) -> i32 {
        self.arguments.push(StackArgument { offset, size: size.max(1) });
        -(self.arguments.len() as i32)
    }

    /// Whether a frame index names an object or an argument.
    pub fn contains(&self, index: i32) -> bool {
        match usize::try_from(index) {
            Ok(object) => object < self.objects.len(),
            Err(_) => (!index as usize) < self.arguments.len(),
        }
    }
}
