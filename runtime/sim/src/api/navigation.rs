//! The `navigation` functions, and the methods that send an actor somewhere.

use std::sync::Arc;

use brushfire_luau::{Vector, charge, options, take_number, take_vector};
use brushfire_physics::navigation::{NavGraph, NodeId, PathGoal, PathStatus};
use glam::Vec3;
use mlua::{FromLua, Result, Table, Value};

use super::controller::steered;
use super::{Functions, edit, readable};
use crate::ActorId;
use crate::host::Host;
use crate::systems::navigation;
use crate::world::{Autopilot, Gaze};

/// A query may search the whole graph. It pays for that even when the answer is cached, as budgets must be repeatable.
const NODES_PER_STEP: usize = 8;
/// A point that is farther than this from its node, sideways or upward, cannot be reached from there.
const REACH: f32 = 72.0;

/// The graph, with a search of it paid for.
fn graph_for_search(host: &Host, walker: Option<ActorId>) -> Result<Arc<NavGraph>> {
    let navigation = navigation::navigation_for(host, walker)?;
    charge(navigation.node_count() / NODES_PER_STEP);
    Ok(navigation)
}

fn goal(navigation: &NavGraph, point: Vec3) -> Option<NodeId> {
    navigation.nearest(point).filter(|&node| {
        let offset = point - navigation.position(node);
        offset.truncate().length().max(offset.z) < REACH
    })
}

pub(super) fn add_functions(functions: &Functions) -> Result<()> {
    functions.add("travel_time", |host, (from, to, walker): (Vector, Vector, Option<ActorId>)| {
        let navigation = graph_for_search(host, walker)?;
        let Some((from, to)) = navigation.nearest(from.0).zip(goal(&navigation, to.0)) else { return Ok(None) };
        Ok(if navigation.is_dead_end(from, to) { None } else { navigation.travel_time(from, to) })
    })?;
    functions.add("route", |host, (from, to, walker): (Vector, Vector, Option<ActorId>)| {
        let (navigation, lua) = (graph_for_search(host, walker)?, host.lua());
        let Some(route) = goal(&navigation, to.0).and_then(|_| navigation.route(from.0, to.0)) else { return Ok(None) };
        let waypoints = route.into_iter().map(|waypoint| {
            let table = lua.create_table_from([("travel", waypoint.travel.name())])?;
            table.raw_set("position", Vector(waypoint.position)).map(|()| table)
        });
        waypoints.collect::<Result<Vec<_>>>().map(Some)
    })?;
    functions.add("random_place", |host, (from, walker): (Vector, Option<ActorId>)| {
        let navigation = graph_for_search(host, walker)?;
        let roll = super::random::draw(host, fastrand::Rng::f64);
        let place = navigation.nearest(from.0).and_then(|from| navigation.random_place(from, roll as f32));
        Ok(place.map(|node| Vector(navigation.position(node))))
    })?;
    functions.add("landmark", |host, point: Vector| {
        let navigation = navigation::navigation(host)?;
        Ok(navigation.nearest(point.0).map(|node| Vector(navigation.position(navigation.landmark(node)))))
    })?;
    functions.add("resurvey", |host, (): ()| {
        let header = &mut host.world.borrow_mut().header;
        let newest = header.pending_nav_source.as_mut().map(|next| &mut next.nav_source).or(header.nav_source.as_mut());
        newest.into_iter().for_each(|nav_source| Arc::make_mut(nav_source).outdated = true);
        Ok(())
    })
}

fn with_autopilot(host: &Host, id: ActorId, change: impl FnOnce(&mut Autopilot)) -> Result<()> {
    edit(host, id, |live| steered(live).map(|controller| change(controller.autopilot.get_or_insert_default())))
}

fn go_to_actor(host: &Host, navigation: &NavGraph, id: ActorId, target: ActorId) -> Result<bool> {
    // It is worked on apart from its actor, as it reads the world meanwhile.
    let mut changed = Autopilot::default();
    with_autopilot(host, id, |autopilot| changed.clone_from(autopilot))?;
    let is_known = {
        let world = host.world.borrow();
        changed.pursue(&world, navigation, readable(&world, id)?, readable(&world, target)?)
    };
    with_autopilot(host, id, |autopilot| *autopilot = changed).map(|()| is_known)
}

pub(super) fn add_methods(methods: &Functions) -> Result<()> {
    methods.add("go_to", |host, (id, target): (ActorId, Value)| {
        let navigation = graph_for_search(host, Some(id))?;
        if let Some(other) = ActorId::of(&target) {
            return go_to_actor(host, &navigation, id, other);
        }
        let Vector(point) = Vector::from_lua(target, host.lua())?;
        let course = navigation.nearest(point).map(|node| PathGoal::To { node, point });
        with_autopilot(host, id, |autopilot| autopilot.follow(&navigation, course.unwrap_or(PathGoal::Stay)))?;
        Ok(course.is_some())
    })?;
    methods.add("go_along", |host, (id, direction): (ActorId, Vector)| {
        let navigation = navigation::navigation_for(host, Some(id))?;
        let course = direction.0.truncate().try_normalize().map_or(PathGoal::Stay, PathGoal::Along);
        with_autopilot(host, id, |autopilot| autopilot.follow(&navigation, course))
    })?;
    methods.add("halt", |host, id: ActorId| {
        edit(host, id, |live| {
            let controller = steered(live)?;
            let input = &mut controller.next.input;
            (controller.autopilot, input.forward, input.right, input.up) = (None, 0.0, 0.0, 0.0);
            Ok(())
        })
    })?;
    methods.add("progress", |host, id: ActorId| {
        let world = host.world.borrow();
        let autopilot = readable(&world, id)?.actor.controller.as_ref().and_then(|it| it.autopilot.as_deref());
        Ok(match autopilot.map(Autopilot::progress).unwrap_or_default() {
            PathStatus::Moving => "moving",
            PathStatus::Arrived => "arrived",
            PathStatus::Blocked => "blocked",
        })
    })?;
    methods.add("look_at", |host, (id, point, settings): (ActorId, Option<Vector>, Option<Table>)| {
        let [velocity, turn_rate] = options(settings.as_ref(), ["velocity", "turn_rate"])?;
        let velocity = take_vector(host.lua(), velocity)?.unwrap_or_default();
        let (turn_rate, since) = (take_number(host.lua(), turn_rate)?, host.world.borrow().tick());
        with_autopilot(host, id, |autopilot| {
            autopilot.gaze = point.map(|Vector(point)| Gaze { point, velocity, since });
            autopilot.turn_rate = turn_rate.map_or(autopilot.turn_rate, |rate| rate.max(0.0) as f32);
        })
    })
}
