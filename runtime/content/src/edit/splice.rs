//! Small changes to an XML file that leave every other byte as it was.

use std::ops::Range;
use std::path::{Path, PathBuf};

use brushfire_formats::text::{Encoding, decode_verbatim};

use super::revision::{self, FileChange};
use crate::limits;
use crate::xml::{Document, Element};

/// Bytes of the file, and what replaces them.
pub(super) type Splice = (Range<usize>, String);

/// An XML file as it is on disk now, with its own line ends.
pub(super) struct OpenFile {
    pub path: PathBuf,
    encoding: Encoding,
    /// `None` if it is not on disk yet.
    stored: Option<Vec<u8>>,
    is_changed: bool,
    pub document: Document,
}

impl OpenFile {
    /// `blank` is what it starts as, if it may be new.
    pub fn read(path: &Path, blank: Option<&str>) -> Result<Self, String> {
        let stored = revision::read(path)?;
        let (text, encoding) = match (&stored, blank) {
            (Some(bytes), _) if bytes.len() as u64 <= limits::TEXT_FILE_BYTES => decode_verbatim(bytes)?,
            (None, Some(blank)) => (blank.to_owned(), Encoding::UTF_8),
            _ => return Err(format!("{} has gone, or is too large", path.display())),
        };
        Ok(Self { document: parse(path, text)?, path: path.to_owned(), encoding, stored, is_changed: false })
    }

    /// The splices must not overlap.
    pub fn splice(&mut self, splices: Vec<Splice>) -> Result<(), String> {
        let stored = |c: char| if self.encoding.holds(c) { c.to_string() } else { format!("&#{};", u32::from(c)) };
        let splices = splices.into_iter().map(|(range, text)| (range, text.chars().map(stored).collect()));
        (self.document, self.is_changed) = (parse(&self.path, spliced(&self.document.text, splices.collect()))?, true);
        Ok(())
    }

    pub fn change(self) -> Option<FileChange> {
        self.is_changed.then(|| FileChange { after: Some(self.bytes()), path: self.path, before: self.stored })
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
        line_end(&self.document.text)
    }

    pub fn set_attribute(&self, element: &Element, name: &str, value: &str) -> Splice {
        let known = element.attribute(name).map(|attribute| (attribute.span.clone(), escape(value)));
        known.unwrap_or_else(|| self.add_attribute(element, name, value))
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

    /// From its first `<` to its last `>`.
    pub fn span(&self, element: &Element) -> Range<usize> {
        let end = element.end_tag.and_then(|start| Some(start + self.document.text[start..].find('>')? + 1));
        element.tag.start..end.unwrap_or(element.tag.end)
    }

    pub fn remove(&self, element: &Element) -> Splice {
        (with_its_lines(&self.document.text, self.span(element)), String::new())
    }

    /// Adds the XML `child` after the element's other children.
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

fn parse(path: &Path, text: String) -> Result<Document, String> {
    Document::parse(path.display().to_string().into(), text.into()).map_err(|error| format!("fix this first: {error}"))
}

pub(super) fn spliced(text: &str, mut splices: Vec<Splice>) -> String {
    splices.sort_by_key(|(range, _)| range.start);
    let (mut result, mut done) = (String::new(), 0);
    for (range, replacement) in &splices {
        result.extend([&text[done..range.start], replacement]);
        done = range.end;
    }
    result + &text[done..]
}

pub(super) fn line_end(text: &str) -> &'static str {
    ["\r\n", "\r"].into_iter().find(|end| text.contains(end)).unwrap_or("\n")
}

/// The span, with its indentation and its last line's end if nothing else is on its lines.
pub(super) fn with_its_lines(text: &str, span: Range<usize>) -> Range<usize> {
    let before = text[..span.start].trim_end_matches([' ', '\t']);
    let after = text[span.end..].trim_start_matches([' ', '\t']);
    match ["\r\n", "\n", "\r"].into_iter().find_map(|end| after.strip_prefix(end)) {
        Some(after) if before.ends_with(['\n', '\r']) => before.len()..text.len() - after.len(),
        _ => span,
    }
}
