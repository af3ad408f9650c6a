//! Moves a solid actor so that it carries its riders and shoves walkers out of its way.

use brushfire_physics::{Aabb, Contents, Sweep};
use glam::Vec3;

use super::{ActorId, World};
use crate::rotation;

/// Rounding can leave a carried box a hair inside a turning surface; these nudges free it.
const NUDGES: [Vec3; 2] = [Vec3::ZERO, Vec3::new(0.0, 0.0, 0.25)];

impl World {
    /// Returns the walker that has nowhere to go, and then moves nothing.
    pub(crate) fn push(&mut self, id: ActorId, position: Vec3, angles: Vec3) -> Option<ActorId> {
        let actor = &mut self.edit(id)?.actor;
        let (from, old_angles) = (actor.position, actor.angles);
        (actor.position, actor.angles) = (position, angles);
        self.replace(id);
        let reach = self.space.bounds(id.slot)?;
        let turn = rotation(angles) * rotation(old_angles).inverse();

        let mut moved = Vec::new();
        for walker in self.members(&self.walkers) {
            let Some(live) = self.get(walker).filter(|live| live.actor.collides) else { continue };
            let (start, bounds) = (live.actor.position, live.walker_bounds().unwrap_or(Aabb::POINT));
            let rides = live.actor.walker.as_ref().is_some_and(|it| it.ground == Some(id.slot));
            let near = (start + bounds.mins).cmple(reach.maxs).all() && (start + bounds.maxs).cmpge(reach.mins).all();
            if !(rides || near && self.is_stuck(start, bounds, &|other| other != id.slot)) {
                continue;
            }
            // Others on the same platform have yet to move, so only solids count.
            let is_free = |at: &Vec3| {
                !self.is_stuck(*at, bounds, &|other| self.at(other).is_some_and(|it| it.actor.walker.is_some()))
            };
            let carried =
                if angles == old_angles { start + (position - from) } else { position + turn * (start - from) };
            let Some(end) = NUDGES.iter().map(|nudge| carried + *nudge).chain([start]).find(is_free) else {
                for (other, start) in moved {
                    self.set_position(other, start);
                }
                let actor = &mut self.edit(id)?.actor;
                (actor.position, actor.angles) = (from, old_angles);
                self.replace(id);
                return Some(walker);
            };
            self.set_position(walker, end);
            moved.push((walker, start));
        }
        None
    }

    fn is_stuck(&self, at: Vec3, bounds: Aabb, ignore: &dyn Fn(u32) -> bool) -> bool {
        self.space.trace(&Sweep { from: at, to: at, bounds, mask: Contents::MASK_PLAYER }, ignore).start_solid
    }
}
