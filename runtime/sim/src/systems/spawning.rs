//! Creates and removes actors, and changes their components.

use std::rc::Rc;
use std::sync::Arc;

use brushfire_luau::refuse;
use glam::Vec3;
use mlua::{IntoLua, Result};

use crate::catalog::SpawnArgs;
use crate::host::{Frame, Host};
use crate::natives::{Transform, native};
use crate::orientation::angles_of_axes;
use crate::systems::triggers;
use crate::world::{Binding, text_bytes};
use crate::{Actor, ActorId, Archetype, Attachment, LiveActor, limits};

#[derive(Default)]
pub(crate) struct SpawnRequest {
    pub spawn_args: SpawnArgs,
    pub position: Option<Vec3>,
    pub angles: Option<Vec3>,
    pub velocity: Vec3,
    pub owner: Option<ActorId>,
    pub parent: Option<Attachment>,
    pub name: Option<Arc<str>>,
    /// The player whose client can make this spawn ahead of the server.
    pub predictor: Option<ActorId>,
}

impl SpawnRequest {
    pub fn of(definition: &Arc<str>) -> Self {
        let spawn_args = SpawnArgs { definition: Some(definition.clone()), ..SpawnArgs::default() };
        Self { spawn_args, ..Self::default() }
    }

    pub fn like(archetype: &Archetype) -> Self {
        archetype.definition.as_ref().map_or_else(Self::default, |definition| Self::of(&definition.id))
    }

    /// As something that the match's settings put in the world. The key ends with the id of the definition.
    pub fn placed(mut self, key: String) -> Self {
        self.spawn_args.placement = Some(key.into());
        self
    }
}

/// Makes an actor whose `spawn` hooks have yet to run.
pub fn create(host: &Host, request: SpawnRequest) -> Result<ActorId> {
    let Some(archetype) = Archetype::build(&host.catalog, &request.spawn_args) else {
        return refuse(format!("there is no actor `{}`", request.spawn_args.definition.unwrap_or_default()));
    };
    let tag = request.parent.as_ref().and_then(|parent| parent.tag.as_deref());
    host.check_memory(archetype.overridden_bytes + text_bytes(request.name.as_deref()) + text_bytes(tag))?;
    check_room(host, &archetype)?;
    let mut world = host.world.borrow_mut();
    if let Some(parent) = &request.parent {
        world.check_carrier(parent.actor, None).or_else(refuse)?;
    }
    world.spawns += 1;
    let origin = request.predictor.and_then(|player| world.number_spawn(player));
    let id = match origin.filter(|_| !world.is_authoritative()) {
        Some((_, serial)) => world.allocate_stand_in(serial),
        None => world.allocate(),
    };
    let seed = [world.settings().seed, u64::from(id.slot), u64::from(id.generation)].map(u64::to_le_bytes);
    let mut actor = Actor::new(request.spawn_args, world.tick(), xxhash_rust::xxh3::xxh3_64(seed.as_flattened()));
    let transform = native::<Transform>(&archetype.components);
    actor.position = request.position.or(transform.as_ref().map(|it| it.position)).unwrap_or_default();
    actor.angles = request.angles.or(transform.map(|it| angles_of_axes(it.turns))).unwrap_or_default();
    (actor.velocity, actor.owner, actor.parent, actor.name) =
        (request.velocity, request.owner, request.parent, request.name);

    // A spawn that does not last gives a handle that can be read, and nothing more.
    let removed = !world.is_authoritative() && origin.is_none();
    let mut live = LiveActor { removed, ..LiveActor::new(id, archetype.clone(), actor) };
    live.prediction.origin = origin;
    if !removed && let Err(error) = fit(host, &mut live, archetype) {
        world.header.release(id.slot);
        return Err(error);
    }
    world.insert(live);
    if !removed {
        world.set_indexed(id, true);
        world.adopt(id);
        world.reshape(id);
    }
    Ok(id)
}

/// Runaway spawning meets the limits first, and leaves the match room to go on.
fn check_room(host: &Host, archetype: &Archetype) -> Result<()> {
    let world = host.world.borrow();
    let (actors, spawns) = (world.population() + world.dormant.len(), world.spawns);
    let fits = |reserve| actors < limits::ACTORS + reserve && spawns < limits::SPAWNS_PER_TICK + reserve;
    if fits(0) || fits(limits::PLAYER_RESERVE) && host.may_use_reserves() {
        return Ok(());
    }
    let limit = match actors < limits::ACTORS {
        true => format!("{} spawns in one tick", limits::SPAWNS_PER_TICK),
        false => format!("{} actors", limits::ACTORS),
    };
    refuse(format!("cannot spawn {}: the limit of {limit} is reached", archetype.id()))
}

/// Gives an actor an archetype. Behaviours that it already has carry on with the new properties.
fn fit(host: &Host, live: &mut LiveActor, archetype: Rc<Archetype>) -> Result<()> {
    let mut added = Vec::new();
    for component in &archetype.components {
        let Some(behaviour) = host.behaviour(component.index) else { continue };
        match live.binding(component.index) {
            None => added.push((behaviour.fresh(), host.instantiate(live.id, component, behaviour, None)?)),
            Some(_) if live.archetype.components.iter().any(|old| Rc::ptr_eq(old, component)) => {}
            Some(_) => host.rebind(live.id, component.index, "props", host.props(component)?)?,
        }
    }
    let mut all: Vec<_> = live.actor.behaviours.drain(..).zip(live.bindings.drain(..)).collect();
    let mut instances = host.instances.borrow_mut();
    let instances = instances.of(live.id.slot);
    instances.retain(|it| archetype.component(&[it.component]).is_some());
    for (record, instance) in added {
        all.push((record, Binding::new(instance.component)));
        instances.push(instance);
    }
    for component in &archetype.components {
        if let Some(place) = all.iter().position(|(_, binding)| binding.component == component.index) {
            let (record, binding) = all.swap_remove(place);
            live.actor.behaviours.push(record);
            live.bindings.push(binding);
        }
    }
    fit_walker(&mut live.actor, &archetype);
    live.archetype = archetype;
    Ok(())
}

