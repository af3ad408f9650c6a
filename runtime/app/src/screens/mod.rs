//! Screens: the HUD and menus, written in Lua and run in a VM of their own. They read the world and never write it.

mod api;
mod api_app;
mod api_ui;
mod api_world;
mod canvas;
mod layer;
mod rehearsal;
mod slots;
#[cfg(test)]
mod stock_tests;
#[cfg(test)]
mod tests;
mod unstarted;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use brushfire_content::{Diagnostic, Library, Severity};
use brushfire_render::{Camera, Image};
use brushfire_sim::script::{Fault, Realm, Sandbox, metered, to_data_leniently};
use brushfire_sim::{Data, limits};
use mlua::{IntoLua, IntoLuaMulti, Lua, MultiValue, Value};

use self::api::{Api, Context};
pub use self::canvas::Canvas;
use self::layer::{Layer, Role};
pub use self::rehearsal::Rehearsal;
pub use self::unstarted::Unstarted;
use crate::controls::Controls;
use crate::game::Errand;
use crate::mods::Mods;
use crate::session::{Plan, Session};
use crate::settings::Settings;

/// The Lua API of the screens, as Luau definitions with a description on each entry.
pub const API_DEFINITIONS: &str = include_str!("../../screens.d.luau");

/// Hooks that the engine calls, which no `world.emit` may pose as.
const ENGINE_HOOKS: [&str; 4] = ["draw", "input", "shown", "hidden"];
/// Requests of the application in one frame, and orders that wait for one tick.
pub const MOST_REQUESTS: usize = 64;
/// Steps for all the hooks of one mod from one frame to the next.
const STEPS_PER_FRAME: i64 = 20_000_000;
/// Screens showing screens from their `shown` and `hidden` hooks.
const MOST_CHANGES_AT_ONCE: usize = 64;

/// What a screen asks of the application.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Start(Plan),
    /// Goes to the logic with the player's next command.
    Order(String, Data),
    EnableMod(String, bool),
    RemoveMod(String),
    InstallMod(PathBuf),
    Sound(Arc<str>, f32),
    Network(Errand),
    Leave,
    Quit,
}

#[derive(Clone, Copy)]
pub struct Connection {
    pub address: SocketAddr,
    pub is_host: bool,
    pub round_trip: Duration,
}

/// All that screens can reach while their hooks run.
pub struct Desk<'a> {
    pub session: Option<&'a Session>,
    pub settings: &'a mut Settings,
    pub controls: &'a Controls,
    pub mods: &'a Mods,
    pub connection: Option<Connection>,
    /// Reads an image, or a shader's main one, by name.
    pub pictures: &'a mut dyn FnMut(&str) -> Option<Image>,
    pub canvas: &'a mut Canvas,
    pub camera: Camera,
    pub first_person: bool,
    /// Real seconds since the start.
    pub time: f64,
    pub frame_rate: f32,
    pub requests: &'a mut Vec<Request>,
}

#[derive(Clone, Copy, Debug)]
pub enum Input<'a> {
    /// `text` is what the key types. A key that is held down `repeated`s.
    Press {
        key: &'a str,
        text: Option<&'a str>,
        repeated: bool,
    },
    Release {
        key: &'a str,
    },
    /// The pointer moved.
    Move,
}

/// The errors that loading the mods' screens gives.
pub fn check_screens(library: Arc<Library>) -> Vec<Diagnostic> {
    Screens::load(library)
        .map_or_else(|error| vec![Diagnostic::error("the screens", error.to_string())], |it| it.take_errors())
}

pub struct Screens {
    /// In the order that they were declared.
    layers: Vec<Layer>,
    /// The visible screens, bottom first: by z, and then by when they were shown.
    stack: RefCell<Vec<usize>>,
    /// The scripts that did not load.
    broken: Vec<Arc<str>>,
    errors: RefCell<Vec<Diagnostic>>,
    /// The steps that each mod has taken in this frame, in load order.
    steps: RefCell<Vec<i64>>,
    /// The required slots that have been reported as having no widget.
    unfilled: RefCell<Vec<Arc<str>>>,
    api: Api,
    sandbox: Rc<Sandbox>,
}

