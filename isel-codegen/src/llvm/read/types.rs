//! Reads types.

use super::lexer::{Cursor, Token};
use super::{Mistake, NESTING_LIMIT, Reader, Result};
use crate::ir::{Type, TypeId};
use crate::nodes::WIDEST_INTEGER;
use isel_runtime::{TypeKind, ValueType};
use rustc_hash::FxHashMap;

/// A named type may be used before its definition, which is then read out of turn.
#[derive(Default)]
pub(super) struct NamedTypes<'s> {
    /// Each type read so far with where its body starts. It has no id while it is being read.
    known: FxHashMap<&'s str, (Option<TypeId>, usize)>,
    /// The bodies of the definitions that have been searched for or passed, and where the search goes on.
    bodies: FxHashMap<&'s str, Cursor<'s>>,
    search: Option<Cursor<'s>>,
    /// How many lists of parameters are open. A struct can name itself there only behind a typed pointer.
    in_parameters: u32,
}

/// The key of a type's name: `%"x"` and `%x` are the same, but `%"0"` and `%0` are not.
fn unquoted(name: &str) -> &str {
    let inner = name.strip_prefix('"').and_then(|name| name.strip_suffix('"'));
    inner.filter(|inner| !super::is_number(inner)).unwrap_or(name)
}

/// The name that the module keeps for a key.
fn owned_name(key: &str) -> Box<str> {
    String::from_utf8_lossy(&crate::llvm::spelling::unescape(key)).into()
}

impl<'s> NamedTypes<'s> {
    /// The first definition of a name. Definitions mostly come first, so the search seldom goes far.
    fn find_body(&mut self, source: &'s str, wanted: &str) -> Option<Cursor<'s>> {
        let at = self.search.get_or_insert_with(|| Cursor::new(source));
        while !self.bodies.contains_key(wanted) {
            let name = loop {
                let (token, name) = (at.token, at.advance());
                match token {
                    Token::End => return None,
                    Token::Local if at.eat(Token::Equals) && at.eat_word("type") => break name,
                    _ => {}
                }
            };
            self.bodies.entry(unquoted(&name[1..])).or_insert_with(|| at.clone());
        }
        self.bodies.get(wanted).cloned()
    }
}

/// Whether a word starts the type of a value.
pub(super) fn is_type(word: &str) -> bool {
    matches!(word, "ptr" | "half" | "bfloat" | "float" | "double" | "fp128" | "x86_fp80" | "target")
        || matches!(word, "ppc_fp128" | "x86_mmx" | "x86_amx")
        || word.strip_prefix('i').is_some_and(|bits| !bits.is_empty() && super::is_number(bits))
}

/// Like `str::starts_with`, but with no call for a prefix of one or two words.
#[inline(always)]
fn starts_with(text: &[u8], prefix: &str) -> bool {
    let (Some(start), prefix) = (text.get(..prefix.len()), prefix.as_bytes()) else {
        return false;
    };
    match prefix.len() {
        8..=16 => {
            start.last_chunk::<8>() == prefix.last_chunk()
                && start.first_chunk::<8>() == prefix.first_chunk()
        }
        _ => start == prefix,
    }
}

impl<'s> Reader<'s> {
    pub(super) fn type_definition(&mut self) -> Result<()> {
        let span = self.at.span();
        let name = unquoted(&self.at.advance()[1..]);
        self.at.expect(Token::Equals, "`=`")?;
        self.at.expect_word("type")?;
        if self.named_types.known.get(name).is_some_and(|known| known.1 != self.at.span().start) {
            return Err(Mistake::at(span, format!("`%{name}` is defined twice")));
        }
        self.type_body(name).map(drop)
    }

    fn type_body(&mut self, name: &'s str) -> Result<TypeId> {
        let start = self.at.span().start;
        self.named_types.known.insert(name, (None, start));
        let ty = if self.at.eat_word("opaque") {
            self.module.types.intern(Type::Opaque(owned_name(name)))
        } else {
            let body = self.ty()?;
            match self.module.types.get(body).clone() {
                Type::Struct { fields, packed, name: None } => self
                    .module
                    .types
                    .intern(Type::Struct { fields, packed, name: Some(owned_name(name)) }),
                _ => body,
            }
        };
        self.named_types.known.insert(name, (Some(ty), start));
        Ok(ty)
    }

