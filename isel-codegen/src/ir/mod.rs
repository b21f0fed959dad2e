//! An LLVM 19 module, as far as selection needs it. Names borrow from the text.

mod attributes;
mod read;
mod types;

pub use attributes::{Attachments, FunctionAttributes, Metadata, Passing, ValueAttributes};
pub(crate) use read::read;
pub use types::{DataLayout, Type, TypeId, Types};

use isel_runtime::{AtomicOrdering, CondCode, NodeFlags, Opcode};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// A function, variable or alias of a module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GlobalId(pub u32);

/// An argument, instruction result or block of a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LocalId(pub u32);

impl LocalId {
    /// Its position in [`Body::locals`].
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What an operand names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// A value or block of the function.
    Local(LocalId),
    /// The address of a global.
    Global(GlobalId),
    /// The bits of an integer or float, zero-extended.
    Bits(u64),
    /// `zeroinitializer` or `null`.
    Zero,
    /// `undef` or `poison`.
    Undefined,
    /// An entry of the module's larger constants.
    Constant(u32),
    /// An entry of the module's metadata.
    Metadata(u32),
}

/// A typed operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand {
    /// Its type.
    pub ty: TypeId,
    /// What it names.
    pub source: Source,
}

impl Operand {
    /// The bits of a scalar constant.
    pub fn bits(self) -> Option<u64> {
        match self.source {
            Source::Bits(bits) => Some(bits),
            Source::Zero => Some(0),
            _ => None,
        }
    }

    /// The local that it names.
    pub fn local(self) -> Option<LocalId> {
        if let Source::Local(local) = self.source { Some(local) } else { None }
    }
}

pub(crate) enum Constant {
    /// The 64-bit words of a wide integer or float, lowest first.
    Wide(Box<[u64]>),
    /// The members of a vector, array or struct.
    Members(Box<[Operand]>),
    Splat(Operand),
    Expression(Op, NodeFlags, Box<[Operand]>),
    /// Something that only initializers hold, such as a string.
    Unsupported(&'static str),
}

/// How an instruction accesses memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    pub(crate) align: Option<u32>,
    pub(crate) volatile: bool,
    pub(crate) ordering: AtomicOrdering,
    pub(crate) failure_ordering: AtomicOrdering,
    pub(crate) scope: u8,
}

/// What an instruction does. Its operands are in the order of the text, unless noted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Op {
    /// Arithmetic or a conversion that is one node of the same operands.
    Node(Opcode),
    /// `ptrtoint` or `inttoptr`.
    Resize,
    Compare(CondCode),
    Select,
    /// Each value, then its block.
    Phi,
    ExtractElement,
    InsertElement,
    Shuffle,
    /// The indices are integer operands.
    ExtractValue,
    InsertValue,
    /// The type and its alignment. The operand is the count.
    Alloca(TypeId, Option<u32>),
    Load(Access),
    Store(Access),
    ReadModifyWrite(Opcode, Access),
    CompareExchange(Access),
    Fence(Access),
    /// `getelementptr` over this type.
    Element(TypeId),
    /// The number in [`Body::calls`]. The callee is the first operand.
    Call(u32),
    Return,
    Branch,
    /// The value, the default block, then each case and its block.
    Switch,
    Unreachable,
}

impl Op {
    pub(crate) fn is_terminator(self) -> bool {
        matches!(self, Self::Return | Self::Branch | Self::Switch | Self::Unreachable)
    }
}

/// An instruction.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Instruction {
    /// What it does.
    pub op: Op,
    /// The type of its result.
    pub ty: TypeId,
    /// Its result, unless that is `void`.
    pub result: Option<LocalId>,
    /// Its fast-math and wrapping flags.
    pub flags: NodeFlags,
    /// Its metadata.
    pub attachments: Attachments,
    /// The number of its block.
    pub block: u32,
    operands: Range<u32>,
    pub(crate) offset: u32,
}

