//! Shows messages, progress and times on standard error.

use crate::{Log, LogEntry, Monitor};
use indicatif::{ProgressBar, ProgressStyle};
use std::io::IsTerminal;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

pub(super) use isel_output::print_to_stderr;

/// Quicker work shows no progress.
const PATIENCE: Duration = Duration::from_secs(1);
const REDRAW: Duration = Duration::from_millis(100);
const STYLE: &str = "{elapsed:>4} {wide_bar} {human_pos} of {human_len} instructions selected";

pub(super) fn shows_progress() -> bool {
    std::io::stderr().is_terminal()
}

/// Runs `work`, with a bar if it takes long.
pub(super) fn with_progress<R>(monitor: Option<&Monitor>, work: impl FnOnce() -> R) -> R {
    let Some(monitor) = monitor.filter(|_| shows_progress()) else { return work() };
    std::thread::scope(|scope| {
        let (_working, ended) = channel::<()>();
        scope.spawn(move || {
            let outlasts = |time| ended.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
            if !outlasts(PATIENCE) {
                return;
            }
            let style = ProgressStyle::with_template(STYLE).expect("the template is valid");
            let bar = ProgressBar::no_length().with_style(style).with_elapsed(PATIENCE);
            while outlasts(REDRAW) {
                let (done, total) = monitor.progress();
                if total > 0 {
                    bar.set_length(total);
                }
                bar.set_position(done);
            }
            bar.finish_and_clear();
        });
        work()
    })
}

pub(super) fn print_log(log: &Log) {
    for entry in log.take() {
        match entry {
            LogEntry::Warning(warning) => {
                print_to_stderr(format_args!("{}\n", warning.as_warning()))
            }
            LogEntry::Text(text) => print_to_stderr(text),
        }
    }
}

pub(super) fn print_times(monitor: &Monitor) {
    let total: Duration = monitor.times().map(|(_, time)| time).sum();
    for (step, time) in monitor.times().chain([("total", total)]) {
        let (milliseconds, percent) =
            (time.as_secs_f64() * 1e3, time.div_duration_f64(total) * 1e2);
        print_to_stderr(format_args!("{milliseconds:>10.3} ms {percent:>5.1}%  {step}\n"));
    }
}
