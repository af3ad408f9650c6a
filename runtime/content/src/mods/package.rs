//! One mod as it lies on disk: found, listed, and its XML and Lua read and parsed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{fmt, fs};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::manifest::Manifest;
use crate::files::names::{has_extension, is_junk, is_notes_or_log};
use crate::files::tree::{Entry, FileFilter, Tree, hash_of, read_file, unreadable_file};
use crate::lua::{LazyOutline, SyntaxError};
use crate::xml::Document;
use crate::{BASE, Diagnostic, decode_text, limits};

const MANIFEST: &str = "mod.xml";

/// Where a mod is, as the user named it. Its `mod.xml` may be a few folders further down.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    Folder(PathBuf),
    Archive(PathBuf),
    /// Inside the program.
    Embedded,
}

impl Location {
    pub fn of(path: &Path) -> Self {
        if path.is_file() && path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(MANIFEST)) {
            let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
            Self::Folder(folder.unwrap_or(Path::new(".")).to_owned())
        } else if path.is_file() {
            Self::Archive(path.to_owned())
        } else {
            Self::Folder(path.to_owned())
        }
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Folder(path) | Self::Archive(path) => Some(path),
            Self::Embedded => None,
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.path().unwrap_or(Path::new("<base>")).display())
    }
}

/// What a path inside a mod is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FileRole {
    Manifest,
    Actor,
    World,
    Script,
    Test,
    Asset,
}

impl FileRole {
    /// `path` is normalized.
    pub fn of(path: &str) -> Self {
        match path.split_once('/') {
            None if path == MANIFEST => Self::Manifest,
            Some(("actors", _)) if path.ends_with(".xml") => Self::Actor,
            Some(("maps", _)) if path.ends_with(".xml") => Self::World,
            Some(("scripts", _)) if path.ends_with(".lua") => Self::Script,
            Some(("tests", name)) if name.ends_with(".lua") && !name.contains('/') => Self::Test,
            _ => Self::Asset,
        }
    }
}

/// Whether a normalized path inside a mod is that of XML or Lua which the mod loads.
pub fn is_source(path: &str) -> bool {
    FileRole::of(path) != FileRole::Asset
}

pub fn has_manifest(folder: &Path) -> bool {
    fs::read_dir(folder).into_iter().flatten().flatten().any(|item| item.file_name().eq_ignore_ascii_case(MANIFEST))
}

pub(crate) enum Parsed {
    Xml(Arc<Document>),
    Lua(LazyOutline),
    Malformed(Diagnostic),
    /// Could not be read, which may pass.
    Unreadable(Diagnostic),
}

impl Parsed {
    fn of(role: FileRole, file: &Arc<str>, text: Arc<str>) -> Self {
        match role {
            FileRole::Test => Self::Lua(LazyOutline::new(text)),
            FileRole::Script => {
                let outline = LazyOutline::new(text.clone());
                match &outline.error {
                    Some(SyntaxError { line, column, message: Some(why), is_too_deep: true }) => {
                        Self::Malformed(Diagnostic::error(file, why).at(*line, *column).quoting(&text))
                    }
                    _ => Self::Lua(outline),
                }
            }
            _ => Document::parse(file.clone(), text).map_or_else(Self::Malformed, |it| Self::Xml(it.into())),
        }
    }
}

/// An XML or Lua file, with all that was worked out from it.
pub(crate) struct TextFile {
    pub file: Arc<str>,
    pub text: Arc<str>,
    /// As they were read, for a server's players and for replays: the disk may have a broken version by then.
    pub bytes: Arc<[u8]>,
    pub hash: u64,
    pub parsed: Parsed,
    /// See [`crate::Script::bytecode`].
    pub bytecode: Arc<OnceLock<Vec<u8>>>,
}

impl TextFile {
    fn read(tree: &Tree, role: FileRole, entry: &Entry, earlier: Option<&Arc<Self>>) -> Arc<Self> {
        let file: Arc<str> = tree.describe(&entry.name).into();
        let new = |text, bytes, hash, parsed| {
            Arc::new(Self { file: file.clone(), text, bytes, hash, parsed, bytecode: Arc::default() })
        };
        let failed = |parsed, hash| new(Arc::default(), Arc::default(), hash, parsed);
        let bytes = match tree.read_up_to(entry, limits::TEXT_FILE_BYTES) {
            Ok(bytes) => bytes,
            Err(error) if entry.size > limits::TEXT_FILE_BYTES => return failed(Parsed::Malformed(error), entry.stamp),
            Err(error) => return failed(Parsed::Unreadable(error), 0),
        };
        let hash = hash_of(&bytes);
        if let Some(earlier) = earlier.filter(|earlier| earlier.hash == hash && earlier.file == file) {
            return earlier.clone();
        }
        let text: Arc<str> = match decode_text(&bytes) {
            Ok(text) => text.into(),
            Err(why) => return failed(Parsed::Malformed(Diagnostic::error(&file, why).at(1, 1)), hash),
        };
        new(text.clone(), bytes.into(), hash, Parsed::of(role, &file, text))
    }

