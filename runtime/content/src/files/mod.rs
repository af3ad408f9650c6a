//! The layered file system that all assets share.

mod archive;
mod fallback;
mod maps;
pub(crate) mod media;
pub(crate) mod names;
mod sources;
mod suggestions;
#[cfg(test)]
mod tests;
pub(crate) mod tree;
mod wads;

use std::cmp::Reverse;
use std::sync::{Arc, OnceLock, PoisonError, RwLock, RwLockReadGuard};

use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::maps::MapCache;
use self::media::{MediaType, is_mod_shader};
use self::names::{has_extension, normalize_path, split_extension};
pub use self::sources::{EntitySpans, MapCompiler, MapSource};
use self::suggestions::Suggestions;
use self::tree::{Entry, Tree};
pub use self::wads::WadFile;
use crate::diagnostic::quoted;
use crate::{AssetKind, Diagnostic, fold_name};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FileError {
    #[error("no file `{0}` in any mod or content folder")]
    NotFound(String),
    #[error("{}: {}", .0.file, .0.message)]
    Unreadable(Diagnostic),
}

/// Who supplies a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Provider {
    /// The mod of this id.
    Mod(Arc<str>),
    /// A content folder, by its position in [`crate::Setup::content`].
    Content(usize),
    /// An archive that was named as a map.
    Map,
}

#[derive(Clone)]
pub(crate) struct Layer {
    pub tree: Arc<Tree>,
    /// Shows the tree's `art/` folder as the root.
    pub art: bool,
    pub provider: Provider,
    /// See [`crate::Setup::content_is_fallback`].
    pub is_fallback: bool,
}

impl Layer {
    pub fn new(tree: Arc<Tree>, provider: Provider) -> Self {
        Self { tree, art: false, provider, is_fallback: false }
    }

    /// The normalized paths at which this layer has files.
    fn entries(&self) -> impl Iterator<Item = (&str, &Entry)> {
        let prefix = if self.art { "art/" } else { "" };
        self.tree.entries.iter().filter_map(move |(path, entry)| Some((path.strip_prefix(prefix)?, entry)))
    }

    pub fn asset(&self, path: &str, entry: &Entry) -> Asset {
        let Self { tree, provider, is_fallback, .. } = self.clone();
        Asset { path: path.to_owned(), provider, is_fallback, tree, entry: entry.clone() }
    }
}

/// One file of one layer.
#[derive(Clone)]
pub struct Asset {
    /// Normalized.
    pub path: String,
    pub provider: Provider,
    is_fallback: bool,
    tree: Arc<Tree>,
    entry: Entry,
}

impl Asset {
    pub fn read(&self) -> Result<Vec<u8>, FileError> {
        self.tree.read(&self.entry).map_err(FileError::Unreadable)
    }

    pub fn size(&self) -> u64 {
        self.entry.size
    }

    /// Changes when the file does.
    pub fn stamp(&self) -> u64 {
        self.entry.stamp
    }

    /// The file on disk, or the archive followed by the path inside it.
    pub fn origin(&self) -> String {
        self.tree.describe(&self.entry.name)
    }

    /// The path from the provider's root, in its real letter case.
    pub fn spelling(&self) -> &str {
        &self.entry.name
    }
}

/// Every asset, by a path that ignores case and Unicode form, and accepts backslashes. A higher layer hides a lower one's file.
pub struct Files {
    /// Highest first. Only [`Files::map`] adds to them.
    layers: RwLock<Vec<Layer>>,
    maps: Arc<MapCache>,
    /// Of the map sources, when these files were listed.
    generation: u64,
    textures_stamp: OnceLock<u64>,
    /// The images above the fallback content, without their extensions.
    own_images: OnceLock<FxHashSet<String>>,
    suggestions: OnceLock<Suggestions>,
}

impl Files {
    /// `layers` come lowest first.
    pub(crate) fn new(mut layers: Vec<Layer>, maps: Arc<MapCache>) -> Self {
        layers.reverse();
        let generation = maps.sources.generation();
        let files = Self::of_layers(layers, maps, generation);
        files.maps.archives().into_iter().for_each(|tree| files.mount(tree));
        files
    }

