//! The solid parts of a map: its brushes, and its curves cut into flat facets.

use std::hash::Hasher;
use std::ops::Range;

use brushfire_formats::bsp::{self, Bsp};
use brushfire_formats::patch;
use glam::{Quat, Vec3};
use rustc_hash::FxHasher;

use super::convex::{self, Crossing, Side, box_sides};
use super::static_tree::{ANYTHING, Item, StaticTree};
use super::sweep::Cast;
use super::{Aabb, Contents, Hit, SURFACE_GAP, SurfaceFlags, Sweep, hull};

/// How far a facet may stray from its curve. Maps were play-tested against facets this coarse, so finer ones would
/// change which ledges and ramps can be climbed.
const CURVE_TOLERANCE: f32 = 16.0;
/// Curves past this many facets do not collide. The largest real maps have under a tenth of it.
const MOST_FACETS: usize = 1 << 19;
/// Finding corners is quadratic, and a damaged map may need it for every brush. Fewer sides only make looser bounds.
const MOST_BOUNDING_SIDES: usize = 24;

/// A convex piece of a model.
#[derive(Debug, Clone)]
struct Hull {
    bounds: Aabb,
    contents: Contents,
    /// For a facet: its front, a border for each corner, its bevels, then its back.
    sides: Range<u32>,
    /// Empty for a brush.
    corners: Range<u32>,
}

#[derive(Debug, Clone)]
struct Model {
    tree: StaticTree,
    bounds: Aabb,
    contents: Contents,
}

/// Immutable, so any number of threads may trace it.
#[derive(Clone, Default)]
pub struct CollisionMap {
    shaders: Vec<(String, SurfaceFlags)>,
    models: Vec<Model>,
    hulls: Vec<Hull>,
    sides: Vec<Side>,
    corners: Vec<Vec3>,
    fingerprint: u64,
}

impl std::fmt::Debug for CollisionMap {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "CollisionMap({:016x})", self.fingerprint)
    }
}

impl CollisionMap {
    pub fn new(bsp: &Bsp) -> Self {
        let shaders =
            bsp.shaders.iter().map(|it| (it.name.clone(), SurfaceFlags::from_bits_truncate(it.surface_flags)));
        let mut map =
            Self { shaders: shaders.collect(), sides: Vec::with_capacity(bsp.brush_sides.len()), ..Self::default() };
        // A well-formed map gives each brush to one model; a damaged one must not multiply them.
        let mut unclaimed = vec![true; bsp.brushes.len()];
        let mut hasher = FxHasher::default();
        for model in &bsp.models {
            let first = map.hulls.len();
            for brush in model.brushes.clone().filter(|&brush| std::mem::take(&mut unclaimed[brush])) {
                map.add_brush(bsp, &bsp.brushes[brush]);
            }
            for surface in &bsp.surfaces[model.surfaces.clone()] {
                map.add_curve(bsp, surface);
            }
            map.add_model(first, Aabb::of_points([model.mins, model.maxs]));
            hasher.write_usize(first);
        }
        map.sealed(hasher)
    }

    /// One model of clockwise triangles, each with the number of its material's name. They are open from behind.
    pub fn of_triangles(materials: Vec<String>, triangles: impl IntoIterator<Item = ([Vec3; 3], u16)>) -> Self {
        let mut map =
            Self { shaders: materials.into_iter().map(|it| (it, SurfaceFlags::empty())).collect(), ..Self::default() };
        triangles.into_iter().for_each(|(corners, material)| map.add_facet(&corners, Contents::SOLID, Some(material)));
        map.add_model(0, map.hulls.first().map_or(Aabb::POINT, |hull| hull.bounds));
        map.sealed(FxHasher::default())
    }

    /// One model: a convex solid around `points`.
    pub fn of_hull(points: &[Vec3]) -> Self {
        let (sides, bounds) = hull::around(points);
        let hull = Hull { bounds, contents: Contents::SOLID, sides: 0..sides.len() as u32, corners: 0..0 };
        let mut map = Self { sides, hulls: vec![hull], ..Self::default() };
        map.add_model(0, bounds);
        map.sealed(FxHasher::default())
    }

