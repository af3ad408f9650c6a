//! Screens: the HUD and menus, written in Lua and run in a VM of their own. They read the world and never write it.

mod api;
mod api_app;
mod api_game;
mod api_mods;
mod api_servers;
mod api_ui;
mod api_world;
mod canvas;
mod context;
mod layer;
mod stack;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use brushfire_content::{Diagnostic, Library, Severity};
use brushfire_luau::{Finite, Realm, Sandbox, ScriptError, as_engine, install_fields, metered, to_data_leniently};
use brushfire_sim::{Data, limits};
use egui::Vec2;
use mlua::{FromLua, IntoLua, IntoLuaMulti, Lua, MultiValue, Value};

use self::api::Api;
pub use self::canvas::Canvas;
pub use self::context::{Connection, MOST_REQUESTS, ModRequest, Request, ScreenContext};
use self::context::{HookContext, Slot};
use self::layer::{Layer, Role};
use self::stack::LayerStack;
use crate::menu_key;

/// The Lua API of the screens, as Luau definitions with a description on each entry.
pub const API_DEFINITIONS: &str = include_str!("../../screens.d.luau");

/// Hooks that the engine calls, which no `world.emit` may pose as.
const ENGINE_HOOKS: [&str; 4] = ["draw", "input", "shown", "hidden"];
/// Steps for all the hooks of one mod from one frame to the next.
const STEPS_PER_FRAME: i64 = 20_000_000;
/// Screens showing screens from their `shown` and `hidden` hooks.
const MOST_CHANGES_AT_ONCE: usize = 64;
/// Widgets may open slots of their own, this many levels down.
const DEEPEST_SLOT: usize = 4;

#[derive(Clone, Copy, Debug)]
pub enum InputEvent<'a> {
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

pub struct Screens {
    stack: LayerStack,
    /// The scripts that did not load.
    broken: Vec<Arc<str>>,
    /// The steps that each mod has taken in this frame, in load order.
    steps: RefCell<Vec<i64>>,
}

impl Screens {
    /// Runs the mods' screen scripts. Those that fail are in [`Self::take_errors`], and the others work.
    pub(crate) fn load(library: Arc<Library>) -> mlua::Result<Self> {
        let (steps, sandbox) = (vec![0; library.mods.len()].into(), Sandbox::new(library, Realm::Screens)?);
        let methods = Api::install(
            &sandbox,
            &[api_ui::add, api_world::add, api_app::add, api_game::add, api_mods::add, api_servers::add],
        )?;
        install_fields(&sandbox, &Rc::new(api_world::Fields), methods)?;
        let declared = layer::install(&sandbox)?;
        let errors = sandbox.run_scripts(|| declared.classes());
        let stack = LayerStack::new(declared.finish(sandbox.lua())?, sandbox);
        errors.iter().for_each(|(_, error)| stack.report(error, Severity::Error, ""));
        Ok(Self { stack, broken: errors.into_iter().map(|(_, error)| error.file).collect(), steps })
    }

    /// Takes over each `self.state`, and which screens are showing, from the version that this replaces.
    pub fn inherit(&self, old: &Self) -> Result<(), Diagnostic> {
        self.copy_state(old).map_err(|error| Diagnostic::error("the screens", format!("they cannot reload: {error}")))
    }

    fn copy_state(&self, old: &Self) -> mlua::Result<()> {
        let successor = |layer: &Layer| self.stack.layers.iter().position(|new| new.name == layer.name);
        for (index, layer) in old.stack.layers.iter().enumerate() {
            let Some(new_index) = successor(layer) else { continue };
            let (state, loss) = to_data_leniently(&Value::Table(layer.state.clone()), "self.state");
            if let Some(loss) = loss {
                let message = format!("{loss}; the reload went on without it");
                let place = ScriptError { message, ..self.stack.layers[new_index].declared_at.clone() };
                self.stack.report(&place, Severity::Warning, "");
            }
            if let Value::Table(state) = state.into_lua(self.stack.sandbox.lua())? {
                state.for_each(|key: Value, value: Value| self.stack.layers[new_index].state.raw_set(key, value))?;
            }
            if !old.stack.visible.borrow().contains(&index) {
                self.stack.put(new_index, false);
            }
        }
        for new_index in old.stack.visible.borrow().iter().filter_map(|index| successor(&old.stack.layers[*index])) {
            self.stack.put(new_index, true);
        }
        Ok(())
    }

