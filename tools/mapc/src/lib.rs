//! The map compiler: a `.map` as TrenchBroom or NetRadiant saves it, to a lit Quake III map (IBSP 46).
//!
//! The steps, in order: `source` reads the text, `level` builds solids, `interior` partitions space and finds leaks,
//! `surfaces`, `t_junctions` and `smoothing` make what is drawn, then `visibility`, `light`, `skybox`, `assemble` and
//! `write`. The same source and textures always give the same bytes, on any number of cores.

mod assemble;
mod brush;
mod caching_compiler;
mod curve;
mod dialect;
mod geometry;
mod interior;
mod islands;
mod job;
mod key_checks;
mod keys;
mod level;
mod light;
mod light_keys;
mod material;
mod misc_model;
mod options;
mod provenance;
mod skybox;
mod smoothing;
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
use brushfire_formats::bsp::Bsp;
use glam::DVec3;

pub use self::caching_compiler::{BakeMode, CachingCompiler};
use self::job::Problem;
pub use self::job::{Job, ProgressFn, Quality};
use self::level::Level;
pub use self::provenance::is_baked_from;

/// Raised when a source would compile differently than it did when it was cached.
const CACHE_REVISION: u64 = 3;
/// The brush entities that Quake III can load.
const MOST_QUAKE_3_ENTITIES: usize = 255;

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
    /// Equal for sources that compile alike, textures included, but for the entities that only the game reads.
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
        let level = Level::new(&text, Path::new(file), files, &self.textures, &mut warnings);
        let level = level.map_err(|problem| problem.in_file(file, Severity::Error).quoting(&text))?;
        if light::is_unlit(&level) {
            warnings.push(Problem::new(level.entities[0].line, "nothing gives light, so the map is lit evenly"));
        }
        let fingerprint = provenance::fingerprint(&text);
        let digest = xxhash_rust::xxh3::xxh3_64_with_seed(&level.digest.to_le_bytes(), CACHE_REVISION);
        Ok(PreparedMap { file: file.to_owned(), level, warnings, fingerprint, digest })
    }
}

/// The entities of a source that are not in an omitted layer, as they are written.
fn entities(file: &str, text: &str) -> Option<MapSource> {
    let mut sources = source::parse(text).ok()?;
    source::drop_omitted_layers(&mut sources);
    let (entities, key_lines, spans) = sources.into_iter().map(|it| (it.keys, it.key_lines, it.spans)).collect();
    Some(MapSource { file: file.to_owned(), entities, key_lines, spans })
}

