//! The type rules of instructions.

use super::{Reader, Result};
use crate::Error;
use crate::ir::{Constant, Operand, Source, Type, TypeId};
use isel_runtime::ValueType;
use std::ops::Range;

/// What the lanes of an operand must be.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Lanes {
    Int,
    Float,
    Pointer,
    IntOrPointer,
}

impl Reader<'_> {
    fn has_lanes(&self, ty: TypeId, lanes: Lanes) -> bool {
        match (self.module.types.get(self.module.types.element(ty)), lanes) {
            (Type::Scalar(scalar), Lanes::Int | Lanes::IntOrPointer) => scalar.is_int(),
            (Type::Scalar(scalar), Lanes::Float) => scalar.is_float(),
            (Type::Pointer(_), Lanes::Pointer | Lanes::IntOrPointer) => true,
            _ => false,
        }
    }

    pub(super) fn require_lanes(
        &self,
        ty: TypeId,
        lanes: Lanes,
        span: &Range<usize>,
    ) -> Result<()> {
        if self.has_lanes(ty, lanes) {
            return Ok(());
        }
        let wanted = match lanes {
            Lanes::Int => "integers",
            Lanes::Float => "floats",
            Lanes::Pointer => "a pointer",
            Lanes::IntOrPointer => "integers or pointers",
        };
        Err(self.misfit(span, wanted, ty))
    }

    pub(super) fn require_scalar(
        &self,
        ty: TypeId,
        lanes: Lanes,
        span: &Range<usize>,
    ) -> Result<()> {
        if self.module.types.element(ty) != ty {
            return Err(self.misfit(span, "a scalar", ty));
        }
        self.require_lanes(ty, lanes, span)
    }

    /// The element of a type that must be a vector.
    pub(super) fn require_vector(&self, ty: TypeId, span: &Range<usize>) -> Result<TypeId> {
        let element = self.module.types.element(ty);
        if element == ty { Err(self.misfit(span, "a vector", ty)) } else { Ok(element) }
    }

    /// The error for an instruction, whose keyword is at `span`, that cannot take a type.
    pub(super) fn misfit(&self, span: &Range<usize>, wanted: &str, found: TypeId) -> Error {
        let keyword = &self.source[span.clone()];
        Error::at(
            span.clone(),
            format!("`{keyword}` takes {wanted}, not {}", self.type_name(found)),
        )
    }

    pub(super) fn check_cast(
        &self,
        keyword: &str,
        from: TypeId,
        to: TypeId,
        span: Range<usize>,
    ) -> Result<()> {
        use Lanes::{Float, Int, Pointer};
        let types = &self.module.types;
        let fits = |a: ValueType, b: ValueType| {
            let kinds =
                |x, y| self.has_lanes(from, x) && self.has_lanes(to, y) && a.with_element(b) == b;
            let (a_bits, b_bits) = (a.element_bits(), b.element_bits());
            let same_space = types.address_space(from) == types.address_space(to);
            match keyword {
                "trunc" => kinds(Int, Int) && a_bits > b_bits,
                "zext" | "sext" => kinds(Int, Int) && a_bits < b_bits,
                "fptrunc" => kinds(Float, Float) && a_bits > b_bits,
                "fpext" => kinds(Float, Float) && a_bits < b_bits,
                "fptoui" | "fptosi" => kinds(Float, Int),
                "uitofp" | "sitofp" => kinds(Int, Float),
                "ptrtoint" => kinds(Pointer, Int),
                "inttoptr" => kinds(Int, Pointer),
                "addrspacecast" => kinds(Pointer, Pointer) && !same_space,
                _ => same_space && a.bits() == b.bits(),
            }
        };
        if types.value_type(from).zip(types.value_type(to)).is_some_and(|(a, b)| fits(a, b)) {
            return Ok(());
        }
        let (from, to) = (self.type_name(from), self.type_name(to));
        Err(Error::at(span, format!("`{keyword}` cannot turn {from} into {to}")))
    }

    /// Checks the operand read last, as the mask of a shuffle of two `vector`s.
    pub(super) fn check_mask(&self, vector: TypeId, span: &Range<usize>) -> Result<()> {
        let limit = 2 * u64::from(self.module.types.value_type(vector).map_or(0, ValueType::lanes));
        let fits = |index: &Operand| {
            index.source == Source::Undefined || index.bits().is_some_and(|lane| lane < limit)
        };
        let is_valid = |mask: &Operand| match mask.source {
            Source::Constant(id) => match &self.module.constants[id as usize] {
                Constant::Members(indices) => indices.iter().all(fits),
                Constant::Splat(index) => fits(index),
                _ => false,
            },
            _ => fits(mask),
        };
        if self.scope.body.operands.last().is_some_and(is_valid) {
            return Ok(());
        }
        Err(Error::at(span.clone(), format!("a mask holds constants below {limit}")))
    }

    /// The type of a `getelementptr` over `ty`.
    pub(super) fn check_element(
        &mut self,
        mut ty: TypeId,
        first: usize,
        span: &Range<usize>,
    ) -> Result<TypeId> {
        let mut result = self.scope.body.operands[first].ty;
        self.require_lanes(result, Lanes::Pointer, span)?;
        for position in first + 1..self.scope.body.operands.len() {
            let index = self.scope.body.operands[position];
            self.require_lanes(index.ty, Lanes::Int, span)?;
            let pointer = self.module.types.element(result);
            match self.shaped_like(index.ty, pointer) {
                shaped if shaped == pointer => {}
                shaped if result == pointer || result == shaped => result = shaped,
                _ => return Err(self.misfit(span, "vectors of one length", index.ty)),
            }
            if position > first + 1 {
                ty = self.indexed(ty, index).ok_or_else(|| {
                    Error::at(span.clone(), format!("an index does not fit {}", self.type_name(ty)))
                })?;
            }
        }
        Ok(result)
    }

    fn indexed(&self, ty: TypeId, index: Operand) -> Option<TypeId> {
        match *self.module.types.get(ty) {
            Type::Array(element, _) | Type::Vector(element, _) => Some(element),
            _ => Some(self.module.types.member(ty, self.module.splat_bits(index)?)?.0),
        }
    }
}
