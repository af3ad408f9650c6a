//! The Lua that runs in a view, and its way from the thread that loaded it to the one that draws.

use std::collections::BTreeSet;
use std::sync::Arc;

use brushfire_content::{Diagnostic, Library};
use brushfire_luau::{OwnsVm, Transfer};
use brushfire_sim::Build;

use crate::behaviours::Behaviours;
use crate::screens::Screens;

pub struct Scripts {
    pub screens: Screens,
    pub(crate) behaviours: Behaviours,
}

impl OwnsVm for Scripts {}

impl Scripts {
    /// Takes over the state of the version that this replaces.
    pub fn inherit(&mut self, old: &mut Self) -> Result<(), Diagnostic> {
        self.screens.inherit(&old.screens).map(|()| self.behaviours.inherit(&mut old.behaviours))
    }

    /// The names of the events that any of them hears.
    pub fn events(&self) -> Vec<String> {
        let names = self.behaviours.events().map(String::from).chain(self.screens.events());
        BTreeSet::from_iter(names).into_iter().collect()
    }

    /// The screens that did not load and the hooks that failed, since the last call.
    pub fn take_diagnostics(&self) -> Vec<Diagnostic> {
        [self.screens.take_errors(), self.behaviours.take_diagnostics()].concat()
    }

    /// What the view scripts took of the last frame.
    pub fn spent(&self) -> std::time::Duration {
        self.behaviours.spent()
    }

    pub fn take_printed(&self) -> Vec<String> {
        [self.behaviours.take_printed(), self.screens.take_printed()].concat()
    }
}

pub struct LoadedScripts(Result<Transfer<Scripts>, String>);

impl LoadedScripts {
    pub fn load(library: Arc<Library>) -> Self {
        let load = || {
            Ok::<_, mlua::Error>(Scripts {
                screens: Screens::load(library.clone())?,
                behaviours: Behaviours::load(library)?,
            })
        };
        Self(
            Transfer::make(|| load().map(|it| (it, ())).map_err(|error| error.to_string()))
                .map(|(scripts, ())| scripts),
        )
    }

    /// None for a build that failed.
    pub fn of(build: &Build) -> Option<Self> {
        build.program.is_some().then(|| Self::load(build.library.clone()))
    }

    pub fn start(self) -> Result<Scripts, Diagnostic> {
        self.0.map(Transfer::unpack).map_err(|error| Diagnostic::error("the screens", error))
    }
}

/// The errors that loading the mods' screens gives.
pub fn check_screens(library: Arc<Library>) -> Vec<Diagnostic> {
    Screens::load(library)
        .map_or_else(|error| vec![Diagnostic::error("the screens", error.to_string())], |it| it.take_errors())
}

/// The same, unless the build failed anyway.
pub fn screen_errors(build: &Build) -> Vec<Diagnostic> {
    build.program.as_ref().map_or(Vec::new(), |_| check_screens(build.library.clone()))
}

/// The events that a build's screens and view scripts hear.
pub fn subscriptions(build: &Build) -> Vec<String> {
    LoadedScripts::load(build.library.clone()).start().map(|scripts| scripts.events()).unwrap_or_default()
}
