//! Tells triggers who enters, stays inside and leaves. The record is kept on the visitor, so that it is restored
//! with a player who is stepped alone.

use crate::host::Host;
use crate::{ActorId, World};

impl World {
    /// Returns whether that was a change.
    fn set_inside(&mut self, id: ActorId, trigger: ActorId, is_inside: bool) -> bool {
        let Some(inside) = self.edit(id).map(|live| &mut live.actor.inside) else { return false };
        match (inside.binary_search(&trigger), is_inside) {
            (Err(place), true) => inside.insert(place, trigger),
            (Ok(place), false) => _ = inside.remove(place),
            _ => return false,
        }
        let is_visitor = !inside.is_empty();
        self.visitors.set(id.slot, is_visitor);
        true
    }
}

/// `visitors` are the actors that flew or tumbled in this tick.
pub fn visit_triggers(host: &Host, mut visitors: Vec<ActorId>) {
    if host.world.borrow().any_actor_triggers.is_empty() {
        visitors.clear();
    }
    visitors.extend(host.world.borrow().in_scope(|world| &world.walkers));
    visitors.extend(host.world.borrow().in_scope(|world| &world.visitors));
    visitors.extend(host.world.borrow().travellers());
    visit_all(host, visitors, false);
    host.world.borrow_mut().paths.clear();
}

/// Reports an actor's way so far, before it strikes something or is removed, which may be the last of it.
pub fn visit_triggers_early(host: &Host, id: ActorId) {
    let world = host.world.borrow();
    if world.paths.has_moved(id) && !world.paths.reporting {
        let visitors = [vec![id], world.swept_by(id.slot)].concat();
        drop(world);
        visit_all(host, visitors, true);
    }
}

fn visit_all(host: &Host, mut visitors: Vec<ActorId>, is_early: bool) {
    visitors.sort_unstable();
    visitors.dedup();
    let mut slots = Vec::new();
    host.world.borrow_mut().paths.reporting = true;
    visitors.into_iter().for_each(|id| visit(host, id, is_early, &mut slots));
    host.world.borrow_mut().paths.reporting = false;
}

fn visit(host: &Host, id: ActorId, is_early: bool, slots: &mut Vec<u32>) {
    let (mut met, before, position) = {
        let world = host.world.borrow();
        let Some(live) = world.get(id).filter(|_| !world.is_read_only(id)) else { return };
        (world.encounters(id, slots), live.actor.inside.clone(), live.actor.position)
    };
    if before.is_empty() && met.around.is_empty() && met.crossed.is_empty() {
        return;
    }
    let cross = |trigger, hook, is_inside| {
        if host.world.borrow_mut().set_inside(id, trigger, is_inside) {
            host.send_actor(trigger, hook, id);
        }
    };
    // A trigger hears of each visitor once in a tick.
    let is_news = |trigger| {
        let reported = &mut host.world.borrow_mut().paths.reported;
        if is_early { reported.insert((id, trigger)) } else { !reported.contains(&(id, trigger)) }
    };
    let stay = |trigger| {
        if host.world.borrow().get(id).is_some() {
            host.send_actor(trigger, "inside", id);
        }
    };

    for trigger in before.into_iter().filter(|trigger| !met.around.contains(trigger)) {
        // It did not cross this one, as a later look at the same path would think.
        is_news(trigger);
        cross(trigger, "leave", false);
    }
    for trigger in std::mem::take(&mut met.crossed).into_iter().filter(|trigger| is_news(*trigger)) {
        cross(trigger, "enter", true);
        stay(trigger);
        cross(trigger, "leave", false);
        // One that has been sent elsewhere never gets to the rest of its path.
        if host.world.borrow().get(id).is_none_or(|live| live.actor.position != position) {
            return host.world.borrow_mut().paths.forget_legs(id);
        }
    }
    met.around.iter().for_each(|trigger| cross(*trigger, "enter", true));
    met.around.into_iter().filter(|trigger| is_news(*trigger)).for_each(stay);
}
