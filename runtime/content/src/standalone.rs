//! A game that `export` has written: the program, and beside it a folder with the mods that it plays.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::{Diagnostic, JsonFile, mod_id};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Standalone {
    /// Of its mod. It names the player's folder.
    pub id: String,
    pub title: String,
    /// The console, the inspector and the other tools answer to their keys.
    pub developer_keys: bool,
    /// The packed mods, by their names in the folder.
    pub packs: Vec<String>,
    #[serde(skip)]
    pub folder: PathBuf,
}

impl JsonFile for Standalone {
    const FORMAT: u32 = 1;
}

impl Standalone {
    /// No mod's id has a dot, so no program is named like this.
    pub const FOLDER: &str = "game.data";
    pub const FILE: &str = "game.json";
    pub const ICON: &str = "icon.png";

    /// The game that this program belongs to, unless it is Brushfire itself.
    pub fn current() -> Result<Option<&'static Self>, Diagnostic> {
        static CURRENT: LazyLock<Result<Option<Standalone>, Diagnostic>> = LazyLock::new(|| {
            let folder = std::env::current_exe().map(|program| program.with_file_name(Standalone::FOLDER));
            folder.ok().filter(|folder| folder.is_dir()).map(|folder| Standalone::in_folder(&folder)).transpose()
        });
        CURRENT.as_ref().map(Option::as_ref).map_err(Diagnostic::clone)
    }

    /// `folder` is the one named [`Self::FOLDER`].
    pub fn in_folder(folder: &Path) -> Result<Self, Diagnostic> {
        let path = folder.join(Self::FILE);
        let refusal = |why: String| Diagnostic::error(path.display(), why);
        let game = Self::read(&path)?.ok_or_else(|| refusal("the game cannot start without this file".into()))?;
        Ok(Self { id: mod_id(&game.id).map_err(refusal)?, folder: folder.into(), ..game })
    }

    pub fn pack_paths(&self) -> impl Iterator<Item = PathBuf> {
        self.packs.iter().map(|name| self.folder.join(name))
    }
}
