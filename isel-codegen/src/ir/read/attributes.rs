//! Reads attributes and metadata.

use super::lexer::Token;
use super::{Reader, Result};
use crate::Error;
use crate::ir::{Attachments, FunctionAttributes, Metadata, Passing, TypeId, ValueAttributes};

/// Parameter attributes that selection does not read.
fn is_ignored_value_attribute(word: &str) -> bool {
    matches!(
        word,
        "noundef"
            | "nonnull"
            | "nocapture"
            | "noalias"
            | "readonly"
            | "readnone"
            | "writeonly"
            | "immarg"
            | "returned"
            | "nofree"
            | "nest"
            | "dereferenceable"
            | "dereferenceable_or_null"
            | "nofpclass"
            | "sret"
            | "elementtype"
            | "inalloca"
            | "preallocated"
            | "alignstack"
            | "allocalign"
            | "allocptr"
            | "writable"
            | "dead_on_unwind"
            | "initializes"
            | "swiftself"
            | "swiftasync"
            | "swifterror"
    )
}

/// Function attributes are a closed set, so that they end where the next instruction starts.
fn is_function_attribute(word: &str) -> bool {
    matches!(
        word,
        "nounwind"
            | "nocallback"
            | "nofree"
            | "nosync"
            | "willreturn"
            | "memory"
            | "speculatable"
            | "convergent"
            | "norecurse"
            | "mustprogress"
            | "noinline"
            | "alwaysinline"
            | "optnone"
            | "noreturn"
            | "readnone"
            | "readonly"
            | "writeonly"
            | "argmemonly"
            | "inaccessiblememonly"
            | "inaccessiblemem_or_argmemonly"
            | "alignstack"
            | "allockind"
            | "allocsize"
            | "builtin"
            | "cold"
            | "hot"
            | "inlinehint"
            | "jumptable"
            | "minsize"
            | "naked"
            | "nobuiltin"
            | "nocf_check"
            | "noduplicate"
            | "noimplicitfloat"
            | "nomerge"
            | "nonlazybind"
            | "noprofile"
            | "noredzone"
            | "nosanitize_bounds"
            | "nosanitize_coverage"
            | "null_pointer_is_valid"
            | "optdebug"
            | "optforfuzzing"
            | "optsize"
            | "presplitcoroutine"
            | "returns_twice"
            | "safestack"
            | "shadowcallstack"
            | "skipprofile"
            | "speculative_load_hardening"
            | "ssp"
            | "sspreq"
            | "sspstrong"
            | "strictfp"
            | "uwtable"
            | "vscale_range"
            | "fn_ret_thunk_extern"
            | "disable_sanitizer_instrumentation"
            | "coro_only_destroy_when_complete"
            | "hybrid_patchable"
    ) || word.starts_with("sanitize_")
}

impl<'s> Reader<'s> {
    /// The number after `align`.
    pub(super) fn alignment(&mut self) -> Result<u32> {
        let parenthesized = self.at.eat(Token::Open);
        let span = self.at.span();
        let align: u64 = self.at.number()?;
        if !align.is_power_of_two() {
            return Err(Error::at(span, "an alignment is a power of two"));
        }
        if parenthesized {
            self.at.expect(Token::Close, "`)`")?;
        }
        Ok(align.min(1 << 31) as u32)
    }

    /// The attributes of a parameter or result, if it has any that selection reads.
    pub(super) fn value_attributes(&mut self) -> Result<Option<ValueAttributes>> {
        let mut found: Option<ValueAttributes> = None;
        loop {
            if self.at.token == Token::String {
                self.string_attribute()?;
                continue;
            }
            let word = self.at.word();
            let passing = match word {
                "" => return Ok(found),
                "inreg" => Passing::IN_REG,
                "zeroext" => Passing::ZERO_EXTEND,
                "signext" => Passing::SIGN_EXTEND,
                "byval" => Passing::BY_VALUE,
                "byref" => Passing::BY_REFERENCE,
                "align" | "range" => Passing::empty(),
                _ if is_ignored_value_attribute(word) => {
                    self.at.advance();
                    self.at.skip_parentheses()?;
                    continue;
                }
                _ => return Ok(found),
            };
            self.at.advance();
            let attributes = found.get_or_insert_default();
            attributes.passing |= passing;
            match word {
                "align" => attributes.align = Some(self.alignment()?),
                "byval" | "byref" | "range" => {
                    self.at.expect(Token::Open, "`(`")?;
                    let ty = self.sized_type()?;
                    if word == "range" {
                        let low = self.nested(|reader| reader.value(ty))?;
                        self.at.comma()?;
                        attributes.range =
                            low.bits().zip(self.nested(|reader| reader.value(ty))?.bits());
                    } else {
                        attributes.pointee = Some(ty);
                    }
                    self.at.expect(Token::Close, "`)`")?;
                }
                _ => {}
            }
        }
    }

