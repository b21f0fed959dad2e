//! Calls of functions, closures and methods.

use syn::{BinOp, Expr, FnArg, Item, ReturnType};

use super::expressions::{is_flexible, segments};
use super::integers::IntType;
use super::{Outcome, Scope, Translator, Val, text_of};
use crate::term::Format;

/// How many calls one code block may inline, which also ends a recursion.
const MAX_CALLS: u32 = 200;

impl<'a> Translator<'a> {
    /// Evaluates the body of an item or a closure.
    pub(super) fn inside(
        &mut self,
        module: Option<&'a str>,
        scope: Scope,
        work: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome {
        self.calls += 1;
        if self.calls > MAX_CALLS {
            return Err(format!("more than {MAX_CALLS} calls"));
        }
        let outer = (
            std::mem::replace(&mut self.module, module),
            std::mem::replace(&mut self.scope, scope),
        );
        let result = work(self);
        (self.module, self.scope) = outer;
        result
    }

    fn invoke(&mut self, callee: &Val, arguments: &[Val], hint: Option<IntType>) -> Outcome {
        let Val::Closure(closure, scope) = callee else {
            return Err("a function as a value".into());
        };
        self.inside(self.module, scope.clone(), |this| {
            for (pattern, value) in closure.inputs.iter().zip(arguments) {
                this.bind(pattern, value)?;
            }
            this.expression(&closure.body, hint)
        })
    }

    fn arguments<'e>(
        &mut self,
        code: impl IntoIterator<Item = &'e Expr>,
        hint: Option<IntType>,
    ) -> Outcome<Vec<Val>> {
        code.into_iter().map(|argument| self.expression(argument, hint)).collect()
    }

    pub(super) fn call(
        &mut self,
        call: &syn::ExprCall,
        hint: Option<IntType>,
    ) -> Outcome<Option<Val>> {
        let (terms, items) = (self.terms, self.items);
        let Expr::Path(path) = &*call.func else { return Ok(None) };
        let path = segments(&path.path);
        if let Some((_, callee)) =
            self.scope.iter().rev().find(|(name, _)| path == std::slice::from_ref(name))
        {
            let callee = callee.clone();
            let Val::Closure(closure, _) = &callee else { return Ok(None) };
            let mut arguments = Vec::new();
            for (parameter, argument) in closure.inputs.iter().zip(&call.args) {
                let hint = if let syn::Pat::Type(typed) = parameter {
                    IntType::of(&typed.ty)
                } else {
                    None
                };
                arguments.push(self.for_a_name(argument, hint)?);
            }
            return self.invoke(&callee, &arguments, hint).map(Some);
        }
        if let Some((module, Item::Fn(function))) = items.find(&path, self.module) {
            let mut bound = Vec::new();
            for (parameter, argument) in function.sig.inputs.iter().zip(&call.args) {
                let FnArg::Typed(parameter) = parameter else { return Ok(None) };
                bound
                    .push((&parameter.pat, self.expression(argument, IntType::of(&parameter.ty))?));
            }
            let hint = match &function.sig.output {
                ReturnType::Type(_, ty) => IntType::of(ty),
                ReturnType::Default => None,
            };
            if hint.is_none()
                && is_flexible(
                    &syn::ExprBlock { attrs: vec![], label: None, block: *function.block.clone() }
                        .into(),
                )
            {
                return Ok(None);
            }
            let inline = |this: &mut Self| {
                bound
                    .iter()
                    .try_for_each(|(pattern, value)| this.bind(pattern, value).map(drop))?;
                this.block(&function.block.stmts, hint)
            };
            return Ok(self.inside(Some(module), vec![], inline).ok());
        }
        let path: Vec<_> = path.iter().map(String::as_str).collect();
        let Ok(arguments) = self.arguments(&call.args, hint.filter(|_| path == ["Some"])) else {
            return Ok(None);
        };
        Ok(match (&path[..], &arguments[..]) {
            (["Some"], [value]) => Some(Val::Maybe(terms.truth(true), Some(value.clone().into()))),
            ([.., "known_bits"], &[Val::Dag, Val::Node(node)]) => Some(Val::KnownBits(node)),
            ([.., "sign_bits"], &[Val::Dag, Val::Node(node)]) => self.sign_bits(node),
            (["f32" | "f64", "from_bits"], [Val::Int(bits)]) => {
                Format::of_width(bits.ty.width).map(|format| Val::Float(bits.term, format))
            }
            ([ty, "from"], [value]) => {
                IntType::named(ty).and_then(|ty| self.cast(value.clone(), ty)).map(Val::Int)
            }
            ([ty, "try_from"], [Val::Int(from)]) => IntType::named(ty).and_then(|ty| {
                let to = self.cast(Val::Int(*from), ty)?;
                let [a, b] = [*from, to].map(|x| terms.resize(x.term, 129, x.ty.is_signed));
                Some(Val::Maybe(terms.eq(a, b), Some(Val::Int(to).into())))
            }),
            _ => None,
        })
    }