    /// Of the hulls from `first` on. Its bounds are no less than `stated`.
    fn add_model(&mut self, first: usize, stated: Aabb) {
        let hulls = &self.hulls[first..];
        let items = (first as u32..).zip(hulls);
        let items = items.map(|(index, hull)| Item { index, bounds: hull.bounds, contents: hull.contents });
        self.models.push(Model {
            tree: StaticTree::new(items.collect()),
            bounds: hulls.iter().fold(stated, |bounds, hull| bounds.union(hull.bounds)),
            contents: hulls.iter().map(|hull| hull.contents).collect(),
        });
    }

    fn sealed(self, mut hasher: FxHasher) -> Self {
        self.hulls.iter().for_each(|hull| hasher.write_u32(hull.contents.bits() ^ hull.sides.end));
        for side in &self.sides {
            side.normal.extend(side.distance).to_array().iter().for_each(|part| hasher.write_u32(part.to_bits()));
            hasher.write_u32(self.flags(side.shader).bits());
        }
        Self { fingerprint: hasher.finish(), ..self }
    }

    pub fn model_count(&self) -> usize {
        self.models.len()
    }

    /// A model that the map lacks is an empty point.
    pub fn model_bounds(&self, model: usize) -> Aabb {
        self.models.get(model).map_or(Aabb::POINT, |model| model.bounds)
    }

    /// All that the model's brushes and curves hold.
    pub fn model_contents(&self, model: usize) -> Contents {
        self.models.get(model).map_or(Contents::empty(), |model| model.contents)
    }

    /// Equal for maps that collide alike.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// Against the level alone.
    pub fn trace(&self, sweep: &Sweep) -> Hit {
        let mut hit = Hit::MISS;
        self.cast(0, Quat::IDENTITY, Contents::empty(), &Cast::new(sweep), 1.0, &mut hit);
        hit.located(sweep)
    }

    fn add_brush(&mut self, bsp: &Bsp, brush: &bsp::Brush) {
        let first = self.sides.len();
        let mut bounds = Aabb::new(Vec3::NAN, Vec3::NAN);
        for side in &bsp.brush_sides[brush.sides.clone()] {
            let bsp::Plane { normal, distance } = bsp.planes[side.plane];
            self.sides.push(Side { normal, distance, shader: side.shader.try_into().ok() });
            match (Vec3::AXES.iter().position(|&axis| axis == normal.abs()), normal.element_sum() > 0.0) {
                (Some(axis), true) => bounds.maxs[axis] = distance.min(bounds.maxs[axis]),
                (Some(axis), false) => bounds.mins[axis] = (-distance).max(bounds.mins[axis]),
                (None, _) => {}
            }
        }
        // Compilers add a side along each axis; where one did not, the brush's corners tell.
        if bounds.size().is_nan() {
            let bounding = &self.sides[first..self.sides.len().min(first + MOST_BOUNDING_SIDES)];
            bounds = Aabb::of_points(convex::corners(bounding));
            self.sides.extend(box_sides(bounds));
        }
        if bounds.mins.cmpgt(bounds.maxs).any() {
            return self.sides.truncate(first);
        }
        let contents = Contents::of_map(bsp.shaders[brush.shader].contents);
        self.hulls.push(Hull { bounds, contents, sides: first as u32..self.sides.len() as u32, corners: 0..0 });
    }

    fn add_curve(&mut self, bsp: &Bsp, surface: &bsp::Surface) {
        let shader = &bsp.shaders[surface.shader];
        let contents = Contents::of_map(shader.contents);
        if !contents.intersects(Contents::MASK_PLAYER) || self.corners.len() > MOST_FACETS * 4 {
            return;
        }
        let Some(grid) = patch::tessellate(bsp, surface, CURVE_TOLERANCE) else { return };
        let shader = surface.shader.try_into().ok();
        for cell in grid.cells().take(MOST_FACETS) {
            let quad @ [a, b, c, d] = cell.map(|corner| grid.vertices[corner].position);
            if is_flat_and_convex(quad) {
                self.add_facet(&quad, contents, shader);
            } else {
                self.add_facet(&[a, b, c], contents, shader);
                self.add_facet(&[a, c, d], contents, shader);
            }
        }
    }

