//! The files under one root (a folder, an archive or the embedded base), listed once and looked up by folded name.

use std::collections::hash_map;
use std::hash::{Hash, Hasher};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use std::{fmt, fs};

use brushfire_formats::name::same_letters;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3Default;

use super::archive::{Archive, Bytes};
use super::names::{has_extension, is_junk};
use crate::{Asset, Diagnostic, fold_name, limits};

pub(crate) fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.finish()
}

#[derive(Clone)]
pub(crate) struct Entry {
    /// The path from the root as it is really spelt, with forward slashes.
    pub name: String,
    pub size: u64,
    /// Changes when the file does.
    pub stamp: u64,
    /// Written so lately that another write could leave the stamp as it is.
    pub recent: bool,
    /// The position in an archive or in the embedded list.
    pub index: usize,
}

impl Entry {
    pub fn on_disk(name: String, metadata: &fs::Metadata) -> Self {
        let modified = metadata.modified().unwrap_or(UNIX_EPOCH);
        #[cfg(unix)]
        let identity = {
            use std::os::unix::fs::MetadataExt;
            (metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
        };
        #[cfg(not(unix))]
        let identity = metadata.created().ok();
        // File times move in steps of a kernel tick, or of two seconds on FAT.
        let whole_seconds = modified.duration_since(UNIX_EPOCH).is_ok_and(|time| time.subsec_nanos() == 0);
        let step = Duration::from_millis(if whole_seconds { 2000 } else { 20 });
        let recent = SystemTime::now().duration_since(modified).is_ok_and(|age| age < step);
        Self { name, size: metadata.len(), stamp: hash_of((metadata.len(), modified, identity)), recent, index: 0 }
    }
}

pub struct ReceivedFile {
    /// From the mod's root.
    pub name: String,
    pub size: u64,
    /// Differs when the bytes do.
    pub stamp: u64,
    pub stored: FileSource,
}

/// Where a received file's bytes are.
#[derive(Clone)]
pub enum FileSource {
    At(PathBuf),
    Bytes(Arc<[u8]>),
    /// In one of the player's own mods.
    Asset(Box<Asset>),
}

impl FileSource {
    fn read(&self, limit: u64) -> io::Result<Vec<u8>> {
        match self {
            Self::At(path) => read_file(path, limit),
            Self::Bytes(bytes) => Ok(bytes.to_vec()),
            Self::Asset(asset) => asset.read().map_err(io::Error::other),
        }
    }
}

#[derive(Clone)]
enum Storage {
    Folder(PathBuf),
    Archive(Archive),
    Embedded(Vec<&'static [u8]>),
    /// Files that lie anywhere, under other names.
    Scattered(Vec<FileSource>),
}

/// Which of a folder's files count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileFilter {
    /// The user's own content: everything, following links anywhere.
    Content,
    /// A mod: everything, but no link may lead outside.
    Mod,
    /// The base mod, which shares its folder with the engine's source.
    Base,
}

/// The folders of the repository that belong to the base mod.
pub(crate) const BASE_FOLDERS: [&str; 6] = ["actors", "scripts", "maps", "art", "locales", "tests"];

impl FileFilter {
    /// Whether the file or folder at `path`, relative to the root, counts.
    pub fn admits(self, path: &str) -> bool {
        // TrenchBroom keeps its backups in `maps/autosave`.
        !path.split('/').any(is_junk)
            && !path.split('/').take(2).eq(["maps", "autosave"])
            && (self != Self::Base
                || match path.split_once('/') {
                    None => path == "mod.xml" || BASE_FOLDERS.contains(&path),
                    Some(("tests", name)) => has_extension(name, &["lua"]) && !name.contains('/'),
                    Some((folder, _)) => BASE_FOLDERS.contains(&folder),
                })
    }
}

pub(crate) struct Tree {
    /// How messages name the root.
    pub root: PathBuf,
    storage: Storage,
    /// By normalized path.
    pub entries: FxHashMap<String, Entry>,
    /// What was skipped. A mod reports these; content does not.
    pub problems: Vec<Diagnostic>,
    /// Changes when any entry's name or stamp does.
    pub signature: u64,
    has_level: bool,
}

impl Tree {
    fn new(root: PathBuf, storage: Storage) -> Self {
        Self { root, storage, entries: FxHashMap::default(), problems: Vec::new(), signature: 0, has_level: false }
    }

