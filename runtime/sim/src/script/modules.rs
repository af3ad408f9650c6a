//! Runs the mods' scripts, each once, and lets them `require` one another.

use std::borrow::Cow;
use std::rc::Rc;
use std::sync::Arc;

use brushfire_content::Script;
use mlua::chunk::{ChunkMode, Compiler};
use mlua::{Function, Result, Table, Value};
use rustc_hash::FxHashMap;

use super::{Fault, Name, Realm, Sandbox, refuse};
use crate::catalog::unknown;
use crate::limits;

const SCREENS: &str = "scripts/screens/";
/// Raised in a script whose dependency failed. That failure is the one to report.
const DEPENDENCY_FAILED: &str = "a required module has an error";

/// A mod's place in the load order, and a script's place in the mod.
type ScriptId = (usize, usize);

#[derive(Default)]
pub(super) struct Modules {
    /// None for a script that failed.
    pub results: FxHashMap<ScriptId, Option<Value>>,
    running: Vec<ScriptId>,
    faults: Vec<(usize, Fault)>,
    pub sealed: bool,
}

impl Realm {
    /// Whether it runs this script without being asked to by a `require`.
    pub fn runs(self, script: &Script) -> bool {
        script.path.starts_with(SCREENS) == (self == Self::Screens)
    }
}

impl Sandbox {
    /// Runs this realm's scripts in load order, then freezes all that they can still reach. `kept` gives the values
    /// that the API holds on to for them. Each fault comes with the place of its mod in the load order.
    pub fn run_scripts(&self, kept: impl FnOnce() -> Vec<Value>) -> Vec<(usize, Fault)> {
        let engine = self.freeze_engine();
        for (owner, it) in self.library.mods.iter().enumerate() {
            for (index, script) in it.scripts.iter().enumerate() {
                if self.realm.runs(script) {
                    self.run((owner, index));
                }
            }
        }
        self.modules.borrow_mut().sealed = true;
        let mut faults = std::mem::take(&mut self.modules.borrow_mut().faults);
        faults.extend(self.freeze_scripts(engine, kept()));
        faults
    }

    /// Compiles a script so that it runs in `globals`.
    pub fn compile(&self, script: &Script, globals: &Table) -> std::result::Result<Function, Fault> {
        if script.bytecode.get().is_none() {
            let _ = script.bytecode.set(bytecode_of(&script.file, &with_ordered_loops(script))?);
        }
        self.load(&script.file, script.bytecode.wait(), globals)
    }

    pub fn compile_text(&self, file: &Arc<str>, text: &str, globals: &Table) -> std::result::Result<Function, Fault> {
        self.load(file, &bytecode_of(file, text)?, globals)
    }

    fn load(&self, file: &Arc<str>, bytecode: &[u8], globals: &Table) -> std::result::Result<Function, Fault> {
        let chunk = self.lua().load(bytecode).set_mode(ChunkMode::Binary).set_name(format!("={file}"));
        chunk.set_environment(globals.clone()).into_function().map_err(|error| Fault::syntax(file, &error))
    }

    fn run(&self, id @ (owner, index): ScriptId) -> Option<Value> {
        if let Some(result) = self.modules.borrow().results.get(&id) {
            return result.clone();
        }
        let script = &self.library.mods[owner].scripts[index];
        self.modules.borrow_mut().running.push(id);
        let result = (self.compile(script, &self.environments[owner]))
            .and_then(|chunk| self.call(owner, Some(limits::LOAD_STEPS), &chunk, ()));
        let mut modules = self.modules.borrow_mut();
        modules.running.pop();
        let result = match result {
            Ok(mut values) => Some(values.pop_front().unwrap_or(Value::Nil)),
            Err(fault) if fault.message == DEPENDENCY_FAILED && !modules.faults.is_empty() => None,
            Err(fault) if fault.file.is_empty() => {
                modules.faults.push((owner, Fault { file: script.file.clone(), ..fault }));
                None
            }
            Err(fault) => {
                modules.faults.push((owner, fault));
                None
            }
        };
        modules.results.insert(id, result.clone());
        result
    }

    pub(super) fn install_require(self: &Rc<Self>) -> Result<()> {
        for (owner, environment) in self.environments.iter().enumerate() {
            let sandbox = Rc::downgrade(self);
            let require = move |_: &mlua::Lua, name: Name| match sandbox.upgrade() {
                Some(sandbox) => sandbox.require(owner, &name),
                None => Ok(Value::Nil),
            };
            environment.raw_set("require", self.lua().create_function(require)?)?;
        }
        Ok(())
    }

