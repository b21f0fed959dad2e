//! Reads a request, and answers it once enough is known.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use lsp_server::{ErrorCode, RequestId};
use lsp_types::request::{self, Request};
use lsp_types::{Location, Position, Range, TextDocumentIdentifier, TextDocumentPositionParams};
use serde_json::{Value, json};

use super::capabilities::Client;
use super::workspace::Workspace;
use crate::documents::{Document, Documents};
use crate::queries::{Cursor, completion, formatting, hover, navigation, symbols};
use crate::uri;

/// How long a jump or a completion waits for the present text to be read. Then an older reading serves.
const PATIENCE: Duration = Duration::from_millis(40);

pub struct Pending {
    pub id: RequestId,
    question: Question,
    /// Until when it waits for a fresh snapshot, if an older one may do.
    pub deadline: Option<Instant>,
}

enum Question {
    About(PathBuf, AboutDocument),
    Search(String),
}

#[derive(Clone, Copy)]
enum AboutDocument {
    Completion(Position),
    Definition(Position),
    Fixes(Range),
    Formatting,
    Hover(Position),
    References(Position, bool),
    Symbols,
}

pub type Refusal = (ErrorCode, String);

fn params<R: Request>(value: Value) -> Result<R::Params, Refusal> {
    serde_json::from_value(value).map_err(|why| (ErrorCode::InvalidParams, why.to_string()))
}

impl Pending {
    pub fn read(
        lsp_server::Request { id, method, params: value }: lsp_server::Request,
    ) -> Result<Self, Refusal> {
        use AboutDocument::*;
        let about = |document: TextDocumentIdentifier, what| {
            Question::About(uri::to_path(&document.uri), what)
        };
        let at = |place: TextDocumentPositionParams, what: &dyn Fn(Position) -> AboutDocument| {
            about(place.text_document, what(place.position))
        };
        let question = match &*method {
            request::Completion::METHOD => {
                at(params::<request::Completion>(value)?.text_document_position, &Completion)
            }
            request::GotoDefinition::METHOD => at(
                params::<request::GotoDefinition>(value)?.text_document_position_params,
                &Definition,
            ),
            request::HoverRequest::METHOD => {
                at(params::<request::HoverRequest>(value)?.text_document_position_params, &Hover)
            }
            request::References::METHOD => {
                let asked = params::<request::References>(value)?;
                at(asked.text_document_position, &|it| {
                    References(it, asked.context.include_declaration)
                })
            }
            request::CodeActionRequest::METHOD => {
                let asked = params::<request::CodeActionRequest>(value)?;
                about(asked.text_document, Fixes(asked.range))
            }
            request::Formatting::METHOD => {
                about(params::<request::Formatting>(value)?.text_document, Formatting)
            }
            request::DocumentSymbolRequest::METHOD => {
                about(params::<request::DocumentSymbolRequest>(value)?.text_document, Symbols)
            }
            request::WorkspaceSymbolRequest::METHOD => {
                Question::Search(params::<request::WorkspaceSymbolRequest>(value)?.query)
            }
            _ => return Err((ErrorCode::MethodNotFound, format!("there is no method '{method}'"))),
        };
        let is_hasty = matches!(question, Question::About(_, Completion(_) | Definition(_)));
        Ok(Self { id, question, deadline: is_hasty.then(|| Instant::now() + PATIENCE) })
    }

    pub fn is_about(&self, path: &Path) -> bool {
        matches!(&self.question, Question::About(own, _) if own == path)
    }

    /// `None` if it must wait for more to be read.
    pub fn answer(
        &self,
        workspace: &Workspace,
        documents: &Documents,
        client: &Client,
    ) -> Option<Value> {
        let (path, what) = match &self.question {
            Question::About(path, what) => (path, *what),
            Question::Search(query) => {
                let search = || symbols::search(&workspace.snapshots(None, true), query, documents);
                return workspace.is_settled(None).then(|| json!(search()));
            }
        };
        // A client may ask about a file that it has not opened.
        let read = workspace.snapshots(Some(path), true).first().and_then(|it| it.file(path));
        let closed = || Some(Document::closed(documents.uri(path)?, read?.text.clone()));
        let is_settled = workspace.is_settled(Some(path));
        let Some(document) = &documents.get(path).cloned().or_else(closed) else {
            return is_settled.then_some(Value::Null);
        };
        let is_late = self.deadline.is_some_and(|deadline| deadline <= Instant::now());
        let (snapshots, text) =
            (workspace.snapshots(Some(path), is_settled || is_late), &document.text);
        let cursors = |position| {
            snapshots
                .iter()
                .filter_map(move |it| Cursor::new(it, path, text, text.offset(position)))
        };
        let found = match what {
            AboutDocument::Formatting => Some(json!(formatting::edits(document))),
            AboutDocument::Symbols if client.shows_symbol_trees => {
                Some(json!(symbols::in_document(text)))
            }
            AboutDocument::Symbols => {
                Some(json!(symbols::flatten(symbols::in_document(text), &document.uri, None)))
            }
            AboutDocument::Fixes(range) => {
                workspace.messages(path).filter(|_| !workspace.needs_plan).map(|all| {
                    json!(Vec::from_iter(
                        all.iter().flat_map(|it| it.actions(&document.uri, range))
                    ))
                })
            }
            AboutDocument::Completion(position) => {
                (is_settled || !snapshots.is_empty()).then(|| {
                    json!(completion::complete(
                        text,
                        text.offset(position),
                        snapshots.first().copied()
                    ))
                })
            }
            AboutDocument::Hover(position) => cursors(position)
                .find_map(|cursor| hover::hover(&cursor, client.hover_format.clone()))
                .map(|contents| json!({ "contents": contents })),
            AboutDocument::Definition(position) => cursors(position).find_map(|cursor| {
                let places = navigation::definitions(&cursor);
                let all: Option<Vec<_>> = places.iter().map(|it| it.location(documents)).collect();
                all.filter(|all| !all.is_empty()).map(sorted)
            }),
            AboutDocument::References(position, with_definitions) => is_settled.then(|| {
                let places =
                    cursors(position).flat_map(|it| navigation::references(&it, with_definitions));
                sorted(places.filter_map(|place| place.location(documents)).collect())
            }),
        };
        found.or(is_settled.then_some(Value::Null))
    }
}

fn sorted(mut locations: Vec<Location>) -> Value {
    locations.sort_by(|a, b| {
        (&a.uri, a.range.start, a.range.end).cmp(&(&b.uri, b.range.start, b.range.end))
    });
    locations.dedup();
    json!(locations)
}
