//! Places on the user's machine, and writing to them safely.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

/// How the name of a file that is being written starts and ends. The leading dot hides it from scans.
const UNFINISHED: (&str, &str) = (".brushfire-", ".partial");
/// Such a file that has not grown for this long was left by a process that was killed.
const ABANDONED_AFTER: Duration = Duration::from_secs(600);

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

/// Replaces the file at `path` whole or not at all, making its folder if need be.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace_file(path, |file| file.write_all(bytes))
}

/// Has `fill` write a temporary file, which takes the place of `path` only if that succeeds.
pub(crate) fn replace_file<E: From<io::Error>>(
    path: &Path,
    fill: impl FnOnce(&mut fs::File) -> Result<(), E>,
) -> Result<(), E> {
    // Renaming over a link would cut it, and leave the file that it names unchanged.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let existing = fs::metadata(&path).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return Err(io::Error::other("it exists, and is not a file").into());
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut temporary = unfinished_file(folder)?;
    fill(temporary.as_file_mut())?;
    if let Some(existing) = existing {
        temporary.as_file().set_permissions(existing.permissions())?;
    }
    temporary.as_file().sync_all()?;
    // Not `persist`, which on Windows cannot replace a file that is open, as an installed mod is while it is played.
    fs::rename(temporary.path(), &path)?;
    temporary.disable_cleanup(true);
    Ok(())
}

/// A new file in `folder` that no scan sees, and that goes away unless it is renamed.
pub(crate) fn unfinished_file(folder: &Path) -> io::Result<tempfile::NamedTempFile> {
    fs::create_dir_all(folder)?;
    remove_abandoned(folder);
    // Opened by hand to get an ordinary file's permissions.
    tempfile::Builder::new()
        .prefix(UNFINISHED.0)
        .suffix(UNFINISHED.1)
        .make_in(folder, |path| fs::File::create_new(path))
}

fn remove_abandoned(folder: &Path) {
    let is_unfinished = |name: &str| name.starts_with(UNFINISHED.0) && name.ends_with(UNFINISHED.1);
    let age = |item: &fs::DirEntry| item.metadata().ok()?.modified().ok()?.elapsed().ok();
    for item in fs::read_dir(folder).into_iter().flatten().flatten() {
        if item.file_name().to_str().is_some_and(is_unfinished) && age(&item) > Some(ABANDONED_AFTER) {
            // One that cannot be removed is no reason to refuse the write.
            let _ = fs::remove_file(item.path());
        }
    }
}
