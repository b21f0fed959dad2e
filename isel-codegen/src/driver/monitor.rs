//! How far selection has come, and where its time went.

use super::Options;
use crate::ir::{Function, Module};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

#[derive(Clone, Copy)]
pub(crate) enum Step {
    LlcBefore,
    Read,
    Verify,
    Prepare,
    Analyse,
    Build,
    Lower,
    Legalize,
    Select,
    Schedule,
    Emit,
    Allocate,
    Finish,
    Encode,
    WriteObject,
    Write,
    LlcAfter,
}

/// By [`Step`].
const NAMES: [&str; Step::LlcAfter as usize + 1] = [
    "llc, before selection",
    "read IR",
    "verify IR",
    "prepare",
    "analyse",
    "build DAGs",
    "combine and lower",
    "legalize and combine",
    "select",
    "schedule",
    "emit",
    "allocate registers",
    "other machine passes",
    "encode",
    "write data and symbols",
    "write MIR",
    "llc, after selection",
];

/// Follows a selection, from any thread. Put one into [`Options::monitor`].
#[derive(Debug, Default)]
pub struct Monitor {
    done: AtomicU64,
    total: AtomicU64,
    nanoseconds: [AtomicU64; NAMES.len()],
}

impl Monitor {
    /// The IR instructions that are selected, and those that have been read.
    pub fn progress(&self) -> (u64, u64) {
        (self.done.load(Relaxed), self.total.load(Relaxed))
    }

    /// The name and the time of each step that ran, in order. The times of all threads add up.
    pub fn times(&self) -> impl Iterator<Item = (&'static str, Duration)> {
        let times = self.nanoseconds.iter().map(|time| Duration::from_nanos(time.load(Relaxed)));
        NAMES.into_iter().zip(times).filter(|(_, time)| !time.is_zero())
    }

    pub(super) fn expect(&self, module: &Module) {
        let functions = module.globals().filter_map(|(_, global)| global.as_definition());
        self.total.fetch_add(functions.map(size).sum(), Relaxed);
    }

    pub(super) fn advance(&self, function: &Function) {
        self.done.fetch_add(size(function), Relaxed);
    }
}

fn size(function: &Function) -> u64 {
    function.body.all_instructions().count() as u64
}

/// One thread's stopwatch. Without a monitor it does nothing.
pub(crate) struct Clock<'a>(Option<(&'a Monitor, Instant)>);

impl<'a> Clock<'a> {
    pub fn start(options: &'a Options) -> Self {
        Self(options.monitor.as_deref().map(|monitor| (monitor, Instant::now())))
    }

    /// Gives a step the time since the last lap.
    #[inline]
    pub fn lap(&mut self, step: Step) {
        if let Some((monitor, last)) = &mut self.0 {
            let start = std::mem::replace(last, Instant::now());
            let time = (*last - start).as_nanos().max(1);
            monitor.nanoseconds[step as usize].fetch_add(time as u64, Relaxed);
        }
    }
}