    fn unsaved(file: Arc<str>, role: FileRole, text: &str) -> Self {
        let (bytes, hash) = (text.as_bytes().into(), hash_of(text.as_bytes()));
        let text: Arc<str> = decode_text(text.as_bytes()).unwrap_or_default().into();
        Self { parsed: Parsed::of(role, &file, text.clone()), file, text, bytes, hash, bytecode: Arc::default() }
    }

    pub fn document(&self) -> Option<&Document> {
        if let Parsed::Xml(document) = &self.parsed { Some(document) } else { None }
    }

    pub fn problem(&self) -> Option<&Diagnostic> {
        match &self.parsed {
            Parsed::Malformed(problem) | Parsed::Unreadable(problem) => Some(problem),
            Parsed::Xml(_) | Parsed::Lua(_) => None,
        }
    }
}

pub(crate) struct Package {
    pub location: Location,
    pub tree: Arc<Tree>,
    pub manifest: Result<Manifest, Vec<Diagnostic>>,
    /// By normalized path, in order.
    pub texts: Vec<(String, Arc<TextFile>)>,
    /// The pk3s inside the mod, in name order, each with its entry's stamp.
    pub archives: Vec<(u64, Arc<Tree>)>,
    /// Problems in files other than the manifest.
    pub diagnostics: Vec<Diagnostic>,
    /// Changes when a text file's bytes or another file's stamp does.
    pub fingerprint: u64,
    actor_ids: OnceLock<Arc<ActorIds>>,
}

/// By the path in them.
pub(crate) type ActorIds = FxHashMap<String, Arc<str>>;

/// The path in an id, from the path of the file in its mod.
pub(crate) fn stem(file: &str) -> &str {
    file.split_once('/').map_or(file, |(_, rest)| rest).strip_suffix(".xml").unwrap_or(file)
}

impl Package {
    /// Reads the mod at `location` afresh.
    pub fn open(location: &Location) -> Result<Arc<Self>, Diagnostic> {
        let tree = match location {
            Location::Folder(folder) => list_folder(folder)?,
            Location::Archive(path) => list_archive(Tree::of_archive_file(path)?)?,
            Location::Embedded => return Err(Diagnostic::error(location, "this mod is part of the program")),
        };
        crate::workers::run(|| Self::read(location, Arc::new(tree), None))
    }

    /// Reads what `tree` lists, keeping all of `earlier` that still holds.
    pub fn read(location: &Location, tree: Arc<Tree>, earlier: Option<&Arc<Self>>) -> Result<Arc<Self>, Diagnostic> {
        let earlier = earlier.filter(|earlier| earlier.tree.root == tree.root);
        if let Some(earlier) =
            earlier.filter(|earlier| earlier.tree.signature == tree.signature && earlier.is_settled())
        {
            return Ok(earlier.clone());
        }
        check_size(&tree)?;
        let entries = tree.sorted();
        let texts: Vec<(String, Arc<TextFile>)> = (entries.par_iter())
            .filter(|(path, _)| FileRole::of(path) != FileRole::Asset)
            .map(|&(path, entry)| {
                let known = earlier.and_then(|earlier| Some((earlier.tree.entries.get(path)?, earlier.text(path)?)));
                let text = match known {
                    Some((then, text)) if is_unchanged(then, text, entry) => text.clone(),
                    _ => TextFile::read(&tree, FileRole::of(path), entry, known.map(|(_, text)| text)),
                };
                (path.to_owned(), text)
            })
            .collect();
        Ok(Self::assemble(location, tree, texts, earlier))
    }

    /// The same mod, with what an editor holds in place of what is on disk.
    pub fn with_unsaved(self: Arc<Self>, buffers: &FxHashMap<PathBuf, Arc<str>>) -> Arc<Self> {
        let own = buffers.iter().filter_map(|(file, text)| {
            let name = file.strip_prefix(&self.tree.root).ok()?.to_str()?.replace('\\', "/");
            let path = crate::normalize_path(&name)?;
            let role = Some(FileRole::of(&path)).filter(|role| *role != FileRole::Asset)?;
            let is_read = text.len() as u64 <= limits::TEXT_FILE_BYTES && FileFilter::Mod.admits(&name);
            is_read.then(|| (path, TextFile::unsaved(self.tree.describe(&name).into(), role, text).into()))
        });
        let own: Vec<_> = own.collect();
        if own.is_empty() {
            return self;
        }
        let texts = BTreeMap::from_iter(self.texts.iter().cloned().chain(own));
        Self::assemble(&self.location, self.tree.clone(), texts.into_iter().collect(), Some(&self))
    }

