//! What the functions of the view scripts' API act on, which exists only while hooks run.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use brushfire_content::{Diagnostic, Library, Severity};
use brushfire_luau::{ScriptError, charge, refuse};
use brushfire_render::{AssetCatalog, Scene};
use brushfire_session::SharedFrame;
use brushfire_sim::limits;
use brushfire_sim::view_behaviours::NOT_WHILE_LOADING;
use mlua::{FromLuaMulti, IntoLuaMulti, Lua, Result, Table};
use rustc_hash::FxHashSet;

use super::instances::{Instance, Instances};
use crate::api_tables::ApiTables;
use crate::reading::{Reader, ReadingApi};
use crate::world::{CameraInput, Meshes, Transient};

/// What all view scripts together may draw, play and pose in one frame.
const MOST_CALLS: usize = 4_096;
/// The work budget's price of one of those.
const CALL_STEPS: usize = 50;

/// The parts of a world view, on loan.
pub struct Context {
    pub frame: SharedFrame,
    pub input: CameraInput,
    pub assets: AssetCatalog,
    pub meshes: Rc<Meshes>,
    pub scene: Scene,
    pub view: Transient,
    pub running: Option<Rc<Instance>>,
    pub shared: Rc<Shared>,
    pub calls: usize,
}

impl Context {
    pub fn running(&self) -> &Instance {
        self.running.as_ref().expect("scripts run only in hooks")
    }

    pub fn mod_id(&self) -> &str {
        &self.shared.library.mods[self.running().class.owner].id
    }

    pub fn reader(&self) -> Reader<'_> {
        Reader { frame: Some(self.frame.frame()), mod_id: self.running.as_ref().map(|_| self.mod_id()) }
    }

    /// Call for each thing that is added to the frame.
    pub fn spend(&mut self) -> Result<()> {
        charge(CALL_STEPS);
        self.calls += 1;
        if self.calls <= MOST_CALLS {
            Ok(())
        } else {
            refuse(format!("view scripts can draw, play and pose at most {MOST_CALLS} things in a frame"))
        }
    }

    /// At the line that is running, once. `message` is worked out only the first time for each name.
    pub fn warn(&self, lua: &Lua, name: &str, message: impl FnOnce() -> Option<String>) {
        if self.shared.is_new((self.running().class.name.clone(), 0, name.to_owned())) {
            message().iter().for_each(|it| self.shared.report(&ScriptError::here(lua, it), Severity::Warning, ""));
        }
    }
}

/// What the API's functions and the caller of the hooks both hold.
pub struct Shared {
    pub library: Arc<Library>,
    pub context: RefCell<Option<Box<Context>>>,
    pub instances: RefCell<Instances>,
    pub diagnostics: RefCell<Vec<Diagnostic>>,
    reported: RefCell<FxHashSet<(Arc<str>, u32, String)>>,
}

impl Shared {
    pub fn new(library: Arc<Library>) -> Self {
        let (context, instances, diagnostics, reported) = Default::default();
        Self { library, context, instances, diagnostics, reported }
    }

    fn is_new(&self, key: (Arc<str>, u32, String)) -> bool {
        let mut reported = self.reported.borrow_mut();
        reported.len() < limits::REPORTS && reported.insert(key)
    }

    /// Once for each line and kind, however many actors have the behaviour.
    pub fn report(&self, error: &ScriptError, severity: Severity, context: &str) {
        let kind = error.message.chars().filter(|it| it.is_alphabetic()).collect();
        if self.is_new((error.file.clone(), error.line, kind)) {
            let diagnostic = error.diagnostic(&self.library, severity, context);
            self.diagnostics.borrow_mut().extend(Some(diagnostic).filter(|it| !self.library.is_silenced(it)));
        }
    }

    pub fn with<R>(&self, work: impl FnOnce(&mut Context) -> Result<R>) -> Result<R> {
        match self.context.try_borrow_mut().as_deref_mut() {
            Ok(Some(context)) => work(context),
            Ok(None) => refuse(NOT_WHILE_LOADING),
            Err(_) => refuse("a metamethod cannot call the engine while the engine is calling it"),
        }
    }
}

pub struct Api<'a> {
    shared: &'a Rc<Shared>,
    tables: ApiTables,
}

impl<'a> Api<'a> {
    pub fn new(lua: &Lua, shared: &'a Rc<Shared>) -> Self {
        Self { shared, tables: ApiTables::new(lua) }
    }

    /// `name` is such as `draw.beam`.
    pub fn add<A: FromLuaMulti, R: IntoLuaMulti>(
        &mut self,
        name: &str,
        body: impl Fn(&mut Context, &Lua, A) -> Result<R> + 'static,
    ) {
        let shared = self.shared.clone();
        self.tables.add(name, move |lua, arguments| shared.with(|context| body(context, lua, arguments)));
    }

    /// Each table by its name.
    pub fn finish(self) -> Result<Table> {
        self.tables.finish()
    }
}

impl ReadingApi for Api<'_> {
    fn add_reading<A: FromLuaMulti + 'static, R: IntoLuaMulti + 'static>(
        &mut self,
        name: &'static str,
        body: fn(&Reader, &Lua, A) -> Result<R>,
    ) {
        self.add(name, move |context, lua, arguments| body(&context.reader(), lua, arguments));
    }
}
