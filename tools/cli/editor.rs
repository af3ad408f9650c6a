//! `brushfire editor`: sets a mod's folder up so that VS Code completes and checks its XML and Lua.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use brushfire_content::{Mod, generate};
use brushfire_sim::Program;
use serde_json::json;

use crate::examination::{Examination, apis};
use crate::options::Common;
use crate::{Verdict, output, trenchbroom};

/// Like `.vscode`, it starts with a dot, so loading and packing pass it by.
const GENERATED: &str = ".brushfire";
const SETTINGS: [(&str, &str); 3] = [
    ("settings.json", include_str!("templates/editor/settings.json")),
    ("extensions.json", include_str!("templates/editor/extensions.json")),
    ("tasks.json", include_str!("templates/editor/tasks.json")),
];

pub fn run(common: &Common, path: &Path) -> Verdict {
    let folder = set_up(common, path)?.display().to_string();
    let text = format!("Open {folder} in VS Code, and install the two extensions that it suggests");
    output::result(common.json, json!({ "path": folder }), text);
    Ok(true)
}

/// Returns the mod's folder. Settings that the user already has are left alone.
pub fn set_up(common: &Common, path: &Path) -> Result<PathBuf> {
    let examination = Examination::of(common, path)?;
    let Some((program, subject)) = examination.loaded() else {
        output::diagnostics(&examination.diagnostics);
        bail!("{} cannot be set up until it loads", path.display());
    };
    let folder = subject.folder().context("only a mod's folder can be set up for editing")?;
    write_generated(program, subject, &folder.join(GENERATED))?;
    for (name, text) in SETTINGS {
        let file = folder.join(".vscode").join(name);
        if !file.exists() {
            output::file(&file, text.as_bytes())?;
        } else if !fs::read_to_string(&file).is_ok_and(|existing| existing == text) {
            output::remark(format_args!("{} is kept as it is. Add this to it:\n{text}", file.display()));
        }
    }
    Ok(folder.into())
}

/// Brings the XSD and the stubs up to date, if the mod has been set up.
pub fn refresh(program: &Program, subject: &Mod) -> Result<()> {
    let generated = subject.folder().map(|folder| folder.join(GENERATED)).filter(|folder| folder.exists());
    generated.map_or(Ok(()), |generated| write_generated(program, subject, &generated))
}

fn write_generated(program: &Program, subject: &Mod, folder: &Path) -> Result<()> {
    // An editor has one set of globals for a whole folder, so where the screens' names differ the logic's win.
    let [logic, tests, screens] = apis();
    let api = logic.joined(&tests).joined(&screens);
    let files = [
        ("brushfire.xsd", generate::xsd(program.library(), program.definitions(), &subject.id)),
        ("brushfire.d.luau", generate::stubs(&api, program.definitions(), &subject.id)),
        (".gitignore", "*\n".into()),
    ];
    let mut files = Vec::from(files.map(|(name, text)| (name.to_owned(), text.into_bytes())));
    files.extend(trenchbroom::files(program, subject));
    // The folder may have come with a stranger's mod, and a link in it must not steer these writes elsewhere.
    let steps = files.iter().flat_map(|(name, _)| Path::new(name).ancestors()).filter(|step| *step != "");
    if let Some(link) = steps.map(|step| folder.join(step)).chain([folder.into()]).find(|path| path.is_symlink()) {
        bail!("{} is a link, so the editor's files were not written", link.display());
    }
    files.iter().try_for_each(|(name, text)| write_if_changed(&folder.join(name), text))
}

pub fn write_if_changed(file: &Path, text: impl AsRef<[u8]>) -> Result<()> {
    if file.is_file() && fs::read(file).is_ok_and(|existing| existing == text.as_ref()) {
        return Ok(());
    }
    output::file(file, text.as_ref())
}
