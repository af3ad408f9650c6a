//! The jitter buffer, and the keeping of a replica in line with it.

use std::collections::BTreeMap;
use std::sync::Arc;

use brushfire_sim::{ActorId, Detail, Sim, TICK_SECONDS, Whereabouts, angles_of_rotation, rotation};
use glam::Vec3;

use crate::wire::image::Image;
use crate::wire::snapshot::Frame;

/// More than the longest buffer. They pile up only while nothing is being shown.
const MOMENTS_KEPT: usize = 128;
/// An actor whose news is late goes on in a straight line for at most this many ticks.
const LONGEST_GUESS: u32 = 40;

/// The newest that was known of each actor at one tick.
#[derive(Default)]
pub struct Moment {
    pub tick: u32,
    /// By slot, with the tick that each is from.
    images: BTreeMap<u32, (Arc<Image>, u32)>,
    players: Vec<ActorId>,
    pub player: Option<ActorId>,
}

impl Moment {
    pub fn image(&self, slot: u32) -> Option<&Image> {
        self.images.get(&slot).map(|(image, _)| &**image)
    }

    fn whereabouts(&self, (image, then): &(Arc<Image>, u32)) -> Whereabouts {
        let (known, seconds) =
            (image.whereabouts(), (self.tick - then).min(LONGEST_GUESS) as f32 * TICK_SECONDS as f32);
        Whereabouts { position: known.position + known.velocity * seconds, ..known }
    }
}

#[derive(Default)]
pub struct Buffer {
    moments: BTreeMap<u32, Arc<Moment>>,
}

impl Buffer {
    pub fn add(&mut self, tick: u32, frame: Frame, deferred: impl Iterator<Item = u32>) {
        let mut images: BTreeMap<_, _> = frame.images.into_iter().map(|(slot, image)| (slot, (image, tick))).collect();
        // For these, the frame has only what its baseline had. The last moment may know better.
        if let Some((_, earlier)) = self.moments.range(..tick).next_back() {
            images.extend(deferred.filter_map(|slot| Some((slot, earlier.images.get(&slot)?.clone()))));
        }
        self.moments.insert(tick, Arc::new(Moment { tick, images, players: frame.players, player: frame.player }));
        if self.moments.len() > MOMENTS_KEPT {
            self.moments.pop_first();
        }
    }

    pub fn newest(&self) -> Option<&Arc<Moment>> {
        self.moments.values().next_back()
    }

    /// The moments on either side of a time. Those before them are dropped.
    pub fn around(&mut self, time: f64) -> Option<(Arc<Moment>, Option<Arc<Moment>>)> {
        while self.moments.keys().nth(1).is_some_and(|second| f64::from(*second) <= time) {
            self.moments.pop_first();
        }
        let mut moments = self.moments.values().cloned();
        Some((moments.next()?, moments.next()))
    }
}

/// What has been put into the replica.
#[derive(Default)]
pub struct Mirror {
    images: BTreeMap<u32, Arc<Image>>,
    /// The ticks of the moments that the player and the others were taken from.
    pub ticks: Option<(u32, u32)>,
}

impl Mirror {
    /// The player and what they carry come from `own`, and the rest from `others`. A new `own` undoes all prediction.
    pub fn reflect(&mut self, sim: &mut Sim, own: &Moment, others: &Moment, lead: u64) {
        let before = self.ticks.replace((own.tick, others.tick));
        if before == self.ticks {
            return;
        }
        let is_own_new = before.is_none_or(|(tick, _)| tick != own.tick);
        let part = |moment: &Moment, whole| {
            let images = moment.images.iter().filter(move |(_, (image, _))| (image.detail == Detail::Whole) == whole);
            images.map(|(slot, (image, _))| (*slot, image.clone())).collect::<Vec<_>>()
        };
        let wanted: BTreeMap<_, _> = part(others, false).into_iter().chain(part(own, true)).collect();
        let is_in_place = |slot, new: &Image| {
            let kind = |image: &Image| (image.id, image.detail, image.teleports());
            let is_same = self.images.get(slot).is_some_and(|old| kind(old) == kind(new) && old.parts == new.parts);
            is_same && !(is_own_new && new.detail == Detail::Whole)
        };
        let changed: Vec<_> =
            wanted.iter().filter(|(slot, new)| !is_in_place(slot, new)).map(|it| it.1.portrait()).collect();
        let emptied: Vec<_> = self.images.keys().copied().filter(|slot| !wanted.contains_key(slot)).collect();
        // The player has joined by `own`, though perhaps not by `others`.
        let mut players = others.players.clone();
        players.extend(own.player.filter(|player| !others.players.contains(player)));
        sim.mirror(&emptied, &changed, &players, lead);
        self.images = wanted;
    }

    /// Puts the actors where they were at a time from `earlier` to `later`. `all` includes the player.
    pub fn place(&self, sim: &mut Sim, earlier: &Moment, later: Option<&Moment>, time: f64, all: bool) {
        let is_shown = |image: &Image| image.detail == Detail::Outward || all && image.detail == Detail::Whole;
        for (slot, entry @ (image, _)) in earlier.images.iter().filter(|(_, (image, _))| is_shown(image)) {
            let Some((now, is_walker)) =
                sim.world().get(image.id).map(|it| (Whereabouts::of(&it.actor), it.actor.walker.is_some()))
            else {
                continue;
            };
            let mut wanted = earlier.whereabouts(entry);
            let goes_on = |(next, _): &&(Arc<Image>, _)| {
                (next.id, next.detail, next.teleports()) == (image.id, image.detail, image.teleports())
            };
            if let Some((later, next)) = later.zip(later.and_then(|later| later.images.get(slot).filter(goes_on))) {
                let share = (time - f64::from(earlier.tick)) / f64::from(later.tick - earlier.tick);
                wanted = between(wanted, later.whereabouts(next), share.clamp(0.0, 1.0) as f32, is_walker);
            }
            if wanted != now && self.images.get(slot).is_some_and(|it| it.detail == image.detail) {
                sim.set_whereabouts(image.id, wanted);
            }
        }
    }
}

fn between(from: Whereabouts, to: Whereabouts, share: f32, is_walker: bool) -> Whereabouts {
    let turn: Vec3 = (to.angles - from.angles).map(|degrees| degrees - (degrees / 360.0).round() * 360.0);
    // A walker's pitch and yaw mean something apart. A tumbling thing's angles can flip while it barely turns.
    let angles = match is_walker || turn == Vec3::ZERO {
        true => from.angles + turn * share,
        false => angles_of_rotation(rotation(from.angles).slerp(rotation(to.angles), share)),
    };
    let position = from.position + (to.position - from.position) * share;
    Whereabouts { position, velocity: from.velocity + (to.velocity - from.velocity) * share, angles }
}
