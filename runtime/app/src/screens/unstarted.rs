//! Screens on their way from the thread that loaded them to the one that draws.
#![allow(unsafe_code)]

use std::sync::Arc;

use anyhow::{Result, anyhow};
use brushfire_content::Library;

use super::Screens;

pub struct Unstarted(Result<Screens, String>);

// SAFETY: the VM and every `Rc` in it were made by `load`, and nothing lends them out until `start` gives up the whole.
unsafe impl Send for Unstarted {}

impl Unstarted {
    pub fn load(library: Arc<Library>) -> Self {
        Self(Screens::load(library).map_err(|error| error.to_string()))
    }

    pub fn start(self) -> Result<Screens> {
        self.0.map_err(|error| anyhow!("cannot start the screens: {error}"))
    }
}