    fn named_type(&mut self) -> Result<TypeId> {
        let span = self.at.span();
        let name = unquoted(&self.at.advance()[1..]);
        match self.named_types.known.get(name) {
            Some(&(Some(ty), _)) => return Ok(ty),
            // The old spelling of a pointer does not need what it points to.
            _ if self.at.token == Token::Star || self.at.word() == "addrspace" => {
                return Ok(TypeId::I8);
            }
            Some(_) if self.at.token == Token::Open || self.named_types.in_parameters > 0 => {
                return Ok(TypeId::I8);
            }
            Some(_) => return Err(Mistake::at(span, format!("`%{name}` contains itself"))),
            None => {}
        }
        let body = self.named_types.find_body(self.source, name);
        let body =
            body.ok_or_else(|| Mistake::at(span, format!("the type `%{name}` is not defined")))?;
        let resume = std::mem::replace(&mut self.at, body);
        let ty = self.nested(|reader| reader.type_body(name));
        self.at = resume;
        ty
    }

    /// Reads any type but a function's.
    #[inline]
    pub(super) fn ty(&mut self) -> Result<TypeId> {
        let span = self.at.span();
        let ty = self.base_type()?;
        if !matches!(self.at.token, Token::Star | Token::Open) && self.at.word() != "addrspace" {
            return Ok(ty);
        }
        let ty = self.derived_type(ty)?;
        match self.module.types.get(ty) {
            Type::Function { .. } => Err(Mistake::at(span, "no value has a function's type")),
            _ => Ok(ty),
        }
    }

    pub(super) fn any_type(&mut self) -> Result<TypeId> {
        self.base_type().and_then(|ty| self.derived_type(ty))
    }

    #[inline]
    fn base_type(&mut self) -> Result<TypeId> {
        match self.at.token {
            Token::Word => self.word_type(),
            Token::Local => self.named_type(),
            Token::Less => self.spelled_type(*b"<>", |reader| reader.nested(Self::compound_type)),
            Token::OpenBracket => self.spelled_type(*b"[]", |it| it.nested(Self::compound_type)),
            Token::OpenBrace => self.nested(Self::compound_type),
            _ => Err(self.at.expected("a type")),
        }
    }

    /// Reads what may follow a type: the parameters of a function, and the stars of typed pointers.
    fn derived_type(&mut self, mut ty: TypeId) -> Result<TypeId> {
        loop {
            let derived = if self.at.eat(Token::Open) {
                let (mut parameters, mut variadic) = (Vec::new(), false);
                self.named_types.in_parameters += 1;
                self.list(Token::Close, |reader| {
                    variadic = reader.at.eat_word("...");
                    if variadic {
                        Ok(())
                    } else {
                        reader.nested(Self::ty).map(|ty| parameters.push(ty))
                    }
                })?;
                self.named_types.in_parameters -= 1;
                Type::Function { result: ty, parameters: parameters.into(), variadic }
            } else if self.at.token == Token::Star || self.at.word() == "addrspace" {
                let space = self.address_space()?.unwrap_or(0);
                self.at.expect(Token::Star, "`*`")?;
                Type::Pointer(space)
            } else {
                return Ok(ty);
            };
            if matches!(
                (&derived, self.module.types.get(ty)),
                (Type::Function { .. }, Type::Function { .. })
            ) {
                return Err(self.at.error("a function cannot return a function"));
            }
            ty = self.module.types.intern(derived);
        }
    }

    /// Reads a type that values in memory can have.
    pub(super) fn sized_type(&mut self) -> Result<TypeId> {
        let span = self.at.span();
        let ty = self.ty()?;
        match self.module.types.get(ty) {
            Type::Void | Type::Label | Type::Metadata | Type::Token => {
                Err(Mistake::at(span, format!("{} has no size", self.type_name(ty))))
            }
            _ => Ok(ty),
        }
    }

