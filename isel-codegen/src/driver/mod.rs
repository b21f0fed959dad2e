//! Selects a module: reads it, shares its functions among threads, and joins their MIR.

mod monitor;
mod selection;

pub use monitor::Monitor;
pub(crate) use monitor::{Clock, Step};

use crate::ir::{self, DataLayout, Module};
use crate::{Error, Target, mir};
use selection::Selection;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The most room to make for MIR ahead of need. It saves copies, and costs nothing until written.
const RESERVED_BYTES: usize = 64 << 20;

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
    /// The most threads that select functions. Below 2, the caller's does it all. The output is the
    /// same for any number.
    pub jobs: usize,
    /// Where to report progress and the time of each step.
    pub monitor: Option<Arc<Monitor>>,
    pub(crate) inspector: Option<crate::inspect::Shared>,
}

impl Options {
    /// The options for a CPU with its own features.
    pub fn new(cpu: impl Into<String>) -> Self {
        Self { cpu: cpu.into(), ..Self::default() }
    }
}

/// Turns LLVM 19 IR text into MIR text. Each thread calls `new_target` once.
pub fn select<T: Target>(
    source: &str,
    new_target: impl Fn() -> Result<T, Error> + Sync,
    options: &Options,
) -> Result<String, Error> {
    let source = source.strip_prefix('\u{feff}').unwrap_or(source);
    select_module(source, new_target, options).map_err(|error| error.quoting(source))
}

fn select_module<T: Target>(
    source: &str,
    new_target: impl Fn() -> Result<T, Error> + Sync,
    options: &Options,
) -> Result<String, Error> {
    let target = new_target()?;
    let mut clock = Clock::start(options);
    let module = ir::read(source, DataLayout::new(target.data_layout()))?;
    clock.lap(Step::Read);
    if let Some(monitor) = &options.monitor {
        monitor.expect(&module);
    }
    let missing_triple = module.triple.is_none().then_some(target.default_triple());
    let mut out = String::with_capacity(source.len().saturating_mul(8).min(RESERVED_BYTES));
    mir::write_module(&mut out, source, missing_triple);
    let module_length = out.len();
    clock.lap(Step::Write);

    let queue = Queue { module: &module, options, next: AtomicUsize::new(0) };
    let threads = options.jobs.min(module.definitions.len());
    let shares = std::thread::scope(|scope| {
        let work = || queue.work(new_target()?, String::new());
        // The threads that do start take over the work of any that the system refuses.
        let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, work).ok();
        let others: Vec<_> = (1..threads).map_while(spawn).collect();
        let own = queue.work(target, out);
        let others = others.into_iter().map(|thread| {
            thread.join().unwrap_or_else(|payload| std::panic::resume_unwind(payload))
        });
        std::iter::once(own).chain(others).collect::<Result<Vec<_>, _>>()
    })?;

    let mut clock = Clock::start(options);
    let (mut out, additions) = join(shares, module_length)?;
    if !additions.is_empty() {
        let mut document = String::new();
        let source = with_attributes(source, &module, &additions);
        mir::write_module(&mut document, &source, missing_triple);
        out.replace_range(..module_length, &document);
    }
    clock.lap(Step::Write);
    Ok(out)
}

/// For a function's IR: the offset where its attributes end, more attributes, and a declaration.
type Addition = (u32, Option<String>, Option<String>);

/// The functions that no thread has taken yet.
struct Queue<'a> {
    module: &'a Module<'a>,
    options: &'a Options,
    next: AtomicUsize,
}

/// What one thread has selected. A function is known by its place in [`Module::definitions`].
#[derive(Default)]
struct Share {
    text: String,
    functions: Vec<(usize, Range<usize>)>,
    additions: Vec<Addition>,
    failure: Option<(usize, Error)>,
}

impl Queue<'_> {
    /// Appends functions to `text` until none is left.
    fn work(&self, mut target: impl Target, text: String) -> Result<Share, Error> {
        let module = self.module;
        target
            .begin_module(module, module.triple.unwrap_or(target.default_triple()))
            .map_err(|why| Error::at_line(module.triple_offset, why.to_string()))?;
        let mut selection = Selection::new(module, self.options, &target);
        let mut share = Share { text, ..Share::default() };
        loop {
            let index = self.next.fetch_add(1, Relaxed);
            let Some(&id) = module.definitions.get(index) else { return Ok(share) };
            let global = module.global(id);
            let Some(function) = global.as_function() else { continue };
            let start = share.text.len();
            if let Err(error) = selection.function(&mut target, global, function, &mut share.text) {
                if self
                    .options
                    .inspector
                    .as_ref()
                    .is_some_and(|it| it.get().survives_function(&error))
                {
                    continue;
                }
                // Every earlier function is taken already, so the first error is still found.
                self.next.store(module.definitions.len(), Relaxed);
                return Ok(Share { failure: Some((index, error)), ..share });
            }
            share.functions.push((index, start..share.text.len()));
            let (attributes, line) = (target.added_attributes(), target.added_declaration(global));
            if attributes.is_some() || line.is_some() {
                share.additions.push((function.attributes_end, attributes, line));
            }
        }
    }
}

/// Puts the functions into the module's order, after the `heading` bytes of the first share.
fn join(mut shares: Vec<Share>, heading: usize) -> Result<(String, Vec<Addition>), Error> {
    let failures = shares.iter_mut().filter_map(|share| share.failure.take());
    if let Some((_, error)) = failures.min_by_key(|&(index, _)| index) {
        return Err(error);
    }
    if let [only] = &mut shares[..] {
        return Ok((std::mem::take(&mut only.text), std::mem::take(&mut only.additions)));
    }
    let mut additions: Vec<_> = shares.iter().flat_map(|share| share.additions.clone()).collect();
    additions.sort_unstable();
    let mut functions = Vec::new();
    for Share { text, functions: ranges, .. } in &shares {
        functions.extend(ranges.iter().map(|(index, range)| (index, &text[range.clone()])));
    }
    functions.sort_unstable_by_key(|&(index, _)| index);
    let mut out = String::with_capacity(shares.iter().map(|share| share.text.len()).sum());
    out.push_str(&shares[0].text[..heading]);
    out.extend(functions.into_iter().map(|(_, text)| text));
    Ok((out, additions))
}

/// The source with more attributes at some offsets, which rise. Each addition is a group, since in
/// LLVM the last group wins over all else.
fn with_attributes(source: &str, module: &Module<'_>, additions: &[Addition]) -> String {
    let (mut text, mut groups, mut copied) = (String::new(), String::new(), 0);
    for (number, (offset, attributes, line)) in (module.unused_attribute_group()..).zip(additions) {
        groups.extend(line.iter().flat_map(|line| ["\n", line]));
        let Some(attributes) = attributes else { continue };
        text += &source[copied..*offset as usize];
        text += &format!(" #{number} ");
        groups += &format!("\nattributes #{number} = {{ {attributes} }}");
        copied = *offset as usize;
    }
    text + &source[copied..] + &groups
}
