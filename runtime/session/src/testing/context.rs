//! The `t` that a test is given.

use std::rc::Rc;

use glam::Vec3;
use mlua::{FromLuaMulti, Function, IntoLuaMulti, Result, Table, Value};

use super::Session;
use crate::api::updated_input;
use crate::script::{
    Fault, Finite, Name, Vector, Watchdog, options, refuse, spell, take, take_number, take_vector, to_data,
    to_data_leniently,
};
use crate::{ActorId, Command, Event, Match, TICK_SECONDS};

struct Methods<'a> {
    session: &'a Rc<Session>,
    table: Table,
}

impl Methods<'_> {
    fn add<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &str,
        method: impl Fn(&Session, A) -> Result<R> + 'static,
    ) -> Result<()> {
        let session = Rc::downgrade(self.session);
        let call = move |_: &mlua::Lua, (_, arguments): (Table, A)| {
            let session = session.upgrade().filter(|session| session.host.running_actor().is_none());
            let Some(session) = session else {
                return refuse("`t` is for the test itself, not for the hooks that it runs");
            };
            session.collect_events();
            method(&session, arguments)
        };
        self.table.raw_set(name, self.session.host.lua().create_function(call)?)
    }
}

pub(super) fn table(session: &Rc<Session>) -> Result<Table> {
    let methods = Methods { session, table: session.host.lua().create_table()? };
    add_controls(&methods)?;
    add_observations(&methods)?;
    add_assertions(&methods)?;
    Ok(methods.table)
}

fn add_controls(methods: &Methods) -> Result<()> {
    methods.add("load_map", |session, (map, settings): (Option<Name>, Option<Table>)| {
        let lua = session.host.lua();
        let [entities, mode, mutators, seed] = options(settings.as_ref(), ["entities", "mode", "mutators", "seed"])?;
        let mutators: Option<Vec<String>> = take(lua, mutators)?;
        let settings = Match {
            map: map.map(|map| map.to_string()),
            mode: take(lua, mode)?,
            default_mutators: mutators.is_none(),
            mutators: mutators.unwrap_or_default(),
            entities: take::<Option<bool>>(lua, entities)?.unwrap_or(true),
            seed: take_number(lua, seed)?.map_or(0, |seed| seed as u64),
        };
        session.host.begin(&settings).or_else(|problem| refuse(format!("{}: {}", problem.file, problem.message)))
    })?;
    methods.add("add_player", |session, settings: Option<Table>| {
        let lua = session.host.lua();
        let [position, yaw, pitch, name, bot] =
            options(settings.as_ref(), ["position", "yaw", "pitch", "name", "bot"])?;
        let angle = |option| Ok::<_, mlua::Error>(take_number(lua, option)?.map_or(0.0, |it| it as f32));
        let angles = Vec3::new(angle(pitch)?, angle(yaw)?, 0.0);
        let number = session.host.world.borrow().players().len() + 1;
        let name = take::<Option<String>>(lua, name)?.unwrap_or_else(|| format!("Player {number}"));
        session.host.join(&name, take(lua, bot)?, take_vector(lua, position)?.map(|it| (it, angles)))
    })?;
    methods.add("input", |session, (player, changes): (ActorId, Table)| {
        let input = updated_input(&session.host, session.held(player)?, &changes)?;
        session.host.command(player, input.into());
        Ok(())
    })?;
    methods.add("order", |session, (player, name, data): (ActorId, String, Value)| {
        session
            .host
            .command(player, Command { input: session.held(player)?, orders: vec![(name, to_data(&data, "data")?)] });
        Ok(())
    })?;
    methods.add("tick", |session, count: Option<Finite>| session.tick(count.map_or(1.0, |count| count.0)))?;
    methods.add("wait", |session, seconds: Finite| session.tick((seconds.0 / TICK_SECONDS - 1e-6).ceil()))?;
    methods.add("wait_until", |session, (condition, seconds): (Function, Option<Finite>)| {
        let limit = seconds.map_or(10.0, |seconds| seconds.0);
        for ticks in 0..=(limit / TICK_SECONDS) as u64 {
            if condition.call(())? {
                return Ok(ticks as f64 * TICK_SECONDS);
            }
            session.tick(1.0)?;
        }
        refuse(format!("it did not happen within {limit} seconds"))
    })?;
    methods.add("save_and_restore", |session, ()| {
        session.host.restore(&session.host.snapshot()).or_else(|problem| refuse(problem.message))
    })
}

