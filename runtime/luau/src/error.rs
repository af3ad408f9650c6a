//! The wording of errors that scripts get.

use brushfire_content::did_you_mean;
use mlua::{Error, Result, Value};

use crate::ActorId;

pub const NOT_UTF8: &str = "the text is not valid UTF-8; `string.sub` counts bytes and can cut a letter in two, \
                                   so find where a letter starts with `utf8.offset`";

/// An error at the calling line.
pub fn refuse<T>(message: impl Into<String>) -> Result<T> {
    Err(Error::RuntimeError(message.into()))
}

/// A value's type, for a message.
pub fn describe(value: &Value) -> &'static str {
    match value {
        Value::Nil => "nil",
        Value::Boolean(_) => "a boolean",
        Value::Integer(_) | Value::Number(_) => "a number",
        Value::String(_) => "a string",
        Value::Vector(_) => "a vector",
        Value::UserData(_) if ActorId::of(value).is_some() => "an actor",
        Value::Table(_) => "a table",
        Value::Function(_) => "a function",
        Value::Thread(_) => "a coroutine",
        _ => "a value of the engine's",
    }
}

pub(crate) fn mismatch(wanted: &str, found: &Value) -> String {
    format!("expected {wanted}, got {}", describe(found))
}

pub(crate) fn root_cause(error: &Error) -> String {
    match error {
        Error::CallbackError { cause, .. } => root_cause(cause),
        Error::BadArgument { pos: 0, cause, .. } => {
            format!("{}; call a method with a colon, as in `actor:remove()`", root_cause(cause))
        }
        Error::BadArgument { pos, cause, .. } => format!("argument {pos}: {}", root_cause(cause)),
        Error::FromLuaConversionError { message: Some(why), .. } if why.contains("utf-8") => NOT_UTF8.into(),
        Error::FromLuaConversionError { from, to, .. } => format!("expected {}, got {from}", to.to_lowercase()),
        Error::RuntimeError(message) | Error::MemoryError(message) | Error::SyntaxError { message, .. } => {
            message.clone()
        }
        other => other.to_string(),
    }
}

/// What a name stands for in a table of them.
pub fn choose<T: Copy>(what: &str, name: &str, known: &[(&str, T)]) -> std::result::Result<T, String> {
    let found = known.iter().find(|it| it.0 == name);
    found.map(|it| it.1).ok_or_else(|| unknown(what, name, known.iter().map(|it| it.0)))
}

/// The message for a name that is not among the `known` ones.
pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const FEW: usize = 12;
    let known: Vec<_> = known.into_iter().collect();
    let name: String = name.chars().take(80).collect();
    match did_you_mean(&name, known.iter().copied()) {
        Some(nearest) => format!("there is no {what} `{name}`; did you mean `{nearest}`?"),
        None if (1..=FEW).contains(&known.len()) => {
            format!("there is no {what} `{name}`; there are: {}", known.join(", "))
        }
        None => format!("there is no {what} `{name}`"),
    }
}
