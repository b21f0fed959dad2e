//! What the two sides tell each other at the start.

use std::path::PathBuf;

use lsp_server::Request;
use lsp_types::MarkupKind;
use lsp_types::request::{RegisterCapability, Request as _};
use serde_json::{Value, json};

use crate::project::{COMPILE_COMMANDS, FILE_NAME};
use crate::uri;

pub struct Client {
    pub folders: Vec<PathBuf>,
    pub hover_format: MarkupKind,
    pub shows_symbol_trees: bool,
    pub watches_files: bool,
}

impl Client {
    /// It picks what it needs, so a capability that `lsp-types` cannot read does no harm.
    pub fn from_params(params: &Value) -> Self {
        let (document, workspace) =
            (&params["capabilities"]["textDocument"], &params["capabilities"]["workspace"]);
        let listed =
            params["workspaceFolders"].as_array().into_iter().flatten().map(|it| &it["uri"]);
        let uris = listed.chain([&params["rootUri"]]).filter_map(|it| it.as_str()?.parse().ok());
        let mut folders: Vec<_> =
            uris.map(|it| uri::to_path(&it)).filter(|it| it.is_absolute()).collect();
        folders.dedup();
        let formats = document["hover"]["contentFormat"].as_array();
        let has_markdown = formats.is_some_and(|formats| formats.contains(&json!("markdown")));
        Self {
            folders,
            hover_format: if has_markdown { MarkupKind::Markdown } else { MarkupKind::PlainText },
            shows_symbol_trees: document["documentSymbol"]["hierarchicalDocumentSymbolSupport"]
                == true,
            watches_files: workspace["didChangeWatchedFiles"]["dynamicRegistration"] == true,
        }
    }
}

/// The answer to `initialize`.
pub fn ours() -> Value {
    json!({
        "serverInfo": { "name": "isel", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "positionEncoding": "utf-16",
            "textDocumentSync": {
                "openClose": true,
                "change": lsp_types::TextDocumentSyncKind::INCREMENTAL,
                "save": true,
            },
            "codeActionProvider": { "codeActionKinds": ["quickfix"] },
            "completionProvider": { "triggerCharacters": ["!", "."] },
            "definitionProvider": true,
            "documentFormattingProvider": true,
            "documentSymbolProvider": true,
            "hoverProvider": true,
            "referencesProvider": true,
            "workspaceSymbolProvider": true,
        },
    })
}

/// Asks to be told of changes on disk.
pub fn watch_files() -> Request {
    let watchers = ["*.td", FILE_NAME, COMPILE_COMMANDS]
        .map(|it| json!({ "globPattern": format!("**/{it}") }));
    let registration = json!({
        "id": "files",
        "method": "workspace/didChangeWatchedFiles",
        "registerOptions": { "watchers": watchers },
    });
    Request::new(
        0.into(),
        RegisterCapability::METHOD.into(),
        json!({ "registrations": [registration] }),
    )
}
