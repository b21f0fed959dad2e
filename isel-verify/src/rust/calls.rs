//! Calls of functions, closures and methods.

use quote::ToTokens;
use syn::{BinOp, Expr, FnArg, GenericParam, Item, ItemFn, ReturnType};

use super::integers::IntType;
use super::items::{Found, Home, Target};
use super::literals::fallback;
use super::modules::Namespace;
use super::paths::segments;
use super::{Outcome, Scope, Translator, Val};
use crate::term::Format;

/// How many calls one code block may inline, which also ends a recursion.
const MAX_CALLS: u32 = 200;

impl<'a> Translator<'a> {
    /// Evaluates the body of an item or a closure.
    pub(super) fn inside(
        &mut self,
        home: Home,
        scope: Scope,
        work: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome {
        self.calls += 1;
        if self.calls > MAX_CALLS {
            return Err(format!("more than {MAX_CALLS} calls"));
        }
        let outer =
            (std::mem::replace(&mut self.home, home), std::mem::replace(&mut self.scope, scope));
        let result = work(self);
        (self.home, self.scope) = outer;
        result
    }

    fn invoke(&mut self, callee: &Val, arguments: &[Val], hint: Option<IntType>) -> Outcome {
        let Val::Closure(closure, home, scope) = callee else {
            return Err("a function as a value".into());
        };
        self.inside(*home, scope.clone(), |this| {
            for (pattern, value) in closure.inputs.iter().zip(arguments) {
                this.bind(pattern, value)?;
            }
            let hint = this.returned_type(&closure.output).or(hint);
            // The guess that takes the call's place does not see the closure's code.
            this.expression(&closure.body, hint).inspect_err(|piece| {
                this.guess(piece, closure.body.to_token_stream(), 1);
            })
        })
    }

    fn returned_type(&mut self, output: &ReturnType) -> Option<IntType> {
        if let ReturnType::Type(_, ty) = output { self.held_type(ty) } else { None }
    }

    /// The integer type that a declaration in another module names.
    fn type_at(&mut self, home: Home, ty: &syn::Type) -> Option<IntType> {
        let outer = std::mem::replace(&mut self.home, home);
        let ty = self.held_type(ty);
        self.home = outer;
        ty
    }

    fn inline(
        &mut self,
        home: Home,
        function: &ItemFn,
        call: &syn::ExprCall,
    ) -> Outcome<Option<Val>> {
        // A generic parameter hides an item or a type of its name.
        let is_generic = |it| !matches!(it, &GenericParam::Lifetime(_));
        if function.sig.generics.params.iter().any(is_generic) || function.sig.asyncness.is_some() {
            self.doubt = Some(format!("`{}` is generic or asynchronous", function.sig.ident));
            return Ok(None);
        }
        let mut bound = Vec::new();
        for (parameter, argument) in function.sig.inputs.iter().zip(&call.args) {
            let FnArg::Typed(parameter) = parameter else { return Ok(None) };
            let hint = self.type_at(home, &parameter.ty);
            bound.push((&parameter.pat, self.expression(argument, hint)?));
        }
        let body = |this: &mut Self| {
            bound.iter().try_for_each(|(pattern, value)| this.bind(pattern, value).map(drop))?;
            let hint = this.returned_type(&function.sig.output);
            this.block(&function.block.stmts, hint)
        };
        Ok(self.inside(home, vec![], body).ok())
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
        let Expr::Path(path) = &*call.func else { return Ok(None) };
        let Some(path) = segments(path) else { return Ok(None) };
        if let Some(callee) = self.local(&path) {
            let Val::Closure(closure, home, _) = &callee else { return Ok(None) };
            let mut arguments = Vec::new();
            for (parameter, argument) in closure.inputs.iter().zip(&call.args) {
                let hint = match parameter {
                    syn::Pat::Type(typed) => self.type_at(*home, &typed.ty),
                    _ => None,
                };
                arguments.push(self.for_a_name(argument, hint)?);
            }
            return self.invoke(&callee, &arguments, hint).map(Some);
        }
        let found = self.find(&path, Namespace::Value);
        match found.target {
            Target::Item(Item::Fn(function)) => self.inline(found.home, function, call),
            Target::Undeclared => self.library_call(&found, call, hint),
            _ => Ok(None),
        }
    }

    fn library_call(
        &mut self,
        found: &Found<'_>,
        call: &syn::ExprCall,
        hint: Option<IntType>,
    ) -> Outcome<Option<Val>> {
        let (terms, path) = (self.terms, found.rest.iter().map(String::as_str).collect::<Vec<_>>());
        let hint = match path[..] {
            ["Some"] => hint,
            ["f32", "from_bits"] => Some(IntType::U32),
            ["f64", "from_bits"] => Some(IntType::U64),
            // Only these convert from `i32`, which rustc tries last.
            ["i32" | "i64" | "i128", "from"] => call.args.first().and_then(fallback),
            _ => None,
        };
        let Ok(arguments) = self.arguments(&call.args, hint) else { return Ok(None) };
        let is_analysis = |name| found.is_library_item("isel_codegen", &[name]);
        Ok(match (&path[..], &arguments[..]) {
            (["Some"], [value]) => Some(Val::Maybe(terms.truth(true), Some(value.clone().into()))),
            (_, &[Val::Dag, Val::Node(node)]) if is_analysis("known_bits") => {
                Some(Val::KnownBits(node))
            }
            (_, &[Val::Dag, Val::Node(node)]) if is_analysis("sign_bits") => self.sign_bits(node),
            (["f32" | "f64", "from_bits"], [Val::Int(bits)]) => {
                Format::of_width(bits.ty.width).map(|format| Val::Float(bits.term, format))
            }
            ([ty, "from"], [value]) => {
                IntType::named(ty).and_then(|ty| self.convert(value.clone(), ty)).map(Val::Int)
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
        if call.turbofish.is_some() {
            return Ok(None);
        }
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
        let receiver = match (unwrapped(&call.receiver), &*name) {
            // Each use of an element in the closure tells its type.
            (Some(Expr::Array(array)), "map") => {
                let elements = array.elems.iter().map(|element| self.for_a_name(element, None));
                Val::List(elements.collect::<Outcome<_>>()?)
            }
            _ => self.expression(&call.receiver, None)?,
        };
        Ok(match (receiver, &*name, &arguments[..]) {
            (value, "into", []) => hint.and_then(|ty| self.convert(value, ty)).map(Val::Int),
            (Val::Subtarget(question), _, _) => self.ask(&question, call),
            (Val::Flags(node), "contains", [Expr::Path(flag)]) => {
                let found = segments(flag).map(|path| self.find(&path, Namespace::Value));
                found.and_then(|found| {
                    let flag = found.rest.last()?;
                    let is_flag = found.is_library_item("isel_runtime", &["NodeFlags", flag]);
                    is_flag.then(|| Val::Bool(self.has_flag(node, flag)))
                })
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
            (Val::Float(bits, format), "abs", []) => {
                Some(Val::Float(terms.resize(terms.magnitude(bits), format.width(), false), format))
            }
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
            (Val::List(values), "map", [callee]) => {
                let callee = self.expression(callee, None)?;
                let results = values.into_iter().map(|value| self.invoke(&callee, &[value], None));
                Some(Val::List(results.collect::<Outcome<_>>()?))
            }
            (Val::List(values), "any" | "all", [callee]) => {
                let (callee, mut goes_on) = (self.expression(callee, None)?, terms.truth(true));
                let for_all = |holds| if name == "all" { holds } else { terms.not(holds) };
                for value in values {
                    let result = self.when(goes_on, |this| this.invoke(&callee, &[value], None))?;
                    goes_on = terms.and(goes_on, for_all(self.as_bool(result, &name)?));
                }
                Some(Val::Bool(for_all(goes_on)))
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
            ("unwrap", [], held) | ("expect", [Expr::Lit(_)], held) => {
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
