//! Reads the client's messages. The reader of `lsp-server` ends at the first that is malformed, and
//! allocates whatever a header claims.

use std::io::{self, BufRead, Read};

use lsp_server::Message;

/// JSON's escapes can make a text longer than the limit for source text.
const BODY_LIMIT: u64 = 256 << 20;
const HEADER_LIMIT: u64 = 4096;
const LENGTH: &str = "content-length:";

/// The next message, or what is wrong with it. `None` at the end of the input.
pub fn read(input: &mut impl BufRead) -> Option<Result<Message, String>> {
    let length = read_headers(input)?;
    if length > BODY_LIMIT {
        io::copy(&mut input.take(length), &mut io::sink()).ok()?;
        return Some(Err(format!("the message is over the limit of {} MB", BODY_LIMIT >> 20)));
    }
    let mut body = vec![];
    input.take(length).read_to_end(&mut body).ok().filter(|&read| read as u64 == length)?;
    let message =
        serde_json::from_str(&without_lone_surrogates(String::from_utf8_lossy(&body).into_owned()));
    Some(message.map_err(|why| format!("this is not a JSON-RPC message: {why}")))
}

/// An editor may send half of a character. To drop its message would leave us with an outdated text.
fn without_lone_surrogates(mut json: String) -> String {
    let unit = |json: &str, at: usize| {
        u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok()
    };
    let mut at = 0;
    while let Some(escape) = json.get(at..).and_then(|rest| rest.find('\\')) {
        at += escape;
        match (unit(&json, at), unit(&json, at + 6)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => at += 6,
            (Some(0xd800..0xe000), _) => json.replace_range(at..at + 6, "\\ufffd"),
            _ => {}
        }
        at += 2;
    }
    json
}

#[test]
fn half_a_character_is_replaced() {
    let mended = without_lone_surrogates(r"\ud83d \ud83d\ude00 \\ud83d \ude00".into());
    assert_eq!(mended, r"\ufffd \ud83d\ude00 \\ud83d \ufffd");
}

/// Passes over all that is not a header with a length, and so finds the next message after a bad one.
fn read_headers(input: &mut impl BufRead) -> Option<u64> {
    let mut length = None;
    loop {
        let mut line = vec![];
        input.take(HEADER_LIMIT).read_until(b'\n', &mut line).ok().filter(|&read| read > 0)?;
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        match line.rsplit_once(LENGTH) {
            Some((_, number)) => length = number.trim().parse().ok(),
            None if line.trim().is_empty() && length.is_some() => return length,
            None => {}
        }
    }
}
