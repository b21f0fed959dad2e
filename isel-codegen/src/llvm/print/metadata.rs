//! Prints metadata.

use super::Printer;
use crate::ir::{Attachments, Metadata, NodeId, Operand};
use crate::llvm::spelling::{escape, is_name_byte, quote};

impl Printer<'_> {
    /// Whether a node is printed where it is used. A list of a function's values must be.
    fn is_inline(&self, id: NodeId) -> bool {
        let node = self.module.node(id);
        !node.distinct
            && node.kind.is_some_and(|kind| {
                matches!(self.module.text(kind), b"DIArgList" | b"DIExpression")
            })
    }

    pub(super) fn metadata(&mut self, metadata: Metadata) {
        match metadata {
            Metadata::Null => self.put("null"),
            // Such a node holds only values and words, and so does not lead back to itself.
            Metadata::Node(id) if self.is_inline(id) => {
                self.node(id, |item| !matches!(item, Metadata::Node(_)))
            }
            Metadata::Node(id) => {
                self.put("!");
                self.number(id.index());
            }
            Metadata::String(text) => {
                self.put("!");
                quote(self.out, self.module.text(text));
            }
            Metadata::Words(text) => {
                escape(self.out, self.module.text(text), |byte| byte.is_ascii())
            }
            Metadata::Value(value) => {
                // Metadata does not keep a value alive, so a pass may have removed it.
                let is_gone = value
                    .value()
                    .is_some_and(|id| !self.locals.as_ref().is_some_and(|it| it.has(id)));
                self.operand(if is_gone { Operand::poison(value.ty) } else { value });
            }
        }
    }

    fn node(&mut self, id: NodeId, keeps: fn(Metadata) -> bool) {
        let (module, node) = (self.module, self.module.node(id));
        self.put(if node.distinct { "distinct !" } else { "!" });
        node.kind.iter().for_each(|&kind| escape(self.out, module.text(kind), is_name_byte));
        self.put(if node.kind.is_some() { "(" } else { "{" });
        self.list(module.fields(id).filter(|field| keeps(field.1)), |printer, (label, item)| {
            if let Some(label) = label {
                escape(printer.out, module.text(label), is_name_byte);
                printer.put(": ");
            }
            printer.metadata(item);
        });
        self.put(if node.kind.is_some() { ")" } else { "}" });
    }

    fn metadata_name(&mut self, name: &[u8]) {
        let (first, rest) = name.split_at(name.len().min(1));
        self.put("!");
        escape(self.out, first, |byte| is_name_byte(byte) && !byte.is_ascii_digit());
        escape(self.out, rest, is_name_byte);
    }

    /// Prints each attachment after a `separator`.
    #[inline]
    pub(super) fn attachments(&mut self, attachments: Attachments, separator: &str) {
        for &(name, metadata) in self.module.attachments(attachments) {
            self.put(separator);
            if let Some(known) = self.attachment_names.get(&name) {
                self.out.push_str(known);
            } else {
                let start = self.out.len();
                self.metadata_name(self.module.text(name));
                self.attachment_names.insert(name, self.out[start..].to_owned());
            }
            self.put(" ");
            self.metadata(metadata);
        }
    }

    pub(super) fn all_metadata(&mut self) {
        let module = self.module;
        for (name, nodes) in &module.named_metadata {
            self.line("");
            self.metadata_name(name.as_bytes());
            self.put(" = !{");
            self.list(nodes, |printer, &node| printer.metadata(node));
            self.put("}");
        }
        for id in module.node_ids() {
            if !self.is_inline(id) {
                self.line("!");
                self.number(id.index());
                self.put(" = ");
                self.node(id, |_| true);
            }
        }
    }
}
