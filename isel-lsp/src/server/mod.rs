//! The server's loop. One thread owns all state, and hears of the client and of finished work as events.
//!
//! After each event it answers the requests that need wait no longer, sends the messages that have
//! changed, and starts the next work.

mod capabilities;
mod plan;
mod requests;
mod transport;
mod worker;
mod workspace;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use lsp_types::notification::{self as told, Notification as _};
use lsp_types::request::{Initialize, Request as _, Shutdown};
use lsp_types::{PublishDiagnosticsParams, Uri};
use serde_json::{Value, json};

use self::capabilities::Client;
use self::requests::{Pending, Refusal};
use self::worker::{Outcome, Worker};
use self::workspace::{Workspace, is_on_disk};
use crate::documents::{Document, Documents};
use crate::snapshot::ProofCheck;
use crate::uri;

/// Why the server has stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The client asked for a shutdown first.
    Orderly,
    /// The client left without one.
    Abrupt,
}

enum Event {
    Received(Result<Message, String>),
    EndOfInput,
    /// With the flag that tells the job.
    Done(Arc<AtomicBool>, Outcome),
}

/// Speaks the Language Server Protocol until the client leaves.
///
/// # Errors
/// If `output` cannot be written, or no thread can be started.
pub fn serve(
    input: impl Read + Send + 'static,
    output: impl Write,
    check_proofs: ProofCheck,
) -> io::Result<Ending> {
    let (sender, events) = mpsc::channel();
    let mut server = Server {
        output,
        client: None,
        is_shut_down: false,
        documents: Documents::default(),
        focus: PathBuf::new(),
        workspace: Workspace::default(),
        worker: Worker::new(sender.clone(), check_proofs),
        pending: vec![],
        published: BTreeMap::new(),
    };
    std::thread::Builder::new().spawn(move || {
        let mut input = BufReader::new(input);
        let messages = std::iter::from_fn(|| transport::read(&mut input)).map(Event::Received);
        messages.chain([Event::EndOfInput]).all(|event| sender.send(event).is_ok())
    })?;
    let mut wake_at = None::<Instant>;
    loop {
        let wait = wake_at.map_or(Duration::MAX, |at| at.saturating_duration_since(Instant::now()));
        // Edits that are already waiting would only outdate what is started now.
        for event in events.recv_timeout(wait).into_iter().chain(events.try_iter()) {
            if !server.handle(event)? {
                return Ok(if server.is_shut_down { Ending::Orderly } else { Ending::Abrupt });
            }
        }
        let now = Instant::now();
        server.start_work();
        server.answer()?;
        server.publish()?;
        wake_at = server.pending.iter().filter_map(|it| it.deadline).filter(|&at| at > now).min();
    }
}

struct Server<W> {
    output: W,
    /// `None` before `initialize`.
    client: Option<Client>,
    is_shut_down: bool,
    documents: Documents,
    /// The file that was opened or edited last.
    focus: PathBuf,
    workspace: Workspace,
    worker: Worker,
    pending: Vec<Pending>,
    /// What the client was last told of each file.
    published: BTreeMap<PathBuf, PublishDiagnosticsParams>,
}

impl<W: Write> Server<W> {
    /// Whether to go on.
    fn handle(&mut self, event: Event) -> io::Result<bool> {
        match event {
            Event::EndOfInput => return Ok(false),
            Event::Received(Ok(Message::Notification(it))) if it.method == told::Exit::METHOD => {
                return Ok(false);
            }
            Event::Received(Ok(Message::Notification(it))) => self.hear(it)?,
            Event::Received(Ok(Message::Request(request))) => self.take(request)?,
            Event::Received(Ok(Message::Response(_))) => {}
            Event::Received(Err(why)) => self.reject(&why)?,
            Event::Done(flag, outcome) => match (self.worker.finish(&flag), outcome) {
                (false, _) => {}
                (true, Outcome::Planned(plan)) => {
                    self.workspace.adopt(plan);
                }
                (true, Outcome::Read(root, purpose, snapshot, messages)) => {
                    self.workspace.accept(&root, purpose, *snapshot, messages);
                }
            },
        }
        Ok(true)
    }

    fn send(&mut self, message: impl Into<Message>) -> io::Result<()> {
        message.into().write(&mut self.output)
    }

    fn respond(&mut self, id: RequestId, result: Result<Value, Refusal>) -> io::Result<()> {
        self.send(match result {
            Ok(value) => Response::new_ok(id, value),
            Err((code, why)) => Response::new_err(id, code as i32, why),
        })
    }

