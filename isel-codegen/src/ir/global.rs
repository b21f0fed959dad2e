//! Functions, variables and aliases.

use super::{Attachments, Attributes, Body, Location, Operand, Signature, TypeId, id};
use std::sync::Arc;

id! {
    /// A function, variable or alias of a module.
    GlobalId
}

/// The name of a global.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Name {
    /// The name of its symbol.
    Text(Arc<str>),
    /// It has none, and LLVM's text refers to it by this number.
    Number(u32),
}

impl Name {
    /// The name of the symbol, if there is one.
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}

macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident { $first:ident $first_keyword:literal $(, $variant:ident $keyword:literal)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub enum $name {
            #[doc = concat!("`", $first_keyword, "`.")]
            #[default]
            $first,
            $(#[doc = concat!("`", $keyword, "`.")] $variant,)*
        }

        impl $name {
            /// Its word in LLVM's text.
            pub fn keyword(self) -> &'static str {
                match self {
                    Self::$first => $first_keyword,
                    $(Self::$variant => $keyword,)*
                }
            }

            pub(crate) fn from_keyword(word: &str) -> Option<Self> {
                match word {
                    $first_keyword => Some(Self::$first),
                    $($keyword => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

keywords! {
    /// How a linker treats a global's symbol.
    Linkage {
        External "external", Private "private", Internal "internal",
        AvailableExternally "available_externally", LinkOnce "linkonce", LinkOnceOdr "linkonce_odr",
        Weak "weak", WeakOdr "weak_odr", Common "common", Appending "appending", ExternWeak "extern_weak"
    }
}

keywords! {
    /// Whether other shared objects see a global's symbol, and may replace it.
    Visibility { Default "default", Hidden "hidden", Protected "protected" }
}

impl Linkage {
    /// Whether only this module sees the symbol.
    pub fn is_local(self) -> bool {
        matches!(self, Self::Private | Self::Internal)
    }
}

/// What few globals state. Each is named after its keyword in LLVM's text.
#[derive(Clone, Debug, Default, PartialEq)]
#[allow(missing_docs)]
#[non_exhaustive]
pub struct Properties {
    /// `dllimport` or `dllexport`.
    pub dll_storage: Option<&'static str>,
    /// The model of thread-local storage, which is empty for the general one.
    pub thread_local: Option<String>,
    pub externally_initialized: bool,
    pub section: Option<String>,
    pub partition: Option<String>,
    pub code_model: Option<String>,
    pub comdat: Option<String>,
    /// The keywords that tell sanitizers how to treat a variable.
    pub sanitizers: Vec<&'static str>,
    /// The attributes of a variable.
    pub attributes: Attributes,
    pub gc: Option<String>,
    pub prefix: Option<Operand>,
    pub prologue: Option<Operand>,
    pub personality: Option<Operand>,
}

/// A function's declaration or definition.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Function {
    /// The type of its result.
    pub result: TypeId,
    /// The types of its parameters.
    pub parameters: Vec<TypeId>,
    /// How it is called.
    pub signature: Signature,
    /// Its code. A declaration has no blocks.
    pub body: Body,
}

impl Function {
    /// A declaration in C's calling convention.
    pub fn new(result: TypeId, parameters: Vec<TypeId>) -> Self {
        Self { result, parameters, signature: Signature::default(), body: Body::default() }
    }
}

/// What kind of thing a global is.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum GlobalKind {
    /// A function.
    Function(Box<Function>),
    /// One of LLVM's intrinsics that has no declaration. Each call states its types.
    Intrinsic,
    /// A variable.
    Variable {
        /// The type of its contents.
        ty: TypeId,
        /// Whether it is never written.
        constant: bool,
        /// Its first value, if this module defines it.
        initializer: Option<Operand>,
    },
    /// Another name for an address.
    Alias {
        /// The type of what is there.
        ty: TypeId,
        /// The address.
        target: Operand,
        /// Whether the target is a function that the loader calls to get the address: an `ifunc`.
        is_resolved_by_loader: bool,
    },
}

/// A function, variable or alias.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Global {
    /// Its name. [`Module::rename`](super::Module::rename) changes it.
    pub name: Name,
    /// What it is.
    pub kind: GlobalKind,
    /// The address space that it is in.
    pub address_space: u32,
    /// How a linker treats it.
    pub linkage: Linkage,
    /// Whether other shared objects see it.
    pub visibility: Visibility,
    /// Whether it states that it is in the same shared object as the code that uses it.
    pub dso_local: bool,
    /// `unnamed_addr` or `local_unnamed_addr`, if its address does not matter.
    pub unnamed_addr: Option<&'static str>,
    /// The alignment in bytes that it states.
    pub align: Option<u32>,
    /// What else it states, if anything.
    pub properties: Option<Box<Properties>>,
    /// Its metadata.
    pub attachments: Attachments,
    /// Where it comes from.
    pub location: Location,
}

impl Global {
    /// An external global in address space 0.
    pub fn new(name: Name, kind: GlobalKind) -> Self {
        Self {
            name,
            kind,
            address_space: 0,
            linkage: Linkage::External,
            visibility: Visibility::Default,
            dso_local: false,
            unnamed_addr: None,
            align: None,
            properties: None,
            attachments: Attachments::default(),
            location: Location::default(),
        }
    }

    /// The function, if this is one.
    #[inline]
    pub fn as_function(&self) -> Option<&Function> {
        if let GlobalKind::Function(function) = &self.kind { Some(function) } else { None }
    }

    /// The function, to be changed.
    pub fn as_function_mut(&mut self) -> Option<&mut Function> {
        if let GlobalKind::Function(function) = &mut self.kind { Some(function) } else { None }
    }

    /// The function, if this is one that has code.
    pub fn as_definition(&self) -> Option<&Function> {
        self.as_function().filter(|function| !function.body.is_empty())
    }

    /// The name, if this is one of LLVM's intrinsics.
    pub fn as_intrinsic(&self) -> Option<&str> {
        let is_callable = matches!(self.kind, GlobalKind::Function(_) | GlobalKind::Intrinsic);
        self.name.as_text().filter(|name| is_callable && name.starts_with("llvm."))
    }

    /// Whether no other shared object can provide it.
    pub fn is_local(&self) -> bool {
        self.dso_local
            || self.linkage.is_local()
            || self.visibility != Visibility::Default && self.linkage != Linkage::ExternWeak
    }

    /// What few globals state, to be changed.
    pub fn properties_mut(&mut self) -> &mut Properties {
        self.properties.get_or_insert_default()
    }
}
