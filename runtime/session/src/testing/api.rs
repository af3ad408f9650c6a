//! The `t` that a test is given.

use std::cell::{RefCell, RefMut};
use std::rc::Rc;

use brushfire_luau::{
    Finite, Name, ScriptError, Vector, options, refuse, spell, take, take_number, take_vector, to_data,
    to_data_leniently,
};
use brushfire_sim::{ActorId, Command, Event, MatchSettings, TICK_SECONDS};
use glam::Vec3;
use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, Result, Table, Value};

use super::harness::Harness;

struct Methods<'a> {
    lua: &'a Lua,
    harness: &'a Rc<RefCell<Harness>>,
    table: Table,
}

impl Methods<'_> {
    fn add<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &str,
        method: impl Fn(&mut Harness, &Lua, A) -> Result<R> + 'static,
    ) -> Result<()> {
        self.add_reentrant(name, move |harness, lua, arguments| method(&mut *borrow(harness)?, lua, arguments))
    }

    /// For a method that may call back into the test, which may then use `t`.
    fn add_reentrant<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &str,
        method: impl Fn(&RefCell<Harness>, &Lua, A) -> Result<R> + 'static,
    ) -> Result<()> {
        let harness = Rc::downgrade(self.harness);
        let call = move |lua: &Lua, (_, arguments): (Table, A)| {
            brushfire_luau::debug::refuse_while_inspecting()?;
            let Some(harness) = harness.upgrade() else { return refuse("the tests are over") };
            borrow(&harness)?.collect();
            method(&harness, lua, arguments)
        };
        self.table.raw_set(name, self.lua.create_function(call)?)
    }
}

fn borrow(harness: &RefCell<Harness>) -> Result<RefMut<'_, Harness>> {
    let harness = harness.try_borrow_mut().ok().filter(|it| !it.runner.sim.is_in_hook());
    harness.map_or_else(|| refuse("`t` is for the test itself, not for the hooks that it runs"), Ok)
}

pub(super) fn table(lua: &Lua, harness: &Rc<RefCell<Harness>>) -> Result<Table> {
    let methods = Methods { lua, harness, table: lua.create_table()? };
    add_controls(&methods)?;
    add_observations(&methods)?;
    add_assertions(&methods)?;
    Ok(methods.table)
}

fn add_controls(methods: &Methods) -> Result<()> {
    methods.add("load_map", |harness, lua, (map, settings): (Option<Name>, Option<Table>)| {
        let [entities, mode, mutators, seed] = options(settings.as_ref(), ["entities", "mode", "mutators", "seed"])?;
        let mutators: Option<Vec<String>> = take(lua, mutators)?;
        let settings = MatchSettings {
            map: map.map(|map| map.to_string()),
            mode: take(lua, mode)?,
            default_mutators: mutators.is_none(),
            mutators: mutators.unwrap_or_default(),
            entities: take::<Option<bool>>(lua, entities)?.unwrap_or(true),
            seed: take_number(lua, seed)?.map_or(0, |seed| seed as u64),
        };
        harness.load_map(settings).or_else(|problem| refuse(format!("{}: {}", problem.file, problem.message)))
    })?;
    methods.add("add_player", |Harness { runner, .. }, lua, settings: Option<Table>| {
        let [position, yaw, pitch, name, bot] =
            options(settings.as_ref(), ["position", "yaw", "pitch", "name", "bot"])?;
        let angle = |option| Ok::<_, mlua::Error>(take_number(lua, option)?.map_or(0.0, |it| it as f32));
        let angles = Vec3::new(angle(pitch)?, angle(yaw)?, 0.0);
        let number = runner.sim.world().players().len() + 1;
        let name = take::<Option<String>>(lua, name)?.unwrap_or_else(|| format!("Player {number}"));
        let (is_bot, place) = (take(lua, bot)?, take_vector(lua, position)?.map(|it| (it, angles)));
        let player = runner.sim.join_as(&name, is_bot, place).or_else(refuse)?;
        runner.people.extend((!is_bot).then_some(name));
        Ok(player)
    })?;
    methods.add("input", |Harness { runner, .. }, _, (player, changes): (ActorId, Table)| {
        runner.sim.input_with(player, Some(&changes)).map(|input| runner.sim.command(player, input))
    })?;
    methods.add("order", |Harness { runner, .. }, _, (player, name, data): (ActorId, String, Value)| {
        let (input, orders) = (runner.sim.input_with(player, None)?, vec![(name, to_data(&data, "data")?)]);
        runner.sim.command(player, Command { input, orders });
        Ok(())
    })?;
    methods.add("tick", |harness, _, count: Option<Finite>| harness.tick(count.map_or(1.0, |count| count.0)))?;
    methods.add("wait", |harness, _, seconds: Finite| harness.tick((seconds.0 / TICK_SECONDS - 1e-6).ceil()))?;
    methods.add_reentrant("wait_until", |harness, _, (condition, seconds): (Function, Option<Finite>)| {
        let limit = seconds.map_or(10.0, |seconds| seconds.0);
        for ticks in 0..=(limit / TICK_SECONDS) as u64 {
            if condition.call(())? {
                return Ok(ticks as f64 * TICK_SECONDS);
            }
            borrow(harness)?.tick(1.0)?;
        }
        refuse(format!("it did not happen within {limit} seconds"))
    })?;
    methods.add("save_and_restore", |Harness { runner, .. }, _, ()| {
        runner.sim.restore(&runner.sim.snapshot()).or_else(|problem| refuse(problem.message))
    })
}

