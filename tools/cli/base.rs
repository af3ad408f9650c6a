//! `brushfire base`: writes out the copy of `base` that the binary carries.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use brushfire_content::write_atomically;
use clap::Args;

use crate::options::EMBEDDED_BASE;
use crate::{Verdict, output};

#[derive(Args)]
pub struct Arguments {
    /// A new or empty folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn run(Arguments { folder }: &Arguments) -> Verdict {
    let is_free = !folder.exists() || fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none());
    ensure!(is_free, "{} is already there, and is not an empty folder", folder.display());
    for (name, bytes) in EMBEDDED_BASE {
        let path = folder.join(name);
        let written = fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| write_atomically(&path, bytes));
        written.with_context(|| format!("cannot write {}", path.display()))?;
    }
    let folder = folder.display();
    output::remark(format_args!(
        "Wrote `base` to {folder}. To play that copy, and edit it live, set BRUSHFIRE_BASE to it."
    ));
    Ok(true)
}