/// Where a local comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Definition {
    /// The parameter with this number.
    Argument(u32),
    /// The instruction with this number.
    Instruction(u32),
    /// The block with this number.
    Block(u32),
    /// Nowhere yet: the reader has only seen it used.
    #[doc(hidden)]
    Pending,
}

/// How the text refers to a local or a global.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Name<'s> {
    /// By a name, with any quotes and escapes as written.
    Text(&'s str),
    /// By its position among the unnamed ones.
    Slot(u32),
}

impl std::fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            Self::Slot(slot) => slot.fmt(f),
        }
    }
}

/// An argument, instruction result or block.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Local<'s> {
    /// Its name.
    pub name: Name<'s>,
    /// Its type.
    pub ty: TypeId,
    /// Where it comes from.
    pub definition: Definition,
    /// How many operands name it.
    pub uses: u32,
}

/// A basic block.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Block {
    /// Its label.
    pub label: LocalId,
    /// Its part of [`Body::instructions`]. The last is the terminator.
    pub instructions: Range<usize>,
}

/// How a function is called: what a definition and a call both state.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Signature<'s> {
    /// The calling convention's keyword, or the number after `cc`; empty for C's.
    pub convention: &'s str,
    /// The attributes of the result.
    pub result: ValueAttributes,
    /// The attributes of each parameter, up to the last that has any.
    parameters: Vec<ValueAttributes>,
    /// The attributes of the function or call.
    pub attributes: FunctionAttributes<'s>,
    /// Whether it takes more arguments than it lists.
    pub variadic: bool,
    /// For a call: `tail`, `musttail`, `notail` or nothing.
    pub tail: &'s str,
}

impl Signature<'_> {
    /// The attributes of a parameter.
    pub fn parameter(&self, index: usize) -> ValueAttributes {
        self.parameters.get(index).copied().unwrap_or_default()
    }
}

/// The code of a function.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Body<'s> {
    /// The arguments, in order, then the other locals.
    pub locals: Vec<Local<'s>>,
    /// The blocks, the entry first.
    pub blocks: Vec<Block>,
    /// The instructions of all blocks.
    pub instructions: Vec<Instruction>,
    /// What each call states.
    pub calls: Vec<Signature<'s>>,
    operands: Vec<Operand>,
}

impl Body<'_> {
    /// An instruction's operands.
    #[inline]
    pub fn operands(&self, instruction: &Instruction) -> &[Operand] {
        &self.operands[instruction.operands.start as usize..instruction.operands.end as usize]
    }

    /// The instruction whose result an operand is.
    pub fn definition(&self, operand: Operand) -> Option<&Instruction> {
        match self.locals[operand.local()?.index()].definition {
            Definition::Instruction(index) => Some(&self.instructions[index as usize]),
            _ => None,
        }
    }

    /// The number of the block that an operand names.
    pub fn block_of(&self, operand: Operand) -> Option<u32> {
        match self.locals[operand.local()?.index()].definition {
            Definition::Block(block) => Some(block),
            _ => None,
        }
    }

    /// A block's last instruction.
    pub fn terminator(&self, block: u32) -> &Instruction {
        &self.instructions[self.blocks[block as usize].instructions.end - 1]
    }

    /// A block's `phi` instructions.
    pub fn phis(&self, block: u32) -> impl Iterator<Item = &Instruction> {
        let all = &self.instructions[self.blocks[block as usize].instructions.clone()];
        all.iter().take_while(|instruction| matches!(instruction.op, Op::Phi))
    }

    /// The blocks that a block jumps to, once for each edge.
    pub fn successors(&self, block: u32) -> impl Iterator<Item = u32> {
        self.operands(self.terminator(block)).iter().filter_map(|&operand| self.block_of(operand))
    }
}

/// A function's declaration or definition.
#[derive(Debug)]
#[non_exhaustive]
pub struct Function<'s> {
    /// The type of its result.
    pub result: TypeId,
    /// The types of its parameters.
    pub parameters: Vec<TypeId>,
    /// How it is called.
    pub signature: Signature<'s>,
    /// Its code. A declaration has no blocks.
    pub body: Body<'s>,
    /// Where in the text one more attribute can go.
    pub(crate) attributes_end: u32,
}

