//! Between the picture and the world: where a point shows, and what is under a pixel.

use brushfire_physics::{Aabb, Contents, Sweep};
use brushfire_render::{Camera, Transform};
use brushfire_sim::natives::Shape;
use brushfire_sim::{ActorId, LiveActor, World, rotation};
use brushfire_view::{Previewer, Subject};
use egui::{Pos2, Rect};
use glam::Vec3;

const REACH: f32 = 16_384.0;
/// Half the size that a small actor, or one with no shape, counts as.
const SMALLEST_TARGET: f32 = 12.0;
/// How far in front of a surface something is put, which clears a player's box.
const CLEARANCE: f32 = 40.0;
/// How far ahead something is put at most.
const PLACING_REACH: f32 = 400.0;
const SURFACE_GAP: f32 = 0.125;

/// The camera, and where its picture is among the panels.
#[derive(Clone, Copy)]
pub struct Picker {
    pub camera: Camera,
    pub picture: Rect,
    /// The actor that the camera is in or behind, which is never in the way.
    pub viewer: Option<ActorId>,
}

impl Picker {
    /// Points of the picture for a unit sideways at a unit's distance.
    fn scale(&self) -> f32 {
        self.picture.width() / 2.0 / (self.camera.fov.to_radians() / 2.0).tan()
    }

    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        let seen = self.camera.rotation.inverse() * (point - self.camera.position);
        (seen.x > 1.0).then(|| self.picture.center() - egui::vec2(seen.y, seen.z) * self.scale() / seen.x)
    }

    pub fn ahead(&self) -> Vec3 {
        self.camera.rotation * Vec3::X
    }

    pub fn through(&self, pixel: Pos2) -> Vec3 {
        let offset = (self.picture.center() - pixel) / self.scale();
        self.camera.rotation * Vec3::new(1.0, offset.x, offset.y).normalize()
    }

    /// Whether no wall hides the point.
    pub fn sees(&self, world: &World, point: Vec3) -> bool {
        let sweep = Sweep::ray(self.camera.position, point, Contents::MASK_SOLID);
        !world.space().trace(&sweep, &|slot| !world.is_level_geometry(slot)).is_blocked()
    }

    /// How far it is to the first thing that stops a shot, and which that is.
    fn shoot(&self, world: &World, direction: Vec3, reach: f32) -> (f32, Option<ActorId>) {
        let from = self.camera.position;
        let is_viewer = |slot| self.viewer.is_some_and(|viewer| viewer.slot == slot);
        let hit = world.space().trace(&Sweep::ray(from, from + direction * reach, Contents::MASK_SHOT), &is_viewer);
        (hit.fraction * reach, hit.id.and_then(|slot| world.actor_of_collider(slot)))
    }

    /// A free place straight ahead.
    pub fn place_ahead(&self, world: &World) -> Vec3 {
        let bounds = Aabb::around(Vec3::ZERO, Vec3::splat(CLEARANCE));
        let (distance, _) = self.shoot(world, self.ahead(), PLACING_REACH);
        let is_free = |point: &Vec3| {
            let sweep = Sweep { from: *point, to: *point, bounds, mask: Contents::MASK_SOLID };
            !world.space().trace(&sweep, &|_| false).start_solid
        };
        let back_from_wall = (1..=4).map(|steps| (distance - CLEARANCE * steps as f32).max(0.0));
        let mut places = back_from_wall.map(|distance| self.camera.position + self.ahead() * distance);
        places.clone().find(is_free).or(places.next()).unwrap_or(self.camera.position)
    }

    /// A free place above and behind the camera, from which whoever it is in can be seen.
    pub fn place_behind(&self, world: &World) -> Vec3 {
        let (from, bounds) = (self.camera.position, Aabb::around(Vec3::ZERO, Vec3::splat(8.0)));
        let sweep =
            Sweep { from, to: from + (Vec3::Z - self.ahead()) * CLEARANCE * 1.5, bounds, mask: Contents::MASK_SOLID };
        world.space().trace(&sweep, &|_| false).position
    }

    /// The first point that way on something solid, and its normal. In the open, it is a floor in the air.
    pub fn surface(&self, world: &World, direction: Vec3) -> (Vec3, Vec3) {
        let from = self.camera.position;
        let hit = world.space().trace(&Sweep::ray(from, from + direction * REACH, Contents::MASK_SOLID), &|_| false);
        let is_met = hit.fraction < 1.0 && !hit.start_solid;
        // A trace stops a little short.
        if is_met {
            (hit.position - hit.normal * SURFACE_GAP, hit.normal)
        } else {
            (from + direction * PLACING_REACH, Vec3::Z)
        }
    }

    /// The actor that way that can be seen or touched.
    pub fn pick(&self, world: &World, direction: Vec3) -> Option<ActorId> {
        let is_candidate = |live: &&LiveActor| {
            let is_there = live.actor.visible && live.archetype.look.shows() || live.archetype.physics.is_some();
            is_there
                && live.actor.parent.is_none()
                && Some(live.id) != self.viewer
                && !world.is_level_geometry(live.id.slot)
        };
        let candidates = world.actors().filter(is_candidate).map(|live| (live.id, live, target(world, live)));
        self.pick_among(world, direction, candidates).or_else(|| self.shoot(world, direction, REACH).1)
    }

    /// Of some actors with their boxes, the nearest visible one that way. Failing that, the nearest invisible one.
    pub fn pick_among<'a, T>(
        &self,
        world: &World,
        direction: Vec3,
        candidates: impl Iterator<Item = (T, &'a LiveActor, Aabb)>,
    ) -> Option<T> {
        let (reach, struck) = self.shoot(world, direction, REACH);
        let met = candidates.filter_map(|(it, live, bounds)| {
            let is_visible = live.actor.visible && live.archetype.look.shows() || struck == Some(live.id);
            // A solid model is met where its own shape is, which its box would hide others behind.
            let is_exact =
                live.archetype.physics.as_ref().is_some_and(|it| it.shape == Shape::Mesh) && live.actor.collides;
            let distance = entry_distance(bounds, self.camera.position, direction).filter(|it| *it <= reach);
            let distance = if struck == Some(live.id) {
                Some(reach)
            } else {
                distance.map(|it| if is_exact { reach + it } else { it })
            };
            Some((!is_visible, distance?, it))
        });
        met.min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|(.., it)| it)
    }
}

/// As [`target`], but all of a model that has no shape.
pub fn bounds_as_drawn(world: &World, live: &LiveActor, previewer: &Previewer) -> Aabb {
    let look = &live.archetype.look;
    let transform =
        Transform { position: world.position(live), rotation: rotation(world.angles(live)), scale: look.scale };
    let drawn = live.archetype.physics.is_none().then(|| previewer.bounds(Subject::Actor(look), transform));
    drawn.flatten().unwrap_or_else(|| target(world, live))
}

/// The box that counts as the actor.
pub fn target(world: &World, live: &LiveActor) -> Aabb {
    let bounds = world.bounds(live);
    Aabb::around(bounds.center(), bounds.half_size().max(Vec3::splat(SMALLEST_TARGET)))
}

/// None if the ray misses the box, or starts in it.
fn entry_distance(bounds: Aabb, from: Vec3, direction: Vec3) -> Option<f32> {
    let (a, b) = ((bounds.mins - from) / direction, (bounds.maxs - from) / direction);
    let (enters, leaves) = (a.min(b).max_element(), a.max(b).min_element());
    (0.0..=leaves).contains(&enters).then_some(enters)
}
