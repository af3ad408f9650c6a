//! Sorts the world by who may know of what. Each actor is looked at and portrayed once, for all the clients.

use std::cell::OnceCell;
use std::sync::Arc;

use brushfire_physics::Aabb;
use brushfire_sim::natives::{Look, Shape};
use brushfire_sim::{ActorId, Cause, Data, Detail, Event, Level, Live, Sim, World};
use glam::Vec3;
use rustc_hash::FxHashMap;

use super::sight::{self, Clusters, Viewer};
use crate::wire::encode;
use crate::wire::events::Told;
use crate::wire::image::Image;
use crate::wire::snapshot::Frame;

/// How far a model, an effect or a moment's movement may reach past an actor's box.
const OVERHANG: f32 = 48.0;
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
    is_audible: bool,
    /// The map put it there, so its place is no secret.
    is_fixture: bool,
}

#[derive(Default)]
pub struct Survey {
    subjects: Vec<Subject>,
    walls: Option<Arc<Level>>,
    gallery: Gallery,
}

#[derive(Default)]
struct Gallery {
    images: FxHashMap<(u32, u8), Arc<Image>>,
    earlier: FxHashMap<(u32, u8), Arc<Image>>,
}

impl Gallery {
    /// What has not changed stays the same `Arc`, which is quick to compare and is held once by all the frames.
    fn image(&mut self, sim: &Sim, live: &Live, detail: Detail) -> Arc<Image> {
        let key = (live.id.slot, detail as u8);
        let portray = || {
            let is_fine = is_brush(live) || !live.form.look.shows() && live.actor.walker.is_none();
            let mut image = Image::new(sim.portray(live, detail), is_fine);
            match self.earlier.remove(&key) {
                Some(earlier) if *earlier == image => return earlier,
                Some(earlier) if earlier.parts == image.parts => image.parts = earlier.parts.clone(),
                _ => {}
            }
            Arc::new(image)
        };
        self.images.entry(key).or_insert_with(portray).clone()
    }
}

fn is_brush(live: &Live) -> bool {
    live.form.physics.as_ref().is_some_and(|physics| physics.shape == Shape::Bsp)
}

/// Whether it is seen or heard from anywhere at all.
fn is_ambient(look: &Look) -> bool {
    let is_music = look.audio.as_ref().is_some_and(|it| it.everywhere || it.music || it.fade_in > 0.0);
    let is_level = look.mesh.as_ref().and_then(|it| it.mesh.as_ref()).is_some_and(|path| {
        let path = path.to_ascii_lowercase();
        path.starts_with('*') || [".bsp", ".map", ".pk3"].iter().any(|extension| path.ends_with(extension))
    });
    is_music || is_level || look.sky.is_some() || look.fog.is_some() || look.terrain.is_some() || look.water.is_some()
}

fn reach(look: &Look) -> f32 {
    OVERHANG * look.scale.abs().max_element().max(1.0) + look.light.as_ref().map_or(0.0, |light| light.radius)
}

impl Survey {
    pub fn renew(&mut self, sim: &Sim) {
        let world = sim.world();
        self.walls = sight::walls(&world);
        self.gallery.earlier = std::mem::take(&mut self.gallery.images);
        let roots = world.actors().filter(|live| live.actor.parent.is_none());
        self.subjects = roots.map(|live| self.subject(sim, &world, live)).collect();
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
            let has_echo = root.actor.last_noise().is_some_and(|tick| tick + ECHO_TICKS > world.tick());
            Place {
                position: root.actor.position,
                clusters: sight::clusters(self.walls.as_deref(), bounds),
                is_audible: has_echo || looks().any(|look| look.audio.is_some()),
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
        for Subject { id, family, place, is_player, owner } in &self.subjects {
            let mut image = |id, detail| world.get(id).map(|live| self.gallery.image(sim, live, detail));
            let told = family.iter().filter(|(_, is_told)| *is_told).map(|(id, _)| *id);
            let is_noticed = |it: &Place| it.is_audible && viewer.hears(it.position) || viewer.sees(&it.clusters);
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

pub struct Happening {
    pub tick: u32,
    pub event: Event,
    pub cause: Option<Cause>,
    clusters: OnceCell<Clusters>,
    told: OnceCell<Arc<[u8]>>,
}

impl Happening {
    pub fn new(tick: u32, event: Event, cause: Option<Cause>) -> Self {
        Self { tick, event, cause, clusters: OnceCell::new(), told: OnceCell::new() }
    }

    pub fn told(&self) -> Arc<[u8]> {
        self.told.get_or_init(|| Told::of(&self.event).map(|told| encode(&told)).unwrap_or_default().into()).clone()
    }

    pub fn reaches(&self, sim: &Sim, viewer: &Viewer) -> bool {
        let is_seen = |from: Vec3, to: Vec3, reach| {
            let bounds = Aabb::new(from.min(to), from.max(to)).expanded(Vec3::splat(reach));
            viewer.sees(self.clusters.get_or_init(|| sight::clusters(viewer.walls.as_deref(), bounds)))
        };
        match &self.event {
            Event::Sound(sound) if sound.only_for.is_some() => sound.only_for == viewer.player,
            Event::Sound(sound) => sound.position.is_none_or(|position| viewer.hears(position)),
            Event::Effect(effect) => sim.catalog().form(&effect.definition).is_some_and(|form| {
                is_ambient(&form.look)
                    || form.look.audio.is_some() && viewer.hears(effect.position)
                    || is_seen(effect.position, effect.to.unwrap_or(effect.position), reach(&form.look))
            }),
            Event::Emitted { data: data @ Data::Table(fields), .. }
                if let Some(&Data::Vector(position)) = data.field("position") =>
            {
                let names_viewer = |(_, value): &(Data, Data)| Some(value) == viewer.player.map(Data::Actor).as_ref();
                fields.iter().any(names_viewer) || is_seen(position, position, OVERHANG)
            }
            Event::Emitted { .. } => true,
            Event::Printed(_) | Event::MapRequested(_) => false,
        }
    }
}
