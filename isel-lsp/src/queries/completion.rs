//! The names that fit at the cursor.
//!
//! The statement being typed is rarely valid. So its surroundings come from the present text alone,
//! and a snapshot, which may be older, gives the global names.

use isel_dsl::editor::{Item, ItemKind, OPERATORS, STATEMENTS, TYPES};
use isel_dsl::records::{Global, RecordId, Records};
use lsp_types::{CompletionItem, CompletionItemKind as Kind, CompletionList, TextEdit};
use rustc_hash::FxHashSet;

use super::symbols::rank;
use crate::snapshot::Snapshot;
use crate::text::Text;

const ITEMS_SHOWN: usize = 500;

/// What may stand at the cursor.
enum Wanted<'a> {
    Nothing,
    Operator,
    /// A field of the record with this name or, after `let`, of the one around the cursor.
    Field(Option<&'a str>),
    /// A parent in the statement with this keyword.
    Parent(&'a str),
    Anything,
}

type Candidates<'a> = Vec<(&'a str, Kind)>;

pub fn complete(text: &Text, offset: usize, snapshot: Option<&Snapshot>) -> CompletionList {
    let before = text.chars[..offset].trim_end_matches(is_word);
    let wanted = wanted(before);
    let start = before.len() - usize::from(matches!(wanted, Wanted::Operator));
    let empty = Records::default();
    let records = snapshot.and_then(Snapshot::records).unwrap_or(&empty);
    let scope = Scope { text, offset, around: text.items_around(offset), snapshot, records };
    let words =
        |list: &[&'static str], kind| list.iter().map(|&word| (word, kind)).collect::<Candidates>();
    let groups = match wanted {
        Wanted::Nothing => vec![],
        Wanted::Operator => vec![words(OPERATORS, Kind::OPERATOR)],
        Wanted::Field(owner) => {
            let fields = owner.map_or_else(|| scope.own_fields(), |owner| scope.fields_of(owner));
            vec![if fields.is_empty() { scope.fields(records.classes()) } else { fields }]
        }
        Wanted::Parent("def" | "class") => vec![scope.classes()],
        Wanted::Parent("multiclass") => vec![scope.globals(Global::Multiclass)],
        Wanted::Parent(_) => vec![scope.globals(Global::Multiclass), scope.classes()],
        Wanted::Anything => vec![
            scope.locals(),
            scope.own_fields(),
            words(STATEMENTS, Kind::KEYWORD),
            words(TYPES, Kind::KEYWORD),
            scope.globals(Global::Variable),
            scope.globals(Global::Type),
            scope.classes(),
            scope.defs(),
        ],
    };

    let (typed, mut seen) = (&text.chars[start..offset], FxHashSet::default());
    let all = groups.into_iter().flatten();
    let mut fitting: Vec<_> =
        all.filter_map(|(name, kind)| Some((rank(name, typed)?, name, kind))).collect();
    fitting.retain(|&(_, name, _)| seen.insert(name));
    fitting.sort_by_key(|&(rank, ..)| rank);
    let range = text.range(start..offset);
    let item = |(index, &(_, name, kind)): (usize, &(u8, &str, Kind))| CompletionItem {
        label: name.to_owned(),
        kind: Some(kind),
        sort_text: Some(format!("{index:03}")),
        text_edit: Some(TextEdit::new(range, name.to_owned()).into()),
        ..CompletionItem::default()
    };
    let items = fitting.iter().take(ITEMS_SHOWN).enumerate().map(item).collect();
    CompletionList { is_incomplete: fitting.len() > ITEMS_SHOWN, items }
}

fn is_word(char: char) -> bool {
    char.is_ascii_alphanumeric() || char == '_'
}

fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(is_word).len()..]
}

/// `before` is the text up to the word being typed.
fn wanted(before: &str) -> Wanted<'_> {
    let line = before.rsplit('\n').next().unwrap_or_default();
    if line.contains("//") || before.rfind("[{") > before.rfind("}]") || before.ends_with('$') {
        return Wanted::Nothing;
    }
    if before.ends_with('!') {
        return Wanted::Operator;
    }
    if let Some(owner) = before.strip_suffix('.').filter(|owner| !owner.ends_with('.')) {
        return Wanted::Field(Some(last_word(owner)));
    }
    let before = before.trim_end();
    match (last_word(before), before.ends_with([':', ',']).then(|| open_keyword(before)).flatten())
    {
        ("let", _) | (_, Some("let")) => Wanted::Field(None),
        (_, Some(keyword @ ("def" | "defm" | "class" | "multiclass"))) => Wanted::Parent(keyword),
        _ => Wanted::Anything,
    }
}

