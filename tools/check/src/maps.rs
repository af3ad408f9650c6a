//! What is wrong with a mod's maps.

use brushfire_content::{Asset, Definitions, Diagnostic, Library, MapCompiler, MapSource, Mod, Provider};
use brushfire_mapc::{BakeMode, CachingCompiler, Compiler};
use brushfire_sim::entity_keys;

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
            Ok(map) => diagnostics.extend(map.check()),
            Err(error) => diagnostics.push(error),
        }
    }
    diagnostics
}

/// What is wrong with the entities of a mod's maps, by their sources where it has those.
pub(crate) fn check_entities(definitions: &Definitions, maps: &[MapSource]) -> Vec<Diagnostic> {
    let check = |map: &MapSource| match map.key_lines.is_empty() {
        true => entity_keys::check_compiled(definitions, &map.file, &map.entities, true),
        false => entity_keys::check_source(definitions, map),
    };
    maps.iter().flat_map(check).collect()
}

/// The entities of each of a mod's maps. Those of a map that has no source have no lines.
pub(crate) fn entities(library: &Library, subject: &Mod) -> Vec<MapSource> {
    let own = library.files.filtered(|provider| *provider == Provider::Mod(subject.id.as_str().into()));
    let read = |name: String| {
        let path = format!("maps/{name}.bsp");
        own.map_source(&path).or_else(|| {
            let (file, entities) = (own.asset(&path)?.origin(), own.map(&path).ok()?.entities.clone());
            Some(MapSource { file, entities, key_lines: Vec::new(), spans: Vec::new() })
        })
    };
    own.map_names().into_iter().filter_map(read).collect()
}

/// Layers of maps that are not there, and what is wrong with their changes to entities.
pub(crate) fn check_layers(library: &Library, definitions: &Definitions) -> Vec<Diagnostic> {
    let (files, mut found, mut seen) = (&library.files, Vec::new(), std::collections::BTreeSet::new());
    for layer in definitions.layers().filter(|layer| definitions.world(&layer.map).is_none()) {
        match files.find_map(&layer.map) {
            Some(mesh) if !layer.entities.is_empty() && seen.insert(&layer.map) => {
                found.extend(
                    files
                        .map(&mesh)
                        .iter()
                        .flat_map(|it| entity_keys::check_layers(definitions, &layer.map, &it.entities)),
                );
            }
            Some(_) => {}
            None => {
                let hint =
                    brushfire_content::suggestion(&layer.map, definitions.map_names(files).iter().map(String::as_str));
                let message = format!("there is no map or world `{}` here for this layer to dress{hint}", layer.map);
                found.push(library.diagnostic(brushfire_content::Severity::Warning, &layer.source, message));
            }
        }
    }
    found
}
