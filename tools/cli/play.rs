//! `brushfire play`: the game in a window, with hot reload.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Context;
use brushfire_app::{Launch, Opening, Purpose};
use brushfire_audio::AudioOutput;
use brushfire_content::Home;
use brushfire_devtools::{Instruction, TimeInstruction};
use brushfire_mapc::BakeMode;
use brushfire_session::{Replay, Save, StoredKind};
use clap::{Args, Parser};

use crate::options::{Common, MatchOptions};
use crate::{Verdict, output};

#[derive(Parser)]
pub struct Arguments {
    /// The name of a world or map, or a path. Without it: the game's first, which for `base` is the arena with three bots
    pub map: Option<String>,
    /// Opens a save, by its name or path
    #[arg(long, value_name = "SAVE", conflicts_with_all = ["map", "MatchOptions"])]
    load: Option<PathBuf>,
    /// Opens the save even if some of its mods are missing
    #[arg(long, requires = "load")]
    anyway: bool,
    /// Plays a replay, by its name or path
    #[arg(long, value_name = "REPLAY", conflicts_with_all = ["map", "MatchOptions", "load", "record"])]
    replay: Option<PathBuf>,
    /// Records a replay until the game is closed
    #[arg(long, value_name = "REPLAY")]
    record: Option<PathBuf>,
    #[command(flatten)]
    window: WindowOptions,
    #[command(flatten)]
    game: MatchOptions,
    #[arg(skip)]
    has_title: bool,
}

impl Arguments {
    pub fn for_title() -> Self {
        Self { has_title: true, ..Self::parse_from(["play"]) }
    }
}

#[derive(Args)]
pub struct WindowOptions {
    /// The size of the window
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    pub size: [u32; 2],
    /// Writes the sound to a WAV file instead of playing it
    #[arg(long, value_name = "F.wav")]
    capture_sound: Option<PathBuf>,
    /// A line for the console, run once the match has started. May be repeated
    #[arg(long = "run", value_name = "LINE")]
    pub lines: Vec<Instruction>,
}

impl WindowOptions {
    pub fn sound(&self) -> AudioOutput {
        self.capture_sound.clone().map_or(AudioOutput::Device, AudioOutput::Capture)
    }
}

pub fn size(text: &str) -> Result<[u32; 2], String> {
    const LARGEST: u32 = 16_384;
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=LARGEST).contains(side));
    let size = text.split_once(['x', 'X']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or_else(|| format!("expected a width and a height of 1 to {LARGEST} pixels, such as 1280x720"))
}

pub fn run(common: &Common, arguments: &Arguments) -> Verdict {
    let mut launch = Launch {
        setup: common.setup_baking(BakeMode::Background)?,
        match_setup: arguments.game.on(arguments.map.as_deref()),
        has_usual_bots: arguments.map.is_none() && arguments.game.bots.is_none(),
        purpose: if arguments.has_title { Purpose::Title } else { Purpose::Play }(arguments.window.sound()),
        terminal: output::message,
    };
    // A file that cannot be used is refused before a window opens.
    if let Some(name) = &arguments.load {
        let (path, needs_its_mods) = (StoredKind::Save.locate(&Home::locate(), name), !arguments.anyway);
        let save = Save::read(&path)?;
        if needs_its_mods {
            save.made_with.require_mods(&path, &*common.library()?).map_err(|mut problem| {
                problem.message += "; --anyway opens it without";
                problem
            })?;
        }
        launch.purpose = Purpose::Open(arguments.window.sound(), Opening::Save { path, needs_its_mods });
    }
    if let Some(name) = &arguments.replay {
        let path = StoredKind::Replay.locate(&Home::locate(), name);
        let replay = Replay::read(&path)?;
        if replay.files.is_none() {
            replay.made_with.require_mods(&path, &*common.library()?)?;
        }
        launch.purpose = Purpose::Open(arguments.window.sound(), Opening::Replay(path));
    }
    let lines = arguments.record.clone().map(TimeInstruction::Record).map(Instruction::Time);
    let lines = lines.into_iter().chain(arguments.window.lines.clone());
    brushfire_app::play(launch, arguments.window.size, lines.collect(), interruption()?)?;
    Ok(true)
}

/// Set by Ctrl+C, or by the system's request to end. A second one ends a program that does not answer.
pub fn interruption() -> anyhow::Result<&'static AtomicBool> {
    /// What a shell reports for a program that Ctrl+C has killed.
    const INTERRUPTED: i32 = 130;
    static STOP: AtomicBool = AtomicBool::new(false);
    let handler = || {
        if STOP.swap(true, Ordering::Relaxed) {
            std::process::exit(INTERRUPTED);
        }
    };
    ctrlc::set_handler(handler).context("cannot listen for Ctrl+C")?;
    Ok(&STOP)
}
