//! The console commands that mods declare, and what may follow their names.

use brushfire_content::{Definitions, fold_name, suggestion};

/// The engine's own, in the game's console and in a server's.
pub const ENGINE_COMMANDS: [&str; 40] = [
    "back",
    "ban",
    "bandwidth",
    "bans",
    "bots",
    "clear",
    "culling",
    "debug",
    "edit",
    "help",
    "host",
    "inspect",
    "jitter",
    "join",
    "kick",
    "lag",
    "leave",
    "load",
    "loss",
    "map",
    "pause",
    "predict",
    "quit",
    "record",
    "redo",
    "replay",
    "report",
    "rewind",
    "save",
    "server",
    "set",
    "show",
    "spawn",
    "speed",
    "status",
    "step",
    "stop",
    "unban",
    "undo",
    "why",
];

#[derive(Clone, Debug, PartialEq)]
pub enum Takes {
    Nothing,
    Text,
    Number,
    /// As [`find_actors`] reads it.
    Actors,
    OneOf(Vec<String>),
}

#[derive(Clone, Debug)]
pub struct ConsoleCommand {
    pub name: String,
    pub takes: Takes,
    pub doc: String,
}

impl ConsoleCommand {
    /// As `help` shows them.
    pub fn arguments(&self) -> String {
        match &self.takes {
            Takes::Nothing => String::new(),
            Takes::Text => "TEXT".into(),
            Takes::Number => "NUMBER".into(),
            Takes::Actors => "ACTOR".into(),
            Takes::OneOf(words) => words.join("|"),
        }
    }
}

/// The first word of a line, and the rest.
pub fn split_word(line: &str) -> (&str, &str) {
    line.trim().split_once(char::is_whitespace).map_or((line.trim(), ""), |(word, rest)| (word, rest.trim_start()))
}

/// The ways to name an actor at the console: its id, and each ending of it that starts a part.
pub fn spellings(id: &str) -> impl Iterator<Item = &str> {
    std::iter::once(id).chain(id.match_indices([':', '/']).map(|(at, _)| &id[at + 1..]))
}

/// The ids that `name` means: exactly one, unless it ends in `*`.
pub fn find_actors(definitions: &Definitions, name: &str) -> Result<Vec<String>, String> {
    let name = fold_name(name).replace('\\', "/");
    let start = name.strip_suffix('*');
    let means = |it: &str| start.map_or_else(|| it.eq_ignore_ascii_case(&name), |start| it.starts_with(start));
    let found = definitions.actors().filter(|it| spellings(&it.id).any(means) && !(it.is_abstract && start.is_some()));
    let found: Vec<_> = found.map(|it| it.id.to_string()).collect();
    match (found.len(), start) {
        (0, _) => {
            let known = definitions.actors().flat_map(|it| spellings(&it.id));
            Err(format!("there is no actor `{name}`{}", suggestion(&name, known)))
        }
        (2.., None) => Err(format!("`{name}` could be {}", found.join(" or "))),
        _ => Ok(found),
    }
}
