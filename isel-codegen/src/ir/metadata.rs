//! Metadata: hints for code generation, and debug information.

use super::{Module, Operand, TypeId, id};
use std::ops::Range;

id! {
    /// A string of a module's metadata. Equal strings have equal ids.
    TextId
}

id! {
    /// A node of a module's metadata.
    NodeId
}

id! {
    /// A piece of metadata that an operand names.
    MetadataId
}

/// A piece of metadata.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Metadata {
    /// `null`.
    Null,
    /// A node.
    Node(NodeId),
    /// A string.
    String(TextId),
    /// A constant or, in the argument of a call, a value of the function. That is no use of the value.
    Value(Operand),
    /// A field of debug information that is a number or keywords, as it is written.
    Words(TextId),
}

impl Metadata {
    /// The integer, if this is one of at most 64 bits.
    pub fn as_int(self) -> Option<u64> {
        if let Self::Value(value) = self { value.bits() } else { None }
    }
}

/// A tuple, or a node of debug information.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Node {
    /// Whether it is a node of its own, even if another has the same items.
    pub distinct: bool,
    /// Its kind, such as `DILocation`; none for a tuple.
    pub kind: Option<TextId>,
    items: Range<u32>,
}

/// The metadata of an instruction or a global, each piece under a name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Attachments {
    start: u32,
    end: u32,
}

impl Attachments {
    /// Whether there are none.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

/// The metadata of a module.
#[derive(Clone, Default)]
pub(super) struct Tables {
    texts: indexmap::IndexSet<Box<[u8]>, rustc_hash::FxBuildHasher>,
    nodes: index_vec::IndexVec<NodeId, Node>,
    items: Vec<Metadata>,
    /// The name of each of `items` that is a field.
    labels: Vec<Option<TextId>>,
    attachments: Vec<(TextId, Metadata)>,
    empty_tuple: Option<Metadata>,
}

impl Module {
    /// The id of a string.
    pub fn intern_text(&mut self, text: &[u8]) -> TextId {
        let texts = &mut self.metadata.texts;
        TextId::new(texts.get_index_of(text).unwrap_or_else(|| texts.insert_full(text.into()).0))
    }

    /// Whether any metadata has this string, or is attached under this name. It saves a search of the code.
    pub fn has_text(&self, text: &str) -> bool {
        self.metadata.texts.contains(text.as_bytes())
    }

    /// A string's bytes.
    #[inline]
    pub fn text(&self, id: TextId) -> &[u8] {
        &self.metadata.texts[id.index()]
    }

    /// The string, if this is one and is UTF-8.
    pub fn string(&self, metadata: Metadata) -> Option<&str> {
        let Metadata::String(text) = metadata else { return None };
        str::from_utf8(self.text(text)).ok()
    }

    /// Adds an empty tuple, which [`Self::set_node`] can fill later. So nodes can form a cycle.
    pub fn new_node(&mut self) -> NodeId {
        self.metadata.nodes.push(Node::default())
    }

    /// Gives a node its kind and its items, each with its name if it is a field.
    pub fn set_node(
        &mut self,
        id: NodeId,
        distinct: bool,
        kind: Option<TextId>,
        items: impl IntoIterator<Item = (Option<TextId>, Metadata)>,
    ) {
        let tables = &mut self.metadata;
        let start = tables.items.len() as u32;
        for (label, item) in items {
            tables.labels.push(label);
            tables.items.push(item);
        }
        tables.nodes[id] = Node { distinct, kind, items: start..tables.items.len() as u32 };
    }

    /// Adds a tuple.
    pub fn tuple(&mut self, items: &[Metadata]) -> Metadata {
        let id = self.new_node();
        self.set_node(id, false, None, items.iter().map(|&item| (None, item)));
        Metadata::Node(id)
    }

    /// One empty tuple, for the attachments that say all by their names.
    pub fn empty_tuple(&mut self) -> Metadata {
        let tuple = self.metadata.empty_tuple.unwrap_or_else(|| self.tuple(&[]));
        *self.metadata.empty_tuple.insert(tuple)
    }

    /// A node.
    pub fn node(&self, id: NodeId) -> &Node {
        &self.metadata.nodes[id]
    }

    /// Every node's id.
    pub fn node_ids(&self) -> impl ExactSizeIterator<Item = NodeId> + use<> {
        (0..self.metadata.nodes.len()).map(NodeId::new)
    }

    /// The items of a node; none for other metadata.
    pub fn items(&self, metadata: Metadata) -> &[Metadata] {
        let Metadata::Node(id) = metadata else { return &[] };
        let items = &self.node(id).items;
        &self.metadata.items[items.start as usize..items.end as usize]
    }

