//! The engine and the mods that a file was made with, and how today's differ.

use std::path::Path;

use brushfire_content::{Diagnostic, Library, Mod, Origin};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct ModName {
    id: String,
    version: String,
    /// Where a mod that was named with `--mod` was. It is only ever shown: no file chooses what is loaded.
    #[serde(default)]
    path: Option<String>,
}

impl ModName {
    fn of(it: &Mod) -> Self {
        let path = it.location.path().filter(|_| it.origin == Origin::Requested);
        let path = path.and_then(|path| Some(std::path::absolute(path).ok()?.to_str()?.to_owned()));
        Self { id: it.id.clone(), version: it.version.to_string(), path }
    }
}

/// What a file was made with.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Provenance {
    engine: String,
    /// In load order.
    mods: Vec<ModName>,
}

impl Provenance {
    pub fn of(library: &Library) -> Self {
        Self { engine: env!("CARGO_PKG_VERSION").into(), mods: library.mods.iter().map(ModName::of).collect() }
    }

    /// The ids of its mods that are not in play.
    pub fn missing<'a>(&'a self, library: &'a Library) -> impl Iterator<Item = &'a str> {
        self.mods.iter().map(|it| &*it.id).filter(|id| library.get(id).is_none())
    }

    /// Refuses the file at `path` if one of its mods is not in play.
    pub fn require_mods(&self, path: &Path, library: &Library) -> Result<(), Diagnostic> {
        let describe = |ModName { id, version, .. }: &ModName| {
            let left_out = library.left_out.iter().find(|it| it.id() == Some(id));
            match left_out.map(|it| it.diagnostics.first()) {
                Some(Some(reason)) => format!("`{id}` {version} (left out: {})", reason.message),
                Some(None) => format!("`{id}` {version} (disabled)"),
                None => format!("`{id}` {version}"),
            }
        };
        let missing: Vec<_> = self.mods.iter().filter(|it| library.get(&it.id).is_none()).collect();
        let paths = missing.iter().filter_map(|it| it.path.as_ref());
        let flags: String = paths.map(|path| format!(" --mod \"{path}\"")).collect();
        let flags = if flags.is_empty() { " --mod" } else { &flags };
        let missing: Vec<_> = missing.into_iter().map(describe).collect();
        let need = match &missing[..] {
            [] => return Ok(()),
            [one] => format!("the mod {one}, which is not in play; install or enable it"),
            all => format!("mods that are not in play: {}; install or enable them", all.join(", ")),
        };
        Err(Diagnostic::error(path.display(), format!("it needs {need}, or pass{flags}")))
    }

    /// How the engine and the mods in play differ from these, as clauses.
    pub fn differences(&self, library: &Library) -> Vec<String> {
        let now = Self::of(library);
        let engine = (self.engine != now.engine).then(|| format!("Brushfire was {}", self.engine));
        let change = |ModName { id, version, .. }: &ModName| match self.mods.iter().find(|it| it.id == *id) {
            None => Some(format!("`{id}` was not in play")),
            Some(then) => (then.version != *version).then(|| format!("`{id}` was {}", then.version)),
        };
        engine.into_iter().chain(now.mods.iter().filter_map(change)).collect()
    }
}
