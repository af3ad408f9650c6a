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
    map: Arc<PreparedMap>,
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

    /// The compiled map, and whether it has had the full bake.
    fn fetch(&self, map: &PreparedMap, allows_leak: bool) -> Result<(Bsp, Quality), Diagnostic> {
        let (quality, progress) = match self.baking {
            BakeMode::Wait => (Quality::Full, self.progress),
            BakeMode::Skip | BakeMode::Background => (Quality::Quick, (|_, _| {}) as _),
        };
        for quality in [Quality::Full, quality] {
            if let Some(level) = self.cache.take(map, quality) {
                map.warnings().iter().for_each(self.warn);
                return Ok((level, quality));
            }
        }
        let mut outcome = map.compile(&Job { quality, allows_leak, progress: &progress, cancel: None });
        if Path::new(&map.file).is_file() {
            outcome.save_point_file(Path::new(&map.file));
        }
        outcome.warnings.iter().for_each(self.warn);
        let bytes = outcome.bsp?;
        self.cache.store(map, quality, &bytes);
        Ok((Bsp::parse(&bytes).map_err(|error| Diagnostic::error(&map.file, error.to_string()))?, quality))
    }

    /// The compiled file of a source to ship, from the cache if it is there. A leak is an error.
    pub fn bytes(&self, file: &str, source: &[u8], files: &Files) -> Result<Vec<u8>, Diagnostic> {
        let map = self.compiler.prepare(file, source, files)?;
        self.fetch(&map, false).map(|(level, quality)| map.to_bytes(&level, quality))
    }

    fn level_now(&self, file: &str, source: &[u8], files: &Files) -> Result<Arc<Bsp>, Diagnostic> {
        let map = Arc::new(self.compiler.prepare(file, source, files)?);
        let latest = || self.cache.latest.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(latest) = latest().as_mut().filter(|latest| latest.map.digest == map.digest) {
            if latest.map.fingerprint == map.fingerprint {
                return Ok(latest.level.clone());
            }
            // Only entities have changed, so the light stays, and so does a bake that is under way.
            if let Some(level) = map.refit(&latest.level) {
                map.warnings().iter().for_each(self.warn);
                (latest.map, latest.level) = (map, Arc::new(level));
                return Ok(latest.level.clone());
            }
        }
        if let Some(superseded) = latest().take() {
            superseded.cancel.store(true, Ordering::Relaxed);
        }
        let (level, quality) = self.fetch(&map, true)?;
        let (level, cancel) = (Arc::new(level), Arc::new(AtomicBool::new(false)));
        *latest() = Some(Latest { map: map.clone(), level: level.clone(), cancel: cancel.clone() });
        if quality != Quality::Full && self.baking == BakeMode::Background {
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

    fn entities(&self, file: &str, text: &str) -> Option<MapSource> {
        crate::entities(file, text)
    }

    fn improvements(&self) -> u64 {
        self.cache.improvements.load(Ordering::Relaxed)
    }
}

impl BakeCache {
    fn path(&self, map: &PreparedMap, quality: Quality) -> PathBuf {
        self.folder.join(format!("{:016x}{}.bsp", map.digest, if quality == Quality::Full { "" } else { "-draft" }))
    }

    fn take(&self, map: &PreparedMap, quality: Quality) -> Option<Bsp> {
        map.refit(&Bsp::parse(&fs::read(self.path(map, quality)).ok()?).ok()?)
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
        let job = Job { allows_leak: true, cancel: Some(cancel), ..Job::new(Quality::Full) };
        let Ok(bytes) = map.compile(&job).bsp else { return };
        self.store(map, Quality::Full, &bytes);
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        let latest = latest.as_mut().filter(|it| std::ptr::eq(&*it.cancel, cancel));
        if let (Some(latest), Ok(level)) = (latest, Bsp::parse(&bytes)) {
            latest.level = Arc::new(Bsp { entities: latest.level.entities.clone(), ..level });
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
