//! The list of mods that the menu shows, and the changes that the player makes to it.

use std::cell::OnceCell;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;

use brushfire_content::{Diagnostic, Home, Library, Manifest, Origin, printable, ship};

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

/// A change that waits for the player's own yes, whichever script or drop asked for it.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Install(PathBuf),
    Remove(String),
}

impl Change {
    /// The question, its explanation, and the word for yes.
    pub fn question(&self) -> (&'static str, String, &'static str) {
        match self {
            Self::Install(path) => {
                let what =
                    "It will be switched on now. Its scripts can change the game, and nothing else on this computer.";
                ("Install this mod?", format!("{}\n\n{what}", printable(&path.to_string_lossy())), "Install")
            }
            Self::Remove(id) => (
                "Remove this mod?",
                format!("{}\n\nIts files move to `removed` in Brushfire's folder.", printable(id)),
                "Remove",
            ),
        }
    }

    fn apply(self, home: &Home) -> Result<String, Vec<Diagnostic>> {
        match self {
            Self::Install(path) => {
                ship::install(home, &path).map(|it| format!("Installed {} {}.", it.manifest.name, it.manifest.version))
            }
            Self::Remove(id) => ship::remove(home, &id).map(|_| format!("Removed {id}.")).map_err(|error| vec![error]),
        }
    }
}

pub struct Mods {
    pub home: Home,
    library: Arc<Library>,
    /// Listing opens every installed mod, so it waits until a screen asks.
    entries: OnceCell<Vec<ModEntry>>,
    /// The change that the player is being asked about.
    pub question: Option<Change>,
    working: Option<JoinHandle<Result<String, Vec<Diagnostic>>>>,
}

impl Mods {
    pub fn new(home: Home, library: Arc<Library>) -> Self {
        Self { home, library, entries: OnceCell::new(), question: None, working: None }
    }

    pub fn set_library(&mut self, library: Arc<Library>) {
        self.library = library;
        self.entries.take();
    }

    pub fn entries(&self) -> &[ModEntry] {
        self.entries.get_or_init(|| {
            let library = &self.library;
            let running = library.mods.iter().filter(|it| it.origin != Origin::Installed).map(|it| &it.manifest);
            let left_out =
                library.left_out.iter().filter(|it| it.origin != Origin::Installed).flat_map(|it| &it.manifest);
            let mut entries: Vec<_> = running.chain(left_out).map(|manifest| self.entry(manifest)).collect();
            entries.extend(ship::list(&self.home).into_iter().map(|it| match &it.manifest {
                Ok(manifest) => ModEntry { installed: true, enabled: it.enabled, ..self.entry(manifest) },
                Err(problems) => ModEntry {
                    id: it.name(),
                    name: it.name(),
                    version: String::new(),
                    description: String::new(),
                    installed: true,
                    enabled: it.enabled,
                    problem: problems.first().map(|problem| problem.message.clone()),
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

    pub fn set_enabled(&mut self, id: &str, enabled: bool) -> Result<(), Diagnostic> {
        self.entries.take();
        ship::set_enabled(&self.home, id, enabled)
    }

    /// A question that is showing is never swapped for another under the player's hand.
    pub fn ask(&mut self, change: Change) {
        if self.working.is_none() {
            self.question.get_or_insert(change);
        }
    }

    pub fn answer(&mut self, yes: bool) {
        if let Some(change) = self.question.take().filter(|_| yes) {
            let home = self.home.clone();
            self.working = Some(std::thread::spawn(move || change.apply(&home)));
        }
    }

    /// How a change that was agreed to went, once it is done.
    pub fn take_outcome(&mut self) -> Option<Result<String, Vec<Diagnostic>>> {
        let outcome = self.working.take_if(|working| working.is_finished())?.join();
        self.entries.take();
        Some(outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }
}
