//! The mods in play, as one consistent picture of the disk.

pub(crate) mod active;
pub(crate) mod installed;
pub(crate) mod manifest;
mod modules;
mod order;
pub(crate) mod package;
pub(crate) mod received;
pub(crate) mod scanner;
#[cfg(test)]
mod tests;
pub(crate) mod watcher;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use self::manifest::{Action, Game, Manifest};
use self::order::Candidate;
use self::package::{FileRole, Location, Package, Parsed};
use crate::files::tree::{Tree, hash_of};
use crate::files::{Layer, MapCache};
use crate::lua::LazyOutline;
use crate::xml::Document;
use crate::{Asset, BASE, Diagnostic, DiskCache, Files, Home, MapCompiler, NameIndex, Provider, Severity, Source};

#[derive(Clone, Debug)]
pub enum BaseLocation {
    /// A checkout of the repository.
    Folder(PathBuf),
    /// Paths from the repository's root, with their bytes.
    Embedded(Vec<(String, &'static [u8])>),
}

/// Finds what `brushfire check` would, for a game that is running.
pub trait Checker: std::fmt::Debug + Send + Sync {
    /// The problems of the mods with these ids, as they are on disk now.
    fn check(&self, mods: &[String]) -> Vec<Diagnostic>;
}

/// Where to look for mods and assets.
#[derive(Clone, Debug)]
pub struct Setup {
    pub base: BaseLocation,
    /// Folders of pk3s and loose files, lowest first.
    pub content: Vec<PathBuf>,
    /// The user did not ask for the content, so it only supplies what `base` and the mods lack.
    pub content_is_fallback: bool,
    /// Folders and archives that the user named.
    pub mods: Vec<PathBuf>,
    /// Where the installed mods are.
    pub home: Option<Home>,
    /// Without one, only compiled maps can be played.
    pub compiler: Option<Arc<dyn MapCompiler>>,
    /// Without one, a reload reports only what loading finds.
    pub checker: Option<Arc<dyn Checker>>,
    /// The exported game that this is, if any.
    pub standalone: Option<crate::Standalone>,
}

impl Setup {
    /// The stock game alone.
    pub fn new(base: BaseLocation) -> Self {
        let (content, content_is_fallback, mods, home, compiler, checker, standalone) = Default::default();
        Self { base, content, content_is_fallback, mods, home, compiler, checker, standalone }
    }
}

/// Why a mod is in play. Of two copies of one mod, the later variant wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Origin {
    Base,
    Installed,
    /// Named in [`Setup::mods`].
    Requested,
}

#[derive(Clone)]
pub struct Script {
    /// From the mod's root, in lower case: `scripts/a/b.lua`.
    pub path: String,
    /// For messages.
    pub file: Arc<str>,
    /// Decoded, with `\n` line ends.
    pub text: Arc<str>,
    pub outline: LazyOutline,
    /// For whoever compiles it first. Later scans share it for as long as the file stays the same.
    pub bytecode: Arc<OnceLock<Vec<u8>>>,
}

/// A mod that is in play.
#[derive(Clone)]
pub struct Mod {
    pub id: String,
    pub name: String,
    pub version: semver::Version,
    pub location: Location,
    pub origin: Origin,
    /// Those that it declares and that are in play.
    pub dependencies: Vec<String>,
    pub actions: Vec<Action>,
    /// In path order.
    pub scripts: Vec<Script>,
    pub tests: Vec<Script>,
    pub manifest: Manifest,
    pub(crate) package: Arc<Package>,
}

impl Mod {
    fn new(Candidate { manifest, package, origin }: Candidate, in_play: &[String]) -> Self {
        let scripts = |role| {
            let script = |(path, text): &(String, Arc<package::TextFile>)| match &text.parsed {
                Parsed::Lua(outline) => Some(Script {
                    path: path.clone(),
                    file: text.file.clone(),
                    text: text.text.clone(),
                    outline: outline.clone(),
                    bytecode: text.bytecode.clone(),
                }),
                _ => None,
            };
            package.texts_in(role).filter_map(script).collect()
        };
        let dependencies =
            manifest.requires.iter().map(|need| need.id.clone()).filter(|id| in_play.contains(id)).collect();
        Self {
            id: manifest.id.clone(),
            name: manifest.name.clone(),
            version: manifest.version.clone(),
            location: package.location.clone(),
            origin,
            dependencies,
            actions: manifest.actions.clone(),
            scripts: scripts(FileRole::Script),
            tests: scripts(FileRole::Test),
            manifest,
            package,
        }
    }

