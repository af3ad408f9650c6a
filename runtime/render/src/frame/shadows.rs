//! Which lights and actors cast shadows, and where each is in the atlas.
//!
//! The atlas is six views wide. Each light has a row, and the actors share the last, at a quarter of a view each.

use brushfire_formats::Aabb;
use glam::{Mat3, Vec2, Vec3};

use super::view::{Rect, TILE_MARGIN, View};
use crate::cache::Assets;
use crate::decals::DecalReceivers;
use crate::geometry::Triangles;
use crate::level::{Level, LightSample, sees_into};
use crate::{BlobShadow, Light, Quality, Scene};

const COLUMNS: usize = 6;
/// A wider spot is shadowed as a point light is. In degrees.
const WIDEST_SPOT: f32 = 120.0;
/// An actor is seen from so far that its shadow hardly spreads.
const SUN_DISTANCE: f32 = 4096.0;
const FARTHEST_ACTOR: f32 = 1536.0;

#[derive(Default)]
pub struct ShadowPlan {
    /// So many of the frame's first lights.
    pub lights: usize,
    pub actors: Vec<ActorShadow>,
    grid: Vec2,
    pub size: [u32; 2],
}

pub struct ActorShadow {
    /// Among the scene's shadows.
    pub index: usize,
    pub view: View,
    /// What it falls on, with places in the atlas and its darkness.
    pub ground: Triangles,
    pub bounds: Aabb,
}

/// The direction and the spread of a light that needs only one view.
fn spot(light: &Light) -> Option<(Vec3, f32)> {
    light.cone.filter(|it| it.width <= WIDEST_SPOT).map(|it| (it.direction, (it.width.to_radians() / 2.0).tan()))
}

/// `spot_place` in `lighting.wgsl` picks the same.
fn axes_along(forward: Vec3) -> Mat3 {
    let left = if forward.z.abs() > 0.9 { Vec3::X } else { Vec3::Z }.cross(forward).normalize_or(Vec3::Y);
    Mat3::from_cols(forward, left, forward.cross(left))
}

impl ShadowPlan {
    /// `lights` are in order of importance. Those that will cast shadows are moved to the front.
    pub fn new(
        scene: &Scene,
        (level, assets): (Option<&Level>, &Assets),
        lights: &mut [Light],
        view: &View,
        quality: Quality,
    ) -> Self {
        let mut count = 0;
        for at in 0..lights.len() {
            let is_seen = view.sees(&Aabb::around(lights[at].position, Vec3::splat(lights[at].radius)));
            let is_allowed = lights[at].casts_shadows && (quality.is_detailed() || spot(&lights[at]).is_some());
            if is_allowed && count < quality.shadowed_lights() && (is_seen || !scene.cameras.is_empty()) {
                lights[count..=at].rotate_right(1);
                count += 1;
            }
        }
        let distance = |it: &BlobShadow| it.position.distance(view.eye);
        let cluster = level.map(|level| (&level.bsp, level.bsp.leafs[level.bsp.leaf_at(view.pvs_origin)].cluster));
        let is_behind_walls = |it: &BlobShadow| {
            let column = Aabb::of_points([it.position, it.position - Vec3::Z * it.reach]).grown(2.0 * it.radius);
            cluster.is_some_and(|(bsp, cluster)| !sees_into(bsp, cluster, column))
        };
        let is_wanted = |it: &BlobShadow| {
            it.models[0] < it.models[1]
                && distance(it) < FARTHEST_ACTOR
                && view.sees(&Aabb::around(it.position, Vec3::splat(it.reach)))
                && !is_behind_walls(it)
        };
        let mut actors = Vec::from_iter(
            scene.shadows.iter().enumerate().filter(|it| quality.shadowed_actors() > 0 && is_wanted(it.1)),
        );
        actors.sort_by(|a, b| distance(a.1).total_cmp(&distance(b.1)));
        actors.truncate(quality.shadowed_actors());

        let rows = count + usize::from(!actors.is_empty());
        let (grid, size) =
            (Vec2::new(COLUMNS as f32, rows as f32), [COLUMNS, rows].map(|it| it as u32 * quality.shadow_size()));
        let mut plan = Self { lights: count, actors: Vec::new(), grid, size };
        for (index, shadow) in actors {
            plan.actors.extend(plan.actor_shadow(scene, (level, assets), index, shadow));
        }
        plan
    }

