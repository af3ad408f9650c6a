//! Writes to the terminal. A closed pipe is not a failure: the reader has all that it wants.

use std::fmt::Display;
use std::io::Write;

use brushfire_content::{Diagnostic, printable};
use brushfire_session::Message;
use serde_json::{Map, Value, json};

/// A flushed line on standard output.
pub fn line(text: impl Display) {
    let mut out = std::io::stdout().lock();
    let _ = writeln!(out, "{text}").and_then(|()| out.flush());
}

/// A line that a script printed. It may hold tabs and line ends, but nothing that steers the terminal.
pub fn printed(text: &str) {
    let clean = |row: &str| row.split('\t').map(printable).collect::<Vec<_>>().join("\t");
    line(text.split('\n').map(clean).collect::<Vec<_>>().join("\n"));
}

/// A line on standard error.
pub fn remark(text: impl Display) {
    let _ = writeln!(std::io::stderr(), "{text}");
}

pub fn diagnostic(diagnostic: &Diagnostic) {
    remark(diagnostic);
}

pub fn failure(error: &anyhow::Error) {
    match error.downcast_ref::<Diagnostic>() {
        Some(problem) => diagnostic(problem),
        None => remark(format_args!("error: {error:#}")),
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
        Message::Diagnostic(problem) => diagnostic(&problem),
        Message::Note(note) => remark(printable(&note)),
    }
}

/// Prints diagnostics as a command's result. True if none is an error.
pub fn report(as_json: bool, diagnostics: &[Diagnostic]) -> bool {
    for diagnostic in diagnostics {
        if as_json { line(json!(diagnostic)) } else { line(diagnostic) }
    }
    !diagnostics.iter().any(Diagnostic::is_error)
}
