//! Puts a snapshot back, under whatever program is running by then.

use std::rc::Rc;

use brushfire_content::{Diagnostic, Severity};
use brushfire_luau::{Builder, ScriptError, to_data_leniently};
use mlua::{IntoLua, Result, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::undo::{self, Fate};
use crate::host::{Host, Instance, Instances};
use crate::snapshot::{Record, StoredBodies};
use crate::systems::placement::{self, Placements};
use crate::systems::spawning::{self, fit_walker};
use crate::world::{BehaviourRecord, Binding, DormantBehaviour, Geometry, OrphanedTimer};
use crate::{Actor, ActorId, Archetype, Data, LiveActor, Snapshot, World, limits};

/// An actor, with the `self` of each of its behaviours.
pub(crate) type Revived = (LiveActor, SmallVec<[Instance; 1]>);

/// What edits have taken from actors that live on.
#[derive(Default)]
struct Leftovers {
    timers: Vec<OrphanedTimer>,
    /// From earlier edits, and by actor.
    waiting: FxHashMap<ActorId, Vec<DormantBehaviour>>,
    /// Those that are still dormant afterwards.
    behaviours: Vec<DormantBehaviour>,
    /// Those that are back.
    returned: Vec<(ActorId, usize)>,
}

/// A world that no script has run in yet.
pub(super) struct RevivedWorld {
    world: World,
    instances: Instances,
    /// The behaviours that join actors which are already under way.
    added: Vec<(ActorId, usize)>,
}

/// On an error the world is left as it was.
pub fn restore(host: &Host, snapshot: &Snapshot) -> std::result::Result<(), Diagnostic> {
    snapshot.validate().map_err(|problem| Diagnostic::error("the snapshot", problem))?;
    let mut geometry = host.world.borrow().geometry.clone();
    let placements = placement::plan(host, &snapshot.header.settings, &mut geometry)?;
    let world = revive_world(host, snapshot, &placements, geometry, snapshot.program != host.scripts.fingerprint)?;
    resume(host, world, snapshot, placements);
    Ok(())
}

/// Makes the snapshot's world, and runs no script. `unsuspend` lifts every suspension.
pub(super) fn revive_world(
    host: &Host,
    snapshot: &Snapshot,
    placements: &Placements,
    geometry: Geometry,
    unsuspend: bool,
) -> std::result::Result<RevivedWorld, Diagnostic> {
    let failed = |error| Diagnostic::error("the snapshot", ScriptError::from(error).message);
    let mut world = World::new(host.catalog.clone(), snapshot.header.clone(), geometry);
    if let StoredBodies::Live(bodies) = &snapshot.bodies {
        world.bodies = (**bodies).clone();
    }
    let (mut builder, mut instances, mut leftovers) =
        (Builder::new(host.lua()), Instances::default(), Leftovers::default());
    for dormant in std::mem::take(&mut world.header.dormant_behaviours) {
        leftovers.waiting.entry(dormant.actor).or_default().push(dormant);
    }
    for (record, (actor, fate)) in snapshot.all_records().zip(undo::fates(host, snapshot, placements)) {
        let (id, actor) = (record.id, with_actions_of(host, &snapshot.actions, actor));
        let states = build_states(host, record, &mut builder).map_err(failed)?;
        match fate {
            Fate::Lives(archetype) => {
                let (live, own) =
                    revive_as(host, archetype, id, actor, states, unsuspend, &mut leftovers).map_err(failed)?;
                world.insert(live);
                *instances.of(id.slot) = own;
            }
            Fate::Dormant => {
                let states = states.into_iter().map(|state| host.lua().create_registry_value(state));
                instances.dormant.insert(id, states.collect::<Result<_>>().map_err(failed)?);
                world.dormant.push((id, actor));
                leftovers.behaviours.extend(leftovers.waiting.remove(&id).into_iter().flatten());
            }
            Fate::Gone => world.header.release(id.slot),
        }
    }
    undo::return_timers(host, &mut world);
    world.header.orphaned_timers.extend(leftovers.timers);
    world.header.dormant_behaviours = leftovers.behaviours;

    let ids: Vec<_> = world.actors().map(|live| live.id).collect();
    for &id in &ids {
        world.set_indexed(id, true);
        world.adopt(id);
        world.reshape(id);
    }
    if let StoredBodies::Bytes(bytes) = &snapshot.bodies
        && let Some(bodies) = brushfire_physics::bodies::Bodies::from_bytes(bytes)
    {
        world.bodies = bodies;
        ids.iter().for_each(|id| world.reshape(*id));
    }
    for (id, _) in &world.dormant {
        world.bodies.remove(id.slot);
    }
    let players = std::mem::take(&mut world.header.players).into_iter();
    world.header.players = players.filter(|id| world.get(*id).is_some()).collect();
    let added = world.actors().flat_map(unstarted_among_started).chain(leftovers.returned).collect();
    Ok(RevivedWorld { world, instances, added })
}

/// Refuses a world that would be stopped for its size in its first tick. The VM must hold no other.
pub fn check_state_fits(host: &Host) -> std::result::Result<(), Diagnostic> {
    let Some(&owner) = host.scripts.sandbox.mods_over_memory().first() else { return Ok(()) };
    let (it, limit) = (&host.catalog.library.mods[owner], limits::MOD_MEMORY >> 20);
    let message = format!("a reload would lose state: the mod `{}` would hold over {limit} MiB", it.id);
    Err(Diagnostic::new(Severity::Error, &it.manifest.source, message))
}

/// Plays on in a world that was revived from `snapshot`, and lets scripts catch up with what has changed.
pub(super) fn resume(
    host: &Host,
    RevivedWorld { world, instances, added }: RevivedWorld,
    snapshot: &Snapshot,
    mut placements: Placements,
) {
    placements.returned.extend(snapshot.dormant.iter().filter_map(|it| Some(world.get(it.id)?.archetype.id())));
    let ids: Vec<_> = world.actors().map(|live| live.id).collect();
    let undefined = snapshot.records.iter().filter(|record| world.get(record.id).is_none());
    undo::report_undefined(host, undefined.map(|record| &record.actor).collect());
    host.replace_world(world, instances);
    host.scripts.behaviours.iter().flatten().for_each(|behaviour| behaviour.work.set((0, 0)));

    ids.iter().for_each(|id| host.start(*id));
    added.into_iter().for_each(|(id, component)| spawning::announce_added(host, id, component));
    placement::place(host, placements);
    if snapshot.program != host.scripts.fingerprint {
        ids.iter().for_each(|id| host.send(*id, "reloaded", &[]));
    }
}

/// None if the actor's definition is gone. `builder` must be given every record that was copied along with this.
pub fn revive(host: &Host, record: &Record, builder: &mut Builder) -> Result<Option<Revived>> {
    let states = build_states(host, record, builder)?;
    let Some(archetype) = Archetype::build(&host.catalog, &record.actor.spawn_args) else { return Ok(None) };
    revive_as(host, archetype, record.id, record.actor.clone(), states, false, &mut Leftovers::default()).map(Some)
}

fn build_states(host: &Host, record: &Record, builder: &mut Builder) -> Result<Vec<Value>> {
    let build = |(behaviour, state): (&BehaviourRecord, &Data)| match host.catalog.component(&behaviour.name) {
        Some(component) => host.scripts.sandbox.on_behalf_of(host.catalog.owners[component], || builder.build(state)),
        None => builder.build(state),
    };
    record.actor.behaviours.iter().zip(&record.states).map(build).collect()
}

/// Actions go by name, so their bits may have moved since they were `actions`.
fn with_actions_of(host: &Host, actions: &[String], mut actor: Actor) -> Actor {
    if let Some(controller) = actor.controller.as_mut().filter(|_| actions != host.catalog.actions) {
        for input in [&mut controller.input, &mut controller.next.input] {
            input.actions = input.actions.renumbered(actions, &host.catalog.actions);
        }
    }
    actor
}

/// Behaviours are matched by name, so they may come, go and change places.
fn revive_as(
    host: &Host,
    archetype: Rc<Archetype>,
    id: ActorId,
    mut actor: Actor,
    states: Vec<Value>,
    unsuspend: bool,
    leftovers: &mut Leftovers,
) -> Result<Revived> {
    let mut stored: Vec<_> = actor.behaviours.drain(..).zip(states).collect();
    let (mut waiting, mut instances) = (leftovers.waiting.remove(&id).unwrap_or_default(), SmallVec::<[_; 1]>::new());
    for component in &archetype.components {
        let Some(behaviour) = host.behaviour(component.index) else { continue };
        let known = stored.iter().position(|(record, _)| record.name == behaviour.name);
        let dormant = waiting.iter().position(|it| it.running.name == behaviour.name).map(|it| waiting.remove(it));
        let (mut record, state) = match (known, dormant) {
            (Some(place), _) => stored.swap_remove(place),
            (None, Some(DormantBehaviour { running: record, state, .. })) => {
                leftovers.returned.push((id, component.index));
                (record, host.scripts.sandbox.on_behalf_of(behaviour.owner, || state.into_lua(host.lua()))?)
            }
            (None, None) => (behaviour.fresh(), Value::Nil),
        };
        record.suspended &= !unsuspend;
        record.ticking = !record.resting && behaviour.tick.is_some();
        for timer in record.timers.extract_if(.., |timer| behaviour.hook(&timer.hook).is_none()) {
            let (name, hook) = (&behaviour.name, &timer.hook);
            let message = format!("{name} no longer has the hook `{hook}`, so its timers are dropped until it does");
            host.report_on(component.index, Severity::Warning, hook, message);
            leftovers.timers.push(OrphanedTimer { actor: id, behaviour: name.clone(), timer });
        }
        let state = state.as_table().filter(|_| record.started).cloned();
        instances.push(host.instantiate(id, component, behaviour, state)?);
        actor.behaviours.push(record);
    }
    fit_walker(&mut actor, &archetype);
    leftovers.behaviours.extend(waiting);
    for (record, state) in stored.into_iter().filter(|(record, _)| record.started) {
        let (state, _) = to_data_leniently(&state, "");
        leftovers.behaviours.push(DormantBehaviour { actor: id, running: record, state });
    }
    let bindings = instances.iter().map(|it| Binding::new(it.component)).collect();
    Ok((LiveActor { bindings, ..LiveActor::new(id, archetype, actor) }, instances))
}

/// The behaviours that join an actor which is already under way.
fn unstarted_among_started(live: &LiveActor) -> impl Iterator<Item = (ActorId, usize)> {
    let is_under_way = live.actor.behaviours.iter().any(|record| record.started);
    let behaviours = live.actor.behaviours.iter().zip(&live.bindings);
    let unstarted = behaviours.filter(move |(it, _)| is_under_way && !it.started && !it.suspended);
    unstarted.map(|(_, binding)| (live.id, binding.component))
}
