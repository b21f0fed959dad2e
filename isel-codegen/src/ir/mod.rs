//! The IR: a module of functions in SSA form, with the instructions and the meaning of LLVM's.
//!
//! A [`Module`] owns all that it holds. Get one from [`llvm::read`](crate::llvm::read) or make one
//! with a [`Builder`], edit it through its [`Body`]s, check it with [`Module::verify`], and print it
//! with `Display`.
//!
//! ```
//! use isel_codegen::ir::{DataLayout, Module, Op, TypeId};
//!
//! let mut module = Module::new(DataLayout::default());
//! let double = module.add_function("double", TypeId::I32, &[TypeId::I32]);
//! module.build(double, |builder| {
//!     let x = builder.argument(0);
//!     let sum = builder.binary(Op::Add, x, x);
//!     builder.ret(Some(sum));
//! });
//! module.verify()?;
//! assert!(module.to_string().contains("%2 = add i32 %0, %0"));
//! # Ok::<(), isel_codegen::Error>(())
//! ```

mod assembly;
mod attributes;
mod body;
mod builder;
mod calls;
mod edit;
mod global;
mod layout;
mod metadata;
mod module;
mod op;
mod operand;
mod pack;
mod shards;
mod types;
mod verify;

pub use assembly::{AsmConstraint, AsmRole, InlineAsm};
pub use attributes::{Attribute, AttributeValue, Attributes, Passing, Signature};
pub use body::{Block, BlockId, Body, CallId, CallSite, Instruction, LocalNames, ValueId};
pub use builder::Builder;
pub use calls::IntrinsicCall;
pub(crate) use calls::is_type_suffix;
pub use calls::stem;
pub use global::{Function, Global, GlobalId, GlobalKind, Linkage, Name, Properties, Visibility};
pub use layout::DataLayout;
pub use metadata::{Attachments, Metadata, MetadataId, Node, NodeId, TextId};
pub use module::{FileId, Location, Module, ScopeId};
pub use op::{Access, Flags, Op, OpClass};
pub use operand::{Bits, Constant, ConstantId, Operand, Source};
pub use types::{Type, TypeId, Types};

/// Defines a 32-bit id that indexes an `IndexVec`.
macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        index_vec::define_index_type! {
            $(#[$doc])*
            pub struct $name = u32;
            DISABLE_MAX_INDEX_CHECK = true;
        }
    };
}
use id;
