//! Runs each pass on a function or a block, times it, shows its result, and words its failure.

use super::{Clock, LogEntry, Options, Selection, Session, Step};
use crate::analysis::{Flow, Uses};
use crate::build::{ARGUMENTS, FunctionState, location_of};
use crate::inspect::Stage;
use crate::ir::{BlockId, Function, Global, GlobalId, LocalNames, Module};
use crate::passes::{Failure, Passes};
use crate::schedule::schedule;
use crate::{Context, Error, ErrorKind, Target};
use isel_runtime::{Dag, Emitter, MachineFunction, Refusal, Value};

/// Room is made ahead for a function or a block with more instructions. For a shorter one, lists grow by powers of
/// two, since each other size takes the allocator fresh pages.
const LONG: usize = 1 << 12;
/// The room for each IR instruction. Few need more.
const OPERANDS_EACH: usize = 16;
const VALUES_EACH: usize = 16;
/// About how many operands, and nodes that can be shared, are made for each.
const USUAL_OPERANDS_EACH: usize = 4;
const SHARED_EACH: usize = 6;

/// The room of a graph with more values is given back as soon as it is not needed.
const HUGE_DAG: usize = 1 << 16;

/// The work on one function.
pub(super) struct Steps<'a, T> {
    target: &'a mut T,
    options: &'a Options,
    passes: &'a mut Passes,
    order: &'a mut Vec<Value>,
    emitter: &'a mut Emitter,
    context: Context<'a>,
    state: FunctionState<'a>,
    clock: Clock<'a>,
    id: GlobalId,
    block: BlockId,
    /// The names of the blocks, if anyone asks for them.
    names: Option<LocalNames<'a>>,
}

fn refused(
    target: &impl Target,
    module: &Module,
    global: &Global,
    place: u32,
    why: &Refusal,
) -> Error {
    let message = format!("cannot select `@{}` for {}: {why}", global.name, target.cpu());
    Error::of(ErrorKind::Unsupported, message).at(module, location_of(global, place))
}

impl<'a, T: Target> Steps<'a, T> {
    /// Sets the target up for the function, analyses it, and makes its blocks and `PHI`s.
    pub fn begin(
        selection: &'a mut Selection<'_, T>,
        id: GlobalId,
        function: &'a Function,
        flow: &'a Flow,
        uses: &'a std::cell::OnceCell<Uses>,
        warnings: &'a mut Vec<(u32, String)>,
    ) -> Result<Self, Error> {
        let Session {
            target,
            options,
            passes,
            knows_predicates,
            dag,
            order,
            emitter,
            machine,
            native,
            ..
        } = selection.session;
        let (module, mut clock) = (selection.module, Clock::start(options));
        let global = module.global(id);
        let began = target.begin_function(module, function);
        if began.map_err(|why| refused(target, module, global, ARGUMENTS, &why))?
            || !*knows_predicates
        {
            passes.resolve_predicates(target);
            *knows_predicates = true;
        }
        machine.reserve_operands(match function.body.value_count() {
            count @ ..=LONG => (USUAL_OPERANDS_EACH * count).next_power_of_two(),
            count => OPERANDS_EACH * count,
        });
        let mut context = Context {
            module,
            global,
            function,
            uses,
            chain: dag.entry(),
            dag,
            machine,
            warnings,
            native: native.as_deref(),
        };
        let state = FunctionState::new(&mut context, target, flow, &selection.intrinsics)
            .map_err(|(place, why)| refused(target, module, global, place, &why))?;
        let is_watched = options.inspector.is_some() || !options.print_after.is_empty();
        let (block, names) =
            (function.body.entry(), is_watched.then(|| LocalNames::new(&function.body)));
        clock.lap(Step::Analyse);
        Ok(Self {
            target,
            options,
            passes,
            order,
            emitter,
            context,
            state,
            clock,
            id,
            block,
            names,
        })
    }

    fn refused(&self, place: u32, why: &Refusal) -> Error {
        refused(self.target, self.context.module, self.context.global, place, why)
    }

    #[inline]
    fn reached(&mut self, stage: Stage, step: Step) {
        self.clock.lap(step);
        let Some(names) = &self.names else { return };
        let (dag, block) = (&*self.context.dag, names.block(self.block));
        self.options.print_after(stage.name(), self.id.index() + 1, || {
            format!(
                ": @{}, %{block}\n{}",
                self.context.global.name,
                dag.listing(&self.target.tables().description)
            )
        });
        if let Some(mut inspector) = self.options.inspector.as_ref().map(|it| it.get()) {
            if stage == Stage::Build {
                inspector.begin_block(&block);
            }
            inspector.reached(dag, stage);
        }
    }

