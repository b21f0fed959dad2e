//! Selects a module into MIR.

use super::{MirAdapter, mir, read};
use crate::driver::{Clock, NewTarget, Step, for_each_function};
use crate::ir::{GlobalId, Module, Name};
use crate::native::Pass;
use crate::{Error, ErrorKind, Options, Session, Target};
use isel_runtime::{Facts, MachineFunction, MachineInst, Operand};
use std::ops::Range;

/// The bytes of text to expect for each IR instruction, and the most to make room for. Room saves
/// copies, and costs nothing until it is written.
const BYTES_EACH: usize = 384;
const RESERVED_BYTES: usize = 64 << 20;

/// The tables of a function with more instructions leave holes that the text is too long to fill.
const VERY_LONG: usize = 1 << 16;

/// Turns LLVM IR text into MIR text. Each thread calls `new_target` once.
///
/// # Errors
/// The first mistake in the IR, or else all the functions that cannot be selected.
pub fn select<T: Target>(
    source: &str,
    new_target: impl Fn() -> Result<T, Error> + Sync,
    options: &Options,
) -> Result<String, Error> {
    let mut session = Session::new(new_target()?, options);
    let mut clock = Clock::start(options);
    let module = read(source, session.data_layout())?;
    clock.lap(Step::Read);
    let outcome = write_on_threads(&mut session, Some(&new_target), module, None);
    options.log.iter().for_each(|log| log.locate(None, source));
    outcome.map_err(|error| error.quoting(source))
}

/// Selects a module, and gives it as MIR text.
///
/// # Errors
/// Those of [`Session::select`].
pub fn write_mir<T: Target>(session: &mut Session<T>, module: Module) -> Result<String, Error> {
    write_on_threads(session, None, module, None)
}

/// Takes a module through the native back end, and gives the code that it would encode as MIR text.
pub(crate) fn final_mir<T: Target>(
    session: &mut Session<T>,
    new_target: Option<NewTarget<'_, T>>,
    module: Module,
) -> Result<String, Error> {
    if !session.target.mir().takes_final_code() {
        let error = Error::of(ErrorKind::Options, "LLVM cannot read this target's final code");
        return Err(error.with_note("`--print-after` shows the code after any pass"));
    }
    let passes = session.target.machine_passes();
    write_on_threads(session, new_target, module, Some(&passes))
}

/// What one thread has written.
#[derive(Default)]
struct Share {
    text: String,
    phrases: mir::Phrases,
    functions: Vec<Written>,
}

struct Written {
    /// The function's position among the module's definitions.
    position: usize,
    id: GlobalId,
    text: Range<usize>,
    facts: Option<Facts>,
}

fn write_on_threads<T: Target>(
    session: &mut Session<T>,
    new_target: Option<NewTarget<'_, T>>,
    module: Module,
    finishing: Option<&[Pass<T>]>,
) -> Result<String, Error> {
    let (mut module, options) = (session.prepare(module)?, session.options.clone());
    name_functions(&mut module.0);
    let (adapter, description) = (session.target.mir(), &session.target.tables().description);
    let is_unverified =
        options.skip_first_verification || finishing.is_none() && !adapter.is_valid_as_selected();
    let size: usize =
        module.globals().filter_map(|(_, it)| Some(it.as_function()?.body.value_count() + 4)).sum();

    let first = Share {
        text: String::with_capacity((size * BYTES_EACH).min(RESERVED_BYTES)),
        ..Share::default()
    };
    let write = |share: &mut Share, position, id, session: &mut Session<T>| {
        if let Some(passes) = finishing {
            session.finish(passes, &module, id, position, false)?;
            adapter.mark_liveness(&mut session.machine);
        }
        if module.global(id).as_function().is_some_and(|it| it.body.value_count() > VERY_LONG) {
            options.release_memory.inspect(|release| release());
        }
        let machine = &mut session.machine;
        if session.native.is_some() && !is_for_llc(machine, adapter) {
            let global = module.global(id);
            let message =
                format!("MIR cannot hold the calls, jump tables or stack of `@{}`", global.name);
            return Err(Error::of(ErrorKind::Unsupported, message)
                .at(&module, global.location)
                .with_note(
                    "`--print-after emit` shows them, and `compile --backend native` compiles them",
                ));
        }
        let (mut clock, start) = (Clock::start(&options), share.text.len());
        let (out, phrases) = (&mut share.text, &mut share.phrases);
        mir::Writer::new(out, phrases, &module, id, machine, description, adapter)
            .function(is_unverified);
        share.functions.push(Written {
            position,
            id,
            text: start..share.text.len(),
            facts: adapter.needs_facts(&machine.facts).then(|| machine.facts.clone()),
        });
        clock.lap(Step::Write);
        Ok(())
    };
    let mut shares = for_each_function(session, new_target, &module, first, write)?;

    let mut clock = Clock::start(&options);
    let mut functions: Vec<_> =
        shares.iter().flat_map(|share| share.functions.iter().map(move |it| (share, it))).collect();
    functions.sort_unstable_by_key(|(_, function)| function.position);
    let facts: Vec<_> =
        functions.iter().filter_map(|(_, it)| Some((it.id, it.facts.as_ref()?))).collect();
    adapter.annotate(&mut module.0, &options, &facts);
    let mut out = String::new();
    if shares.len() > 1 {
        mir::write_module_document(&mut out, &module);
        out.reserve(shares.iter().map(|share| share.text.len()).sum());
        out.extend(
            functions.into_iter().map(|(share, function)| &share.text[function.text.clone()]),
        );
    } else {
        // The module goes first, but is known last. Turning the text round takes no second copy of it.
        out = std::mem::take(&mut shares[0].text);
        let code = out.len();
        mir::write_module_document(&mut out, &module);
        let mut bytes = out.into_bytes();
        bytes.rotate_left(code);
        out = String::from_utf8(bytes).expect("both parts are text");
    }
    clock.lap(Step::Write);
    if options.is_last_job {
        std::mem::forget((module, shares));
    }
    Ok(out)
}

/// Whether llc can finish a function that records have lowered. It would lay out the frame another way.
fn is_for_llc(function: &MachineFunction, adapter: &dyn MirAdapter) -> bool {
    let frame = &function.frame;
    let has_mask = |it: &MachineInst| {
        it.operands(function).iter().any(|it| matches!(it, Operand::RegisterMask(_)))
    };
    function.blocks().iter().all(|block| block.jump_table.is_none())
        && frame.saved_argument_bytes == 0
        && (!adapter.names().register_masks.is_empty()
            || !frame.is_dynamic && !function.instructions().any(has_mask))
}

/// MIR finds a function by its name. One with none gets a symbol as LLVM would give it, and so do the other
/// globals then, whose symbols llc would number from 1 again.
fn name_functions(module: &mut Module) {
    let is_unnamed = |id: &GlobalId| matches!(module.global(*id).name, Name::Number(_));
    if !module.definitions().iter().any(is_unnamed) {
        return;
    }
    for id in module.globals().map(|it| it.0).filter(is_unnamed).collect::<Vec<_>>() {
        if let Name::Number(number) = module.global(id).name {
            module.rename(id, &format!("__unnamed_{}", u64::from(number) + 1));
        }
    }
}
