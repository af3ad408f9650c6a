//! A game that `export` has written: the program, and beside it a folder with the mods that it plays.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::{Diagnostic, mod_id};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Standalone {
    pub version: u32,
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

impl Standalone {
    pub const VERSION: u32 = 1;
    /// No mod's id has a dot, so no program is named like this.
    pub const FOLDER: &str = "game.data";
    pub const FILE: &str = "game.json";
    pub const ICON: &str = "icon.png";

    /// The game that this program belongs to, unless it is Brushfire itself.
    pub fn current() -> Result<Option<&'static Self>, Diagnostic> {
        static CURRENT: LazyLock<Result<Option<Standalone>, Diagnostic>> = LazyLock::new(|| {
            let folder = std::env::current_exe().map(|program| program.with_file_name(Standalone::FOLDER));
            folder.ok().filter(|folder| folder.is_dir()).map(|folder| Standalone::read(&folder)).transpose()
        });
        CURRENT.as_ref().map(Option::as_ref).map_err(Diagnostic::clone)
    }

    fn read(folder: &Path) -> Result<Self, Diagnostic> {
        let path = folder.join(Self::FILE);
        let refusal = |why: String| Diagnostic::error(path.display(), format!("the game cannot start: {why}"));
        let bytes = std::fs::read(&path).map_err(|error| refusal(error.to_string()))?;
        let text = brushfire_formats::text::decode_text(&bytes).map_err(refusal)?;
        let game: Self = serde_json::from_str(&text).map_err(|error| refusal(error.to_string()))?;
        if game.version > Self::VERSION {
            return Err(refusal(format!("it is in version {}, from a later Brushfire", game.version)));
        }
        Ok(Self { id: mod_id(&game.id).map_err(refusal)?, folder: folder.into(), ..game })
    }

    pub fn pack_paths(&self) -> impl Iterator<Item = PathBuf> {
        self.packs.iter().map(|name| self.folder.join(name))
    }
}
