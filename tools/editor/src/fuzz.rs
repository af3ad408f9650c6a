//! An entry point for a fuzzer: an editor's requests about any text.

use std::path::Path;
use std::sync::Arc;

use brushfire_content::Setup;
use lsp_server::{Notification, Request};
use serde_json::json;

use crate::document::Text;
use crate::server::Server;

/// In a text, spread evenly.
const PLACES: usize = 6;

pub struct Editor {
    server: Server,
    /// Of a script and of an actor.
    uris: [String; 2],
}

impl Editor {
    pub fn open(setup: Setup, folder: &Path) -> Self {
        let mut server = Server::new(setup, Arc::new(|_, _| ()));
        let uris = ["scripts/fuzzed.lua", "actors/fuzzed.xml"].map(|name| {
            let uri = url::Url::from_file_path(folder.join(name)).expect("the folder is absolute").to_string();
            let document = json!({ "textDocument": { "uri": uri, "text": "" } });
            server.hear(Notification::new("textDocument/didOpen".into(), document)).expect("the folder is a mod");
            uri
        });
        Self { server, uris }
    }

    /// The mod is not examined again, as it has not been when a request comes right after a keystroke.
    pub fn ask_about(&mut self, text: &str) {
        let uri = &self.uris[usize::from(text.starts_with('<'))];
        self.server.documents.get_mut(uri).into_iter().for_each(|document| document.text = Text::new(text));
        let text = &self.server.documents[uri].text;
        for offset in (1..=PLACES).map(|place| text.text.floor_char_boundary(text.text.len() * place / PLACES)) {
            for method in ["completion", "hover", "references"] {
                let params = json!({ "textDocument": { "uri": uri }, "position": text.position(offset) });
                let response = self.server.respond(Request::new(1.into(), format!("textDocument/{method}"), params));
                assert!(json!(response).get("error").is_none());
            }
        }
    }
}
