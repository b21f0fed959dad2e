//! Defers the signals that end a process, so that temporary files can be removed first.

use std::io;
use std::sync::atomic::{AtomicI32, Ordering};

/// The number of the signal that was deferred, or 0.
static DEFERRED: AtomicI32 = AtomicI32::new(0);

/// Fails if a signal waits for its [`Deferral`] to end.
pub fn check() -> io::Result<()> {
    match DEFERRED.load(Ordering::Relaxed) {
        0 => Ok(()),
        signal => Err(io::Error::other(format!("interrupted by signal {signal}"))),
    }
}

/// While this lives, a signal is only noted. It ends the process when this is dropped.
pub struct Deferral {
    #[cfg(unix)]
    signals: Vec<libc::c_int>,
}

#[cfg(not(unix))]
impl Deferral {
    pub fn start() -> Self {
        Self {}
    }
}

#[cfg(unix)]
impl Deferral {
    /// A signal that is ignored, as under `nohup`, or that the program handles, is left alone.
    pub fn start() -> Self {
        extern "C" fn note(signal: libc::c_int) {
            DEFERRED.store(signal, Ordering::Relaxed);
        }
        let mut signals =
            vec![libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM, libc::SIGXFSZ];
        // SAFETY: zeros are a valid `sigaction`, and the handler does nothing but an atomic store.
        signals.retain(|&signal| unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action) == 0
                && action.sa_sigaction == libc::SIG_DFL
                && libc::signal(signal, note as *const () as libc::sighandler_t) != libc::SIG_ERR
        });
        Self { signals }
    }
}

#[cfg(unix)]
impl Drop for Deferral {
    fn drop(&mut self) {
        for &signal in &self.signals {
            // SAFETY: this restores the action that `start` found.
            unsafe { libc::signal(signal, libc::SIG_DFL) };
        }
        let signal = DEFERRED.load(Ordering::Relaxed);
        if self.signals.contains(&signal) {
            // SAFETY: `raise` has no precondition.
            unsafe { libc::raise(signal) };
        }
    }
}