    fn of_layers(layers: Vec<Layer>, maps: Arc<MapCache>, generation: u64) -> Self {
        let (textures_stamp, own_images, suggestions) = Default::default();
        Self { layers: RwLock::new(layers), maps, generation, textures_stamp, own_images, suggestions }
    }

    /// The same files, less those of the providers that `keep` turns down.
    #[must_use]
    pub fn filtered(&self, keep: impl Fn(&Provider) -> bool) -> Self {
        let layers = self.layers().iter().filter(|layer| keep(&layer.provider)).cloned().collect();
        Self::of_layers(layers, self.maps.clone(), self.generation)
    }

    fn layers(&self) -> RwLockReadGuard<'_, Vec<Layer>> {
        self.layers.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// Puts a map's archive above the content and below the mods, unless it is a layer already.
    fn mount(&self, tree: Arc<Tree>) {
        let mut layers = self.layers.write().unwrap_or_else(PoisonError::into_inner);
        layers.retain(|layer| layer.provider != Provider::Map || layer.tree.root != tree.root);
        if !layers.iter().any(|layer| layer.tree.root == tree.root) {
            let is_mod = |layer: &&Layer| matches!(&layer.provider, Provider::Mod(id) if &**id != crate::BASE);
            let below_mods = layers.iter().take_while(is_mod).count();
            layers.insert(below_mods, Layer::new(tree, Provider::Map));
        }
    }

    /// The first of `paths`, which are normalized, in the highest layer that has any.
    fn first_of(&self, paths: &[String]) -> Option<Asset> {
        let under_art: Vec<String> = paths.iter().map(|path| format!("art/{path}")).collect();
        self.layers().iter().find_map(|layer| {
            let keys = if layer.art { &under_art } else { paths };
            keys.iter().zip(paths).find_map(|(key, path)| Some(layer.asset(path, layer.tree.entries.get(key)?)))
        })
    }

