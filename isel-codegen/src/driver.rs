//! Selects a module: reads it, takes each function through the passes, and writes MIR.

use crate::analysis::{Flow, verify};
use crate::build::{ARGUMENTS, FunctionState, Intrinsics};
use crate::ir::{self, DataLayout, Function, Global, Module, Name};
use crate::passes::{Failure, Passes};
use crate::schedule::schedule;
use crate::{Context, Error, Frame, Target, mir};
use isel_runtime::{Dag, Emitter, MachineFunction, Refusal, Value};

/// How a module is selected, whatever the target.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The CPU, as `llc -mcpu` names it.
    pub cpu: String,
    /// Features to add and remove, as for `llc -mattr`: `+this,-that`.
    pub features: String,
    /// Marks each function `failedISel`, so that llc does not verify it as it reads it. Selected
    /// code may only become valid in the pass that follows.
    pub skip_first_verification: bool,
}

impl Options {
    /// The options for a CPU with its own features.
    pub fn new(cpu: impl Into<String>) -> Self {
        Self { cpu: cpu.into(), ..Self::default() }
    }
}

/// Turns LLVM 19 IR text into MIR text.
pub fn select(source: &str, target: &mut impl Target, options: &Options) -> Result<String, Error> {
    let source = source.strip_prefix('\u{feff}').unwrap_or(source);
    select_module(source, target, options).map_err(|error| error.quoting(source))
}

fn select_module(
    source: &str,
    target: &mut impl Target,
    options: &Options,
) -> Result<String, Error> {
    let module = ir::read(source, DataLayout::new(target.data_layout()))?;
    let triple = module.triple.unwrap_or(target.default_triple());
    target
        .begin_module(&module, triple)
        .map_err(|why| Error::at_line(module.triple_offset, why.to_string()))?;
    let mut out = String::with_capacity(5 * source.len());
    let missing_triple = module.triple.is_none().then_some(triple);
    mir::write_module(&mut out, source, missing_triple);
    let (module_length, mut additions) = (out.len(), Vec::new());
    let description = &target.tables().description;
    let mut selection = Selection {
        module: &module,
        options,
        intrinsics: Intrinsics::new(&module, description),
        passes: Passes::new(target),
        dag: Dag::new(description),
        machine: MachineFunction::default(),
        emitter: Emitter::default(),
        order: Vec::new(),
    };
    for (index, global) in module.definitions.iter().map(|&id| module.global(id)).enumerate() {
        let Some(function) = global.as_function() else { continue };
        let began = target.begin_function(&module, function);
        if began.map_err(|why| refused(target.cpu(), global, function, ARGUMENTS, &why))?
            || index == 0
        {
            selection.passes.resolve_predicates(target);
        }
        selection.function(target, global, function, &mut out)?;
        additions.extend(target.added_attributes().map(|text| (function.attributes_end, text)));
    }
    if !additions.is_empty() {
        let mut document = String::new();
        let source = with_attributes(source, &module, &additions);
        mir::write_module(&mut document, &source, missing_triple);
        out.replace_range(..module_length, &document);
    }
    Ok(out)
}

/// The source with more attributes at some offsets, which rise. Each addition is a group, since in
/// LLVM the last group wins over all else.
fn with_attributes(source: &str, module: &Module<'_>, additions: &[(u32, String)]) -> String {
    let (mut text, mut groups, mut copied) = (String::new(), String::new(), 0);
    for (number, (offset, attributes)) in (module.unused_attribute_group()..).zip(additions) {
        text += &source[copied..*offset as usize];
        text += &format!(" #{number} ");
        groups += &format!("\nattributes #{number} = {{ {attributes} }}");
        copied = *offset as usize;
    }
    text + &source[copied..] + &groups
}

/// What all functions of a module share.
struct Selection<'a> {
    module: &'a Module<'a>,
    options: &'a Options,
    intrinsics: Intrinsics,
    passes: Passes,
    dag: Dag,
    machine: MachineFunction,
    emitter: Emitter,
    order: Vec<Value>,
}

fn refused(
    cpu: &str,
    global: &Global<'_>,
    function: &Function<'_>,
    place: u32,
    why: &dyn std::fmt::Display,
) -> Error {
    let instruction =
        place.checked_sub(1).and_then(|number| function.body.instructions.get(number as usize));
    let offset = instruction.map_or(global.offset, |instruction| instruction.offset);
    Error::at_line(offset, format!("cannot select `@{}` for {cpu}: {why}", global.name))
}

impl Selection<'_> {
    fn function(
        &mut self,
        target: &mut impl Target,
        global: &Global<'_>,
        function: &Function<'_>,
        out: &mut String,
    ) -> Result<(), Error> {
        let cpu = target.cpu().to_owned();
        let refused = |place, why: &Refusal| refused(&cpu, global, function, place, why);
        let Name::Text(name) = global.name else {
            return Err(refused(
                ARGUMENTS,
                &Refusal::new("MIR cannot refer to a function with no name"),
            ));
        };
        let flow = Flow::new(&function.body);
        verify(&function.body, &flow)?;
        self.machine.clear();
        let (chain, frame, description) =
            (self.dag.entry(), &mut Frame::default(), &target.tables().description);
        let (module, dag, machine) = (self.module, &mut self.dag, &mut self.machine);
        let context = &mut Context { module, global, function, dag, machine, frame, chain };
        let mut state =
            FunctionState::new(context, target, &function.body, &flow, &self.intrinsics)
                .map_err(|(number, why)| refused(number + 1, &why))?;
        for &block in &flow.order {
            context.dag.clear();
            state
                .build_block(context, target, block)
                .map_err(|(place, why)| refused(place, &why))?;
            let first = context.machine.instructions.len();
            let mut finish = || -> Result<(), Failure> {
                self.passes.lower(context, target)?;
                self.passes.legalize(context.dag, target)?;
                self.passes.select(context.dag, target)?;
                schedule(context.dag, &mut self.order);
                let emitted = self.emitter.emit(
                    context.dag,
                    &self.order,
                    description,
                    target,
                    context.machine,
                );
                emitted.map_err(|(node, why)| (node, Some(why)))
            };
            if let Err((node, why)) = finish() {
                let why = why.unwrap_or_else(|| Refusal::new("no pattern matches"));
                let note = format!("the node is `{}`", context.dag.describe(node, description));
                return Err(refused(context.dag.place(node), &why).with_note(note));
            }
            let code = first..context.machine.instructions.len();
            context.machine.blocks[state.block_id(block).0 as usize].instructions = code;
        }
        let mut writer =
            mir::Writer { out, context, flow: &flow, description, names: target.mir_names() };
        writer.function(
            target,
            name,
            |block| state.block_id(block),
            self.options.skip_first_verification,
        );
        Ok(())
    }
}
