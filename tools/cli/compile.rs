//! `brushfire compile`: turns a `.map` into a `.bsp`. The other commands get their compiler here too.

use std::io::{IsTerminal, Write};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use anyhow::{Context, ensure};
use brushfire_content::{Asset, Diagnostic, Home, Library, MapCompiler, Mod, Provider, limits, write_atomically};
use brushfire_formats::bsp::Bsp;
use brushfire_mapc::{BakeMode, Compiler, CachingCompiler, Job, Quality};
use brushfire_sim::{Program, entity_keys};
use clap::Args;
use serde_json::{Map, json};

use crate::check::report;
use crate::options::Common;
use crate::{Verdict, output};

#[derive(Args)]
pub struct Arguments {
    /// The map's source
    #[arg(value_name = "F.map")]
    source: PathBuf,
    /// The file to write; the source's name with .bsp by default
    #[arg(short, long, value_name = "F.bsp")]
    output: Option<PathBuf>,
    /// Coarse light and loose visibility, for a quick look
    #[arg(long)]
    quick: bool,
}

pub fn run(common: &Common, Arguments { source, output, quick }: &Arguments) -> Verdict {
    let (began, name) = (Instant::now(), source.display().to_string());
    let target = output.clone().unwrap_or_else(|| source.with_extension("bsp"));
    let real = source.canonicalize().with_context(|| format!("cannot read {name}"))?;
    ensure!(real.is_file(), "{name} is not a file");
    ensure!(real.metadata()?.len() <= limits::FILE_BYTES, "{name} is larger than {} bytes", limits::FILE_BYTES);
    let is_source = target.extension().is_some_and(|it| it.eq_ignore_ascii_case("map"));
    ensure!(
        !is_source && target.canonicalize().ok().as_ref() != Some(&real),
        "the output would replace a map's source"
    );
    let text = std::fs::read(source).with_context(|| format!("cannot read {name}"))?;

    // A map in a mod's folder uses that mod's textures.
    let library = match real.ancestors().find(|folder| folder.ends_with("maps")).and_then(|maps| maps.parent()) {
        Some(folder) if folder.join("mod.xml").is_file() => common.library_around(folder)?.0,
        _ => common.library()?,
    };
    let map = match Compiler::default().prepare(&name, &text, &library.files) {
        Ok(map) => map,
        Err(error) => return Ok(report(common, &[error])),
    };
    let quality = if *quick { Quality::Quick } else { Quality::Full };
    let mut outcome = map.compile(&Job { quality, progress: &show_progress, cancel: None });
    outcome.save_point_file(source);
    report(common, &outcome.warnings);
    let bytes = match outcome.bsp {
        Ok(bytes) => bytes,
        Err(error) => return Ok(report(common, &[error])),
    };
    let counts = Bsp::parse(&bytes)?.counts();
    write_atomically(&target, &bytes).with_context(|| format!("cannot write {}", target.display()))?;

    let seconds = began.elapsed().as_secs_f64();
    if common.json {
        let mut line = Map::from_iter([("path".into(), json!(target.display().to_string()))]);
        line.extend(counts.map(|(name, count)| (name.into(), json!(count))));
        line.insert("seconds".into(), json!(seconds));
        output::line(json!(line));
    } else {
        output::line(format_args!("Compiled {} in {seconds:.1} s", target.display()));
    }
    Ok(true)
}

/// A line for each step. On a terminal it counts up in place.
fn show_progress(step: &'static str, share: f32) {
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

pub fn foundry(baking: BakeMode) -> CachingCompiler {
    let mut foundry = CachingCompiler::new(Home::locate().cache().join("maps"), baking);
    (foundry.warn, foundry.progress) = (output::diagnostic, show_progress);
    foundry
}

/// The mod's sources under `maps/` that no `.bsp` of its own stands for, each with its text.
fn uncompiled(library: &Library, subject: &Mod) -> Vec<(Asset, Vec<u8>)> {
    let own = library.files.filtered(|provider| *provider == Provider::Mod(subject.id.as_str().into()));
    let source = |path: String| {
        let (asset, compiled) = (own.asset(&path)?, own.read(&format!("{}.bsp", path.strip_suffix(".map")?)));
        let text = asset.read().ok()?;
        let is_stale = |compiled: Vec<u8>| foundry(BakeMode::Skip).is_stale(&compiled, &text);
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
    let mut foundry = foundry(BakeMode::Wait);
    // Checking the mod has shown them.
    foundry.warn = |_| {};
    let bake = |(asset, text): (Asset, Vec<u8>)| {
        let stem = &asset.spelling()[..asset.spelling().len() - ".map".len()];
        Ok((format!("{stem}.bsp"), foundry.bytes(&asset.origin(), &text, &library.files)?))
    };
    uncompiled(library, subject).into_iter().map(bake).collect()
}
