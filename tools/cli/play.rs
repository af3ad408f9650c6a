//! `brushfire play`: the game in a window, with hot reload.

use std::path::PathBuf;

use brushfire_app::{Launch, Message, Plan, Purpose, SoundOutput};
use clap::Parser;

use crate::options::{Common, MatchOptions};
use crate::{Verdict, output};

/// Without `--bots`.
const DEFAULT_BOTS: u16 = 3;

#[derive(Parser)]
pub struct Arguments {
    /// The name of a world or map, or a path
    map: Option<String>,
    /// The size of the window
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    size: [u32; 2],
    /// Writes the sound to a WAV file instead of playing it
    #[arg(long, value_name = "F.wav")]
    capture_sound: Option<PathBuf>,
    #[command(flatten)]
    game: MatchOptions,
}

pub fn size(text: &str) -> Result<[u32; 2], String> {
    const LARGEST: u32 = 16_384;
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=LARGEST).contains(side));
    let size = text.split_once(['x', 'X']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or_else(|| format!("expected a width and a height of 1 to {LARGEST} pixels, such as 1280x720"))
}

pub fn run(common: &Common, arguments: &Arguments) -> Verdict {
    let launch = Launch {
        setup: common.setup()?,
        plan: Plan {
            settings: arguments.game.on(arguments.map.as_deref()),
            bots: arguments.game.bots.unwrap_or(DEFAULT_BOTS).into(),
        },
        purpose: Purpose::Play(arguments.capture_sound.clone().map_or(SoundOutput::Device, SoundOutput::Capture)),
        terminal,
    };
    brushfire_app::play(launch, arguments.size)?;
    Ok(true)
}

pub fn terminal(message: Message) {
    match message {
        Message::Printed(line) => output::printed(&line),
        Message::Diagnostic(diagnostic) => output::diagnostic(&diagnostic),
        Message::Note(note) => output::remark(brushfire_content::printable(&note)),
    }
}