    pub(super) fn method(
        &mut self,
        call: &syn::ExprMethodCall,
        hint: Option<IntType>,
    ) -> Outcome<Option<Val>> {
        let (terms, name) = (self.terms, call.method.to_string());
        let arguments: Vec<_> = call.args.iter().collect();
        if let ("contains", [item], Some(value)) =
            (&*name, &arguments[..], unwrapped(&call.receiver))
        {
            let item = self.expression(item, None)?;
            return Ok(match value {
                Expr::Range(range) => Some(Val::Bool(self.within(range, &item)?)),
                _ => {
                    let Val::List(values) = self.expression(value, item.int_type())? else {
                        return Ok(None);
                    };
                    let equal =
                        |x| match self.combine(BinOp::Eq(Default::default()), item.clone(), x)? {
                            Val::Bool(holds) => Some(holds),
                            _ => None,
                        };
                    values
                        .into_iter()
                        .map(equal)
                        .collect::<Option<Vec<_>>>()
                        .map(|x| Val::Bool(terms.any(x)))
                }
            });
        }
        Ok(match (self.expression(&call.receiver, None)?, &*name, &arguments[..]) {
            (value, "into", []) => hint.and_then(|ty| self.cast(value, ty)).map(Val::Int),
            (Val::Subtarget(text), _, _) => {
                let is_fixed = |code: &&Expr| match code {
                    Expr::Path(path) => path.path.segments.len() > 1,
                    other => matches!(other, Expr::Lit(_)),
                };
                let call = || Val::Subtarget(format!("{text}.{name}({})", text_of(&call.args)));
                arguments.iter().all(is_fixed).then(call)
            }
            (Val::Flags(node), "contains", [Expr::Path(flag)]) => {
                segments(&flag.path).last().map(|flag| Val::Bool(self.has_flag(node, flag)))
            }
            (Val::Dag, _, _) => {
                let arguments = self.arguments(arguments, Some(IntType::U64))?;
                self.dag_method(&name, &arguments)
            }
            (Val::Type(ty), _, []) => self.type_method(ty, &name),
            (Val::KnownBits(node), _, [ty]) => match self.expression(ty, None)? {
                Val::Type(ty) if Some(ty) == self.nodes[node].ty => self.known_bits(node, &name),
                _ => None,
            },
            (Val::Float(bits, format), "is_nan", []) => Some(Val::Bool(terms.is_nan(bits, format))),
            (Val::Int(a), _, []) => self.unary_method(&name, a),
            (Val::Int(a), _, [b]) => {
                let ty = if name.ends_with("_shl") || name.ends_with("_shr") {
                    IntType::U32
                } else {
                    a.ty
                };
                let Val::Int(b) = self.expression(b, Some(ty))? else { return Ok(None) };
                self.binary_method(&name, a, b)
            }
            (list @ Val::List(_), "iter" | "into_iter" | "copied", []) => Some(list),
            (Val::List(values), "map" | "any" | "all", [callee]) => {
                let callee = self.expression(callee, None)?;
                let results = values.into_iter().map(|value| self.invoke(&callee, &[value], None));
                let results = results.collect::<Outcome<Vec<_>>>()?;
                let truths = results
                    .iter()
                    .map(|x| self.as_bool(x.clone(), "").ok())
                    .collect::<Option<Vec<_>>>();
                match &*name {
                    "any" => truths.map(|all| Val::Bool(terms.any(all))),
                    "all" => truths.map(|all| Val::Bool(terms.all(all))),
                    _ => Some(Val::List(results)),
                }
            }
            (Val::Maybe(is_some, held), _, _) => {
                self.option_method(&name, is_some, held.map(|x| *x), &arguments, hint)?
            }
            _ => None,
        })
    }

    /// A `Result` is an option too, since no translation can look at its error.
    fn option_method(
        &mut self,
        name: &str,
        is_some: crate::term::Term,
        held: Option<Val>,
        arguments: &[&Expr],
        hint: Option<IntType>,
    ) -> Outcome<Option<Val>> {
        let terms = self.terms;
        let truth = |holds| Val::Bool(terms.truth(holds));
        let apply = |this: &mut Self, callee: &Expr, held: &Val| {
            let callee = this.expression(callee, None)?;
            this.when(is_some, |this| this.invoke(&callee, std::slice::from_ref(held), hint))
        };
        Ok(match (name, arguments, held) {
            ("is_some" | "is_ok", [], _) => Some(Val::Bool(is_some)),
            ("is_none" | "is_err", [], _) => Some(Val::Bool(terms.not(is_some))),
            ("is_some_and" | "is_ok_and" | "is_none_or", [callee], held) => {
                let otherwise = truth(name == "is_none_or");
                let Some(held) = held else { return Ok(Some(otherwise)) };
                let result = apply(self, callee, &held)?;
                self.merge(is_some, result, otherwise)
            }
            ("map", [callee], Some(held)) => {
                Some(Val::Maybe(is_some, Some(apply(self, callee, &held)?.into())))
            }
            ("map_or", [otherwise, callee], Some(held)) => {
                let result = apply(self, callee, &held)?;
                let otherwise = self.expression(otherwise, result.int_type())?;
                self.merge(is_some, result, otherwise)
            }
            ("unwrap_or", [otherwise], Some(held)) => {
                let otherwise = self.expression(otherwise, held.int_type())?;
                self.merge(is_some, held, otherwise)
            }
            ("unwrap" | "expect", _, held) => {
                self.panic_if(terms.not(is_some));
                held
            }
            _ => None,
        })
    }
}

/// A range or an array, as written.
fn unwrapped(code: &Expr) -> Option<&Expr> {
    match code {
        Expr::Paren(inner) => unwrapped(&inner.expr),
        Expr::Range(_) | Expr::Array(_) => Some(code),
        _ => None,
    }
}
