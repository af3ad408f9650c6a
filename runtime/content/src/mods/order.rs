//! Which mods can run together, and in what order they load.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::manifest::{Manifest, Requirement};
use super::package::{Location, Package};
use super::{LeftOut, Origin};
use crate::{BASE, Diagnostic, Severity, did_you_mean};

/// A mod with a valid manifest.
#[derive(Clone)]
pub(crate) struct Candidate {
    pub manifest: Manifest,
    pub package: Arc<Package>,
    pub origin: Origin,
}

impl Candidate {
    fn diagnostic(&self, severity: Severity, source: &crate::Source, message: String) -> Diagnostic {
        let text = self.package.text("mod.xml").map_or("", |manifest| &manifest.text);
        Diagnostic::new(severity, source, message).quoting(text)
    }

    pub fn left_out(&self, diagnostics: Vec<Diagnostic>) -> LeftOut {
        let manifest = Some(self.manifest.clone());
        LeftOut { manifest, location: self.package.location.clone(), origin: self.origin, diagnostics }
    }

    fn label(&self) -> String {
        format!("{} at {}", self.manifest.version, self.package.location)
    }
}

/// Keeps one copy of each mod: a requested one, else the newest, else a folder. Returns warnings for the others.
pub(crate) fn drop_duplicates(candidates: &mut Vec<Candidate>) -> Vec<Diagnostic> {
    let rank = |candidate: &Candidate| {
        let (manifest, location) = (&candidate.manifest, &candidate.package.location);
        let is_folder = matches!(location, Location::Folder(_));
        (manifest.id.clone(), candidate.origin, manifest.version.clone(), is_folder, location.to_string())
    };
    candidates.sort_by_cached_key(|candidate| std::cmp::Reverse(rank(candidate)));
    let mut warnings = Vec::new();
    candidates.dedup_by(|unused, used| {
        let same = unused.manifest.id == used.manifest.id;
        if same && unused.origin != Origin::Base {
            let (id, source) = (&used.manifest.id, &unused.manifest.source);
            let message = format!("`{id}` is present twice: {} is used, and {} is not", used.label(), unused.label());
            warnings.push(Diagnostic::new(Severity::Warning, source, message));
        }
        same
    });
    warnings
}

/// Returns the mods that can run, in load order, and adds the others to `left_out`.
pub(crate) fn arrange(candidates: Vec<Candidate>, disabled: &[String], left_out: &mut Vec<LeftOut>) -> Vec<Candidate> {
    let mut mods: BTreeMap<String, Candidate> =
        candidates.into_iter().map(|candidate| (candidate.manifest.id.clone(), candidate)).collect();
    // Leaving one out may strand others, or end a conflict, so look again after each.
    loop {
        let unmet = || mods.values().find_map(|candidate| unmet_needs(candidate, &mods, disabled, left_out));
        let Some(failures) = unmet().or_else(|| cycle(&mods)).or_else(|| conflict(&mods)) else { break };
        for (id, diagnostics) in failures {
            left_out.extend(mods.remove(&id).map(|candidate| candidate.left_out(diagnostics)));
        }
    }
    let order: Vec<String> = load_order(&mods).into_iter().map(str::to_owned).collect();
    order.iter().filter_map(|id| mods.remove(id)).collect()
}

type Mods = BTreeMap<String, Candidate>;
type Failures = Vec<(String, Vec<Diagnostic>)>;

fn unmet_needs(candidate: &Candidate, mods: &Mods, disabled: &[String], left_out: &[LeftOut]) -> Option<Failures> {
    let shortfall = |need: &Requirement| match mods.get(&need.id) {
        Some(found) => (!need.accepts(&found.manifest.version)).then(|| format!("found {}", found.label())),
        None if need.optional => None,
        None if disabled.contains(&need.id) => Some(format!("it is disabled; run `brushfire mods enable {}`", need.id)),
        None if left_out.iter().any(|other| other.id() == Some(&need.id)) => Some("it was left out".into()),
        None => Some(match did_you_mean(&need.id, mods.keys().map(String::as_str)) {
            Some(nearest) => format!("it is not installed; did you mean `{nearest}`?"),
            None => "it is not installed".into(),
        }),
    };
    let id = &candidate.manifest.id;
    let error = |need: &Requirement| {
        let message = format!("`{id}` needs {need}, but {}", shortfall(need)?);
        Some(candidate.diagnostic(Severity::Error, &need.source, message))
    };
    let errors: Vec<_> = candidate.manifest.requires.iter().filter_map(error).collect();
    (!errors.is_empty()).then(|| vec![(id.clone(), errors)])
}

