//! The code of a function.
//!
//! Instructions and blocks are kept in arenas and ordered by linked lists. So an id stays valid
//! whatever is inserted or removed, and either takes constant time.

use super::{Attachments, Flags, Location, Op, Operand, Signature, Source, TypeId, id};
use index_vec::IndexVec;
use std::fmt::Write;

id! {
    /// An argument or an instruction of a function, and so the value that it gives.
    ValueId
}

id! {
    /// A basic block of a function.
    BlockId
}

id! {
    /// What one or more calls of a function state.
    CallId
}

/// The end of a list, or no block.
pub(super) const NONE: u32 = u32::MAX;

/// A part of a body's text of names. It is empty for what has no name.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct NameSpan {
    start: u32,
    end: u32,
}

/// A part of a body's pool of operands, with room to grow in place.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct OperandList {
    pub start: u32,
    pub length: u32,
    pub capacity: u32,
}

/// An instruction, or an argument of the function.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Instruction {
    /// Its own id.
    pub id: ValueId,
    /// What it does.
    pub op: Op,
    /// The type of its result, which may be `void`.
    pub ty: TypeId,
    /// What it may assume.
    pub flags: Flags,
    /// Its metadata.
    pub attachments: Attachments,
    /// Where it comes from.
    pub location: Location,
    pub(super) name: NameSpan,
    pub(super) operands: OperandList,
    pub(super) block: u32,
    pub(super) previous: u32,
    pub(super) next: u32,
}

impl Instruction {
    /// The block that it is in. An argument is in none, and nor is what has been removed.
    #[inline]
    pub fn block(&self) -> Option<BlockId> {
        (self.block != NONE).then(|| BlockId::from_raw(self.block))
    }

    /// Its result, as an operand.
    #[inline]
    pub fn result(&self) -> Operand {
        Operand { ty: self.ty, source: Source::Value(self.id) }
    }
}

/// A basic block.
#[derive(Clone, Debug)]
pub struct Block {
    pub(super) name: NameSpan,
    /// Whether it is in the function's list of blocks.
    pub(super) is_placed: bool,
    pub(super) first: u32,
    pub(super) last: u32,
    pub(super) previous: u32,
    pub(super) next: u32,
}

/// What a call states besides its operands.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CallSite {
    /// How the callee is called.
    pub signature: Signature,
    /// For a variadic callee: how many parameters it lists.
    pub listed_parameters: u32,
    /// `tail`, `musttail`, `notail` or nothing.
    pub tail: &'static str,
    /// The tag of each operand bundle, and the number of its operands.
    pub bundles: Vec<(String, u32)>,
}

impl CallSite {
    /// Whether it is equal to another. `memcmp` is slow on the empty strings that most calls have.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        let same = |a: &str, b: &str| a.bytes().eq(b.bytes());
        let Self { signature, listed_parameters, tail, bundles } = self;
        let Signature { convention, result, attributes, variadic, parameters } = signature;
        let theirs = &other.signature;
        same(tail, other.tail)
            && same(convention, theirs.convention)
            && (listed_parameters, bundles) == (&other.listed_parameters, &other.bundles)
            && (result, attributes) == (&theirs.result, &theirs.attributes)
            && (variadic, parameters) == (&theirs.variadic, &theirs.parameters)
    }
}

/// The code of a function: its arguments, its blocks and their instructions.
#[derive(Clone, Debug)]
pub struct Body {
    /// The arguments come first.
    pub(super) values: IndexVec<ValueId, Instruction>,
    pub(super) blocks: IndexVec<BlockId, Block>,
    pub(super) operands: Vec<Operand>,
    pub(super) calls: IndexVec<CallId, CallSite>,
    /// The names of values and blocks, as LLVM's text spells them.
    names: String,
    /// No name ends in a greater number. It is found when it is first needed.
    last_suffix: Option<u64>,
    pub(super) first_block: u32,
    pub(super) last_block: u32,
}

impl Default for Body {
    fn default() -> Self {
        let (values, blocks, operands, calls, names) = Default::default();
        Self {
            values,
            blocks,
            operands,
            calls,
            names,
            last_suffix: None,
            first_block: NONE,
            last_block: NONE,
        }
    }
}

impl std::ops::Index<ValueId> for Body {
    type Output = Instruction;

    #[inline]
    fn index(&self, value: ValueId) -> &Instruction {
        &self.values[value]
    }
}

impl std::ops::IndexMut<ValueId> for Body {
    #[inline]
    fn index_mut(&mut self, value: ValueId) -> &mut Instruction {
        &mut self.values[value]
    }
}

