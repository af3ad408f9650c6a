//! The files of a mod.

use std::sync::{Arc, LazyLock};

use brushfire_content::translations::{Locale, TextValues, Translations};
use brushfire_content::{ComponentSchema, Definitions, Diagnostic};
use brushfire_editor::fuzz::Editor;
use brushfire_sim::{MatchSettings, Program, Sim};
use brushfire_view::ModFonts;

use crate::scratch::{exercise, library, library_with, repository, setup};

static SCHEMAS: LazyLock<Vec<Arc<ComponentSchema>>> =
    LazyLock::new(|| Program::build(library("", Vec::new())).ok().unwrap().definitions().schemas().to_vec());

/// An actor, a patch or a world. It is read against the real game's behaviours, and played if it needs none of them.
pub fn actor(file: &[u8]) {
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
        && let Ok(mut sim) =
            Sim::start(program, &MatchSettings { map: Some("here".into()), ..MatchSettings::default() })
    {
        exercise(&mut sim);
    }
}

/// A `mod.xml`, and the load order that follows from it.
pub fn manifest(file: &[u8]) {
    let library = library_with(&[("mod.xml", file)]);
    for left_out in &library.left_out {
        assert!(!left_out.diagnostics.is_empty(), "a mod is left out with no reason given");
        left_out.diagnostics.iter().for_each(|diagnostic| _ = diagnostic.to_string());
    }
}

/// A Lua script: its outline, the rewriting of its loops, its declarations, and the freezing of what it leaves.
pub fn script(file: &[u8]) {
    let (_, diagnostics) = Program::examine(library_with(&[("scripts/it.lua", file)]));
    diagnostics.iter().for_each(|diagnostic| _ = diagnostic.to_string());
}

/// A mod's shader, as far as a driver.
pub fn wgsl(file: &[u8]) {
    _ = brushfire_render::ModShader::compile("fuzzed.wgsl", &String::from_utf8_lossy(file));
}

/// A translation, with each of its messages formatted.
pub fn translation(file: &[u8]) {
    let library = library_with(&[("locales/de.ftl", file)]);
    let translations = Translations::of(&library);
    for message in Locale::all_of(&library.mods[1]).0.iter().flat_map(|locale| &locale.messages).take(32) {
        let values = TextValues::from_iter(message.variables.iter().map(|name| (name.as_str(), 2)));
        translations.translate("de", &message.id, &values);
    }
}

/// The built-in font less most of its glyphs, which would be nearly all of the file.
pub fn small_font() -> Vec<u8> {
    const DIRECTORY: usize = 12;
    const ENTRY: usize = 16;
    const MOST_BYTES: usize = 4_096;
    let font = dejavu::sans_mono::regular();
    let tables = usize::from(u16::from_be_bytes([font[4], font[5]]));
    let mut small = font[..DIRECTORY + tables * ENTRY].to_vec();
    for place in (0..tables).map(|table| DIRECTORY + table * ENTRY + 8) {
        let [start, length] = [0, 1].map(|at| u32::from_be_bytes(small[place..].as_chunks().0[at]) as usize);
        let table = &font[start..][..length.min(MOST_BYTES)];
        let entry = [small.len(), table.len()].map(|it| (it as u32).to_be_bytes());
        small[place..][..8].copy_from_slice(entry.as_flattened());
        small.extend(table);
    }
    small
}

/// A font, with some text drawn in it.
pub fn font(file: &[u8]) {
    let definitions = ModFonts::of(&library_with(&[("fonts/it.ttf", file)])).definitions();
    let families = Vec::from_iter(definitions.families.keys().filter(|it| it.to_string().ends_with("/it")).cloned());
    let mut fonts = egui::epaint::Fonts::new(Default::default(), definitions);
    for family in families {
        let font = egui::FontId::new(20.0, family);
        fonts.with_pixels_per_point(1.0).layout("09 AZ fi é".into(), font, egui::Color32::WHITE, 50.0);
    }
}

/// The text of a file in an editor, which asks all that it can at a few places in it.
pub fn language(file: &[u8]) {
    thread_local! {
        static EDITOR: std::cell::RefCell<Editor> =
            Editor::open(setup("fixtures/base", Vec::new()), &repository().join("fixtures/format-1/mod")).into();
    }
    EDITOR.with_borrow_mut(|editor| editor.ask_about(&String::from_utf8_lossy(file)));
}
