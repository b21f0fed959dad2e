//! Reads instructions. Operands go straight to the end of the function's list.

use super::check::Lanes;
use super::lexer::Token;
use super::{Reader, Result};
use crate::Error;
use crate::ir::{Access, Op, Operand, Source, Type, TypeId};
use isel_runtime::{AtomicOrdering, CondCode, NodeFlags, Opcode};
use std::ops::Range;

fn binary(keyword: &str) -> Option<(Opcode, Lanes)> {
    Some(match keyword {
        "add" => (Opcode::ADD, Lanes::Int),
        "sub" => (Opcode::SUB, Lanes::Int),
        "mul" => (Opcode::MUL, Lanes::Int),
        "and" => (Opcode::AND, Lanes::Int),
        "or" => (Opcode::OR, Lanes::Int),
        "xor" => (Opcode::XOR, Lanes::Int),
        "shl" => (Opcode::SHL, Lanes::Int),
        "lshr" => (Opcode::SRL, Lanes::Int),
        "ashr" => (Opcode::SRA, Lanes::Int),
        "udiv" => (Opcode::UDIV, Lanes::Int),
        "sdiv" => (Opcode::SDIV, Lanes::Int),
        "urem" => (Opcode::UREM, Lanes::Int),
        "srem" => (Opcode::SREM, Lanes::Int),
        "fadd" => (Opcode::FADD, Lanes::Float),
        "fsub" => (Opcode::FSUB, Lanes::Float),
        "fmul" => (Opcode::FMUL, Lanes::Float),
        "fdiv" => (Opcode::FDIV, Lanes::Float),
        "frem" => (Opcode::FREM, Lanes::Float),
        _ => return None,
    })
}

fn cast(keyword: &str) -> Option<Op> {
    Some(Op::Node(match keyword {
        "bitcast" => Opcode::BITCAST,
        "trunc" => Opcode::TRUNCATE,
        "zext" => Opcode::ZERO_EXTEND,
        "sext" => Opcode::SIGN_EXTEND,
        "fptrunc" => Opcode::FP_ROUND,
        "fpext" => Opcode::FP_EXTEND,
        "fptoui" => Opcode::FP_TO_UINT,
        "fptosi" => Opcode::FP_TO_SINT,
        "uitofp" => Opcode::UINT_TO_FP,
        "sitofp" => Opcode::SINT_TO_FP,
        "addrspacecast" => Opcode::ADDRSPACECAST,
        "ptrtoint" | "inttoptr" => return Some(Op::Resize),
        _ => return None,
    }))
}

fn condition(on_floats: bool, word: &str) -> Option<CondCode> {
    Some(match (on_floats, word) {
        (false, "eq") => CondCode::EQ,
        (false, "ne") => CondCode::NE,
        (false, "sgt") => CondCode::GT,
        (false, "sge") => CondCode::GE,
        (false, "slt") => CondCode::LT,
        (false, "sle") => CondCode::LE,
        (_, "ugt") => CondCode::UGT,
        (_, "uge") => CondCode::UGE,
        (_, "ult") => CondCode::ULT,
        (_, "ule") => CondCode::ULE,
        (true, "false") => CondCode::FALSE,
        (true, "oeq") => CondCode::OEQ,
        (true, "ogt") => CondCode::OGT,
        (true, "oge") => CondCode::OGE,
        (true, "olt") => CondCode::OLT,
        (true, "ole") => CondCode::OLE,
        (true, "one") => CondCode::ONE,
        (true, "ord") => CondCode::O,
        (true, "uno") => CondCode::UO,
        (true, "ueq") => CondCode::UEQ,
        (true, "une") => CondCode::UNE,
        (true, "true") => CondCode::TRUE,
        _ => return None,
    })
}

