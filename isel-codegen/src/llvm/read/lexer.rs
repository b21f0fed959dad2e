//! Tokens of LLVM IR text, and the cursor that the reader moves over them.

use super::Mistake;
use crate::llvm::spelling::{quote, unescape};
use logos::Logos;
use std::ops::Range;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\r\n]+|;[^\n]*")]
pub(super) enum Token {
    #[regex(r"[a-zA-Z_.][a-zA-Z0-9_$.]*|\$[-a-zA-Z0-9_$.]*")]
    Word,
    #[regex(r#"([-a-zA-Z0-9_$.]+|"[^"]*"):"#)]
    Label,
    #[regex(r#"%([-a-zA-Z0-9_$.]+|"[^"]*")"#)]
    Local,
    #[regex(r#"@([-a-zA-Z0-9_$.]+|"[^"]*")"#)]
    Global,
    #[regex(r"![-a-zA-Z_$.\\][-a-zA-Z0-9_$.\\]*")]
    MetadataName,
    #[regex(r"![0-9]+")]
    MetadataNumber,
    #[regex(r"#[0-9]+")]
    AttributeGroup,
    #[regex(r"#[a-z_]+")]
    DebugRecord,
    #[regex(r"\^[0-9]+")]
    Summary,
    #[regex(r"-?[0-9]+")]
    Integer,
    #[regex(r"[-+]?[0-9]+\.[0-9]*([eE][-+]?[0-9]+)?|0x[KLMHR]?[0-9A-Fa-f]+")]
    Float,
    /// An infinity or a NaN, as they are written after LLVM 22.
    #[regex(r"[-+](inf|qnan|s?nan\(0x[0-9A-Fa-f]+\))")]
    SpecialFloat,
    #[regex(r#""[^"]*""#)]
    String,
    #[token("(")]
    Open,
    #[token(")")]
    Close,
    #[token("[")]
    OpenBracket,
    #[token("]")]
    CloseBracket,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token("<")]
    Less,
    #[token(">")]
    Greater,
    #[token(",")]
    Comma,
    #[token("=")]
    Equals,
    #[token("!")]
    Bang,
    #[token("*")]
    Star,
    #[token("|")]
    #[token(":")]
    OtherPunctuation,
    #[token("/*")]
    OpenComment,
    Invalid,
    End,
}

const DIGIT: u8 = 1;
const IN_WORD: u8 = 1 << 1;
const IN_NAME: u8 = 1 << 2;

