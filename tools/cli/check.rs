//! `brushfire check`: finds a mod's mistakes without playing it.

use std::path::PathBuf;

use clap::Args;

use crate::examination::Examination;
use crate::options::Common;
use crate::{Verdict, editor, output};

#[derive(Args)]
pub struct Arguments {
    /// The mod's folder or archive
    #[arg(value_name = "MOD")]
    path: PathBuf,
}

pub fn run(common: &Common, arguments: &Arguments) -> Verdict {
    let examination = Examination::of(common, &arguments.path)?;
    // A script that failed has declared less than it will, and the editor should not forget the rest.
    let scripts_loaded = examination.diagnostics.iter().all(|it| !it.is_error() || !it.file.ends_with(".lua"));
    if let Some((program, subject)) = examination.loaded().filter(|_| scripts_loaded) {
        editor::refresh(program, subject).unwrap_or_else(|error| output::remark(format_args!("warning: {error:#}")));
    }
    Ok(output::report(common.json, &examination.diagnostics))
}
