//! What is made of a few triangles anew each frame: decals, shadows, sprites, ribbons and lines.

use std::sync::Arc;

use brushfire_formats::Aabb;
use brushfire_formats::shader::{Deform, sort};
use glam::{Affine3A, Vec2, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::Geometry;
use super::view_builder::{Purpose, ViewBuilder};
use crate::assets::NameTable;
use crate::cache::MaterialKey;
use crate::decals::DecalReceivers;
use crate::geometry::{Triangles, Vertex};
use crate::material::{Material, PassRole, Variant};
use crate::shapes::{CORNERS, prepare_facing};
use crate::{Line, MaterialId, Sprite, TrailPoint, Visibility};

/// A sprite of this width or more fades within a sixth of that from what is behind it, and within no more than `SOFTEST`.
const LEAST_SOFT: f32 = 8.0;
const SOFTEST: f32 = 24.0;

/// Triangles that can be one draw.
struct Batch {
    material: Arc<Material>,
    time: f32,
    fog: Option<usize>,
    is_decal: bool,
    /// Of its farthest part.
    distance: f32,
    triangles: Triangles,
}

#[derive(Default)]
struct Batches {
    list: Vec<Batch>,
    numbers: FxHashMap<(MaterialId, u32, Option<usize>, bool), usize>,
}

impl ViewBuilder<'_> {
    pub fn effects(&mut self) {
        let mut batches = Batches::default();
        self.marks(&mut batches);
        self.sprites(&mut batches);
        self.ribbons(&mut batches);
        for Batch { material, time, fog, is_decal, distance, mut triangles } in batches.list {
            let mut state = self.state(&Affine3A::IDENTITY);
            self.add_fog(&mut state, fog);
            state.instance.time = time;
            state.variant |= Variant::TINTED;
            if is_decal {
                state.variant |= Variant::DECAL;
                state.order = Some(sort::DECAL);
            } else {
                // They are wound to face whichever view they were made for.
                state.variant -= Variant::MIRRORED;
                state.distance = Some(distance);
                let can_soften =
                    self.purpose == Purpose::Main && self.shared.quality.is_detailed() && material.order > sort::OPAQUE;
                state.variant.set(Variant::SOFT, can_soften && triangles.vertices.iter().any(|it| it.layer > 0.0));
            }
            if let Some(facing) = material.facing {
                state.variant.set(Variant::MIRRORED, self.view.is_mirrored() && facing == Deform::AxialSprite);
                prepare_facing(&mut triangles, facing);
            }
            let indices = self.streamed(|stream| stream.append(triangles.vertices, &triangles.indices));
            self.push(&material, Geometry::default(), indices, &state);
        }
        self.actor_shadows();
        self.lines();
    }

    /// Where to add something with these bounds, if it is in view.
    fn batch<'b>(
        &mut self,
        batches: &'b mut Batches,
        (id, time_origin): (MaterialId, f64),
        bounds: Aabb,
        is_decal: bool,
    ) -> Option<&'b mut Triangles> {
        if !self.in_view(&bounds) {
            return None;
        }
        let (material, fog) = (self.shared.assets.surface(id), self.fog_at(&bounds));
        let time = if material.is_animated { self.clock(time_origin) } else { 0.0 };
        let number = *batches.numbers.entry((id, time.to_bits(), fog, is_decal)).or_insert_with(|| {
            batches.list.push(Batch { material, time, fog, is_decal, distance: 0.0, triangles: Triangles::default() });
            batches.list.len() - 1
        });
        self.list.stats.surfaces += 1;
        let batch = &mut batches.list[number];
        batch.distance = batch.distance.max(bounds.center().distance(self.view.eye));
        Some(&mut batch.triangles)
    }

    fn marks(&mut self, batches: &mut Batches) {
        let (scene, shared) = (self.shared.scene, self.shared);
        let mut add = |builder: &mut Self, material, bounds, pieces: &Triangles, color: Vec4| {
            if let Some(batch) = builder.batch(batches, material, bounds, true) {
                batch.append(pieces.vertices.iter().map(|vertex| vertex.colored(color)), &pieces.indices);
            }
        };
        for mark in &self.shared.decals.marks {
            let (decal, opacity) = (&mark.decal, mark.opacity(scene.time));
            let (bounds, color) = (Aabb::around(decal.position, Vec3::splat(decal.radius * 1.5)), decal.color);
            add(self, (decal.material, mark.birth), bounds, &mark.pieces, color.with_w(color.w * opacity));
        }
        let ground = DecalReceivers { level: self.shared.level, terrains: &scene.terrains };
        for (_, shadow) in scene.shadows.iter().enumerate().filter(|it| !shared.shadows.has_actor(it.0)) {
            let bounds =
                Aabb::of_points([shadow.position, shadow.position - Vec3::Z * shadow.reach]).grown(shadow.radius);
            if self.may_see(&bounds)
                && let Some((pieces, opacity)) = ground.shadow(shadow)
            {
                add(self, (NameTable::SHADOW, 0.0), bounds, &pieces, Vec4::W * opacity);
            }
        }
    }

    fn actor_shadows(&mut self) {
        let shared = self.shared;
        for shadow in shared.shadows.actors.iter().filter(|it| !it.ground.indices.is_empty()) {
            if self.may_see(&shadow.bounds) {
                let mut state = self.state_at(&Affine3A::IDENTITY, &shadow.bounds);
                (state.variant, state.order) = (state.variant | Variant::DECAL, Some(sort::DECAL));
                let indices = self
                    .streamed(|stream| stream.append(shadow.ground.vertices.iter().copied(), &shadow.ground.indices));
                self.push(
                    &shared.assets.material(MaterialKey::Plain(PassRole::ActorShadow)),
                    Geometry::default(),
                    indices,
                    &state,
                );
            }
        }
    }

    fn sprites(&mut self, batches: &mut Batches) {
        let (eye, axes) = (self.view.eye, self.view.axes);
        let mut sprites: Vec<&Sprite> =
            self.shared.scene.sprites.iter().filter(|sprite| self.shows(sprite.visibility)).collect();
        // The bits of a positive float sort as it does.
        sprites.sort_by_cached_key(|sprite| std::cmp::Reverse(sprite.position.distance_squared(eye).to_bits()));
        let (projection, zoom) = (self.shared.scene.first_person_projection(), self.shared.scene.first_person_zoom());
        for &(mut sprite) in sprites {
            if sprite.visibility == Visibility::FirstPerson {
                (sprite.position, sprite.size) = (projection.transform_point3(sprite.position), sprite.size * zoom);
            }
            let bounds = Aabb::around(sprite.position, Vec3::splat(sprite.size.length() / 2.0));
            let Some(batch) = self.batch(batches, (sprite.material, sprite.time_origin), bounds, false) else {
                continue;
            };
            let is_held = sprite.visibility == Visibility::FirstPerson;
            let softness = if is_held || sprite.size.x < LEAST_SOFT { 0.0 } else { (sprite.size.x / 6.0).min(SOFTEST) };
            let roll = Vec2::from_angle(sprite.roll.to_radians());
            batch.fan(CORNERS.map(|uv| {
                let offset = roll.rotate((0.5 - uv) * sprite.size);
                let position = sprite.position + axes.y_axis * offset.x + axes.z_axis * offset.y;
                Vertex { layer: softness, ..Vertex::new(position, -axes.x_axis, uv).colored(sprite.color) }
            }));
        }
    }

    fn ribbons(&mut self, batches: &mut Batches) {
        for beam in &self.shared.scene.beams {
            let ends =
                [beam.from, beam.to].map(|position| TrailPoint { position, width: beam.width, color: beam.color });
            let repeats = beam.tile_length.map_or(1.0, |length| beam.from.distance(beam.to) / length.max(1.0));
            self.ribbon(batches, (beam.material, beam.time_origin), &ends, repeats);
        }
        for trail in self.shared.scene.trails.iter().filter(|trail| trail.points.len() >= 2) {
            self.ribbon(batches, (trail.material, 0.0), &trail.points, 1.0);
        }
    }

    fn ribbon(&mut self, batches: &mut Batches, material: (MaterialId, f64), points: &[TrailPoint], repeats: f32) {
        let widest = points.iter().map(|point| point.width).fold(0.0, f32::max);
        let bounds = Aabb::of_points(points.iter().map(|point| point.position)).grown(widest / 2.0);
        let (view, last) = (self.view, points.len() - 1);
        let Some(batch) = self.batch(batches, material, bounds, false) else { return };
        let handedness = if view.is_mirrored() { -1.0 } else { 1.0 };
        batch.grid(last as u32, 1, |place| {
            let at = (place.x * last as f32).round() as usize;
            let (point, along) =
                (points[at], points[(at + 1).min(last)].position - points[at.saturating_sub(1)].position);
            let toward_eye = (view.eye - point.position).normalize_or(-view.axes.x_axis);
            let up = toward_eye.cross(along).normalize_or(view.axes.z_axis) * handedness;
            // The dot's middle is drawn all along, or the ribbon would fade out at both ends.
            let uv = Vec2::new(if NameTable::is_dot(material.0) { 0.5 } else { place.x * repeats }, place.y);
            Vertex::new(point.position + up * point.width * (0.5 - place.y), toward_eye, uv).colored(point.color)
        });
    }

    fn lines(&mut self) {
        let leak = self.shared.level.map_or(&[][..], |level| &level.bsp.extras.leak).windows(2);
        let leak = leak.map(|ends| Line { from: ends[0], to: ends[1], color: Vec4::new(1.0, 0.1, 0.1, 1.0) });
        let mut lines = self.shared.scene.lines.iter().copied().chain(leak).peekable();
        if lines.peek().is_none() || self.view.is_through_portal {
            return;
        }
        let indices = self.streamed(|stream| {
            for line in lines {
                let ends = [line.from, line.to].map(|end| Vertex::new(end, Vec3::Z, Vec2::ZERO).colored(line.color));
                stream.append(ends, &[0, 1]);
            }
        });
        let (material, mut state) = (self.shared.assets.material(MaterialKey::Lines), self.state(&Affine3A::IDENTITY));
        state.variant = Variant::empty();
        self.push(&material, Geometry::default(), indices, &state);
    }
}
