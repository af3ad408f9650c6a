//! The functions of `world` that ask the views for a sound or an effect. The logic only notes who made a sound.

use brushfire_content::AssetKind;
use brushfire_luau::{Name, charge, options, refuse, take, take_name, take_number, take_vector};
use glam::Vec3;
use mlua::{Lua, Result, Table, Value};

use super::Functions;
use super::props::read_color;
use super::world::recipients;
use crate::host::Host;
use crate::{ActorId, Effect, Event, Sound, Tone, World};

const SHOW_STEPS: usize = 20;

pub(super) fn add_functions(world: &Functions, owner: usize) -> Result<()> {
    // A nil name shows nothing, so that a script can pass an optional property straight on.
    world.add("sound", |host, (path, settings): (Option<Name>, Option<Table>)| {
        path.map_or(Ok(()), |path| sound(host, path, settings))
    })?;
    world.add("effect", move |host, (name, settings): (Option<Name>, Option<Table>)| {
        name.map_or(Ok(()), |name| effect(host, host.catalog.mod_id(owner), &name, settings))
    })
}

fn show(host: &Host, event: Event) {
    charge(SHOW_STEPS);
    if host.outbox.borrow().has_audience {
        host.post(event);
    }
}

impl World {
    /// Where a sound or an effect is that was given a position, an actor, or both.
    pub fn place_of_event(&self, position: Option<Vec3>, actor: Option<ActorId>) -> Option<Vec3> {
        position.or_else(|| {
            let live = self.carrier(self.lingering(actor?)?);
            // A brush model's position is the map's origin, however far away its brushes are.
            Some(if live.actor.walker.is_some() { live.actor.position } else { self.bounds(live).center() })
        })
    }
}

impl Tone {
    /// By the options `pitch`, `range` and `low_pass`, where they are given.
    pub fn changed_by(self, lua: &Lua, options: [(&str, Value); 3]) -> Result<Self> {
        let [pitch, range, low_pass] = options.map(|option| take_number(lua, option).map(|it| it.map(|it| it as f32)));
        let (pitch, range, low_pass) =
            (pitch?.unwrap_or(self.pitch), range?.or(self.range), low_pass?.or(self.low_pass));
        Ok(Self { pitch, range, low_pass }.within_limits())
    }
}

fn sound(host: &Host, path: Name, settings: Option<Table>) -> Result<()> {
    let lua = host.lua();
    let names = ["position", "actor", "volume", "only_for", "pitch", "range", "low_pass"];
    let [position, actor, volume, only_for, tone @ ..] = options(settings.as_ref(), names)?;
    let (actor, listeners) = (take(lua, actor)?, recipients(host, only_for)?);
    let sound = Sound {
        position: host.world.borrow().place_of_event(take_vector(lua, position)?, actor),
        volume: take_number(lua, volume)?.map_or(1.0, |it| it.clamp(0.0, 4.0) as f32),
        only_for: None,
        tone: Tone::default().changed_by(lua, tone)?,
        path: path.0,
        actor,
    };
    let files = &host.catalog.library.files;
    if !sound.path.starts_with('*') && host.is_unsought(&sound.path) && files.find_sound(&sound.path).is_none() {
        host.warn_here(&files.explain_missing(AssetKind::Sound, &sound.path));
    }
    if let Some(listeners) = listeners {
        listeners.iter().for_each(|id| show(host, Event::Sound(Sound { only_for: Some(*id), ..sound.clone() })));
        return Ok(());
    }
    if let Some(actor) = actor {
        let mut world = host.world.borrow_mut();
        let (source, tick) = (world.root(actor), world.tick());
        world.edit(source).into_iter().for_each(|live| live.actor.noise = Some((tick, sound.volume)));
    }
    show(host, Event::Sound(sound));
    Ok(())
}

/// The arguments of `world.effect`, as a script of the mod `mod_id` gives them.
pub fn read_effect(lua: &Lua, world: &World, mod_id: &str, name: &str, settings: Option<Table>) -> Result<Effect> {
    let [position, direction, to, actor, tag, color] =
        options(settings.as_ref(), ["position", "direction", "to", "actor", "tag", "color"])?;
    let actor = take(lua, actor)?;
    let Some(position) = world.place_of_event(take_vector(lua, position)?, actor) else {
        return refuse("an effect needs a `position`, or an `actor` that is alive");
    };
    Ok(Effect {
        color: read_color(color)?,
        definition: world.catalog.find(name, Some(mod_id)).or_else(refuse)?.id.clone(),
        direction: take_vector(lua, direction)?.map_or(Vec3::Z, |it| it.normalize_or(Vec3::Z)),
        to: take_vector(lua, to)?,
        tag: take_name(lua, tag)?,
        position,
        actor,
    })
}

fn effect(host: &Host, mod_id: &str, name: &str, settings: Option<Table>) -> Result<()> {
    let effect = read_effect(host.lua(), &host.world.borrow(), mod_id, name, settings)?;
    let is_beam = || host.catalog.archetype(&effect.definition).is_some_and(|it| it.look.beam.is_some());
    if effect.to.is_none() && is_beam() && host.is_unsought(&effect.definition) {
        host.warn_here(&format!("`{}` is a beam, and has no end; give it a `to`", effect.definition));
    }
    show(host, Event::Effect(effect));
    Ok(())
}
