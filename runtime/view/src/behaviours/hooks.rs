//! Calls the view scripts' hooks, and contains their failures.

use std::cell::RefCell;
use std::rc::Rc;

use brushfire_content::Severity;
use brushfire_luau::{Sandbox, ScriptError};
use brushfire_sim::{Data, limits};
use mlua::{IntoLua, Result, Value};

use super::context::Shared;
use super::editable::{Editable, Layout};
use super::instances::{Class, Instance};

/// Steps for all the hooks of one mod in one frame.
const STEPS_PER_FRAME: i64 = 20_000_000;

pub struct Hooks {
    pub shared: Rc<Shared>,
    /// The steps that each mod has taken in this frame, in load order.
    steps: RefCell<Vec<i64>>,
    pub sandbox: Rc<Sandbox>,
}

impl Hooks {
    pub fn new(sandbox: Rc<Sandbox>, shared: Rc<Shared>) -> Self {
        Self { steps: vec![0; sandbox.library().mods.len()].into(), shared, sandbox }
    }

    /// Says whether it had such a hook, and that ran without an error.
    pub fn call(&self, instance: &Rc<Instance>, hook: &str, arguments: &[Value]) -> bool {
        let class = &instance.class;
        let Some(function) = class.hooks.get(hook).filter(|_| !instance.is_suspended.get() && !class.is_stopped.get())
        else {
            return false;
        };
        self.shared.context.borrow_mut().iter_mut().for_each(|context| context.running = Some(instance.clone()));
        let this = Some((&instance.this).into());
        let (result, steps) =
            self.sandbox.call_stored(class.owner, Some(limits::HOOK_STEPS), function, this, arguments);
        let total = &mut self.steps.borrow_mut()[class.owner];
        *total += steps;
        if *total > STEPS_PER_FRAME {
            self.stop_mod(class, format!("its mod's view scripts took over {STEPS_PER_FRAME} steps in one frame"));
        }
        result.map_err(|error| self.suspend(instance, hook, &error)).is_ok()
    }

    fn suspend(&self, instance: &Instance, hook: &str, error: &ScriptError) {
        instance.is_suspended.set(true);
        let place = if error.file.is_empty() { &instance.class.declared_at } else { error };
        let context = format!("in the view's {}:{hook}; suspended until the next reload", instance.class.name);
        self.shared.report(&ScriptError { message: error.message.clone(), ..place.clone() }, Severity::Error, &context);
    }

    fn stop_mod(&self, culprit: &Class, message: String) {
        let error = ScriptError { message, ..culprit.declared_at.clone() };
        self.shared.report(&error, Severity::Error, "all of them are stopped until the next reload");
        let classes = &self.shared.instances.borrow().classes;
        classes.iter().filter(|class| class.owner == culprit.owner).for_each(|class| class.is_stopped.set(true));
    }

    pub fn end_frame(&self) {
        self.steps.borrow_mut().fill(0);
        for owner in self.sandbox.mods_over_memory() {
            let all = self.shared.instances.borrow().all.clone();
            for instance in all.iter().filter(|instance| instance.class.owner == owner) {
                self.stop_mod(
                    &instance.class,
                    format!("its mod's view scripts hold more than {} MiB", limits::MOD_MEMORY >> 20),
                );
                instance.state(self.sandbox.lua()).and_then(|state| state.clear()).ok();
            }
        }
    }

    /// One that repeats fires at most once in a frame.
    pub fn fire_timers(&self, instance: &Rc<Instance>, seconds: f32) -> Result<()> {
        let mut due = Vec::<(f32, _, Data)>::new();
        instance.timers.borrow_mut().retain_mut(|timer| {
            timer.left -= seconds;
            if timer.left > 0.0 {
                return true;
            }
            due.push((timer.left, timer.hook.clone(), timer.data.clone()));
            timer.period.inspect(|period| timer.left = (timer.left + period).max(0.0)).is_some()
        });
        due.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, hook, data) in due {
            self.call(instance, &hook, &[data.into_lua(self.sandbox.lua())?]);
        }
        Ok(())
    }

    /// Passes `value` through the hook of each instance. One that spoils it is suspended, and its edits are undone.
    pub fn edit<T: Editable>(
        &self,
        instances: &[Rc<Instance>],
        layout: &Layout,
        mut value: T,
        seconds: f32,
    ) -> Result<T> {
        let (lua, fields) = (self.sandbox.lua(), layout.table(self.sandbox.lua())?);
        value.write(&fields)?;
        let arguments = [Value::Table(fields.table.clone()), Value::Number(seconds.into())];
        for instance in instances.iter().filter(|it| it.class.hooks.contains_key(T::HOOK)) {
            match self.call(instance, T::HOOK, &arguments).then(|| value.read(lua, &fields)) {
                Some(Ok(edited)) => value = edited,
                spoilt => {
                    spoilt.and_then(Result::err).into_iter().for_each(|error| self.fault(instance, T::HOOK, error));
                    value.write(&fields)?;
                }
            }
        }
        Ok(value)
    }

    /// At the line where the hook starts.
    fn fault(&self, instance: &Instance, hook: &str, error: mlua::Error) {
        let function = self.sandbox.lua().registry_value::<mlua::Function>(&instance.class.hooks[hook]);
        let line = function.ok().and_then(|it| it.info().line_defined).unwrap_or_default() as u32;
        let message = format!("this hook left a wrong value in {}", ScriptError::from(error).message);
        self.suspend(instance, hook, &ScriptError::at(&instance.class.declared_at.file, line, message));
    }
}
