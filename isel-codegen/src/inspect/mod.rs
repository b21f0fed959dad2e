//! Shows what selection did: why a pattern won, which patterns fired, and the DAG at each stage.
//!
//! Each is an [`Inspector`], which rides in the [`Options`] through the target's own entry point.
//! Without one, selection pays a branch for each node that is tried.

mod coverage;
mod explain;
mod graph;
mod misses;

pub(crate) use coverage::Coverage;
pub(crate) use explain::Explain;
pub(crate) use graph::Graph;
pub(crate) use misses::nearest_misses;

use crate::ir::{Function, Global, Module, Name};
use crate::{Error, Options};
use isel_runtime::{Dag, Observer, PatternId, Phase, Rejection, Tables, Value};
use std::sync::{Arc, Mutex, MutexGuard};

/// A point in the work on one block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub(crate) enum Stage {
    /// As made from the IR.
    Build,
    /// Simplified, and lowered by the target.
    Lower,
    /// With legal types and operations, and simplified again.
    Legalize,
    /// After the `Late` rewrites: what the patterns see.
    Late,
    /// Machine instructions.
    Select,
}

/// The patterns of one file: the target's, or the back end's generic rewrites.
#[derive(Clone, Copy)]
pub(crate) struct Source {
    pub tables: &'static Tables<'static>,
    pub is_generic: bool,
}

impl Source {
    fn origin(self, pattern: PatternId) -> String {
        let whose = if self.is_generic { "generic " } else { "" };
        format!("{whose}{}", self.tables.origin(pattern))
    }
}

/// A function that is about to be selected.
pub(crate) struct Subject<'a> {
    pub module: &'a Module<'a>,
    pub global: &'a Global<'a>,
    pub function: &'a Function<'a>,
    /// The target's patterns, and the generic ones.
    pub sources: [Source; 2],
}

/// Hears each step of selection, in order.
pub(crate) trait Inspector: Send {
    /// Whether to select the function at all.
    fn begin_function(&mut self, subject: &Subject<'_>) -> bool;

    fn begin_block(&mut self, _name: Name<'_>) {}

    /// The patterns of a phase, or else of selection, are about to be tried on a node.
    fn attempt(&mut self, _dag: &Dag, _node: Value, _phase: Option<Phase>, _source: Source) {}

    fn rejected(&mut self, _dag: &Dag, _rejection: &Rejection<'_>) {}

    fn matched(&mut self, _pattern: PatternId, _source: Source) {}

    /// A node has been replaced: by the pattern that last matched, or by the Rust that `code` names.
    fn rewritten(&mut self, _dag: &Dag, _node: Value, _code: Option<&'static str>) {}

    fn reached(&mut self, _dag: &Dag, _stage: Stage) {}

    /// The block cannot be selected. Whether to go on with the next.
    fn survives_block(&mut self, _dag: &Dag) -> bool {
        false
    }

    /// The function cannot be selected. Whether to go on with the next.
    fn survives_function(&mut self, _error: &Error) -> bool {
        false
    }
}

/// An inspector that its owner reads once selection is over.
#[derive(Clone)]
pub(crate) struct Shared(Arc<Mutex<dyn Inspector>>);

impl std::fmt::Debug for Shared {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Inspector")
    }
}

impl Shared {
    pub fn get(&self) -> MutexGuard<'_, dyn Inspector + 'static> {
        self.0.lock().expect("a panic ends the run")
    }

    pub fn observer(&self, source: Source) -> impl Observer {
        Watcher { inspector: self.get(), source }
    }
}

/// Runs `select` with options that carry the inspector.
pub(crate) fn inspect<I: Inspector + 'static>(
    inspector: I,
    options: &Options,
    select: impl FnOnce(&Options) -> Result<String, Error>,
) -> (I, Result<(), Error>) {
    let shared = Arc::new(Mutex::new(inspector));
    let options = Options { inspector: Some(Shared(shared.clone())), jobs: 1, ..options.clone() };
    let outcome = select(&options).map(drop);
    drop(options);
    let inspector = Arc::into_inner(shared).and_then(|it| it.into_inner().ok());
    (inspector.expect("a target does not keep the options"), outcome)
}

struct Watcher<'a> {
    inspector: MutexGuard<'a, dyn Inspector + 'static>,
    source: Source,
}

impl Observer for Watcher<'_> {
    const WANTS_REJECTIONS: bool = true;

    fn attempt(&mut self, dag: &Dag, node: Value, phase: Option<Phase>) {
        self.inspector.attempt(dag, node, phase, self.source);
    }

    fn rejected(&mut self, dag: &Dag, rejection: &Rejection<'_>) {
        self.inspector.rejected(dag, rejection);
    }

    fn matched(&mut self, _: &Dag, _: Value, pattern: PatternId) {
        self.inspector.matched(pattern, self.source);
    }
}

/// Picks functions or blocks by name, and knows what else there was to pick.
pub(crate) struct Choice {
    wanted: Option<String>,
    passed: Vec<String>,
    is_met: bool,
}

impl Choice {
    /// With no name, all are picked.
    pub fn new(name: Option<&str>) -> Self {
        let wanted = name.map(|name| name.trim_start_matches(['@', '%']).trim_matches('"').into());
        Self { wanted, passed: Vec::new(), is_met: false }
    }

    fn picks(&mut self, name: Name<'_>) -> bool {
        let name = name.to_string();
        let picks = self.wanted.as_ref().is_none_or(|wanted| wanted == name.trim_matches('"'));
        self.is_met |= picks;
        if !picks && !self.passed.iter().take(10).any(|other| *other == name) {
            self.passed.push(name);
        }
        picks
    }

    /// Fails if a name was given and nothing had it.
    fn require(&self, what: &str) -> Result<(), Error> {
        let Some(wanted) = self.wanted.as_ref().filter(|_| !self.is_met) else { return Ok(()) };
        let error = Error::new(format!("there is no {what} `{wanted}`"));
        let more = if self.passed.len() > 10 { " and more" } else { "" };
        Err(match &self.passed[..self.passed.len().min(10)] {
            [] => error,
            names => error.with_note(format!("the choices are `{}`{more}", names.join("`, `"))),
        })
    }
}
