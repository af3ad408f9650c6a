//! What each script is judged against, gathered once for them all.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Environment;
use super::symbols::Symbols;
use crate::{ComponentSchema, Mod, NameIndex};

pub(super) struct ModSymbols<'a> {
    /// Of the subject's scripts and every other mod's. The globals are the subject's alone.
    pub everyone: Symbols<'a>,
    /// Every word in the subject's scripts that do not parse. They may define any global that they name.
    pub unparsed: FxHashSet<&'a str>,
    /// The subject's, by name.
    pub behaviours: FxHashMap<&'a str, &'a ComponentSchema>,
    pub components: NameIndex<&'a str>,
    pub globals: NameIndex<&'a str>,
    /// Of all behaviours.
    pub hooks: NameIndex<&'a str>,
    pub messages: NameIndex<&'a str>,
}

impl<'a> ModSymbols<'a> {
    /// `own` is for each of the subject's scripts, and then its tests.
    pub fn new(environment: &Environment<'a>, subject: &'a Mod, own: &[Option<Symbols<'a>>]) -> Self {
        let others = environment.library.mods.iter().filter(|each| each.id != subject.id);
        let others: Vec<&str> = others.flat_map(|each| &each.scripts).map(|script| &*script.text).collect();
        let mut everyone = Symbols::default();
        others.into_par_iter().filter_map(Symbols::of).collect::<Vec<_>>().iter().for_each(|other| everyone.add(other));
        everyone.globals.clear();
        own[..subject.scripts.len()].iter().flatten().for_each(|script| everyone.add(script));

        let unparsed = subject.scripts.iter().chain(&subject.tests).zip(own).filter(|(_, symbols)| symbols.is_none());
        let is_gap = |it: char| !it.is_ascii_alphanumeric() && it != '_';
        let schemas = || environment.definitions.schemas().iter().map(|schema| (&*schema.name, &**schema));
        Self {
            unparsed: unparsed.flat_map(|(script, _)| script.text.split(is_gap)).collect(),
            behaviours: schemas().filter(|(_, schema)| schema.owner.as_ref() == Some(&subject.id)).collect(),
            components: schemas().map(|(name, _)| name).collect(),
            globals: everyone.globals.iter().copied().collect(),
            hooks: environment.hooks.values().flatten().map(|hook| &**hook).collect(),
            messages: everyone.sent.iter().copied().collect(),
            everyone,
        }
    }
}
