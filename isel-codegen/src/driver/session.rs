//! A target with the tables and buffers that one thread needs to select for it.

use super::{Clock, Options, Selection, Step, for_each_function};
use crate::inspect::Stage;
use crate::ir::{DataLayout, Module};
use crate::passes::Passes;
use crate::{Error, ErrorKind, Target};
use isel_machine::Backend;
use isel_runtime::isa::Machine;
use isel_runtime::{Dag, Emitter, MachineFunction, Value};
use std::sync::Arc;

/// Selects one module after another, and keeps its tables and buffers between them.
pub struct Session<T> {
    pub(crate) target: T,
    pub(crate) options: Options,
    pub(super) passes: Passes,
    pub(super) knows_predicates: bool,
    pub(super) dag: Dag,
    pub(super) order: Vec<Value>,
    pub(super) emitter: Emitter,
    pub(crate) machine: MachineFunction,
    /// The `Machine`, if its records lower calls. Selection needs it for nothing else.
    pub(crate) native: Option<Arc<Machine>>,
    /// It is loaded for the first native code.
    pub(crate) backend: Option<Backend<'static>>,
}

/// A module that is valid and has been through its target's preparation.
pub struct Prepared(pub(crate) Module);

impl std::ops::Deref for Prepared {
    type Target = Module;

    fn deref(&self) -> &Module {
        &self.0
    }
}

impl<T: Target> Session<T> {
    /// A session for a target.
    pub fn new(target: T, options: &Options) -> Self {
        let description = &target.tables().description;
        let isa = &target.tables().isa;
        let native = isa.lowers_calls.then(|| isa.machine()).flatten().map(Arc::new);
        Self {
            passes: Passes::new(&target)
                .inspected_by(options.inspector.clone())
                .calling(native.clone()),
            native,
            backend: None,
            target,
            options: options.clone(),
            knows_predicates: false,
            dag: Dag::new(description),
            order: Vec::new(),
            emitter: Emitter::default(),
            machine: MachineFunction::new(description),
        }
    }

    /// The target, with what it has noted of the last module.
    pub fn target_mut(&mut self) -> &mut T {
        &mut self.target
    }

    /// The layout that a module for this target must have.
    pub fn data_layout(&self) -> DataLayout {
        DataLayout::new(self.target.data_layout())
    }

    /// Selects every function of a module, in order.
    ///
    /// # Errors
    /// Those of [`Self::prepare`], or of all the functions that cannot be selected.
    pub fn select(&mut self, module: Module) -> Result<Vec<MachineFunction>, Error> {
        let module = self.prepare(module)?;
        let keep = |all: &mut Vec<_>, _, _, session: &mut Self| {
            all.push(session.machine.clone());
            Ok(())
        };
        for_each_function(self, None, &module, Vec::new(), keep).map(|shares| shares.concat())
    }

    /// Verifies a module, gives it the target's triple if it has none, and runs the target's passes on it.
    ///
    /// # Errors
    /// If the module is not valid, or not for this target.
    pub fn prepare(&mut self, mut module: Module) -> Result<Prepared, Error> {
        let options = self.options.clone();
        let (mut clock, passes) = (Clock::start(&options), self.target.preparation());
        self.check_pass_names(passes.iter().map(|pass| pass.name))?;
        if *module.types.layout() != self.data_layout() {
            return Err(Error::of(
                ErrorKind::Options,
                "the module was made with another data layout than the target's",
            ));
        }
        module.verify()?;
        clock.lap(Step::Verify);
        options.print_after("read", 0, || format!("\n{module}"));
        options.apply_triple(&mut module);
        module.triple.get_or_insert_with(|| self.target.default_triple().to_owned());
        self.begin_module(&module)?;
        super::preparation::run(&mut self.target, &passes, &mut module, &options)?;
        module.renumber_scopes();
        clock.lap(Step::Prepare);
        options.monitor.iter().for_each(|monitor| monitor.expect(&module));
        Ok(Prepared(module))
    }

    /// Starts on a module, whose functions can then be selected one by one.
    ///
    /// # Errors
    /// If the module was prepared for another target.
    pub fn begin<'a>(&'a mut self, module: &'a Prepared) -> Result<Selection<'a, T>, Error> {
        self.begin_module(module)?;
        Ok(Selection::new(self, module))
    }

    fn begin_module(&mut self, module: &Module) -> Result<(), Error> {
        let began = self.target.begin_module(module, module.triple.as_deref().unwrap_or_default());
        began.map_err(|why| {
            Error::of(ErrorKind::Unsupported, why.to_string()).at(module, module.triple_location)
        })
    }

    fn check_pass_names(
        &self,
        preparation: impl Iterator<Item = &'static str> + Clone,
    ) -> Result<(), Error> {
        if self.options.print_after.is_empty() {
            return Ok(());
        }
        let later = self.target.tables().isa.has_machine().then(|| self.target.machine_passes());
        let later: Vec<_> = later.iter().flatten().map(|pass| pass.name).collect();
        let names = ["read"]
            .into_iter()
            .chain(preparation)
            .chain(Stage::ALL.map(Stage::name))
            .chain(["emit"])
            .chain(self.target.after_selection().iter().map(|pass| pass.name))
            .chain(later);
        let unknown = self
            .options
            .print_after
            .iter()
            .find(|wanted| names.clone().all(|name| name != *wanted));
        let Some(unknown) = unknown else { return Ok(()) };
        let note = format!("the passes are, in order: {}", names.collect::<Vec<_>>().join(", "));
        Err(Error::of(ErrorKind::Options, format!("there is no pass `{unknown}`")).with_note(note))
    }
}