    /// The answer to what cannot be read has no id, which a [`Response`] cannot say.
    fn reject(&mut self, why: &str) -> io::Result<()> {
        let error = json!({ "code": ErrorCode::ParseError as i32, "message": why });
        let body = json!({ "jsonrpc": "2.0", "id": null, "error": error }).to_string();
        write!(self.output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
        self.output.flush()
    }

    fn take(&mut self, request: Request) -> io::Result<()> {
        let id = request.id.clone();
        let result = match (&*request.method, &self.client) {
            _ if self.is_shut_down => {
                Err((ErrorCode::InvalidRequest, "the server is shut down".into()))
            }
            (Initialize::METHOD, None) => {
                self.client = Some(Client::from_params(&request.params));
                self.replan();
                Ok(capabilities::ours())
            }
            (_, None) => Err((ErrorCode::ServerNotInitialized, "`initialize` comes first".into())),
            (Initialize::METHOD, _) => {
                Err((ErrorCode::InvalidRequest, "`initialize` comes once".into()))
            }
            (Shutdown::METHOD, _) => {
                self.give_up(ErrorCode::RequestCanceled, "the server is shut down", |_| true)?;
                self.is_shut_down = true;
                Ok(Value::Null)
            }
            _ => match Pending::read(request) {
                Ok(pending) => {
                    self.pending.push(pending);
                    return Ok(());
                }
                Err(refusal) => Err(refusal),
            },
        };
        self.respond(id, result)
    }

    /// A notification has no answer, so one that is unknown or malformed is passed over.
    fn hear(&mut self, Notification { method, params }: Notification) -> io::Result<()> {
        fn read<N: told::Notification>(method: &str, params: &Value) -> Option<N::Params> {
            (method == N::METHOD).then(|| serde::Deserialize::deserialize(params).ok()).flatten()
        }
        let Some(client) = &self.client else { return Ok(()) };
        if method == told::Initialized::METHOD && client.watches_files {
            self.send(capabilities::watch_files())?;
        } else if let Some(opened) = read::<told::DidOpenTextDocument>(&method, &params) {
            let document = Document::open(opened.text_document);
            self.focus = uri::to_path(&document.uri);
            self.published.remove(&self.focus);
            self.open_or_close(self.focus.clone(), Some(document))?;
        } else if let Some(closed) = read::<told::DidCloseTextDocument>(&method, &params) {
            self.open_or_close(uri::to_path(&closed.text_document.uri), None)?;
        } else if let Some(changed) = read::<told::DidChangeTextDocument>(&method, &params) {
            let path = uri::to_path(&changed.text_document.uri);
            self.outdate_requests(&path)?;
            if let Some(document) = self.documents.0.get_mut(&path) {
                document.edit(changed.text_document.version, changed.content_changes);
                self.outdate_work(&path);
                self.focus = path;
            }
        } else if method == told::DidSaveTextDocument::METHOD {
            self.replan();
        } else if let Some(watched) = read::<told::DidChangeWatchedFiles>(&method, &params) {
            self.changed_on_disk(watched.changes.iter().map(|change| &change.uri));
        } else if let Some(cancelled) = read::<told::Cancel>(&method, &params) {
            let is_it = |it: &Pending| json!(it.id) == json!(cancelled.id);
            self.give_up(ErrorCode::RequestCanceled, "the request was cancelled", is_it)?;
        }
        Ok(())
    }

    fn open_or_close(&mut self, path: PathBuf, document: Option<Document>) -> io::Result<()> {
        self.outdate_requests(&path)?;
        let old = self.documents.0.remove(&path);
        let is_saved = |it: &Document| it.raw == it.text.chars && is_on_disk(&path, &it.text);
        // The file may have changed since it was read, and this looks at it only while it is closed.
        self.workspace.compare_with_disk(&self.documents);
        if !old.iter().chain(&document).all(is_saved) {
            self.outdate_work(&path);
        }
        self.documents.0.extend(document.map(|document| (path, document)));
        self.replan();
        Ok(())
    }

    fn changed_on_disk<'a>(&mut self, uris: impl Iterator<Item = &'a Uri>) {
        for path in uris.map(uri::to_path) {
            if self.documents.get(&path).is_none() {
                self.outdate_work(&path);
            }
        }
        self.replan();
    }

    fn replan(&mut self) {
        self.workspace.compare_with_disk(&self.documents);
        self.workspace.needs_plan = true;
        self.worker.drop_if(|unit| unit.is_none());
    }

    /// Any run makes way for one of the file at hand, and not only a run that has read its old text.
    fn outdate_work(&mut self, path: &Path) {
        self.workspace.mark_stale(path);
        self.worker.drop_if(|unit| unit.is_some());
    }

    /// Their positions are in the text that is about to change.
    fn outdate_requests(&mut self, path: &Path) -> io::Result<()> {
        self.answer()?;
        self.give_up(ErrorCode::ContentModified, "the text has changed", |it| it.is_about(path))
    }

    fn give_up(
        &mut self,
        code: ErrorCode,
        why: &str,
        test: impl Fn(&Pending) -> bool,
    ) -> io::Result<()> {
        let ids: Vec<_> = self.pending.extract_if(.., |it| test(it)).map(|it| it.id).collect();
        ids.into_iter().try_for_each(|id| self.respond(id, Err((code, why.to_owned()))))
    }

    fn start_work(&mut self) {
        if let Some(client) = self.client.as_ref().filter(|_| !self.is_shut_down) {
            self.worker.start(&self.workspace, &self.documents, &client.folders, &self.focus);
        }
    }

    fn answer(&mut self) -> io::Result<()> {
        for pending in std::mem::take(&mut self.pending) {
            let answer = |client| pending.answer(&self.workspace, &self.documents, client);
            match self.client.as_ref().and_then(answer) {
                Some(value) => self.respond(pending.id, Ok(value))?,
                None => self.pending.push(pending),
            }
        }
        Ok(())
    }

    /// Each version of an open file gets its messages, even if they are none or the same.
    fn publish(&mut self) -> io::Result<()> {
        if self.workspace.needs_plan || self.is_shut_down {
            return Ok(());
        }
        let known = self.documents.0.keys().chain(self.published.keys());
        let paths: BTreeSet<_> =
            known.chain(self.workspace.files_with_messages()).cloned().collect();
        for path in paths {
            let before = self.published.get(&path);
            let uri = self.documents.uri(&path).or_else(|| Some(before?.uri.clone()));
            let (Some(uri), Some(messages)) = (uri, self.workspace.messages(&path)) else {
                continue;
            };
            let diagnostics = messages.into_iter().map(|message| message.diagnostic).collect();
            let version = self.documents.get(&path).map(|document| document.version);
            let params = PublishDiagnosticsParams { uri, diagnostics, version };
            if before != Some(&params) {
                self.send(Notification::new(told::PublishDiagnostics::METHOD.into(), &params))?;
                self.published.insert(path, params);
            }
        }
        Ok(())
    }
}