impl Body {
    /// Whether it has no blocks, as the body of a declaration.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.first_block == NONE
    }

    /// One more than the highest index of a [`ValueId`], for side tables.
    #[inline]
    pub fn value_count(&self) -> usize {
        self.values.len()
    }

    /// One more than the highest index of a [`BlockId`], for side tables.
    #[inline]
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// The argument with this number.
    #[inline]
    pub fn argument(&self, index: usize) -> ValueId {
        ValueId::new(index)
    }

    /// The arguments, in order.
    pub fn parameters(&self) -> impl Iterator<Item = &Instruction> + Clone {
        self.values.iter().take_while(|value| matches!(value.op, Op::Argument(_)))
    }

    /// Each value that an operand names, with the operand's instruction.
    #[inline]
    pub(crate) fn uses(&self) -> impl Iterator<Item = (ValueId, ValueId)> + Clone {
        // Most functions have no instruction in a block that was taken out.
        let is_any_out = self.blocks.iter().any(|block| !block.is_placed && block.first != NONE);
        let is_placed = move |block| !is_any_out || self.has_block(block);
        let users = self.values.iter().filter(move |user| user.block().is_some_and(is_placed));
        users.flat_map(|user| {
            self.operands(user).iter().filter_map(|operand| Some((operand.value()?, user.id)))
        })
    }

    /// The block that runs first. The body must not be empty.
    #[inline]
    pub fn entry(&self) -> BlockId {
        BlockId::from_raw(self.first_block)
    }

    /// The blocks, in order.
    #[inline]
    pub fn blocks(&self) -> impl Iterator<Item = BlockId> + Clone {
        let known = |block: u32| (block != NONE).then(|| BlockId::from_raw(block));
        std::iter::successors(known(self.first_block), move |&block| known(self.blocks[block].next))
    }

    #[inline]
    fn instructions_from(&self, first: u32) -> impl Iterator<Item = &Instruction> + Clone {
        let mut next = first;
        std::iter::from_fn(move || {
            let instruction = self.values.raw.get(next as usize)?;
            next = instruction.next;
            Some(instruction)
        })
    }

    /// The instructions of a block, in order.
    #[inline]
    pub fn instructions(&self, block: BlockId) -> impl Iterator<Item = &Instruction> + Clone {
        self.instructions_from(self.visit(block).first)
    }

    /// The instructions of all blocks, in order.
    #[inline]
    pub fn all_instructions(&self) -> impl Iterator<Item = &Instruction> + Clone {
        self.blocks().flat_map(|block| self.instructions(block))
    }

    /// The instructions that follow one in its block.
    pub fn following(&self, value: ValueId) -> impl Iterator<Item = &Instruction> + Clone {
        self.instructions_from(self[value].next)
    }

    /// A block's `phi` instructions.
    pub fn phis(&self, block: BlockId) -> impl Iterator<Item = &Instruction> + Clone {
        self.instructions(block).take_while(|instruction| matches!(instruction.op, Op::Phi))
    }

    /// A block's last instruction, if it has any.
    #[inline]
    pub fn last_instruction(&self, block: BlockId) -> Option<&Instruction> {
        self.values.raw.get(self.blocks[block].last as usize)
    }

    /// A block's last instruction. The block must not be empty.
    #[inline]
    pub fn terminator(&self, block: BlockId) -> &Instruction {
        &self.values.raw[self.visit(block).last as usize]
    }

    /// The blocks that a block jumps to, once for each edge.
    #[inline]
    pub fn successors(&self, block: BlockId) -> impl Iterator<Item = BlockId> + Clone {
        self.operands(self.terminator(block)).iter().filter_map(|operand| operand.block())
    }

    /// An instruction's operands.
    #[inline]
    pub fn operands(&self, instruction: &Instruction) -> &[Operand] {
        let OperandList { start, length, .. } = instruction.operands;
        &self.operands[start as usize..(start + length) as usize]
    }

    /// Each value of a `phi`, with the block that it comes from.
    pub fn incoming(&self, phi: &Instruction) -> impl Iterator<Item = (Operand, BlockId)> + Clone {
        self.operands(phi).chunks_exact(2).filter_map(|pair| Some((pair[0], pair[1].block()?)))
    }

    /// What a call states.
    #[inline]
    pub fn call_site(&self, id: CallId) -> &CallSite {
        &self.calls[id]
    }

    /// The arguments of a call; none for another instruction.
    #[inline]
    pub fn arguments(&self, call: &Instruction) -> &[Operand] {
        let Op::Call(id) = call.op else { return &[] };
        let bundled: u32 = self.calls[id].bundles.iter().map(|bundle| bundle.1).sum();
        let operands = self.operands(call);
        operands.get(1..operands.len().saturating_sub(bundled as usize)).unwrap_or_default()
    }

    /// The instruction whose result an operand is. An argument is none.
    #[inline]
    pub fn definition(&self, operand: Operand) -> Option<&Instruction> {
        Some(&self[operand.value()?]).filter(|instruction| instruction.block != NONE)
    }

    /// The name of a value that has one.
    pub fn name(&self, value: ValueId) -> Option<Vec<u8>> {
        let NameSpan { start, end } = self.values[value].name;
        (start != end)
            .then(|| crate::llvm::unquoted(&self.names[start as usize..end as usize]).into())
    }

    /// Keeps a name that is spelled as in LLVM's text, and that nothing else in the body has.
    pub(super) fn store_name(&mut self, spelling: &str) -> NameSpan {
        let start = self.names.len() as u32;
        self.names.push_str(spelling);
        NameSpan { start, end: self.names.len() as u32 }
    }

    /// Keeps a name with a suffix that tells it from all others.
    pub(super) fn store_unique_name(&mut self, name: &str) -> NameSpan {
        let suffix = |name: NameSpan| {
            let name = self.names[name.start as usize..name.end as usize].trim_end_matches('"');
            // No body has so many names that a suffix of ours could reach a larger number.
            name.rsplit_once('.')?.1.parse::<u64>().ok().filter(|&it| it < 1 << 63)
        };
        let names =
            self.values.iter().map(|it| it.name).chain(self.blocks.iter().map(|it| it.name));
        let next = self.last_suffix.or_else(|| names.filter_map(suffix).max()).unwrap_or(0) + 1;
        self.last_suffix = Some(next);
        let mut spelling = String::new();
        let _ = write!(spelling, "{}", crate::llvm::Spelled(&format!("{name}.{next}")));
        self.store_name(&spelling)
    }

    pub(crate) fn set_spelled_name(&mut self, value: ValueId, spelling: &str) {
        self.values[value].name = self.store_name(spelling);
    }

    pub(crate) fn set_spelled_block_name(&mut self, block: BlockId, spelling: &str) {
        self.blocks[block].name = self.store_name(spelling);
    }

    /// Makes room for so many more instructions.
    pub(crate) fn reserve(&mut self, instructions: usize) {
        self.values.reserve(instructions);
        self.operands.reserve(3 * instructions);
    }

    /// Moves the contents into a body that has no spare room, and keeps this one's for the next.
    pub(crate) fn take_compact(&mut self) -> Self {
        /// The lists of a function with more values are moved, and not copied.
        const LARGE: usize = 1024;
        if self.values.len() > LARGE {
            return std::mem::take(self);
        }
        let calls = self.calls.drain(..).collect();
        let compact = Self { calls, ..self.clone() };
        self.values.clear();
        self.blocks.clear();
        self.operands.clear();
        self.names.clear();
        (self.first_block, self.last_block) = (NONE, NONE);
        compact
    }

    /// What the calls state, to be changed. Several calls may share one.
    pub fn call_sites_mut(&mut self) -> impl Iterator<Item = &mut CallSite> {
        self.calls.iter_mut()
    }
}