    /// The folder that holds its `mod.xml`, if it is one that can be edited.
    pub fn folder(&self) -> Option<&Path> {
        matches!(self.location, Location::Folder(_)).then_some(&self.package.tree.root)
    }

    /// The normalized path of a file that messages call `file`, if that is inside the mod.
    pub fn path_of(&self, file: &str) -> Option<String> {
        crate::normalize_path(Path::new(file).strip_prefix(&self.package.tree.root).ok()?.to_str()?)
    }

    /// Whether `file`, as a message names it, is one of this mod's.
    pub fn owns(&self, file: &str) -> bool {
        let has = |path: String| self.package.tree.entries.contains_key(&path) || self.package.text(&path).is_some();
        self.path_of(file).is_some_and(has) || self.package.diagnostics.iter().any(|problem| problem.file == file)
    }

    /// Changes when any of its files does.
    pub fn fingerprint(&self) -> u64 {
        self.package.fingerprint
    }

    /// Its XML files that parse.
    pub fn documents(&self) -> impl Iterator<Item = &Document> {
        self.package.texts.iter().filter_map(|(_, text)| text.document())
    }

    /// Why files under `tests/` are missing from [`Mod::tests`]. They do not keep the mod from being played.
    pub fn unreadable_tests(&self) -> impl Iterator<Item = &Diagnostic> {
        self.package.texts_in(FileRole::Test).filter_map(|(_, text)| text.problem())
    }

    /// Every file that it ships, and those inside its pk3s, even where one hides another.
    pub fn all_files(&self) -> Vec<Asset> {
        let layer = |tree| Layer::new(tree, Provider::Mod(self.id.as_str().into()));
        let own = layer(self.package.tree.clone());
        let mut files = Vec::from_iter(self.package.shipped().into_iter().map(|(path, entry)| own.asset(path, entry)));
        for archive in self.package.asset_archives().cloned().map(layer) {
            files.extend(archive.tree.sorted().into_iter().map(|(path, entry)| archive.asset(path, entry)));
        }
        files
    }

    fn candidate(&self) -> Candidate {
        Candidate { manifest: self.manifest.clone(), package: self.package.clone(), origin: self.origin }
    }

    /// Lowest first.
    fn layers(&self) -> impl Iterator<Item = Layer> {
        let provider = || Provider::Mod(self.id.as_str().into());
        let layer = move |tree: &Arc<Tree>, art| Layer { art, ..Layer::new(tree.clone(), provider()) };
        let archives = self.package.asset_archives().map(move |archive| layer(archive, false));
        archives.chain([true, false].map(|art| layer(&self.package.tree, art)))
    }
}

/// A mod that was found but does not run.
#[derive(Clone, Debug)]
pub struct LeftOut {
    /// `None` if it could not be read.
    pub manifest: Option<Manifest>,
    pub location: Location,
    pub origin: Origin,
    /// Why.
    pub diagnostics: Vec<Diagnostic>,
}

impl LeftOut {
    pub fn id(&self) -> Option<&String> {
        self.manifest.as_ref().map(|manifest| &manifest.id)
    }

    /// The reasons as warnings that say what became of the mod, for a game that goes on without it.
    pub fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        let name = self.id().map_or_else(|| "this mod".to_owned(), |id| format!("the mod `{id}`"));
        self.diagnostics.iter().map(move |reason| Diagnostic {
            severity: Severity::Warning,
            message: format!("{name} is left out: {}", reason.message),
            ..reason.clone()
        })
    }
}

