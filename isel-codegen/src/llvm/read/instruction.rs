//! Reads instructions. Their operands go to the reader's list.

use super::attributes::Holder;
use super::lexer::Token;
use super::{Mistake, Reader, Result};
use crate::ir::{
    Access, CallSite, Constant, Flags, InlineAsm, Op, OpClass, Operand, ScopeId, Type, TypeId,
};
use crate::llvm::keywords;
use crate::llvm::upgrade::NewerUpdate;
use isel_runtime::AtomicOrdering;
use std::ops::Range;

/// Whether a constant expression may start with this keyword.
pub(super) fn starts_expression(keyword: &str) -> bool {
    matches!(keyword, "getelementptr" | "icmp" | "fcmp" | "ptrtoaddr")
        || Op::plain(keyword).is_some_and(|op| op != Op::Freeze)
}

#[inline]
pub(super) fn flag_named(word: &str) -> Option<Flags> {
    Some(match word {
        "nuw" => Flags::NO_UNSIGNED_WRAP,
        "nsw" | "nusw" => Flags::NO_SIGNED_WRAP,
        "inbounds" => Flags::IN_BOUNDS | Flags::NO_SIGNED_WRAP,
        "exact" => Flags::EXACT,
        "disjoint" => Flags::DISJOINT,
        "nneg" => Flags::NON_NEGATIVE,
        "nnan" => Flags::NO_NANS,
        "ninf" => Flags::NO_INFS,
        "nsz" => Flags::NO_SIGNED_ZEROS,
        "arcp" => Flags::RECIPROCAL,
        "contract" => Flags::CONTRACT,
        "afn" => Flags::APPROXIMATE,
        "reassoc" => Flags::REASSOCIATE,
        "fast" => Flags::FAST,
        // It lets an optimizer choose between a signed and an unsigned comparison.
        "samesign" => Flags::empty(),
        _ => return None,
    })
}

