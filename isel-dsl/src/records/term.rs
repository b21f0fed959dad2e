//! Interned names and values.
//!
//! A [`Value`] is 32 bits. Small constants are held in it; all else is a hash-consed [`Node`]. A value
//! that is not yet known also tells which kinds of variable occur in it, so that a substitution
//! passes over it without a memory access.

use std::hash::{BuildHasher, Hasher};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use string_interner::{StringInterner, backend::StringBackend};

use super::RecordId;
use super::op::Op;
use super::types::Type;

/// An interned string.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(u32);

impl string_interner::Symbol for Symbol {
    fn try_from_usize(index: usize) -> Option<Self> {
        index.try_into().ok().map(Self)
    }

    fn to_usize(self) -> usize {
        self.0 as usize
    }
}

/// An interned value; [`Records::view`](super::Records::view) opens it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Value(u32);

const PAYLOAD: u32 = (1 << 28) - 1;
const INT: u32 = 1 << 28;
const STRING: u32 = 2 << 28;
const CODE: u32 = 3 << 28;
const DEF: u32 = 4 << 28;
const KNOWN_NODE: u32 = 5 << 28;
const OPEN: u32 = 1 << 31;
const NODE_INDEX: u32 = (1 << 25) - 1;

/// A set of reasons for which a value may still change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Needs(u32);

impl Needs {
    pub const NONE: Self = Self(0);
    pub const CLASS_PARAM: Self = Self(1 << 25);
    pub const MULTICLASS_PARAM: Self = Self(1 << 26);
    pub const FIELD: Self = Self(1 << 27);
    /// The variable of a `foreach` statement.
    pub const LOOP: Self = Self(1 << 28);
    /// A variable of `!foreach`, `!filter` or `!foldl`.
    pub const ITEM: Self = Self(1 << 29);
    /// Something that is decided when the record is complete.
    pub const COMPLETION: Self = Self(1 << 30);
    pub const ALL: Self = Self(0x3f << 25);

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Value {
    /// `?`.
    pub const UNSET: Self = Self(0);
    pub(crate) const ZERO: Self = Self(1);
    pub(crate) const ONE: Self = Self(2);

    /// The def that this value is.
    pub fn as_def(self) -> Option<RecordId> {
        (self.tag() == DEF).then_some(RecordId(self.0 & PAYLOAD))
    }

    /// The text of a string or a code block.
    pub fn as_symbol(self) -> Option<Symbol> {
        matches!(self.tag(), STRING | CODE).then_some(Symbol(self.0 & PAYLOAD))
    }

    /// Whether this is a code block, as opposed to a quoted string or anything else.
    pub fn is_code(self) -> bool {
        self.tag() == CODE
    }

    pub(crate) fn bit(bit: bool) -> Self {
        if bit { Self::ONE } else { Self::ZERO }
    }

    pub(crate) fn as_bit(self) -> Option<bool> {
        (self == Self::ZERO || self == Self::ONE).then_some(self == Self::ONE)
    }

    /// An integer that is known to fit in 28 bits.
    pub(crate) fn small(int: i32) -> Self {
        Self(INT | int as u32 & PAYLOAD)
    }

    pub(crate) fn as_small(self) -> Option<i32> {
        (self.tag() == INT).then_some((self.0 << 4) as i32 >> 4)
    }

    /// The number that [`Value::small`] made of an index.
    pub(crate) fn as_index(self) -> usize {
        (self.0 & PAYLOAD) as usize
    }

    pub(crate) fn string(symbol: Symbol) -> Self {
        Self(STRING | symbol.0)
    }

    pub(crate) fn text(symbol: Symbol, is_code: bool) -> Self {
        Self(if is_code { CODE } else { STRING } | symbol.0)
    }

    pub(crate) fn def(id: RecordId) -> Self {
        Self(DEF | id.0)
    }

    /// Whether no variable and no operator is left in the value.
    pub(crate) fn is_known(self) -> bool {
        self.0 < OPEN
    }

    pub(crate) fn needs_any(self, needs: Needs) -> bool {
        self.0 & (needs.0 | OPEN) > OPEN
    }

    pub(crate) fn node_index(self) -> Option<usize> {
        (self.0 >= KNOWN_NODE).then_some((self.0 & NODE_INDEX) as usize)
    }

    fn tag(self) -> u32 {
        self.0 & !PAYLOAD
    }
}

/// Where a node was written: an index into [`Places`](super::places::Places).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Site(pub u32);

impl Site {
    pub const NONE: Self = Self(0);
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub op: Op,
    pub depth: u16,
    pub ty: Type,
    /// The last place that made this node, or for an instance the first. No part of its identity.
    pub site: Site,
    /// How many values it would have as a tree.
    pub size: u32,
    start: u32,
    len: u32,
}

impl Node {
    fn operands(&self) -> std::ops::Range<usize> {
        self.start as usize..(self.start + self.len) as usize
    }
}

#[derive(Debug)]
pub(crate) struct Terms {
    names: StringInterner<StringBackend<Symbol>, FxBuildHasher>,
    name_bytes: usize,
    nodes: Vec<Node>,
    operands: Vec<Value>,
    /// Each node with its hash, so that growing the table does not read the nodes.
    table: HashTable<(Value, u32)>,
}

impl Default for Terms {
    fn default() -> Self {
        let names = StringInterner::new();
        Self { names, name_bytes: 0, nodes: vec![], operands: vec![], table: HashTable::new() }
    }
}

impl Terms {
    pub fn symbol(&self, text: &str) -> Option<Symbol> {
        self.names.get(text)
    }