    pub fn of_folder(folder: &Path, filter: FileFilter) -> Result<Self, Diagnostic> {
        let unreadable = |error| Diagnostic::error(folder.display(), format!("cannot read this folder: {error}"));
        let real_root = fs::canonicalize(folder).map_err(unreadable)?;
        let mut tree = Self::new(folder.to_owned(), Storage::Folder(folder.to_owned()));
        let mut pending = vec![(String::new(), real_root.clone())];
        let mut seen = 0;
        while let Some((prefix, path)) = pending.pop() {
            let listing = match fs::read_dir(&path) {
                Ok(listing) => listing,
                Err(error) if prefix.is_empty() => return Err(unreadable(error)),
                Err(error) => {
                    tree.skip(&prefix, format!("cannot read this folder: {error}"));
                    continue;
                }
            };
            for item in listing.flatten() {
                let name = format!("{prefix}{}", item.file_name().to_string_lossy());
                if !filter.admits(&name) {
                    continue;
                }
                seen += 1;
                if seen > limits::FILES {
                    return Err(too_many_files(folder));
                }
                // A file that vanished since the listing is simply not there.
                let Ok(mut metadata) = item.metadata() else { continue };
                let mut target = None;
                if metadata.is_symlink() {
                    match follow_link(&item.path(), (filter != FileFilter::Content).then_some(&real_root)) {
                        Ok(followed) => (target, metadata) = (Some(followed.0), followed.1),
                        Err(why) => {
                            tree.skip(&name, why);
                            continue;
                        }
                    }
                }
                if item.file_name().to_str().is_none() {
                    tree.skip(&name, "this name is not valid Unicode; rename it");
                } else if metadata.is_file() {
                    tree.add(Entry::on_disk(name, &metadata));
                } else if metadata.is_dir() && name.matches('/').count() >= limits::FOLDER_DEPTH {
                    tree.skip(&name, too_deep());
                } else if metadata.is_dir() {
                    pending.push((name + "/", target.unwrap_or_else(|| item.path())));
                }
            }
        }
        Ok(tree)
    }

    pub fn of_archive_file(path: &Path) -> Result<Self, Diagnostic> {
        let file = fs::File::open(path).map_err(|error| unreadable_file(path.display(), &error))?;
        Self::of_archive(path.to_owned(), Bytes::File(file))
    }

    /// Opens an entry that is itself an archive.
    pub fn nested(&self, entry: &Entry) -> Result<Self, Diagnostic> {
        match &self.storage {
            Storage::Folder(folder) => Self::of_archive_file(&folder.join(&entry.name)),
            _ => Self::of_archive(self.root.join(&entry.name), Bytes::Memory(self.read(entry)?)),
        }
    }

    fn of_archive(root: PathBuf, bytes: Bytes) -> Result<Self, Diagnostic> {
        let archive = Archive::open(bytes).map_err(|why| Diagnostic::error(root.display(), why))?;
        let directory = archive.directory.clone();
        if directory.len() > limits::FILES {
            return Err(too_many_files(&root));
        }
        let names = archive.names();
        let mut tree = Self::new(root, Storage::Archive(archive));
        tree.entries.reserve(directory.len());
        for (index, written) in names.into_iter().enumerate() {
            let Ok(item) = directory.entry(index) else { continue };
            let written = written.replace('\\', "/");
            let name = written.trim_start_matches("./");
            let escapes =
                name.starts_with('/') || name.get(1..2) == Some(":") || name.split('/').any(|step| step == "..");
            if escapes {
                let why = format!("the entry `{name}` reaches outside the archive");
                tree.problems.push(Diagnostic::error(tree.root.display(), why));
            } else if name.is_empty() || name.ends_with('/') || !FileFilter::Mod.admits(name) {
                continue;
            } else if name.matches('/').count() > limits::FOLDER_DEPTH {
                tree.skip(name, too_deep());
            } else if item.is_symlink() {
                tree.skip(name, "this is a link, which an archive may not hold; pack the file itself");
            } else {
                let stamp = hash_of((item.size(), item.crc32()));
                tree.add(Entry { name: name.to_owned(), size: item.size(), stamp, recent: false, index });
            }
        }
        Ok(tree)
    }

