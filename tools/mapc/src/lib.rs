//! The map compiler: a `.map` as TrenchBroom or NetRadiant saves it, to a lit Quake III map (IBSP 46).
//!
//! The steps, in order: `source` reads the text, `level` builds solids, `interior` partitions space and finds leaks,
//! `surfaces` and `seams` make what is drawn, then `visibility`, `light`, `assemble` and `write`. The same source and
//! textures always give the same bytes, on any number of cores.

mod assemble;
mod brush;
mod bvh;
mod curve;
mod foundry;
mod geometry;
mod interior;
mod job;
mod level;
mod light;
mod mark;
mod material;
mod seams;
mod source;
mod surfaces;
#[cfg(test)]
mod tests;
mod tree;
mod visibility;
mod write;

use std::path::Path;

use brushfire_content::{Diagnostic, Files, MapSource, Severity, tidy, write_atomically};
use glam::DVec3;

pub use self::foundry::{Baking, Foundry};
use self::job::Problem;
pub use self::job::{Job, Progress, Quality};
use self::level::Level;
pub use self::mark::is_baked_from;

/// Raised when a source would compile differently than it did when it was cached.
const CACHE_REVISION: u32 = 2;

/// Keep one for many compiles: it remembers the textures.
#[derive(Default)]
pub struct Compiler {
    pictures: material::Pictures,
}

/// A source that has been read, with all that it needs of its textures.
pub struct Prepared {
    file: String,
    level: Level,
    warnings: Vec<Problem>,
    fingerprint: u64,
    /// Equal for sources that compile alike, textures included.
    digest: u64,
}

pub struct Outcome {
    pub bsp: Result<Vec<u8>, Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    /// After a leak, the text of a point file: a line from the entity to the void, which editors can show.
    pub point_file: Option<String>,
}

impl Compiler {
    /// `file` names the source in diagnostics. Its textures and shader scripts come from `files`.
    pub fn prepare(&self, file: &str, source: &[u8], files: &Files) -> Result<Prepared, Diagnostic> {
        let (text, mut warnings) = (brushfire_content::decode_leniently(source), Vec::new());
        let level = source::parse(&text).and_then(|source| Level::new(source, files, &self.pictures, &mut warnings));
        let level = level.map_err(|problem| problem.in_file(file, Severity::Error).quoting(&text))?;
        let fingerprint = mark::fingerprint(&text);
        let digest = xxhash_rust::xxh3::xxh3_64_with_seed(
            format!("{CACHE_REVISION} {:?}", level.materials).as_bytes(),
            fingerprint,
        );
        Ok(Prepared { file: file.to_owned(), level, warnings, fingerprint, digest })
    }
}

/// The entities of a source that are not in an omitted layer, as they are written.
fn entities(file: &str, source: &[u8]) -> Option<MapSource> {
    let mut sources = source::parse(&brushfire_content::decode_leniently(source)).ok()?;
    level::drop_omitted_layers(&mut sources);
    let (entities, key_lines) = sources.into_iter().map(|it| (it.keys, it.key_lines)).unzip();
    Some(MapSource { file: file.to_owned(), entities, key_lines })
}

impl Prepared {
    /// About its brushes, textures and entities.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        self.warnings.iter().map(|problem| problem.in_file(&self.file, Severity::Warning)).collect()
    }

    pub fn compile(&self, job: &Job) -> Outcome {
        let (mut more, mut way_out, mut warnings) = (Vec::new(), Vec::new(), self.warnings());
        let bsp = self.build(job, &mut more, &mut way_out).map_err(|it| it.in_file(&self.file, Severity::Error));
        warnings.extend(more.iter().map(|problem| problem.in_file(&self.file, Severity::Warning)));
        tidy(&mut warnings);
        let points: String = way_out.iter().map(|DVec3 { x, y, z }| format!("{x:.2} {y:.2} {z:.2}\n")).collect();
        Outcome { bsp, warnings, point_file: (!points.is_empty()).then_some(points) }
    }

    fn build(&self, job: &Job, warnings: &mut Vec<Problem>, way_out: &mut Vec<DVec3>) -> Result<Vec<u8>, Problem> {
        let level = &self.level;
        (job.progress)("space", 0.0);
        let tree = interior::partition(level, way_out)?;
        job.check()?;
        (job.progress)("faces", 0.0);
        let mut surfaces = surfaces::find(level, &tree);
        seams::triangulate(&mut surfaces, &level.materials);
        let visibility = visibility::solve(&tree, job)?;
        let lighting = light::bake(level, &tree, &visibility, &mut surfaces, job, warnings)?;
        let bsp = assemble::assemble(level, &tree, &visibility.sees, &surfaces, lighting);
        Ok(write::to_bytes(&bsp, &mark::line(self.fingerprint, job.quality)))
    }
}

impl Outcome {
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