    fn add_facet(&mut self, corners: &[Vec3], contents: Contents, shader: Option<u16>) {
        let Some(normal) = front(corners[0], corners[1], corners[2]) else { return };
        let (first, bounds) = (self.sides.len(), Aabb::of_points(corners.iter().copied()));
        let borders = convex::edges(corners).map(|(from, to)| normal.cross(to - from).normalize_or_zero());
        self.sides.extend([normal].into_iter().chain(borders).map(|normal| Side::touching(normal, corners)));
        let along_edges = convex::edges(corners).flat_map(|(from, to)| {
            let bevels = convex::bevel_normals(to - from).map(|normal| Side::touching(normal, corners));
            bevels.filter(move |bevel| bevel.distance - bevel.normal.dot(from) < 0.1)
        });
        for bevel in box_sides(bounds).into_iter().chain(along_edges) {
            let mut known = self.sides[first..].iter().map(|side| side.normal).chain([-normal]);
            if !known.any(|known| known.abs_diff_eq(bevel.normal, 1e-4)) {
                self.sides.push(bevel);
            }
        }
        self.sides.push(Side::touching(-normal, corners));
        self.sides[first..].iter_mut().for_each(|side| side.shader = shader);
        let first_corner = self.corners.len() as u32;
        self.corners.extend(corners);
        let (sides, corners) = (first as u32..self.sides.len() as u32, first_corner..self.corners.len() as u32);
        self.hulls.push(Hull { bounds, contents, sides, corners });
    }

    #[inline]
    fn sides_of(&self, hull: &Hull) -> &[Side] {
        &self.sides[hull.sides.start as usize..hull.sides.end as usize]
    }

    pub(crate) fn shader_name(&self, shader: u16) -> Option<&str> {
        Some(&self.shaders.get(usize::from(shader))?.0)
    }

    fn flags(&self, shader: Option<u16>) -> SurfaceFlags {
        shader.and_then(|it| self.shaders.get(usize::from(it))).map_or(SurfaceFlags::empty(), |(_, flags)| *flags)
    }

    /// `cast` is relative to the model's position. A `filling` that is not empty replaces every hull's contents.
    pub(crate) fn cast(&self, model: usize, rotation: Quat, filling: Contents, cast: &Cast, limit: f32, hit: &mut Hit) {
        self.cast_hulls(model, rotation, filling, cast, limit, hit);
        hit.surface = self.flags(hit.shader);
    }

    #[inline]
    fn cast_hulls(&self, model: usize, rotation: Quat, filling: Contents, cast: &Cast, limit: f32, hit: &mut Hit) {
        let Some(Model { tree, .. }) = self.models.get(model) else { return };
        let mask = if filling.is_empty() { cast.mask } else { ANYTHING };
        let contents = |hull: &Hull| if filling.is_empty() { hull.contents } else { filling };
        if rotation == Quat::IDENTITY {
            return tree.walk(&cast.slab_test(), mask, limit, |index| {
                let hull = &self.hulls[index];
                cast_hull(cast, self.sides_of(hull), hull.corners.len(), contents(hull), hit);
                hit.fraction
            });
        }
        // The box stays upright, so the hulls are turned instead, and get new bevels along the axes.
        let back = rotation.inverse();
        let half = Aabb::around(Vec3::ZERO, cast.half).rotated(back).maxs;
        let local = Cast { start: back * cast.start, end: back * cast.end, half, mask };
        let mut sides = smallvec::SmallVec::<[Side; 32]>::new();
        tree.walk(&local.slab_test(), mask, limit, |index| {
            let hull = &self.hulls[index];
            sides.clear();
            sides.extend(self.sides_of(hull).iter().map(|side| side.rotated(rotation)));
            let shader = sides[0].shader;
            sides.extend(box_sides(hull.bounds.rotated(rotation)).map(|side| Side { shader, ..side }));
            cast_hull(cast, &sides, hull.corners.len(), contents(hull), hit);
            hit.fraction
        });
    }