/// For each mod, those that must load before it.
type Edges<'a> = BTreeMap<&'a str, Vec<&'a str>>;

fn required_edges(mods: &Mods) -> Edges<'_> {
    fn required(candidate: &Candidate) -> Vec<&str> {
        candidate.manifest.requires.iter().filter(|need| !need.optional).map(|need| &*need.id).collect()
    }
    mods.iter().map(|(id, candidate)| (&**id, required(candidate))).collect()
}

/// The shortest way of one step or more from `from` to `to`, starting with `from` and without `to`.
fn path<'a>(edges: &Edges<'a>, from: &'a str, to: &str) -> Option<Vec<&'a str>> {
    let mut seen = BTreeSet::new();
    // Each mod reached, with the position of the one that led to it.
    let mut reached = vec![(from, None)];
    let mut next = 0;
    while let Some(&(id, _)) = reached.get(next) {
        for &needed in edges.get(id).into_iter().flatten() {
            if needed == to {
                let back = std::iter::successors(Some(next), |&at| reached[at].1);
                return Some(back.map(|at| reached[at].0).collect::<Vec<_>>().into_iter().rev().collect());
            } else if seen.insert(needed) {
                reached.push((needed, Some(next)));
            }
        }
        next += 1;
    }
    None
}

fn cycle(mods: &Mods) -> Option<Failures> {
    let edges = required_edges(mods);
    let cycle = mods.keys().find_map(|id| path(&edges, id, id))?;
    let shown = format!("{} -> {}", cycle.join(" -> "), cycle[0]);
    let failure = |(&id, &next): (&&str, &&str)| {
        let candidate = &mods[id];
        let need = candidate.manifest.requires.iter().filter(|need| need.id == next);
        let message =
            format!("these mods require each other in a ring: {shown}; drop one, or make it optional=\"true\"");
        (id.to_owned(), need.map(|need| candidate.diagnostic(Severity::Error, &need.source, message.clone())).collect())
    };
    Some(cycle.iter().zip(cycle.iter().cycle().skip(1)).map(failure).collect())
}

/// The mod that declares a conflict gives way, unless it was asked for and the other is merely installed.
fn conflict(mods: &Mods) -> Option<Failures> {
    mods.values().rev().find_map(|candidate| {
        candidate.manifest.conflicts.iter().find_map(|conflict| {
            let other = mods.get(&conflict.id).filter(|other| conflict.accepts(&other.manifest.version))?;
            let other_yields = (candidate.origin, other.origin) == (Origin::Requested, Origin::Installed);
            let loser = if other_yields { &conflict.id } else { &candidate.manifest.id };
            let (id, found) = (&candidate.manifest.id, other.label());
            let message = format!("`{id}` conflicts with {conflict}, found {found}; `{loser}` is left out");
            Some(vec![(loser.clone(), vec![candidate.diagnostic(Severity::Error, &conflict.source, message)])])
        })
    })
}

/// Dependencies first; otherwise `base`, then by id. Optional dependencies are taken in order of the id that declares
/// them, and one that would close a cycle does not count.
fn load_order(mods: &Mods) -> Vec<&str> {
    let mut edges = required_edges(mods);
    for (id, candidate) in mods {
        for need in candidate.manifest.requires.iter().filter(|need| need.optional && mods.contains_key(&need.id)) {
            if path(&edges, &need.id, id).is_none() {
                edges.entry(id).or_default().push(&need.id);
            }
        }
    }
    let mut order = Vec::new();
    loop {
        let ready = edges.iter().filter(|(_, needs)| needs.iter().all(|need| !edges.contains_key(need)));
        let Some(next) = ready.map(|(&id, _)| id).min_by_key(|&id| (id != BASE, id)) else { return order };
        edges.remove(next);
        order.push(next);
    }
}
