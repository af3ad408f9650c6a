//! What TrenchBroom needs to edit a mod's maps: a game configuration, entity definitions, and base's textures.

use brushfire_content::{BASE, Mod, Provider, generate};
use brushfire_sim::Program;

/// Paths within the editor's folder, with their bytes. None for a mod that has no map source.
pub fn files(program: &Program, subject: &Mod) -> Vec<(String, Vec<u8>)> {
    let of = |id: &str| program.library().files.filtered(|provider| *provider == Provider::Mod(id.into()));
    if of(&subject.id).list("maps/", "map").is_empty() {
        return Vec::new();
    }
    let actors =
        generate::fgd(program.definitions(), |class| Some(if class == "worldspawn" { "Level" } else { "Named" }));
    let definitions = include_str!("templates/trenchbroom/compiler.fgd").to_owned() + &actors;
    let mut files = vec![
        ("trenchbroom/GameConfig.cfg".to_owned(), include_bytes!("templates/trenchbroom/GameConfig.cfg").to_vec()),
        ("trenchbroom/brushfire.fgd".to_owned(), definitions.into_bytes()),
    ];
    // The editor cannot look inside the program.
    let base = of(BASE);
    let textures = base.list("textures/", "").into_iter().chain(base.list("scripts/", "shader"));
    files.extend(textures.filter_map(|path| Some((format!("base/{path}"), base.read(&path).ok()?))));
    files
}
