//! Tokens of LLVM IR text, and the cursor that the reader moves over them.

use crate::Error;
use logos::Logos;
use std::ops::Range;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\r\n]+|;[^\n]*")]
pub(super) enum Token {
    #[regex(r"[a-zA-Z_$.][a-zA-Z0-9_$.]*")]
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
    Invalid,
    End,
}

/// The current token, and the text after it.
#[derive(Clone)]
pub(super) struct Cursor<'s> {
    lexer: logos::Lexer<'s, Token>,
    pub token: Token,
}

impl<'s> Cursor<'s> {
    pub fn new(source: &'s str) -> Self {
        let mut cursor = Self { lexer: Token::lexer(source), token: Token::End };
        cursor.advance();
        cursor
    }

    #[inline]
    pub fn text(&self) -> &'s str {
        self.lexer.slice()
    }

    #[inline]
    pub fn span(&self) -> Range<usize> {
        self.lexer.span()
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
        // Most tokens follow one space, and this is quicker than a turn of the lexer for it.
        self.lexer.bump(self.lexer.remainder().starts_with(' ').into());
        self.token = self.lexer.next().map_or(Token::End, |token| token.unwrap_or(Token::Invalid));
    }

    /// The text from the current token on.
    #[inline]
    pub fn rest(&self) -> &'s str {
        &self.lexer.source()[self.span().start..]
    }

    /// Moves past `text`, which [`Self::rest`] starts with and which ends with a token.
    #[inline]
    pub fn skip(&mut self, text: &str) {
        self.lexer.bump(text.len() - self.text().len());
        self.read_token();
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
    pub fn expect(&mut self, token: Token, what: &str) -> Result<&'s str, Error> {
        if self.token == token { Ok(self.advance()) } else { Err(self.expected(what)) }
    }

    #[inline]
    pub fn comma(&mut self) -> Result<(), Error> {
        self.expect(Token::Comma, "`,`").map(drop)
    }

    pub fn expect_word(&mut self, word: &str) -> Result<(), Error> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected(&format!("`{word}`"))) }
    }

    /// A string's contents, with its escapes as written.
    pub fn string(&mut self) -> Result<&'s str, Error> {
        self.expect(Token::String, "a string").map(|text| &text[1..text.len() - 1])
    }

    pub fn number<T: std::str::FromStr>(&mut self) -> Result<T, Error> {
        if self.token != Token::Integer {
            return Err(self.expected("a number"));
        }
        self.number_after(0)
    }

    /// The number in a token such as `#1` or `!2`.
    pub fn number_after<T: std::str::FromStr>(&mut self, prefix: usize) -> Result<T, Error> {
        let number =
            self.text()[prefix..].parse().map_err(|_| self.error("this number is out of range"))?;
        self.advance();
        Ok(number)
    }

    /// Skips a parenthesized list, if one is next, and gives the text inside it.
    pub fn skip_parentheses(&mut self) -> Result<&'s str, Error> {
        if self.token != Token::Open {
            return Ok("");
        }
        let (open, mut depth) = (self.span(), 0usize);
        loop {
            match self.token {
                Token::Open => depth += 1,
                Token::Close => depth -= 1,
                Token::End => return Err(Error::at(open, "this `(` is never closed")),
                _ => {}
            }
            let end = self.span().start;
            self.advance();
            if depth == 0 {
                return Ok(&self.lexer.source()[open.end..end]);
            }
        }
    }

    #[cold]
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::at(self.span(), message)
    }

    #[cold]
    pub fn expected(&self, what: &str) -> Error {
        let start: String = self.text().chars().take_while(|&c| c != '\n').take(40).collect();
        match self.token {
            Token::End => {
                let end = self.lexer.source().trim_end().len();
                Error::at(end..end, format!("expected {what}, but the file ends"))
            }
            _ => self.error(format!("expected {what}, found `{start}`")),
        }
    }
}
