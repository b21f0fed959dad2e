//! Reads metadata.

use super::lexer::Token;
use super::{Mistake, Reader, Result};
use crate::ir::{Attachments, Metadata, NodeId, Operand, Source, TextId, TypeId};
use crate::llvm::spelling::unescape;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::ops::Range;

/// The node of each number that the text has named, and where that was first if it is not defined yet.
#[derive(Default)]
pub(super) struct Numbers(FxHashMap<u32, (NodeId, Option<Range<usize>>)>);

impl Reader<'_> {
    fn numbered_node(&mut self) -> Result<&mut (NodeId, Option<Range<usize>>)> {
        let span = self.at.span();
        let number = self.at.number_after(1)?;
        Ok(self.nodes.0.entry(number).or_insert_with(|| (self.module.new_node(), Some(span))))
    }

    pub(super) fn finish_metadata(&self) -> Result<()> {
        let missing =
            self.nodes.0.iter().filter_map(|(number, (_, span))| Some((number, span.clone()?)));
        match missing.min_by_key(|(_, span)| span.start) {
            Some((number, span)) => Err(Mistake::at(span, format!("`!{number}` is not defined"))),
            None => Ok(()),
        }
    }

    pub(super) fn numbered_metadata(&mut self) -> Result<()> {
        let (name, span) = (self.at.text(), self.at.span());
        let (id, pending) = self.numbered_node()?;
        let id = *id;
        pending.take().ok_or_else(|| Mistake::at(span, format!("`{name}` is defined twice")))?;
        self.at.expect(Token::Equals, "`=`")?;
        self.node(id)
    }

    fn metadata_name(&mut self) -> Result<String> {
        let name = &self.at.expect(Token::MetadataName, "metadata")?[1..];
        Ok(String::from_utf8_lossy(&unescape(name)).into_owned())
    }

    pub(super) fn named_metadata(&mut self) -> Result<()> {
        let name = self.metadata_name()?;
        self.at.expect(Token::Equals, "`=`")?;
        self.at.expect(Token::Bang, "`!`")?;
        self.at.expect(Token::OpenBrace, "`{`")?;
        let mut nodes = Vec::new();
        self.list(Token::CloseBrace, |reader| reader.metadata().map(|node| nodes.push(node)))?;
        self.module.named_metadata.entry(name).or_default().extend(nodes);
        Ok(())
    }

    /// Reads a tuple or a node of debug information into `id`.
    fn node(&mut self, id: NodeId) -> Result<()> {
        let distinct = self.at.eat_word("distinct");
        let mut items = SmallVec::<[_; 8]>::new();
        let kind = if self.at.token == Token::MetadataName {
            let kind = self.module.intern_text(&self.at.advance().as_bytes()[1..]);
            self.at.expect(Token::Open, "`(`")?;
            self.list(Token::Close, |reader| {
                reader.nested(Self::field).map(|field| items.push(field))
            })?;
            Some(kind)
        } else {
            self.at.expect(Token::Bang, "a node")?;
            self.at.expect(Token::OpenBrace, "`{` or a string")?;
            self.list(Token::CloseBrace, |reader| {
                reader.nested(Self::metadata).map(|item| items.push((None, item)))
            })?;
            None
        };
        self.module.set_node(id, distinct, kind, items);
        Ok(())
    }

    fn field(&mut self) -> Result<(Option<TextId>, Metadata)> {
        let label =
            (self.at.token == Token::Label).then(|| self.at.advance().trim_end_matches(':'));
        let label = label.map(|label| self.module.intern_text(label.as_bytes()));
        let is_words = match self.at.token {
            Token::Integer | Token::String => true,
            Token::Word => !matches!(self.at.text(), "null" | "distinct") && !self.starts_type(),
            _ => false,
        };
        if !is_words {
            return Ok((label, self.metadata()?));
        }
        let mut words = String::new();
        while matches!(
            self.at.token,
            Token::Integer | Token::String | Token::Word | Token::OtherPunctuation
        ) {
            self.at.push_word(&mut words);
        }
        Ok((label, Metadata::Words(self.module.intern_text(words.as_bytes()))))
    }

    pub(super) fn metadata(&mut self) -> Result<Metadata> {
        match (self.at.token, self.at.word()) {
            (Token::MetadataNumber, _) => Ok(Metadata::Node(self.numbered_node()?.0)),
            (Token::Bang, _) if self.at.peek() == Token::String => {
                self.at.advance();
                self.bytes().map(|text| Metadata::String(self.module.intern_text(&text)))
            }
            (Token::Bang | Token::MetadataName, _) | (_, "distinct") => {
                let id = self.module.new_node();
                self.node(id).map(|()| Metadata::Node(id))
            }
            (_, "null") => Ok(self.at.advance()).map(|_| Metadata::Null),
            _ => {
                let span = self.at.span();
                match self.ty()? {
                    TypeId::METADATA | TypeId::LABEL => {
                        Err(Mistake::at(span, "metadata holds no such value"))
                    }
                    ty if self.at.token == Token::Local => {
                        self.local_use(ty).map(|source| Metadata::Value(Operand { ty, source }))
                    }
                    ty => self.nested(|reader| reader.value(ty)).map(Metadata::Value),
                }
            }
        }
    }

    /// Reads metadata that is the argument of a call.
    pub(super) fn metadata_operand(&mut self) -> Result<Source> {
        let metadata = self.metadata()?;
        Ok(Source::Metadata(self.module.add_metadata(metadata)))
    }

    /// Reads `!name !node`.
    pub(super) fn attachment(&mut self, attachments: &mut Attachments) -> Result<()> {
        let name = &self.at.expect(Token::MetadataName, "metadata")?[1..];
        let node = self.metadata()?;
        self.module.attach(attachments, &String::from_utf8_lossy(&unescape(name)), node);
        Ok(())
    }
}
