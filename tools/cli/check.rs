//! `brushfire check`: finds a mod's mistakes without playing it.

use std::path::Path;

use brushfire_check::Examination;

use crate::options::Common;
use crate::{Verdict, editor, output};

pub fn run(common: &Common, path: &Path) -> Verdict {
    let examination = Examination::of(common.setup()?, path);
    // A script that failed has declared less than it will, and the editor should not forget the rest.
    let scripts_loaded = examination.diagnostics.iter().all(|it| !it.is_error() || !it.file.ends_with(".lua"));
    if let Some((program, subject)) = examination.loaded().filter(|_| scripts_loaded) {
        editor::refresh(program, subject).unwrap_or_else(|error| output::remark(format_args!("warning: {error:#}")));
    }
    Ok(output::report(common.json, &examination.diagnostics))
}