    /// The items of a node, each with its name if it is a field.
    pub fn fields(&self, id: NodeId) -> impl Iterator<Item = (Option<TextId>, Metadata)> {
        let (tables, items) = (&self.metadata, self.node(id).items.clone());
        items.map(|at| (tables.labels[at as usize], tables.items[at as usize]))
    }

    /// Makes a piece of metadata something that an operand can name.
    pub fn add_metadata(&mut self, metadata: Metadata) -> MetadataId {
        self.metadata.labels.push(None);
        self.metadata.items.push(metadata);
        MetadataId::new(self.metadata.items.len() - 1)
    }

    /// The metadata that an operand names.
    pub fn metadata(&self, id: MetadataId) -> Metadata {
        self.metadata.items[id.index()]
    }

    /// Each piece of metadata that is attached, with its name.
    #[inline]
    pub fn attachments(&self, attachments: Attachments) -> &[(TextId, Metadata)] {
        &self.metadata.attachments[attachments.start as usize..attachments.end as usize]
    }

    /// The metadata that is attached under `name`.
    #[inline]
    pub fn attachment(&self, attachments: Attachments, name: &str) -> Option<Metadata> {
        let mut all = self.attachments(attachments).iter();
        all.rfind(|(key, _)| self.text(*key) == name.as_bytes()).map(|&(_, metadata)| metadata)
    }

    /// The items of the tuple that is attached under `name`.
    #[inline]
    pub fn attached(&self, attachments: Attachments, name: &str) -> Option<&[Metadata]> {
        self.attachment(attachments, name).map(|metadata| self.items(metadata))
    }

    /// Attaches one more piece of metadata. Copies of `attachments` do not get it.
    pub fn attach(&mut self, attachments: &mut Attachments, name: &str, metadata: Metadata) {
        self.attach_as(attachments, name.as_bytes(), metadata);
    }

    /// Whether the module had these attachments when a copy of it got them.
    pub(super) fn has_attachments(&self, attachments: Attachments) -> bool {
        attachments.end as usize <= self.metadata.attachments.len()
    }

    pub(super) fn attach_as(
        &mut self,
        attachments: &mut Attachments,
        name: &[u8],
        metadata: Metadata,
    ) {
        let name = self.intern_text(name);
        let all = &mut self.metadata.attachments;
        if attachments.end as usize != all.len() {
            let start = all.len() as u32;
            all.extend_from_within(attachments.start as usize..attachments.end as usize);
            attachments.start = start;
        }
        all.push((name, metadata));
        attachments.end = all.len() as u32;
    }

    /// Takes off the metadata that is attached under `name`. Copies of `attachments` keep it.
    pub fn detach(&mut self, attachments: &mut Attachments, name: &str) {
        if self.attachment(*attachments, name).is_none() {
            return;
        }
        let mut kept = self.attachments(*attachments).to_vec();
        kept.retain(|&(key, _)| self.text(key) != name.as_bytes());
        let all = &mut self.metadata.attachments;
        *attachments =
            Attachments { start: all.len() as u32, end: (all.len() + kept.len()) as u32 };
        all.extend(kept);
    }

    /// A field of a node of debug information.
    pub fn field(&self, node: NodeId, name: &str) -> Option<Metadata> {
        let is_named = |label: TextId| self.text(label) == name.as_bytes();
        self.fields(node).find(|field| field.0.is_some_and(is_named)).map(|field| field.1)
    }

    /// Gives the module an integer flag that must agree between modules, in the place of any of that name.
    pub fn set_flag(&mut self, name: &str, value: u32) {
        let key = Metadata::String(self.intern_text(name.as_bytes()));
        let [must_agree, value] =
            [1, value].map(|it| Metadata::Value(Operand::from_bits(TypeId::I32, it.into())));
        let flag = self.tuple(&[must_agree, key, value]);
        self.remove_flag(name);
        self.named_metadata.entry("llvm.module.flags".to_owned()).or_default().push(flag);
    }

    /// Takes out the module flag of this name.
    pub fn remove_flag(&mut self, name: &str) {
        let Some(mut flags) = self.named_metadata.get("llvm.module.flags").cloned() else { return };
        flags.retain(|&flag| {
            self.items(flag).get(1).and_then(|&key| self.string(key)) != Some(name)
        });
        self.named_metadata.insert("llvm.module.flags".to_owned(), flags);
    }

    /// The value of an integer module flag.
    pub fn flag(&self, name: &str) -> Option<u64> {
        let flags = self.named_metadata.get("llvm.module.flags")?;
        flags.iter().find_map(|&flag| match *self.items(flag) {
            [_, key, value] if self.string(key) == Some(name) => value.as_int(),
            _ => None,
        })
    }
}
