//! What a line of the console, a key or a flag of `play` asks for.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use brushfire_luau::choose;
use brushfire_net::Conditions;
use brushfire_render::Culling;
use brushfire_session::number_in;
use brushfire_sim::commands::split_word;
use brushfire_sim::{Catalog, limits};

use crate::Overlay;
use crate::editor::{EditorRequest, LevelEdit};

/// The name that is meant when none is given.
const QUICK: &str = "quick";
const SPEEDS: RangeInclusive<f64> = 0.01..=8.0;
const STEPS: RangeInclusive<u32> = 1..=1_250;

pub const CULLINGS: [(&str, Culling); 3] = [("on", Culling::On), ("off", Culling::Off), ("freeze", Culling::Frozen)];

/// Each command's name, arguments and purpose.
pub const COMMANDS: [(&str, &str, &str); 34] = [
    ("spawn", "ACTOR", "Spawns an actor where you aim"),
    ("map", "MAP [BOTS]", "Starts a match on another map"),
    ("pause", "", "Stops time, or lets it run again"),
    ("step", "[TICKS]", "Pauses, and runs one tick or so many"),
    ("speed", "FACTOR", "Slows time, or hastens it; 1 is normal"),
    ("inspect", "[me|held|#SLOT|ACTOR]", "Opens the inspector, by default on what you aim at"),
    ("set", "COMPONENT.PROPERTY VALUE", "Writes a value of the inspected actor to XML"),
    ("edit", "", "Opens or closes the world editor"),
    ("undo", "", "Takes back the last edit of the inspector or the world editor"),
    ("redo", "", "Makes that edit again"),
    ("show", "OVERLAY", "Turns an overlay on or off"),
    ("culling", "on|off|freeze", "Draws everything, or keeps what is visible from here"),
    ("save", "[NAME]", "Saves the match"),
    ("load", "[NAME] [anyway]", "Opens a save; `anyway` does so without its missing mods"),
    ("record", "[NAME]", "Records a replay until `stop`"),
    ("replay", "[NAME]", "Plays a replay"),
    ("stop", "", "Ends the recording, replay or rewind"),
    ("rewind", "", "Plays your last ten seconds again, under the code as it is now"),
    ("back", "SECONDS", "Pauses, and shows the world as it was so long ago; `pause` plays on from there"),
    ("why", "[me|held|#SLOT] FIELD|KEY", "Names the last changes of a value, such as `velocity` or `Health.health`"),
    ("report", "[NAME]", "Saves a replay that ends at the last error"),
    ("debug", "", "Lets an editor's debugger attach"),
    ("host", "[ADDRESS] [PASSWORD]", "Starts this match again as a server, and joins it"),
    ("join", "INVITE [PASSWORD]", "Joins a server, by its invite or address"),
    ("leave", "", "Leaves the server, and stops it if it is yours"),
    ("server", "LINE", "Types at your own server's console; try `server help`"),
    ("lag", "MS", "Adds to the round trip"),
    ("jitter", "MS", "Delays each packet by up to this much more"),
    ("loss", "PERCENT", "Loses packets, each way"),
    ("bandwidth", "KBIT", "Carries at most so many kilobits a second, each way. 0 is no limit"),
    ("predict", "[on|off]", "Switches prediction"),
    ("clear", "", "Empties the console"),
    ("help", "", "Lists the commands"),
    ("quit", "", "Closes the game"),
];

#[derive(Clone, Debug, PartialEq)]
pub enum Instruction {
    /// Lua, or a mod's command.
    Line(String),
    Spawn(String),
    Map {
        name: String,
        bots: Option<usize>,
    },
    Inspect(String),
    Set {
        property: String,
        text: String,
        /// Those of one gesture are undone together.
        gesture: Option<u64>,
    },
    Edit,
    Level(LevelEdit),
    Undo,
    Redo,
    /// With no actor named, it is about the inspected one, or else the player.
    Why {
        actor: Option<String>,
        value: String,
    },
    Debug,
    Show(Overlay),
    Culling(Culling),
    Clear,
    Help,
    Quit,
    Time(TimeInstruction),
    Net(NetInstruction),
}

impl From<EditorRequest> for Instruction {
    fn from(request: EditorRequest) -> Self {
        match request {
            EditorRequest::Edit(edit) => Self::Level(edit),
            EditorRequest::Undo => Self::Undo,
            EditorRequest::Redo => Self::Redo,
        }
    }
}

/// These need a match that runs on this machine.
#[derive(Clone, Debug, PartialEq)]
pub enum TimeInstruction {
    Pause,
    Step(u32),
    Speed(f64),
    Save(PathBuf),
    Load {
        name: PathBuf,
        needs_its_mods: bool,
    },
    Record(PathBuf),
    Replay(PathBuf),
    Stop,
    Rewind,
    /// By the number of a tick in the journal.
    Seek(u64),
    /// By so many seconds.
    Back(f64),
    Report(PathBuf),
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
    /// In kilobits a second.
    Bandwidth(u32),
    /// As a share.
    Loss(f64),
    /// None switches it.
    Predict(Option<bool>),
}

