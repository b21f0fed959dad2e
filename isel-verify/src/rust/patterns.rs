//! Branches: `if`, `match`, `matches!` and the patterns in them.

use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{BinOp, Expr, Item, Pat, Token};

use super::integers::{Int, IntType};
use super::items::Target;
use super::literals::fallback;
use super::modules::Namespace;
use super::tokens::text_of;
use super::{Outcome, Translator, Val, refuse};
use crate::term::Term;

impl Translator<'_> {
    /// Evaluates something where `condition` holds. The names that it binds end with it.
    pub(super) fn when<T>(&mut self, condition: Term, work: impl FnOnce(&mut Self) -> T) -> T {
        let (path, names) = (self.path, self.scope.len());
        self.path = self.terms.and(path, condition);
        let result = work(self);
        self.path = path;
        self.scope.truncate(names);
        result
    }

    pub(super) fn merge(&self, condition: Term, yes: Val, no: Val) -> Option<Val> {
        let choose = |yes, no| self.terms.choose(condition, yes, no);
        Some(match (yes, no) {
            (Val::Int(yes), Val::Int(no)) if yes.ty == no.ty => {
                Val::Int(Int { term: choose(yes.term, no.term), ..yes })
            }
            (Val::Maybe(a, yes), Val::Maybe(b, no)) => Val::Maybe(
                choose(a, b),
                match (yes, no) {
                    (Some(yes), Some(no)) => Some(self.merge(condition, *yes, *no)?.into()),
                    (yes, no) => yes.or(no),
                },
            ),
            (Val::Subtarget(_), Val::Subtarget(_)) => return None,
            (yes, no) => Val::Bool(choose(self.as_bool(yes, "").ok()?, self.as_bool(no, "").ok()?)),
        })
    }

    pub(super) fn branch(&mut self, code: &syn::ExprIf, hint: Option<IntType>) -> Outcome {
        let (terms, names) = (self.terms, self.scope.len());
        let Some((_, otherwise)) = &code.else_branch else { return refuse(code) };
        let hint = hint.or_else(|| self.type_of(otherwise));
        let condition = self.condition(&code.cond)?;
        let yes = self.when(condition, |this| this.block(&code.then_branch.stmts, hint));
        self.scope.truncate(names);
        let yes = yes?;
        let hint = yes.int_type().or(hint);
        let no = self.when(terms.not(condition), |this| this.expression(otherwise, hint))?;
        self.merge(condition, yes, no).ok_or_else(|| text_of(code))
    }

    pub(super) fn cases(&mut self, code: &syn::ExprMatch, hint: Option<IntType>) -> Outcome {
        let (terms, value) = (self.terms, self.expression(&code.expr, None)?);
        let mut hint = hint.or_else(|| code.arms.iter().find_map(|arm| self.type_of(&arm.body)));
        let (mut is_open, mut arms) = (terms.truth(true), Vec::new());
        for arm in &code.arms {
            let guard = arm.guard.as_ref().map(|(_, guard)| &**guard);
            let (fits, result) = self.when(is_open, |this| {
                let fits = this.guarded(&arm.pat, guard, &value)?;
                Ok::<_, String>((fits, this.when(fits, |this| this.expression(&arm.body, hint))?))
            })?;
            (is_open, hint) = (terms.and(is_open, terms.not(fits)), result.int_type().or(hint));
            arms.push((fits, result));
        }
        let last = arms.pop().map(|(_, result)| result);
        let all = last.and_then(|last| {
            arms.into_iter().try_rfold(last, |no, (fits, yes)| self.merge(fits, yes, no))
        });
        all.ok_or_else(|| text_of(code))
    }

    pub(super) fn matches(&mut self, code: &syn::Macro) -> Outcome {
        let parts = code.parse_body_with(|input: ParseStream<'_>| {
            let (value, _) = (input.parse::<Expr>()?, input.parse::<Token![,]>()?);
            let pattern = Pat::parse_multi_with_leading_vert(input)?;
            let guard =
                input.parse::<Option<Token![if]>>()?.map(|_| input.parse::<Expr>()).transpose()?;
            input.parse::<Option<Token![,]>>()?;
            Ok((value, pattern, guard))
        });
        let (true, Ok((value, pattern, guard))) = (code.path.is_ident("matches"), parts) else {
            return refuse(code);
        };
        let value = self.expression(&value, None)?;
        self.when(self.path, |this| this.guarded(&pattern, guard.as_ref(), &value)).map(Val::Bool)
    }

    fn guarded(&mut self, pattern: &Pat, guard: Option<&Expr>, value: &Val) -> Outcome<Term> {
        let fits = self.bind(pattern, value)?;
        let Some(guard) = guard else { return Ok(fits) };
        // The names of a `let` in the guard end with it, though the arm could see them.
        if text_of(guard).split(' ').any(|word| word == "let") {
            return refuse(guard);
        }
        Ok(self.terms.and(fits, self.when(fits, |this| this.condition(guard))?))
    }

    /// A name in a pattern is a constant or a variant if one is in scope, and else a new variable.
    fn name(&mut self, name: &syn::PatIdent, value: &Val) -> Outcome<Term> {
        let text = name.ident.unraw().to_string();
        let path = std::slice::from_ref(&text);
        let looks_constant = text.starts_with(char::is_uppercase);
        if name.mutability.is_some() || name.subpat.is_some() {
            return refuse(name);
        }
        match (self.items.find(path, Namespace::Value, self.home).target, value) {
            (Target::Undeclared, Val::Maybe(is_some, _)) if text == "None" => {
                return Ok(self.terms.not(*is_some));
            }
            (Target::Item(Item::Const(_)) | Target::Variant(..), _)
                if self.items.knows_scope(self.home) && self.local(path).is_none() =>
            {
                let path =
                    syn::ExprPath { attrs: vec![], qself: None, path: name.ident.clone().into() };
                return self.equals(&path.into(), value);
            }
            (Target::Undeclared | Target::Item(Item::Fn(_)), _) if !looks_constant => {}
            _ => {
                self.doubt = Some(format!("`{text}` may be a constant or a new variable"));
                return refuse(name);
            }
        }
        self.scope.push((text, value.clone()));
        Ok(self.terms.truth(true))
    }

    fn equals(&mut self, code: &Expr, value: &Val) -> Outcome<Term> {
        let op = BinOp::Eq(Default::default());
        let is_equal = match value {
            Val::Subtarget(question) if fallback(code).is_some() => {
                self.compare(question, op, code)
            }
            _ => {
                let other = self.expression(code, value.int_type())?;
                self.combine(op, value.clone(), other)
            }
        };
        self.as_bool(is_equal.ok_or_else(|| text_of(code))?, "")
    }

    /// Binds the pattern's names, and gives the condition under which it matches.
    pub(super) fn bind(&mut self, pattern: &Pat, value: &Val) -> Outcome<Term> {
        let terms = self.terms;
        match (pattern, value) {
            (Pat::Wild(_), _) => Ok(terms.truth(true)),
            (Pat::Ident(name), _) => self.name(name, value),
            (Pat::Lit(literal), _) => self.equals(&literal.clone().into(), value),
            (Pat::Path(path), _) => self.equals(&path.clone().into(), value),
            (Pat::Range(range), _) => self.within(range, value),
            (
                Pat::Paren(syn::PatParen { pat, .. })
                | Pat::Reference(syn::PatReference { pat, .. })
                | Pat::Type(syn::PatType { pat, .. }),
                _,
            ) => self.bind(pat, value),
            (Pat::Or(cases), _) => {
                let names = self.scope.len();
                let cases = cases
                    .cases
                    .iter()
                    .map(|case| self.bind(case, value))
                    .collect::<Outcome<Vec<_>>>()?;
                if self.scope.len() == names { Ok(terms.any(cases)) } else { refuse(pattern) }
            }
            (Pat::TupleStruct(some), Val::Maybe(is_some, Some(held)))
                if some.path.is_ident("Some") && some.elems.len() == 1 =>
            {
                Ok(terms.and(*is_some, self.bind(&some.elems[0], held)?))
            }
            (
                Pat::Tuple(syn::PatTuple { elems, .. }) | Pat::Slice(syn::PatSlice { elems, .. }),
                Val::List(values),
            ) if elems.len() == values.len() => {
                let parts =
                    elems.iter().zip(values).map(|(pattern, value)| self.bind(pattern, value));
                Ok(terms.all(parts.collect::<Outcome<Vec<_>>>()?))
            }
            _ => refuse(pattern),
        }
    }

    pub(super) fn within(&mut self, range: &syn::ExprRange, value: &Val) -> Outcome<Term> {
        let upper = match range.limits {
            syn::RangeLimits::HalfOpen(_) => BinOp::Lt(Default::default()),
            syn::RangeLimits::Closed(_) => BinOp::Le(Default::default()),
        };
        let mut holds = self.terms.truth(true);
        for (op, bound) in [(BinOp::Ge(Default::default()), &range.start), (upper, &range.end)] {
            let Some(bound) = bound else { continue };
            let bound = self.expression(bound, value.int_type())?;
            let test = self.combine(op, value.clone(), bound).ok_or_else(|| text_of(range))?;
            holds = self.terms.and(holds, self.as_bool(test, "")?);
        }
        Ok(holds)
    }
}
