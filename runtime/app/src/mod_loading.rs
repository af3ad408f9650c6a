//! Reads and builds the mods on a thread of its own, while the window and the graphics drivers start.

use std::io;
use std::sync::Arc;
use std::thread::JoinHandle;

use brushfire_content::{Library, Scanner, Setup};
use brushfire_session::Reloader;
use brushfire_sim::limits::COMPILER_STACK;
use brushfire_sim::{Build, Program};
use brushfire_view::LoadedScripts;

use crate::{Launch, Purpose};

pub struct LoadedMods {
    /// None for a picture.
    pub reloader: Option<Reloader<Option<LoadedScripts>>>,
    pub library: Arc<Library>,
    /// None for a player who joins, and so plays the server's mods.
    pub built: Option<Build>,
}

impl LoadedMods {
    fn unbuilt(setup: Setup) -> io::Result<Self> {
        let (reloader, library) = Reloader::start_unbuilt(setup, LoadedScripts::of)?;
        Ok(Self { reloader: Some(reloader), library, built: None })
    }

    fn watched(setup: Setup) -> io::Result<Self> {
        let (reloader, built) = Reloader::start(setup, LoadedScripts::of)?;
        Ok(Self { reloader: Some(reloader), library: built.library.clone(), built: Some(built) })
    }

    fn unwatched(setup: Setup) -> io::Result<Self> {
        let built = Program::build_around(Scanner::new(setup).scan_at_once(), |_| true);
        Ok(Self { reloader: None, library: built.library.clone(), built: Some(built) })
    }
}

/// A launch whose mods are on their way.
pub struct Loading {
    pub launch: Launch,
    thread: JoinHandle<io::Result<LoadedMods>>,
}

impl Loading {
    pub fn start(launch: Launch) -> io::Result<Self> {
        let load = match launch.purpose {
            Purpose::Join(..) => LoadedMods::unbuilt,
            Purpose::Picture => LoadedMods::unwatched,
            Purpose::Play(_) | Purpose::Title(_) | Purpose::Open(..) => LoadedMods::watched,
        };
        let (setup, thread) = (launch.setup.clone(), std::thread::Builder::new().name("mods".into()));
        Ok(Self { thread: thread.stack_size(COMPILER_STACK).spawn(move || load(setup))?, launch })
    }

    pub fn finish(self) -> io::Result<(Launch, LoadedMods)> {
        Ok((self.launch, self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?))
    }
}
