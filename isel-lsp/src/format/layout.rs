//! Indents each line, and writes the text.

use isel_dsl::editor::{Role, SOURCE_BYTES};

use super::File;
use super::spacing::has_space;

/// For a body, and for the lines of a bracket that are not aligned.
const INDENT: usize = 2;
/// For a statement's later lines, outside brackets.
const CONTINUATION: usize = 4;
/// Alignment gives way where it would push a line past this column.
const WIDTH: usize = 100;
/// How many brackets around one line may give way.
const ROUNDS: usize = 6;

pub(super) fn write(file: File<'_>, breaks: &[usize]) -> String {
    let mut hangs = vec![false; file.tokens.len()];
    let mut out = String::new();
    for _ in 0..ROUNDS {
        let mut layout = Layout {
            file,
            hangs: &hangs,
            too_deep: vec![],
            out: String::new(),
            column: 0,
            line_indent: 0,
            statements: vec![],
            brackets: vec![],
        };
        layout.write(breaks);
        let too_deep;
        Layout { out, too_deep, .. } = layout;
        if too_deep.is_empty() {
            break;
        }
        too_deep.into_iter().for_each(|index| hangs[index] = true);
    }
    out
}

struct Layout<'a> {
    file: File<'a>,
    /// For each opening bracket, whether its lines are indented, not aligned.
    hangs: &'a [bool],
    /// The brackets that should hang in the next round.
    too_deep: Vec<usize>,
    out: String,
    column: usize,
    line_indent: usize,
    /// The statement that is open at each level.
    statements: Vec<Statement>,
    brackets: Vec<Bracket>,
}

struct Statement {
    indent: usize,
    /// What a `let` without braces applies to is not indented, as an attribute's item is not.
    indents_body: bool,
    /// The column of its later lines.
    continuation: usize,
}

struct Bracket {
    token: usize,
    /// The indentation of the line that opens it.
    base: usize,
    /// The column of its later lines, once an element on its first line has set that.
    alignment: Option<usize>,
    has_later_lines: bool,
}

impl Layout<'_> {
    fn write(&mut self, breaks: &[usize]) {
        let file = self.file;
        // Comments and includes are indented like the token that follows them.
        let mut next_parsed = 0;
        for index in 0..file.tokens.len() {
            while next_parsed < index || next_parsed < breaks.len() && file.is_aside(next_parsed) {
                next_parsed += 1;
            }
            let starts_line = index == 0 || breaks[index] > 0;
            let is_spaced =
                !starts_line && has_space(file, index, index == 1 || breaks[index - 1] > 0);
            if starts_line {
                self.line_indent = self.indent(index, next_parsed);
                self.column = 0;
                self.put(&"\n".repeat(breaks[index]));
                self.put(&" ".repeat(self.line_indent));
            } else if is_spaced {
                self.put(" ");
            }
            self.align_with(index, starts_line, is_spaced);
            self.check_width(index);
            self.track(index, starts_line);
            self.put(file.spelling(index));
            if self.out.len() > SOURCE_BYTES {
                return;
            }
        }
        if !self.out.is_empty() {
            self.out.push('\n');
        }
    }

    fn put(&mut self, text: &str) {
        self.out.push_str(text);
        self.column = match text.rsplit_once('\n') {
            Some((_, last)) => last.chars().count(),
            None => self.column + text.chars().count(),
        };
    }

    /// For the line that starts with the token `index`. The parser's next token is `next`.
    fn indent(&mut self, index: usize, next: usize) -> usize {
        let file = self.file;
        let Some(token) = file.tokens.get(next).filter(|_| file.role(index) != Role::Directive)
        else {
            return 0;
        };
        if let Some(bracket) = self.brackets.last_mut() {
            if file.role(index) == Role::Close {
                return bracket.base;
            }
            bracket.has_later_lines = true;
            // A leading `#` goes on with an element, and starts none.
            let extra = if token.role == Role::Infix { INDENT } else { 0 };
            return bracket.alignment.unwrap_or(bracket.base + INDENT) + extra;
        }
        if token.is_first {
            let owner = token.level.checked_sub(2).map(|level| &self.statements[level]);
            return owner.map_or(0, |it| it.indent + if it.indents_body { INDENT } else { 0 });
        }
        let statement = &self.statements[token.level - 1];
        match token.role {
            Role::CloseBody if index != next => statement.indent + INDENT,
            Role::CloseBody | Role::OpenBody => statement.indent,
            _ if file.is_keyword(next, "else") => statement.indent,
            _ => statement.continuation,
        }
    }

    /// Lets later lines start in this token's column, if it is a first element or a first parent.
    fn align_with(&mut self, index: usize, starts_line: bool, is_spaced: bool) {
        let file = self.file;
        if starts_line || file.spelling(index).starts_with("//") {
            return;
        }
        if file.role(index - 1) == Role::Parents
            && let Some(statement) = self.statements.last_mut()
            && self.column <= statement.indent + "defm : ".len()
        {
            statement.continuation = self.column;
        }
        if let Some(bracket) = self.brackets.last_mut()
            && (bracket.alignment.is_none() && !bracket.has_later_lines)
            && (self.column < WIDTH && !self.hangs[bracket.token])
            // A dag's lines align with its first argument, which follows the first blank.
            && (file.role(bracket.token) != Role::OpenDag || is_spaced)
        {
            bracket.alignment = Some(self.column);
        }
    }

    fn check_width(&mut self, index: usize) {
        let first_line = self.file.spelling(index).split('\n').next().unwrap_or_default();
        if self.file.is_aside(index) || self.column + first_line.chars().count() <= WIDTH {
            return;
        }
        let pushes = |it: &&Bracket| {
            it.has_later_lines && it.alignment.is_some_and(|column| column > it.base + INDENT)
        };
        self.too_deep.extend(self.brackets.iter().find(pushes).map(|bracket| bracket.token));
    }

    /// Opens and closes statements and brackets.
    fn track(&mut self, index: usize, starts_line: bool) {
        let token = &self.file.tokens[index];
        if token.is_first {
            self.statements.truncate(token.level - 1);
            // A statement that goes on in its owner's line shares its indentation.
            let owner =
                self.statements.last().filter(|_| !starts_line && !self.file.is_aside(index - 1));
            let indent = owner.map_or(self.line_indent, |owner| owner.indent);
            let indents_body = !self.file.is_keyword(index, "let");
            self.statements.push(Statement {
                indent,
                indents_body,
                continuation: indent + CONTINUATION,
            });
        }
        match token.role {
            Role::OpenBody => self.statements[token.level - 1].indents_body = true,
            Role::Open | Role::OpenDag | Role::OpenSuffix => {
                let base = self.line_indent;
                self.brackets.push(Bracket {
                    token: index,
                    base,
                    alignment: None,
                    has_later_lines: false,
                });
            }
            Role::Close => drop(self.brackets.pop()),
            _ => {}
        }
    }
}