    fn word_type(&mut self) -> Result<TypeId> {
        let word = self.at.text();
        let ty = match word {
            "i32" => TypeId::I32,
            "float" => TypeId::FLOAT,
            "i64" => TypeId::I64,
            "i1" => TypeId::I1,
            "i8" => TypeId::I8,
            "i16" => TypeId::I16,
            "void" => TypeId::VOID,
            "label" => TypeId::LABEL,
            "half" => TypeId::HALF,
            "double" => TypeId::DOUBLE,
            "bfloat" => TypeId::BFLOAT,
            "metadata" => TypeId::METADATA,
            "token" => TypeId::TOKEN,
            "ptr" if self.at.rest().starts_with("ptr addrspace(") => {
                return self.spelled_type(*b"()", Self::pointer_type);
            }
            "ptr" => return self.pointer_type(),
            "ppc_fp128" | "x86_mmx" | "x86_amx" => self.foreign_type(word.to_owned())?,
            "target" => {
                self.at.advance();
                let words = self.at.parenthesized_words()?;
                return Ok(self.module.types.intern(Type::Target(words.into())));
            }
            _ => {
                let scalar = match (word, word.strip_prefix('i').and_then(|bits| bits.parse().ok()))
                {
                    ("fp128", _) => ValueType::scalar(TypeKind::Float, 128),
                    ("x86_fp80", _) => ValueType::scalar(TypeKind::Float, 80),
                    (_, Some(bits @ 1..=WIDEST_INTEGER)) => ValueType::int(bits),
                    (_, Some(_)) => {
                        return Err(self
                            .at
                            .error(format!("an integer has 1 to {WIDEST_INTEGER} bits")));
                    }
                    _ => return Err(self.at.expected("a type")),
                };
                self.module.types.intern(Type::Scalar(scalar))
            }
        };
        self.at.advance();
        Ok(ty)
    }

    fn foreign_type(&mut self, spelling: String) -> Result<TypeId> {
        if !self.in_declaration {
            return Err(self.at.error(format!("`{spelling}` is only supported in a declaration")));
        }
        Ok(self.module.types.intern(Type::Foreign(spelling.into())))
    }

    fn pointer_type(&mut self) -> Result<TypeId> {
        self.at.advance();
        let space = self.address_space()?.unwrap_or(0);
        Ok(if space == 0 { TypeId::PTR } else { self.module.types.intern(Type::Pointer(space)) })
    }

    /// The type that the text starts with and its spelling, if it was met last. The commonest types recur at once.
    #[inline]
    pub(super) fn recent_type(&self, text: &[u8]) -> Option<(&'s str, TypeId)> {
        self.recent_types.iter().copied().find(|it| !it.0.is_empty() && starts_with(text, it.0))
    }

    /// Reads a type that may end with its first pair of these brackets. A spelling is only read once.
    #[inline]
    fn spelled_type(
        &mut self,
        [open, close]: [u8; 2],
        read: fn(&mut Self) -> Result<TypeId>,
    ) -> Result<TypeId> {
        let rest = self.at.rest();
        if let Some((spelling, ty)) = self.recent_type(rest.as_bytes()) {
            self.at.skip(&rest[..spelling.len()]);
            return Ok(ty);
        }
        let mut depth = 0;
        let ends = |byte| {
            depth += i32::from(byte == open) - i32::from(byte == close);
            byte == close && depth == 0
        };
        let Some(last) = rest.bytes().take(SPELLING_LIMIT).position(ends) else {
            return read(self);
        };
        let spelling = &rest[..=last];
        if let Some(&ty) = self.spelled_types.get(spelling) {
            self.recent_types = [(spelling, ty), self.recent_types[0]];
            self.at.skip(spelling);
            return Ok(ty);
        }
        let ty = read(self)?;
        // A declaration, and the parameters in a struct's own definition, take what other places do not.
        let is_anywhere = !self.in_declaration && self.named_types.in_parameters == 0;
        if rest[..rest.len() - self.at.rest().len()].trim_end() == spelling
            && (is_anywhere || self.module.types.value_type(ty).is_some())
        {
            self.spelled_types.insert(spelling, ty);
        }
        Ok(ty)
    }

