//! Multiplayer without a window: a server with its console and hot reload, and a client that a bot plays.

mod dedicated;
mod headless;
mod lent_map;
mod progress_log;
mod server_console;

use std::time::Duration;

use brushfire_content::Setup;
use brushfire_net::Joining;

pub use self::dedicated::{Dedicated, Order, Pace, Word};
pub use self::headless::{Visit, play_headless};
pub use self::progress_log::ProgressLog;
use crate::Settings;

/// If the mode has given no player by then, a client goes on without one.
pub const ENTERING: Duration = Duration::from_secs(3);

/// Adds what this side has to say of itself: its content, and the player's own name unless they have given another.
pub fn introduced(joining: Joining, setup: &Setup, settings: &Settings) -> Joining {
    let name = if joining.name.is_empty() { settings.name.clone() } else { joining.name };
    Joining { name, content: content_names(setup), ..joining }
}

/// What the other side is told of the content folders: their names, and never their paths.
fn content_names(setup: &Setup) -> Vec<String> {
    let name =
        |folder: &std::path::PathBuf| Some(folder.canonicalize().ok()?.file_name()?.to_string_lossy().into_owned());
    setup.content.iter().filter_map(name).collect()
}
