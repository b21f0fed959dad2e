//! The Rust type of a field, and the Rust for its values.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::{Facts, Made};
use crate::model::Meaning;
use crate::records::types::{Kind, Type};
use crate::records::{RecordId, Value, View};

/// What a list of fields calls the def itself.
pub(super) const OWN_NAME: &str = "NAME";

/// What a field holds.
pub(super) enum Column {
    Bit,
    Unsigned(u32),
    Int,
    Text,
    Instruction,
    Register,
    Class,
    SubReg,
    Node,
    ValueType,
    /// One feature or a list of them, as a set.
    Features,
    /// These two hold an index into the enums, or into the tables.
    Variant(usize),
    Row(usize),
    List(Box<Column>),
    /// Some def leaves it unset.
    Optional(Box<Column>),
}

impl Column {
    /// An expression of `value` that is in the order of [`Facts::sort_key`].
    pub fn key(&self, value: &TokenStream) -> Option<TokenStream> {
        Some(match self {
            Self::Bit
            | Self::Unsigned(_)
            | Self::Int
            | Self::Text
            | Self::Node
            | Self::ValueType
            | Self::Variant(_) => quote!(#value),
            Self::Instruction | Self::Class | Self::SubReg => quote!(#value.0),
            Self::Register => quote!(#value.to_raw()),
            Self::Features | Self::Row(_) | Self::List(_) | Self::Optional(_) => return None,
        })
    }
}

impl<'a> Facts<'a> {
    /// What `field` of `owner` holds in these defs. A mistake is one of `record`.
    pub(super) fn column(
        &mut self,
        record: RecordId,
        owner: RecordId,
        field: &str,
        defs: &[RecordId],
    ) -> Made<Column> {
        let records = self.records;
        let layout = &records.shape(owner).layout;
        let declared =
            records.symbol(field).and_then(|it| layout.position(it)).map(|at| layout.fields[at].ty);
        let column = match declared {
            _ if field == OWN_NAME => self.of_class(defs.first().copied().unwrap_or(owner)),
            declared => declared.and_then(|ty| self.of_type(ty)),
        };
        let Some(column) = column else {
            let message = format!(
                "'{field}' has no Rust type: it must hold bits, a number, a string, an instruction, a node, a register, \
                 a class, an index, a type, a feature, a def of a GenericEnum or a GenericTable, or a list of those"
            );
            return Err(self.error(record, message));
        };
        let is_unset =
            |&def: &RecordId| records.field(def, field).is_some_and(|it| self.is_unset(it));
        Ok(if defs.iter().any(is_unset) { Column::Optional(column.into()) } else { column })
    }

    fn is_unset(&self, value: Value) -> bool {
        match self.records.view(value) {
            View::Bits(bits) => !bits.is_empty() && bits.iter().all(|&bit| bit == Value::UNSET),
            view => matches!(view, View::Unset),
        }
    }

    fn of_type(&self, ty: Type) -> Option<Column> {
        Some(match self.records.kind(ty) {
            Kind::Bit => Column::Bit,
            &Kind::Bits(width @ ..=64) => Column::Unsigned(width.next_power_of_two().max(8)),
            Kind::Int => Column::Int,
            Kind::String => Column::Text,
            &Kind::List(element) => match self.of_type(element)? {
                Column::Features if self.records.element_type(element).is_none() => {
                    Column::Features
                }
                element => Column::List(element.into()),
            },
            Kind::Record(classes) => {
                let table = self.tables.iter().position(|it| classes.contains(&it.class));
                let own = classes.iter().find_map(|&class| self.of_class(class));
                // A table of instructions or nodes adds to them, and does not take their place.
                match own {
                    Some(Column::Variant(_)) | None => table.map(Column::Row).or(own)?,
                    Some(own) => own,
                }
            }
            _ => return None,
        })
    }

    /// What a def is that is, or derives from, `class`.
    fn of_class(&self, class: RecordId) -> Option<Column> {
        let is_a = |base| class == base || self.records.is_a(class, base);
        let built_in = [
            ("Instruction", Column::Instruction),
            ("Register", Column::Register),
            ("RegisterClass", Column::Class),
            ("SubRegIndex", Column::SubReg),
            ("SDPatternOperator", Column::Node),
            ("ValueType", Column::ValueType),
            ("SubtargetFeature", Column::Features),
        ];
        let built_in = built_in.into_iter().find(|it| self.records.class(it.0).is_some_and(is_a));
        built_in.map(|it| it.1).or(self
            .enums
            .iter()
            .position(|it| is_a(it.class))
            .map(Column::Variant))
    }

    pub(super) fn rust_type(&self, column: &Column) -> TokenStream {
        let rt = quote!(::isel_runtime);
        match column {
            Column::Bit => quote!(bool),
            Column::Unsigned(width) => {
                let name = quote::format_ident!("u{width}");
                quote!(#name)
            }
            Column::Int => quote!(i64),
            Column::Text => quote!(&'static str),
            Column::Instruction => quote!(#rt::InstId),
            Column::Register => quote!(#rt::PhysReg),
            Column::Class => quote!(#rt::RegClassId),
            Column::SubReg => quote!(#rt::SubRegIndex),
            Column::Node => quote!(#rt::Opcode),
            Column::ValueType => quote!(#rt::ValueType),
            Column::Features => quote!(Features),
            Column::Variant(index) => {
                let name = &self.enums[*index].name;
                quote!(#name)
            }
            Column::Row(index) => {
                let name = &self.tables[*index].row_name;
                quote!(&'static #name)
            }
            Column::List(element) => {
                let element = self.rust_type(element);
                quote!(&'static [#element])
            }
            Column::Optional(inner) => {
                let inner = self.rust_type(inner);
                quote!(::core::option::Option<#inner>)
            }
        }
    }

    pub(super) fn parameter_type(&self, column: &Column) -> TokenStream {
        if matches!(column, Column::Text) { quote!(&str) } else { self.rust_type(column) }
    }

    /// The runtime's number for a value, or the value itself.
    fn number(&self, column: &Column, value: Value) -> Option<i128> {
        let (numbering, def) = (self.numbering, value.as_def());
        let meaning = def.map(|def| self.model.meanings.of(def));
        Some(match (column, meaning) {
            (Column::Bit | Column::Int, _) => self.records.as_int(value)?.into(),
            (Column::Unsigned(_), _) => (self.records.as_int(value)? as u64).into(),
            (Column::Instruction, Some(Meaning::Instruction(id))) => {
                numbering.instructions[id].0.into()
            }
            (Column::Register, Some(Meaning::Register(id))) => {
                numbering.registers[id].to_raw().into()
            }
            (Column::Class, Some(Meaning::Class(id))) => numbering.classes[id].0.into(),
            (Column::SubReg, Some(Meaning::SubReg(id))) => numbering.subregs[id].0.into(),
            (Column::Node, Some(Meaning::Operator(id))) => numbering.opcodes[id].index() as i128,
            (Column::ValueType, Some(Meaning::Type(index))) => {
                numbering.types[self.model.meanings.type_at(index).simple()?]?.to_raw().into()
            }
            (Column::Variant(index), _) => self.enums[*index].variants.get(&def?)?.1.into(),
            (Column::Row(index), _) => *self.tables[*index].positions.get(&def?)? as i128,
            _ => return None,
        })
    }

    pub(super) fn sort_key(
        &self,
        column: &Column,
        value: Value,
    ) -> (Option<i128>, Option<&'a str>) {
        (self.number(column, value), self.records.as_str(value))
    }

    /// A value of the def `row`.
    pub(super) fn rust_value(&mut self, column: &Column, row: RecordId, value: Value) -> Made {
        self.spell(column, value).ok_or_else(|| {
            let message = format!(
                "{} cannot be written as Rust's `{}`",
                self.records.brief(value),
                self.rust_type(column).to_string().replace(":: isel_runtime :: ", "")
            );
            self.error(row, message)
        })
    }

    fn spell(&self, column: &Column, value: Value) -> Option<TokenStream> {
        let (records, rt) = (self.records, quote!(::isel_runtime));
        let number = || self.number(column, value).map(Literal::i128_unsuffixed);
        let with = |path: TokenStream| number().map(|number| quote!(#rt::#path(#number)));
        match column {
            Column::Bit => records.as_bool(value).map(|bit| quote!(#bit)),
            Column::Unsigned(_) | Column::Int => number().map(|number| quote!(#number)),
            Column::Text => records.as_str(value).map(|text| quote!(#text)),
            Column::Instruction => with(quote!(InstId)),
            Column::Register => with(quote!(PhysReg::from_raw)),
            Column::Class => with(quote!(RegClassId)),
            Column::SubReg => with(quote!(SubRegIndex)),
            Column::Node => with(quote!(Opcode::from_index)),
            Column::ValueType => with(quote!(ValueType::from_raw)),
            Column::Features => {
                let listed = records.as_list(value).unwrap_or(std::slice::from_ref(&value));
                Some(
                    self.implied_by(
                        listed.iter().map(|it| it.as_def()).collect::<Option<Vec<_>>>()?,
                    ),
                )
            }
            Column::Variant(index) => {
                let owner = &self.enums[*index];
                let (name, (variant, _)) = (&owner.name, owner.variants.get(&value.as_def()?)?);
                Some(quote!(#name::#variant))
            }
            Column::Row(index) => {
                let (name, position) = (&self.tables[*index].name, number()?);
                Some(quote!(&#name[#position]))
            }
            Column::List(element) => {
                let elements = records.as_list(value)?.iter().map(|&it| self.spell(element, it));
                let elements = elements.collect::<Option<Vec<_>>>()?;
                Some(quote!(&[#(#elements),*]))
            }
            Column::Optional(_) if self.is_unset(value) => {
                Some(quote!(::core::option::Option::None))
            }
            Column::Optional(inner) => {
                self.spell(inner, value).map(|it| quote!(::core::option::Option::Some(#it)))
            }
        }
    }
}