impl Screens {
    /// Runs the mods' screen scripts. Those that fail are in [`Self::take_errors`], and the others work.
    pub fn load(library: Arc<Library>) -> mlua::Result<Self> {
        let sandbox = Sandbox::new(library.clone(), Realm::Screens)?;
        let api = Api::install(&sandbox)?;
        let declared = layer::install(&sandbox)?;
        let faults = sandbox.run_scripts(|| declared.classes());
        let errors = faults.iter().map(|(_, fault)| fault.diagnostic(&library, Severity::Error, "")).collect();
        let layers = declared.finish(sandbox.lua())?;
        let broken = faults.into_iter().map(|(_, fault)| fault.file).collect();
        let (stack, unfilled, steps) = (RefCell::default(), RefCell::default(), vec![0; library.mods.len()].into());
        let screens = Self { layers, stack, broken, errors: RefCell::new(errors), steps, unfilled, api, sandbox };
        for (index, layer) in screens.layers.iter().enumerate() {
            if matches!(layer.role, Role::Screen { visible: true, .. }) {
                screens.put(index, true);
            }
        }
        Ok(screens)
    }

    /// Takes over each `self.state`, and which screens are showing, from the version that this replaces.
    pub fn inherit(&self, old: &Self) -> mlua::Result<()> {
        let successor = |layer: &Layer| self.layers.iter().position(|new| new.name == layer.name);
        for (index, layer) in old.layers.iter().enumerate() {
            let Some(heir) = successor(layer) else { continue };
            let (state, loss) = to_data_leniently(&Value::Table(layer.state.clone()), "self.state");
            self.errors.borrow_mut().extend(loss.map(|loss| {
                let message = format!("{loss}; the reload went on without it");
                let place = Fault { message, ..self.layers[heir].declared_at.clone() };
                place.diagnostic(self.sandbox.library(), Severity::Warning, "")
            }));
            if let Value::Table(state) = state.into_lua(self.sandbox.lua())? {
                state.for_each(|key: Value, value: Value| self.layers[heir].state.raw_set(key, value))?;
            }
            if !old.stack.borrow().contains(&index) {
                self.put(heir, false);
            }
        }
        let showing = old.stack.borrow();
        showing.iter().filter_map(|index| successor(&old.layers[*index])).for_each(|heir| _ = self.put(heir, true));
        Ok(())
    }

    /// The scripts that did not load and the hooks that failed, since the last call.
    pub fn take_errors(&self) -> Vec<Diagnostic> {
        self.errors.take()
    }

    /// Whether the script that messages call `file` was among the mods, and had no error.
    pub fn has_loaded(&self, file: &str) -> bool {
        let mut scripts = self.sandbox.library().mods.iter().flat_map(|it| &it.scripts);
        scripts.any(|script| *script.file == *file) && self.broken.iter().all(|broken| **broken != *file)
    }

    pub fn take_printed(&self) -> Vec<String> {
        self.sandbox.take_printed()
    }

    /// Whether a screen has the pointer and all the keys.
    pub fn is_modal(&self) -> bool {
        self.showing().iter().any(|layer| matches!(layer.role, Role::Screen { modal: true, .. }))
    }

    pub fn pauses(&self) -> bool {
        self.showing().iter().any(|layer| matches!(layer.role, Role::Screen { pauses: true, .. }))
    }

    pub fn draw(&self, desk: &mut Desk) {
        self.with(desk, |context| {
            for layer in self.showing() {
                self.call(layer, "draw", ());
                self.fill_slots(context, 0);
            }
        });
        self.steps.borrow_mut().fill(0);
        for owner in self.sandbox.mods_over_memory() {
            for layer in self.layers.iter().filter(|layer| layer.owner == owner && !layer.suspended.get()) {
                let message = format!("its mod's screens hold more than {} MiB", limits::MOD_MEMORY >> 20);
                self.suspend(layer, Fault { message, ..layer.declared_at.clone() }, "draw");
                layer.state.clear().ok();
            }
        }
    }

    /// Offers input to the screens from the top down, and returns whether one of them took it.
    pub fn input(&self, desk: &mut Desk, input: Input) -> bool {
        let Ok(event) = input_table(self.sandbox.lua(), desk, input) else { return false };
        self.with(desk, |_| {
            self.showing().into_iter().rev().any(|layer| {
                let answer = self.call(layer, "input", &event).and_then(|mut answers| answers.pop_front());
                answer == Some(Value::Boolean(true)) || matches!(layer.role, Role::Screen { modal: true, .. })
            })
        })
    }

    /// Calls the hook `name` of every screen and widget that has one, showing or not.
    pub fn emit(&self, desk: &mut Desk, name: &str, data: &Data) {
        if !ENGINE_HOOKS.contains(&name) && self.layers.iter().any(|layer| layer.hook(name).is_some()) {
            self.with(desk, |_| self.layers.iter().for_each(|layer| _ = self.call(layer, name, data)));
        }
    }

