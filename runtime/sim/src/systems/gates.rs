//! Asks the gates on a walker's way whether it may pass, and sends it round them or to whatever opens them.

use brushfire_physics::navigation::{GateSet, NavGraph, NodeId, PathGoal, PathStatus};
use mlua::{IntoLua, Value};
use rustc_hash::FxHashMap;

use super::pursuit::Pursuit;
use crate::host::Host;
use crate::world::{Autopilot, Detour};
use crate::{ActorId, World};

/// Gates open and close, so they are asked again after this many ticks.
const TICKS_BETWEEN_PLANS: u64 = 32;
const TICKS_BETWEEN_TRIES: u64 = 8;
/// The gap between the boxes from which a walker operates an opener.
const REACH: f32 = 40.0;
/// What operating one is reckoned to take, in seconds.
const OPERATING_TIME: f32 = 2.0;
/// Openers that are themselves behind gates.
const DEEPEST: usize = 3;
/// Each closed gate costs a search of the graph.
const MOST_SEARCHES: usize = 24;

#[derive(Clone, Copy, PartialEq)]
enum Passage {
    Open,
    Closed,
    OpenedBy(ActorId),
}

#[derive(Clone, Copy)]
struct Plan {
    closed: GateSet,
    /// What to operate first, and the node to do that from.
    errand: Option<(ActorId, NodeId)>,
    seconds: f32,
}

struct Planner<'a> {
    host: &'a Host,
    graph: &'a NavGraph,
    walker: ActorId,
    from: NodeId,
    answers: FxHashMap<u8, Passage>,
    searches: usize,
}

impl Planner<'_> {
    fn ask(&mut self, gate: u8) -> Passage {
        let Self { host, walker, .. } = *self;
        *self.answers.entry(gate).or_insert_with(|| {
            let is_there = |id: &ActorId| host.world.borrow().get(*id).is_some_and(|live| live.actor.collides);
            let gate = host.world.borrow().gates().get(usize::from(gate)).copied();
            let (Some(gate), mut answer) = (gate.filter(is_there), Value::Nil) else { return Passage::Open };
            let keep = |mut results: mlua::MultiValue| answer = results.pop_front().unwrap_or_default();
            host.or_report(walker.into_lua(host.lua()).and_then(|it| host.deliver(gate, None, "passage", &[it], keep)));
            match ActorId::of(&answer) {
                Some(opener) => Passage::OpenedBy(opener),
                None if answer == Value::Boolean(true) => Passage::Open,
                None => Passage::Closed,
            }
        })
    }

    /// The quickest of going round the gates that are shut, and of opening the first of them. With no way, it gives
    /// the gates that it found shut.
    fn plan(&mut self, goal: NodeId, mut closed: GateSet, depth: usize) -> Result<Plan, GateSet> {
        let (graph, from, mut best) = (self.graph, self.from, None::<Plan>);
        while let Some(seconds) = graph.time_around(closed, from, goal) {
            self.searches += 1;
            if self.searches > MOST_SEARCHES || best.is_some_and(|best| best.seconds <= seconds) {
                break;
            }
            let Some((gate, before)) =
                graph.gates_between(from, goal, closed).find(|it| self.ask(it.0) != Passage::Open)
            else {
                return Ok(Plan { closed, errand: None, seconds });
            };
            if let Passage::OpenedBy(opener) = self.ask(gate)
                && depth < DEEPEST
                && let Some(node) = self.place_of(opener, gate, before)
                && let Some(onward) = graph.time_around(closed, node, goal)
                && let Ok(there) = self.plan(node, closed.with(gate), depth + 1)
            {
                let seconds = there.seconds + OPERATING_TIME + onward;
                let plan = Plan { errand: there.errand.or(Some((opener, node))), seconds, ..there };
                best = best.filter(|best| best.seconds <= seconds).or(Some(plan));
            }
            closed = closed.with(gate);
        }
        best.ok_or(closed)
    }

    /// A gate that is its own opener, such as a wall that breaks, is operated from the node `before` it.
    fn place_of(&self, opener: ActorId, gate: u8, before: NodeId) -> Option<NodeId> {
        let world = self.host.world.borrow();
        match world.gates()[usize::from(gate)] == opener {
            true => Some(before),
            false => self.graph.nearest(world.bounds(world.get(opener)?).center()),
        }
    }
}

