//! Steps the rigid bodies under the joints that actors make between them.

use brushfire_physics::Id;
use brushfire_physics::bodies::{Joint, StepReport};

use super::World;
use crate::ActorId;

impl World {
    pub(crate) fn step_jointed_bodies(&mut self, riders: &[(Id, Id)], dt: f32) -> StepReport {
        let live = |slot: u32| self.actors.get(slot as usize)?.as_ref().filter(|live| !live.removed);
        let slot_of = |id: ActorId| live(id.slot).filter(|live| live.id == id).map(|_| id.slot);
        let joints = self.joints.iter().filter_map(|id| {
            let joint = live(id)?.actor.joint.as_deref()?;
            let other = joint.other.map_or(Some(None), |other| slot_of(other).map(Some))?;
            Some(Joint { id, one: slot_of(joint.one)?, other, spec: &joint.spec })
        });
        self.bodies.step(&self.space, riders, &Vec::from_iter(joints), dt)
    }
}
