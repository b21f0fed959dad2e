//! Parses the Rust in a code block, and finds the token at fault.

use std::ops::Range;

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use regex_lite::Regex;
use syn::parse::{ParseStream, Parser};

/// Rust's parsers recurse, so a block may be only so long and so deeply bracketed.
const LENGTH_LIMIT: usize = 16 * 1024;
const NESTING_LIMIT: usize = 64;

pub(super) type Grammar = fn(ParseStream<'_>) -> syn::Result<()>;

pub(super) const STATEMENTS: Grammar = |input| syn::Block::parse_within(input).map(drop);
pub(super) const TYPE: Grammar = |input| input.parse::<syn::Type>().map(drop);

pub(super) struct Fault {
    pub why: String,
    /// The bytes of the token at fault, where one is.
    pub token: Option<Range<usize>>,
}

pub(super) fn parse(text: &str, grammar: Grammar) -> Result<TokenStream, Fault> {
    let tokens = tokenize(text).map_err(|why| Fault { why, token: None })?;
    let error = |tokens| grammar.parse2(tokens).err().map(|error| error.to_string());
    let Some(why) = error(tokens.clone()) else { return Ok(tokens) };

    // Inside a macro, a token has no position. The one at fault is the last of the shortest run of
    // tokens that draws the same error. Any run may end too early, so for that error only those count
    // that end where a bracket or the block does.
    let mut words = vec![];
    spell(tokens.clone(), &mut words);
    let is_at_end =
        |count: &usize| words.get(*count).is_none_or(|it| matches!(&**it, ")" | "]" | "}"));
    let mut counts: Vec<_> = (1..=words.len()).collect();
    counts.retain(|count| !why.starts_with("unexpected end") || is_at_end(count));
    let passed = counts
        .partition_point(|&(mut count)| error(first(&tokens, &mut count)).as_ref() != Some(&why));
    Err(Fault { token: counts.get(passed).and_then(|&count| locate(text, &words[..count])), why })
}

/// The first piece of `text` that LLVM's C++ has and Rust does not.
pub(super) fn find_cpp(text: &str) -> Option<Range<usize>> {
    let signs = Regex::new(concat!(
        r"[\w)](->)[A-Za-z_]",
        r"|\b(nullptr|auto|unsigned|u?int\d+_t|SDLoc|SDValue|MVT|APInt)\b",
        r"|\b(\w*cast|isa|is\w*Int)<",
        r"|\s(\?)\s[^;]*\s:\s",
        r"|(?m:^)\s*(int|bool|const \w+)\s+[*&]?\w+\s*=",
    ));
    let found = signs.expect("the expression is valid").captures(text)?;
    found.iter().skip(1).flatten().next().map(|sign| sign.range())
}

fn tokenize(text: &str) -> Result<TokenStream, String> {
    if text.len() > LENGTH_LIMIT {
        return Err(format!("a block is limited to {LENGTH_LIMIT} bytes; call a function from it"));
    }
    let unbalanced =
        |_| "a bracket, quote or comment is not closed, or a character is stray".to_owned();
    let tokens: TokenStream = text.parse().map_err(unbalanced)?;
    let mut open = vec![tokens.clone().into_iter()];
    while let Some(level) = open.last_mut() {
        match level.next() {
            Some(TokenTree::Group(_)) if open.len() > NESTING_LIMIT => {
                return Err(format!("brackets nest deeper than the limit of {NESTING_LIMIT}"));
            }
            Some(TokenTree::Group(group)) => open.push(group.stream().into_iter()),
            Some(_) => {}
            None => drop(open.pop()),
        }
    }
    Ok(tokens)
}

/// Lists the text of each token, and of both brackets of a group.
fn spell(tokens: TokenStream, words: &mut Vec<String>) {
    for token in tokens {
        let TokenTree::Group(group) = token else {
            words.push(token.to_string());
            continue;
        };
        let [open, close] = match group.delimiter() {
            Delimiter::Parenthesis => ["(", ")"],
            Delimiter::Brace => ["{", "}"],
            Delimiter::Bracket => ["[", "]"],
            Delimiter::None => ["", ""],
        };
        words.push(open.to_owned());
        spell(group.stream(), words);
        words.push(close.to_owned());
    }
}

/// The first `count` tokens, as [`spell`] counts them, with their brackets closed.
fn first(tokens: &TokenStream, count: &mut usize) -> TokenStream {
    let take = |token| {
        *count = count.checked_sub(1)?;
        let TokenTree::Group(group) = token else { return Some(token) };
        let inner = first(&group.stream(), count);
        *count = count.saturating_sub(1);
        Some(Group::new(group.delimiter(), inner).into())
    };
    tokens.clone().into_iter().map_while(take).collect()
}

/// Where the last of `words` stands in `text`, which starts with them.
fn locate(text: &str, words: &[String]) -> Option<Range<usize>> {
    words.iter().try_fold(0..0, |previous, word| {
        let mut rest = text[previous.end..].trim_start();
        while let Some(end) = [("//", "\n"), ("/*", "*/")]
            .into_iter()
            .find_map(|(open, close)| rest.starts_with(open).then_some(close))
        {
            rest = rest.split_once(end)?.1.trim_start();
        }
        let start = text.len() - rest.len();
        rest.starts_with(word).then_some(start..start + word.len())
    })
}