fn pursuit(world: &World, walker: ActorId, target: ActorId) -> Option<Pursuit<'_>> {
    Some(Pursuit { world, walker: world.get(walker)?, target: world.carrier(world.get(target)?) })
}

fn autopilot(world: &World, id: ActorId) -> Option<&Autopilot> {
    world.get(id)?.actor.controller.as_ref()?.autopilot.as_deref()
}

/// Call in each tick, before the walker steers.
pub fn attend(host: &Host, id: ActorId, graph: &NavGraph) {
    if host.world.borrow().gates().is_empty() {
        return;
    }
    let turn = host.world.borrow().tick() + u64::from(id.slot);
    if turn.is_multiple_of(TICKS_BETWEEN_PLANS) || autopilot(&host.world.borrow(), id).is_some_and(|it| !it.has_planned)
    {
        replan(host, id, graph);
    }
    let world = host.world.borrow();
    let opener = autopilot(&world, id).and_then(|it| Some(it.detour?.opener));
    let is_near = |opener: &ActorId| pursuit(&world, id, *opener).is_some_and(|it| it.is_within(REACH));
    if let Some(opener) = opener.filter(|_| turn.is_multiple_of(TICKS_BETWEEN_TRIES)).filter(is_near) {
        drop(world);
        host.send_actor(opener, "operate", id);
    }
}

fn replan(host: &Host, id: ActorId, graph: &NavGraph) -> Option<()> {
    let world = host.world.borrow();
    let before = autopilot(&world, id)?.clone();
    let (goal, point, target) = match (before.detour, before.follower.course) {
        (Some(Detour { point, target, .. }), _) => {
            let point = target.and_then(|target| pursuit(&world, id, target)).map_or(point, |it| it.point());
            (graph.nearest(point)?, point, target)
        }
        (None, PathGoal::To { node, point }) if before.follower.is_moving_on(graph) => (node, point, before.target),
        _ => return None,
    };
    let from = before.follower.place(graph, world.get(id)?.actor.position)?;
    drop(world);
    let mut planner = Planner { host, graph, walker: id, from, answers: FxHashMap::default(), searches: 0 };
    let plan = planner.plan(goal, GateSet::NONE, 0);
    let (closed, errand) = plan.map_or_else(|closed| (closed, None), |plan| (plan.closed, plan.errand));

    let mut world = host.world.borrow_mut();
    // The gates' hooks may have sent it elsewhere.
    let mut pilot = autopilot(&world, id).filter(|now| **now == before)?.clone();
    let errand = errand.and_then(|(opener, node)| Some((opener, node, pursuit(&world, id, opener)?)));
    pilot.follower.avoid(graph, closed);
    (pilot.target, pilot.detour, pilot.has_planned) = (target, None, true);
    match errand {
        Some((opener, node, way)) => {
            let is_under_way = before.detour.is_some_and(|it| it.opener == opener);
            (pilot.target, pilot.detour) = (None, Some(Detour { opener, point, target }));
            if way.is_within(REACH) {
                pilot.follower.finish(graph, PathStatus::Arrived);
            } else if !is_under_way {
                pilot.follower.set_course(graph, PathGoal::To { node, point: way.point() });
            } else if pilot.follower.progress != PathStatus::Moving {
                pilot.detour = None;
                pilot.follower.finish(graph, PathStatus::Blocked);
            }
        }
        None if before.detour.is_some() => pilot.follower.set_course(graph, PathGoal::To { node: goal, point }),
        None => {}
    }
    **world.edit(id)?.actor.controller.as_mut()?.autopilot.as_mut()? = pilot;
    Some(())
}
