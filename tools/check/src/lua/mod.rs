//! Follows names and types through one script.

mod arguments;
mod assignments;
mod calls;
mod classes;
mod members;
mod overrides;
mod reader;
mod value;
mod visitor;

use std::sync::Arc;

use brushfire_content::lua::syntax;

use self::reader::Reader;
use crate::environment::Environment;
use crate::facts::Facts;
use crate::symbols::Symbols;

/// A script to read, which need not be one that the mod has on disk.
pub(crate) struct Text<'a> {
    /// Its mod's place in the load order.
    pub owner: usize,
    /// From the mod's root.
    pub path: &'a str,
    pub file: &'a Arc<str>,
    pub text: &'a str,
    pub symbols: &'a Symbols,
}

/// Of one that does not parse, this gives what comes before the error, and no mistakes: the compiler says why.
pub(crate) fn read(environment: &Environment, script: &Text) -> Facts {
    let mut reader = Reader::new(environment, script);
    syntax::parse(script.text, &mut reader);
    let mut facts = reader.finish();
    if !script.symbols.parses {
        (facts.diagnostics, facts.hooks, facts.blind_writes) = Default::default();
    }
    facts
}
