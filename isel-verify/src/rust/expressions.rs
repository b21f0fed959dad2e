//! Blocks, operators and paths.
//!
//! A literal has the type that its place gives it. So each expression is translated with a hint, the
//! integer type that is expected there, and of two operands the one that has its own type comes first.

use syn::{BinOp, Expr, Item, Lit, Pat, Stmt, UnOp};

use super::integers::{Int, IntType};
use super::{Outcome, Translator, Val, refuse, text_of};
use crate::term::{Binary, Term};

impl Val {
    pub(super) fn int_type(&self) -> Option<IntType> {
        match self {
            Self::Int(int) => Some(int.ty),
            Self::Maybe(_, held) => held.as_ref()?.int_type(),
            _ => None,
        }
    }
}

pub(super) fn segments(path: &syn::Path) -> Vec<String> {
    path.segments.iter().map(|segment| segment.ident.to_string()).collect()
}

/// Whether the expression's integer type comes from its place.
pub(super) fn is_flexible(code: &Expr) -> bool {
    let ends_flexible = |block: &syn::Block| matches!(block.stmts.last(), Some(Stmt::Expr(last, None)) if is_flexible(last));
    match code {
        Expr::Lit(syn::ExprLit { lit: Lit::Int(number), .. }) => number.suffix().is_empty(),
        Expr::Paren(inner) => is_flexible(&inner.expr),
        Expr::Unary(inner) => is_flexible(&inner.expr),
        Expr::Reference(inner) => is_flexible(&inner.expr),
        Expr::Binary(both) if shifts(both.op) => is_flexible(&both.left),
        Expr::Binary(both) => {
            !compares(both.op) && is_flexible(&both.left) && is_flexible(&both.right)
        }
        Expr::Block(block) => ends_flexible(&block.block),
        Expr::If(code) => {
            ends_flexible(&code.then_branch) && code.else_branch.iter().all(|(_, x)| is_flexible(x))
        }
        Expr::Match(code) => code.arms.iter().all(|arm| is_flexible(&arm.body)),
        Expr::MethodCall(call) => call.method == "into",
        Expr::Call(call) => text_of(&call.func) == "Some" && call.args.iter().all(is_flexible),
        _ => false,
    }
}

fn shifts(op: BinOp) -> bool {
    matches!(op, BinOp::Shl(_) | BinOp::Shr(_))
}

fn compares(op: BinOp) -> bool {
    matches!(
        op,
        BinOp::Eq(_) | BinOp::Ne(_) | BinOp::Lt(_) | BinOp::Le(_) | BinOp::Gt(_) | BinOp::Ge(_)
    )
}

