//! Talks to `isel lsp` as an editor does.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

/// Only a server that hangs takes so long.
const TIME_LIMIT: Duration = Duration::from_secs(120);

pub struct Client {
    pub server: Child,
    pub folder: PathBuf,
    inbox: Receiver<Value>,
    count: i64,
    /// The last messages of each URI.
    published: HashMap<String, Value>,
    /// The text of each open file.
    texts: HashMap<String, String>,
    _cache: TempDir,
}

impl Client {
    pub fn start(folder: &Path, capabilities: Value) -> Self {
        let cache = tempfile::tempdir().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_isel"));
        command.arg("lsp").env("XDG_CACHE_HOME", cache.path());
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, inbox)) =
            (BufReader::new(server.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            std::iter::from_fn(|| read(&mut output)).all(|it| sender.send(it).is_ok())
        });
        let (folder, published, texts) =
            (folder.canonicalize().unwrap(), HashMap::new(), HashMap::new());
        let mut client = Self { server, folder, inbox, count: 0, published, texts, _cache: cache };
        client
            .ask("initialize", json!({ "rootUri": client.uri(""), "capabilities": capabilities }));
        client.tell("initialized", json!({}));
        client
    }

    pub fn uri(&self, name: &str) -> String {
        format!("file://{}", self.folder.join(name).display())
            .replace(' ', "%20")
            .replace('é', "%C3%A9")
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    fn send(&mut self, message: Value) {
        let body = message.to_string();
        self.write(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    }

    pub fn tell(&mut self, method: &str, params: Value) {
        self.send(json!({ "jsonrpc": "2.0", "method": method, "params": params }));
    }

    pub fn wait(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let message = self.inbox.recv_timeout(TIME_LIMIT);
            let message =
                message.unwrap_or_else(|why| panic!("{why}, after {:#?}", self.published));
            if message["method"] == "textDocument/publishDiagnostics" {
                let uri = message["params"]["uri"].as_str().unwrap();
                self.published.insert(uri.to_owned(), message["params"].clone());
            }
            if is_wanted(&message) {
                return message;
            }
        }
    }

    /// The whole response.
    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        self.count += 1;
        let id = self.count;
        self.send(json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }));
        self.wait(|message| message["id"] == id && message["method"].is_null())
    }

    pub fn open(&mut self, name: &str) {
        let text = std::fs::read_to_string(self.folder.join(name)).unwrap();
        let document =
            json!({ "uri": self.uri(name), "languageId": "tablegen", "version": 0, "text": text });
        self.tell("textDocument/didOpen", json!({ "textDocument": document }));
        self.texts.insert(name.to_owned(), text);
    }

    /// Replaces the text of an open file, and gives its version.
    pub fn replace(&mut self, name: &str, text: &str) -> i64 {
        self.count += 1;
        let document = json!({ "uri": self.uri(name), "version": self.count });
        self.tell(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [{ "text": text }] }),
        );
        self.texts.insert(name.to_owned(), text.to_owned());
        self.count
    }

    /// Does the same, and gives the first messages for that version.
    pub fn edit(&mut self, name: &str, text: &str) -> Value {
        let (version, uri) = (self.replace(name, text), self.uri(name));
        let is_it = |it: &Value| it["params"]["uri"] == *uri && it["params"]["version"] == version;
        self.wait(is_it)["params"]["diagnostics"].take()
    }

    /// A file's messages once nothing is left to read, each as `line:column: text`.
    pub fn messages(&mut self, name: &str) -> Vec<String> {
        // A search waits for all roots. Messages follow answers, so a second one waits for those.
        for _ in 0..2 {
            self.ask("workspace/symbol", json!({ "query": "?" }));
        }
        let all = self.published.get(&self.uri(name)).and_then(|it| it["diagnostics"].as_array());
        let show =
            |it: &Value| format!("{}: {}", start(&it["range"]), it["message"].as_str().unwrap());
        all.into_iter().flatten().map(show).collect()
    }

    /// The result of a request at the `|` of `marked`, whose other characters stand in the open file.
    pub fn at(&mut self, method: &str, name: &str, marked: &str) -> Value {
        let text = &self.texts[name];
        let before =
            &text[..text.find(&marked.replace('|', "")).unwrap() + marked.find('|').unwrap()];
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let params = json!({
            "textDocument": { "uri": self.uri(name) },
            "position": { "line": before.matches('\n').count(), "character": character },
            "context": { "includeDeclaration": false, "triggerKind": 1 },
        });
        self.ask(&format!("textDocument/{method}"), params)["result"].take()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

/// As the protocol counts, from 0.
pub fn start(range: &Value) -> String {
    format!("{}:{}", range["start"]["line"], range["start"]["character"])
}

fn read(output: &mut impl BufRead) -> Option<Value> {
    let mut header = String::new();
    while !header.ends_with("\r\n\r\n") {
        output.read_line(&mut header).ok().filter(|&read| read > 0)?;
    }
    let mut body = vec![0; header.strip_prefix("Content-Length:")?.trim().parse().ok()?];
    output.read_exact(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}
