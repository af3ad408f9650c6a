//! Writes to the terminal and to files.

use std::fmt::Display;
use std::path::Path;

use anyhow::Context;
use brushfire_content::{Diagnostic, Message, printable, write_atomically};
use serde_json::{Map, Value, json};

use crate::log::{self, Stream};

/// A flushed line on standard output.
pub fn line(text: impl Display) {
    log::write(Stream::Output, text);
}

/// A command's result, as JSON or for people.
pub fn result(as_json: bool, facts: Value, text: impl Display) {
    if as_json { line(facts) } else { line(text) }
}

pub fn file(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    write_atomically(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

/// With tabs and line ends, but nothing that steers the terminal.
fn plain(text: &str) -> String {
    let clean = |row: &str| row.split('\t').map(printable).collect::<Vec<_>>().join("\t");
    text.split('\n').map(clean).collect::<Vec<_>>().join("\n")
}

/// A line that a script printed.
pub fn printed(text: &str) {
    line(plain(text));
}

/// A line on standard error.
pub fn remark(text: impl Display) {
    log::write(Stream::Error, text);
}

/// Shows each on standard error, and returns how many are errors.
pub fn diagnostics(diagnostics: &[Diagnostic]) -> usize {
    diagnostics.iter().for_each(remark);
    diagnostics.iter().filter(|it| it.is_error()).count()
}

pub fn failure(error: &anyhow::Error) {
    match error.downcast_ref::<Diagnostic>().filter(|_| error.chain().count() == 1) {
        Some(problem) => remark(problem),
        None => remark(format_args!("error: {}", plain(&format!("{error:#}")))),
    }
}

/// A whole number is written without a fraction.
pub fn number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 1e15 { json!(value as i64) } else { json!(value) }
}

/// A JSON object as one line for people.
pub fn pairs(object: &Map<String, Value>) -> String {
    object.iter().map(|(key, value)| format!("{} {value}", printable(key))).collect::<Vec<_>>().join(", ")
}

pub fn message(message: Message) {
    match message {
        Message::Printed(line) => printed(&line),
        Message::Diagnostic(problem) => remark(problem),
        Message::Note(note) => remark(printable(&note)),
    }
}

/// Prints diagnostics as a command's result. True if none is an error.
pub fn report(as_json: bool, diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().for_each(|diagnostic| result(as_json, json!(diagnostic), diagnostic));
    !diagnostics.iter().any(Diagnostic::is_error)
}
