//! Mistakes in a mod, located so that an editor can jump to them.

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::limits;

/// Whether a problem stops the content from being used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
        })
    }
}

/// A place in a file. Lines and columns count characters from 1; 0 means unknown.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Source {
    pub file: Arc<str>,
    pub line: u32,
    pub column: u32,
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write_place(f, &self.file, self.line, self.column)
    }
}

fn write_place(f: &mut fmt::Formatter, file: &str, line: u32, column: u32) -> fmt::Result {
    write!(f, "{}", printable(file))?;
    [line, column].into_iter().take_while(|&number| number > 0).try_for_each(|number| write!(f, ":{number}"))
}

/// One problem, with the place to fix it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Diagnostic {
    pub severity: Severity,
    /// A path that the user can open.
    pub file: String,
    /// From 1; 0 when unknown.
    pub line: u32,
    /// In characters, from 1; 0 when unknown.
    pub column: u32,
    pub message: String,
    /// The offending line.
    pub excerpt: Option<String>,
    #[serde(skip)]
    pub cause: Option<Box<Cause>>,
}

/// A line for the terminal.
#[derive(Clone, Debug)]
pub enum Message {
    /// By a script.
    Printed(String),
    Diagnostic(Diagnostic),
    /// By the application.
    Note(String),
}

/// What a diagnostic is about, for code that must tell without reading its message.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    /// No component or behaviour has this name, which is given without its mod.
    UnknownComponent { name: String },
    /// The ids of two mods that set or remove the same thing.
    Clash { mods: [String; 2] },
}

/// A longer line is machine-made, and showing it would bury the message.
const LONGEST_EXCERPT: usize = 400;

impl Diagnostic {
    /// An error in a file as a whole.
    pub fn error(file: impl fmt::Display, message: impl Into<String>) -> Self {
        let (file, message) = (file.to_string(), message.into());
        Self { severity: Severity::Error, file, line: 0, column: 0, message, excerpt: None, cause: None }
    }

    /// A warning about a file as a whole.
    pub fn warning(file: impl fmt::Display, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(file, message) }
    }

    /// A problem at `source`.
    pub fn new(severity: Severity, source: &Source, message: impl Into<String>) -> Self {
        Self { severity, ..Self::error(&source.file, message).at(source.line, source.column) }
    }

    #[must_use]
    pub fn at(self, line: u32, column: u32) -> Self {
        Self { line, column, ..self }
    }

    #[must_use]
    pub fn caused_by(self, cause: impl Into<Option<Cause>>) -> Self {
        Self { cause: cause.into().map(Box::new), ..self }
    }

    /// Takes the excerpt from `text`, the whole of the file.
    #[must_use]
    pub fn quoting(self, text: &str) -> Self {
        let line = self.line.checked_sub(1).and_then(|index| text.lines().nth(index as usize));
        let excerpt = line.filter(|line| line.len() <= LONGEST_EXCERPT && !line.trim().is_empty());
        Self { excerpt: excerpt.map(|line| line.trim_end().to_owned()), ..self }
    }

    /// The name that its message offers in place of the wrong one, as [`suggestion`] words it.
    pub fn suggested(&self) -> Option<&str> {
        Some(self.message.split_once("did you mean `")?.1.split_once("`?")?.0)
    }

    /// The names that it is about: those in backticks, before any advice.
    pub fn subjects(&self) -> impl Iterator<Item = &str> {
        self.message.split("; ").take(1).flat_map(|problem| problem.split('`').skip(1).step_by(2))
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write_place(f, &self.file, self.line, self.column)?;
        write!(f, ": {}: {}", self.severity, printable(&self.message))?;
        let Some(excerpt) = &self.excerpt else { return Ok(()) };
        let shown = excerpt.trim_start();
        write!(f, "\n    {}", printable(shown).replace('\t', " "))?;
        let indent = excerpt.chars().count() - shown.chars().count();
        match (self.column as usize).checked_sub(indent + 1) {
            Some(before) => write!(f, "\n    {}^", " ".repeat(before.min(shown.len()))),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Diagnostic {}

/// Keeps a stranger's text from steering the terminal.
pub fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() && c != '\n' && c != '\t' { '\u{fffd}' } else { c }).collect()
}

