//! A test for each complex pattern that states a `Contract`.

use heck::ToSnakeCase;
use isel_runtime::ValueType;
use proc_macro2::TokenStream;
use quote::quote;

use super::allow_lints;
use super::names::Scope;
use crate::model::{Contract, Model, TypeKind};
use crate::table::Numbering;

/// `hooks` is an expression for the sets of hooks to try.
pub(super) fn tests(model: &Model, numbering: &Numbering, hooks: &TokenStream) -> TokenStream {
    let (mut names, allow) = (Scope::default(), allow_lints());
    let tests = model.complex_patterns.iter_enumerated().filter_map(|(id, pattern)| {
        let term = term(pattern.contract.as_ref()?, numbering);
        let name = names.fresh(&format!("contract_of_{}", pattern.name.to_snake_case()));
        let types = pattern.ty.0.iter().flat_map(|&(_, ty)| {
            match (model.types[ty].kind, numbering.types[ty]) {
                (TypeKind::Integer | TypeKind::Float, Some(ty)) => vec![ty],
                _ => vec![ValueType::I32, ValueType::I64, ValueType::F32],
            }
        });
        let (complex, results, types) =
            (id.raw(), pattern.result_count, types.map(ValueType::to_raw));
        Some(quote! {
            #[cfg(test)]
            #[test]
            #allow
            fn #name() {
                let hooks = ::core::iter::IntoIterator::into_iter(#hooks).map(Bound);
                let types = &[#(::isel_runtime::ValueType::from_raw(#types)),*];
                let contract = ::isel_runtime::oracle::contract::Contract {
                    complex: #complex, results: #results, types, term: #term,
                };
                contract.check(&TABLES, hooks).unwrap_or_else(|why| ::core::panic!("{}", why));
            }
        })
    });
    tests.collect()
}

fn term(contract: &Contract, numbering: &Numbering) -> TokenStream {
    let variant = match contract {
        Contract::Result(index) => quote!(Result(#index)),
        Contract::Integer(number) => quote!(Integer(#number)),
        Contract::Node(operator, operands) => {
            let opcode = numbering.opcodes[*operator].index();
            let operands = operands.iter().map(|operand| term(operand, numbering));
            quote!(Node(::isel_runtime::Opcode::from_index(#opcode), &[#(#operands),*]))
        }
    };
    quote!(::isel_runtime::oracle::contract::Term::#variant)
}
