//! Keeps a walker's course on the actor that it was told to go to, until it is there.

use brushfire_physics::navigation::{NavGraph, PathFollower, PathGoal, PathStatus};
use brushfire_physics::{Aabb, Contents, Sweep};
use glam::Vec3;

use crate::{LiveActor, World};

/// It is at something solid when their boxes are this near.
const BESIDE: f32 = 16.0;
/// It is at anything else when its middle is this near to the other's, seen from above.
const UPON: f32 = 12.0;
/// Where it can get no nearer, this gap between their boxes will do.
const WITHIN_REACH: f32 = 32.0;
/// Each new goal may cost a search of the graph, so one is picked only every so many ticks.
const TICKS_BETWEEN_GOALS: u64 = 8;

pub(super) struct Pursuit<'a> {
    pub world: &'a World,
    pub walker: &'a LiveActor,
    pub target: &'a LiveActor,
}

impl Pursuit<'_> {
    /// The place to head for. A brush model's position is the map's origin, and the middle of a solid cannot be reached.
    pub fn point(&self) -> Vec3 {
        let bounds = self.world.bounds(self.target);
        match (&self.target.actor.walker, self.is_solid()) {
            (Some(_), _) => self.target.actor.position,
            (None, true) => bounds.nearest_point(self.walker.actor.position),
            (None, false) => bounds.center(),
        }
    }

    /// Call after the follower has steered. Returns whether the pursuit goes on.
    pub fn update(&self, follower: &mut PathFollower, navigation: &NavGraph) -> bool {
        let (point, progress) = (self.point(), follower.progress);
        let is_under = (point - self.walker.actor.position).truncate().length() < UPON;
        let is_there = if self.is_solid() { self.is_within(BESIDE) } else { is_under && self.is_within(WITHIN_REACH) };
        let is_still = self.target.actor.velocity == Vec3::ZERO;
        let has_tried = matches!(follower.course, PathGoal::To { point: goal, .. } if goal.distance(point) < UPON);
        let end = match progress {
            _ if is_there => Some(PathStatus::Arrived),
            PathStatus::Arrived if self.is_within(WITHIN_REACH) => Some(PathStatus::Arrived),
            PathStatus::Arrived if has_tried && is_still => Some(PathStatus::Blocked),
            // One who is in the air may yet come down somewhere that can be reached.
            PathStatus::Blocked if is_still || self.target.on_ground() => Some(PathStatus::Blocked),
            _ => None,
        };
        let is_due = (self.world.tick() + u64::from(self.walker.id.slot)).is_multiple_of(TICKS_BETWEEN_GOALS);
        match end {
            Some(end) => follower.finish(navigation, end),
            None if is_due || progress != PathStatus::Moving => {
                follower.chase(navigation, self.walker.actor.position, point)
            }
            None => {}
        }
        end.is_none() && follower.progress == PathStatus::Moving
    }

    fn is_solid(&self) -> bool {
        self.world.space.get(self.target.id.slot).is_some_and(|it| it.all_contents().intersects(Contents::MASK_PLAYER))
    }

    /// Whether their boxes are this near, with no wall between.
    pub fn is_within(&self, distance: f32) -> bool {
        let [own, other]: [Aabb; 2] = [self.walker, self.target].map(|live| self.world.bounds(live));
        let gap = (other.mins - own.maxs).max(own.mins - other.maxs).max(Vec3::ZERO);
        let line = Sweep::ray(own.center(), other.nearest_point(own.center()), Contents::SOLID);
        gap.length() <= distance && {
            let hit = self.world.space.trace(&line, &|slot| slot == self.target.id.slot);
            // A point may lie in the floor itself.
            hit.position.distance(line.to) < 1.0
        }
    }
}
