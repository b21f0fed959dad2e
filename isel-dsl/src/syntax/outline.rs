//! What one file declares, and where. It needs no other file, and a syntax error costs only its statement.

use std::ops::Range;

use super::ast::{ClassRef, Common, Declaration, Expr, Header, Member, Statement, StatementKind};
use super::mistake::tokens;
use super::parser::Parser;
use super::preprocess::preprocess_alone;
use crate::limits::on_large_stack;
use crate::source::{Input, Span};

/// What an [`Item`] declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is named after its keyword")]
pub enum ItemKind {
    Class,
    Multiclass,
    Def,
    Defm,
    Defset,
    Deftype,
    Defvar,
    Foreach,
    Field,
    /// A template argument.
    Parameter,
    /// A name that a statement with a syntax error may declare.
    Unsure,
}

/// A declaration. Its ranges are bytes of the text that was given.
#[derive(Clone, Debug)]
pub struct Item {
    /// What it declares.
    pub kind: ItemKind,
    /// Its name as written, or the keyword of a `def` or `defm` that has none.
    pub name: Range<usize>,
    /// All of it.
    pub extent: Range<usize>,
    /// That without a body.
    pub head: Range<usize>,
    /// The names of its parents, or the type of a field or a template argument.
    pub types: Vec<String>,
    /// What is declared within it.
    pub children: Vec<Item>,
}

/// The declarations at the top of `text`, whose lines end in `\n`.
pub fn outline(text: &str) -> Vec<Item> {
    // The grammar counts on there being no NUL, and the preprocessor's errors are passed over here.
    let input = Input::Text { name: String::new(), text: text.replace('\0', " ") };
    let read = preprocess_alone(&input, &mut Default::default(), &mut Default::default());
    let (text, mut items) = (read.unwrap_or_default().0, vec![]);
    on_large_stack(|| Parser::new(&text).for_each(|it| add_statement(&text, &it, &mut items)));
    items
}

fn range(span: Span) -> Range<usize> {
    span.start as usize..span.end as usize
}

fn item(kind: ItemKind, name: Span, extent: Span, parents: &[ClassRef]) -> Item {
    let types = parents.iter().map(|parent| parent.name.text.to_owned()).collect();
    Item {
        kind,
        name: range(name),
        extent: range(extent),
        head: range(extent),
        types,
        children: vec![],
    }
}

fn add_statement(text: &str, statement: &Statement, items: &mut Vec<Item>) {
    let extent = statement.span;
    let add_all = |body: &[Statement], items: &mut Vec<Item>| {
        body.iter().for_each(|statement| add_statement(text, statement, items));
    };
    let name_or = |name: &Option<Expr>, keyword: &str| {
        let keyword = Span { end: extent.start + keyword.len() as u32, ..extent };
        name.as_ref().map_or(keyword, |name| name.span)
    };
    let template = |kind, Header { name, params, parents }: &Header| {
        let children = params.iter().map(|it| declared(text, ItemKind::Parameter, it)).collect();
        Item { children, ..item(kind, name.span, extent, parents) }
    };
    let (mut new, members, body): (_, &[Member], &[Statement]) = match &statement.kind {
        StatementKind::Class { header, members } => {
            (template(ItemKind::Class, header), members, &[])
        }
        StatementKind::Multiclass { header, body } => {
            (template(ItemKind::Multiclass, header), &[], body)
        }
        StatementKind::Def { name, parents, members } => {
            (item(ItemKind::Def, name_or(name, "def"), extent, parents), members, &[])
        }
        StatementKind::Defm { name, parents } => {
            (item(ItemKind::Defm, name_or(name, "defm"), extent, parents), &[], &[])
        }
        StatementKind::Foreach { variable, body, .. } => {
            (item(ItemKind::Foreach, variable.span, extent, &[]), &[], &body.statements)
        }
        StatementKind::Defset { name, body, .. } => {
            (item(ItemKind::Defset, name.span, extent, &[]), &[], body)
        }
        StatementKind::Deftype { name, .. } => {
            (item(ItemKind::Deftype, name.span, extent, &[]), &[], &[])
        }
        StatementKind::Let { body, .. } => return add_all(&body.statements, items),
        StatementKind::If { then, otherwise, .. } => {
            return [then]
                .into_iter()
                .chain(otherwise)
                .for_each(|it| add_all(&it.statements, items));
        }
        StatementKind::Common(common) => return add_common(text, common, Some(extent), items),
    };
    new.head.end = match new.kind {
        ItemKind::Defset => new.name.end,
        _ => head_end(text, new.extent.clone()),
    };
    for member in members {
        match member {
            Member::Field(field) => new.children.push(declared(text, ItemKind::Field, field)),
            Member::Common(common) => add_common(text, common, None, &mut new.children),
            Member::Let(_) => {}
        }
    }
    add_all(body, &mut new.children);
    items.push(new);
}

fn declared(text: &str, kind: ItemKind, Declaration { ty, name, value, .. }: &Declaration) -> Item {
    let extent = ty.span.to(value.as_ref().map_or(name.span, |value| value.span));
    Item { types: vec![text[range(ty.span)].to_owned()], ..item(kind, name.span, extent, &[]) }
}

fn add_common(text: &str, common: &Common, extent: Option<Span>, items: &mut Vec<Item>) {
    match common {
        Common::Defvar { name, value } => {
            let extent = extent.unwrap_or(name.span.to(value.span));
            items.push(item(ItemKind::Defvar, name.span, extent, &[]));
        }
        Common::Mistake { .. } => {
            let Some(extent) = extent else { return };
            let words: Vec<_> =
                tokens(&text[..extent.end as usize], extent.start as usize).collect();
            // A declared name follows its type, or its statement's keyword.
            let is_word =
                |word: &str| word.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_');
            let declares = |pair: &&[(usize, &str)]| {
                (is_word(pair[0].1) || pair[0].1 == ">") && is_word(pair[1].1)
            };
            let names = words.windows(2).filter(declares).map(|pair| pair[1]);
            items.extend(names.map(|(at, name)| {
                item(ItemKind::Unsure, Span::new(at, at + name.len()), extent, &[])
            }));
        }
        Common::Assert { .. } | Common::Dump { .. } => {}
    }
}

/// A body follows the first `{` or `in` outside brackets, unless that `{` follows a `=`.
fn head_end(text: &str, extent: Range<usize>) -> usize {
    let (mut depth, mut end) = (0_usize, extent.start);
    for (at, token) in tokens(&text[..extent.end], extent.start) {
        match token {
            "{" if depth == 0 && !text[..end].ends_with('=') => break,
            "in" | ";" if depth == 0 => break,
            "(" | "[" | "{" | "<" => depth += 1,
            ")" | "]" | "}" | ">" => depth = depth.saturating_sub(1),
            _ => {}
        }
        end = at + token.len();
    }
    end
}