    /// What the brushes around a point in the model's own frame hold, of `mask`.
    pub(crate) fn contents_at(&self, model: usize, point: Vec3, mask: Contents) -> Contents {
        let mut found = Contents::empty();
        self.hulls_near(model, Aabb::new(point, point), mask, |index| {
            let hull = &self.hulls[index];
            if hull.corners.is_empty() && self.sides_of(hull).iter().all(|it| it.normal.dot(point) <= it.distance) {
                found |= hull.contents & mask;
            }
        });
        found
    }

    pub(crate) fn hulls_near(&self, model: usize, bounds: Aabb, mask: Contents, mut visit: impl FnMut(usize)) {
        let Some(Model { tree, .. }) = self.models.get(model) else { return };
        tree.walk(&Cast::still(bounds, mask).slab_test(), mask, 1.0, |index| {
            visit(index);
            1.0
        });
    }

    pub(crate) fn hull_corners(&self, index: usize) -> Vec<Vec3> {
        let hull = &self.hulls[index];
        match &self.corners[hull.corners.start as usize..hull.corners.end as usize] {
            [] => convex::corners(self.sides_of(hull)),
            corners => corners.to_vec(),
        }
    }
}

/// The normal of a clockwise triangle, unless it is a sliver.
fn front(a: Vec3, b: Vec3, c: Vec3) -> Option<Vec3> {
    let normal = (c - a).cross(b - a);
    (normal.length_squared() > 0.01).then(|| normal.normalize())
}

fn is_flat_and_convex([a, b, c, d]: [Vec3; 4]) -> bool {
    let Some(normal) = front(a, b, c) else { return false };
    let turns = [front(b, c, d), front(c, d, a), front(d, a, b)];
    normal.dot(d - a).abs() < 0.02 && turns.iter().all(|turn| turn.is_some_and(|turn| turn.dot(normal) > 0.99))
}

#[inline]
fn cast_hull(cast: &Cast, sides: &[Side], facet_corners: usize, contents: Contents, hit: &mut Hit) {
    if facet_corners == 0 {
        convex::cast_solid(cast, sides.iter().copied(), contents, hit);
    } else if cast.is_ray() {
        cast_ray_at_facet(cast, &sides[0], &sides[1..=facet_corners], contents, hit);
    } else {
        cast_box_at_facet(cast, sides, contents, hit);
    }
}

fn cast_ray_at_facet(cast: &Cast, front: &Side, borders: &[Side], contents: Contents, hit: &mut Hit) {
    // Neighbours overlap by this much, so that no ray slips between them.
    const OVERLAP: f32 = 0.01;
    let (before, after) = front.clearances(cast);
    if before <= 0.0 || after >= SURFACE_GAP || after >= before {
        return;
    }
    let point = cast.start.lerp(cast.end, (before / (before - after)).min(1.0));
    if borders.iter().all(|border| border.normal.dot(point) <= border.distance + OVERLAP) {
        hit.stop(((before - SURFACE_GAP) / (before - after)).max(0.0), front.normal, contents, front.shader);
    }
}

/// A facet has no inside and is open from behind, as maps expect.
fn cast_box_at_facet(cast: &Cast, sides: &[Side], contents: Contents, hit: &mut Hit) {
    let front = &sides[0];
    match convex::cross(cast, sides.iter().copied()) {
        Crossing::Enters { fraction, side } if side.normal != -front.normal => {
            hit.stop(fraction, side.normal, contents, side.shader);
        }
        Crossing::BeginsInside { .. } if cast.start == cast.end => hit.begin_inside(true, contents),
        // A box that was put down slightly sunk into a curve must not fall through it.
        Crossing::BeginsInside { .. } => {
            let (before, after) = front.clearances(cast);
            if after < before && front.normal.dot(cast.start) > front.distance {
                hit.stop(0.0, front.normal, contents, front.shader);
            }
        }
        _ => {}
    }
}
