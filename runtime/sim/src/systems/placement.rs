//! Fills a world from its settings: the map, the instances of the world and its layers, the rules, and the map's entities.
//!
//! Each thing to place has a key. Placing again after a reload spawns what has a new key and removes what lost its own.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use brushfire_content::{Diagnostic, Instance, PlacedEntity, Placement, Value, same_name};
use brushfire_luau::unknown;
use glam::Vec3;
use mlua::IntoLua;
use rustc_hash::FxHashMap;

use super::spawning::{self, SpawnRequest};
use super::{dormancy, entities, migration};
use crate::catalog::SpawnArgs;
use crate::host::Host;
use crate::natives::{Mesh, Native, Physics, Role, Transform, native};
use crate::orientation::angles_of_axes;
use crate::world::{Geometry, Header};
use crate::{ActorId, Anchor, Catalog, Data, Level, LiveActor, MatchSettings, World};

/// Entities find their places and targets in their first few ticks.
pub(crate) const SETTLING_TICKS: u8 = 8;

/// What a match's settings put in the world.
pub(crate) struct Placements {
    level: Option<Arc<Level>>,
    instances: Vec<SpawnRequest>,
    rules: Vec<SpawnRequest>,
    entities: Vec<SpawnRequest>,
    pub keys: BTreeSet<Arc<str>>,
    /// The definitions of the dormant actors that have come back.
    pub returned: Vec<Arc<str>>,
}

/// Starts a new world, whose slots are one past these `generations`. On an error the old one is left as it was.
pub fn begin(host: &Host, settings: &MatchSettings, generations: Vec<u32>, carried: &Data) -> Result<(), Diagnostic> {
    let mut geometry = host.world.borrow().geometry.clone();
    let placements = plan(host, settings, &mut geometry)?;
    let (random, storage) = (settings.seed, host.world.borrow().header.storage.clone());
    let mut header = Header { settings: settings.clone(), random, generations, storage, ..Header::default() };
    (0..header.generations.len() as u32).for_each(|slot| header.release(slot));
    host.replace_world(World::new(host.catalog.clone(), header, geometry), Default::default());
    host.outbox.borrow_mut().forget_match();
    place(host, placements);
    entities::report_entities(host);
    entities::report_layers(host);
    host.or_report(host.lua().create_table_from([("carried", carried)])).inspect(|data| host.emit("started", data));
    Ok(())
}

pub fn plan(host: &Host, settings: &MatchSettings, geometry: &mut Geometry) -> Result<Placements, Diagnostic> {
    let refusal = |message: String| Diagnostic::error(settings.map.as_deref().unwrap_or("the match"), message);
    let mut rules = Vec::from_iter(mode(host, settings).map_err(refusal)?);
    rules.extend(mutators(host, settings).map_err(refusal)?);
    let (mut instances, level) = match settings.map.as_deref() {
        Some(map) => plan_map(host, map, geometry)?,
        None => (Vec::new(), None),
    };
    instances.extend(instances_of(&host.catalog, settings).map(|it| instance_request(&host.catalog, it)));
    geometry.level = level.clone();
    let rules: Vec<_> = rules.iter().map(|id| SpawnRequest::of(id).placed(format!("rules {id}"))).collect();
    let entities = Vec::from_iter(entities_of(host, settings, level.as_deref()).map(|(request, _)| request));
    let keys =
        instances.iter().chain(&rules).chain(&entities).filter_map(|it| it.spawn_args.placement.clone()).collect();
    Ok(Placements { level, instances, rules, entities, keys, returned: Vec::new() })
}

/// An actor that a level's files place, for an editor.
pub struct Placed {
    /// What its actor has as [`SpawnArgs::placement`].
    pub key: Arc<str>,
    pub placement: Placement,
    /// As the file has them.
    pub position: Vec3,
    pub angles: Vec3,
}

/// All that is placed in the level that is being played.
pub fn placed(host: &Host) -> Vec<Placed> {
    let world = host.world.borrow();
    let instances = instances_of(&host.catalog, world.settings())
        .map(|it| (instance_request(&host.catalog, it), Placement::Instance(it.clone())));
    let entities = entities_of(host, world.settings(), world.level().map(|level| &**level))
        .map(|(request, it)| (request, Placement::Entity(Arc::new(it))));
    let placed = |(request, placement): (SpawnRequest, _)| {
        let (position, angles) = (request.position.unwrap_or_default(), request.angles.unwrap_or_default());
        Some(Placed { key: request.spawn_args.placement?, placement, position, angles })
    };
    instances.chain(entities).filter_map(placed).collect()
}

