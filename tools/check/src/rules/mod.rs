//! Reports the names in one mod that nothing, in any mod, answers to.

mod behaviours;
mod fields;
mod hooks;
mod judge;
mod names;
mod spelling;
mod translations;

use brushfire_content::{AssetUse, Diagnostic};

use self::judge::Judge;
use crate::project::Project;

pub(crate) struct Findings {
    pub diagnostics: Vec<Diagnostic>,
    /// Those that scripts name outright.
    pub assets: Vec<AssetUse>,
}

/// `owner` is the mod's place in the load order, and `has_loaded` whether it did so with no error.
pub(crate) fn judge(project: &Project, owner: usize, has_loaded: bool) -> Findings {
    let mut judge = Judge::new(project, owner);
    project.facts[owner].diagnostics.iter().for_each(|found| judge.add(found.clone()));
    let assets = names::check(&mut judge);
    fields::check(&mut judge);
    hooks::check(&mut judge);
    translations::check(&mut judge);
    behaviours::sub_tick_durations(&mut judge);
    if has_loaded {
        behaviours::check(&mut judge);
    }
    Findings { diagnostics: judge.diagnostics, assets }
}