fn read_modify_write(word: &str) -> Option<Opcode> {
    Some(match word {
        "xchg" => Opcode::ATOMIC_SWAP,
        "add" => Opcode::ATOMIC_LOAD_ADD,
        "sub" => Opcode::ATOMIC_LOAD_SUB,
        "and" => Opcode::ATOMIC_LOAD_AND,
        "nand" => Opcode::ATOMIC_LOAD_NAND,
        "or" => Opcode::ATOMIC_LOAD_OR,
        "xor" => Opcode::ATOMIC_LOAD_XOR,
        "max" => Opcode::ATOMIC_LOAD_MAX,
        "min" => Opcode::ATOMIC_LOAD_MIN,
        "umax" => Opcode::ATOMIC_LOAD_UMAX,
        "umin" => Opcode::ATOMIC_LOAD_UMIN,
        "fadd" => Opcode::ATOMIC_LOAD_FADD,
        "fsub" => Opcode::ATOMIC_LOAD_FSUB,
        "fmax" => Opcode::ATOMIC_LOAD_FMAX,
        "fmin" => Opcode::ATOMIC_LOAD_FMIN,
        "uinc_wrap" => Opcode::ATOMIC_LOAD_UINC_WRAP,
        "udec_wrap" => Opcode::ATOMIC_LOAD_UDEC_WRAP,
        _ => return None,
    })
}

/// Whether a constant expression may start with this keyword.
pub(super) fn starts_expression(keyword: &str) -> bool {
    binary(keyword).is_some()
        || cast(keyword).is_some()
        || matches!(keyword, "getelementptr" | "extractelement" | "insertelement" | "shufflevector")
}

