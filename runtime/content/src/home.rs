//! Places on the user's machine.

use std::env;
use std::path::{Path, PathBuf};

/// The per-user folder of installed mods, settings and saves. Nothing in it exists until it is first written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Home(PathBuf);

impl Home {
    /// `BRUSHFIRE_HOME`, or else the platform's folder for application data. An exported game has its own.
    pub fn locate() -> Self {
        let chosen = env::var_os("BRUSHFIRE_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
        let name = crate::Standalone::current().ok().flatten().map_or("brushfire", |game| &game.id);
        let standard = || directories::BaseDirs::new().map(|folders| folders.data_dir().join(name));
        Self(chosen.or_else(standard).unwrap_or_else(|| format!(".{name}").into()))
    }

    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self(folder.into())
    }

    /// Has a file for each running game that a debugger may attach to.
    pub fn debuggable_games(&self) -> PathBuf {
        self.root().join("debug")
    }

    pub fn root(&self) -> &Path {
        &self.0
    }

    /// The folder of installed mods.
    pub fn mods(&self) -> PathBuf {
        self.0.join("mods")
    }

    /// Where uninstalled mods are moved to.
    pub fn removed(&self) -> PathBuf {
        self.0.join("removed")
    }

    /// The folder of saves and replays.
    pub fn saves(&self) -> PathBuf {
        self.0.join("saves")
    }

    /// What mods keep with `storage`.
    pub fn storage(&self) -> PathBuf {
        self.0.join("storage")
    }

    /// A folder of files that can be made again.
    pub fn cache(&self) -> PathBuf {
        self.0.join("cache")
    }

    /// The part of the cache that holds the mods of servers.
    pub fn downloads(&self) -> PathBuf {
        self.cache().join("downloads")
    }

    /// The indexes that the player uses, and the mods that came from each.
    pub fn indexes(&self) -> PathBuf {
        self.0.join("indexes.json")
    }

    /// The secret keys of this computer's server and of its player.
    pub fn keys(&self) -> PathBuf {
        self.0.join("keys")
    }

    /// Who may not join this computer's server.
    pub fn bans(&self) -> PathBuf {
        self.0.join("bans.json")
    }

    /// The servers that the player has last been on.
    pub fn recent_servers(&self) -> PathBuf {
        self.0.join("servers.json")
    }

    /// What the game last wrote to the terminal.
    pub fn log(&self) -> PathBuf {
        self.0.join("brushfire.log")
    }

    /// The settings file.
    pub fn settings(&self) -> PathBuf {
        self.0.join("settings.json")
    }
}

/// The `baseoa` folder of an installed OpenArena.
pub fn find_openarena() -> Option<PathBuf> {
    let system = [
        "/usr/share/games/openarena",
        "/usr/lib/openarena",
        "/usr/share/openarena",
        "/usr/local/share/openarena",
        "/opt/openarena",
        "/Applications/OpenArena",
    ];
    let beside_program = env::current_exe().ok().and_then(|program| Some(program.parent()?.to_owned()));
    let roots = ["ProgramFiles", "ProgramFiles(x86)", "USERPROFILE", "HOME"].into_iter().filter_map(env::var_os);
    let under_variables =
        roots.flat_map(|folder| ["OpenArena", "openarena-0.8.8"].map(|name| Path::new(&folder).join(name)));
    let installs = beside_program.into_iter().chain(system.map(PathBuf::from)).chain(under_variables);
    installs.map(|install| install.join("baseoa")).find(|folder| folder.join("pak0.pk3").is_file())
}