/// Changes an actor's own layer of properties. New behaviours start, and dropped ones get their `removed` hook.
pub fn rebuild_archetype(host: &Host, id: ActorId, change: impl Fn(&mut SpawnArgs)) -> Result<()> {
    let changed = || {
        let mut world = host.world.borrow_mut();
        let live = world.edit(id)?;
        let mut spawn_args = live.actor.spawn_args.clone();
        change(&mut spawn_args);
        let archetype = Archetype::build(&host.catalog, &spawn_args).filter(|_| spawn_args != live.actor.spawn_args)?;
        let kept = |component: &usize| archetype.component(&[*component]).is_some();
        let dropped: Vec<_> = live.bindings.iter().map(|binding| binding.component).filter(|it| !kept(it)).collect();
        Some((spawn_args, archetype, dropped))
    };
    let Some((mut spawn_args, mut archetype, dropped)) = changed() else { return Ok(()) };
    if !dropped.is_empty() {
        dropped.into_iter().for_each(|component| finish_dropped(host, id, component));
        // Those hooks may have changed the actor too.
        let Some(again) = changed() else { return Ok(()) };
        (spawn_args, archetype, _) = again;
    }
    let before = host.world.borrow().get(id).map_or(0, |live| live.archetype.overridden_bytes);
    host.check_memory(archetype.overridden_bytes.saturating_sub(before))?;
    let mut added = Vec::new();
    let mut result = Ok(());
    host.world.borrow_mut().edit_and_reindex(id, |live| {
        added.extend(archetype.components.iter().map(|it| it.index).filter(|it| live.binding(*it).is_none()));
        result = fit(host, live, archetype).map(|()| live.actor.spawn_args = spawn_args);
    });
    added.iter().for_each(|component| host.start_behaviour(id, *component));
    added.into_iter().for_each(|component| announce_added(host, id, component));
    result
}

pub fn announce_added(host: &Host, id: ActorId, component: usize) {
    announce_change(host, id, component, "behaviour_added");
}

pub fn finish_dropped(host: &Host, id: ActorId, component: usize) {
    const HOOK: &str = "behaviour_dropping";
    // What hears it may drop the same behaviour again.
    let is_it = |it: &Frame| host.behaviour(it.component).and_then(|behaviour| behaviour.hook(HOOK)) == Some(it.hook);
    if !host.calls.frames.borrow().iter().any(|frame| frame.actor == id && is_it(frame)) {
        announce_change(host, id, component, HOOK);
    }
    finish(host, id, component);
}

fn announce_change(host: &Host, id: ActorId, component: usize, hook: &str) {
    if let Some(behaviour) = host.behaviour(component).filter(|_| host.has_hook(id, hook)) {
        host.try_send(id, hook, [(&*behaviour.name).into_lua(host.lua())]);
    }
}

/// Calls a behaviour's `removed` hook, unless it never started or is in that hook already.
fn finish(host: &Host, id: ActorId, component: usize) {
    let Some(hook) = host.behaviour(component).and_then(|behaviour| behaviour.hook("removed")) else { return };
    let started = host.world.borrow_mut().edit_behaviour(id, component).is_some_and(|it| it.started);
    let within = host.calls.frames.borrow().iter().any(|it| (it.actor, it.component, it.hook) == (id, component, hook));
    if started && !within {
        host.call(id, component, hook, &[]);
    }
}

/// Takes the actor out of its triggers, and calls the `removed` hooks of the behaviours that it returns.
pub fn finish_all(host: &Host, id: ActorId) -> Vec<usize> {
    let (components, inside): (Vec<_>, _) = {
        let mut world = host.world.borrow_mut();
        let Some(live) = world.edit(id) else { return Vec::new() };
        (live.bindings.iter().map(|binding| binding.component).collect(), std::mem::take(&mut live.actor.inside))
    };
    for trigger in inside {
        host.send_actor(trigger, "leave", id);
    }
    components.iter().for_each(|component| finish(host, id, *component));
    components
}

/// Removes an actor and all that it carries. It is still alive in its `removed` hooks.
pub fn remove(host: &Host, id: ActorId) {
    triggers::visit_triggers_early(host, id);
    if host.world.borrow_mut().edit(id).is_none() {
        return;
    }
    finish_all(host, id);
    if host.world.borrow().players().contains(&id) {
        announce(host, "left", id, &[]);
    }
    let children = || host.world.borrow().get(id).map(|live| live.children.clone()).unwrap_or_default();
    children().into_iter().for_each(|child| remove(host, child));
    // Whatever those hooks attached goes too, without hooks, so that this ends.
    let mut world = host.world.borrow_mut();
    for member in world.family(id) {
        world.mark_removed(member);
    }
}

pub(crate) fn fit_walker(actor: &mut Actor, archetype: &Archetype) {
    if archetype.walking.is_some() != actor.walker.is_some() {
        actor.walker = archetype.walking.is_some().then(Box::default);
    }
}

/// Emits an event about a player.
pub fn announce(host: &Host, event: &str, player: ActorId, flags: &[(&str, bool)]) {
    let data = host.lua().create_table_from(flags.iter().copied());
    if let Some(data) = host.or_report(data.and_then(|data| data.raw_set("player", player).map(|()| data))) {
        host.emit(event, &data);
    }
}