    /// The names of the events that some screen or widget has a hook for.
    pub fn events(&self) -> Vec<String> {
        let names: BTreeSet<_> = self.layers.iter().flat_map(Layer::hook_names).collect();
        names.into_iter().filter(|name| !ENGINE_HOOKS.contains(&name.as_str())).collect()
    }

    fn showing(&self) -> Vec<&Layer> {
        let stack = self.stack.borrow();
        stack.iter().map(|index| &self.layers[*index]).filter(|layer| !layer.suspended.get()).collect()
    }

    /// Shows a screen on top of those with its z, or hides it. Returns whether it was showing.
    fn put(&self, index: usize, visible: bool) -> bool {
        let Role::Screen { .. } = self.layers[index].role else { return false };
        let mut stack = self.stack.borrow_mut();
        let was_showing = stack.contains(&index);
        stack.retain(|other| *other != index);
        if visible {
            stack.push(index);
            stack.sort_by(|a, b| self.layers[*a].order.total_cmp(&self.layers[*b].order));
        }
        was_showing
    }

    /// Lends the desk to the API while `work` calls hooks, and then shows and hides what they asked for.
    fn with<R: Default>(&self, desk: &mut Desk, work: impl FnOnce(&RefCell<Context>) -> R) -> R {
        let context = RefCell::new(Context { desk, screens: self, changes: Vec::new(), slots: Vec::new() });
        let result = self.api.serve(self.sandbox.lua(), &context, || {
            let result = work(&context);
            for _ in 0..MOST_CHANGES_AT_ONCE {
                let changes = std::mem::take(&mut context.borrow_mut().changes);
                for (index, shown_with) in changes.into_iter().take(MOST_CHANGES_AT_ONCE) {
                    match (self.put(index, shown_with.is_some()), shown_with) {
                        (_, Some(data)) => self.call(&self.layers[index], "shown", &data),
                        (true, None) => self.call(&self.layers[index], "hidden", ()),
                        (false, None) => None,
                    };
                }
            }
            result
        });
        result.unwrap_or_default()
    }

    /// None if the layer has no such hook, or it failed.
    fn call(&self, layer: &Layer, hook: &str, arguments: impl IntoLuaMulti) -> Option<MultiValue> {
        let function = layer.hook(hook)?;
        let outer = self.api.running.replace(layer.owner);
        let call = || self.sandbox.call(layer.owner, Some(limits::HOOK_STEPS), &function, (&layer.this, arguments));
        let (result, steps) = metered(Some(STEPS_PER_FRAME), call);
        self.api.running.set(outer);
        let answers = result.map_err(|fault| self.suspend(layer, fault, hook)).ok();
        self.account(layer, hook, steps);
        answers
    }

    /// Hooks that each keep to their budget must not hold a frame up between them.
    fn account(&self, layer: &Layer, hook: &str, steps: i64) {
        let total = &mut self.steps.borrow_mut()[layer.owner];
        *total += steps;
        if *total > STEPS_PER_FRAME {
            let message =
                format!("its mod's screens took over {STEPS_PER_FRAME} steps in one frame, and all go with it");
            self.suspend(layer, Fault { message, ..layer.declared_at.clone() }, hook);
            self.layers.iter().filter(|other| other.owner == layer.owner).for_each(|other| other.suspended.set(true));
        }
    }

    fn suspend(&self, layer: &Layer, fault: Fault, hook: &str) {
        layer.suspended.set(true);
        let context = format!("in `{hook}` of {}, which is hidden until the next reload", layer.name);
        self.errors.borrow_mut().push(fault.diagnostic(self.sandbox.library(), Severity::Error, &context));
    }
}

fn input_table(lua: &Lua, desk: &Desk, input: Input) -> mlua::Result<mlua::Table> {
    let (kind, key, text, repeated) = match input {
        Input::Press { key, text, repeated } => ("press", key, text, repeated),
        Input::Release { key } => ("release", key, None, false),
        Input::Move => ("move", "", None, false),
    };
    let (event, pointer) = (lua.create_table()?, desk.canvas.pointer());
    event.raw_set("kind", kind)?;
    event.raw_set("key", key)?;
    event.raw_set("text", text.filter(|text| !text.contains(char::is_control)))?;
    event.raw_set("repeated", repeated)?;
    event.raw_set("actions", lua.create_table_from(desk.controls.actions_of(key).map(|action| (action, true)))?)?;
    event.raw_set("x", pointer.x)?;
    event.raw_set("y", pointer.y)?;
    event.set_readonly(true);
    Ok(event)
}
