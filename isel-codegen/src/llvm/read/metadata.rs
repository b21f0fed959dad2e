//! Reads metadata.

use super::lexer::Token;
use super::{Mistake, Reader, Result, debug_info};
use crate::ir::{Attachments, Metadata, NodeId, Operand, Source, TextId, TypeId};
use crate::llvm::spelling::unescape;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::borrow::Cow;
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
        if self.at.token == Token::MetadataName {
            return self.debug_node(id, distinct);
        }
        let mut items = SmallVec::<[_; 8]>::new();
        self.at.expect(Token::Bang, "a node")?;
        self.at.expect(Token::OpenBrace, "`{` or a string")?;
        self.list(Token::CloseBrace, |reader| {
            reader.nested(Self::metadata).map(|item| items.push((None, item)))
        })?;
        self.module.set_node(id, distinct, None, items);
        Ok(())
    }

    /// Reads what a line table needs of a node such as `!DILocation(…)`.
    fn debug_node(&mut self, id: NodeId, distinct: bool) -> Result<()> {
        let kind = &self.at.advance()[1..];
        if self.at.token != Token::Open {
            return Err(self.at.expected("`(`"));
        }
        let Some(kept) = debug_info::kept_fields(kind) else {
            return self.at.skip_parentheses().map(drop);
        };
        self.at.advance();
        let mut fields = SmallVec::<[(Option<TextId>, Metadata); 8]>::new();
        self.list(Token::Close, |reader| {
            let name = reader.at.expect(Token::Label, "a field's name")?.trim_end_matches(':');
            if !kept.contains(&name) {
                return reader.skip_field();
            }
            if let Some(value) = reader.nested(|reader| reader.field(name))? {
                fields.push((Some(reader.module.intern_text(name.as_bytes())), value));
            }
            Ok(())
        })?;
        if let Some((name, words)) = debug_info::required_field(kind) {
            let [name, words] = [name, words].map(|text| self.module.intern_text(text.as_bytes()));
            if fields.iter().all(|field| field.0 != Some(name)) {
                fields.insert(0, (Some(name), Metadata::Words(words)));
            }
        }
        let kind = self.module.intern_text(kind.as_bytes());
        self.module.set_node(id, distinct, Some(kind), fields);
        Ok(())
    }

    fn skip_field(&mut self) -> Result<()> {
        let mut depth = 0usize;
        loop {
            match self.at.token {
                Token::Comma | Token::Close if depth == 0 => return Ok(()),
                Token::Open | Token::OpenBrace => depth += 1,
                Token::Close | Token::CloseBrace if depth > 0 => depth -= 1,
                Token::End | Token::CloseBrace => return Err(self.at.expected("`)`")),
                _ => {}
            }
            self.at.advance();
        }
    }

    fn field(&mut self, name: &str) -> Result<Option<Metadata>> {
        let is_words = match self.at.token {
            Token::Integer | Token::String => true,
            Token::Word => !matches!(self.at.text(), "null" | "distinct"),
            _ => false,
        };
        if !is_words {
            return self.metadata().map(Some);
        }
        let mut words = String::new();
        while matches!(
            self.at.token,
            Token::Integer | Token::String | Token::Word | Token::OtherPunctuation
        ) {
            self.at.push_word(&mut words);
        }
        let stays = debug_info::respell(name, &mut words);
        Ok(stays.then(|| Metadata::Words(self.module.intern_text(words.as_bytes()))))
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
        match unescape(name) {
            _ if debug_info::is_cut_attachment(name) => {}
            Cow::Borrowed(_) => self.module.attach(attachments, name, node),
            bytes => self.module.attach(attachments, &String::from_utf8_lossy(&bytes), node),
        }
        Ok(())
    }
}