/// A row for each of the engine's commands, and for each of the mods'.
pub fn help(catalog: &Catalog) -> Vec<String> {
    let row = |(name, arguments, purpose)| format!("{:<31}{purpose}", format!("{name} {arguments}"));
    commands(catalog).map(row).collect()
}

/// The name, the arguments and the purpose of each.
pub fn commands(catalog: &Catalog) -> impl Iterator<Item = (&str, String, &str)> {
    let of_mods = catalog.commands.iter().map(|it| (&*it.name, it.arguments(), &*it.doc));
    of_mods.chain(COMMANDS.map(|(name, arguments, purpose)| (name, arguments.into(), purpose)))
}

/// A line that does not start with one of the engine's commands is for the logic, and so is one that assigns to that name.
impl FromStr for Instruction {
    type Err = String;

    fn from_str(line: &str) -> Result<Self, String> {
        let (word, rest) = split_word(line);
        let command = COMMANDS.iter().find(|(name, ..)| *name == word).filter(|_| !rest.starts_with('='));
        let Some((_, arguments, _)) = command else { return Ok(Self::Line(line.trim().into())) };
        let usage = || format!("write `{}`", format!("{word} {arguments}").trim_end());
        let is_required = !arguments.is_empty() && !arguments.starts_with('[');
        if rest.is_empty() && is_required || !rest.is_empty() && arguments.is_empty() {
            return Err(usage());
        }
        let file = |name: &str| PathBuf::from(if name.is_empty() { QUICK } else { name.trim_matches('"') });
        let (most, last) = rest.rsplit_once(' ').map_or(("", rest), |(most, last)| (most.trim_end(), last));
        let (first, others) = split_word(rest);
        let given = |text: &str| (!text.is_empty()).then(|| text.to_owned());
        let millis = || number_in(rest, 0..=Conditions::MAX_MILLIS).map(Duration::from_millis);
        Ok(match word {
            "host" => Self::Net(NetInstruction::Host { address: given(first), password: given(others) }),
            "join" => Self::Net(NetInstruction::Join { address: first.into(), password: given(others) }),
            "leave" => Self::Net(NetInstruction::Leave),
            "server" => Self::Net(NetInstruction::Server(rest.into())),
            "lag" => Self::Net(NetInstruction::Lag(millis()?)),
            "bandwidth" => Self::Net(NetInstruction::Bandwidth(number_in(rest, 0..=1_000_000)?)),
            "jitter" => Self::Net(NetInstruction::Jitter(millis()?)),
            "loss" => Self::Net(NetInstruction::Loss(number_in(rest.trim_end_matches('%'), 0.0..=100.0)? / 100.0)),
            "predict" if rest.is_empty() => Self::Net(NetInstruction::Predict(None)),
            "predict" => {
                Self::Net(NetInstruction::Predict(Some(choose("choice", rest, &[("on", true), ("off", false)])?)))
            }
            "spawn" => Self::Spawn(rest.into()),
            "map" if !most.is_empty() && last.parse::<f64>().is_ok() => {
                Self::Map { name: most.into(), bots: Some(number_in(last, 0..=limits::PLAYERS - 1)?) }
            }
            "map" => Self::Map { name: rest.into(), bots: None },
            "pause" => Self::Time(TimeInstruction::Pause),
            "step" => Self::Time(TimeInstruction::Step(if rest.is_empty() { 1 } else { number_in(rest, STEPS)? })),
            "speed" => Self::Time(TimeInstruction::Speed(number_in(rest, SPEEDS)?)),
            "inspect" => Self::Inspect(rest.into()),
            "set" => match split_word(rest) {
                (property, text) if property.contains('.') && !text.is_empty() => {
                    Self::Set { property: property.into(), text: text.trim_matches('"').into(), gesture: None }
                }
                _ => return Err(usage()),
            },
            "show" => Self::Show(choose("overlay", rest, &Overlay::ALL)?),
            "culling" => Self::Culling(choose("kind of culling", rest, &CULLINGS)?),
            "save" => Self::Time(TimeInstruction::Save(file(rest))),
            "load" if last == "anyway" => Self::Time(TimeInstruction::Load { name: file(most), needs_its_mods: false }),
            "load" => Self::Time(TimeInstruction::Load { name: file(rest), needs_its_mods: true }),
            "record" => Self::Time(TimeInstruction::Record(file(rest))),
            "replay" => Self::Time(TimeInstruction::Replay(file(rest))),
            "stop" => Self::Time(TimeInstruction::Stop),
            "rewind" => Self::Time(TimeInstruction::Rewind),
            "back" => Self::Time(TimeInstruction::Back(number_in(rest.trim_end_matches('s'), -3600.0..=3600.0)?)),
            "report" => Self::Time(TimeInstruction::Report(file(if rest.is_empty() { "error" } else { rest }))),
            "why" if rest.is_empty() => return Err(usage()),
            "why" => Self::Why { actor: given(most), value: last.into() },
            "edit" => Self::Edit,
            "undo" => Self::Undo,
            "redo" => Self::Redo,
            "debug" => Self::Debug,
            "clear" => Self::Clear,
            "quit" => Self::Quit,
            _ => Self::Help,
        })
    }
}