/// Puts diagnostics in file and line order, each once.
pub fn sort_diagnostics(diagnostics: &mut Vec<Diagnostic>) {
    diagnostics.sort_by(|a, b| (&a.file, a.line, a.column, &a.message).cmp(&(&b.file, b.line, b.column, &b.message)));
    diagnostics.dedup();
}

/// Counts the mistakes of each file, to keep to the limit on those reported.
#[derive(Default)]
pub(crate) struct DiagnosticLimit(FxHashMap<String, usize>);

impl DiagnosticLimit {
    pub fn admits(&mut self, file: &str) -> bool {
        let count = self.0.entry(file.to_owned()).or_default();
        *count += 1;
        *count <= limits::DIAGNOSTICS_PER_FILE
    }
}

/// The candidate that `word` is most likely a typo of, if any is close.
pub fn did_you_mean<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // A longer word is no typo, and comparing two takes the square of their length.
    const LONGEST: usize = 128;
    let word = Some(word).filter(|word| word.len() <= LONGEST)?.to_lowercase();
    let allowed = (word.len() / 3).clamp(1, 4);
    let distance = |candidate: &str| {
        let lower = candidate.to_lowercase();
        let typos = (lower.len().abs_diff(word.len()) <= allowed).then(|| strsim::osa_distance(&word, &lower));
        // A name with its start or end left off, such as `Transform` for `TransformComponent`, ranks after any typo.
        let shortened = word.len() >= 4 && (lower.starts_with(&word) || lower.ends_with(&word));
        typos.filter(|&typos| typos <= allowed).or_else(|| shortened.then(|| allowed + lower.len() - word.len()))
    };
    let ranked = candidates.into_iter().filter_map(|candidate| Some((distance(candidate)?, candidate)));
    ranked.min().map(|(_, candidate)| candidate)
}

/// The end of a message about an unknown name: the nearest known one, or else what there is.
pub fn suggestion<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    const MOST_LISTED: usize = 24;
    let candidates: Vec<&str> = candidates.into_iter().collect();
    match did_you_mean(word, candidates.iter().copied()) {
        Some(nearest) => format!("; did you mean `{nearest}`?"),
        None if candidates.is_empty() || candidates.len() > MOST_LISTED => String::new(),
        None => format!("; expected one of: {}", candidates.join(", ")),
    }
}

/// `text` in backticks, cut short if it is long.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 80;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("`{}…`", &text[..end]),
        None => format!("`{text}`"),
    }
}

/// A stranger's text as it can stand in a question: it starts no line of its own, and hides none.
pub fn one_line(text: &str, most: usize) -> String {
    let is_layout =
        |letter: char| letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let letters = text.chars().map(|letter| if is_layout(letter) { char::REPLACEMENT_CHARACTER } else { letter });
    letters.take(most).chain(text.chars().nth(most).map(|_| '…')).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_caret_sits_under_the_column_whatever_the_indentation() {
        let diagnostic = Diagnostic::error("a.xml", "wrong").at(2, 7).quoting("<A>\n\t\t<Bé x='\u{1b}'/>\n</A>");
        assert_eq!(diagnostic.to_string(), "a.xml:2:7: error: wrong\n    <Bé x='\u{fffd}'/>\n        ^");
        assert_eq!(Diagnostic::warning("a.xml", "odd").to_string(), "a.xml: warning: odd");
    }

    #[test]
    fn suggests_only_what_is_close() {
        let names = ["damage", "range", "TransformComponent", "x"];
        let cases = [
            ("damgae", Some("damage")),
            ("RANGE", Some("range")),
            ("Transform", Some("TransformComponent")),
            ("colour", None),
        ];
        for (word, expected) in cases {
            assert_eq!(did_you_mean(word, names), expected, "{word}");
        }
    }
}