impl Reader<'_> {
    #[inline]
    fn push(&mut self, operand: Operand) -> TypeId {
        self.scope.body.operands.push(operand);
        operand.ty
    }

    /// Reads a type and a value, and gives the type.
    #[inline]
    fn operand(&mut self) -> Result<TypeId> {
        self.typed_value().map(|operand| self.push(operand))
    }

    /// Reads a comma, then a typed value whose type must be `ty`.
    fn next_operand(&mut self, ty: TypeId) -> Result<TypeId> {
        self.at.comma()?;
        self.member(ty).map(|operand| self.push(operand))
    }

    /// Whether a comma and another operand follow. A comma before metadata is skipped too.
    fn has_more(&mut self) -> bool {
        self.at.eat(Token::Comma) && self.at.token != Token::MetadataName
    }

    pub(super) fn flags(&mut self) -> Result<NodeFlags> {
        let mut flags = NodeFlags::empty();
        loop {
            flags |= match self.at.word() {
                "nuw" => NodeFlags::NO_UNSIGNED_WRAP,
                "nsw" | "inbounds" | "nusw" => NodeFlags::NO_SIGNED_WRAP,
                "exact" => NodeFlags::EXACT,
                "disjoint" => NodeFlags::DISJOINT,
                "nnan" => NodeFlags::NO_NANS,
                "ninf" => NodeFlags::NO_INFS,
                "nsz" => NodeFlags::NO_SIGNED_ZEROS,
                "arcp" => NodeFlags::RECIPROCAL,
                "contract" => NodeFlags::CONTRACT,
                "afn" => NodeFlags::APPROXIMATE,
                "reassoc" => NodeFlags::REASSOCIATE,
                "fast" => NodeFlags::FAST,
                "nneg" => NodeFlags::empty(),
                "inrange" => {
                    self.at.advance();
                    self.at.skip_parentheses()?;
                    continue;
                }
                _ => return Ok(flags),
            };
            self.at.advance();
        }
    }

    pub(super) fn instruction(
        &mut self,
        function_result: TypeId,
    ) -> Result<(Op, TypeId, NodeFlags)> {
        let span = self.at.span();
        let mut keyword = self.at.expect(Token::Word, "an instruction")?;
        let mut tail = "";
        if matches!(keyword, "tail" | "musttail" | "notail") {
            self.at.expect_word("call")?;
            (tail, keyword) = (keyword, "call");
        }
        let flags = self.flags()?;
        let (op, ty) = match keyword {
            "call" => {
                let result = self.call(&span)?;
                let calls = &mut self.scope.body.calls;
                if let [.., last] = &mut calls[..] {
                    last.tail = tail;
                }
                // Calls in a row often look alike, and then share one signature.
                if matches!(&calls[..], [.., previous, last] if previous == last) {
                    calls.pop();
                }
                (Op::Call(calls.len() as u32 - 1), result)
            }
            "load" | "store" | "atomicrmw" | "cmpxchg" | "fence" => self.memory(keyword, &span)?,
            "br" | "ret" | "switch" | "unreachable" => {
                (self.terminator(keyword, function_result, &span)?, TypeId::VOID)
            }
            "phi" => (Op::Phi, self.phi()?),
            "alloca" => self.alloca(&span)?,
            "invoke" | "callbr" | "indirectbr" | "resume" | "landingpad" | "va_arg"
            | "catchswitch" | "catchret" | "cleanupret" | "catchpad" | "cleanuppad" => {
                return Err(Error::at(span, format!("`{keyword}` is not supported")));
            }
            _ => self.computation(keyword, span)?,
        };
        Ok((op, ty, flags))
    }

    /// Reads the operands of an instruction that has no effects.
    pub(super) fn computation(
        &mut self,
        keyword: &str,
        span: Range<usize>,
    ) -> Result<(Op, TypeId)> {
        if let Some((opcode, lanes)) = binary(keyword) {
            return Ok((Op::Node(opcode), self.operand_pair(lanes, &span)?));
        }
        if let Some(op) = cast(keyword) {
            let from = self.operand()?;
            self.at.expect_word("to")?;
            let to = self.ty()?;
            self.check_cast(keyword, from, to, span)?;
            return Ok((op, to));
        }
        Ok(match keyword {
            "getelementptr" => {
                let (ty, first) = (self.sized_type()?, self.scope.body.operands.len());
                self.at.comma()?;
                self.operand()?;
                while self.has_more() {
                    self.operand()?;
                }
                (Op::Element(ty), self.check_element(ty, first, &span)?)
            }
            "icmp" | "fcmp" => {
                let on_floats = keyword == "fcmp";
                let code = condition(on_floats, self.at.word());
                let code = code.ok_or_else(|| self.at.expected("a condition"))?;
                self.at.advance();
                let ty = self.operand_pair(
                    if on_floats { Lanes::Float } else { Lanes::IntOrPointer },
                    &span,
                )?;
                (Op::Compare(code), self.shaped_like(ty, TypeId::I1))
            }
            "select" => {
                let condition = self.operand()?;
                self.at.comma()?;
                let ty = self.operand()?;
                if condition != TypeId::I1 && condition != self.shaped_like(ty, TypeId::I1) {
                    return Err(self.misfit(&span, "`i1`, or one for each lane", condition));
                }
                (Op::Select, self.next_operand(ty)?)
            }
            "fneg" => {
                let ty = self.operand()?;
                self.require_lanes(ty, Lanes::Float, &span)?;
                (Op::Node(Opcode::FNEG), ty)
            }
            "freeze" => (Op::Node(Opcode::FREEZE), self.operand()?),
            "extractelement" | "insertelement" | "shufflevector" => {
                self.vector_operation(keyword, &span)?
            }
            "extractvalue" | "insertvalue" => {
                self.aggregate_operation(keyword == "insertvalue", span)?
            }
            _ => return Err(Error::at(span, format!("`{keyword}` is not an instruction"))),
        })
    }

    fn operand_pair(&mut self, lanes: Lanes, span: &Range<usize>) -> Result<TypeId> {
        let ty = self.operand()?;
        self.require_lanes(ty, lanes, span)?;
        // Only a constant expression repeats the type.
        if self.depth > 0 {
            return self.next_operand(ty);
        }
        self.at.comma()?;
        self.value(ty).map(|operand| self.push(operand))
    }

    fn vector_operation(&mut self, keyword: &str, span: &Range<usize>) -> Result<(Op, TypeId)> {
        let vector = self.operand()?;
        let element = self.require_vector(vector, span)?;
        if keyword != "extractelement" {
            self.next_operand(if keyword == "insertelement" { element } else { vector })?;
        }
        self.at.comma()?;
        let index = self.operand()?;
        if keyword == "shufflevector" {
            if self.require_vector(index, span)? != TypeId::I32 {
                return Err(self.misfit(span, "a mask of `i32`", index));
            }
            self.check_mask(vector, span)?;
            return Ok((Op::Shuffle, self.shaped_like(index, element)));
        }
        self.require_scalar(index, Lanes::Int, span)?;
        Ok(if keyword == "insertelement" {
            (Op::InsertElement, vector)
        } else {
            (Op::ExtractElement, element)
        })
    }

    fn aggregate_operation(&mut self, inserts: bool, span: Range<usize>) -> Result<(Op, TypeId)> {
        let aggregate = self.operand()?;
        self.at.comma()?;
        let inserted = if inserts { Some(self.operand()?) } else { None };
        if inserts {
            self.at.comma()?;
        }
        let mut ty = aggregate;
        loop {
            let index_span = self.at.span();
            let index = self.at.number()?;
            let missing =
                || Error::at(index_span, format!("{} has no such member", self.type_name(ty)));
            ty = self.module.types.member(ty, index).ok_or_else(missing)?.0;
            self.push(Operand { ty: TypeId::I64, source: Source::Bits(index) });
            if !self.has_more() {
                break;
            }
        }
        let Some(inserted) = inserted else { return Ok((Op::ExtractValue, ty)) };
        self.require_type(inserted, ty, span)?;
        Ok((Op::InsertValue, aggregate))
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

    fn alloca(&mut self, span: &Range<usize>) -> Result<(Op, TypeId)> {
        let _ = self.at.eat_word("inalloca") || self.at.eat_word("swifterror");
        let ty = self.sized_type()?;
        let (mut align, mut space) = (None, 0);
        let mut count = Operand { ty: TypeId::I32, source: Source::Bits(1) };
        while self.has_more() {
            if self.at.eat_word("align") {
                align = Some(self.alignment()?);
            } else if let Some(stated) = self.address_space()? {
                space = stated;
            } else {
                count = self.typed_value()?;
            }
        }
        self.require_scalar(count.ty, Lanes::Int, span)?;
        self.push(count);
        Ok((Op::Alloca(ty, align), self.module.types.intern(Type::Pointer(space))))
    }

    fn terminator(&mut self, keyword: &str, result: TypeId, span: &Range<usize>) -> Result<Op> {
        let type_span = self.at.span();
        match keyword {
            "ret" => {
                let ty = self.ty()?;
                self.require_type(ty, result, type_span)?;
                if ty != TypeId::VOID {
                    self.value(ty).map(|value| self.push(value))?;
                }
                Ok(Op::Return)
            }
            "br" => {
                let first = self.operand()?;
                if first != TypeId::LABEL {
                    self.require_type(first, TypeId::I1, type_span)?;
                    self.next_operand(TypeId::LABEL)?;
                    self.next_operand(TypeId::LABEL)?;
                }
                Ok(Op::Branch)
            }
            "switch" => {
                let ty = self.operand()?;
                self.require_scalar(ty, Lanes::Int, span)?;
                self.next_operand(TypeId::LABEL)?;
                self.at.expect(Token::OpenBracket, "`[`")?;
                while !self.at.eat(Token::CloseBracket) {
                    self.nested(|reader| reader.member(ty)).map(|case| self.push(case))?;
                    self.next_operand(TypeId::LABEL)?;
                }
                Ok(Op::Switch)
            }
            _ => Ok(Op::Unreachable),
        }
    }

    fn call(&mut self, span: &Range<usize>) -> Result<TypeId> {
        let mut signature = self.signature_start()?;
        let space = self.address_space()?.unwrap_or(0);
        let result = self.ty()?;
        signature.variadic = self.at.skip_parentheses()?.trim_end().ends_with("...");
        if self.at.word() == "asm" {
            return Err(self.at.error("inline assembly is not supported"));
        }
        let pointer = self.module.types.intern(Type::Pointer(space));
        let callee = self.at.text();
        self.value(pointer).map(|callee| self.push(callee))?;
        self.at.expect(Token::Open, "`(`")?;
        let mut count = 0;
        self.list(Token::Close, |reader| {
            let ty = reader.ty()?;
            if ty == TypeId::LABEL {
                return Err(reader.misfit(span, "values", ty));
            }
            reader.parameter_attributes(&mut signature, count)?;
            count += 1;
            reader.value(ty).map(|argument| _ = reader.push(argument))
        })?;
        self.function_attributes(&mut signature.attributes)?;
        if self.at.token == Token::OpenBracket {
            // These two only inform the optimizer, whatever their bundles say.
            if !matches!(callee, "@llvm.donothing" | "@llvm.assume") {
                return Err(self.at.error("operand bundles are not supported on this call"));
            }
            self.at.advance();
            self.list(Token::CloseBracket, |reader| {
                reader.at.advance();
                reader.at.skip_parentheses().map(drop)
            })?;
        }
        self.scope.body.calls.push(signature);
        Ok(result)
    }

    fn pointer_operand(&mut self, span: &Range<usize>) -> Result<()> {
        let ty = self.operand()?;
        self.require_scalar(ty, Lanes::Pointer, span)
    }

    fn memory(&mut self, keyword: &str, span: &Range<usize>) -> Result<(Op, TypeId)> {
        let atomic = self.at.eat_word("atomic") || !matches!(keyword, "load" | "store");
        self.at.eat_word("weak");
        let volatile = self.at.eat_word("volatile");
        let mut operation = None;
        let mut ty = TypeId::VOID;
        match keyword {
            "load" | "store" => {
                ty = if keyword == "load" { self.sized_type()? } else { self.operand()? };
                self.at.comma()?;
                self.pointer_operand(span)?;
            }
            "atomicrmw" | "cmpxchg" => {
                if keyword == "atomicrmw" {
                    let opcode = read_modify_write(self.at.word());
                    operation =
                        Some(opcode.ok_or_else(|| self.at.expected("an atomic operation"))?);
                    self.at.advance();
                }
                self.pointer_operand(span)?;
                self.at.comma()?;
                ty = self.operand()?;
                if keyword == "cmpxchg" {
                    self.next_operand(ty)?;
                }
            }
            _ => {}
        }
        if atomic && keyword != "fence" && self.module.types.value_type(ty).is_none() {
            return Err(self.misfit(span, "a scalar or a vector", ty));
        }
        let scope = if atomic { self.scope_name()? } else { 0 };
        let ordering = self.ordering(atomic)?;
        let failure_ordering = self.ordering(keyword == "cmpxchg")?;
        let align = if self.has_more() {
            self.at.expect_word("align")?;
            Some(self.alignment()?)
        } else {
            None
        };
        let access = Access { align, volatile, ordering, failure_ordering, scope };
        Ok(match (keyword, operation) {
            (_, Some(opcode)) => (Op::ReadModifyWrite(opcode, access), ty),
            ("load", _) => (Op::Load(access), ty),
            ("store", _) => (Op::Store(access), TypeId::VOID),
            ("fence", _) => (Op::Fence(access), TypeId::VOID),
            _ => {
                let pair =
                    Type::Struct { fields: [ty, TypeId::I1].into(), packed: false, name: None };
                (Op::CompareExchange(access), self.module.types.intern(pair))
            }
        })
    }

    fn scope_name(&mut self) -> Result<u8> {
        if !self.at.eat_word("syncscope") {
            return Ok(0);
        }
        self.at.expect(Token::Open, "`(`")?;
        let (span, name) = (self.at.span(), self.at.string()?);
        self.at.expect(Token::Close, "`)`")?;
        let scopes = &mut self.module.scopes;
        let index = scopes.iter().position(|known| *known == name).unwrap_or_else(|| {
            scopes.push(name);
            scopes.len() - 1
        });
        u8::try_from(index).map_err(|_| Error::at(span, "the module has more than 256 scopes"))
    }

    fn ordering(&mut self, present: bool) -> Result<AtomicOrdering> {
        let ordering = match self.at.word() {
            _ if !present => return Ok(AtomicOrdering::NotAtomic),
            "unordered" => AtomicOrdering::Unordered,
            "monotonic" => AtomicOrdering::Monotonic,
            "acquire" => AtomicOrdering::Acquire,
            "release" => AtomicOrdering::Release,
            "acq_rel" => AtomicOrdering::AcquireRelease,
            "seq_cst" => AtomicOrdering::SequentiallyConsistent,
            _ => return Err(self.at.expected("an atomic ordering")),
        };
        self.at.advance();
        Ok(ordering)
    }
}
