//! What an examination of a mod leaves for requests to look names up in.

use std::sync::Arc;

use brushfire_check::Project;
use brushfire_content::{ActorDef, Declarations, Definitions, Library, Mod};

pub struct Analysis {
    pub project: Project,
    /// With the installed mods too.
    pub everything: Arc<Library>,
    /// The mod's place in the project's load order.
    pub owner: usize,
}

impl Analysis {
    pub fn subject(&self) -> &Mod {
        &self.project.library().mods[self.owner]
    }

    pub fn definitions(&self) -> &Definitions {
        &self.project.environment.definitions
    }

    pub fn declarations(&self) -> &Declarations {
        &self.project.environment.declarations
    }

    pub fn actor(&self, name: &str) -> Option<&Arc<ActorDef>> {
        self.definitions().find_actor(name, Some(&self.subject().id)).ok().or_else(|| self.definitions().actor(name))
    }

    /// How many of the mod's files do not parse, and so declare nothing.
    pub fn broken_files(&self) -> usize {
        let (subject, library) = (self.subject(), self.project.library());
        let scripts = subject.scripts.iter().filter(|script| script.outline.error.is_some());
        scripts.count() + library.diagnostics.iter().filter(|it| it.is_error() && subject.owns(&it.file)).count()
    }
}
