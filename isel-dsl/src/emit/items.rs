//! The enums and constants that name a file's instructions, registers, nodes and phases.

use isel_runtime::InstId;
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::allow_lints;
use super::names::Scope;
use crate::model::Model;
use crate::table::Numbering;

pub(super) fn items(model: &Model, numbering: &Numbering) -> TokenStream {
    let instructions =
        numbering.instruction_order.iter().enumerate().map(|(number, id)| match *id {
            Some(id) => &*model.instructions[id].name,
            None => InstId::STANDARD[number],
        });
    let classes = numbering.class_order.iter().map(|&id| &*model.classes[id].name);
    let inst = enumeration("A machine instruction.", quote!(Inst), quote!(InstId), instructions);
    let reg_class = enumeration("A register class.", quote!(RegClass), quote!(RegClassId), classes);

    let registers = numbering.register_order.iter().map(|&id| &*model.registers[id].name).zip(0..);
    let subregs = numbering.subreg_order.iter().map(|&id| &*model.subreg_indices[id].name).zip(0..);
    let nodes = model.operators.iter().zip(&numbering.opcodes).filter_map(|(operator, opcode)| {
        Some((&*operator.name, opcode.index().checked_sub(isel_runtime::Opcode::GENERIC_COUNT)?))
    });
    let phases =
        model.phases.iter().zip(&numbering.phases).map(|(name, phase)| (&**name, phase.0.into()));
    let reg = constants(quote!(PhysReg), quote!(PhysReg::new), registers);
    let subreg = constants(quote!(SubRegIndex), quote!(SubRegIndex), subregs);
    let node = constants(quote!(Opcode), quote!(Opcode::target), nodes);
    let phase = constants(quote!(Phase), quote!(Phase), phases);

    let allow = allow_lints();
    quote! {
        #inst
        impl ::core::convert::From<Inst> for ::isel_runtime::Opcode {
            #[inline]
            fn from(instruction: Inst) -> Self {
                Self::machine(instruction.id())
            }
        }
        #reg_class
        /// The registers, numbered in the order that they are defined.
        #allow pub mod reg { #reg }
        /// The subregister indices, numbered in the order that they are defined.
        #allow pub mod subreg { #subreg }
        /// The opcodes of the target's own nodes and of intrinsics.
        #allow pub mod node { #node }
        /// The phases of rewrites.
        #allow pub mod phase { #phase }
    }
}

/// A derived `Debug` would be a match with an arm for each variant, which compiles slowly.
fn enumeration<'a>(
    doc: &str,
    name: TokenStream,
    id: TokenStream,
    variants: impl Iterator<Item = &'a str>,
) -> TokenStream {
    let variants = Scope::all(&variants.collect::<Vec<_>>());
    let names = variants.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ");
    let allow = allow_lints();
    quote! {
        #[doc = #doc]
        #allow
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub enum #name { #(#variants),* }
        #allow
        impl #name {
            /// Its number in the description.
            #[inline]
            pub const fn id(self) -> ::isel_runtime::#id {
                ::isel_runtime::#id(self as _)
            }
        }
        impl ::core::convert::From<#name> for ::isel_runtime::#id {
            #[inline]
            fn from(value: #name) -> Self {
                value.id()
            }
        }
        #allow
        impl ::core::fmt::Debug for #name {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.write_str(#names.split(' ').nth(*self as usize).unwrap_or_default())
            }
        }
    }
}

fn constants<'a>(
    ty: TokenStream,
    make: TokenStream,
    items: impl Iterator<Item = (&'a str, usize)>,
) -> TokenStream {
    let (names, numbers): (Vec<_>, Vec<_>) = items.unzip();
    let (names, numbers) = (Scope::all(&names), numbers.into_iter().map(Literal::usize_unsuffixed));
    quote!(#(pub const #names: ::isel_runtime::#ty = ::isel_runtime::#make(#numbers);)*)
}
