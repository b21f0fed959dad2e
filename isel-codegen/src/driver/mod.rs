//! Runs the passes: over a module, on each thread, and over a function.

mod log;
mod monitor;
mod options;
mod preparation;
mod selection;
mod session;
mod steps;
mod threads;

pub use log::{Log, LogEntry};
pub use monitor::Monitor;
pub(crate) use monitor::{Clock, Step};
pub use options::Options;
pub use preparation::IrPass;
pub use selection::Selection;
pub use session::{Prepared, Session};
pub use threads::NewTarget;
pub(crate) use threads::for_each_function;
