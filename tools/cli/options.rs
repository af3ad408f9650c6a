//! The options that commands share, and the loading that they lead to.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use brushfire_check::LiveChecker;
use brushfire_content::{Home, Library, Provider, Scanner, Setup, Standalone, find_openarena, is_archive};
use brushfire_mapc::BakeMode;
use brushfire_session::MatchSetup;
use brushfire_sim::{Build, MatchSettings, Program, limits};
use clap::Args;

use crate::{base, maps, output};

#[derive(Args, Clone)]
#[command(next_help_heading = "Options of every command")]
pub struct Common {
    /// A folder of pk3s or loose files, such as Quake III's baseq3. May be repeated
    #[arg(long, global = true, value_name = "DIR")]
    pub content: Vec<PathBuf>,
    /// Does not look for an installed OpenArena
    #[arg(long, global = true)]
    pub no_content: bool,
    /// A mod's folder or archive. May be repeated
    #[arg(long = "mod", global = true, value_name = "PATH")]
    pub mods: Vec<PathBuf>,
    /// Prints JSON Lines on standard output
    #[arg(long, global = true)]
    pub json: bool,
    /// Turns the console and the other tools on in an exported game. With `export`, they are always on there
    #[arg(long, global = true)]
    pub developer_keys: bool,
    /// Lets a debugger on this computer attach
    #[arg(long, global = true)]
    debuggable: bool,
    /// Does not start until one has. `debug` launches its games so
    #[arg(long, global = true, hide = true)]
    await_debugger: bool,
}

impl Common {
    /// Call on the thread that runs the command.
    pub fn welcome_debugger(&self) -> Result<()> {
        brushfire_luau::debug::admit_thread("game");
        if self.await_debugger {
            brushfire_debugger::game::listen(&Home::locate()).map(|_| brushfire_debugger::game::await_adapter())?;
        } else if self.debuggable {
            output::remark(brushfire_debugger::game::listen(&Home::locate())?);
        }
        Ok(())
    }

    /// For commands that draw nothing, and so need no map baked.
    pub fn setup(&self) -> Result<Setup> {
        self.setup_baking(BakeMode::Skip)
    }

    pub fn setup_baking(&self, baking: BakeMode) -> Result<Setup> {
        for folder in &self.content {
            ensure!(folder.is_dir(), "--content {}: there is no such folder", folder.display());
        }
        let mut content = self.content.clone();
        let mut standalone = Standalone::current()?.cloned();
        standalone.iter_mut().for_each(|game| game.developer_keys |= self.developer_keys);
        if content.is_empty() && !self.no_content && standalone.is_none() {
            content.extend(find_openarena());
        }
        let setup = Setup {
            base: base::locate(),
            content,
            content_is_fallback: self.content.is_empty(),
            mods: standalone.iter().flat_map(Standalone::pack_paths).chain(self.mods.clone()).collect(),
            home: Some(Home::locate()),
            compiler: Some(Arc::new(maps::compiler(BakeMode::Skip))),
            checker: None,
            standalone,
        };
        let is_checked = setup.standalone.as_ref().is_none_or(|game| game.developer_keys);
        let checker = is_checked.then(|| Arc::new(LiveChecker::new(setup.clone())) as _);
        Ok(Setup { compiler: Some(Arc::new(maps::compiler(baking))), checker, ..setup })
    }

    /// If `map` is the path of a packed mod, adds that mod, and replaces the path with the name of the map in it.
    pub fn open_packed_map(&mut self, map: &mut String) -> Result<()> {
        let path = PathBuf::from(&map);
        if !(is_archive(map) && path.is_file()) {
            return Ok(());
        }
        let (library, id) = self.library_around(&path)?;
        let Some(id) = id else {
            // An archive with no manifest is a plain map. One with a manifest is a mod that cannot run.
            let broken = library.left_out.iter().find(|it| it.manifest.is_some() && it.location.path() == Some(&path));
            return broken.and_then(|it| it.diagnostics.first()).map_or(Ok(()), |reason| Err(reason.clone().into()));
        };
        let files = library.files.filtered(|provider| *provider == Provider::Mod(id.as_str().into()));
        let worlds = files.list("maps/", "xml");
        let worlds = worlds.iter().filter_map(|path| path.strip_prefix("maps/")?.strip_suffix(".xml"));
        let names: BTreeSet<_> = worlds.map(String::from).chain(files.map_names()).collect();
        *map = match Vec::from_iter(names).as_slice() {
            [only] => only.clone(),
            several if several.contains(&id) => id,
            [] => bail!("{map} is a mod with no map: name a map, and add `--mod {map}`"),
            several => bail!("{map} holds several maps: name one of {}, and add `--mod {map}`", several.join(", ")),
        };
        self.mods.push(path);
        Ok(())
    }

    /// The files that a game would start with.
    pub fn library(&self) -> Result<Arc<Library>> {
        Ok(Scanner::new(self.setup()?).scan_at_once())
    }

    /// The mods as a game would load them.
    pub fn build(&self) -> Result<Build> {
        Ok(Program::build_around(self.library()?, |_| true))
    }

    /// The mod at `path`, with the other `--mod`s and what they all depend on, but no other installed mod. Returns its id.
    pub fn library_around(&self, path: &Path) -> Result<(Arc<Library>, Option<String>)> {
        let mut setup = self.setup()?;
        setup.mods.push(path.into());
        let library = Scanner::new(setup).scan_at_once().requested_only();
        let id = library.at(path).map(|it| it.id.clone());
        Ok((Arc::new(library), id))
    }
}

/// Shows a build's diagnostics. Returns its program, and how many errors there were in mods that it left out.
pub fn usable(built: Build) -> Result<(Program, usize)> {
    let errors = output::diagnostics(&built.diagnostics);
    Ok((built.program.context("the game cannot load")?, errors))
}

/// How a match is set up.
#[derive(Args, Clone)]
pub struct MatchOptions {
    /// How many bots join
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(..limits::PLAYERS as i64))]
    pub bots: Option<u16>,
    /// The game mode, by id or by the last part of it
    #[arg(long)]
    pub mode: Option<String>,
    /// A mutator to turn on. May be repeated
    #[arg(long = "mutator", value_name = "NAME")]
    pub mutators: Vec<String>,
    /// Leaves off the mutators that mods turn on by default
    #[arg(long)]
    pub no_default_mutators: bool,
    /// Picks the random numbers
    #[arg(long, value_name = "K", default_value_t = 0)]
    pub seed: u64,
}

impl MatchOptions {
    pub fn on(&self, map: Option<&str>) -> MatchSetup {
        let settings = MatchSettings {
            map: map.map(String::from),
            mode: self.mode.clone(),
            mutators: self.mutators.clone(),
            default_mutators: !self.no_default_mutators,
            seed: self.seed,
            ..MatchSettings::default()
        };
        MatchSetup { settings, bots: self.bots.unwrap_or(0).into() }
    }
}
