//! Lets a VM that has run some scripts go on with files that were saved since.

use std::sync::Arc;

use brushfire_content::Library;

use super::Sandbox;
use super::modules::ScriptId;

/// How far a VM has got with loading.
pub struct LoadProgress {
    library: Arc<Library>,
    scripts: Vec<ScriptId>,
}

impl LoadProgress {
    /// Whether a VM for `library` would have done just the same so far. A script sees nothing of the files as it loads,
    /// but the manifests and the modules that it requires.
    pub fn holds_for(&self, library: &Library) -> bool {
        let is_same = |&(owner, index): &ScriptId| {
            self.library.mods[owner].scripts[index].text == library.mods[owner].scripts[index].text
        };
        library.has_layout_of(&self.library) && self.scripts.iter().all(is_same)
    }
}

impl Sandbox {
    pub fn progress(&self) -> LoadProgress {
        LoadProgress {
            library: self.library().clone(),
            scripts: self.modules.borrow().results.keys().copied().collect(),
        }
    }

    /// Takes the scripts that have yet to run from `library`, for which [`Self::progress`] must hold. It works once.
    pub fn continue_with(&self, library: Arc<Library>) {
        self.later_library.get_or_init(|| library);
    }
}
