//! The list of mods that the menu shows, and the changes that the player makes to it.

use std::cell::OnceCell;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;

use brushfire_content::{Diagnostic, Home, Library, Manifest, Origin, ship};
use serde::Serialize;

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
    Remove(String),
    /// On, or off.
    Switch(String, bool),
}

impl ModChange {
    fn apply(self, home: &Home) -> Result<String, Vec<Diagnostic>> {
        match self {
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

pub struct Mods {
    pub home: Home,
    library: Arc<Library>,
    /// Listing opens every installed mod, so it waits until a screen asks.
    entries: OnceCell<Vec<ModEntry>>,
    working: Option<JoinHandle<Result<String, Vec<Diagnostic>>>>,
}

impl Mods {
    pub fn new(home: Home, library: Arc<Library>) -> Self {
        Self { home, library, entries: OnceCell::new(), working: None }
    }

    pub fn set_library(&mut self, library: Arc<Library>) {
        self.library = library;
        self.entries.take();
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

    pub fn change(&mut self, change: ModChange) {
        let home = self.home.clone();
        self.working = Some(std::thread::spawn(move || change.apply(&home)));
    }

    /// How a change that was agreed to went, once it is done.
    pub fn take_outcome(&mut self) -> Option<Result<String, Vec<Diagnostic>>> {
        let outcome = self.working.take_if(|working| working.is_finished())?.join();
        self.entries.take();
        Some(outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }
}