    fn string_attribute(&mut self) -> Result<(&'s str, &'s str)> {
        let key = self.at.string()?;
        Ok((key, if self.at.eat(Token::Equals) { self.at.string()? } else { "" }))
    }

    pub(super) fn function_attributes(&mut self, into: &mut FunctionAttributes<'s>) -> Result<()> {
        loop {
            match self.at.token {
                Token::AttributeGroup => into.groups.push(self.at.number_after(1)?),
                Token::String => into.own.push(self.string_attribute()?),
                Token::Word if is_function_attribute(self.at.text()) => {
                    let key = self.at.advance();
                    let value = match self.at.eat(Token::Equals) {
                        true => self.at.expect(Token::Integer, "a number")?,
                        false => self.at.skip_parentheses()?,
                    };
                    into.own.push((key, value));
                }
                _ => return Ok(()),
            }
        }
    }

    pub(super) fn attribute_group(&mut self) -> Result<()> {
        self.at.advance();
        if self.at.token != Token::AttributeGroup {
            return Err(self.at.expected("a group's number, such as `#0`"));
        }
        let number = self.at.number_after(1)?;
        self.at.expect(Token::Equals, "`=`")?;
        self.at.expect(Token::OpenBrace, "`{`")?;
        let mut attributes = FunctionAttributes::default();
        self.function_attributes(&mut attributes)?;
        self.at.expect(Token::CloseBrace, "an attribute or `}`")?;
        let group = self.module.attribute_groups.entry(number).or_default();
        for (key, value) in attributes.own {
            group.entry(key).or_insert(value);
        }
        Ok(())
    }

    pub(super) fn metadata_definition(&mut self) -> Result<()> {
        let (name, span) = (self.at.text(), self.at.span());
        let number = match self.at.token {
            Token::MetadataNumber => Some(self.at.number_after(1)?),
            _ => Some(self.at.advance()).and(None),
        };
        self.at.expect(Token::Equals, "`=`")?;
        let node = self.metadata()?;
        if number.is_some_and(|number| self.module.nodes.insert(number, node.clone()).is_some()) {
            return Err(Error::at(span, format!("`{name}` is defined twice")));
        }
        if name == "!llvm.module.flags" {
            self.module.flags = node;
        }
        Ok(())
    }

    pub(super) fn metadata(&mut self) -> Result<Metadata<'s>> {
        self.at.eat_word("distinct");
        match self.at.token {
            Token::MetadataNumber => {
                let span = self.at.span();
                let number = self.at.number_after(1)?;
                self.wanted_nodes.entry(number).or_insert(span);
                Ok(Metadata::Node(number))
            }
            Token::MetadataName => {
                self.at.advance();
                self.at.skip_parentheses().map(|_| Metadata::Other)
            }
            Token::Bang => {
                self.at.advance();
                if self.at.token == Token::String {
                    return self.at.string().map(Metadata::String);
                }
                self.at.expect(Token::OpenBrace, "`{` or a string")?;
                let mut items = Vec::new();
                self.list(Token::CloseBrace, |reader| {
                    reader.nested(Self::metadata).map(|item| items.push(item))
                })?;
                let start = self.module.metadata.len() as u32;
                self.module.metadata.append(&mut items);
                Ok(Metadata::Tuple(start..self.module.metadata.len() as u32))
            }
            Token::Word if self.at.text() == "null" => {
                self.at.advance();
                Ok(Metadata::Other)
            }
            _ => {
                let ty = self.ty()?;
                // A local named by debug information is no use of it.
                if ty == TypeId::METADATA || self.at.eat(Token::Local) {
                    return Ok(Metadata::Other);
                }
                Ok(self
                    .nested(|reader| reader.value(ty))?
                    .bits()
                    .map_or(Metadata::Other, Metadata::Int))
            }
        }
    }

    /// Reads `!name !node` and adds it to `run`, which is empty or ends the module's list.
    pub(super) fn attachment(&mut self, run: &mut Attachments) -> Result<()> {
        let name = &self.at.expect(Token::MetadataName, "metadata")?[1..];
        let node = self.metadata()?;
        if run.start == run.end {
            run.start = self.module.attachments.len() as u32;
        }
        self.module.attachments.push((name, node));
        run.end = self.module.attachments.len() as u32;
        Ok(())
    }
}