impl PreparedMap {
    /// About its brushes, textures and entities.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        self.warnings.iter().map(|problem| problem.in_file(&self.file, Severity::Warning)).collect()
    }

    /// All that a compile would report, without the time that its light takes. A leak is an error.
    pub fn check(&self) -> Vec<Diagnostic> {
        let mut found = self.warnings();
        found.extend(match interior::partition(&self.level) {
            Ok((tree, None)) => {
                skybox::room(&self.level, &tree).err().map(|it| it.in_file(&self.file, Severity::Warning))
            }
            Ok((_, Some(interior::Leak { problem, .. }))) | Err(problem) => {
                Some(problem.in_file(&self.file, Severity::Error))
            }
        });
        found
    }

    /// What would keep Quake III and OpenArena from loading the compiled map, or from drawing it as it is meant.
    pub fn check_for_quake_3(&self) -> Vec<Diagnostic> {
        let Level { entities, materials, .. } = &self.level;
        let past_limit = entities.iter().find(|it| it.get("model") == Some(&format!("*{}", MOST_QUAKE_3_ENTITIES + 1)));
        let too_many = past_limit.map(|entity| {
            let message =
                format!("Quake III loads at most {MOST_QUAKE_3_ENTITIES} brush entities, and this is one more");
            Problem::new(entity.line, message).in_file(&self.file, Severity::Error)
        });
        let embedded = materials
            .iter()
            .find(|it| it.is_drawn() && (!it.embedded.script.is_empty() || !it.embedded.images.is_empty()));
        let unseen = embedded.map(|it| {
            let message =
                format!("Quake III cannot draw the textures that are compiled into the map, such as `{}`", it.name);
            Diagnostic::warning(&self.file, message)
        });
        unseen.into_iter().chain(too_many).collect()
    }

    pub fn compile(&self, job: &Job) -> CompileResult {
        let (mut more, mut leak) = (Vec::new(), None);
        let bsp = self.build(job, &mut more, &mut leak).map_err(|it| it.in_file(&self.file, Severity::Error));
        let mut warnings = self.warnings();
        warnings.extend(more.iter().map(|problem| problem.in_file(&self.file, Severity::Warning)));
        sort_diagnostics(&mut warnings);
        // It is last, where `save_point_file` looks for it.
        warnings.extend(
            leak.iter().filter(|_| job.allows_leak).map(|it| it.problem.in_file(&self.file, Severity::Warning)),
        );
        let lines = |leak: interior::Leak| {
            leak.path.iter().map(|DVec3 { x, y, z }| format!("{x:.2} {y:.2} {z:.2}\n")).collect()
        };
        CompileResult { bsp: bsp.map(|bsp| self.to_bytes(&bsp, job.quality)), warnings, point_file: leak.map(lines) }
    }

    fn build(&self, job: &Job, warnings: &mut Vec<Problem>, leak: &mut Option<interior::Leak>) -> Result<Bsp, Problem> {
        let level = &self.level;
        (job.progress)("space", 0.0);
        let (tree, found) = interior::partition(level)?;
        *leak = found;
        if let Some(leak) = leak.as_ref().filter(|_| !job.allows_leak) {
            return Err(leak.problem.clone());
        }
        let sky_room = skybox::room(level, &tree).map_err(|problem| warnings.push(problem)).unwrap_or_default();
        job.check()?;
        (job.progress)("faces", 0.0);
        let mut surfaces = surfaces::find(level, &tree);
        t_junctions::triangulate(&mut surfaces, &level.materials);
        smoothing::smooth(&mut surfaces, &level.materials);
        let visibility = visibility::solve(&tree, job)?;
        let lighting = light::bake(level, &tree, &visibility, &mut surfaces, job)?;
        sky_room.inspect(|room| skybox::enlarge(level, room, &mut surfaces));
        let mut bsp = assemble::assemble(level, &tree, &visibility.sees, &surfaces, lighting);
        bsp.extras.leak = leak.iter().flat_map(|leak| &leak.path).map(|point| point.as_vec3()).collect();
        Ok(bsp)
    }

    fn to_bytes(&self, bsp: &Bsp, quality: Quality) -> Vec<u8> {
        write::to_bytes(bsp, &provenance::line(self.fingerprint, quality))
    }

    /// A compiled map of the same digest, with this source's entities. `None` if one of them is in a place that was
    /// taken for the void or for a closed hollow, or if there was a leak, which moving one may have mended.
    fn refit(&self, compiled: &Bsp) -> Option<Bsp> {
        let is_inside = |point: &DVec3| {
            let is_walled_in = || self.level.models[0].brushes_at(*point, 0.0).any(|brush| brush.seals);
            compiled.leafs[compiled.leaf_at(point.as_vec3())].cluster >= 0 || is_walled_in()
        };
        let fits = compiled.extras.leak.is_empty() && self.level.occupants.iter().all(|(_, point)| is_inside(point));
        fits.then(|| Bsp { entities: assemble::entities(&self.level), ..compiled.clone() })
    }
}

impl CompileResult {
    /// Writes the point file of a leak beside `source`, and adds its name to the message.
    pub fn save_point_file(&mut self, source: &Path) {
        let Some((points, report)) = self.point_file.as_ref().zip(self.bsp.as_mut().err().or(self.warnings.last_mut()))
        else {
            return;
        };
        let path = source.with_extension("lin");
        // The map may have come with a stranger's mod, and a link in it must not steer this write elsewhere.
        let written = if path.is_symlink() {
            Err(std::io::Error::other("it is a link"))
        } else {
            write_atomically(&path, points.as_bytes())
        };
        report.message += &match written {
            Ok(()) => format!("; the point file {} shows the way out", path.display()),
            Err(why) => format!("; the point file {} cannot be written: {why}", path.display()),
        };
    }
}