    /// The scripts that did not load and the hooks that failed, since the last call.
    pub fn take_errors(&self) -> Vec<Diagnostic> {
        self.stack.errors.take()
    }

    /// Whether the script that messages call `file` was among the mods, and had no error.
    pub fn has_loaded(&self, file: &str) -> bool {
        self.stack.sandbox.library().script(file).is_some() && self.broken.iter().all(|broken| **broken != *file)
    }

    pub fn take_printed(&self) -> Vec<String> {
        self.stack.sandbox.take_printed()
    }

    /// Whether a screen has the pointer and all the keys.
    pub fn is_modal(&self) -> bool {
        self.stack.is_modal()
    }

    pub fn pauses(&self) -> bool {
        self.stack.showing().iter().any(|layer| matches!(layer.role, Role::Screen { pauses: true, .. }))
    }

    pub fn draw(&self, app: &mut ScreenContext) {
        api_ui::draw_labels(app);
        self.with(app, |context| {
            for layer in self.stack.showing() {
                self.call(layer, "draw", ());
                self.fill_slots(context, 0);
            }
        });
        self.steps.borrow_mut().fill(0);
        for owner in self.stack.sandbox.mods_over_memory() {
            for layer in self.stack.layers.iter().filter(|layer| layer.owner == owner && !layer.suspended.get()) {
                let message = format!("its mod's screens hold more than {} MiB", limits::MOD_MEMORY >> 20);
                self.suspend(layer, ScriptError { message, ..layer.declared_at.clone() }, "draw");
                layer.state.clear().ok();
            }
        }
    }

    /// Draws the widgets of the slots that the last `draw` opened. Each draws at (0, 0) and returns its size, and
    /// what it drew is then moved into place.
    fn fill_slots(&self, context: &RefCell<HookContext>, depth: usize) {
        let slots = std::mem::take(&mut context.borrow_mut().slots);
        for Slot { name, mut at, anchor, direction, gap } in slots.into_iter().filter(|_| depth < DEEPEST_SLOT) {
            let in_slot = |role: &Role| matches!(role, Role::Widget { slot } if *slot == name);
            let mut widgets: Vec<_> = self.stack.layers.iter().filter(|layer| in_slot(&layer.role)).collect();
            widgets.sort_by(|a, b| a.order.total_cmp(&b.order));
            for widget in widgets {
                if !context.borrow_mut().app.canvas.spend() {
                    return;
                }
                let first_shape = context.borrow().app.canvas.count();
                let mut answers = self.call(widget, "draw", ()).unwrap_or_default().into_iter();
                let mut length =
                    || Finite::from_lua(answers.next()?, self.stack.sandbox.lua()).ok().map(|it| it.0 as f32);
                let size = Vec2::new(length().unwrap_or(0.0), length().unwrap_or(0.0));
                self.fill_slots(context, depth + 1);
                context.borrow_mut().app.canvas.shift(first_shape, at - anchor * size);
                if size != Vec2::ZERO {
                    at += direction * (size + Vec2::splat(gap));
                }
            }
        }
    }

    /// Offers input to the screens from the top down, and returns whether one of them took it.
    pub fn input(&self, app: &mut ScreenContext, input: InputEvent) -> bool {
        let Ok(event) = input_table(self.stack.sandbox.lua(), app, input, self.is_modal()) else { return false };
        self.with(app, |context| {
            context.borrow_mut().is_press = matches!(input, InputEvent::Press { .. });
            self.stack.showing().into_iter().rev().any(|layer| {
                let answer = self.call(layer, "input", &event).and_then(|mut answers| answers.pop_front());
                answer == Some(Value::Boolean(true)) || matches!(layer.role, Role::Screen { modal: true, .. })
            })
        })
    }