fn level_name(catalog: &Catalog, settings: &MatchSettings) -> Option<String> {
    Some(catalog.definitions.level_name(&catalog.library.files, settings.map.as_ref()?))
}

/// The world's, and then its layers'.
fn instances_of<'a>(catalog: &'a Catalog, settings: &MatchSettings) -> impl Iterator<Item = &'a Instance> + use<'a> {
    let world = settings.map.as_ref().and_then(|map| catalog.definitions.played_world(map));
    let name = level_name(catalog, settings).filter(|_| settings.entities);
    let layers = catalog.definitions.layers().filter(move |layer| Some(&layer.map) == name.as_ref());
    world.into_iter().flat_map(|world| &world.instances).chain(layers.flat_map(|layer| &layer.instances))
}

fn entities_of(
    host: &Host,
    settings: &MatchSettings,
    level: Option<&Level>,
) -> impl Iterator<Item = (SpawnRequest, PlacedEntity)> + use<> {
    let played = level.zip(level_name(&host.catalog, settings)).filter(|_| settings.entities);
    played.map(|(level, name)| entities::bound_entities(host, level, &name)).into_iter().flatten()
}

fn instance_request(catalog: &Catalog, Instance { actor, name, .. }: &Instance) -> SpawnRequest {
    let transform = catalog.archetype(&actor.id).and_then(|it| native::<Transform>(&it.components));
    let (position, angles) = transform.map(|it| (it.position, angles_of_axes(it.turns))).unwrap_or_default();
    let name = name.as_deref().map(Arc::from);
    let mut request = SpawnRequest::of(&actor.id).placed(format!("instance {}", actor.id));
    request.spawn_args.anchor = Some(Box::new(Anchor { position, angles, name: name.clone() }));
    SpawnRequest { position: Some(position), angles: Some(angles), name, ..request }
}

/// Moves, turns and renames the live actors whose instances an edit has changed in those ways.
fn follow_anchors(host: &Host, instances: &[SpawnRequest]) {
    let anchors = instances.iter().filter_map(|it| it.spawn_args.placement.as_ref().zip(it.spawn_args.anchor.as_ref()));
    let anchors: FxHashMap<_, _> = anchors.collect();
    let outdated = |live: &LiveActor| {
        let SpawnArgs { placement, anchor, .. } = &live.actor.spawn_args;
        let new = *anchors.get(placement.as_ref()?)?;
        (anchor.as_ref() != Some(new)).then_some((live.id, new, live.actor.parent.is_some()))
    };
    let outdated = Vec::from_iter(host.world.borrow().actors().filter_map(outdated));
    for (id, new, is_carried) in outdated {
        let mut world = host.world.borrow_mut();
        // A save from before anchors has none.
        let Some(old) = world.edit(id).and_then(|it| it.actor.spawn_args.anchor.replace(new.clone())) else { continue };
        if old.name != new.name {
            world.edit_and_reindex(id, |live| live.actor.name.clone_from(&new.name));
        }
        if is_carried || (old.position, old.angles) == (new.position, new.angles) {
            continue;
        }
        world.set_position(id, new.position);
        world.set_angles(id, new.angles);
        world.set_velocity(id, Vec3::ZERO);
        world.set_spin(id, Vec3::ZERO);
        drop(world);
        host.try_send(id, "repositioned", [Data::Vector(new.position - old.position).into_lua(host.lua())]);
    }
}

/// The level, and an actor for it unless a world has one.
fn plan_map(
    host: &Host,
    map: &str,
    geometry: &mut Geometry,
) -> Result<(Vec<SpawnRequest>, Option<Arc<Level>>), Diagnostic> {
    let files = &host.catalog.library.files;
    if let Some(world) = host.catalog.definitions.played_world(map) {
        let archetypes = world.instances.iter().filter_map(|it| host.catalog.archetype(&it.actor.id));
        let maps = archetypes.filter_map(|archetype| archetype.bsp_mesh().cloned());
        // A map that is missing is a missing asset: its actor warns of it.
        let level = maps.filter(|mesh| !mesh.starts_with('*')).find_map(|mesh| geometry.load(files, &mesh).ok());
        return Ok((Vec::new(), level));
    }
    let Some(mesh) = files.find_map(map).map(Arc::<str>::from) else {
        return Err(Diagnostic::error(map, unknown("map", map, host.catalog.maps().iter().map(String::as_str))));
    };
    let level = geometry.load(files, &mesh)?;
    let mesh = ("Mesh".to_string(), Value::Text(mesh));
    let physics = BTreeMap::from([mesh.clone(), ("Shape".into(), Value::Text("BSP".into()))]);
    let overrides = [(Physics::NAME.into(), Some(physics)), (Mesh::NAME.into(), Some([mesh].into()))].into();
    let request =
        SpawnRequest { spawn_args: SpawnArgs { overrides, ..SpawnArgs::default() }, ..SpawnRequest::default() };
    Ok((vec![request.placed("map".into())], Some(level)))
}

