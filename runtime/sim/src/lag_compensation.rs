//! Lag compensation: a remote player's traces meet the others where that player saw them.

use std::collections::VecDeque;

use brushfire_physics::{Collider, Contents, Hit, Id, Space, Sweep};
use rustc_hash::FxHashMap;

use crate::{ActorId, World};

#[derive(Default)]
pub(crate) struct LagCompensation {
    /// One for each tick up to `latest`, with its sightings in slot order.
    moments: VecDeque<Vec<Sighting>>,
    latest: u64,
    /// The tick that each player is looking at.
    views: FxHashMap<ActorId, f64>,
    /// The colliders that one player saw elsewhere, kept for the other traces of their shot.
    rebuilt: Option<(ActorId, Space)>,
}

struct Sighting {
    id: ActorId,
    teleports: u32,
    collider: Collider,
}

impl LagCompensation {
    pub fn record_history(&mut self, world: &World, ticks: usize) {
        if std::mem::replace(&mut self.latest, world.tick()) + 1 != world.tick() {
            self.moments.clear();
        }
        let sighting = |(slot, collider): (Id, &Collider)| {
            let live =
                world.at(slot).filter(|_| collider.contents != Contents::TRIGGER && !world.is_level_geometry(slot))?;
            Some(Sighting { id: live.id, teleports: live.actor.teleports, collider: collider.clone() })
        };
        self.moments.extend((ticks > 0).then(|| world.space.colliders().into_iter().filter_map(sighting).collect()));
        self.moments.drain(..self.moments.len().saturating_sub(ticks));
        self.views.retain(|player, _| world.get(*player).is_some());
        self.rebuilt = None;
    }

    pub fn set_view_tick(&mut self, player: ActorId, tick: f64) {
        self.views.insert(player, tick);
    }

    fn seen_by(&mut self, world: &World, player: ActorId) -> Option<&Space> {
        let (tick, last) = (*self.views.get(&player)?, self.moments.len().checked_sub(1)?);
        self.rebuilt.take_if(|(viewer, _)| *viewer != player);
        let rebuild = || {
            let place = (last as f64 - (self.latest as f64 - tick)).clamp(0.0, last as f64);
            let (earlier, later) = (&self.moments[place as usize], &self.moments[place.ceil() as usize]);
            let mut space = Space::new();
            // One who has since come back to life elsewhere must not be hit where they died.
            let is_same = |it: &&Sighting| world.get(it.id).is_some_and(|live| live.actor.teleports == it.teleports);
            for sighting in earlier.iter().filter(|it| it.id != player).filter(is_same) {
                let Some(present) = world.space.get(sighting.id.slot) else { continue };
                let mut seen = Collider { contents: present.contents, ..sighting.collider.clone() };
                if let Ok(next) = later.binary_search_by_key(&sighting.id, |it| it.id) {
                    let (next, share) = (&later[next].collider, place.fract() as f32);
                    seen.position += (next.position - seen.position) * share;
                }
                if seen != *present {
                    space.set(sighting.id.slot, seen);
                }
            }
            (player, space)
        };
        let rebuilt = self.rebuilt.take().unwrap_or_else(rebuild);
        Some(&self.rebuilt.insert(rebuilt).1)
    }

    /// A trace for a hook of `actor`.
    pub fn trace(&mut self, world: &World, actor: Option<ActorId>, sweep: &Sweep, ignore: &dyn Fn(Id) -> bool) -> Hit {
        let viewer = actor.filter(|_| !self.views.is_empty()).map(|id| world.root(id));
        let Some(past) = viewer.and_then(|viewer| self.seen_by(world, viewer)) else {
            return world.space.trace(sweep, ignore);
        };
        let still = world.space.trace(sweep, &|slot| ignore(slot) || past.get(slot).is_some());
        // An earlier pellet of the same shot may have burst one.
        let moved = past.trace(sweep, &|slot| ignore(slot) || world.space.get(slot).is_none());
        let nearest = if moved.fraction < still.fraction { moved } else { still };
        Hit { start_solid: moved.start_solid || still.start_solid, ..nearest }
    }
}
