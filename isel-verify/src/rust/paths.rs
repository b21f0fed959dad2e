//! The values and types that paths name.

use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::{Fields, GenericArgument, Item, ItemEnum, PathArguments, Token, Type};

use super::integers::IntType;
use super::items::{Found, Target};
use super::modules::Namespace;
use super::{Outcome, Translator, Val};

/// `None` if a segment has generic arguments, which may choose among several items.
pub(super) fn names_of(path: &syn::Path) -> Option<Vec<String>> {
    let name = |it: &syn::PathSegment| it.arguments.is_none().then(|| it.ident.unraw().to_string());
    path.leading_colon
        .iter()
        .map(|_| Some("::".into()))
        .chain(path.segments.iter().map(name))
        .collect()
}

pub(super) fn segments(path: &syn::ExprPath) -> Option<Vec<String>> {
    names_of(&path.path).filter(|_| path.qself.is_none())
}

/// A variant of an enum that has no fields and no discriminants.
#[derive(Clone, Copy)]
pub struct Variant {
    pub position: usize,
    pub count: usize,
    /// `PartialEq` and `PartialOrd` are derived, and so go by position.
    pub derives_equality: bool,
    pub derives_order: bool,
}

impl Variant {
    fn new(owner: &ItemEnum, position: usize) -> Option<Self> {
        let derives = |name| {
            let lists = owner.attrs.iter().filter(|it| it.path().is_ident("derive"));
            let parser = Punctuated::<syn::Path, Token![,]>::parse_terminated;
            lists.flat_map(|it| it.parse_args_with(parser)).flatten().any(|it| it.is_ident(name))
        };
        let is_plain =
            |it: &syn::Variant| matches!(it.fields, Fields::Unit) && it.discriminant.is_none();
        owner.variants.iter().all(is_plain).then(|| Self {
            position,
            count: owner.variants.len(),
            derives_equality: derives("PartialEq"),
            derives_order: derives("PartialOrd"),
        })
    }
}

impl<'a> Translator<'a> {
    pub(super) fn local(&self, path: &[String]) -> Option<Val> {
        let [wanted] = path else { return None };
        self.scope.iter().rev().find(|(name, _)| name == wanted).map(|(_, value)| value.clone())
    }

    /// Keeps the reason for a doubt, for the message.
    pub(super) fn find(&mut self, path: &[String], space: Namespace) -> Found<'a> {
        let found = self.items.find(path, space, self.home);
        if let Target::Doubtful(why) = &found.target {
            self.doubt = Some(why.clone());
        }
        found
    }

    pub(super) fn path(&mut self, path: &[String]) -> Outcome<Option<Val>> {
        if let Some(value) = self.local(path) {
            return Ok(Some(value));
        }
        let found = self.find(path, Namespace::Value);
        Ok(match (found.target, &found.rest[..]) {
            (Target::Item(Item::Const(constant)), _) => {
                Some(self.inside(found.home, vec![], |this| {
                    let hint = this.held_type(&constant.ty);
                    this.expression(&constant.expr, hint)
                })?)
            }
            (Target::Variant(owner, position), _) => {
                Variant::new(owner, position).map(Val::Variant)
            }
            (Target::Undeclared, [name]) if name == "None" => {
                Some(Val::Maybe(self.terms.truth(false), None))
            }
            (Target::Undeclared, [owner, name]) => {
                IntType::named(owner).and_then(|ty| self.limit(ty, name)).map(Val::Int)
            }
            _ => None,
        })
    }

    /// The last segment of a type's path, if that is one name and nothing declares it.
    fn prelude_type<'t>(&mut self, ty: &'t Type) -> Option<&'t syn::PathSegment> {
        let Type::Path(syn::TypePath { qself: None, path }) = ty else { return None };
        let segment = path.segments.first().filter(|_| path.segments.len() == 1)?;
        let name = [segment.ident.to_string()];
        let found = self.find(&name, Namespace::Type);
        (matches!(found.target, Target::Undeclared) && found.rest == name).then_some(segment)
    }

    pub(super) fn integer_type(&mut self, ty: &Type) -> Option<IntType> {
        IntType::named(&self.prelude_type(ty)?.ident.to_string())
    }

    /// The integer type that a type is, refers to or holds.
    pub(super) fn held_type(&mut self, ty: &Type) -> Option<IntType> {
        if let Type::Reference(syn::TypeReference { elem, .. })
        | Type::Array(syn::TypeArray { elem, .. }) = ty
        {
            return self.held_type(elem);
        }
        let segment = self.prelude_type(ty)?;
        match &segment.arguments {
            PathArguments::AngleBracketed(list) if segment.ident == "Option" => {
                let Some(GenericArgument::Type(held)) = list.args.first() else { return None };
                self.held_type(held)
            }
            _ => IntType::named(&segment.ident.to_string()),
        }
    }
}
