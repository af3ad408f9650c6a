//! Tells triggers who enters, stays inside and leaves. The record is kept on the visitor, so that it is restored
//! with a player who is stepped alone.

use brushfire_physics::Contents;

use super::Host;
use crate::{ActorId, World};

impl World {
    fn triggers_around(&self, id: ActorId, slots: &mut Vec<u32>) -> Vec<ActorId> {
        let Some(live) = self.get(id).filter(|live| live.actor.collides && live.actor.parent.is_none()) else {
            return Vec::new();
        };
        slots.clear();
        self.space.overlapping(self.bounds(live), Contents::TRIGGER, slots);
        let senses =
            |slot: &&u32| **slot != id.slot && (live.actor.walker.is_some() || self.keen_triggers.contains(**slot));
        slots.iter().filter(senses).filter_map(|slot| self.at(*slot)).map(|trigger| trigger.id).collect()
    }
}

impl Host {
    /// `visitors` are the actors other than walkers that moved in this tick.
    pub(super) fn visit_triggers(&self, mut visitors: Vec<ActorId>) {
        if self.world.borrow().keen_triggers.is_empty() {
            visitors.clear();
        }
        visitors.extend(self.taking_part(|world| &world.walkers));
        visitors.extend(self.taking_part(|world| &world.visitors));
        visitors.sort_unstable();
        visitors.dedup();
        let mut slots = Vec::new();
        for id in visitors {
            let mut world = self.world.borrow_mut();
            let now = world.triggers_around(id, &mut slots);
            let Some(live) = world.edit(id) else { continue };
            let before = std::mem::replace(&mut live.actor.inside, now.clone());
            world.visitors.set(id.slot, !now.is_empty());
            drop(world);

            let tell = |trigger: &ActorId, hook| {
                if self.world.borrow().get(id).is_some() {
                    self.tell_of(*trigger, hook, id);
                }
            };
            before.iter().filter(|trigger| !now.contains(trigger)).for_each(|trigger| tell(trigger, "leave"));
            now.iter().filter(|trigger| !before.contains(trigger)).for_each(|trigger| tell(trigger, "enter"));
            now.iter().for_each(|trigger| tell(trigger, "inside"));
        }
    }
}