/// The parts of a scan that do not depend on which mods are in play.
#[derive(Clone)]
pub(crate) struct ScanContext {
    /// Lowest first.
    content: Vec<Layer>,
    /// Problems that belong to no mod in play.
    diagnostics: Vec<Diagnostic>,
    disabled: Vec<String>,
    maps: Arc<MapCache>,
    cache: DiskCache,
}

/// Everything that one scan found. It never changes.
pub struct Library {
    /// Those in play, in load order.
    pub mods: Vec<Mod>,
    /// Those that cannot run, each with its own diagnostics.
    pub left_out: Vec<LeftOut>,
    pub files: Arc<Files>,
    /// For each attribute of `<Game>`, what the last mod that gives it says.
    pub game: Game,
    /// Problems in the mods that are in play, and in the content.
    pub diagnostics: Vec<Diagnostic>,
    /// Changes when any file does, other than a mod's notes and logs. Saving XML or Lua unchanged leaves it alone.
    pub fingerprint: u64,
    context: ScanContext,
    /// By their names in messages, each with its mod's place in the load order.
    scripts: OnceLock<FxHashMap<Arc<str>, (usize, Script)>>,
    texts: OnceLock<FxHashMap<Arc<str>, Arc<str>>>,
    /// The paths of each mod's modules, made when one is not found.
    modules: OnceLock<Vec<NameIndex>>,
}

impl Library {
    /// For things that are slow to derive from the files.
    pub fn cache(&self) -> &DiskCache {
        &self.context.cache
    }

    fn assemble(candidates: Vec<Candidate>, mut left_out: Vec<LeftOut>, context: ScanContext) -> Self {
        let arranged = order::arrange(candidates, &context.disabled, &mut left_out);
        let ids: Vec<String> = arranged.iter().map(|candidate| candidate.manifest.id.clone()).collect();
        let mods: Vec<Mod> = arranged.into_iter().map(|candidate| Mod::new(candidate, &ids)).collect();

        let (base, others): (Vec<&Mod>, Vec<&Mod>) = mods.iter().partition(|each| each.id == BASE);
        let below = base.into_iter().flat_map(Mod::layers).chain(context.content.iter().cloned());
        let mut layers: Vec<Layer> = below.chain(others.into_iter().flat_map(Mod::layers)).collect();
        layers.sort_by_key(|layer| !layer.is_fallback);

        let in_mods = mods.iter().flat_map(|each| &each.package.diagnostics);
        let diagnostics: Vec<Diagnostic> = context.diagnostics.iter().chain(in_mods).cloned().collect();
        let fingerprint = hash_of((
            mods.iter().map(|each| each.package.fingerprint).collect::<Vec<_>>(),
            context.content.iter().map(|layer| layer.tree.signature).collect::<Vec<_>>(),
            left_out.iter().map(|each| &each.diagnostics).collect::<Vec<_>>(),
            &context.diagnostics,
            context.maps.sources.generation(),
        ));
        let files = Arc::new(Files::new(layers, context.maps.clone()));
        let (scripts, texts, modules) = Default::default();
        let game = mods.iter().fold(Game::default(), |game, each| game.overridden_by(&each.manifest));
        Self { mods, left_out, files, game, diagnostics, fingerprint, context, scripts, texts, modules }
    }

    /// A warning at the `<Game>` that has the last word on an attribute.
    pub fn game_warning(&self, attribute: &str, message: String) -> Option<Diagnostic> {
        let mut documents = self.mods.iter().rev().filter_map(|it| it.package.text("mod.xml")?.document());
        documents.find_map(|document| {
            let game = document.root.children.iter().find(|it| &*it.name == "Game" && it.get(attribute).is_some())?;
            Some(document.diagnostic(Severity::Warning, game.at, &message))
        })
    }

