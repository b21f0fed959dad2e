//! Reads operands and constants.

use super::lexer::Token;
use super::{Mistake, Reader, Result};
use crate::ir::{Bits, Constant, Op, Operand, Source, Type, TypeId};
use crate::llvm::upgrade::is_constant_expression;
use isel_runtime::ValueType;
use num_bigint::BigInt;
use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert, Round};

/// A type can state any count, so room for more members is made only as they come.
const RESERVED_MEMBERS: u64 = 256;

/// The bits of a literal such as `-inf` or `+nan(0x3F)`, if the type has room for its payload.
fn special_float(text: &str, ty: ValueType) -> Option<u64> {
    let precision = match ty {
        ValueType::F16 => Half::PRECISION,
        ValueType::BF16 => BFloat::PRECISION,
        ValueType::F32 => Single::PRECISION,
        ValueType::F64 => Double::PRECISION,
        _ => return None,
    };
    let (magnitude, quiet) = (ty.mask() >> 1, 1u64 << (precision - 2));
    let (name, payload) = text[1..].split_once("(0x").unwrap_or((&text[1..], "0"));
    let payload =
        u64::from_str_radix(payload.trim_end_matches(')'), 16).ok().filter(|&it| it < quiet)?;
    let fraction = match name {
        "inf" => 0,
        "snan" => Some(payload).filter(|&payload| payload != 0)?,
        _ => quiet | payload,
    };
    let sign = if text.starts_with('-') { magnitude + 1 } else { 0 };
    Some(sign | magnitude & !(2 * quiet - 1) | fraction)
}

/// After LLVM 22, a float is printed with six decimals if rounding gives it back. Any other decimal must be exact.
#[cold]
fn rounded_decimal(text: &str, ty: ValueType) -> Option<u64> {
    fn nearest<T: Float>(text: &str) -> Option<u64> {
        let number = T::from_str_r(text, Round::NearestTiesToEven).ok()?.value;
        number.is_finite_non_zero().then(|| number.to_bits() as u64)
    }
    let (digits, exponent) = text.trim_start_matches('-').split_once('e')?;
    if digits.len() != "1.000000".len() || exponent.len() != "+00".len() {
        return None;
    }
    match ty {
        ValueType::F16 => nearest::<Half>(text),
        ValueType::BF16 => nearest::<BFloat>(text),
        ValueType::F32 => nearest::<Single>(text),
        _ => None,
    }
}

