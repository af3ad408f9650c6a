//! Keeps track of where a character is on its way along the graph, tick by tick.
//!
//! It holds no route, only the edge that it is on: each node's next edge is read from the goal's field. So being knocked
//! aside costs no search, and its state is a few plain numbers.

mod flying;
mod moves;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::move_tester::OBSTACLES;
use super::nodes::{Edge, NodeFlags, SPACING};
use super::routes::UNREACHABLE;
use super::steering::{self, NavAgent, Steering};
use super::{GateSet, NavGraph, NodeId, TravelType};
use crate::movement::Mode;
use crate::{Space, Sweep};

/// A node in the open counts as reached from this far, which rounds off the grid's corners.
const WIDE_REACH: f32 = 38.0;
const CLOSE_REACH: f32 = 12.0;
/// A longer move in one tick is a teleport.
const LONGEST_MOVE: f32 = 64.0;
/// A sudden change of velocity of this much may be the work of a launch volume.
const LEAST_LAUNCH: f32 = 150.0;
/// Seconds without reaching a node before trying something else.
const STUCK_AFTER: f32 = 0.8;
const RUNNING_SPEED: f32 = 240.0;
const UNSTICK_TIME: f32 = 0.3;
/// Setbacks without getting any nearer before it gives up.
const MOST_SETBACKS: u8 = 4;
/// The last stretch, which is off the graph, is at most this long.
const LAST_STRETCH: f32 = 2.5 * SPACING;
/// A chase makes for the target's landmark until that is this many seconds away.
const CLOSE_CHASE: f32 = 2.0;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum PathGoal {
    #[default]
    Stay,
    /// To a point, by way of the node that stands for it.
    To { node: NodeId, point: Vec3 },
    /// As nearly this way as safe ground allows.
    Along(Vec2),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum PathStatus {
    Moving,
    #[default]
    Arrived,
    /// There is no way, or it keeps failing.
    Blocked,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum PathSegment {
    /// Not on the graph.
    #[default]
    Lost,
    /// Heading straight for a node.
    Joining(NodeId),
    Edge(u32),
    /// From the last node to the point itself.
    Closing,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct PathFollower {
    pub course: PathGoal,
    pub progress: PathStatus,
    pub leg: PathSegment,
    /// Seconds on this leg.
    pub elapsed: f32,
    /// Whether this leg has left the ground.
    pub airborne: bool,
    /// Seconds left of jumping aside to get free.
    pub shaking: f32,
    pub setbacks: u8,
    /// The lowest cost to the goal so far.
    pub best_cost: u16,
    pub last_position: Vec3,
    pub last_velocity: Vec3,
    /// The edge after this one leaves the ground, this way.
    pub leap_ahead: Option<Vec2>,
    /// Of the graph that its nodes and edges belong to.
    pub fingerprint: u64,
    /// The gates that it keeps out of.
    pub closed: GateSet,
}

impl PathFollower {
    /// The current edge is finished first, so a change of mind in the middle of a jump is safe.
    pub fn set_course(&mut self, graph: &NavGraph, course: PathGoal) {
        self.adopt(graph);
        if course != self.course || self.progress != PathStatus::Moving {
            (self.course, self.setbacks, self.best_cost) = (course, 0, UNREACHABLE);
            self.progress = if course == PathGoal::Stay { PathStatus::Arrived } else { PathStatus::Moving };
            if self.leg == PathSegment::Closing {
                self.begin(PathSegment::Lost);
            }
        }
    }

    /// Heads for a point that moves, and is to be called again as it does. From afar it makes for the point's landmark,
    /// which spares a search for each node that the point passes.
    pub fn chase(&mut self, graph: &NavGraph, from: Vec3, point: Vec3) {
        self.adopt(graph);
        let Some(node) = graph.nearest(point) else { return self.finish(graph, PathStatus::Blocked) };
        let landmark = graph.landmark(node);
        let goal = if let PathGoal::To { node, .. } = self.course { Some(node) } else { None };
        let time = graph.nearest(from).and_then(|from| graph.time_around(self.closed, from, landmark));
        let is_close = time.is_none_or(|time| time < CLOSE_CHASE)
            || goal.is_some_and(|goal| goal != landmark && graph.landmark(goal) == landmark);
        let (node, point) = if is_close { (node, point) } else { (landmark, graph.position(landmark)) };
        let is_closing = self.leg == PathSegment::Closing && from.distance(point) < LAST_STRETCH;
        if self.progress != PathStatus::Moving || goal != Some(node) && !is_closing {
            return self.set_course(graph, PathGoal::To { node, point });
        }
        if goal != Some(node) {
            self.begin(PathSegment::Closing);
        }
        self.course = PathGoal::To { node, point };
    }

    /// Ends its course. A leap that it is in the middle of is still finished.
    pub fn finish(&mut self, graph: &NavGraph, progress: PathStatus) {
        self.set_course(graph, PathGoal::Stay);
        self.progress = progress;
        if self.edge(graph).is_none_or(|edge| edge.travel == TravelType::Walk) {
            self.begin(PathSegment::Lost);
        }
    }

    /// Forgets nodes and edges that are not this graph's, and finds its goal again in this one.
    fn adopt(&mut self, graph: &NavGraph) {
        let known = |node: NodeId| (node as usize) < graph.node_count();
        let sound = !matches!(self.course, PathGoal::To { node, .. } if !known(node))
            && !matches!(self.leg, PathSegment::Joining(node) if !known(node));
        if self.fingerprint != graph.fingerprint() || !sound {
            let course = match self.course {
                _ if self.progress != PathStatus::Moving => None,
                PathGoal::To { point, .. } => graph.nearest(point).map(|node| PathGoal::To { node, point }),
                other => Some(other),
            };
            let is_lost = course.is_none() && self.progress == PathStatus::Moving;
            let progress = if is_lost { PathStatus::Blocked } else { self.progress };
            let (course, fingerprint) = (course.unwrap_or_default(), graph.fingerprint());
            *self = Self { course, progress, fingerprint, best_cost: UNREACHABLE, ..Self::default() };
        }
    }

    /// Whether it is on its way, by this graph's nodes.
    pub fn is_moving_on(&self, graph: &NavGraph) -> bool {
        let is_known = !matches!(self.course, PathGoal::To { node, .. } if node as usize >= graph.node_count());
        self.progress == PathStatus::Moving && self.fingerprint == graph.fingerprint() && is_known
    }

    /// The node that it last passed, or else the nearest.
    pub fn place(&self, graph: &NavGraph, position: Vec3) -> Option<NodeId> {
        let edge = self.edge(graph).filter(|_| self.fingerprint == graph.fingerprint());
        edge.map(|edge| edge.from).or_else(|| graph.nearest(position))
    }

    /// From now on it keeps out of these gates, even if it was about to go through one.
    pub fn avoid(&mut self, graph: &NavGraph, closed: GateSet) {
        self.adopt(graph);
        if std::mem::replace(&mut self.closed, closed) != closed {
            self.best_cost = UNREACHABLE;
            if self.edge(graph).is_none_or(|edge| closed.stops(edge.gate)) {
                self.begin(PathSegment::Lost);
            }
        }
    }

    pub(super) fn edge<'a>(&self, graph: &'a NavGraph) -> Option<&'a Edge> {
        if let PathSegment::Edge(edge) = self.leg { graph.edges.get(edge as usize) } else { None }
    }

    fn begin(&mut self, leg: PathSegment) {
        (self.leg, self.elapsed, self.airborne, self.leap_ahead) = (leg, 0.0, false, None);
    }

    /// Call it once a tick, `dt` seconds apart.
    pub fn steer(&mut self, graph: &NavGraph, space: &Space, agent: &NavAgent, dt: f32) -> Steering {
        self.adopt(graph);
        if agent.walker.mode == Mode::Fly {
            return self.fly(graph, space, agent, dt);
        }
        let teleported =
            std::mem::replace(&mut self.last_position, agent.position).distance(agent.position) > LONGEST_MOVE;
        let supported = agent.is_supported();
        // Its timeouts are for a runner, and stretch for whatever is slower.
        self.elapsed += dt * (agent.top_speed() / RUNNING_SPEED).min(1.0);
        self.airborne |= !supported;
        if teleported {
            self.begin(PathSegment::Lost);
        }
        let kick = std::mem::replace(&mut self.last_velocity, agent.velocity).distance(agent.velocity);
        if kick > LEAST_LAUNCH
            && agent.velocity.length() > LEAST_LAUNCH
            && !agent.is_jumping()
            && let Some(pad) = graph.launch_near(agent.position)
        {
            self.shaking = 0.0;
            self.choose_edge(graph, pad);
        }
        if self.shaking > 0.0 {
            self.shaking -= dt;
            return self.unstick(graph, agent);
        }
        // Several nodes may be passed at once.
        for _ in 0..8 {
            let settled = supported || (self.elapsed > STUCK_AFTER && agent.velocity.length() < 50.0);
            if self.leg == PathSegment::Lost && settled && self.progress == PathStatus::Moving {
                self.rejoin(graph, space, agent);
            }
            let (target, travel) = match (self.leg, self.edge(graph)) {
                (_, Some(edge)) => (edge.to, edge.travel),
                (PathSegment::Joining(node), _) => (node, TravelType::Walk),
                (PathSegment::Closing, _) => return self.close_in(graph, agent),
                _ if supported => return Steering::level(steering::run(agent, Vec2::ZERO)),
                _ => return Steering::default(),
            };
            if self.has_reached(graph, agent, target, travel) {
                self.choose_edge(graph, target);
            } else if self.has_failed(graph, agent, target, travel) {
                self.begin(PathSegment::Lost);
            } else {
                return self.head_for(graph, agent, target);
            }
        }
        self.count_setback(true);
        Steering::default()
    }

    /// Picks the nearest node that the character can get straight to, and from which the goal can be reached.
    fn rejoin(&mut self, graph: &NavGraph, space: &Space, agent: &NavAgent) {
        const MOST_TRIES: usize = 10;
        let field = match self.course {
            PathGoal::To { node, .. } => Some(graph.routes.field(node, self.closed)),
            _ => None,
        };
        let leads_there = |node: NodeId| field.as_ref().is_none_or(|field| field[node as usize] != UNREACHABLE);
        let mut bounds = agent.walker.bounds(agent.tuning);
        bounds.mins.z = (bounds.mins.z + agent.tuning.step_height).min(bounds.maxs.z);
        let is_clear = |node: NodeId| {
            let sweep = Sweep { from: agent.position, to: graph.position(node), bounds, mask: OBSTACLES };
            !space.trace(&sweep, &|_| false).is_blocked()
        };
        let is_too_high = |node: NodeId| {
            agent.walker.water_level < 2 && graph.position(node).z > agent.position.z + agent.tuning.step_height
        };
        let mut fallback = None;
        for reach in [1, 4] {
            let mut nodes: Vec<_> = graph.around(agent.position, reach).filter(|near| leads_there(near.1)).collect();
            nodes.retain(|near| near.0 < (reach + 2) as f32 * SPACING);
            nodes.sort_by(|a, b| a.0.total_cmp(&b.0));
            if let Some(&(_, node)) =
                nodes.iter().filter(|near| !is_too_high(near.1)).take(MOST_TRIES).find(|near| is_clear(near.1))
            {
                return self.join(graph, node);
            }
            fallback = fallback.or(nodes.first().map(|near| near.1));
        }
        match fallback.or_else(|| graph.nearest(agent.position).filter(|&node| leads_there(node))) {
            Some(node) => self.join(graph, node),
            None => self.progress = PathStatus::Blocked,
        }
    }

    fn join(&mut self, graph: &NavGraph, node: NodeId) {
        self.begin(PathSegment::Joining(node));
        self.look_beyond(graph, node);
    }

    fn look_beyond(&mut self, graph: &NavGraph, node: NodeId) {
        let PathGoal::To { node: goal, .. } = self.course else { return };
        let next = graph.edges_between(node, goal, self.closed).next();
        let leap = next.filter(|edge| matches!(edge.travel, TravelType::Jump | TravelType::Drop));
        self.leap_ahead =
            leap.map(|edge| (graph.position(edge.to) - graph.position(node)).truncate().normalize_or_zero());
    }

    fn choose_edge(&mut self, graph: &NavGraph, node: NodeId) {
        let edge = match self.course {
            PathGoal::To { node: goal, .. } if goal == node => return self.begin(PathSegment::Closing),
            PathGoal::To { node: goal, .. } => {
                let field = graph.routes.field(goal, self.closed);
                if field[node as usize] < self.best_cost {
                    (self.best_cost, self.setbacks) = (field[node as usize], 0);
                }
                graph.next_edge(node, &field, self.closed)
            }
            PathGoal::Along(direction) => {
                let alignment = |edge: usize| {
                    let (Edge { to, travel, .. }, from) = (graph.edges[edge], graph.position(node));
                    let offset = graph.position(to) - from;
                    let risky = graph.node(to).flags.intersects(NodeFlags::BRINK | NodeFlags::TRIGGER);
                    let plain = travel.is_stride() && !risky && !self.closed.stops(graph.edges[edge].gate);
                    if plain { offset.truncate().normalize_or_zero().dot(direction) } else { 0.0 }
                };
                let best = graph.edge_range(node).max_by(|&a, &b| alignment(a).total_cmp(&alignment(b)));
                best.filter(|&edge| alignment(edge) > 0.3)
            }
            PathGoal::Stay => return self.begin(PathSegment::Lost),
        };
        // A volume sends the character somewhere whether it helps or not.
        let forced = graph.node(node).flags.contains(NodeFlags::TRIGGER);
        let surest = || graph.edge_range(node).min_by_key(|&edge| graph.edges[edge].cost).filter(|_| forced);
        if edge.is_none() {
            self.progress = PathStatus::Blocked;
        }
        self.begin(edge.or_else(surest).map_or(PathSegment::Lost, |edge| PathSegment::Edge(edge as u32)));
        if let Some(edge) = self.edge(graph) {
            self.look_beyond(graph, edge.to);
        }
    }

    fn has_reached(&self, graph: &NavGraph, agent: &NavAgent, target: NodeId, travel: TravelType) -> bool {
        let node = graph.node(target);
        let offset = node.position - agent.position;
        let distance = offset.truncate().length();
        if node.flags.contains(NodeFlags::TRIGGER) {
            return offset.length() < CLOSE_REACH / 2.0;
        }
        let supported = agent.is_supported();
        let level = (-1.5 * SPACING..agent.tuning.step_height).contains(&offset.z)
            || (node.flags.contains(NodeFlags::ON_LIFT) && supported);
        if node.flags.contains(NodeFlags::WET) {
            return offset.z < 16.0 && offset.length() < SPACING;
        }
        match travel {
            TravelType::Walk if node.flags.contains(NodeFlags::OPEN) && self.leap_ahead.is_none() => {
                level && distance < WIDE_REACH
            }
            TravelType::Walk => {
                let from = self.edge(graph).map_or(agent.position, |edge| graph.position(edge.from));
                let passed = (node.position - from).truncate().dot(offset.truncate()) < 0.0;
                level && distance < if passed { 2.0 * CLOSE_REACH } else { CLOSE_REACH }
            }
            TravelType::Crouch => level && distance < CLOSE_REACH / 2.0,
            _ => supported && distance < 2.0 * CLOSE_REACH && level,
        }
    }

    /// Also counts setbacks.
    fn has_failed(&mut self, graph: &NavGraph, agent: &NavAgent, target: NodeId, travel: TravelType) -> bool {
        let offset = graph.position(target) - agent.position;
        let (timeout, astray) = match travel {
            TravelType::Walk if self.edge(graph).is_none() => (2.0 * STUCK_AFTER, false),
            TravelType::Walk => (STUCK_AFTER, offset.length() > 4.0 * SPACING),
            TravelType::Swim => (2.0 + offset.length() / 50.0, offset.truncate().length() > 5.0 * SPACING),
            TravelType::Ride => (8.0, offset.truncate().length() > 7.0 * SPACING),
            TravelType::Teleport | TravelType::Crouch => (STUCK_AFTER, false),
            TravelType::Climb => (2.0 + self.edge(graph).map_or(0.0, |edge| f32::from(edge.cost) / 50.0), false),
            // A flight is over when it comes down, wherever that is.
            _ if !agent.is_supported() => (12.0, false),
            _ if self.airborne && self.elapsed > 0.25 => (f32::INFINITY, true),
            _ => (2.0 * STUCK_AFTER, false),
        };
        let flew_badly = astray && travel != TravelType::Walk && offset.z > SPACING;
        if self.elapsed > timeout || flew_badly {
            self.count_setback(!flew_badly);
        }
        self.elapsed > timeout || astray
    }

    fn close_in(&mut self, graph: &NavGraph, agent: &NavAgent) -> Steering {
        let point = if let PathGoal::To { point, .. } = self.course { point } else { agent.position };
        let offset = point - agent.position;
        let distance = offset.truncate().length();
        if (distance < CLOSE_REACH && offset.z < SPACING) || distance > LAST_STRETCH || self.elapsed > STUCK_AFTER {
            self.progress = PathStatus::Arrived;
            self.begin(PathSegment::Lost);
        }
        moves::approach(graph, agent, point)
    }

    fn count_setback(&mut self, unstick: bool) {
        (self.setbacks, self.shaking) = (self.setbacks.saturating_add(1), if unstick { UNSTICK_TIME } else { 0.0 });
        if self.setbacks >= MOST_SETBACKS {
            (self.progress, self.setbacks) = (PathStatus::Blocked, 0);
        }
    }
}
