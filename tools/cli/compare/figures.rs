//! What is compared of each weapon.

use std::collections::{BTreeMap, BTreeSet};

use super::matches::Outcome;
use super::statistics::{Difference, Estimate};

pub struct Figure {
    /// In the JSON.
    pub key: &'static str,
    pub title: &'static str,
    /// The totals that it is the ratio of. With none below the line, it is an amount a match.
    above: &'static str,
    below: Option<&'static str>,
    /// For people: a factor, and the digits after the point.
    spelling: (f64, usize),
}

pub const FIGURES: [Figure; 5] = [
    Figure { key: "kills", title: "Kills a match", above: "kills", below: None, spelling: (1.0, 1) },
    Figure { key: "damage", title: "Damage a match", above: "damage", below: None, spelling: (1.0, 0) },
    Figure { key: "accuracy", title: "Accuracy, %", above: "hits", below: Some("shots"), spelling: (100.0, 1) },
    Figure {
        key: "time_to_kill",
        title: "Time to kill, s",
        above: "kill_seconds",
        below: Some("kills"),
        spelling: (1.0, 2),
    },
    Figure {
        key: "distance",
        title: "Distance of kills",
        above: "kill_distance",
        below: Some("kills"),
        spelling: (1.0, 0),
    },
];

impl Figure {
    fn estimate(&self, weapon: &str, outcomes: &[Outcome]) -> Estimate {
        let total =
            |it: &Outcome, name: &str| it.weapons.get(weapon).and_then(|it| it.get(name)).copied().unwrap_or(0.0);
        let samples = Vec::from_iter(
            outcomes.iter().map(|it| (total(it, self.above), self.below.map_or(1.0, |name| total(it, name)))),
        );
        match self.key {
            "kills" => Estimate::of_events(&samples),
            "damage" => Estimate::of_amounts(&samples, outcomes.iter().map(|it| total(it, "hits")).sum()),
            "accuracy" => Estimate::of_share(&samples),
            _ => Estimate::of(&samples),
        }
    }

    /// An interval that holds every possible difference of two shares says nothing.
    fn bounded(&self, difference: Difference) -> Difference {
        let says_something = |(low, high): &(f64, f64)| self.key != "accuracy" || high - low < 2.0;
        Difference { interval: difference.interval.filter(says_something), ..difference }
    }

    pub fn spell(&self, value: Option<f64>) -> String {
        let (factor, digits) = self.spelling;
        value.map_or("-".into(), |value| format!("{:.digits$}", value * factor))
    }

    pub fn spell_interval(&self, difference: &Difference) -> String {
        let (factor, digits) = self.spelling;
        let spell = |(low, high): (f64, f64)| format!("{:+.digits$} to {:+.digits$}", low * factor, high * factor);
        difference.interval.map_or("too few to tell".into(), spell)
    }
}

pub struct Comparison {
    /// By id, with one for each of [`FIGURES`].
    pub weapons: BTreeMap<String, [Difference; 5]>,
    /// How many of those had an interval.
    pub tested: usize,
    /// Whether scripts failed in each version's matches.
    has_errors: [bool; 2],
}

impl Comparison {
    pub fn of(outcomes: &[Vec<Outcome>; 2]) -> Self {
        let ids = BTreeSet::from_iter(outcomes.iter().flatten().flat_map(|it| it.weapons.keys()));
        let of_weapon =
            |id: &str| FIGURES.each_ref().map(|figure| outcomes.each_ref().map(|it| figure.estimate(id, it)));
        let estimates = Vec::from_iter(ids.into_iter().map(|id| (id, of_weapon(id))));
        let tested = estimates.iter().flat_map(|(_, it)| it).filter(|it| Difference::is_testable(it)).count();
        let differences = |all: [_; 5]| std::array::from_fn(|at| FIGURES[at].bounded(Difference::of(&all[at], tested)));
        let weapons = estimates.into_iter().map(|(id, all)| (id.clone(), differences(all)));
        Self {
            weapons: weapons.collect(),
            tested,
            has_errors: outcomes.each_ref().map(|all| all.iter().any(|it| !it.errors.is_empty())),
        }
    }

    pub fn summary(&self) -> String {
        let failed = match self.has_errors {
            [false, false] => return self.verdict(),
            [true, false] => "the earlier version",
            [false, true] => "the later version",
            [true, true] => "both versions",
        };
        format!("Scripts failed in {failed}, so the figures may be wrong. {}", self.verdict())
    }

    fn verdict(&self) -> String {
        let changed = self.weapons.iter().filter(|(_, figures)| figures.iter().any(Difference::is_real));
        match Vec::from_iter(changed.map(|(id, _)| &**id)) {
            _ if self.weapons.is_empty() => "No weapon was fired. Try longer matches, or more bots.".into(),
            ids if ids.is_empty() => format!(
                "Of {} figures, none differs by more than chance. More matches find smaller changes.",
                self.tested
            ),
            ids => format!("Changed by more than chance: {}.", ids.join(", ")),
        }
    }
}
