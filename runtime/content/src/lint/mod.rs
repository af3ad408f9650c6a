//! Finds the mistakes in a mod's Lua that would otherwise show only in play.
//!
//! It follows only what it is sure of, such as `self` in a behaviour's methods, and says nothing about the rest.

mod class;
mod hooks;
mod mod_symbols;
mod script;
mod symbols;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;

use self::mod_symbols::ModSymbols;
use self::symbols::Symbols;
use crate::lua::{Api, syntax};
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
    crate::workers::run(|| {
        let scripts: Vec<&Script> = subject.scripts.iter().chain(&subject.tests).collect();
        let own: Vec<Option<Symbols>> = scripts.par_iter().map(|script| Symbols::of(&script.text)).collect();
        let mod_symbols = ModSymbols::new(environment, subject, &own);
        let check = |(script, own): (&&Script, &Option<Symbols>)| {
            let mut linter = script::Linter::new(environment, subject, script, own.as_ref()?, &mod_symbols);
            syntax::parse(&script.text, &mut linter);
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
