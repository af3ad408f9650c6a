//! Turns places into locations that an editor can open. What is in the program or in an archive gets a copy on disk.

use std::path::{Path, PathBuf};

use brushfire_content::generate::declarations_page;
use brushfire_content::{Home, write_atomically};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use crate::analysis::Analysis;
use crate::document::{Text, uri_of};
use crate::navigation::Place;

/// A word further than this from its source is some other use of it.
const NEARBY_LINES: u32 = 80;

pub struct Sources<'a> {
    analysis: &'a Analysis,
    /// Where the copies go.
    folder: PathBuf,
    /// Each with its URI.
    files: FxHashMap<String, Option<(String, Text)>>,
}

impl<'a> Sources<'a> {
    pub fn new(analysis: &'a Analysis, home: &Home) -> Self {
        Self { analysis, folder: home.cache().join("sources"), files: FxHashMap::default() }
    }

    pub fn location(&mut self, place: &Place) -> Option<Value> {
        let (source, word) = match place {
            Place::Word(source, word) => (source, word),
            Place::Engine(name) => {
                let page = Text::new(&declarations_page(
                    "The engine's events and names",
                    self.analysis.declarations(),
                    &[None],
                )?);
                let span = page.find_word(0, &format!("### {name}")).or_else(|| page.find_word(0, name))?;
                return Some(
                    json!({ "uri": self.copy(Path::new("engine.md"), &page.text)?, "range": page.span(span) }),
                );
            }
        };
        if !self.files.contains_key(&*source.file) {
            self.files.insert(source.file.to_string(), self.open(&source.file));
        }
        let (uri, text) = self.files[&*source.file].as_ref()?;
        let start = text.offset_of(source.line, source.column);
        let span = text.find_word(start, word).filter(|it| text.position(it.start).line < source.line + NEARBY_LINES);
        Some(json!({ "uri": uri, "range": text.span(span.unwrap_or(start..start)) }))
    }

    fn open(&self, file: &str) -> Option<(String, Text)> {
        let library = &self.analysis.everything;
        let uri = match Path::new(file).is_file() {
            true => uri_of(Path::new(file))?,
            false => {
                let owner = library.owner_of(file)?;
                self.copy(&Path::new(&owner.id).join(owner.path_of(file)?), library.text(file)?)?
            }
        };
        Some((uri, Text::new(library.text(file).unwrap_or_default())))
    }

    fn copy(&self, path: &Path, text: &str) -> Option<String> {
        let file = self.folder.join(path);
        if !std::fs::read(&file).is_ok_and(|existing| existing == text.as_bytes()) {
            write_atomically(&file, text.as_bytes()).ok()?;
        }
        uri_of(&file)
    }
}
