//! The match that the person at this machine is in.

use brushfire_sim::Sim;

use crate::{Intervention, LocalMatch, MatchFrame, RemoteMatch};

/// `T` is what the view prepares from each build of a server's mods.
pub enum Session<T> {
    Local(Box<LocalMatch>),
    Remote(Box<RemoteMatch<T>>),
}

impl<T: Send + 'static> Session<T> {
    pub fn local(&mut self) -> Option<&mut LocalMatch> {
        if let Self::Local(local) = self { Some(local) } else { None }
    }

    /// None until a server's mods have loaded.
    pub fn frame(&self) -> Option<MatchFrame<'_>> {
        match self {
            Self::Local(local) => Some(local.frame()),
            Self::Remote(remote) => remote.frame(),
        }
    }

    /// For its events, and the tools' measurements. A change to the world goes through [`Self::intervene`].
    pub fn sim_mut(&mut self) -> Option<&mut Sim> {
        match self {
            Self::Local(local) => Some(&mut local.runner.sim),
            Self::Remote(remote) => remote.replica.as_mut(),
        }
    }

    /// Returns what to show the player.
    pub fn intervene(&mut self, intervention: Intervention) -> Result<String, String> {
        match self {
            Self::Local(local) => local.intervene(intervention),
            Self::Remote(remote) => remote.intervene(intervention),
        }
    }
}
