//! What can be told of Rust from its tokens alone. Each answer errs on the side of doubt.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;

/// The attributes that change neither whether code is compiled nor what it does.
const INERT: [&str; 18] = [
    "allow",
    "clippy",
    "cold",
    "default",
    "deny",
    "deprecated",
    "derive",
    "doc",
    "expect",
    "forbid",
    "inline",
    "must_use",
    "non_exhaustive",
    "path",
    "repr",
    "rustfmt",
    "track_caller",
    "warn",
];

/// The first answer for any token, at any depth. `test` sees the tokens from that one on.
fn find<T>(tokens: TokenStream, test: &impl Fn(&[TokenTree]) -> Option<T>) -> Option<T> {
    let tokens: Vec<_> = tokens.into_iter().collect();
    (0..tokens.len()).find_map(|at| match (test(&tokens[at..]), &tokens[at]) {
        (None, TokenTree::Group(group)) => find(group.stream(), test),
        (answer, _) => answer,
    })
}

/// The name of an attribute, such as `cfg`, that may remove or change the code that it is on.
pub fn active_attribute(tokens: TokenStream) -> Option<String> {
    find(tokens, &|tokens| match tokens {
        [TokenTree::Punct(mark), TokenTree::Group(body), ..]
        | [TokenTree::Punct(mark), TokenTree::Punct(_), TokenTree::Group(body), ..]
            if mark.as_char() == '#' =>
        {
            let name = body.stream().into_iter().next()?.to_string();
            (!INERT.contains(&&*name)).then_some(name)
        }
        _ => None,
    })
}

fn is_unknown_macro(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [TokenTree::Ident(name), TokenTree::Punct(mark), TokenTree::Group(_), ..]
        if mark.as_char() == '!' && !["matches", "if", "match"].iter().any(|known| name == known))
}

/// Whether an expression may end the code around it.
pub fn may_leave(code: &impl ToTokens) -> bool {
    let leaves = |tokens: &[TokenTree]| match &tokens[0] {
        TokenTree::Ident(word) if word == "return" || word == "break" || word == "continue" => true,
        TokenTree::Punct(mark) => mark.as_char() == '?',
        _ => is_unknown_macro(tokens),
    };
    find(code.to_token_stream(), &|tokens| leaves(tokens).then_some(())).is_some()
}

/// Whether code has arithmetic, an index, a macro or a method that is known to panic on some input.
pub fn may_panic(tokens: TokenStream) -> bool {
    const METHODS: [&str; 8] = [
        "abs",
        "clamp",
        "expect",
        "isqrt",
        "next_multiple_of",
        "next_power_of_two",
        "pow",
        "unwrap",
    ];
    // A division panics by zero in all its manners but one.
    let is_listed = |name: String| {
        let has_word =
            |word: &str| ["div", "rem", "strict"].contains(&word) || word.starts_with("ilog");
        METHODS.contains(&&*name) || !name.starts_with("checked_") && name.split('_').any(has_word)
    };
    let panics = |tokens: &[TokenTree]| match tokens {
        [TokenTree::Punct(mark), TokenTree::Ident(name), ..] if mark.as_char() == '.' => {
            is_listed(name.to_string())
        }
        [TokenTree::Punct(first), TokenTree::Punct(second), ..] if first.as_char() == '-' => {
            second.as_char() != '>'
        }
        [TokenTree::Punct(first), TokenTree::Punct(second), ..]
            if "<>".contains(first.as_char()) =>
        {
            first.as_char() == second.as_char()
        }
        [TokenTree::Punct(mark), ..] => "+-*/%".contains(mark.as_char()),
        [TokenTree::Ident(_) | TokenTree::Group(_), TokenTree::Group(index), ..] => {
            index.delimiter() == Delimiter::Bracket
        }
        _ => is_unknown_macro(tokens),
    };
    find(tokens, &|tokens| panics(tokens).then_some(())).is_some()
}

/// Tokens, spaced about as rustfmt would. For messages only: it may change a string.
pub fn text_of(code: &impl ToTokens) -> String {
    let pairs = [(" :: ", "::"), (" . ", "."), (" ,", ","), (" (", "("), ("! ", "!"), ("& ", "&")];
    pairs.iter().fold(code.to_token_stream().to_string(), |text, (old, new)| text.replace(old, new))
}
