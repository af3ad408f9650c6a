//! A file's text, and places in it: as bytes, as the protocol counts them, and as diagnostics do.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// From 0, with `character` in UTF-16 units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    pub line: u32,
    pub character: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub start: Position,
    pub end: Position,
}

/// With `\n` line ends and no byte order mark, as the mod's loader has it.
pub struct Text {
    pub text: Arc<str>,
    line_starts: Vec<usize>,
}

impl Text {
    pub fn new(text: &str) -> Self {
        let text: Arc<str> = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n").into();
        let line_starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Self { text, line_starts }
    }

    /// From 0, without its line end. One past the last is empty.
    pub fn line(&self, line: u32) -> Range<usize> {
        let start = self.line_starts.get(line as usize).copied().unwrap_or(self.text.len());
        start..self.line_starts.get(line as usize + 1).map_or(self.text.len(), |next| next - 1)
    }

    pub fn offset(&self, Position { line, character }: Position) -> usize {
        let (line, mut units) = (self.line(line), 0);
        let mut letters = self.text[line.clone()].char_indices();
        let found = letters.find(|(_, letter)| {
            units += letter.len_utf16() as u32;
            units > character
        });
        found.map_or(line.end, |(at, _)| line.start + at)
    }

    /// Of a line and a column that count from 1, in characters.
    pub fn offset_of(&self, line: u32, column: u32) -> usize {
        let line = self.line(line.saturating_sub(1));
        let found = self.text[line.clone()].char_indices().nth(column.saturating_sub(1) as usize);
        found.map_or(line.end, |(at, _)| line.start + at)
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.line_starts.partition_point(|start| *start <= offset) - 1;
        Position {
            line: line as u32,
            character: self.text[self.line_starts[line]..offset].encode_utf16().count() as u32,
        }
    }

    pub fn span(&self, bytes: Range<usize>) -> Span {
        Span { start: self.position(bytes.start), end: self.position(bytes.end) }
    }

    /// Where `word` first stands alone, from a place that is only near it.
    pub fn find_word(&self, from: usize, word: &str) -> Option<Range<usize>> {
        let is_letter = |letter: char| letter.is_alphanumeric() || letter == '_';
        let mut places = self.text[from..].match_indices(word).map(|(at, _)| from + at..from + at + word.len());
        places.find(|at| {
            word.is_empty()
                || !self.text[..at.start].ends_with(is_letter) && !self.text[at.end..].starts_with(is_letter)
        })
    }
}

/// A file that the editor has open.
pub struct Document {
    /// As the editor spells it.
    pub uri: String,
    pub file: PathBuf,
    /// The folder of its mod.
    pub root: PathBuf,
    /// From there, in lower case.
    pub path: String,
    pub text: Text,
}

impl Document {
    /// `None` unless it is one of a mod's XML or Lua files.
    pub fn open(uri: &str, text: &str) -> Option<Self> {
        let file = url::Url::parse(uri).ok()?.to_file_path().ok()?;
        let root = file.ancestors().skip(1).find(|folder| brushfire_content::has_manifest(folder))?.to_owned();
        let path = brushfire_content::normalize_path(file.strip_prefix(&root).ok()?.to_str()?)?;
        brushfire_content::is_source(&path).then(|| Self { uri: uri.into(), file, root, path, text: Text::new(text) })
    }

    pub fn is_lua(&self) -> bool {
        self.path.ends_with(".lua")
    }

    /// As messages name it.
    pub fn name(&self) -> Arc<str> {
        self.file.display().to_string().into()
    }
}

pub fn uri_of(file: &Path) -> Option<String> {
    url::Url::from_file_path(std::path::absolute(file).ok()?).ok().map(String::from)
}

#[test]
fn places_count_utf16_units_and_stay_inside_the_text() {
    let text = Text::new("\u{feff}a\r\né😀b");
    let b = text.text.len() - 1;
    assert_eq!((text.position(b), text.offset_of(2, 3)), (Position { line: 1, character: 3 }, b));
    assert_eq!(
        [(1, 3), (0, 9), (7, 0)].map(|(line, character)| text.offset(Position { line, character })),
        [b, 1, b + 1]
    );
}