impl Reader<'_> {
    #[inline]
    pub(super) fn typed_value(&mut self) -> Result<Operand> {
        let ty = self.ty()?;
        self.value(ty)
    }

    /// Reads a value that must have type `ty`.
    pub(super) fn value(&mut self, ty: TypeId) -> Result<Operand> {
        let shape = self.module.types.get(ty);
        let source = match (self.at.token, shape) {
            (_, Type::Metadata) => self.metadata_operand()?,
            (_, Type::Void) => return Err(self.at.error("no value has type `void`")),
            // Constants are shared between functions, so nothing nested may be local.
            (Token::Local, _) if self.depth == 0 => self.local_use(ty)?,
            (_, Type::Label) => return Err(self.at.expected("a block's name")),
            (Token::Global, Type::Pointer(_)) => Source::Global(self.global_id()?),
            (Token::Integer, &Type::Scalar(int)) if int.is_int() => self.integer(int)?,
            (Token::Float, &Type::Scalar(float)) if float.is_float() => self.float(float)?,
            (Token::Word, _) => self.word_value(ty)?,
            (Token::SpecialFloat, &Type::Scalar(float)) if float.is_float() => {
                let bits =
                    special_float(self.at.text(), float).ok_or_else(|| self.expected_value(ty))?;
                self.at.advance();
                Source::Bits(Bits(bits))
            }
            (Token::Less, Type::Vector(..) | Type::Struct { packed: true, .. })
            | (Token::OpenBracket, Type::Array(..))
            | (Token::OpenBrace, Type::Struct { packed: false, .. }) => {
                self.nested(|reader| reader.members(ty))?
            }
            _ => return Err(self.expected_value(ty)),
        };
        Ok(Operand { ty, source })
    }

    fn expected_value(&self, ty: TypeId) -> Mistake {
        self.at.expected(&format!("a value of type {}", self.type_name(ty)))
    }

    fn constant(&mut self, constant: Constant) -> Source {
        self.module.add_constant(TypeId::VOID, constant).source
    }

    fn integer(&mut self, ty: ValueType) -> Result<Source> {
        let text = self.at.text();
        if let Some(small) = text.parse::<i64>().ok().filter(|&small| ty.bits() <= 64 || small >= 0)
        {
            self.at.advance();
            return Ok(Source::Bits(Bits(small as u64 & ty.mask())));
        }
        let fits = text.len() <= ValueType::LIMIT as usize;
        let wide = fits.then(|| text.parse().ok()).flatten();
        let wide = wide.ok_or_else(|| self.at.error("this number is out of range"))?;
        self.at.advance();
        Ok(self.wide(ty, wide))
    }

    fn wide(&mut self, ty: ValueType, value: BigInt) -> Source {
        let mask = (BigInt::from(1) << ty.bits()) - 1;
        match &BigInt::to_u64_digits(&(value & mask)).1[..] {
            [] => Source::Bits(Bits(0)),
            &[low] => Source::Bits(Bits(low)),
            words => self.constant(Constant::Wide(words.into())),
        }
    }

    fn float(&mut self, ty: ValueType) -> Result<Source> {
        fn narrow<T: Float>(bits: u64) -> Option<u64>
        where
            Double: FloatConvert<T>,
        {
            let (double, mut lossy) = (Double::from_bits(bits.into()), false);
            let narrow = double.convert(&mut lossy).value.to_bits() as u64;
            // Converting quiets a NaN, but the text means the signalling one.
            let quiet = u64::from(double.is_signaling()) << (T::PRECISION - 2);
            (!lossy).then_some(narrow & !quiet)
        }

        let text = self.at.text();
        let hex = |digits| u64::from_str_radix(digits, 16).ok();
        let bits = match (text.get(..3), ty) {
            (Some("0xH"), ValueType::F16) | (Some("0xR"), ValueType::BF16) => {
                hex(&text[3..]).filter(|&bits| bits <= ty.mask())
            }
            (Some(prefix @ ("0xL" | "0xK")), _)
                if ty.bits() == if prefix == "0xL" { 128 } else { 80 } =>
            {
                // An `fp128` is written with its low word first, and an `x86_fp80` with its high one.
                let digits = &text[3..];
                let (first, second) =
                    digits.split_at(digits.len().min(if prefix == "0xL" { 16 } else { 4 }));
                let words = hex(first).zip(if second.is_empty() { Some(0) } else { hex(second) });
                if let Some((first, second)) = words {
                    let (low, high) =
                        if prefix == "0xL" { (first, second) } else { (second, first) };
                    self.at.advance();
                    return Ok(self.wide(ty, BigInt::from(high) << 64 | BigInt::from(low)));
                }
                None
            }
            _ => {
                let double = text
                    .strip_prefix("0x")
                    .map_or_else(|| text.parse().ok().map(f64::to_bits), hex);
                match ty {
                    ValueType::F64 => double,
                    ValueType::F32 => double.and_then(narrow::<Single>),
                    ValueType::F16 => double.and_then(narrow::<Half>),
                    ValueType::BF16 => double.and_then(narrow::<BFloat>),
                    _ => None,
                }
            }
        };
        let bits = bits.or_else(|| rounded_decimal(text, ty));
        let bits =
            bits.ok_or_else(|| self.at.error(format!("{ty} cannot hold `{text}` exactly")))?;
        self.at.advance();
        Ok(Source::Bits(Bits(bits)))
    }

    fn word_value(&mut self, ty: TypeId) -> Result<Source> {
        let word = self.at.text();
        let source = match (word, self.module.types.get(ty)) {
            ("undef", _) => Source::Undef,
            ("poison", _) => Source::Poison,
            ("zeroinitializer", _) | ("null", Type::Pointer(_)) | ("none", Type::Token) => {
                Source::Zero
            }
            ("true" | "false", _) if ty == TypeId::I1 => {
                Source::Bits(Bits((word == "true").into()))
            }
            ("c", &Type::Array(TypeId::I8, count)) => {
                self.at.advance();
                let (span, bytes) = (self.at.span(), self.bytes()?);
                if bytes.len() as u64 != count {
                    return Err(Mistake::at(
                        span,
                        format!("{} has {count} members", self.type_name(ty)),
                    ));
                }
                return Ok(self.constant(Constant::Bytes(bytes.into())));
            }
            ("splat", &Type::Vector(element, _)) => {
                self.at.advance();
                self.at.expect(Token::Open, "`(`")?;
                let lane = self.nested(|reader| reader.member(element))?;
                self.at.expect(Token::Close, "`)`")?;
                return Ok(self.constant(Constant::Splat(lane)));
            }
            ("dso_local_equivalent" | "no_cfi", Type::Pointer(_)) => {
                self.at.advance();
                return self.global_id().map(Source::Global);
            }
            ("blockaddress", Type::Pointer(_)) => {
                return Err(self.at.error("a block's address is not supported"));
            }
            (_, &Type::Scalar(int))
                if int.is_int() && (word.starts_with("u0x") || word.starts_with("s0x")) =>
            {
                let value = BigInt::parse_bytes(&word.as_bytes()[3..], 16);
                let mut value = value.ok_or_else(|| self.expected_value(ty))?;
                // The highest bit that is set is the sign.
                if word.starts_with('s') && value.bits() > 0 {
                    value -= BigInt::from(1) << value.bits();
                }
                self.wide(int, value)
            }
            (_, &Type::Scalar(float)) if float.is_float() && word.starts_with("f0x") => {
                let is_whole = word.len() - 3 == float.bits() as usize / 4;
                let bits =
                    is_whole.then(|| BigInt::parse_bytes(&word.as_bytes()[3..], 16)).flatten();
                let bits = bits.ok_or_else(|| self.expected_value(ty))?;
                self.wide(float, bits)
            }
            _ if super::instruction::starts_expression(word) => {
                let span = self.at.span();
                let expression = self.expression()?;
                self.require_type(expression.ty, ty, span)?;
                return Ok(expression.source);
            }
            _ => return Err(self.expected_value(ty)),
        };
        self.at.advance();
        Ok(source)
    }

    /// Reads a typed value whose type must be `ty`.
    fn member(&mut self, ty: TypeId) -> Result<Operand> {
        let span = self.at.span();
        if let Some(member) = self.printed_operand("") {
            return self.require_type(member.ty, ty, span).map(|()| member);
        }
        let is_bracketed =
            matches!(self.at.token, Token::OpenBrace | Token::OpenBracket | Token::Less);
        let known = is_bracketed.then(|| self.member_spellings.get(&ty)).flatten();
        if let Some(&spelling) = known.filter(|&it| self.at.rest().starts_with(it)) {
            self.at.skip(&self.at.rest()[..spelling.len()]);
            return self.value(ty);
        }
        let stated = self.ty()?;
        self.require_type(stated, ty, span.clone())?;
        let spelling = &self.source[span.start..self.at.previous_end()];
        if is_bracketed && spelling.ends_with(['}', ']', '>']) {
            self.member_spellings.insert(ty, spelling);
        }
        self.value(ty)
    }

    #[inline]
    fn require_type(&self, found: TypeId, ty: TypeId, span: std::ops::Range<usize>) -> Result<()> {
        if found == ty {
            return Ok(());
        }
        Err(Mistake::at(
            span,
            format!("expected {}, found {}", self.type_name(ty), self.type_name(found)),
        ))
    }

    fn members(&mut self, ty: TypeId) -> Result<Source> {
        let span = self.at.span();
        let packed = matches!(self.module.types.get(ty), Type::Struct { packed: true, .. });
        self.at.advance();
        if packed {
            self.at.expect(Token::OpenBrace, "`{`")?;
        }
        let (close, count) = match self.module.types.get(ty) {
            Type::Vector(_, lanes) => (Token::Greater, u64::from(*lanes)),
            Type::Array(_, count) => (Token::CloseBracket, *count),
            Type::Struct { fields, .. } => (Token::CloseBrace, fields.len() as u64),
            _ => (Token::End, 0),
        };
        let miscounted = |reader: &Self| {
            Mistake::at(span.clone(), format!("{} has {count} members", reader.type_name(ty)))
        };
        let mut members = Vec::with_capacity(count.min(RESERVED_MEMBERS) as usize);
        self.list(close, |reader| {
            let shape = reader.module.types.get(ty);
            let is_struct = matches!(shape, Type::Struct { .. });
            let member = match shape {
                Type::Vector(element, _) | Type::Array(element, _) => Some(*element),
                Type::Struct { fields, .. } => fields.get(members.len()).copied(),
                _ => None,
            };
            let member = member.ok_or_else(|| miscounted(reader))?;
            let first = reader.at.text();
            members.push(reader.member(member)?);
            if !is_struct
                && let &Type::Scalar(int) = reader.module.types.get(member)
                && int.is_int()
                && int.bits() <= 64
            {
                let add = |bits| members.push(Operand::from_bits(member, bits & int.mask()));
                reader.at.more_integers(first, add);
            }
            Ok(())
        })?;
        if members.len() as u64 != count {
            return Err(miscounted(self));
        }
        if packed {
            self.at.expect(Token::Greater, "`>`")?;
        }
        Ok(self.constant(Constant::Members(members.into())))
    }

    /// Reads a constant expression: an instruction with its operands in parentheses.
    pub(super) fn expression(&mut self) -> Result<Operand> {
        let (span, first) = (self.at.span(), self.operands.len());
        let (op, ty, flags) = self.nested(|reader| {
            let keyword = reader.at.advance();
            let flags = reader.flags()?;
            if !matches!(keyword, "icmp" | "fcmp") {
                reader.at.expect(Token::Open, "`(`")?;
            }
            let (op, ty) = reader.computation(keyword, span)?;
            reader.at.expect(Token::Close, "`)`")?;
            Ok((op, ty, flags))
        })?;
        let operands = self.operands.split_off(first);
        // A cast between typed pointers is now none.
        if op == Op::Bitcast && operands[0].ty == ty {
            return Ok(operands[0]);
        }
        self.upgrades.has_old_expressions |= !is_constant_expression(op);
        Ok(self.module.add_constant(ty, Constant::Expression(op, flags, operands.into())))
    }
}
