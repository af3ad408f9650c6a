//! A shape at a place, and how each kind of shape stops a sweep.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::convex::{self, Side, box_sides};
use super::static_tree::ANYTHING;
use super::sweep::Cast;
use super::{Aabb, CollisionMap, Contents, Heightfield, Hit, SURFACE_GAP, Sweep};

#[derive(Debug, Clone)]
pub enum Shape {
    /// Axis-aligned whatever the rotation.
    Box(Aabb),
    OrientedBox(Aabb),
    Sphere {
        center: Vec3,
        radius: f32,
    },
    /// One of a map's models. The first is the level.
    Model(Arc<CollisionMap>, usize),
    /// A drawn model's triangles or their convex hull, as the only model of a map of its own.
    Mesh(Arc<CollisionMap>),
    /// Upright whatever the rotation.
    Terrain(Arc<Heightfield>),
}

impl PartialEq for Shape {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Box(a), Self::Box(b)) | (Self::OrientedBox(a), Self::OrientedBox(b)) => a == b,
            (Self::Sphere { center: a, radius: r }, Self::Sphere { center: b, radius: s }) => (a, r) == (b, s),
            (Self::Model(a, i), Self::Model(b, j)) => (a.fingerprint(), i) == (b.fingerprint(), j),
            (Self::Mesh(a), Self::Mesh(b)) => a.fingerprint() == b.fingerprint(),
            (Self::Terrain(a), Self::Terrain(b)) => a.fingerprint() == b.fingerprint(),
            _ => false,
        }
    }
}

impl Shape {
    /// In its own frame.
    pub fn bounds(&self) -> Aabb {
        match self {
            Self::Box(bounds) | Self::OrientedBox(bounds) => *bounds,
            Self::Sphere { center, radius } => Aabb::around(*center, Vec3::splat(*radius)),
            Self::Model(map, model) => map.model_bounds(*model),
            Self::Mesh(map) => map.model_bounds(0),
            Self::Terrain(field) => field.bounds(),
        }
    }

    /// A level or terrain: huge, and not expected to move.
    pub fn is_scenery(&self) -> bool {
        matches!(self, Self::Model(_, 0) | Self::Terrain(_))
    }

