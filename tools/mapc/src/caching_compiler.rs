//! Compiles maps as a game asks for them: a draft at once, the full bake behind it, and both kept on disk.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::{fmt, fs, thread};

use brushfire_content::{Diagnostic, Files, MapCompiler, MapSource, write_atomically};
use brushfire_formats::bsp::Bsp;

use crate::{Compiler, Job, PreparedMap, Quality, provenance};

/// The cache forgets the oldest maps beyond this many.
const CACHED_MAPS: usize = 32;

/// What to do about a map that has not had its full bake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BakeMode {
    /// A draft will do. It plays exactly as the finished map does.
    Skip,
    Background,
    Wait,
}

pub struct CachingCompiler {
    baking: BakeMode,
    compiler: Compiler,
    cache: Arc<BakeCache>,
    /// Hears the warnings, and the progress of a bake that is waited for.
    pub warn: fn(&Diagnostic),
    pub progress: fn(&'static str, f32),
}

struct BakeCache {
    folder: PathBuf,
    latest: Mutex<Option<Latest>>,
    improvements: AtomicU64,
}

struct Latest {
    digest: u64,
    level: Arc<Bsp>,
    /// Ends its bake, if one is running.
    cancel: Arc<AtomicBool>,
}

impl fmt::Debug for CachingCompiler {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "CachingCompiler({:?})", self.baking)
    }
}

impl CachingCompiler {
    /// `cache` is a folder of its own.
    pub fn new(cache: PathBuf, baking: BakeMode) -> Self {
        let cache = Arc::new(BakeCache { folder: cache, latest: Mutex::default(), improvements: AtomicU64::new(0) });
        Self { baking, compiler: Compiler::default(), cache, warn: |_| {}, progress: |_, _| {} }
    }

    /// The compiled file of a source, and whether it has had the full bake.
    fn fetch(&self, map: &PreparedMap) -> Result<(Vec<u8>, bool), Diagnostic> {
        let (quality, progress) = match self.baking {
            BakeMode::Wait => (Quality::Full, self.progress),
            BakeMode::Skip | BakeMode::Background => (Quality::Quick, (|_, _| {}) as _),
        };
        for quality in [Quality::Full, quality] {
            if let Some(bytes) = self.cache.take(map, quality) {
                map.warnings().iter().for_each(self.warn);
                return Ok((bytes, quality == Quality::Full));
            }
        }
        let mut outcome = map.compile(&Job { quality, progress: &progress, cancel: None });
        if Path::new(&map.file).is_file() {
            outcome.save_point_file(Path::new(&map.file));
        }
        outcome.warnings.iter().for_each(self.warn);
        let bytes = outcome.bsp?;
        self.cache.store(map, quality, &bytes);
        Ok((bytes, quality == Quality::Full))
    }

    /// The compiled file of a source, from the cache if it is there.
    pub fn bytes(&self, file: &str, source: &[u8], files: &Files) -> Result<Vec<u8>, Diagnostic> {
        Ok(self.fetch(&self.compiler.prepare(file, source, files)?)?.0)
    }

    fn level_now(&self, file: &str, source: &[u8], files: &Files) -> Result<Arc<Bsp>, Diagnostic> {
        let map = self.compiler.prepare(file, source, files)?;
        let latest = || self.cache.latest.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(latest) = latest().as_ref().filter(|latest| latest.digest == map.digest) {
            return Ok(latest.level.clone());
        }
        if let Some(superseded) = latest().take() {
            superseded.cancel.store(true, Ordering::Relaxed);
        }
        let (bytes, finished) = self.fetch(&map)?;
        let level = Arc::new(Bsp::parse(&bytes).map_err(|error| Diagnostic::error(file, error.to_string()))?);
        let cancel = Arc::new(AtomicBool::new(false));
        *latest() = Some(Latest { digest: map.digest, level: level.clone(), cancel: cancel.clone() });
        if !finished && self.baking == BakeMode::Background {
            let cache = self.cache.clone();
            // One core is left to the game.
            let threads = thread::available_parallelism().map_or(1, |cores| (cores.get() - 1).max(1));
            thread::spawn(move || on_own_threads(threads, || cache.bake(&map, &cancel)));
        }
        Ok(level)
    }
}

impl MapCompiler for CachingCompiler {
    fn level(&self, file: &str, source: &[u8], files: &Files) -> Result<Arc<Bsp>, Diagnostic> {
        on_own_threads(0, || self.level_now(file, source, files))
    }

    fn is_stale(&self, compiled: &[u8], source: &[u8]) -> bool {
        provenance::is_ours(compiled) && !provenance::is_baked_from(compiled, source)
    }

    fn entities(&self, file: &str, source: &[u8]) -> Option<MapSource> {
        crate::entities(file, source)
    }

    fn improvements(&self) -> u64 {
        self.cache.improvements.load(Ordering::Relaxed)
    }
}

impl BakeCache {
    fn path(&self, map: &PreparedMap, quality: Quality) -> PathBuf {
        self.folder.join(format!("{:016x}{}.bsp", map.digest, if quality == Quality::Full { "" } else { "-draft" }))
    }

    fn take(&self, map: &PreparedMap, quality: Quality) -> Option<Vec<u8>> {
        fs::read(self.path(map, quality)).ok().filter(|bytes| Bsp::parse(bytes).is_ok())
    }

    /// A cache that cannot be written only costs time, so failures pass in silence.
    fn store(&self, map: &PreparedMap, quality: Quality, bytes: &[u8]) {
        let _ = write_atomically(&self.path(map, quality), bytes);
        let files = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut maps: Vec<_> = files.filter_map(|it| Some((it.metadata().ok()?.modified().ok()?, it.path()))).collect();
        maps.retain(|(_, path)| path.extension().is_some_and(|extension| extension == "bsp"));
        maps.sort();
        maps.iter().rev().skip(CACHED_MAPS).for_each(|(_, path)| drop(fs::remove_file(path)));
    }

    fn bake(&self, map: &PreparedMap, cancel: &AtomicBool) {
        let Ok(bytes) = map.compile(&Job { cancel: Some(cancel), ..Job::new(Quality::Full) }).bsp else { return };
        self.store(map, Quality::Full, &bytes);
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        if let (Some(latest), Ok(level)) = (latest.as_mut().filter(|it| it.digest == map.digest), Bsp::parse(&bytes)) {
            latest.level = Arc::new(level);
            self.improvements.fetch_add(1, Ordering::Relaxed);
        }
    }
}

/// Keeps a compile out of the shared pool, where the frames of a running game would queue behind it.
/// Zero threads means one for each core.
fn on_own_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    match rayon::ThreadPoolBuilder::new().num_threads(threads).thread_name(|index| format!("mapc-{index}")).build() {
        Ok(pool) => pool.install(work),
        Err(_) => work(),
    }
}
