//! Sorts the world by who may know of what. Each actor is looked at and portrayed once for all the clients, and again
//! only when something has touched it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use brushfire_sim::natives::{Look, Shape};
use brushfire_sim::{ActorId, Detail, Level, Live, Sim, World};
use glam::Vec3;
use rustc_hash::FxHashMap;

use super::sight::{self, Clusters, Viewer, is_ambient, reach};
use crate::wire::image::Image;
use crate::wire::snapshot::Frame;

/// A script that keeps hold of another actor's state can change it unseen, so each is looked at again after this many
/// snapshots whatever happens.
const TURNS: u32 = 64;
/// Ticks for which an actor that has made a sound counts as audible.
const ECHO_TICKS: u64 = 60;

/// An actor that nothing carries.
struct Subject {
    id: ActorId,
    /// With all that it carries, and whether an onlooker is told of each.
    family: Vec<(ActorId, bool)>,
    /// None if it matters wherever one is.
    place: Option<Place>,
    is_player: bool,
    /// The player who is behind it.
    owner: Option<ActorId>,
}

struct Place {
    position: Vec3,
    clusters: Clusters,
    /// The tick from which it is silent.
    audible_until: u64,
    /// The map put it there, so its place is no secret.
    is_fixture: bool,
}

#[derive(Default)]
pub struct Survey {
    /// By slot.
    subjects: BTreeMap<u32, Subject>,
    walls: Option<Arc<Level>>,
    gallery: Gallery,
}

/// By slot, an image for each [`Detail`] that has been asked for.
#[derive(Default)]
struct Gallery(FxHashMap<u32, [Option<Hung>; 3]>);

struct Hung {
    image: Arc<Image>,
    is_current: bool,
}

impl Gallery {
    /// What has not changed stays the same `Arc`, which is quick to compare and is held once by all the frames.
    fn image(&mut self, sim: &Sim, world: &World, id: ActorId, detail: Detail) -> Option<Arc<Image>> {
        let place = &mut self.0.entry(id.slot).or_default()[detail as usize];
        if let Some(Hung { image, is_current: true }) = place {
            return Some(image.clone());
        }
        let live = world.get(id)?;
        let is_fine = is_brush(live) || !live.form.look.shows() && live.actor.walker.is_none();
        let mut image = Image::new(sim.portray(live, detail), is_fine);
        let image = match place.take().map(|hung| hung.image) {
            Some(earlier) if *earlier == image => earlier,
            earlier => {
                earlier.filter(|it| it.parts == image.parts).inspect(|it| image.parts = it.parts.clone());
                Arc::new(image)
            }
        };
        Some(place.insert(Hung { image, is_current: true }).image.clone())
    }

    fn outdate(&mut self, world: &World, slot: u32) {
        if world.at(slot).is_none() {
            self.0.remove(&slot);
        }
        self.0.get_mut(&slot).into_iter().flatten().flatten().for_each(|hung| hung.is_current = false);
    }
}

fn is_brush(live: &Live) -> bool {
    live.form.physics.as_ref().is_some_and(|physics| physics.shape == Shape::Bsp)
}

impl Survey {
    pub fn renew(&mut self, sim: &Sim, sequence: u32) {
        let (world, walls) = (sim.world(), sight::walls(&sim.world()));
        let same_walls = walls.as_ref().map(Arc::as_ptr) == self.walls.as_ref().map(Arc::as_ptr);
        self.walls = walls;
        let mut slots = world.take_touched().filter(|_| same_walls).unwrap_or_else(|| {
            self.subjects.clear();
            world.actors().map(|live| live.id.slot).chain(self.gallery.0.keys().copied()).collect()
        });
        slots.extend(self.gallery.0.keys().filter(|slot| *slot % TURNS == sequence % TURNS));
        let mut roots = BTreeSet::new();
        for slot in slots {
            self.gallery.outdate(&world, slot);
            self.subjects.remove(&slot);
            roots.extend(world.at(slot).map(|live| world.root(live.id)));
        }
        for root in roots.into_iter().filter_map(|id| world.get(id)) {
            if !(sim.concerns_nobody(root) && root.children.is_empty()) {
                self.subjects.insert(root.id.slot, self.subject(sim, &world, root));
            }
        }
    }

