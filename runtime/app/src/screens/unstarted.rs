//! Screens on their way from the thread that loaded them to the one that draws.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use brushfire_content::Library;
use brushfire_sim::script::Parcel;

use super::Screens;

pub struct Unstarted(Result<Parcel<Screens>, String>);

impl Unstarted {
    pub fn load(library: Arc<Library>) -> Self {
        Self(Parcel::pack(|| Screens::load(library).map_err(|error| error.to_string())))
    }

    pub fn start(self) -> Result<Screens> {
        self.0.map(Parcel::unpack).map_err(|error| anyhow!("cannot start the screens: {error}"))
    }
}
