//! `brushfire new`: writes a small working mod to start from.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use brushfire_content::{API_VERSION, BASE, mod_id};
use clap::{Args, ValueEnum};
use serde_json::json;

use crate::options::Common;
use crate::{Verdict, editor, output};

#[derive(Args)]
pub struct Arguments {
    /// What it adds to the game
    kind: Kind,
    /// The folder to make. The mod is named after it
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    /// A gun whose shots bounce off walls
    Weapon,
    /// An item that gives higher jumps
    Pickup,
    /// A zone that throws whoever steps into it
    Trigger,
    /// A creature that chases players
    Ai,
    /// A monster that sees, hears, shoots and strikes, with no script
    Monster,
    /// A lit room, to edit in TrenchBroom
    Map,
    /// An effect over the whole picture, in WGSL
    Shader,
}

/// Paths in the new mod, with their text. `{id}`, `{name}`, `{api}` and `{actor}` are filled in.
type Files = &'static [(&'static str, &'static str)];

macro_rules! files {
    ($folder:literal: $($path:literal),+) => {
        &[$(($path, include_str!(concat!("templates/", $folder, "/", $path)))),+]
    };
}

const COMMON: Files = files!("common": "mod.xml", "maps/test_range.xml");
const WORKFLOW: (&str, &str) = (".github/workflows/release.yml", include_str!("templates/common/release.yml"));
const SHOWCASE: Files = files!("showcase": "actors/showcase.xml", "scripts/showcase.lua");
const WEAPON: Files =
    files!("weapon": "actors/gun.xml", "scripts/ricochet.lua", "actors/beam.xml", "tests/ricochet.lua");
const PICKUP: Files = files!("pickup": "actors/boots.xml", "scripts/springs.lua", "tests/springs.lua");
const TRIGGER: Files = files!("trigger": "actors/pad.xml", "scripts/catapult.lua", "tests/catapult.lua");
const AI: Files = files!("ai": "actors/stalker.xml", "scripts/stalker.lua", "tests/stalker.lua");
const MONSTER: Files = files!("monster": "actors/monster.xml", "tests/monster.lua");
const SHADER: Files =
    files!("shader": "effects/old_screen.wgsl", "scripts/old_screen.view.lua", "tests/old_screen.lua");
const MAP: Files = &[
    ("maps/{id}.map", include_str!("templates/map/maps/room.map")),
    ("actors/beacon.xml", include_str!("templates/map/actors/beacon.xml")),
    ("tests/room.lua", include_str!("templates/map/tests/room.lua")),
];

impl Kind {
    /// Its own files, and the actor to put in front of the player. A weapon starts in their hands instead.
    fn template(self) -> (Files, Option<&'static str>) {
        match self {
            Self::Weapon => (WEAPON, None),
            Self::Pickup => (PICKUP, Some("boots")),
            Self::Trigger => (TRIGGER, Some("pad")),
            Self::Ai => (AI, Some("stalker")),
            Self::Monster => (MONSTER, Some("monster")),
            Self::Map => (MAP, None),
            Self::Shader => (SHADER, None),
        }
    }
}

pub fn run(common: &Common, Arguments { kind, folder }: &Arguments) -> Verdict {
    let (id, name) = names(folder)?;
    // A repository that was just made for the mod holds only hidden files.
    let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let is_free = !folder.is_file() && entries.all(|it| it.file_name().to_string_lossy().starts_with('.'));
    ensure!(is_free, "{} exists and is not an empty folder; choose another", folder.display());

    let (own, shown) = kind.template();
    let workflow = Some(&WORKFLOW).filter(|(path, _)| !folder.join(path).exists());
    let files: Vec<_> = own.iter().chain(shown.map_or(&[][..], |_| SHOWCASE)).chain(COMMON).chain(workflow).collect();
    let api = API_VERSION.to_string();
    let blanks = [("{id}", &*id), ("{name}", &name), ("{api}", &api), ("{actor}", shown.unwrap_or_default())];
    let fill =
        |template: &str| blanks.iter().fold(template.to_owned(), |text, (blank, value)| text.replace(blank, value));
    let files: Vec<_> = files.iter().map(|(path, template)| (fill(path), fill(template))).collect();
    for (path, text) in &files {
        output::file(&folder.join(path), text.as_bytes())?;
    }
    editor::set_up(common, folder)?;

    let path = folder.display().to_string();
    if common.json {
        let files = Vec::from_iter(files.iter().map(|file| &file.0));
        output::line(json!({ "id": id, "path": path, "files": files, "extension": editor::extension() }));
    } else {
        let argument = editor::shell_word(&path);
        let (first, second) = (&files[0].0, &files[1].0);
        output::line(format_args!("Made the mod `{id}`. Start it, then edit {first} and {second} as you play:\n"));
        // With no map named, `play` starts a match against bots, which leaves no peace for editing.
        let play = format!("play {} --mod", if matches!(kind, Kind::Map) { &id } else { "range" });
        for command in [&play, "check", "test", "pack"] {
            output::line(format_args!("  brushfire {command} {argument}"));
        }
        output::line(format_args!("\n{}", editor::offer()));
    }
    Ok(true)
}

/// An id and a title from the folder's name. Both hold only letters, digits and separators, so neither needs escaping.
fn names(folder: &Path) -> Result<(String, String)> {
    let folder = fs::canonicalize(folder).or_else(|_| std::path::absolute(folder))?;
    let written = folder.file_name().unwrap_or_default().to_string_lossy();
    let words = |is_kept: fn(char) -> bool| {
        written.split(move |c| !is_kept(c)).filter(|word| !word.is_empty()).collect::<Vec<_>>()
    };
    let id = mod_id(&words(|c| c.is_ascii_alphanumeric() || c == '-').join("_"));
    let id = id.map_err(|why| anyhow!("the mod is named after its folder, `{written}`, and {why}"))?;
    ensure!(id != BASE, "`{BASE}` is the stock game's id; choose another folder name");
    let title = words(char::is_alphanumeric).join(" ");
    let mut letters = title.chars();
    Ok((id, letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()))
}
