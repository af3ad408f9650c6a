//! The three kinds of script, each of which has a VM of its own.

use brushfire_content::Script;

/// Which of a mod's scripts a VM runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Realm {
    /// All but those of the other two.
    Logic,
    /// Those under `scripts/screens/`, and any other that they `require`.
    Screens,
    /// Those named `NAME.view.lua`, and any other that they `require`.
    View,
}

impl Realm {
    pub fn of(script: &Script) -> Self {
        match script {
            _ if script.is_view() => Self::View,
            _ if script.is_screen() => Self::Screens,
            _ => Self::Logic,
        }
    }

    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Logic => "the logic",
            Self::Screens => "the screens",
            Self::View => "the view scripts",
        }
    }

    /// Whether it runs this script without being asked to by a `require`.
    pub fn runs(self, script: &Script) -> bool {
        self == Self::of(script)
    }
}
