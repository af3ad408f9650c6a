//! Small changes to an XML file that leave every other byte as it was.

use std::ops::Range;
use std::path::PathBuf;

use brushfire_formats::text::{Encoding, decode_verbatim};

use crate::files::tree::read_file;
use crate::xml::{Document, Element};
use crate::{limits, write_atomically};

/// Bytes of the file, and what replaces them.
pub(super) type Splice = (Range<usize>, String);

/// An XML file as it is on disk now, with its own line ends.
pub(super) struct OpenFile {
    path: PathBuf,
    encoding: Encoding,
    pub document: Document,
}

impl OpenFile {
    pub fn read(path: PathBuf) -> Result<Self, String> {
        let bytes = read_file(&path, limits::TEXT_FILE_BYTES)
            .map_err(|error| format!("cannot read {}: {error}", path.display()))?;
        let (text, encoding) = decode_verbatim(&bytes)?;
        Self::parse(path, encoding, text)
    }

    /// A file that is not on disk yet.
    pub fn new(path: PathBuf, text: String) -> Result<Self, String> {
        Self::parse(path, Encoding::UTF_8, text)
    }

    fn parse(path: PathBuf, encoding: Encoding, text: String) -> Result<Self, String> {
        let document = Document::parse(path.display().to_string().into(), text.into());
        Ok(Self { document: document.map_err(|error| format!("fix this first: {error}"))?, path, encoding })
    }

    /// The file after `splices`, which must not overlap.
    pub fn spliced(self, mut splices: Vec<Splice>) -> Result<Self, String> {
        let mut text = self.document.text.to_string();
        splices.sort_by_key(|(range, _)| range.start);
        let stored = |c: char| if self.encoding.holds(c) { c.to_string() } else { format!("&#{};", u32::from(c)) };
        for (range, replacement) in splices.into_iter().rev() {
            text.replace_range(range, &replacement.chars().map(stored).collect::<String>());
        }
        Self::parse(self.path, self.encoding, text)
    }

    pub fn save(self) -> Result<PathBuf, String> {
        let written = write_atomically(&self.path, &self.bytes());
        written.map_err(|error| format!("cannot write {}: {error}", self.path.display()))?;
        Ok(self.path)
    }

    /// An edit can change what an encoding is guessed to be. The file then declares its own or, if it cannot, is
    /// marked as UTF-8.
    fn bytes(&self) -> Vec<u8> {
        let (text, name) = (&*self.document.text, self.encoding.name());
        let faithful = |text: &str| {
            Some(self.encoding.encode(text)).filter(|bytes| decode_verbatim(bytes).is_ok_and(|(read, _)| read == text))
        };
        let declaration = format!("<?xml version=\"1.0\" encoding=\"{name}\"?>{}", self.line_end());
        faithful(text)
            .or_else(|| faithful(&(declaration + text)).filter(|_| !text.starts_with("<?xml")))
            .unwrap_or_else(|| format!("\u{feff}{text}").into_bytes())
    }

    /// The indentation before `offset`, if nothing else comes before it on its line.
    fn indent_at(&self, offset: usize) -> Option<&str> {
        let before = &self.document.text[..offset];
        let line = &before[before.rfind(['\n', '\r']).map_or(0, |end| end + 1)..];
        line.trim().is_empty().then_some(line)
    }

    fn line_end(&self) -> &'static str {
        ["\r\n", "\r"].into_iter().find(|end| self.document.text.contains(end)).unwrap_or("\n")
    }

    pub fn add_attribute(&self, element: &Element, name: &str, value: &str) -> Splice {
        let Some(last) = element.attributes.last() else {
            let end = element.tag.start + 1 + element.name.len();
            return (end..end, format!(" {name}=\"{}\"", escape(value)));
        };
        let (text, end) = (&self.document.text, last.span.end + 1);
        let quote = &text[last.span.end..end];
        let own_line = text[..last.span.start].rfind(&*last.name).and_then(|start| self.indent_at(start));
        let gap = own_line.map_or(" ".into(), |indent| [self.line_end(), indent].concat());
        (end..end, format!("{gap}{name}={quote}{}{quote}", escape(value)))
    }

    /// Adds `child`, which is one line of XML, after the element's other children.
    pub fn add_child(&self, element: &Element, child: &str) -> Splice {
        let (line_end, outer) = (self.line_end(), self.indent_at(element.tag.start).unwrap_or_default());
        let step =
            self.document.root.children.first().and_then(|first| self.indent_at(first.tag.start)).unwrap_or("  ");
        let sibling = element.children.last().and_then(|last| self.indent_at(last.tag.start));
        let line = format!("{line_end}{}{child}", sibling.map_or_else(|| [outer, step].concat(), str::to_owned));
        let Some(end_tag) = element.end_tag else {
            return (self.slash(element), format!(">{line}{line_end}{outer}</{}>", element.name));
        };
        let end = self.document.text[..end_tag].trim_end().len();
        (end..end, if self.indent_at(end_tag).is_some() { line } else { child.to_owned() })
    }

    pub fn set_text(&self, element: &Element, value: &str) -> Vec<Splice> {
        let mut replacement = escape(value);
        match element.end_tag {
            None => vec![(self.slash(element), format!(">{replacement}</{}>", element.name))],
            Some(end) if element.text_spans.is_empty() => vec![(end..end, replacement)],
            Some(_) => element.text_spans.iter().map(|span| (span.clone(), std::mem::take(&mut replacement))).collect(),
        }
    }

    /// The `/>` of an empty element, with the space before it.
    fn slash(&self, element: &Element) -> Range<usize> {
        self.document.text[..element.tag.end - 2].trim_end().len()..element.tag.end
    }
}

pub(super) fn escape(value: &str) -> String {
    quick_xml::escape::escape(value).replace('\n', "&#10;")
}
