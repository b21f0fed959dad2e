//! Turns a panic into its message, and prints nothing.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    /// The place for a message, while this thread is in [`catch`].
    static MESSAGE: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// The caller must drop what `work` was changing if it fails.
pub(crate) fn catch<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        // A Rust program that links this library keeps its own reports.
        let other = panic::take_hook();
        panic::set_hook(Box::new(move |report| {
            let keep = |it: &RefCell<Option<String>>| {
                it.borrow_mut().as_mut().map(|it| *it = report.to_string())
            };
            if !matches!(MESSAGE.try_with(keep), Ok(Some(()))) {
                other(report);
            }
        }));
    });
    MESSAGE.set(Some(String::new()));
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    let message = MESSAGE.take().unwrap_or_default();
    result.map_err(|_| format!("the compiler {message}"))
}

#[test]
fn a_panic_becomes_its_message() {
    let message = catch(|| panic!("it broke")).unwrap_err();
    assert!(
        message.starts_with("the compiler panicked at ") && message.ends_with("it broke"),
        "{message}"
    );
    assert_eq!(catch(|| 1), Ok(1));
}