impl Reader<'_> {
    #[inline]
    fn push(&mut self, operand: Operand) -> TypeId {
        self.operands.push(operand);
        operand.ty
    }

    /// Reads a type and a value, and gives the type.
    #[inline]
    fn operand(&mut self) -> Result<TypeId> {
        match self.printed_operand("") {
            Some(operand) => Ok(self.push(operand)),
            None => self.typed_value().map(|operand| self.push(operand)),
        }
    }

    /// Reads a comma and an operand.
    #[inline]
    fn next_operand(&mut self) -> Result<TypeId> {
        if let Some(operand) = self.printed_operand(", ") {
            return Ok(self.push(operand));
        }
        self.at.comma()?;
        self.typed_value().map(|operand| self.push(operand))
    }

    /// Whether a comma and another operand follow. A comma before metadata is skipped too.
    fn has_more(&mut self) -> bool {
        self.at.eat(Token::Comma) && self.at.token != Token::MetadataName
    }

    pub(super) fn flags(&mut self) -> Result<Flags> {
        let mut flags = Flags::empty();
        loop {
            if let Some(flag) = flag_named(self.at.word()) {
                flags |= flag;
                self.at.advance();
            } else if self.at.eat_word("inrange") {
                // It lets an optimizer split the global, and means nothing to code generation.
                self.at.skip_parentheses()?;
            } else {
                return Ok(flags);
            }
        }
    }

    pub(super) fn instruction(&mut self) -> Result<(Op, TypeId, Flags)> {
        let span = self.at.span();
        let mut keyword = self.at.expect(Token::Word, "an instruction")?;
        let tail = ["tail", "musttail", "notail"].into_iter().find(|&tail| tail == keyword);
        if tail.is_some() {
            self.at.expect_word("call")?;
            keyword = "call";
        }
        let has_flags = !matches!(keyword, "load" | "store" | "br" | "alloca");
        let mut flags = if has_flags { self.flags()? } else { Flags::empty() };
        let (op, ty) = match keyword {
            "call" => self.call(tail.unwrap_or_default())?,
            "load" | "store" | "atomicrmw" | "cmpxchg" | "fence" => self.memory(keyword)?,
            "br" | "ret" | "switch" | "unreachable" => (self.terminator(keyword)?, TypeId::VOID),
            "phi" => (Op::Phi, self.phi()?),
            "alloca" => self.alloca()?,
            "va_arg" => {
                self.operand()?;
                self.at.comma()?;
                (Op::VaArg, self.sized_type()?)
            }
            "invoke" | "callbr" | "indirectbr" | "resume" | "landingpad" | "catchswitch"
            | "catchret" | "cleanupret" | "catchpad" | "cleanuppad" => {
                return Err(Mistake::at(span, format!("`{keyword}` is not supported")));
            }
            _ => self.computation(keyword, span)?,
        };
        // LLVM 19 takes no fast-math flags on a struct of floats.
        if !flags.is_empty() && matches!(self.module.types.get(ty), Type::Struct { .. }) {
            flags = Flags::empty();
        }
        Ok((op, ty, flags))
    }

    /// Reads the operands of an instruction that has no effects.
    pub(super) fn computation(
        &mut self,
        keyword: &str,
        span: Range<usize>,
    ) -> Result<(Op, TypeId)> {
        if let Some(op) = Op::plain(keyword) {
            return Ok((op, self.plain_operands(op)?));
        }
        Ok(match keyword {
            "getelementptr" => {
                let (ty, first) = (self.sized_type()?, self.operands.len());
                self.next_operand()?;
                loop {
                    if let Some(index) = self.printed_operand(", ") {
                        self.push(index);
                    } else if self.has_more() {
                        self.at.eat_word("inrange");
                        self.operand()?;
                    } else {
                        break;
                    }
                }
                (Op::Gep(ty), self.module.types.of_gep(&self.operands[first..]))
            }
            "icmp" | "fcmp" => {
                let on_floats = keyword == "fcmp";
                let code = keywords::condition_named(on_floats, self.at.word());
                let code = code.ok_or_else(|| self.at.expected("a condition"))?;
                self.at.advance();
                // A constant expression has its condition before its parenthesis.
                if self.depth > 0 {
                    self.at.expect(Token::Open, "`(`")?;
                }
                let ty = self.operand_pair()?;
                let op = if on_floats { Op::FCmp(code) } else { Op::ICmp(code) };
                (op, self.module.types.shaped_like(ty, TypeId::I1))
            }
            // An address is the low bits of its pointer, and so what a cut to that width gives.
            "ptrtoaddr" => (Op::PtrToInt, self.plain_operands(Op::PtrToInt)?),
            "extractvalue" => {
                let aggregate = self.operand()?;
                (Op::ExtractValue, self.member_indices(aggregate)?)
            }
            "insertvalue" => {
                let aggregate = self.operand()?;
                self.next_operand()?;
                (Op::InsertValue, self.member_indices(aggregate).map(|_| aggregate)?)
            }
            _ => return Err(Mistake::at(span, format!("`{keyword}` is not an instruction"))),
        })
    }

    /// Reads the operands of an instruction that states nothing else, and gives its result's type.
    fn plain_operands(&mut self, op: Op) -> Result<TypeId> {
        if matches!(op.class(), OpClass::IntegerBinary | OpClass::FloatBinary) {
            return self.operand_pair();
        }
        let first = self.operand()?;
        match op {
            _ if op.class() == OpClass::Cast => self.at.expect_word("to").and_then(|()| self.ty()),
            Op::Select => self.next_operand().and_then(|ty| self.next_operand().map(|_| ty)),
            Op::ExtractElement => self.next_operand().map(|_| self.module.types.element(first)),
            Op::InsertElement => {
                self.next_operand().and_then(|_| self.next_operand()).map(|_| first)
            }
            Op::Shuffle => {
                let span = self.at.span();
                let mask = self.next_operand().and_then(|_| self.next_operand())?;
                match *self.module.types.get(mask) {
                    Type::Vector(_, lanes) => {
                        self.vector_type(self.module.types.element(first), lanes.into(), span)
                    }
                    _ => Ok(first),
                }
            }
            _ => Ok(first),
        }
    }

    fn operand_pair(&mut self) -> Result<TypeId> {
        let ty = self.operand()?;
        // Only a constant expression repeats the type.
        if self.depth > 0 {
            return self.next_operand().map(|_| ty);
        }
        let second = self.at.comma().and_then(|()| self.value(ty))?;
        Ok(self.push(second))
    }

    /// Reads the indices of a member, and gives its type.
    fn member_indices(&mut self, mut ty: TypeId) -> Result<TypeId> {
        self.at.comma()?;
        loop {
            let span = self.at.span();
            let index = self.at.number()?;
            let missing =
                || Mistake::at(span, format!("{} has no such member", self.type_name(ty)));
            ty = self.module.types.member(ty, index).ok_or_else(missing)?.0;
            self.push(Operand::from_bits(TypeId::I64, index));
            if !self.has_more() {
                return Ok(ty);
            }
        }
    }

    fn phi(&mut self) -> Result<TypeId> {
        let ty = self.sized_type()?;
        while self.at.eat(Token::OpenBracket) {
            self.value(ty).map(|value| self.push(value))?;
            self.at.comma()?;
            self.value(TypeId::LABEL).map(|block| self.push(block))?;
            self.at.expect(Token::CloseBracket, "`]`")?;
            if !self.has_more() {
                break;
            }
        }
        Ok(ty)
    }

    fn alloca(&mut self) -> Result<(Op, TypeId)> {
        if matches!(self.at.word(), "inalloca" | "swifterror") {
            return Err(self.at.error(format!("`{}` is not supported", self.at.word())));
        }
        let ty = self.sized_type()?;
        let (mut align, mut space) = (self.printed_alignment(), 0);
        let mut count = Operand::from_bits(TypeId::I32, 1);
        while self.has_more() {
            if self.at.eat_word("align") {
                align = Some(self.alignment()?);
            } else if let Some(stated) = self.address_space()? {
                space = stated;
            } else {
                count = self.typed_value()?;
            }
        }
        self.push(count);
        Ok((Op::Alloca(ty, align), self.module.types.intern(Type::Pointer(space))))
    }

    fn terminator(&mut self, keyword: &str) -> Result<Op> {
        match keyword {
            "ret" => {
                let ty = self.ty()?;
                if ty != TypeId::VOID {
                    self.value(ty).map(|value| self.push(value))?;
                }
                Ok(Op::Return)
            }
            "br" => {
                if self.operand()? != TypeId::LABEL {
                    self.next_operand()?;
                    self.next_operand()?;
                }
                Ok(Op::Branch)
            }
            "switch" => {
                self.operand()?;
                self.next_operand()?;
                self.at.expect(Token::OpenBracket, "`[`")?;
                while !self.at.eat(Token::CloseBracket) {
                    self.nested(Self::operand)?;
                    self.next_operand()?;
                }
                Ok(Op::Switch)
            }
            _ => Ok(Op::Unreachable),
        }
    }

    fn call(&mut self, tail: &'static str) -> Result<(Op, TypeId)> {
        let mut site = CallSite { signature: self.signature_start()?, tail, ..CallSite::default() };
        let space = self.address_space()?.unwrap_or(0);
        let mut result = self.any_type()?;
        if let Type::Function { result: stated, ref parameters, variadic } =
            *self.module.types.get(result)
        {
            site.listed_parameters = if variadic { parameters.len() as u32 } else { 0 };
            (result, site.signature.variadic) = (stated, variadic);
        }
        let pointer =
            if space == 0 { TypeId::PTR } else { self.module.types.intern(Type::Pointer(space)) };
        let callee =
            if self.at.eat_word("asm") { self.inline_asm(pointer)? } else { self.value(pointer)? };
        self.push(callee);
        self.at.expect(Token::Open, "`(`")?;
        let mut count = 0;
        self.list(Token::Close, |reader| {
            let ty = reader.ty()?;
            reader.parameter_attributes(&mut site.signature, count)?;
            count += 1;
            reader.value(ty).map(|argument| _ = reader.push(argument))
        })?;
        if site.listed_parameters as usize > count {
            return Err(self.at.error("the call has fewer arguments than its type lists"));
        }
        site.signature.attributes = self.attributes(Holder::Function)?;
        if self.at.eat(Token::OpenBracket) {
            self.list(Token::CloseBracket, |reader| {
                let (tag, first) = (reader.string()?, reader.operands.len());
                reader.at.expect(Token::Open, "`(`")?;
                reader.list(Token::Close, |reader| reader.operand().map(drop))?;
                site.bundles.push((tag, (reader.operands.len() - first) as u32));
                Ok(())
            })?;
        }
        Ok((Op::Call(self.scope.body.add_call_site(site)), result))
    }

    fn inline_asm(&mut self, pointer: TypeId) -> Result<Operand> {
        let [has_side_effects, aligns_stack, is_intel] =
            ["sideeffect", "alignstack", "inteldialect"].map(|word| self.at.eat_word(word));
        // It matters only to `invoke`.
        self.at.eat_word("unwind");
        let text = self.bytes()?.into();
        self.at.comma()?;
        let assembly = InlineAsm {
            text,
            constraints: self.string()?,
            has_side_effects,
            aligns_stack,
            is_intel,
        };
        Ok(self.module.add_constant(pointer, Constant::InlineAsm(assembly.into())))
    }

    fn memory(&mut self, keyword: &str) -> Result<(Op, TypeId)> {
        let atomic = self.at.eat_word("atomic") || !matches!(keyword, "load" | "store");
        let (weak, volatile) = (self.at.eat_word("weak"), self.at.eat_word("volatile"));
        let (mut operation, mut ty) = (None, TypeId::VOID);
        match keyword {
            "load" | "store" => {
                ty = if keyword == "load" { self.sized_type()? } else { self.operand()? };
                self.next_operand()?;
            }
            "atomicrmw" => {
                self.newer_update = NewerUpdate::named(self.at.word());
                let opcode = keywords::update_named(self.at.word())
                    .or(self.newer_update.map(NewerUpdate::stand_in));
                operation = Some(opcode.ok_or_else(|| self.at.expected("an atomic operation"))?);
                self.at.advance();
                ty = self.operand().and_then(|_| self.next_operand())?;
            }
            "cmpxchg" => {
                ty = self
                    .operand()
                    .and_then(|_| self.next_operand())
                    .and_then(|_| self.next_operand())?
            }
            _ => {}
        }
        let scope = if atomic { self.scope_name()? } else { ScopeId::SYSTEM };
        let ordering = self.ordering(atomic)?;
        let failure_ordering = self.ordering(keyword == "cmpxchg")?;
        let mut align = self.printed_alignment();
        if align.is_none() && self.has_more() {
            align = Some(self.at.expect_word("align").and_then(|()| self.alignment())?);
        }
        let access = Access { align, volatile, weak, ordering, failure_ordering, scope };
        self.upgrades.has_atomic_vectors |=
            atomic && operation.is_none() && self.module.types.element(ty) != ty;
        Ok(match (keyword, operation) {
            (_, Some(opcode)) => (Op::ReadModifyWrite(opcode, access), ty),
            ("load", _) => (Op::Load(access), ty),
            ("store", _) => (Op::Store(access), TypeId::VOID),
            ("fence", _) => (Op::Fence(access), TypeId::VOID),
            _ => (Op::CompareExchange(access), self.module.types.tuple(&[ty, TypeId::I1])),
        })
    }

    fn scope_name(&mut self) -> Result<ScopeId> {
        if !self.at.eat_word("syncscope") {
            return Ok(ScopeId::SYSTEM);
        }
        self.at.expect(Token::Open, "`(`")?;
        let (span, name) = (self.at.span(), self.string()?);
        self.at.expect(Token::Close, "`)`")?;
        self.module
            .scope(&name)
            .ok_or_else(|| Mistake::at(span, "the module has more than 256 scopes"))
    }

    fn ordering(&mut self, present: bool) -> Result<AtomicOrdering> {
        if !present {
            return Ok(AtomicOrdering::NotAtomic);
        }
        let ordering = keywords::ordering_named(self.at.word())
            .ok_or_else(|| self.at.expected("an atomic ordering"))?;
        self.at.advance();
        Ok(ordering)
    }
}
