//! The player's saves and those that scripts wrote, as menus list them.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant, SystemTime};

use brushfire_formats::image::{self, Image};
use brushfire_session::StoredKind;

/// A menu asks in every frame.
const FRESH_FOR: Duration = Duration::from_millis(500);
const PICTURE_PREFIX: &str = "save:";
const LARGEST_PICTURE: u64 = 4 << 20;

pub struct ListedSave {
    /// Its path in the folder of saves, less the extension.
    pub id: String,
    pub name: String,
    pub path: PathBuf,
    pub written: SystemTime,
    /// For `ui.image`. It changes whenever the picture does.
    pub picture: Option<String>,
}

pub struct SaveList {
    folder: PathBuf,
    known: RefCell<Option<(Instant, Rc<[ListedSave]>)>>,
}

/// The picture that goes with a save.
pub fn picture_path(save: &Path) -> PathBuf {
    save.with_added_extension("png")
}

impl SaveList {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, known: RefCell::default() }
    }

    /// Newest first.
    pub fn all(&self) -> Rc<[ListedSave]> {
        let mut known = self.known.borrow_mut();
        known.take_if(|(when, _)| when.elapsed() > FRESH_FOR);
        known.get_or_insert_with(|| (Instant::now(), self.scan().into())).1.clone()
    }

    fn scan(&self) -> Vec<ListedSave> {
        let inner = std::fs::read_dir(&self.folder).into_iter().flatten().flatten().filter(|it| it.path().is_dir());
        let prefixes = inner.filter_map(|it| Some(format!("{}/", it.file_name().to_str()?))).chain([String::new()]);
        let of_folder = |prefix: String| {
            let names = StoredKind::Save.list(&self.folder.join(&prefix));
            names.into_iter().filter_map(move |name| self.describe(format!("{prefix}{name}"), name))
        };
        let mut saves = Vec::from_iter(prefixes.flat_map(of_folder));
        saves.sort_by_key(|save| std::cmp::Reverse(save.written));
        saves
    }

    fn path(&self, id: &str) -> PathBuf {
        self.folder.join(format!("{id}.{}", StoredKind::Save.noun()))
    }

    fn describe(&self, id: String, name: String) -> Option<ListedSave> {
        let (path, modified) = (self.path(&id), |path: &Path| path.metadata().ok()?.modified().ok());
        let taken = modified(&picture_path(&path)).and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
        let picture = taken
            .map(|time| format!("{PICTURE_PREFIX}{:x}:{:x}", time.as_nanos(), rustc_hash::FxBuildHasher.hash_one(&id)));
        Some(ListedSave { written: modified(&path)?, id, name, path, picture })
    }

    /// A file for a new save of the player's. With a name that is taken it gets a number, so that nothing is lost.
    pub fn unused_path(&self, name: &str) -> PathBuf {
        self.known.take();
        let numbered = (2..).map(|number| format!("{name} {number}"));
        let mut paths = [name.to_owned()].into_iter().chain(numbered).map(|name| self.path(&name));
        paths.find(|path| !path.exists()).unwrap_or_default()
    }

    /// None unless the name is that of a listed save's picture.
    pub fn picture(&self, name: &str) -> Option<Image> {
        let saves = name.starts_with(PICTURE_PREFIX).then(|| self.all())?;
        let path = picture_path(&saves.iter().find(|save| save.picture.as_deref() == Some(name))?.path);
        let bytes = (path.metadata().ok()?.len() <= LARGEST_PICTURE).then(|| std::fs::read(path))?.ok()?;
        image::decode("picture.png", &bytes).ok()
    }
}
