//! Clients get only mods, and only by name. So a map that is named by its path is served from a mod made for it.

use std::path::Path;

use anyhow::{Context, Result};
use brushfire_content::{Library, Provider, Scanner, Setup, is_archive, write_atomically};

const ID: &str = "served_map";

/// Adds a mod to `setup` if `map` needs one. Returns the name to play it by, unless [`name_in`] has a better.
pub fn mount(map: &str, setup: &mut Setup) -> Result<String> {
    let path = Path::new(map);
    let (Some(stem), Some(extension), true) = (path.file_stem(), path.extension(), path.is_file()) else {
        return Ok(map.into());
    };
    let (stem, extension) = (stem.to_string_lossy().into_owned(), extension.to_string_lossy().to_lowercase());
    let place = if is_archive(map) { format!("{stem}.pk3") } else { format!("maps/{stem}.{extension}") };
    if extension == "xml" || !is_archive(map) && is_mounted_at(&place, path, setup) {
        return Ok(stem);
    }
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {map}"))?;
    let home = setup.home.as_ref().context("serving a map by its path needs a folder to copy it to")?;
    let folder = home.cache().join("served").join(format!("{stem}.{extension}"));
    let manifest = format!(r#"<Mod id="{ID}" name="The server's map" version="1.0.0"/>"#);
    for (name, bytes) in [("mod.xml", manifest.as_bytes()), (&place, &bytes)] {
        write_atomically(&folder.join(name), bytes).with_context(|| format!("cannot write in {}", folder.display()))?;
    }
    setup.mods.push(folder);
    Ok(stem)
}

/// The name of the map that was mounted, which in an archive need not be the archive's.
pub fn name_in(library: &Library) -> Option<String> {
    let mounted = library.files.filtered(|provider| *provider == Provider::Mod(ID.into())).map_names();
    <[_; 1]>::try_from(mounted).ok().map(|[only]| only)
}

/// Only a file in a folder called `maps` is worth a scan of the mods.
fn is_mounted_at(place: &str, path: &Path, setup: &Setup) -> bool {
    let is_among_maps = |path: std::path::PathBuf| {
        path.parent().and_then(Path::file_name).is_some_and(|folder| folder.eq_ignore_ascii_case("maps"))
    };
    let origin = || Scanner::new(setup.clone()).scan_at_once().files.origin(place);
    [std::path::absolute(path), path.canonicalize()].into_iter().flatten().any(is_among_maps)
        && origin().is_some_and(|origin| Path::new(&origin).canonicalize().ok() == path.canonicalize().ok())
}
