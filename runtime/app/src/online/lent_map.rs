//! Clients get only mods, and only by name. So a map that is named by its path is served from a mod made for it.

use std::path::Path;

use anyhow::{Context, Result};
use brushfire_content::{Scanner, Setup, write_atomically};

const MANIFEST: &str = r#"<Mod id="served_map" name="The server's map" version="1.0.0"/>"#;

/// The name by which to play `map`. It may add a mod to `setup`.
pub fn name_for(map: &str, setup: &mut Setup) -> Result<String> {
    let path = Path::new(map);
    let (Some(stem), Some(extension), true) = (path.file_stem(), path.extension(), path.is_file()) else {
        return Ok(map.into());
    };
    let (stem, extension) = (stem.to_string_lossy().into_owned(), extension.to_string_lossy().to_lowercase());
    let own = Scanner::new(setup.clone()).scan_at_once().files.origin(&format!("maps/{stem}.{extension}"));
    if own.is_some_and(|own| Path::new(&own).canonicalize().ok() == path.canonicalize().ok()) || extension == "xml" {
        return Ok(stem);
    }
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {map}"))?;
    let home = setup.home.as_ref().context("serving a map by its path needs a folder to copy it to")?;
    let folder = home.cache().join("served").join(format!("{stem}.{extension}"));
    let place = if extension == "pk3" { format!("{stem}.pk3") } else { format!("maps/{stem}.{extension}") };
    for (name, bytes) in [("mod.xml", MANIFEST.as_bytes()), (&place, &bytes)] {
        write_atomically(&folder.join(name), bytes).with_context(|| format!("cannot write in {}", folder.display()))?;
    }
    setup.mods.push(folder);
    let files = Scanner::new(setup.clone()).scan_at_once().files.clone();
    let lent =
        files.filtered(|provider| *provider == brushfire_content::Provider::Mod("served_map".into())).map_names();
    Ok(if let [only] = &lent[..] { only.clone() } else { stem })
}
