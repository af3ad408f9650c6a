//! `brushfire compile`: turns a `.map` into a `.bsp`.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, ensure};
use brushfire_content::limits;
use brushfire_formats::bsp::Bsp;
use brushfire_mapc::{Compiler, Job, Quality};
use clap::Args;
use serde_json::json;

use crate::maps::show_progress;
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
    /// Refuse a map that Quake III and OpenArena could not load
    #[arg(long)]
    quake3: bool,
}

pub fn run(common: &Common, Arguments { source, output, quick, quake3 }: &Arguments) -> Verdict {
    let (began, name) = (Instant::now(), source.display().to_string());
    let target = output.clone().unwrap_or_else(|| source.with_extension("bsp"));
    let real = source.canonicalize().with_context(|| format!("cannot read {name}"))?;
    ensure!(real.is_file(), "{name} is not a file");
    ensure!(real.metadata()?.len() <= limits::FILE_BYTES, "{name} is larger than {} bytes", limits::FILE_BYTES);
    let is_map = target.extension().is_some_and(|it| it.eq_ignore_ascii_case("map"));
    let is_source = target.canonicalize().is_ok_and(|target| target == real);
    ensure!(!is_map && !is_source, "the output would replace a map's source");
    let text = std::fs::read(source).with_context(|| format!("cannot read {name}"))?;

    // A map in a mod's folder uses that mod's textures.
    let library = match real.ancestors().find(|folder| folder.ends_with("maps")).and_then(|maps| maps.parent()) {
        Some(folder) if folder.join("mod.xml").is_file() => common.library_around(folder)?.0,
        _ => common.library()?,
    };
    let map = match Compiler::default().prepare(&name, &text, &library.files) {
        Ok(map) => map,
        Err(error) => return Ok(output::report(common.json, &[error])),
    };
    if *quake3 && !output::report(common.json, &map.check_for_quake_3()) {
        return Ok(false);
    }
    let quality = if *quick { Quality::Quick } else { Quality::Full };
    let mut outcome = map.compile(&Job { progress: &show_progress, ..Job::new(quality) });
    outcome.save_point_file(source);
    output::report(common.json, &outcome.warnings);
    let bytes = match outcome.bsp {
        Ok(bytes) => bytes,
        Err(error) => return Ok(output::report(common.json, &[error])),
    };
    let counts = Bsp::parse(&bytes)?.counts();
    output::file(&target, &bytes)?;

    let seconds = began.elapsed().as_secs_f64();
    let mut facts = json!({ "path": target.display().to_string() });
    counts.into_iter().for_each(|(name, count)| facts[name] = json!(count));
    facts["seconds"] = json!(seconds);
    output::result(common.json, facts, format_args!("Compiled {} in {seconds:.1} s", target.display()));
    Ok(true)
}