    fn assemble(
        location: &Location,
        tree: Arc<Tree>,
        texts: Vec<(String, Arc<TextFile>)>,
        earlier: Option<&Arc<Self>>,
    ) -> Arc<Self> {
        let (entries, mut diagnostics) = (tree.sorted(), tree.problems.clone());
        let in_game =
            texts.iter().filter(|(path, _)| !matches!(FileRole::of(path), FileRole::Manifest | FileRole::Test));
        diagnostics.extend(in_game.filter_map(|(_, text)| text.problem()).cloned());
        let manifest = match texts.iter().find(|(path, _)| path == MANIFEST).map(|(_, text)| &text.parsed) {
            Some(Parsed::Xml(document)) => Manifest::read(document),
            Some(Parsed::Malformed(problem) | Parsed::Unreadable(problem)) => Err(vec![problem.clone()]),
            _ if diagnostics.is_empty() => Err(vec![no_manifest(&tree.root)]),
            _ => Err(diagnostics.clone()),
        };

        let mut archives = Vec::new();
        for (_, entry) in entries.iter().filter(|(path, _)| has_extension(path, &["pk3"])) {
            let root = tree.root.join(&entry.name);
            let mut known = earlier.iter().flat_map(|earlier| &earlier.archives);
            let known = known.find(|(stamp, archive)| *stamp == entry.stamp && archive.root == root);
            match known.map_or_else(|| tree.nested(entry).map(Arc::new), |(_, archive)| Ok(archive.clone())) {
                Ok(archive) => archives.push((entry.stamp, archive)),
                Err(problem) => diagnostics.push(Diagnostic::warning(problem.file, problem.message)),
            }
        }

        let is_asset = |path: &str| FileRole::of(path) == FileRole::Asset && !is_notes_or_log(path);
        let assets = entries.iter().filter(|(path, _)| is_asset(path)).map(|(path, entry)| (*path, entry.stamp));
        let stamps: Vec<_> = texts.iter().map(|(path, text)| (path.as_str(), text.hash)).chain(assets).collect();
        let archive = matches!(location, Location::Archive(_)).then_some(tree.signature);
        let fingerprint = hash_of((stamps, &diagnostics, &tree.root, archive));
        let (location, actor_ids) = (location.clone(), OnceLock::new());
        Arc::new(Self { location, tree, manifest, texts, archives, diagnostics, fingerprint, actor_ids })
    }

    /// Whether equal stamps prove that nothing has changed since this was read.
    fn is_settled(&self) -> bool {
        !self.tree.entries.values().any(|entry| entry.recent)
            && !self.texts.iter().any(|(_, text)| matches!(text.parsed, Parsed::Unreadable(_)))
    }

    pub fn text(&self, path: &str) -> Option<&Arc<TextFile>> {
        self.texts.binary_search_by(|(known, _)| known.as_str().cmp(path)).ok().map(|index| &self.texts[index].1)
    }

    pub fn texts_in(&self, role: FileRole) -> impl Iterator<Item = &(String, Arc<TextFile>)> {
        self.texts.iter().filter(move |(path, _)| FileRole::of(path) == role)
    }

    /// A file that does not parse keeps its id, so that its one error is not followed by many.
    pub fn actor_ids(&self) -> &Arc<ActorIds> {
        self.actor_ids.get_or_init(|| {
            let owner = self.manifest.as_ref().map_or("", |manifest| &manifest.id);
            let is_patch = |document: &Document| document.root.name.starts_with("Patch");
            let files = self.texts_in(FileRole::Actor).filter(|(_, text)| !text.document().is_some_and(is_patch));
            Arc::new(files.map(|(file, _)| (stem(file).to_owned(), format!("{owner}:{}", stem(file)).into())).collect())
        })
    }

    /// The pk3s of assets, without any packed copy of a mod that lies among them.
    pub fn asset_archives(&self) -> impl Iterator<Item = &Arc<Tree>> {
        self.archives.iter().map(|(_, archive)| archive).filter(|archive| !archive.entries.contains_key(MANIFEST))
    }

    /// The files that make up the mod, in path order.
    pub fn shipped(&self) -> Vec<(&str, &Entry)> {
        let packed_mods = self.archives.iter().filter(|(_, archive)| archive.entries.contains_key(MANIFEST));
        let packed_mods: Vec<&Path> = packed_mods.map(|(_, archive)| &*archive.root).collect();
        let mut entries = self.tree.sorted();
        entries.retain(|(_, entry)| !packed_mods.contains(&&*self.tree.root.join(&entry.name)));
        entries
    }
}

