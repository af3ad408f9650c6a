//! Picks one version of each mod so that all of them can run together.

use std::collections::{BTreeMap, VecDeque};

use anyhow::{Result, anyhow, bail};
use brushfire_content::{API_VERSION, suggestion};

use crate::release::Dependency;
use crate::{Index, Release};

/// The problem is NP-complete, so a hostile index could otherwise keep the search going for ever.
const MOST_TRIES: usize = 20_000;
/// In one plan, with the installed ones that it touches. It also bounds the search's recursion.
const MOST_MODS: usize = 256;

/// A mod that is on this computer.
pub struct Present<'a> {
    pub release: &'a Release,
    pub enabled: bool,
    /// The only index that may replace it, if that is at hand.
    pub origin: Option<&'a Index>,
}

#[derive(Clone, Copy)]
pub struct Choice<'a> {
    pub release: &'a Release,
    /// None if the one that is present stays.
    pub index: Option<&'a Index>,
}

/// A mod to settle on.
#[derive(Clone)]
pub struct Goal<'a> {
    pub need: Dependency,
    /// None for the player, who wants the newest. A mod is content with the version that is there.
    pub asker: Option<&'a Release>,
    /// Where to get it, unless it is present and the asker is a mod.
    pub index: Option<&'a Index>,
}

/// The choices, each mod before those that it requires.
pub fn resolve<'a>(present: &'a [Present<'a>], goals: Vec<Goal<'a>>) -> Result<Vec<Choice<'a>>> {
    let present = present.iter().map(|it| (&*it.release.id, it)).collect();
    let mut search = Search { present, chosen: Vec::new(), tries: 0 };
    search.settle(goals.into()).map(|()| search.chosen)
}

struct Search<'a> {
    present: BTreeMap<&'a str, &'a Present<'a>>,
    chosen: Vec<Choice<'a>>,
    tries: usize,
}

impl<'a> Search<'a> {
    /// The error is that of the best version which was in range.
    fn settle(&mut self, mut goals: VecDeque<Goal<'a>>) -> Result<()> {
        goals.retain(|goal| self.chosen.iter().all(|it| it.release.id != goal.need.id));
        let Some(goal) = goals.pop_front() else { return Ok(()) };
        let mut failure = None;
        for choice in self.candidates(&goal).into_iter().filter(|it| goal.need.accepts(&it.release.version)) {
            self.tries += 1;
            if self.tries > MOST_TRIES || self.chosen.len() >= MOST_MODS {
                bail!("these mods' requirements are too many to work out");
            }
            match self.try_choice(choice, goals.clone()) {
                Ok(()) => return Ok(()),
                Err(why) => _ = failure.get_or_insert(why),
            }
        }
        Err(failure.unwrap_or_else(|| self.shortfall(&goal)))
    }

    fn try_choice(&mut self, choice: Choice<'a>, mut goals: VecDeque<Goal<'a>>) -> Result<()> {
        let release = choice.release;
        if !release.is_playable() {
            bail!("{release} is for API {}, and this Brushfire has API {API_VERSION}; update Brushfire", release.api);
        } else if let Some(why) = self.chosen.iter().find_map(|other| clash(release, other.release)) {
            let others = self.chosen.iter().filter(|it| it.release.requires.iter().any(|need| need.id == release.id));
            let mut others = others.map(|it| it.release).filter(|it| clash(it, release).is_none());
            bail!("{why}{}", others.next().map(|it| format!(", which {it} needs")).unwrap_or_default());
        }
        let index = choice.index.or(self.present.get(&*release.id).and_then(|it| it.origin));
        let needs = release.requires.iter().filter(|need| !need.optional);
        goals.extend(needs.map(|need| Goal { need: need.clone(), asker: Some(release), index }));
        // One that it would break has to move to a version that fits.
        let broken = self.present.values().filter(|it| it.enabled && clash(release, it.release).is_some());
        goals.extend(broken.map(|it| Goal { need: Dependency::on(&it.release.id), asker: Some(release), index: None }));
        self.chosen.push(choice);
        self.settle(goals).inspect_err(|_| _ = self.chosen.pop())
    }

    /// In order of preference.
    fn candidates(&self, goal: &Goal<'a>) -> Vec<Choice<'a>> {
        let from = |index: Option<&'a Index>| {
            let releases = index.map_or(&[][..], |it| it.versions(&goal.need.id));
            releases.iter().map(move |release| Choice { release, index })
        };
        let Some(present) = self.present.get(&*goal.need.id) else { return from(goal.index).collect() };
        let (kept, version) = (Choice { release: present.release, index: None }, &present.release.version);
        let is_update = |it: &Choice| it.release.version > *version && it.release.rank().0 >= present.release.rank().0;
        let is_own = goal.index.zip(present.origin).is_some_and(|(index, origin)| index.source == origin.source);
        match goal.asker {
            Some(_) => [kept].into_iter().chain(from(present.origin).filter(is_update)).collect(),
            None if is_own && goal.need.version.is_none() => from(goal.index).filter(is_update).chain([kept]).collect(),
            None => from(goal.index).collect(),
        }
    }

    fn shortfall(&self, goal: &Goal<'a>) -> anyhow::Error {
        let versions = Vec::from_iter(self.candidates(goal).iter().take(8).map(|it| it.release.version.to_string()));
        let (versions, id) = (versions.join(", "), &goal.need.id);
        let why = match (self.present.get(&**id).filter(|_| goal.asker.is_some()), goal.index) {
            (Some(Present { release, origin: Some(index), .. }), _) => {
                format!("{release} is installed, and {} has no update that fits", index.source)
            }
            (Some(Present { release, .. }), _) => format!("{release} is installed, and no index here may update it"),
            (None, Some(index)) if versions.is_empty() => {
                format!("{} has no such mod{}", index.source, suggestion(id, index.latest().map(|it| &*it.id)))
            }
            (None, Some(index)) => format!("{} has only {versions:.200}", index.source),
            (None, None) => "it is not installed".into(),
        };
        match goal.asker {
            Some(asker) => anyhow!("{asker} needs {}, but {why}", goal.need),
            None => anyhow!("cannot install {}: {why}", goal.need),
        }
    }
}

/// Why two mods cannot run together.
fn clash(one: &Release, other: &Release) -> Option<String> {
    [(one, other), (other, one)].into_iter().filter(|_| one.id != other.id).find_map(|(it, that)| {
        let unmet = it.requires.iter().find(|need| need.id == that.id && !need.accepts(&that.version));
        let conflict = it.conflicts.iter().find(|foe| foe.id == that.id && foe.accepts(&that.version));
        let unmet = unmet.map(|need| format!("{it} needs {need}, and that conflicts with {that}"));
        unmet.or(conflict.map(|_| format!("{it} conflicts with {that}")))
    })
}
