//! Lets a `.map` stand in for the `.bsp` of the same name. The compiler itself is handed in from outside.

use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use brushfire_formats::bsp::Bsp;
use brushfire_formats::entities::Entity;

use super::media::MediaType;
use super::names::{has_extension, is_level, normalize_path, split_extension};
use super::tree::{Entry, hash_of, read_file, unreadable_file};
use super::{Asset, Files, Layer, Provider};
use crate::{Diagnostic, limits, lock};

/// Each [`Files`] that is still in use must find its own result again, and several are while a reload is under way.
const COMPILES_KEPT: usize = 6;

pub trait MapCompiler: fmt::Debug + Send + Sync {
    /// The level that `source` describes. It may be a draft: see [`MapCompiler::improvements`].
    fn level(&self, file: &str, source: &[u8], files: &Files) -> Result<Arc<Bsp>, Diagnostic>;

    /// Whether `compiled` is this compiler's work, and was made from something other than `source`.
    fn is_stale(&self, compiled: &[u8], source: &[u8]) -> bool;

    /// `None` if the source cannot be read.
    fn entities(&self, file: &str, text: &str) -> Option<MapSource>;

    /// Rises whenever [`MapCompiler::level`] has something better than a draft that it gave earlier.
    fn improvements(&self) -> u64;
}

/// The entities of a `.map`, as they are written.
pub struct MapSource {
    /// For messages.
    pub file: String,
    pub entities: Vec<Entity>,
    /// For each entity, the line of each of its keys.
    pub key_lines: Vec<Vec<u32>>,
    pub spans: Vec<EntitySpans>,
}

/// Where an entity is in the text of a `.map`, in bytes.
#[derive(Clone, Debug, Default)]
pub struct EntitySpans {
    /// From brace to brace.
    pub whole: Range<usize>,
    /// For each key, from its first quote to its value's last.
    pub pairs: Vec<Range<usize>>,
    /// The same values, without their quotes.
    pub values: Vec<Range<usize>>,
    pub has_brushes: bool,
}

/// What was compiled, which outlives a scan.
#[derive(Default)]
pub(crate) struct MapSources {
    pub compiler: Option<Arc<dyn MapCompiler>>,
    /// The last one asked for is last.
    compiles: Mutex<Vec<CachedCompile>>,
    /// Rises with each change that no scan would see.
    generation: AtomicU64,
    /// The compiler's count at the last [`MapSources::poll`].
    improvements: AtomicU64,
    /// The last source that was named by a path on disk, with its stamp then.
    outside: Mutex<Option<(String, Option<u64>)>>,
}

struct CachedCompile {
    mesh: String,
    /// Of everything that it depends on.
    stamp: u64,
    /// `None` if the `.bsp` beside the source will do.
    level: Result<Option<Arc<Bsp>>, Diagnostic>,
}

fn stamp_on_disk(path: &str) -> Option<u64> {
    Some(Entry::on_disk(String::new(), &Path::new(path).metadata().ok()?).stamp)
}

impl MapSources {
    pub fn new(compiler: Option<Arc<dyn MapCompiler>>) -> Self {
        Self { compiler, ..Self::default() }
    }

    pub fn generation(&self) -> u64 {
        self.generation.load(Ordering::Relaxed)
    }

    /// Whether a bake has finished, or a source outside every mod has been saved, since the last call.
    pub fn poll(&self) -> bool {
        let improvements = self.compiler.as_ref().map_or(0, |compiler| compiler.improvements());
        let baked = self.improvements.swap(improvements, Ordering::Relaxed) != improvements;
        let saved = lock(&self.outside).as_mut().is_some_and(|(path, stamp)| {
            let now = stamp_on_disk(path);
            std::mem::replace(stamp, now) != now
        });
        self.generation.fetch_add(u64::from(baked || saved), Ordering::Relaxed);
        baked || saved
    }
}

enum Source {
    /// With the `.bsp` beside it, if that is what was asked for.
    Asset(Asset, Option<Box<Asset>>),
    Disk,
}

impl Source {
    /// Its name in messages, and its bytes.
    fn read(&self, mesh: &str) -> Result<(String, Vec<u8>), Diagnostic> {
        match self {
            Self::Asset(source, _) => Ok((source.origin(), source.tree.read(&source.entry)?)),
            Self::Disk => {
                let text = read_file(Path::new(mesh), limits::FILE_BYTES);
                Ok((mesh.to_owned(), text.map_err(|error| unreadable_file(mesh, &error))?))
            }
        }
    }
}

impl Files {
    /// What to ask [`Files::map`] for, given the name of a map under `maps/`, or a path.
    pub fn find_map(&self, name: &str) -> Option<String> {
        if self.redirected_map(name).is_some() {
            return Some(name.into());
        }
        let stem = if has_extension(name, &["bsp", "map"]) { split_extension(name).0 } else { name };
        let in_maps = format!("maps/{stem}.bsp");
        let is_source_on_disk = has_extension(name, &["map"]) && Path::new(name).is_file();
        if !is_source_on_disk && self.level_file(&in_maps).is_some() {
            Some(in_maps)
        } else {
            is_level(name).then(|| name.into())
        }
    }