impl Translator<'_> {
    pub(super) fn block(&mut self, statements: &[Stmt], hint: Option<IntType>) -> Outcome {
        self.when(self.path, |this| {
            for (index, statement) in statements.iter().enumerate() {
                let is_last = index + 1 == statements.len();
                match statement {
                    Stmt::Local(local) => this.local(local)?,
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

    fn local(&mut self, local: &syn::Local) -> Outcome<()> {
        let hint = if let Pat::Type(typed) = &local.pat { IntType::of(&typed.ty) } else { None };
        let Some(init) = local.init.as_ref().filter(|init| init.diverge.is_none()) else {
            return refuse(local);
        };
        let value = self.for_a_name(&init.expr, hint)?;
        self.bind(&local.pat, &value).map(drop)
    }

    /// A value that gets a name, and so may get its type from a later use.
    pub(super) fn for_a_name(&mut self, code: &Expr, declared: Option<IntType>) -> Outcome {
        match code {
            Expr::Array(array) if array.elems.iter().all(is_flexible) => refuse(code),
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
    pub(super) fn condition(&mut self, code: &Expr) -> Term {
        let value =
            self.expression(code, None).and_then(|value| self.as_bool(value, &text_of(code)));
        if let (Err(_), Expr::Let(binding)) = (&value, code) {
            let pattern = text_of(&binding.pat);
            let words = pattern.split(|x: char| !x.is_alphanumeric() && x != '_');
            self.scope.extend(words.map(|word| (word.into(), Val::Unknown)));
        }
        value.unwrap_or_else(|code| self.guess(&code, 1))
    }

    pub(super) fn as_bool(&self, value: Val, code: &str) -> Outcome<Term> {
        match value {
            Val::Bool(holds) => Ok(holds),
            Val::Subtarget(text) => Ok(self.state.shared(&text, 1)),
            _ => Err(code.trim().into()),
        }
    }

    pub(super) fn expression(&mut self, code: &Expr, hint: Option<IntType>) -> Outcome {
        let terms = self.terms;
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
            Expr::Path(path) => match self.path(&segments(&path.path))? {
                Some(Val::Literal(number)) => hint.map(|ty| Val::Int(self.int(number, ty))),
                other => other,
            },
            Expr::Binary(code) => self.binary(code, hint)?,
            Expr::Let(code) => {
                let value = self.expression(&code.expr, None)?;
                Some(Val::Bool(self.bind(&code.pat, &value)?))
            }
            Expr::Lit(literal) => match &literal.lit {
                Lit::Bool(holds) => Some(Val::Bool(terms.truth(holds.value))),
                Lit::Int(number) => {
                    let ty = match number.suffix() {
                        "" => hint.or(Some(IntType::I32)),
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
                let ty = IntType::of(&code.ty);
                let value = self.expression(&code.expr, ty.filter(|_| is_literal(&code.expr)))?;
                ty.and_then(|ty| self.cast(value, ty)).map(Val::Int)
            }
            Expr::Field(field) => match (self.expression(&field.base, None)?, &field.member) {
                (Val::Subtarget(text), member) => {
                    Some(Val::Subtarget(format!("{text}.{}", text_of(member))))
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
                Some(Val::Closure(closure.clone().into(), self.scope.clone()))
            }
            _ => None,
        };
        value.ok_or_else(|| text_of(code))
    }

    fn path(&mut self, path: &[String]) -> Outcome<Option<Val>> {
        if let Some((_, value)) =
            self.scope.iter().rev().find(|(name, _)| path == std::slice::from_ref(name))
        {
            return Ok(Some(value.clone()));
        }
        if let Some((module, Item::Const(constant))) = self.items.find(path, self.module) {
            let hint = IntType::of(&constant.ty);
            if hint.is_some() {
                return self
                    .inside(Some(module), vec![], |this| this.expression(&constant.expr, hint))
                    .map(Some);
            }
        }
        Ok(match path {
            [name] if name == "None" => Some(Val::Maybe(self.terms.truth(false), None)),
            [owner, name] if IntType::named(owner).is_some() => {
                IntType::named(owner).and_then(|ty| self.limit(ty, name)).map(Val::Int)
            }
            _ => self
                .items
                .variant(path, self.module)
                .map(|(position, count)| Val::Variant(position, count)),
        })
    }

    fn binary(&mut self, code: &syn::ExprBinary, hint: Option<IntType>) -> Outcome<Option<Val>> {
        let (terms, op, left, right) = (self.terms, code.op, &*code.left, &*code.right);
        if let BinOp::And(_) | BinOp::Or(_) = op {
            let (first, path, is_and) =
                (self.condition(left), self.path, matches!(op, BinOp::And(_)));
            self.path = terms.and(path, if is_and { first } else { terms.not(first) });
            let second = self.condition(right);
            self.path = path;
            return Ok(Some(Val::Bool(if is_and {
                terms.and(first, second)
            } else {
                terms.or(first, second)
            })));
        }
        let hint = hint.filter(|_| !compares(op));
        if shifts(op) {
            let (a, b) = (self.expression(left, hint)?, self.expression(right, None)?);
            return Ok(self.combine(op, a, b));
        }
        let is_swapped = is_flexible(left) && !is_flexible(right);
        let (first, second) = if is_swapped { (right, left) } else { (left, right) };
        let first = self.expression(first, hint)?;
        if let Val::Subtarget(text) = &first {
            // Nothing tells the type of either side, so the comparison is one more question.
            let is_unknown = |this: &mut Self| {
                matches!(second, Expr::Path(_)) && this.expression(second, None).is_err()
            };
            if compares(op) && (matches!(second, Expr::Lit(_)) || is_unknown(self)) && !is_swapped {
                let (op, is_negated) = match op {
                    BinOp::Ge(_) => ("<".into(), true),
                    BinOp::Gt(_) => ("<=".into(), true),
                    BinOp::Ne(_) => ("==".into(), true),
                    _ => (text_of(&op), false),
                };
                let holds = self.state.shared(&format!("{text} {op} {}", text_of(second)), 1);
                return Ok(Some(Val::Bool(if is_negated { terms.not(holds) } else { holds })));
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

    pub(super) fn combine(&mut self, op: BinOp, a: Val, b: Val) -> Option<Val> {
        let terms = self.terms;
        match (a, b) {
            (Val::Int(a), Val::Int(b)) => self.operator(op, a, b),
            (a @ Val::Subtarget(_), Val::Int(b)) if !shifts(op) => {
                self.operator(op, self.cast(a, b.ty)?, b)
            }
            (Val::Int(a), b @ Val::Subtarget(_)) => self.operator(op, a, self.cast(b, a.ty)?),
            (a @ Val::Subtarget(_), b @ Val::Variant(_, count)) => {
                let (a, b) = (self.cast(a, IntType::U32)?, self.cast(b, IntType::U32)?);
                let term = terms.choose(
                    terms.less(a.term, terms.number(count, 32), false),
                    a.term,
                    terms.number(0, 32),
                );
                self.operator(op, Int { term, ..a }, b)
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

/// Only for these does rustc take the type from a cast.
fn is_literal(code: &Expr) -> bool {
    match code {
        Expr::Paren(inner) => is_literal(&inner.expr),
        Expr::Unary(inner) => is_literal(&inner.expr),
        other => matches!(other, Expr::Lit(_)),
    }
}
