//! What TrenchBroom needs to edit a mod's maps: a game configuration, entity definitions, and other mods' art.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use brushfire_content::{MediaType, Mod, Provider, generate};
use brushfire_sim::Program;
use directories::BaseDirs;

/// The folder among the editor's files that holds these.
const FOLDER: &str = "trenchbroom";

/// Paths within the editor's folder, with their bytes. None for a mod that has no map source.
pub fn files(program: &Program, subject: &Mod) -> Vec<(String, Vec<u8>)> {
    let own = program.library().files.filtered(|provider| *provider == Provider::Mod(subject.id.as_str().into()));
    let all = if own.list("maps/", "map").is_empty() { Vec::new() } else { configuration(program, subject) };
    all.into_iter().map(|(path, bytes)| (format!("{FOLDER}/{path}"), bytes)).collect()
}

/// Writes the game configuration into TrenchBroom's user folder, and returns where.
pub fn install(
    program: &Program,
    subject: &Mod,
    mut write: impl FnMut(&Path, Vec<u8>) -> Result<()>,
) -> Result<PathBuf> {
    let folders = BaseDirs::new().context("this user has no home folder")?;
    let user = match cfg!(any(windows, target_os = "macos")) {
        true => folders.data_dir().join("TrenchBroom"),
        false => folders.home_dir().join(".TrenchBroom"),
    };
    let game = user.join("games").join("Brushfire");
    configuration(program, subject).into_iter().try_for_each(|(path, bytes)| write(&game.join(path), bytes))?;
    Ok(game)
}

fn configuration(program: &Program, subject: &Mod) -> Vec<(String, Vec<u8>)> {
    let actors =
        generate::fgd(program.definitions(), |class| Some(if class == "worldspawn" { "Level" } else { "Named" }));
    let definitions = include_str!("templates/trenchbroom/compiler.fgd").to_owned() + &actors;
    let mut files = vec![
        ("GameConfig.cfg".to_owned(), include_bytes!("templates/trenchbroom/GameConfig.cfg").to_vec()),
        ("brushfire.fgd".to_owned(), definitions.into_bytes()),
    ];
    // TrenchBroom reads the mod's own folder as its game path, and `assets` beneath that.
    let others = program.library().files.filtered(|it| matches!(it, Provider::Mod(id) if **id != *subject.id));
    let is_shown = |path: &String| {
        let is_art = path.starts_with("textures/") || path.starts_with("models/") || MediaType::Model.reads(path);
        is_art || path.ends_with(".shader")
    };
    let art = others.list("", "").into_iter().filter(is_shown);
    files.extend(art.filter_map(|path| Some((format!("assets/{path}"), others.read(&path).ok()?))));
    files
}
