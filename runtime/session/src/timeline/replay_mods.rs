//! The scripts and XML that a replay carries, while the logic runs them in place of the player's own.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use brushfire_content::{Diagnostic, Library};
use brushfire_sim::Program;

use crate::stored::{Bundle, Changes, Moment};

pub struct ReplayMods {
    /// The last good version of the player's own.
    pub own: Arc<Library>,
    bundle: Bundle,
    /// Of the replay.
    pub path: PathBuf,
    /// It says where the player's own copy of the map is.
    pub last_jump: Option<Rc<Moment>>,
}

pub fn build(library: Arc<Library>) -> Result<Program, Diagnostic> {
    let built = Program::build_around(library, |_| false);
    let error = built.diagnostics.into_iter().find(Diagnostic::is_error);
    built.program.ok_or_else(|| error.unwrap_or_else(|| Diagnostic::error("the mods", "they do not load")))
}

impl ReplayMods {
    pub fn new(own: Arc<Library>, path: &Path) -> Self {
        Self { own, bundle: Bundle::default(), path: path.into(), last_jump: None }
    }

    pub fn apply(&mut self, changes: &Changes, earlier: Option<&Library>) -> Result<Program, Diagnostic> {
        self.bundle.apply(changes);
        self.bundle.library(&self.own, earlier).and_then(build).map_err(|Diagnostic { file, message, .. }| {
            Diagnostic::error(self.path.display(), format!("the mods that it carries do not load: {file}: {message}"))
        })
    }
}