fn add_observations(methods: &Methods) -> Result<()> {
    methods.add("sounds", |harness, _, ()| {
        take_events(harness, |event| if let Event::Sound(it) = event { Some(it.path.to_string()) } else { None })
    })?;
    methods.add("effects", |harness, _, ()| {
        take_events(harness, |event| if let Event::Effect(it) = event { Some(it.definition.to_string()) } else { None })
    })?;
    methods.add("emitted", |harness, lua, wanted: Name| {
        let packed = take_events(harness, |event| match event {
            Event::Emitted { name, data, .. } if **name == *wanted => Some(lua.pack(data)),
            _ => None,
        });
        packed?.into_iter().collect::<Result<Vec<_>>>()
    })?;
    methods.add("draw", |harness, _, player: ActorId| Ok(harness.draw(player)?.texts))?;
    methods.add("camera", camera)?;
    methods.add("picture", |harness, lua, (player, name): (ActorId, Name)| {
        if name.is_empty() || !name.chars().all(|it| it.is_alphanumeric() || "_- ".contains(it)) {
            return refuse("a picture's name is that of a file: use letters, digits, spaces, - and _");
        }
        let camera = camera(harness, lua, player)?;
        harness.diagnostics.extend(harness.host.picture(player, &name).or_else(refuse)?);
        Ok(camera)
    })?;
    methods.add("errors", |harness, _, ()| {
        Ok(harness.diagnostics.extract_if(.., |it| it.is_error()).map(|it| it.message).collect::<Vec<_>>())
    })
}

fn camera(harness: &mut Harness, lua: &Lua, player: ActorId) -> Result<Table> {
    let (position, angles, fov) = harness.draw(player)?.camera;
    let table = lua.create_table_from([("position", Vector(position)), ("angles", Vector(angles))])?;
    table.raw_set("fov", fov).map(|()| table)
}

/// Removes the events that `pick` answers to, and returns its answers.
fn take_events<T>(harness: &mut Harness, pick: impl Fn(&Event) -> Option<T>) -> Result<Vec<T>> {
    let mut picked = Vec::new();
    harness.events.retain(|event| pick(event).map(|value| picked.push(value)).is_none());
    Ok(picked)
}

fn add_assertions(methods: &Methods) -> Result<()> {
    methods.add_reentrant("ok", |_, _, (condition, note): (bool, Option<String>)| {
        check(condition, note, || Ok("expected it to hold".into()))
    })?;
    methods.add_reentrant("equal", |_, _, (found, wanted, note): (Value, Value, Option<String>)| {
        let plain = |value| Some(to_data_leniently(value, "")).filter(|it| it.1.is_none());
        let same = found == wanted || plain(&found).is_some_and(|it| Some(it) == plain(&wanted));
        check(same, note, || Ok(format!("expected {}, got {}", spell(&wanted)?, spell(&found)?)))
    })?;
    methods.add_reentrant("near", |_, _, (found, wanted, within, note): (Value, Value, Option<f64>, _)| {
        let within = within.unwrap_or(1e-3);
        let number = |value: &Value| value.as_f64().or(value.as_i64().map(|it| it as f64));
        let distance = match (Vector::read(&found), Vector::read(&wanted)) {
            (Ok(found), Ok(wanted)) => Some(found.distance(wanted).into()),
            _ => number(&found).zip(number(&wanted)).map(|(found, wanted)| (found - wanted).abs()),
        };
        let message = || Ok(format!("expected {} within {within}, got {}", spell(&wanted)?, spell(&found)?));
        check(distance.is_some_and(|distance| distance <= within), note, message)
    })?;
    methods.add_reentrant("fails", |_, _, (attempt, text): (Function, Option<String>)| {
        let Err(error) = attempt.call::<()>(()).map_err(ScriptError::from) else {
            return refuse("expected an error, and there was none");
        };
        let (text, message) = (text.unwrap_or_default(), error.message.lines().next().unwrap_or_default());
        check(message.contains(&text), None, || Ok(format!("expected an error with \"{text}\", got: {message}")))
    })
}

fn check(holds: bool, note: Option<String>, message: impl FnOnce() -> Result<String>) -> Result<()> {
    match note {
        _ if holds => Ok(()),
        Some(note) => refuse(format!("{note}: {}", message()?)),
        None => refuse(message()?),
    }
}