/// The keyword of the statement in which `before` ends, unless it ends inside a bracket.
fn open_keyword(before: &str) -> Option<&str> {
    let mut depth = 0_usize;
    for line in before.rsplit('\n') {
        let code = line.split("//").next().unwrap_or_default();
        for piece in code.split_inclusive(|char| !is_word(char)).rev() {
            match piece.chars().next_back() {
                Some(')' | ']' | '}' | '>') => depth += 1,
                Some('(' | '[' | '{' | '<') => depth = depth.checked_sub(1)?,
                Some(';') => return None,
                _ => {}
            }
            let word = piece.trim_end_matches(|char| !is_word(char));
            if depth == 0 && STATEMENTS.contains(&word) {
                return Some(word);
            }
        }
    }
    None
}

struct Scope<'a> {
    text: &'a Text,
    offset: usize,
    around: Vec<&'a Item>,
    snapshot: Option<&'a Snapshot>,
    records: &'a Records,
}

impl<'a> Scope<'a> {
    fn name(&self, item: &Item) -> &'a str {
        self.text.chars.get(item.name.clone()).unwrap_or_default()
    }

    /// What this file declares before the cursor and not out of its sight, the innermost first.
    fn visible(&self) -> impl Iterator<Item = &'a Item> {
        let nested = self.around.iter().rev().flat_map(|&item| item.children.iter().chain([item]));
        nested.chain(self.text.outline()).filter(|item| {
            item.name.end < self.offset
                && (self.offset <= item.extent.end
                    || !matches!(item.kind, ItemKind::Foreach | ItemKind::Unsure))
        })
    }

    fn declared(&self, kinds: &[ItemKind], kind: Kind) -> Candidates<'a> {
        self.visible()
            .filter(|it| kinds.contains(&it.kind))
            .map(|it| (self.name(it), kind))
            .collect()
    }

    fn locals(&self) -> Candidates<'a> {
        use ItemKind::*;
        self.declared(&[Parameter, Defvar, Foreach, Unsure], Kind::VARIABLE)
    }

    fn fields(&self, owners: impl Iterator<Item = RecordId>) -> Candidates<'a> {
        let mut seen = FxHashSet::default();
        let fields = owners.flat_map(|id| self.records.fields(id)).filter(|it| seen.insert(it.0));
        fields.map(|(name, _)| (self.records.text(name), Kind::FIELD)).collect()
    }

    fn fields_of_types(&self, item: &Item) -> Candidates<'a> {
        self.fields(item.types.iter().filter_map(|name| self.records.class(name)))
    }

    fn own_fields(&self) -> Candidates<'a> {
        let owner =
            self.around.iter().rfind(|it| matches!(it.kind, ItemKind::Class | ItemKind::Def));
        let inherited = owner.map(|owner| self.fields_of_types(owner)).unwrap_or_default();
        [self.declared(&[ItemKind::Field], Kind::FIELD), inherited].concat()
    }

    fn fields_of(&self, owner: &str) -> Candidates<'a> {
        let typed = |it: &&Item| matches!(it.kind, ItemKind::Parameter | ItemKind::Field);
        match self.visible().filter(typed).find(|item| self.name(item) == owner) {
            Some(item) => self.fields_of_types(item),
            None => self.fields(self.records.def(owner).into_iter()),
        }
    }

    fn classes(&self) -> Candidates<'a> {
        let all = self.records.classes().map(|id| (self.records.name(id), Kind::CLASS));
        self.declared(&[ItemKind::Class], Kind::CLASS).into_iter().chain(all).collect()
    }

    fn defs(&self) -> Candidates<'a> {
        let named = self.records.defs().filter(|&id| !self.records.is_anonymous(id));
        named.map(|id| (self.records.name(id), Kind::CONSTANT)).collect()
    }

    fn globals(&self, wanted: Global) -> Candidates<'a> {
        let (item, kind) = match wanted {
            Global::Multiclass => (ItemKind::Multiclass, Kind::MODULE),
            Global::Variable => (ItemKind::Defset, Kind::VARIABLE),
            Global::Type => (ItemKind::Deftype, Kind::TYPE_PARAMETER),
        };
        let all = self.records.mentions.globals.iter().filter(|it| it.1 == wanted);
        let all = all.filter_map(|&(span, _)| Some((self.snapshot?.place(span).text(), kind)));
        self.declared(&[item], kind).into_iter().chain(all).collect()
    }
}