fn is_unchanged(then: &Entry, text: &TextFile, now: &Entry) -> bool {
    then.stamp == now.stamp && then.name == now.name && !then.recent && !matches!(text.parsed, Parsed::Unreadable(_))
}

fn check_size(tree: &Tree) -> Result<(), Diagnostic> {
    let total = |counts: fn(&str, &Entry) -> bool| {
        let entries = tree.entries.iter().filter(|(path, entry)| counts(path, entry));
        entries.fold(0, |total: u64, (_, entry)| total.saturating_add(entry.size))
    };
    // A text file over its own limit is never read, and gets an error of its own.
    let text = total(|path, entry| FileRole::of(path) != FileRole::Asset && entry.size <= limits::TEXT_FILE_BYTES);
    for (what, size, limit) in
        [("files", total(|_, _| true), limits::MOD_BYTES), ("XML and Lua", text, limits::MOD_TEXT_BYTES)]
    {
        if size > limit {
            let (size, limit) = (limits::mebibytes(size), limits::mebibytes(limit));
            let message = format!("this mod's {what} come to {size}, and the limit is {limit}");
            return Err(Diagnostic::error(tree.root.display(), message));
        }
    }
    Ok(())
}

fn no_manifest(root: &Path) -> Diagnostic {
    // Notepad adds the extension, and Explorer hides it.
    let how = match root.join("mod.xml.txt").is_file() {
        true => "rename mod.xml.txt",
        false => r#"a mod needs one, holding at least <Mod id="name"/>"#,
    };
    Diagnostic::error(root.display(), format!("there is no {MANIFEST} here; {how}"))
}

/// The one candidate for a mod's root.
fn sole_root<T: Ord>(top: &Path, mut candidates: Vec<T>, show: impl Fn(&T) -> PathBuf) -> Result<T, Diagnostic> {
    if candidates.len() > 1 {
        candidates.sort();
        let roots: Vec<String> = candidates.iter().map(|root| show(root).display().to_string()).collect();
        let why = format!("this holds {} mods, and must hold one: {}", roots.len(), roots.join(" and "));
        return Err(Diagnostic::error(top.display(), why));
    }
    candidates.pop().ok_or_else(|| no_manifest(top))
}

/// The `mod.xml` nearest the top of `folder`.
fn find_manifest(folder: &Path) -> Result<PathBuf, Diagnostic> {
    fs::read_dir(folder)
        .map_err(|error| Diagnostic::error(folder.display(), format!("cannot open this mod: {error}")))?;
    let mut level = vec![folder.to_owned()];
    let mut manifests = FxHashMap::default();
    for _ in 0..=limits::MANIFEST_DEPTH {
        let items = level.iter().filter_map(|folder| fs::read_dir(folder).ok()).flatten().flatten();
        let mut below = Vec::new();
        for item in items.take(limits::FILES) {
            if item.file_name().eq_ignore_ascii_case(MANIFEST) {
                manifests.insert(item.path().parent().map(Path::to_owned), item.path());
            } else if item.file_type().is_ok_and(|kind| kind.is_dir()) && !is_junk(&item.file_name().to_string_lossy())
            {
                below.push(item.path());
            }
        }
        if !manifests.is_empty() {
            break;
        }
        level = below;
    }
    sole_root(folder, manifests.into_values().collect(), |manifest| manifest.parent().unwrap_or(folder).to_owned())
}

/// Lists the mod in `folder`, or a little below it.
pub(crate) fn list_folder(folder: &Path) -> Result<Tree, Diagnostic> {
    let manifest = find_manifest(folder)?;
    let root = manifest.parent().unwrap_or(folder);
    // Only the engine's own repository has a Cargo.toml beside a manifest with base's id.
    let is_repository = root.join("Cargo.toml").is_file() && {
        let bytes = read_file(&manifest, limits::TEXT_FILE_BYTES)
            .map_err(|error| unreadable_file(manifest.display(), &error))?;
        let document = decode_text(&bytes).ok().and_then(|text| Document::parse("".into(), text.into()).ok());
        document.is_none_or(|document| document.root.get("id") == Some(BASE))
    };
    Tree::of_folder(root, if is_repository { FileFilter::Base } else { FileFilter::Mod })
}

/// Finds the mod in an archive's listing.
pub(crate) fn list_archive(archive: Tree) -> Result<Tree, Diagnostic> {
    if archive.entries.contains_key(MANIFEST) {
        return Ok(archive);
    }
    let mut roots: Vec<&str> = archive.entries.keys().filter_map(|path| path.strip_suffix("/mod.xml")).collect();
    let depth = |root: &&str| root.split('/').count();
    let top = roots.iter().map(depth).min().unwrap_or(0).min(limits::MANIFEST_DEPTH);
    roots.retain(|root| depth(root) == top);
    Ok(archive.descend(sole_root(&archive.root, roots, |root| archive.root.join(root))?))
}