    fn compound_type(&mut self) -> Result<TypeId> {
        let (open, start) = (self.at.token, self.at.span().start);
        self.at.advance();
        let packed = open == Token::Less && self.at.eat(Token::OpenBrace);
        let ty = if packed || open == Token::OpenBrace {
            let mut fields = Vec::new();
            self.list(Token::CloseBrace, |reader| {
                reader.sized_type().map(|field| fields.push(field))
            })?;
            self.module.types.intern(Type::Struct { fields: fields.into(), packed, name: None })
        } else if open == Token::Less && self.at.eat_word("vscale") {
            self.at.expect_word("x")?;
            let count: u64 = self.at.number()?;
            self.at.expect_word("x")?;
            let element = self.sized_type()?;
            self.foreign_type(format!("<vscale x {count} x {}>", self.module.types.name(element)))?
        } else {
            let count: u64 = self.at.number()?;
            self.at.expect_word("x")?;
            let element = self.sized_type()?;
            if open == Token::Less {
                self.vector_type(element, count, start..self.at.span().end)?
            } else {
                self.module.types.intern(Type::Array(element, count))
            }
        };
        match open {
            Token::Less => self.at.expect(Token::Greater, "`>`")?,
            Token::OpenBracket => self.at.expect(Token::CloseBracket, "`]`")?,
            _ => "",
        };
        if self.module.types.depth(ty) > NESTING_LIMIT { Err(self.too_deep()) } else { Ok(ty) }
    }

    pub(super) fn vector_type(
        &mut self,
        element: TypeId,
        lanes: u64,
        span: std::ops::Range<usize>,
    ) -> Result<TypeId> {
        let lane = self.module.types.value_type(element).filter(|lane| !lane.is_vector());
        let Some(lane) = lane else {
            return Err(Mistake::at(span, "a vector's lanes are integers, floats or pointers"));
        };
        if !(1..=MAX_LANES).contains(&lanes) || lanes * u64::from(lane.bits()) > MAX_VECTOR_BITS {
            let message =
                format!("a vector has 1 to {MAX_LANES} lanes, and at most {MAX_VECTOR_BITS} bits");
            return Err(Mistake::at(span, message));
        }
        Ok(self.module.types.intern(Type::Vector(element, lanes as u32)))
    }

    pub(super) fn address_space(&mut self) -> Result<Option<u32>> {
        if !self.at.eat_word("addrspace") {
            return Ok(None);
        }
        self.at.expect(Token::Open, "`(`")?;
        let space =
            if self.at.token == Token::String { self.named_space()? } else { self.at.number()? };
        self.at.expect(Token::Close, "`)`")?;
        Ok(Some(space))
    }

    /// Reads a name that the module's layout, or else the target's, gives to an address space.
    fn named_space(&mut self) -> Result<u32> {
        let (span, name) = (self.at.span(), self.string()?);
        let layout = self.module.types.layout();
        let mut items = self.module.stated_layout.as_deref().unwrap_or_default().rsplit('-');
        let stated = items.find_map(|item| item.strip_prefix(&name)?.parse().ok());
        match (self.space_names.iter().rfind(|known| known.0 == name), &*name) {
            (Some(known), _) => Ok(known.1),
            (None, "A") => Ok(stated.unwrap_or(layout.stack_space)),
            (None, "G") => Ok(stated.unwrap_or(layout.globals_space)),
            (None, "P") => Ok(stated.unwrap_or(0)),
            _ => Err(Mistake::at(span, "the data layout gives no address space this name")),
        }
    }
}

/// The longest text of a type that is remembered.
const SPELLING_LIMIT: usize = 64;

/// The most lanes and bits in a vector. Its words must fit a vector too.
const MAX_LANES: u64 = 8192;
const MAX_VECTOR_BITS: u64 = 32 * MAX_LANES;
