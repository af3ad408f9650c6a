//! What a line of the console, a key or a flag of `play` asks for.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use brushfire_content::{Definitions, suggestion};
use brushfire_net::Conditions;
use brushfire_render::Culling;
use brushfire_sim::limits;

use super::Overlay;

/// The name that is meant when none is given.
const QUICK: &str = "quick";
const SPEEDS: RangeInclusive<f64> = 0.01..=8.0;
const STEPS: RangeInclusive<u32> = 1..=1_250;

pub const CULLINGS: [(&str, Culling); 3] = [("on", Culling::On), ("off", Culling::Off), ("freeze", Culling::Frozen)];

/// Each command's name, arguments and purpose.
pub const COMMANDS: [(&str, &str, &str); 27] = [
    ("give", "ACTOR", "Hands you a pickup; a name that ends in * is all that start so"),
    ("spawn", "ACTOR", "Spawns an actor where you aim"),
    ("map", "MAP [BOTS]", "Starts a match on another map"),
    ("pause", "", "Stops time, or lets it run again"),
    ("step", "[TICKS]", "Pauses, and runs one tick or so many"),
    ("speed", "FACTOR", "Slows time, or hastens it; 1 is normal"),
    ("inspect", "[me|held|#SLOT|ACTOR]", "Opens the inspector, by default on what you aim at"),
    ("set", "COMPONENT.PROPERTY VALUE", "Writes a value of the inspected actor to XML"),
    ("show", "OVERLAY", "Turns an overlay on or off"),
    ("culling", "on|off|freeze", "Draws everything, or keeps what is visible from here"),
    ("save", "[NAME]", "Saves the match"),
    ("load", "[NAME] [anyway]", "Opens a save; `anyway` does so without its missing mods"),
    ("record", "[NAME]", "Records a replay until `stop`"),
    ("replay", "[NAME]", "Plays a replay"),
    ("stop", "", "Ends the recording, replay or rewind"),
    ("rewind", "", "Plays your last ten seconds again, under the code as it is now"),
    ("host", "[ADDRESS] [PASSWORD]", "Starts this match again as a server, and joins it"),
    ("join", "ADDRESS [PASSWORD]", "Joins a server"),
    ("leave", "", "Leaves the server, and stops it if it is yours"),
    ("server", "LINE", "Types at your own server's console; try `server help`"),
    ("lag", "MS", "Adds to the round trip"),
    ("jitter", "MS", "Delays each packet by up to this much more"),
    ("loss", "PERCENT", "Loses packets, each way"),
    ("predict", "[on|off]", "Switches prediction"),
    ("clear", "", "Empties the console"),
    ("help", "", "Lists the commands"),
    ("quit", "", "Closes the game"),
];

#[derive(Clone, Debug, PartialEq)]
pub enum Instruction {
    Lua(String),
    Give(String),
    Spawn(String),
    Map { name: String, bots: Option<usize> },
    Pause,
    Step(u32),
    Speed(f64),
    Inspect(String),
    Set { property: String, text: String },
    Show(Overlay),
    Culling(Culling),
    Save(PathBuf),
    Load { name: PathBuf, needs_its_mods: bool },
    Record(PathBuf),
    Replay(PathBuf),
    Stop,
    Rewind,
    Clear,
    Help,
    Quit,
    Net(NetInstruction),
}

#[derive(Clone, Debug, PartialEq)]
pub enum NetInstruction {
    Host {
        address: Option<String>,
        password: Option<String>,
    },
    Join {
        address: String,
        password: Option<String>,
    },
    Leave,
    Server(String),
    Lag(Duration),
    /// Adds this lag, or takes it away if it is there.
    ToggleLag(Duration),
    Jitter(Duration),
    /// As a share.
    Loss(f64),
    /// None switches it.
    Predict(Option<bool>),
}

impl Instruction {
    /// Whether it needs a clock that this side alone keeps.
    pub fn bends_time(&self) -> bool {
        use Instruction::*;
        matches!(self, Pause | Step(_) | Speed(_) | Save(_) | Load { .. } | Record(_) | Replay(_) | Rewind)
    }
}

/// The first word of a line, and the rest.
pub fn split_word(line: &str) -> (&str, &str) {
    line.trim().split_once(char::is_whitespace).map_or((line.trim(), ""), |(word, rest)| (word, rest.trim_start()))
}

