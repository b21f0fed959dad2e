//! The `static` that holds the tables.

use isel_runtime::format::Program;
use isel_runtime::isa::Isa;
use isel_runtime::{Description, OperandDesc, RegClassDesc, SubRegDesc, Tables};
use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use super::allow_lints;

pub(super) fn tables(Tables { description, program, isa }: &Tables<'_>) -> TokenStream {
    let isa = self::isa(isa);
    let (description, program) = (self::description(description), self::program(program));
    let (allow, stamp) = (allow_lints(), isel_runtime::format::STAMP);
    quote! {
            /// The compiled patterns, and the description of nodes, registers and instructions.
            #allow
            pub static TABLES: ::isel_runtime::Tables<'static> = {
                use ::core::option::Option::{None, Some};
                use ::isel_runtime::{
                    Description, OperandDesc, PhysReg, RegClassDesc, RegClassId, RegisterList, SubRegDesc, Tables, ValueType, format::Program,
                };
                ::core::assert!(
        ::isel_runtime::format::STAMP == #stamp,
        "these tables were generated for another version of isel-runtime: generate them again"
    );
    Tables { description: #description, program: #program, isa: #isa }
            };
        }
}

fn isa(isa: &Isa<'_>) -> TokenStream {
    let &Isa { triple, data_layout, lowers_calls, machine, starts, instructions } = isa;
    let [machine, starts, instructions] = [machine, starts, instructions].map(Literal::byte_string);
    quote! {
        ::isel_runtime::isa::Isa {
            triple: #triple,
            data_layout: #data_layout,
            lowers_calls: #lowers_calls,
            machine: #machine,
            starts: #starts,
            instructions: #instructions,
        }
    }
}

fn program(program: &Program<'_>) -> TokenStream {
    let Program { files, predicates, tests, complex_patterns, transforms, .. } = program;
    let [roots, code, recipes, leaves, types, conditions, patterns, places] = [
        program.roots,
        program.code,
        program.recipes,
        program.leaves,
        program.types,
        program.conditions,
        program.patterns,
        program.places,
    ]
    .map(Literal::byte_string);
    let [selected, legalization] =
        [program.selected, program.legalization].map(Literal::byte_string);
    quote! {
        Program {
            selected: #selected,
            legalization: #legalization,
            roots: #roots,
            code: #code,
            recipes: #recipes,
            leaves: #leaves,
            types: #types,
            conditions: #conditions,
            patterns: #patterns,
            places: #places,
            files: &[#(#files),*],
            predicates: &[#(#predicates),*],
            tests: &[#(#tests),*],
            complex_patterns: &[#(#complex_patterns),*],
            transforms: &[#(#transforms),*],
        }
    }
}

fn description(description: &Description<'_>) -> TokenStream {
    let Description { text, first_intrinsic, .. } = description;
    let [registers, register_lists] =
        [description.registers, description.register_lists].map(Literal::byte_string);
    let subregister_indices = description.subregister_indices.iter().map(subregister_index);
    let [nodes, type_rules, instructions] =
        [description.nodes, description.type_rules, description.instructions]
            .map(Literal::byte_string);
    // Few operands are distinct: each is spelled out once, and is then one token.
    let mut distinct = indexmap::IndexMap::<_, _, rustc_hash::FxBuildHasher>::default();
    let mut name_of = |desc: &OperandDesc<'_>| {
        let next = distinct.len();
        let key = (desc.name.to_owned(), desc.class, desc.tied_to, desc.early_clobber);
        distinct.entry(key).or_insert_with(|| (format_ident!("O{next}"), operand(desc))).0.clone()
    };
    let operands: Vec<_> = description.operands.iter().map(&mut name_of).collect();
    let (names, values): (Vec<_>, Vec<_>) = distinct.into_values().unzip();
    let implicit = description.implicit_registers.iter().map(|register| register.number());
    let classes = description.classes.iter().map(class);
    quote! {
        Description {
            text: #text,
            nodes: #nodes,
            type_rules: #type_rules,
            first_intrinsic: #first_intrinsic,
            instructions: #instructions,
            operands: {
                #(const #names: OperandDesc<'static> = #values;)*
                &[#(#operands),*]
            },
            implicit_registers: &[#(PhysReg::new(#implicit)),*],
            classes: &[#(#classes),*],
            registers: #registers,
            register_lists: #register_lists,
            subregister_indices: &[#(#subregister_indices),*],
        }
    }
}

fn operand(&OperandDesc { name, class, tied_to, early_clobber }: &OperandDesc<'_>) -> TokenStream {
    let class =
        class.map(|class| class.0).map_or(quote!(None), |class| quote!(Some(RegClassId(#class))));
    let tied_to = tied_to.map_or(quote!(None), |result| quote!(Some(#result)));
    quote!(OperandDesc { name: #name, class: #class, tied_to: #tied_to, early_clobber: #early_clobber })
}

fn subregister_index(&SubRegDesc { name, bits, offset }: &SubRegDesc<'_>) -> TokenStream {
    let [bits, offset] = [bits, offset].map(|it| it.map_or(quote!(None), |it| quote!(Some(#it))));
    quote!(SubRegDesc { name: #name, bits: #bits, offset: #offset })
}

fn class(class: &RegClassDesc<'_>) -> TokenStream {
    let &RegClassDesc { name, types, allocatable, superclasses, bits, alignment, members } = class;
    let members = Literal::byte_string(members.0);
    let types = types.iter().map(|ty| ty.to_raw());
    let superclasses = superclasses.iter().map(|class| class.0);
    quote! {
        RegClassDesc {
            name: #name,
            types: &[#(ValueType::from_raw(#types)),*],
            allocatable: #allocatable,
            bits: #bits,
            alignment: #alignment,
            members: RegisterList(#members),
            superclasses: &[#(RegClassId(#superclasses)),*],
        }
    }
}
