//! Shows what selection did: why a pattern won, which patterns fired, and the DAG at each stage.
//!
//! Each is an [`Inspector`], which rides in the [`Options`] through the target's own entry point.
//! Without one, selection pays a branch for each node that is tried.
//! [`inspect`] runs one, whether the module comes from text or from the builder.

mod coverage;
mod explain;
mod graph;
mod misses;

pub use coverage::Coverage;
pub use explain::Explain;
pub use graph::Graph;
pub(crate) use misses::nearest_misses;

use crate::ir::{Function, Global, Module};
use crate::{Error, ErrorKind, Options};
use isel_runtime::{Dag, Observer, PatternId, Phase, Rejection, Tables, Value};
use std::sync::{Arc, Mutex, MutexGuard};

/// A point in the work on one block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Stage {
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

impl Stage {
    /// All of them, in order.
    pub const ALL: [Self; 5] = [Self::Build, Self::Lower, Self::Legalize, Self::Late, Self::Select];

    /// Its name for `--print-after`.
    pub fn name(self) -> &'static str {
        ["build", "lower", "legalize", "late", "select"][self as usize]
    }
}

/// The patterns of one file: the target's, or the back end's generic rewrites.
#[derive(Clone, Copy)]
pub struct Source {
    /// Their tables.
    pub tables: &'static Tables<'static>,
    /// Whether they are the back end's.
    pub is_generic: bool,
}

impl Source {
    fn origin(self, pattern: PatternId) -> String {
        let whose = if self.is_generic { "generic " } else { "" };
        format!("{whose}{}", self.tables.origin(pattern))
    }
}

/// A function that is about to be selected.
#[non_exhaustive]
pub struct Subject<'a> {
    /// Its module.
    pub module: &'a Module,
    /// Its global.
    pub global: &'a Global,
    /// The function.
    pub function: &'a Function,
    /// The target's patterns, and the generic ones.
    pub sources: [Source; 2],
}

/// Hears each step of selection, in order.
pub trait Inspector: Send {
    /// Whether to select the function at all.
    fn begin_function(&mut self, subject: &Subject<'_>) -> bool;

    /// The block of this name has been built.
    fn begin_block(&mut self, _name: &str) {}

    /// The patterns of a phase, or else of selection, are about to be tried on a node.
    fn attempt(&mut self, _dag: &Dag, _node: Value, _phase: Option<Phase>, _source: Source) {}

    /// Some patterns have failed a check.
    fn rejected(&mut self, _dag: &Dag, _rejection: &Rejection<'_>) {}

    /// A pattern has won.
    fn matched(&mut self, _pattern: PatternId, _source: Source) {}

    /// A node has been replaced: by the pattern that last matched, or by the Rust that `code` names.
    fn rewritten(&mut self, _dag: &Dag, _node: Value, _code: Option<&'static str>) {}

    /// The block's graph has been through a pass.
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

/// Runs `select` with options that carry the inspector, and gives the inspector back. What `select`
/// makes meanwhile is not complete.
///
/// # Panics
/// If `select` keeps the options, or a [`Session`](crate::Session) that was made with them.
pub fn inspect<I: Inspector + 'static, R>(
    inspector: I,
    options: &Options,
    select: impl FnOnce(&Options) -> Result<R, Error>,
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
struct Choice {
    wanted: Option<String>,
    passed: Vec<String>,
    is_met: bool,
}

impl Choice {
    /// With no name, all are picked.
    fn new(name: Option<&str>) -> Self {
        let wanted = name.map(|name| name.trim_start_matches(['@', '%']).trim_matches('"').into());
        Self { wanted, passed: Vec::new(), is_met: false }
    }

    fn picks(&mut self, name: String) -> bool {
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
        let error = Error::of(ErrorKind::Options, format!("there is no {what} `{wanted}`"));
        let more = if self.passed.len() > 10 { " and more" } else { "" };
        Err(match &self.passed[..self.passed.len().min(10)] {
            [] => error,
            names => error.with_note(format!("the choices are `{}`{more}", names.join("`, `"))),
        })
    }
}
