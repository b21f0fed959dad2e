//! The passes that a function goes through, in order.

use super::steps::Steps;
use super::{Prepared, Session};
use crate::analysis::Flow;
use crate::build::Intrinsics;
use crate::inspect::Subject;
use crate::ir::{BlockId, Body, Function, GlobalId, Module};
use crate::{Error, Target};
use isel_runtime::MachineFunction;
use std::borrow::Cow;

/// Each block comes after those that dominate it. The code of a long function is made in the order of its text if
/// that allows, since later passes go over it in that order and would wait for memory at each block.
fn block_order<'a>(body: &Body, flow: &'a Flow) -> Cow<'a, [BlockId]> {
    const MANY_BLOCKS: usize = 1 << 10;
    if flow.order.len() > MANY_BLOCKS {
        let mut is_passed = vec![false; body.block_count()];
        let follows_dominator = |&block: &BlockId| {
            is_passed[block.index()] = true;
            is_passed[flow.immediate_dominator(block).index()]
        };
        let order: Vec<_> = body.blocks().filter(|&it| flow.is_reachable(it)).collect();
        if order.iter().all(follows_dominator) {
            return order.into();
        }
    }
    flow.order.as_slice().into()
}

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
                (Flow::new(&function.body), Default::default(), &mut Vec::new());
            let mut steps = Steps::begin(self, id, function, &flow, &uses, warnings)?;
            for &block in block_order(&function.body, &flow).iter() {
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