    pub fn get(&self, id: &str) -> Option<&Mod> {
        self.mods.iter().find(|each| each.id == id)
    }

    /// The mod in play that is at `path`.
    pub fn at(&self, path: &Path) -> Option<&Mod> {
        self.mods.iter().find(|each| scanner::same_place(&each.location, &Location::of(path)))
    }

    /// The mod in play that `file` belongs to, as a message names it.
    pub fn owner_of(&self, file: &str) -> Option<&Mod> {
        self.mods.iter().rev().find(|each| each.owns(file))
    }

    /// A diagnostic at `source`, with its line as the excerpt.
    pub fn diagnostic(&self, severity: Severity, source: &Source, message: impl Into<String>) -> Diagnostic {
        self.with_excerpt(Diagnostic::new(severity, source, message))
    }

    pub fn with_excerpt(&self, diagnostic: Diagnostic) -> Diagnostic {
        let text = self.text(&diagnostic.file).unwrap_or_default();
        diagnostic.quoting(text)
    }

    /// The XML or Lua that messages call `file`.
    pub fn text(&self, file: &str) -> Option<&str> {
        let texts = self.mods.iter().flat_map(|each| &each.package.texts);
        let texts = self.texts.get_or_init(|| texts.map(|(_, it)| (it.file.clone(), it.text.clone())).collect());
        texts.get(file).map(|text| &**text)
    }

    /// The script or test that messages call `file`, and its mod's place in the load order.
    pub fn script(&self, file: &str) -> Option<(usize, &Script)> {
        let all = self.mods.iter().enumerate().flat_map(|(owner, each)| {
            each.scripts.iter().chain(&each.tests).map(move |script| (script.file.clone(), (owner, script.clone())))
        });
        self.scripts.get_or_init(|| all.collect()).get(file).map(|(owner, script)| (*owner, script))
    }

    /// The same library, leaving out each mod that `may_go` allows and that has an error among `diagnostics`, and
    /// whatever needs it. `None` if that is no mod. This is how the others still run when one fails to build.
    pub fn without_broken(&self, diagnostics: &[Diagnostic], may_go: impl Fn(&Mod) -> bool) -> Option<Self> {
        let errors_in = |each: &Mod| -> Vec<Diagnostic> {
            diagnostics.iter().filter(|error| error.is_error() && each.owns(&error.file)).cloned().collect()
        };
        let (mut kept, mut left_out) = (Vec::new(), self.left_out.clone());
        for each in &self.mods {
            match errors_in(each) {
                errors if errors.is_empty() || each.id == BASE || !may_go(each) => kept.push(each.candidate()),
                errors => left_out.push(each.candidate().left_out(errors)),
            }
        }
        (kept.len() < self.mods.len()).then(|| Self::assemble(kept, left_out, self.context.clone()))
    }

    /// The same library with only `base`, the requested mods, and what they depend on.
    #[must_use]
    pub fn requested_only(&self) -> Self {
        self.requested_and(&[])
    }

    /// As [`Self::requested_only`], where the mods with these ids count as requested.
    #[must_use]
    pub fn requested_and(&self, ids: &[String]) -> Self {
        let is_wanted = |each: &&Mod| each.origin != Origin::Installed || ids.contains(&each.id);
        let mut wanted: Vec<&Mod> = self.mods.iter().filter(is_wanted).collect();
        let mut next = 0;
        while let Some(each) = wanted.get(next) {
            let needed = each.dependencies.iter().filter(|id| wanted.iter().all(|known| known.id != **id));
            wanted.extend(needed.filter_map(|id| self.get(id)).collect::<Vec<_>>());
            next += 1;
        }
        let left_out = self.left_out.iter().filter(|each| each.origin != Origin::Installed).cloned().collect();
        Self::assemble(wanted.into_iter().map(Mod::candidate).collect(), left_out, self.context.clone())
    }
}
