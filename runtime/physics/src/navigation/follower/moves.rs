//! The push and the jump that make one leg of the way, for each kind of travel.

use glam::{Vec2, Vec3};

use super::{CLOSE_REACH, Follower};
use crate::navigation::nodes::{Edge, SPACING, Traits};
use crate::navigation::pilot::{self, Mover, Steering, fall_time, glide};
use crate::navigation::{Navigation, NodeId, Travel};

impl Follower {
    /// Hops aside, to one side and then the other, to get round whatever the graph does not know of.
    pub(super) fn shake(&self, navigation: &Navigation, mover: &Mover) -> Steering {
        let Some(near) = navigation.nearest(mover.position) else { return Steering::default() };
        let safe = navigation.edges_from(near).iter().filter(|edge| {
            matches!(edge.travel, Travel::Walk | Travel::Swim)
                && !navigation.node(edge.to).traits.contains(Traits::BRINK)
        });
        let turn = usize::from(self.setbacks) * 3 + usize::from(self.best_cost);
        let aside = safe.clone().nth(turn % safe.count().max(1)).map_or(near, |edge| edge.to);
        let push = (navigation.position(aside) - mover.position).truncate().normalize_or_zero();
        let jump = self.setbacks.is_multiple_of(2) && !navigation.node(near).traits.contains(Traits::BRINK);
        Steering { jump, ..Steering::level(push) }
    }

    pub(super) fn head_for(&self, navigation: &Navigation, mover: &Mover, target: NodeId) -> Steering {
        let (node, edge, tuning) = (navigation.node(target), self.edge(navigation), mover.tuning);
        let (offset, travel) = (node.position - mover.position, edge.map_or(Travel::Walk, |edge| edge.travel));
        let (level, via) = (offset.truncate(), edge.and_then(|edge| edge.via));
        if mover.walker.water_level > 1 {
            let leaving = !node.traits.contains(Traits::WET);
            let rising = leaving || node.traits.contains(Traits::AFLOAT) || offset.z > 8.0;
            let push = if rising { level.clamp_length_max(16.0).extend(16.0) } else { offset };
            return Steering { push: push.normalize_or_zero(), jump: false, must_face: leaving };
        }
        if mover.walker.ground.is_none() {
            if travel == Travel::Drop && via.is_some_and(|lip| mover.position.z > lip.z - CLOSE_REACH) {
                return Steering::default();
            }
            let skimming = matches!(travel, Travel::Walk | Travel::Swim) && mover.velocity.z <= tuning.jump_speed;
            if skimming && !node.traits.intersects(Traits::BRINK | Traits::TRIGGER) {
                return run(mover, level, tuning.speed);
            }
            if travel == Travel::Walk && mover.velocity.z > tuning.jump_speed {
                return Steering::default();
            }
            let late = edge.is_some_and(|edge| edge.steer_late);
            return Steering::level(glide(mover.position, mover.velocity, node.position, navigation.gravity, late));
        }
        match (travel, via) {
            (Travel::Launch | Travel::Teleport, Some(inside)) => {
                run(mover, (inside - mover.position).truncate(), tuning.speed)
            }
            (Travel::Ride, Some(top)) if (top.z - mover.position.z).abs() > tuning.step_height / 2.0 => {
                let back = (top - mover.position).truncate();
                run(mover, back, if back.length() > 6.0 { 100.0 } else { 0.0 })
            }
            (Travel::Jump, _) => run_and_jump(navigation, mover, offset, edge),
            (Travel::Drop, Some(lip)) => {
                let time = fall_time(0.0, offset.z, navigation.gravity).unwrap_or(0.3);
                let slowest = if node.traits.contains(Traits::OPEN) { 0.6 } else { 0.3 } * tuning.speed;
                let outward = edge.map_or(level, |edge| (lip - navigation.position(edge.from)).truncate());
                let beyond = (lip - mover.position).truncate() + outward.normalize_or_zero() * CLOSE_REACH;
                run(mover, beyond, (level.length() / time).max(slowest).min(tuning.speed))
            }
            _ => {
                let turning = self.leap_ahead.is_some_and(|leap| leap.dot(level.normalize_or_zero()) < 0.8);
                let pace = if turning {
                    0.5
                } else if node.traits.contains(Traits::BRINK) {
                    0.7
                } else {
                    1.0
                };
                let jump = edge.is_none() && offset.z > tuning.step_height && self.elapsed > 0.3;
                Steering { jump, ..run(mover, level, pace * tuning.speed) }
            }
        }
    }
}

fn run(mover: &Mover, toward: Vec2, speed: f32) -> Steering {
    Steering::level(pilot::run(mover, toward.normalize_or_zero() * speed))
}

/// Runs to the edge's take-off, and jumps from there if it is fast and straight enough to land `offset` away.
fn run_and_jump(navigation: &Navigation, mover: &Mover, offset: Vec3, edge: Option<&Edge>) -> Steering {
    let (tuning, level, take_off) = (mover.tuning, offset.truncate(), edge.and_then(|edge| edge.via));
    let time = fall_time(tuning.jump_speed, offset.z, navigation.gravity).unwrap_or(0.3);
    let ahead = take_off.map_or(Vec2::ZERO, |point| (point - mover.position).truncate());
    let speed = ((level.length() - ahead.length()) / time).max(tuning.speed / 3.0).min(tuning.speed);
    let direction = level.normalize_or_zero();
    let run_up = edge.map(|edge| navigation.position(edge.from)).filter(|&from| take_off.is_some_and(|it| it != from));
    let (pace, drift) = (mover.velocity.truncate().dot(direction), mover.velocity.truncate().perp_dot(direction));
    // What the run-up lacks has to be made up in the air.
    let slack = 0.4 * tuning.air_acceleration * tuning.speed * time;
    let needed = if run_up.is_some() { (level.length() - CLOSE_REACH) / time } else { 0.0 };
    let ready = drift.abs() < slack && pace > needed.min(tuning.speed) - slack;
    let at_brink = ahead.dot(direction) < 2.0;
    match run_up.filter(|_| at_brink && !ready) {
        Some(start) => run(mover, (start - mover.position).truncate(), tuning.speed),
        None => Steering {
            jump: at_brink && ready,
            ..run(mover, if ahead.length() > CLOSE_REACH && !at_brink { ahead } else { level }, speed)
        },
    }
}

/// Covers the last stretch, to a point that is no node.
pub(super) fn approach(navigation: &Navigation, mover: &Mover, point: Vec3) -> Steering {
    let offset = point - mover.position;
    if mover.walker.water_level > 1 {
        return Steering { push: offset.normalize_or_zero(), ..Steering::default() };
    }
    if mover.walker.ground.is_none() {
        return Steering::level(glide(mover.position, mover.velocity, point, navigation.gravity, false));
    }
    let push = pilot::run(mover, (offset.truncate() * 10.0).clamp_length_max(mover.tuning.speed));
    Steering { jump: offset.z > SPACING && mover.velocity.length() < 100.0, ..Steering::level(push) }
}