/// What each byte can be part of.
const CLASSES: [u8; 256] = {
    let (mut classes, mut byte) = ([0; 256], 0);
    while byte < 256 {
        classes[byte] = match byte as u8 {
            b'0'..=b'9' => DIGIT | IN_WORD | IN_NAME,
            b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' | b'.' => IN_WORD | IN_NAME,
            b'-' => IN_NAME,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

/// The value modulo 2⁶⁴ of any digits at the start of `text`, and what follows them.
#[inline(always)]
pub(super) fn leading_number(text: &[u8]) -> (u64, &[u8]) {
    let (mut rest, mut number) = (text, 0u64);
    while let [digit @ b'0'..=b'9', others @ ..] = rest {
        (rest, number) = (others, number.wrapping_mul(10).wrapping_add((digit - b'0').into()));
    }
    (number, rest)
}

/// How many bytes at the start of `text` can be in a name with no quotes.
#[inline]
pub(super) fn name_length(text: &[u8]) -> usize {
    text.iter().take_while(|&&byte| CLASSES[usize::from(byte)] & IN_NAME != 0).count()
}

/// The token that `text` starts with and its length, for the kinds that nearly all tokens are of.
/// The lexer gives the same, in twice the time.
#[inline(always)]
fn common_token(text: &[u8]) -> Option<(Token, usize)> {
    let end_of = |class: u8| {
        let length = text[1..].iter().position(|&byte| CLASSES[usize::from(byte)] & class == 0)?;
        let next = text[1 + length];
        (next != b':' && CLASSES[usize::from(next)] == 0).then_some(1 + length)
    };
    Some(match *text.first()? {
        b'a'..=b'z' => (Token::Word, end_of(IN_WORD)?),
        b'%' => (Token::Local, end_of(IN_NAME).filter(|&end| end > 1)?),
        b'@' => (Token::Global, end_of(IN_NAME).filter(|&end| end > 1)?),
        b'0'..=b'9' => (Token::Integer, end_of(DIGIT)?),
        b'!' if text.get(1)?.is_ascii_digit() => (Token::MetadataNumber, end_of(DIGIT)?),
        b'!' if text.get(1)?.is_ascii_lowercase() => {
            (Token::MetadataName, end_of(IN_NAME).filter(|&end| text[end] != b'\\')?)
        }
        b'#' => (Token::AttributeGroup, end_of(DIGIT).filter(|&end| end > 1)?),
        b'<' => (Token::Less, 1),
        b'>' => (Token::Greater, 1),
        b'{' => (Token::OpenBrace, 1),
        b'}' => (Token::CloseBrace, 1),
        b'[' => (Token::OpenBracket, 1),
        b']' => (Token::CloseBracket, 1),
        b',' => (Token::Comma, 1),
        b'=' => (Token::Equals, 1),
        b'(' => (Token::Open, 1),
        b')' => (Token::Close, 1),
        _ => return None,
    })
}

/// The current token, and the text after it.
#[derive(Clone)]
pub(super) struct Cursor<'s> {
    source: &'s str,
    start: usize,
    text: &'s str,
    /// Where the token before this one ends.
    previous_end: usize,
    pub token: Token,
}

impl<'s> Cursor<'s> {
    pub fn new(source: &'s str) -> Self {
        let mut cursor = Self { source, start: 0, text: "", previous_end: 0, token: Token::End };
        cursor.advance();
        cursor
    }

    #[inline]
    pub fn text(&self) -> &'s str {
        self.text
    }

    #[inline]
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    #[inline]
    pub fn previous_end(&self) -> usize {
        self.previous_end
    }

    /// Moves on, and gives the text of the token left behind.
    #[inline]
    pub fn advance(&mut self) -> &'s str {
        let text = self.text();
        self.read_token();
        text
    }

    #[inline(never)]
    fn read_token(&mut self) {
        let (bytes, mut start) = (self.source.as_bytes(), self.span().end);
        self.previous_end = start;
        // The commonest gaps are one blank, none, and the start of an instruction's line.
        let mut rest = match &bytes[start..] {
            [b'\n', b' ', b' ', rest @ ..] => rest,
            all => &all[usize::from(all.first() == Some(&b' '))..],
        };
        while let [b' ' | b'\n', others @ ..] = rest {
            rest = others;
        }
        start = bytes.len() - rest.len();
        match common_token(rest) {
            Some((token, length)) => self.set(token, start..start + length),
            None => self.lex_from(start),
        }
    }

    #[inline(never)]
    fn lex_from(&mut self, mut offset: usize) {
        loop {
            let mut lexer = Token::lexer(&self.source[offset..]);
            let token = lexer.next().map_or(Token::End, |token| token.unwrap_or(Token::Invalid));
            let span = offset + lexer.span().start..offset + lexer.span().end;
            match (token == Token::OpenComment)
                .then(|| self.source[span.end..].find("*/"))
                .flatten()
            {
                Some(length) => offset = span.end + length + "*/".len(),
                None => return self.set(token, span),
            }
        }
    }

    #[inline(always)]
    fn set(&mut self, token: Token, span: Range<usize>) {
        (self.token, self.start, self.text) = (token, span.start, &self.source[span]);
    }

    /// The text from the current token on.
    #[inline]
    pub fn rest(&self) -> &'s str {
        &self.source[self.start..]
    }

    /// Moves past `text`, which [`Self::rest`] starts with and which ends with a token.
    #[inline(always)]
    pub fn skip(&mut self, text: &'s str) {
        let end = self.start + text.len();
        if self.source.as_bytes().get(end) == Some(&b',') {
            self.previous_end = end;
            return self.set(Token::Comma, end..end + 1);
        }
        self.text = text;
        self.read_token();
    }

    /// Moves past each `, TYPE NUMBER` that comes next as LLVM prints it, and gives `add` the number modulo 2⁶⁴.
    /// Tables of data are mostly that, and tokens take several times as long.
    pub fn more_integers(&mut self, ty: &str, mut add: impl FnMut(u64)) {
        let (all, mut length) = (self.rest(), 0);
        while let [b',', b' ', text @ ..] = &all.as_bytes()[length..]
            && text.iter().take(ty.len()).eq(ty.as_bytes())
            && let [b' ', signed @ ..] = &text[ty.len()..]
        {
            let digits = signed.strip_prefix(b"-").unwrap_or(signed);
            let (number, rest) = leading_number(digits);
            if rest.len() == digits.len() || !matches!(rest, [b',' | b']' | b'>', ..]) {
                break;
            }
            add(if digits.len() < signed.len() { number.wrapping_neg() } else { number });
            length = all.len() - rest.len();
        }
        if length > 0 {
            self.skip(&all[..length]);
        }
    }

    /// The token after this one.
    pub fn peek(&self) -> Token {
        let mut ahead = self.clone();
        ahead.advance();
        ahead.token
    }

    /// The current keyword, or nothing.
    #[inline]
    pub fn word(&self) -> &'s str {
        if self.token == Token::Word { self.text() } else { "" }
    }

    #[inline]
    pub fn eat(&mut self, token: Token) -> bool {
        let found = self.token == token;
        if found {
            self.advance();
        }
        found
    }

    #[inline]
    pub fn eat_word(&mut self, word: &str) -> bool {
        self.word() == word && self.eat(Token::Word)
    }

    #[inline]
    pub fn expect(&mut self, token: Token, what: &str) -> Result<&'s str, Mistake> {
        if self.token == token { Ok(self.advance()) } else { Err(self.expected(what)) }
    }

    #[inline]
    pub fn comma(&mut self) -> Result<(), Mistake> {
        self.expect(Token::Comma, "`,`").map(drop)
    }

    #[inline(always)]
    pub fn expect_word(&mut self, word: &str) -> Result<(), Mistake> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected_word(word)) }
    }

    #[cold]
    fn expected_word(&self, word: &str) -> Mistake {
        self.expected(&format!("`{word}`"))
    }

    /// A string's contents, with its escapes as written.
    pub fn string(&mut self) -> Result<&'s str, Mistake> {
        self.expect(Token::String, "a string").map(|text| &text[1..text.len() - 1])
    }

    pub fn number<T: std::str::FromStr>(&mut self) -> Result<T, Mistake> {
        if self.token != Token::Integer {
            return Err(self.expected("a number"));
        }
        self.number_after(0)
    }

    /// The number in a token such as `#1` or `!2`.
    pub fn number_after<T: std::str::FromStr>(&mut self, prefix: usize) -> Result<T, Mistake> {
        let number =
            self.text()[prefix..].parse().map_err(|_| self.error("this number is out of range"))?;
        self.advance();
        Ok(number)
    }

    /// Skips a parenthesized list, if one is next, and gives the text inside it.
    pub fn skip_parentheses(&mut self) -> Result<&'s str, Mistake> {
        if self.token != Token::Open {
            return Ok("");
        }
        let (open, mut depth) = (self.span(), 0usize);
        loop {
            match self.token {
                Token::Open => depth += 1,
                Token::Close => depth -= 1,
                Token::End => return Err(Mistake::at(open, "this `(` is never closed")),
                _ => {}
            }
            let end = self.span().start;
            self.advance();
            if depth == 0 {
                return Ok(&self.source[open.end..end]);
            }
        }
    }

    /// Moves on, and appends the token left behind in the one spelling that the printer gives it.
    pub fn push_word(&mut self, words: &mut String) {
        let is_tight = matches!(self.token, Token::Comma | Token::Close) || words.ends_with('(');
        words.extend((!words.is_empty() && !is_tight).then_some(' '));
        match (self.token, self.advance()) {
            (Token::String, text) => quote(words, &unescape(&text[1..text.len() - 1])),
            (_, text) => words.extend(text.chars().filter(|it| it.is_ascii_graphic())),
        }
    }

    /// Reads a parenthesized list, if one is next, and gives its tokens on one line.
    pub fn parenthesized_words(&mut self) -> Result<String, Mistake> {
        let (mut inside, mut words) = (Cursor::new(self.skip_parentheses()?), String::new());
        while inside.token != Token::End {
            inside.push_word(&mut words);
        }
        Ok(words)
    }

    #[cold]
    pub fn error(&self, message: impl Into<String>) -> Mistake {
        Mistake::at(self.span(), message)
    }

    #[cold]
    pub fn expected(&self, what: &str) -> Mistake {
        let start: String = self.text().chars().take_while(|&c| c != '\n').take(40).collect();
        match self.token {
            Token::End => {
                let end = self.source.trim_end().len();
                Mistake::at(end..end, format!("expected {what}, but the file ends"))
            }
            Token::OpenComment => self.error("this comment is never closed"),
            _ => self.error(format!("expected {what}, found `{start}`")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_tokens_are_the_lexers() {
        const BYTES: &[u8] = b"ax0 1%@-.:,=()\"e+_A!#<}[\\";
        for seed in 0..200_000 {
            let rng = &mut fastrand::Rng::with_seed(seed);
            let text: String =
                (0..rng.usize(1..7)).map(|_| char::from(BYTES[rng.usize(..BYTES.len())])).collect();
            if let Some((token, length)) = common_token(text.as_bytes()) {
                assert_eq!(
                    Token::lexer(&text).spanned().next(),
                    Some((Ok(token), 0..length)),
                    "{text}"
                );
            }
        }
    }
}
