//! Blocks, operators and paths.
//!
//! A literal has the type that its place gives it. So each expression is translated with a hint, the
//! integer type that is expected there, and of two operands the one that has its own type comes first.
//! A hint is always right, and a literal without one is not translated.

use quote::ToTokens;
use syn::{BinOp, Expr, Lit, Pat, Stmt, UnOp};

use super::integers::{Int, IntType};
use super::literals::{compares, fallback, is_flexible, shifts, under_cast};
use super::paths::segments;
use super::tokens::{may_leave, text_of};
use super::{MAX_STEPS, Outcome, Translator, Val, refuse};
use crate::term::{Binary, Format, Term};

impl Val {
    pub(super) fn int_type(&self) -> Option<IntType> {
        match self {
            Self::Int(int) => Some(int.ty),
            Self::Maybe(_, held) => held.as_ref()?.int_type(),
            _ => None,
        }
    }
}

impl Translator<'_> {
    pub(super) fn block(&mut self, statements: &[Stmt], hint: Option<IntType>) -> Outcome {
        self.when(self.path, |this| {
            for (index, statement) in statements.iter().enumerate() {
                let is_last = index + 1 == statements.len();
                match statement {
                    Stmt::Local(local) => this.declare(local)?,
                    Stmt::Expr(value, None) if is_last => return this.expression(value, hint),
                    Stmt::Macro(call) if is_last && call.semi_token.is_none() => {
                        return this.matches(&call.mac);
                    }
                    other => return refuse(other),
                }
            }
            Err("{}".into())
        })
    }

    fn declare(&mut self, local: &syn::Local) -> Outcome<()> {
        let hint = if let Pat::Type(typed) = &local.pat { self.held_type(&typed.ty) } else { None };
        let Some(init) = local.init.as_ref().filter(|init| init.diverge.is_none()) else {
            return refuse(local);
        };
        let value = self.for_a_name(&init.expr, hint)?;
        self.bind(&local.pat, &value).map(drop)
    }

    /// A value that gets a name, and so may get its type from a later use.
    pub(super) fn for_a_name(&mut self, code: &Expr, declared: Option<IntType>) -> Outcome {
        match code {
            _ if declared.is_some() || !is_flexible(code) => self.expression(code, declared),
            Expr::Lit(syn::ExprLit { lit: Lit::Int(number), .. }) => {
                number.base10_parse().map(Val::Literal).or_else(|_| refuse(code))
            }
            _ => refuse(code),
        }
    }

    /// The integer type that an expression has by itself.
    pub(super) fn type_of(&mut self, code: &Expr) -> Option<IntType> {
        if is_flexible(code) {
            return None;
        }
        self.when(self.terms.truth(false), |this| this.expression(code, None)).ok()?.int_type()
    }

    /// A truth value, which is a guess if it cannot be translated.
    pub(super) fn condition(&mut self, code: &Expr) -> Outcome<Term> {
        self.doubt = None;
        let value =
            self.expression(code, None).and_then(|value| self.as_bool(value, &text_of(code)));
        let Err(piece) = &value else { return value };
        if may_leave(code) {
            return value;
        }
        if let Expr::Let(binding) = code {
            let pattern = text_of(&binding.pat);
            let words = pattern.split(|x: char| !x.is_alphanumeric() && x != '_');
            self.scope.extend(words.map(|word| (word.into(), Val::Unknown)));
        }
        Ok(self.guess(piece, code.to_token_stream(), 1))
    }

    pub(super) fn as_bool(&self, value: Val, code: &str) -> Outcome<Term> {
        match value {
            Val::Bool(holds) => Ok(holds),
            Val::Subtarget(question) => Ok(self.answer(&question)),
            _ => Err(code.trim().into()),
        }
    }

    pub(super) fn expression(&mut self, code: &Expr, hint: Option<IntType>) -> Outcome {
        let terms = self.terms;
        self.steps += 1;
        if self.steps > MAX_STEPS {
            self.doubt = Some(format!("it takes more than {MAX_STEPS} steps"));
            return refuse(code);
        }
        let value = match code {
            Expr::Paren(inner) => return self.expression(&inner.expr, hint),
            Expr::Reference(inner) => return self.expression(&inner.expr, hint),
            Expr::Block(block) if block.label.is_none() => {
                return self.block(&block.block.stmts, hint);
            }
            Expr::If(code) => return self.branch(code, hint),
            Expr::Match(code) => return self.cases(code, hint),
            Expr::Macro(call) => return self.matches(&call.mac),
            Expr::Call(call) => self.call(call, hint)?,
            Expr::MethodCall(call) => self.method(call, hint)?,
            Expr::Path(path) => match self.path(&segments(path).ok_or_else(|| text_of(code))?)? {
                Some(Val::Literal(number)) => hint.map(|ty| Val::Int(self.int(number, ty))),
                Some(Val::Unknown) => None,
                other => other,
            },
            Expr::Binary(code) => self.binary(code, hint)?,
            Expr::Let(code) => {
                let value = self.expression(&code.expr, None)?;
                Some(Val::Bool(self.bind(&code.pat, &value)?))
            }
            Expr::Lit(literal) => match &literal.lit {
                Lit::Bool(holds) => Some(Val::Bool(terms.truth(holds.value))),
                Lit::Float(number) => Some(Val::Decimal(number.base10_digits().into())),
                Lit::Int(number) => {
                    let ty = match number.suffix() {
                        "" => hint,
                        suffix => IntType::named(suffix),
                    };
                    ty.zip(number.base10_parse::<num_bigint::BigInt>().ok())
                        .map(|(ty, x)| Val::Int(self.int(x, ty)))
                }
                _ => None,
            },
            Expr::Unary(code) => match (code.op, self.expression(&code.expr, hint)?) {
                (UnOp::Deref(_), value) => Some(value),
                (UnOp::Not(_), Val::Int(a)) => Some(Val::Int(Int { term: terms.not(a.term), ..a })),
                (UnOp::Not(_), Val::Subtarget(question)) => {
                    Some(Val::Subtarget(question.negated()))
                }
                (UnOp::Not(_), value) => {
                    self.as_bool(value, "").ok().map(|x| Val::Bool(terms.not(x)))
                }
                (UnOp::Neg(_), Val::Int(a)) => {
                    let (result, overflows) = self.overflowing(Binary::Sub, self.int(0, a.ty), a);
                    if !matches!(*code.expr, Expr::Lit(_)) {
                        self.panic_if(overflows);
                    }
                    Some(Val::Int(result))
                }
                _ => None,
            },
            Expr::Cast(code) => {
                let ty = self.integer_type(&code.ty);
                let value =
                    self.expression(&code.expr, ty.and_then(|ty| under_cast(&code.expr, ty)))?;
                ty.and_then(|ty| self.cast(value, ty)).map(Val::Int)
            }
            Expr::Field(field) => match (self.expression(&field.base, None)?, &field.member) {
                (Val::Subtarget(question), member) => {
                    let field = format!(".{}", text_of(member));
                    Some(Val::Subtarget(question.and(&field, &field)))
                }
                (Val::KnownBits(node), member) => self.known_bits(node, &text_of(member)),
                (Val::List(values), syn::Member::Unnamed(at)) => {
                    values.get(at.index as usize).cloned()
                }
                _ => None,
            },
            Expr::Index(code) => match (
                self.expression(&code.expr, hint)?,
                self.expression(&code.index, Some(IntType::U64))?,
            ) {
                (Val::List(values), Val::Int(index)) => {
                    self.panic_if(terms.not(terms.less(
                        index.term,
                        terms.number(values.len(), index.ty.width),
                        false,
                    )));
                    match terms.as_constant(index.term) {
                        Some(at) => usize::try_from(at).ok().and_then(|at| values.get(at).cloned()),
                        None => values.first().cloned().and_then(|first| {
                            let mut all = values.into_iter().enumerate();
                            all.try_fold(first, |no, (at, yes)| {
                                self.merge(terms.is(index.term, at), yes, no)
                            })
                        }),
                    }
                }
                _ => None,
            },
            Expr::Array(array) => {
                let hint = hint.or_else(|| array.elems.iter().find_map(|x| self.type_of(x)));
                let values = array.elems.iter().map(|x| self.expression(x, hint));
                Some(Val::List(values.collect::<Outcome<_>>()?))
            }
            Expr::Tuple(tuple) if !tuple.elems.iter().any(is_flexible) => {
                let values = tuple.elems.iter().map(|x| self.expression(x, None));
                Some(Val::List(values.collect::<Outcome<_>>()?))
            }
            Expr::Closure(closure) => {
                Some(Val::Closure(closure.clone().into(), self.home, self.scope.clone()))
            }
            _ => None,
        };
        value.ok_or_else(|| text_of(code))
    }

    fn binary(&mut self, code: &syn::ExprBinary, hint: Option<IntType>) -> Outcome<Option<Val>> {
        let (terms, op, left, right) = (self.terms, code.op, &*code.left, &*code.right);
        if let BinOp::And(_) | BinOp::Or(_) = op {
            let (first, path, is_and) =
                (self.condition(left)?, self.path, matches!(op, BinOp::And(_)));
            self.path = terms.and(path, if is_and { first } else { terms.not(first) });
            let second = self.condition(right);
            self.path = path;
            let second = second?;
            return Ok(Some(Val::Bool(if is_and {
                terms.and(first, second)
            } else {
                terms.or(first, second)
            })));
        }
        let hint = if compares(op) { fallback(left).and(fallback(right)) } else { hint };
        if shifts(op) {
            let (a, b) = (self.expression(left, hint)?, self.expression(right, fallback(right))?);
            return Ok(self.combine(op, a, b));
        }
        let is_swapped = self.needs_hint(left) && !self.needs_hint(right);
        let (first, second) = if is_swapped { (right, left) } else { (left, right) };
        let first = self.expression(first, hint)?;
        if let Val::Subtarget(question) = &first {
            if compares(op)
                && !is_swapped
                && let Some(answer) = self.compare(question, op, second)
            {
                return Ok(Some(answer));
            }
            if is_flexible(second) {
                return Ok(None);
            }
        }
        let second = self.expression(second, first.int_type().or(hint))?;
        Ok(if is_swapped {
            self.combine(op, second, first)
        } else {
            self.combine(op, first, second)
        })
    }

    fn needs_hint(&self, code: &Expr) -> bool {
        let Expr::Path(path) = code else { return is_flexible(code) };
        matches!(segments(path).and_then(|path| self.local(&path)), Some(Val::Literal(_)))
    }

    pub(super) fn combine(&mut self, op: BinOp, a: Val, b: Val) -> Option<Val> {
        let terms = self.terms;
        match (a, b) {
            (Val::Int(a), Val::Int(b)) => self.operator(op, a, b),
            (a @ Val::Subtarget(_), Val::Int(b)) if !shifts(op) => {
                self.operator(op, self.cast(a, b.ty)?, b)
            }
            // The amount of a shift may be of any type.
            (Val::Int(a), b @ Val::Subtarget(_)) => {
                self.operator(op, a, self.cast(b, if shifts(op) { IntType::U128 } else { a.ty })?)
            }
            (Val::Subtarget(question), Val::Variant(variant)) => {
                let is_equality = matches!(op, BinOp::Eq(_) | BinOp::Ne(_));
                let is_derived = variant.derives_equality && (is_equality || variant.derives_order);
                if !is_derived || !compares(op) {
                    self.doubt = Some("the enum does not derive that comparison".into());
                    return None;
                }
                let answer = self.variant_answer(&question, variant.count);
                self.operator(op, answer, self.int(variant.position, answer.ty))
            }
            (Val::Float(bits, format), Val::Decimal(digits)) if matches!(op, BinOp::Eq(_)) => {
                let number = match format {
                    Format::Single => digits.parse::<f32>().ok()?.to_bits().into(),
                    _ => digits.parse::<f64>().ok()?.to_bits(),
                };
                Some(Val::Bool(
                    terms.is(if number == 0 { terms.magnitude(bits) } else { bits }, number),
                ))
            }
            (Val::Maybe(a_is, a), Val::Maybe(b_is, b)) if compares(op) => {
                let both = terms.and(a_is, b_is);
                let mut held = |op| match (&a, &b) {
                    (Some(a), Some(b)) => match self.combine(op, *a.clone(), *b.clone())? {
                        Val::Bool(holds) => Some(terms.and(both, holds)),
                        _ => None,
                    },
                    _ => Some(both),
                };
                let is_less =
                    terms.or(terms.less(a_is, b_is, false), held(BinOp::Lt(Default::default()))?);
                let is_equal =
                    terms.or(terms.not(terms.or(a_is, b_is)), held(BinOp::Eq(Default::default()))?);
                self.order(op, is_less, is_equal)
            }
            (Val::Subtarget(_), Val::Subtarget(_)) => None,
            (a, b) => {
                let ty = IntType { width: 1, is_signed: false };
                let [a, b] = [self.as_bool(a, "").ok()?, self.as_bool(b, "").ok()?]
                    .map(|term| Int { term, ty });
                self.operator(op, a, b)
                    .map(|x| if let Val::Int(int) = x { Val::Bool(int.term) } else { x })
            }
        }
    }
}