    fn subject(&self, sim: &Sim, world: &World, root: &Live) -> Subject {
        let (mut members, mut next) = (vec![(root, true)], 0);
        while let Some(&(member, is_told)) = members.get(next) {
            let children = member.children.iter().filter_map(|id| world.get(*id));
            members.extend(children.map(|child| (child, is_told && child.actor.visible)));
            next += 1;
        }
        let is_player = world.players().contains(&root.id);
        let looks = || members.iter().filter(|(_, is_told)| *is_told).map(|(live, _)| &live.form.look);
        let has_body = root.actor.walker.is_some() || root.form.motion.is_some() || looks().any(Look::shows);
        let is_everywhere = is_brush(root) || looks().any(is_ambient) || sim.concerns_everyone(root);
        let place = (is_player || has_body && !is_everywhere).then(|| {
            let bounds = world.bounds(root).expanded(Vec3::splat(looks().map(reach).fold(0.0, f32::max)));
            let echo_ends = root.actor.last_noise().map_or(0, |tick| tick + ECHO_TICKS);
            Place {
                position: root.actor.position,
                clusters: sight::clusters(self.walls.as_deref(), bounds),
                audible_until: if looks().any(|look| look.audio.is_some()) { u64::MAX } else { echo_ends },
                is_fixture: root.actor.is_placed() && root.actor.walker.is_none(),
            }
        });
        let family = members.iter().map(|(live, is_told)| (live.id, *is_told)).collect();
        Subject { id: root.id, family, place, is_player, owner: root.actor.owner.map(|owner| world.root(owner)) }
    }

    pub fn viewer(&self, sim: &Sim, player: Option<ActorId>) -> Viewer {
        Viewer::new(&sim.world(), player, self.walls.clone())
    }

    /// What the viewer should know, each with its distance if it may wait for a later snapshot.
    pub fn select(&mut self, sim: &Sim, viewer: &Viewer, known: &Frame) -> Vec<(Arc<Image>, Option<f32>)> {
        let (world, mut selected) = (sim.world(), Vec::new());
        let own = viewer.player.map(|player| world.root(player));
        for Subject { id, family, place, is_player, owner } in self.subjects.values() {
            let mut image = |id, detail| self.gallery.image(sim, &world, id, detail);
            let told = family.iter().filter(|(_, is_told)| *is_told).map(|(id, _)| *id);
            let is_noticed =
                |it: &Place| world.tick() < it.audible_until && viewer.hears(it.position) || viewer.sees(&it.clusters);
            if Some(*id) == own {
                selected.extend(family.iter().filter_map(|(id, _)| Some((image(*id, Detail::Whole)?, None))));
            } else if place.as_ref().is_none_or(is_noticed) || own.is_some() && *owner == own {
                let distance = place.as_ref().map_or(0.0, |place| viewer.distance(place.position));
                let distance = Some(distance).filter(|_| !is_player);
                selected.extend(told.filter_map(|id| Some((image(id, Detail::Outward)?, distance))));
            } else if *is_player {
                selected.extend(image(*id, Detail::Veiled).map(|image| (image, None)));
            } else if let Some(place) = place.as_ref().filter(|place| place.is_fixture) {
                // It stays as it was last seen, so that it need not be sent whole each time a corner is turned.
                for now in told.filter_map(|id| image(id, Detail::Outward)) {
                    let remembered = known.images.get(&now.id.slot).filter(|then| !now.has_moved_from(then));
                    selected.push((remembered.cloned().unwrap_or(now), Some(viewer.distance(place.position))));
                }
            }
        }
        selected
    }
}