    /// The names of the maps under `maps/`, compiled or not, sorted.
    pub fn map_names(&self) -> Vec<String> {
        let paths = self.list("maps/", "").into_iter().filter(|path| has_extension(path, &["bsp", "map"]));
        let mut names: Vec<String> = paths.map(|path| split_extension(&path["maps/".len()..]).0.to_owned()).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// Compiles the source that is being played, if it has changed, so that whoever asks next need not wait.
    pub fn prepare_map(&self) {
        let last = lock(&self.maps.sources.compiles).last().map(|compile| compile.mesh.clone());
        if let Some(mesh) = last {
            self.compiled_stamp(&mesh);
        }
    }

    /// Changes when the level that is compiled for `mesh` does.
    pub fn compiled_stamp(&self, mesh: &str) -> Option<usize> {
        let mesh = self.map_path(mesh);
        self.compiled(&mesh).ok().flatten().map(|level| Arc::as_ptr(&level).addr())
    }

    /// The one file of a mod or of the content that the level is made from: its source, if that is what is played.
    pub fn map_asset(&self, mesh: &str) -> Option<Asset> {
        let mesh = self.map_path(mesh);
        match self.source_of(&mesh) {
            Some(Source::Asset(source, _)) if self.compiled_stamp(&mesh).is_some() => Some(source),
            _ => self.level_file(&mesh),
        }
    }

    /// What the level at `mesh` is made from, if that is here.
    pub fn map_source(&self, mesh: &str) -> Option<MapSource> {
        let mesh = self.map_path(mesh);
        let (file, text) = self.source_of(&mesh)?.read(&mesh).ok()?;
        self.parse_map_source(&file, &crate::decode_leniently(&text))
    }

    pub(crate) fn parse_map_source(&self, file: &str, text: &str) -> Option<MapSource> {
        self.maps.sources.compiler.as_ref()?.entities(file, text)
    }

    /// The `.map` whose edits would change the level at `mesh`, and the mod that it is in, if any.
    pub(crate) fn source_in_play(&self, mesh: &str) -> Option<(String, Option<Provider>)> {
        let (mesh, compiler) = (self.map_path(mesh), self.maps.sources.compiler.as_ref()?);
        let Source::Asset(source, beside) = self.source_of(&mesh)? else { return Some((mesh, None)) };
        // Another compiler's work is never compiled again.
        let follows = beside.is_none_or(|bsp| bsp.read().is_ok_and(|bsp| compiler.is_stale(&bsp, &[])));
        follows.then(|| (source.origin(), Some(source.provider)))
    }

    /// The file at `path`; for a `.bsp`, its source will do.
    pub(super) fn level_file(&self, path: &str) -> Option<Asset> {
        let path = normalize_path(path)?;
        let source = path.strip_suffix(".bsp").map(|stem| format!("{stem}.map"));
        self.first_of(&Vec::from_iter([path].into_iter().chain(source)))
    }

    fn source_of(&self, mesh: &str) -> Option<Source> {
        let (disk, is_source) = (Path::new(mesh), has_extension(mesh, &["map"]));
        match self.level_file(mesh).filter(|_| !(disk.is_absolute() && disk.exists())) {
            None => (is_source && disk.is_file()).then_some(Source::Disk),
            Some(found) if found.path.ends_with(".map") => Some(Source::Asset(found, None)),
            Some(compiled) => {
                let source = self.asset(&format!("{}.map", compiled.path.strip_suffix(".bsp")?))?;
                (source.provider == compiled.provider).then_some(Source::Asset(source, Some(compiled.into())))
            }
        }
    }

    /// `None` if `mesh` has no source, or has a `.bsp` that will do.
    pub(super) fn compiled(&self, mesh: &str) -> Result<Option<Arc<Bsp>>, Diagnostic> {
        let sources = &self.maps.sources;
        let (Some(compiler), Some(source)) = (&sources.compiler, self.source_of(mesh)) else { return Ok(None) };
        let stamps = match &source {
            Source::Asset(source, beside) => {
                Some((source.origin(), source.stamp(), beside.as_deref().map(Asset::stamp)))
            }
            // A change to it raises the generation.
            Source::Disk => {
                let mut outside = lock(&sources.outside);
                outside.take_if(|(path, _)| path != mesh);
                outside.get_or_insert_with(|| (mesh.to_owned(), stamp_on_disk(mesh)));
                None
            }
        };
        let stamp = hash_of((stamps, self.generation, self.textures_stamp()));
        let known = |compiles: &mut Vec<CachedCompile>| {
            let index = compiles.iter().position(|compile| compile.mesh == mesh && compile.stamp == stamp)?;
            compiles[index..].rotate_left(1);
            compiles.last().map(|compile| compile.level.clone())
        };
        if let Some(level) = known(&mut lock(&sources.compiles)) {
            return level;
        }
        // Not under the lock: the game goes on asking for the old level meanwhile.
        let level = source.read(mesh).and_then(|(file, text)| match &source {
            Source::Asset(_, Some(bsp)) if !compiler.is_stale(&bsp.tree.read(&bsp.entry)?, &text) => Ok(None),
            _ => compiler.level(&file, &text, self).map(Some),
        });
        let mut compiles = lock(&sources.compiles);
        known(&mut compiles).unwrap_or_else(|| {
            if compiles.len() == COMPILES_KEPT {
                compiles.remove(0);
            }
            compiles.push(CachedCompile { mesh: mesh.to_owned(), stamp, level: level.clone() });
            level
        })
    }

    /// Changes when any file does that may be compiled into a map.
    fn textures_stamp(&self) -> u64 {
        *self.textures_stamp.get_or_init(|| {
            let layers = self.layers();
            let entries = layers.iter().flat_map(Layer::entries);
            let textures = entries.filter(|(path, _)| {
                MediaType::of(path).is_some_and(|it| it != MediaType::Sound)
                    || has_extension(path, &["shader", "wad", "lmp", "mtl", "bin", "skin"])
            });
            textures.fold(0, |sum, (path, entry)| hash_of((path, entry.stamp)).wrapping_add(sum))
        })
    }
}
