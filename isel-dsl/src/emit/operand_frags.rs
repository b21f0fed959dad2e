//! Compiles the alternatives of an `OperandFrags` into a Rust function.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use crate::model::{ComplexResult, Model, OperandFragsId, Outline, TransformId, Yielded};
use crate::table::Compiled;

pub(super) fn name(id: OperandFragsId) -> Ident {
    format_ident!("__isel_fragments_{}", id.index())
}

/// What a hook with these results gives. One result is no tuple.
pub(super) fn result_type(results: &[ComplexResult]) -> TokenStream {
    let ty = |it: &ComplexResult| {
        if it.is_immediate { quote!(i64) } else { quote!(::isel_runtime::Value) }
    };
    let types = results.iter().map(ty);
    if results.len() == 1 { quote!(#(#types)*) } else { quote!((#(#types),*)) }
}

/// `transform` gives the function that computes an `ImmXForm`.
pub(super) fn function(
    model: &Model,
    compiled: &Compiled,
    id: OperandFragsId,
    transform: &mut dyn FnMut(TransformId) -> Ident,
) -> TokenStream {
    let (fragments, rt) = (&model.operand_frags[id], quote!(::isel_runtime));
    let mut writer = Writer { model, compiled, count: 0 };
    let alternatives = fragments.alternatives.iter().map(|alternative| {
        let checks = writer.checks(&alternative.source, &format_ident!("value"), false);
        let result = match &alternative.operands {
            Some(operands) => {
                let operands = operands.iter().map(|it| yielded(it, transform));
                quote!(::core::option::Option::Some((#(#operands),*)))
            }
            None => quote!(::core::option::Option::None),
        };
        quote!('alternative: { #checks return #result; })
    });
    let (name, ty) = (name(id), result_type(&fragments.results));
    quote! {
        #[inline]
        #[allow(unused_labels)]
        fn #name<H: Hooks>(this: &Bound<H>, dag: &#rt::Dag, value: #rt::Value) -> ::core::option::Option<#ty> {
            #(#alternatives)*
            ::core::option::Option::None
        }
    }
}

fn variable(number: usize) -> Ident {
    format_ident!("__named_{number}")
}

fn yielded(operand: &Yielded, transform: &mut dyn FnMut(TransformId) -> Ident) -> TokenStream {
    match operand {
        Yielded::Name(number) => {
            let name = variable(*number);
            quote!(#name)
        }
        Yielded::Literal(number) => quote!(#number),
        Yielded::Transform(id, inputs) => {
            let function = transform(*id);
            let inputs = inputs.iter().map(|it| yielded(it, transform));
            // What no `i64` holds is no operand either, and so is no match.
            quote!(i64::try_from(#function(this.0.subtarget(), #(#inputs),*)).ok()?)
        }
    }
}

struct Writer<'a> {
    model: &'a Model,
    compiled: &'a Compiled,
    /// How many operands have a variable so far.
    count: usize,
}

impl Writer<'_> {
    /// Statements that leave the alternative unless `value` fits the outline.
    fn checks(&mut self, outline: &Outline, value: &Ident, is_number: bool) -> TokenStream {
        let (rt, numbering) = (quote!(::isel_runtime), &self.compiled.numbering);
        let unless = |holds: TokenStream| quote!(if !(#holds) { break 'alternative; });
        match outline {
            Outline::Any => quote!(),
            Outline::Literal(number) if is_number => unless(quote!(#value == #number)),
            Outline::Literal(number) => unless(
                quote!(dag.as_bits(#value) == ::core::option::Option::Some(#number as u64 & dag.ty(#value).mask())),
            ),
            Outline::Node(operator, operands) => {
                let opcode = numbering.opcodes[*operator].index();
                let (names, checks) = self.operands(operands, |_| false);
                quote! {
                    let (0, ::core::option::Option::Some([#(#names),*])) =
                        (dag.result_number(#value), dag.as_node(#value, #rt::Opcode::from_index(#opcode)))
                    else { break 'alternative };
                    #checks
                }
            }
            Outline::Nested(id, operands) => {
                let (function, results) = (name(*id), &self.model.operand_frags[*id].results);
                let (names, checks) = self.operands(operands, |at| results[at].is_immediate);
                quote! {
                    let ::core::option::Option::Some((#(#names),*)) = #function(this, dag, #value)
                    else { break 'alternative };
                    #checks
                }
            }
            Outline::Typed(ty, inner) => {
                let raw = numbering.types[*ty].map_or(0, |ty| ty.to_raw());
                let (own, inner) = (
                    unless(quote!(dag.ty(#value).to_raw() == #raw)),
                    self.checks(inner, value, false),
                );
                quote!(#own #inner)
            }
            Outline::Tested(id, inner) => {
                let (inner, test) =
                    (self.checks(inner, value, false), self.model.fragments[*id].test.as_ref());
                let counts = test.into_iter().flat_map(|it| [(it.no_use, 0), (it.one_use, 1)]);
                let counts = counts.filter(|it| it.0).map(|it| Literal::u32_unsuffixed(it.1));
                let counts = counts.map(|count| unless(quote!(dag.use_count(#value) == #count)));
                let code = self.compiled.calls.tests.get(*id);
                let code = code
                    .map(|it| unless(quote!(#rt::Callbacks::test(this, #it, dag, #value, &[]))));
                quote!(#inner #(#counts)* #code)
            }
            Outline::Named(number, inner) => {
                let (name, inner) = (variable(*number), self.checks(inner, value, is_number));
                quote!(#inner let #name = #value;)
            }
            Outline::Repeated(number, inner) => {
                let (name, inner) = (variable(*number), self.checks(inner, value, is_number));
                let own = unless(quote!(#name == #value));
                quote!(#inner #own)
            }
        }
    }

    fn operands(
        &mut self,
        operands: &[Outline],
        is_number: impl Fn(usize) -> bool,
    ) -> (Vec<Ident>, TokenStream) {
        let names: Vec<_> = (self.count..self.count + operands.len())
            .map(|it| format_ident!("__operand_{it}"))
            .collect();
        self.count += operands.len();
        let checks = operands.iter().zip(&names).enumerate();
        let checks =
            checks.map(|(at, (operand, name))| self.checks(operand, name, is_number(at))).collect();
        (names, checks)
    }
}
