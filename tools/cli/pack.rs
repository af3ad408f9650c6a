//! `brushfire pack`: checks a mod, and writes it as one archive for players.

use std::path::PathBuf;

use anyhow::bail;
use brushfire_check::Examination;
use brushfire_content::{BASE, Diagnostic, ship, sort_diagnostics};
use clap::Args;
use serde_json::json;

use crate::options::Common;
use crate::{Verdict, maps, output};

#[derive(Args)]
pub struct Arguments {
    /// The mod's folder
    #[arg(value_name = "MOD")]
    path: PathBuf,
    /// The archive to write; ID-VERSION.pk3 by default
    #[arg(short, long, value_name = "F.pk3")]
    output: Option<PathBuf>,
}

pub fn run(common: &Common, arguments: &Arguments) -> Verdict {
    let examination = Examination::of(common.setup()?, &arguments.path);
    let (library, mut diagnostics) = (&examination.everything, examination.diagnostics.clone());
    let subject = library.at(&arguments.path);
    let borrowed_by = |it| ship::borrowed_assets(library, it, &examination.assets);
    for borrowed in subject.filter(|it| it.id != BASE).into_iter().flat_map(borrowed_by) {
        // What an installed mod lends was also reported as missing.
        let place = |it: &Diagnostic| (it.file.clone(), it.line, it.column);
        diagnostics.retain(|it| it.is_error() || place(it) != place(&borrowed));
        diagnostics.push(borrowed);
    }
    sort_diagnostics(&mut diagnostics);
    let is_sound = output::report(common.json, &diagnostics);
    let Some(subject) = subject.filter(|_| is_sound) else { bail!("nothing was packed: fix the errors first") };

    let archive = arguments.output.clone().unwrap_or_else(|| format!("{}-{}.pk3", subject.id, subject.version).into());
    let maps = maps::bake_maps(library, subject)?;
    let ship::Packed { manifest, digest, files } = match ship::pack(&arguments.path, &archive, &maps) {
        Ok(packed) => packed,
        Err(errors) => return Ok(output::report(common.json, &errors)),
    };
    let (id, version, path) = (manifest.id, manifest.version.to_string(), archive.display().to_string());
    let facts = json!({ "id": id, "version": version, "digest": digest.to_string(), "files": files, "path": path });
    output::result(common.json, facts, format_args!("Packed {id} {version} ({digest}), {files} files, into {path}"));
    Ok(true)
}
