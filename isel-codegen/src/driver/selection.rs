//! Takes one function after another through the passes.

use super::{Clock, Options, Step};
use crate::analysis::{Flow, verify};
use crate::build::{ARGUMENTS, FunctionState, Intrinsics};
use crate::inspect::{Stage, Subject};
use crate::ir::{Function, Global, Module, Name};
use crate::passes::{Failure, Passes};
use crate::schedule::schedule;
use crate::{Context, Error, Frame, Target, mir};
use isel_runtime::{Dag, Emitter, MachineFunction, Refusal, Value};

/// The room made for each IR instruction. Few functions need more.
const INSTRUCTIONS_EACH: usize = 4;
const VALUES_EACH: usize = 16;

/// The room of a graph with more values is given back as soon as it is not needed.
const HUGE_DAG: usize = 1 << 16;

/// What the functions that one thread selects share.
pub(super) struct Selection<'a> {
    module: &'a Module<'a>,
    options: &'a Options,
    clock: Clock<'a>,
    intrinsics: Intrinsics,
    passes: Passes,
    knows_predicates: bool,
    dag: Dag,
    machine: MachineFunction,
    emitter: Emitter,
    order: Vec<Value>,
    phrases: mir::Phrases,
}

fn refused(
    target: &impl Target,
    global: &Global<'_>,
    function: &Function<'_>,
    place: u32,
    why: &Refusal,
) -> Error {
    let instruction =
        place.checked_sub(1).and_then(|number| function.body.instructions.get(number as usize));
    let offset = instruction.map_or(global.offset, |instruction| instruction.offset);
    Error::at_line(offset, format!("cannot select `@{}` for {}: {why}", global.name, target.cpu()))
}

impl<'a> Selection<'a> {
    pub fn new(module: &'a Module<'a>, options: &'a Options, target: &impl Target) -> Self {
        let description = &target.tables().description;
        Self {
            module,
            options,
            clock: Clock::start(options),
            intrinsics: Intrinsics::new(module, description),
            passes: Passes::new(target).inspected_by(options.inspector.clone()),
            knows_predicates: false,
            dag: Dag::new(description),
            machine: MachineFunction::default(),
            emitter: Emitter::default(),
            order: Vec::new(),
            phrases: mir::Phrases::default(),
        }
    }

    /// Appends a function's MIR to `out`.
    pub fn function<T: Target>(
        &mut self,
        target: &mut T,
        global: &Global<'_>,
        function: &Function<'_>,
        out: &mut String,
    ) -> Result<(), Error> {
        let refused = |target: &T, place, why| refused(target, global, function, place, &why);
        let inspector = self.options.inspector.as_ref();
        if let Some(inspector) = inspector {
            let (module, sources) = (self.module, self.passes.sources());
            if !inspector.get().begin_function(&Subject { module, global, function, sources }) {
                return Ok(());
            }
        }
        let began = target.begin_function(self.module, function);
        if began.map_err(|why| refused(target, ARGUMENTS, why))? || !self.knows_predicates {
            self.passes.resolve_predicates(target);
            self.knows_predicates = true;
        }
        let Name::Text(name) = global.name else {
            let why = Refusal::new("MIR cannot refer to a function with no name");
            return Err(refused(target, ARGUMENTS, why));
        };
        let flow = Flow::new(&function.body);
        verify(&function.body, &flow)?;
        self.machine.clear();
        self.machine.instructions.reserve(INSTRUCTIONS_EACH * function.body.instructions.len());
        let (chain, frame, description) =
            (self.dag.entry(), &mut Frame::default(), &target.tables().description);
        let (module, dag, machine) = (self.module, &mut self.dag, &mut self.machine);
        let context = &mut Context { module, global, function, dag, machine, frame, chain };
        let mut state =
            FunctionState::new(context, target, &function.body, &flow, &self.intrinsics)
                .map_err(|(number, why)| refused(target, number + 1, why))?;
        self.clock.lap(Step::Analyse);

        for &block in &flow.order {
            context.dag.clear();
            context
                .dag
                .reserve(VALUES_EACH * function.body.blocks[block as usize].instructions.len());
            state
                .build_block(context, target, block)
                .map_err(|(place, why)| refused(target, place, why))?;
            self.clock.lap(Step::Build);
            if let Some(mut inspector) = inspector.map(|it| it.get()) {
                let label = function.body.blocks[block as usize].label;
                inspector.begin_block(function.body.locals[label.index()].name);
                inspector.reached(context.dag, Stage::Build);
            }
            let first = context.machine.instructions.len();
            let mut finish = || -> Result<(), Failure> {
                self.passes.lower(context, target)?;
                self.clock.lap(Step::Lower);
                self.passes.legalize(context.dag, target)?;
                if flow.order.len() > 1 {
                    state.note_exports(context.dag);
                }
                self.clock.lap(Step::Legalize);
                self.passes.select(context.dag, target)?;
                self.clock.lap(Step::Select);
                if context.dag.value_count() > HUGE_DAG {
                    context.dag.stop_sharing();
                }
                schedule(context.dag, &mut self.order);
                self.clock.lap(Step::Schedule);
                self.emitter
                    .emit(context.dag, &self.order, description, target, context.machine)
                    .map_err(|(node, why)| (node, Some(why)))
            };
            if let Err((node, why)) = finish() {
                if inspector.is_some_and(|it| it.get().survives_block(context.dag)) {
                    continue;
                }
                let misses =
                    why.is_none().then(|| self.passes.nearest_misses(context.dag, target, node));
                let why = why.unwrap_or_else(|| Refusal::new("no pattern matches"));
                let note = format!("the node is `{}`", context.dag.describe(node, description));
                let error = refused(target, context.dag.place(node), why).with_note(note);
                return Err(misses.into_iter().fold(error, Error::with_note));
            }
            let code = first..context.machine.instructions.len();
            context.machine.blocks[state.block_id(block).0 as usize].instructions = code;
            self.clock.lap(Step::Emit);
        }

        if inspector.is_some() {
            return Ok(());
        }
        if context.dag.value_count() > HUGE_DAG {
            (*context.dag, self.emitter) = (Dag::new(description), Emitter::default());
        }
        let (names, phrases) = (target.mir_names(), &mut self.phrases);
        let mut writer = mir::Writer { out, context, flow: &flow, description, names, phrases };
        writer.function(
            target,
            name,
            |block| state.block_id(block),
            self.options.skip_first_verification,
        );
        self.clock.lap(Step::Write);
        if let Some(monitor) = &self.options.monitor {
            monitor.advance(function);
        }
        Ok(())
    }
}
