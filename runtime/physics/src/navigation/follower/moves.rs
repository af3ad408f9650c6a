//! The push and the jump that make one leg of the way, for each kind of travel.

use glam::{Vec2, Vec3};

use super::{CLOSE_REACH, PathFollower};
use crate::navigation::nodes::{Edge, NodeFlags, SPACING};
use crate::navigation::steering::{self, NavAgent, Steering, air_steer, fall_time};
use crate::navigation::{NavGraph, NodeId, TravelType};

impl PathFollower {
    /// Hops aside, to one side and then the other, to get round whatever the graph does not know of.
    pub(super) fn unstick(&self, graph: &NavGraph, agent: &NavAgent) -> Steering {
        let Some(near) = graph.nearest(agent.position) else { return Steering::default() };
        let is_brink = |node: NodeId| graph.node(node).flags.contains(NodeFlags::BRINK);
        let safe = graph.edges_from(near).iter().filter(|edge| edge.travel.is_stride() && !is_brink(edge.to));
        let turn = usize::from(self.setbacks) * 3 + usize::from(self.best_cost);
        let aside = safe.clone().nth(turn % safe.count().max(1)).map_or(near, |edge| edge.to);
        let push = (graph.position(aside) - agent.position).truncate().normalize_or_zero();
        let jump = self.setbacks.is_multiple_of(2) && !is_brink(near);
        Steering { jump, ..Steering::level(push) }
    }

    pub(super) fn head_for(&self, graph: &NavGraph, agent: &NavAgent, target: NodeId) -> Steering {
        let (node, edge, tuning) = (graph.node(target), self.edge(graph), agent.tuning);
        let (offset, travel) = (node.position - agent.position, edge.map_or(TravelType::Walk, |edge| edge.travel));
        let (level, via) = (offset.truncate(), edge.and_then(|edge| edge.via));
        if let Some(normal) = agent.walker.ladder {
            return on_ladder(normal, offset, travel);
        }
        if agent.walker.water_level > 1 && travel != TravelType::Climb {
            let leaving = !node.flags.contains(NodeFlags::WET);
            let rising = leaving || node.flags.contains(NodeFlags::AFLOAT) || offset.z > 8.0;
            let push = if rising { level.clamp_length_max(16.0).extend(16.0) } else { offset };
            return Steering { push: push.normalize_or_zero(), must_face: leaving, ..Steering::default() };
        }
        if agent.walker.ground.is_none() {
            if travel == TravelType::Drop && via.is_some_and(|lip| agent.position.z > lip.z - CLOSE_REACH) {
                return Steering::default();
            }
            let skimming = (travel.is_stride() || travel == TravelType::Climb) && agent.velocity.z <= tuning.jump_speed;
            if skimming && !node.flags.intersects(NodeFlags::BRINK | NodeFlags::TRIGGER) {
                return run(agent, level, tuning.speed);
            }
            if travel == TravelType::Walk && agent.velocity.z > tuning.jump_speed {
                return Steering::default();
            }
            let late = edge.is_some_and(|edge| edge.steer_late);
            return Steering::level(air_steer(agent.position, agent.velocity, node.position, graph.gravity, late));
        }
        match (travel, via) {
            (TravelType::Launch | TravelType::Teleport, Some(inside)) => {
                run(agent, (inside - agent.position).truncate(), tuning.speed)
            }
            (TravelType::Ride, Some(top)) if (top.z - agent.position.z).abs() > tuning.step_height / 2.0 => {
                let back = (top - agent.position).truncate();
                run(agent, back, if back.length() > 6.0 { 100.0 } else { 0.0 })
            }
            (TravelType::Climb, Some(grip)) if offset.z.abs() > tuning.step_height => {
                let (near, outward) =
                    ((grip - agent.position).truncate(), edge.map(|it| grip - graph.position(it.from)));
                // Going up, it presses on into the ladder. Going down, it steps off the top.
                let onward = if offset.z > 0.0 { level } else { outward.unwrap_or(offset).truncate() };
                run(agent, if near.length() > CLOSE_REACH { near } else { onward }, tuning.speed / 2.0)
            }
            _ if travel == TravelType::Crouch || node.flags.contains(NodeFlags::LOW) => {
                Steering { crouch: true, ..Steering::level(level.normalize_or_zero()) }
            }
            (TravelType::Jump, _) => run_and_jump(graph, agent, offset, edge),
            (TravelType::Drop, Some(lip)) => {
                let time = fall_time(0.0, offset.z, graph.gravity).unwrap_or(0.3);
                let slowest = if node.flags.contains(NodeFlags::OPEN) { 0.6 } else { 0.3 } * tuning.speed;
                let outward = edge.map_or(level, |edge| (lip - graph.position(edge.from)).truncate());
                let beyond = (lip - agent.position).truncate() + outward.normalize_or_zero() * CLOSE_REACH;
                run(agent, beyond, (level.length() / time).max(slowest).min(tuning.speed))
            }
            _ => {
                let turning = self.leap_ahead.is_some_and(|leap| leap.dot(level.normalize_or_zero()) < 0.8);
                let pace = if turning {
                    0.5
                } else if node.flags.contains(NodeFlags::BRINK) {
                    0.7
                } else {
                    1.0
                };
                let jump = edge.is_none() && offset.z > tuning.step_height && self.elapsed > 0.3;
                Steering { jump, ..run(agent, level, pace * tuning.speed) }
            }
        }
    }
}

