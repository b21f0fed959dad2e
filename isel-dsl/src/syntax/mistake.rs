//! Says what a syntax error is in an author's words, and finds the place to go on from.

use pest::error::{Error, ErrorVariant, InputLocation};

use super::parser::Rule;
use super::preprocess::code_length;
use crate::diagnostics::Diagnostic;
use crate::source::Span;

pub(crate) const STATEMENTS: [&str; 13] = [
    "def",
    "defm",
    "class",
    "multiclass",
    "defset",
    "deftype",
    "foreach",
    "if",
    "let",
    "defvar",
    "assert",
    "dump",
    "include",
];

pub(crate) const TYPES: [&str; 7] = ["bit", "bits", "int", "string", "code", "dag", "list"];

pub(super) fn is_keyword(word: &str) -> bool {
    matches!(word.as_bytes(), [b'a'..=b't', ..])
        && (STATEMENTS.contains(&word)
            || TYPES.contains(&word)
            || matches!(word, "field" | "in" | "then" | "else" | "true" | "false"))
}

/// Whether `word` starts a statement that cannot stand in a record's body.
pub(super) fn starts_definition(word: &str) -> bool {
    matches!(word, "def" | "defm" | "class" | "multiclass" | "defset" | "deftype")
}

fn is_word(char: char) -> bool {
    char.is_ascii_alphanumeric() || char == '_'
}

/// The token that `text` starts with; empty at the end.
pub(super) fn token_at(text: &str) -> &str {
    let word_end =
        |from: usize| text[from..].find(|it| !is_word(it)).map_or(text.len(), |at| from + at);
    let length = match text.chars().next() {
        None => 0,
        Some('!' | '$') => word_end(1),
        Some('[') if text.starts_with("[{") => code_length(text).unwrap_or(2),
        Some('"') => {
            let mut escaped = false;
            let end = text[1..].find(|char| {
                let ends = char == '\n' || char == '"' && !escaped;
                escaped = char == '\\' && !escaped;
                ends
            });
            end.map_or(text.len(), |at| at + 2)
        }
        Some(char) if is_word(char) => word_end(0),
        Some(char) => char.len_utf8(),
    };
    &text[..length]
}

/// The tokens of `text` from `start` on, each with its offset.
pub(super) fn tokens(text: &str, mut start: usize) -> impl Iterator<Item = (usize, &str)> {
    std::iter::from_fn(move || {
        let rest = text[start..].trim_start_matches([' ', '\n']);
        let (at, token) = (text.len() - rest.len(), token_at(rest));
        start = at + token.len();
        (!token.is_empty()).then_some((at, token))
    })
}

fn describe(rule: Rule) -> Option<&'static str> {
    Some(match rule {
        Rule::want_value | Rule::assigned | Rule::dump | Rule::assert | Rule::if_then => "a value",
        Rule::list | Rule::bits | Rule::arguments | Rule::dag => "a value",
        Rule::bit_slice | Rule::list_slice | Rule::angle_slice => "an index",
        Rule::name | Rule::field | Rule::variable | Rule::label | Rule::binding => "a name",
        Rule::class | Rule::multiclass | Rule::foreach | Rule::defvar | Rule::deftype => "a name",
        Rule::let_in | Rule::let_field => "a name",
        Rule::def | Rule::defm => "a name or ':'",
        Rule::parent => "the name of a class",
        Rule::type_name | Rule::declaration | Rule::defset => "a type",
        Rule::want_statement => "a statement such as 'def', 'class' or 'let'",
        Rule::want_member | Rule::field_declaration => "a field, 'let' or '}'",
        Rule::want_label => "a name such as '$x'",
        Rule::want_quote => "'\"' to end the string",
        Rule::block => "'{'",
        Rule::want_comma => "','",
        Rule::want_colon => "':'",
        Rule::want_equals => "'='",
        Rule::want_semicolon => "';'",
        Rule::want_in => "'in'",
        Rule::want_then => "'then'",
        Rule::want_open_paren => "'('",
        Rule::want_open_angle => "'<'",
        Rule::want_close_paren => "')'",
        Rule::want_close_angle => "'>'",
        Rule::want_close_brace => "'}'",
        Rule::want_close_bracket => "']'",
        _ => return None,
    })
}

/// The error for a code block whose text, at `span`, has run on into the next block.
pub(crate) fn runs_on(span: Span) -> Diagnostic {
    let opening = Span { start: span.start - 2, end: span.start };
    Diagnostic::error(opening, "this code block lacks its '}]', and swallows what follows")
        .with_note_at(Span { start: span.end, end: span.end + 1 }, "it runs on to here")
}

