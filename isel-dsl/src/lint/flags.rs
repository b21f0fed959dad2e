//! Instructions that read a flag which their pattern does not set.

use rustc_hash::FxHashSet;

use super::Linter;
use crate::diagnostics::Diagnostic;
use crate::findings::Lint;
use crate::patterns::{Analysis, Outcome, Step};

impl Linter<'_> {
    pub(super) fn unset_flags(&mut self) {
        let Analysis { records, model, patterns } = self.analysis;
        // A flag is a register that instructions write, and that is only in classes which are not allocated.
        let written = model.instructions.iter().flat_map(|it| &it.implicit_defs).copied();
        let mut flags: FxHashSet<_> = written.filter(|_| model.rust_code_blocks).collect();
        flags.retain(|&register| {
            let classes = &model.registers[register].classes;
            !classes.is_empty() && classes.iter().all(|&class| !model.classes[class].allocatable)
        });
        for pattern in patterns.selections.iter().filter(|_| !flags.is_empty()) {
            let Outcome::Replace { recipe, .. } = pattern.outcome else { continue };
            let steps = patterns.recipes[recipe].steps.iter().filter_map(|step| match step {
                Step::Instruction(step) => Some((step, &model.instructions[step.instruction])),
                _ => None,
            });
            for (position, (step, instruction)) in steps.clone().enumerate() {
                // Glue, or the operands that a pattern does not list, may bring the flag.
                let is_set = |flag| {
                    step.in_glue
                        || step.variadic_from.is_some()
                        || step.copies.iter().any(|copy| copy.0 == flag)
                        || steps
                            .clone()
                            .take(position)
                            .any(|(_, it)| it.implicit_defs.contains(&flag))
                };
                let mut read = instruction.implicit_uses.iter().filter(|it| flags.contains(it));
                if let Some(&flag) = read.find(|&&flag| !is_set(flag)) {
                    let (name, flag) = (&instruction.name, &model.registers[flag].name);
                    let message =
                        format!("'{name}' reads {flag}, which nothing in the result sets");
                    let warning = Diagnostic::warning(records.span(pattern.record), message)
                        .with_help(format!(
                            "give it the flag as a last operand: (in_reg {flag}, ...)"
                        ));
                    self.add(Lint::FlagNotSet, pattern.record, warning);
                }
            }
        }
    }
}