/// What kind of thing a global is.
#[derive(Debug)]
#[non_exhaustive]
pub enum GlobalKind<'s> {
    /// A function.
    Function(Box<Function<'s>>),
    /// A variable.
    Variable {
        /// The type of its contents.
        ty: TypeId,
        /// Whether it is never written.
        constant: bool,
        /// Its first value, if this module defines it.
        initializer: Option<Operand>,
    },
    /// Another name for an address.
    Alias(Operand),
    #[doc(hidden)]
    Pending,
}

/// A function, variable or alias.
#[derive(Debug)]
#[non_exhaustive]
pub struct Global<'s> {
    /// Its name.
    pub name: Name<'s>,
    /// What it is.
    pub kind: GlobalKind<'s>,
    /// The address space that it is in.
    pub address_space: u32,
    /// Its linkage keyword; empty for the default.
    pub linkage: &'s str,
    /// Whether no other shared object can provide it.
    pub is_local: bool,
    /// The alignment in bytes that it states.
    pub align: Option<u32>,
    /// Its metadata.
    pub attachments: Attachments,
    pub(crate) offset: u32,
}

impl<'s> Global<'s> {
    /// The function, if this is one.
    pub fn as_function(&self) -> Option<&Function<'s>> {
        if let GlobalKind::Function(function) = &self.kind { Some(function) } else { None }
    }

    /// The name, if this is one of LLVM's intrinsics.
    pub fn as_intrinsic(&self) -> Option<&'s str> {
        match (self.name, &self.kind) {
            (Name::Text(name), GlobalKind::Function(_)) if name.starts_with("llvm.") => Some(name),
            _ => None,
        }
    }
}

/// A module.
#[non_exhaustive]
pub struct Module<'s> {
    /// Its target triple, if it states one.
    pub triple: Option<&'s str>,
    /// Its types.
    pub types: Types<'s>,
    /// Its globals, by [`GlobalId`].
    pub globals: Vec<Global<'s>>,
    /// The functions that have code, in the order of the text.
    pub definitions: Vec<GlobalId>,
    /// The name of each synchronization scope, as written. The first is the system's, and empty.
    pub scopes: Vec<&'s str>,
    pub(crate) constants: Vec<Constant>,
    pub(crate) triple_offset: u32,
    attribute_groups: FxHashMap<u32, FxHashMap<&'s str, &'s str>>,
    pub(crate) metadata: Vec<Metadata<'s>>,
    nodes: FxHashMap<u32, Metadata<'s>>,
    attachments: Vec<(&'s str, Metadata<'s>)>,
    flags: Metadata<'s>,
}

impl<'s> Module<'s> {
    /// A global.
    #[inline]
    pub fn global(&self, id: GlobalId) -> &Global<'s> {
        &self.globals[id.0 as usize]
    }
}

impl Module<'_> {
    /// The global that a constant address is in: itself, or what a `getelementptr` starts from.
    pub fn base_global(&self, mut address: Operand) -> Option<GlobalId> {
        while let Source::Constant(index) = address.source
            && let Constant::Expression(Op::Element(_), _, operands) =
                &self.constants[index as usize]
        {
            address = operands[0];
        }
        if let Source::Global(id) = address.source { Some(id) } else { None }
    }

    /// A number above those of all the module's attribute groups.
    pub(crate) fn unused_attribute_group(&self) -> u64 {
        self.attribute_groups.keys().max().map_or(0, |&last| u64::from(last) + 1)
    }

    /// The bits of a scalar constant, or of a vector that has them in every lane.
    pub fn splat_bits(&self, operand: Operand) -> Option<u64> {
        let Source::Constant(index) = operand.source else { return operand.bits() };
        match &self.constants[index as usize] {
            Constant::Splat(lane) => lane.bits(),
            Constant::Members(lanes) if lanes.iter().all(|lane| *lane == lanes[0]) => {
                lanes.first()?.bits()
            }
            _ => None,
        }
    }
}
