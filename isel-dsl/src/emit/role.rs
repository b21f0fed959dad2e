//! What each kind of code block sees and gives.

use proc_macro2::TokenStream;

use super::names::identifier;
use crate::model::{CodeInput, TransformInput};

const RUNTIME: &str = "::isel_runtime::";

#[derive(Clone, Copy)]
pub(super) enum Role<'a> {
    Predicate,
    Test(CodeInput),
    Transform(&'a TransformInput),
    Encoder,
    Printer,
}

impl Role<'_> {
    /// The block's variables besides `subtarget`, each with its type.
    pub fn variables(self) -> Vec<(String, &'static str)> {
        let (imm, bits) = (("imm", "i64"), ("bits", "u64"));
        let (dag, node) = (("dag", "&::isel_runtime::Dag"), ("node", "::isel_runtime::Value"));
        let operand = ("operand", "::isel_runtime::Operand");
        let operands = ("operands", "&[::isel_runtime::Operand]");
        let site = ("site", "::isel_runtime::OperandSite<'_>");
        let fixed: &[_] = match self {
            Self::Encoder => &[imm, operand, operands, site],
            Self::Printer => &[imm, operand, operands, site, ("text", "&str")],
            Self::Predicate => &[],
            Self::Test(CodeInput::Node) => &[dag, node],
            Self::Test(CodeInput::NodeAndOperands) => {
                &[dag, node, ("operands", "&[::isel_runtime::Value]")]
            }
            Self::Test(CodeInput::Integer) => &[imm, bits],
            Self::Test(CodeInput::Float) => &[bits],
            Self::Transform(TransformInput::Node(_)) => &[imm, bits, dag, node],
            Self::Transform(TransformInput::Integers(names)) => {
                return names.iter().map(|name| (identifier(name).to_string(), "i64")).collect();
            }
        };
        fixed.iter().map(|&(name, ty)| (name.to_owned(), ty)).collect()
    }

    /// The type of the block's value, unless several will do.
    pub fn result(self) -> Option<&'static str> {
        match self {
            Self::Predicate | Self::Test(_) => Some("bool"),
            Self::Transform(_) => None,
            Self::Encoder => Some("::core::option::Option<i64>"),
            Self::Printer => Some("::std::string::String"),
        }
    }

    /// The variables as a list of parameters.
    pub fn parameter_text(self) -> String {
        let each = self.variables().into_iter().map(|(name, ty)| format!("{name}: {ty}"));
        each.collect::<Vec<_>>().join(", ")
    }

    pub fn parameters(self) -> TokenStream {
        self.parameter_text().parse().expect("these are identifiers and our own types")
    }

    /// One sentence for a message.
    pub fn describe(self) -> String {
        let (owner, result) = match self {
            Self::Predicate => ("a predicate", "a `bool`"),
            Self::Encoder => ("an operand's encoder", "an `Option<i64>`"),
            Self::Printer => ("an operand's printer", "a `String`"),
            Self::Test(CodeInput::Integer | CodeInput::Float) => ("a constant's test", "a `bool`"),
            Self::Test(_) => ("a fragment's test", "a `bool`"),
            Self::Transform(_) => ("a transform", "the new value itself: an integer or a `bool`"),
        };
        let variables = self.variables().into_iter();
        let seen = variables.map(|(name, ty)| format!("`{name}: {}`", ty.replace(RUNTIME, "")));
        let seen = seen.collect::<Vec<_>>().join(", ");
        let and = if seen.is_empty() { "" } else { " and " };
        format!("{owner} sees {seen}{and}`subtarget`, and gives {result}")
    }
}
