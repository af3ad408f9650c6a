//! Finds the mistakes in a mod's Lua that would otherwise show only in play.
//!
//! It follows only what it is sure of, such as `self` in a behaviour's methods, and says nothing about the rest.

mod census;
mod chain;
mod hooks;
mod script;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;

use self::census::Census;
use super::{Api, scopes, syntax};
use crate::{AssetUse, Definitions, Diagnostic, Library, Mod, Script};

/// What the scripts will find when they run.
pub struct Environment<'a> {
    pub library: &'a Library,
    pub definitions: &'a Definitions,
    /// The sandbox's own globals, each with its members if it is a table.
    pub standard: &'a BTreeMap<String, BTreeSet<String>>,
    pub logic: &'a Api,
    /// For `scripts/screens/`.
    pub screens: &'a Api,
    /// For `tests/`, with the logic's in it.
    pub tests: &'a Api,
    /// The hooks that each behaviour had once loaded, by its qualified name.
    pub hooks: &'a BTreeMap<String, Vec<Arc<str>>>,
}

#[derive(Default)]
pub struct Findings {
    pub diagnostics: Vec<Diagnostic>,
    /// The assets that scripts name outright.
    pub assets: Vec<AssetUse>,
}

/// Checks the scripts and tests of `subject`. One that does not parse is skipped: the compiler says why.
pub fn lint(subject: &Mod, environment: &Environment) -> Findings {
    let census = |script: &Script| syntax::parse(&script.text, |ast, _| Census::of(ast)).ok();
    crate::workers::run(|| {
        let others =
            environment.library.mods.iter().filter(|each| each.id != subject.id).flat_map(|each| &each.scripts);
        let mut everyone = Census::default();
        others
            .collect::<Vec<_>>()
            .into_par_iter()
            .filter_map(census)
            .collect::<Vec<_>>()
            .iter()
            .for_each(|other| everyone.add(other));
        everyone.globals.clear();

        let scripts: Vec<&Script> = subject.scripts.iter().chain(&subject.tests).collect();
        let own: Vec<Option<Census>> = scripts.par_iter().map(|script| census(script)).collect();
        own[..subject.scripts.len()].iter().flatten().for_each(|script| everyone.add(script));
        // A script that does not parse may define any global that it names.
        let unparsed: Vec<&str> =
            scripts.iter().zip(&own).filter(|(_, census)| census.is_none()).map(|(script, _)| &*script.text).collect();

        let check = |(script, own): (&&Script, &Option<Census>)| {
            let mut linter = script::Linter::new(environment, subject, script, own.as_ref()?, &everyone, &unparsed);
            syntax::parse(&script.text, |ast, _| scopes::walk(ast, &mut linter)).ok()?;
            Some(linter.finish())
        };
        let mut findings = Findings::default();
        for found in scripts.par_iter().zip(&own).filter_map(check).collect::<Vec<_>>() {
            findings.diagnostics.extend(found.diagnostics);
            findings.assets.extend(found.assets);
        }
        findings
    })
}

/// The column of the first syntax error in `text`, if that is on `line`.
pub fn syntax_error_column(text: &str, line: u32) -> Option<u32> {
    match syntax::parse(text, |_, _| ()) {
        Err(syntax::Unparsable::Malformed(at, column)) if at == line => Some(column),
        _ => None,
    }
}
