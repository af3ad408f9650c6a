//! `brushfire export`: writes a folder that plays one mod as a game of its own.

use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use brushfire_check::Examination;
use brushfire_content::{BASE, JsonFile, Library, Mod, Standalone, ship};
use brushfire_formats::text::decode_text;
use clap::Args;
use image::{DynamicImage, ImageFormat, RgbaImage};
use serde_json::json;

use crate::options::Common;
use crate::{Verdict, maps, output};

const NOTICES: &str = "THIRD-PARTY.txt";
const ICON_SIDE: u32 = 256;
const OWN_LICENCES: [&str; 2] = [include_str!("../../LICENSE-MIT"), include_str!("../../LICENSE-APACHE")];

#[derive(Args)]
pub struct Arguments {
    /// The mod's folder or archive
    #[arg(value_name = "MOD")]
    path: PathBuf,
    /// A new or empty folder, or one that the same game was exported to before
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// An unpacked release of Brushfire for another system, or the program in it. Otherwise the game is for this one
    #[arg(long, value_name = "PATH")]
    runtime: Option<PathBuf>,
}

pub fn run(common: &Common, arguments: &Arguments) -> Verdict {
    let (runtime, folder) = (Runtime::find(arguments.runtime.as_deref())?, &arguments.output);
    // Players will have no other game's content, so what the mod borrows from one is missing.
    let setup = brushfire_content::Setup { content: Vec::new(), ..common.setup()? };
    let examination = Examination::of(setup, &arguments.path);
    let is_sound = output::report(common.json, &examination.diagnostics);
    let Some((program, subject)) = examination.loaded().filter(|_| is_sound) else {
        bail!("nothing was exported: fix the errors first")
    };
    let library = program.library();
    ensure!(subject.id != BASE, "`base` is in every game; export a mod that builds on it");
    ensure_replaceable(folder, &subject.id)?;
    let inside = |it: &Mod| Some(std::path::absolute(folder).ok()?.starts_with(it.folder()?.canonicalize().ok()?));
    if let Some(holder) = library.mods.iter().find(|it| it.id != BASE && inside(it) == Some(true)) {
        bail!("{} is inside the mod `{}`; export it elsewhere", folder.display(), holder.id);
    }

    // It is made aside, so that a failure leaves an earlier export whole.
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let stage = tempfile::Builder::new().prefix(".export").tempdir_in(folder)?;
    let data = stage.path().join(Standalone::FOLDER);
    let game = Standalone {
        id: subject.id.clone(),
        title: subject.name.clone(),
        developer_keys: common.developer_keys,
        packs: library.mods.iter().filter_map(|it| add_mod(library, it, &data).transpose()).collect::<Result<_>>()?,
        folder: PathBuf::new(),
    };
    game.write(&data.join(Standalone::FILE))?;
    let icon = icon(library, subject)?;
    if let Some(icon) = &icon {
        let mut png = Cursor::new(Vec::new());
        icon.write_to(&mut png, ImageFormat::Png)?;
        output::file(&data.join(Standalone::ICON), png.get_ref())?;
    }
    output::file(&stage.path().join("LICENSES.txt"), licences(library, &runtime).as_bytes())?;
    let name = runtime.write(stage.path(), &subject.id, icon.as_ref())?;

    let mut swap = ship::Transaction::default();
    if folder.join(Standalone::FOLDER).exists() {
        swap.rename(&folder.join(Standalone::FOLDER), &stage.path().join("earlier"))?;
    }
    for part in [Standalone::FOLDER, "LICENSES.txt", &name] {
        swap.rename(&stage.path().join(part), &folder.join(part)).with_context(|| format!("cannot replace {part}"))?;
    }
    swap.commit();
    let program = folder.join(name).display().to_string();
    let facts = json!({ "id": game.id, "title": game.title, "program": program });
    output::result(common.json, facts, format_args!("Exported {}. Start it with {program}", game.title));
    Ok(true)
}

fn ensure_replaceable(folder: &Path, id: &str) -> Result<()> {
    let is_free = !folder.exists() || fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none());
    let is_same = Standalone::in_folder(&folder.join(Standalone::FOLDER)).is_ok_and(|earlier| earlier.id == id);
    ensure!(is_free || is_same, "{} is neither empty nor an earlier export of `{id}`", folder.display());
    Ok(())
}