    fn require(&self, from: usize, name: &str) -> Result<Value> {
        let id = self.locate(from, name).or_else(refuse)?;
        let modules = self.modules.borrow();
        if let Some(start) = modules.running.iter().position(|running| *running == id) {
            let ring = modules.running[start..].iter().chain([&id]).map(|id| self.module_name(*id));
            return refuse(format!("these modules require each other: {}", ring.collect::<Vec<_>>().join(" -> ")));
        }
        if modules.sealed && !modules.results.contains_key(&id) {
            return refuse(format!(
                "require `{name}` at the top of the file: no script can start once loading is over"
            ));
        }
        let faults_before = modules.faults.len();
        drop(modules);
        match self.run(id) {
            Some(result) => Ok(result),
            None if self.realm.runs(&self.library.mods[id.0].scripts[id.1]) => refuse(DEPENDENCY_FAILED),
            // The logic loads it without fault, so the mistake is that a screen asked for it.
            None => {
                self.modules.borrow_mut().faults.truncate(faults_before);
                refuse(format!(
                    "`{name}` cannot load in a screen, which has none of the logic's API, such as `behaviour`"
                ))
            }
        }
    }

    fn locate(&self, from: usize, name: &str) -> std::result::Result<ScriptId, String> {
        let mods = &self.library.mods;
        let requirer = &mods[from];
        let (owner, path) = name.split_once(':').unwrap_or((&requirer.id, name));
        if owner != requirer.id && !requirer.dependencies.iter().any(|it| it == owner) {
            let id = &requirer.id;
            return Err(match mods.iter().any(|it| it.id == owner) {
                true => format!("`{id}` uses `{name}` without <Requires mod=\"{owner}\"/> in its mod.xml"),
                false => format!("`{name}` is in the mod `{owner}`, which is not loaded"),
            });
        }
        let owner =
            mods.iter().position(|it| it.id == owner).ok_or_else(|| format!("the mod `{owner}` is not loaded"))?;
        let path = brushfire_content::fold_name(path).replace('\\', "/");
        let path = path.strip_suffix(".lua").unwrap_or(&path);
        let modules = || mods[owner].scripts.iter().map(module_path);
        // Plain Lua writes `a.b` for `a/b`.
        let index =
            modules().position(|it| it == path).or_else(|| modules().position(|it| it == path.replace('.', "/")));
        let index = index.ok_or_else(|| unknown(&format!("module in `{}` named", mods[owner].id), path, modules()))?;
        if self.realm == Realm::Logic && Realm::Screens.runs(&mods[owner].scripts[index]) {
            return Err(format!("`{name}` belongs to the screens, which run apart from the logic"));
        }
        Ok((owner, index))
    }

    fn module_name(&self, (owner, index): ScriptId) -> String {
        let owner = &self.library.mods[owner];
        format!("{}:{}", owner.id, module_path(&owner.scripts[index]))
    }
}

fn bytecode_of(file: &Arc<str>, text: &str) -> std::result::Result<Vec<u8>, Fault> {
    // Level 2 inlines functions, which would hide from `freeze` whose code assigns to a file-level variable.
    let compiler = Compiler::new().set_optimization_level(1).set_debug_level(1).set_vector_ctor("vec");
    compiler.compile(text).map_err(|error| Fault::syntax(file, &error))
}

fn module_path(script: &Script) -> &str {
    let path = script.path.strip_prefix("scripts/").unwrap_or(&script.path);
    path.strip_suffix(".lua").unwrap_or(path)
}

/// Luau's `for key in table` would follow the table's history, so its subject is passed through the prelude's `each`.
/// No line moves.
fn with_ordered_loops(script: &Script) -> Cow<'_, str> {
    let loops = &script.outline.bare_loops;
    if loops.is_empty() {
        return Cow::Borrowed(&script.text);
    }
    let mut insertions: Vec<_> =
        loops.iter().flat_map(|it| [(it.start, " __brushfire_each("), (it.end, ")")]).collect();
    insertions.sort_by_key(|(at, _)| *at);
    let (mut text, mut copied) = (String::new(), 0);
    for (at, insertion) in insertions {
        text.push_str(&script.text[copied..at]);
        text.push_str(insertion);
        copied = at;
    }
    Cow::Owned(text + &script.text[copied..])
}
