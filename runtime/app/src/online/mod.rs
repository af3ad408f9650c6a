//! Multiplayer without a window: a server with its console and hot reload, and a client that a bot plays.

mod dedicated;
mod headless;
mod lent_map;
mod server_console;

use brushfire_content::Setup;

pub use self::dedicated::{Dedicated, Order, Pace, Word};
pub use self::headless::{Visit, play_headless};

/// What the other side is told of the content folders: their names, and never their paths.
pub fn content_names(setup: &Setup) -> Vec<String> {
    let name =
        |folder: &std::path::PathBuf| Some(folder.canonicalize().ok()?.file_name()?.to_string_lossy().into_owned());
    setup.content.iter().filter_map(name).collect()
}