    /// Equal for equal shapes, in any process.
    pub(crate) fn fingerprint(&self) -> u64 {
        let kind = match self {
            Self::Box(_) => 1,
            Self::OrientedBox(_) => 2,
            Self::Sphere { .. } => 3,
            Self::Model(map, model) => return map.fingerprint() ^ *model as u64,
            Self::Mesh(map) => return map.fingerprint(),
            Self::Terrain(field) => return field.fingerprint(),
        };
        let Aabb { mins, maxs } = self.bounds();
        let parts = mins.to_array().into_iter().chain(maxs.to_array());
        parts
            .fold(kind, |hash: u64, it| (hash.rotate_left(23) ^ u64::from(it.to_bits())).wrapping_mul(0x9e37_79b9_7f4b))
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Collider {
    pub shape: Shape,
    pub position: Vec3,
    pub rotation: Quat,
    /// For a model, empty means that each brush keeps its own.
    pub contents: Contents,
}

impl Collider {
    /// Unrotated.
    pub fn new(shape: Shape, position: Vec3, contents: Contents) -> Self {
        Self { shape, position, rotation: Quat::IDENTITY, contents }
    }

    /// The rotation that the shape obeys.
    pub fn orientation(&self) -> Quat {
        if matches!(self.shape, Shape::Box(_) | Shape::Terrain(_)) { Quat::IDENTITY } else { self.rotation }
    }

    pub fn bounds(&self) -> Aabb {
        match self.shape {
            Shape::Sphere { center, radius } => {
                Aabb::around(self.position + self.rotation * center, Vec3::splat(radius))
            }
            _ => self.shape.bounds().rotated(self.orientation()).translated(self.position),
        }
    }

    /// All that it holds anywhere.
    pub fn all_contents(&self) -> Contents {
        match &self.shape {
            Shape::Model(map, model) if self.contents.is_empty() => map.model_contents(*model),
            _ => self.contents,
        }
    }

    /// Against this collider alone. The hit has no id.
    pub fn trace(&self, sweep: &Sweep) -> Hit {
        let solid = self.all_contents().intersects(sweep.mask);
        if solid { self.cast(&Cast::new(sweep), 1.0) } else { Hit::MISS }.located(sweep)
    }

    /// The name of the shader that a hit on it met.
    pub fn shader_name(&self, hit: &Hit) -> Option<&str> {
        if let Shape::Model(map, _) | Shape::Mesh(map) = &self.shape { map.shader_name(hit.shader?) } else { None }
    }

    /// Whether a box touches it.
    pub fn overlaps(&self, bounds: Aabb, mask: Contents) -> bool {
        self.all_contents().intersects(mask) && self.cast(&Cast::still(bounds, mask), 1.0).start_solid
    }

    /// Stops later than `limit` may be left out.
    #[inline]
    pub(crate) fn cast(&self, cast: &Cast, limit: f32) -> Hit {
        let (mut hit, cast) = (Hit::MISS, &cast.relative_to(self.position));
        let Self { rotation, contents, .. } = *self;
        match &self.shape {
            Shape::Box(bounds) => convex::cast_solid(cast, box_sides(*bounds), contents, &mut hit),
            Shape::OrientedBox(bounds) => cast_oriented_box(cast, *bounds, rotation, contents, &mut hit),
            Shape::Sphere { center, radius } => {
                cast_sphere(&cast.relative_to(rotation * *center), *radius, contents, &mut hit);
            }
            Shape::Model(map, model) => map.cast(*model, rotation, contents, cast, limit, &mut hit),
            Shape::Mesh(map) => map.cast(0, rotation, contents, cast, limit, &mut hit),
            Shape::Terrain(field) => field.cast(cast, contents, limit, &mut hit),
        }
        hit
    }

    pub(crate) fn contents_at(&self, point: Vec3, mask: Contents) -> Contents {
        match &self.shape {
            Shape::Model(map, model) if self.contents.is_empty() => {
                map.contents_at(*model, self.rotation.inverse() * (point - self.position), mask)
            }
            _ if self.overlaps(Aabb::new(point, point), mask) => self.contents & mask,
            _ => Contents::empty(),
        }
    }

    /// Visits the solid convex pieces of a model or terrain that may touch `bounds`. Other shapes are one piece.
    pub(crate) fn pieces_near(&self, bounds: Aabb, mut visit: impl FnMut(usize)) {
        let local = bounds.translated(-self.position).rotated(self.orientation().inverse());
        match &self.shape {
            Shape::Model(map, model) => {
                map.hulls_near(*model, local, if self.contents.is_empty() { Contents::SOLID } else { ANYTHING }, visit);
            }
            Shape::Mesh(map) => map.hulls_near(0, local, ANYTHING, visit),
            Shape::Terrain(field) => field.walk(&Cast::still(local, ANYTHING).slab_test(), 1.0, |piece, _| {
                visit(piece);
                1.0
            }),
            _ => visit(0),
        }
    }
}

fn cast_oriented_box(cast: &Cast, bounds: Aabb, rotation: Quat, contents: Contents, hit: &mut Hit) {
    let (center, half, back) = (bounds.center(), bounds.half_size(), rotation.inverse());
    let touching = |normal: Vec3| {
        let local = back * normal;
        Side::new(normal, local.dot(center) + local.abs().dot(half))
    };
    let faces = box_sides(bounds).map(|side| side.rotated(rotation));
    let bevels = Vec3::AXES.into_iter().flat_map(|edge| convex::bevel_normals(rotation * edge)).map(touching);
    let bevels = box_sides(bounds.rotated(rotation)).into_iter().chain(bevels);
    convex::cast_solid(cast, faces.into_iter().chain(bevels.take_while(|_| !cast.is_ray())), contents, hit);
}

/// The distance from the sphere to the moving box is convex in time, so Newton's method never steps past the contact.
fn cast_sphere(cast: &Cast, radius: f32, contents: Contents, hit: &mut Hit) {
    let nearest = |center: Vec3| Aabb::around(center, cast.half).nearest_point(Vec3::ZERO);
    if nearest(cast.start).length() <= radius {
        return hit.begin_inside(nearest(cast.end).length() <= radius, contents);
    }
    let (path, mut fraction) = (cast.end - cast.start, 0.0);
    for _ in 0..32 {
        let (normal, distance) = nearest(cast.start + path * fraction).normalize_and_length();
        let (gap, closing) = (distance - radius - SURFACE_GAP, -normal.dot(path));
        if closing <= 0.0 || fraction >= 1.0 {
            return;
        }
        if gap < 0.005 {
            return hit.stop(fraction, normal, contents, None);
        }
        fraction += gap / closing;
    }
}
