//! The `Src:` and `Dst:` lines that `llvm-tblgen -gen-dag-isel` writes.

use std::fmt::{self, Display, Formatter};

use super::{Printer, Show, has_parentheses, op_name};
use crate::model::{Operator, Properties};
use crate::patterns::{Mark, NodeId, Op, Outcome};

/// LLVM has three nodes for all intrinsics, whose first operand says which.
pub(super) fn intrinsic_node(intrinsic: &Operator) -> &'static str {
    match (intrinsic.results, intrinsic.properties.contains(Properties::HAS_CHAIN)) {
        (0, _) => "intrinsic_void",
        (_, true) => "intrinsic_w_chain",
        (_, false) => "intrinsic_wo_chain",
    }
}

impl Printer<'_> {
    /// The lines for all selections that are in LLVM's table.
    pub fn llvm_listing(self) -> impl Display {
        Show(move |f: &mut Formatter<'_>| {
            for pattern in super::repeats::without_repeats(self) {
                let Outcome::Replace { result, .. } = pattern.outcome else { continue };
                f.write_str("Src: ")?;
                self.write_as_llvm(f, pattern.source)?;
                write!(f, " - Complexity = {}\nDst: ", pattern.complexity)?;
                self.write_as_llvm(f, result)?;
                f.write_str("\n")?;
            }
            Ok(())
        })
    }

    fn write_as_llvm(&self, f: &mut Formatter<'_>, node: NodeId) -> fmt::Result {
        let (model, trees) = (self.model, &self.patterns.trees);
        let op = trees[node].op;
        let intrinsic = if let Op::Operator(id) = op {
            Some(&model.operators[id]).filter(|it| it.intrinsic.is_some())
        } else {
            None
        };
        let name = intrinsic
            .map_or_else(|| op_name(self.records, model, op), |it| intrinsic_node(it).into());
        write!(f, "{}{name}", if has_parentheses(op) { "(" } else { "" })?;
        match self.patterns.open_types.get(&node) {
            Some(open) => write!(
                f,
                ":{{ *:[{}] }}",
                open.iter().map(|&ty| &*model.types[ty].name).collect::<Vec<_>>().join(" ")
            )?,
            None => trees
                .types(node)
                .iter()
                .try_for_each(|&ty| write!(f, ":{{ *:[{}] }}", model.types[ty].name))?,
        }
        let mut separator = " ";
        if let Some(number) = intrinsic.and_then(|it| it.intrinsic) {
            write!(f, " {number}:{{ *:[iPTR] }}")?;
            separator = ", ";
        }
        for &child in trees.children(node) {
            f.write_str(std::mem::replace(&mut separator, ", "))?;
            self.write_as_llvm(f, child)?;
        }
        if has_parentheses(op) {
            f.write_str(")")?;
        }
        let marks = trees.marks(node);
        for mark in marks {
            match *mark {
                Mark::Test { fragment, scope: 0 } => {
                    write!(f, "<<P:Predicate_{}>>", model.fragments[fragment].name)?
                }
                Mark::Test { fragment, scope } => {
                    write!(f, "<<P:{scope}:Predicate_{}>>", model.fragments[fragment].name)?
                }
                _ => {}
            }
        }
        for mark in marks {
            if let Mark::Transform(id) = *mark {
                write!(f, "<<X:{}>>", model.transforms[id].name)?;
            }
        }
        if let Some(name) = trees[node].name {
            write!(f, ":${}", self.patterns.names[name])?;
        }
        for mark in marks {
            if let Mark::TestOperand { scope, fragment, index } = *mark {
                write!(f, ":$pred:{scope}:{}", model.fragments[fragment].operands[index as usize])?;
            }
        }
        Ok(())
    }
}
