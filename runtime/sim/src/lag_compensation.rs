//! Lag compensation: a remote player's traces meet the others where that player saw them.

use std::collections::VecDeque;
use std::rc::Rc;

use brushfire_physics::{Collider, Contents, Hit, Id, Space, Sweep};
use rustc_hash::FxHashMap;

use crate::world::Posture;
use crate::{ActorId, World};

#[derive(Default)]
pub(crate) struct LagCompensation {
    /// The colliders of each tick up to `latest`, each in slot order.
    history: VecDeque<Rc<[PastCollider]>>,
    latest: u64,
    /// The tick that each player is looking at.
    view_ticks: FxHashMap<ActorId, f64>,
    /// What one player saw, kept for the other traces of their shot.
    rebuilt: Option<(ActorId, PastView)>,
}

#[derive(Default)]
struct PastView {
    /// The colliders that were elsewhere.
    space: Space,
    postures: FxHashMap<Id, Posture>,
}

struct PastCollider {
    id: ActorId,
    teleports: u32,
    collider: Collider,
    posture: Posture,
}

impl LagCompensation {
    pub fn copy(&self) -> Self {
        Self { history: self.history.clone(), latest: self.latest, view_ticks: self.view_ticks.clone(), rebuilt: None }
    }

    pub fn record_history(&mut self, world: &World, ticks: usize) {
        if std::mem::replace(&mut self.latest, world.tick()) + 1 != world.tick() {
            self.history.clear();
        }
        let past = |(slot, collider): (Id, &Collider)| {
            let live =
                world.at(slot).filter(|_| collider.contents != Contents::TRIGGER && !world.is_level_geometry(slot))?;
            Some(PastCollider {
                id: live.id,
                teleports: live.actor.teleports,
                collider: collider.clone(),
                posture: world.posture(live),
            })
        };
        self.history.extend((ticks > 0).then(|| world.space.colliders().into_iter().filter_map(past).collect()));
        self.history.drain(..self.history.len().saturating_sub(ticks));
        self.view_ticks.retain(|player, _| world.get(*player).is_some());
        self.rebuilt = None;
    }

    pub fn set_view_tick(&mut self, player: ActorId, tick: f64) {
        self.view_ticks.insert(player, tick);
    }

    fn seen_by(&mut self, world: &World, player: ActorId) -> Option<&PastView> {
        let (tick, last) = (*self.view_ticks.get(&player)?, self.history.len().checked_sub(1)?);
        self.rebuilt.take_if(|(viewer, _)| *viewer != player);
        let rebuild = || {
            let place = (last as f64 - (self.latest as f64 - tick)).clamp(0.0, last as f64);
            let (earlier, later) = (&self.history[place as usize], &self.history[place.ceil() as usize]);
            let mut view = PastView::default();
            // One who has since come back to life elsewhere must not be hit where they died.
            let is_same =
                |it: &&PastCollider| world.get(it.id).is_some_and(|live| live.actor.teleports == it.teleports);
            for past in earlier.iter().filter(|it| it.id != player).filter(is_same) {
                let Some(present) = world.space.get(past.id.slot) else { continue };
                let mut seen = Collider { contents: present.contents, ..past.collider.clone() };
                if let Ok(next) = later.binary_search_by_key(&past.id, |it| it.id) {
                    let (next, share) = (&later[next].collider, place.fract() as f32);
                    seen.position += (next.position - seen.position) * share;
                }
                let mut posture = past.posture.clone();
                posture.position = seen.position;
                view.postures.insert(past.id.slot, posture);
                if seen != *present {
                    view.space.set(past.id.slot, seen);
                }
            }
            (player, view)
        };
        let rebuilt = self.rebuilt.take().unwrap_or_else(rebuild);
        Some(&self.rebuilt.insert(rebuilt).1)
    }

    /// A trace for a hook of `actor`, and how whoever it hit stood then.
    pub fn trace(
        &mut self,
        world: &World,
        actor: Option<ActorId>,
        sweep: &Sweep,
        ignore: &dyn Fn(Id) -> bool,
    ) -> (Hit, Option<Posture>) {
        let viewer = actor.filter(|_| !self.view_ticks.is_empty()).map(|id| world.root(id));
        let Some(past) = viewer.and_then(|viewer| self.seen_by(world, viewer)) else {
            return (world.space.trace(sweep, ignore), None);
        };
        let still = world.space.trace(sweep, &|slot| ignore(slot) || past.space.get(slot).is_some());
        // An earlier pellet of the same shot may have burst one.
        let moved = past.space.trace(sweep, &|slot| ignore(slot) || world.space.get(slot).is_none());
        let nearest = if moved.fraction < still.fraction { moved } else { still };
        let posture = nearest.id.and_then(|slot| past.postures.get(&slot)).cloned();
        (Hit { start_solid: moved.start_solid || still.start_solid, ..nearest }, posture)
    }
}
