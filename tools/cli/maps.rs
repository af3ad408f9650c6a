//! The map compiler as every command uses it, and what it finds wrong with a mod's maps.

use std::io::{IsTerminal, Write};
use std::sync::{Mutex, PoisonError};

use brushfire_content::{Asset, Diagnostic, Home, Library, MapCompiler, Mod, Provider};
use brushfire_mapc::{BakeMode, CachingCompiler, Compiler, Job, Quality};
use brushfire_sim::{Program, entity_keys};

use crate::output;

/// A line for each step. On a terminal it counts up in place.
pub fn show_progress(step: &'static str, share: f32) {
    static SHOWN: Mutex<(&str, u32)> = Mutex::new(("", 0));
    let (mut shown, percent) = (SHOWN.lock().unwrap_or_else(PoisonError::into_inner), (share * 100.0) as u32);
    if shown.0 == step && percent <= shown.1 {
        return;
    }
    let mut out = std::io::stderr().lock();
    if out.is_terminal() {
        // The cursor goes back to the start, so that whatever is written next covers the line.
        let _ = write!(out, "{:<20}\r", format!("{step} {percent}%"));
    } else if shown.0 != step {
        let _ = writeln!(out, "Compiling: {step}");
    }
    *shown = (step, percent);
}

pub fn compiler(mode: BakeMode) -> CachingCompiler {
    let mut compiler = CachingCompiler::new(Home::locate().cache().join("maps"), mode);
    compiler.warn = |warning| output::remark(warning);
    compiler.progress = show_progress;
    compiler
}

/// The mod's sources under `maps/` that no `.bsp` of its own stands for, each with its text.
fn uncompiled(library: &Library, subject: &Mod) -> Vec<(Asset, Vec<u8>)> {
    let own = library.files.filtered(|provider| *provider == Provider::Mod(subject.id.as_str().into()));
    let source = |path: String| {
        let (asset, compiled) = (own.asset(&path)?, own.read(&format!("{}.bsp", path.strip_suffix(".map")?)));
        let text = asset.read().ok()?;
        let is_stale = |compiled: Vec<u8>| compiler(BakeMode::Skip).is_stale(&compiled, &text);
        compiled.map_or(true, is_stale).then_some((asset, text))
    };
    own.list("maps/", "map").into_iter().filter_map(source).collect()
}

/// What is wrong with a mod's map sources.
pub fn check_maps(library: &Library, subject: &Mod) -> Vec<Diagnostic> {
    let (compiler, mut diagnostics) = (Compiler::default(), Vec::new());
    for (asset, text) in uncompiled(library, subject) {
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
pub fn check_entities(program: &Program, subject: &Mod) -> Vec<Diagnostic> {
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

/// The full bake of each of a mod's map sources that lacks one, by the path that it is shipped at.
pub fn bake_maps(library: &Library, subject: &Mod) -> Result<Vec<(String, Vec<u8>)>, Diagnostic> {
    let mut compiler = compiler(BakeMode::Wait);
    // Checking the mod has shown them.
    compiler.warn = |_| {};
    let bake = |(asset, text): (Asset, Vec<u8>)| {
        let stem = &asset.spelling()[..asset.spelling().len() - ".map".len()];
        Ok((format!("{stem}.bsp"), compiler.bytes(&asset.origin(), &text, &library.files)?))
    };
    uncompiled(library, subject).into_iter().map(bake).collect()
}
