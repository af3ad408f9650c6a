//! Checks elements and attributes against what a format allows.

use super::{Attribute, Document, Element, LineColumn};
use crate::diagnostic::{quoted, suggestion};
use crate::{Diagnostic, Severity, limits};

type ValueParser<T> = fn(&str) -> Result<T, String>;

/// Collects the mistakes in one document, and knows the checks that every strict format makes.
pub(crate) struct Report<'a> {
    pub document: &'a Document,
    pub diagnostics: Vec<Diagnostic>,
}

impl<'a> Report<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self { document, diagnostics: Vec::new() }
    }

    pub fn is_full(&self) -> bool {
        self.diagnostics.len() >= limits::DIAGNOSTICS_PER_FILE
    }

    pub fn error(&mut self, at: LineColumn, message: impl Into<String>) {
        self.add(self.document.diagnostic(Severity::Error, at, message));
    }

    pub fn add(&mut self, diagnostic: Diagnostic) {
        if !self.is_full() {
            self.diagnostics.push(diagnostic.quoting(&self.document.text));
        }
    }

    /// Reports text in `element`, and attributes other than `known`.
    pub fn allow_only(&mut self, element: &Element, known: &[&str]) {
        for Attribute { name, at, .. } in &element.attributes {
            if !known.contains(&&**name) {
                let hint = suggestion(name, known.iter().copied());
                self.error(*at, format!("`<{}>` has no attribute {}{hint}", element.name, quoted(name)));
            }
        }
        self.forbid_text(element);
    }

    pub fn forbid_text(&mut self, element: &Element) {
        if !element.text.is_empty() {
            self.error(element.text_at, format!("stray text {} in `<{}>`", quoted(&element.text), element.name));
        }
    }

    /// Reports that `element` does not belong `whereabouts`, such as "in `<Mod>`".
    pub fn unknown_element(&mut self, element: &Element, whereabouts: &str, known: &[&str]) {
        let hint = suggestion(&element.name, known.iter().copied());
        self.error(element.at, format!("`<{}>` does not belong {whereabouts}{hint}", element.name));
    }

    /// An attribute as `parse` reads it; `None` if it is absent or wrong.
    pub fn optional<T>(&mut self, element: &Element, name: &str, parse: ValueParser<T>) -> Option<T> {
        let attribute = element.attribute(name)?;
        parse(attribute.value.trim()).map_err(|why| self.error(attribute.at, format!("`{name}`: {why}"))).ok()
    }

    pub fn required<T>(&mut self, element: &Element, name: &str, parse: ValueParser<T>) -> Option<T> {
        if element.attribute(name).is_none() {
            self.error(element.at, format!("`<{}>` needs the attribute `{name}`", element.name));
        }
        self.optional(element, name, parse)
    }
}