    pub fn intern(&mut self, text: &str) -> Symbol {
        let before = self.names.len();
        let symbol = self.names.get_or_intern(text);
        if self.names.len() > before {
            self.name_bytes += text.len() + 24;
        }
        symbol
    }

    pub fn text(&self, symbol: Symbol) -> &str {
        self.names.resolve(symbol).expect("symbols come from this table")
    }

    /// Roughly the memory in use.
    pub fn bytes(&self) -> usize {
        self.name_bytes + self.nodes.len() * (size_of::<Node>() + 16) + self.operands.len() * 4
    }

    #[inline]
    pub fn node(&self, value: Value) -> Option<&Node> {
        value.node_index().map(|index| &self.nodes[index])
    }

    pub fn operands(&self, node: &Node) -> &[Value] {
        &self.operands[node.operands()]
    }

    /// The operands of all nodes of that kind.
    pub fn operands_of_all(&self, op: Op) -> impl Iterator<Item = Value> {
        let nodes = self.nodes.iter().filter(move |node| node.op == op);
        nodes.flat_map(|node| self.operands(node)).copied()
    }

    /// The operands of `value`, if it is a node of that kind.
    #[inline]
    pub fn open(&self, value: Value, op: Op) -> Option<&[Value]> {
        self.node(value).filter(|node| node.op == op).map(|node| self.operands(node))
    }

    pub fn int(&mut self, int: i64) -> Value {
        if (-1 << 27..1 << 27).contains(&int) {
            return Value::small(int as i32);
        }
        let parts = [int >> 48, (int >> 24) & 0xff_ffff, int & 0xff_ffff];
        let parts = parts.map(|part| Value::small(part as i32));
        self.make(Op::WideInt, Type::INT, &parts, Needs::NONE, Site::NONE)
    }

    /// The number in an `int` literal.
    #[inline]
    pub fn as_int(&self, value: Value) -> Option<i64> {
        if let Some(int) = value.as_small() {
            return Some(int.into());
        }
        let parts = self.open(value, Op::WideInt)?;
        parts.iter().try_fold(0, |high, part| Some(high << 24 | i64::from(part.as_small()?)))
    }

    /// The node with these parts. `needs` adds to those of the operands.
    pub fn make(
        &mut self,
        op: Op,
        ty: Type,
        operands: &[Value],
        needs: Needs,
        site: Site,
    ) -> Value {
        let mut hasher = FxBuildHasher.build_hasher();
        hasher.write_u64(u64::from(ty.0) << 32 | u64::from(needs.0) | op as u64);
        let (pairs, rest) = operands.as_chunks();
        for &[low, high] in pairs {
            hasher.write_u64(u64::from(high.0) << 32 | u64::from(low.0));
        }
        hasher.write_u64(
            rest.first().map_or(0, |last| u64::from(last.0) << 32) | operands.len() as u64,
        );
        let hash = hasher.finish() as u32;
        let spread = |hash: u32| u64::from(hash) << 32 | u64::from(hash);

        let found = self.table.find(spread(hash), |&(value, other)| {
            other == hash && {
                let node = &self.nodes[(value.0 & NODE_INDEX) as usize];
                node.op == op
                    && node.ty == ty
                    && value.0 & needs.0 == needs.0
                    && self.operands[node.operands()] == *operands
            }
        });
        if let Some(&(value, _)) = found {
            if site != Site::NONE && op != Op::Instance {
                self.nodes[(value.0 & NODE_INDEX) as usize].site = site;
            }
            return value;
        }

        let mut flags = if op.is_data() { 0 } else { OPEN | needs.0 };
        let (mut depth, mut size) = (0, operands.len() as u32);
        for &operand in operands {
            if let Some(node) = self.node(operand) {
                flags |= if operand.is_known() { 0 } else { operand.0 & !NODE_INDEX };
                depth = depth.max(node.depth);
                size = size.saturating_add(node.size);
            }
        }
        let value = Value(if flags == 0 { KNOWN_NODE } else { flags } | self.nodes.len() as u32);
        let (start, len) = (self.operands.len() as u32, operands.len() as u32);
        self.nodes.push(Node { op, depth: depth.saturating_add(1), ty, site, size, start, len });
        self.operands.extend_from_slice(operands);
        self.table.insert_unique(spread(hash), (value, hash), |entry| spread(entry.1));
        value
    }
}
