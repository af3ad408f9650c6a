//! Keeps track of where a character is on its way along the graph, tick by tick.
//!
//! It holds no route, only the edge that it is on: each node's next edge is read from the goal's field. So being knocked
//! aside costs no search, and its state is a few plain numbers.

mod moves;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::nodes::{Edge, SPACING, Traits};
use super::pilot::{self, Mover, Steering};
use super::routes::UNREACHABLE;
use super::{Navigation, NodeId, Travel};
use crate::{Contents, Space, Sweep};

/// A node in the open counts as reached from this far, which rounds off the grid's corners.
const WIDE_REACH: f32 = 38.0;
const CLOSE_REACH: f32 = 12.0;
/// A longer move in one tick is a teleport.
const LONGEST_MOVE: f32 = 64.0;
/// A sudden change of velocity of this much may be the work of a launch volume.
const LEAST_LAUNCH: f32 = 150.0;
/// Seconds without reaching a node before trying something else.
const PATIENCE: f32 = 0.8;
const SHAKE_TIME: f32 = 0.3;
/// Setbacks without getting any nearer before it gives up.
const MOST_SETBACKS: u8 = 4;
/// The last stretch, which is off the graph, is at most this long.
const LAST_STRETCH: f32 = 2.5 * SPACING;
/// A chase makes for the target's landmark until that is this many seconds away.
const CLOSE_CHASE: f32 = 2.0;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Course {
    #[default]
    Stay,
    /// To a point, by way of the node that stands for it.
    To { node: NodeId, point: Vec3 },
    /// As nearly this way as safe ground allows.
    Along(Vec2),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Progress {
    Moving,
    #[default]
    Arrived,
    /// There is no way, or it keeps failing.
    Blocked,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Leg {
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
pub struct Follower {
    pub course: Course,
    pub progress: Progress,
    pub leg: Leg,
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
    /// Of the navigation that its nodes and edges belong to.
    pub fingerprint: u64,
}

impl Follower {
    /// The current edge is finished first, so a change of mind in the middle of a jump is safe.
    pub fn set_course(&mut self, navigation: &Navigation, course: Course) {
        self.adopt(navigation);
        if course != self.course || self.progress != Progress::Moving {
            (self.course, self.setbacks, self.best_cost) = (course, 0, UNREACHABLE);
            self.progress = if course == Course::Stay { Progress::Arrived } else { Progress::Moving };
            if self.leg == Leg::Closing {
                self.begin(Leg::Lost);
            }
        }
    }

    /// Heads for a point that moves, and is to be called again as it does. From afar it makes for the point's landmark,
    /// which spares a search for each node that the point passes.
    pub fn chase(&mut self, navigation: &Navigation, from: Vec3, point: Vec3) {
        self.adopt(navigation);
        let Some(node) = navigation.nearest(point) else { return self.finish(navigation, Progress::Blocked) };
        let landmark = navigation.landmark(node);
        let goal = if let Course::To { node, .. } = self.course { Some(node) } else { None };
        let time = navigation.nearest(from).and_then(|from| navigation.travel_time(from, landmark));
        let is_close = time.is_none_or(|time| time < CLOSE_CHASE)
            || goal.is_some_and(|goal| goal != landmark && navigation.landmark(goal) == landmark);
        let (node, point) = if is_close { (node, point) } else { (landmark, navigation.position(landmark)) };
        let is_closing = self.leg == Leg::Closing && from.distance(point) < LAST_STRETCH;
        if self.progress != Progress::Moving || goal != Some(node) && !is_closing {
            return self.set_course(navigation, Course::To { node, point });
        }
        if goal != Some(node) {
            self.begin(Leg::Closing);
        }
        self.course = Course::To { node, point };
    }

    /// Ends its course. A leap that it is in the middle of is still finished.
    pub fn finish(&mut self, navigation: &Navigation, progress: Progress) {
        self.set_course(navigation, Course::Stay);
        self.progress = progress;
        if self.edge(navigation).is_none_or(|edge| edge.travel == Travel::Walk) {
            self.begin(Leg::Lost);
        }
    }

    /// Forgets nodes and edges that are not this navigation's, and finds its goal again in this one.
    fn adopt(&mut self, navigation: &Navigation) {
        let known = |node: NodeId| (node as usize) < navigation.node_count();
        let sound = !matches!(self.course, Course::To { node, .. } if !known(node))
            && !matches!(self.leg, Leg::Joining(node) if !known(node));
        if self.fingerprint != navigation.fingerprint() || !sound {
            let course = match self.course {
                _ if self.progress != Progress::Moving => None,
                Course::To { point, .. } => navigation.nearest(point).map(|node| Course::To { node, point }),
                other => Some(other),
            };
            let is_lost = course.is_none() && self.progress == Progress::Moving;
            let progress = if is_lost { Progress::Blocked } else { self.progress };
            let (course, fingerprint) = (course.unwrap_or_default(), navigation.fingerprint());
            *self = Self { course, progress, fingerprint, best_cost: UNREACHABLE, ..Self::default() };
        }
    }

    pub(super) fn edge<'a>(&self, navigation: &'a Navigation) -> Option<&'a Edge> {
        if let Leg::Edge(edge) = self.leg { navigation.edges.get(edge as usize) } else { None }
    }

    fn begin(&mut self, leg: Leg) {
        (self.leg, self.elapsed, self.airborne, self.leap_ahead) = (leg, 0.0, false, None);
    }

    /// Call it once a tick, `dt` seconds apart.
    pub fn steer(&mut self, navigation: &Navigation, space: &Space, mover: &Mover, dt: f32) -> Steering {
        self.adopt(navigation);
        let teleported =
            std::mem::replace(&mut self.last_position, mover.position).distance(mover.position) > LONGEST_MOVE;
        let supported = mover.is_supported();
        self.elapsed += dt;
        self.airborne |= !supported;
        if teleported {
            self.begin(Leg::Lost);
        }
        let kick = std::mem::replace(&mut self.last_velocity, mover.velocity).distance(mover.velocity);
        if kick > LEAST_LAUNCH
            && mover.velocity.length() > LEAST_LAUNCH
            && !mover.is_jumping()
            && let Some(pad) = navigation.launch_near(mover.position)
        {
            self.shaking = 0.0;
            self.choose_edge(navigation, pad);
        }
        if self.shaking > 0.0 {
            self.shaking -= dt;
            return self.shake(navigation, mover);
        }
        // Several nodes may be passed at once.
        for _ in 0..8 {
            let settled = supported || (self.elapsed > PATIENCE && mover.velocity.length() < 50.0);
            if self.leg == Leg::Lost && settled && self.progress == Progress::Moving {
                self.rejoin(navigation, space, mover);
            }
            let (target, travel) = match (self.leg, self.edge(navigation)) {
                (_, Some(edge)) => (edge.to, edge.travel),
                (Leg::Joining(node), _) => (node, Travel::Walk),
                (Leg::Closing, _) => return self.close_in(navigation, mover),
                _ => {
                    return if supported {
                        Steering::level(pilot::run(mover, Vec2::ZERO))
                    } else {
                        Steering::default()
                    };
                }
            };
            if self.has_reached(navigation, mover, target, travel) {
                self.choose_edge(navigation, target);
            } else if self.has_failed(navigation, mover, target, travel) {
                self.begin(Leg::Lost);
            } else {
                return self.head_for(navigation, mover, target);
            }
        }
        self.set_back(true);
        Steering::default()
    }

    /// Picks the nearest node that the character can get straight to, and from which the goal can be reached.
    fn rejoin(&mut self, navigation: &Navigation, space: &Space, mover: &Mover) {
        const MOST_TRIES: usize = 10;
        let field = match self.course {
            Course::To { node, .. } => Some(navigation.routes.field(node)),
            _ => None,
        };
        let leads_there = |node: NodeId| field.as_ref().is_none_or(|field| field[node as usize] != UNREACHABLE);
        let mut bounds = mover.walker.bounds(mover.tuning);
        bounds.mins.z = (bounds.mins.z + mover.tuning.step_height).min(bounds.maxs.z);
        let is_clear = |node: NodeId| {
            let sweep = Sweep {
                from: mover.position,
                to: navigation.position(node),
                bounds,
                mask: Contents::SOLID | Contents::PLAYER_CLIP,
            };
            !space.trace(&sweep, &|_| false).is_blocked()
        };
        let is_too_high = |node: NodeId| {
            mover.walker.water_level < 2 && navigation.position(node).z > mover.position.z + mover.tuning.step_height
        };
        let mut fallback = None;
        for reach in [1, 4] {
            let mut nodes: Vec<_> =
                navigation.around(mover.position, reach).filter(|near| leads_there(near.1)).collect();
            nodes.retain(|near| near.0 < (reach + 2) as f32 * SPACING);
            nodes.sort_by(|a, b| a.0.total_cmp(&b.0));
            if let Some(&(_, node)) =
                nodes.iter().filter(|near| !is_too_high(near.1)).take(MOST_TRIES).find(|near| is_clear(near.1))
            {
                return self.join(navigation, node);
            }
            fallback = fallback.or(nodes.first().map(|near| near.1));
        }
        match fallback.or_else(|| navigation.nearest(mover.position).filter(|&node| leads_there(node))) {
            Some(node) => self.join(navigation, node),
            None => self.progress = Progress::Blocked,
        }
    }

    fn join(&mut self, navigation: &Navigation, node: NodeId) {
        self.begin(Leg::Joining(node));
        self.look_beyond(navigation, node);
    }

    fn look_beyond(&mut self, navigation: &Navigation, node: NodeId) {
        let Course::To { node: goal, .. } = self.course else { return };
        let next = navigation.next_edge(node, &navigation.routes.field(goal)).map(|edge| &navigation.edges[edge]);
        let leap = next.filter(|edge| matches!(edge.travel, Travel::Jump | Travel::Drop));
        self.leap_ahead =
            leap.map(|edge| (navigation.position(edge.to) - navigation.position(node)).truncate().normalize_or_zero());
    }

    fn choose_edge(&mut self, navigation: &Navigation, node: NodeId) {
        let edge = match self.course {
            Course::To { node: goal, .. } if goal == node => return self.begin(Leg::Closing),
            Course::To { node: goal, .. } => {
                let field = navigation.routes.field(goal);
                if field[node as usize] < self.best_cost {
                    (self.best_cost, self.setbacks) = (field[node as usize], 0);
                }
                navigation.next_edge(node, &field)
            }
            Course::Along(direction) => {
                let alignment = |edge: usize| {
                    let (Edge { to, travel, .. }, from) = (navigation.edges[edge], navigation.position(node));
                    let offset = navigation.position(to) - from;
                    let risky = navigation.node(to).traits.intersects(Traits::BRINK | Traits::TRIGGER);
                    let plain = matches!(travel, Travel::Walk | Travel::Swim) && !risky;
                    if plain { offset.truncate().normalize_or_zero().dot(direction) } else { 0.0 }
                };
                let best = navigation.edge_range(node).max_by(|&a, &b| alignment(a).total_cmp(&alignment(b)));
                best.filter(|&edge| alignment(edge) > 0.3)
            }
            Course::Stay => return self.begin(Leg::Lost),
        };
        // A volume sends the character somewhere whether it helps or not.
        let forced = navigation.node(node).traits.contains(Traits::TRIGGER);
        let surest = || navigation.edge_range(node).min_by_key(|&edge| navigation.edges[edge].cost).filter(|_| forced);
        if edge.is_none() {
            self.progress = Progress::Blocked;
        }
        self.begin(edge.or_else(surest).map_or(Leg::Lost, |edge| Leg::Edge(edge as u32)));
        if let Some(edge) = self.edge(navigation) {
            self.look_beyond(navigation, edge.to);
        }
    }

    fn has_reached(&self, navigation: &Navigation, mover: &Mover, target: NodeId, travel: Travel) -> bool {
        let node = navigation.node(target);
        let offset = node.position - mover.position;
        let distance = offset.truncate().length();
        if node.traits.contains(Traits::TRIGGER) {
            return offset.length() < CLOSE_REACH / 2.0;
        }
        let supported = mover.is_supported();
        let level = (-1.5 * SPACING..mover.tuning.step_height).contains(&offset.z)
            || (node.traits.contains(Traits::ON_LIFT) && supported);
        if node.traits.contains(Traits::WET) {
            return offset.z < 16.0 && offset.length() < SPACING;
        }
        match travel {
            Travel::Walk if node.traits.contains(Traits::OPEN) && self.leap_ahead.is_none() => {
                level && distance < WIDE_REACH
            }
            Travel::Walk => {
                let from = self.edge(navigation).map_or(mover.position, |edge| navigation.position(edge.from));
                let passed = (node.position - from).truncate().dot(offset.truncate()) < 0.0;
                level && distance < if passed { 2.0 * CLOSE_REACH } else { CLOSE_REACH }
            }
            _ => supported && distance < 2.0 * CLOSE_REACH && level,
        }
    }

    /// Also counts setbacks.
    fn has_failed(&mut self, navigation: &Navigation, mover: &Mover, target: NodeId, travel: Travel) -> bool {
        let offset = navigation.position(target) - mover.position;
        let (patience, astray) = match travel {
            Travel::Walk if self.edge(navigation).is_none() => (2.0 * PATIENCE, false),
            Travel::Walk => (PATIENCE, offset.length() > 4.0 * SPACING),
            Travel::Swim => (2.0 + offset.length() / 50.0, offset.truncate().length() > 5.0 * SPACING),
            Travel::Ride => (8.0, offset.truncate().length() > 7.0 * SPACING),
            Travel::Teleport => (PATIENCE, false),
            // A flight is over when it comes down, wherever that is.
            _ if !mover.is_supported() => (12.0, false),
            _ if self.airborne && self.elapsed > 0.25 => (f32::INFINITY, true),
            _ => (2.0 * PATIENCE, false),
        };
        let flew_badly = astray && travel != Travel::Walk && offset.z > SPACING;
        if self.elapsed > patience || flew_badly {
            self.set_back(!flew_badly);
        }
        self.elapsed > patience || astray
    }

    fn close_in(&mut self, navigation: &Navigation, mover: &Mover) -> Steering {
        let point = if let Course::To { point, .. } = self.course { point } else { mover.position };
        let offset = point - mover.position;
        let distance = offset.truncate().length();
        if (distance < CLOSE_REACH && offset.z < SPACING) || distance > LAST_STRETCH || self.elapsed > PATIENCE {
            self.progress = Progress::Arrived;
            self.begin(Leg::Lost);
        }
        moves::approach(navigation, mover, point)
    }

    fn set_back(&mut self, shake: bool) {
        (self.setbacks, self.shaking) = (self.setbacks.saturating_add(1), if shake { SHAKE_TIME } else { 0.0 });
        if self.setbacks >= MOST_SETBACKS {
            (self.progress, self.setbacks) = (Progress::Blocked, 0);
        }
    }
}