/// The names by which LLVM's text and messages refer to a body's values and blocks. Those that have
/// none are numbered in order.
pub struct LocalNames<'a> {
    body: &'a Body,
    values: IndexVec<ValueId, u32>,
    blocks: IndexVec<BlockId, u32>,
}

impl<'a> LocalNames<'a> {
    /// Numbers a body as it is now.
    pub fn new(body: &'a Body) -> Self {
        let mut values = index_vec::index_vec![NONE; body.values.len()];
        let mut blocks = index_vec::index_vec![NONE; body.blocks.len()];
        let mut next = 0;
        let mut number = |name: NameSpan| {
            next += u32::from(name.start == name.end);
            next.wrapping_sub(1)
        };
        for argument in body.parameters() {
            values[argument.id] = number(argument.name);
        }
        for block in body.blocks() {
            blocks[block] = number(body.blocks[block].name);
            for instruction in body.instructions(block).filter(|it| it.ty != TypeId::VOID) {
                values[instruction.id] = number(instruction.name);
            }
        }
        Self { body, values, blocks }
    }

    #[inline]
    fn write(&self, out: &mut String, name: NameSpan, number: u32) {
        if name.start == name.end {
            out.push_str(itoa::Buffer::new().format(number));
        } else {
            out.push_str(&self.body.names[name.start as usize..name.end as usize]);
        }
    }

    /// Whether a value is an argument or in a block, and so has a name.
    pub fn has(&self, value: ValueId) -> bool {
        self.body.values.get(value).is_some_and(|it| {
            it.block().is_some_and(|block| self.body.has_block(block))
                || matches!(it.op, Op::Argument(_))
        })
    }

    /// Appends a value's name, without its `%`.
    #[inline]
    pub fn write_value(&self, out: &mut String, value: ValueId) {
        self.write(out, self.body.values[value].name, self.values[value]);
    }

    /// Appends a block's name, without its `%`.
    #[inline]
    pub fn write_block(&self, out: &mut String, block: BlockId) {
        self.write(out, self.body.blocks[block].name, self.blocks[block]);
    }

    /// A value's name, without its `%`.
    pub fn value(&self, value: ValueId) -> String {
        let mut name = String::new();
        self.write_value(&mut name, value);
        name
    }

    /// A block's name, without its `%`.
    pub fn block(&self, block: BlockId) -> String {
        let mut name = String::new();
        self.write_block(&mut name, block);
        name
    }
}