    pub fn is_empty(&self) -> bool {
        self.lights == 0 && self.actors.is_empty()
    }

    pub fn has_actor(&self, index: usize) -> bool {
        self.actors.iter().any(|it| it.index == index)
    }

    /// What `shadow_at` in `lighting.wgsl` finds the light's row by.
    pub fn code(&self, index: usize, light: &Light) -> f32 {
        let row = if index < self.lights { index as f32 + 1.0 } else { 0.0 };
        if spot(light).is_some() { -row } else { row }
    }

    /// Each with a box around all that it sees.
    pub fn views(&self, row: usize, light: &Light) -> Vec<(View, Aabb)> {
        let tile = |column: usize| Rect::cell(Vec2::new(column as f32, row as f32), 1.0, self.grid);
        let views = match spot(light) {
            Some((forward, spread)) => {
                vec![(View::of_tile(light.position, axes_along(forward), spread, tile(0), self.size), spread)]
            }
            None => {
                (0..COLUMNS).map(|face| (View::of_cube(light.position, face, tile(face), self.size), 1.0)).collect()
            }
        };
        let bounded = |(mut view, spread): (View, f32)| {
            let Mat3 { x_axis, y_axis, z_axis } = view.axes * light.radius;
            let end = Aabb::around(light.position + x_axis, (y_axis.abs() + z_axis.abs()) * spread);
            view.reach = light.radius;
            (view, end.union(Aabb::of_points([light.position])))
        };
        views.into_iter().map(bounded).collect()
    }

    fn actor_shadow(
        &self,
        scene: &Scene,
        (level, assets): (Option<&Level>, &Assets),
        index: usize,
        shadow: &BlobShadow,
    ) -> Option<ActorShadow> {
        let models = scene.models.get(shadow.models[0]..shadow.models[1])?.iter();
        let boxes = models.filter_map(|it| {
            Some(assets.model(it.model)?.posed(&it.pose).bounds().transformed(&it.transform.affine()))
        });
        let body = boxes.reduce(Aabb::union)?;
        let (middle, radius) = (body.center(), body.half_size().length().max(1.0));
        let toward = LightSample::at(middle, level, &scene.sun, &[]).direction;
        // From high up, or it would stretch across the room and swing about as the actor walks.
        let axes = axes_along(-toward.with_z(toward.z.max(0.0) + 0.8).normalize());

        let slot = self.actors.len();
        let corner = Vec2::new((slot / 2) as f32 / 2.0, self.lights as f32 + (slot % 2) as f32 / 2.0);
        let (eye, reach) = (middle - axes.x_axis * SUN_DISTANCE, shadow.reach + radius);
        let mut view = View::of_tile(eye, axes, radius / SUN_DISTANCE, Rect::cell(corner, 0.5, self.grid), self.size);
        view.shows_viewer = true;
        let mut ground = DecalReceivers { level, terrains: &scene.terrains }.in_shaft(middle, axes, radius, reach);
        for vertex in &mut ground.vertices {
            let along = axes.transpose() * (vertex.position - middle);
            vertex.uv = corner + (0.5 - Vec2::new(along.y, along.z) / (2.0 * radius * TILE_MARGIN)) / 2.0;
            *vertex =
                vertex.colored(glam::Vec4::W * shadow.opacity * ((reach - along.x) / shadow.reach).clamp(0.0, 1.0));
        }
        Some(ActorShadow { index, view, bounds: Aabb::of_points(ground.vertices.iter().map(|it| it.position)), ground })
    }
}