/// Climbs toward a place at this offset, or jumps off a ladder that it took hold of by accident.
fn on_ladder(normal: Vec3, offset: Vec3, travel: TravelType) -> Steering {
    let is_above = offset.z > -CLOSE_REACH;
    let push = normal.truncate().normalize_or_zero() * if is_above { -1.0 } else { 1.0 };
    let is_meant = travel == TravelType::Climb || offset.z > SPACING;
    Steering { jump: !is_meant, must_face: is_meant, ..Steering::level(if is_meant { push } else { Vec2::ZERO }) }
}

fn run(agent: &NavAgent, toward: Vec2, speed: f32) -> Steering {
    Steering::level(steering::run(agent, toward.normalize_or_zero() * speed))
}

/// Runs to the edge's take-off, and jumps from there if it is fast and straight enough to land `offset` away.
fn run_and_jump(graph: &NavGraph, agent: &NavAgent, offset: Vec3, edge: Option<&Edge>) -> Steering {
    let (tuning, level, take_off) = (agent.tuning, offset.truncate(), edge.and_then(|edge| edge.via));
    let time = fall_time(tuning.jump_speed, offset.z, graph.gravity).unwrap_or(0.3);
    let ahead = take_off.map_or(Vec2::ZERO, |point| (point - agent.position).truncate());
    let speed = ((level.length() - ahead.length()) / time).max(tuning.speed / 3.0).min(tuning.speed);
    let direction = level.normalize_or_zero();
    let run_up = edge.map(|edge| graph.position(edge.from)).filter(|&from| take_off.is_some_and(|it| it != from));
    let (pace, drift) = (agent.velocity.truncate().dot(direction), agent.velocity.truncate().perp_dot(direction));
    // What the run-up lacks has to be made up in the air.
    let slack = 0.4 * tuning.air_acceleration * tuning.speed * time;
    let needed = if run_up.is_some() { (level.length() - CLOSE_REACH) / time } else { 0.0 };
    let ready = drift.abs() < slack && pace > needed.min(tuning.speed) - slack;
    let at_brink = ahead.dot(direction) < 2.0;
    match run_up.filter(|_| at_brink && !ready) {
        Some(start) => run(agent, (start - agent.position).truncate(), tuning.speed),
        None => Steering {
            jump: at_brink && ready,
            ..run(agent, if ahead.length() > CLOSE_REACH && !at_brink { ahead } else { level }, speed)
        },
    }
}

/// Covers the last stretch, to a point that is no node.
pub(super) fn approach(graph: &NavGraph, agent: &NavAgent, point: Vec3) -> Steering {
    let offset = point - agent.position;
    if agent.walker.water_level > 1 {
        return Steering { push: offset.normalize_or_zero(), ..Steering::default() };
    }
    if agent.walker.ground.is_none() {
        return Steering::level(air_steer(agent.position, agent.velocity, point, graph.gravity, false));
    }
    let push = steering::run(agent, (offset.truncate() * 10.0).clamp_length_max(agent.tuning.speed));
    Steering { jump: offset.z > SPACING && agent.velocity.length() < 100.0, ..Steering::level(push) }
}
