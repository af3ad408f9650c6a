//! What the scripts will find when they run.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use brushfire_content::{
    ComponentSchema, Declarations, Definitions, Library, Mod, NameIndex, Naming, Script, Type, snake_case,
};
use brushfire_luau::Sandbox;
use brushfire_sim::{HookNames, Program};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::realms::Realm;
use crate::symbols::Symbols;

pub struct Environment {
    pub library: Arc<Library>,
    pub definitions: Arc<Definitions>,
    pub declarations: Arc<Declarations>,
    /// The hooks that each behaviour had once loaded.
    pub hooks: HookNames,
    /// The view's behaviours that run without any XML.
    pub(crate) implied: Vec<String>,
    /// The sandbox's own globals, each with its members if it is a table.
    pub(crate) standard: BTreeMap<String, BTreeSet<String>>,
    /// Of each script, by its file.
    pub(crate) symbols: FxHashMap<Arc<str>, Symbols>,
    /// In load order.
    pub(crate) mods: Vec<ModSymbols>,
}

/// Of all of one mod's scripts.
pub(crate) struct ModSymbols {
    pub globals: NameIndex,
    pub sent: FxHashSet<String>,
    pub methods: FxHashSet<String>,
    /// Every word in the scripts that do not parse, which may do anything with it.
    pub unparsed: FxHashSet<String>,
}

impl Environment {
    /// Only the tests of the `subjects` are read. `sandbox` has no API in it.
    pub(crate) fn new(program: &Program, sandbox: &Sandbox, subjects: &[String]) -> Self {
        let library = program.library();
        let scripts = Vec::from_iter(library.mods.iter().flat_map(|each| scripts_of(each, subjects)));
        let read = || scripts.par_iter().map(|it| (it.file.clone(), Symbols::of(&it.text))).collect();
        let symbols: FxHashMap<_, _> = brushfire_content::workers::run(read);
        let gather = |each: &Mod| {
            let own = || each.scripts.iter().map(|script| &symbols[&script.file]);
            let unparsed = scripts_of(each, subjects).filter(|script| !symbols[&script.file].parses);
            let is_gap = |it: char| !it.is_ascii_alphanumeric() && it != '_';
            ModSymbols {
                globals: own().flat_map(|it| &it.globals).cloned().collect(),
                sent: own().flat_map(|it| &it.sent).cloned().collect(),
                methods: own().flat_map(|it| &it.methods).cloned().collect(),
                unparsed: unparsed.flat_map(|script| script.text.split(is_gap)).map(str::to_owned).collect(),
            }
        };
        Self {
            library: library.clone(),
            definitions: program.definitions().clone(),
            declarations: program.declarations().clone(),
            hooks: program.hooks().clone(),
            implied: program.implied().to_vec(),
            standard: standard_library(sandbox),
            mods: library.mods.iter().map(gather).collect(),
            symbols,
        }
    }

    /// What a named type stands for in a script of `user`'s.
    pub(crate) fn resolve(&self, kind: &Type, realm: &Realm, user: &Mod) -> Type {
        let Type::Named(name) = kind else { return kind.clone() };
        let Declarations { records, events, names, .. } = &*self.declarations;
        let before = |suffix| name.strip_suffix(suffix).map(snake_case);
        if &**name == "Actor" {
            Type::Actor
        } else if let Some(kind) = realm.types.get(&**name) {
            // A colour may be given as text or a vector too.
            if &**name == "Color" { Type::Any } else { kind.clone() }
        } else if let Some(record) = records.seen_by(user, name) {
            Type::Record(record.clone())
        } else if let Some(set) = before("Name").filter(|set| names.seen_by(user, set).is_some()) {
            Type::Text(Naming::of(&set).into())
        } else {
            let event = before("Event").and_then(|event| events.seen_by(user, &event));
            event.map_or(Type::Any, |event| Type::Record(event.data.clone()))
        }
    }

    /// The component that a script means: the mod's own or a dependency's, or else any of that name.
    pub fn component(&self, name: &str, user: &Mod) -> Option<&Arc<ComponentSchema>> {
        let found = self.definitions.find_schema(name, Some(&user.id));
        found.or_else(|_| self.definitions.find_schema(name, None)).ok()
    }
}

pub(crate) fn scripts_of<'a>(owner: &'a Mod, subjects: &[String]) -> impl Iterator<Item = &'a Script> + use<'a> {
    let tests = if subjects.contains(&owner.id) { &owner.tests[..] } else { &[] };
    owner.scripts.iter().chain(tests)
}

fn standard_library(sandbox: &Sandbox) -> BTreeMap<String, BTreeSet<String>> {
    let entries = |table: &mlua::Table| table.pairs::<String, mlua::Value>().flatten().collect::<Vec<_>>();
    let members = |value: mlua::Value| value.as_table().into_iter().flat_map(entries).map(|(name, _)| name).collect();
    let shared = entries(&sandbox.globals()).into_iter().map(|(name, value)| (name, members(value)));
    shared.chain(entries(sandbox.mod_globals(0)).into_iter().map(|(name, _)| (name, BTreeSet::new()))).collect()
}
