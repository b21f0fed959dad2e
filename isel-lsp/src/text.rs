//! One version of a file's text, and the protocol's positions in it, which count UTF-16 code units.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use isel_dsl::editor::{self, Item};
use lsp_types::Position;

const BYTE_ORDER_MARK: char = '\u{feff}';

pub struct Text {
    /// As the compiler sees it: lines end in `\n`, and there is no byte-order mark.
    pub chars: Arc<str>,
    /// The editor's text has a byte-order mark, which takes a column.
    has_mark: bool,
    line_starts: OnceLock<Vec<usize>>,
    outline: OnceLock<Vec<Item>>,
}

impl Text {
    pub fn from_compiler(chars: Arc<str>) -> Self {
        Self { chars, has_mark: false, line_starts: OnceLock::new(), outline: OnceLock::new() }
    }

    pub fn from_editor(raw: &str) -> Self {
        let body = raw.trim_start_matches(BYTE_ORDER_MARK);
        let chars = body.replace("\r\n", "\n").replace('\r', "\n").into();
        Self { has_mark: body.len() < raw.len(), ..Self::from_compiler(chars) }
    }

    pub fn outline(&self) -> &[Item] {
        self.outline.get_or_init(|| editor::outline(&self.chars))
    }

    /// The declarations that lie around `offset`, the outermost first.
    pub fn items_around(&self, offset: usize) -> Vec<&Item> {
        let around = |item: &&Item| item.extent.start <= offset && offset <= item.extent.end;
        let outermost = self.outline().iter().rfind(around);
        std::iter::successors(outermost, |item| item.children.iter().rfind(around)).collect()
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            [0].into_iter().chain(self.chars.match_indices('\n').map(|(at, _)| at + 1)).collect()
        })
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.line_starts().partition_point(|&start| start <= offset) - 1;
        let before = self.chars.get(self.line_starts()[line]..offset).unwrap_or_default();
        let column = before.encode_utf16().count() + usize::from(self.has_mark && line == 0);
        Position::new(line as u32, column as u32)
    }

    pub fn range(&self, range: Range<usize>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(range.start), self.position(range.end))
    }

    pub fn offset(&self, Position { line, character }: Position) -> usize {
        let Some(&start) = self.line_starts().get(line as usize) else { return self.chars.len() };
        let column = character.saturating_sub((self.has_mark && line == 0).into());
        start + offset_in_line(&self.chars[start..], column)
    }

    /// Where the character at `offset` is in another version, unless its line is among those that changed.
    pub fn follow(&self, offset: usize, other: &Self) -> Option<usize> {
        if Arc::ptr_eq(&self.chars, &other.chars) || self.chars == other.chars {
            return Some(offset);
        }
        let (head, tail) = self.shared_lines(other);
        let from_end = self.chars.len().checked_sub(offset)?;
        if offset < head {
            Some(offset)
        } else {
            (from_end <= tail && tail > 0).then(|| other.chars.len() - from_end)
        }
    }

    /// How many bytes of whole lines two versions share at their start, and then at their end.
    pub fn shared_lines(&self, other: &Self) -> (usize, usize) {
        let length = |(ours, theirs): (&str, &str)| (ours == theirs).then_some(ours.len());
        let [ours, theirs] = [self, other].map(|it| it.chars.split_inclusive('\n'));
        let head = ours.zip(theirs).map_while(length).sum();
        let [ours, theirs] = [self, other].map(|it| it.chars[head..].split_inclusive('\n').rev());
        (head, ours.zip(theirs).map_while(length).sum())
    }
}

/// The offset of a position in text that may have any kind of line end.
pub fn raw_offset(raw: &str, Position { line, character }: Position) -> usize {
    let ends = raw.match_indices(['\n', '\r']).filter(|&(at, _)| !raw[at..].starts_with("\r\n"));
    let start = [0].into_iter().chain(ends.map(|(at, _)| at + 1)).nth(line as usize);
    start.map_or(raw.len(), |start| start + offset_in_line(&raw[start..], character))
}

/// A column beyond the line's end means its end.
fn offset_in_line(rest: &str, column: u32) -> usize {
    let mut units = 0;
    let is_reached = |char: char| {
        units += char.len_utf16();
        matches!(char, '\n' | '\r') || units > column as usize
    };
    rest.find(is_reached).unwrap_or(rest.len())
}