    pub fn of_embedded(files: &[(String, &'static [u8])]) -> Self {
        let mut tree = Self::new("<base>".into(), Storage::Embedded(files.iter().map(|file| file.1).collect()));
        for (index, (name, bytes)) in files.iter().enumerate() {
            let name = name.replace('\\', "/");
            if FileFilter::Base.admits(&name) {
                // Embedded bytes never change, so the name is stamp enough.
                tree.add(Entry { stamp: hash_of(&name), name, size: bytes.len() as u64, recent: false, index });
            }
        }
        tree
    }

    pub fn of_received(root: PathBuf, files: Vec<ReceivedFile>) -> Self {
        let mut tree = Self::new(root, Storage::Scattered(files.iter().map(|it| it.stored.clone()).collect()));
        for (index, ReceivedFile { name, size, stamp, .. }) in files.into_iter().enumerate() {
            tree.add(Entry { name, size, stamp, recent: false, index });
        }
        tree
    }

    /// The part of an archive under `folder`, a normalized path.
    pub fn descend(&self, folder: &str) -> Self {
        let depth = folder.split('/').count();
        let mut tree = Self::new(self.root.clone(), self.storage.clone());
        tree.problems.clone_from(&self.problems);
        for (path, entry) in &self.entries {
            if path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/')) {
                let name = entry.name.splitn(depth + 1, '/').last().unwrap_or_default();
                tree.root = self.root.join(&entry.name[..entry.name.len() - name.len() - 1]);
                tree.add(Entry { name: name.to_owned(), ..entry.clone() });
            }
        }
        tree
    }

    fn add(&mut self, entry: Entry) {
        self.signature = self.signature.wrapping_add(hash_of((&entry.name, entry.stamp)));
        self.has_level |= has_extension(&entry.name, &["bsp"]);
        match self.entries.entry(fold_name(&entry.name)) {
            hash_map::Entry::Vacant(place) => drop(place.insert(entry)),
            hash_map::Entry::Occupied(mut place) => {
                // Keep the same one in whatever order the system lists them.
                let later = (entry.index, &entry.name) > (place.get().index, &place.get().name);
                let lost = if later { place.insert(entry).name } else { entry.name };
                let kept = place.get().name.clone();
                let why = match same_letters(&lost, &kept) {
                    true => "in how their accents are stored (Unicode's NFC and NFD), and are one file on macOS",
                    false => "in case, and are one file on Windows and macOS",
                };
                self.skip(&lost, format!("`{lost}` and `{kept}` differ only {why}; rename or delete one"));
            }
        }
    }

    fn skip(&mut self, name: &str, why: impl Into<String>) {
        self.signature = self.signature.wrapping_add(hash_of(name));
        self.problems.push(Diagnostic::error(self.describe(name), why));
    }

    /// Whether it is a map as Quake III's are handed round, and so was made for that game's ways.
    pub fn is_packed_map(&self) -> bool {
        self.has_level && !self.entries.contains_key("mod.xml")
    }

    /// How messages name the file at `name`.
    pub fn describe(&self, name: &str) -> String {
        self.root.join(name).display().to_string()
    }

    /// The entries in path order.
    pub fn sorted(&self) -> Vec<(&str, &Entry)> {
        let mut entries: Vec<_> = self.entries.iter().map(|(path, entry)| (path.as_str(), entry)).collect();
        entries.sort_unstable_by_key(|(path, _)| *path);
        entries
    }

    pub fn read(&self, entry: &Entry) -> Result<Vec<u8>, Diagnostic> {
        self.read_up_to(entry, limits::FILE_BYTES)
    }

    /// The CRC-32 of an entry, which an archive has to hand.
    pub fn checksum(&self, entry: &Entry) -> Result<u32, Diagnostic> {
        match &self.storage {
            Storage::Archive(archive) if let Ok(listed) = archive.directory.entry(entry.index) => Ok(listed.crc32()),
            _ => self.read(entry).map(|bytes| crc32fast::hash(&bytes)),
        }
    }

    pub fn read_up_to(&self, entry: &Entry, limit: u64) -> Result<Vec<u8>, Diagnostic> {
        let bytes = match &self.storage {
            _ if entry.size > limit => Err(too_large(entry.size, limit)),
            Storage::Folder(folder) => read_file(&folder.join(&entry.name), limit),
            Storage::Archive(archive) => archive.read(entry.index),
            Storage::Scattered(files) => files[entry.index].read(limit),
            Storage::Embedded(files) => Ok(files[entry.index].to_vec()),
        };
        bytes.map_err(|error| unreadable_file(self.describe(&entry.name), &error))
    }
}

pub(crate) fn unreadable_file(file: impl fmt::Display, error: &io::Error) -> Diagnostic {
    Diagnostic::error(file, format!("cannot read this file: {error}"))
}

/// Reads a file of at most `limit` bytes.
pub(crate) fn read_file(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    #[cfg(test)]
    crate::testing::fail_if_asked(path)?;
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a file"));
    } else if metadata.len() > limit {
        return Err(too_large(metadata.len(), limit));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    fs::File::open(path)?.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn too_large(size: u64, limit: u64) -> io::Error {
    io::Error::other(format!("it holds {}, and the limit is {}", limits::mebibytes(size), limits::mebibytes(limit)))
}

fn too_deep() -> String {
    format!("folders may be nested {} deep at most", limits::FOLDER_DEPTH)
}

fn too_many_files(root: &Path) -> Diagnostic {
    Diagnostic::error(root.display(), format!("this holds more than {} files, which is the limit", limits::FILES))
}

/// Where `link` leads, which must be inside `boundary` if there is one.
fn follow_link(link: &Path, boundary: Option<&PathBuf>) -> Result<(PathBuf, fs::Metadata), String> {
    let broken = |error| format!("this link leads nowhere: {error}");
    let target = fs::canonicalize(link).map_err(broken)?;
    if boundary.is_some_and(|boundary| !target.starts_with(boundary)) {
        return Err("this link leads outside the mod; copy the file into the mod instead".into());
    } else if link.starts_with(&target) {
        return Err("this link leads to a folder that contains it".into());
    }
    let metadata = fs::metadata(&target).map_err(broken)?;
    Ok((target, metadata))
}
