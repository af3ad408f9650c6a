//! `brushfire editor`: sets a mod's folder up so that VS Code completes and checks its XML and Lua.

mod luaurc;

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, bail};
use brushfire_check::{Examination, apis};
use brushfire_content::{Mod, generate};
use brushfire_sim::Program;
use serde_json::json;

use crate::options::Common;
use crate::{Verdict, output, trenchbroom};

/// Like `.vscode`, it starts with a dot, so loading and packing pass it by.
const GENERATED: &str = ".brushfire";
const SETTINGS: [(&str, &str); 3] = [
    ("settings.json", include_str!("templates/editor/settings.json")),
    ("extensions.json", include_str!("templates/editor/extensions.json")),
    ("tasks.json", include_str!("templates/editor/tasks.json")),
];

pub fn run(common: &Common, path: &Path, installs_trenchbroom: bool) -> Verdict {
    let (folder, game) = with_loaded(common, path, |program, subject| {
        let write = |file: &Path, bytes| write_if_changed(file, bytes);
        let game = installs_trenchbroom.then(|| trenchbroom::install(program, subject, write)).transpose()?;
        Ok((set_up_loaded(program, subject)?, game))
    })?;
    let (folder, game) = (folder.display().to_string(), game.map(|it| it.display().to_string()));
    let mut text = format!("Open {folder} in VS Code, and install the two extensions that it suggests.\n{}", offer());
    if let Some(game) = &game {
        text += &format!("\n\nInstalled {game}.\nIn TrenchBroom's preferences, set Brushfire's game path to {folder}.");
    }
    output::result(common.json, json!({ "path": folder, "extension": extension(), "trenchbroom": game }), text);
    Ok(true)
}

/// The path of the VS Code extension, if it is beside the program, as in a release archive.
pub fn extension() -> Option<String> {
    let file = env::current_exe().ok()?.with_file_name("brushfire.vsix");
    file.is_file().then(|| file.display().to_string())
}

/// How to get the VS Code extension.
pub fn offer() -> String {
    let purpose = "To see mistakes as you type, install Brushfire's extension for VS Code";
    match extension() {
        Some(file) => format!("{purpose}:\n\n  code --install-extension {}", shell_word(&file)),
        None => format!(
            "{purpose}.\nIt is brushfire.vsix in a release archive, and `tools/extension pack` builds it in a checkout."
        ),
    }
}

/// A path as part of a command to copy.
pub fn shell_word(path: &str) -> String {
    let needs_quotes = path.contains(|c: char| !c.is_alphanumeric() && !r"_-./\:".contains(c));
    if needs_quotes { format!("\"{path}\"") } else { path.into() }
}

/// Returns the mod's folder. Settings that the user already has are left alone.
pub fn set_up(common: &Common, path: &Path) -> Result<PathBuf> {
    with_loaded(common, path, set_up_loaded)
}

fn with_loaded<R>(common: &Common, path: &Path, work: impl FnOnce(&Program, &Mod) -> Result<R>) -> Result<R> {
    let examination = Examination::of(common.setup()?, path);
    let Some((program, subject)) = examination.loaded() else {
        output::diagnostics(&examination.diagnostics);
        bail!("{} cannot be set up until it loads", path.display());
    };
    work(program, subject)
}

fn set_up_loaded(program: &Program, subject: &Mod) -> Result<PathBuf> {
    let folder = subject.folder().context("only a mod's folder can be set up for editing")?;
    write_generated(program, subject, folder)?;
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

/// Brings the generated files up to date, if the mod has been set up.
pub fn refresh(program: &Program, subject: &Mod) -> Result<()> {
    let folder = subject.folder().filter(|folder| folder.join(GENERATED).exists());
    folder.map_or(Ok(()), |folder| write_generated(program, subject, folder))
}

fn write_generated(program: &Program, subject: &Mod, root: &Path) -> Result<()> {
    let folder = &root.join(GENERATED);
    let [logic, tests, screens, view] = apis();
    let stubs = |api| generate::stubs(&api, program.definitions(), program.declarations(), subject);
    let files = [
        ("brushfire.xsd", generate::xsd(program.library(), program.definitions(), &subject.id)),
        ("brushfire.d.luau", stubs(logic.joined(&tests))),
        ("screens.d.luau", stubs(screens)),
        ("view.d.luau", stubs(view)),
        // The Luau Language Server has one set of globals for a whole window, so screens and view scripts each need a window of their own.
        ("screens.code-workspace", include_str!("templates/editor/screens.code-workspace").into()),
        ("view.code-workspace", include_str!("templates/editor/view.code-workspace").into()),
        // For the extension, since the program is often on no path.
        ("program", format!("{}\n", env::current_exe().unwrap_or_default().display())),
        (".gitignore", "*\n".into()),
    ];
    let mut files = Vec::from(files.map(|(name, text)| (name.to_owned(), text.into_bytes())));
    files.extend(trenchbroom::files(program, subject));
    files.extend(luaurc::files(program.library(), subject));
    // The folder may have come with a stranger's mod, and a link in it must not steer these writes elsewhere.
    let steps = files.iter().flat_map(|(name, _)| Path::new(name).ancestors()).filter(|step| *step != "");
    if let Some(link) = steps.map(|step| folder.join(step)).chain([folder.into()]).find(|path| path.is_symlink()) {
        bail!("{} is a link, so the editor's files were not written", link.display());
    }
    luaurc::remove_stale(folder, &files)?;
    files.iter().try_for_each(|(name, text)| write_if_changed(&folder.join(name), text))?;
    luaurc::write_aliases(subject, root, GENERATED)
}

pub fn write_if_changed(file: &Path, text: impl AsRef<[u8]>) -> Result<()> {
    if file.is_file() && fs::read(file).is_ok_and(|existing| existing == text.as_ref()) {
        return Ok(());
    }
    output::file(file, text.as_ref())
}