    pub fn asset(&self, path: &str) -> Option<Asset> {
        self.first_of(&[normalize_path(path)?])
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>, FileError> {
        self.asset(path).ok_or_else(|| FileError::NotFound(path.to_owned()))?.read()
    }

    pub fn exists(&self, path: &str) -> bool {
        self.asset(path).is_some()
    }

    /// Whether `part` exists and belongs with `model`. `base`'s parts fit only its own models, not those that hide them.
    pub fn accompanies(&self, part: &str, model: &str) -> bool {
        let is_base = |asset: Asset| matches!(&asset.provider, Provider::Mod(id) if &**id == crate::BASE);
        !self.is_withheld(part, model)
            && self.asset(part).is_some_and(|part| !is_base(part) || self.asset(model).is_some_and(is_base))
    }

    /// Changes when the file does.
    pub fn stamp(&self, path: &str) -> Option<u64> {
        self.asset(path).map(|asset| asset.stamp())
    }

    /// The file on disk, or the archive followed by the path inside it.
    pub fn origin(&self, path: &str) -> Option<String> {
        self.asset(path).map(|asset| asset.origin())
    }

    /// The normalized paths that start with `prefix` and have `extension` (any, if it is empty), sorted.
    pub fn list(&self, prefix: &str, extension: &str) -> Vec<String> {
        let prefix = fold_name(prefix.replace('\\', "/"));
        let extension = extension.trim_start_matches('.');
        let wanted =
            |path: &&str| path.starts_with(&prefix) && (extension.is_empty() || has_extension(path, &[extension]));
        let layers = self.layers();
        let paths = layers.iter().flat_map(Layer::entries).map(|(path, _)| path).filter(wanted);
        let mut paths: Vec<String> = paths.map(str::to_owned).collect();
        paths.sort_unstable();
        paths.dedup();
        paths
    }

    /// The path of the image that `name` means. Its extension is only a hint: a higher layer wins with any.
    pub fn find_image(&self, name: &str) -> Option<String> {
        self.find_with_any_extension(name, MediaType::Image).map(|asset| asset.path)
    }

    /// As [`Files::find_image`], for a sound.
    pub fn find_sound(&self, name: &str) -> Option<String> {
        self.find_with_any_extension(name, MediaType::Sound).map(|asset| asset.path)
    }

    /// A file in a format that cannot be read is found last of all, so that reading it says what is wrong.
    fn find_with_any_extension(&self, name: &str, media_type: MediaType) -> Option<Asset> {
        let name = normalize_path(name)?;
        let (stem, extension) = split_extension(&name);
        let is_readable = media_type.extensions().contains(&extension);
        // The dot may be part of the name.
        let stems = [(!extension.is_empty() && !is_readable).then_some(&*name), Some(stem)];
        let paths = |exact: bool, extensions: &[&str]| {
            let each = stems.iter().flatten().flat_map(|stem| extensions.iter().map(move |it| format!("{stem}.{it}")));
            exact.then(|| name.clone()).into_iter().chain(each).collect::<Vec<_>>()
        };
        self.first_of(&paths(is_readable, media_type.extensions()))
            .or_else(|| self.first_of(&paths(true, media_type.unreadable_extensions())))
    }

    /// The existing path that `path` is most likely a typo of.
    pub fn nearest(&self, path: &str) -> Option<String> {
        let index = || self.layers().iter().flat_map(Layer::entries).map(|(path, _)| path).collect();
        self.suggestions.get_or_init(index).nearest(&normalize_path(path)?)
    }

    /// Every `scripts/*.shader`, in precedence order: the first definition of a name wins.
    ///
    /// They go by their layers, highest first. A content folder keeps Quake III's rules,
    /// which its maps were lit and textured under: a later pk3 replaces a script of the same file name, but among
    /// different scripts the oldest pk3's last one wins. Scripts of different providers never hide each other.
    pub fn shader_scripts(&self) -> Vec<Asset> {
        let is_script = |path: &str| {
            path.strip_prefix("scripts/").is_some_and(|name| name.ends_with(".shader") && !name.contains('/'))
        };
        let mut scripts = Vec::new();
        for layers in self.layers().chunk_by(|a, b| a.provider == b.provider) {
            let mut seen = FxHashSet::default();
            let mut found = Vec::new();
            for (depth, layer) in layers.iter().enumerate() {
                let visible = layer.entries().filter(|(path, _)| is_script(path) && seen.insert(*path));
                // A content folder's top layer is its loose files, which are the user's own work.
                let is_pk3 = matches!(layer.provider, Provider::Content(_)) && depth > 0;
                let rank = if is_pk3 { layers.len() - depth } else { depth };
                found.extend(visible.map(|(path, entry)| (rank, layer.asset(path, entry))));
            }
            found.sort_by_cached_key(|(rank, asset)| (*rank, Reverse((asset.entry.index, asset.path.clone()))));
            scripts.extend(found.into_iter().map(|(_, asset)| asset));
        }
        scripts
    }

    /// The script that defines each shader. Look a use up by its [`shader_name`](brushfire_formats::name::shader_name).
    pub fn shader_names(&self) -> FxHashMap<String, Asset> {
        let mut names = FxHashMap::default();
        for asset in self.shader_scripts() {
            let Some(script) = asset.shader_script() else { continue };
            for definition in script.definitions {
                if !self.hides_shader(&asset, &definition.name) {
                    names.entry(definition.name).or_insert_with(|| asset.clone());
                }
            }
        }
        names
    }

    /// The file behind a reference of the given kind, if there is one.
    pub fn find(&self, kind: AssetKind, name: &str) -> Option<Asset> {
        match kind {
            AssetKind::Texture if is_mod_shader(name) => self.asset(name),
            AssetKind::Texture => self.find_with_any_extension(name, MediaType::Image),
            AssetKind::Sound => self.find_with_any_extension(name, MediaType::Sound),
            AssetKind::Model => self.level_file(name),
            AssetKind::Any => self.asset(name),
        }
    }

    /// The message for a reference that finds nothing, or no image that can be read.
    pub fn explain_missing(&self, kind: AssetKind, name: &str) -> String {
        if kind == AssetKind::Texture
            && let Some(asset) = self.find(kind, name)
            && let Err(why) = asset.image()
        {
            return format!("{}: {why}", quoted(&asset.path));
        }
        let noun = match kind {
            AssetKind::Model => "model",
            AssetKind::Texture => "image or shader",
            AssetKind::Sound => "sound",
            AssetKind::Any => "file",
        };
        let hint = self.nearest(name).map(|nearest| format!("; did you mean `{nearest}`?"));
        format!("there is no {noun} {}{}", quoted(name), hint.unwrap_or_default())
    }
}
