//! Keeps steered walkers from jamming each other. Whoever is nearer their goal goes first, and the others stand back.

use brushfire_physics::Contents;
use brushfire_physics::movement::heading;
use brushfire_physics::navigation::Steering;
use glam::{Vec2, Vec3};

use crate::world::Autopilot;
use crate::{LiveActor, World};

/// Walkers whose boxes are this near are in each other's way.
const ELBOW_ROOM: Vec3 = Vec3::new(6.0, 6.0, -1.0);
/// One that makes less than this share of its speed is held up.
const HELD_UP: f32 = 0.5;
/// The cosine within which one is heading at another.
const HEADING_AT: f32 = 0.3;

/// Players are left alone: they are few, and dodge by their own scripts.
pub fn make_way(world: &World, live: &LiveActor, autopilot: &mut Autopilot, steering: &mut Steering) {
    let (push, speed) = (steering.push.truncate(), live.tuning().map_or(0.0, |tuning| tuning.speed));
    let is_held_up = live.actor.velocity.truncate().dot(push) < HELD_UP * speed * push.length_squared();
    if !is_held_up || world.players().contains(&live.id) {
        return;
    }
    let (mut near, mut aside) = (Vec::new(), Vec2::ZERO);
    world.space.nearby(world.bounds(live).expanded(ELBOW_ROOM), Contents::BODY, &mut near);
    let others = near.into_iter().filter(|slot| *slot != live.id.slot).filter_map(|slot| world.at(slot));
    for other in others.filter(|other| Some(other.id) != autopilot.target) {
        let toward = (other.actor.position - live.actor.position).truncate().normalize_or_zero();
        let is_ahead = push.normalize_or_zero().dot(toward) > HEADING_AT;
        match course_of(other) {
            Some((rank, course)) if rank < (autopilot.follower.best_cost, live.id.slot) => {
                // Waiting is no sign of being stuck.
                autopilot.follower.elapsed = 0.0;
                if course.dot(toward) < HEADING_AT {
                    aside -= toward;
                }
            }
            None if is_ahead => aside += toward.perp() * toward.perp_dot(push).signum(),
            _ => {}
        }
    }
    if aside != Vec2::ZERO {
        steering.push = aside.normalize_or_zero().extend(steering.push.z);
    }
}

/// Its place in the queue and the way that it is pushing, unless it stands still or is not steered by an autopilot.
fn course_of(live: &LiveActor) -> Option<((u16, u32), Vec2)> {
    let controller = live.actor.controller.as_ref()?;
    let (input, rank) = (controller.input, (controller.autopilot.as_ref()?.follower.best_cost, live.id.slot));
    let ahead = heading(input.yaw);
    Some((rank, (ahead * input.forward - ahead.perp() * input.right).try_normalize()?))
}
