//! The trait of hooks, and the `Callbacks` that reach hooks and code blocks by number.

use std::path::Path;

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use super::allow_lints;
use super::blocks::Blocks;
use super::hooks::{Hook, Hooks, quoted};
use super::names::identifier;
use super::operand_frags;
use super::role::Role;
use crate::diagnostics::Diagnostics;
use crate::model::{
    Code, CodeInput, ComplexPattern, Fragment, Model, Predicate, Properties, Transform,
    TransformInput,
};
use crate::patterns::Analysis;
use crate::source::Sources;
use crate::table::Compiled;

pub(super) fn callbacks(
    Analysis { records, model, .. }: &Analysis,
    compiled: &Compiled,
    copies: Option<&Path>,
    sources: &Sources,
    diagnostics: &mut Diagnostics,
) -> TokenStream {
    let mut blocks = Blocks { records, sources, diagnostics, copies };
    let (subtarget, subtarget_method) = subtarget(model, &mut blocks);
    let mut writer =
        Writer { model, blocks, hooks: Hooks::new(), subtarget, functions: Vec::new() };
    let body = writer.methods(compiled);
    let Writer { hooks: Hooks { methods, .. }, functions, .. } = writer;
    let allow = allow_lints();
    quote! {
        /// What the patterns leave to Rust.
        #allow
        pub trait Hooks {
            /// What predicates and other code blocks see as `subtarget`.
            #subtarget_method
            /// The type that `iPTR` stands for, where patterns have it.
            fn pointer_type(&self) -> ::isel_runtime::ValueType {
                ::isel_runtime::ValueType::I64
            }
            #(#methods)*
        }
        /// Binds hooks to the code blocks of the patterns, which makes the matcher's callbacks.
        #allow
        #[derive(Clone, Copy, Debug, Default)]
        pub struct Bound<H>(pub H);
        #allow
        const _: () = {
            #(#functions)*
            impl<H: Hooks> ::isel_runtime::Callbacks for Bound<H> { #body }
        };
    }
}

fn subtarget(model: &Model, blocks: &mut Blocks<'_>) -> (TokenStream, TokenStream) {
    let Some(code) = &model.subtarget else {
        return (
            quote!(()),
            quote!(
                fn subtarget(&self) -> &() {
                    &()
                }
            ),
        );
    };
    let ty = blocks.ty(code);
    (ty.clone(), quote!(fn subtarget(&self) -> &#ty;))
}

struct Writer<'a> {
    model: &'a Model,
    blocks: Blocks<'a>,
    hooks: Hooks,
    subtarget: TokenStream,
    /// One for each code block, so that rustc compiles them apart, and once for all `Hooks`.
    functions: Vec<TokenStream>,
}

/// A match on `number` with these arms, each with its number.
fn dispatch(arms: impl IntoIterator<Item = (usize, TokenStream)>) -> TokenStream {
    let arms = arms.into_iter().map(|(number, arm)| {
        let number = Literal::usize_unsuffixed(number);
        quote!(#number => #arm,)
    });
    quote!(match number { #(#arms)* _ => ::core::unreachable!("these callbacks are for other tables") })
}

impl Writer<'_> {
    fn methods(&mut self, compiled: &Compiled) -> TokenStream {
        let (model, calls) = (self.model, &compiled.calls);
        let predicate = dispatch(
            calls
                .predicates
                .ids
                .iter()
                .map(|&id| self.predicate(&model.predicates[id]))
                .enumerate(),
        );
        let test =
            dispatch(calls.tests.ids.iter().map(|&id| self.test(&model.fragments[id])).enumerate());
        let transforms = calls.transforms.ids.iter().map(|&id| &model.transforms[id]).enumerate();
        let (opaque, computed): (Vec<_>, Vec<_>) = transforms.partition(|(_, x)| {
            !model.rust_code_blocks && matches!(x.input, TransformInput::Node(_))
        });
        let transform =
            dispatch(opaque.into_iter().map(|(number, x)| (number, self.opaque_transform(x))));
        let compute = dispatch(computed.into_iter().map(|(number, x)| (number, self.compute(x))));
        let complex = dispatch(model.complex_patterns.iter().map(|x| self.complex(x)).enumerate());
        for id in model.operand_frags.indices() {
            let mut transform = |id| {
                let Transform { input, body, .. }: &Transform = &model.transforms[id];
                self.function(body, Role::Transform(input))
            };
            let function = operand_frags::function(model, compiled, id, &mut transform);
            self.functions.push(function);
        }
        let custom_select = self.custom_select(compiled);
        let post_select = self.post_select(compiled);
        let operand_methods = self.operand_methods(compiled);
        let rt = quote!(::isel_runtime);
        quote! {
            fn predicate(&self, number: u32) -> bool { #predicate }
            fn pointer_type(&self) -> #rt::ValueType { self.0.pointer_type() }
            fn test(&self, number: u32, dag: &#rt::Dag, node: #rt::Value, operands: &[#rt::Value]) -> bool { #test }
            fn compute(&self, number: u32, dag: &#rt::Dag, inputs: &[#rt::Value]) -> i128 { #compute }
            fn transform(&mut self, number: u32, dag: &mut #rt::Dag, node: #rt::Value) -> #rt::Value { #transform }
            fn complex(&mut self, number: u32, dag: &mut #rt::Dag, site: #rt::Site, results: &mut [#rt::Value]) -> bool {
                #complex
            }
            fn custom_select(&mut self, dag: &mut #rt::Dag, node: #rt::Value)
                -> ::core::result::Result<::core::option::Option<#rt::Results>, #rt::Refusal> { #custom_select }
            fn post_select(&mut self, number: u16, function: &mut #rt::MachineFunction, inst: &mut #rt::MachineInst)
                -> ::core::result::Result<(), #rt::Refusal> { #post_select }
            #operand_methods
        }
    }

    /// The methods that run `EncoderMethod`s and `PrintMethod`s, if there are any.
    fn operand_methods(&mut self, Compiled { calls, .. }: &Compiled) -> Option<TokenStream> {
        let mut arms = |all: &indexmap::IndexMap<String, Code>, role, more: TokenStream| {
            let call = |code| {
                let function = self.function(code, role);
                quote!(#function(self.0.subtarget(), site.imm, site.operand, site.operands, site #more))
            };
            dispatch(all.values().map(call).enumerate())
        };
        let encode = arms(&calls.encoders, Role::Encoder, quote!());
        let print = arms(&calls.printers, Role::Printer, quote!(, text));
        (calls.encoders.len() + calls.printers.len() > 0).then(|| quote! {
            fn encode_operand(&self, number: u32, site: ::isel_runtime::OperandSite<'_>)
                -> ::core::option::Option<i64> { #encode }
            fn print_operand(&self, number: u32, site: ::isel_runtime::OperandSite<'_>, text: &str)
                -> ::std::string::String { #print }
        })
    }

    /// Adds the function of a code block, and gives its name.
    fn function(&mut self, code: &Code, role: Role<'_>) -> Ident {
        let name = format_ident!("__isel_block_{}", self.functions.len());
        self.functions.push(self.blocks.function(&name, code, role, &self.subtarget));
        name
    }

    fn foreign(&mut self, kind: &str, name: &str, code: &Code, signature: TokenStream) -> Ident {
        let (doc, name) =
            (format!("The {kind} with this code:{}", quoted(&code.text)), format!("{kind}_{name}"));
        self.hooks.foreign(Hook { name: &name, record: code.record, doc, signature }, &self.blocks)
    }

    fn hook(&mut self, hook: Hook<'_>) -> Ident {
        if self.model.rust_code_blocks {
            self.hooks.named(hook, &mut self.blocks)
        } else {
            self.hooks.foreign(hook, &self.blocks)
        }
    }

    fn predicate(&mut self, Predicate { name, condition }: &Predicate) -> TokenStream {
        if !self.model.rust_code_blocks {
            let method = self.foreign("predicate", name, condition, quote!((&self) -> bool));
            return quote!(self.0.#method());
        }
        let function = self.function(condition, Role::Predicate);
        quote!(#function(self.0.subtarget()))
    }

    fn test(&mut self, fragment: &Fragment) -> TokenStream {
        let Some((input, code)) = fragment.test.as_ref().and_then(|test| test.code.as_ref()) else {
            unreachable!("only fragments with code are numbered")
        };
        let role = Role::Test(*input);
        let arguments = match input {
            CodeInput::Node => quote!(dag, node),
            CodeInput::NodeAndOperands => quote!(dag, node, operands),
            CodeInput::Integer => {
                quote!(dag.ty(node).sign_extend(dag.payload(node)), dag.payload(node))
            }
            CodeInput::Float => quote!(dag.payload(node)),
        };
        if !self.model.rust_code_blocks {
            let parameters = role.parameters();
            let method =
                self.foreign("test", &fragment.name, code, quote!((&self, #parameters) -> bool));
            return quote!(self.0.#method(#arguments));
        }
        let function = self.function(code, role);
        quote!(#function(self.0.subtarget(), #arguments))
    }

    fn opaque_transform(&mut self, Transform { name, body, .. }: &Transform) -> TokenStream {
        let rt = quote!(::isel_runtime);
        let signature = quote!((&mut self, dag: &mut #rt::Dag, node: #rt::Value) -> #rt::Value);
        let method = self.foreign("transform", name, body, signature);
        quote!(self.0.#method(dag, node))
    }

    fn compute(&mut self, Transform { name, input, body }: &Transform) -> TokenStream {
        let signed = |index: usize| quote!(::isel_runtime::format::number_at(dag, inputs[#index]));
        let role = Role::Transform(input);
        let arguments = match input {
            TransformInput::Node(_) => {
                let imm = signed(0);
                quote!(#imm, dag.payload(inputs[0]), dag, inputs[0])
            }
            TransformInput::Integers(names) => {
                let values = (0..names.len()).map(signed);
                quote!(#(#values),*)
            }
        };
        if !self.model.rust_code_blocks {
            let parameters = role.parameters();
            let method = self.foreign("transform", name, body, quote!((&self, #parameters) -> i64));
            return quote!(self.0.#method(#arguments).into());
        }
        let function = self.function(body, role);
        quote!(#function(self.0.subtarget(), #arguments))
    }

    fn complex(&mut self, pattern: &ComplexPattern) -> TokenStream {
        let rt = quote!(::isel_runtime);
        let wanted =
            [(Properties::WANT_ROOT, quote!(root)), (Properties::WANT_PARENT, quote!(parent))];
        let context: Vec<_> =
            wanted.into_iter().filter(|x| pattern.properties.contains(x.0)).map(|x| x.1).collect();
        let mut doc =
            format!("Matches `value` for the complex pattern `{}`.", identifier(&pattern.name));
        let count = pattern.result_count;
        let mut checks = TokenStream::new();
        let (ty, values) = match &pattern.results {
            None => (quote!([#rt::Value; #count]), quote!(found)),
            Some(results) => {
                let names: Vec<_> =
                    results.iter().map(|result| format!("`{}`", result.name)).collect();
                doc += &format!(" Gives {}.", names.join(", "));

                let values = results.iter().enumerate().map(|(index, result)| {
                    let index = Literal::usize_unsuffixed(index);
                    let value = if count == 1 { quote!(found) } else { quote!(found.#index) };
                    if result.is_immediate {
                        checks.extend(quote!(&& #rt::format::fits(#value.into(), 32)));
                        quote!(dag.target_constant(#rt::ValueType::I32, #value as u64))
                    } else {
                        value
                    }
                });
                (operand_frags::result_type(results), quote!([#(#values),*]))
            }
        };
        let signature = quote! {
            (&mut self, dag: &mut #rt::Dag, value: #rt::Value #(, #context: #rt::Value)*) -> ::core::option::Option<#ty>
        };
        let call = match pattern.fragments.map(operand_frags::name) {
            Some(function) => quote!(#function(self, dag, site.value)),
            None => {
                let method = self.hook(Hook {
                    name: &pattern.method,
                    record: pattern.record,
                    doc,
                    signature,
                });
                quote!(self.0.#method(dag, site.value #(, site.#context)*))
            }
        };
        quote! {
            match #call {
                ::core::option::Option::Some(found) if true #checks => {
                    results.copy_from_slice(&#values);
                    true
                }
                _ => false,
            }
        }
    }

    fn custom_select(&mut self, compiled: &Compiled) -> TokenStream {
        let (rt, model) = (quote!(::isel_runtime), self.model);
        let attempts = model.custom_selects.iter().map(|custom| {
            let node = identifier(&model.operators[custom.operator].name);
            let doc = format!("Selects a `{node}` that no pattern matches. Gives what replaces each result: data, chain, glue.");
            let signature = quote! {
                (&mut self, dag: &mut #rt::Dag, node: #rt::Value)
                    -> ::core::result::Result<::core::option::Option<#rt::Results>, #rt::Refusal>
            };
            let method = self.hook(Hook { name: &custom.method, record: custom.record, doc, signature });
            let opcode = compiled.numbering.opcodes[custom.operator].index();
            quote! {
                if dag.opcode(node).index() == #opcode {
                    if let found @ ::core::option::Option::Some(_) = self.0.#method(dag, node)? {
                        return ::core::result::Result::Ok(found);
                    }
                }
            }
        });
        quote!(#(#attempts)* ::core::result::Result::Ok(::core::option::Option::None))
    }

    fn post_select(&mut self, compiled: &Compiled) -> TokenStream {
        let rt = quote!(::isel_runtime);
        let arms = compiled.calls.post_select.iter().map(|(name, &record)| {
            let doc = "Adjusts an instruction before it is appended to the function.".to_owned();
            let signature = quote! {
                (&mut self, function: &mut #rt::MachineFunction, inst: &mut #rt::MachineInst)
                    -> ::core::result::Result<(), #rt::Refusal>
            };
            let method = self.hook(Hook { name, record, doc, signature });
            quote!(self.0.#method(function, inst))
        });
        dispatch(arms.enumerate())
    }
}
