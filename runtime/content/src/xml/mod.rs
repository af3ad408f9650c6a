//! XML as a small tree in which everything knows its line and column.

mod parse;
mod report;

use std::ops::Range;
use std::sync::Arc;

pub(crate) use self::report::Report;
use crate::{Diagnostic, Severity, Source};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LineColumn {
    pub line: u32,
    pub column: u32,
}

#[derive(Debug)]
pub struct Attribute {
    pub name: Box<str>,
    /// Unescaped.
    pub value: Box<str>,
    pub at: LineColumn,
    /// The bytes between the quotes.
    pub span: Range<usize>,
}

#[derive(Debug, Default)]
pub struct Element {
    pub name: Box<str>,
    /// Of the name.
    pub at: LineColumn,
    pub attributes: Vec<Attribute>,
    pub children: Vec<Element>,
    /// Unescaped and trimmed, without comments.
    pub text: String,
    pub text_at: LineColumn,
    /// The bytes of each piece of the text: a comment splits it.
    pub text_spans: Vec<Range<usize>>,
    /// The bytes of the start tag.
    pub tag: Range<usize>,
    /// Where the end tag starts; `None` for `<Empty/>`.
    pub end_tag: Option<usize>,
}

impl Element {
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| &*attribute.name == name)
    }

    /// Itself, and then all that is in it.
    pub fn descendants(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.children.iter().flat_map(Self::descendants)).collect()
    }

    /// The trimmed value of an attribute.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.attribute(name).map(|attribute| attribute.value.trim())
    }
}

/// A parsed file.
#[derive(Debug)]
pub struct Document {
    pub file: Arc<str>,
    pub text: Arc<str>,
    pub root: Element,
}

impl Document {
    pub fn parse(file: Arc<str>, text: Arc<str>) -> Result<Self, Diagnostic> {
        match parse::root_of(&text) {
            Ok(root) => Ok(Self { file, text, root }),
            Err((at, message)) => Err(Diagnostic::error(&file, message).at(at.line, at.column).quoting(&text)),
        }
    }

    pub fn source(&self, at: LineColumn) -> Source {
        Source { file: self.file.clone(), line: at.line, column: at.column }
    }

    /// It has no excerpt yet: finding one reads the file, which only those that will be shown are worth.
    pub fn diagnostic(&self, severity: Severity, at: LineColumn, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(severity, &self.source(at), message)
    }
}
