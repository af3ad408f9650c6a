//! A script error, with the place in a mod's own files that it came from.

use std::sync::Arc;

use brushfire_content::lua::Outline;
use brushfire_content::{Diagnostic, Library, Severity};
use mlua::{Error, Lua, Value};

use crate::error::root_cause;

/// The chunk name of the engine's own Lua, whose lines mean nothing to a modder.
pub(crate) const ENGINE_CHUNK: &str = "engine";
const DEEPEST_FRAME_SEARCHED: usize = 200;
const CALLERS_SHOWN: usize = 3;
const MESSAGE_CHARS: usize = 1_000;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ScriptError {
    pub message: String,
    pub file: Arc<str>,
    pub line: u32,
    /// The nearest calling line in each other file on the stack.
    pub callers: Vec<(Arc<str>, u32)>,
}

impl ScriptError {
    /// An error at the line that is running now.
    pub fn here(lua: &Lua, message: &str) -> Self {
        let mut frames = Vec::new();
        for level in 0..DEEPEST_FRAME_SEARCHED {
            let place = |frame: &mlua::debug::Debug| {
                Some((Arc::<str>::from(frame.source().source?.strip_prefix('=')?), frame.current_line()? as u32))
            };
            match lua.inspect_stack(level, place) {
                Some(frame) => frames.extend(frame),
                None => break,
            }
        }
        // Luau starts a message with the place that `error` blamed, which need not be the innermost.
        let mut places = frames.iter().map(|(file, line)| format!("{file}:{line}: ")).enumerate();
        let blamed = places.find_map(|(depth, place)| Some((depth, message.strip_prefix(&place)?)));
        let (depth, message) = blamed.unwrap_or((0, message));
        let mut frames = frames.into_iter().skip(depth).filter(|(file, _)| **file != *ENGINE_CHUNK);
        let (file, line) = frames.next().unwrap_or_default();
        let mut callers: Vec<(Arc<str>, u32)> = Vec::new();
        for frame in frames {
            if frame.0 != file && callers.len() < CALLERS_SHOWN && callers.iter().all(|known| known.0 != frame.0) {
                callers.push(frame);
            }
        }
        Self { message: explained(message), file, line, callers }
    }

    pub(crate) fn raised(lua: &Lua, error: &Value) -> Self {
        let message = match error {
            Value::Error(error) => root_cause(error),
            Value::String(text) => text.to_string_lossy(),
            Value::Integer(_) | Value::Number(_) => error.to_string().unwrap_or_default(),
            other => format!("the error raised was {}", super::describe(other)),
        };
        Self::here(lua, &message)
    }

    /// From the compiler, whose messages start with `:LINE: `.
    pub(crate) fn syntax(file: &Arc<str>, error: &Error) -> Self {
        let message = root_cause(error);
        let place = message.trim_start_matches(':').split_once(": ");
        let place = place.and_then(|(line, rest)| Some((line.parse().ok()?, rest)));
        let (line, message) = place.unwrap_or((1, &message));
        Self::at(file, line, message)
    }

    /// An error that no line is to blame for.
    pub(crate) fn unplaced(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    pub fn at(file: &Arc<str>, line: u32, message: impl Into<String>) -> Self {
        Self { message: message.into(), file: file.clone(), line, callers: Vec::new() }
    }

    /// Names what the script has from another Lua, if that is the cause. `outline` is that of the error's file.
    pub fn explained_by(&self, outline: &Outline) -> String {
        outline.explain(self.line, &self.message).unwrap_or_else(|| self.message.clone())
    }

    /// `context` says what was running, and goes after the message.
    pub fn diagnostic(&self, library: &Library, severity: Severity, context: &str) -> Diagnostic {
        let script = library.script(&self.file).map(|(_, script)| script);
        let message = script.map_or_else(|| self.message.clone(), |script| self.explained_by(&script.outline));
        let excerpt = script.and_then(|script| script.text.lines().nth(self.line.checked_sub(1)? as usize));
        let callers = self.callers.iter().map(|(file, line)| format!("called from {file}:{line}"));
        let notes: Vec<_> = (!context.is_empty()).then(|| context.to_string()).into_iter().chain(callers).collect();
        let notes = if notes.is_empty() { String::new() } else { format!(" ({})", notes.join("; ")) };
        Diagnostic {
            severity,
            cause: None,
            file: self.file.to_string(),
            line: self.line,
            // Luau knows no column, so this is where the line's code starts.
            column: excerpt.map_or(0, |line| line.chars().take_while(|it| it.is_whitespace()).count() as u32 + 1),
            message: message + &notes,
            excerpt: excerpt.map(|line| line.chars().take(MESSAGE_CHARS).collect()),
        }
    }
}

impl From<Error> for ScriptError {
    fn from(error: Error) -> Self {
        Self::unplaced(root_cause(&error))
    }
}

fn explained(message: &str) -> String {
    if message == "attempt to modify a readonly table" {
        return "globals, file-level tables, `self` and `self.props` are frozen once scripts have loaded; \
                keep what changes in a field of `self.state`"
            .into();
    }
    if let Some(part) =
        message.strip_prefix("attempt to index vector with ").filter(|it| ["'x'", "'y'", "'z'"].contains(it))
    {
        return format!("a vector's {part} cannot be set; make a new one, as in `v = vec(v.x, v.y, 100)`");
    }
    message.replace("index userdata", "index an actor").chars().take(MESSAGE_CHARS).collect()
}
