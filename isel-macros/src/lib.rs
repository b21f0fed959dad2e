//! The macro that compiles TableGen pattern files during a build. See `docs/macro.md`.
//!
//! ```standalone_crate
//! isel_macros::patterns!("../examples/add.td");
//!
//! fn main() {
//!     assert_eq!(TABLES.description.instruction(Inst::ADD.id()).name, "ADD");
//! }
//! ```

mod arguments;

use std::path::{Path, PathBuf};

use isel_dsl::diagnostics::Severity;
use isel_dsl::source::{Input, Options};
use proc_macro::TokenStream;
use quote::{quote, quote_spanned};

use arguments::Arguments;

/// Compiles a pattern file into items of the calling module.
///
/// ```ignore
/// isel_macros::patterns!("../patterns/toy.td", include = ["../patterns/common"], define = ["WIDE"]);
/// ```
///
/// Paths are relative to the folder of the calling file. The items are `TABLES`, the enums `Inst` and
/// `RegClass`, the modules `reg`, `subreg`, `node` and `phase`, the trait `Hooks`, and `Bound`, which
/// makes `isel_runtime::Callbacks` of hooks. The calling crate must depend on `isel-runtime`.
///
/// With `contract_hooks = [a, b]`, each `ComplexPattern` that states a `Contract` gets a `#[test]`
/// that tries it with each of those hooks. Those tests need `isel-runtime`'s feature `oracle`.
#[proc_macro]
pub fn patterns(input: TokenStream) -> TokenStream {
    let arguments = syn::parse_macro_input!(input as Arguments);
    let folder = calling_folder();
    let options = Options {
        include_dirs: arguments.include.iter().map(|dir| folder.join(dir)).collect(),
        defines: arguments.define,
    };
    let hooks = arguments.contract_hooks.map(|hooks| quote!(#hooks));
    let output = isel_dsl::expand_with_copies(
        &Input::Path(folder.join(arguments.path.value())),
        &options,
        hooks.as_ref(),
        output_folder().map(|folder| folder.join("isel-blocks")).as_deref(),
    );

    let (items, span) = (output.value, arguments.path.span());
    let messages = output.diagnostics.iter().map(|message| {
        let text = message.render(&output.sources, false);
        if message.severity == Severity::Error {
            // rustc writes the word itself.
            let text = text.trim_start_matches("error").trim_start_matches(": ");
            return syn::Error::new(span, text).into_compile_error();
        }
        // This is the one warning with its own text that a macro can cause on stable Rust.
        let text = format!("\n{text}");
        quote_spanned! {span=>
            const _: () = {
                #[deprecated(note = #text)]
                const PATTERNS: () = ();
                PATTERNS
            };
        }
    });
    // Cargo rebuilds when a file changes that rustc has read.
    let paths = output.sources.paths().filter_map(|path| std::path::absolute(path).ok());
    let paths = paths.map(|path| path.to_string_lossy().into_owned());
    quote!(#(const _: &[u8] = ::core::include_bytes!(#paths);)* #(#messages)* #items).into()
}

fn calling_folder() -> PathBuf {
    let file = proc_macro::Span::call_site().local_file();
    let folder = file.as_deref().and_then(Path::parent).map(Path::to_owned);
    folder.or_else(|| std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from)).unwrap_or_default()
}

/// Where rustc writes this crate. Cargo tells that to a macro only through rustc's arguments.
fn output_folder() -> Option<PathBuf> {
    let mut arguments = std::env::args_os();
    let folder = loop {
        match arguments.next()?.to_str().and_then(|it| it.strip_prefix("--out-dir")) {
            Some("") => break PathBuf::from(arguments.next()?),
            Some(rest) => break PathBuf::from(rest.strip_prefix('=')?),
            None => {}
        }
    };
    std::path::absolute(folder).ok()
}
