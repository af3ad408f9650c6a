//! An actor, a patch or a world. It is read against the real game's behaviours, and played if it needs none of them.
#![no_main]

use std::sync::{Arc, LazyLock};

use brushfire_content::{ComponentSchema, Definitions, Diagnostic};
use brushfire_fuzz::{exercise, files, library, library_with, seed};
use brushfire_sim::{MatchSettings, Program, Sim};

static SCHEMAS: LazyLock<Vec<Arc<ComponentSchema>>> =
    LazyLock::new(|| Program::build(library("", Vec::new())).ok().unwrap().definitions().schemas().to_vec());

libfuzzer_sys::fuzz_target!(init: seed("actor", files(&["actors", "examples", "fixtures"], ".xml")), |file: &[u8]| {
    let is_world = file.windows(6).any(|word| word == b"<World");
    let (actor, world): (&[u8], &[u8]) = match is_world {
        true => (b"<Actor/>", file),
        false => (file, b"<World><Actor resource='it'/></World>"),
    };
    let library = library_with(&[("actors/it.xml", actor), ("maps/here.xml", world)]);
    let (_, diagnostics) = Definitions::resolve(&library, &SCHEMAS);
    let diagnostics = [diagnostics, library.diagnostics.clone()].concat();
    diagnostics.iter().for_each(|diagnostic| _ = diagnostic.to_string());
    let is_input = |diagnostic: &Diagnostic| library.mods[1].owns(&diagnostic.file);
    if !diagnostics.iter().any(|it| it.is_error() && is_input(it))
        && let Ok(program) = Program::build(library.clone())
        && let Ok(mut sim) = Sim::start(program, &MatchSettings { map: Some("here".into()), ..MatchSettings::default() })
    {
        exercise(&mut sim);
    }
});
