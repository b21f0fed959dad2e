//! The outline of a document, and the search for names in whole descriptions.

use isel_dsl::editor::{Item, ItemKind};
use isel_dsl::records::{Global, Target};
use lsp_types::{DocumentSymbol, Location, SymbolInformation, SymbolKind, Uri};
use rustc_hash::FxHashSet;

use super::navigation::definition;
use crate::documents::Documents;
use crate::snapshot::Snapshot;
use crate::text::Text;

const MATCHES_SHOWN: usize = 256;
/// Deeper symbols are left out, so that a reader of JSON needs no deep stack.
const DEPTH_SHOWN: usize = 16;

pub fn in_document(text: &Text) -> Vec<DocumentSymbol> {
    symbols(text, text.outline(), DEPTH_SHOWN)
}

fn symbols(text: &Text, items: &[Item], depth: usize) -> Vec<DocumentSymbol> {
    let Some(depth) = depth.checked_sub(1) else { return vec![] };
    let mut all = vec![];
    for item in items {
        let children = symbols(text, &item.children, depth);
        let kind = match item.kind {
            ItemKind::Class => SymbolKind::CLASS,
            ItemKind::Multiclass => SymbolKind::MODULE,
            ItemKind::Def | ItemKind::Defm => SymbolKind::OBJECT,
            ItemKind::Defset | ItemKind::Defvar => SymbolKind::VARIABLE,
            ItemKind::Deftype => SymbolKind::TYPE_PARAMETER,
            ItemKind::Field => SymbolKind::FIELD,
            ItemKind::Foreach | ItemKind::Parameter | ItemKind::Unsure => {
                all.extend(children);
                continue;
            }
        };
        let written = text.chars.get(item.name.clone()).unwrap_or_default();
        let types = item.types.join(", ");
        let name = match written {
            "def" | "defm" | "\"\"" if !types.is_empty() => format!("{written} : {types}"),
            _ => written.split_whitespace().collect::<Vec<_>>().join(" "),
        };
        #[allow(deprecated, reason = "the struct has no constructor")]
        all.push(DocumentSymbol {
            name,
            detail: Some(types).filter(|types| !types.is_empty()),
            kind,
            tags: None,
            deprecated: None,
            range: text.range(item.extent.clone()),
            selection_range: text.range(item.name.clone()),
            children: Some(children).filter(|children| !children.is_empty()),
        });
    }
    all
}

/// For an editor that cannot show a tree.
pub fn flatten(
    symbols: Vec<DocumentSymbol>,
    uri: &Uri,
    owner: Option<&str>,
) -> Vec<SymbolInformation> {
    let with_children = |symbol: DocumentSymbol| {
        let children = flatten(symbol.children.unwrap_or_default(), uri, Some(&symbol.name));
        let mut own =
            information(symbol.name, symbol.kind, Location::new(uri.clone(), symbol.range));
        own.container_name = owner.map(str::to_owned);
        [own].into_iter().chain(children)
    };
    symbols.into_iter().flat_map(with_children).collect()
}

#[allow(deprecated, reason = "the struct has no constructor")]
fn information(name: String, kind: SymbolKind, location: Location) -> SymbolInformation {
    SymbolInformation { name, kind, tags: None, deprecated: None, location, container_name: None }
}

/// The classes, multiclasses, variables and defs that match, pasted names included, the best first.
pub fn search(
    snapshots: &[&Snapshot],
    query: &str,
    documents: &Documents,
) -> Vec<SymbolInformation> {
    let mut found = vec![];
    for (snapshot, records) in snapshots.iter().filter_map(|&it| Some((it, it.records()?))) {
        let classes = records.classes().map(|id| (id, SymbolKind::CLASS));
        let defs = records.defs().filter(|&id| !records.is_anonymous(id));
        let named = classes.chain(defs.map(|id| (id, SymbolKind::OBJECT)));
        let named = named.map(|(id, kind)| (records.name(id), kind, Target::Record(id)));
        let globals = records.mentions.globals.iter().map(|&(span, kind)| {
            let kind = match kind {
                Global::Multiclass => SymbolKind::MODULE,
                Global::Variable => SymbolKind::VARIABLE,
                Global::Type => SymbolKind::TYPE_PARAMETER,
            };
            (snapshot.place(span).text(), kind, Target::Declared(span))
        });
        found.extend(named.chain(globals).filter_map(|(name, kind, target)| {
            Some((rank(name, query)?, name, kind, snapshot, records, target))
        }));
    }
    found.sort_by_key(|&(rank, name, ..)| (rank, name.len(), name));
    let mut seen = FxHashSet::default();
    let symbols = found.into_iter().filter_map(|(_, name, kind, snapshot, records, target)| {
        let place = definition(snapshot, records, target);
        seen.insert((name, &place.file.path, place.range.start)).then_some(())?;
        Some(information(name.to_owned(), kind, place.location(documents)?))
    });
    symbols.take(MATCHES_SHOWN).collect()
}

/// How well `name` fits what was typed, with 0 as the best. It must have those letters in that order.
pub fn rank(name: &str, typed: &str) -> Option<u8> {
    let mut letters = name.bytes();
    typed.bytes().all(|it| letters.any(|letter| letter.eq_ignore_ascii_case(&it))).then(|| {
        if name.starts_with(typed) {
            return 0;
        }
        let at = name.to_ascii_lowercase().find(&typed.to_ascii_lowercase());
        at.map_or(3, |at| 1 + u8::from(at > 0))
    })
}
