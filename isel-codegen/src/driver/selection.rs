//! The passes that a function goes through, in order.

use super::steps::Steps;
use super::{Prepared, Session};
use crate::analysis::{Flow, Uses};
use crate::build::Intrinsics;
use crate::inspect::Subject;
use crate::ir::{Function, GlobalId, Module};
use crate::{Error, Target};
use isel_runtime::MachineFunction;

/// A [`Session`] at work on one module.
pub struct Selection<'a, T> {
    pub(super) session: &'a mut Session<T>,
    pub(super) module: &'a Module,
    pub(super) intrinsics: Intrinsics,
}

impl<'a, T: Target> Selection<'a, T> {
    pub(super) fn new(session: &'a mut Session<T>, module: &'a Prepared) -> Self {
        Self {
            intrinsics: Intrinsics::new(module, &session.target.tables().description),
            session,
            module,
        }
    }

    /// Selects one function. The next call reuses the result's memory.
    ///
    /// # Errors
    /// The first instruction that the target cannot compile.
    ///
    /// # Panics
    /// If the global is not one of the module's [definitions](Module::definitions).
    pub fn function(&mut self, id: GlobalId) -> Result<&mut MachineFunction, Error> {
        let function =
            self.module.global(id).as_definition().expect("the global is a function with code");
        self.session.machine.clear();
        if self.is_wanted(id, function) {
            let (flow, uses, warnings) =
                (Flow::new(&function.body), Uses::new(&function.body), &mut Vec::new());
            let mut steps = Steps::begin(self, id, function, &flow, &uses, warnings)?;
            for &block in &flow.order {
                steps.build(block)?;
                let outcome = (steps.lower())
                    .and_then(|()| steps.legalize())
                    .and_then(|()| steps.rewrite_late())
                    .and_then(|()| steps.select())
                    .and_then(|()| steps.schedule_and_emit());
                outcome.or_else(|failure| steps.report(failure))?;
            }
            steps.finish()?;
        }
        Ok(&mut self.session.machine)
    }

    /// An inspector may want only some functions.
    fn is_wanted(&self, id: GlobalId, function: &Function) -> bool {
        let (module, sources) = (self.module, self.session.passes.sources());
        let subject = Subject { module, global: module.global(id), function, sources };
        self.session
            .options
            .inspector
            .as_ref()
            .is_none_or(|inspector| inspector.get().begin_function(&subject))
    }
}