/// Returns the name of its pack. `base` goes in as a folder, for those who mod the game to read.
fn add_mod(library: &Library, it: &Mod, data: &Path) -> Result<Option<String>> {
    let name = format!("{}.pk3", it.id);
    match it.location.path() {
        _ if it.id == BASE => {
            let mut files = it.all_files().into_iter().filter(|file| !file.path.starts_with("tests/"));
            return files
                .try_for_each(|file| output::file(&data.join(BASE).join(file.spelling()), &file.read()?))
                .map(|()| None);
        }
        Some(folder) if folder.is_dir() => {
            let packed = ship::pack(folder, &data.join(&name), &maps::bake_maps(library, it)?);
            packed.map_err(|mut errors| errors.remove(0))?;
        }
        archive => output::file(&data.join(&name), &fs::read(archive.context("a mod has no file")?)?)?,
    }
    Ok(Some(name))
}

fn icon(library: &Library, subject: &Mod) -> Result<Option<DynamicImage>> {
    let name = library.game.icon.as_ref().or(subject.manifest.picture.as_ref());
    let Some(path) = name.and_then(|name| library.files.find_image(name)) else { return Ok(None) };
    let image = brushfire_formats::image::decode(&path, &library.files.read(&path)?).with_context(|| path.clone())?;
    let image = RgbaImage::from_raw(image.width, image.height, image.rgba).context("the icon is damaged")?;
    Ok(Some(DynamicImage::from(image).resize_to_fill(ICON_SIDE, ICON_SIDE, image::imageops::FilterType::Triangle)))
}

fn licences(library: &Library, runtime: &Runtime) -> String {
    let heading = |title: &str| format!("{}\n{title}\n", "=".repeat(80));
    let mut parts = Vec::new();
    for it in library.mods.iter().rev().filter(|it| it.id != BASE) {
        let facts = [it.name.as_str(), &it.manifest.author, &it.manifest.license];
        parts.push(heading(&Vec::from_iter(facts.into_iter().filter(|fact| !fact.is_empty())).join(", ")));
        let is_licence = |path: &str| {
            let name = path.rsplit('/').next().unwrap_or(path);
            ["licen", "copying", "credits", "notice", "ofl"].iter().any(|start| name.starts_with(start))
        };
        let files = it
            .all_files()
            .into_iter()
            .filter(|file| is_licence(&file.path) && !brushfire_content::is_source(&file.path));
        let text = |file: brushfire_content::Asset| {
            Some(format!("{}:\n\n{}", file.spelling(), decode_text(&file.read().ok()?).ok()?))
        };
        parts.extend(files.filter_map(text));
    }
    parts.push(heading("Brushfire and its `base`, under either of these licences"));
    parts.extend(OWN_LICENCES.map(String::from));
    match fs::read_to_string(runtime.program.with_file_name(NOTICES)) {
        Ok(notices) => parts.extend([heading("The libraries in Brushfire"), notices]),
        Err(_) => output::remark(format_args!(
            "warning: there is no {NOTICES} beside {}, so the licences of the libraries in it are left out. \
             Before you ship the game, export it with an unpacked release as its --runtime",
            runtime.program.display()
        )),
    }
    parts.join("\n")
}

/// The program that the game is a copy of.
struct Runtime {
    program: PathBuf,
    bytes: Vec<u8>,
}

impl Runtime {
    fn find(given: Option<&Path>) -> Result<Self> {
        let program = match given {
            None => std::env::current_exe()?,
            Some(folder) if folder.is_dir() => {
                (["brushfire.exe", "brushfire"].map(|name| folder.join(name)).into_iter())
                    .find(|program| program.is_file())
                    .with_context(|| format!("--runtime {}: there is no `brushfire` program in it", folder.display()))?
            }
            Some(program) => program.into(),
        };
        ensure!(program.is_file(), "--runtime {}: there is no such file or folder", program.display());
        let bytes = fs::read(&program).with_context(|| format!("cannot read {}", program.display()))?;
        let knows_exports = bytes.windows(Standalone::FOLDER.len()).any(|part| part == Standalone::FOLDER.as_bytes());
        ensure!(
            knows_exports,
            "{} is not a Brushfire program that can play an export; if it is an archive, unpack it",
            program.display()
        );
        Ok(Self { program, bytes })
    }

    /// Returns the name of the copy.
    fn write(&self, folder: &Path, id: &str, icon: Option<&DynamicImage>) -> Result<String> {
        let is_for_windows = self.bytes.starts_with(b"MZ");
        let name = if is_for_windows { format!("{id}.exe") } else { id.to_owned() };
        match icon.filter(|_| is_for_windows) {
            Some(icon) => {
                let mut program = editpe::Image::parse(&self.bytes[..])?;
                let mut resources = program.resource_directory().cloned().unwrap_or_default();
                resources.set_main_icon(icon)?;
                program.set_resource_directory(resources)?;
                output::file(&folder.join(&name), program.data())?;
            }
            None => output::file(&folder.join(&name), &self.bytes)?,
        }
        #[cfg(unix)]
        fs::set_permissions(folder.join(&name), std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
        Ok(name)
    }
}
