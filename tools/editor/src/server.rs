//! The protocol: what the editor sends, and which part answers it.

use std::collections::hash_map::Entry;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use brushfire_content::{Home, Setup};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::document::{Document, Position, Span, Text};
use crate::sources::Sources;
use crate::workspace::{Notifier, Workspace};
use crate::{completion, cursor, diagnostics, hover, navigation};

/// The protocol's number for being sent the whole text at each change.
const FULL_SYNC: u8 = 1;

/// Until the editor says to exit, or goes away.
pub fn serve_language(setup: Setup) -> Result<()> {
    let (connection, _threads) = Connection::stdio();
    let capabilities = json!({
        "textDocumentSync": FULL_SYNC,
        "completionProvider": { "triggerCharacters": ["<", "\"", "'", " ", ".", ":", "/", "@", "{"] },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "codeActionProvider": { "codeActionKinds": ["quickfix"] },
    });
    let (id, _) = connection.initialize_start().context("the editor did not start the session")?;
    let about = json!({ "name": "brushfire", "version": env!("CARGO_PKG_VERSION") });
    connection
        .sender
        .send(Response::new_ok(id, json!({ "capabilities": capabilities, "serverInfo": about })).into())?;

    let sender = connection.sender.clone();
    // If the editor has gone, the loop below ends.
    let notify: Notifier =
        Arc::new(move |method, params| _ = sender.send(Notification::new(method.into(), params).into()));
    let mut server = Server::new(setup, notify);
    for message in &connection.receiver {
        match message {
            Message::Request(request) if connection.handle_shutdown(&request).unwrap_or(true) => break,
            Message::Request(request) => connection.sender.send(server.respond(request).into())?,
            Message::Notification(notification) => _ = server.hear(notification),
            Message::Response(_) => {}
        }
    }
    Ok(())
}

pub struct Server {
    setup: Setup,
    notify: Notifier,
    /// By their URIs.
    pub documents: FxHashMap<String, Document>,
    /// By the mods' folders.
    workspaces: FxHashMap<PathBuf, Workspace>,
}

impl Server {
    pub fn new(setup: Setup, notify: Notifier) -> Self {
        Self { setup, notify, documents: FxHashMap::default(), workspaces: FxHashMap::default() }
    }

    /// Gives `None` for one that is malformed, or about no mod's file.
    pub fn hear(&mut self, Notification { method, params }: Notification) -> Option<()> {
        let uri = params["textDocument"]["uri"].as_str()?;
        let root = match &*method {
            "textDocument/didOpen" => {
                let document = Document::open(uri, params["textDocument"]["text"].as_str()?)?;
                self.documents.entry(uri.into()).insert_entry(document).get().root.clone()
            }
            "textDocument/didChange" => {
                let document = self.documents.get_mut(uri)?;
                document.text = Text::new(params["contentChanges"].as_array()?.last()?["text"].as_str()?);
                document.root.clone()
            }
            "textDocument/didClose" => self.documents.remove(uri)?.root,
            _ => return None,
        };
        let workspace = match self.workspaces.entry(root.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(Workspace::open(self.setup.clone(), &root, self.notify.clone()).ok()?),
        };
        workspace.update(self.documents.values().filter(|it| it.root == root));
        Some(())
    }

    pub fn respond(&self, Request { id, method, params }: Request) -> Response {
        let handler: fn(&Self, &Document, &Value) -> Option<Value> = match &*method {
            "textDocument/completion" => Self::completion,
            "textDocument/hover" => Self::hover,
            "textDocument/definition" => Self::definition,
            "textDocument/references" => Self::references,
            "textDocument/codeAction" => Self::code_actions,
            _ => {
                return Response::new_err(id, ErrorCode::MethodNotFound as i32, format!("there is no method {method}"));
            }
        };
        let answer = || handler(self, self.documents.get(params["textDocument"]["uri"].as_str()?)?, &params);
        match catch_unwind(AssertUnwindSafe(answer)) {
            Ok(answer) => Response::new_ok(id, answer),
            Err(_) => Response::new_err(
                id,
                ErrorCode::InternalError as i32,
                "this is a fault of Brushfire's; its log has more".into(),
            ),
        }
    }

    fn completion(&self, document: &Document, params: &Value) -> Option<Value> {
        let (analysis, at) = (self.workspaces.get(&document.root)?.analysis()?, offset(document, params)?);
        Some(completion::complete(&analysis, document, &cursor::target(&analysis, document, at, true)?, at))
    }

    fn hover(&self, document: &Document, params: &Value) -> Option<Value> {
        let analysis = self.workspaces.get(&document.root)?.analysis()?;
        let target = cursor::target(&analysis, document, offset(document, params)?, false)?;
        let contents = json!({ "kind": "markdown", "value": hover::hover(&analysis, &target)? });
        Some(json!({ "contents": contents, "range": document.text.span(target.span) }))
    }

    fn definition(&self, document: &Document, params: &Value) -> Option<Value> {
        let analysis = self.workspaces.get(&document.root)?.analysis()?;
        let target = cursor::target(&analysis, document, offset(document, params)?, false)?;
        let mut sources = Sources::new(&analysis, &self.home());
        Some(distinct(
            navigation::definition(&analysis, &target, &document.path).iter().filter_map(|it| sources.location(it)),
        ))
    }

    /// Any of the open mods may use it.
    fn references(&self, document: &Document, params: &Value) -> Option<Value> {
        let own = self.workspaces.get(&document.root)?.analysis()?;
        let mut target = cursor::target(&own, document, offset(document, params)?, false)?;
        // A bare id means something else in another mod.
        if let Some(actor) =
            own.actor(&target.name).filter(|_| target.symbol.set().is_some_and(navigation::is_definition))
        {
            target.name = actor.id.to_string();
        }
        let mut locations = Vec::new();
        for analysis in self.workspaces.values().filter_map(Workspace::analysis) {
            let mut sources = Sources::new(&analysis, &self.home());
            locations.extend(navigation::references(&analysis, &target).iter().filter_map(|it| sources.location(it)));
        }
        Some(distinct(locations))
    }

    fn code_actions(&self, document: &Document, params: &Value) -> Option<Value> {
        let (found, range) =
            (self.workspaces.get(&document.root)?.diagnostics(), Span::deserialize(&params["range"]).ok()?);
        Some(diagnostics::quick_fixes(document, &found, range).into())
    }

    fn home(&self) -> Home {
        self.setup.home.clone().unwrap_or_else(Home::locate)
    }
}

fn offset(document: &Document, params: &Value) -> Option<usize> {
    Position::deserialize(&params["position"]).ok().map(|position| document.text.offset(position))
}

fn distinct(locations: impl IntoIterator<Item = Value>) -> Value {
    let mut seen = FxHashSet::default();
    locations.into_iter().filter(|location| seen.insert(location.to_string())).collect()
}
