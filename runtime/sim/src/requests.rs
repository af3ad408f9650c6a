//! What scripts ask of whoever runs the match, to be done once the tick is over.

use brushfire_content::Source;

use crate::Data;

/// Another world in place of this one.
#[derive(Clone, Debug, PartialEq)]
pub enum Transition {
    Map {
        name: String,
        carried: Data,
    },
    /// With no name, the save that was last written or opened.
    Load {
        name: Option<String>,
        /// The line that asked, since only the runner can tell that there is no such save.
        at: Source,
    },
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Requests {
    /// The name of a save to write. It comes before the transition.
    pub save: Option<String>,
    pub transition: Option<Transition>,
}

impl Requests {
    pub(crate) fn or(self, earlier: Self) -> Self {
        Self { save: self.save.or(earlier.save), transition: self.transition.or(earlier.transition) }
    }
}
