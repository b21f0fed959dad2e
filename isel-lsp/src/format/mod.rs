//! The formatter. It changes only the blanks between tokens.
//!
//! The author decides where the lines of one statement break. All else follows from the tokens:
//! `breaks` puts statements on lines of their own, `spacing` fills a line, and `layout` indents it.

mod breaks;
mod layout;
mod spacing;

use isel_dsl::Output;
use isel_dsl::diagnostics::{Diagnostic, Severity};
use isel_dsl::editor::{self, Role, Token};
use isel_dsl::source::Input;

/// The text of a file in the one style. There is none if the file has a syntax error.
pub fn format(input: &Input) -> Output<String> {
    editor::tokens(input).then(|(text, tokens), sources, diagnostics| {
        let file = File { text: &text, tokens: &tokens };
        let formatted = layout::write(file, &breaks::find(file));
        if formatted != *text && !has_tokens_of(&formatted, file) {
            let name = sources.files().next().map(|file| file.path.display().to_string());
            let message = format!("cannot format '{}'", name.unwrap_or_default());
            let why =
                "the result would be read as other tokens, or be over the limit for source text";
            diagnostics.push(Diagnostic::new(Severity::Error, None, message).with_note(why));
        }
        formatted
    })
}

fn has_tokens_of(formatted: &str, before: File<'_>) -> bool {
    let input = Input::Text { name: String::new(), text: formatted.to_owned() };
    editor::tokens(&input).value.is_some_and(|(text, tokens)| {
        let after = File { text: &text, tokens: &tokens };
        tokens.len() == before.tokens.len()
            && (0..tokens.len()).all(|index| before.spelling(index) == after.spelling(index))
    })
}

#[derive(Clone, Copy)]
struct File<'a> {
    text: &'a str,
    tokens: &'a [Token],
}

impl<'a> File<'a> {
    /// A comment loses the blanks at its end.
    fn spelling(self, index: usize) -> &'a str {
        self.text[self.tokens[index].range.clone()].trim_ascii_end()
    }

    fn role(self, index: usize) -> Role {
        self.tokens[index].role
    }

    /// Whether the parser never sees the token.
    fn is_aside(self, index: usize) -> bool {
        self.tokens[index].level == 0
    }

    fn is_keyword(self, index: usize, word: &str) -> bool {
        self.role(index) == Role::Word && self.spelling(index) == word
    }
}
