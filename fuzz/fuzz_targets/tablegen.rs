//! Any text gives records or an error, and both can be printed.

#![no_main]

use isel_dsl::source::{Input, Options};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes).into_owned();
    // A mutated name could be that of any file or device.
    if text.contains("include") {
        return;
    }
    let input = Input::Text { name: "fuzz.td".into(), text };
    let loaded = isel_dsl::eval::load(&input, &Options::default());
    loaded.diagnostics.render(&loaded.sources, false);
    assert_eq!(loaded.records.is_none(), loaded.diagnostics.has_errors());
    if let Some(records) = &loaded.records {
        // Printing fails once this is full, which bounds its time.
        let mut out = vec![0; 1 << 16];
        let _ = records.print(&mut &mut out[..]);
        let _ = records.print_json(&loaded.sources, &mut &mut out[..]);
    }
});
