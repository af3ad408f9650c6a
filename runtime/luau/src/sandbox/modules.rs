//! Runs the mods' scripts, each once, and lets them `require` one another.

use std::rc::Rc;
use std::sync::Arc;

use brushfire_content::Script;
use brushfire_content::lua::{Outline, SyntaxError, unsupported_library};
use mlua::chunk::{ChunkMode, Compiler};
use mlua::{Function, Result, Table, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Sandbox;
use super::freeze::{Freezer, Visited};
use crate::realm::Realm;
use crate::{Name, ScriptError, limits, metered, refuse, shallow_copy, standard};

/// A mod's place in the load order, and a script's place in the mod.
pub(super) type ScriptId = (usize, usize);

#[derive(Default)]
pub(super) struct Modules {
    /// None for a script that failed.
    pub results: FxHashMap<ScriptId, Option<Value>>,
    running: Vec<ScriptId>,
    errors: Vec<(usize, ScriptError)>,
    /// The scripts that required one that failed. That failure is the one to report.
    dependents_of_failed: FxHashSet<ScriptId>,
    /// Each mod's globals as they were before any script ran, in load order.
    engine_globals: Vec<Table>,
    /// The engine's own tables and functions, once loading has begun.
    frozen: Option<Visited>,
    sealed: bool,
}

impl Sandbox {
    /// Runs this realm's scripts in load order, then freezes all that they can still reach. `kept` gives the values
    /// that the API holds on to for them. Each error comes with the place of its mod in the load order.
    pub fn run_scripts(&self, kept: impl FnOnce() -> Vec<Value>) -> Vec<(usize, ScriptError)> {
        self.run_first_mods(usize::MAX);
        let (errors, frozen) = self.key_order.while_loading(self.lua(), || self.seal(kept));
        self.key_order.finish_loading(&frozen);
        errors
    }

    /// Does the part of [`Self::run_scripts`] that belongs to so many mods.
    pub fn run_first_mods(&self, count: usize) {
        self.key_order.while_loading(self.lua(), || {
            if let Err(error) = self.begin_loading() {
                return self.modules.borrow_mut().errors.push((0, error.into()));
            }
            for (owner, it) in self.library().mods.iter().enumerate().take(count) {
                for (index, _) in it.scripts.iter().enumerate().filter(|(_, script)| self.realm.runs(script)) {
                    self.run((owner, index));
                }
            }
        });
    }

    fn begin_loading(&self) -> Result<()> {
        if self.modules.borrow().frozen.is_none() {
            let frozen = Freezer::new(self, Visited::default()).freeze_engine()?;
            self.modules.borrow_mut().frozen = Some(frozen);
            self.note_engine_globals()?;
        }
        Ok(())
    }

    fn seal(&self, kept: impl FnOnce() -> Vec<Value>) -> (Vec<(usize, ScriptError)>, Visited) {
        let (mut errors, frozen) = {
            let mut modules = self.modules.borrow_mut();
            modules.sealed = true;
            (std::mem::take(&mut modules.errors), modules.frozen.take().unwrap_or_default())
        };
        self.declared.seal();
        errors.extend(self.quicken_mods().err().map(|error| (0, error.into())));
        let (more, frozen) = Freezer::new(self, frozen).freeze_scripts(kept());
        errors.extend(more);
        (errors, frozen)
    }

    fn note_engine_globals(&self) -> Result<()> {
        for environment in &self.environments {
            let globals = shallow_copy(environment)?;
            globals.raw_remove("_G")?;
            globals.set_safeenv(true);
            self.modules.borrow_mut().engine_globals.push(globals);
        }
        Ok(())
    }

    /// Luau looks up names such as `world.time` once, as it loads a script. A mod's code can rely on that from now on,
    /// unless the mod has given one of the engine's names a value of its own.
    fn quicken_mods(&self) -> Result<()> {
        for (environment, engine) in self.environments.iter().zip(&self.modules.borrow().engine_globals) {
            let mut is_unchanged = true;
            let mut compare = |name: Value, _: Value| {
                let original: Value = engine.get(&name)?;
                is_unchanged &= original.is_nil() || original == environment.raw_get(&name)?;
                Ok(())
            };
            environment.for_each(&mut compare).and_then(|()| engine.for_each(&mut compare))?;
            if is_unchanged {
                self.make_quick(environment)?;
            }
        }
        Ok(())
    }

    /// Luau finds those names among the VM's own globals, whichever the script is to run in.
    fn compile_for_mod(&self, script: &Script, owner: usize) -> std::result::Result<Function, ScriptError> {
        let (lua, usual) = (self.lua(), self.lua().globals());
        lua.set_globals(self.modules.borrow().engine_globals.get(owner).unwrap_or(&usual).clone())?;
        let chunk = self.compile(script, &self.environments[owner]);
        lua.set_globals(usual)?;
        chunk
    }

    /// Compiles a script so that it runs in `globals`.
    pub fn compile(&self, script: &Script, globals: &Table) -> std::result::Result<Function, ScriptError> {
        if script.bytecode.get().is_none() {
            let _ = script.bytecode.set(bytecode_of(&script.file, &script.text, &script.outline)?);
        }
        self.load(&script.file, script.bytecode.wait(), globals).inspect(|chunk| self.chunks.add(&script.file, chunk))
    }

    pub fn compile_text(
        &self,
        file: &Arc<str>,
        text: &str,
        outline: &Outline,
        globals: &Table,
    ) -> std::result::Result<Function, ScriptError> {
        self.load(file, &bytecode_of(file, text, outline)?, globals)
    }

    fn load(&self, file: &Arc<str>, bytecode: &[u8], globals: &Table) -> std::result::Result<Function, ScriptError> {
        let chunk = self.lua().load(bytecode).set_mode(ChunkMode::Binary).set_name(format!("={file}"));
        chunk.set_environment(globals.clone()).into_function().map_err(|error| ScriptError::syntax(file, &error))
    }

    fn run(&self, id @ (owner, index): ScriptId) -> Option<Value> {
        if let Some(result) = self.modules.borrow().results.get(&id) {
            return result.clone();
        }
        let script = &self.library().mods[owner].scripts[index];
        self.modules.borrow_mut().running.push(id);
        let result = (self.compile_for_mod(script, owner))
            .and_then(|chunk| self.call(owner, Some(limits::LOAD_STEPS), &chunk, dotted_name(script)));
        let mut modules = self.modules.borrow_mut();
        modules.running.pop();
        let result = match result {
            Ok(mut values) => Some(values.pop_front().unwrap_or(Value::Nil)),
            Err(_) if modules.dependents_of_failed.contains(&id) && !modules.errors.is_empty() => None,
            Err(error) => {
                let file = if error.file.is_empty() { &script.file } else { &error.file };
                modules.errors.push((owner, ScriptError { file: file.clone(), ..error }));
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
        let id = match self.locate(from, name) {
            Ok(id) => id,
            Err(_) if let Ok(library @ Value::Table(_)) = self.globals().raw_get(name) => return Ok(library),
            Err(problem) => return refuse(unsupported_library(name).unwrap_or(problem)),
        };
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
        let errors_before = modules.errors.len();
        drop(modules);
        match self.run(id) {
            Some(result) => Ok(result),
            None if self.realm.runs(&self.library().mods[id.0].scripts[id.1]) => {
                let modules = &mut *self.modules.borrow_mut();
                modules.dependents_of_failed.extend(modules.running.last());
                refuse("a required module has an error")
            }
            // The logic loads it without error, so the mistake is that a screen or a view script asked for it.
            None => {
                self.modules.borrow_mut().errors.truncate(errors_before);
                refuse(match self.realm {
                    Realm::View => {
                        format!("`{name}` cannot load in a view script, which cannot declare the logic's behaviours")
                    }
                    _ => format!(
                        "`{name}` cannot load in a screen, which has none of the logic's API, such as `behaviour`"
                    ),
                })
            }
        }
    }

    fn locate(&self, from: usize, name: &str) -> std::result::Result<ScriptId, String> {
        let is_relative = name.starts_with('.') || name.starts_with("@self/");
        let caller = is_relative.then(|| ScriptError::here(self.lua(), "").file);
        let caller = caller.and_then(|file| self.library().script(&file)).map(|(_, script)| &*script.path);
        let (owner, index) = self.library().find_module(from, caller, name)?;
        let home = Realm::of(&self.library().mods[owner].scripts[index]);
        if home != Realm::Logic && home != self.realm {
            return Err(format!("`{name}` belongs to {}, which run apart from {}", home.noun(), self.realm.noun()));
        }
        Ok((owner, index))
    }

    fn module_name(&self, (owner, index): ScriptId) -> String {
        let owner = &self.library().mods[owner];
        format!("{}:{}", owner.id, owner.scripts[index].module_path())
    }
}

fn bytecode_of(file: &Arc<str>, text: &str, outline: &Outline) -> std::result::Result<Vec<u8>, ScriptError> {
    if let Some(SyntaxError { line, message: Some(message), .. }) = &outline.error {
        return Err(ScriptError::at(file, *line, message.to_string()));
    }
    // Only the first VM to load a script compiles it, so that cannot count as work.
    let compile =
        |compiler: Compiler| metered(None, || compiler.compile(outline.rewritten.as_deref().unwrap_or(text))).0;
    // A constant with a name takes a register, and a long list of them may not fit.
    let bytecode = compile(standard::compiler()).or_else(|_| compile(standard::compiler().set_debug_level(1)));
    let bytecode = bytecode.map_err(|error| ScriptError::syntax(file, &error))?;
    // The rest of it has not been rewritten, so its loops would have no fixed order.
    let unreadable = |error: &SyntaxError| Err(ScriptError::at(file, error.line, "the engine cannot read this syntax"));
    outline.error.as_ref().map_or(Ok(bytecode), unreadable)
}

/// What plain Lua would have been asked for, and would pass to the script as `...`.
fn dotted_name(script: &Script) -> String {
    let path = script.module_path();
    path.strip_suffix("/init").unwrap_or(path).replace('/', ".")
}
