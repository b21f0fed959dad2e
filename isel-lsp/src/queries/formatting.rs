//! The formatter's result as an edit.

use isel_dsl::source::Input;
use lsp_types::{Position, Range, TextEdit};

use crate::documents::Document;
use crate::text::Text;

/// Replaces the lines from the first that changes to the last. There is nothing after a syntax error.
pub fn edits(Document { raw, text, .. }: &Document) -> Option<Vec<TextEdit>> {
    let input = Input::Text { name: String::new(), text: text.chars.to_string() };
    let formatted = crate::format(&input).value?;
    if formatted == **raw {
        return Some(vec![]);
    }
    if *raw != text.chars {
        let all = Range::new(Position::default(), text.position(text.chars.len()));
        return Some(vec![TextEdit::new(all, formatted)]);
    }
    let new = Text::from_compiler(formatted.into());
    let (head, tail) = text.shared_lines(&new);
    let lines = new.chars[head..new.chars.len() - tail].to_owned();
    Some(vec![TextEdit::new(text.range(head..text.chars.len() - tail), lines)])
}
