//! All that has been read of the mods in play.

use std::sync::Arc;

use brushfire_content::{ComponentSchema, Library, MapSource, Script, Source};
use rayon::prelude::*;

use crate::environment::{Environment, scripts_of};
use crate::facts::{Facts, Reference, Symbol};
use crate::models::Models;
use crate::symbols::{Module, Symbols};
use crate::{lua, xml};

pub struct Project {
    pub environment: Environment,
    /// Of each mod, in load order.
    pub(crate) facts: Vec<Facts>,
    pub(crate) models: Arc<Models>,
    plans: xml::Plans,
}

impl Project {
    pub(crate) fn read(environment: Environment, subjects: &[String], maps: &[MapSource], models: Arc<Models>) -> Self {
        let mods = environment.library.mods.iter().enumerate();
        let scripts =
            Vec::from_iter(mods.flat_map(|(owner, each)| scripts_of(each, subjects).map(move |it| (owner, it))));
        let read = |(owner, script): &(usize, &Script)| {
            let (path, file, text) = (&*script.path, &script.file, &*script.text);
            (
                *owner,
                lua::read(
                    &environment,
                    &lua::Text { owner: *owner, path, file, text, symbols: &environment.symbols[file] },
                ),
            )
        };
        let mut facts = Vec::from_iter(environment.library.mods.iter().map(|_| Facts::default()));
        let of_scripts: Vec<_> = brushfire_content::workers::run(|| scripts.par_iter().map(read).collect());
        of_scripts.into_iter().for_each(|(owner, of_script)| facts[owner].add(of_script));
        let plans = xml::read(&environment, maps, &mut facts);
        Self { environment, facts, models, plans }
    }

    pub fn library(&self) -> &Arc<Library> {
        &self.environment.library
    }

    /// Of every mod.
    pub fn references(&self) -> impl Iterator<Item = &Reference> {
        self.facts.iter().flat_map(|facts| &facts.references)
    }

    /// What the text of a property is a name of. The path of a repeated element's field is `Element.field`.
    pub fn meaning(&self, schema: &ComponentSchema, path: &str) -> Option<&Symbol> {
        self.plans.get(&schema.qualified_name())?.get(path)?.first().map(|(symbol, _)| symbol)
    }

    /// Reads a script that has changed since, or is new. `path` is from the root of the mod at `owner`.
    pub fn read_script(&self, owner: usize, path: &str, file: &Arc<str>, text: &str) -> Facts {
        let mut symbols = Symbols::of(text);
        // What comes after an error is as it was.
        self.environment
            .symbols
            .get(file)
            .filter(|_| !symbols.parses)
            .inspect(|earlier| symbols.add_subscriptions(earlier));
        lua::read(&self.environment, &lua::Text { owner, path, file, text, symbols: &symbols })
    }

    /// The members of the module in this file, each with where it is declared.
    pub fn exports(&self, file: &Arc<str>) -> Vec<(&str, Source)> {
        let Some(Module::Table(members)) = self.environment.symbols.get(file).map(|it| &it.module) else {
            return Vec::new();
        };
        members
            .by_name
            .iter()
            .map(|(name, it)| (&**name, Source { file: file.clone(), line: it.line, column: it.column }))
            .collect()
    }
}