fn add_observations(methods: &Methods) -> Result<()> {
    methods.add("sounds", |session, ()| {
        session.take_events(|event| match event {
            Event::Sound(sound) => Some(session.host.lua().pack(&*sound.path)),
            _ => None,
        })
    })?;
    methods.add("effects", |session, ()| {
        session.take_events(|event| match event {
            Event::Effect(effect) => Some(session.host.lua().pack(&*effect.definition)),
            _ => None,
        })
    })?;
    methods.add("emitted", |session, wanted: Name| {
        session.take_events(|event| match event {
            Event::Emitted { name, data } if **name == *wanted => Some(session.host.lua().pack(data)),
            _ => None,
        })
    })?;
    methods.add("draw", |session, player: ActorId| session.held(player).map(|_| session.draw(player)))?;
    methods.add("errors", |session, ()| {
        let mut outbox = session.host.outbox.borrow_mut();
        Ok(outbox.diagnostics.extract_if(.., |it| it.is_error()).map(|it| it.message).collect::<Vec<_>>())
    })
}

fn add_assertions(methods: &Methods) -> Result<()> {
    methods.add("ok", |_, (condition, note): (bool, Option<String>)| {
        check(condition, note, || Ok("expected it to hold".into()))
    })?;
    methods.add("equal", |_, (found, wanted, note): (Value, Value, Option<String>)| {
        let plain = |value| Some(to_data_leniently(value, "")).filter(|it| it.1.is_none());
        let same = found == wanted || plain(&found).is_some_and(|it| Some(it) == plain(&wanted));
        check(same, note, || Ok(format!("expected {}, got {}", spell(&wanted)?, spell(&found)?)))
    })?;
    methods.add("near", |_, (found, wanted, within, note): (Value, Value, Option<f64>, Option<String>)| {
        let within = within.unwrap_or(1e-3);
        let number = |value: &Value| value.as_f64().or(value.as_i64().map(|it| it as f64));
        let distance = match (Vector::read(&found), Vector::read(&wanted)) {
            (Ok(found), Ok(wanted)) => Some(found.distance(wanted).into()),
            _ => number(&found).zip(number(&wanted)).map(|(found, wanted)| (found - wanted).abs()),
        };
        let message = || Ok(format!("expected {} within {within}, got {}", spell(&wanted)?, spell(&found)?));
        check(distance.is_some_and(|distance| distance <= within), note, message)
    })?;
    methods.add("fails", |_, (attempt, text): (Function, Option<String>)| {
        match attempt.call::<()>(()).map_err(Fault::from) {
            Ok(()) => refuse("expected an error, and there was none"),
            Err(fault) => {
                let (text, message) = (text.unwrap_or_default(), fault.message.lines().next().unwrap_or_default());
                check(message.contains(&text), None, || {
                    Ok(format!("expected an error with \"{text}\", got: {message}"))
                })
            }
        }
    })
}

fn check(holds: bool, note: Option<String>, message: impl FnOnce() -> Result<String>) -> Result<()> {
    match note {
        _ if holds => Ok(()),
        Some(note) => refuse(format!("{note}: {}", message()?)),
        None => refuse(message()?),
    }
}

impl Session {
    /// The player's controls as they stand, with any turn that a script has made taken over.
    fn held(&self, player: ActorId) -> Result<crate::Input> {
        let world = self.host.world.borrow();
        let pilot = world.get(player).and_then(|live| live.actor.pilot.as_ref());
        pilot.map_or_else(
            || refuse("expected a player who is still there"),
            |it| Ok(crate::Input { turns: it.turns, ..it.next.input }),
        )
    }

    fn tick(&self, count: f64) -> Result<()> {
        for _ in 0..count as u64 {
            Watchdog::check().or_else(refuse)?;
            self.host.tick();
            self.collect_events();
        }
        Ok(())
    }

    /// Removes the events that `pick` answers to, and returns its answers.
    fn take_events(&self, pick: impl Fn(&Event) -> Option<Result<Value>>) -> Result<Vec<Value>> {
        let mut picked = Vec::new();
        self.events.borrow_mut().retain(|event| pick(event).map(|value| picked.push(value)).is_none());
        picked.into_iter().collect()
    }
}
