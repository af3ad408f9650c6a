//! Asks the scripts what navigation should know of, and has its graph ready before it is needed.

use std::sync::Arc;

use brushfire_luau::{Name, Vector, options, refuse, take, take_vector, unknown};
use brushfire_physics::navigation::{NavGraph, NavRole};
use mlua::{Result, Table};

use crate::host::Host;
use crate::world::{NavFeature, NavSource, PendingNavSource, Scope};
use crate::{ActorId, limits, rotation};

/// Building takes far longer than a tick, so requests for a new survey wait until the last is this many ticks old.
const TICKS_BETWEEN_SURVEYS: u64 = 625;
/// The time that a new graph gets, by the size of the old one. It is several times what a build takes.
const LEAST_BUILD_TICKS: u64 = 25;
const NODES_PER_BUILD_TICK: usize = 50;
const KINDS: [&str; 7] = ["solid", "lift", "hazard", "launch", "teleport", "ladder", "gate"];

pub fn navigation(host: &Host) -> Result<Arc<NavGraph>> {
    let in_use = host.world.borrow().navigation().cloned();
    let in_use = in_use.map_or_else(|| first_navigation(host), Ok)?;
    let mut world = host.world.borrow_mut();
    let tick = world.tick();
    if let Some(next) = world.header.pending_nav_source.take_if(|next| next.due <= tick) {
        return Ok(world.use_nav_source(next.nav_source));
    }
    let is_due = |source: &Arc<NavSource>| source.outdated && tick >= source.drawn_at + TICKS_BETWEEN_SURVEYS;
    if world.header.pending_nav_source.is_none() && world.header.nav_source.as_ref().is_some_and(is_due) {
        drop(world);
        start_next_graph(host, &in_use)?;
    }
    Ok(in_use)
}

/// The graph for this walker's body, or with None for that of the mode's bots.
pub fn navigation_for(host: &Host, walker: Option<ActorId>) -> Result<Arc<NavGraph>> {
    let usual = navigation(host)?;
    Ok(walker.and_then(|id| host.world.borrow_mut().navigation_for(id)).unwrap_or(usual))
}

/// In this world, which may be one that was restored or reloaded.
fn first_navigation(host: &Host) -> Result<Arc<NavGraph>> {
    let mut world = host.world.borrow_mut();
    let (subject, nav_source) = (world.nav_subject(), world.header.nav_source.clone());
    world.header.pending_nav_source.take_if(|next| next.nav_source.subject != subject);
    let next = world.header.pending_nav_source.clone();
    next.as_ref().inspect(|next| world.start_graphs(&next.nav_source));
    if let Some(nav_source) = nav_source.clone().filter(|nav_source| nav_source.subject == subject) {
        return Ok(world.use_nav_source(nav_source));
    }
    let earlier = nav_source.and_then(|nav_source| world.keep_using(&nav_source));
    drop(world);
    match (earlier, next) {
        (Some(earlier), Some(_)) => Ok(earlier),
        (Some(earlier), None) => start_next_graph(host, &earlier).map(|()| earlier),
        (None, next) => {
            let nav_source = next.map_or_else(|| survey(host, subject).map(Arc::new), |next| Ok(next.nav_source))?;
            Ok(host.world.borrow_mut().use_nav_source(nav_source))
        }
    }
}

fn start_next_graph(host: &Host, in_use: &NavGraph) -> Result<()> {
    let subject = host.world.borrow().nav_subject();
    let nav_source = Arc::new(survey(host, subject)?);
    let mut world = host.world.borrow_mut();
    world.start_graphs(&nav_source);
    let due = world.tick() + LEAST_BUILD_TICKS + (in_use.node_count() / NODES_PER_BUILD_TICK) as u64;
    world.header.pending_nav_source = Some(PendingNavSource { nav_source, due });
    Ok(())
}

/// Call in each tick. When the count runs out, it starts to build the graph that a script would get if it asked then.
/// The hooks that it asks run on copies of their state, and their writes are dropped, so the match is unaffected.
pub fn count_down_to_survey(host: &Host) {
    let ticks = &host.surveys.anticipation;
    let is_due = ticks.replace(ticks.get().map(|left| left.saturating_sub(1))) == Some(1);
    if is_due && host.world.borrow().header.nav_source.is_none() {
        let subject = host.world.borrow().nav_subject();
        let nav_source = host.silently_in_scope(Scope::Nothing, || host.or_report(survey(host, subject)));
        nav_source.filter(|it| !it.places.is_empty()).inspect(|it| host.world.borrow_mut().start_graphs(it));
    }
}

fn survey(host: &Host, subject: u64) -> Result<NavSource> {
    if host.surveys.is_under_way.replace(true) {
        return refuse("navigation cannot be used during the `survey` that it is derived from");
    }
    let nav_source = collect_survey(host, subject);
    host.surveys.is_under_way.set(false);
    nav_source
}

fn collect_survey(host: &Host, subject: u64) -> Result<NavSource> {
    let (places, features) = (host.lua().create_table()?, host.lua().create_table()?);
    host.notify_subscribers("survey", &host.lua().create_table_from([("places", &places), ("features", &features)])?);
    // One mod's mistake must not leave every bot without a map.
    let places = places.sequence_values().take(limits::SURVEYED).map(|it| take(host.lua(), ("places", it?)));
    let places = places.filter_map(|place| host.or_report(place)).map(|Vector(place)| place).collect();
    let features = features.sequence_values().take(limits::SURVEYED).map(|table| feature(host, &table?));
    let features = features.filter_map(|feature| host.or_report(feature)?).collect();
    Ok(NavSource { subject, drawn_at: host.world.borrow().tick(), outdated: false, places, features })
}

/// `None` if the actor has no shape just now.
fn feature(host: &Host, table: &Table) -> Result<Option<NavFeature>> {
    let lua = host.lua();
    let [actor, kind, position, angles, to, velocity] =
        options(Some(table), ["actor", "kind", "position", "angles", "to", "velocity"])?;
    let (actor, kind) = (take::<ActorId>(lua, actor)?, take::<Name>(lua, kind)?);
    let position = take_vector(lua, position)?;
    let world = host.world.borrow();
    let Some(collider) = world.get(actor).and_then(|_| world.space.get(actor.slot)) else { return Ok(None) };
    let role = match &*kind {
        "solid" => NavRole::Solid,
        "lift" => NavRole::Lift { travel: take::<Vector>(lua, to)?.0 - position.unwrap_or(collider.position) },
        "ladder" => NavRole::Ladder,
        "gate" => NavRole::Gate,
        "hazard" => NavRole::Hazard,
        "launch" => NavRole::Launch { velocity: take::<Vector>(lua, velocity)?.0 },
        "teleport" => NavRole::Teleport {
            to: take::<Vector>(lua, to)?.0,
            velocity: take_vector(lua, velocity)?.unwrap_or_default(),
        },
        _ => return refuse(unknown("kind of feature", &kind, KINDS)),
    };
    let feature = NavFeature::new(collider, position, take_vector(lua, angles)?.map(rotation), role);
    Ok(Some(NavFeature { actor: (role == NavRole::Gate).then_some(actor), ..feature }))
}