pub fn mode(host: &Host, settings: &MatchSettings) -> Result<Option<Arc<str>>, String> {
    match &settings.mode {
        Some(name) => find_rules(host, Role::Mode, name).map(Some),
        None => Ok(host.catalog.rules(Role::Mode).into_iter().rfind(|(_, rules)| rules.default).map(|it| it.0)),
    }
}

fn mutators(host: &Host, settings: &MatchSettings) -> Result<Vec<Arc<str>>, String> {
    let chosen = settings.mutators.iter().map(|name| find_rules(host, Role::Mutator, name));
    let chosen = chosen.collect::<Result<Vec<_>, _>>()?;
    let mut all = host.catalog.rules(Role::Mutator);
    all.retain(|(id, rules)| chosen.contains(id) || rules.default && settings.default_mutators);
    Ok(all.into_iter().map(|(id, _)| id).collect())
}

/// Players name rules by id, or by the last part of it.
pub fn find_rules(host: &Host, role: Role, name: &str) -> Result<Arc<str>, String> {
    let ids: Vec<_> = host.catalog.rules(role).into_iter().map(|it| it.0).collect();
    fn short(id: &str) -> &str {
        id.rsplit(['/', ':']).next().unwrap_or(id)
    }
    let found = ids.iter().rfind(|id| same_name(id, name) || same_name(short(id), name));
    let what = if role == Role::Mode { "mode" } else { "mutator" };
    found.cloned().ok_or_else(|| unknown(what, name, ids.iter().map(|id| short(id))))
}

pub fn place(host: &Host, Placements { level, instances, rules, entities, keys, returned }: Placements) {
    level.inspect(|level| migration::rekey_entities(&mut host.world.borrow_mut(), level, &entities));
    let is_stale = |live: &&LiveActor| live.actor.spawn_args.placement.as_ref().is_some_and(|key| !keys.contains(key));
    let stale: Vec<_> = host.world.borrow().actors().filter(is_stale).map(|live| live.id).collect();
    let is_placed = |key: &Arc<str>| host.world.borrow().header.placed.contains(key);
    let coming = entities.iter().map(|it| &it.spawn_args).filter(|it| !it.placement.as_ref().is_some_and(is_placed));
    dormancy::set_aside(
        host,
        &stale,
        &coming.filter_map(|it| it.definition.clone()).chain(returned).collect::<Vec<_>>(),
    );
    follow_anchors(host, &instances);

    let known = {
        let mut world = host.world.borrow_mut();
        // What is dormant comes back as it was, and must not be placed a second time.
        let dormant: Vec<_> = world.dormant.iter().filter_map(|it| it.1.spawn_args.placement.clone()).collect();
        std::mem::replace(&mut world.header.placed, keys.into_iter().chain(dormant).collect())
    };
    let is_new = |request: &SpawnRequest| request.spawn_args.placement.as_ref().is_some_and(|key| !known.contains(key));
    let create = |request: SpawnRequest| host.or_report(spawning::create(host, request));
    // Everything exists before its hooks run, so that they find their targets. The rules alone start early,
    // to have their say about each entity.
    let mut waiting: Vec<ActorId> = instances.into_iter().filter(is_new).filter_map(create).collect();
    let rules: Vec<_> = rules.into_iter().filter(is_new).filter_map(create).collect();
    rules.into_iter().for_each(|id| host.start(id));
    let offer = |request| host.or_report(entities::offer_to_scripts(host, request))?;
    waiting.extend(entities.into_iter().filter(is_new).filter_map(offer).filter_map(create));
    waiting.into_iter().for_each(|id| host.start(id));
    host.report_shapes();
    host.surveys.anticipation.set(host.surveys.anticipation.get().and(Some(SETTLING_TICKS)));
}
