//! The modifier `time`, which slows or hurries one actor with all that it carries.

use brushfire_physics::Id;
use brushfire_physics::bodies::BodyState;
use glam::Vec3;

use super::{LiveActor, World};
use crate::{TICK_MICROS, TICK_SECONDS};

const FIGURE: &str = "time";
/// Any faster, and a walker's step would be too long to be sound.
const FASTEST: f32 = 4.0;
/// A slower rigid body stands still, since its velocity would be lost in rounding.
const SLOWEST_BODY: f32 = 0.01;

impl World {
    #[inline]
    pub(crate) fn has_time_scales(&self) -> bool {
        !self.time_scaled.is_empty()
    }

    /// The seconds that pass for an actor in one of the world's.
    #[inline]
    pub fn time_scale(&self, live: &LiveActor) -> f32 {
        if !self.has_time_scales() {
            return 1.0;
        }
        let carriers = std::iter::successors(Some(live), |it| self.get(it.actor.parent.as_ref()?.actor));
        carriers.map(|it| it.actor.modifier(FIGURE) as f32).product::<f32>().min(FASTEST)
    }

    /// Call after changing an actor's modifiers.
    pub(crate) fn index_time_scale(&mut self, slot: Id, member: bool) {
        let is_scaled = member && self.at(slot).is_some_and(|live| live.actor.modifiers.contains_key(FIGURE));
        self.time_scaled.set(slot, is_scaled);
    }

    /// Puts timers off by the part of this tick that does not pass for their actors.
    pub(crate) fn scale_timers(&mut self) {
        let mut scaled = Vec::from_iter(self.in_scope(|it| &it.time_scaled).into_iter().flat_map(|id| self.family(id)));
        scaled.sort_unstable();
        scaled.dedup();
        for id in scaled {
            let lost =
                self.get(id).map_or(0.0, |live| (1.0 - self.time_scale(live)) * TICK_MICROS as f32).round() as i64;
            self.index_timers(id.slot, false);
            let records = self.edit(id).into_iter().flat_map(|live| &mut live.actor.behaviours);
            records.flat_map(|it| &mut it.timers).for_each(|timer| timer.due = timer.due.saturating_add_signed(lost));
            self.index_timers(id.slot, true);
        }
    }

    /// All bodies step by the same time, so a scaled one is given the velocity that covers its own part of the way.
    /// Returns what [`Self::unscale_bodies`] takes after the step.
    pub(crate) fn scale_bodies(&mut self) -> Vec<(Id, f32, BodyState)> {
        let body = |live: &LiveActor| {
            let gravity = live.archetype.physics.as_ref()?.gravity;
            Some((live.id.slot, self.time_scale(live), self.bodies.pose(live.id.slot)?, gravity))
        };
        let bodies = Vec::from_iter(self.time_scaled.iter().filter_map(|slot| body(self.at(slot)?)));
        let scale = |(slot, scale, state, gravity): (Id, f32, BodyState, f32)| {
            let lift = Vec3::Z * gravity * TICK_SECONDS as f32 * (1.0 - scale * scale);
            self.bodies.set_pose(
                slot,
                BodyState { velocity: state.velocity * scale + lift, spin: state.spin * scale, ..state },
            );
            (slot, scale, state)
        };
        bodies.into_iter().map(scale).collect()
    }

    /// Also corrects the states that the step has reported.
    pub(crate) fn unscale_bodies(&mut self, scaled: Vec<(Id, f32, BodyState)>, moved: &mut [(Id, BodyState)]) {
        for (slot, scale, before) in &scaled {
            let after = self.bodies.pose(*slot).filter(|_| *scale >= SLOWEST_BODY);
            let after = after.map(|it| BodyState { velocity: it.velocity / scale, spin: it.spin / scale, ..it });
            self.bodies.set_pose(*slot, after.unwrap_or(*before));
        }
        for (slot, state) in moved.iter_mut().filter(|(slot, _)| self.time_scaled.contains(*slot)) {
            *state = self.bodies.pose(*slot).unwrap_or(*state);
        }
    }
}
