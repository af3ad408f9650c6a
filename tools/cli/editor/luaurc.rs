//! What Luau's own tools need to follow `require("@base/damage")`: aliases in a `.luaurc`, and the scripts they lead to.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use brushfire_content::{Library, Mod, Script};
use serde_json::{Map, Value, json};

use crate::output;

/// Within the generated folder. It holds a folder of scripts for each dependency.
const COPIES: &str = "modules";

/// Paths within the generated folder, with their bytes. A dependency may be packed or built in, so all are copied.
pub fn files(library: &Library, subject: &Mod) -> Vec<(String, Vec<u8>)> {
    let mut needed = BTreeSet::from_iter(&subject.dependencies);
    let (mut files, mut aliases) = (Vec::new(), Map::new());
    // A mod loads after those that it needs.
    for each in library.mods.iter().rev() {
        if !needed.contains(&each.id) {
            continue;
        }
        needed.extend(&each.dependencies);
        aliases.insert(each.id.clone(), format!("./{}", each.id).into());
        let folders: BTreeSet<_> = each.scripts.iter().flat_map(|it| Path::new(&it.path).ancestors().skip(1)).collect();
        for script in &each.scripts {
            let spelled = spelling(script);
            let Some(module) = spelled.get("scripts/".len()..spelled.len() - ".lua".len()) else { continue };
            // Given both `a.lua` and `a/`, the Luau Language Server looks only for `a/init.lua`.
            let is_shadowed = script.path.strip_suffix(".lua").is_some_and(|it| folders.contains(Path::new(it)));
            let ending = if is_shadowed { "/init.lua" } else { ".lua" };
            let name = format!("{COPIES}/{}/{module}{ending}", each.id);
            // The game too takes `a.lua`, which sorts first, over `a/init.lua`.
            if !(name.ends_with("/init.lua") && files.iter().any(|(known, _)| *known == name)) {
                files.push((name, script.text.as_bytes().to_vec()));
            }
        }
    }
    // The copies may require mods that the subject may not.
    files.push((format!("{COPIES}/.luaurc"), format!("{:#}\n", json!({ "aliases": aliases })).into_bytes()));
    files
}

/// The script's path in its author's letter case, which is how other scripts are likely to require it.
fn spelling(script: &Script) -> String {
    let written = script.file.get(script.file.len().saturating_sub(script.path.len())..).unwrap_or_default();
    Some(written.replace('\\', "/")).filter(|it| it.eq_ignore_ascii_case(&script.path)).unwrap_or(script.path.clone())
}

/// Removes the copies that are not among `files`. No link may lead to their folder.
pub fn remove_stale(generated: &Path, files: &[(String, Vec<u8>)]) -> Result<()> {
    let paths: Vec<PathBuf> = files.iter().map(|(name, _)| generated.join(name)).collect();
    let wanted = paths.iter().flat_map(|path| path.ancestors()).collect();
    let copies = generated.join(COPIES);
    if !copies.is_dir() {
        return Ok(());
    }
    keep_only(&wanted, &copies).with_context(|| format!("cannot tidy {}", copies.display()))
}

fn keep_only(wanted: &BTreeSet<&Path>, folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let path = entry.path();
        // A link counts as a file here, so none is followed.
        match (entry.file_type()?.is_dir(), wanted.contains(&*path)) {
            (true, true) => keep_only(wanted, &path)?,
            (true, false) => fs::remove_dir_all(&path)?,
            // Another run may be writing it, and abandoned ones go with the next write.
            (false, false) if path.extension().is_some_and(|it| it == "partial") => {}
            (false, false) => fs::remove_file(&path)?,
            (false, true) => {}
        }
    }
    Ok(())
}

/// Gives the mod's `.luaurc` an alias for the mod and for each dependency. All that the user put there stays.
pub fn write_aliases(subject: &Mod, folder: &Path, generated: &str) -> Result<()> {
    let copies = format!("./{generated}/{COPIES}/");
    let mut ours = Map::from_iter([(subject.id.clone(), "./scripts".into())]);
    ours.extend(subject.dependencies.iter().map(|id| (id.clone(), format!("{copies}{id}").into())));

    let file = folder.join(".luaurc");
    let text = match fs::read_to_string(&file) {
        Err(error) if error.kind() == ErrorKind::NotFound => "{}".into(),
        text => text.unwrap_or_default(),
    };
    // Luau allows comments, which would not survive being written again.
    let before = serde_json::from_str::<Value>(&text).ok().filter(|_| !file.is_symlink());
    match before.clone().and_then(|config| with_aliases(config, &ours, &copies)) {
        Some(after) if Some(&after) != before.as_ref() => output::file(&file, format!("{after:#}\n").as_bytes())?,
        None if ours.keys().any(|id| !text.contains(&format!("\"{id}\""))) => {
            let aliases = json!({ "aliases": ours });
            output::remark(format_args!("{} is kept as it is. Add this to it:\n{aliases:#}", file.display()));
        }
        _ => {}
    }
    Ok(())
}

/// None if `config` has not the shape of a `.luaurc`.
fn with_aliases(mut config: Value, ours: &Map<String, Value>, copies: &str) -> Option<Value> {
    let aliases = config.as_object_mut()?.entry("aliases").or_insert(json!({})).as_object_mut()?;
    aliases
        .retain(|id, path| ours.contains_key(id) || path.as_str().and_then(|it| it.strip_prefix(copies)) != Some(id));
    for (id, path) in ours {
        if !aliases.keys().any(|known| known.eq_ignore_ascii_case(id)) {
            aliases.insert(id.clone(), path.clone());
        }
    }
    Some(config)
}
