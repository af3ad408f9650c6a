//! Screens on their way from the thread that loaded them to the one that draws.

use std::sync::Arc;

use brushfire_content::{Diagnostic, Library};
use brushfire_luau::Transfer;
use brushfire_sim::Build;

use super::Screens;

pub struct LoadedScreens(Result<Transfer<Screens>, String>);

impl LoadedScreens {
    pub fn load(library: Arc<Library>) -> Self {
        let load = || Screens::load(library).map(|screens| (screens, ())).map_err(|error| error.to_string());
        Self(Transfer::make(load).map(|(screens, ())| screens))
    }

    /// None for a build that failed.
    pub fn of(build: &Build) -> Option<Self> {
        build.program.is_some().then(|| Self::load(build.library.clone()))
    }

    pub fn start(self) -> Result<Screens, Diagnostic> {
        self.0.map(Transfer::unpack).map_err(|error| Diagnostic::error("the screens", error))
    }
}

/// The errors that loading the mods' screens gives.
pub fn check_screens(library: Arc<Library>) -> Vec<Diagnostic> {
    LoadedScreens::load(library).start().map_or_else(|error| vec![error], |screens| screens.take_errors())
}

/// The same, unless the build failed anyway.
pub fn screen_errors(build: &Build) -> Vec<Diagnostic> {
    build.program.as_ref().map_or(Vec::new(), |_| check_screens(build.library.clone()))
}

/// The events that a build's screens have hooks for.
pub fn screen_subscriptions(build: &Build) -> Vec<String> {
    LoadedScreens::load(build.library.clone()).start().map(|screens| screens.events()).unwrap_or_default()
}