    pub fn build(&mut self, block: BlockId) -> Result<(), Error> {
        self.block = block;
        self.context.dag.clear();
        self.context.dag.expect_nodes(SHARED_EACH * self.state.size(block).min(LONG));
        if self.state.size(block) > LONG {
            self.context.dag.reserve(VALUES_EACH * self.state.size(block));
        }
        let built = self.state.build_block(&mut self.context, self.target, block);
        built.map_err(|(place, why)| self.refused(place, &why))?;
        self.reached(Stage::Build, Step::Build);
        Ok(())
    }

    pub fn lower(&mut self) -> Result<(), Failure> {
        self.passes.lower(&mut self.context, self.target)?;
        self.reached(Stage::Lower, Step::Lower);
        Ok(())
    }

    pub fn legalize(&mut self) -> Result<(), Failure> {
        self.passes.legalize(self.context.dag, self.target)?;
        self.state.note_exports(self.context.dag, self.target.actions().word());
        self.reached(Stage::Legalize, Step::Legalize);
        Ok(())
    }

    pub fn rewrite_late(&mut self) -> Result<(), Failure> {
        self.passes.rewrite_late(self.context.dag, self.target)?;
        self.reached(Stage::Late, Step::Select);
        Ok(())
    }

    pub fn select(&mut self) -> Result<(), Failure> {
        self.passes.select(self.context.dag, self.target)?;
        self.reached(Stage::Select, Step::Select);
        Ok(())
    }

    pub fn schedule_and_emit(&mut self) -> Result<(), Failure> {
        let Context { dag, machine, .. } = &mut self.context;
        if dag.value_count() > HUGE_DAG {
            dag.stop_sharing();
        }
        schedule(dag, self.order);
        self.clock.lap(Step::Schedule);
        let block = self.state.machine_block(self.block);
        machine.switch_to(block);
        // A constant that needs an instruction has no place in the order.
        machine.block_mut(block).instructions.reserve_exact(self.order.len() * 3 / 2);
        let emitted = self.emitter.emit(
            dag,
            self.order,
            &self.target.tables().description,
            self.target,
            machine,
        );
        self.clock.lap(Step::Emit);
        emitted.map_err(|(node, why)| (node, Some(why)))
    }

    /// The error for a node that could not be selected, unless an inspector wants to go on.
    pub fn report(&mut self, (node, why): Failure) -> Result<(), Error> {
        let dag = &mut *self.context.dag;
        if self
            .options
            .inspector
            .as_ref()
            .is_some_and(|inspector| inspector.get().survives_block(dag))
        {
            return Ok(());
        }
        let misses = why.is_none().then(|| self.passes.nearest_misses(dag, self.target, node));
        let note =
            format!("the node is `{}`", dag.describe(node, &self.target.tables().description));
        let place = dag.place(node);
        let error = self.refused(place, &why.unwrap_or_else(|| Refusal::new("no pattern matches")));
        Err(misses.into_iter().fold(error.with_note(note), Error::with_note))
    }

    /// Makes the machine function stand alone.
    pub fn finish(mut self) -> Result<(), Error> {
        let (description, rank) = (&self.target.tables().description, self.id.index() + 1);
        if self.context.dag.value_count() > HUGE_DAG {
            (*self.context.dag, *self.emitter) = (Dag::new(description), Emitter::default());
        }
        self.target.finish_function(&mut self.context);
        self.state.finish(&mut self.context, self.id);
        let Context { module, global, function, machine, warnings, .. } = self.context;
        for (log, (place, message)) in self.options.log.iter().cycle().zip(warnings.drain(..)) {
            let warning =
                Error::of(ErrorKind::Unsupported, message).at(module, location_of(global, place));
            log.add(rank, LogEntry::Warning(warning));
        }
        self.options.monitor.iter().for_each(|monitor| monitor.advance(function));
        let check = |pass, machine: &MachineFunction| {
            self.options.print_after(pass, rank, || format!(": @{}\n{machine}", global.name));
            if !cfg!(debug_assertions) {
                return Ok(());
            }
            let internal =
                |why| Error::new(format!("{why}")).at(module, global.location).blaming(pass);
            machine.verify(description).map_err(internal)
        };
        // An inspector goes on past a block that fails, and so may have left the function incomplete.
        if self.options.inspector.is_none() {
            check("emit", machine)?;
            machine.pack();
            for pass in self.target.after_selection() {
                (pass.run)(machine);
                check(pass.name, machine)?;
            }
        }
        self.clock.lap(Step::Emit);
        Ok(())
    }
}