    /// Calls the hook `name` of every screen and widget that has one, showing or not.
    pub fn emit(&self, app: &mut ScreenContext, name: &str, data: &Data) {
        if !ENGINE_HOOKS.contains(&name) && self.stack.layers.iter().any(|layer| layer.hook(name).is_some()) {
            self.with(app, |_| self.stack.layers.iter().for_each(|layer| _ = self.call(layer, name, data)));
        }
    }

    /// The names of the events that some screen or widget has a hook for.
    pub fn events(&self) -> Vec<String> {
        let names: BTreeSet<_> = self.stack.layers.iter().flat_map(Layer::hook_names).collect();
        names.into_iter().filter(|name| !ENGINE_HOOKS.contains(&name.as_str())).collect()
    }

    /// Lends the context to the API while `work` calls hooks, and then shows and hides what they asked for.
    fn with<R>(&self, app: &mut ScreenContext, work: impl FnOnce(&RefCell<HookContext>) -> R) -> R {
        app.frame.iter().for_each(|frame| frame.sim.introduce_to(&self.stack.sandbox));
        let (changes, slots, is_press, states) = Default::default();
        let context = RefCell::new(HookContext { app, stack: &self.stack, changes, slots, is_press, states });
        let run = || {
            let result = work(&context);
            for _ in 0..MOST_CHANGES_AT_ONCE {
                let changes = std::mem::take(&mut context.borrow_mut().changes);
                for (index, shown_with) in changes.into_iter().take(MOST_CHANGES_AT_ONCE) {
                    match (self.stack.put(index, shown_with.is_some()), shown_with) {
                        (_, Some(data)) => self.call(&self.stack.layers[index], "shown", &data),
                        (true, None) => self.call(&self.stack.layers[index], "hidden", ()),
                        (false, None) => None,
                    };
                }
            }
            result
        };
        api::serve(&context, || as_engine(self.stack.sandbox.lua(), run))
    }

    /// None if the layer has no such hook, or it failed.
    fn call(&self, layer: &Layer, hook: &str, arguments: impl IntoLuaMulti) -> Option<MultiValue> {
        let function = layer.hook(hook)?;
        let outer = self.stack.running.replace(layer.owner);
        let call =
            || self.stack.sandbox.call(layer.owner, Some(limits::HOOK_STEPS), &function, (&layer.this, arguments));
        let (result, steps) = metered(Some(STEPS_PER_FRAME), call);
        self.stack.running.set(outer);
        let answers = result.map_err(|error| self.suspend(layer, error, hook)).ok();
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
            self.suspend(layer, ScriptError { message, ..layer.declared_at.clone() }, hook);
            let same_mod = self.stack.layers.iter().filter(|other| other.owner == layer.owner);
            same_mod.for_each(|other| other.suspended.set(true));
        }
    }

    fn suspend(&self, layer: &Layer, error: ScriptError, hook: &str) {
        layer.suspended.set(true);
        let context = format!("in `{hook}` of {}, which is hidden until the next reload", layer.name);
        self.stack.report(&error, Severity::Error, &context);
    }
}

fn input_table(lua: &Lua, app: &ScreenContext, input: InputEvent, is_in_menu: bool) -> mlua::Result<mlua::Table> {
    let (kind, key, text, repeated) = match input {
        InputEvent::Press { key, text, repeated } => ("press", key, text, repeated),
        InputEvent::Release { key } => ("release", key, None, false),
        InputEvent::Move => ("move", "", None, false),
    };
    let (event, pointer) = (lua.create_table()?, app.canvas.pointer());
    event.raw_set("kind", kind)?;
    event.raw_set("key", menu_key(key, is_in_menu))?;
    event.raw_set("button", key)?;
    event.raw_set("text", text.filter(|text| !text.contains(char::is_control)))?;
    event.raw_set("repeated", repeated)?;
    event.raw_set("actions", lua.create_table_from(app.controls.actions_of(key).map(|action| (action, true)))?)?;
    event.raw_set("x", pointer.x)?;
    event.raw_set("y", pointer.y)?;
    event.set_readonly(true);
    Ok(event)
}