/// Explains the failure of the statement at `start`.
pub(super) fn explain(error: &Error<Rule>, text: &str, start: usize) -> Diagnostic {
    let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
    let at = start + offset;
    let rules = match &error.variant {
        ErrorVariant::ParsingError { positives, .. } => &positives[..],
        ErrorVariant::CustomError { .. } => &[],
    };
    let before: Vec<_> = tokens(text, start).take_while(|&(offset, _)| offset < at).collect();
    let spanned = |(at, token): (usize, &str)| Span::new(at, at + token.len());
    let swallows = |token: &str| token.strip_prefix("[{").is_some_and(|code| code.contains("[{"));
    if let Some(&(at, block)) = before.iter().find(|(_, token)| swallows(token)) {
        return runs_on(Span::new(at + 2, at + block.len() - 2));
    }
    let previous = before.last().copied();
    if let Some(string) = previous.filter(|_| rules.contains(&Rule::want_quote)) {
        return Diagnostic::error(spanned(string), "this string is not closed on its line");
    }

    let mut wanted: Vec<_> = rules.iter().copied().filter_map(describe).collect();
    if rules.contains(&Rule::want_value) {
        wanted.retain(|&what| what != "a name");
    }
    wanted.sort_unstable();
    wanted.dedup();
    let wanted = match &wanted[..] {
        [] if rules.contains(&Rule::number) => "a number".to_owned(),
        [] => "something else".to_owned(),
        [only] => (*only).to_owned(),
        [most @ .., last] => format!("{} or {last}", most.join(", ")),
    };
    let token = token_at(&text[at..]);
    let found = match token.as_bytes() {
        [] => "the end of the file".to_owned(),
        [b'"', ..] => "a string".to_owned(),
        [b'[', b'{', ..] => "a code block".to_owned(),
        _ => format!("'{}'", token.chars().take(60).collect::<String>().escape_debug()),
    };
    let message = format!("expected {wanted}, found {found}");
    if let Some(opening) = unclosed(&before, rules, token) {
        let error = format!("this '{}' is never closed", opening.1);
        return Diagnostic::error(spanned(opening), error)
            .with_note_at(spanned((at, token)), message);
    }

    let Some((previous_at, previous)) = previous else {
        let error = Diagnostic::error(spanned((at, token)), message);
        return match token {
            ";" => error.with_help("remove this ';'"),
            _ => error.with_suggestion(token, STATEMENTS),
        };
    };
    // What is missing at the end of a line belongs to that line.
    let end = previous_at + previous.len();
    let on_later_line = token.is_empty() || text[end.min(at)..at].contains('\n');
    let after_previous = Span::new(end, end);
    if on_later_line && rules.contains(&Rule::want_semicolon) {
        return Diagnostic::error(after_previous, "a ';' is missing here").with_note(message);
    }
    let belongs_above = on_later_line && (token.is_empty() || is_keyword(token));
    Diagnostic::error(if belongs_above { after_previous } else { spanned((at, token)) }, message)
}

/// The innermost open bracket, if what was `found` in the place of its partner ends something larger.
fn unclosed<'t>(
    before: &[(usize, &'t str)],
    wanted: &[Rule],
    found: &str,
) -> Option<(usize, &'t str)> {
    const PAIRS: [(&str, &str, Rule); 3] = [
        ("(", ")", Rule::want_close_paren),
        ("[", "]", Rule::want_close_bracket),
        ("<", ">", Rule::want_close_angle),
    ];
    let mut open = Vec::new();
    for &(at, token) in before {
        if let Some(&pair) = PAIRS.iter().find(|pair| pair.0 == token) {
            open.push((at, pair));
        } else if PAIRS.iter().any(|pair| pair.1 == token) {
            open.pop();
        }
    }
    let (at, (opening, _, closing)) = open.pop()?;
    let ends_more = matches!(found, "" | ";" | "{" | "}")
        || STATEMENTS.contains(&found)
        || open.iter().any(|(_, outer)| outer.1 == found);
    (wanted.contains(&closing) && ends_more).then_some((at, opening))
}

/// Where the next statement starts, after a mistake at `fault` in the one at `start`.
pub(super) fn resume_at(text: &str, start: usize, fault: usize, in_body: bool) -> usize {
    let starts =
        |word| STATEMENTS.contains(&word) || in_body && (word == "field" || TYPES.contains(&word));
    let mut braces = 0_usize;
    let mut starts_line = false;
    let mut previous_end = start;
    for (at, token) in tokens(text, start) {
        starts_line |= text[previous_end..at].contains('\n');
        previous_end = at + token.len();
        match token {
            "{" => braces += 1,
            "}" if braces == 0 => return if at == start { previous_end } else { at },
            "}" => {
                braces -= 1;
                let next = tokens(text, previous_end).next();
                let goes_on = |(_, next): (usize, &str)| !STATEMENTS.contains(&next) && next != "}";
                if braces == 0 && at >= fault && !next.is_some_and(goes_on) {
                    return previous_end;
                }
            }
            ";" if braces == 0 && at >= fault => return previous_end,
            _ if braces == 0 && starts_line && at >= fault && at > start && starts(token) => {
                return at;
            }
            _ => {}
        }
        starts_line = false;
    }
    text.len()
}

/// The words in `text` that may be the names of things it defines.
pub(super) fn names_in(text: &str) -> Vec<&str> {
    let words: Vec<_> = tokens(text, 0).map(|(_, token)| token.trim_matches('"')).collect();
    let is_name = |word: &str| word.starts_with(is_word) && !is_keyword(word);
    let defines = |pair: &[&str]| {
        starts_definition(pair[0])
            || matches!(pair[0], "defvar" | ">")
            || is_name(pair[0]) && is_name(pair[1])
    };
    words.windows(2).filter(|pair| defines(pair) && is_name(pair[1])).map(|pair| pair[1]).collect()
}
