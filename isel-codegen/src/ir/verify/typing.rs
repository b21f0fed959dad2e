//! The type rules of instructions, from LLVM's language reference.

use super::{Check, Verifier, require};
use crate::ir::{Constant, Function, InlineAsm, Instruction, Op, OpClass, Operand, Type, TypeId};
use isel_runtime::{AtomicOrdering, CondCode, Opcode, ValueType};
use rustc_hash::FxHashSet;

/// What the lanes of an operand must be.
#[derive(Clone, Copy, PartialEq)]
enum Lanes {
    Int,
    Float,
    Pointer,
    IntOrPointer,
}

impl Verifier<'_> {
    fn has_lanes(&self, ty: TypeId, lanes: Lanes) -> bool {
        match (self.module.types.get(self.module.types.element(ty)), lanes) {
            (Type::Scalar(scalar), Lanes::Int | Lanes::IntOrPointer) => scalar.is_int(),
            (Type::Scalar(scalar), Lanes::Float) => scalar.is_float(),
            (Type::Pointer(_), Lanes::Pointer | Lanes::IntOrPointer) => true,
            _ => false,
        }
    }

    /// Requires something of the type of an operand of `op`.
    fn takes(&self, op: Op, holds: bool, wanted: &str, found: TypeId) -> Check {
        require(holds, || format!("`{}` takes {wanted}, not {}", op.keyword(), self.name(found)))
    }

    fn lanes(&self, op: Op, ty: TypeId, lanes: Lanes) -> Check {
        let wanted = match lanes {
            Lanes::Int => "integers",
            Lanes::Float => "floats",
            Lanes::Pointer => "a pointer",
            Lanes::IntOrPointer => "integers or pointers",
        };
        self.takes(op, self.has_lanes(ty, lanes), wanted, ty)
    }

    fn scalar(&self, op: Op, ty: TypeId, lanes: Lanes) -> Check {
        self.takes(op, self.lane_count(ty).is_none(), "a scalar", ty)?;
        self.lanes(op, ty, lanes)
    }

    fn lane_count(&self, ty: TypeId) -> Option<u32> {
        if let Type::Vector(_, lanes) = *self.module.types.get(ty) { Some(lanes) } else { None }
    }

    /// The element of a type that must be a vector.
    fn vector(&self, op: Op, ty: TypeId) -> Result<TypeId, String> {
        self.takes(op, self.lane_count(ty).is_some(), "a vector", ty)
            .map(|()| self.module.types.element(ty))
    }

    /// Whether `ty` has an `element` for each lane of `shape`.
    fn is_shaped_like(&self, ty: TypeId, shape: TypeId, element: TypeId) -> bool {
        self.module.types.element(ty) == element && self.lane_count(ty) == self.lane_count(shape)
    }

    pub(super) fn sized(&self, ty: TypeId) -> Check {
        let has_none = matches!(
            self.module.types.get(ty),
            Type::Opaque(_)
                | Type::Void
                | Type::Label
                | Type::Metadata
                | Type::Token
                | Type::Function { .. }
        );
        require(!has_none, || format!("{} has no size", self.name(ty)))
    }

    pub(super) fn instruction(&self, function: &Function, instruction: &Instruction) -> Check {
        let (op, ty, operands) =
            (instruction.op, instruction.ty, function.body.operands(instruction));
        let is_label = |operand: &Operand| operand.block().is_some();
        match (op, operands) {
            (Op::Phi, _) if operands.len() % 2 == 0 => {
                self.sized(ty)?;
                operands.chunks(2).try_for_each(|pair| {
                    self.same_type(pair[0].ty, ty).and(self.same_type(pair[1].ty, TypeId::LABEL))
                })
            }
            (Op::Alloca(element, _), [count]) => self
                .sized(element)
                .and(self.scalar(op, count.ty, Lanes::Int))
                .and(self.scalar(op, ty, Lanes::Pointer)),
            (Op::VaArg, [list]) => self.sized(ty).and(self.scalar(op, list.ty, Lanes::Pointer)),
            (Op::Call(site), [callee, arguments @ ..]) => {
                let site =
                    function.body.calls.get(site).ok_or("a call's site is not of this function")?;
                let bundled: usize = site.bundles.iter().map(|bundle| bundle.1 as usize).sum();
                require(bundled <= arguments.len(), || {
                    "a call lacks the operands of its bundles".into()
                })?;
                self.takes(op, !arguments.iter().any(is_label), "values", TypeId::LABEL)?;
                if let Some(assembly) = self.module.inline_asm(&function.body, instruction) {
                    self.assembly(assembly, ty, arguments.len() - bundled)?;
                }
                self.scalar(op, callee.ty, Lanes::Pointer)
            }
            (Op::Return, [] | [_]) => {
                self.same_type(operands.first().map_or(TypeId::VOID, |it| it.ty), function.result)
            }
            (Op::Branch, [target]) => self.same_type(target.ty, TypeId::LABEL),
            (Op::Branch, [condition, then, otherwise]) => self
                .same_type(condition.ty, TypeId::I1)
                .and(self.same_type(then.ty, TypeId::LABEL))
                .and(self.same_type(otherwise.ty, TypeId::LABEL)),
            (Op::Switch, [value, _, ..]) if operands.len() % 2 == 0 => {
                self.scalar(op, value.ty, Lanes::Int)?;
                let is_integer = |case: &Operand| {
                    case.bits().is_some()
                        || matches!(self.module.constant_of(*case), Some(Constant::Wide(_)))
                };
                require(operands[2..].iter().step_by(2).all(is_integer), || {
                    "a case is a constant".into()
                })?;
                let mut seen = FxHashSet::default();
                require(
                    operands[2..]
                        .iter()
                        .step_by(2)
                        .filter_map(|case| case.bits())
                        .all(|it| seen.insert(it)),
                    || "a `switch` has each case once".into(),
                )?;
                operands.chunks(2).try_for_each(|pair| {
                    self.same_type(pair[0].ty, value.ty)
                        .and(self.same_type(pair[1].ty, TypeId::LABEL))
                })
            }
            (Op::Unreachable, []) => Ok(()),
            _ if op.access().is_some() => self.access(op, ty, operands),
            _ => self.computation(op, ty, operands),
        }
    }

    fn assembly(&self, assembly: &InlineAsm, ty: TypeId, arguments: usize) -> Check {
        let operands = assembly.operands()?;
        let inputs = operands.iter().filter(|it| it.has_argument()).count();
        require(inputs == arguments, || {
            format!("the constraints are for {inputs} arguments, but the call has {arguments}")
        })?;
        let outputs = operands.iter().filter(|it| it.has_result()).count();
        let fits = match self.module.types.get(ty) {
            Type::Void => outputs == 0,
            Type::Struct { fields, .. } => outputs == fields.len() && outputs > 1,
            _ => outputs == 1,
        };
        require(fits, || {
            format!(
                "the constraints are for {outputs} results, but the call gives {}",
                self.name(ty)
            )
        })
    }

    fn access(&self, op: Op, ty: TypeId, operands: &[Operand]) -> Check {
        let types = &self.module.types;
        op.access()
            .map_or(Ok(()), |access| ordering(op, access.ordering, access.failure_ordering))?;
        let (address, data, result) = match (op, operands) {
            (Op::Fence(_), []) => return Ok(()),
            (Op::Load(_), [address]) => (address, ty, ty),
            (Op::Store(_), [value, address]) => (address, value.ty, TypeId::VOID),
            (Op::ReadModifyWrite(operation, _), [address, value]) => {
                match operation {
                    Opcode::ATOMIC_SWAP => {}
                    Opcode::ATOMIC_LOAD_FADD
                    | Opcode::ATOMIC_LOAD_FSUB
                    | Opcode::ATOMIC_LOAD_FMIN
                    | Opcode::ATOMIC_LOAD_FMAX => {
                        self.lanes(op, value.ty, Lanes::Float)?;
                    }
                    _ => self.scalar(op, value.ty, Lanes::Int)?,
                }
                require(crate::llvm::update_keyword(operation).is_some(), || {
                    format!("`{operation:?}` is no atomic operation")
                })?;
                (address, value.ty, value.ty)
            }
            (Op::CompareExchange(_), [address, expected, new]) => {
                self.same_type(new.ty, expected.ty).and(self.scalar(
                    op,
                    new.ty,
                    Lanes::IntOrPointer,
                ))?;
                let is_pair = matches!(types.get(ty), Type::Struct { fields, .. } if **fields == [new.ty, TypeId::I1]);
                require(is_pair, || "`cmpxchg` gives the old value and an `i1`".into())?;
                (address, new.ty, ty)
            }
            _ => return Err(miscounted(op)),
        };
        self.sized(data)
            .and(self.scalar(op, address.ty, Lanes::Pointer))
            .and(self.same_type(ty, result))?;
        let Some(access) = op.access() else { return Ok(()) };
        let is_atomic = access.ordering != AtomicOrdering::NotAtomic;
        require(is_atomic || matches!(op, Op::Load(_) | Op::Store(_)), || {
            format!("`{}` needs an ordering", op.keyword())
        })?;
        require(access.align.is_none_or(u32::is_power_of_two), || {
            "an alignment is a power of two".into()
        })?;
        self.takes(op, !is_atomic || types.value_type(data).is_some(), "a scalar or a vector", data)
    }

    /// Checks an instruction or a constant expression that has no effects.
    pub(super) fn computation(&self, op: Op, ty: TypeId, operands: &[Operand]) -> Check {
        match (op, op.class(), operands) {
            (_, class @ (OpClass::IntegerBinary | OpClass::FloatBinary), [left, right]) => {
                self.lanes(
                    op,
                    left.ty,
                    if class == OpClass::FloatBinary { Lanes::Float } else { Lanes::Int },
                )?;
                self.same_type(right.ty, left.ty).and(self.same_type(ty, left.ty))
            }
            (_, OpClass::Cast, [from]) => self.cast(op, from.ty, ty),
            (Op::FNeg, _, [value]) => {
                self.lanes(op, value.ty, Lanes::Float).and(self.same_type(ty, value.ty))
            }
            (Op::Freeze, _, [value]) => self.sized(ty).and(self.same_type(ty, value.ty)),
            (Op::ICmp(code) | Op::FCmp(code), _, [left, right]) => {
                self.comparison(op, code, ty, left.ty, right.ty)
            }
            (Op::Select, _, [condition, then, otherwise]) => {
                let fits =
                    condition.ty == TypeId::I1 || self.is_shaped_like(condition.ty, ty, TypeId::I1);
                self.takes(op, fits, "`i1`, or one for each lane", condition.ty)?;
                self.sized(ty)
                    .and(self.same_type(then.ty, ty))
                    .and(self.same_type(otherwise.ty, ty))
            }
            (Op::ExtractElement, _, [vector, index]) => self
                .same_type(ty, self.vector(op, vector.ty)?)
                .and(self.scalar(op, index.ty, Lanes::Int)),
            (Op::InsertElement, _, [vector, lane, index]) => self
                .same_type(lane.ty, self.vector(op, vector.ty)?)
                .and(self.scalar(op, index.ty, Lanes::Int))
                .and(self.same_type(ty, vector.ty)),
            (Op::Shuffle, _, &[left, right, mask]) => self.shuffle(ty, left, right, mask),
            (Op::ExtractValue, _, [aggregate, indices @ ..]) if !indices.is_empty() => {
                self.same_type(ty, self.member(aggregate.ty, indices)?)
            }
            (Op::InsertValue, _, [aggregate, new, indices @ ..]) if !indices.is_empty() => self
                .same_type(new.ty, self.member(aggregate.ty, indices)?)
                .and(self.same_type(ty, aggregate.ty)),
            (Op::Gep(element), _, [base, indices @ ..]) => {
                self.gep(op, ty, element, base.ty, indices)
            }
            _ => Err(miscounted(op)),
        }
    }

    fn comparison(&self, op: Op, code: CondCode, ty: TypeId, left: TypeId, right: TypeId) -> Check {
        let on_floats = matches!(op, Op::FCmp(_));
        self.lanes(op, left, if on_floats { Lanes::Float } else { Lanes::IntOrPointer })?;
        self.same_type(right, left)?;
        require(crate::llvm::condition_keyword(on_floats, code).is_some(), || {
            format!("`{}` has no condition {code:?}", op.keyword())
        })?;
        require(self.is_shaped_like(ty, left, TypeId::I1), || {
            "a comparison gives an `i1` for each lane".into()
        })
    }

    fn cast(&self, op: Op, from: TypeId, to: TypeId) -> Check {
        use Lanes::{Float, Int, Pointer};
        let types = &self.module.types;
        let fits = |a: ValueType, b: ValueType| {
            let kinds =
                |x, y| self.has_lanes(from, x) && self.has_lanes(to, y) && a.with_element(b) == b;
            let (a_bits, b_bits) = (a.element_bits(), b.element_bits());
            let same_space = types.address_space(from) == types.address_space(to);
            match op {
                Op::Trunc => kinds(Int, Int) && a_bits > b_bits,
                Op::ZExt | Op::SExt => kinds(Int, Int) && a_bits < b_bits,
                Op::FpTrunc => kinds(Float, Float) && a_bits > b_bits,
                Op::FpExt => kinds(Float, Float) && a_bits < b_bits,
                Op::FpToUi | Op::FpToSi => kinds(Float, Int),
                Op::UiToFp | Op::SiToFp => kinds(Int, Float),
                Op::PtrToInt => kinds(Pointer, Int),
                Op::IntToPtr => kinds(Int, Pointer),
                Op::AddrSpaceCast => kinds(Pointer, Pointer) && !same_space,
                _ => same_space && a.bits() == b.bits(),
            }
        };
        require(
            types.value_type(from).zip(types.value_type(to)).is_some_and(|(a, b)| fits(a, b)),
            || format!("`{}` cannot turn {} into {}", op.keyword(), self.name(from), self.name(to)),
        )
    }

    fn shuffle(&self, ty: TypeId, left: Operand, right: Operand, mask: Operand) -> Check {
        let element = self.vector(Op::Shuffle, left.ty)?;
        self.same_type(right.ty, left.ty)?;
        self.takes(
            Op::Shuffle,
            self.vector(Op::Shuffle, mask.ty)? == TypeId::I32,
            "a mask of `i32`",
            mask.ty,
        )?;
        let limit = 2 * u64::from(self.lane_count(left.ty).unwrap_or(0));
        let fits =
            |index: &Operand| index.is_undefined() || index.bits().is_some_and(|lane| lane < limit);
        let is_valid = match self.module.constant_of(mask) {
            Some(Constant::Members(indices)) => indices.iter().all(fits),
            Some(Constant::Splat(index)) => fits(index),
            _ => fits(&mask),
        };
        require(is_valid, || format!("a mask holds constants below {limit}"))?;
        require(self.is_shaped_like(ty, mask.ty, element), || {
            "a shuffle gives a lane for each of its mask's".into()
        })
    }

    fn member(&self, aggregate: TypeId, indices: &[Operand]) -> Result<TypeId, String> {
        indices.iter().try_fold(aggregate, |ty, index| {
            let member = index.bits().and_then(|index| self.module.types.member(ty, index));
            Ok(member.ok_or_else(|| format!("{} has no such member", self.name(ty)))?.0)
        })
    }

    fn gep(
        &self,
        op: Op,
        result: TypeId,
        mut ty: TypeId,
        base: TypeId,
        indices: &[Operand],
    ) -> Check {
        let types = &self.module.types;
        self.sized(ty).and(self.lanes(op, base, Lanes::Pointer))?;
        let mut lanes = self.lane_count(base);
        for (position, &index) in indices.iter().enumerate() {
            self.lanes(op, index.ty, Lanes::Int)?;
            if let Some(count) = self.lane_count(index.ty) {
                self.takes(
                    op,
                    *lanes.get_or_insert(count) == count,
                    "vectors of one length",
                    index.ty,
                )?;
            }
            let inner = match *types.get(ty) {
                _ if position == 0 => Some(ty),
                Type::Array(element, _) | Type::Vector(element, _) => Some(element),
                _ => {
                    self.module.splat_bits(index).and_then(|field| Some(types.member(ty, field)?.0))
                }
            };
            ty = inner.ok_or_else(|| format!("an index does not fit {}", self.name(ty)))?;
        }
        require(
            types.element(result) == types.element(base) && self.lane_count(result) == lanes,
            || "a GEP gives its base's type of pointer, for each lane".into(),
        )
    }
}

fn ordering(op: Op, success: AtomicOrdering, failure: AtomicOrdering) -> Check {
    use AtomicOrdering::{Acquire, AcquireRelease, Monotonic, NotAtomic, Release, Unordered};
    let is_invalid = match op {
        Op::Load(_) => matches!(success, Release | AcquireRelease),
        Op::Store(_) => matches!(success, Acquire | AcquireRelease),
        Op::Fence(_) => matches!(success, NotAtomic | Unordered | Monotonic),
        Op::CompareExchange(_) => {
            success == Unordered
                || matches!(failure, NotAtomic | Unordered | Release | AcquireRelease)
        }
        _ => success == Unordered,
    };
    require(!is_invalid, || format!("`{}` cannot have this ordering", op.keyword()))
}

fn miscounted(op: Op) -> String {
    format!("`{}` has the wrong number of operands, or cannot stand here", op.keyword())
}
