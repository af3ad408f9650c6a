//! The map compiler: a `.map` as TrenchBroom or NetRadiant saves it, to a lit Quake III map (IBSP 46).
//!
//! The steps, in order: `source` reads the text, `level` builds solids, `interior` partitions space and finds leaks,
//! `surfaces` and `t_junctions` make what is drawn, then `visibility`, `light`, `assemble` and `write`. The same source and
//! textures always give the same bytes, on any number of cores.

mod assemble;
mod brush;
mod bvh;
mod caching_compiler;
mod curve;
mod geometry;
mod interior;
mod job;
mod level;
mod light;
mod material;
mod provenance;
mod source;
mod surfaces;
mod t_junctions;
#[cfg(test)]
mod tests;
mod tree;
mod visibility;
mod write;

use std::path::Path;

use brushfire_content::{Diagnostic, Files, MapSource, Severity, sort_diagnostics, write_atomically};
use glam::DVec3;

pub use self::caching_compiler::{BakeMode, CachingCompiler};
use self::job::Problem;
pub use self::job::{Job, ProgressFn, Quality};
use self::level::Level;
pub use self::provenance::is_baked_from;

/// Raised when a source would compile differently than it did when it was cached.
const CACHE_REVISION: u32 = 2;

/// Keep one for many compiles: it remembers the textures.
#[derive(Default)]
pub struct Compiler {
    textures: material::TextureCache,
}

/// A source that has been read, with all that it needs of its textures.
pub struct PreparedMap {
    file: String,
    level: Level,
    warnings: Vec<Problem>,
    fingerprint: u64,
    /// Equal for sources that compile alike, textures included.
    digest: u64,
}

pub struct CompileResult {
    pub bsp: Result<Vec<u8>, Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    /// After a leak, the text of a point file: a line from the entity to the void, which editors can show.
    pub point_file: Option<String>,
}

impl Compiler {
    /// `file` names the source in diagnostics. Its textures and shader scripts come from `files`.
    pub fn prepare(&self, file: &str, source: &[u8], files: &Files) -> Result<PreparedMap, Diagnostic> {
        let (text, mut warnings) = (brushfire_content::decode_leniently(source), Vec::new());
        let level = source::parse(&text).and_then(|source| Level::new(source, files, &self.textures, &mut warnings));
        let level = level.map_err(|problem| problem.in_file(file, Severity::Error).quoting(&text))?;
        let fingerprint = provenance::fingerprint(&text);
        let materials = format!("{CACHE_REVISION} {:?}", level.materials);
        let digest = xxhash_rust::xxh3::xxh3_64_with_seed(materials.as_bytes(), fingerprint);
        Ok(PreparedMap { file: file.to_owned(), level, warnings, fingerprint, digest })
    }
}

/// The entities of a source that are not in an omitted layer, as they are written.
fn entities(file: &str, source: &[u8]) -> Option<MapSource> {
    let mut sources = source::parse(&brushfire_content::decode_leniently(source)).ok()?;
    level::drop_omitted_layers(&mut sources);
    let (entities, key_lines) = sources.into_iter().map(|it| (it.keys, it.key_lines)).unzip();
    Some(MapSource { file: file.to_owned(), entities, key_lines })
}

impl PreparedMap {
    /// About its brushes, textures and entities.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        self.warnings.iter().map(|problem| problem.in_file(&self.file, Severity::Warning)).collect()
    }

    pub fn compile(&self, job: &Job) -> CompileResult {
        let (mut more, mut leak_path, mut warnings) = (Vec::new(), Vec::new(), self.warnings());
        let bsp = self.build(job, &mut more, &mut leak_path).map_err(|it| it.in_file(&self.file, Severity::Error));
        warnings.extend(more.iter().map(|problem| problem.in_file(&self.file, Severity::Warning)));
        sort_diagnostics(&mut warnings);
        let points: String = leak_path.iter().map(|DVec3 { x, y, z }| format!("{x:.2} {y:.2} {z:.2}\n")).collect();
        CompileResult { bsp, warnings, point_file: (!points.is_empty()).then_some(points) }
    }

    fn build(&self, job: &Job, warnings: &mut Vec<Problem>, leak_path: &mut Vec<DVec3>) -> Result<Vec<u8>, Problem> {
        let level = &self.level;
        (job.progress)("space", 0.0);
        let tree = interior::partition(level, leak_path)?;
        job.check()?;
        (job.progress)("faces", 0.0);
        let mut surfaces = surfaces::find(level, &tree);
        t_junctions::triangulate(&mut surfaces, &level.materials);
        let visibility = visibility::solve(&tree, job)?;
        let lighting = light::bake(level, &tree, &visibility, &mut surfaces, job, warnings)?;
        let bsp = assemble::assemble(level, &tree, &visibility.sees, &surfaces, lighting);
        Ok(write::to_bytes(&bsp, &provenance::line(self.fingerprint, job.quality)))
    }
}

impl CompileResult {
    /// Writes the point file of a leak beside `source`, and adds its name to the error.
    pub fn save_point_file(&mut self, source: &Path) {
        let (Some(points), Err(error)) = (&self.point_file, &mut self.bsp) else { return };
        let path = source.with_extension("lin");
        // The map may have come with a stranger's mod, and a link in it must not steer this write elsewhere.
        let written = if path.is_symlink() {
            Err(std::io::Error::other("it is a link"))
        } else {
            write_atomically(&path, points.as_bytes())
        };
        error.message += &match written {
            Ok(()) => format!("; the point file {} shows the way out", path.display()),
            Err(why) => format!("; the point file {} cannot be written: {why}", path.display()),
        };
    }
}
