//! What is wrong with a mod's maps.

use brushfire_content::{Asset, Diagnostic, Library, MapCompiler, Mod, Provider};
use brushfire_mapc::{BakeMode, CachingCompiler, Compiler, Job, Quality};
use brushfire_sim::{Program, entity_keys};

/// The mod's sources under `maps/` that no `.bsp` of its own stands for, each with its text.
pub fn uncompiled_maps(library: &Library, subject: &Mod) -> Vec<(Asset, Vec<u8>)> {
    let own = library.files.filtered(|provider| *provider == Provider::Mod(subject.id.as_str().into()));
    let source = |path: String| {
        let (asset, compiled) = (own.asset(&path)?, own.read(&format!("{}.bsp", path.strip_suffix(".map")?)));
        let text = asset.read().ok()?;
        let is_stale =
            |compiled: Vec<u8>| CachingCompiler::new(Default::default(), BakeMode::Skip).is_stale(&compiled, &text);
        compiled.map_or(true, is_stale).then_some((asset, text))
    };
    own.list("maps/", "map").into_iter().filter_map(source).collect()
}

/// What is wrong with a mod's map sources.
pub(crate) fn check_maps(library: &Library, subject: &Mod) -> Vec<Diagnostic> {
    let (compiler, mut diagnostics) = (Compiler::default(), Vec::new());
    for (asset, text) in uncompiled_maps(library, subject) {
        match compiler.prepare(&asset.origin(), &text, &library.files) {
            Ok(map) => {
                let outcome = map.compile(&Job::new(Quality::Quick));
                diagnostics.extend(outcome.warnings.into_iter().chain(outcome.bsp.err()));
            }
            Err(error) => diagnostics.push(error),
        }
    }
    diagnostics
}

/// What is wrong with the entities of a mod's maps, by their sources where it has those.
pub(crate) fn check_entities(program: &Program, subject: &Mod) -> Vec<Diagnostic> {
    let own = program.library().files.filtered(|provider| *provider == Provider::Mod(subject.id.as_str().into()));
    let check = |name: String| {
        let path = format!("maps/{name}.bsp");
        if let Some(source) = own.map_source(&path) {
            return Some(entity_keys::check_source(program.definitions(), &source));
        }
        let (file, level) = (own.asset(&path)?.origin(), own.map(&path).ok()?);
        Some(entity_keys::check_compiled(program.definitions(), &file, &level.entities, true))
    };
    own.map_names().into_iter().filter_map(check).flatten().collect()
}
