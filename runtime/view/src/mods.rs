//! The list of mods that the menu shows, and the changes that the player makes to it.

use std::cell::OnceCell;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;

use brushfire_content::{BASE, Diagnostic, Home, Library, Manifest, Origin, ship};
use brushfire_index::{Address, Origins, Plan, Planner, Progress};
use serde::Serialize;

use crate::mod_browser::ModBrowser;

/// As `app.mods` gives it.
#[derive(Default, Serialize)]
pub struct ModEntry {
    pub id: String,
    pub name: String,
    pub version: String,
    pub description: String,
    /// It is in the player's mods folder, so it can be switched and removed.
    pub installed: bool,
    pub enabled: bool,
    /// Why it does not run though it is enabled.
    pub problem: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ModChange {
    Install(PathBuf),
    /// A pack on the web.
    Download(Address),
    /// From indexes or the examples.
    Fetch(Plan),
    ForgetIndex(Address),
    Remove(String),
    /// On, or off.
    Switch(String, bool),
}

impl ModChange {
    fn apply(self, home: &Home, base: Option<&Manifest>, progress: &Progress) -> Result<String, Vec<Diagnostic>> {
        let failed = |why: anyhow::Error| vec![Diagnostic::error("nothing was installed", format!("{why:#}"))];
        match self {
            Self::Download(address) => download(&address, home, base, progress).map_err(failed),
            Self::Fetch(plan) => carry_out(&plan, home, progress).map_err(failed),
            Self::ForgetIndex(address) => {
                let forgotten = Origins::change(home, |origins| origins.forget(&address));
                forgotten.map(|_| format!("Forgot {address}")).map_err(|error| vec![error])
            }
            Self::Install(path) => {
                ship::install(home, &path).map(|it| format!("Installed {} {}.", it.manifest.name, it.manifest.version))
            }
            Self::Remove(id) => ship::remove(home, &id).map(|_| format!("Removed {id}.")).map_err(|error| vec![error]),
            Self::Switch(id, on) => {
                let done = format!("Switched {id} {}.", if on { "on" } else { "off" });
                ship::set_enabled(home, &id, on).map(|()| done).map_err(|error| vec![error])
            }
        }
    }
}

fn download(address: &Address, home: &Home, base: Option<&Manifest>, progress: &Progress) -> anyhow::Result<String> {
    let scratch = Plan::scratch_folder(home)?;
    carry_out(&Planner::new(home, base)?.install_pack(address, scratch.path(), progress)?, home, progress)
}

fn carry_out(plan: &Plan, home: &Home, progress: &Progress) -> anyhow::Result<String> {
    let installed = plan.carry_out(home, progress)?;
    let installed = installed.iter().map(|it| format!("Installed {} {}.", it.manifest.name, it.manifest.version));
    let switched = plan.switched_on.iter().map(|id| format!("Switched {id} on."));
    Ok(Vec::from_iter(installed.chain(switched)).join(" "))
}

pub struct Mods {
    pub standalone: Option<brushfire_content::Standalone>,
    pub home: Home,
    pub browser: ModBrowser,
    library: Arc<Library>,
    /// Listing opens every installed mod, so it waits until a screen asks.
    entries: OnceCell<Vec<ModEntry>>,
    working: Option<JoinHandle<Result<String, Vec<Diagnostic>>>>,
    progress: Arc<Progress>,
}

impl Mods {
    pub fn new(home: Home, library: Arc<Library>) -> Self {
        let (browser, (entries, working, progress)) = (ModBrowser::new(home.clone()), Default::default());
        let mut mods = Self { standalone: None, home, browser, library, entries, working, progress };
        mods.refresh();
        mods
    }

    pub fn set_library(&mut self, library: Arc<Library>) {
        self.library = library;
        self.refresh();
    }

    fn refresh(&mut self) {
        self.entries.take();
        self.browser.refresh(self.base());
    }

    fn base(&self) -> Option<Manifest> {
        self.library.mods.iter().find(|it| it.id == BASE).map(|it| it.manifest.clone())
    }

    pub fn entries(&self) -> &[ModEntry] {
        self.entries.get_or_init(|| {
            let running = self.library.mods.iter().map(|it| (&it.origin, Some(&it.manifest)));
            let left_out = self.library.left_out.iter().map(|it| (&it.origin, it.manifest.as_ref()));
            let others = running.chain(left_out).filter(|(origin, _)| **origin != Origin::Installed);
            let mut entries: Vec<_> = others.filter_map(|(_, manifest)| Some(self.entry(manifest?))).collect();
            entries.extend(ship::list(&self.home).into_iter().map(|it| match &it.manifest {
                Ok(manifest) => ModEntry { installed: true, enabled: it.enabled, ..self.entry(manifest) },
                Err(problems) => ModEntry {
                    id: it.name(),
                    name: it.name(),
                    installed: true,
                    enabled: it.enabled,
                    problem: problems.first().map(|problem| problem.message.clone()),
                    ..ModEntry::default()
                },
            }));
            entries
        })
    }

    fn entry(&self, manifest: &Manifest) -> ModEntry {
        let left_out = self.library.left_out.iter().find(|it| it.manifest.as_ref() == Some(manifest));
        ModEntry {
            id: manifest.id.clone(),
            name: manifest.name.clone(),
            version: manifest.version.to_string(),
            description: manifest.description.clone(),
            installed: false,
            enabled: true,
            problem: left_out.and_then(|it| it.diagnostics.first()).map(|problem| problem.message.clone()),
        }
    }

    /// None if no such mod is installed.
    pub fn is_enabled(&self, id: &str) -> Option<bool> {
        self.entries().iter().find(|it| it.installed && it.id == id).map(|it| it.enabled)
    }

    /// Whether a change is under way. There is only one at a time.
    pub fn is_changing(&self) -> bool {
        self.working.is_some()
    }

    /// The share that has arrived, while a change downloads something.
    pub fn downloaded(&self) -> Option<f32> {
        let (done, total) = self.progress.bytes();
        (self.is_changing() && total > 0).then(|| done as f32 / total as f32)
    }

    pub fn change(&mut self, change: ModChange) {
        if let ModChange::ForgetIndex(address) = &change {
            self.browser.forget(address);
        }
        self.progress = Arc::default();
        let (home, base, progress) = (self.home.clone(), self.base(), self.progress.clone());
        self.working = Some(std::thread::spawn(move || change.apply(&home, base.as_ref(), &progress)));
    }

    /// How a change that was agreed to went, once it is done.
    pub fn take_outcome(&mut self) -> Option<Result<String, Vec<Diagnostic>>> {
        let outcome = self.working.take_if(|working| working.is_finished())?.join();
        self.refresh();
        Some(outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }
}