/// A line that does not start with a command's name is Lua, and so is one that assigns to that name.
impl FromStr for Instruction {
    type Err = String;

    fn from_str(line: &str) -> Result<Self, String> {
        let (word, rest) = split_word(line);
        let command = COMMANDS.iter().find(|(name, ..)| *name == word).filter(|_| !rest.starts_with('='));
        let Some((_, arguments, _)) = command else { return Ok(Self::Lua(line.trim().into())) };
        let usage = || format!("write `{}`", format!("{word} {arguments}").trim_end());
        let is_required = !arguments.is_empty() && !arguments.starts_with('[');
        if rest.is_empty() && is_required || !rest.is_empty() && arguments.is_empty() {
            return Err(usage());
        }
        let file = |name: &str| PathBuf::from(if name.is_empty() { QUICK } else { name.trim_matches('"') });
        let (most, last) = rest.rsplit_once(' ').map_or(("", rest), |(most, last)| (most.trim_end(), last));
        let (first, others) = split_word(rest);
        let given = |text: &str| (!text.is_empty()).then(|| text.to_owned());
        let millis = || number(rest, 0..=Conditions::LONGEST_MILLIS).map(Duration::from_millis);
        Ok(match word {
            "host" => Self::Net(NetInstruction::Host { address: given(first), password: given(others) }),
            "join" => Self::Net(NetInstruction::Join { address: first.into(), password: given(others) }),
            "leave" => Self::Net(NetInstruction::Leave),
            "server" => Self::Net(NetInstruction::Server(rest.into())),
            "lag" => Self::Net(NetInstruction::Lag(millis()?)),
            "jitter" => Self::Net(NetInstruction::Jitter(millis()?)),
            "loss" => Self::Net(NetInstruction::Loss(number(rest.trim_end_matches('%'), 0.0..=100.0)? / 100.0)),
            "predict" if rest.is_empty() => Self::Net(NetInstruction::Predict(None)),
            "predict" => {
                Self::Net(NetInstruction::Predict(Some(choose("choice", rest, &[("on", true), ("off", false)])?)))
            }
            "give" => Self::Give(rest.into()),
            "spawn" => Self::Spawn(rest.into()),
            "map" if !most.is_empty() && last.parse::<f64>().is_ok() => {
                Self::Map { name: most.into(), bots: Some(number(last, 0..=limits::PLAYERS - 1)?) }
            }
            "map" => Self::Map { name: rest.into(), bots: None },
            "pause" => Self::Pause,
            "step" => Self::Step(if rest.is_empty() { 1 } else { number(rest, STEPS)? }),
            "speed" => Self::Speed(number(rest, SPEEDS)?),
            "inspect" => Self::Inspect(rest.into()),
            "set" => match split_word(rest) {
                (property, text) if property.contains('.') && !text.is_empty() => {
                    Self::Set { property: property.into(), text: text.trim_matches('"').into() }
                }
                _ => return Err(usage()),
            },
            "show" => Self::Show(choose("overlay", rest, &Overlay::ALL)?),
            "culling" => Self::Culling(choose("kind of culling", rest, &CULLINGS)?),
            "save" => Self::Save(file(rest)),
            "load" if last == "anyway" => Self::Load { name: file(most), needs_its_mods: false },
            "load" => Self::Load { name: file(rest), needs_its_mods: true },
            "record" => Self::Record(file(rest)),
            "replay" => Self::Replay(file(rest)),
            "stop" => Self::Stop,
            "rewind" => Self::Rewind,
            "clear" => Self::Clear,
            "quit" => Self::Quit,
            _ => Self::Help,
        })
    }
}

pub fn number<T: FromStr + PartialOrd + std::fmt::Display>(text: &str, range: RangeInclusive<T>) -> Result<T, String> {
    let number = text.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| format!("expected a number from {} to {}, not `{text}`", range.start(), range.end()))
}

fn choose<T: Copy>(what: &str, name: &str, choices: &[(&str, T)]) -> Result<T, String> {
    let found = choices.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, choice)| *choice);
    found.ok_or_else(|| format!("there is no {what} `{name}`{}", suggestion(name, choices.iter().map(|it| it.0))))
}

/// As a Lua string.
pub fn quote(text: &str) -> String {
    let escape = |byte: u8| match byte {
        b' '..=b'~' if !b"\"\\".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03}"),
    };
    format!("\"{}\"", text.bytes().map(escape).collect::<String>())
}
